// A simulation with physics, a Crate class, and a trace of contact and trigger events.
#ifndef TESTS_PHYSICS_PHYSICS_RIG_H
#define TESTS_PHYSICS_PHYSICS_RIG_H

#include "scene/scene_rig.h"

#include <kith/physics.h>

#define BODY_CLASSES                                                                               \
    "[{type: Crate, behaviors: [Body]}, {type: Mote, behaviors: [Body], node: false},"             \
    " {type: Layered, behaviors: [Body, Layers]}, {type: Link, behaviors: [Joint]},"               \
    " {type: Walker, behaviors: [Character, Layers]}, {type: Zone, behaviors: [Body], mesh: "      \
    "{source: box}},"                                                                              \
    " {type: Gem, behaviors: [Body], mesh: {source: icosphere, params: {radius: 0.5,"              \
    " subdivisions: 1}}}]"

#define FLOOR "{mass: 0, size: [40, 1, 40], position: [0, -0.5, 0]}"

static inline kith_sim *open_physics_with(kith_sim_def def)
{
    kith_sim *sim = open_scene_with(def);
    assert_done(sim, kith_add_physics(sim));
    kith_value classes = parse(sim, BODY_CLASSES);
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    return sim;
}

static inline kith_sim *open_physics(void)
{
    return open_physics_with(arena_def());
}

__attribute__((format(printf, 3, 4))) static inline kith_entity
spawnf(kith_sim *sim, const char *name, const char *format, ...)
{
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return spawn(sim, name, text);
}

// Enters a level whose scene has these `nodes`, with ' for ". Its mesh 0 is the triangles, and a
// node that is marked `entity: solid` becomes a Crate.
static inline kith_sim *open_triangles(const kith_vec3 *corners, int count, const char *roots,
                                       const char *nodes)
{
    write_temporary("mesh.bin", corners, (size_t)count * sizeof *corners);
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [%s]}], 'nodes': [%s], 'meshes': "
             "[{'primitives': [{'attributes': {'POSITION': 0}}]}], "
             "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': %d, 'type': "
             "'VEC3'}], 'bufferViews': [{'buffer': 0, 'byteLength': %d}], 'buffers': [{'uri': "
             "'mesh.bin', 'byteLength': %d}]}",
             roots, nodes, count, 12 * count, 12 * count);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    write_temporary_text("mesh.gltf", text);
    write_temporary_text("mesh.yaml", "name: arena\nscene: mesh.gltf\nphysics: true\nentities: "
                                      "{solid: {entity: Crate}, thing: {entity: Thing}}\n");
    kith_sim *sim = open_physics();
    if (enter_file(sim, "mesh.yaml", NULL) != KITH_OK) fail_msg("%s", rig_of(sim)->problems.text);
    return sim;
}

// A square mesh collider of `cells` by `cells`, `side` wide, with waves this high.
static inline float terrain_height(float x, float z, float waves)
{
    return waves * kith_sin(x * 0.7F) * kith_cos(z * 0.5F);
}

static inline kith_sim *open_terrain(float side, int cells, float waves)
{
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    int count = 6 * cells * cells;
    kith_vec3 *corners = malloc((size_t)count * sizeof *corners);
    assert_non_null(corners);
    for (int i = 0; i < count; i++) {
        int column = i / 6 % cells + steps[i % 6][0], row = i / 6 / cells + steps[i % 6][1];
        float x = side * ((float)column / (float)cells - 0.5F),
              z = side * ((float)row / (float)cells - 0.5F);
        corners[i] = (kith_vec3){x, terrain_height(x, z, waves), z};
    }
    kith_sim *sim =
        open_triangles(corners, count, "0", "{'mesh': 0, 'extras': {'collider': 'mesh'}}");
    free(corners);
    return sim;
}

// With a cube of side 1 as its mesh.
static inline kith_sim *open_cubes(const char *roots, const char *nodes)
{
    static const char corners_of[] = "013032467475045051237276026064157173";
    kith_vec3 corners[36];
    for (int i = 0; i < 36; i++) {
        int bits = corners_of[i] - '0';
        corners[i] =
            (kith_vec3){bits & 4 ? 0.5F : -0.5F, bits & 2 ? 0.5F : -0.5F, bits & 1 ? 0.5F : -0.5F};
    }
    return open_triangles(corners, 36, roots, nodes);
}

#define assert_place(sim, entity, at_x, at_y, at_z, tolerance)                                     \
    (assert_near(kith_world_position(sim, entity).x, at_x, tolerance),                             \
     assert_near(kith_world_position(sim, entity).y, at_y, tolerance),                             \
     assert_near(kith_world_position(sim, entity).z, at_z, tolerance))

// `rest` is more of the level's YAML.
static inline kith_sim *open_arena(const char *rest, bool restoring)
{
    size_t size;
    char *scene = read_whole_file(SOURCE_DIR "/tests/levels/arena.glb", &size);
    write_temporary("arena.glb", scene, size);
    free(scene);
    char text[1024];
    snprintf(text, sizeof text,
             "name: arena\nscene: arena.glb\nspawns: {player_start: {entity: Thing}, enemy: "
             "{entity: Thing}}\n%s",
             rest);
    write_temporary_text("arena.yaml", text);
    kith_sim *sim = open_physics();
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = restoring;
    if (enter_file(sim, "arena.yaml", &entering) != KITH_OK)
        fail_msg("%s", rig_of(sim)->problems.text);
    return sim;
}

#define PHYSICAL_ARENA "physics: true\nentities: {door: {entity: Thing}}\n"

static inline kith_BodyView body_of(kith_sim *sim, kith_entity entity)
{
    kith_BodyView body;
    assert_true(kith_Body_of(sim, entity, &body));
    return body;
}

static inline kith_Body edit_body(kith_sim *sim, kith_entity entity)
{
    kith_Body body;
    assert_true(kith_Body_edit(sim, entity, &body));
    return body;
}

static inline float speed_of(kith_sim *sim, kith_entity entity)
{
    return kith_vec3_length(kith_Body_velocity(body_of(sim, entity)));
}

static inline void trace_event(void *sim, const kith_event *event)
{
    // Every one of these events starts with `other`.
    trace(sim, "%s:%s:%s", event->type->name, kith_entity_id(sim, event->target).text,
          kith_entity_id(sim, *(const kith_entity *)event->data).text);
}

static inline void trace_events(kith_sim *sim)
{
    assert_int_not_equal(kith_subscribe(sim, NULL, trace_event, sim), 0);
}

#endif
