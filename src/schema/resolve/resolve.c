// Names, and the order in which declarations are resolved.
#include "schema/resolve/resolve.h"

static bool has_kind(const declaration *item, unsigned kinds)
{
    return kinds & (1U << item->kind);
}

// A game's own name hides a built-in's, which stays as `kith.Name`.
declaration *find_declaration(const compilation *unit, const schema_file *file, const char *name,
                              unsigned kinds, kith_suggestion *suggestion)
{
    bool qualified = kith_starts_with(name, "kith.");
    if (qualified) name += strlen("kith.");
    declaration *built_in = NULL;
    for (int i = 0; i < unit->files.count; i++) {
        const schema_file *other = unit->files.items[i];
        if (!file->sees[other->number] || (qualified && !other->module)) continue;
        for (int j = 0; j < other->declarations.count; j++) {
            declaration *item = other->declarations.items[j];
            if (!has_kind(item, kinds)) continue;
            if (suggestion) kith_suggest_part(suggestion, item->name.text);
            if (!built_in && other->module && item->kind == DECLARES_BEHAVIOR &&
                kith_is_long_name(name, item->name.text))
                built_in = item;
            if (*name != *item->name.text || !kith_streq(name, item->name.text)) continue;
            if (!other->module) return item;
            built_in = item;
        }
    }
    if (!built_in) return NULL;
    if (!file->module && !qualified && kith_streq(name, built_in->name.text))
        built_in->named_by_game = true;
    return built_in;
}

const char *advise_import(compilation *unit, const char *keyword, const char *name)
{
    const char *line = schema_format(unit, "\n%s %s ", keyword, name);
    for (const schema_module *module = schema_modules; module->name; module++)
        if (strstr((const char *)module->text, line))
            return schema_format(unit, "; add \"import kith.%s\"", module->name);
    return NULL;
}

const char *advise_on_behavior(compilation *unit, kith_suggestion *suggestion)
{
    const char *advice = advise_import(unit, "behavior", suggestion->written);
    return advice ? advice : kith_suggestion_text(suggestion);
}

void note_location(compilation *unit, const void *item, const schema_name *name)
{
    *SCHEMA_APPEND(unit, &unit->locations) = (located_item){item, &name->origin};
}

static const kith_origin *locate(void *user, const void *item)
{
    const compilation *unit = user;
    for (int i = unit->locations.count - 1; i >= 0; i--)
        if (unit->locations.items[i].item == item) return unit->locations.items[i].origin;
    return NULL;
}

kith_checker located_checker(compilation *unit)
{
    kith_checker checker = kith_registry_checker(unit->registry, unit->report);
    checker.locate = locate;
    checker.user = unit;
    return checker;
}

static kith_status check_unique(const compilation *unit, const declaration *item)
{
    for (int i = 0; i < unit->files.count; i++) {
        const schema_file *file = unit->files.items[i];
        for (int j = 0; file->module == item->file->module && j < file->declarations.count; j++) {
            const declaration *other = file->declarations.items[j];
            if (other == item) return KITH_OK;
            if (kith_streq(other->name.text, item->name.text))
                return SCHEMA_FAIL(unit, KITH_ERROR_DUPLICATE, &item->name,
                                   "\"%s\" is declared twice; the first is the %s at %s:%d",
                                   item->name.text, keyword_of(other), file->path,
                                   other->name.origin.line);
        }
    }
    return KITH_OK;
}

static kith_status resolve_now(compilation *unit, declaration *item)
{
    KITH_TRY(check_unique(unit, item));
    switch (item->kind) {
    case DECLARES_ENUM: return resolve_enum(unit, item);
    case DECLARES_RECORD:
    case DECLARES_EVENT: return resolve_record(unit, item);
    case DECLARES_BEHAVIOR: return resolve_behavior(unit, item);
    case DECLARES_QUERY: return resolve_query(unit, item);
    default: return resolve_entity(unit, item);
    }
}

kith_status resolve_used(compilation *unit, const schema_name *use, declaration *item)
{
    enum { DEEPEST = 100 };
    if (item->state == RESOLVING)
        return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, use, "%s %s itself", item->name.text,
                           item->kind != DECLARES_BEHAVIOR ? "contains"
                           : item->used.count > 0          ? "extends or uses"
                                                           : "extends");
    if (item->state != UNRESOLVED)
        return item->state == RESOLVED ? KITH_OK : KITH_ERROR_COMPOSITION;
    if (unit->depth == DEEPEST)
        return SCHEMA_FAIL(unit, KITH_ERROR_LIMIT, use,
                           "declarations nest deeper than the limit of %d", DEEPEST);

    item->state = RESOLVING;
    unit->depth++;
    kith_status status = resolve_now(unit, item);
    unit->depth--;
    item->state = status == KITH_OK ? RESOLVED : BROKEN;
    declaration_list *list =
        item->kind == DECLARES_QUERY ? &item->file->queries : &item->file->resolved;
    if (status == KITH_OK) *SCHEMA_APPEND(unit, list) = item;
    return status;
}

static kith_status resolve_kinds(compilation *unit, const schema_file *file, unsigned kinds)
{
    kith_status status = KITH_OK;
    for (int i = 0; i < file->declarations.count; i++) {
        declaration *item = file->declarations.items[i];
        if (has_kind(item, kinds) &&
            !kith_keep_going(unit->report, &status, resolve_used(unit, &item->name, item)))
            break;
    }
    return status;
}

// The table lists the events alone: behaviors and classes are checked one by one, with their
// places.
static kith_status register_events(compilation *unit, schema_file *file)
{
    KITH_ARRAY(const kith_type *) events = {0};
    for (int i = 0; i < file->resolved.count; i++)
        if (file->resolved.items[i]->kind == DECLARES_EVENT)
            *SCHEMA_APPEND(unit, &events) = &file->resolved.items[i]->type;
    file->table = (kith_schema){
        .abi = KITH_ABI,
        .name = file->module ? schema_format(unit, "kith.%s", file->stem) : file->c_name,
        .events = events.items,
        .event_count = events.count,
    };
    return kith_register_schema(unit->registry, &file->table, unit->report);
}

static kith_status resolve_file(compilation *unit, schema_file *file)
{
    const unsigned types = 1U << DECLARES_ENUM | 1U << DECLARES_RECORD | 1U << DECLARES_EVENT;
    const kith_report *report = unit->report;
    kith_status status = KITH_OK;
    if (kith_keep_going(report, &status, resolve_kinds(unit, file, types)) &&
        kith_keep_going(report, &status, register_events(unit, file)) &&
        kith_keep_going(report, &status, resolve_kinds(unit, file, 1U << DECLARES_BEHAVIOR)) &&
        kith_keep_going(report, &status, resolve_kinds(unit, file, 1U << DECLARES_ENTITY)))
        kith_keep_going(report, &status, resolve_kinds(unit, file, 1U << DECLARES_QUERY));
    return status;
}

kith_status schema_resolve(compilation *unit)
{
    kith_status status = KITH_OK;
    for (int i = 0; i < unit->files.count; i++)
        if (!kith_keep_going(unit->report, &status, resolve_file(unit, unit->files.items[i])))
            break;
    return status;
}
