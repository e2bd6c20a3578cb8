// Finding every pair of colliders that touch, through a hashed grid that is made anew each time.
#include "arcade/collider.h"

#include <math.h>

typedef struct pair_search {
    kith_arcade *arcade;
    const kith_collider2d *bodies;
    int count;
} pair_search;

static void note_pair(void *user, int first, int second)
{
    const pair_search *self = user;
    const int pair[2] = {first, second};
    kith_buffer_append(&self->arcade->sorted, pair, sizeof pair);
}

// Keeps those of the pairs that truly touch. They are far apart in memory, so it fetches ahead.
static int keep_touching(const pair_search *self, int *pairs, int count)
{
    const kith_vec2 *points = (const kith_vec2 *)(void *)self->arcade->points.data;
    int kept = 0;
    for (int i = 0; i < 2 * count; i += 2) {
        for (int side = i; side < i + 2 && side + 8 < 2 * count; side++) {
            __builtin_prefetch(&self->bodies[pairs[side + 8]]);
            __builtin_prefetch(&points[self->bodies[pairs[side + 4]].first]);
        }
        memmove(&pairs[2 * kept], &pairs[i], 2 * sizeof *pairs);
        kept +=
            kith_colliders2d_touch(points, &self->bodies[pairs[i]], &self->bodies[pairs[i + 1]]);
    }
    return kept;
}

static bool search_grid(pair_search *self, double cell_size)
{
    kith_grid *grid = &self->arcade->grid;
    kith_grid_clear(grid);
    for (int i = 0; i < self->count; i++)
        if (!kith_grid_add(grid, (kith_box2){self->bodies[i].low, self->bodies[i].high}))
            return false;
    if (!kith_grid_build(grid, cell_size)) return false;
    kith_grid_pairs(grid, note_pair, self);
    return !self->arcade->sorted.failed;
}

// A counting sort by one of a pair's bodies, which keeps the order that the other gave.
static void sort_by(const pair_search *self, int side, const int *from, int *to, int count)
{
    uint32_t *starts =
        memset(self->arcade->sort_counts.data, 0, sizeof *starts * (size_t)(self->count + 1));
    for (int i = 0; i < count; i++) starts[from[2 * i + side] + 1]++;
    for (int i = 0; i < self->count; i++) starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++)
        memcpy(&to[2 * starts[from[2 * i + side]]++], &from[2 * i], 2 * sizeof *to);
}

// Returns how many there are, or -1 without memory.
static int order_pairs(const pair_search *self)
{
    kith_arcade *arcade = self->arcade;
    int *found = (int *)(void *)arcade->sorted.data;
    int count = keep_touching(self, found, (int)(arcade->sorted.size / (2 * sizeof *found)));
    int *spare = KITH_RESIZE_BUFFER(&arcade->sort_spare, int, 2 * count);
    kith_pair *pairs = KITH_RESIZE_BUFFER(&arcade->pairs, kith_pair, count);
    if (!spare || !pairs || !KITH_RESIZE_BUFFER(&arcade->sort_counts, uint32_t, self->count))
        return -1;
    sort_by(self, 1, found, spare, count);
    sort_by(self, 0, spare, found, count);
    for (int i = 0; i < count; i++)
        pairs[i] =
            (kith_pair){self->bodies[found[2 * i]].entity, self->bodies[found[2 * i + 1]].entity};
    return count;
}

// Fills `arcade->pairs`, and returns how many there are.
static int find_pairs(kith_arcade *arcade)
{
    kith_sim *sim = arcade->sim;
    kith_buffer_clear(&arcade->sorted);
    kith_buffer_clear(&arcade->points);
    kith_collider2d *bodies =
        KITH_RESIZE_BUFFER(&arcade->bodies, kith_collider2d, kith_entity_count(sim));
    kith_entity *entities =
        KITH_RESIZE_BUFFER(&arcade->sort_spare, kith_entity, kith_entity_count(sim));
    int listed = bodies && entities
                     ? kith_find_all(sim, &kith_arcade_query, entities, kith_entity_count(sim))
                     : 0;
    pair_search self = {.arcade = arcade, .bodies = bodies};
    // The mean of the exponents, which a few huge walls do not sway as they would that of the
    // sizes.
    int64_t exponents = 0;
    for (int i = 0; i < listed; i++) {
        kith_collider2d *body = &bodies[self.count];
        if (!kith_enabled(sim, entities[i]) ||
            !kith_make_collider2d(sim, entities[i], &arcade->points, body))
            continue;
        exponents += ilogb((double)body->high.x - body->low.x + body->high.y - body->low.y + 1e-3);
        self.count++;
    }
    double cell_size = self.count > 0 ? exp2(1.5 + (double)exponents / self.count) : 1;
    int count = bodies && entities && !arcade->points.failed && search_grid(&self, cell_size)
                    ? order_pairs(&self)
                    : -1;
    if (count < 0) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
    return count < 0 ? 0 : count;
}

int kith_arcade_collisions(kith_sim *sim, kith_pair *pairs, int capacity)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_arcade_collisions");
    int count = arcade ? find_pairs(arcade) : 0;
    if (count > 0 && capacity > 0)
        memcpy(pairs, arcade->pairs.data,
               sizeof *pairs * (size_t)(count < capacity ? count : capacity));
    return count;
}

bool kith_arcade_touching(kith_sim *sim, kith_entity first, kith_entity second)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_arcade_touching");
    if (!arcade) return false;
    kith_collider2d a;
    kith_collider2d b;
    kith_buffer_clear(&arcade->points);
    return kith_make_collider2d(sim, first, &arcade->points, &a) &&
           kith_make_collider2d(sim, second, &arcade->points, &b) &&
           kith_colliders2d_touch((const kith_vec2 *)(void *)arcade->points.data, &a, &b);
}

static void tell(kith_sim *sim, kith_entity entity, kith_entity other)
{
    kith_ArcadeView view;
    if (!kith_Arcade_of(sim, entity, &view)) return;
    kith_str_list tags = kith_Arcade_collider(view).with;
    bool wanted = tags.count == 0;
    for (int i = 0; i < tags.count; i++) wanted |= kith_has_tag(sim, other, tags.items[i]);
    if (wanted) kith_fail_step(sim, kith_collided_emit(sim, entity, (kith_collided_event){other}));
}

void kith_send_collisions(void *user, kith_sim *sim)
{
    kith_arcade *arcade = user;
    if (!kith_arcade_runs(arcade, KITH_ARCADE_COLLISION)) return;
    int count = find_pairs(arcade);
    const kith_pair *pairs = (const kith_pair *)(void *)arcade->pairs.data;
    for (int i = 0; i < count; i++) {
        tell(sim, pairs[i].first, pairs[i].second);
        tell(sim, pairs[i].second, pairs[i].first);
    }
}
