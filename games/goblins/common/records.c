#include "common/records.h"

#include <kith/document.h>

bool parse_text(kith_arena *arena, const char *file, const char *text, kith_value *document,
                kith_error *error)
{
    kith_report report = {0};
    const char *ending = strrchr(file, '.');
    kith_status status = (ending && same(ending, ".json") ? kith_parse_json : kith_parse_yaml)(
        arena, file, text, strlen(text), document, &report);
    if (status != KITH_OK) *error = report.last_error;
    return status == KITH_OK;
}

static bool refuse(const record_reader *reader, const kith_value *at, const char *key,
                   const char *cause)
{
    const kith_origin file = {.file = reader->file};
    const kith_origin *origin = at->origin ? at->origin : &file;
    if (!*key) return fail_at(reader->error, origin, "%s %s", reader->subject, cause);
    return fail_at(reader->error, origin, "%s: \"%s\" %s", reader->subject, key, cause);
}

static bool read_number(const record_reader *reader, const char *key, const kith_value *value,
                        bool whole, double *number)
{
    *number = kith_value_number(value, NAN);
    if (*number >= reader->lowest && *number <= reader->highest &&
        (!whole || *number == floor(*number)))
        return true;
    char cause[96];
    snprintf(cause, sizeof cause, "must be a %s from %.0f to %.0f",
             whole ? "whole number" : "number", reader->lowest, reader->highest);
    return refuse(reader, value, key, cause);
}

static bool read_choice(const record_reader *reader, const char *key, const kith_type *type,
                        const kith_value *value, int32_t *choice)
{
    char cause[512] = "must be one of";
    for (*choice = 0; *choice < type->choice_count; ++*choice) {
        const char *name = type->choices[*choice];
        if (value->kind == KITH_VALUE_STRING && same(value->as.string, name)) return true;
        size_t used = strlen(cause);
        snprintf(cause + used, sizeof cause - used, "%s %s", *choice ? "," : "", name);
    }
    return refuse(reader, value, key, cause);
}

static bool read_list(const record_reader *reader, const char *key, const kith_type *type,
                      const kith_value *value, void *list)
{
    if (value->kind != KITH_VALUE_LIST) return refuse(reader, value, key, "must be a list");
    size_t size = type->element->size;
    char *items = need(kith_arena_allocate(reader->arena, size * (size_t)value->count + 1));
    for (int i = 0; i < value->count; i++) {
        char inner[256];
        snprintf(inner, sizeof inner, "%s[%d]", key, i);
        if (!read_record(reader, inner, type->element, &value->as.items[i], items + size * i))
            return false;
    }
    memcpy(list, &(kith_list){items, value->count}, sizeof(kith_list));
    return true;
}

static bool read_members(const record_reader *reader, const char *key, const kith_type *type,
                         const kith_value *value, char *record)
{
    char inner[256];
    if (value->kind != KITH_VALUE_MAP) return refuse(reader, value, key, "must be a map");
    for (int i = 0; i < value->count; i++) {
        const kith_member *given = &value->as.members[i];
        bool known = false;
        for (int j = 0; j < type->member_count; j++)
            known |= same(type->members[j].name, given->key);
        if (known) continue;
        snprintf(inner, sizeof inner, "%s%s%s", key, *key ? "." : "", given->key);
        return refuse(reader, &given->value, inner, "is not a known key");
    }
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        const kith_value *given = kith_value_find(value, member->name);
        snprintf(inner, sizeof inner, "%s%s%s", key, *key ? "." : "", member->name);
        if (!given && !member->initial) return refuse(reader, value, inner, "is missing");
        if (!given)
            memcpy(record + member->offset, member->initial, member->type->size);
        else if (!read_record(reader, inner, member->type, given, record + member->offset))
            return false;
    }
    return true;
}

static const kith_field vector_members[] = {
    {.name = "x", .type = &kith_type_f32, .offset = offsetof(kith_vec3, x)},
    {.name = "y", .type = &kith_type_f32, .offset = offsetof(kith_vec3, y)},
    {.name = "z", .type = &kith_type_f32, .offset = offsetof(kith_vec3, z)},
};
static const kith_type vector_record = {
    .kind = KITH_KIND_RECORD, .members = vector_members, .member_count = COUNT_OF(vector_members)};

bool read_record(const record_reader *reader, const char *key, const kith_type *type,
                 const kith_value *value, void *record)
{
    double number;
    switch (type->kind) {
    case KITH_KIND_BOOL:
        if (value->kind != KITH_VALUE_BOOL)
            return refuse(reader, value, key, "must be true or false");
        *(bool *)record = value->as.boolean;
        return true;
    case KITH_KIND_I32:
        if (!read_number(reader, key, value, true, &number)) return false;
        *(int32_t *)record = (int32_t)number;
        return true;
    case KITH_KIND_F32:
        if (!read_number(reader, key, value, false, &number)) return false;
        *(float *)record = (float)number;
        return true;
    case KITH_KIND_STR:
        if (value->kind != KITH_VALUE_STRING) return refuse(reader, value, key, "must be text");
        *(const char **)record = copy_text(reader->arena, value->as.string);
        return true;
    case KITH_KIND_ENUM: return read_choice(reader, key, type, value, record);
    case KITH_KIND_LIST: return read_list(reader, key, type, value, record);
    case KITH_KIND_VEC3: return read_members(reader, key, &vector_record, value, record);
    case KITH_KIND_RECORD: return read_members(reader, key, type, value, record);
    default: return refuse(reader, value, key, "has a type that files cannot hold");
    }
}

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (; text && *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', out);
        if ((unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", (unsigned)*text);
        else
            fputc(*text, out);
    }
    fputc('"', out);
}

// With the fewest digits that read back as the same number.
static void write_float(FILE *out, float number)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)number);
        if (strtof(text, NULL) == number) break;
    }
    fputs(text, out);
}

void write_members(FILE *out, const kith_type *type, const void *record)
{
    const char *comma = "";
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        const void *data = (const char *)record + member->offset;
        if (member->type->kind == KITH_KIND_F32 && member->initial &&
            *(const float *)data == *(const float *)member->initial)
            continue;
        fprintf(out, "%s\"%s\": ", comma, member->name);
        write_json(out, member->type, data);
        comma = ", ";
    }
}

void write_json(FILE *out, const kith_type *type, const void *data)
{
    kith_list list;
    switch (type->kind) {
    case KITH_KIND_BOOL: fputs(*(const bool *)data ? "true" : "false", out); break;
    case KITH_KIND_I32: fprintf(out, "%d", *(const int32_t *)data); break;
    case KITH_KIND_F32: write_float(out, *(const float *)data); break;
    case KITH_KIND_STR: write_string(out, *(const char *const *)data); break;
    case KITH_KIND_ENUM: write_string(out, type->choices[*(const int32_t *)data]); break;
    case KITH_KIND_LIST:
        memcpy(&list, data, sizeof list);
        fputc('[', out);
        for (int i = 0; i < list.count; i++) {
            if (i) fputs(", ", out);
            write_json(out, type->element, (const char *)list.items + type->element->size * i);
        }
        fputc(']', out);
        break;
    default:
        fputc('{', out);
        write_members(out, type->kind == KITH_KIND_VEC3 ? &vector_record : type, data);
        fputc('}', out);
    }
}
