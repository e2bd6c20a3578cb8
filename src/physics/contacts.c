// Finds the contacts of the awake bodies. Bodies that these wake are searched in a later wave.
#include "physics/world.h"

#include <stdlib.h>

enum {
    BODIES_PER_SEARCH = 64,
    MANIFOLDS_PER_PAIR = 16,
    // A body gets contacts with at most this many bodies that it deeply overlaps, so that a crowd
    // takes bounded memory.
    MAX_CROWDING = 12,
};

// Keeps counting past the end of a full array, so that the caller learns how much room is needed.
#define NEXT_ITEM(array)                                                                           \
    ((array)->count++ < (array)->capacity ? &(array)->items[(array)->count - 1] : NULL)

static const kith_object *mover_or_self(const kith_object *object)
{
    return object->mover ? object->mover : object;
}

static dvec step_motion(const kith_physics *physics, const kith_object *object)
{
    const kith_object *body = mover_or_self(object);
    dvec velocity = body->velocity;
    if (body->awake) {
        dvec pull = v_scale(v_from(physics->settings.gravity), body->def.gravity_scale);
        pull = v_add_scaled(pull, body->force, 1.0 / body->def.mass);
        velocity = v_limited(v_add_scaled(velocity, pull, physics->seconds), KITH_MAX_SPEED);
    }
    return v_scale(velocity, physics->seconds);
}

// A bound on how far the object's rotation can move its surface in this step, near the collider
// `near`.
static double turn_margin(const kith_physics *physics, const kith_object *object,
                          const kith_collider *near)
{
    const kith_object *body = mover_or_self(object);
    if (v_is_zero(body->spin)) return 0;
    double span = body->dynamic
                      ? body->radius
                      : v_length(v_sub(box_centre(near->box), body->centre)) + near->mass.outer;
    return span * d_min(v_length(body->spin) * physics->seconds, 1);
}

static void widen_reach(kith_physics *physics, kith_object *object)
{
    object->travel = step_motion(physics, object);
    for (kith_collider *collider = object->colliders; collider; collider = collider->next)
        kith_set_reach(physics, collider,
                       box_grown(box_swept(collider->box, object->travel),
                                 KITH_CONTACT_MARGIN + turn_margin(physics, object, collider)));
}

static bool is_moving(const kith_object *object, const kith_object *searcher)
{
    return object->mover ? object->mover->awake && object->mover->wave <= searcher->wave
                         : object->moved;
}

typedef struct neighbourhood {
    kith_search *search;
    const kith_collider *collider;
} neighbourhood;

// Each pair of bodies is found by only one of them: the one in the earlier wave, or else the later
// in order.
static void add_candidate(void *user, int item)
{
    const neighbourhood *near = user;
    const kith_physics *physics = near->search->physics;
    kith_collider *other = physics->colliders.items[item];
    const kith_object *own = near->collider->object, *body = own->mover, *theirs = other->object;
    if (!body) {
        if (!theirs->mover || theirs->mover->awake) return;
    } else if (kith_is_awake(theirs) &&
               (theirs->mover->wave != body->wave ? theirs->mover->wave < body->wave
                                                  : theirs->order >= own->order)) {
        return;
    }
    // The tree's fat boxes depend on history, so test the collider's own box.
    if (!boxes_touch(is_moving(theirs, mover_or_self(own)) ? &other->reach : &other->box,
                     &near->collider->reach) ||
        !kith_may_meet(own, theirs))
        return;
    if (body && ((theirs->ground && theirs->ground->mover == body) ||
                 kith_are_joined(physics, body, theirs)))
        return;
    kith_collider **place = NEXT_ITEM(&near->search->candidates);
    if (place) *place = other;
}

static int compare_colliders(const void *first, const void *second)
{
    return kith_comes_before(*(kith_collider *const *)first, *(kith_collider *const *)second) ? 1
                                                                                              : -1;
}

typedef struct pairing {
    kith_search *search;
    kith_collider *other;
    const kith_solid *mesh, *convex;
    kith_approach approach;
    bool flipped;
} pairing;

static void add_piece(const pairing *pair, kith_manifold *manifold, int triangle)
{
    if (pair->flipped) kith_flip_manifold(manifold);
    kith_piece *piece = NEXT_ITEM(&pair->search->pieces);
    if (piece) *piece = (kith_piece){*manifold, pair->other, pair->flipped ? -1 : triangle};
}

static void collide_triangle(void *user, int triangle)
{
    const pairing *pair = user;
    kith_manifold manifold;
    if (kith_collide_triangle(pair->mesh, triangle, pair->convex, &pair->approach, &manifold))
        add_piece(pair, &manifold, triangle);
}

