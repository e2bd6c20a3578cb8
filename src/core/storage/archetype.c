#include "core/storage/archetype.h"

#include "core/reflect/types.h"
#include "core/registry/inheritance.h"
#include "core/storage/storage.h"

#if defined(__x86_64__) || defined(__i386__)
#define HAS_AVX2() __builtin_cpu_supports("avx2")
#else
#define HAS_AVX2() false
#endif

static kith_column *add_column(kith_archetype *archetype, const kith_type *type,
                               const void *initial, bool lazy)
{
    archetype->defaults[archetype->column_count] = initial;
    kith_column *column = &archetype->columns[archetype->column_count++];
    *column = (kith_column){
        .type = type,
        .size = (uint32_t)type->size,
        .traits = kith_type_traits(type),
        .float_count = type->kind == KITH_KIND_F32 ? 1 : kith_vector_length(type->kind),
        .lazy = lazy,
    };
    return column;
}

static kith_role role_of(const kith_archetype *archetype, int field)
{
    static const kith_role roles[KITH_NODE_FIELD_COUNT] = {
        KITH_ROLE_TAGS,      KITH_ROLE_ENABLED, KITH_ROLE_TRANSFORM,
        KITH_ROLE_TRANSFORM, KITH_ROLE_PARENT,  KITH_ROLE_FIXED,
    };
    int standard_count = archetype->node ? KITH_NODE_FIELD_COUNT : KITH_PLAIN_FIELD_COUNT;
    return field < standard_count ? roles[field] : KITH_ROLE_PLAIN;
}

// The default as a write would store it, so that equal values hash alike. Null without memory.
static const void *default_of(kith_arena *arena, const kith_entry *entry,
                              const kith_composed_field *field)
{
    int in_class = kith_composition_field(&entry->composition, field->name);
    if (in_class >= 0 && kith_type_equal(entry->composition.fields[in_class].type, field->type))
        return entry->defaults[in_class];
    return kith_cell_clone(arena, field->type, field->initial);
}

static bool add_columns(kith_arena *arena, kith_archetype *archetype)
{
    static const int64_t zero = 0;
    static const char *const no_text = "";
    static const kith_str_list no_names = {NULL, 0};

    const kith_entry *entry = archetype->entry;
    add_column(archetype, &kith_type_i32, &zero, false);
    add_column(archetype, &kith_type_str, &no_text, true);
    add_column(archetype, &kith_type_str_list, &no_names, true);
    add_column(archetype, &kith_type_any, &entry->undeclared, true);
    add_column(archetype, &kith_type_i32, &zero, true);

    for (int i = 0; i < archetype->composition.field_count; i++) {
        const kith_composed_field *field = &archetype->composition.fields[i];
        const void *initial = default_of(arena, entry, field);
        if (!initial) return false;
        kith_role role = role_of(archetype, i);
        kith_column *column = add_column(archetype, field->type, initial,
                                         !field->declarer && role != KITH_ROLE_TRANSFORM);
        column->name = field->name;
        column->role = role;
    }
    archetype->field_end = archetype->column_count;
    for (int i = 0; i < archetype->composition.part_count; i++)
        if (kith_inherited_has_private(archetype->composition.parts[i]))
            add_column(archetype, &kith_type_i64, &zero, false);
    return true;
}

static bool add_accessors(kith_arena *arena, kith_archetype *archetype, kith_column *column)
{
    for (int i = 0; i < archetype->part_count; i++) {
        const kith_computation *computation =
            kith_inherited_computation(archetype->parts[i].behavior, column->name);
        if (!computation) continue;
        if (!column->accessors)
            column->accessors = KITH_NEW(arena, kith_accessor, archetype->part_count);
        if (!column->accessors) return false;
        column->accessors[column->accessor_count++] = (kith_accessor){i, computation};
        archetype->computes = archetype->sets_up = true;
        archetype->computes_pose |= column->role == KITH_ROLE_TRANSFORM;
        archetype->columns[KITH_COLUMN_ACTIVE_PARTS].lazy = false;
    }
    return true;
}

static void add_part(kith_archetype *archetype, const kith_behavior *behavior)
{
    kith_hooks hooks = kith_inherited_hooks(behavior);
    if (hooks.batch_avx2 && HAS_AVX2()) hooks.batch = hooks.batch_avx2;
    archetype->parts[archetype->part_count++] = (kith_part){.behavior = behavior, .hooks = hooks};

    archetype->sets_up |=
        hooks.state_ready || hooks.release || kith_inherited_has_private(behavior);
    archetype->has_create |= hooks.create != NULL;
    archetype->has_start |= hooks.start != NULL;
    archetype->has_destroy |= hooks.destroy != NULL;
    archetype->batches |= hooks.batch != NULL;
    for (int i = 0; hooks.batch && i < kith_total_fields(behavior); i++)
        archetype->columns[kith_archetype_column(archetype, kith_field_at(behavior, i)->name)]
            .batched = true;
}

static uint64_t hash_names(const kith_archetype *archetype)
{
    uint64_t hash = kith_hash_text(archetype->entry->key, 0);
    for (int i = 0; i < archetype->behavior_count; i++)
        hash = kith_hash_text(archetype->behaviors[i]->name, hash);
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++)
        hash = kith_hash_text(archetype->columns[i].name, hash);
    return hash;
}

