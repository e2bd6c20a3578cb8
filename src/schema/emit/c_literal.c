// Values, and a schema's comments, as C source.
#include "core/base/number.h"
#include "core/reflect/types.h"
#include "schema/emit/generator.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

void put_comment(generator *gen, const char *indent, const char *comment)
{
    while (comment && *comment) {
        comment += strspn(comment, " \t\r\n");
        size_t length = strcspn(comment, "\r\n");
        size_t kept = length;
        // A backslash at the end, or its trigraph, would take the next line into the comment.
        for (;;) {
            if (kept > 0 && strchr("\\ \t", comment[kept - 1]))
                kept--;
            else if (kept > 3 && kith_starts_with(comment + kept - 3, "?\?/"))
                kept -= 3;
            else
                break;
        }
        if (kept > 0) PUT(gen, "%s%.*s\n", indent, (int)kept, comment);
        comment += length;
    }
}

const char *c_string(generator *gen, const char *text)
{
    if (!text) return "NULL";
    kith_buffer literal = {0};
    kith_buffer_text(&literal, "\"");
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '"' || byte == '\\' || (byte == '?' && at > text && at[-1] == '?'))
            kith_buffer_format(&literal, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            kith_buffer_format(&literal, "\\%03o", byte);
        else
            kith_buffer_append(&literal, at, 1);
    }
    kith_buffer_text(&literal, "\"");
    return schema_keep(gen->unit, &literal);
}

const char *c_double(generator *gen, double real)
{
    char text[KITH_NUMBER_SIZE];
    kith_value number = kith_value_real(real);
    kith_format_number(&number, text);
    return TEXT(gen, "%s", text);
}

// Nine digits always give the same float back; fewer are easier to read where they do too.
static const char *c_float(generator *gen, float real)
{
    const char *text = NULL;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        text = TEXT(gen, "%.*g", digits, (double)real);
        if (strtof(text, NULL) == real) break;
    }
    return TEXT(gen, "%s%sF", text, strpbrk(text, ".e") ? "" : ".0");
}

static const char *c_integer(generator *gen, int64_t integer)
{
    if (integer == INT64_MIN) return "INT64_MIN";
    return TEXT(gen, "%" PRId64, integer);
}

static const char *braced(generator *gen, name_list items)
{
    kith_buffer joined = {0};
    kith_buffer_text(&joined, items.count > 0 ? "{" : "{0");
    for (int i = 0; i < items.count; i++)
        kith_buffer_format(&joined, "%s%s", i > 0 ? ", " : "", items.items[i]);
    kith_buffer_text(&joined, "}");
    return schema_keep(gen->unit, &joined);
}

const char *put_array(generator *gen, const char *type, const char *name, name_list items)
{
    if (items.count == 0) return "NULL";
    if (!name) name = TEXT(gen, "kith_gen_items_%d", ++gen->array_count);
    bool pointer = type[strlen(type) - 1] == '*';
    PUT(gen, pointer ? "static %sconst %s[] = {\n" : "static const %s %s[] = {\n", type, name);
    for (int i = 0; i < items.count; i++) PUT(gen, "    %s,\n", items.items[i]);
    PUT(gen, "};\n");
    return name;
}

static const char *c_container(generator *gen, const kith_value *value)
{
    bool map = value->kind == KITH_VALUE_MAP;
    name_list items = {0};
    for (int i = 0; i < value->count; i++) {
        const char *item = c_value(gen, map ? &value->as.members[i].value : &value->as.items[i]);
        if (map) item = TEXT(gen, "{%s, %s, NULL}", c_string(gen, value->as.members[i].key), item);
        *SCHEMA_APPEND(gen->unit, &items) = item;
    }
    return TEXT(gen, "{.kind = KITH_VALUE_%s, .count = %d, .as = {.%s = %s}}", map ? "MAP" : "LIST",
                value->count, map ? "members" : "items",
                put_array(gen, map ? "kith_member" : "kith_value", NULL, items));
}

const char *c_value(generator *gen, const kith_value *value)
{
#define SCALAR "{.kind = KITH_VALUE_%s, .as = {.%s = %s}}"
    switch (value->kind) {
    case KITH_VALUE_NULL: return "{.kind = KITH_VALUE_NULL}";
    case KITH_VALUE_BOOL:
        return TEXT(gen, SCALAR, "BOOL", "boolean", value->as.boolean ? "true" : "false");
    case KITH_VALUE_INTEGER:
        return TEXT(gen, SCALAR, "INTEGER", "integer", c_integer(gen, value->as.integer));
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: return TEXT(gen, SCALAR, "F64", "real", c_double(gen, value->as.real));
    case KITH_VALUE_STRING:
        return TEXT(gen, SCALAR, "STRING", "string", c_string(gen, value->as.string));
    default: return c_container(gen, value);
    }
#undef SCALAR
}

static const char *c_compound(generator *gen, const kith_type *type, const void *cell)
{
    name_list items = {0};
    const kith_list *list = cell;
    int count = type->kind == KITH_KIND_LIST ? list->count
                                             : type->member_count + kith_vector_length(type->kind);
    for (int i = 0; i < count; i++) {
        const char *item;
        if (type->kind == KITH_KIND_LIST)
            item = c_cell(gen, type->element,
                          (const char *)list->items + type->element->size * (size_t)i);
        else if (type->kind == KITH_KIND_RECORD)
            item = c_cell(gen, type->members[i].type, (const char *)cell + type->members[i].offset);
        else
            item = c_float(gen, ((const float *)cell)[i]);
        *SCHEMA_APPEND(gen->unit, &items) = item;
    }
    if (type->kind != KITH_KIND_LIST) return braced(gen, items);
    return TEXT(gen, "{%s, %d}", put_array(gen, c_type(gen, type->element), NULL, items), count);
}

const char *c_cell(generator *gen, const kith_type *type, const void *cell)
{
    switch (type->kind) {
    case KITH_KIND_BOOL: return *(const bool *)cell ? "true" : "false";
    case KITH_KIND_I32: return c_integer(gen, *(const int32_t *)cell);
    case KITH_KIND_I64: return c_integer(gen, *(const int64_t *)cell);
    case KITH_KIND_F32: return c_float(gen, *(const float *)cell);
    case KITH_KIND_F64: return c_double(gen, *(const double *)cell);
    case KITH_KIND_STR: {
        const char *text = *(const char *const *)cell;
        return c_string(gen, text ? text : "");
    }
    case KITH_KIND_ENTITY: return "KITH_NONE";
    case KITH_KIND_ENUM:
        return TEXT(gen, "%s_%s", c_type_name(gen, type), type->choices[*(const int32_t *)cell]);
    case KITH_KIND_ANY: return c_value(gen, cell);
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_RECORD:
    case KITH_KIND_LIST: return c_compound(gen, type, cell);
    }
    KITH_UNREACHABLE();
}
