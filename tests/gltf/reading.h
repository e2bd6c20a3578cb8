// Reads a glTF file into one place, which lasts until the next is read.
#ifndef TESTS_GLTF_READING_H
#define TESTS_GLTF_READING_H

#include "support/test.h"

#include "core/base/memory.h"
#include "scene/gltf/model.h"

static struct {
    kith_arena *arena;
    kith_model model;
    kith_report report;
    problem_log log;
} last;

static inline int forget_last(void **state)
{
    (void)state;
    kith_arena_destroy(last.arena);
    memset(&last, 0, sizeof last);
    return 0;
}

static inline kith_status read_under(const char *path, const char *asset_root)
{
    forget_last(NULL);
    last.arena = kith_arena_create(NULL);
    last.report = (kith_report){.on_problem = record_problem, .user = &last.log};
    return kith_read_gltf(last.arena, path, asset_root, &last.model, &last.report);
}

static inline const kith_model *read_good(const char *path)
{
    assert_ok(&last.report.last_error, read_under(path, NULL));
    return &last.model;
}

#define assert_vec3(vector, a, b, c)                                                               \
    (assert_near((vector).x, a, 1e-5), assert_near((vector).y, b, 1e-5),                           \
     assert_near((vector).z, c, 1e-5))

#endif
