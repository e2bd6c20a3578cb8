// Where the sun's shadow map looks.
#include "app/raster/gl.h"

#include <cglm/cglm.h>

bool kith_fit_shadow(const kith_render_scene *render_scene, const kith_view3d *view, int size,
                     kith_mat4 *matrix, float *texel)
{
    const kith_atmosphere *air = &view->atmosphere;
    kith_box box = render_scene->box;
    if (!(air->shadow_distance > 0) || !(box.low.x <= box.high.x) ||
        !(air->sun_color.r + air->sun_color.g + air->sun_color.b > 0))
        return false;
    kith_vec3 centre = kith_mix(box.low, box.high, 0.5F);
    // In steps, so that shadows do not shimmer as things move.
    float reach =
        exp2f(ceilf(4 * log2f(kith_vec3_distance(box.low, box.high) * 0.55F + 1e-3F)) / 4);
    float radius = reach;
    kith_vec3 scene_centre = centre;
    if (radius > air->shadow_distance * 0.6F) {
        radius = air->shadow_distance * 0.6F;
        kith_vec3 ahead =
            kith_quat_rotate(view->camera.rotation, (kith_vec3){0, 0, -air->shadow_distance / 2});
        centre = kith_vec3_add(view->camera.position, ahead);
    }
    *texel = 2 * radius / (float)size;

    kith_vec3 sun = air->sun_direction;
    mat4 turn;
    mat4 projection;
    vec3 middle;
    vec3 whole;
    glm_look_anyup((vec3){0, 0, 0}, (vec3){sun.x, sun.y, sun.z}, turn);
    glm_mat4_mulv3(turn, (vec3){centre.x, centre.y, centre.z}, 1, middle);
    glm_mat4_mulv3(turn, (vec3){scene_centre.x, scene_centre.y, scene_centre.z}, 1, whole);
    float x = *texel * roundf(middle[0] / *texel);
    float y = *texel * roundf(middle[1] / *texel);
    glm_ortho(x - radius, x + radius, y - radius, y + radius, -whole[2] - reach, -whole[2] + reach,
              projection);
    glm_mat4_mul(projection, turn, projection);
    memcpy(matrix->m, projection, sizeof matrix->m);
    return true;
}
