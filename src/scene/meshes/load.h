// One answer from the chain of mesh sources, and the thread that gets it.
#ifndef KITH_SCENE_MESHES_LOAD_H
#define KITH_SCENE_MESHES_LOAD_H

#include "core/registry/registry.h"
#include "scene/meshes/mesh_cache.h"

#include <kith/mesh_source.h>

typedef struct kith_load_problem {
    struct kith_load_problem *next;
    kith_error error;
} kith_load_problem;

typedef struct kith_held_mesh {
    struct kith_held_mesh *next;
    kith_cached_mesh *cached;
} kith_held_mesh;

// It lives in its request's arena.
typedef struct kith_mesh_load {
    kith_mesh_request request; // first, so that a request leads back here
    const kith_entry *entry;
    kith_mesh_cache *cache;
    kith_asset_place place;

    // The loader's thread has these from kith_loader_submit until kith_loader_collect.
    kith_report report;
    const kith_mesh *mesh;
    kith_status status;
    kith_held_mesh *held;
    kith_load_problem *problems, **problems_end;

    // Under the loader's lock.
    struct kith_mesh_load *next;
    bool cancelled;

    // The simulation's thread alone has these.
    int references;
    bool arrived;
} kith_mesh_load;

typedef struct kith_load_queue {
    kith_mesh_load *first, *last;
} kith_load_queue;

typedef struct kith_loader {
    const kith_mesh_source *sources;
    int source_count;
    kith_thread thread;
    kith_mutex lock;
    kith_condition changed;
    kith_load_queue waiting, finished;
    bool busy, stopping;
} kith_loader;

// Makes a load with one reference, and a null state. The strings are copied. Null without memory.
kith_mesh_load *kith_load_create(kith_mesh_cache *cache, const kith_entry *entry, const char *scene,
                                 kith_asset_place place);
void kith_load_destroy(kith_mesh_load *load);

// The sources must be set. False if the thread cannot be started.
bool kith_loader_start(kith_loader *loader);

// Waits for the source that is running. The loads that were never run can then be collected.
void kith_loader_stop(kith_loader *loader);
void kith_loader_end(kith_loader *loader);

void kith_loader_submit(kith_loader *loader, kith_mesh_load *load);

// Spares the sources a load that nobody wants any more, unless it has begun.
void kith_loader_cancel(kith_loader *loader, kith_mesh_load *load);

// The loads that have finished, oldest first, chained through `next`. `wait` waits for them all.
kith_mesh_load *kith_loader_collect(kith_loader *loader, bool wait);

#endif
