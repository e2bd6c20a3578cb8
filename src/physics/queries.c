// Rays, casts and overlaps. Each answer is the best of all candidates, so it does not depend on the
// tree's shape, which depends on history.
#include "physics/world.h"

#include <stdlib.h>

typedef struct scan scan;
typedef void collider_fn(scan *self, kith_collider *collider, const kith_solid *solid);

struct scan {
    kith_physics *physics;
    const kith_world_query *query;
    collider_fn *visit;
    const kith_solid *solid;
    bool rewinds;

    const kith_cast *cast;
    kith_sweep sweep;
    kith_collider *best;
    kith_cast_hit hit;

    double margin;
    kith_gap_fn *found;
    void *user;
};

static bool passes_filter(const kith_collider_filter *filter, const kith_object *object)
{
    if (!object->in_world || (object->def.trigger && !filter->triggers) ||
        !(object->def.layer & ~filter->skipped_layers))
        return false;
    return !filter->ignore || (object->entity != filter->ignore &&
                               !(object->family && object->family->entity == filter->ignore));
}

static bool accepts(const scan *self, const kith_object *object)
{
    const kith_world_query *query = self->query;
    if (!query->asker) return passes_filter(&query->filter, object);
    const kith_object *ignored = query->ignored;
    if (ignored && (object == ignored || (object->entity && object->entity == ignored->entity) ||
                    (object->mover && object->mover == ignored->mover)))
        return false;
    return !(query->skips_characters && object->role == KITH_ROLE_CHARACTER) &&
           kith_may_meet(query->asker, object);
}

static void visit_item(void *user, int item)
{
    scan *self = user;
    kith_collider *collider = self->physics->colliders.items[item];
    if (!(self->rewinds && collider->object->entity) && accepts(self, collider->object))
        self->visit(self, collider, &collider->solid);
}

static void visit_rewound(scan *self)
{
    const kith_object_list *objects = &self->physics->objects;
    for (int i = 0; self->rewinds && i < objects->count; i++) {
        const kith_object *object = objects->items[i];
        dpose then;
        if (!object->entity || !accepts(self, object) ||
            !kith_past_pose(self->physics, object, self->query->filter.steps_ago, &then))
            continue;
        for (kith_collider *collider = object->colliders; collider; collider = collider->next) {
            kith_solid solid = collider->solid;
            dpose world = pose_mul(&then, &collider->local);
            kith_place_solid(&solid, &world);
            self->visit(self, collider, &solid);
        }
    }
}

static void visit_box(scan *self, dbox box)
{
    kith_bvh_query(&self->physics->tree, box_narrow(box), visit_item, self);
    if (self->query->filter.triggers)
        kith_bvh_query(&self->physics->trigger_tree, box_narrow(box), visit_item, self);
}

static void visit_along(scan *self)
{
    kith_bvh_sweep(&self->physics->tree, &self->sweep, visit_item, self);
    if (self->query->filter.triggers)
        kith_bvh_sweep(&self->physics->trigger_tree, &self->sweep, visit_item, self);
}

static scan begin_scan(kith_physics *physics, const kith_world_query *query,
                       const kith_solid *solid, collider_fn *visit)
{
    return (scan){.physics = physics,
                  .query = query,
                  .visit = visit,
                  .solid = solid,
                  .rewinds = query->filter.steps_ago > 0 && physics->history_length > 0};
}

static void cast_at(scan *self, kith_collider *collider, const kith_solid *solid)
{
    // Cast no farther than the far side of this collider, because a ray may be infinite.
    double length = v_length(self->cast->motion);
    double span = v_length(v_sub(solid->origin, self->solid->origin)) +
                  v_length(collider->mass.centre) + collider->mass.outer + self->sweep.radius;
    double part = length > span ? span / length : 1;
    kith_cast cast = *self->cast;
    cast.motion = v_scale(cast.motion, part);
    kith_cast_hit hit;
    if (!kith_cast_solid(solid, self->solid, &cast, &hit)) return;
    hit.fraction *= part;
    if (self->best &&
        (hit.fraction != self->hit.fraction ? hit.fraction > self->hit.fraction
                                            : kith_comes_before(self->best, collider)))
        return;
    self->best = collider;
    self->hit = hit;
    self->sweep.length = (float)(length * hit.fraction * 1.001 + 1e-3);
}

kith_collider *kith_cast_in_world(kith_physics *physics, const kith_world_query *query,
                                  const kith_solid *solid, const kith_cast *cast,
                                  kith_cast_hit *hit)
{
    scan self = begin_scan(physics, query, solid, cast_at);
    self.cast = cast;
    double radius = v_length(solid->half) + solid->radius + cast->skin + 1e-4;
    self.sweep = (kith_sweep){v_narrow(solid->origin), v_narrow(v_unit(cast->motion)),
                              (float)(v_length(cast->motion) * 1.001), (float)radius};
    if (self.sweep.length < 4 * radius)
        visit_box(&self,
                  box_swept(box_grown(kith_solid_bounds(solid), cast->skin + 1e-4), cast->motion));
    else
        visit_along(&self);
    visit_rewound(&self);
    if (self.best) *hit = self.hit;
    return self.best;
}

