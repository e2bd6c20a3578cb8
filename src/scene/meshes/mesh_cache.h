// The meshes that defs describe. Equal defs share one, so that a renderer can draw them together.
// Any thread may use it.
#ifndef KITH_SCENE_MESHES_MESH_CACHE_H
#define KITH_SCENE_MESHES_MESH_CACHE_H

#include "core/base/hash_index.h"
#include "scene/meshes/asset_cache.h"

// Where a def's file is looked for; see kith_resolve_asset.
typedef struct kith_asset_place {
    const char *root, *folder;
} kith_asset_place;

typedef struct kith_cached_mesh kith_cached_mesh;

typedef struct kith_mesh_cache {
    kith_asset_cache assets;
    kith_mutex lock; // never held while a mesh is made
    KITH_ARRAY(kith_cached_mesh *) meshes;
    kith_index index;
    bool has_unused;
} kith_mesh_cache;

void kith_mesh_cache_begin(kith_mesh_cache *cache, const kith_allocator *allocator);
void kith_mesh_cache_end(kith_mesh_cache *cache);

// Checks `def`, which must have a source, and takes a reference to its mesh, making it if need be.
kith_status kith_acquire_mesh(kith_mesh_cache *cache, const kith_mesh_def *def,
                              kith_asset_place place, kith_cached_mesh **cached,
                              kith_report *report);

// As kith_acquire_mesh, but null if the mesh has yet to be made. It neither waits nor allocates.
kith_cached_mesh *kith_acquire_made_mesh(kith_mesh_cache *cache, const kith_mesh_def *def,
                                         kith_asset_place place);

// Null is ignored. The mesh stays until the next sweep.
void kith_release_mesh(kith_mesh_cache *cache, kith_cached_mesh *cached);

const kith_mesh *kith_cached_mesh_of(const kith_cached_mesh *cached);

// Frees the meshes that have no references, and releases their files.
void kith_sweep_meshes(kith_mesh_cache *cache);

#endif
