// Moves a character by casting its capsule: out of overlaps, along the ground, and then up or down.
#include "core/math/trigonometry.h"
#include "physics/world.h"

// A character stands SKIN above the ground. It may come a little nearer while walking, so that a
// flat floor never stops it.
#define SKIN 0.004
#define WALKING_SKIN 0.003

enum { MAX_SLIDES = 5 };

typedef struct walker {
    kith_physics *physics;
    kith_world_query query;
    kith_solid capsule;
    double least_up; // the y of the steepest normal that it can stand on
    double step_height;
} walker;

typedef struct obstacle {
    kith_collider *collider; // null for none
    kith_gap gap;
} obstacle;

static walker begin_walk(kith_physics *physics, const kith_object *character)
{
    kith_Character self = kith_character_of(character);
    return (walker){physics,
                    {.asker = character},
                    character->colliders->solid,
                    kith_precise_cos(kith_Character_maxSlope(self)) - 1e-6,
                    kith_Character_stepHeight(self)};
}

// Moves the capsule until it hits something, and leaves the remainder in `*motion`.
static obstacle advance(walker *self, dvec *motion, double skin, double least_up)
{
    kith_cast cast = {*motion, skin, true, least_up};
    kith_cast_hit hit = {.fraction = 1};
    kith_collider *collider =
        kith_cast_in_world(self->physics, &self->query, &self->capsule, &cast, &hit);
    self->capsule.origin = v_add_scaled(self->capsule.origin, *motion, hit.fraction);
    *motion = v_scale(*motion, 1 - hit.fraction);
    return (obstacle){collider, hit.gap};
}

// Casts a ray down from `point`. True if it finds ground that can be stood on.
static bool probe_ground(const walker *self, dvec point, double depth, double *height)
{
    kith_solid ray = kith_primitive_solid(KITH_SOLID_SPHERE, DVEC_ZERO);
    ray.origin = point;
    kith_cast cast = kith_plain_cast((dvec){0, -depth, 0});
    kith_cast_hit hit;
    if (!kith_cast_in_world(self->physics, &self->query, &ray, &cast, &hit)) return false;
    *height = hit.gap.point.y;
    return hit.fraction > 0 && hit.gap.normal.y >= self->least_up;
}

// A pipe, a ridge or a sloping kerb is steep where the capsule meets it, at `point`. It counts as a
// step if a little further on it has a crest within a step's height of the ground behind.
static bool is_low_ridge(const walker *self, dvec point, dvec away)
{
    double radius = self->capsule.radius, ground;
    dvec behind = v_add_scaled(self->capsule.origin, away, 0.9 * radius);
    if (!probe_ground(self, (dvec){behind.x, point.y, behind.z}, self->step_height, &ground))
        return false;
    walker foot = *self;
    foot.capsule = kith_primitive_solid(KITH_SOLID_SPHERE, v_all(2 * radius));
    foot.capsule.origin = self->capsule.origin;
    foot.capsule.origin.y = ground + self->step_height + radius + SKIN;
    dvec forward = v_sub(v_add_scaled(point, away, -0.5 * radius), foot.capsule.origin);
    forward.y = 0;
    if (advance(&foot, &forward, WALKING_SKIN, -2).collider) return false;
    obstacle crest = advance(&foot, &(dvec){0, -self->step_height - SKIN, 0}, SKIN, -2);
    return crest.collider && crest.gap.normal.y >= self->least_up &&
           crest.gap.point.y - ground <= self->step_height + 1e-4;
}

static bool can_stand_on(const walker *self, const obstacle *found)
{
    dvec normal = found->gap.normal;
    if (!found->collider || normal.y < 0.01) return false;
    if (normal.y >= self->least_up) return true;
    // The capsule meets a step's edge with a steep normal, so test the surface behind the edge.
    dvec away = v_unit((dvec){normal.x, 0, normal.z});
    dvec above = v_add_scaled(found->gap.point, away, -0.005);
    above.y += 0.02;
    double height;
    if (probe_ground(self, above, 0.04, &height)) return true;
    // A dynamic body, such as a ball, is pushed and not climbed.
    return !found->collider->object->mover && is_low_ridge(self, found->gap.point, away);
}

