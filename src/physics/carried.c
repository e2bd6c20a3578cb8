#include "physics/world.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(kith_contact_record) == 72 && sizeof(kith_scenery_record) == 72,
               "state is hashed and saved as bytes, so it has one layout and no padding");

kith_carried_view kith_view_carried(const kith_buffer *state)
{
    kith_carried_view view = {0};
    if (state->size == 0) return view;
    memcpy(&view.counts, state->data + state->size - sizeof view.counts, sizeof view.counts);
    KITH_ASSERT(kith_carried_size(view.counts) == state->size);
    view.contacts = (void *)state->data;
    view.scenery = (void *)(view.contacts + view.counts.asleep + view.counts.awake);
    return view;
}

bool kith_resize_carried(kith_buffer *state, kith_carried_counts counts)
{
    size_t size = kith_carried_size(counts);
    if (size == 0) {
        kith_buffer_clear(state);
        return true;
    }
    if (!kith_buffer_reserve(state, size)) return false;
    state->size = size;
    state->data[size] = 0;
    memcpy(state->data + size - sizeof counts, &counts, sizeof counts);
    return true;
}

static kith_buffer *state_of(const kith_physics *physics)
{
    return kith_plugin_state(physics->sim, physics->carried.plugin_number);
}

void kith_note_removed_body(const kith_allocator *allocator, kith_carried *carried, uint64_t key)
{
    kith_probe probe = kith_probe_for(&carried->by_owner, key);
    if (!carried->version || !kith_probe_next(&probe)) return;
    if (carried->departed.count > carried->by_owner.count ||
        !KITH_PUSH(allocator, &carried->departed, key))
        carried->version = 0;
}

static void index_sleepers(kith_physics *physics, const kith_carried_view *view)
{
    kith_index *index = &physics->carried.by_owner;
    physics->failed |= !kith_index_reserve(physics->allocator, index, view->counts.asleep + 1);
    if (physics->failed) return;
    kith_index_clear(index);
    for (int i = 0; i < view->counts.asleep; i++)
        kith_index_insert(index, view->contacts[i].owner, (uint32_t)i);
}

static bool is_asleep(const kith_object *object)
{
    return object->mover == object && !object->awake;
}

static void add_candidates_of(kith_physics *physics, const kith_carried_view *view, uint64_t owner)
{
    for (kith_probe probe = kith_probe_for(&physics->carried.by_owner, owner);
         kith_probe_next(&probe);)
        if ((int)probe.number < view->counts.asleep && view->contacts[probe.number].owner == owner)
            KITH_PHYSICS_PUSH(physics, &physics->carried.woken, (int)probe.number);
}

static int compare_last_first(const void *first, const void *second)
{
    return *(const int *)second - *(const int *)first;
}

// Removes from `woken` the duplicates, and the records whose owners are in `objects` and still
// asleep.
static void filter_candidates(kith_physics *physics, const kith_carried_view *view,
                              const kith_object_list *objects)
{
    kith_carried *carried = &physics->carried;
    physics->failed |=
        !kith_index_reserve(physics->allocator, &carried->sleepers, objects->count + 1);
    if (physics->failed) return;
    kith_index_clear(&carried->sleepers);
    for (int i = 0; i < objects->count; i++)
        if (is_asleep(objects->items[i]))
            kith_index_insert(&carried->sleepers, objects->items[i]->key, (uint32_t)i);
    int *woken = carried->woken.items, kept = 0;
    for (int i = 0; i < carried->woken.count; i++) {
        uint64_t owner = view->contacts[woken[i]].owner;
        bool sleeps = false;
        for (kith_probe probe = kith_probe_for(&carried->sleepers, owner);
             !sleeps && kith_probe_next(&probe);)
            sleeps = objects->items[probe.number]->key == owner;
        if (!sleeps) woken[kept++] = woken[i];
    }
    qsort(woken, (size_t)kept, sizeof *woken, compare_last_first);
    carried->woken.count = 0;
    for (int i = 0; i < kept; i++)
        if (i == 0 || woken[i] != woken[i - 1]) woken[carried->woken.count++] = woken[i];
}

