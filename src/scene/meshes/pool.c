// A set is a load: the scene reuses the node's own memory whether or not its class is poolable.
#include "core/registry/state_reader.h"
#include "scene/meshes/node_meshes.h"

static int room_for(const kith_node_meshes *meshes, const kith_entry *entry, int pooled)
{
    const kith_class *definition = &entry->definition;
    if (!definition->poolable) return 0;
    return (definition->pool_size > 0 ? definition->pool_size : meshes->pool_size) - pooled;
}

void kith_pool_keep(kith_node_meshes *meshes, kith_mesh_load *load)
{
    kith_class_loads *loads = &meshes->classes.items[load->entry->number];
    if (room_for(meshes, load->entry, loads->pooled.count) <= 0 ||
        !KITH_PUSH(kith_sim_allocator(meshes->scene->sim), &loads->pooled, load))
        kith_release_load(meshes, load);
}

static kith_class_loads *existing_loads(const kith_node_meshes *meshes, const kith_entry *entry)
{
    if (!meshes || !entry || entry->number >= meshes->classes.count) return NULL;
    return &meshes->classes.items[entry->number];
}

kith_mesh_load *kith_pool_claim(kith_node_meshes *meshes, const kith_entry *entry)
{
    kith_class_loads *loads = existing_loads(meshes, entry);
    return loads && loads->pooled.count > 0 ? loads->pooled.items[--loads->pooled.count] : NULL;
}

int kith_pool_count(const kith_sim *sim, const char *name)
{
    const kith_class_loads *loads =
        existing_loads(kith_node_meshes_of(sim), kith_find_entry(kith_registry_of(sim), name));
    return loads ? loads->pooled.count : 0;
}

void kith_pool_clear(kith_sim *sim, const char *name)
{
    kith_node_meshes *meshes = kith_node_meshes_of(sim);
    const kith_entry *entry = kith_find_entry(kith_registry_of(sim), name);
    for (kith_mesh_load *load; (load = kith_pool_claim(meshes, entry)) != NULL;)
        kith_release_load(meshes, load);
}

void kith_pool_clear_all(kith_sim *sim)
{
    for (int i = 0; i < kith_registry_of(sim)->entries.count; i++)
        kith_pool_clear(sim, kith_registry_of(sim)->entries.items[i]->key);
}

static bool copy_value(const void *user, kith_arena *arena, kith_value *state)
{
    return kith_value_copy(arena, user, state);
}

// The state that a spawn would start with.
static kith_status lay_over_defaults(kith_sim *sim, const kith_entry *entry, kith_arena *arena,
                                     kith_value *state)
{
    const kith_composition *composition = &entry->composition;
    kith_converter converter = kith_live_converter(sim, arena);
    kith_path path = kith_path_root(kith_sim_report(sim), entry->key, NULL);
    const void **fields = KITH_NEW(arena, const void *, composition->field_count);
    kith_map_builder map = kith_map_begin(arena, composition->field_count);
    if (!fields || !map.members) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_value undeclared;
    KITH_TRY(kith_read_state(&converter, &path, composition, state, fields, &undeclared));

    for (int i = 0; i < composition->field_count; i++)
        if (!kith_encode(&converter, composition->fields[i].type,
                         fields[i] ? fields[i] : entry->defaults[i],
                         kith_map_add(&map, composition->fields[i].name)))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_value declared = kith_map_end(&map);
    kith_value rest;
    if (kith_merge_maps(arena, &entry->undeclared, &undeclared, &rest) &&
        kith_merge_maps(arena, &rest, &declared, state))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

static kith_status prewarm(kith_node_meshes *meshes, const kith_entry *entry, int count,
                           kith_arena *arena, kith_value state)
{
    kith_sim *sim = meshes->scene->sim;
    KITH_TRY(lay_over_defaults(sim, entry, arena, &state));
    int room = room_for(meshes, entry, kith_pool_count(sim, entry->key));
    for (int i = 0; i < count && i < room; i++) {
        kith_mesh_load *load = kith_request_load(meshes, entry, copy_value, &state);
        if (!load) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        kith_pool_keep(meshes, load);
    }
    return KITH_OK;
}

kith_status kith_pool_prewarm(kith_sim *sim, const char *name, int count, kith_value state)
{
    kith_path path = kith_path_root(kith_sim_report(sim), NULL, NULL);
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(kith_registry_of(sim), &path, name, NULL, &entry));
    if (!entry->definition.poolable)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL, "%s is not poolable", name);
    kith_node_meshes *meshes = kith_node_meshes_of(sim);
    if (!meshes) return KITH_OK;
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_status status = prewarm(meshes, entry, count, arena, state);
    kith_arena_destroy(arena);
    return status;
}

kith_pooled_set *kith_pool_take(kith_sim *sim, const char *name)
{
    kith_node_meshes *meshes = kith_node_meshes_of(sim);
    if (kith_pool_count(sim, name) == 0) return NULL;
    kith_pooled_set *set = kith_resize(kith_sim_allocator(sim), NULL, sizeof *set);
    if (!set) return NULL;
    *set = (kith_pooled_set){kith_pool_claim(meshes, kith_find_entry(kith_registry_of(sim), name)),
                             meshes->level_number, meshes->taken};
    return meshes->taken = set;
}

const kith_mesh *kith_pooled_mesh(const kith_pooled_set *set)
{
    return set->load->arrived ? set->load->mesh : NULL;
}

static void end_set(kith_sim *sim, kith_pooled_set *set, bool keep)
{
    if (!set) return;
    kith_node_meshes *meshes = kith_node_meshes_of(sim);
    kith_pooled_set **link = &meshes->taken;
    while (*link != set) link = &(*link)->next;
    *link = set->next;
    if (keep && set->level_number == meshes->level_number)
        kith_pool_keep(meshes, set->load);
    else
        kith_release_load(meshes, set->load);
    kith_free(kith_sim_allocator(sim), set);
}

void kith_pool_give_back(kith_sim *sim, kith_pooled_set *set)
{
    end_set(sim, set, true);
}

void kith_pool_discard(kith_sim *sim, kith_pooled_set *set)
{
    end_set(sim, set, false);
}
