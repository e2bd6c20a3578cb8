#include "support/gltf_text.h"

#include "core/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

// Returns what follows the `>`.
static const char *add_accessor(const char *text, kith_buffer *accessors, kith_buffer *floats)
{
    int length = (int)strcspn(text, " >");
    size_t width = *text == 'S' ? 1 : *text == 'M' ? 16 : (size_t)(text[3] - '0');
    size_t start = floats->size;
    const char *at = text + length;
    for (char *end; *(at += strspn(at, " ")) != '>'; at = end) {
        float number = strtof(at, &end);
        assert_true(end > at);
        kith_buffer_append(floats, &number, sizeof number);
    }
    kith_buffer_format(accessors,
                       "%s{'bufferView': 0, 'byteOffset': %zu, 'componentType': 5126, "
                       "'count': %zu, 'type': '%.*s'}",
                       accessors->size ? ", " : "", start,
                       (floats->size - start) / sizeof(float) / width, length, text);
    return at + 1;
}

test_path write_gltf(const char *name, const char *members)
{
    kith_buffer json = {0}, accessors = {0}, floats = {0};
    kith_buffer_text(&json, "{'asset': {'version': '2.0'}, ");
    for (int count = 0; *members;) {
        if (*members != '<') {
            kith_buffer_append(&json, members++, 1);
            continue;
        }
        members = add_accessor(members + 1, &accessors, &floats);
        kith_buffer_format(&json, "%d", count++);
    }
    char buffer_name[256];
    snprintf(buffer_name, sizeof buffer_name, "%s.bin", name);
    if (floats.size > 0) {
        write_temporary(buffer_name, floats.data, floats.size);
        kith_buffer_format(
            &json,
            ", 'accessors': [%s], 'bufferViews': [{'buffer': 0, 'byteLength': %zu}], "
            "'buffers': [{'uri': '%s', 'byteLength': %zu}]",
            accessors.data, floats.size, buffer_name, floats.size);
    }
    kith_buffer_text(&json, "}");
    assert_false(json.failed);
    for (char *quote = json.data; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    test_path path = write_temporary_text(name, json.data);
    kith_buffer_free(&json);
    kith_buffer_free(&accessors);
    kith_buffer_free(&floats);
    return path;
}
