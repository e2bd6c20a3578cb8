// Drawing the stage: the shadow map, then solid things by model, the sky, and blended things.
#include "app/raster/gl.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct pass {
    kith_raster *raster;
    kith_render_scene *render_scene;
    bool for_shadow;
} pass;

static bool is_blended(const kith_drawable *item)
{
    return item->instance.opacity < 1 || item->model->blended;
}

static int group_of(const kith_drawable *item)
{
    return 2 * item->model->number + item->mirrored;
}

static bool in_view(vec4 planes[6], const kith_drawable *item)
{
    for (int i = 0; i < 6; i++)
        if (planes[i][0] * item->centre.x + planes[i][1] * item->centre.y +
                planes[i][2] * item->centre.z + planes[i][3] <
            -item->radius)
            return false;
    return true;
}

static int compare_listed(const void *first, const void *second)
{
    const kith_listed *a = first;
    const kith_listed *b = second;
    return a->key != b->key ? (a->key < b->key ? 1 : -1) : (int)a->item - (int)b->item;
}

// Fills `list` with the solid items in view, by group, then the blended ones from far to near.
// Returns how many are solid.
static int list_items(const pass *self, const kith_mat4 *to_clip, kith_vec3 eye)
{
    kith_raster *raster = self->raster;
    const kith_drawable *items = self->render_scene->items.items;
    int groups = 2 * self->render_scene->models.models.count;
    int *starts = memset(raster->starts.items, 0, sizeof(int) * (size_t)(groups + 1));
    kith_listed *solid = raster->listed.items;
    kith_listed *const end = solid + self->render_scene->items.count;
    kith_listed *blended = end;
    mat4 matrix;
    vec4 planes[6];
    memcpy(matrix, to_clip->m, sizeof matrix);
    glm_frustum_planes(matrix, planes);

    int count = 0;
    for (int i = 0; i < self->render_scene->items.count; i++) {
        const kith_drawable *item = &items[i];
        if (!kith_drawable_shown(item)) continue;
        if (!in_view(planes, item)) {
            raster->counters->culled += !self->for_shadow;
        } else if (!is_blended(item)) {
            solid[count++].item = (uint32_t)i;
            starts[group_of(item) + 1]++;
        } else if (!self->for_shadow) {
            *--blended = (kith_listed){kith_vec3_distance(item->centre, eye), (uint32_t)i};
        }
    }
    for (int i = 0; i < groups; i++) starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++)
        raster->list.items[starts[group_of(&items[solid[i].item])]++] = solid[i].item;
    qsort(blended, (size_t)(end - blended), sizeof *blended, compare_listed);
    for (raster->list.count = count; blended < end; blended++)
        raster->list.items[raster->list.count++] = blended->item;
    glBindBuffer(GL_ARRAY_BUFFER, raster->list_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof(uint32_t) * raster->list.count,
                 raster->list.items, GL_STREAM_DRAW);
    return count;
}

static void use_material(const kith_raster *raster, const kith_drawn_part *part)
{
    const kith_material *material = part->material;
    int maps = 0;
    for (int i = 0; i < KITH_MAP_COUNT; i++) maps |= (part->maps[i] != NULL) << i;
    bool textured = maps || material->alpha_mode == KITH_ALPHA_MASK;
    GLuint program = raster->programs[textured ? KITH_PROGRAM_TEXTURED : KITH_PROGRAM_PLAIN];
    bool pbr = material->shading == KITH_SHADING_PBR;
    glUseProgram(program);
    kith_bind_maps(part);
    glUniform1i(UNIFORM(program, "hasMaps"), maps);
    glUniform1i(UNIFORM(program, "alphaMode"), (GLint)material->alpha_mode);
    glUniform4f(UNIFORM(program, "base"), material->color.r, material->color.g, material->color.b,
                material->alpha);
    glUniform4f(UNIFORM(program, "finish"), pbr ? material->metallic : 0,
                pbr ? material->roughness : 0.65F, material->alpha_cutoff,
                material->shading == KITH_SHADING_UNLIT);
    glUniform3f(UNIFORM(program, "emissive"), material->emissive.r, material->emissive.g,
                material->emissive.b);
    glUniform2f(UNIFORM(program, "strengths"), material->normal_scale,
                material->occlusion_strength);
    (material->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
}

// Neighbours in the list that share a group are one call for each part.
static bool draw_range(const pass *self, int first, int end)
{
    kith_raster *raster = self->raster;
    const kith_drawable *items = self->render_scene->items.items;
    for (int next = first; first < end; first = next) {
        const kith_drawable *item = &items[raster->list.items[first]];
        while (next < end && group_of(&items[raster->list.items[next]]) == group_of(item)) next++;
        glFrontFace(item->mirrored ? GL_CW : GL_CCW);
        for (int i = 0; i < item->model->part_count; i++) {
            const kith_mesh_part *source = &item->model->tree.mesh->parts[i];
            kith_drawn_part *part = &item->model->parts[i];
            if (!kith_upload_part(raster, source, part)) return false;
            if (!self->for_shadow) use_material(raster, part);
            glBindVertexArray(part->gl_array);
            glBindBuffer(GL_ARRAY_BUFFER, raster->list_buffer);
            glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, 0,
                                   kith_gl_offset(sizeof(uint32_t) * (size_t)first));
            glDrawElementsInstanced(GL_TRIANGLES, 3 * source->triangle_count, GL_UNSIGNED_INT, NULL,
                                    next - first);
            raster->counters->draw_calls++;
            if (!self->for_shadow)
                raster->counters->triangles += (int64_t)source->triangle_count * (next - first);
        }
    }
    return true;
}

