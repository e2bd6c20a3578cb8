// Opens the images that a level names, as drawing it would. A game runs without one, with a chequer
// or a plain colour in its place, so each problem is a warning.
#include "arcade/arcade.h"
#include "cli/check.h"
#include "core/os/files.h"
#include "scene/meshes/class_mesh.h"
#if WITH_APP
#include "app/canvas/picture.h"
#endif

enum { LARGEST_IMAGE_FILE = 1 << 30 };

// Null if there is nothing wrong, or no decoder to ask.
static const char *decoding_problem(const void *bytes, size_t size)
{
#if WITH_APP
    kith_picture picture = {0};
    const char *problem = kith_picture_decode(NULL, bytes, size, &picture);
    kith_picture_free(NULL, &picture);
    return problem;
#else
    (void)bytes, (void)size;
    return NULL;
#endif
}

static void check_material(const kith_model *model, const kith_material *material, kith_index *seen,
                           kith_report *report)
{
    const kith_texture *textures[] = {material->color_texture, material->metallic_roughness_texture,
                                      material->normal_texture, material->occlusion_texture,
                                      material->emissive_texture};
    for (int i = 0; i < KITH_COUNT_OF(textures); i++) {
        const kith_texture *texture = textures[i];
        // Reading the model has warned of one with no bytes.
        if (!texture || !texture->bytes ||
            !kith_index_add_unique(
                NULL, seen, kith_hash_bytes((const void *)&texture->bytes, sizeof(void *), 0)))
            continue;
        const char *problem = decoding_problem(texture->bytes, texture->size);
        if (problem)
            kith_warn(report, KITH_ERROR_DAMAGED, &(kith_origin){.file = model->path},
                      "texture \"%s\": %s", texture->name, problem);
    }
}

void check_model_images(const kith_model *model, kith_report *report)
{
    kith_index seen = {0};
    for (int i = 0; i < model->mesh_count; i++)
        for (int part = 0; part < model->meshes[i].part_count; part++)
            if (model->meshes[i].parts[part].material)
                check_material(model, model->meshes[i].parts[part].material, &seen, report);
    kith_index_free(NULL, &seen);
}

void check_class_images(kith_sim *sim)
{
    const kith_mesh_cache *cache = kith_scene_mesh_cache(kith_scene_of(sim));
    for (const kith_asset *asset = cache ? cache->assets.assets : NULL; asset; asset = asset->next)
        check_model_images(&asset->model, kith_sim_report(sim));
}

static void check_sprite(const kith_arcade *arcade, const kith_value *name, kith_index *seen)
{
    if (!name || name->kind != KITH_VALUE_STRING ||
        !kith_index_add_unique(NULL, seen, kith_hash_text(name->as.string, 0)))
        return;
    kith_report finding = {0};
    kith_buffer bytes = {0};
    const char *path;
    kith_status status =
        kith_resolve_asset(kith_sim_scratch(arcade->sim), arcade->scene->asset_root,
                           arcade->scene->folder, name->as.string, NULL, &path, &finding);
    if (status == KITH_OK)
        status = kith_read_file(path, LARGEST_IMAGE_FILE, NULL, &bytes, &finding);
    const char *problem = status == KITH_OK ? decoding_problem(bytes.data, bytes.size)
                                            : kith_problem_text(&finding.last_error);
    if (problem)
        kith_warn(kith_sim_report(arcade->sim), status ? status : KITH_ERROR_DAMAGED, name->origin,
                  "sprite \"%.200s\": %s", name->as.string, problem);
    kith_buffer_free(&bytes);
}

// Templates, layouts and overrides can each give them, at any depth.
static void find_sprites(const kith_arcade *arcade, const kith_value *value, kith_index *seen)
{
    const kith_value *frames = kith_value_find(kith_value_find(value, "anim"), "frames");
    check_sprite(arcade, kith_value_find(kith_value_find(value, "sprite"), "texture"), seen);
    for (int i = 0; kith_value_at(frames, i); i++)
        check_sprite(arcade, kith_value_at(frames, i), seen);
    for (int i = 0; kith_value_at(value, i); i++)
        find_sprites(arcade, kith_value_at(value, i), seen);
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++)
        find_sprites(arcade, &value->as.members[i].value, seen);
}

void check_sprites(kith_sim *sim)
{
    const kith_arcade *arcade = kith_arcade_of(sim);
    kith_index seen = {0};
    if (arcade && arcade->scene->folder) find_sprites(arcade, &arcade->scene->data, &seen);
    kith_index_free(NULL, &seen);
}
