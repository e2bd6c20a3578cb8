#include "physics/world.h"

#include <string.h>

_Static_assert(sizeof(kith_contact_record) == 72 && sizeof(kith_scenery_record) == 64,
               "state is hashed and saved as bytes, so it has one layout and no padding");

kith_carried_view kith_view_carried(const kith_buffer *state)
{
    kith_carried_view view = {0};
    if (state->size == 0) return view;
    memcpy(&view.counts, state->data, sizeof view.counts);
    KITH_ASSERT(kith_carried_size(view.counts) == state->size);
    view.contacts = (void *)(state->data + sizeof view.counts);
    view.scenery = (void *)(view.contacts + view.counts.asleep + view.counts.awake);
    return view;
}

bool kith_resize_carried(kith_buffer *state, kith_carried_header counts)
{
    size_t size = kith_carried_size(counts);
    if (size == 0) {
        kith_buffer_clear(state);
        return true;
    }
    if (!kith_buffer_reserve(state, size)) return false;
    state->size = size;
    state->data[size] = 0;
    memcpy(state->data, &counts, sizeof counts);
    return true;
}

bool kith_index_contacts(kith_sim *sim, kith_carried *carried)
{
    kith_carried_view view = kith_view_carried(kith_plugin_state(sim, carried->plugin_number));
    int first = carried->sleepers_changed ? 0 : view.counts.asleep;
    int end = view.counts.asleep + view.counts.awake;
    if (!kith_index_reserve(kith_sim_allocator(sim), &carried->index, end - first + 1))
        return false;
    kith_index_clear(&carried->index);
    carried->indexed = view.contacts;
    for (int i = first; i < end; i++)
        kith_index_insert(&carried->index, view.contacts[i].key, (uint32_t)i);
    return true;
}

// Of the pair's records, the one whose normal is nearest.
static const kith_contact_record *find_record(const kith_carried *carried, uint64_t key,
                                              dvec normal)
{
    const kith_contact_record *best = NULL;
    double nearest = 0.9;
    for (kith_probe probe = kith_probe_for(&carried->index, key); kith_probe_next(&probe);) {
        const kith_contact_record *record = &carried->indexed[probe.number];
        double along = v_dot(v_from(record->normal), normal);
        if (record->key != key || along < nearest || (along == nearest && best && best < record))
            continue;
        nearest = along;
        best = record;
    }
    return best;
}

void kith_recall_forces(const kith_carried *carried, uint64_t key, bool sole,
                        kith_contact_constraint *contact)
{
    const kith_manifold *manifold = &contact->manifold;
    const kith_contact_record *record = find_record(carried, key, manifold->normal);
    if (!record) return;
    kith_contact_forces left = record->forces;
    int known = 0, newcomers[KITH_MANIFOLD_POINTS], newcomer_count = 0;
    for (int i = 0; i < manifold->count; i++) {
        int old = 0;
        while (old < KITH_MANIFOLD_POINTS && record->ids[old] != manifold->points[i].id) old++;
        if (old < KITH_MANIFOLD_POINTS) {
            contact->forces.normal[i] = left.normal[old];
            left.normal[old] = 0;
            known++;
        } else if (manifold->points[i].separation < 1e-3) {
            newcomers[newcomer_count++] = i;
        }
    }
    if (!sole && known == 0) return;
    // The load is the same when clipping renames the points that bear it.
    float spare = left.normal[0] + left.normal[1] + left.normal[2] + left.normal[3];
    for (int i = 0; i < newcomer_count; i++)
        contact->forces.normal[newcomers[i]] = spare / (float)newcomer_count;
    contact->forces.friction = left.friction;
    contact->forces.twist = left.twist;
}

static bool sleeps(const kith_object *body)
{
    return body->exact.idle >= KITH_STEPS_TO_SLEEP;
}

static void record_contacts(kith_physics *physics, bool asleep)
{
    for (int i = 0; i < physics->contacts.count; i++) {
        const kith_contact *contact = physics->contacts.items[i];
        const kith_object *body = contact->b->mover;
        // The forces that part a crowd would throw it if they were kept.
        if (!contact->constraint.pushed || body->crowded || sleeps(body) != asleep) continue;
        const kith_manifold *manifold = &contact->constraint.manifold;
        kith_contact_record record = {contact->key,
                                      (uint32_t)body->key,
                                      {0},
                                      v_narrow(manifold->normal),
                                      contact->constraint.forces};
        for (int j = 0; j < manifold->count; j++) record.ids[j] = manifold->points[j].id;
        KITH_PHYSICS_PUSH(physics, &physics->carried.records, record);
    }
}

// Copies the old records of the bodies that have slept through this step.
static void keep_sleepers(kith_physics *physics, const kith_carried_view *old)
{
    kith_index *sleepers = &physics->carried.sleepers;
    physics->failed |=
        !kith_index_reserve(physics->allocator, sleepers, physics->objects.count + 1);
    if (physics->failed) return;
    kith_index_clear(sleepers);
    for (int i = 0; i < physics->first_character; i++) {
        const kith_object *body = physics->objects.items[i];
        if (body->mover == body && !body->awake)
            kith_index_insert(sleepers, kith_mix(0, (uint32_t)body->key), (uint32_t)body->key);
    }
    for (int i = 0; i < old->counts.asleep; i++) {
        uint32_t owner = old->contacts[i].owner;
        bool kept = false;
        for (kith_probe probe = kith_probe_for(sleepers, kith_mix(0, owner));
             !kept && kith_probe_next(&probe);)
            kept = probe.number == owner;
        if (kept) KITH_PHYSICS_PUSH(physics, &physics->carried.records, old->contacts[i]);
    }
}

void kith_carry_over(kith_physics *physics)
{
    kith_carried *carried = &physics->carried;
    kith_buffer *state = kith_plugin_state(physics->sim, carried->plugin_number);
    kith_carried_view old = kith_view_carried(state);
    int untouched = carried->sleepers_changed ? 0 : old.counts.asleep;
    carried->records.count = 0;
    if (carried->sleepers_changed) keep_sleepers(physics, &old);
    record_contacts(physics, true);
    kith_carried_header counts = {.asleep = untouched + carried->records.count,
                                  .scenery = physics->owned_scenery.count};
    record_contacts(physics, false);
    counts.awake = untouched + carried->records.count - counts.asleep;
    physics->failed = physics->failed || !kith_resize_carried(state, counts);
    if (physics->failed) return;

    kith_carried_view view = kith_view_carried(state);
    if (carried->records.count > 0)
        kith_copy_bytes(view.contacts + untouched, carried->records.items,
                        (size_t)carried->records.count * sizeof *view.contacts);
    for (int i = 0; i < view.counts.scenery; i++) {
        const kith_object *scenery = physics->owned_scenery.items[i];
        view.scenery[i] = (kith_scenery_record){scenery->key, scenery->solid_now ? scenery->pose
                                                                                 : DPOSE_IDENTITY};
    }
    carried->sleepers_changed = false;
}
