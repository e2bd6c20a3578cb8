// What a ray has hit, and the light that leaves it. The raster module's shaders do the same sums.
#ifndef KITH_APP_SOFTWARE_SHADING_H
#define KITH_APP_SOFTWARE_SHADING_H

#include "app/render/frame_view.h"

typedef struct kith_surface {
    kith_vec3 point, normal, flat_normal; // both normals face the ray
    kith_vec3 color, emitted;
    float alpha; // zero where the ray goes on as if it had missed
    float metallic, roughness, occlusion;
    bool unlit;
} kith_surface;

kith_surface kith_surface_at(const kith_drawable *item, const kith_mesh_hit *hit,
                             kith_vec3 direction);

// `sunlit` is 0 in shadow and 1 out of it.
kith_vec3 kith_shade(const kith_view3d *view, const kith_surface *surface, kith_vec3 to_eye,
                     float sunlit);

kith_vec3 kith_sky(const kith_atmosphere *atmosphere, kith_vec3 direction);

static inline kith_vec3 kith_color_vector(kith_color color)
{
    return (kith_vec3){color.r, color.g, color.b};
}

#endif
