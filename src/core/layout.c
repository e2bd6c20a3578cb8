#include "core/layout.h"

#include "core/lineage.h"
#include "core/sim.h"
#include "core/types.h"

#if defined(__x86_64__) || defined(__i386__)
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#else
#define HAS_AVX2() false
#endif

int kith_layout_column(const kith_layout *layout, const char *field)
{
    int number = kith_composition_field(&layout->composition, field);
    return number < 0 ? -1 : KITH_FIRST_FIELD + number;
}

static kith_column *add_column(kith_layout *layout, const kith_type *type, const void *initial,
                               bool lazy)
{
    layout->defaults[layout->column_count] = initial;
    kith_column *column = &layout->columns[layout->column_count++];
    *column = (kith_column){
        .type = type,
        .size = (uint32_t)type->size,
        .traits = kith_type_traits(type),
        .float_count = type->kind == KITH_KIND_F32 ? 1 : kith_vector_length(type->kind),
        .lazy = lazy,
    };
    return column;
}

static kith_role role_of(const kith_layout *layout, int field)
{
    static const kith_role roles[KITH_NODE_FIELD_COUNT] = {
        KITH_ROLE_TAGS,      KITH_ROLE_ENABLED, KITH_ROLE_TRANSFORM,
        KITH_ROLE_TRANSFORM, KITH_ROLE_PARENT,  KITH_ROLE_FIXED,
    };
    int standard_count = layout->node ? KITH_NODE_FIELD_COUNT : KITH_PLAIN_FIELD_COUNT;
    return field < standard_count ? roles[field] : KITH_ROLE_PLAIN;
}

// In the form that a write would leave it in, so that equal values hash alike. Null without memory.
static const void *default_of(kith_arena *arena, const kith_entry *entry,
                              const kith_composed_field *field)
{
    int in_class = kith_composition_field(&entry->composition, field->name);
    if (in_class >= 0 && kith_type_equal(entry->composition.fields[in_class].type, field->type))
        return entry->defaults[in_class];
    return kith_cell_clone(arena, field->type, field->initial);
}

static bool add_columns(kith_arena *arena, kith_layout *layout)
{
    static const int64_t zero = 0;
    static const char *const no_text = "";
    static const kith_str_list no_names = {NULL, 0};

    const kith_entry *entry = layout->entry;
    add_column(layout, &kith_type_i32, &zero, false);
    add_column(layout, &kith_type_str, &no_text, true);
    add_column(layout, &kith_type_str_list, &no_names, true);
    add_column(layout, &kith_type_any, &entry->undeclared, true);
    add_column(layout, &kith_type_i32, &zero, true);

    for (int i = 0; i < layout->composition.field_count; i++) {
        const kith_composed_field *field = &layout->composition.fields[i];
        const void *initial = default_of(arena, entry, field);
        if (!initial) return false;
        kith_role role = role_of(layout, i);
        kith_column *column = add_column(layout, field->type, initial,
                                         !field->declarer && role != KITH_ROLE_TRANSFORM);
        column->name = field->name;
        column->role = role;
    }
    layout->field_end = layout->column_count;
    for (int i = 0; i < layout->composition.part_count; i++)
        if (kith_lineage_has_private(layout->composition.parts[i]))
            add_column(layout, &kith_type_i64, &zero, false);
    return true;
}

static bool add_computers(kith_arena *arena, kith_layout *layout, kith_column *column)
{
    for (int i = 0; i < layout->part_count; i++) {
        const kith_computation *computation =
            kith_lineage_computation(layout->parts[i].behavior, column->name);
        if (!computation) continue;
        if (!column->computers)
            column->computers = KITH_NEW(arena, kith_computer, layout->part_count);
        if (!column->computers) return false;
        column->computers[column->computer_count++] = (kith_computer){i, computation};
        layout->computes = layout->sets_up = true;
        layout->columns[KITH_COLUMN_STANDING].lazy = false;
    }
    return true;
}

static void add_part(kith_layout *layout, const kith_behavior *behavior)
{
    kith_hooks hooks = kith_lineage_hooks(behavior);
    if (hooks.batch_avx2 && HAS_AVX2()) hooks.batch = hooks.batch_avx2;
    layout->parts[layout->part_count++] = (kith_part){.behavior = behavior, .hooks = hooks};

    layout->sets_up |= hooks.state_ready || hooks.release || kith_lineage_has_private(behavior);
    layout->has_create |= hooks.create != NULL;
    layout->has_start |= hooks.start != NULL;
    layout->has_destroy |= hooks.destroy != NULL;
    layout->batches |= hooks.batch != NULL;
    for (int i = 0; hooks.batch && i < kith_total_fields(behavior); i++)
        layout->columns[kith_layout_column(layout, kith_field_at(behavior, i)->name)].batched =
            true;
}

