// Reads the lights of KHR_lights_punctual.
#include "scene/gltf/reader.h"

static kith_status read_cone(const gltf_object *object, kith_model_light *light)
{
    gltf_object spot;
    light->outer_cone = KITH_PI / 4;
    KITH_TRY(kith_gltf_child(object, "spot", &spot));
    KITH_TRY(kith_gltf_magnitude(&spot, "innerConeAngle", &light->inner_cone));
    KITH_TRY(kith_gltf_magnitude(&spot, "outerConeAngle", &light->outer_cone));
    // Exporters' rounding can carry either angle just past its bound.
    if (light->outer_cone > KITH_PI / 2) light->outer_cone = KITH_PI / 2;
    if (light->inner_cone > light->outer_cone) light->inner_cone = light->outer_cone;
    return KITH_OK;
}

static kith_status read_light(const gltf_object *object, kith_model_light *light)
{
    static const char *const types[] = {[KITH_MODEL_LIGHT_DIRECTIONAL] = "directional",
                                        [KITH_MODEL_LIGHT_POINT] = "point",
                                        [KITH_MODEL_LIGHT_SPOT] = "spot"};
    int type = 0;
    float color[3] = {1, 1, 1};
    KITH_TRY(GLTF_REQUIRE(object, "type"));
    KITH_TRY(kith_gltf_choice(object, "type", types, KITH_COUNT_OF(types), &type));
    KITH_TRY(kith_gltf_numbers(object, "color", 3, color));
    *light = (kith_model_light){.type = (kith_model_light_type)type,
                                .color = {color[0], color[1], color[2]},
                                .intensity = 1};
    // A negative intensity is kept: a light that darkens is no reason to refuse a level.
    KITH_TRY(kith_gltf_number(object, "intensity", &light->intensity));
    KITH_TRY(kith_gltf_magnitude(object, "range", &light->range));
    return light->type == KITH_MODEL_LIGHT_SPOT ? read_cone(object, light) : KITH_OK;
}

kith_status kith_gltf_read_lights(gltf_reader *reader)
{
    reader->lights = KITH_NEW(reader->arena, kith_model_light, reader->lists.lights.count);
    if (!reader->lights) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < reader->lists.lights.count; i++) {
        gltf_object light = kith_gltf_item(&reader->lists.lights, i);
        KITH_TRY(read_light(&light, &reader->lights[i]));
    }
    return KITH_OK;
}
