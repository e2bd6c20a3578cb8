// What the parts of the raster module share.
#ifndef KITH_APP_RASTER_GL_H
#define KITH_APP_RASTER_GL_H

#include "app/raster/raster.h"

#include <epoxy/gl.h>

enum { KITH_UNIT_INSTANCES = KITH_MAP_COUNT, KITH_UNIT_SHADOW };
enum {
    KITH_PROGRAM_PLAIN,
    KITH_PROGRAM_TEXTURED,
    KITH_PROGRAM_SHADOW,
    KITH_PROGRAM_SKY,
    KITH_PROGRAM_CANVAS,
    KITH_PROGRAM_COUNT
};

// An item to draw, and what it is sorted by.
typedef struct kith_listed {
    float key;
    uint32_t item;
} kith_listed;

struct kith_raster {
    const kith_allocator *allocator;
    kith_draw_counters *counters;
    int width, height, samples, shadow_size;
    GLuint programs[KITH_PROGRAM_COUNT];
    GLuint target, target_buffers[2]; // colour and depth
    GLuint resolved, resolved_color;  // with one sample to a pixel
    GLuint shadow_target, shadow_map;
    GLuint instance_buffer, instance_texture, list_buffer;
    int instance_capacity;
    GLuint empty_array, canvas_array, canvas_buffers[2];
    KITH_ARRAY(kith_listed) listed;
    KITH_ARRAY(uint32_t) list;
    KITH_ARRAY(int) starts;
    KITH_ARRAY(kith_instance) uploads;
};

// False, with the compiler's log in `why`, on failure.
bool kith_build_programs(kith_raster *raster, char why[KITH_MESSAGE_SIZE]);

// Gives the GPU a part's vertices, unless it has them. False without memory.
bool kith_upload_part(const kith_raster *raster, const kith_mesh_part *source,
                      kith_drawn_part *part);
bool kith_upload_instances(kith_raster *raster, kith_render_scene *render_scene);
void kith_bind_maps(const kith_drawn_part *part);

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
