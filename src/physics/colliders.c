// ODE's geometry for each collider, and the tree that finds neighbours.
#include "physics/world.h"
#include "scene/graph/nodes.h"

#include <math.h>

kith_collider *kith_collider_at(const kith_physics *physics, int item)
{
    const kith_collider_list *table = item % 2 ? &physics->of_node : &physics->of_slot;
    return item / 2 < table->count ? table->items[item / 2] : NULL;
}

kith_collider *kith_collider_for(kith_physics *physics, int item)
{
    kith_collider *collider = kith_collider_at(physics, item);
    if (collider) return collider;
    const kith_allocator *allocator = kith_sim_allocator(physics->sim);
    kith_collider_list *table = item % 2 ? &physics->of_node : &physics->of_slot;
    if (KITH_RESERVE(allocator, table, item / 2 + 1) &&
        kith_bvh_reserve(allocator, &physics->tree, physics->collider_count + 1))
        collider = KITH_NEW(kith_sim_arena(physics->sim), kith_collider, 1);
    if (!collider) {
        physics->failed = true;
        return NULL;
    }
    while (table->count <= item / 2) table->items[table->count++] = NULL;
    physics->collider_count++;
    return table->items[item / 2] = collider;
}

void kith_collider_remove(kith_physics *physics, kith_collider *collider)
{
    if (!collider) return;
    if (collider->geom) dGeomDestroy(collider->geom);
    if (collider->triangles) dGeomTriMeshDataDestroy(collider->triangles);
    kith_free(kith_sim_allocator(physics->sim), collider->mesh_memory);
    collider->geom = NULL;
    collider->triangles = NULL;
    collider->mesh_memory = NULL;
    kith_bvh_remove(&physics->tree, &collider->leaf);
}

// ODE normalises each triangle's normal and edges, and aborts if it cannot.
static bool usable_triangle(const kith_vec3 *corners)
{
    kith_vec3 second = kith_vec3_subtract(corners[1], corners[0]);
    kith_vec3 third = kith_vec3_subtract(corners[2], corners[0]);
    return kith_vec3_length(kith_vec3_cross(second, third)) > 1e-9F &&
           kith_vec3_length(corners[0]) + kith_vec3_length(second) + kith_vec3_length(third) <
               4 * KITH_LARGEST_SIZE;
}

static int list_corners(const kith_form *form, kith_vec3 *corners)
{
    kith_vec3 scale = form->scale;
    bool mirrored = scale.x * scale.y * scale.z < 0;
    int count = 0;
    for (int i = 0; i < form->mesh->part_count; i++) {
        const kith_mesh_part *part = &form->mesh->parts[i];
        for (int triangle = 0; triangle < part->triangle_count; triangle++) {
            for (int j = 0; j < 3; j++) {
                kith_vec3 p = part->positions[part->indices[3 * triangle + (mirrored ? 2 - j : j)]];
                corners[count + j] = kith_vec3_subtract(
                    (kith_vec3){p.x * scale.x, p.y * scale.y, p.z * scale.z}, form->offset);
            }
            if (usable_triangle(&corners[count])) count += 3;
        }
    }
    return count;
}

// Null for a mesh with no triangles to speak of.
static dGeomID make_mesh_geom(kith_physics *physics, kith_collider *collider)
{
    const kith_mesh *mesh = collider->form.mesh;
    size_t most = 3;
    for (int i = 0; i < mesh->part_count; i++) most += 3 * (size_t)mesh->parts[i].triangle_count;
    kith_vec3 *corners = kith_resize(kith_sim_allocator(physics->sim), NULL,
                                     most * (sizeof *corners + sizeof(dTriIndex)));
    collider->mesh_memory = corners;
    physics->failed |= !corners;
    int count = corners ? list_corners(&collider->form, corners) : 0;
    if (count == 0) return NULL;
    dTriIndex *indices = (dTriIndex *)(void *)(corners + most);
    for (int i = 0; i < count; i++) indices[i] = (dTriIndex)i;
    collider->triangles = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(collider->triangles, corners, sizeof *corners, count, indices,
                                count, 3 * sizeof *indices);
    return dCreateTriMesh(NULL, collider->triangles, NULL, NULL, NULL);
}

static dGeomID make_geom(kith_physics *physics, kith_collider *collider)
{
    kith_vec3 size = collider->form.size;
    switch (collider->form.shape) {
    case kith_Shape_box: return dCreateBox(NULL, size.x, size.y, size.z);
    case kith_Shape_sphere: return dCreateSphere(NULL, size.x / 2);
    case kith_Shape_capsule:
        return dCreateCapsule(NULL, size.x / 2, kith_maxf(size.y - size.x, 1e-4F));
    case kith_Shape_cylinder: return dCreateCylinder(NULL, size.x / 2, size.y);
    default: return make_mesh_geom(physics, collider);
    }
}

