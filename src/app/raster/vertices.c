// Giving the GPU a mesh's vertices, with their joints and morph targets.
#include "app/raster/gl.h"

enum { VERTICES, INDICES, INFLUENCES, MORPHS }; // a part's buffers

typedef struct attribute {
    const void *items; // null if the part has none
    int width;
    float absent; // what each component then is
} attribute;

typedef struct attributes {
    attribute at[KITH_ATTRIBUTE_ITEM];
} attributes;

static attributes attributes_of(const kith_mesh_part *source)
{
    return (attributes){{
        [KITH_ATTRIBUTE_POSITION] = {source->positions, 3, 0},
        [KITH_ATTRIBUTE_NORMAL] = {source->normals, 3, 0},
        [KITH_ATTRIBUTE_UV] = {source->uvs, 2, 0},
        [KITH_ATTRIBUTE_SECOND_UV] = {source->second_uvs, 2, 0},
        [KITH_ATTRIBUTE_COLOR] = {source->colors, 3, 1},
        [KITH_ATTRIBUTE_ALPHA] = {source->alphas, 1, 1},
        [KITH_ATTRIBUTE_TANGENT] = {source->tangents, 4, 0},
    }};
}

// The arrays go into one buffer as they are, one after another.
static void upload_vertices(const kith_mesh_part *source, kith_drawn_part *part)
{
    const attributes all = attributes_of(source);
    size_t column = sizeof(float) * (size_t)source->vertex_count, size = 0;
    for (int i = 0; i < KITH_COUNT_OF(all.at); i++)
        if (all.at[i].items) size += column * (size_t)all.at[i].width;
    glGenVertexArrays(1, &part->gl_array);
    glGenBuffers(KITH_COUNT_OF(part->gl_buffers), part->gl_buffers);
    glBindVertexArray(part->gl_array);
    glBindBuffer(GL_ARRAY_BUFFER, part->gl_buffers[VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    size_t offset = 0;
    for (GLuint i = 0; i < KITH_ATTRIBUTE_ITEM; i++) {
        if (!all.at[i].items) continue;
        size = column * (size_t)all.at[i].width;
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, all.at[i].items);
        glVertexAttribPointer(i, all.at[i].width, GL_FLOAT, GL_FALSE, 0, kith_gl_offset(offset));
        glEnableVertexAttribArray(i);
        offset += size;
    }
    glEnableVertexAttribArray(KITH_ATTRIBUTE_ITEM);
    glVertexAttribDivisor(KITH_ATTRIBUTE_ITEM, 1);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, part->gl_buffers[INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)(3 * sizeof(uint32_t)) * source->triangle_count, source->indices,
                 GL_STATIC_DRAW);
}

static void upload_influences(const kith_part_rig *rig, int vertex_count, kith_drawn_part *part)
{
    const GLsizei stride = sizeof(kith_influence);
    size_t size = sizeof(kith_influence) * (size_t)vertex_count;
    GLuint sets = 0;
    while (sets < KITH_INFLUENCE_SETS && rig->influences[sets]) sets++;
    glBindBuffer(GL_ARRAY_BUFFER, part->gl_buffers[INFLUENCES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(size * sets), NULL, GL_STATIC_DRAW);
    for (GLuint set = 0; set < sets; set++) {
        GLuint joints = KITH_ATTRIBUTE_INFLUENCES + 2 * set;
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(size * set), (GLsizeiptr)size,
                        rig->influences[set]);
        glVertexAttribPointer(joints, 4, GL_UNSIGNED_SHORT, GL_FALSE, stride,
                              kith_gl_offset(size * set + offsetof(kith_influence, joints)));
        glVertexAttribPointer(joints + 1, 4, GL_FLOAT, GL_FALSE, stride,
                              kith_gl_offset(size * set + offsetof(kith_influence, weights)));
        glEnableVertexAttribArray(joints);
        glEnableVertexAttribArray(joints + 1);
    }
}

// Each target has two texels for each vertex: what it adds to the position, and to the normal.
static bool upload_morphs(const kith_raster *raster, const kith_mesh_part *source,
                          const kith_morph_target *targets, int target_count, kith_drawn_part *part)
{
    GLint most;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    if ((int64_t)source->vertex_count * 2 * target_count > most) return false;
    size_t size = sizeof(float[2][4]) * (size_t)source->vertex_count;
    float(*texels)[2][4] = kith_resize(raster->allocator, NULL, size);
    if (!texels) return false;
    glBindBuffer(GL_TEXTURE_BUFFER, part->gl_buffers[MORPHS]);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size * target_count, NULL, GL_STATIC_DRAW);
    for (int target = 0; target < target_count; target++) {
        const kith_vec3 *deltas[] = {targets[target].positions,
                                     source->normals ? targets[target].normals : NULL};
        memset(texels, 0, size);
        for (int kind = 0; kind < 2; kind++)
            for (int i = 0; deltas[kind] && i < source->vertex_count; i++)
                memcpy(texels[i][kind], &deltas[kind][i], sizeof(kith_vec3));
        glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)size * target, (GLsizeiptr)size, texels);
    }
    kith_free(raster->allocator, texels);
    glGenTextures(1, &part->gl_morphs);
    glActiveTexture(GL_TEXTURE0 + KITH_UNIT_MORPHS);
    glBindTexture(GL_TEXTURE_BUFFER, part->gl_morphs);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, part->gl_buffers[MORPHS]);
    return true;
}

bool kith_bind_part(const kith_raster *raster, const kith_drawable *item, int number)
{
    const kith_mesh_part *source = &item->model->tree.mesh->parts[number];
    kith_drawn_part *part = &item->model->parts[number];
    if (!part->gl_array) upload_vertices(source, part);
    glBindVertexArray(part->gl_array);
    // These belong to the context and not to the array, and a draw may leave them undefined.
    const attributes all = attributes_of(source);
    for (GLuint i = 0; i < KITH_ATTRIBUTE_ITEM; i++) {
        float value = all.at[i].absent;
        if (!all.at[i].items) glVertexAttrib4f(i, value, value, value, value);
    }
    if (!kith_drawable_deformed(item)) return true;

    const kith_mesh_rig *rig = item->posed->rig;
    if (!part->gl_rigged) {
        if (rig->target_count > 0 &&
            !upload_morphs(raster, source, rig->parts[number].targets, rig->target_count, part))
            return false;
        upload_influences(&rig->parts[number], source->vertex_count, part);
        part->gl_rigged = true;
    }
    glActiveTexture(GL_TEXTURE0 + KITH_UNIT_MORPHS);
    glBindTexture(GL_TEXTURE_BUFFER, part->gl_morphs);
    return true;
}

void kith_raster_forget_part(kith_drawn_part *part)
{
    if (!part->gl_array) return;
    glDeleteVertexArrays(1, &part->gl_array);
    glDeleteBuffers(KITH_COUNT_OF(part->gl_buffers), part->gl_buffers);
    kith_raster_forget_texture(part->gl_morphs);
}
