#include "scene/meshes/file_mesh.h"

#include "core/base/arena.h"
#include "core/base/report.h"
#include "core/base/text.h"

typedef struct search {
    kith_suggestion suggestion;
    const kith_mesh *found;
    bool ambiguous, names_empty_node;
} search;

static void consider(search *looking, const char *name, const kith_mesh *mesh)
{
    if (!kith_streq(name, looking->suggestion.written)) {
        if (mesh && *name) kith_suggest(&looking->suggestion, name);
    } else if (!mesh) {
        looking->names_empty_node = true;
    } else {
        looking->ambiguous = looking->ambiguous || (looking->found && looking->found != mesh);
        looking->found = mesh;
    }
}

static kith_status find(const kith_model *model, const char *name, const kith_mesh **mesh,
                        kith_report *report)
{
    search looking = {.suggestion = {.written = name}};
    for (int i = 0; i < model->node_count; i++)
        consider(&looking, model->nodes[i].name, model->nodes[i].mesh);
    if (!looking.found)
        for (int i = 0; i < model->mesh_count; i++)
            consider(&looking, model->meshes[i].name, &model->meshes[i]);

    kith_origin origin = {.file = model->path};
    *mesh = looking.found;
    if (looking.ambiguous)
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, &origin,
                         "several meshes are named \"%.200s\"", name);
    if (looking.found) return KITH_OK;
    if (looking.names_empty_node)
        return KITH_FAIL(report, KITH_ERROR_MISSING, &origin,
                         "\"%.200s\" has no mesh of its own, and its children's are not taken",
                         name);
    return KITH_FAIL(report, KITH_ERROR_UNKNOWN, &origin, "no mesh is named \"%.200s\"%s", name,
                     kith_suggestion_text(&looking.suggestion));
}

kith_status kith_copy_named_mesh(kith_arena *arena, const kith_model *model, const char *name,
                                 kith_mesh *copy, kith_report *report)
{
    const kith_mesh *mesh;
    KITH_TRY(find(model, name, &mesh, report));
    kith_mesh_part *parts =
        kith_arena_copy(arena, mesh->parts, (size_t)mesh->part_count * sizeof *parts);
    if (!parts) return KITH_OUT_OF_MEMORY(report);
    for (int i = 0; i < mesh->part_count; i++) {
        if (!parts[i].material || parts[i].material->extras.kind == KITH_VALUE_NULL) continue;
        kith_material *material = kith_arena_copy(arena, parts[i].material, sizeof *material);
        if (!material) return KITH_OUT_OF_MEMORY(report);
        material->extras = kith_value_null();
        parts[i].material = material;
    }
    *copy = *mesh;
    copy->parts = parts;
    copy->extras = kith_value_null();
    return KITH_OK;
}
