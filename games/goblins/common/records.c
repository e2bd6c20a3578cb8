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

static bool check_range(const record_reader *reader, const char *key, const kith_value *value)
{
    double number = kith_value_number(value, 0);
    if (number >= reader->lowest && number <= reader->highest) return true;
    char cause[96];
    snprintf(cause, sizeof cause, "must be from %.0f to %.0f", reader->lowest, reader->highest);
    return refuse(reader, value, key, cause);
}

// What Kith's reader leaves to the game: ranges, members that are required, and keeping the text.
static bool finish(const record_reader *reader, const char *key, const kith_type *type,
                   const kith_value *value, char *data)
{
    char inner[256];
    kith_list list;
    bool good = true;
    switch (type->kind) {
    case KITH_KIND_I32:
    case KITH_KIND_F32: return check_range(reader, key, value);
    case KITH_KIND_STR:
        *(const char **)data = copy_text(reader->arena, *(const char **)data);
        return true;
    case KITH_KIND_VEC3:
        for (int i = 0; good && i < value->count; i++)
            good = check_range(reader, key,
                               value->kind == KITH_VALUE_LIST ? &value->as.items[i]
                                                              : &value->as.members[i].value);
        return good;
    case KITH_KIND_LIST:
        memcpy(&list, data, sizeof list);
        for (int i = 0; good && i < list.count; i++) {
            snprintf(inner, sizeof inner, "%s[%d]", key, i);
            good = finish(reader, inner, type->element, &value->as.items[i],
                          (char *)list.items + type->element->size * i);
        }
        return good;
    case KITH_KIND_RECORD:
        for (int i = 0; good && i < type->member_count; i++) {
            const kith_field *member = &type->members[i];
            const kith_value *given = kith_value_find(value, member->name);
            snprintf(inner, sizeof inner, "%s%s%s", key, *key ? "." : "", member->name);
            if (given)
                good = finish(reader, inner, member->type, given, data + member->offset);
            else if (!member->initial)
                good = refuse(reader, value, inner, "is missing");
        }
        return good;
    default: return true;
    }
}

bool read_record(const record_reader *reader, const char *key, const kith_type *type,
                 const kith_value *value, void *record)
{
    char subject[256];
    snprintf(subject, sizeof subject, "%s%s%s", reader->subject, *key ? ": " : "", key);
    kith_report report = {0};
    if (kith_read_typed(reader->arena, subject, type, value, record, &report) == KITH_OK)
        return finish(reader, key, type, value, record);
    *reader->error = report.last_error;
    return false;
}

static bool is_default_number(const kith_field *member, const void *record)
{
    return member->type->kind == KITH_KIND_F32 && member->initial &&
           *(const float *)((const char *)record + member->offset) ==
               *(const float *)member->initial;
}

bool write_json(FILE *out, const kith_type *type, const void *data)
{
    kith_arena *arena = need(kith_arena_create(NULL));
    kith_value value;
    bool valid = kith_write_typed(arena, type, data, &value, NULL) == KITH_OK;
    if (valid) fputs(need((void *)kith_format_json(arena, &value, KITH_JSON_ONE_LINE)), out);
    kith_arena_destroy(arena);
    return valid;
}

char *json_text(const kith_type *type, const void *data)
{
    char *text = NULL;
    size_t size;
    FILE *out = need(open_memstream(&text, &size));
    bool valid = write_json(out, type, data);
    fclose(out);
    if (valid) return need(text);
    free(text);
    return NULL;
}

void write_members(FILE *out, const kith_type *type, const void *record)
{
    const char *comma = "";
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        if (is_default_number(member, record)) continue;
        fprintf(out, "%s\"%s\": ", comma, member->name);
        write_json(out, member->type, (const char *)record + member->offset);
        comma = ", ";
    }
}
