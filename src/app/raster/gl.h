// What the parts of the raster module share.
#ifndef KITH_APP_RASTER_GL_H
#define KITH_APP_RASTER_GL_H

#include "app/raster/raster.h"

#include <epoxy/gl.h>

enum { KITH_UNIT_INSTANCES = KITH_MAP_COUNT, KITH_UNIT_SHADOW, KITH_UNIT_POSES, KITH_UNIT_MORPHS };

// The locations in the mesh shader. Each set of influences has its joints, then its weights.
enum {
    KITH_ATTRIBUTE_POSITION,
    KITH_ATTRIBUTE_NORMAL,
    KITH_ATTRIBUTE_UV,
    KITH_ATTRIBUTE_SECOND_UV,
    KITH_ATTRIBUTE_COLOR,
    KITH_ATTRIBUTE_ALPHA,
    KITH_ATTRIBUTE_TANGENT,
    KITH_ATTRIBUTE_ITEM,
    KITH_ATTRIBUTE_INFLUENCES,
};

enum {
    KITH_PROGRAM_PLAIN,
    KITH_PROGRAM_TEXTURED,
    KITH_PROGRAM_SHADOW,
    KITH_PROGRAM_MASKED_SHADOW,
    KITH_PROGRAM_SKY,
    KITH_PROGRAM_CANVAS,
    KITH_PROGRAM_COUNT
};

// A part of an item that is blended, and its distance from the eye.
typedef struct kith_blended_part {
    float depth;
    int item, part;
} kith_blended_part;

struct kith_raster {
    const kith_allocator *allocator;
    kith_draw_counters *counters;
    int width, height, samples, shadow_size;
    GLuint programs[KITH_PROGRAM_COUNT];
    GLuint target, target_buffers[2]; // colour and depth
    GLuint resolved, resolved_color;  // with one sample to a pixel
    GLuint shadow_target, shadow_map;
    GLuint instance_buffer, instance_texture, list_buffer, pose_buffer, pose_texture;
    int instance_capacity;
    GLuint empty_array, canvas_array, canvas_buffers[2];
    KITH_ARRAY(uint32_t) solid;
    KITH_ARRAY(kith_blended_part) blended;
    KITH_ARRAY(float) poses;
    KITH_ARRAY(uint32_t) list;
    KITH_ARRAY(int) starts;
    KITH_ARRAY(kith_instance) uploads;
};

// False, with the compiler's log in `why`, on failure.
bool kith_build_programs(kith_raster *raster, char why[KITH_MESSAGE_SIZE]);

// Binds the vertices of an item's part, first giving them to the GPU if it lacks them. False
// without memory.
bool kith_bind_part(const kith_raster *raster, const kith_drawable *item, int number);

// These give the GPU what has changed: poses first, as the instances say where each is.
bool kith_upload_poses(kith_raster *raster, kith_render_scene *render_scene);
bool kith_upload_instances(kith_raster *raster, kith_render_scene *render_scene);
void kith_bind_maps(const kith_drawn_part *part);

// Fills `list` with the items in view: those with solid parts, grouped so that neighbours can be
// one call, and then an entry for each of `blended`, from far to near. With no `eye` it lists what
// casts shadows. False without memory.
bool kith_list_items(kith_raster *raster, const kith_render_scene *render_scene,
                     const kith_mat4 *to_clip, const kith_camera *eye);

// Items of one group differ only in what their instances say.
static inline int kith_group_of(const kith_drawable *item)
{
    return 4 * item->model->number + 2 * kith_drawable_deformed(item) + item->mirrored;
}

bool kith_draw_scene(kith_raster *raster, kith_render_scene *render_scene, const kith_view3d *view);
void kith_draw_canvas(kith_raster *raster, kith_canvas *canvas);

// From the world to the sun's clip space. False if nothing is to be shadowed.
bool kith_fit_shadow(const kith_render_scene *render_scene, const kith_view3d *view, int size,
                     kith_mat4 *matrix, float *texel);

#define UNIFORM(program, name) glGetUniformLocation(program, name)

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *kith_gl_offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

#endif
