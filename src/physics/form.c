#include "physics/form.h"

#include "scene/graph/nodes.h"
#include "scene/meshes/class_mesh.h"
#include "scene/spatial/bvh.h"

#include <math.h>

static const kith_vec3 ones = {1, 1, 1};

static kith_vec3 product(kith_vec3 a, kith_vec3 b)
{
    return (kith_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static float usable_width(float width)
{
    return kith_minf(kith_maxf(fabsf(width), KITH_SMALLEST_SIZE), KITH_LARGEST_SIZE);
}

static kith_vec3 usable_size(kith_vec3 size)
{
    return (kith_vec3){usable_width(size.x), usable_width(size.y), usable_width(size.z)};
}

// A capsule lies along the longest side, and a cylinder across the two that are most alike.
static void choose_axis(kith_form *form)
{
    kith_vec3 size = form->size;
    kith_vec3 merit = size;
    if (form->shape == kith_Shape_cylinder)
        merit =
            (kith_vec3){-fabsf(size.y - size.z), -fabsf(size.x - size.z), -fabsf(size.x - size.y)};
    const float half_root = 0.70710678F;
    merit.y += 0.01F * size.y;
    if (merit.x > merit.y && merit.x >= merit.z) {
        form->size = (kith_vec3){size.y, size.x, size.z};
        form->turn = (kith_quat){0, 0, half_root, half_root};
    } else if (merit.z > merit.y) {
        form->size = (kith_vec3){size.x, size.z, size.y};
        form->turn = (kith_quat){half_root, 0, 0, half_root};
    }
}

kith_form kith_make_form(kith_Shape shape, kith_vec3 size, const kith_mesh *mesh, kith_vec3 scale)
{
    kith_form form = {.shape = shape, .size = usable_size(size), .turn = {0, 0, 0, 1}};
    bool fitted = size.x == 0 && size.y == 0 && size.z == 0;
    bool round = shape == kith_Shape_capsule || shape == kith_Shape_cylinder;
    if (fitted && !mesh) form.size = ones;
    if (mesh && (fitted || shape == kith_Shape_mesh)) {
        kith_vec3 extent = usable_size(kith_vec3_subtract(mesh->high, mesh->low));
        if (fitted)
            form.size = usable_size(product(kith_vec3_subtract(mesh->high, mesh->low), scale));
        if (!fitted)
            scale = (kith_vec3){copysignf(form.size.x / extent.x, scale.x),
                                copysignf(form.size.y / extent.y, scale.y),
                                copysignf(form.size.z / extent.z, scale.z)};
        form.offset = product(kith_vec3_scale(kith_vec3_add(mesh->low, mesh->high), 0.5F), scale);
        if (round) choose_axis(&form);
    }
    if (shape == kith_Shape_mesh) {
        form.mesh = mesh;
        form.scale = scale;
    } else if (shape != kith_Shape_box) {
        float width = kith_maxf(form.size.x, form.size.z);
        if (shape == kith_Shape_sphere) width = kith_maxf(width, form.size.y);
        float height = shape == kith_Shape_cylinder ? form.size.y : kith_maxf(form.size.y, width);
        form.size = (kith_vec3){width, height, width};
    }
    return form;
}

bool kith_same_form(const kith_form *a, const kith_form *b)
{
    return a->shape == b->shape && a->mesh == b->mesh &&
           memcmp(&a->size, &b->size, sizeof a->size) == 0 &&
           memcmp(&a->offset, &b->offset, sizeof a->offset) == 0 &&
           memcmp(&a->turn, &b->turn, sizeof a->turn) == 0 &&
           memcmp(&a->scale, &b->scale, sizeof a->scale) == 0;
}

// Multiplying scales up the tree, unlike measuring the matrix, gives the same bits at any rotation,
// so a body that turns keeps its form.
kith_transform kith_node_placement(kith_scene *scene, int node)
{
    const float *world = kith_node_world(scene, node)->m;
    kith_transform result = kith_node_local(scene, node);
    result.position = (kith_vec3){world[12], world[13], world[14]};
    for (int above = scene->nodes.items[node].parent; above != KITH_NO_NODE;
         above = scene->nodes.items[above].parent) {
        kith_transform local = kith_node_local(scene, above);
        kith_vec3 scale = local.scale;
        if (scale.x != scale.y || scale.y != scale.z)
            return kith_mat4_to_transform(kith_node_world(scene, node));
        result.rotation = kith_quat_multiply(kith_quat_normalize(local.rotation), result.rotation);
        result.scale = product(result.scale, scale);
    }
    return result;
}

kith_form kith_level_form(kith_scene *scene, int node, kith_vec3 scale)
{
    static const kith_Shape shapes[] = {
        [KITH_COLLIDER_BOX] = kith_Shape_box,
        [KITH_COLLIDER_SPHERE] = kith_Shape_sphere,
        [KITH_COLLIDER_CAPSULE] = kith_Shape_capsule,
        [KITH_COLLIDER_CYLINDER] = kith_Shape_cylinder,
        [KITH_COLLIDER_MESH] = kith_Shape_mesh,
    };
    return kith_make_form(shapes[scene->level->nodes[node].collider], (kith_vec3){0, 0, 0},
                          kith_authored_node(scene, node)->mesh, scale);
}

kith_transform kith_body_placement(kith_scene *scene, kith_BodyView body)
{
    int node = kith_node_of(scene, kith_Body_entity(body));
    if (node != KITH_NO_NODE) return kith_node_placement(scene, node);
    return (kith_transform){kith_Body_position(body), kith_Body_rotation(body), ones};
}

kith_status kith_body_form(kith_scene *scene, kith_BodyView body, kith_vec3 scale, kith_form *form)
{
    kith_Shape shape = kith_Body_shape(body);
    kith_vec3 size = kith_Body_size(body);
    const kith_mesh *mesh = NULL;
    if (shape == kith_Shape_mesh || (size.x == 0 && size.y == 0 && size.z == 0)) {
        kith_entity entity = kith_Body_entity(body);
        int node = kith_node_of(scene, entity);
        const kith_model_node *authored = node < 0 ? NULL : kith_authored_node(scene, node);
        if (authored)
            mesh = authored->mesh;
        else
            KITH_TRY(kith_class_mesh(scene, kith_entry_of(scene->sim, entity), &mesh));
    }
    *form = kith_make_form(shape, size, mesh, scale);
    return KITH_OK;
}

void kith_pose_normalize(kith_body_pose *pose)
{
    double *q = pose->rotation;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (fabs(length - 1) < 1e-12) return;
    bool usable = length > 1e-30 && length < 1e100;
    for (int i = 0; i < 4; i++) q[i] = usable ? q[i] / length : i == 0;
}

kith_body_pose kith_pose_of(kith_transform transform)
{
    kith_vec3 p = transform.position;
    kith_quat q = transform.rotation;
    kith_body_pose pose = {{p.x, p.y, p.z}, {q.w, q.x, q.y, q.z}};
    kith_pose_normalize(&pose);
    return pose;
}

kith_transform kith_pose_transform(const kith_body_pose *pose)
{
    const double *p = pose->position;
    const double *q = pose->rotation;
    return (kith_transform){{(float)p[0], (float)p[1], (float)p[2]},
                            {(float)q[1], (float)q[2], (float)q[3], (float)q[0]},
                            ones};
}

bool kith_pose_usable(const kith_body_pose *pose)
{
    const double *p = pose->position;
    return fabs(p[0]) <= KITH_FARTHEST && fabs(p[1]) <= KITH_FARTHEST &&
           fabs(p[2]) <= KITH_FARTHEST;
}

kith_body_pose kith_pose_shifted(kith_body_pose pose, kith_vec3 offset, double sign)
{
    if (offset.x == 0 && offset.y == 0 && offset.z == 0) return pose;
    const double *q = pose.rotation;
    const double v[3] = {sign * offset.x, sign * offset.y, sign * offset.z};
    const double twice[3] = {2 * (q[2] * v[2] - q[3] * v[1]), 2 * (q[3] * v[0] - q[1] * v[2]),
                             2 * (q[1] * v[1] - q[2] * v[0])};
    pose.position[0] += v[0] + q[0] * twice[0] + q[2] * twice[2] - q[3] * twice[1];
    pose.position[1] += v[1] + q[0] * twice[1] + q[3] * twice[0] - q[1] * twice[2];
    pose.position[2] += v[2] + q[0] * twice[2] + q[1] * twice[1] - q[2] * twice[0];
    return pose;
}