// Bodies at the same position have no best direction to separate in, so each gets a small offset
// from its key.
static dvec jitter_of(const kith_object *object)
{
    uint64_t key = object->key;
    return v_scale(
        (dvec){(double)(key & 0xffff), (double)(key >> 16 & 0xffff), (double)(key >> 32 & 0xffff)},
        5e-3 / 0xffff);
}

// The pieces' normals point from `a` to `b`, one of which is `other`.
static void collide_pair(kith_search *search, const kith_collider *a, const kith_collider *b,
                         kith_collider *other, const kith_object *searcher)
{
    const kith_physics *physics = search->physics;
    dvec motion = v_sub(is_moving(b->object, searcher) ? b->object->travel : DVEC_ZERO,
                        is_moving(a->object, searcher) ? a->object->travel : DVEC_ZERO);
    double margin = KITH_CONTACT_MARGIN + turn_margin(physics, a->object, b) +
                    turn_margin(physics, b->object, a);
    pairing pair = {search, other, .approach = {motion, margin}};
    // Of two meshes, the smaller is replaced by its hull.
    pair.flipped =
        b->solid.kind == KITH_SOLID_MESH &&
        (a->solid.kind != KITH_SOLID_MESH || (a->solid.hull && a->mass.outer < b->mass.outer));
    if (pair.flipped) pair.approach.motion = v_neg(motion);
    kith_solid convex = kith_as_convex(pair.flipped ? &a->solid : &b->solid);
    pair.mesh = pair.flipped ? &b->solid : &a->solid;
    pair.convex = &convex;
    if (a->object->mover && v_square(v_sub(a->solid.origin, b->solid.origin)) < 1e-12)
        convex.origin = v_add(convex.origin, v_sub(jitter_of(b->object), jitter_of(a->object)));
    kith_manifold manifold;
    if (pair.mesh->kind == KITH_SOLID_MESH)
        kith_visit_triangles(pair.mesh, &convex, pair.approach.motion, margin, collide_triangle,
                             &pair);
    else if (kith_collide_convex(pair.mesh, &convex, &pair.approach, &manifold))
        add_piece(&pair, &manifold, -1);
}

// The dynamic collider is second. Of two, the later in order is, so that a pair keeps its roles.
static bool goes_second(const kith_collider *own, const kith_collider *other)
{
    return own->object->mover && (!other->object->mover || kith_comes_before(other, own));
}

static bool crowds(const kith_collider *a, const kith_collider *b)
{
    double deep = 0.9 * (a->mass.inner + b->mass.inner);
    return a->object->mover && b->object->mover &&
           v_square(v_sub(box_centre(a->box), box_centre(b->box))) < deep * deep;
}

// Turns the pieces of one pair into a contact for each normal.
static void add_contacts(kith_search *search, kith_collider *own, const kith_piece *pieces,
                         int count)
{
    kith_collider *other = pieces->other;
    kith_collider *a = goes_second(own, other) ? other : own;
    kith_collider *b = a == own ? other : own;
    const kith_object_def *first = &a->object->def, *second = &b->object->def;
    int start = search->contacts.count;
    for (int i = 0; i < count && search->contacts.count <= search->contacts.capacity; i++) {
        kith_manifold *nearest = NULL;
        double best = search->contacts.count - start < MANIFOLDS_PER_PAIR ? 0.999 : 0;
        for (int j = start; j < search->contacts.count; j++) {
            kith_manifold *manifold = &search->contacts.items[j].constraint.manifold;
            double along = v_dot(manifold->normal, pieces[i].manifold.normal);
            if (along <= best) continue;
            best = along;
            nearest = manifold;
        }
        if (nearest) kith_merge_manifolds(nearest, &pieces[i].manifold);
        kith_contact *contact = nearest || best == 0 ? NULL : NEXT_ITEM(&search->contacts);
        if (!contact) continue;
        *contact = (kith_contact){
            .constraint = {.manifold = pieces[i].manifold,
                           .friction = sqrtf(first->friction * second->friction),
                           .restitution = kith_maxf(first->restitution, second->restitution)},
            .a = a->object,
            .b = b->object,
            .colliders = {a, b},
            .pair = (uint32_t)kith_mix(a->object->key + (uint64_t)a->number,
                                       b->object->key + (uint64_t)b->number),
            .crowded =
                pieces[i].manifold.points[0].separation < -KITH_TOUCHING_GAP && crowds(a, b)};
    }
}

