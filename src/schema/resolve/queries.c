// Queries: their terms, and the fields that they read and write.
#include "core/reflect/convert.h"
#include "core/reflect/value_reader.h"
#include "core/registry/inheritance.h"
#include "schema/resolve/resolve.h"

static const char *const query_setting_keys[] = {"tags", "withoutTags", "groups", "withoutGroups",
                                                 NULL};

static kith_status resolve_terms(compilation *unit, declaration *item, const schema_names *names,
                                 bool with)
{
    const unsigned kinds = 1U << DECLARES_BEHAVIOR | (with ? 1U << DECLARES_ENTITY : 0);
    int count = 0;
    for (int at = 0; at < names->count; at++) {
        const schema_name *name = &names->items[at];
        kith_suggestion suggestion = {.written = name->text};
        declaration *found = find_declaration(unit, item->file, name->text, kinds, &suggestion);
        if (!found)
            return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name, "%s: unknown behavior%s \"%s\"%s",
                               item->name.text, with ? " or entity" : "", name->text,
                               advise_on_behavior(unit, &suggestion));
        KITH_TRY(resolve_used(unit, name, found));
        if (found->global)
            return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name,
                               "%s: %s is a global, which no query finds; call %s_get",
                               item->name.text, name->text, name->text);
        if (found->kind == DECLARES_ENTITY && item->query.entity_class)
            return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name, "%s: nothing is both %s and %s",
                               item->name.text, item->query.entity_class->name, name->text);
        if (found->kind == DECLARES_ENTITY) {
            item->query.entity_class = &found->entity_class;
            continue;
        }
        if (count == KITH_MAX_TERMS)
            return SCHEMA_FAIL(unit, KITH_ERROR_LIMIT, name,
                               "%s: more than the limit of %d behaviors", item->name.text,
                               KITH_MAX_TERMS);
        for (int i = 0; !with && i < KITH_MAX_TERMS; i++)
            if (item->query.with[i] && kith_descends_from(item->query.with[i], &found->behavior))
                return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name,
                                   "%s: nothing both has %s and lacks %s", item->name.text,
                                   item->query.with[i]->name, name->text);
        (with ? item->query.with : item->query.without)[count++] = &found->behavior;
    }
    return KITH_OK;
}

static kith_status resolve_names(compilation *unit, declaration *item)
{
    kith_query *query = &item->query;
    const char **lists[] = {query->tags, query->without_tags, query->groups, query->without_groups};
    kith_value settings = kith_value_map(item->settings.items, item->settings.count);
    kith_path root = kith_path_root(unit->report, item->name.text, NULL);
    kith_converter converter = {.arena = unit->arena};
    KITH_TRY(kith_expect_keys(&root, &settings, query_setting_keys));
    for (int i = 0; i < KITH_COUNT_OF(lists); i++) {
        const kith_value *value = kith_value_find(&settings, query_setting_keys[i]);
        kith_path path = kith_path_key(&root, query_setting_keys[i]);
        kith_str_list names;
        if (!value) continue;
        KITH_TRY(kith_decode(&converter, &path, &kith_type_str_list, value, &names));
        if (names.count > KITH_MAX_TERMS)
            return KITH_FAIL_AT(&path, KITH_ERROR_LIMIT, value->origin,
                                "more than the limit of %d names", KITH_MAX_TERMS);
        for (int j = 0; j < names.count; j++) lists[i][j] = names.items[j];
        // The lists come in pairs: what an entity must have, and then what it must lack.
        for (int j = 0; i % 2 && j < KITH_MAX_TERMS && lists[i - 1][j]; j++)
            if (kith_str_list_find(names, lists[i - 1][j]) >= 0)
                return KITH_FAIL_AT(&path, KITH_ERROR_COMPOSITION, value->origin,
                                    "nothing both has and lacks \"%s\"", lists[i - 1][j]);
    }
    return KITH_OK;
}

static void offer(kith_suggestion *suggestion, const char *name, const kith_type *type,
                  const kith_type **found)
{
    kith_suggest(suggestion, name);
    if (!*found && kith_streq(suggestion->written, name)) *found = type;
}

// A node's transform needs no behavior to declare it. The query then passes over plain entities.
static const kith_type *type_of_column(const kith_query *query, kith_suggestion *suggestion)
{
    const kith_type *found = NULL;
    for (int i = 0; i < KITH_MAX_TERMS && query->with[i]; i++)
        for (int j = 0; j < kith_total_fields(query->with[i]); j++)
            offer(suggestion, kith_field_at(query->with[i], j)->name,
                  kith_field_at(query->with[i], j)->type, &found);
    if (query->entity_class) {
        const kith_composition *whole =
            &DECLARATION_OF(query->entity_class, entity_class)->composition;
        for (int i = 0; i < whole->field_count; i++)
            offer(suggestion, whole->fields[i].name, whole->fields[i].type, &found);
    }
    if (!query->entity_class) {
        offer(suggestion, "position", &kith_type_vec3, &found);
        offer(suggestion, "rotation", &kith_type_quat, &found);
    }
    return found;
}

static kith_status add_column(compilation *unit, declaration *item, const schema_name *name,
                              bool writes)
{
    static const char *const kept_by_kith[] = {"tags", "enabled", "parentID", "nodeName"};
    const char *query = item->name.text;
    if (kith_str_list_find((kith_str_list){kept_by_kith, KITH_COUNT_OF(kept_by_kith)},
                           name->text) >= 0)
        return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name, "%s: \"%s\" cannot be a column",
                           query, name->text);
    kith_suggestion suggestion = {.written = name->text};
    const kith_type *type = type_of_column(&item->query, &suggestion);
    if (!type)
        return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name,
                           "%s: none of its behaviors has a field \"%s\"%s", query, name->text,
                           kith_suggestion_text(&suggestion));
    if (writes && (kith_type_traits(type) & KITH_HOLDS_POINTERS))
        return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, name,
                           "%s: \"%s\" holds strings, lists or any, so a query can only read it",
                           query, name->text);
    for (int i = 0; i < item->columns.count; i++)
        if (kith_streq(item->columns.items[i].field, name->text))
            return SCHEMA_FAIL(unit, KITH_ERROR_DUPLICATE, name,
                               "%s: \"%s\" is there twice; a field that it writes it can read too",
                               query, name->text);
    if (item->columns.count == KITH_MAX_QUERY_COLUMNS)
        return SCHEMA_FAIL(unit, KITH_ERROR_LIMIT, name, "%s: more than the limit of %d columns",
                           query, KITH_MAX_QUERY_COLUMNS);
    *SCHEMA_APPEND(unit, &item->columns) = (kith_query_column){name->text, type, writes};
    return KITH_OK;
}

kith_status resolve_query(compilation *unit, declaration *item)
{
    KITH_TRY(resolve_terms(unit, item, &item->behaviors, true));
    KITH_TRY(resolve_terms(unit, item, &item->excluded, false));
    KITH_TRY(resolve_names(unit, item));
    for (int i = 0; i < item->reads.count; i++)
        KITH_TRY(add_column(unit, item, &item->reads.items[i], false));
    for (int i = 0; i < item->writes.count; i++)
        KITH_TRY(add_column(unit, item, &item->writes.items[i], true));
    return KITH_OK;
}