// Lists the sleepers' records whose owners have woken or gone. An inactive body cannot have woken,
// so its records are skipped, unless a load or a rollback has replaced them.
static void find_woken_records(kith_physics *physics, const kith_carried_view *view)
{
    kith_carried *carried = &physics->carried;
    uint64_t version = kith_settled_version(physics->sim, carried->plugin_number);
    bool all = !version || version != carried->version;
    carried->woken.count = 0;
    if (all || carried->by_owner.count > 2 * view->counts.asleep + 64)
        index_sleepers(physics, view);
    for (int i = 0; all && i < view->counts.asleep; i++)
        KITH_PHYSICS_PUSH(physics, &carried->woken, i);
    for (int i = 0; !all && i < carried->departed.count; i++)
        add_candidates_of(physics, view, carried->departed.items[i]);
    for (int i = 0; !all && view->counts.asleep > 0 && i < physics->active.count; i++)
        if (!is_asleep(physics->active.items[i]))
            add_candidates_of(physics, view, physics->active.items[i]->key);
    if (carried->woken.count > 0)
        filter_candidates(physics, view, all ? &physics->objects : &physics->active);
    carried->departed.count = 0;
    carried->version = version;
}

void kith_index_records(kith_physics *physics)
{
    kith_carried *carried = &physics->carried;
    kith_carried_view view = kith_view_carried(state_of(physics));
    find_woken_records(physics, &view);
    if (physics->awake.count == 0) return;
    int count = carried->woken.count + view.counts.awake;
    physics->failed |= !kith_index_reserve(physics->allocator, &carried->by_pair, count + 1);
    if (physics->failed) return;
    kith_index_clear(&carried->by_pair);
    carried->indexed = view.contacts;
    for (int i = 0; i < count; i++) {
        int number = i < view.counts.awake ? view.counts.asleep + i
                                           : carried->woken.items[i - view.counts.awake];
        kith_index_insert(&carried->by_pair, view.contacts[number].pair, (uint32_t)number);
    }
}

// Of the pair's records, the one whose normal is nearest.
static const kith_contact_record *find_record(const kith_carried *carried, uint64_t owner,
                                              uint32_t pair, dvec normal)
{
    const kith_contact_record *best = NULL;
    double nearest = 0.9;
    for (kith_probe probe = kith_probe_for(&carried->by_pair, pair); kith_probe_next(&probe);) {
        const kith_contact_record *record = &carried->indexed[probe.number];
        double along = v_dot(v_from(record->normal), normal);
        if (record->owner != owner || record->pair != pair || along < nearest ||
            (along == nearest && best && best < record))
            continue;
        nearest = along;
        best = record;
    }
    return best;
}

void kith_load_warm_start(const kith_carried *carried, uint64_t owner, uint32_t pair, bool sole,
                          kith_contact_constraint *contact)
{
    const kith_manifold *manifold = &contact->manifold;
    const kith_contact_record *record = find_record(carried, owner, pair, manifold->normal);
    if (!record) return;
    kith_contact_forces left = record->forces;
    int known = 0, new_points[KITH_MANIFOLD_POINTS], new_point_count = 0;
    for (int i = 0; i < manifold->count; i++) {
        int old = 0;
        while (old < KITH_MANIFOLD_POINTS && record->ids[old] != manifold->points[i].id) old++;
        if (old < KITH_MANIFOLD_POINTS) {
            contact->forces.normal[i] = left.normal[old];
            left.normal[old] = 0;
            known++;
        } else if (manifold->points[i].separation < 1e-3) {
            new_points[new_point_count++] = i;
        }
    }
    if (!sole && known == 0) return;
    // If clipping has given points new IDs, they share the unmatched force, so that the total load
    // is kept.
    float spare = left.normal[0] + left.normal[1] + left.normal[2] + left.normal[3];
    for (int i = 0; i < new_point_count; i++)
        contact->forces.normal[new_points[i]] = spare / (float)new_point_count;
    contact->forces.friction = left.friction;
    contact->forces.twist = left.twist;
}

typedef enum record_kind { NO_RECORD, SLEEPING_RECORD, AWAKE_RECORD } record_kind;

