// `kith scene`: what a glTF file holds, as a tree for people or as JSON.
#include "cli/commands.h"
#include "cli/scene_pose.h"
#include "core/base/report.h"
#include "core/reflect/value.h"
#include "data/document/json_writer.h"
#include "scene/gltf/model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A deeper node shows its depth as a number, and longer text is cut, so that the listing stays in
// proportion to the file.
enum { MAX_INDENT = 24, MAX_SHARED_TEXT = 200 };

typedef struct listing {
    const kith_model *model;
    const scene_pose *pose;
    bool *bones; // by node: whether it is a joint of some skin
    kith_buffer out;
    kith_buffer meshes; // each mesh's description, ended by a zero
    size_t *mesh_starts;
    int *depths;
} listing;

static const char *plural(int64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

// Names come from the file, and must not drive the terminal.
static void append_name(kith_buffer *out, const char *name)
{
    for (; *name; name++)
        kith_buffer_append(out, (unsigned char)*name < ' ' || *name == '\x7f' ? "?" : name, 1);
}

static void append_properties(kith_buffer *out, const kith_value *extras)
{
    if (extras->kind == KITH_VALUE_NULL) return;
    kith_buffer_text(out, "  ");
    kith_write_json_line(out, extras);
}

static void describe_mesh(kith_buffer *out, const kith_mesh *mesh)
{
    size_t start = out->size;
    int64_t triangles = 0;
    for (int i = 0; i < mesh->part_count; i++) triangles += mesh->parts[i].triangle_count;
    kith_buffer_text(out, *mesh->name ? "  mesh " : "  mesh");
    append_name(out, mesh->name);
    kith_buffer_format(out, " (%" PRId64 " triangle%s)", triangles, plural(triangles, "s"));
    if (mesh->extras.kind != KITH_VALUE_NULL) kith_buffer_text(out, " with ");
    if (mesh->extras.kind != KITH_VALUE_NULL) kith_write_json_line(out, &mesh->extras);
    if (!out->failed && out->size - start > MAX_SHARED_TEXT) {
        out->size = start + MAX_SHARED_TEXT;
        while ((out->data[out->size] & 0xc0) == 0x80) out->size--; // not inside a letter
        kith_buffer_text(out, "...");
    }
    kith_buffer_append(out, "", 1);
}

static bool is_marker(const kith_model_node *node)
{
    return kith_node_property(node, "spawn") || kith_node_property(node, "entity");
}

static void append_marker(kith_buffer *out, const kith_model_node *node, const char *key)
{
    const kith_value *value = kith_node_property(node, key);
    if (!value) return;
    kith_buffer_format(out, "  [%s ", key);
    append_name(out, kith_value_phrase(value).text);
    kith_buffer_text(out, "]");
}

// The node's own properties, but for those shown as markers.
static void append_other_properties(kith_buffer *out, const kith_value *extras)
{
    int markers = !!kith_value_find(extras, "spawn") + !!kith_value_find(extras, "entity");
    if (extras->kind != KITH_VALUE_MAP || extras->count > markers) append_properties(out, extras);
}

// To the millimetre, and without a minus zero.
static double rounded(float metres)
{
    return round((double)metres * 1000) / 1000 + 0.0;
}

static void append_node(listing *list, int index, int depth)
{
    static const char *const lights[] = {[KITH_MODEL_LIGHT_DIRECTIONAL] = "directional",
                                         [KITH_MODEL_LIGHT_POINT] = "point",
                                         [KITH_MODEL_LIGHT_SPOT] = "spot"};
    const kith_model_node *node = &list->model->nodes[index];
    kith_buffer *out = &list->out;
    kith_buffer_format(out, "%*s", 2 * (depth < MAX_INDENT ? depth : MAX_INDENT), "");
    if (depth > MAX_INDENT) kith_buffer_format(out, "(depth %d) ", depth);
    append_name(out, node->name);
    if (!*node->name) kith_buffer_format(out, "(node %d)", index);
    append_marker(out, node, "spawn");
    append_marker(out, node, "entity");
    const float *position = &list->pose->worlds[index].m[12];
    kith_buffer_format(out, "  at %.7g, %.7g, %.7g", rounded(position[0]), rounded(position[1]),
                       rounded(position[2]));
    if (kith_mat4_determinant(&list->pose->worlds[index]) < 0) kith_buffer_text(out, "  mirrored");
    if (list->bones[index]) kith_buffer_text(out, "  bone");
    if (node->mesh)
        kith_buffer_text(out,
                         list->meshes.data + list->mesh_starts[node->mesh - list->model->meshes]);
    if (node->skin)
        kith_buffer_format(out, "  skinned to %d bone%s", node->skin->joint_count,
                           plural(node->skin->joint_count, "s"));
    if (node->weights)
        kith_buffer_format(out, "  %d morph target%s", node->rig->target_count,
                           plural(node->rig->target_count, "s"));
    if (node->light) kith_buffer_format(out, "  %s light", lights[node->light->type]);
    if (node->camera)
        kith_buffer_text(out, node->camera->orthographic ? "  orthographic camera" : "  camera");
    append_other_properties(out, &node->extras);
    kith_buffer_text(out, "\n");
}

static void append_clips(kith_buffer *out, const kith_model *model)
{
    if (model->clip_count > 0) kith_buffer_text(out, "\nClips:\n");
    for (int i = 0; i < model->clip_count; i++) {
        kith_buffer_format(out, "  %d  ", i);
        append_name(out, *model->clips[i].name ? model->clips[i].name : "(no name)");
        kith_buffer_format(out, "  %.7g s\n", rounded(model->clips[i].seconds));
    }
}

static void append_tree(listing *list)
{
    const kith_model *model = list->model;
    kith_buffer *out = &list->out;
    int markers = 0;
    for (int i = 0; i < model->scene_node_count; i++) {
        int index = model->scene_order[i];
        const kith_model_node *node = &model->nodes[index];
        if (node->parent >= 0 && model->nodes[node->parent].in_scene)
            list->depths[index] = list->depths[node->parent] + 1;
        append_node(list, index, list->depths[index]);
        markers += is_marker(node);
    }
    if (model->scene_node_count < model->node_count)
        kith_buffer_text(out, "\nOutside the default scene, so no part of a level:\n");
    for (int i = 0; i < model->node_count; i++)
        if (!model->nodes[i].in_scene) append_node(list, i, 1);
    append_clips(out, model);
    if (model->scene_extras.kind != KITH_VALUE_NULL) {
        kith_buffer_text(out, "\nScene properties:");
        append_properties(out, &model->scene_extras);
        kith_buffer_text(out, "\n");
    }
    kith_buffer_format(out, "%s%d node%s, %d marker%s, %d mesh%s, %" PRId64 " triangle%s\n",
                       out->size ? "\n" : "", model->scene_node_count,
                       plural(model->scene_node_count, "s"), markers, plural(markers, "s"),
                       model->mesh_count, plural(model->mesh_count, "es"),
                       model->scene_triangle_count, plural(model->scene_triangle_count, "s"));
}

// This and write_json set `out->failed` without memory.
static void write_tree(kith_arena *arena, const kith_model *model, const scene_pose *pose,
                       kith_buffer *out)
{
    listing list = {.model = model,
                    .pose = pose,
                    .bones = KITH_NEW(arena, bool, model->node_count),
                    .mesh_starts = KITH_NEW(arena, size_t, model->mesh_count),
                    .depths = KITH_NEW(arena, int, model->node_count)};
    for (int i = 0; list.mesh_starts && i < model->mesh_count; i++) {
        list.mesh_starts[i] = list.meshes.size;
        describe_mesh(&list.meshes, &model->meshes[i]);
    }
    for (int i = 0; list.bones && i < model->skin_count; i++)
        for (int j = 0; j < model->skins[i].joint_count; j++)
            list.bones[model->skins[i].joints[j]] = true;
    list.out.failed = !list.mesh_starts || !list.bones || !list.depths || list.meshes.failed;
    if (!list.out.failed) append_tree(&list);
    kith_buffer_free(&list.meshes);
    *out = list.out;
}

static kith_value name_value(const char *name)
{
    return *name ? kith_value_string(name) : kith_value_null();
}

static void write_clips_and_bounds(const kith_model *model, const scene_pose *pose,
                                   kith_buffer *out)
{
    kith_buffer_text(out, "  \"clips\": [");
    for (int i = 0; i < model->clip_count; i++) {
        kith_value clip = KITH_MAP(KITH_KEY("name", name_value(model->clips[i].name)),
                                   KITH_KEY("seconds", kith_value_f32(model->clips[i].seconds)));
        kith_buffer_text(out, i ? ",\n    " : "\n    ");
        kith_write_json_line(out, &clip);
    }
    const float numbers[] = {pose->low.x,  pose->low.y,  pose->low.z,
                             pose->high.x, pose->high.y, pose->high.z};
    kith_value cells[6];
    for (int i = 0; i < 6; i++) cells[i] = kith_value_f32(numbers[i] + 0.0F);
    kith_value bounds = KITH_MAP(KITH_KEY("min", kith_value_list(cells, 3)),
                                 KITH_KEY("max", kith_value_list(cells + 3, 3)));
    kith_buffer_format(out, "%s],\n  \"bounds\": ", model->clip_count ? "\n  " : "");
    kith_write_json_line(out, &bounds);
}

// One node to a line, which suits grep and diff.
static void write_json(const kith_model *model, const scene_pose *pose, kith_buffer *out)
{
    kith_buffer_text(out, "{\n  \"nodes\": [");
    for (int i = 0; i < model->file_node_count; i++) {
        const kith_model_node *node = &model->nodes[i];
        kith_value cells[16];
        for (int cell = 0; cell < 16; cell++)
            cells[cell] = kith_value_f32(pose->worlds[i].m[cell] + 0.0F);
        kith_value parent = node->parent < 0 ? kith_value_null() : kith_value_integer(node->parent);
        kith_value entry = KITH_MAP(
            KITH_KEY("name", name_value(node->name)), KITH_KEY("parent", parent),
            KITH_KEY("world_matrix", kith_value_list(cells, 16)), KITH_KEY("extras", node->extras));
        kith_buffer_text(out, i ? ",\n    " : "\n    ");
        kith_write_json_line(out, &entry);
    }
    kith_buffer_format(out, "%s],\n", model->node_count ? "\n  " : "");
    write_clips_and_bounds(model, pose, out);
    kith_buffer_format(out, ",\n  \"triangles\": %" PRId64 "\n}\n", model->scene_triangle_count);
}

typedef struct request {
    const char *assets, *clip, *time;
    float seconds;
    bool json;
} request;

static kith_status show(kith_arena *arena, const char *path, const request *wanted,
                        kith_report *report)
{
    kith_model model;
    scene_pose pose;
    KITH_TRY(kith_read_gltf(arena, path, wanted->assets, &model, report));
    KITH_TRY(kith_require_rigs(&model, report));
    // A file with clips or skins is most likely a character, which needs no markers.
    if (model.clip_count == 0 && model.skin_count == 0) kith_warn_if_no_extras(&model, report);
    KITH_TRY(pose_scene(arena, &model, wanted->clip, wanted->seconds, &pose, report));
    kith_buffer out = {0};
    if (wanted->json)
        write_json(&model, &pose, &out);
    else
        write_tree(arena, &model, &pose, &out);
    kith_status status = out.failed ? KITH_OUT_OF_MEMORY(report) : KITH_OK;
    if (status == KITH_OK) fwrite(out.data, 1, out.size, stdout);
    kith_buffer_free(&out);
    return status;
}

static bool read_seconds(const char *text, float *seconds)
{
    char *end;
    double number = strtod(text, &end);
    *seconds = (float)fmax(0, fmin(number, FLT_MAX));
    return end != text && !*end && !isnan(number);
}

int scene_command(int argc, char **argv)
{
    request wanted = {0};
    const option options[] = {
        {.name = "--json",
         .help = "print every node, in file order, as JSON",
         .flag = &wanted.json},
        {"--clip", "N", "pose the nodes by the clip with this index or name", .text = &wanted.clip},
        {"--time", "T", "the seconds into that clip (0)", .text = &wanted.time},
        {.name = "--assets",
         .value_name = "DIR",
         .help = "the folder that buffers and images must be in; by default the file's",
         .text = &wanted.assets},
        {0},
    };
    command_line line = {.usage = "kith scene FILE [--json] [--clip N [--time T]] [--assets DIR]",
                         .summary = "Shows the tree of a .glb or .gltf file, with each node's "
                                    "markers, world position,\nmesh, light, camera and properties; "
                                    "and its bones and clips.",
                         .options = options,
                         .least_operands = 1,
                         .most_operands = 1};
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    if (wanted.time && !wanted.clip) return kith_usage_error(&line, "--time needs --clip");
    if (wanted.time && !read_seconds(wanted.time, &wanted.seconds))
        return kith_usage_error(&line, "--time takes a number of seconds, not \"%s\"", wanted.time);

    kith_report report = {.on_problem = kith_print_problem};
    kith_arena *arena = kith_arena_create(NULL);
    kith_status status =
        arena ? show(arena, line.operands[0], &wanted, &report) : KITH_OUT_OF_MEMORY(&report);
    kith_arena_destroy(arena);
    return status == KITH_OK ? EXIT_GOOD : EXIT_BAD_INPUT;
}
