#include "data/document/json_writer.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "data/document/builder.h"

#include <kith/document.h>

#include <math.h>

// Every number counts as equally wide, so that a changed value does not move the lines of a file.
enum { SHORT_WIDTH = 72, SCALAR_WIDTH = 7, INDENT = 2, ON_ONE_LINE = -1 };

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

static void write_string(kith_buffer *out, const char *text)
{
    const char *at = text ? text : "";
    const char *run = at;
    kith_buffer_append(out, "\"", 1);
    while (*at) {
        unsigned char byte = (unsigned char)*at;
        int length = byte < 0x80 ? byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f
                                 : kith_utf8_sequence(at);
        at += length;
        if (length > 0) continue;
        kith_buffer_append(out, run, (size_t)(at - run));
        write_escape(out, byte);
        run = ++at;
    }
    kith_buffer_append(out, run, (size_t)(at - run));
    kith_buffer_append(out, "\"", 1);
}

static void write_number(kith_buffer *out, const kith_value *value)
{
    char text[KITH_NUMBER_SIZE];
    if (value->kind != KITH_VALUE_INTEGER && !isfinite(value->as.real))
        kith_buffer_text(out, "null");
    else
        kith_buffer_append(out, text, (size_t)kith_format_number(value, text));
}

static const kith_value *child_of(const kith_value *value, int index)
{
    return value->kind == KITH_VALUE_MAP ? &value->as.members[index].value
                                         : &value->as.items[index];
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
        room = room_after(child_of(value, i), room - 2);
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

static void write_value(kith_buffer *out, const kith_value *value, int indent);

static void write_children(kith_buffer *out, const kith_value *value, int indent)
{
    bool map = value->kind == KITH_VALUE_MAP;
    bool one_line = indent == ON_ONE_LINE || room_after(value, SHORT_WIDTH) >= 0;
    int inner = one_line ? ON_ONE_LINE : indent + INDENT;
    kith_buffer_append(out, map ? "{" : "[", 1);
    for (int i = 0; i < value->count && !out->failed; i++) {
        if (i > 0) kith_buffer_append(out, ", ", one_line ? 2 : 1);
        if (!one_line) start_line(out, inner);
        if (map) {
            write_string(out, value->as.members[i].key);
            kith_buffer_append(out, ": ", 2);
        }
        write_value(out, child_of(value, i), inner);
    }
    if (!one_line) start_line(out, indent);
    kith_buffer_append(out, map ? "}" : "]", 1);
}

static void write_value(kith_buffer *out, const kith_value *value, int indent)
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
    write_value(out, value, 0);
    kith_buffer_append(out, "\n", 1);
}

void kith_write_json_line(kith_buffer *out, const kith_value *value)
{
    write_value(out, value, ON_ONE_LINE);
}

const char *kith_format_json(kith_arena *arena, const kith_value *value, kith_json_style style)
{
    if (!kith_value_well_formed(value, KITH_MAX_DOCUMENT_DEPTH)) return NULL;
    kith_buffer out = {.allocator = kith_arena_allocator(arena)};
    (style == KITH_JSON_ONE_LINE ? kith_write_json_line : kith_write_json)(&out, value);
    const char *text = out.failed ? NULL : kith_arena_substring(arena, out.data, out.size);
    kith_buffer_free(&out);
    return text;
}
