// Colliders as lines, for `debugCollider`.
#include "physics/form.h"
#include "scene/graph/nodes.h"

typedef struct tracer {
    kith_line_fn *line;
    void *user;
    kith_color color;
    kith_mat4 matrix;
} tracer;

static void trace_line(const tracer *self, kith_vec3 from, kith_vec3 to)
{
    self->line(self->user, kith_mat4_point(&self->matrix, from), kith_mat4_point(&self->matrix, to),
               self->color);
}

// From the end of `first`, through the end of `second`, for this many half turns.
static void trace_arc(const tracer *self, kith_vec3 centre, kith_vec3 first, kith_vec3 second,
                      int half_turns)
{
    enum { SEGMENTS = 12 };
    kith_vec3 from = kith_vec3_add(centre, first);
    for (int i = 1; i <= half_turns * SEGMENTS; i++) {
        float angle = KITH_PI * (float)i / SEGMENTS;
        kith_vec3 to =
            kith_vec3_add(centre, kith_vec3_add(kith_vec3_scale(first, kith_cos(angle)),
                                                kith_vec3_scale(second, kith_sin(angle))));
        trace_line(self, from, to);
        from = to;
    }
}

static void trace_round(const tracer *self, const kith_form *form)
{
    float radius = form->size.x / 2;
    bool capped = form->shape != kith_Shape_cylinder;
    float half = form->size.y / 2 - (capped ? radius : 0);
    const kith_vec3 across[2] = {{radius, 0, 0}, {0, 0, radius}};
    for (int side = -1; side <= 1; side += 2) {
        kith_vec3 centre = {0, (float)side * half, 0};
        trace_arc(self, centre, across[0], across[1], 2);
        for (int i = 0; i < 2; i++) {
            kith_vec3 rim = kith_vec3_scale(across[i], (float)side);
            trace_line(self, kith_vec3_add(rim, centre), kith_vec3_subtract(rim, centre));
            if (capped)
                trace_arc(self, centre, across[i], (kith_vec3){0, (float)side * radius, 0}, 1);
        }
    }
}

static kith_vec3 box_corner(kith_vec3 size, int bits)
{
    return (kith_vec3){size.x * (bits & 1 ? 0.5F : -0.5F), size.y * (bits & 2 ? 0.5F : -0.5F),
                       size.z * (bits & 4 ? 0.5F : -0.5F)};
}

static void trace_form(tracer *self, const kith_form *form, kith_transform placement)
{
    if (form->shape == kith_Shape_mesh) {
        placement.scale = form->scale;
        self->matrix = kith_mat4_from_transform(placement);
        for (int i = 0; form->mesh && i < form->mesh->part_count; i++) {
            const kith_mesh_part *part = &form->mesh->parts[i];
            for (int j = 0; j < 3 * part->triangle_count; j++)
                trace_line(self, part->positions[part->indices[j]],
                           part->positions[part->indices[j % 3 == 2 ? j - 2 : j + 1]]);
        }
        return;
    }
    kith_quat rotation = kith_quat_normalize(placement.rotation);
    self->matrix = kith_mat4_from_transform((kith_transform){
        kith_vec3_add(placement.position, kith_quat_rotate(rotation, form->offset)),
        kith_quat_multiply(rotation, form->turn),
        {1, 1, 1}});
    if (form->shape != kith_Shape_box) trace_round(self, form);
    for (int corner = 0; form->shape == kith_Shape_box && corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                trace_line(self, box_corner(form->size, corner),
                           box_corner(form->size, corner | bit));
}

// Whether the entity asks for its collider to be drawn, and in what colour.
static bool choose_color(kith_sim *sim, kith_entity entity, bool every, kith_color *color)
{
    *color = (kith_color){0.1F, 1, 0.1F};
    if (entity == KITH_NONE) return every;
    kith_value declared, undeclared = kith_undeclared_fields(sim, entity);
    const kith_value *wish = kith_value_find(&undeclared, "debugCollider");
    if (kith_composition_field(kith_composition_of(sim, entity), "debugCollider") >= 0 &&
        kith_get(sim, entity, "debugCollider", &declared) == KITH_OK)
        wish = &declared;
    if (!wish) return every;

    const kith_value *chosen = kith_value_find(wish, "color");
    float *parts[] = {&color->r, &color->g, &color->b};
    static const char *const keys[] = {"r", "g", "b"};
    for (int i = 0; chosen && i < 3; i++)
        *parts[i] = (float)kith_value_number(chosen->kind == KITH_VALUE_LIST
                                                 ? kith_value_at(chosen, i)
                                                 : kith_value_find(chosen, keys[i]),
                                             *parts[i]);
    return every || wish->kind == KITH_VALUE_MAP || kith_value_number(wish, 0) == 1 ||
           (wish->kind == KITH_VALUE_BOOL && wish->as.boolean);
}

void kith_trace_colliders(kith_sim *sim, bool every, kith_line_fn *line, void *user)
{
    kith_scene *scene = kith_scene_of(sim);
    if (!scene) return;
    tracer self = {.line = line, .user = user};
    kith_form form;
    for (int node = 0; node < scene->level_node_count; node++) {
        if (!scene->level->nodes[node].collider || !kith_node_present(scene, node) ||
            kith_Body_of(sim, scene->nodes.items[node].entity, NULL) ||
            !choose_color(sim, kith_node_owner(scene, node), every, &self.color))
            continue;
        kith_transform placement = kith_node_placement(scene, node);
        form = kith_level_form(scene, node, placement.scale);
        trace_form(&self, &form, placement);
    }
    const kith_query query = {.behavior = &kith_Body_behavior};
    kith_BodyView body;
    for (kith_entity entity = kith_first(sim, &query); entity;
         entity = kith_next(sim, &query, entity)) {
        if (!kith_Body_of(sim, entity, &body) || !choose_color(sim, entity, every, &self.color))
            continue;
        kith_transform placement = kith_body_placement(scene, body);
        if (kith_body_form(scene, body, placement.scale, &form) == KITH_OK)
            trace_form(&self, &form, placement);
    }
}
