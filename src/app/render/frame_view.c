#include "app/render/frame_view.h"

#include "scene/graph/nodes.h"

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

static float importance(const kith_view3d *view, const kith_lamp *lamp)
{
    float distance =
        lamp->range < 0 ? 0 : kith_vec3_distance(lamp->position, view->camera.position);
    return (lamp->color.r + lamp->color.g + lamp->color.b) / (1 + distance * distance);
}

void kith_view_add_lamp(kith_view3d *view, kith_lamp lamp)
{
    if (!(importance(view, &lamp) > 0)) return;
    if (view->lamp_count < KITH_MAX_LAMPS) {
        view->lamps[view->lamp_count++] = lamp;
        return;
    }
    kith_lamp *least = view->lamps;
    for (int i = 1; i < KITH_MAX_LAMPS; i++)
        if (importance(view, &view->lamps[i]) < importance(view, least)) least = &view->lamps[i];
    if (importance(view, &lamp) > importance(view, least)) *least = lamp;
}

// Blender writes lux and candela, at 683 to the watt, or in older versions the watts themselves.
// Either way a sun of strength 3 should about fill the range.
static float light_unit(const kith_model *model)
{
    float brightest = 0;
    for (int i = 0; i < model->node_count; i++)
        if (model->nodes[i].light)
            brightest = kith_maxf(brightest, model->nodes[i].light->intensity);
    return 1 / (KITH_PI * (brightest > 50 ? 683.0F : 1.0F));
}

void kith_view_add_level_lights(kith_view3d *view, kith_sim *sim)
{
    kith_scene *scene = sim ? kith_scene_of(sim) : NULL;
    bool found = false;
    bool found_sun = false;
    float unit = 0;
    for (int i = 0; scene && i < scene->level_node_count; i++) {
        const kith_model_light *light = scene->level->model.nodes[i].light;
        if (!light || !kith_node_present(scene, i)) continue;
        if (!found) {
            unit = light_unit(&scene->level->model);
            view->atmosphere.sun_color = (kith_color){0, 0, 0};
        }
        found = true;
        const kith_mat4 *world = kith_node_world(scene, i);
        bool directional = light->type == KITH_MODEL_LIGHT_DIRECTIONAL;
        bool spot = light->type == KITH_MODEL_LIGHT_SPOT;
        float power = kith_minf(light->intensity * unit, directional ? 2 : 1e4F);
        kith_lamp lamp = {
            .position = kith_translation(world),
            .range = directional ? -1 : light->range,
            .color = {light->color.r * power, light->color.g * power, light->color.b * power},
            .outer_cosine = spot ? cosf(light->outer_cone) : -2,
            .direction = kith_vec3_normalize(kith_mat4_direction(world, (kith_vec3){0, 0, -1})),
            .inner_cosine = spot ? cosf(light->inner_cone) + 1e-4F : -1,
        };
        if (directional && !found_sun) {
            view->atmosphere.sun_color = lamp.color;
            view->atmosphere.sun_direction = lamp.direction;
            found_sun = true;
        } else {
            kith_view_add_lamp(view, lamp);
        }
    }
    view->atmosphere.sun_direction = kith_vec3_normalize(view->atmosphere.sun_direction);
}

kith_camera kith_framing_camera(kith_box box, float aspect)
{
    if (!(box.low.x <= box.high.x)) box = (kith_box){{-5, -5, -5}, {5, 5, 5}};
    kith_vec3 centre = kith_vec3_scale(kith_vec3_add(box.low, box.high), 0.5F);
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

// Above 0.8 the light is eased towards 1, so that bright things keep their shape.
float kith_encode_light(float light)
{
    if (light > 0.8F) light = 1 - 0.04F / (light - 0.6F);
    return 255 * (light > 0.0031308F ? 1.055F * powf(light, 1 / 2.4F) - 0.055F : 12.92F * light);
}

kith_rgba kith_color_to_rgba(kith_color color)
{
    return kith_pack_rgba((const float[]){kith_encode_light(color.r), kith_encode_light(color.g),
                                          kith_encode_light(color.b), 255});
}
