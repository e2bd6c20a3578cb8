// Giving the GPU textures, poses and instances.
#include "app/raster/gl.h"

enum { MAX_POSE_TEXELS = 1 << 24 }; // as far as a float counts

void kith_raster_forget_texture(uint32_t texture)
{
    if (texture) glDeleteTextures(1, &texture);
}

void kith_bind_maps(const kith_drawn_part *part)
{
    static const GLint wraps[] = {[KITH_WRAP_REPEAT] = GL_REPEAT,
                                  [KITH_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [KITH_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint filters[][2] = {
        [KITH_MIPMAPS_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [KITH_MIPMAPS_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [KITH_MIPMAPS_NONE] = {GL_LINEAR, GL_NEAREST}};
    for (int i = 0; i < KITH_MAP_COUNT; i++) {
        if (!part->maps[i]) continue;
        kith_drawn_texture *texture = part->textures[i];
        bool fresh = !texture->gl_texture;
        if (fresh) glGenTextures(1, &texture->gl_texture);
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, texture->gl_texture);
        if (fresh) {
            glTexImage2D(GL_TEXTURE_2D, 0, texture->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                         texture->picture.width, texture->picture.height, 0, GL_RGBA,
                         GL_UNSIGNED_INT_8_8_8_8, texture->picture.pixels);
            glGenerateMipmap(GL_TEXTURE_2D);
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                        filters[part->maps[i]->mipmaps][part->maps[i]->nearest_minified]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        part->maps[i]->nearest ? GL_NEAREST : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[part->maps[i]->wrap_u]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[part->maps[i]->wrap_v]);
    }
}

// A pose is the three rows of each joint's matrix, and then the morph weights, four to a texel.
static bool pack_pose(kith_raster *raster, kith_drawable *item)
{
    const kith_posed_part *posed = item->posed;
    int joints = posed->rig->joint_count, targets = posed->rig->target_count;
    int size = 12 * joints + (targets + 3) / 4 * 4;
    int texel = raster->poses.count / 4;
    if (texel > MAX_POSE_TEXELS ||
        !KITH_RESERVE(raster->allocator, &raster->poses, raster->poses.count + size + 1))
        return false;
    item->changed |= item->instance.pose != (float)texel;
    item->instance.pose = (float)texel;
    float *next = raster->poses.items + raster->poses.count;
    raster->poses.count += size;
    for (int joint = 0; joint < joints; joint++)
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                *next++ = posed->palette ? posed->palette[joint].m[4 * column + row]
                                         : (float)(row == column);
    for (int i = 0; i < size - 12 * joints; i++) next[i] = i < targets ? posed->weights[i] : 0;
    return true;
}

bool kith_upload_poses(kith_raster *raster, kith_render_scene *render_scene)
{
    if (!render_scene->poses_changed) return true;
    raster->poses.count = 0;
    for (int i = render_scene->node_count; i < kith_lasting_items(render_scene); i++) {
        kith_drawable *item = &render_scene->items.items[i];
        if (kith_drawable_deformed(item) && !pack_pose(raster, item)) return false;
    }
    glBindBuffer(GL_TEXTURE_BUFFER, raster->pose_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)sizeof(float) * raster->poses.count,
                 raster->poses.items, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + KITH_UNIT_POSES);
    glBindTexture(GL_TEXTURE_BUFFER, raster->pose_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, raster->pose_buffer);
    render_scene->poses_changed = false;
    return true;
}

// Each run of items that have changed is one upload.
bool kith_upload_instances(kith_raster *raster, kith_render_scene *render_scene)
{
    kith_drawable *items = render_scene->items.items;
    int count = render_scene->items.count;
    if (!KITH_RESERVE(raster->allocator, &raster->uploads, count)) return false;
    glBindBuffer(GL_TEXTURE_BUFFER, raster->instance_buffer);
    bool grown = count > raster->instance_capacity;
    if (grown) {
        raster->instance_capacity = 2 * count;
        glBufferData(GL_TEXTURE_BUFFER,
                     (GLsizeiptr)sizeof(kith_instance) * raster->instance_capacity, NULL,
                     GL_DYNAMIC_DRAW);
    }
    glActiveTexture(GL_TEXTURE0 + KITH_UNIT_INSTANCES);
    glBindTexture(GL_TEXTURE_BUFFER, raster->instance_texture);
    if (grown) glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, raster->instance_buffer);

    for (int i = 0; i < count; i++) {
        int run = 0;
        for (; i < count && (grown || items[i].changed); i++) {
            raster->uploads.items[run++] = items[i].instance;
            items[i].changed = false;
        }
        if (run == 0) continue;
        glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)sizeof(kith_instance) * (i - run),
                        (GLsizeiptr)sizeof(kith_instance) * run, raster->uploads.items);
        raster->counters->transforms_uploaded += run;
    }
    return true;
}
