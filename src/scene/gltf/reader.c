// Checks that Kith can read a document at all, and then runs the stages that do.
#include "scene/gltf/reader.h"

#include "core/base/text.h"
#include "core/os/files.h"

static kith_status check_version(const gltf_object *root)
{
    gltf_object asset;
    KITH_TRY(kith_gltf_child(root, "asset", &asset));
    // Version 1 did not have to say so, but it kept its nodes in a map.
    const kith_value *nodes = kith_value_find(&root->map, "nodes");
    bool first_version = nodes && nodes->kind == KITH_VALUE_MAP;
    if (!asset.present && !first_version)
        return GLTF_FAIL(root, NULL, KITH_ERROR_MISSING,
                         "this JSON is not a glTF file: the key \"asset\" is missing");

    const char *version = "1.0";
    const char *least = "2.0";
    if (!first_version) KITH_TRY(GLTF_REQUIRE(&asset, "version"));
    KITH_TRY(kith_optional_str(&asset.path, &asset.map, "version", &version));
    KITH_TRY(kith_optional_str(&asset.path, &asset.map, "minVersion", &least));
    if (!kith_starts_with(version, "2.") && !kith_streq(version, "2"))
        return GLTF_FAIL(&asset, "version", KITH_ERROR_VERSION,
                         "this is glTF %.20s; export it again as glTF 2.0", version);
    if (!kith_streq(least, "2.0"))
        return GLTF_FAIL(&asset, "minVersion", KITH_ERROR_VERSION,
                         "the file needs glTF %.20s, and Kith reads 2.0", least);
    return KITH_OK;
}

static kith_status find_lists(gltf_reader *reader)
{
    const struct {
        const char *key;
        gltf_list *list;
    } lists[] = {
        {"buffers", &reader->lists.buffers},     {"bufferViews", &reader->lists.views},
        {"accessors", &reader->lists.accessors}, {"images", &reader->lists.images},
        {"samplers", &reader->lists.samplers},   {"textures", &reader->lists.textures},
        {"materials", &reader->lists.materials}, {"meshes", &reader->lists.meshes},
        {"cameras", &reader->lists.cameras},     {"nodes", &reader->lists.nodes},
        {"scenes", &reader->lists.scenes},
    };
    for (int i = 0; i < KITH_COUNT_OF(lists); i++)
        KITH_TRY(kith_gltf_objects(&reader->root, lists[i].key, lists[i].list));
    KITH_TRY(kith_gltf_child(&reader->root, "extensions", &reader->extensions));
    KITH_TRY(
        kith_gltf_child(&reader->extensions, "KHR_lights_punctual", &reader->lights_extension));
    return kith_gltf_objects(&reader->lights_extension, "lights", &reader->lists.lights);
}

static void pass_warning(void *user, const kith_error *problem)
{
    const kith_report *outer = user;
    if (problem->warning && outer->on_problem) outer->on_problem(outer->user, problem);
}

void kith_gltf_begin_rigs(gltf_reader *reader, kith_report *outer)
{
    *outer = *reader->report;
    reader->report->on_problem = pass_warning;
    reader->report->user = outer;
}

kith_status kith_gltf_end_rigs(gltf_reader *reader, const kith_report *outer, kith_status status)
{
    if (status != KITH_OK && status != KITH_ERROR_MEMORY)
        reader->model->rig_damage =
            kith_arena_copy(reader->arena, &reader->report->last_error, sizeof(kith_error));
    int warning_count = reader->report->warning_count;
    *reader->report = *outer;
    reader->report->warning_count = warning_count;
    return status == KITH_OK || reader->model->rig_damage ? KITH_OK
                                                          : KITH_OUT_OF_MEMORY(reader->report);
}

static kith_status read_rigs(gltf_reader *reader)
{
    kith_model *model = reader->model;
    if (!model->rig_damage) {
        kith_report outer;
        kith_gltf_begin_rigs(reader, &outer);
        kith_status status = kith_gltf_read_skins(reader);
        if (status == KITH_OK) status = kith_gltf_read_clips(reader);
        KITH_TRY(kith_gltf_end_rigs(reader, &outer, status));
    }
    if (!model->rig_damage) return KITH_OK;
    model->skin_count = model->clip_count = 0;
    for (int i = 0; i < model->node_count; i++) {
        reader->nodes[i].rig = NULL;
        reader->nodes[i].skin = NULL;
        reader->nodes[i].weights = NULL;
    }
    kith_origin origin = kith_problem_origin(model->rig_damage);
    kith_warn(reader->report, model->rig_damage->code, &origin,
              "%s; so the file has no skins, morph targets or clips",
              kith_problem_text(model->rig_damage));
    return KITH_OK;
}

static kith_status read_model(gltf_reader *reader)
{
    reader->model->path = kith_arena_string(reader->arena, reader->origin.file);
    reader->folder = kith_folder_of(reader->scratch, reader->origin.file);
    if (!reader->model->path || !reader->folder) return KITH_OUT_OF_MEMORY(reader->report);
    if (!reader->asset_root) reader->asset_root = reader->folder;

    KITH_TRY(kith_gltf_read_container(reader));
    KITH_TRY(check_version(&reader->root));
    KITH_TRY(kith_gltf_check_required(reader));
    KITH_TRY(find_lists(reader));
    KITH_TRY(kith_gltf_read_buffers(reader));
    KITH_TRY(kith_gltf_read_textures(reader));
    KITH_TRY(kith_gltf_read_materials(reader));
    kith_gltf_warn_of_other_extensions(reader);
    KITH_TRY(kith_gltf_read_meshes(reader));
    KITH_TRY(kith_gltf_read_cameras(reader));
    KITH_TRY(kith_gltf_read_lights(reader));
    KITH_TRY(kith_gltf_read_nodes(reader));
    return read_rigs(reader);
}

kith_status kith_read_gltf(kith_arena *arena, const char *path, const char *asset_root,
                           kith_model *model, kith_report *report)
{
    const kith_allocator *allocator = kith_arena_allocator(arena);
    kith_model result = {0};
    kith_report unheard = {0};
    if (!report) report = &unheard;
    gltf_reader reader = {.arena = arena,
                          .scratch = kith_arena_create(allocator),
                          .report = report,
                          .model = &result,
                          .origin = {.file = path},
                          .asset_root = asset_root,
                          .root = {.path = kith_path_root(report, NULL, NULL), .present = true}};
    kith_status status = reader.scratch ? read_model(&reader) : KITH_OUT_OF_MEMORY(report);
    for (int i = 0; i < reader.files.count; i++) kith_buffer_free(&reader.files.items[i]);
    kith_free(allocator, reader.files.items);
    kith_arena_destroy(reader.scratch);
    *model = status == KITH_OK ? result : (kith_model){0};
    return status;
}
