#include "scene/gltf/model.h"

#include "core/base/report.h"

const kith_value *kith_node_property(const kith_model_node *node, const char *key)
{
    const kith_value *value = kith_value_find(&node->extras, key);
    return value || !node->mesh ? value : kith_value_find(&node->mesh->extras, key);
}

void kith_warn_if_no_extras(const kith_model *model, kith_report *report)
{
    if (model->has_extras) return;
    kith_warn(report, KITH_ERROR_MISSING, &(kith_origin){.file = model->path},
              "the file has no extras, so no markers; in Blender's glTF export, tick Include > "
              "Custom Properties");
}

kith_status kith_require_rigs(const kith_model *model, kith_report *report)
{
    const kith_error *damage = model->rig_damage;
    if (!damage) return KITH_OK;
    kith_origin origin = kith_problem_origin(damage);
    return KITH_FAIL(report, damage->code, &origin, "%s", kith_problem_text(damage));
}
