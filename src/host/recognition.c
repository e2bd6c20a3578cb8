// Which entity of a loaded game is which authored one. IDs prove nothing, since the save may be of
// another version of the level. So an entity is known only by something that no other has.
#include "host/authored.h"

#include "core/base/text.h"

#include <stdlib.h>

// From the surest to the least sure.
typedef enum trait { NODE, NAME, PLACE, CLASS, TRAIT_COUNT } trait;

typedef struct candidate {
    uint64_t key;
    bool loaded;
    kith_authored_entity *entity;
} candidate;

static int compare_candidates(const void *a, const void *b)
{
    const candidate *left = a;
    const candidate *right = b;
    if (left->key != right->key) return left->key < right->key ? -1 : 1;
    return left->loaded - right->loaded;
}

// False if the entity has no such trait.
static bool make_key(const kith_value *saved, trait by, uint64_t *key)
{
    const kith_value *state = kith_value_find(saved, "state");
    *key = kith_hash_text(kith_saved_text(saved, "name"), 0);
    if (by == CLASS) return true;
    if (by == PLACE) {
        const kith_value *place = kith_value_find(state, "position");
        if (!place) place = kith_value_find(kith_value_find(state, "transform"), "center");
        *key = kith_hash_saved(place, *key);
        return place != NULL;
    }
    const char *name = kith_saved_field_text(saved, by == NODE ? "nodeName" : "displayName");
    *key = kith_hash_text(name, *key);
    return *name != '\0';
}

// In `loaded`, a twin marks an entity that is taken. False without memory.
static bool pair(kith_authored *authored, kith_authored_entity *entity, kith_authored_entity *found,
                 trait by)
{
    // Play may have destroyed the only one of a class and spawned another, under a later ID.
    if (entity->live_id || entity->parent >= 0 || found->marker >= 0 || found->twin >= 0 ||
        (by == CLASS && !kith_streq(entity->id, found->id)))
        return true;
    found->twin = (int)(entity - authored->entities);
    entity->live_id = kith_arena_string(authored->arena, found->id);
    return entity->live_id != NULL;
}

static bool recognize_by(kith_authored *authored, kith_authored *loaded, trait by, candidate *list)
{
    int count = 0;
    for (int side = 0; side < 2; side++) {
        const kith_authored *from = side ? loaded : authored;
        for (int i = 0; i < from->count; i++) {
            list[count] = (candidate){.loaded = side, .entity = &from->entities[i]};
            count += make_key(from->entities[i].saved, by, &list[count].key);
        }
    }
    qsort(list, (size_t)count, sizeof *list, compare_candidates);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && list[end].key == list[first].key) end++;
        if (end - first == 2 && !list[first].loaded && list[first + 1].loaded &&
            !pair(authored, list[first].entity, list[first + 1].entity, by))
            return false;
    }
    return true;
}

static bool recognize(kith_authored *authored, kith_authored *loaded, kith_sim *live)
{
    candidate *list = KITH_NEW(loaded->arena, candidate, authored->count + loaded->count);
    // What the level has seen spawn comes first, and children are found once their parents are.
    bool done = list && kith_locate_authored(authored, live);
    for (trait by = NODE; done && by < TRAIT_COUNT; by++)
        done = recognize_by(authored, loaded, by, list);
    return done && kith_locate_authored(authored, live);
}

kith_status kith_recognize_authored(kith_authored *authored, kith_sim *live)
{
    kith_authored loaded;
    kith_status status = kith_read_authored(live, &loaded);
    if (status == KITH_OK && !recognize(authored, &loaded, live))
        status = KITH_OUT_OF_MEMORY(kith_sim_report(live));
    kith_free_authored(&loaded);
    return status;
}
