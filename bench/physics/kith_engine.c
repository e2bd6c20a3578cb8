// Kith's side of the physics cases, through its public API.
#include "../measure.h"
#include "creatures.kith.h"
#include "engine.h"

#include <kith/checkpoint.h>
#include <kith/level.h>
#include <kith/physics.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct world {
    kith_sim *sim;
    kith_entity *bodies;
    int body_count;
    kith_checkpoint *checkpoints[BENCH_CHECKPOINTS];
} world;

static void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
            "cannot write the terrain");
}

// A mesh collider comes from a level, so the terrain goes through files.
static void enter_terrain(kith_sim *sim, const bench_scene *scene)
{
    static const char level[] = "{name: hills, scene: hills.gltf, physics: true}";
    char folder[512], paths[3][sizeof folder + 16], text[1024];
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/kith-bench-XXXXXX", temporary ? temporary : P_tmpdir);
    require(mkdtemp(folder) != NULL, "cannot make a temporary folder");
    for (int i = 0; i < 3; i++)
        snprintf(paths[i], sizeof paths[i], "%s/hills.%s", folder,
                 (const char *[]){"yaml", "gltf", "bin"}[i]);
    int size = 36 * scene->triangle_count;
    snprintf(
        text, sizeof text,
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0, 'extras': "
        "{'collider': 'mesh'}}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': %d, 'type': 'VEC3'}], "
        "'bufferViews': [{'buffer': 0, 'byteLength': %d}], 'buffers': [{'uri': 'hills.bin', "
        "'byteLength': %d}]}",
        3 * scene->triangle_count, size, size);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    write_file(paths[0], level, strlen(level));
    write_file(paths[1], text, strlen(text));
    write_file(paths[2], scene->corners, (size_t)size);
    require(kith_enter_level(sim, kith_level_read(paths[0], NULL, NULL, NULL), NULL) == KITH_OK,
            "cannot enter the terrain");
    for (int i = 0; i < 3; i++) remove(paths[i]);
    remove(folder);
}

static void *create(const bench_scene *scene)
{
    world *self = allocate(1, sizeof *self);
    kith_sim_def def = kith_default_sim_def();
    def.name = "bench";
    def.workers = scene->workers;
    self->sim = kith_sim_create(&def, NULL);
    require(self->sim && kith_add_physics(self->sim) == KITH_OK, "cannot add physics");
    if (scene->corners)
        enter_terrain(self->sim, scene);
    else
        Crate_spawn(self->sim, (CrateInit){KITH_WITH(mass, 0), KITH_WITH(size, {400, 1, 400}),
                                           KITH_WITH(position, {0, -0.5F, 0})});
    self->body_count = scene->body_count;
    self->bodies = allocate(scene->body_count, sizeof *self->bodies);
    for (int i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        float width = body->shape == BENCH_CAPSULE ? 0.5F : 1;
        self->bodies[i] =
            Crate_spawn(self->sim, (CrateInit){KITH_WITH(shape, (kith_Shape)body->shape),
                                               KITH_WITH(size, {width, 1, width}),
                                               KITH_WITH(position, body->position)});
    }
    for (int i = 0; i < BENCH_CHECKPOINTS; i++)
        self->checkpoints[i] = kith_checkpoint_create(self->sim);
    return self;
}

static void destroy(void *user)
{
    world *self = user;
    for (int i = 0; i < BENCH_CHECKPOINTS; i++) kith_checkpoint_destroy(self->checkpoints[i]);
    kith_sim_destroy(self->sim);
    free(self->bodies);
    free(self);
}

static void keep_awake(void *user)
{
    const world *self = user;
    CrateView crate;
    for (int i = 0; i < self->body_count; i++)
        if (Crate_of(self->sim, self->bodies[i], &crate))
            Crate_apply_force(crate, (kith_vec3){0, -1e-9F, 0});
}

static void step(void *user)
{
    step_sim(((world *)user)->sim);
}

static void checkpoint(void *user, int number)
{
    require(kith_checkpoint_take(((world *)user)->checkpoints[number]) == KITH_OK,
            "cannot take a checkpoint");
}

static void rollback(void *user, int number)
{
    require(kith_rollback(((world *)user)->checkpoints[number]) == KITH_OK, "cannot roll back");
}

static kith_vec3 position(void *user, int body)
{
    const world *self = user;
    return kith_world_position(self->sim, self->bodies[body]);
}

const bench_engine kith_engine = {create,     destroy,  keep_awake, step,
                                  checkpoint, rollback, position};
