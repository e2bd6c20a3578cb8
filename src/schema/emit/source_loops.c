// The source's loops of `update` hooks: one for each list of hooks that some class has.
#include "core/reflect/types.h"
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

// The behavior whose `update` hook this one has, or null.
static declaration *updater_of(const kith_behavior *behavior)
{
    for (; behavior; behavior = behavior->base) {
        const declaration *item = DECLARATION_OF(behavior, behavior);
        for (int i = 0; i < item->hooks.count; i++)
            if (kith_streq(item->hooks.items[i].text, "update")) return (declaration *)item;
    }
    return NULL;
}

static declaration_list updaters_of(generator *gen, const kith_class *entity_class)
{
    declaration_list updaters = {0};
    for (int i = 0; i < entity_class->behavior_count; i++) {
        declaration *updater = updater_of(entity_class->behaviors[i]);
        if (updater) *SCHEMA_APPEND(gen->unit, &updaters) = updater;
    }
    return updaters;
}

// Whether kith_archetype_bind leaves the field's port open both ways.
static bool is_open(const kith_field *field)
{
    return !(kith_type_traits(field->type) & (KITH_HOLDS_POINTERS | KITH_HOLDS_ENTITIES)) &&
           !kith_streq(field->name, "enabled");
}

static void put_for_open_ports(generator *gen, const char *macro, const declaration *updater,
                               int number)
{
    for (int i = 0; i < kith_total_fields(&updater->behavior); i++)
        if (is_open(kith_field_at(&updater->behavior, i)))
            PUT(gen, "%s(plan, %d, %d);\n", macro, number, i);
}

// Interleaved classes make more streams than a processor follows by itself, so each entity asks for
// later rows of its own. A hook with many fields is likely to leave most of them alone.
static void put_prefetches(generator *gen, const declaration *updater, int number)
{
    enum { MAX_FIELDS = 4, BYTES_AHEAD = 192 };
    for (int i = 0; i < kith_total_fields(&updater->behavior) && i < MAX_FIELDS; i++) {
        const kith_field *field = kith_field_at(&updater->behavior, i);
        if (is_open(field))
            PUT(gen, "        KITH_PREFETCH(plan->ports[%d][%d].read, row * sizeof(%s) + %d);\n",
                number, i, c_type(gen, field->type), BYTES_AHEAD);
    }
}

static void put_rows(generator *gen, declaration_list updaters, bool mixed)
{
    PUT(gen, "    for (int i = 0; i < count; i++) {\n        const uint32_t row = rows[i];\n");
    PUT(gen, "        if (row & KITH_ROW_SKIPPED) continue;\n");
    if (mixed)
        PUT(gen,
            "        plan = plans[i];\n        KITH_PREFETCH(plan->owners, row * 4U + 192);\n");
    for (int i = 0; i < updaters.count; i++) {
        PUT(gen, "        KITH_SKIP_IF_IDLE(plan, row);\n");
        put_for_open_ports(gen, "        KITH_ASSUME_OPEN", updaters.items[i], i);
        if (mixed) put_prefetches(gen, updaters.items[i], i);
        PUT(gen, "        KITH_UPDATE_ONE(%s, plan, %d, row, dt);\n", updaters.items[i]->c_name, i);
    }
    PUT(gen, "    }\n");
}

static void put_loop(generator *gen, const char *name, declaration_list updaters)
{
    PUT(gen, "KITH_UPDATE_LOOP void kith_gen_update_%s(const kith_update_plan *plan,\n", name);
    PUT(gen,
        "    const kith_update_plan *const *plans, const uint32_t *rows, int count, float dt)\n");
    PUT(gen, "{\n    if (!plan) goto mixed;\n");
    for (int i = 0; i < updaters.count; i++)
        put_for_open_ports(gen, "    KITH_LOAD_PORT", updaters.items[i], i);
    put_rows(gen, updaters, false);
    PUT(gen, "    return;\nmixed:\n");
    put_rows(gen, updaters, true);
    PUT(gen, "}\n\n");
}

name_list put_update_loops(generator *gen)
{
    name_list loops = {0};
    name_list written = {0};
    for (int i = 0; i < gen->file->resolved.count; i++) {
        const declaration *item = gen->file->resolved.items[i];
        declaration_list updaters = updaters_of(gen, &item->entity_class);
        name_list tables = {0};
        const char *key = "";
        for (int j = 0; j < updaters.count; j++) {
            const char *table = TEXT(gen, "&%s_behavior", updaters.items[j]->c_name);
            *SCHEMA_APPEND(gen->unit, &tables) = table;
            key = TEXT(gen, "%s%s", key, table);
        }
        if (updaters.count == 0 || !first_time(gen, &written, key)) continue;
        put_loop(gen, item->c_name, updaters);
        const char *array = put_array(gen, "const kith_behavior *",
                                      TEXT(gen, "kith_gen_updaters_%s", item->c_name), tables);
        const char *entry =
            TEXT(gen, "{%s, %d, kith_gen_update_%s}", array, updaters.count, item->c_name);
        *SCHEMA_APPEND(gen->unit, &loops) = entry;
    }
    return loops;
}