// Snaps the capsule down onto ground within `depth`. If there is none the capsule stays where it
// is.
static obstacle find_ground(walker *self, double depth)
{
    dvec start = self->capsule.origin;
    dvec motion = {0, -depth, 0};
    obstacle found = advance(self, &motion, SKIN, -2);
    if (found.collider && !can_stand_on(self, &found)) {
        // At the foot of a steep slope, the floor is as near as the slope is.
        motion.y = -2 * SKIN;
        found = advance(self, &motion, SKIN, self->least_up);
    }
    if (!found.collider) self->capsule.origin = start;
    return found;
}

static void keep_deepest(void *user, kith_collider *collider, const kith_gap *gap)
{
    obstacle *deepest = user;
    if (!deepest->collider || gap->distance < deepest->gap.distance ||
        (gap->distance == deepest->gap.distance && kith_comes_before(collider, deepest->collider)))
        *deepest = (obstacle){collider, *gap};
}

static obstacle find_deepest(const walker *self)
{
    obstacle deepest = {0};
    kith_visit_near(self->physics, &self->query, &self->capsule, SKIN / 2, keep_deepest, &deepest);
    return deepest;
}

// Lifts a character that was placed waist deep in a floor, where each tile or triangle alone would
// push it sideways. It rises by less than its height, so it cannot pass through a ceiling.
static bool climb_out(walker *self)
{
    double rise = 0.25 * (self->capsule.half.y + self->capsule.radius);
    walker raised = *self;
    raised.query.skips_characters = true;
    for (int i = 0; i < 7; i++) {
        raised.capsule.origin.y += rise;
        if (find_deepest(&raised).collider) continue;
        find_ground(&raised, rise + SKIN);
        self->capsule.origin = raised.capsule.origin;
        return true;
    }
    return false;
}

static dvec depenetration_of(const walker *self, const obstacle *overlap)
{
    dvec normal = overlap->gap.normal;
    const kith_object *other = overlap->collider->object;
    // Characters at the same position separate in directions taken from their keys.
    if (other->role == KITH_ROLE_CHARACTER &&
        overlap->gap.distance < -1.99 * self->capsule.radius) {
        float angle = (float)(self->query.asker->key >> 48) * 1e-3F;
        normal = (dvec){kith_precise_cos(angle), 0, kith_precise_sin(angle)};
    }
    // Push straight up from walkable ground, so that the character does not creep downhill.
    if (normal.y >= self->least_up) normal = (dvec){0, 1 / normal.y, 0};
    return v_scale(normal, SKIN - overlap->gap.distance);
}

static void depenetrate(walker *self)
{
    for (int i = 0; i < MAX_SLIDES; i++) {
        obstacle deepest = find_deepest(self);
        if (!deepest.collider) return;
        bool in_crowd = deepest.collider->object->role == KITH_ROLE_CHARACTER;
        if (!in_crowd && deepest.gap.distance < -0.999 * self->capsule.radius && climb_out(self))
            continue;
        // The push is swept, so that it cannot force the character through a wall or a floor.
        dvec way = depenetration_of(self, &deepest);
        self->query.ignored = deepest.collider->object;
        self->query.skips_characters = true;
        obstacle stop = advance(self, &way, SKIN / 2, -2);
        way = v_reject(way, stop.gap.normal);
        if (stop.collider) advance(self, &way, SKIN / 2, -2);
        self->query.ignored = NULL;
        self->query.skips_characters = false;
    }
}

// Collide and slide. Climbs walkable slopes, and treats anything else as a wall. Returns the first
// wall.
static obstacle slide(walker *self, dvec motion)
{
    obstacle first = {0};
    dvec wanted = motion;
    dvec last_wall = DVEC_ZERO;
    for (int i = 0; i < MAX_SLIDES && v_square(motion) > 1e-14; i++) {
        obstacle found = advance(self, &motion, WALKING_SKIN, -2);
        if (!found.collider) break;
        dvec normal = found.gap.normal;
        if (normal.y >= self->least_up) {
            motion.y = -(motion.x * normal.x + motion.z * normal.z) / normal.y;
            continue;
        }
        if (!first.collider) first = found;
        dvec wall = v_unit((dvec){normal.x, 0, normal.z});
        motion = v_reject((dvec){motion.x, 0, motion.z}, wall);
        bool cornered = v_dot(motion, last_wall) < -1e-9 || v_dot(motion, wanted) <= 0;
        if (cornered || v_is_zero(wall)) break;
        last_wall = wall;
    }
    return first;
}

