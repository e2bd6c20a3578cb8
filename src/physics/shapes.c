// From an object's `shape` and `size`, and the meshes at and under its node, to its colliders.
#include "physics/world.h"
#include "scene/animation/animation.h"
#include "scene/animation/parts.h"
#include "scene/meshes/class_mesh.h"

typedef struct shaper {
    kith_physics *physics;
    kith_object *object;
    kith_collider **link;
    kith_placement frame; // the object's scale, at its origin
    // The meshes that it fits, and the box around them.
    int mesh_count;
    dbox bounds;
} shaper;

typedef void mesh_fn(shaper *self, const kith_mesh *mesh, const kith_placement *placement);

static dvec usable_size(dvec size)
{
    return v_min(v_max(v_abs(size), v_all(KITH_SMALLEST_SIZE)), v_all(KITH_LARGEST_SIZE));
}

kith_solid kith_sized_solid(kith_Shape shape, dvec size)
{
    size = usable_size(size);
    double width = shape == kith_Shape_sphere ? v_greatest(size) : d_max(size.x, size.z);
    switch (shape) {
    case kith_Shape_box: return kith_primitive_solid(KITH_SOLID_BOX, size);
    case kith_Shape_sphere: return kith_primitive_solid(KITH_SOLID_SPHERE, v_all(width));
    case kith_Shape_capsule:
        return kith_primitive_solid(KITH_SOLID_CAPSULE, (dvec){width, size.y, width});
    case kith_Shape_cylinder:
        return kith_primitive_solid(KITH_SOLID_CYLINDER, (dvec){width, size.y, width});
    case kith_Shape_mesh:
    case kith_Shape_hull: break;
    }
    KITH_UNREACHABLE();
}

static void put(shaper *self, const kith_solid *solid, const dpose *local)
{
    if (!kith_within_world(local->position)) return;
    self->link = kith_put_collider(self->physics, self->object, self->link, solid, local);
    // Rounded, so that a body which turns under an uneven scale can still sleep.
    dvec size = v_scale(solid->half, 1e3);
    dvec place = v_scale(local->position, 1e3);
    dvec turn = v_scale(local->rotation.v, 1e4);
    double numbers[] = {solid->kind, size.x, size.y, size.z, 1e3 * solid->radius, place.x, place.y,
                        place.z,     turn.x, turn.y, turn.z};
    for (int i = 0; i < KITH_COUNT_OF(numbers); i++) numbers[i] = floor(numbers[i] + 0.5);
    self->object->shape_hash = kith_hash_bytes(numbers, sizeof numbers, self->object->shape_hash);
}

// A capsule lies along the longest side, and a cylinder across the two that are most alike.
static void put_fitted(shaper *self, kith_Shape shape, dbox bounds, const dpose *within)
{
    const double half_root = 0.7071067811865476;
    dvec size = usable_size(v_scale(box_half(bounds), 2));
    dpose local = {box_centre(bounds), DQUAT_IDENTITY};
    dvec merit = shape == kith_Shape_cylinder
                     ? v_neg(v_abs((dvec){size.y - size.z, size.x - size.z, size.x - size.y}))
                     : size;
    merit.y += 0.01 * size.y;
    bool round = shape == kith_Shape_capsule || shape == kith_Shape_cylinder;
    if (round && merit.x > merit.y && merit.x >= merit.z) {
        size = (dvec){size.y, size.x, size.z};
        local.rotation = (dquat){{0, 0, half_root}, half_root};
    } else if (round && merit.z > merit.y) {
        size = (dvec){size.x, size.z, size.y};
        local.rotation = (dquat){{half_root, 0, 0}, half_root};
    }
    kith_solid solid = kith_sized_solid(shape, size);
    local = pose_mul(within, &local);
    put(self, &solid, &local);
}

