// Small tools that every part of the game uses.
#ifndef GOBLINS_BASICS_H
#define GOBLINS_BASICS_H

#include "goblins.kith.h"

#include <kith/kith.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

enum { TICKS_PER_SECOND = 30 };

// Returns `pointer`. A null one means that memory has run out, which ends the program.
void *need(void *pointer) __attribute__((returns_nonnull));
void *allocate(int count, size_t size) __attribute__((returns_nonnull));
const char *copy_text(kith_arena *arena, const char *text);

// Puts a message in `error`, after the file and line of `origin` if there is one. Returns false.
bool fail_at(kith_error *error, const kith_origin *origin, const char *format, ...) PRINTF_LIKE(3);

typedef struct file_path {
    char text[4096];
} file_path;

file_path path_in(const char *folder, const char *name);
bool make_folders(const char *path, kith_error *error);

// A new folder that is the user's alone, and its removal along with all that is in it.
bool make_scratch_folder(file_path *path, kith_error *error);
void remove_scratch_folder(const char *path);

// The text is the caller's to free. Null on failure.
char *read_text_file(const char *path, kith_error *error);

// A failure or a crash leaves the previous file whole.
bool write_text_file(const char *path, const char *text, kith_error *error);

double seconds_now(void);
void sleep_until(double when);

static inline bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static inline float flat_distance(kith_vec3 a, kith_vec3 b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline kith_vec3 along(kith_vec3 from, kith_vec3 direction, float distance)
{
    return kith_vec3_add(from, kith_vec3_scale(direction, distance));
}

static inline kith_vec3 raised(kith_vec3 point, float height)
{
    return (kith_vec3){point.x, point.y + height, point.z};
}

static inline kith_vec3 heading(float yaw, float pitch)
{
    float level = kith_cos(pitch);
    return (kith_vec3){-kith_sin(yaw) * level, kith_sin(pitch), -kith_cos(yaw) * level};
}

static inline kith_vec3 flat_direction(kith_vec3 from, kith_vec3 to)
{
    return kith_vec3_normalize((kith_vec3){to.x - from.x, 0, to.z - from.z});
}

static inline float yaw_towards(kith_vec3 from, kith_vec3 to)
{
    return kith_atan2(from.x - to.x, from.z - to.z);
}

static inline float wrap_angle(float angle)
{
    return remainderf(angle, 2 * KITH_PI);
}

// Whether `point` is inside an arc of that whole width, about the way that `yaw` faces.
static inline bool within_arc(kith_vec3 from, float yaw, float arc, kith_vec3 point)
{
    return fabsf(wrap_angle(yaw_towards(from, point) - yaw)) <= arc / 2;
}

#define EACH_ENTITY(entity, sim, Class)                                                            \
    for (kith_entity(entity) = kith_first(sim, &(kith_query){.entity_class = &Class##_class});     \
         entity; (entity) = kith_next(sim, &(kith_query){.entity_class = &Class##_class}, entity))

#endif
