#include "app/render/model_cache.h"

static const kith_material default_material = {
    .name = "", .color = {0.8F, 0.8F, 0.8F}, .alpha = 1, .roughness = 1, .alpha_cutoff = 0.5F};

static uint64_t hash_of(const kith_mesh *mesh)
{
    return kith_hash_bytes((const void *)&mesh, sizeof mesh, 0);
}

// A file that is missing was warned of as the model was read.
static kith_drawn_texture *acquire_texture(kith_models *models, const kith_texture *texture,
                                           bool srgb)
{
    if (!texture->bytes) return NULL;
    for (int i = 0; i < models->textures.count; i++) {
        kith_drawn_texture *known = models->textures.items[i];
        if (known->bytes != texture->bytes || known->srgb != srgb) continue;
        known->references++;
        return known;
    }
    kith_drawn_texture *made = kith_allocate_zeroed(models->allocator, sizeof *made);
    if (!made || !KITH_PUSH(models->allocator, &models->textures, made)) {
        kith_free(models->allocator, made);
        return NULL;
    }
    *made = (kith_drawn_texture){.bytes = texture->bytes, .srgb = srgb, .references = 1};
    const char *problem =
        kith_picture_decode(models->allocator, texture->bytes, texture->size, &made->picture);
    if (problem)
        kith_warn(models->report, KITH_ERROR_DAMAGED, NULL,
                  "texture \"%s\": %s; drawing without it", texture->name ? texture->name : "",
                  problem);
    return made;
}

static kith_vec3 centre_of(const kith_mesh_part *source)
{
    kith_box box = kith_empty_box();
    for (int i = 0; i < 3 * source->triangle_count; i++) {
        kith_vec3 corner = source->positions[source->indices[i]];
        box = kith_box_union(box, (kith_box){corner, corner});
    }
    return source->triangle_count > 0 ? kith_box_centre(box) : (kith_vec3){0, 0, 0};
}

static void fill_part(kith_models *models, const kith_mesh_part *source, kith_drawn_part *part)
{
    const kith_material *material = source->material ? source->material : &default_material;
    const kith_texture *maps[] = {material->color_texture, material->metallic_roughness_texture,
                                  material->normal_texture, material->occlusion_texture,
                                  material->emissive_texture};
    part->material = material;
    part->centre = centre_of(source);
    for (int i = 0; i < KITH_MAP_COUNT; i++) {
        if (!maps[i] || !(maps[i]->second_uvs ? source->second_uvs : source->uvs)) continue;
        part->textures[i] =
            acquire_texture(models, maps[i], i == KITH_MAP_COLOR || i == KITH_MAP_EMISSIVE);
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
        .part_count = mesh->part_count,
    };
    for (int i = 0; i < mesh->part_count; i++) {
        fill_part(models, &mesh->parts[i], &model->parts[i]);
        kith_alpha_mode mode = model->parts[i].material->alpha_mode;
        model->solid |= mode != KITH_ALPHA_BLEND;
        model->blended |= mode == KITH_ALPHA_BLEND;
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
        for (int level = 0; level < KITH_MAX_MIPMAPS; level++)
            kith_picture_free(models->allocator, &texture->mipmaps[level]);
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