static double progress(dvec from, dvec to, dvec motion)
{
    return (to.x - from.x) * motion.x + (to.z - from.z) * motion.z;
}

// If a wall stops the character, tries the same move from a step higher. Returns what still stops
// it.
static obstacle walk_on_ground(walker *self, dvec motion, double ground_height)
{
    walker raised = *self;
    dvec start = self->capsule.origin;
    obstacle wall = slide(self, motion);
    if (!wall.collider || self->step_height == 0) return wall;

    dvec up = {0, self->step_height, 0};
    advance(&raised, &up, WALKING_SKIN, -2);
    obstacle higher_wall = slide(&raised, motion);
    obstacle tread = find_ground(&raised, raised.capsule.origin.y - start.y + SKIN);
    bool climbs = tread.collider && tread.gap.point.y - ground_height <= self->step_height + 1e-4 &&
                  progress(start, raised.capsule.origin, motion) >
                      progress(start, self->capsule.origin, motion) + 0.01 * v_square(motion);
    if (!climbs) return wall;
    *self = raised;
    return higher_wall;
}

// Moves up or down, sliding off what is too steep. Returns what the character lands on.
static obstacle move_vertically(walker *self, double *speed)
{
    dvec motion = {0, *speed * self->physics->seconds, 0};
    double wanted = motion.y, start = self->capsule.origin.y;
    obstacle found = {0};
    dvec last_normal = DVEC_ZERO;
    for (int i = 0; i < MAX_SLIDES && motion.y * wanted > 0; i++) {
        found = advance(self, &motion, SKIN, -2);
        if (!found.collider) return found;
        dvec normal = found.gap.normal;
        if (wanted < 0 ? can_stand_on(self, &found) : normal.y < -0.7) {
            *speed = 0;
            return wanted < 0 ? found : (obstacle){0};
        }
        motion = v_reject(motion, normal);
        if (v_dot(motion, last_normal) < 0) {
            dvec crease = v_unit(v_cross(normal, last_normal));
            motion = v_scale(crease, v_dot(motion, crease));
        }
        last_normal = normal;
    }
    // A character wedged between steep faces counts as grounded, or it could never jump out.
    if (!found.collider || fabs(self->capsule.origin.y - start) > 0.01 * fabs(wanted))
        return (obstacle){0};
    *speed = 0;
    return wanted < 0 ? found : (obstacle){0};
}

// Moves the character with the point of the ground that it stood on. Returns that displacement.
static dvec ride_ground(walker *self, const kith_object *ground)
{
    if (!ground || !(ground->mover ? ground->mover->awake : ground->moved)) return DVEC_ZERO;
    dvec feet = self->capsule.origin;
    feet.y -= self->capsule.half.y + self->capsule.radius;
    dvec carried = v_sub(pose_apply(&ground->pose, pose_unapply(&ground->before, feet)), feet);
    dvec lift = {0, carried.y, 0};
    self->query.ignored = ground;
    advance(self, &lift, WALKING_SKIN, -2);
    slide(self, (dvec){carried.x, 0, carried.z});
    self->query.ignored = NULL;
    return carried;
}

// Whether it is a static object whose move was so long that it could end past the capsule's middle.
static bool may_overtake(const walker *self, const kith_object *object)
{
    return object->moved && !object->mover && !object->def.trigger &&
           v_length(v_sub(object->pose.position, object->before.position)) >=
               0.5 * self->capsule.radius &&
           kith_may_meet(self->query.asker, object);
}

