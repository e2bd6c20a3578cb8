// Gives node entities their meshes, loaded on a thread that no step waits for. Part of kith::scene.
#ifndef KITH_MESH_SOURCE_H
#define KITH_MESH_SOURCE_H

#include <kith/scene.h>

KITH_BEGIN_C

// The arguments of a mesh source. Kith owns the request, which lasts until the source returns.
typedef struct kith_mesh_request {
    const char *scene;   // the level's name; empty if none has been entered
    const char *name;    // the entity's registry key
    kith_value state;    // a copy of its stored fields after `create`, as a save would give them
    kith_arena *arena;   // for the answer: it is freed once nothing uses the mesh
    kith_report *report; // to pass to calls that take one; their problems reach the game
} kith_mesh_request;

// A mesh source. It sets `*mesh`, or leaves it null to decline, and the next source is asked. The
// mesh must be in the request's arena, come from kith_load_mesh, or outlive the simulation. Any
// status but KITH_OK ends the chain, with a warning. It runs on the loader's thread, one call at a
// time, and must not touch the simulation.
typedef kith_status kith_mesh_source_fn(void *user, const kith_mesh_request *request,
                                        const kith_mesh **mesh);

// One source in the chain, with its `user`.
typedef struct kith_mesh_source {
    kith_mesh_source_fn *load;
    void *user;
} kith_mesh_source;

// The source that reads the class's `mesh`, and declines if it has none. `user` is ignored.
kith_status kith_standard_mesh_source(void *user, const kith_mesh_request *request,
                                      const kith_mesh **mesh);

// For a source: the mesh that `def` describes, with files found as the class's own are. Each file
// is read once, and equal defs give one pointer. It lasts as long as the request's arena. A def
// with no source gives null. The class alone says whether a mesh is hidden.
kith_status kith_load_mesh(const kith_mesh_request *request, const kith_mesh_def *def,
                           const kith_mesh **mesh);

// The options of kith_add_meshes.
typedef struct kith_meshes_def {
    uint32_t abi;
    const kith_mesh_source *sources; // asked in order; copied; the standard source alone
    int source_count;
    int pool_size; // the cap for a poolable class that has none of its own; 64
} kith_meshes_def;

// Returns a def with every default: the standard source alone.
kith_meshes_def kith_default_meshes_def(void);

// Starts the loader, and asks for a mesh for each entity that has or will have a node of its own.
// The loader uses the simulation's allocator, which must therefore be safe for threads. Fails if a
// registered class's `mesh` is not valid. `def` may be null; a second call then does nothing, and
// otherwise is misuse. For between steps. kith_sim_destroy waits for a source that is running.
kith_status kith_add_meshes(kith_sim *sim, const kith_meshes_def *def);

// Attaches the meshes that have arrived and runs `mesh_loaded`, without waiting. Every step ends
// with this, so only a paused game needs it. For between steps.
kith_status kith_attach_meshes(kith_sim *sim);

// As kith_attach_meshes, after waiting for every load. Fails if memory ran out for one.
kith_status kith_wait_for_meshes(kith_sim *sim);

// How many loads have been asked for and not yet attached, as for a loading screen. It depends on
// timing, so no hook may act on it.
int kith_pending_meshes(const kith_sim *sim);

KITH_END_C

#endif
