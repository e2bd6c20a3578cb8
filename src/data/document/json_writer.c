#include "data/document/json_writer.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/reflect/value.h"
#include "data/document/builder.h"

#include <kith/document.h>

#include <math.h>

// Every number counts as equally wide, so that changing a value does not change a file's line
// breaks.
enum { SHORT_WIDTH = 72, SCALAR_WIDTH = 7, ON_ONE_LINE = -1 };

static void write_escape(kith_buffer *out, unsigned char byte)
{
    static const char bytes[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    const char *known = strchr(bytes, byte);
    if (known)
        kith_buffer_append(out, (char[]){'\\', letters[known - bytes]}, 2);
    else // a control character, or a byte that is not UTF-8
        kith_buffer_format(out, "\\u%04x", byte < 0x80 ? byte : 0xfffdU);
}

static bool needs_no_escape(unsigned char byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

static void write_string(kith_buffer *out, const char *text)
{
    const char *at = text ? text : "";
    kith_buffer_append(out, "\"", 1);
    for (;;) {
        const char *run = at;
        while (needs_no_escape((unsigned char)*at)) at++;
        int length = (unsigned char)*at < 0x80 ? 0 : kith_utf8_sequence(at);
        at += length;
        kith_buffer_append(out, run, (size_t)(at - run));
        if (!*at) break;
        if (length == 0) write_escape(out, (unsigned char)*at++);
    }
    kith_buffer_append(out, "\"", 1);
}

static void write_number(kith_buffer *out, const kith_value *value)
{
    if (value->kind != KITH_VALUE_INTEGER && !isfinite(value->as.real)) {
        kith_buffer_text(out, "null");
        return;
    }
    char *text = kith_buffer_extend(out, KITH_NUMBER_SIZE);
    if (text) out->size -= (size_t)(KITH_NUMBER_SIZE - kith_format_number(value, text));
}

static int string_width(const char *text)
{
    return 2 + (text ? (int)strnlen(text, SHORT_WIDTH) : 0);
}

// What is left of `room` after the value on one line; negative as soon as it does not fit.
static int room_after(const kith_value *value, int room)
{
    if (value->kind == KITH_VALUE_STRING) return room - string_width(value->as.string);
    if (value->kind != KITH_VALUE_LIST && value->kind != KITH_VALUE_MAP) return room - SCALAR_WIDTH;
    for (int i = 0; i < value->count && room >= 0; i++) {
        if (value->kind == KITH_VALUE_MAP) room -= string_width(value->as.members[i].key) + 2;
        room = room_after(kith_value_child(value, i), room - 2);
    }
    return room;
}

static void start_line(kith_buffer *out, int indent)
{
    char *text = kith_buffer_extend(out, (size_t)indent + 1);
    if (!text) return;
    text[0] = '\n';
    memset(text + 1, ' ', (size_t)indent);
}

bool kith_json_fits_one_line(const kith_value *value)
{
    return room_after(value, SHORT_WIDTH) >= 0;
}

void kith_json_begin_child(kith_buffer *out, int index, const char *key, int indent)
{
    if (index > 0) kith_buffer_append(out, ",", 1);
    if (indent != ON_ONE_LINE)
        start_line(out, indent);
    else if (index > 0)
        kith_buffer_append(out, " ", 1);
    if (!key) return;
    write_string(out, key);
    kith_buffer_append(out, ": ", 2);
}

void kith_json_end_children(kith_buffer *out, char closer, int indent)
{
    if (indent != ON_ONE_LINE) start_line(out, indent);
    kith_buffer_append(out, &closer, 1);
}

static void write_children(kith_buffer *out, const kith_value *value, int indent)
{
    bool map = value->kind == KITH_VALUE_MAP;
    if (indent != ON_ONE_LINE && kith_json_fits_one_line(value)) indent = ON_ONE_LINE;
    int inner = indent == ON_ONE_LINE ? ON_ONE_LINE : indent + KITH_JSON_INDENT;
    kith_buffer_append(out, map ? "{" : "[", 1);
    for (int i = 0; i < value->count && !out->failed; i++) {
        const char *key = map ? value->as.members[i].key : NULL;
        kith_json_begin_child(out, i, map && !key ? "" : key, inner);
        kith_json_write_value(out, kith_value_child(value, i), inner);
    }
    kith_json_end_children(out, map ? '}' : ']', indent);
}

void kith_json_write_value(kith_buffer *out, const kith_value *value, int indent)
{
    switch (value->kind) {
    case KITH_VALUE_NULL: kith_buffer_text(out, "null"); break;
    case KITH_VALUE_BOOL: kith_buffer_text(out, value->as.boolean ? "true" : "false"); break;
    case KITH_VALUE_INTEGER:
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: write_number(out, value); break;
    case KITH_VALUE_STRING: write_string(out, value->as.string); break;
    case KITH_VALUE_LIST:
    case KITH_VALUE_MAP: write_children(out, value, indent); break;
    }
}

void kith_write_json(kith_buffer *out, const kith_value *value)
{
    kith_json_write_value(out, value, 0);
    kith_buffer_append(out, "\n", 1);
}

void kith_write_json_line(kith_buffer *out, const kith_value *value)
{
    kith_json_write_value(out, value, ON_ONE_LINE);
}

const char *kith_format_json(kith_arena *arena, const kith_value *value, kith_json_style style)
{
    if (!value || !kith_value_well_formed(value, KITH_MAX_DOCUMENT_DEPTH)) return NULL;
    kith_buffer out = {.allocator = kith_arena_allocator(arena)};
    (style == KITH_JSON_ONE_LINE ? kith_write_json_line : kith_write_json)(&out, value);
    const char *text = out.failed ? NULL : kith_arena_substring(arena, out.data, out.size);
    kith_buffer_free(&out);
    return text;
}