static record_kind kind_of_record(const kith_contact *contact)
{
    const kith_object *body = contact->b->mover;
    // Warm starting with the forces that separate deep overlaps would throw the bodies apart.
    if (!contact->constraint.pushed || body->crowded) return NO_RECORD;
    return body->exact.idle >= KITH_STEPS_TO_SLEEP ? SLEEPING_RECORD : AWAKE_RECORD;
}

static kith_contact_record record_contact(const kith_contact *contact)
{
    const kith_manifold *manifold = &contact->constraint.manifold;
    kith_contact_record record = {contact->b->mover->key,
                                  contact->pair,
                                  {0},
                                  v_narrow(manifold->normal),
                                  contact->constraint.forces};
    for (int i = 0; i < manifold->count; i++) record.ids[i] = manifold->points[i].id;
    return record;
}

kith_scenery_record kith_record_scenery(const kith_object *scenery)
{
    if (!scenery->in_world) return (kith_scenery_record){scenery->key, 0, DPOSE_IDENTITY};
    return (kith_scenery_record){scenery->key, scenery->shape_hash | 1, scenery->pose};
}

const kith_scenery_record *kith_find_scenery_record(kith_physics *physics, uint64_t key, int *next)
{
    kith_carried_view view = kith_view_carried(state_of(physics));
    if (!view.scenery) return NULL;
    if (*next < view.counts.scenery && view.scenery[*next].key == key)
        return &view.scenery[(*next)++];
    kith_index *index = &physics->carried.scenery;
    physics->failed |= !kith_index_reserve(physics->allocator, index, view.counts.scenery + 1);
    if (physics->failed) return NULL;
    for (int i = index->count; i < view.counts.scenery; i++)
        kith_index_insert(index, view.scenery[i].key, (uint32_t)i);
    for (kith_probe probe = kith_probe_for(index, key); kith_probe_next(&probe);) {
        if (view.scenery[probe.number].key != key) continue;
        *next = (int)probe.number + 1;
        return &view.scenery[probe.number];
    }
    return NULL;
}

static void put_sleeping(kith_carried *carried, kith_contact_record *records, int number,
                         kith_contact_record record)
{
    records[number] = record;
    kith_index_insert(&carried->by_owner, record.owner, (uint32_t)number);
}

void kith_store_carried(kith_physics *physics)
{
    kith_carried *carried = &physics->carried;
    kith_buffer *state = state_of(physics);
    int asleep = kith_view_carried(state).counts.asleep;
    int fresh[3] = {0};
    for (int i = 0; i < physics->contacts.count; i++)
        fresh[kind_of_record(physics->contacts.items[i])]++;
    kith_carried_counts counts = {asleep - carried->woken.count + fresh[SLEEPING_RECORD],
                                  fresh[AWAKE_RECORD], physics->owned_scenery.count, 0};
    physics->failed = !kith_buffer_reserve(state, kith_carried_size(counts)) ||
                      !kith_index_reserve(physics->allocator, &carried->by_owner,
                                          carried->by_owner.count + carried->woken.count +
                                              fresh[SLEEPING_RECORD] + 1);
    if (physics->failed) return;

    // The last of the sleepers' records fills each gap, so that the rest need not move.
    kith_contact_record *records = (void *)state->data;
    for (int i = 0; i < carried->woken.count; i++)
        if (carried->woken.items[i] != --asleep)
            put_sleeping(carried, records, carried->woken.items[i], records[asleep]);
    kith_resize_carried(state, counts);
    for (int i = 0, next = counts.asleep; i < physics->contacts.count; i++) {
        const kith_contact *contact = physics->contacts.items[i];
        record_kind kind = kind_of_record(contact);
        if (kind == AWAKE_RECORD) records[next++] = record_contact(contact);
        if (kind == SLEEPING_RECORD)
            put_sleeping(carried, records, asleep++, record_contact(contact));
    }
    kith_scenery_record *scenery = (void *)(records + counts.asleep + counts.awake);
    for (int i = 0; i < counts.scenery; i++)
        scenery[i] = kith_record_scenery(physics->owned_scenery.items[i]);
    if (!carried->version || carried->woken.count > 0 || fresh[SLEEPING_RECORD] > 0)
        carried->version = kith_settle_plugin_state(physics->sim, carried->plugin_number,
                                                    (size_t)asleep * sizeof *records);
}
