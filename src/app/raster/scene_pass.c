// Drawing the scene: the shadow map, then solid things by model, the sky, and blended things.
#include "app/raster/gl.h"

#include <math.h>

typedef struct pass {
    kith_raster *raster;
    kith_render_scene *render_scene;
    bool for_shadow;
} pass;

static GLuint use_material(const pass *self, const kith_drawn_part *part)
{
    const kith_material *material = part->material;
    int maps = 0, second_uvs = 0;
    for (int i = 0; i < KITH_MAP_COUNT; i++) {
        maps |= (part->maps[i] != NULL) << i;
        second_uvs |= (part->maps[i] && part->maps[i]->second_uvs) << i;
    }
    bool masked = material->alpha_mode == KITH_ALPHA_MASK;
    int kind = self->for_shadow ? (masked ? KITH_PROGRAM_MASKED_SHADOW : KITH_PROGRAM_SHADOW)
                                : (maps || masked ? KITH_PROGRAM_TEXTURED : KITH_PROGRAM_PLAIN);
    GLuint program = self->raster->programs[kind];
    glUseProgram(program);
    (material->double_sided || self->for_shadow ? glDisable : glEnable)(GL_CULL_FACE);
    if (kind == KITH_PROGRAM_SHADOW) return program;

    bool pbr = material->shading == KITH_SHADING_PBR;
    kith_bind_maps(part);
    glUniform2i(UNIFORM(program, "mapBits"), maps, second_uvs);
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
    return program;
}

static void use_rig(GLuint program, const kith_drawable *item, int number)
{
    const kith_mesh_rig *rig = kith_drawable_deformed(item) ? item->posed->rig : NULL;
    int sets = 0;
    while (rig && sets < KITH_INFLUENCE_SETS && rig->parts[number].influences[sets]) sets++;
    glUniform4i(UNIFORM(program, "rig"), sets, rig ? rig->joint_count : 0,
                rig ? rig->target_count : 0, item->model->tree.mesh->parts[number].vertex_count);
}

static const kith_drawable *listed_item(const pass *self, int place)
{
    return &self->render_scene->items.items[self->raster->list.items[place]];
}

// Draws one part of each item in a range of the list, which are all of one group.
static bool draw_part(const pass *self, int number, int first, int end)
{
    kith_raster *raster = self->raster;
    const kith_drawable *item = listed_item(self, first);
    const kith_drawn_part *part = &item->model->parts[number];
    int triangles = item->model->tree.mesh->parts[number].triangle_count;
    if (!kith_bind_part(raster, item, number)) return false;
    use_rig(use_material(self, part), item, number);
    glFrontFace(item->mirrored ? GL_CW : GL_CCW);
    glBindBuffer(GL_ARRAY_BUFFER, raster->list_buffer);
    glVertexAttribIPointer(KITH_ATTRIBUTE_ITEM, 1, GL_UNSIGNED_INT, 0,
                           kith_gl_offset(sizeof(uint32_t) * (size_t)first));
    // The far side of a glass must be blended before its near side.
    bool twice = first >= raster->solid.count && part->material->double_sided;
    if (twice) glEnable(GL_CULL_FACE);
    for (int left = twice ? 2 : 1; left > 0; left--) {
        glCullFace(left == 2 ? GL_FRONT : GL_BACK);
        glDrawElementsInstanced(GL_TRIANGLES, 3 * triangles, GL_UNSIGNED_INT, NULL, end - first);
        raster->counters->draw_calls++;
    }
    if (!self->for_shadow) raster->counters->triangles += (int64_t)triangles * (end - first);
    return true;
}

static bool draw_solid(const pass *self)
{
    int count = self->raster->solid.count;
    for (int first = 0, end = 0; first < count; first = end) {
        const kith_drawable *item = listed_item(self, first);
        while (end < count && kith_group_of(listed_item(self, end)) == kith_group_of(item)) end++;
        for (int i = 0; i < item->model->part_count; i++)
            if (item->model->parts[i].material->alpha_mode != KITH_ALPHA_BLEND &&
                !draw_part(self, i, first, end))
                return false;
    }
    return true;
}

static bool draw_blended(const pass *self)
{
    const kith_blended_part *blended = self->raster->blended.items;
    int count = self->raster->blended.count, offset = self->raster->solid.count;
    for (int first = 0, end = 0; first < count; first = end) {
        int group = kith_group_of(listed_item(self, offset + first));
        while (end < count && blended[end].part == blended[first].part &&
               kith_group_of(listed_item(self, offset + end)) == group)
            end++;
        if (!draw_part(self, blended[first].part, offset + first, offset + end)) return false;
    }
    return true;
}

static bool draw_shadows(kith_raster *raster, kith_render_scene *render_scene,
                         const kith_mat4 *to_shadow)
{
    pass self = {raster, render_scene, true};
    glBindFramebuffer(GL_FRAMEBUFFER, raster->shadow_target);
    glViewport(0, 0, raster->shadow_size, raster->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int i = KITH_PROGRAM_SHADOW; i <= KITH_PROGRAM_MASKED_SHADOW; i++) {
        glUseProgram(raster->programs[i]);
        glUniformMatrix4fv(UNIFORM(raster->programs[i], "toClip"), 1, GL_FALSE, to_shadow->m);
    }
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    bool drawn = kith_list_items(raster, render_scene, to_shadow, NULL) && draw_solid(&self);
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
    kith_vec3 back =
        kith_quat_rotate(kith_quat_normalize(view->camera.rotation), (kith_vec3){0, 0, 1});
    glUniform4f(UNIFORM(program, "toViewer"), back.x, back.y, back.z,
                view->camera.projection == KITH_ORTHOGRAPHIC);
    glUniform3f(UNIFORM(program, "toSun"), -sun.x, -sun.y, -sun.z);
    glUniform1f(UNIFORM(program, "exposure"), air->exposure);
    glUniform1f(UNIFORM(program, "ambient"), air->ambient);
    glUniform1f(UNIFORM(program, "fogDensity"),
                air->fog_distance > 0 ? 1 / (air->fog_distance * air->fog_distance) : 0);
    glUniform1i(UNIFORM(program, "lampCount"), view->lamp_count);
    glUniform4fv(UNIFORM(program, "lamps"), 4 * KITH_MAX_LAMPS,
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
    if (!kith_upload_poses(raster, render_scene) || !kith_upload_instances(raster, render_scene))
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
    // The shaders give linear light, which is blended as it is and then stored as sRGB.
    glEnable(GL_FRAMEBUFFER_SRGB);
    bool drawn =
        kith_list_items(raster, render_scene, &to_clip, &view->camera) && draw_solid(&self);
    draw_sky(raster, view);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    drawn = drawn && draw_blended(&self);
    glDepthMask(GL_TRUE);
    glDisable(GL_FRAMEBUFFER_SRGB);
    return drawn;
}
