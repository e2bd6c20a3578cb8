// The model of each class, read once and shared by its entities.
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/registry/mesh_config.h"
#include "scene/animation/animation.h"
#include "scene/meshes/class_mesh.h"
#include "scene/meshes/problems.h"

// Blender repeats a name in each collection instance, and then the name does not say which.
static kith_status find_root(const kith_model *model, const char *name, int *root,
                             kith_report *report)
{
    kith_suggestion suggestion = {.written = name};
    int count = 0;
    for (int i = 0; i < model->node_count; i++)
        if (kith_streq(model->nodes[i].name, name) && count++ == 0) *root = i;
    if (count == 1) return KITH_OK;
    for (int i = 0; i < model->node_count; i++) kith_suggest(&suggestion, model->nodes[i].name);
    if (count > 1)
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, NULL, "%s has %d nodes named \"%.200s\"",
                         model->path, count, name);
    return KITH_FAIL(report, KITH_ERROR_UNKNOWN, NULL, "%s has no node named \"%.200s\"%s",
                     model->path, name, kith_suggestion_text(&suggestion));
}

// Also drops the parts that are colliders alone. Parts and nodes are both in file order.
static kith_status find_colliders(kith_class_model *loaded, kith_report *report)
{
    kith_figure *figure = &loaded->figure;
    const kith_model *model = figure->model;
    int count = 0, kept = 0, part = 0;
    for (int i = 0; i < model->node_count; i++)
        count += kith_figure_has(figure, i) && kith_node_property(&model->nodes[i], "collider");
    loaded->colliders = KITH_NEW(loaded->arena, kith_model_collider, count);
    if (!loaded->colliders) return KITH_OUT_OF_MEMORY(report);
    for (int i = 0; i < model->node_count; i++) {
        if (!kith_figure_has(figure, i)) continue;
        kith_model_collider collider = {.number = i, .node = &model->nodes[i]};
        bool hidden;
        KITH_TRY(kith_read_node_collider(model, i, report, &collider.shape, &hidden));
        if (collider.shape != KITH_COLLIDER_NONE)
            loaded->colliders[loaded->collider_count++] = collider;
        if (part == figure->part_count || figure->parts[part].node != collider.node) continue;
        if (!hidden) figure->parts[kept++] = figure->parts[part];
        part++;
    }
    figure->part_count = kept;
    return KITH_OK;
}

static kith_status load(kith_scene *scene, kith_class_model *loaded, kith_report *report)
{
    const char *source = loaded->entry->definition.model;
    const char *mark = kith_find_fragment(source);
    const char *path = kith_arena_substring(loaded->arena, source,
                                            mark ? (size_t)(mark - source) : strlen(source));
    kith_mesh_cache *cache = kith_scene_mesh_cache(scene);
    if (!path || !cache) return KITH_OUT_OF_MEMORY(report);

    kith_asset_place place = kith_class_asset_place(scene, loaded->entry);
    int root = -1;
    KITH_TRY(
        kith_resolve_asset(loaded->arena, place.root, place.folder, path, NULL, &path, report));
    KITH_TRY(kith_acquire_asset(&cache->assets, path, place.root, &loaded->asset, report));
    KITH_TRY(kith_require_rigs(&loaded->asset->model, report));
    if (mark) KITH_TRY(find_root(&loaded->asset->model, mark + 1, &root, report));
    if (kith_figure_init(&loaded->figure, loaded->arena, &loaded->asset->model, root))
        return find_colliders(loaded, report);
    return KITH_OUT_OF_MEMORY(report);
}

static void pass_warning(void *sim, const kith_error *problem)
{
    if (problem->warning) kith_warn_once(sim, problem);
}

static void forget(kith_animation *animation, kith_class_model **loaded, bool release)
{
    if (!*loaded) return;
    if (release && (*loaded)->asset)
        kith_release_asset(&kith_scene_mesh_cache(animation->scene)->assets, (*loaded)->asset);
    kith_arena_destroy((*loaded)->arena);
    *loaded = NULL;
}

// A problem inside the file keeps its place there. Any other is placed at the class's `model`.
static const kith_error *keep_failure(const kith_class_model *loaded, const kith_error *cause)
{
    const kith_value *written = kith_value_find(&loaded->entry->written, "model");
    kith_origin inside = kith_problem_origin(cause);
    kith_report report = {0};
    kith_report_error(&report, cause->code, inside.file || !written ? &inside : written->origin,
                      "%.200s: model: %s", loaded->entry->key, kith_problem_text(cause));
    return kith_arena_copy(loaded->arena, &report.last_error, sizeof report.last_error);
}

// Fails only without memory, which is worth trying again.
static bool make(kith_animation *animation, const kith_entry *entry, kith_class_model **slot)
{
    forget(animation, slot, true);
    kith_arena *arena = kith_arena_create(kith_sim_allocator(animation->sim));
    kith_class_model *loaded = arena ? KITH_NEW(arena, kith_class_model, 1) : NULL;
    if (!loaded) {
        kith_arena_destroy(arena);
        return false;
    }
    *slot = loaded;
    *loaded = (kith_class_model){.entry = entry, .arena = arena};
    kith_report report = {.on_problem = pass_warning, .user = animation->sim};
    kith_status status = load(animation->scene, loaded, &report);
    if (status != KITH_OK && status != KITH_ERROR_MEMORY)
        loaded->failure = keep_failure(loaded, &report.last_error);
    if (status == KITH_OK || loaded->failure) return true;
    forget(animation, slot, true);
    return false;
}

kith_status kith_class_figure(kith_animation *animation, const kith_entry *entry,
                              kith_figure **figure, kith_report *report)
{
    *figure = NULL;
    if (!entry->definition.model) return KITH_OK;
    if (!KITH_RESERVE(kith_sim_allocator(animation->sim), &animation->models, entry->number + 1))
        return KITH_OUT_OF_MEMORY(report);
    while (animation->models.count <= entry->number)
        animation->models.items[animation->models.count++] = NULL;

    // A level that fails to load takes its classes back, and their numbers go to others.
    kith_class_model **slot = &animation->models.items[entry->number];
    if ((!*slot || (*slot)->entry != entry) && !make(animation, entry, slot))
        return KITH_OUT_OF_MEMORY(report);
    if (!(*slot)->failure) {
        *figure = &(*slot)->figure;
        return KITH_OK;
    }
    kith_repeat_problem(report, (*slot)->failure);
    return (*slot)->failure->code;
}

kith_figure *kith_node_figure(kith_animation *animation, int node)
{
    kith_entity entity = animation->scene->nodes.items[node].entity;
    if (node < animation->scene->level_node_count || entity == KITH_NONE) return NULL;
    const kith_entry *entry = kith_entry_of(animation->sim, entity);
    kith_figure *figure;
    if (kith_class_figure(animation, entry, &figure, NULL) == KITH_OK) return figure;

    // Only a restore can make an entity whose model is missing.
    kith_report report = {0};
    kith_status status = kith_class_figure(animation, entry, &figure, &report);
    if (status == KITH_ERROR_MEMORY)
        kith_fail_step(animation->sim, KITH_OUT_OF_MEMORY(kith_sim_report(animation->sim)));
    else if (status != KITH_OK)
        kith_warn_once(animation->sim, &report.last_error);
    return figure;
}

void kith_forget_class_models(kith_animation *animation, bool release)
{
    for (int i = 0; i < animation->models.count; i++)
        forget(animation, &animation->models.items[i], release);
}