static uint64_t hash_names(const kith_layout *layout)
{
    uint64_t hash = kith_hash_text(layout->entry->key, 0);
    for (int i = 0; i < layout->behavior_count; i++)
        hash = kith_hash_text(layout->behaviors[i]->name, hash);
    for (int i = KITH_FIRST_FIELD; i < layout->field_end; i++)
        hash = kith_hash_text(layout->columns[i].name, hash);
    return hash;
}

static bool fill_layout(kith_sim *sim, kith_layout *layout)
{
    const kith_composition *composition = &layout->composition;
    int most_columns = KITH_FIRST_FIELD + composition->field_count + composition->part_count;
    layout->columns = KITH_NEW(sim->arena, kith_column, most_columns);
    layout->defaults = KITH_NEW(sim->arena, const void *, most_columns);
    layout->parts = KITH_NEW(sim->arena, kith_part, composition->part_count);
    if (!layout->columns || !layout->defaults || !layout->parts) return false;

    if (!add_columns(sim->arena, layout)) return false;
    for (int i = 0; i < composition->part_count; i++) add_part(layout, composition->parts[i]);
    for (int i = KITH_FIRST_FIELD; i < layout->field_end; i++)
        if (!add_computers(sim->arena, layout, &layout->columns[i])) return false;
    layout->names_hash = hash_names(layout);
    return kith_layout_make_bindings(sim, layout);
}

static bool begins_with(const kith_behavior *const *list, int count,
                        const kith_behavior *const *start, int start_count)
{
    for (int i = 0; i < start_count; i++)
        if (i >= count || list[i] != start[i]) return false;
    return true;
}

static const kith_origin *locate_anything(void *origin, const void *item)
{
    (void)item;
    return origin;
}

static kith_status make_layout(kith_sim *sim, const kith_entry *entry, const kith_class *variant,
                               const kith_origin *origin, kith_layout **result)
{
    if (sim->layouts.count == KITH_MAX_LAYOUTS)
        return KITH_FAIL(&sim->report, KITH_ERROR_LIMIT, origin,
                         "more than the limit of %d different lists of behaviors",
                         KITH_MAX_LAYOUTS);
    // A trial in scratch memory, so that a refusal leaves nothing behind.
    kith_checker checker = kith_registry_checker(sim->registry, &sim->report);
    checker.locate = locate_anything;
    checker.user = (void *)origin;
    kith_composition composition;
    KITH_TRY(kith_compose(&checker, variant, sim->scratch, &composition));
    KITH_TRY(kith_compose(&checker, variant, sim->arena, &composition));

    kith_layout *layout = KITH_NEW(sim->arena, kith_layout, 1);
    if (!layout) return KITH_OUT_OF_MEMORY(&sim->report);
    *layout = (kith_layout){
        .number = sim->layouts.count,
        .entry = entry,
        .behaviors = composition.parts + (variant->own != NULL),
        .behavior_count = variant->behavior_count,
        .composition = composition,
        .node = variant->node,
        .whole_class = begins_with(variant->behaviors, variant->behavior_count,
                                   entry->definition.behaviors, entry->definition.behavior_count),
    };
    if (!fill_layout(sim, layout) || !KITH_PUSH(&sim->allocator, &sim->layouts, layout))
        return KITH_OUT_OF_MEMORY(&sim->report);
    if (!kith_store_cover_layouts(sim, &sim->store)) {
        sim->layouts.count--;
        return KITH_OUT_OF_MEMORY(&sim->report);
    }
    kith_layout_bind(sim, layout);
    *result = layout;
    return KITH_OK;
}

kith_status kith_layout_for(kith_sim *sim, const kith_entry *entry,
                            const kith_behavior *const *behaviors, int behavior_count,
                            const kith_origin *origin, kith_layout **layout)
{
    uint64_t hash = kith_hash_bytes(behaviors, (size_t)behavior_count * sizeof(kith_behavior *),
                                    (uint64_t)entry->number);
    kith_index *index = &sim->layouts_by_behaviors;
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);) {
        *layout = sim->layouts.items[probe.number];
        if ((*layout)->entry == entry && (*layout)->behavior_count == behavior_count &&
            begins_with((*layout)->behaviors, behavior_count, behaviors, behavior_count))
            return KITH_OK;
    }

    kith_class variant = entry->definition;
    variant.name = entry->key;
    variant.behaviors = behaviors;
    variant.behavior_count = behavior_count;
    if (!kith_index_reserve(&sim->allocator, index, index->count + 1))
        return KITH_OUT_OF_MEMORY(&sim->report);
    KITH_TRY(make_layout(sim, entry, &variant, origin, layout));
    kith_index_insert(index, hash, (uint32_t)(*layout)->number);
    return KITH_OK;
}

kith_status kith_class_layout(kith_sim *sim, const kith_entry *entry, kith_layout **layout)
{
    return kith_layout_for(sim, entry, entry->definition.behaviors,
                           entry->definition.behavior_count, NULL, layout);
}
