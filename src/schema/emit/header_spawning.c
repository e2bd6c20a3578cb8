// The header's ways to spawn an entity of a class.
#include "core/reflect/types.h"
#include "core/registry/inheritance.h"
#include "schema/emit/generator.h"

static bool is_plain(const reachable *field)
{
    return field->number >= KITH_PLAIN_FIELD_COUNT && kith_kind_is_plain(field->type->kind);
}

static void put_init(generator *gen, const declaration *item, reachable_list fields)
{
    const char *init =
        claim_type(gen, (name_use){.owner = item}, TEXT(gen, "%sInit", item->c_name));
    PUT(gen, "// Fill it with KITH_WITH(field, value). A field left out takes its default.\n");
    PUT(gen, "typedef struct %s {\n", init);
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "    KITH_OPTIONAL(%s, with_%s);\n", c_type(gen, fields.items[i].type),
            fields.items[i].name.text);
    PUT(gen, "} %s;\n\n", init);

    PUT(gen, "// These return KITH_NONE on failure: see kith_last_error.\n");
    PUT(gen, "KITH_OUT_OF_LINE kith_entity %s(kith_sim *sim, const char *id, %s init)\n{\n",
        own_name(gen, item, "_spawn_with_id"), init);
    PUT(gen, "    const void *values[] = {\n");
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "        KITH_IF_SUPPLIED(init.with_%s),\n", fields.items[i].name.text);
    PUT(gen, "    };\n    return kith_spawn_class(sim, &%s_class, id, values);\n}\n\n",
        item->c_name);
}

// Once it is inlined, which fields are supplied is known, and most of this folds away.
static void put_quick_spawn(generator *gen, const declaration *item, reachable_list fields)
{
    PUT(gen, "    uint32_t flaws = 0;\n");
    for (const reachable *field = fields.items; field < fields.items + fields.count; field++) {
        const char *name = field->name.text;
        kith_kind kind = field->type->kind;
        if (!is_plain(field))
            PUT(gen, "    if (init.with_%s.supplied) flaws = UINT32_MAX;\n", name);
        else if (kind == KITH_KIND_F32 || kind == KITH_KIND_F64 || kith_vector_length(kind) > 0)
            PUT(gen,
                "    if (init.with_%s.supplied) flaws |= kith_nonfinite_%s(init.with_%s.value);\n",
                name, field->type->name, name);
    }
    PUT(gen, "    kith_spawn_cursor cursor;\n");
    PUT(gen,
        "    kith_entity entity = flaws >> 31 ? KITH_NONE : kith_spawn_fast(sim, &%s_class, "
        "&cursor);\n",
        item->c_name);
    PUT(gen, "    if (KITH_EXPECT(entity != KITH_NONE, 1)) {\n");
    for (const reachable *field = fields.items; field < fields.items + fields.count; field++)
        if (is_plain(field))
            PUT(gen, "        KITH_PUT_FIELD(%s, cursor, %d, init.with_%s);\n",
                c_type(gen, field->type), field->number, field->name.text);
    PUT(gen, "        return entity;\n    }\n");
}

static void put_spawn_many(generator *gen, const declaration *item, reachable_list fields)
{
    const char *type =
        claim_type(gen, (name_use){.owner = item}, TEXT(gen, "%sArrays", item->c_name));
    PUT(gen,
        "// An array for each field that is supplied; see kith_spawn_many.\ntypedef struct %s {\n",
        type);
    for (const reachable *field = fields.items; field < fields.items + fields.count; field++)
        PUT(gen, "    %s const *%s KITH_OMITTED;\n", c_type(gen, field->type),
            claim_member(gen, (name_use){item, "field", &field->name}, type, field->name.text));
    PUT(gen, "} %s;\n\n", type);
    PUT(gen,
        "static inline int %s(kith_sim *sim, int count, %s arrays, kith_entity *entities)\n{\n",
        own_name(gen, item, "_spawn_many"), type);
    PUT(gen, "    const void *values[] = {\n");
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "        arrays.%s,\n", c_member(gen, fields.items[i].name.text));
    PUT(gen, "    };\n    return kith_spawn_many(sim, &%s_class, count, values, entities);\n}\n\n",
        item->c_name);
}

void put_spawning(generator *gen, const declaration *item, reachable_list fields)
{
    const char *name = item->c_name;
    put_init(gen, item, fields);
    PUT(gen, "KITH_IN_LINE kith_entity %s(kith_sim *sim, %sInit init)\n{\n",
        own_name(gen, item, "_spawn"), name);
    if (!item->node) put_quick_spawn(gen, item, fields);
    // A copy by members lets the compiler keep `init` itself in registers.
    PUT(gen, "    %sInit whole = {\n", name);
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "        KITH_COPY_OPTIONAL(init.with_%s),\n", fields.items[i].name.text);
    PUT(gen, "    };\n    return %s_spawn_with_id(sim, NULL, whole);\n}\n\n", name);
    put_spawn_many(gen, item, fields);
}

// For KITH_ATTACH. The names are Kith's, so that they can collide with none of a game's.
void put_attaching(generator *gen, const declaration *item, reachable_list fields)
{
    const char *name = item->c_name;
    if (fields.count == 0) return;
    PUT(gen, "typedef struct kith_gen_init_%s {\n", name);
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "    KITH_OPTIONAL(%s, with_%s);\n", c_type(gen, fields.items[i].type),
            fields.items[i].name.text);
    PUT(gen, "} kith_gen_init_%s;\n\n", name);
    PUT(gen, "static inline kith_status kith_gen_attach_%s(kith_sim *sim, kith_entity entity,\n",
        name);
    PUT(gen, "    kith_gen_init_%s init)\n{\n    const void *values[%d] = {NULL};\n", name,
        kith_total_fields(&item->behavior));
    for (int i = 0; i < fields.count; i++)
        PUT(gen, "    values[%d] = KITH_IF_SUPPLIED(init.with_%s);\n", fields.items[i].number,
            fields.items[i].name.text);
    PUT(gen, "    return kith_attach_with(sim, entity, &%s_behavior, values);\n}\n\n", name);
}