static bool draw_shadows(kith_raster *raster, kith_render_scene *render_scene,
                         const kith_mat4 *to_shadow)
{
    pass self = {raster, render_scene, true};
    GLuint program = raster->programs[KITH_PROGRAM_SHADOW];
    glBindFramebuffer(GL_FRAMEBUFFER, raster->shadow_target);
    glViewport(0, 0, raster->shadow_size, raster->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    glUniformMatrix4fv(UNIFORM(program, "toClip"), 1, GL_FALSE, to_shadow->m);
    glDisable(GL_CULL_FACE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    bool drawn = draw_range(&self, 0, list_items(&self, to_shadow, (kith_vec3){0, 0, 0}));
    glDisable(GL_POLYGON_OFFSET_FILL);
    return drawn;
}

static void set_color(GLuint program, const char *name, kith_color color)
{
    glUniform3f(UNIFORM(program, name), color.r, color.g, color.b);
}

static void set_view(GLuint program, const kith_view3d *view)
{
    const kith_atmosphere *air = &view->atmosphere;
    kith_vec3 eye = view->camera.position;
    kith_vec3 sun = air->sun_direction;
    glUseProgram(program);
    set_color(program, "sky", air->sky);
    set_color(program, "horizon", air->horizon);
    set_color(program, "ground", air->ground);
    set_color(program, "sun", air->sun_color);
    glUniform3f(UNIFORM(program, "eye"), eye.x, eye.y, eye.z);
    glUniform3f(UNIFORM(program, "toSun"), -sun.x, -sun.y, -sun.z);
    glUniform1f(UNIFORM(program, "exposure"), air->exposure);
    glUniform1f(UNIFORM(program, "ambient"), air->ambient);
    glUniform1f(UNIFORM(program, "fogDensity"),
                air->fog_distance > 0 ? 1 / (air->fog_distance * air->fog_distance) : 0);
    glUniform1i(UNIFORM(program, "lampCount"), view->lamp_count);
    glUniform4fv(UNIFORM(program, "lamps"), 3 * KITH_MAX_LAMPS,
                 (const float *)(const void *)view->lamps);
}

// One triangle covers the screen, at the far plane.
static void draw_sky(kith_raster *raster, const kith_view3d *view)
{
    const kith_camera *camera = &view->camera;
    float up = camera->projection == KITH_PERSPECTIVE ? tanf(camera->vertical_fov / 2) : 0;
    float across = up * (float)view->width / (float)view->height;
    kith_vec3 corners[3] = {{-across, -up, -1}, {3 * across, -up, -1}, {-across, 3 * up, -1}};
    for (int i = 0; i < 3; i++)
        corners[i] = kith_quat_rotate(kith_quat_normalize(camera->rotation), corners[i]);
    GLuint program = raster->programs[KITH_PROGRAM_SKY];
    set_view(program, view);
    glUniform3fv(UNIFORM(program, "corners"), 3, (const float *)(const void *)corners);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(raster->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    raster->counters->draw_calls++;
}

bool kith_draw_scene(kith_raster *raster, kith_render_scene *render_scene, const kith_view3d *view)
{
    const kith_allocator *allocator = raster->allocator;
    if (!KITH_RESERVE(allocator, &raster->listed, render_scene->items.count + 1) ||
        !KITH_RESERVE(allocator, &raster->list, render_scene->items.count + 1) ||
        !KITH_RESERVE(allocator, &raster->starts, 2 * render_scene->models.models.count + 1) ||
        !kith_upload_instances(raster, render_scene))
        return false;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDisable(GL_BLEND);
    kith_mat4 to_shadow = {{0}};
    float texel = 0;
    if (kith_fit_shadow(render_scene, view, raster->shadow_size, &to_shadow, &texel) &&
        !draw_shadows(raster, render_scene, &to_shadow))
        return false;

    kith_mat4 to_clip = kith_camera_view_projection(
        &view->camera, (kith_vec2){(float)view->width, (float)view->height});
    for (int i = KITH_PROGRAM_PLAIN; i <= KITH_PROGRAM_TEXTURED; i++) {
        GLuint program = raster->programs[i];
        set_view(program, view);
        glUniformMatrix4fv(UNIFORM(program, "toClip"), 1, GL_FALSE, to_clip.m);
        glUniformMatrix4fv(UNIFORM(program, "toShadow"), 1, GL_FALSE, to_shadow.m);
        glUniform1f(UNIFORM(program, "shadowTexel"), texel);
        glUniform1f(UNIFORM(program, "shadowStep"), 0.4F / (float)raster->shadow_size);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, raster->target);
    glViewport(0, 0, view->width, view->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    pass self = {raster, render_scene, false};
    int solid = list_items(&self, &to_clip, view->camera.position);
    raster->counters->instances = raster->list.count;
    bool drawn = draw_range(&self, 0, solid);
    draw_sky(raster, view);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    drawn = drawn && draw_range(&self, solid, raster->list.count);
    glDepthMask(GL_TRUE);
    return drawn;
}
