// A simulation with physics, a Crate class, and a trace of contact and trigger events.
#ifndef TESTS_PHYSICS_PHYSICS_RIG_H
#define TESTS_PHYSICS_PHYSICS_RIG_H

#include "scene/scene_rig.h"

#include <kith/physics.h>

#define BODY_CLASSES                                                                               \
    "[{type: Crate, behaviors: [Body]}, {type: Mote, behaviors: [Body], node: false},"             \
    " {type: Gem, behaviors: [Body], mesh: {source: icosphere, params: {radius: 0.5,"              \
    " subdivisions: 1}}}]"

#define FLOOR "{mass: 0, size: [40, 1, 40], position: [0, -0.5, 0]}"

static inline kith_sim *open_physics(void)
{
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_physics(sim));
    kith_value classes = parse(sim, BODY_CLASSES);
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    return sim;
}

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
