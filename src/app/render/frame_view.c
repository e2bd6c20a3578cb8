#include "app/render/frame_view.h"

#include <math.h>

kith_atmosphere kith_default_atmosphere(void)
{
    return (kith_atmosphere){
        .sky = {0.18F, 0.36F, 0.72F},
        .horizon = {0.62F, 0.72F, 0.82F},
        .ground = {0.22F, 0.24F, 0.27F},
        .ambient = 1,
        .sun_direction = {-0.4F, -0.8F, -0.45F},
        .sun_color = {0.95F, 0.88F, 0.76F},
        .exposure = 1,
        .shadow_distance = 60,
    };
}

kith_look kith_default_look(void)
{
    return (kith_look){
        .tint = {1, 1, 1}, .opacity = 1, .transform = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
}

kith_camera kith_framing_camera(kith_box box, float aspect)
{
    if (!(box.low.x <= box.high.x)) box = (kith_box){{-5, -5, -5}, {5, 5, 5}};
    kith_vec3 centre = kith_box_centre(box);
    float radius = kith_maxf(kith_vec3_distance(box.low, box.high) / 2, 1e-3F);
    kith_camera camera = kith_default_camera();
    camera.vertical_fov = 0.7F;
    float half_angle = atanf(tanf(camera.vertical_fov / 2) * kith_minf(aspect, 1));
    float distance = radius / sinf(half_angle);
    camera.position = kith_vec3_add(
        centre, kith_vec3_scale(kith_vec3_normalize((kith_vec3){0.5F, 0.6F, 1}), distance));
    camera.rotation = kith_look_at(camera.position, centre, (kith_vec3){0, 1, 0});
    camera.near_plane = distance / 200;
    camera.far_plane = distance * 50;
    return camera;
}

float kith_tone_map(float light)
{
    return light > 0.8F ? 1 - 0.04F / (light - 0.6F) : kith_maxf(light, 0);
}

float kith_srgb_from_linear(float light)
{
    return light > 0.0031308F ? 1.055F * powf(light, 1 / 2.4F) - 0.055F : 12.92F * light;
}

float kith_linear_from_srgb(float encoded)
{
    return encoded > 0.04045F ? powf((encoded + 0.055F) / 1.055F, 2.4F) : encoded / 12.92F;
}

float kith_encode_light(float light)
{
    return 255 * kith_srgb_from_linear(kith_tone_map(light));
}

kith_rgba kith_color_to_rgba(kith_color color)
{
    return kith_pack_rgba((const float[]){kith_encode_light(color.r), kith_encode_light(color.g),
                                          kith_encode_light(color.b), 255});
}