static void put_mesh_as(shaper *self, kith_Shape shape, const kith_mesh *mesh,
                        const kith_placement *placement)
{
    const kith_triangle_mesh *triangles = kith_triangles_of(self->physics, mesh);
    if (!triangles || triangles->triangles.count == 0 || !v_is_finite(placement->scale)) return;
    dvec extent =
        v_max(v_max(v_abs(triangles->bounds.low), v_abs(triangles->bounds.high)), v_all(1e-3));
    dvec scale =
        v_min(v_max(v_abs(placement->scale), v_all(1e-6)), v_div(v_all(KITH_FARTHEST), extent));
    kith_solid solid = {.kind = shape == kith_Shape_hull ? KITH_SOLID_HULL : KITH_SOLID_MESH,
                        .scale = v_mul(scale, v_signs(placement->scale)),
                        .mesh = triangles};
    // A mesh that may move, or that looks for what it holds, needs a hull to meet other meshes
    // with.
    bool needs_hull =
        shape == kith_Shape_hull || self->object->role == KITH_ROLE_BODY || self->object->entity;
    if (needs_hull && !(solid.hull = kith_hull_of(self->physics, mesh))) return;
    put(self, &solid, &placement->pose);
}

static void put_mesh(shaper *self, const kith_mesh *mesh, const kith_placement *placement)
{
    put_mesh_as(self, (kith_Shape)self->object->makeup.shape, mesh, placement);
}

static dbox mesh_bounds(const kith_mesh *mesh, const kith_placement *placement)
{
    dbox own = {v_from(mesh->low), v_from(mesh->high)};
    dmat axes = m_from(placement->pose.rotation);
    return box_around(pose_apply(&placement->pose, v_mul(box_centre(own), placement->scale)),
                      m_reach(&axes, v_abs(v_mul(box_half(own), placement->scale))));
}

static void measure_mesh(shaper *self, const kith_mesh *mesh, const kith_placement *placement)
{
    dbox box = mesh_bounds(mesh, placement);
    self->bounds = self->mesh_count++ ? box_union(self->bounds, box) : box;
}

static bool is_adopted(const kith_physics *physics, const kith_object *object)
{
    return object->node != KITH_NO_NODE && object->node < physics->scene->level_node_count;
}

// The level's nodes under `root` that belong to no other entity, in turn.
static int next_own_node(const kith_scene *scene, int root, int node)
{
    node = kith_node_walk(scene, root, node, true);
    while (node != KITH_NO_NODE &&
           (scene->nodes.items[node].entity || !kith_node_present(scene, node)))
        node = kith_node_walk(scene, root, node, false);
    return node;
}

static bool has_collider_nodes(const kith_physics *physics, const kith_object *object)
{
    if (!is_adopted(physics, object))
        return kith_class_has_colliders(physics->scene,
                                        kith_entry_of(physics->sim, object->entity));
    for (int node = object->node;
         (node = next_own_node(physics->scene, object->node, node)) != KITH_NO_NODE;)
        if (physics->scene->level->nodes[node].collider) return true;
    return false;
}

// At rest, so that a body keeps its shape while its model moves.
static void visit_model(shaper *self, mesh_fn *visit)
{
    static const kith_blend rest;
    const kith_figure *figure =
        kith_node_figure(self->physics->scene->animation, self->object->node);
    for (int i = 0; figure && i < figure->part_count; i++) {
        const kith_model_node *node = figure->parts[i].node;
        if (!node->mesh || node->mesh->part_count == 0) continue;
        kith_mat4 matrix = kith_figure_bone(figure, &rest, (int)(node - figure->model->nodes));
        kith_placement inner = kith_placement_from(kith_mat4_to_transform(&matrix));
        inner = kith_compose_placements(&self->frame, &inner);
        visit(self, node->mesh, &inner);
    }
}

static void visit_meshes(shaper *self, const kith_mesh *own, bool descend, mesh_fn *visit)
{
    kith_scene *scene = self->physics->scene;
    int root = self->object->node;
    if (own && own->part_count > 0) visit(self, own, &self->frame);
    if (descend && root >= scene->level_node_count) visit_model(self, visit);
    if (!descend || !is_adopted(self->physics, self->object)) return;
    for (int node = root; (node = next_own_node(scene, root, node)) != KITH_NO_NODE;) {
        const kith_mesh *mesh = kith_authored_node(scene, node)->mesh;
        if (!mesh || mesh->part_count == 0) continue;
        kith_placement inner = kith_node_placement(scene, node, root);
        inner = kith_compose_placements(&self->frame, &inner);
        visit(self, mesh, &inner);
    }
}

