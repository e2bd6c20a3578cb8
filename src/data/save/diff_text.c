#include "data/save/diff_text.h"

#include "core/base/text.h"
#include "data/document/json_writer.h"

#include <inttypes.h>

// This many bytes of a long value are shown, starting a little before the first difference.
enum { SHOWN_BYTES = 160, LEAD_BYTES = 20 };

void kith_write_field_path(kith_buffer *out, const kith_path *path)
{
    if (!path->parent) return;
    kith_write_field_path(out, path->parent);
    if (path->key)
        kith_buffer_format(out, "%s%.200s", path->parent->parent ? "." : "", path->key);
    else
        kith_buffer_format(out, "[%d]", path->index);
}

// Moves back to the start of a character.
static size_t boundary(const kith_buffer *text, size_t at)
{
    while (at > 0 && (text->data[at] & 0xc0) == 0x80) at--;
    return at;
}

static void write_excerpt(kith_buffer *out, const kith_buffer *text, size_t shared)
{
    size_t start = shared > SHOWN_BYTES - LEAD_BYTES ? boundary(text, shared - LEAD_BYTES) : 0;
    size_t end =
        text->size - start > SHOWN_BYTES ? boundary(text, start + SHOWN_BYTES) : text->size;
    kith_buffer_format(out, "%s%.*s%s", start > 0 ? "..." : "", (int)(end - start),
                       text->data + start, end < text->size ? "..." : "");
}

static void write_values(kith_buffer *out, const kith_value *first, const kith_value *second)
{
    const kith_value *values[] = {first, second};
    kith_buffer texts[] = {{.allocator = out->allocator}, {.allocator = out->allocator}};
    for (int i = 0; i < 2; i++) {
        if (values[i])
            kith_write_json_line(&texts[i], values[i]);
        else
            kith_buffer_text(&texts[i], "(absent)");
        out->failed |= texts[i].failed;
    }
    if (!out->failed) {
        size_t shared = 0;
        while (texts[0].data[shared] && texts[0].data[shared] == texts[1].data[shared]) shared++;
        write_excerpt(out, &texts[0], shared);
        kith_buffer_text(out, " -> ");
        write_excerpt(out, &texts[1], shared);
    }
    kith_buffer_free(&texts[0]);
    kith_buffer_free(&texts[1]);
}

// Names come from the file, so replace whatever could break the line or control the terminal.
static void make_printable(char *text)
{
    for (int length; *text; text += length ? length : 1) {
        length = kith_utf8_sequence(text);
        if (length == 0 || (unsigned char)*text < ' ' || *text == '\x7f') *text = '?';
    }
}

void kith_write_difference(kith_buffer *out, const kith_difference *difference)
{
    if (difference->id)
        kith_buffer_format(out, "%.200s %.200s: ", difference->name, difference->id);
    if (difference->kind == KITH_DIFFERENCE_PRESENCE) {
        kith_buffer_format(out, "only in the %s", difference->first ? "first" : "second");
    } else if (difference->kind == KITH_DIFFERENCE_ORDER) {
        kith_buffer_format(out, "out of order: entities[%" PRId64 "] -> entities[%" PRId64 "]",
                           difference->first->as.integer, difference->second->as.integer);
    } else {
        kith_buffer_format(
            out, difference->kind == KITH_DIFFERENCE_ENTITY ? "(%s): " : "%s: ", difference->field);
        write_values(out, difference->first, difference->second);
    }
    if (!out->failed) make_printable(out->data);
}
