#include "scene/gltf/collider.h"

#include "core/reflect/value_reader.h"

#include <stdio.h>

const kith_path *kith_node_path(kith_node_subject *subject, kith_report *report, const char *name)
{
    snprintf(subject->quoted, sizeof subject->quoted, "\"%.96s\"", name);
    subject->path = kith_path_root(report, "node", subject->quoted);
    return &subject->path;
}

kith_status kith_read_node_collider(const kith_model *model, int node, kith_report *report,
                                    kith_collider_shape *shape, bool *hidden)
{
    static const char *const shapes[] = {"none",     "box",  "sphere", "capsule",
                                         "cylinder", "mesh", "hull"};
    const kith_model_node *marked = &model->nodes[node];
    const kith_value *value = kith_node_property(marked, "collider");
    const kith_value *only = kith_node_property(marked, "colliderOnly");
    *shape = KITH_COLLIDER_NONE;
    *hidden = false;
    if (!value && !only) return KITH_OK;

    kith_node_subject subject;
    kith_origin file = {.file = model->path};
    kith_path path = kith_path_key(kith_node_path(&subject, report, marked->name), "colliderOnly");
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    if (only && kith_read_bool(&quiet, only, hidden) != KITH_OK)
        KITH_WARN_AT(&path, KITH_ERROR_TYPE, &file,
                     "expected true, false, 1 or 0, so it is ignored");
    if (!value) return KITH_OK;

    int choice;
    path.key = "collider";
    KITH_TRY(kith_read_choice(&path, value, shapes, KITH_COUNT_OF(shapes), &choice));
    bool empty = !marked->mesh;
    bool meshless = empty || marked->mesh->part_count == 0;
    if (choice != KITH_COLLIDER_NONE && meshless && (!empty || choice == KITH_COLLIDER_MESH))
        KITH_WARN_AT(&path, KITH_ERROR_MISSING, &file,
                     "the node has no mesh to fit a collider to, so it gets none");
    else
        *shape = (kith_collider_shape)choice;
    return KITH_OK;
}
