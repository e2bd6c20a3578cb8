// Builds an object's colliders from its `shape` and `size`, and from the meshes at and under its
// node.
#include "physics/world.h"
#include "scene/animation/animation.h"
#include "scene/meshes/class_mesh.h"

#include <kith/animation.h>

// Either kind keeps a body from fitting the meshes below it. Collider nodes can also be its whole
// shape, whereas static bodies only add to it.
typedef enum part_kind { NO_PARTS, STATIC_BODIES, COLLIDER_NODES } part_kind;

typedef struct shaper {
    kith_physics *physics;
    kith_object *object;
    kith_collider **link;
    kith_placement frame; // the object's scale, at its origin
    const kith_mesh *own; // may be null
    part_kind parts;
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
    // A mesh that may move, or that may be a trigger, needs a hull to collide with other meshes.
    bool needs_hull =
        shape == kith_Shape_hull || self->object->role == KITH_ROLE_BODY || self->object->entity;
    if (needs_hull && !(solid.hull = kith_hull_of(self->physics, mesh))) return;
    put(self, &solid, &placement->pose);
}

static void put_mesh(shaper *self, const kith_mesh *mesh, const kith_placement *placement)
{
    put_mesh_as(self, (kith_Shape)self->object->def.shape, mesh, placement);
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

static bool has_behavior(const kith_physics *physics, kith_entity entity,
                         const kith_behavior *behavior)
{
    return kith_unguarded_view(physics->sim, entity, behavior).ports != NULL;
}

// A node with a Body or a Character has its own shape, which includes its descendants.
static bool is_shaped_apart(const kith_physics *physics, int node)
{
    kith_entity entity = physics->scene->nodes.items[node].entity;
    return !kith_node_present(physics->scene, node) ||
           has_behavior(physics, entity, &kith_Body_behavior) ||
           has_behavior(physics, entity, &kith_Character_behavior);
}

// A sensor on a solid body does not count.
static bool is_static_part(const kith_physics *physics, const kith_object *body, kith_entity entity)
{
    kith_Body part = {kith_unguarded_view(physics->sim, entity, &kith_Body_behavior)};
    return part.as_kith_Body.ports && kith_Body_mass(part) == 0 &&
           kith_Body_trigger(part) == body->def.trigger && kith_enabled(physics->sim, entity);
}

static bool model_has_colliders(kith_physics *physics, kith_entity entity)
{
    return kith_model_has_colliders(physics, kith_entry_of(physics->sim, entity));
}

static part_kind find_parts(kith_physics *physics, const kith_object *body)
{
    const kith_scene *scene = physics->scene;
    if (body->node == KITH_NO_NODE) return NO_PARTS;
    if (!is_adopted(physics, body) && model_has_colliders(physics, body->entity))
        return COLLIDER_NODES;
    part_kind found = NO_PARTS;
    bool enter = true;
    for (int node = body->node;
         (node = kith_node_walk(scene, body->node, node, enter)) != KITH_NO_NODE;) {
        kith_entity entity = scene->nodes.items[node].entity;
        enter = !is_shaped_apart(physics, node);
        if (!enter) {
            if (is_static_part(physics, body, entity)) found = STATIC_BODIES;
        } else if (node < scene->level_node_count ? scene->level->nodes[node].collider != 0
                                                  : kith_enabled(physics->sim, entity) &&
                                                        model_has_colliders(physics, entity)) {
            return COLLIDER_NODES;
        }
    }
    return found;
}

// Uses the rest pose, so that a body keeps its shape while its model is animated.
static void visit_model(shaper *self, int node, const kith_placement *frame, mesh_fn *visit)
{
    static const kith_blend rest;
    const kith_figure *figure = kith_node_figure(self->physics->scene->animation, node);
    for (int i = 0; figure && i < figure->part_count; i++) {
        const kith_model_node *part = figure->parts[i].node;
        if (!part->mesh || part->mesh->part_count == 0) continue;
        kith_mat4 matrix = kith_figure_bone(figure, &rest, (int)(part - figure->model->nodes));
        kith_placement inner = kith_placement_from(kith_mat4_to_transform(&matrix));
        inner = kith_compose_placements(frame, &inner);
        visit(self, part->mesh, &inner);
    }
}

static kith_status find_mesh(kith_scene *scene, kith_entity entity, int node,
                             const kith_mesh **mesh)
{
    if (node == KITH_NO_NODE || node >= scene->level_node_count)
        return kith_class_mesh(scene, kith_entry_of(scene->sim, entity), mesh);
    *mesh = kith_authored_node(scene, node)->mesh;
    return KITH_OK;
}

// A mesh that only the game's own source can make is skipped, because when it arrives depends on
// timing.
static void visit_descendant(shaper *self, int node, mesh_fn *visit)
{
    kith_scene *scene = self->physics->scene;
    const kith_mesh *mesh = NULL;
    self->physics->failed |=
        find_mesh(scene, scene->nodes.items[node].entity, node, &mesh) == KITH_ERROR_MEMORY;
    bool has_mesh = mesh && mesh->part_count > 0, built = node >= scene->level_node_count;
    if (!has_mesh && !(built && kith_node_figure(scene->animation, node))) return;
    kith_placement inner = kith_node_placement(scene, node, self->object->node);
    inner = kith_compose_placements(&self->frame, &inner);
    if (has_mesh) visit(self, mesh, &inner);
    if (built) visit_model(self, node, &inner, visit);
}

// A node in a socket follows a bone, and so would change the shape in every step.
static bool is_held(const kith_physics *physics, int node)
{
    kith_Socket socket = {kith_unguarded_view(
        physics->sim, physics->scene->nodes.items[node].entity, &kith_Socket_behavior)};
    return socket.as_kith_Socket.ports && *kith_Socket_socket(socket);
}

static void visit_meshes(shaper *self, mesh_fn *visit)
{
    const kith_scene *scene = self->physics->scene;
    int root = self->object->node;
    if (self->own && self->own->part_count > 0) visit(self, self->own, &self->frame);
    if (self->parts != NO_PARTS || root == KITH_NO_NODE) return;
    if (root >= scene->level_node_count) visit_model(self, root, &self->frame, visit);
    // If the body has its own mesh, `size` applies to that alone, and child entities' meshes are
    // left out.
    bool entities_too = !self->own || v_is_zero(v_from(self->object->def.size));
    bool enter = true;
    for (int node = root; (node = kith_node_walk(scene, root, node, enter)) != KITH_NO_NODE;) {
        enter = (entities_too || !scene->nodes.items[node].entity) &&
                !is_shaped_apart(self->physics, node) && !is_held(self->physics, node);
        if (enter) visit_descendant(self, node, visit);
    }
}

// A Blender empty, which has no mesh, gets a shape of Blender's default size.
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

static void shape_body(shaper *self)
{
    kith_object *body = self->object;
    kith_Shape shape = (kith_Shape)body->def.shape;
    dvec size = v_from(body->def.size);
    bool fitted = v_is_zero(size);
    bool fits = kith_fits_meshes(&body->def);
    kith_status status =
        fits ? find_mesh(self->physics->scene, body->entity, body->node, &self->own) : KITH_OK;
    if (status != KITH_OK) {
        if (self->physics->stepping) kith_fail_step(self->physics->sim, status);
        body->flaw = "its mesh cannot be loaded";
        return;
    }
    body->fits_nodes = fits && kith_has_child_node(self->physics->scene, body->node);
    self->parts = fits ? find_parts(self->physics, body) : NO_PARTS;
    if (!fitted) self->frame.scale = v_signs(self->frame.scale);
    if (fits) visit_meshes(self, measure_mesh);

    if (self->mesh_count > 0 && shape >= kith_Shape_mesh) {
        if (!fitted)
            self->frame.scale =
                v_mul(self->frame.scale,
                      v_div(usable_size(size), usable_size(v_scale(box_half(self->bounds), 2))));
        visit_meshes(self, put_mesh);
    } else if (self->mesh_count > 0) {
        put_fitted(self, shape, self->bounds, &DPOSE_IDENTITY);
    } else if (fitted && self->parts == COLLIDER_NODES) {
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
    const kith_object_def *def = &object->def;
    shaper self = {.physics = physics,
                   .object = object,
                   .link = &object->colliders,
                   .frame = {DPOSE_IDENTITY, v_from(def->scale)}};
    kith_object_def unscaled = *def;
    unscaled.scale = (kith_vec3){0, 0, 0};
    object->shape_hash = kith_hash_bytes(&unscaled, sizeof unscaled, 0);
    object->flaw = kith_def_flaw(def);
    if (!object->flaw) {
        switch (object->role) {
        case KITH_ROLE_BODY: shape_body(&self); break;
        case KITH_ROLE_SCENERY:
            put_collider_node(&self, (kith_Shape)def->shape, object->authored->mesh, &self.frame);
            break;
        case KITH_ROLE_CHARACTER: {
            kith_solid capsule = kith_sized_solid(kith_Shape_capsule, v_from(def->size));
            put(&self, &capsule, &DPOSE_IDENTITY);
        }
        }
    }
    kith_drop_colliders(physics, self.link);
    int number = 0;
    for (kith_collider *collider = object->colliders; collider; collider = collider->next)
        collider->number = number++;
}
