// The glTF files that meshes come from, each read once. Any thread may use it.
#ifndef KITH_SCENE_MESHES_ASSET_CACHE_H
#define KITH_SCENE_MESHES_ASSET_CACHE_H

#include "core/base/arena.h"
#include "core/base/report.h"
#include "core/os/thread.h"
#include "scene/gltf/model.h"

typedef struct kith_asset {
    struct kith_asset *next;
    kith_arena *arena;
    const char *real_path;
    int references;
    bool reading;
    kith_error failure; // its code is KITH_OK if `model` was read
    kith_model model;
} kith_asset;

typedef struct kith_asset_cache {
    const kith_allocator *allocator;
    kith_mutex lock; // never held while a file is read
    kith_condition read;
    kith_asset *assets;
} kith_asset_cache;

void kith_asset_cache_begin(kith_asset_cache *cache, const kith_allocator *allocator);
void kith_asset_cache_end(kith_asset_cache *cache);

// Takes a reference to the file at `path`, reading it unless that has been done or another thread
// is doing it. A file that could not be read fails again in the same way until it is swept.
kith_status kith_acquire_asset(kith_asset_cache *cache, const char *path, const char *asset_root,
                               kith_asset **asset, kith_report *report);

// Null is ignored. The file stays until the next sweep.
void kith_release_asset(kith_asset_cache *cache, kith_asset *asset);

// Frees the files that have no references.
void kith_sweep_assets(kith_asset_cache *cache);

#endif
