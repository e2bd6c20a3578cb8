// A simulation with rules.kith, whose hooks write to the rig's trace.
#ifndef TESTS_SCHEMA_RULES_RIG_H
#define TESTS_SCHEMA_RULES_RIG_H

#include "rules.kith.h"
#include "scene/scene_rig.h"

static inline kith_sim *open_rules(void)
{
    return open_rig(arena_def(), &rules_schema);
}

#define VIEW(Type, name, sim, entity)                                                              \
    Type##View name;                                                                               \
    assert_true(Type##_of(sim, entity, &(name)))

#define EDIT(Type, name, sim, entity)                                                              \
    Type name;                                                                                     \
    assert_true(Type##_edit(sim, entity, &(name)))

#endif
