// Which boxes overlap is unpredictable, so the loops here are flat and have few branches. The
// processor then has nothing to mispredict, and can overlap the cache misses.
#include "core/math/grid.h"

#include <string.h>

// A box that covers more cells than this is tested against every other instead.
enum { MAX_CELLS = 64 };

enum { FIRST_COLUMN = 1, FIRST_ROW = 2, FLAG_BITS = 2, BLOCK = 256 };

typedef struct cell_range {
    int64_t left, top, right, bottom;
} cell_range;

static int64_t cell_at(const kith_grid *grid, float coordinate)
{
    double cell = coordinate * grid->cells_per_unit;
    cell = cell > -1e9 ? cell : -1e9;
    cell = cell < 1e9 ? cell : 1e9;
    return (int64_t)(cell + 2e9);
}

// Neighbours in a row get adjacent buckets.
static uint32_t cell_key(int64_t x, int64_t y)
{
    return (uint32_t)x + (uint32_t)y * 2654435761U;
}

// False for a box that is too large for the grid.
static inline bool find_range(const kith_grid *grid, kith_box2 box, cell_range *range)
{
    *range = (cell_range){cell_at(grid, box.low.x), cell_at(grid, box.low.y),
                          cell_at(grid, box.high.x), cell_at(grid, box.high.y)};
    return (range->right - range->left + 1) * (range->bottom - range->top + 1) <= MAX_CELLS;
}

static bool touch(kith_box2 a, kith_box2 b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

// Two boxes may share several cells. The pair is reported only in the cell that holds the low
// corner of their overlap.
static inline bool touch_in_cell(const kith_grid_entry *a, const kith_grid_entry *b)
{
    const uint32_t first = FIRST_COLUMN | FIRST_ROW;
    return (a->place.cell == b->place.cell) & (((a->place.item | b->place.item) & first) == first) &
           touch(a->box, b->box);
}

static int item_of(kith_grid_place place)
{
    return (int)(place.item >> FLAG_BITS);
}

static kith_grid_place place_in(cell_range range, int64_t x, int64_t y, int item)
{
    uint32_t flags = (x == range.left ? FIRST_COLUMN : 0) | (y == range.top ? FIRST_ROW : 0);
    return (kith_grid_place){(uint32_t)item << FLAG_BITS | flags, cell_key(x, y)};
}

void kith_grid_free(kith_grid *grid)
{
    kith_free(grid->allocator, grid->boxes.items);
    kith_free(grid->allocator, grid->places.items);
    kith_free(grid->allocator, grid->starts.items);
    kith_free(grid->allocator, grid->entries.items);
    kith_free(grid->allocator, grid->large.items);
}

void kith_grid_clear(kith_grid *grid)
{
    grid->boxes.count = grid->starts.count = grid->large.count = 0;
}

bool kith_grid_add(kith_grid *grid, kith_box2 box)
{
    return KITH_PUSH(grid->allocator, &grid->boxes, box);
}

static bool place_box(kith_grid *grid, int item)
{
    cell_range range;
    if (!find_range(grid, grid->boxes.items[item], &range))
        return KITH_PUSH(grid->allocator, &grid->large, item);
    if (!KITH_RESERVE(grid->allocator, &grid->places, grid->places.count + MAX_CELLS)) return false;
    kith_grid_place *next = grid->places.items + grid->places.count;
    uint64_t wide = (uint64_t)(range.right - range.left),
             high = (uint64_t)(range.bottom - range.top);
    if ((wide | high) <= 1) {
        *next++ = place_in(range, range.left, range.top, item);
        *next = place_in(range, range.left + 1, range.top, item);
        next += wide;
        *next = place_in(range, range.left, range.top + 1, item);
        next += high;
        *next = place_in(range, range.left + 1, range.top + 1, item);
        next += wide & high;
    } else {
        for (int64_t y = range.top; y <= range.bottom; y++)
            for (int64_t x = range.left; x <= range.right; x++)
                *next++ = place_in(range, x, y, item);
    }
    grid->places.count = (int)(next - grid->places.items);
    return true;
}

bool kith_grid_build(kith_grid *grid, double cell_size)
{
    KITH_ASSERT(cell_size > 0 && grid->starts.count == 0);
    grid->cells_per_unit = 1 / cell_size;
    grid->places.count = 0;
    for (int i = 0; i < grid->boxes.count; i++)
        if (!place_box(grid, i)) return false;

    for (grid->mask = 0; grid->mask < (uint32_t)grid->boxes.count;) grid->mask = 2 * grid->mask + 1;
    int buckets = (int)grid->mask + 1, count = grid->places.count;
    if (!KITH_RESERVE(grid->allocator, &grid->starts, buckets + 1) ||
        !KITH_RESERVE(grid->allocator, &grid->entries, count + 1))
        return false;
    // A counting sort, which fills each bucket from its end.
    const kith_grid_place *places = grid->places.items;
    const uint32_t mask = grid->mask;
    uint32_t *starts = memset(grid->starts.items, 0, sizeof *starts * (size_t)(buckets + 1));
    for (int i = 0; i < count; i++) starts[places[i].cell & mask]++;
    for (int i = 0; i < buckets; i++) starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++) {
        if (i + 16 < count)
            __builtin_prefetch(&grid->entries.items[starts[places[i + 16].cell & mask] - 1], 1);
        grid->entries.items[--starts[places[i].cell & mask]] =
            (kith_grid_entry){grid->boxes.items[item_of(places[i])], places[i]};
    }
    grid->starts.count = buckets + 1;
    return true;
}

