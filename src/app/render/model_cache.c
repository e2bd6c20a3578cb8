#include "app/render/model_cache.h"

static const kith_material default_material = {
    .name = "", .color = {0.8F, 0.8F, 0.8F}, .alpha = 1, .roughness = 1, .alpha_cutoff = 0.5F};

static uint64_t hash_of(const kith_mesh *mesh)
{
    return kith_hash_bytes((const void *)&mesh, sizeof mesh, 0);
}

// A file that is missing was warned of as the model was read.
static kith_drawn_texture *acquire_texture(kith_models *models, const kith_texture *texture)
{
    if (!texture || !texture->bytes) return NULL;
    for (int i = 0; i < models->textures.count; i++) {
        if (models->textures.items[i]->bytes != texture->bytes) continue;
        models->textures.items[i]->references++;
        return models->textures.items[i];
    }
    kith_drawn_texture *made = kith_allocate_zeroed(models->allocator, sizeof *made);
    if (!made || !KITH_PUSH(models->allocator, &models->textures, made)) {
        kith_free(models->allocator, made);
        return NULL;
    }
    *made = (kith_drawn_texture){.bytes = texture->bytes, .references = 1};
    const char *problem =
        kith_picture_decode(models->allocator, texture->bytes, texture->size, &made->picture);
    if (problem)
        kith_warn(models->report, KITH_ERROR_DAMAGED, NULL,
                  "texture \"%s\": %s; drawing without it", texture->name ? texture->name : "",
                  problem);
    return made;
}

static void fill_part(kith_models *models, const kith_mesh_part *source, kith_drawn_part *part)
{
    const kith_material *material = source->material ? source->material : &default_material;
    const kith_texture *maps[] = {material->color_texture, material->metallic_roughness_texture,
                                  material->normal_texture, material->occlusion_texture,
                                  material->emissive_texture};
    part->material = material;
    for (int i = 0; source->uvs && i < KITH_MAP_COUNT; i++) {
        part->textures[i] = acquire_texture(models, maps[i]);
        if (part->textures[i] && part->textures[i]->picture.pixels) part->maps[i] = maps[i];
    }
}

kith_drawn_model *kith_acquire_model(kith_models *models, const kith_mesh *mesh)
{
    for (kith_probe probe = kith_probe_for(&models->by_mesh, hash_of(mesh));
         kith_probe_next(&probe);) {
        kith_drawn_model *model = models->models.items[probe.number];
        if (model->tree.mesh != mesh) continue;
        model->references++;
        return model;
    }
    int number = models->models.count;
    kith_drawn_model *model = kith_allocate_zeroed(
        models->allocator, sizeof *model + sizeof *model->parts * (size_t)mesh->part_count);
    if (!model || !kith_index_reserve(models->allocator, &models->by_mesh, number + 1) ||
        !KITH_PUSH(models->allocator, &models->models, model)) {
        kith_free(models->allocator, model);
        return NULL;
    }
    kith_index_insert(&models->by_mesh, hash_of(mesh), (uint32_t)number);
    *model = (kith_drawn_model){
        .tree.mesh = mesh,
        .references = 1,
        .number = number,
        .centre = kith_vec3_scale(kith_vec3_add(mesh->low, mesh->high), 0.5F),
        .radius = kith_vec3_distance(mesh->low, mesh->high) / 2,
        .part_count = mesh->part_count,
    };
    for (int i = 0; i < mesh->part_count; i++) {
        fill_part(models, &mesh->parts[i], &model->parts[i]);
        model->blended |= model->parts[i].material->alpha_mode == KITH_ALPHA_BLEND;
    }
    return model;
}

void kith_release_model(kith_models *models, kith_drawn_model *model)
{
    if (model && --model->references == 0) models->has_unused = true;
}

static void free_model(kith_models *models, kith_drawn_model *model)
{
    for (int i = 0; i < model->part_count; i++) {
        models->forget_part(&model->parts[i]);
        for (int map = 0; map < KITH_MAP_COUNT; map++)
            if (model->parts[i].textures[map]) model->parts[i].textures[map]->references--;
    }
    kith_bvh_free(models->allocator, &model->tree.triangles);
    kith_free(models->allocator, model);
}

void kith_sweep_models(kith_models *models)
{
    if (!models->has_unused) return;
    models->has_unused = false;
    kith_index_clear(&models->by_mesh);
    int kept = 0;
    for (int i = 0; i < models->models.count; i++) {
        kith_drawn_model *model = models->models.items[i];
        if (model->references == 0) {
            free_model(models, model);
            continue;
        }
        kith_index_insert(&models->by_mesh, hash_of(model->tree.mesh), (uint32_t)kept);
        model->number = kept;
        models->models.items[kept++] = model;
    }
    models->models.count = kept;

    for (int i = models->textures.count; i-- > 0;) {
        kith_drawn_texture *texture = models->textures.items[i];
        if (texture->references > 0) continue;
        models->forget_texture(texture->gl_texture);
        kith_picture_free(models->allocator, &texture->picture);
        kith_free(models->allocator, texture);
        models->textures.items[i] = models->textures.items[--models->textures.count];
    }
}

void kith_free_models(kith_models *models)
{
    for (int i = 0; i < models->models.count; i++) models->models.items[i]->references = 0;
    models->has_unused = true;
    kith_sweep_models(models);
    kith_free(models->allocator, (void *)models->models.items);
    kith_free(models->allocator, (void *)models->textures.items);
    kith_index_free(models->allocator, &models->by_mesh);
}
