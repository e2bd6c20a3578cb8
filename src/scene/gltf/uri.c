// Loads what a URI stands for: data within it, or a file under the asset root.
#include "scene/gltf/uri.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "scene/gltf/reader.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

kith_status kith_gltf_load_file(gltf_reader *reader, const char *path, const kith_origin *named_at,
                                gltf_bytes *bytes, kith_report *report)
{
    const kith_allocator *allocator = kith_arena_allocator(reader->scratch);
    if (!KITH_PUSH(allocator, &reader->files, (kith_buffer){.allocator = allocator}))
        return KITH_OUT_OF_MEMORY(report);
    kith_buffer *file = &reader->files.items[reader->files.count - 1];
    KITH_TRY(kith_read_file(path, GLTF_MAX_INPUT, named_at, file, report));
    reader->input_size += file->size;
    if (reader->input_size > GLTF_MAX_INPUT)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, named_at,
                         "with \"%s\", the model's files pass the limit of %d MiB", path,
                         GLTF_MAX_INPUT >> 20);
    *bytes = (gltf_bytes){(const unsigned char *)file->data, file->size};
    return KITH_OK;
}

static int hex_digit(char letter)
{
    if (letter >= '0' && letter <= '9') return letter - '0';
    if (letter >= 'a' && letter <= 'f') return letter - 'a' + 10;
    return letter >= 'A' && letter <= 'F' ? letter - 'A' + 10 : -1;
}

size_t kith_decode_percents(char *text)
{
    size_t length = 0;
    for (const char *next = text; *next; length++) {
        bool escape = *next == '%' && hex_digit(next[1]) >= 0 && hex_digit(next[2]) >= 0;
        text[length] = escape ? (char)(hex_digit(next[1]) * 16 + hex_digit(next[2])) : *next;
        next += escape ? 3 : 1;
    }
    text[length] = '\0';
    return length;
}

static int base64_digit(char letter)
{
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    if (letter == '+' || letter == '-') return 62;
    return letter == '/' || letter == '_' ? 63 : -1;
}

// Works in place. On failure `*size` is where the bad letter is.
static bool decode_base64(char *text, size_t *size)
{
    size_t end = *size;
    while (end > 0 && strchr("=\r\n", text[end - 1])) end--;
    uint32_t bits = 0;
    int bit_count = 0;
    *size = 0;
    for (size_t i = 0; i < end; i++) {
        if (text[i] == '\r' || text[i] == '\n') continue;
        int digit = base64_digit(text[i]);
        if (digit < 0) {
            *size = i;
            return false;
        }
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        text[(*size)++] = (char)(bits >> bit_count);
    }
    return true;
}

static kith_status load_data(const gltf_object *object, char *content, gltf_bytes *bytes)
{
    char *comma = strchr(content, ',');
    if (!comma)
        return GLTF_FAIL(object, "uri", KITH_ERROR_SYNTAX, "the data URI has no comma and no data");
    *comma = '\0';
    const char *encoding = strrchr(content, ';');
    size_t size = kith_decode_percents(comma + 1);
    if (encoding && kith_strcaseeq(encoding, ";base64") && !decode_base64(comma + 1, &size))
        return GLTF_FAIL(object, "uri", KITH_ERROR_SYNTAX, "letter %zu of the data is not base64",
                         size + 1);
    *bytes = (gltf_bytes){(const unsigned char *)comma + 1, size};
    return KITH_OK;
}

static kith_status load_named(gltf_reader *reader, const char *name, gltf_bytes *bytes,
                              kith_report *report)
{
    const kith_origin nowhere = {0};
    const char *path;
    KITH_TRY(kith_resolve_asset(reader->scratch, reader->asset_root, reader->folder, name, &nowhere,
                                &path, report));
    return kith_gltf_load_file(reader, path, &nowhere, bytes, report);
}

static kith_status load_side_file(gltf_reader *reader, const gltf_object *object, const char *uri,
                                  char *copy, bool needed, gltf_bytes *bytes)
{
    size_t length = kith_decode_percents(copy);
    const char *decoded = strlen(copy) == length ? copy : uri;
    kith_report quiet = {0};
    kith_status status = load_named(reader, decoded, bytes, &quiet);
    // Some exporters do not encode, so `100%25.bin` may be the name itself.
    if (status == KITH_ERROR_IO && !kith_streq(decoded, uri))
        status = load_named(reader, uri, bytes, NULL);
    if (status == KITH_OK) return KITH_OK;
    if (status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(reader->report);

    const char *cause = quiet.last_error.message + strlen("error: ");
    if (needed || status != KITH_ERROR_IO) return GLTF_FAIL(object, "uri", status, "%s", cause);
    GLTF_WARN(object, "uri", status, "%s", cause);
    return KITH_OK;
}

kith_status kith_gltf_load_uri(gltf_reader *reader, const gltf_object *object, bool needed,
                               gltf_bytes *bytes)
{
    const char *uri;
    *bytes = (gltf_bytes){0};
    KITH_TRY(kith_require_str(&object->path, &object->map, "uri", &uri));
    char *copy = kith_arena_string(reader->scratch, uri);
    if (!copy) return KITH_OUT_OF_MEMORY(reader->report);

    size_t scheme_length = strspn(uri, LETTERS "0123456789+-.");
    if (scheme_length == 0 || uri[scheme_length] != ':')
        return load_side_file(reader, object, uri, copy, needed, bytes);
    copy[scheme_length] = '\0';
    if (kith_strcaseeq(copy, "data")) return load_data(object, copy + scheme_length + 1, bytes);
    return GLTF_FAIL(object, "uri", KITH_ERROR_UNSUPPORTED,
                     "\"%.200s\" is an absolute address; use a relative path or a data: URI", uri);
}
