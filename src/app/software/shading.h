// What a ray has hit, and the light that leaves it. The raster module's shaders do the same sums.
#ifndef KITH_APP_SOFTWARE_SHADING_H
#define KITH_APP_SOFTWARE_SHADING_H

#include "app/render/frame_view.h"

typedef struct kith_surface {
    kith_vec3 point;
    kith_vec3 normal, smooth_normal,
        flat_normal; // with the normal map, without, and the triangle's
    kith_vec3 color, emitted;
    float alpha; // zero where the ray goes on as if it had missed
    float metallic, roughness, occlusion;
    bool unlit;
} kith_surface;

// `mesh` is the item's as it is posed, and `pixel` is where in the view the ray went through.
kith_surface kith_surface_at(const kith_drawable *item, const kith_mesh *mesh,
                             const kith_mesh_hit *hit, const kith_view3d *view, kith_vec2 pixel);

// False where the part is blended, or masked away.
bool kith_blocks_light(const kith_drawable *item, const kith_mesh *mesh, const kith_mesh_hit *hit);

// `sunlit` is 0 in shadow and 1 out of it.
kith_vec3 kith_shade(const kith_view3d *view, const kith_surface *surface, kith_vec3 to_eye,
                     float sunlit);

kith_vec3 kith_sky(const kith_atmosphere *atmosphere, kith_vec3 direction);

static inline kith_vec3 kith_color_vector(kith_color color)
{
    return (kith_vec3){color.r, color.g, color.b};
}

static inline kith_vec3 kith_color_product(kith_vec3 a, kith_vec3 b)
{
    return (kith_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

#endif