static void measure(scan *self, kith_collider *collider, const kith_solid *solid)
{
    kith_gap gap = {0};
    bool holds = collider->object->def.trigger && solid->kind == KITH_SOLID_MESH &&
                 kith_mesh_contains(solid, self->solid->origin);
    if (holds || kith_nearest_gap(solid, self->solid, self->margin, &gap))
        self->found(self->user, collider, &gap);
}

void kith_visit_near(kith_physics *physics, const kith_world_query *query, const kith_solid *solid,
                     double margin, kith_gap_fn *visit, void *user)
{
    scan self = begin_scan(physics, query, solid, measure);
    self.margin = margin;
    self.found = visit;
    self.user = user;
    visit_box(&self, box_grown(kith_solid_bounds(solid), margin + 1e-4));
    visit_rewound(&self);
}

// Syncs, and returns the physics. Null if the query cannot be made, and any misuse has been
// reported.
static kith_physics *begin_query(kith_sim *sim, const char *call)
{
    kith_physics *physics = kith_physics_of(sim);
    if (!physics) kith_report_misuse(sim, "%s needs kith_add_physics", call);
    if (!physics || kith_check_lookup(sim, KITH_NONE) != KITH_OK) return NULL;
    kith_sync_for_query(physics);
    return physics->failed ? NULL : physics;
}

static bool make_solid(kith_sim *sim, const char *call, kith_query_shape shape, kith_vec3 position,
                       kith_solid *solid)
{
    if ((unsigned)shape.shape > kith_Shape_cylinder) {
        kith_report_misuse(sim, "%s takes a box, a sphere, a capsule or a cylinder", call);
        return false;
    }
    *solid = kith_sized_solid(shape.shape, v_from(shape.size));
    kith_place_solid(solid, &(dpose){v_from(position), q_unit(q_from(shape.rotation))});
    return v_is_finite(v_from(shape.size)) && kith_within_world(solid->origin);
}

static bool cast_along(kith_physics *physics, const kith_solid *solid, kith_ray path,
                       const kith_collider_filter *filter, kith_collider_hit *hit)
{
    if (!physics || !(path.length >= 0) || !kith_within_world(solid->origin) ||
        !v_is_finite(v_from(path.direction)))
        return false;
    double length = d_min(path.length, 4 * KITH_FARTHEST);
    dvec direction = v_unit(v_from(path.direction));
    kith_cast cast = kith_plain_cast(v_scale(direction, length));
    kith_world_query query = {.filter = filter ? *filter : (kith_collider_filter){0}};
    kith_cast_hit found;
    const kith_collider *collider = kith_cast_in_world(physics, &query, solid, &cast, &found);
    if (!collider || !hit) return collider != NULL;
    *hit = (kith_collider_hit){collider->object->entity, v_narrow(found.gap.point),
                               v_narrow(found.gap.normal), (float)(found.fraction * length)};
    return true;
}

bool kith_cast_ray(kith_sim *sim, kith_ray ray, const kith_collider_filter *filter,
                   kith_collider_hit *hit)
{
    kith_solid point = kith_primitive_solid(KITH_SOLID_SPHERE, DVEC_ZERO);
    point.origin = v_from(ray.origin);
    return cast_along(begin_query(sim, "kith_cast_ray"), &point, ray, filter, hit);
}

bool kith_cast_shape(kith_sim *sim, kith_query_shape shape, kith_ray path,
                     const kith_collider_filter *filter, kith_collider_hit *hit)
{
    kith_solid solid;
    return make_solid(sim, "kith_cast_shape", shape, path.origin, &solid) &&
           cast_along(begin_query(sim, "kith_cast_shape"), &solid, path, filter, hit);
}

static void list_entity(void *user, kith_collider *collider, const kith_gap *gap)
{
    (void)gap;
    kith_physics *physics = user;
    KITH_PHYSICS_PUSH(physics, &physics->entities, collider->object->entity);
}

int kith_overlap_shape(kith_sim *sim, kith_query_shape shape, kith_vec3 position,
                       const kith_collider_filter *filter, kith_entity *entities, int capacity)
{
    kith_solid solid;
    kith_physics *physics = make_solid(sim, "kith_overlap_shape", shape, position, &solid)
                                ? begin_query(sim, "kith_overlap_shape")
                                : NULL;
    if (!physics) return 0;
    physics->entities.count = 0;
    kith_visit_near(physics,
                    &(kith_world_query){.filter = filter ? *filter : (kith_collider_filter){0}},
                    &solid, 0, list_entity, physics);
    if (physics->failed) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
    const kith_entity *found = physics->entities.items;
    if (physics->entities.count > 1)
        qsort(physics->entities.items, (size_t)physics->entities.count, sizeof *found,
              kith_compare_entities);
    int count = 0;
    for (int i = 0; i < physics->entities.count; i++) {
        if (i > 0 && found[i] == found[i - 1]) continue;
        if (count < capacity) entities[count] = found[i];
        count++;
    }
    return count;
}
