#include "scene/model.h"

#include "core/value.h"

const kith_value *kith_node_property(const kith_model_node *node, const char *key)
{
    const kith_value *value = kith_value_find(&node->extras, key);
    return value || !node->mesh ? value : kith_value_find(&node->mesh->extras, key);
}