// False if it ran out of room.
static bool search_around(kith_search *search, kith_collider *collider)
{
    kith_collider_list *candidates = &search->candidates;
    candidates->count = search->pieces.count = 0;
    kith_bvh_query(&search->physics->tree, box_narrow(collider->reach), add_candidate,
                   &(neighbourhood){search, collider});
    if (candidates->count > candidates->capacity) return false;
    if (candidates->count > 1)
        qsort((void *)candidates->items, (size_t)candidates->count, sizeof *candidates->items,
              compare_colliders);
    for (int i = 0, crowding = 0; i < candidates->count; i++) {
        kith_collider *other = candidates->items[i];
        if (candidates->count > MAX_CROWDING && crowds(collider, other) &&
            ++crowding > MAX_CROWDING)
            continue;
        bool second = goes_second(collider, other);
        collide_pair(search, second ? other : collider, second ? collider : other, other,
                     mover_or_self(collider->object));
    }
    if (search->pieces.count > search->pieces.capacity) return false;
    if (collider->object->mover) kith_hide_seams(search, collider);
    const kith_piece *pieces = search->pieces.items;
    for (int first = 0, end = 0; first < search->pieces.count; first = end) {
        while (end < search->pieces.count && pieces[end].other == pieces[first].other) end++;
        add_contacts(search, collider, &pieces[first], end - first);
    }
    return search->contacts.count <= search->contacts.capacity;
}

typedef struct search_round {
    kith_physics *physics;
    const kith_object_list *searchers;
    int first_search;
} search_round;

static void run_search(void *user, int job)
{
    const search_round *round = user;
    kith_search *search = &round->physics->searches.items[round->first_search + job];
    if (search->done) return;
    search->contacts.count = 0;
    for (int i = search->first; i < search->end; i++) {
        const kith_object *object = round->searchers->items[i];
        for (const kith_object *part = object; part; part = object->mover ? part->next_part : NULL)
            for (kith_collider *collider = part->colliders; collider && !part->def.trigger;
                 collider = collider->next)
                if (!search_around(search, collider)) return;
    }
    search->done = true;
}

static bool make_room(kith_physics *physics, kith_search *search)
{
    enum { LEAST = 32 };
    return KITH_RESERVE(physics->allocator, &search->candidates,
                        search->candidates.count + LEAST) &&
           KITH_RESERVE(physics->allocator, &search->pieces, search->pieces.count + LEAST) &&
           KITH_RESERVE(physics->allocator, &search->contacts, 2 * search->contacts.count + LEAST);
}

// Searches around `searchers` from `first` to `end`, and wakes what they meet.
static void run_wave(kith_physics *physics, const kith_object_list *searchers, int first, int end)
{
    search_round round = {physics, searchers, physics->search_count};
    for (; first < end && !physics->failed; first += BODIES_PER_SEARCH) {
        if (physics->search_count == physics->searches.count)
            KITH_PHYSICS_PUSH(physics, &physics->searches, (kith_search){.physics = physics});
        if (physics->failed) return;
        kith_search *search = &physics->searches.items[physics->search_count++];
        search->first = first;
        search->end = end - first < BODIES_PER_SEARCH ? end : first + BODIES_PER_SEARCH;
        search->done = false;
    }
    for (bool again = true; again && !physics->failed;) {
        kith_workers_run(kith_sim_workers(physics->sim), run_search, &round,
                         physics->search_count - round.first_search);
        again = false;
        for (int i = round.first_search; i < physics->search_count; i++) {
            if (physics->searches.items[i].done) continue;
            again = true;
            physics->failed |= !make_room(physics, &physics->searches.items[i]);
        }
    }
    for (int i = round.first_search; i < physics->search_count && !physics->failed; i++) {
        const kith_search *search = &physics->searches.items[i];
        for (kith_contact *contact = search->contacts.items;
             contact && contact < search->contacts.items + search->contacts.count; contact++) {
            if (contact->a->mover) kith_wake(physics, contact->a->mover);
            kith_wake(physics, contact->b->mover);
            if (searchers == &physics->awake)
                KITH_PHYSICS_PUSH(physics, &physics->contacts, contact);
        }
    }
}

void kith_find_contacts(kith_physics *physics)
{
    physics->contacts.count = physics->search_count = 0;
    // A static object that has moved searches only to wake sleepers, which then find it in turn.
    for (int i = 0; i < physics->moved.count; i++) {
        physics->moved.items[i]->wave = 0;
        widen_reach(physics, physics->moved.items[i]);
    }
    run_wave(physics, &physics->moved, 0, physics->moved.count);
    for (int first = 0, wave = 1; first < physics->awake.count && !physics->failed; wave++) {
        int end = physics->awake.count;
        for (int i = first; i < end; i++) {
            physics->awake.items[i]->wave = wave;
            for (kith_object *part = physics->awake.items[i]; part; part = part->next_part)
                widen_reach(physics, part);
        }
        run_wave(physics, &physics->awake, first, end);
        first = end;
    }
    if (!physics->failed) kith_hide_dynamic_seams(physics);
}