static void pose_geom(kith_collider *collider)
{
    const kith_form *form = &collider->form;
    const double *p = collider->centre.position;
    dGeomSetPosition(collider->geom, p[0], p[1], p[2]);
    if (form->shape == kith_Shape_capsule || form->shape == kith_Shape_cylinder) {
        // ODE's lie along z.
        const dQuaternion stand = {M_SQRT1_2, -M_SQRT1_2, 0, 0};
        kith_body_pose turn = kith_pose_of((kith_transform){.rotation = form->turn});
        dQuaternion local;
        dQuaternion rotation;
        dQMultiply0(local, turn.rotation, stand);
        dQMultiply0(rotation, collider->centre.rotation, local);
        dGeomSetQuaternion(collider->geom, rotation);
    } else {
        dGeomSetQuaternion(collider->geom, collider->centre.rotation);
    }
    dReal edges[6];
    dGeomGetAABB(collider->geom, edges);
    collider->box = (kith_box){{(float)edges[0], (float)edges[2], (float)edges[4]},
                               {(float)edges[1], (float)edges[3], (float)edges[5]}};
}

void kith_collider_place(kith_physics *physics, int item, const kith_form *form,
                         const kith_body_pose *centre)
{
    kith_collider *collider = kith_collider_at(physics, item);
    bool same = collider->geom && kith_same_form(form, &collider->form);
    if (same && !collider->geometry_behind &&
        memcmp(centre, &collider->centre, sizeof *centre) == 0)
        return;
    if (!same || !kith_pose_usable(centre)) kith_collider_remove(physics, collider);
    if (!kith_pose_usable(centre)) return;
    collider->form = *form;
    collider->centre = *centre;
    if (!same) collider->geom = make_geom(physics, collider);
    if (!collider->geom) return;
    pose_geom(collider);
    collider->geometry_behind = false;
    kith_bvh_place(&physics->tree, &collider->leaf, collider->box, item);
}

static void place_level_collider(kith_physics *physics, int node)
{
    kith_transform placement = kith_node_placement(physics->scene, node);
    kith_form form = kith_level_form(physics->scene, node, placement.scale);
    kith_body_pose centre = kith_pose_shifted(kith_pose_of(placement), form.offset, 1);
    kith_collider_place(physics, 2 * node + 1, &form, &centre);
}

static void list_level_colliders(kith_physics *physics)
{
    kith_scene *scene = physics->scene;
    physics->level_colliders.count = 0;
    for (int node = 0; node < scene->level_node_count; node++) {
        if (!scene->level->nodes[node].collider || !kith_node_present(scene, node)) continue;
        kith_collider *collider = kith_collider_for(physics, 2 * node + 1);
        if (!collider) return;
        *collider = (kith_collider){.order = node, .friction = 0.6F};
        KITH_PHYSICS_PUSH(physics, &physics->level_colliders, collider);
        kith_node_enqueue_on(scene, node, KITH_QUEUE_COLLIDERS);
    }
    physics->level_unread = physics->failed;
}

// A collider with an entity may have been moved, and no saved state says so; it is always searched.
void kith_load_level_colliders(kith_physics *physics)
{
    kith_scene *scene = physics->scene;
    if (physics->level_unread) list_level_colliders(physics);
    if (physics->failed || physics->level_colliders.count == 0) return;
    kith_scene_flush(scene);
    for (int node; (node = kith_scene_dequeue(scene, KITH_QUEUE_COLLIDERS)) != KITH_NO_NODE;) {
        if (node >= scene->level_node_count || !scene->level->nodes[node].collider ||
            !kith_node_present(scene, node))
            continue;
        place_level_collider(physics, node);
        if (!physics->failed) continue;
        kith_node_enqueue_on(scene, node, KITH_QUEUE_COLLIDERS);
        return;
    }
    for (int i = 0; i < physics->level_colliders.count; i++) {
        kith_collider *collider = physics->level_colliders.items[i];
        // A Body on the node itself takes the collider's place.
        kith_entity adopter = scene->nodes.items[collider->order].entity;
        if (!collider->geom || kith_Body_of(physics->sim, adopter, NULL)) continue;
        collider->entity = kith_node_owner(scene, collider->order);
        collider->step_seen = physics->step;
        collider->awake = collider->entity != KITH_NONE;
        if (collider->awake) KITH_PHYSICS_PUSH(physics, &physics->searching, collider);
    }
}

typedef struct neighbourhood {
    kith_physics *physics;
    kith_box box;
} neighbourhood;

// The tree's boxes depend on history, so the collider's own decides.
static void add_candidate(void *user, int item)
{
    const neighbourhood *near = user;
    kith_physics *physics = near->physics;
    kith_collider *collider = kith_collider_at(physics, item);
    if (collider->step_seen == physics->step && kith_boxes_touch(collider->box, near->box))
        KITH_PHYSICS_PUSH(physics, &physics->candidates, collider);
}

void kith_find_candidates(kith_physics *physics, kith_box box)
{
    physics->candidates.count = 0;
    kith_bvh_query(&physics->tree, box, add_candidate, &(neighbourhood){physics, box});
}