static void yield_to(walker *self, const kith_object *mover)
{
    dvec travel = v_sub(mover->pose.position, mover->before.position);
    for (const kith_collider *collider = mover->colliders; collider; collider = collider->next) {
        kith_solid carried = self->capsule;
        carried.origin = v_add(carried.origin, travel);
        dbox path = box_swept(kith_solid_bounds(&carried), v_neg(travel));
        kith_cast cast = {v_neg(travel), SKIN, true, -2};
        kith_cast_hit hit;
        if (!boxes_touch(&path, &collider->box) ||
            !kith_cast_solid(&collider->solid, &carried, &cast, &hit))
            continue;
        dvec normal = hit.gap.normal;
        dvec way = v_scale(normal, v_dot(travel, normal) * (1 - hit.fraction));
        self->query.ignored = mover;
        advance(self, &way, SKIN / 2, -2);
        self->query.ignored = NULL;
    }
}

typedef struct overtaker_search {
    const walker *walker;
    bool found;
} overtaker_search;

static void note_overtaker(void *user, int item)
{
    overtaker_search *search = user;
    const kith_object *object = search->walker->physics->colliders.items[item]->object;
    search->found |= may_overtake(search->walker, object);
}

// The tree only says whether any mover is near. Its order depends on history, so they are taken
// from the list.
static void resolve_fast_movers(walker *self, const kith_object *ground)
{
    const kith_object_list *moved = &self->physics->moved;
    if (moved->count == 0) return;
    overtaker_search search = {self, false};
    kith_bvh_query(&self->physics->tree,
                   box_narrow(box_grown(kith_solid_bounds(&self->capsule), SKIN)), note_overtaker,
                   &search);
    for (int i = 0; search.found && i < moved->count; i++)
        if (moved->items[i] != ground && may_overtake(self, moved->items[i]))
            yield_to(self, moved->items[i]);
}

// Accelerates a body towards the character's speed, as far as the character's strength allows.
static void push(const walker *self, const obstacle *wall, dvec pace, double strength)
{
    const kith_object *body = wall->collider ? wall->collider->object->mover : NULL;
    if (!body) return;
    dvec way = v_unit((dvec){-wall->gap.normal.x, 0, -wall->gap.normal.z});
    dvec velocity = v_from(kith_Body_velocity(kith_body_of(body)));
    double change = d_min(v_dot(v_sub(pace, velocity), way),
                          strength * self->physics->seconds / body->def.mass);
    if (change > 0)
        kith_Body_set_velocity(kith_body_of(body), v_narrow(v_add_scaled(velocity, way, change)));
}

enum { MAX_TOUCHES = 32 };

typedef struct touch_list {
    obstacle items[MAX_TOUCHES + 1];
    int count;
} touch_list;

