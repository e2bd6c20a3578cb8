// The UI render module: meshes lie flat on the canvas, unlit, with x and y in pixels.
#include "app/canvas/canvas.h"
#include "app/render/frame_view.h"

static void draw_part(kith_canvas *canvas, const kith_drawable *item, int number)
{
    const kith_mesh_part *part = &item->model->tree.mesh->parts[number];
    const kith_material *material = item->model->parts[number].material;
    const kith_instance *look = &item->instance;
    kith_rgba color = kith_pack_rgba((const float[]){
        kith_encode_light(material->color.r * look->tint.r + material->emissive.r + look->glow.r),
        kith_encode_light(material->color.g * look->tint.g + material->emissive.g + look->glow.g),
        kith_encode_light(material->color.b * look->tint.b + material->emissive.b + look->glow.b),
        255 * material->alpha * look->opacity});
    if (!kith_canvas_reserve(canvas, -1, 3 * part->triangle_count, part->triangle_count)) return;
    for (int i = 0; i < part->triangle_count; i++) {
        int first = canvas->vertices.count;
        bool reaches = true;
        for (int j = 0; j < 3; j++) {
            int vertex = (int)part->indices[3 * i + j];
            kith_vec3 point = kith_drawable_deformed(item)
                                  ? kith_deform_vertex(item->posed, number, vertex, NULL)
                                  : part->positions[vertex];
            point = kith_mat4_point(&item->world, point);
            reaches &= kith_canvas_reaches((kith_vec2){point.x, point.y});
            kith_canvas_add_vertex(canvas, (kith_vec2){point.x, point.y}, color);
        }
        if (reaches) kith_canvas_add_triangle(canvas, first, first + 1, first + 2);
    }
}

void kith_draw_flat(kith_render_scene *render_scene, kith_canvas *canvas)
{
    for (int i = 0; i < render_scene->items.count; i++) {
        const kith_drawable *item = &render_scene->items.items[i];
        for (int part = 0; kith_drawable_shown(item) && part < item->model->part_count; part++)
            draw_part(canvas, item, part);
    }
}
