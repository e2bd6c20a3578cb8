// Finding every pair of colliders that touch, through a hashed grid that is made anew each time.
#include "arcade/collider.h"

#include <math.h>

// One that covers more cells than this is tested against every other instead.
enum { MOST_CELLS = 64 };

typedef struct cell_range {
    int64_t left, top, right, bottom;
} cell_range;

// The box is repeated here so that a cell's entries can be tested without leaving it.
typedef struct cell_entry {
    kith_vec2 low, high;
    int body;
    uint32_t cell; // tells apart the cells that share a bucket
} cell_entry;

typedef struct grid {
    kith_arcade *arcade;
    const kith_collider2d *bodies;
    int count;
    double cells_to_a_unit;
    uint32_t mask;
} grid;

static int64_t cell_at(const grid *self, float coordinate)
{
    double cell = coordinate * self->cells_to_a_unit;
    cell = cell < -1e9 ? -1e9 : cell > 1e9 ? 1e9 : cell;
    return (int64_t)(cell + 2e9);
}

// Neighbours in a row lie together.
static uint32_t cell_key(int64_t x, int64_t y)
{
    return (uint32_t)x + (uint32_t)y * 2654435761U;
}

// False for a body that is too large for the grid.
static bool find_range(const grid *self, const kith_collider2d *body, cell_range *range)
{
    *range = (cell_range){cell_at(self, body->low.x), cell_at(self, body->low.y),
                          cell_at(self, body->high.x), cell_at(self, body->high.y)};
    return (range->right - range->left + 1) * (range->bottom - range->top + 1) <= MOST_CELLS;
}

static void test_pair(const grid *self, int one, int other)
{
    const int pair[2] = {one < other ? one : other, one < other ? other : one};
    if (kith_colliders2d_touch((const kith_vec2 *)(void *)self->arcade->points.data,
                               &self->bodies[pair[0]], &self->bodies[pair[1]]))
        kith_buffer_append(&self->arcade->sorted, pair, sizeof pair);
}

// Counts into `ends`, or with `entries` fills each bucket backwards, leaving `ends` as its start.
static void spread(const grid *self, uint32_t *ends, cell_entry *entries)
{
    cell_range range;
    for (int i = 0; i < self->count; i++) {
        const kith_collider2d *body = &self->bodies[i];
        if (!find_range(self, body, &range)) continue;
        for (int64_t y = range.top; y <= range.bottom; y++) {
            for (int64_t x = range.left; x <= range.right; x++) {
                uint32_t key = cell_key(x, y);
                if (entries)
                    entries[--ends[key & self->mask]] = (cell_entry){body->low, body->high, i, key};
                else
                    ends[key & self->mask]++;
            }
        }
    }
}

// A pair may share several cells, and is tested in the one that holds their overlap's first corner.
static void test_bucket(const grid *self, const cell_entry *first, const cell_entry *end)
{
    for (const cell_entry *a = first; a < end; a++)
        for (const cell_entry *b = a + 1; b < end; b++)
            if (a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
                b->low.y <= a->high.y && a->cell == b->cell && a->body != b->body &&
                a->cell == cell_key(cell_at(self, fmaxf(a->low.x, b->low.x)),
                                    cell_at(self, fmaxf(a->low.y, b->low.y))))
                test_pair(self, a->body, b->body);
}

static void test_large_bodies(const grid *self)
{
    cell_range range;
    for (int i = 0; i < self->count; i++) {
        if (find_range(self, &self->bodies[i], &range)) continue;
        for (int j = 0; j < self->count; j++)
            if (kith_colliders2d_near(&self->bodies[i], &self->bodies[j]) &&
                (j > i || find_range(self, &self->bodies[j], &range)))
                test_pair(self, i, j);
    }
}

static bool search_grid(grid *self)
{
    kith_arcade *arcade = self->arcade;
    while (self->mask < (uint32_t)self->count) self->mask = 2 * self->mask + 1;
    uint32_t *starts = KITH_ROOM(&arcade->cell_starts, uint32_t, self->mask + 2);
    if (!starts) return false;
    memset(starts, 0, arcade->cell_starts.size);
    spread(self, starts, NULL);
    for (uint32_t i = 0; i <= self->mask; i++) starts[i + 1] += starts[i];
    cell_entry *entries = KITH_ROOM(&arcade->cells, cell_entry, starts[self->mask + 1]);
    if (!entries) return false;
    spread(self, starts, entries);
    for (uint32_t i = 0; i <= self->mask; i++)
        test_bucket(self, entries + starts[i], entries + starts[i + 1]);
    test_large_bodies(self);
    return !arcade->sorted.failed;
}

// A counting sort by one of a pair's bodies, which keeps the order that the other gave.
static void sort_by(const grid *self, int side, const int *from, int *to, int count)
{
    uint32_t *starts =
        memset(self->arcade->cell_starts.data, 0, sizeof *starts * (size_t)(self->count + 1));
    for (int i = 0; i < count; i++) starts[from[2 * i + side] + 1]++;
    for (int i = 0; i < self->count; i++) starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++)
        memcpy(&to[2 * starts[from[2 * i + side]]++], &from[2 * i], 2 * sizeof *to);
}

// Returns how many there are, or -1 without memory.
static int order_pairs(const grid *self)
{
    kith_arcade *arcade = self->arcade;
    int *found = (int *)(void *)arcade->sorted.data;
    int count = (int)(arcade->sorted.size / (2 * sizeof *found));
    int *spare = KITH_ROOM(&arcade->cells, int, 2 * count);
    kith_pair *pairs = KITH_ROOM(&arcade->pairs, kith_pair, count);
    if (!spare || !pairs) return -1;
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
    kith_collider2d *bodies = KITH_ROOM(&arcade->bodies, kith_collider2d, kith_entity_count(sim));
    grid self = {.arcade = arcade, .bodies = bodies};
    // The mean of the exponents, which a few huge walls do not sway as they would that of the
    // sizes.
    int64_t exponents = 0;
    KITH_EACH_ARCADE (sim, entity) {
        kith_collider2d *body = bodies ? &bodies[self.count] : NULL;
        if (!body || !kith_enabled(sim, entity) ||
            !kith_make_collider2d(sim, entity, &arcade->points, body))
            continue;
        exponents += ilogb((double)body->high.x - body->low.x + body->high.y - body->low.y + 1e-3);
        self.count++;
    }
    self.cells_to_a_unit = self.count > 0 ? exp2(-1.5 - (double)exponents / self.count) : 1;
    int count = bodies && !arcade->points.failed && search_grid(&self) ? order_pairs(&self) : -1;
    if (count < 0) kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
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
    int count = find_pairs(arcade);
    const kith_pair *pairs = (const kith_pair *)(void *)arcade->pairs.data;
    for (int i = 0; i < count; i++) {
        tell(sim, pairs[i].first, pairs[i].second);
        tell(sim, pairs[i].second, pairs[i].first);
    }
}