// An empty is a unit shape of Blender's size.
static void put_collider_node(shaper *self, kith_Shape shape, const kith_mesh *mesh,
                              const kith_placement *placement)
{
    bool empty = !mesh || mesh->part_count == 0;
    if (shape >= kith_Shape_mesh && !empty) {
        put_mesh_as(self, shape, mesh, placement);
        return;
    }
    dbox bounds = empty ? box_around(DVEC_ZERO, v_abs(placement->scale))
                        : mesh_bounds(mesh, &(kith_placement){DPOSE_IDENTITY, placement->scale});
    put_fitted(self, shape >= kith_Shape_mesh ? kith_Shape_box : shape, bounds, &placement->pose);
}

static kith_status find_own_mesh(const shaper *self, const kith_mesh **mesh)
{
    kith_scene *scene = self->physics->scene;
    if (!is_adopted(self->physics, self->object))
        return kith_class_mesh(scene, kith_entry_of(scene->sim, self->object->entity), mesh);
    *mesh = kith_authored_node(scene, self->object->node)->mesh;
    return KITH_OK;
}

static void shape_body(shaper *self)
{
    kith_object *body = self->object;
    kith_Shape shape = (kith_Shape)body->makeup.shape;
    dvec size = v_from(body->makeup.size);
    bool fitted = v_is_zero(size);
    const kith_mesh *own = NULL;
    kith_status status = fitted || shape >= kith_Shape_mesh ? find_own_mesh(self, &own) : KITH_OK;
    if (status != KITH_OK) {
        if (self->physics->stepping) kith_fail_step(self->physics->sim, status);
        body->flaw = "its mesh cannot be loaded";
        return;
    }
    bool has_parts = has_collider_nodes(self->physics, body);
    if (!fitted) self->frame.scale = v_signs(self->frame.scale);
    if (fitted || shape >= kith_Shape_mesh) visit_meshes(self, own, !has_parts, measure_mesh);

    if (self->mesh_count > 0 && shape >= kith_Shape_mesh) {
        if (!fitted)
            self->frame.scale =
                v_mul(self->frame.scale,
                      v_div(usable_size(size), usable_size(v_scale(box_half(self->bounds), 2))));
        visit_meshes(self, own, !has_parts, put_mesh);
    } else if (self->mesh_count > 0) {
        put_fitted(self, shape, self->bounds, &DPOSE_IDENTITY);
    } else if (fitted && has_parts) {
        return;
    } else if (shape >= kith_Shape_mesh) {
        body->flaw = shape == kith_Shape_mesh
                         ? "shape: \"mesh\" needs a class with a mesh, or an adopted node with one"
                         : "shape: \"hull\" needs a class with a mesh, or an adopted node with one";
    } else {
        kith_solid solid = kith_sized_solid(shape, fitted ? v_all(1) : size);
        put(self, &solid, &DPOSE_IDENTITY);
    }
}

void kith_shape_object(kith_physics *physics, kith_object *object)
{
    const kith_makeup *makeup = &object->makeup;
    shaper self = {physics,
                   object,
                   &object->colliders,
                   {DPOSE_IDENTITY, v_from(makeup->scale)},
                   0,
                   {DVEC_ZERO, DVEC_ZERO}};
    kith_makeup unscaled = *makeup;
    unscaled.scale = (kith_vec3){0, 0, 0};
    object->shape_hash = kith_hash_bytes(&unscaled, sizeof unscaled, 0);
    object->flaw = kith_makeup_flaw(makeup);
    if (!object->flaw) {
        switch (object->role) {
        case KITH_ROLE_BODY: shape_body(&self); break;
        case KITH_ROLE_SCENERY:
            put_collider_node(&self, (kith_Shape)makeup->shape, object->authored->mesh,
                              &self.frame);
            break;
        case KITH_ROLE_CHARACTER: {
            kith_solid capsule = kith_sized_solid(kith_Shape_capsule, v_from(makeup->size));
            put(&self, &capsule, &DPOSE_IDENTITY);
        }
        }
    }
    kith_drop_colliders(physics, self.link);
    int number = 0;
    for (kith_collider *collider = object->colliders; collider; collider = collider->next)
        collider->number = number++;
}

bool kith_shape_may_change(const kith_physics *physics, const kith_object *object)
{
    return object->role == KITH_ROLE_BODY && is_adopted(physics, object) &&
           kith_authored_node(physics->scene, object->node)->child_count > 0;
}
