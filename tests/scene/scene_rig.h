// A simulation with a scene and a few classes, and short ways to write levels and state as text.
#ifndef TESTS_SCENE_SCENE_RIG_H
#define TESTS_SCENE_SCENE_RIG_H

#include "core/rig.h"

#include <kith/definition.h>
#include <kith/document.h>
#include <kith/level.h>
#include <kith/save.h>

#include <math.h>
#include <stdlib.h>

// A quarter turn about y, which takes x to -z.
#define QUARTER_TURN "[0, 0.70710678, 0, 0.70710678]"

enum { WATCHER_TARGET, WATCHER_EXIT };

static inline void trace_hook(kith_self self, const char *hook)
{
    kith_sim *sim = kith_self_sim(self);
    trace(sim, "%s:%s", hook, kith_entity_id(sim, kith_self_entity(self)).text);
}

static inline void watcher_mesh_loaded(kith_self self)
{
    trace_hook(self, "mesh");
}

static inline void watcher_invalidate(kith_self self)
{
    trace_hook(self, "invalidate");
}

static inline void watcher_destroy(kith_self self)
{
    trace_hook(self, "destroy");
    kith_entity target;
    kith_self_get(self, WATCHER_TARGET, &target);
    kith_despawn(kith_self_sim(self), target);
}

static inline void watcher_update(kith_self self, float dt)
{
    (void)dt;
    const char *exit;
    kith_self_get(self, WATCHER_EXIT, &exit);
    if (!*exit) return;
    char path[64];
    snprintf(path, sizeof path, "%s", exit);
    kith_entity entity = kith_self_entity(self);
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &entity;
    entering.carry_count = 1;
    kith_change_level(kith_self_sim(self), path, &entering);
    trace(kith_self_sim(self), "in:%s", kith_level_name(kith_current_level(kith_self_sim(self))));
    kith_self_set(self, WATCHER_EXIT, &(const char *){""});
}

static inline kith_value parse(kith_sim *sim, const char *yaml)
{
    kith_value value;
    kith_report report = {0};
    assert_ok(&report.last_error,
              kith_parse_yaml(rig_of(sim)->arena, "text", yaml, strlen(yaml), &value, &report));
    return value;
}

// A Watcher traces its hooks, takes its `target` with it when it goes, and leaves for `exit`.
static inline kith_status register_classes(kith_sim *sim, kith_report *report)
{
    static const kith_entity nobody = KITH_NONE;
    static const char *const nowhere = "";
    static const kith_field fields[] = {
        {.name = "target", .type = &kith_type_entity, .initial = &nobody},
        {.name = "exit", .type = &kith_type_str, .initial = &nowhere}};
    static const kith_behavior watcher = {
        .name = "Watcher",
        .fields = fields,
        .field_count = 2,
        .hooks = {.update = watcher_update,
                  .invalidate = watcher_invalidate,
                  .mesh_loaded = watcher_mesh_loaded,
                  .destroy = watcher_destroy},
    };
    kith_value classes = parse(sim, "[{type: Thing, behaviors: []}, {type: Other, behaviors: []},"
                                    " {type: Watched, behaviors: [Watcher]},"
                                    " {type: Plain, behaviors: [], node: false}]");
    kith_status status = kith_register_behavior(kith_sim_registry(sim), &watcher, report);
    return status ? status : kith_register_definitions(kith_sim_registry(sim), &classes, report);
}

static inline kith_sim *open_scene_with(kith_sim_def def)
{
    kith_sim *sim = open_rig(def, NULL);
    kith_report report = {0};
    assert_ok(&report.last_error, register_classes(sim, &report));
    assert_done(sim, kith_add_scene(sim));
    return sim;
}

static inline kith_sim *open_scene(void)
{
    return open_scene_with(arena_def());
}

static inline kith_entity spawn(kith_sim *sim, const char *name, const char *state)
{
    kith_entity entity = kith_spawn(sim, name, parse(sim, state));
    if (entity == KITH_NONE) fail_msg("%s", kith_last_error(sim)->message);
    return entity;
}

static inline void set(kith_sim *sim, kith_entity entity, const char *field, const char *yaml)
{
    assert_done(sim, kith_set(sim, entity, field, parse(sim, yaml)));
}

static inline bool holds(kith_sim *sim, kith_entity entity, const char *field, const char *yaml)
{
    kith_value actual = field_of(sim, entity, field);
    kith_value expected = parse(sim, yaml);
    return kith_value_equal(&actual, &expected);
}

static inline kith_entity entity_of(kith_sim *sim, const char *id)
{
    kith_entity entity = kith_find(sim, id);
    assert_int_not_equal(entity, KITH_NONE);
    return entity;
}

#define assert_point(point, x, y, z) check_point(point, (kith_vec3){x, y, z}, __FILE__, __LINE__)

static inline void check_point(kith_vec3 actual, kith_vec3 expected, const char *file, int line)
{
    check_near(actual.x, expected.x, 1e-5, file, line);
    check_near(actual.y, expected.y, 1e-5, file, line);
    check_near(actual.z, expected.z, 1e-5, file, line);
}

#define assert_at(sim, entity, x, y, z) assert_point(kith_world_position(sim, entity), x, y, z)

static inline kith_node_info describe(kith_sim *sim, kith_node node)
{
    kith_node_info info;
    assert_true(kith_describe_node(sim, node, &info));
    return info;
}

static inline kith_vec3 node_position(kith_sim *sim, const char *name)
{
    kith_mat4 world = describe(sim, kith_find_node(sim, name)).world;
    return (kith_vec3){world.m[12], world.m[13], world.m[14]};
}

static inline int drain_uploads(kith_sim *sim)
{
    int count = 0;
    while (kith_next_upload(sim)) count++;
    return count;
}

// `roots` and `nodes` are the insides of JSON lists, with ' for ".
static inline void write_scene(const char *name, const char *roots, const char *nodes)
{
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [%s]}], 'nodes': [%s]}", roots,
             nodes);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    write_temporary_text(name, text);
}

// Reads and enters a level in the temporary folder, reporting to the rig.
static inline kith_status enter_file(kith_sim *sim, const char *name,
                                     const kith_entering_def *entering)
{
    kith_report report = {.on_problem = record_problem, .user = rig_of(sim)};
    kith_level *level = kith_level_read(temporary_path(name).text, NULL, NULL, &report);
    return level ? kith_enter_level(sim, level, entering) : report.last_error.code;
}

static inline kith_sim *open_level_with(const char *name, bool restoring)
{
    kith_sim *sim = open_scene();
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = restoring;
    if (enter_file(sim, name, &entering) != KITH_OK) fail_msg("%s", rig_of(sim)->problems.text);
    return sim;
}

static inline kith_sim *open_level(const char *name)
{
    return open_level_with(name, false);
}

// A new simulation that starts in the level `name` and loads a save of `sim`.
static inline kith_sim *reload(kith_sim *sim, const char *name, const char *save)
{
    assert_done(sim, kith_save_file(sim, temporary_path(save).text));
    kith_sim *loaded = name ? open_level_with(name, true) : open_scene();
    assert_done(loaded, kith_load_file(loaded, temporary_path(save).text));
    assert_int_equal(kith_hash(loaded), kith_hash(sim));
    return loaded;
}

#endif
