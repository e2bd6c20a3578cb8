// What a query generates: a struct of typed arrays, and the functions that fill it run by run.
#include "schema/emit/generator.h"

static const char *array_type(generator *gen, const kith_query_column *column)
{
    return TEXT(gen, "%s%s *", c_type(gen, column->type), column->writes ? "" : " const");
}

static const char *claim_array(generator *gen, const declaration *item, int number)
{
    const schema_name *field = number < item->reads.count
                                   ? &item->reads.items[number]
                                   : &item->writes.items[number - item->reads.count];
    bool taken = kith_streq(field->text, "sim") || kith_streq(field->text, "count") ||
                 kith_streq(field->text, "entities");
    return claim_member(gen, (name_use){item, "field", field}, item->c_name,
                        TEXT(gen, "%s%s", field->text, taken ? "_" : ""));
}

void put_query_declaration(generator *gen, const declaration *item)
{
    const char *name = claim_type(gen, (name_use){.owner = item}, item->c_name);
    put_comment(gen, "", item->comment);
    PUT(gen, "typedef struct %s {\n    kith_sim *sim;\n    int count;\n", name);
    PUT(gen, "    const kith_entity *entities;\n");
    for (int i = 0; i < item->columns.count; i++)
        PUT(gen, "    %s%s;\n", array_type(gen, &item->columns.items[i]),
            claim_array(gen, item, i));
    PUT(gen, "} %s;\n\n", name);
    PUT(gen, "// Its terms, for kith_first and the like.\nextern const kith_query %s;\n\n",
        own_name(gen, item, "_query"));
    PUT(gen, "// See kith_each_run and kith_each_run_parallel.\n");
    PUT(gen, "typedef void %s(void *user, %s run);\n",
        claim_type(gen, (name_use){.owner = item}, TEXT(gen, "%s_fn", name)),
        c_declared_type(gen, item));
    for (int parallel = 0; parallel < 2; parallel++)
        PUT(gen, "kith_status %s(kith_sim *sim, %s_fn *function, void *user);\n",
            own_name(gen, item, parallel ? "_each_parallel" : "_each"), name);
    PUT(gen, "\n");
}

static void put_behaviors(generator *gen, const char *member, const kith_behavior *const *behaviors)
{
    if (!behaviors[0]) return;
    PUT(gen, "    .%s = {", member);
    for (int i = 0; i < KITH_MAX_TERMS && behaviors[i]; i++)
        PUT(gen, "%s&%s_behavior", i > 0 ? ", " : "",
            DECLARATION_OF(behaviors[i], behavior)->c_name);
    PUT(gen, "},\n");
}

static void put_names(generator *gen, const char *member, const char *const *names)
{
    if (!names[0]) return;
    PUT(gen, "    .%s = {", member);
    for (int i = 0; i < KITH_MAX_TERMS && names[i]; i++)
        PUT(gen, "%s%s", i > 0 ? ", " : "", c_string(gen, names[i]));
    PUT(gen, "},\n");
}

static void put_terms(generator *gen, const declaration *item)
{
    const kith_query *query = &item->query;
    PUT(gen, "const kith_query %s_query = {\n    .name = NULL,\n", item->c_name);
    if (query->entity_class)
        PUT(gen, "    .entity_class = &%s_class,\n",
            DECLARATION_OF(query->entity_class, entity_class)->c_name);
    put_behaviors(gen, "with", query->with);
    put_behaviors(gen, "without", query->without);
    put_names(gen, "tags", query->tags);
    put_names(gen, "without_tags", query->without_tags);
    put_names(gen, "groups", query->groups);
    put_names(gen, "without_groups", query->without_groups);
    PUT(gen, "};\n\n");
}

// Its own names start with kith_gen_, so that none hides a type of the game's.
static void put_adapter(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    PUT(gen, "typedef struct kith_gen_call_%s {\n    %s_fn *function;\n    void *user;\n", name,
        name);
    PUT(gen, "} kith_gen_call_%s;\n\n", name);
    PUT(gen, "static void kith_gen_run_%s(void *kith_gen_user, const kith_run *kith_gen_run)\n{\n",
        name);
    PUT(gen,
        "    %s kith_gen_typed = {kith_gen_run->sim, kith_gen_run->count, kith_gen_run->entities",
        name);
    for (int i = 0; i < item->columns.count; i++)
        PUT(gen, ",\n        (%s)kith_gen_run->columns[%d]",
            array_type(gen, &item->columns.items[i]), i);
    PUT(gen, "};\n    kith_gen_call_%s *kith_gen_call = (kith_gen_call_%s *)kith_gen_user;\n", name,
        name);
    PUT(gen, "    kith_gen_call->function(kith_gen_call->user, kith_gen_typed);\n}\n\n");
}

void put_query_definition(generator *gen, const declaration *item)
{
    const char *name = item->c_name;
    put_terms(gen, item);
    put_adapter(gen, item);
    name_list columns = {0};
    for (int i = 0; i < item->columns.count; i++) {
        const kith_query_column *column = &item->columns.items[i];
        const char *text = TEXT(gen, "{\"%s\", %s, %s}", column->field,
                                type_table(gen, column->type), column->writes ? "true" : "false");
        *SCHEMA_APPEND(gen->unit, &columns) = text;
    }
    const char *array = put_array(gen, "kith_query_column", NULL, columns);
    PUT(gen, "static const kith_column_query kith_gen_query_%s = {&%s_query, %s, %d};\n\n", name,
        name, array, columns.count);
    for (int parallel = 0; parallel < 2; parallel++) {
        const char *suffix = parallel ? "_parallel" : "";
        PUT(gen, "kith_status %s_each%s(kith_sim *sim, %s_fn *function, void *user)\n{\n", name,
            suffix, name);
        PUT(gen, "    kith_gen_call_%s call = {function, user};\n", name);
        PUT(gen,
            "    return kith_each_run%s(sim, &kith_gen_query_%s, kith_gen_run_%s, &call);\n}\n\n",
            suffix, name, name);
    }
}
