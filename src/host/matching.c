// Which authored entity is which, across an edit. A `place` entry has no identity of its own, so
// this works as a diff of lines does: what is unchanged is matched first, and the rest by what lies
// before it.
#include "host/authored.h"

#include "core/base/text.h"

#include <stdlib.h>

// Among entities that could each be the one, so many are compared for the most alike.
enum { MAX_COMPARED = 16 };

typedef enum match_rule { UNCHANGED, BY_PATH, BY_NAME, BY_PLACE } match_rule;

typedef struct candidate {
    uint64_t key;
    int number;
} candidate;

typedef struct matcher {
    kith_authored *old, *edited;
    candidate *lists[2]; // of the old and of the edited, sorted
    int counts[2];
} matcher;

static int compare_candidates(const void *a, const void *b)
{
    const candidate *left = a;
    const candidate *right = b;
    if (left->key != right->key) return left->key < right->key ? -1 : 1;
    return left->number - right->number;
}

// The number that the entity has, or had, in the old version; -1 if it has no twin.
static int64_t old_number(const matcher *self, const kith_authored *side, int number)
{
    int twin = side->entities[number].twin;
    return twin >= 0 && side == self->old ? number : twin;
}

// False if the rule does not apply to the entity. `before` is the last entity with a twin.
static bool make_key(const matcher *self, const kith_authored *side, int number, match_rule rule,
                     int64_t before, uint64_t *key)
{
    const kith_authored_entity *entity = &side->entities[number];
    const char *adopted = kith_saved_field_text(entity->saved, "nodeName");
    // A marker's `nodeName` becomes a path when its node gains a namesake.
    const char *name = *adopted && !entity->has_node ? adopted : entity->name;
    int64_t parent = entity->parent < 0 ? -1 : old_number(self, side, entity->parent);
    if (entity->parent >= 0 && parent < 0) return false;
    if (entity->global) name = "global";
    if ((rule == BY_NAME && !*name) || (rule == BY_PLACE && entity->has_node)) return false;
    if (rule == BY_PATH && !entity->has_node) return false;
    const int64_t numbers[] = {
        entity->marker >= 0,
        entity->has_node,
        rule == UNCHANGED || rule == BY_PATH ? (int64_t)entity->parent_path : 0,
        parent,
        rule == BY_PLACE && parent < 0 ? before : 0,
        rule == UNCHANGED ? (int64_t)entity->entry_hash : 0,
    };
    *key = kith_hash_bytes(numbers, sizeof numbers, 0);
    *key = kith_hash_text(kith_saved_text(entity->saved, "name"), *key);
    if (rule != BY_PLACE) *key = kith_hash_text(name, *key);
    return true;
}

static int list_candidates(const matcher *self, const kith_authored *side, match_rule rule,
                           candidate *list)
{
    int count = 0;
    int64_t before = -1;
    for (int i = 0; i < side->count; i++) {
        const kith_authored_entity *entity = &side->entities[i];
        if (entity->twin >= 0 && entity->parent < 0 && !entity->global)
            before = old_number(self, side, i);
        if (entity->twin < 0 && entity->saved &&
            make_key(self, side, i, rule, before, &list[count].key))
            list[count++].number = i;
    }
    qsort(list, (size_t)count, sizeof *list, compare_candidates);
    return count;
}

// How many numbers, texts and the like the two have in common.
static int likeness(const kith_value *a, const kith_value *b)
{
    if (!a || !b) return 0;
    if (a->kind != KITH_VALUE_MAP) return kith_value_equal(a, b);
    int sum = 0;
    for (int i = 0; i < a->count; i++)
        sum += likeness(&a->as.members[i].value, kith_value_find(b, a->as.members[i].key));
    return sum;
}

// Gives each of the shorter run a twin in the longer, keeping their order.
static void pair_runs(kith_authored *sides[2], const candidate *runs[2], const int counts[2])
{
    int few = counts[1] < counts[0];
    int many = !few;
    for (int i = 0, next = 0; i < counts[few]; i++) {
        kith_authored_entity *entity = &sides[few]->entities[runs[few][i].number];
        int spare = (counts[many] - next) - (counts[few] - i);
        int best = next;
        for (int j = next, most = -1; spare > 0 && j <= next + spare && j < next + MAX_COMPARED;
             j++) {
            int score = likeness(entity->saved, sides[many]->entities[runs[many][j].number].saved);
            if (score > most) best = j;
            if (score > most) most = score;
        }
        entity->twin = runs[many][best].number;
        sides[many]->entities[entity->twin].twin = runs[few][i].number;
        next = best + 1;
    }
}

// True if it found any.
static bool match_by(matcher *self, match_rule rule)
{
    kith_authored *sides[] = {self->old, self->edited};
    for (int i = 0; i < 2; i++)
        self->counts[i] = list_candidates(self, sides[i], rule, self->lists[i]);
    bool found = false;
    for (int at[] = {0, 0}; at[0] < self->counts[0] && at[1] < self->counts[1];) {
        const candidate *runs[] = {self->lists[0] + at[0], self->lists[1] + at[1]};
        uint64_t key = runs[0]->key < runs[1]->key ? runs[0]->key : runs[1]->key;
        int lengths[] = {0, 0};
        for (int i = 0; i < 2; i++)
            for (; at[i] < self->counts[i] && self->lists[i][at[i]].key == key; at[i]++)
                lengths[i]++;
        pair_runs(sides, runs, lengths);
        found |= lengths[0] > 0 && lengths[1] > 0;
    }
    return found;
}

static bool pass_on_live_ids(const kith_authored *old, kith_authored *edited)
{
    for (int i = 0; i < edited->count; i++) {
        kith_authored_entity *entity = &edited->entities[i];
        const char *id = entity->twin >= 0 ? old->entities[entity->twin].live_id : NULL;
        entity->live_id = id ? kith_arena_string(edited->arena, id) : NULL;
        if (id && !entity->live_id) return false;
    }
    return true;
}

bool kith_match_authored(kith_authored *old, kith_authored *edited)
{
    matcher self = {.old = old, .edited = edited};
    self.lists[0] =
        kith_resize(NULL, NULL, sizeof(candidate) * ((size_t)old->count + edited->count + 1));
    if (!self.lists[0]) return false;
    self.lists[1] = self.lists[0] + old->count;
    for (int i = 0; i < old->count; i++) old->entities[i].twin = -1;
    for (int i = 0; i < edited->count; i++) edited->entities[i].twin = -1;
    // A child can be matched once its parent is, so each round reaches a generation further.
    for (bool found = true; found;) {
        found = match_by(&self, UNCHANGED);
        found |= match_by(&self, BY_PATH);
        found |= match_by(&self, BY_NAME);
        found |= match_by(&self, BY_PLACE);
    }
    kith_free(NULL, self.lists[0]);
    return pass_on_live_ids(old, edited);
}
