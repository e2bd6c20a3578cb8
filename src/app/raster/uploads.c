// Giving the GPU meshes, textures and instances.
#include "app/raster/gl.h"

typedef struct vertex {
    kith_vec3 position, normal;
    kith_vec2 uv;
    kith_color color;
} vertex;

bool kith_upload_part(const kith_raster *raster, const kith_mesh_part *source,
                      kith_drawn_part *part)
{
    if (part->gl_array) return true;
    size_t size = sizeof(vertex) * (size_t)source->vertex_count;
    vertex *vertices = kith_resize(raster->allocator, NULL, size + 1);
    if (!vertices) return false;
    for (int i = 0; i < source->vertex_count; i++)
        vertices[i] = (vertex){source->positions[i],
                               source->normals ? source->normals[i] : (kith_vec3){0, 0, 0},
                               source->uvs ? source->uvs[i] : (kith_vec2){0, 0},
                               source->colors ? source->colors[i] : (kith_color){1, 1, 1}};
    glGenVertexArrays(1, &part->gl_array);
    glGenBuffers(2, part->gl_buffers);
    glBindVertexArray(part->gl_array);
    glBindBuffer(GL_ARRAY_BUFFER, part->gl_buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, part->gl_buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)(3 * sizeof(uint32_t)) * source->triangle_count, source->indices,
                 GL_STATIC_DRAW);
    kith_free(raster->allocator, vertices);

    const size_t offsets[] = {offsetof(vertex, position), offsetof(vertex, normal),
                              offsetof(vertex, uv), offsetof(vertex, color)};
    for (GLuint i = 0; i < 4; i++)
        glVertexAttribPointer(i, i == 2 ? 2 : 3, GL_FLOAT, GL_FALSE, sizeof(vertex),
                              kith_gl_offset(offsets[i]));
    for (GLuint i = 0; i < 5; i++) glEnableVertexAttribArray(i);
    glVertexAttribDivisor(4, 1);
    return true;
}

void kith_raster_forget_part(kith_drawn_part *part)
{
    if (!part->gl_array) return;
    glDeleteVertexArrays(1, &part->gl_array);
    glDeleteBuffers(2, part->gl_buffers);
}

void kith_raster_forget_texture(uint32_t texture)
{
    if (texture) glDeleteTextures(1, &texture);
}

void kith_bind_maps(const kith_drawn_part *part)
{
    static const GLint wraps[] = {[KITH_WRAP_REPEAT] = GL_REPEAT,
                                  [KITH_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [KITH_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    for (int i = 0; i < KITH_MAP_COUNT; i++) {
        if (!part->maps[i]) continue;
        kith_drawn_texture *texture = part->textures[i];
        bool fresh = !texture->gl_texture;
        if (fresh) glGenTextures(1, &texture->gl_texture);
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, texture->gl_texture);
        if (fresh) {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture->picture.width,
                         texture->picture.height, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8,
                         texture->picture.pixels);
            glGenerateMipmap(GL_TEXTURE_2D);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        part->maps[i]->nearest ? GL_NEAREST : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[part->maps[i]->wrap_u]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[part->maps[i]->wrap_v]);
    }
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
