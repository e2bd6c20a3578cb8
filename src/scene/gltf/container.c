// Tells what a file is by its content, and finds its JSON and its binary chunk.
#include "core/os/files.h"
#include "data/document/json_reader.h"
#include "scene/gltf/reader.h"

#include <kith/document.h>

#include <stdio.h>
#include <string.h>

enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

#define REFUSE(reader, code, ...) KITH_FAIL((reader)->report, code, &(reader)->origin, __VA_ARGS__)

static bool begins_with(gltf_bytes bytes, const char *text)
{
    return bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

// The parser made these origins in the reader's own arena, so they may be changed.
static void forget_line(const kith_origin *origin, const char *file)
{
    if (origin) *(kith_origin *)origin = (kith_origin){.file = file, .spelling = origin->spelling};
}

static void forget_lines(const kith_value *value, const char *file)
{
    forget_line(value->origin, file);
    for (int i = 0; value->kind == KITH_VALUE_LIST && i < value->count; i++)
        forget_lines(&value->as.items[i], file);
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++) {
        forget_line(value->as.members[i].origin, file);
        forget_lines(&value->as.members[i].value, file);
    }
}

static kith_status parse_chunk(gltf_reader *reader, gltf_bytes json)
{
    // The padding should be spaces, but some exporters write zeros.
    while (json.size > 0 && json.data[json.size - 1] == 0) json.size--;
    char name[KITH_MESSAGE_SIZE];
    snprintf(name, sizeof name, "%s (JSON chunk)", reader->origin.file);
    KITH_TRY(kith_parse_gltf_json(reader->scratch, name, (const char *)json.data, json.size,
                                  &reader->root.map, reader->report));
    forget_lines(&reader->root.map, reader->origin.file);
    return KITH_OK;
}

static kith_status check_header(gltf_reader *reader, gltf_bytes file)
{
    if (file.size < HEADER_SIZE)
        return REFUSE(reader, KITH_ERROR_DAMAGED,
                      "the file is truncated: it ends after %zu of the %d bytes of its header",
                      file.size, HEADER_SIZE);
    unsigned version = gltf_read_unsigned(file.data + 4, 4);
    size_t length = gltf_read_unsigned(file.data + 8, 4);
    if (version != 2)
        return REFUSE(reader, KITH_ERROR_VERSION, "this is glTF %u.0; export it again as glTF 2.0",
                      version);
    if (file.size < length)
        return REFUSE(reader, KITH_ERROR_DAMAGED,
                      "the file is truncated: it has %zu of the %zu bytes that its header gives",
                      file.size, length);
    // Passing over the surplus would hide geometry that a change of line endings has shifted.
    if (file.size > length)
        return REFUSE(reader, KITH_ERROR_DAMAGED,
                      "the file is damaged: it has %zu bytes, but its header gives %zu; was it "
                      "copied as text?",
                      file.size, length);
    return KITH_OK;
}

static kith_status read_binary(gltf_reader *reader, gltf_bytes file)
{
    KITH_TRY(check_header(reader, file));
    gltf_bytes json = {0};
    for (size_t at = HEADER_SIZE; at < file.size;) {
        const unsigned char *header = file.data + at;
        size_t left = file.size - at;
        if (left < CHUNK_HEADER_SIZE || gltf_read_unsigned(header, 4) > left - CHUNK_HEADER_SIZE)
            return REFUSE(reader, KITH_ERROR_DAMAGED,
                          "the file is damaged: the chunk at byte %zu runs past its end", at);
        gltf_bytes chunk = {header + CHUNK_HEADER_SIZE, gltf_read_unsigned(header, 4)};
        if (at == HEADER_SIZE && memcmp(header + 4, "JSON", 4) == 0) json = chunk;
        if (!reader->binary_chunk.data && memcmp(header + 4, "BIN", 4) == 0)
            reader->binary_chunk = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data)
        return REFUSE(reader, KITH_ERROR_DAMAGED,
                      "the file is damaged: it does not start with a JSON chunk");
    return parse_chunk(reader, json);
}

// Whether the first letter is a brace, once a byte order mark, in any encoding, and space are past.
static bool looks_like_json(gltf_bytes file)
{
    static const char passed_over[] = " \t\r\n\xef\xbb\xbf\xfe\xff";
    size_t at = 0;
    while (at < file.size && memchr(passed_over, file.data[at], sizeof passed_over)) at++;
    return at < file.size && file.data[at] == '{';
}

static const char *describe_other(const char *path, gltf_bytes file)
{
    if (file.size == 0) return "the file is empty";
    if (begins_with(file, "version https://git-lfs"))
        return "this is a Git LFS pointer, not the model; run `git lfs pull`";
    // A compressed one has no mark of its own.
    if (begins_with(file, "BLENDER") || kith_has_extension(path, ".blend"))
        return "this is a Blender project; export it with File > Export > glTF 2.0";
    if (begins_with(file, "Kaydara FBX") || begins_with(file, "; FBX"))
        return "this is an FBX file; export it again as glTF 2.0";
    if (begins_with(file, "PK\3\4")) return "this is a zip archive; unpack it first";
    return "this is not a glTF file: it starts with neither \"glTF\" nor \"{\"";
}

kith_status kith_gltf_read_container(gltf_reader *reader)
{
    const char *path = reader->origin.file;
    gltf_bytes file;
    KITH_TRY(kith_gltf_load_file(reader, path, NULL, &file, reader->report));
    if (file.size > 0 && memcmp(file.data, "glTF", file.size < 4 ? file.size : 4) == 0)
        KITH_TRY(read_binary(reader, file));
    else if (looks_like_json(file))
        KITH_TRY(kith_parse_gltf_json(reader->scratch, path, (const char *)file.data, file.size,
                                      &reader->root.map, reader->report));
    else
        return REFUSE(reader, KITH_ERROR_SYNTAX, "%s", describe_other(path, file));
    return kith_expect_map(&reader->root.path, &reader->root.map);
}