static bool fill_archetype(kith_storage *storage, kith_archetype *archetype)
{
    const kith_composition *composition = &archetype->composition;
    int most_columns = KITH_FIRST_FIELD + composition->field_count + composition->part_count;
    archetype->columns = KITH_NEW(storage->env->arena, kith_column, most_columns);
    archetype->defaults = KITH_NEW(storage->env->arena, const void *, most_columns);
    archetype->parts = KITH_NEW(storage->env->arena, kith_part, composition->part_count);
    archetype->columns_in_mapped = KITH_NEW(storage->env->arena, int16_t, most_columns);
    if (!archetype->columns || !archetype->defaults || !archetype->parts ||
        !archetype->columns_in_mapped)
        return false;

    if (!add_columns(storage->env->arena, archetype)) return false;
    for (int i = 0; i < composition->part_count; i++) add_part(archetype, composition->parts[i]);
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++)
        if (!add_accessors(storage->env->arena, archetype, &archetype->columns[i])) return false;
    archetype->names_hash = hash_names(archetype);
    return kith_archetype_make_bindings(storage, archetype);
}

static bool reserve_part_cache(kith_storage *storage)
{
    int count = (storage->archetypes.count + 1) * KITH_PART_CACHE_SIZE;
    if (!KITH_RESERVE(&storage->env->allocator, &storage->part_caches, count)) return false;
    while (storage->part_caches.count < count)
        storage->part_caches.items[storage->part_caches.count++] = (kith_cached_part){0};
    storage->lookup.parts = storage->part_caches.items;
    return true;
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

static kith_status make_archetype(kith_storage *storage, const kith_entry *entry,
                                  const kith_class *variant, const kith_origin *origin,
                                  kith_archetype **result)
{
    if (storage->archetypes.count == KITH_MAX_ARCHETYPES)
        return KITH_FAIL(&storage->env->report, KITH_ERROR_LIMIT, origin,
                         "more than the limit of %d different lists of behaviors",
                         KITH_MAX_ARCHETYPES);
    // A dry run in scratch memory, so that a failure leaks nothing into the simulation's arena.
    kith_checker checker = kith_registry_checker(storage->registry, &storage->env->report);
    checker.locate = locate_anything;
    checker.user = (void *)origin;
    kith_composition composition;
    KITH_TRY(kith_compose(&checker, variant, storage->env->scratch, &composition));
    KITH_TRY(kith_compose(&checker, variant, storage->env->arena, &composition));

    kith_archetype *archetype = KITH_NEW(storage->env->arena, kith_archetype, 1);
    if (!archetype) return KITH_OUT_OF_MEMORY(&storage->env->report);
    *archetype = (kith_archetype){
        .number = storage->archetypes.count,
        .entry = entry,
        .behaviors = composition.parts + (variant->own != NULL),
        .behavior_count = variant->behavior_count,
        .composition = composition,
        .node = variant->node,
        .global = variant->global,
        .next_global = storage->globals,
        .whole_class = begins_with(variant->behaviors, variant->behavior_count,
                                   entry->definition.behaviors, entry->definition.behavior_count),
    };
    if (!fill_archetype(storage, archetype) || !reserve_part_cache(storage) ||
        !KITH_PUSH(&storage->env->allocator, &storage->archetypes, archetype))
        return KITH_OUT_OF_MEMORY(&storage->env->report);
    if (!kith_store_add_tables(storage, &storage->live)) {
        storage->archetypes.count--;
        return KITH_OUT_OF_MEMORY(&storage->env->report);
    }
    kith_archetype_bind(storage, archetype);
    if (archetype->global) storage->globals = archetype;
    *result = archetype;
    return KITH_OK;
}

kith_status kith_find_archetype(kith_storage *storage, const kith_entry *entry,
                                const kith_behavior *const *behaviors, int behavior_count,
                                const kith_origin *origin, kith_archetype **archetype)
{
    uint64_t hash = kith_hash_bytes(behaviors, (size_t)behavior_count * sizeof(kith_behavior *),
                                    (uint64_t)entry->number);
    kith_index *index = &storage->archetypes_by_behaviors;
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);) {
        *archetype = storage->archetypes.items[probe.number];
        if ((*archetype)->entry == entry && (*archetype)->behavior_count == behavior_count &&
            begins_with((*archetype)->behaviors, behavior_count, behaviors, behavior_count))
            return KITH_OK;
    }

    kith_class variant = entry->definition;
    variant.name = entry->key;
    variant.behaviors = behaviors;
    variant.behavior_count = behavior_count;
    if (!kith_index_reserve(&storage->env->allocator, index, index->count + 1))
        return KITH_OUT_OF_MEMORY(&storage->env->report);
    KITH_TRY(make_archetype(storage, entry, &variant, origin, archetype));
    kith_index_insert(index, hash, (uint32_t)(*archetype)->number);
    return KITH_OK;
}

kith_status kith_entry_archetype(kith_storage *storage, const kith_entry *entry,
                                 kith_archetype **archetype)
{
    return kith_find_archetype(storage, entry, entry->definition.behaviors,
                               entry->definition.behavior_count, NULL, archetype);
}
