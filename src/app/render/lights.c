// Turns glTF's lights into the sun and the lamps of a view.
#include "app/render/frame_view.h"

#include "scene/graph/nodes.h"

#include <math.h>

// Lux that fill the range on a white face. Blender writes 683 to the watt, so its sun of strength 3
// about does.
#define FULL_LIGHT (683 * KITH_PI)

// A level with nothing brighter than this was most likely exported in watts.
#define DIM_INTENSITY 50

static float brightness(kith_color color)
{
    return fabsf(color.r + color.g + color.b);
}

static float importance(const kith_view3d *view, const kith_lamp *lamp)
{
    float distance =
        lamp->range < 0 ? 0 : kith_vec3_distance(lamp->position, view->camera.position);
    return brightness(lamp->color) / (1 + distance * distance);
}

void kith_view_add_lamp(kith_view3d *view, kith_lamp lamp, int most)
{
    if (!(importance(view, &lamp) > 0)) return;
    if (view->lamp_count < most) {
        view->lamps[view->lamp_count++] = lamp;
        return;
    }
    kith_lamp *least = view->lamps;
    for (int i = 1; i < view->lamp_count; i++)
        if (importance(view, &view->lamps[i]) < importance(view, least)) least = &view->lamps[i];
    if (importance(view, &lamp) > importance(view, least)) *least = lamp;
}

static kith_lamp make_lamp(const kith_model_light *light, const kith_mat4 *world, float scale)
{
    bool spot = light->type == KITH_MODEL_LIGHT_SPOT;
    float power = kith_clamp(light->intensity / FULL_LIGHT * scale, -1e12F, 1e12F);
    float outer = cosf(light->outer_cone);
    return (kith_lamp){
        .position = kith_translation(world),
        .range = light->type == KITH_MODEL_LIGHT_DIRECTIONAL ? -1 : light->range,
        .color = {light->color.r * power, light->color.g * power, light->color.b * power},
        .outer_cosine = spot ? outer : -2,
        .direction = kith_vec3_normalize(kith_mat4_direction(world, (kith_vec3){0, 0, -1})),
        .inner_cosine = spot ? kith_maxf(cosf(light->inner_cone), outer + 1e-3F) : -1,
        .softness = 1e-6F,
    };
}

// The brightest directional light is the sun, which alone casts shadows. Returns how many lamps
// there are beside it.
static int add_level_lights(kith_view3d *view, kith_render_scene *render_scene, kith_scene *scene)
{
    const kith_level *level = scene->level;
    kith_lamp sun = {.range = -1, .direction = view->atmosphere.sun_direction};
    float strongest = -1;
    int lamps = 0;
    for (int i = 0; i < scene->level_node_count && i < render_scene->node_count; i++) {
        const kith_model_light *light = level->model.nodes[i].light;
        if (!light || !kith_node_present(scene, i)) continue;
        strongest = kith_maxf(strongest, fabsf(light->intensity));
        kith_mat4 world = kith_drawable_matrix(render_scene, &render_scene->items.items[i]);
        kith_lamp lamp = make_lamp(light, &world, level->light_scale);
        if (lamp.range < 0 && brightness(lamp.color) > brightness(sun.color)) {
            kith_lamp dimmer = sun;
            sun = lamp;
            lamp = dimmer;
        }
        lamps += brightness(lamp.color) > 0;
        kith_view_add_lamp(view, lamp, KITH_MAX_LAMPS);
    }
    if (strongest < 0) return 0;
    view->atmosphere.sun_color = sun.color;
    view->atmosphere.sun_direction = sun.direction;
    if (strongest > 0 && strongest <= DIM_INTENSITY && level->light_scale == 1 &&
        level->exposure == 1 && !render_scene->warned_of_dim_lights) {
        render_scene->warned_of_dim_lights = true;
        kith_warn(render_scene->models.report, KITH_ERROR_VALUE,
                  &(kith_origin){.file = level->model.path},
                  "the brightest light is %g lux or candela, which hardly shows; if these are "
                  "watts, add \"lightScale: 683\" to the level",
                  (double)strongest);
    }
    return lamps;
}

static int add_model_lights(kith_view3d *view, const kith_render_scene *render_scene, float scale)
{
    int lamps = 0;
    for (int i = 0; i < render_scene->lights.count; i++) {
        const kith_drawable *item = &render_scene->items.items[render_scene->lights.items[i]];
        if (item->entity == KITH_NONE) continue; // the level's own
        float opacity = item->look ? render_scene->looks.items[item->look - 1].look.opacity : 1;
        kith_lamp lamp = make_lamp(item->posed->node->light, &item->posed->node_matrix,
                                   scale * kith_clamp(opacity, 0, 1));
        kith_view_add_lamp(view, lamp, KITH_MAX_LAMPS);
        lamps++;
    }
    return lamps;
}

void kith_view_add_scene_lights(kith_view3d *view, kith_render_scene *render_scene)
{
    kith_scene *scene = render_scene->sim ? kith_scene_of(render_scene->sim) : NULL;
    const kith_level *level = scene ? scene->level : NULL;
    int lamps = view->lamp_count;
    if (level) {
        lamps += add_level_lights(view, render_scene, scene);
        view->atmosphere.exposure *= level->exposure;
    }
    lamps += add_model_lights(view, render_scene, level ? level->light_scale : 1);
    view->atmosphere.sun_direction = kith_vec3_normalize(view->atmosphere.sun_direction);
    if (lamps <= KITH_MAX_LAMPS || render_scene->warned_of_many_lights) return;
    render_scene->warned_of_many_lights = true;
    kith_warn(render_scene->models.report, KITH_ERROR_LIMIT, NULL,
              "the scene has %d lights beside the sun; each frame uses the %d that matter most",
              lamps, KITH_MAX_LAMPS);
}