// Keeps the first few in order, since the tree's own order depends on history.
static void insert_touch(void *user, kith_collider *collider, const kith_gap *gap)
{
    touch_list *list = user;
    int at = list->count;
    for (; at > 0 && kith_comes_before(collider, list->items[at - 1].collider); at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = (obstacle){collider, *gap};
    list->count += list->count < MAX_TOUCHES;
}

static void note_touches(const walker *self, kith_object *character)
{
    touch_list list = {.count = 0};
    kith_visit_near(self->physics, &self->query, &self->capsule, 3 * SKIN, insert_touch, &list);
    for (const obstacle *touch = list.items; touch && touch < list.items + list.count; touch++)
        kith_note_contact(self->physics, touch->collider->object, character, touch->gap.point,
                          touch->gap.normal);
}

static void store_position(const walker *self, kith_object *character)
{
    dpose pose = {self->capsule.origin, DQUAT_IDENTITY};
    kith_pose local;
    if (kith_within_world(pose.position) &&
        kith_local_pose(self->physics->scene, character->node, &pose, false, &local)) {
        kith_Character_set_position(kith_character_of(character), local.position);
        kith_place_object(self->physics, character, &pose);
    }
}

static void store(walker *self, kith_object *character, const obstacle *ground, dvec velocity,
                  dvec drift)
{
    kith_Character fields = kith_character_of(character);
    store_position(self, character);
    kith_Character_set_velocity(fields, v_narrow(velocity));
    kith_Character_set_drift(fields, v_narrow(drift));
    kith_Character_set_onGround(fields, ground->collider != NULL);
    kith_Character_set_ground(fields,
                              ground->collider ? ground->collider->object->entity : KITH_NONE);
}

// Lets moving objects carry and push the character. Returns the displacement of its ground.
static dvec follow_movers(walker *self, const kith_object *character, bool stood)
{
    const kith_object *ground = stood ? character->ground : NULL;
    dvec carried = ride_ground(self, ground);
    resolve_fast_movers(self, ground);
    return carried;
}

// A held character neither walks nor falls, but is still carried, and still reports touches.
static void hold_still(kith_physics *physics, kith_object *character)
{
    walker self = begin_walk(physics, character);
    follow_movers(&self, character, kith_Character_onGround(kith_character_of(character)));
    note_touches(&self, character);
    store_position(&self, character);
}

void kith_walk_character(kith_physics *physics, kith_object *character, bool in_step)
{
    kith_Character fields = kith_character_of(character);
    walker self = begin_walk(physics, character);
    double seconds = physics->seconds;
    double rise = d_clamp(kith_Character_velocity(fields).y, -KITH_MAX_SPEED, KITH_MAX_SPEED);
    dvec walk = v_limited((dvec){kith_Character_walk(fields).x, 0, kith_Character_walk(fields).z},
                          KITH_MAX_SPEED);
    dvec drift = v_limited(v_from(kith_Character_drift(fields)), KITH_MAX_SPEED);
    bool stood = kith_Character_onGround(fields) && rise <= 0;
    dvec carried = in_step ? follow_movers(&self, character, stood) : DVEC_ZERO;
    if (stood) drift = v_scale(carried, 1 / seconds);
    depenetrate(&self);

    obstacle ground = stood ? find_ground(&self, 3 * SKIN) : (obstacle){0};
    dvec start = self.capsule.origin;
    dvec pace = stood ? walk : (dvec){walk.x + drift.x, 0, walk.z + drift.z};
    dvec motion = v_scale(pace, seconds);
    obstacle wall =
        ground.collider ? walk_on_ground(&self, motion, ground.gap.point.y) : slide(&self, motion);
    if (in_step) push(&self, &wall, pace, kith_Character_pushForce(fields));
    dvec velocity = v_scale(v_sub(self.capsule.origin, start), 1 / seconds);

    // Snap to the ground down a step, and down the steepest slope that the character could climb.
    double slope_drop = v_length(motion) * sqrt(1 - self.least_up * self.least_up) / self.least_up;
    if (ground.collider)
        ground = find_ground(&self, d_max(self.step_height, slope_drop) + 2 * SKIN);
    if (!ground.collider) {
        // A rising platform adds to a jump, once.
        rise += d_max(drift.y, 0) + d_clamp(physics->settings.gravity.y, -1e4, 1e4) *
                                        character->def.gravity_scale * seconds;
        drift.y = 0;
        ground = move_vertically(&self, &rise);
    }
    velocity.y = ground.collider ? 0 : rise;
    if (in_step) {
        character->velocity = (dvec){pace.x, kith_Character_velocity(fields).y, pace.z};
        note_touches(&self, character);
    }
    store(&self, character, &ground, velocity, drift);
}

void kith_find_grounds(kith_physics *physics)
{
    for (int i = 0; i < physics->characters.count; i++) {
        kith_object *character = physics->characters.items[i];
        character->ground = NULL;
        character->before = character->pose;
        character->velocity = DVEC_ZERO;
        if (!kith_Character_onGround(kith_character_of(character))) continue;
        walker self = begin_walk(physics, character);
        obstacle ground = find_ground(&self, 10 * SKIN);
        if (ground.collider) character->ground = ground.collider->object;
    }
}

void kith_move_characters(kith_physics *physics)
{
    for (int i = 0; i < physics->characters.count; i++) {
        kith_object *character = physics->characters.items[i];
        if (character->held)
            hold_still(physics, character);
        else
            kith_walk_character(physics, character, true);
        character->held = false;
        kith_collider *capsule = character->colliders;
        kith_set_reach(
            physics, capsule,
            box_swept(capsule->box, v_sub(character->before.position, character->pose.position)));
    }
}
