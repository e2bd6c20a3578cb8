// Debug drawing: colliders, joints and contacts as lines.
#include "physics/world.h"

typedef struct tracer {
    kith_line_fn *line;
    void *user;
    kith_color color;
    dvec origin;
    dmat basis;
} tracer;

static void trace_line(const tracer *self, dvec from, dvec to)
{
    self->line(self->user, v_narrow(v_add(self->origin, m_apply(&self->basis, from))),
               v_narrow(v_add(self->origin, m_apply(&self->basis, to))), self->color);
}

// From the end of `first`, through the end of `second`, for this many half turns.
static void trace_arc(const tracer *self, dvec centre, dvec first, dvec second, int half_turns)
{
    enum { SEGMENTS = 12 };
    dvec from = v_add(centre, first);
    for (int i = 1; i <= half_turns * SEGMENTS; i++) {
        float angle = KITH_PI * (float)i / SEGMENTS;
        dvec to =
            v_add_scaled(v_add_scaled(centre, first, kith_cos(angle)), second, kith_sin(angle));
        trace_line(self, from, to);
        from = to;
    }
}

static void trace_round(const tracer *self, const kith_solid *solid)
{
    bool capped = solid->kind != KITH_SOLID_CYLINDER;
    double radius = solid->half.x + solid->radius;
    double half = solid->half.y + (capped ? 0 : solid->radius);
    const dvec across[2] = {{radius, 0, 0}, {0, 0, radius}};
    for (int side = -1; side <= 1; side += 2) {
        dvec centre = {0, side * half, 0};
        trace_arc(self, centre, across[0], across[1], 2);
        for (int i = 0; i < 2; i++) {
            dvec rim = v_scale(across[i], side);
            trace_line(self, v_add(rim, centre), v_sub(rim, centre));
            if (capped) trace_arc(self, centre, across[i], (dvec){0, side * radius, 0}, 1);
        }
    }
}

static dvec box_corner(dvec half, int bits)
{
    return v_mul(half, (dvec){bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1});
}

static void trace_box(const tracer *self, dvec half)
{
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                trace_line(self, box_corner(half, corner), box_corner(half, corner | bit));
}

static void trace_hull(const tracer *self, const kith_hull *hull, dvec scale)
{
    for (const kith_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        for (int i = 0; i < face->count; i++) {
            int from = hull->corners[face->first + i];
            int to = hull->corners[face->first + (i + 1) % face->count];
            if (from < to)
                trace_line(self, v_mul(hull->vertices[from], scale),
                           v_mul(hull->vertices[to], scale));
        }
    }
}

static void trace_mesh(const tracer *self, const kith_triangle_mesh *mesh, dvec scale)
{
    for (int i = 0; i < mesh->triangles.count; i++) {
        const int *corners = mesh->triangles.items[i].corners;
        for (int j = 0; j < 3; j++)
            trace_line(self, v_mul(v_from(mesh->vertices.items[corners[j]]), scale),
                       v_mul(v_from(mesh->vertices.items[corners[(j + 1) % 3]]), scale));
    }
}

static void trace_solid(tracer *self, const kith_solid *solid)
{
    self->origin = solid->origin;
    self->basis = solid->basis;
    switch (solid->kind) {
    case KITH_SOLID_SPHERE:
    case KITH_SOLID_CAPSULE:
    case KITH_SOLID_CYLINDER: trace_round(self, solid); break;
    case KITH_SOLID_BOX: trace_box(self, solid->half); break;
    case KITH_SOLID_HULL: trace_hull(self, solid->hull, solid->scale); break;
    case KITH_SOLID_MESH: trace_mesh(self, solid->mesh, solid->scale); break;
    case KITH_SOLID_TRIANGLE: KITH_UNREACHABLE();
    }
}

// Whether the entity asks for its collider to be drawn, and in what colour if not `*color`.
static bool choose_color(kith_sim *sim, kith_entity entity, bool every, kith_color *color)
{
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

static void trace_objects(tracer *self, kith_sim *sim, const kith_object_list *objects, bool every)
{
    for (int i = 0; i < objects->count; i++) {
        const kith_object *object = objects->items[i];
        self->color = (kith_color){0.1F, 1, 0.1F};
        if ((object->role == KITH_ROLE_SCENERY && !object->in_world) ||
            !choose_color(sim, object->entity, every, &self->color))
            continue;
        for (const kith_collider *collider = object->colliders; collider; collider = collider->next)
            trace_solid(self, &collider->solid);
    }
}

// At each end: the axis, a ring round it, and a line to the body.
static void trace_joint(tracer *self, const kith_physics *physics, kith_JointView joint)
{
    kith_JointState state = kith_Joint_jointState(joint);
    const kith_object *bodies[2] = {kith_object_of(physics, state.bodyA),
                                    kith_object_of(physics, state.bodyB)};
    const dpose locals[2] = {{v_from(state.positionA), q_unit(q_from(state.rotationA))},
                             {v_from(state.positionB), q_unit(q_from(state.rotationB))}};
    if (!state.anchored || state.hasA != (bodies[0] != NULL) || state.hasB != (bodies[1] != NULL))
        return;
    dvec anchors[2];
    for (int end = 0; end < 2; end++) {
        dpose frame = bodies[end] ? pose_mul(&bodies[end]->pose, &locals[end]) : locals[end];
        self->origin = anchors[end] = frame.position;
        self->basis = m_from(frame.rotation);
        trace_line(self, (dvec){0, -0.3, 0}, (dvec){0, 0.3, 0});
        trace_arc(self, DVEC_ZERO, (dvec){0.15, 0, 0}, (dvec){0, 0, 0.15}, 2);
        if (bodies[end]) trace_line(self, DVEC_ZERO, pose_unapply(&frame, bodies[end]->centre));
    }
    self->line(self->user, v_narrow(anchors[0]), v_narrow(anchors[1]), self->color);
}

void kith_trace_colliders(kith_sim *sim, bool every, kith_line_fn *line, void *user)
{
    kith_physics *physics = kith_physics_of(sim);
    if (!physics || kith_check_lookup(sim, KITH_NONE) != KITH_OK) return;
    kith_sync_for_query(physics);
    if (physics->failed) return;
    tracer self = {.line = line, .user = user};
    trace_objects(&self, sim, &physics->objects, every);
    const kith_query query = {.behavior = &kith_Joint_behavior};
    kith_JointView joint;
    for (kith_entity entity = kith_first(sim, &query); entity;
         entity = kith_next(sim, &query, entity)) {
        self.color = (kith_color){1, 0.8F, 0.1F};
        if (kith_Joint_of(sim, entity, &joint) && choose_color(sim, entity, every, &self.color))
            trace_joint(&self, physics, joint);
    }
}

void kith_trace_contacts(kith_sim *sim, kith_line_fn *line, void *user)
{
    const kith_physics *physics = kith_physics_of(sim);
    for (int i = 0; physics && i < physics->contacts.count; i++) {
        const kith_contact_constraint *contact = &physics->contacts.items[i]->constraint;
        for (int j = 0; j < contact->manifold.count; j++) {
            const kith_manifold_point *point = &contact->manifold.points[j];
            if (point->separation <= KITH_TOUCHING_GAP)
                line(user, v_narrow(point->position),
                     v_narrow(v_add_scaled(point->position, contact->manifold.normal, 0.25)),
                     (kith_color){1, 0.1F, 0.1F});
        }
    }
}