// Tests each of a block of entries against the one after it, then the one after that, and so on for
// as long as they share a bucket.
static void pairs_of_block(const kith_grid *grid, int first,
                           void (*visit)(void *user, int first, int second), void *user)
{
    const kith_grid_entry *entries = grid->entries.items;
    int total = grid->places.count, count = total - first < BLOCK ? total - first : BLOCK;
    int open[BLOCK], hits[BLOCK] = {0};
    for (int i = 0; i < count; i++) open[i] = first + i;
    for (int gap = 1; count > 0; gap++) {
        count -= open[count - 1] + gap == total;
        int kept = 0, hit_count = 0;
        for (int i = 0; i < count; i++) {
            open[kept] = open[i];
            kept += ((entries[open[i]].place.cell ^ entries[open[i] + gap].place.cell) &
                     grid->mask) == 0;
        }
        count = kept;
        for (int i = 0; i < count; i++) {
            hits[hit_count] = open[i];
            hit_count += touch_in_cell(&entries[open[i]], &entries[open[i] + gap]);
        }
        // A bucket's later entries are the earlier boxes.
        for (int i = 0; i < hit_count; i++)
            visit(user, item_of(entries[hits[i] + gap].place), item_of(entries[hits[i]].place));
    }
}

void kith_grid_pairs(const kith_grid *grid, void (*visit)(void *user, int first, int second),
                     void *user)
{
    KITH_ASSERT(grid->starts.count > 0);
    for (int first = 0; first < grid->places.count; first += BLOCK)
        pairs_of_block(grid, first, visit, user);
    const kith_box2 *boxes = grid->boxes.items;
    cell_range range;
    for (int i = 0; i < grid->large.count; i++) {
        int large = grid->large.items[i];
        for (int other = 0; other < grid->boxes.count; other++)
            if (touch(boxes[large], boxes[other]) &&
                (other > large || find_range(grid, boxes[other], &range)))
                visit(user, large < other ? large : other, large < other ? other : large);
    }
}

static bool query_cell(const kith_grid *grid, const kith_grid_entry *query,
                       bool (*visit)(void *user, int item), void *user)
{
    const uint32_t *start = &grid->starts.items[query->place.cell & grid->mask];
    for (uint32_t i = start[0]; i < start[1]; i++) {
        const kith_grid_entry *entry = &grid->entries.items[i];
        if (touch_in_cell(query, entry) && !visit(user, item_of(entry->place))) return false;
    }
    return true;
}

bool kith_grid_query(const kith_grid *grid, kith_box2 box, bool (*visit)(void *user, int item),
                     void *user)
{
    KITH_ASSERT(grid->starts.count > 0);
    cell_range range;
    bool small = find_range(grid, box, &range);
    for (int i = 0; i < (small ? grid->large.count : grid->boxes.count); i++) {
        int item = small ? grid->large.items[i] : i;
        if (touch(box, grid->boxes.items[item]) && !visit(user, item)) return false;
    }
    for (int64_t y = range.top; small && y <= range.bottom; y++)
        for (int64_t x = range.left; x <= range.right; x++)
            if (!query_cell(grid, &(kith_grid_entry){box, place_in(range, x, y, 0)}, visit, user))
                return false;
    return true;
}
