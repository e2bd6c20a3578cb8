#include "scene/meshes/mesh_cache.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "scene/meshes/file_mesh.h"
#include "scene/meshes/primitives.h"
#include "scene/meshes/problems.h"

// All that decides a mesh. `plain` is zeroed first, so that it compares as bytes.
typedef struct mesh_key {
    struct {
        kith_mesh_config config; // of a file, only the kind
        kith_pbr_material material;
        bool standard, pbr;
    } plain;
    const char *source, *root, *folder; // empty for a primitive
    uint64_t hash;
} mesh_key;

struct kith_cached_mesh {
    kith_mesh mesh;
    mesh_key key;
    kith_arena *arena;
    kith_asset *asset; // null for a primitive
    int references;
};

void kith_mesh_cache_begin(kith_mesh_cache *cache, const kith_allocator *allocator)
{
    *cache = (kith_mesh_cache){0};
    kith_asset_cache_begin(&cache->assets, allocator);
    kith_mutex_init(&cache->lock);
}

static void discard(kith_mesh_cache *cache, kith_cached_mesh *cached)
{
    kith_release_asset(&cache->assets, cached->asset);
    kith_arena_destroy(cached->arena);
}

void kith_mesh_cache_end(kith_mesh_cache *cache)
{
    for (int i = 0; i < cache->meshes.count; i++) discard(cache, cache->meshes.items[i]);
    kith_free(cache->assets.allocator, (void *)cache->meshes.items);
    kith_index_free(cache->assets.allocator, &cache->index);
    kith_asset_cache_end(&cache->assets);
    kith_mutex_destroy(&cache->lock);
}

static void make_key(const kith_mesh_def *def, const kith_mesh_config *config,
                     kith_asset_place place, mesh_key *key)
{
    bool file = config->kind == KITH_MESH_FILE;
    memset(key, 0, sizeof *key);
    memcpy(&key->plain.config, config, file ? sizeof config->kind : sizeof *config);
    key->plain.standard = def->standard != NULL;
    key->plain.pbr = def->pbr != NULL;
    if (def->standard)
        key->plain.material =
            (kith_pbr_material){def->standard->color, def->standard->emissive, 0, 1};
    if (def->pbr) key->plain.material = *def->pbr;
    key->source = file ? def->source : "";
    key->root = file ? place.root : "";
    key->folder = file ? place.folder : "";
    key->hash = kith_hash_text(key->source, kith_hash_bytes(&key->plain, sizeof key->plain, 0));
}

static kith_status read_def(const kith_mesh_def *def, kith_asset_place place,
                            kith_mesh_config *config, mesh_key *key, kith_report *report)
{
    // A def's warnings were given when it was registered, and would now be repeats.
    kith_report quiet = {0};
    kith_path path = kith_path_root(&quiet, NULL, NULL);
    kith_status status = kith_check_mesh_def(&path, NULL, def);
    if (status == KITH_OK) status = kith_resolve_mesh_def(&path, NULL, def, config);
    if (status == KITH_OK)
        make_key(def, config, place, key);
    else
        kith_repeat_problem(report, &quiet.last_error);
    return status;
}

static bool same_key(const mesh_key *a, const mesh_key *b)
{
    return memcmp((const char *)&a->plain, (const char *)&b->plain, sizeof a->plain) == 0 &&
           kith_streq(a->source, b->source) && kith_streq(a->root, b->root) &&
           kith_streq(a->folder, b->folder);
}

// Takes a reference to the mesh with this key. If there is none, `made` becomes it, memory
// allowing.
static kith_cached_mesh *share(kith_mesh_cache *cache, const mesh_key *key, kith_cached_mesh *made)
{
    const kith_allocator *allocator = cache->assets.allocator;
    kith_cached_mesh *found = NULL;
    kith_mutex_lock(&cache->lock);
    for (kith_probe probe = kith_probe_for(&cache->index, key->hash);
         !found && kith_probe_next(&probe);)
        if (same_key(key, &cache->meshes.items[probe.number]->key))
            found = cache->meshes.items[probe.number];
    if (!found && made && kith_index_reserve(allocator, &cache->index, cache->index.count + 1) &&
        KITH_PUSH(allocator, &cache->meshes, made)) {
        kith_index_insert(&cache->index, key->hash, (uint32_t)cache->meshes.count - 1);
        found = made;
    }
    if (found) found->references++;
    kith_mutex_unlock(&cache->lock);
    return found;
}

