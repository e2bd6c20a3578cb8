#include "data/document/extends.h"

#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"

static bool is_cleared(const kith_value *written, const char *key)
{
    return kith_value_find(written, key) && !kith_optional(written, key);
}

// Adds to `merged` the definition's map at `key`, merged over `under`.
static bool merge_over(kith_arena *arena, const kith_value *under, const kith_value *written,
                       const char *key, kith_map_builder *merged)
{
    const kith_member *own = kith_value_member(written, key);
    if (!own || own->value.kind != KITH_VALUE_MAP) return true;
    kith_member *member = &merged->members[merged->count++];
    *member = *own;
    if (!kith_merge_maps(arena, under, &own->value, &member->value)) return false;
    member->value.origin = own->value.origin;
    return true;
}

static kith_value color_value(kith_color color, kith_value parts[3])
{
    parts[0] = kith_value_f32(color.r);
    parts[1] = kith_value_f32(color.g);
    parts[2] = kith_value_f32(color.b);
    return kith_value_list(parts, 3);
}

// The base may have been written in C, so its mesh is turned back into what a definition would say.
static bool describe_mesh(kith_arena *arena, const kith_mesh_def *mesh, kith_value *value)
{
    kith_map_builder map = kith_map_begin(arena, 4), material = kith_map_begin(arena, 5);
    kith_value *parts = KITH_NEW(arena, kith_value, 6);
    if (!map.members || !material.members || !parts) return false;
    *kith_map_add(&map, "source") = kith_value_string(mesh->source);
    *kith_map_add(&map, "params") = mesh->params;
    *kith_map_add(&map, "visible") = kith_value_bool(!mesh->hidden);
    kith_pbr_material paint = mesh->pbr ? *mesh->pbr : (kith_pbr_material){0};
    if (mesh->standard)
        paint = (kith_pbr_material){.color = mesh->standard->color,
                                    .emissive = mesh->standard->emissive};
    *kith_map_add(&material, "color") = color_value(paint.color, parts);
    *kith_map_add(&material, "emissive") = color_value(paint.emissive, parts + 3);
    if (mesh->pbr) {
        *kith_map_add(&material, "type") = kith_value_string("pbr");
        *kith_map_add(&material, "metallic") = kith_value_f32(paint.metallic);
        *kith_map_add(&material, "roughness") = kith_value_f32(paint.roughness);
    }
    if (mesh->pbr || mesh->standard) *kith_map_add(&map, "material") = kith_map_end(&material);
    *value = kith_map_end(&map);
    return true;
}

bool kith_extend_class(kith_arena *arena, const kith_entry *base, kith_value *written,
                       kith_class *result)
{
    *result = base->definition;
    result->name = NULL;
    if (is_cleared(written, "mesh")) result->mesh = (kith_mesh_def){0};
    if (is_cleared(written, "model")) result->model = NULL;
    if (is_cleared(written, "defaultState")) result->default_state = kith_value_null();

    // Prefer the base's defaults as written, if it has a definition, since those have origins for
    // messages.
    const kith_value *defaults = kith_optional(&base->written, "defaultState");
    if (defaults && !kith_value_find(written, "defaultState")) result->default_state = *defaults;
    kith_map_builder merged = kith_map_begin(arena, 2);
    if (!merged.members || !merge_over(arena, defaults ? defaults : &base->definition.default_state,
                                       written, "defaultState", &merged))
        return false;

    kith_value mesh;
    if (result->mesh.source && !kith_value_find(kith_value_find(written, "mesh"), "source") &&
        !(describe_mesh(arena, &result->mesh, &mesh) &&
          merge_over(arena, &mesh, written, "mesh", &merged)))
        return false;
    kith_value own = *written, over = kith_map_end(&merged);
    if (!kith_merge_maps(arena, &own, &over, written)) return false;
    written->origin = own.origin;
    return true;
}