static bool replace_material(kith_cached_mesh *made)
{
    kith_mesh *mesh = &made->mesh;
    kith_mesh_part *parts =
        kith_arena_copy(made->arena, mesh->parts, (size_t)mesh->part_count * sizeof *parts);
    kith_material *material = KITH_NEW(made->arena, kith_material, 1);
    if (!parts || !material) return false;
    const kith_pbr_material *wanted = &made->key.plain.material;
    *material = (kith_material){
        .name = "",
        .shading = made->key.plain.pbr ? KITH_SHADING_PBR : KITH_SHADING_STANDARD,
        .color = wanted->color,
        .emissive = wanted->emissive,
        .alpha = 1,
        .metallic = wanted->metallic,
        .roughness = wanted->roughness,
        .alpha_cutoff = 0.5F,
        .normal_scale = 1,
        .occlusion_strength = 1,
    };
    for (int i = 0; i < mesh->part_count; i++) parts[i].material = material;
    mesh->parts = parts;
    return true;
}

static kith_status make(kith_mesh_cache *cache, const kith_mesh_config *config,
                        kith_cached_mesh *made, kith_report *report)
{
    mesh_key *key = &made->key;
    key->source = kith_arena_string(made->arena, key->source);
    key->root = kith_arena_string(made->arena, key->root);
    key->folder = kith_arena_string(made->arena, key->folder);
    if (!key->source || !key->root || !key->folder) return KITH_OUT_OF_MEMORY(report);

    if (config->kind == KITH_MESH_FILE) {
        const char *path =
            kith_arena_substring(made->arena, config->as.file.path, config->as.file.path_length);
        if (!path) return KITH_OUT_OF_MEMORY(report);
        KITH_TRY(
            kith_resolve_asset(made->arena, key->root, key->folder, path, NULL, &path, report));
        KITH_TRY(kith_acquire_asset(&cache->assets, path, key->root, &made->asset, report));
        KITH_TRY(kith_copy_named_mesh(made->arena, &made->asset->model, config->as.file.name,
                                      &made->mesh, report));
    } else if (!kith_build_primitive(made->arena, config, &made->mesh)) {
        return KITH_OUT_OF_MEMORY(report);
    }
    bool painted = key->plain.standard || key->plain.pbr;
    return !painted || replace_material(made) ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}

kith_status kith_acquire_mesh(kith_mesh_cache *cache, const kith_mesh_def *def,
                              kith_asset_place place, kith_cached_mesh **cached,
                              kith_report *report)
{
    kith_mesh_config config;
    mesh_key key;
    *cached = NULL;
    KITH_TRY(read_def(def, place, &config, &key, report));
    *cached = share(cache, &key, NULL);
    if (*cached) return KITH_OK;

    kith_arena *arena = kith_arena_create(cache->assets.allocator);
    kith_cached_mesh *made = arena ? KITH_NEW(arena, kith_cached_mesh, 1) : NULL;
    if (!made) {
        kith_arena_destroy(arena);
        return KITH_OUT_OF_MEMORY(report);
    }
    made->arena = arena;
    memcpy(&made->key, &key, sizeof key);
    kith_status status = make(cache, &config, made, report);
    // Another thread may have made the same meanwhile.
    if (status == KITH_OK) *cached = share(cache, &key, made);
    if (*cached != made) discard(cache, made);
    return status == KITH_OK && !*cached ? KITH_OUT_OF_MEMORY(report) : status;
}

kith_cached_mesh *kith_acquire_made_mesh(kith_mesh_cache *cache, const kith_mesh_def *def,
                                         kith_asset_place place)
{
    kith_mesh_config config;
    mesh_key key;
    return read_def(def, place, &config, &key, NULL) == KITH_OK ? share(cache, &key, NULL) : NULL;
}

void kith_release_mesh(kith_mesh_cache *cache, kith_cached_mesh *cached)
{
    if (!cached) return;
    kith_mutex_lock(&cache->lock);
    if (--cached->references == 0) cache->has_unused = true;
    kith_mutex_unlock(&cache->lock);
}

const kith_mesh *kith_cached_mesh_of(const kith_cached_mesh *cached)
{
    return cached ? &cached->mesh : NULL;
}

static void drop_unused(kith_mesh_cache *cache)
{
    int kept = 0;
    kith_index_clear(&cache->index);
    for (int i = 0; i < cache->meshes.count; i++) {
        kith_cached_mesh *cached = cache->meshes.items[i];
        if (cached->references == 0) {
            discard(cache, cached);
            continue;
        }
        kith_index_insert(&cache->index, cached->key.hash, (uint32_t)kept);
        cache->meshes.items[kept++] = cached;
    }
    cache->meshes.count = kept;
    cache->has_unused = false;
}

void kith_sweep_meshes(kith_mesh_cache *cache)
{
    kith_mutex_lock(&cache->lock);
    if (cache->has_unused) drop_unused(cache);
    kith_mutex_unlock(&cache->lock);
}
