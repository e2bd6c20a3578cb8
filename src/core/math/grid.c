#include "core/math/grid.h"

#include <string.h>

// A box that covers more cells than this is tested against every other instead.
enum { MAX_CELLS = 64 };

typedef struct cell_range {
    int64_t left, top, right, bottom;
} cell_range;

static int64_t cell_at(const kith_grid *grid, float coordinate)
{
    double cell = coordinate * grid->cells_per_unit;
    cell = cell > 1e9 ? 1e9 : cell > -1e9 ? cell : -1e9;
    return (int64_t)(cell + 2e9);
}

// Neighbours in a row lie together.
static uint32_t cell_key(int64_t x, int64_t y)
{
    return (uint32_t)x + (uint32_t)y * 2654435761U;
}

// False for a box that is too large for the grid.
static bool find_range(const kith_grid *grid, kith_box2 box, cell_range *range)
{
    *range = (cell_range){cell_at(grid, box.low.x), cell_at(grid, box.low.y),
                          cell_at(grid, box.high.x), cell_at(grid, box.high.y)};
    return (range->right - range->left + 1) * (range->bottom - range->top + 1) <= MAX_CELLS;
}

static bool touch(kith_box2 a, kith_box2 b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

// Two boxes may share several cells. They count in the one that holds their overlap's first corner.
static bool touch_in_cell(const kith_grid *grid, kith_box2 a, kith_box2 b, uint32_t cell)
{
    return touch(a, b) && cell == cell_key(cell_at(grid, a.low.x > b.low.x ? a.low.x : b.low.x),
                                           cell_at(grid, a.low.y > b.low.y ? a.low.y : b.low.y));
}

void kith_grid_free(kith_grid *grid)
{
    kith_free(grid->allocator, grid->boxes.items);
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

// Counts into `ends`, or with `entries` fills each bucket backwards, leaving `ends` as its start.
static void spread(const kith_grid *grid, uint32_t *ends, kith_grid_entry *entries)
{
    cell_range range;
    for (int i = 0; i < grid->boxes.count; i++) {
        if (!find_range(grid, grid->boxes.items[i], &range)) continue;
        for (int64_t y = range.top; y <= range.bottom; y++) {
            for (int64_t x = range.left; x <= range.right; x++) {
                uint32_t key = cell_key(x, y);
                if (entries)
                    entries[--ends[key & grid->mask]] =
                        (kith_grid_entry){grid->boxes.items[i], i, key};
                else
                    ends[key & grid->mask]++;
            }
        }
    }
}

bool kith_grid_build(kith_grid *grid, double cell_size)
{
    KITH_ASSERT(cell_size > 0 && grid->starts.count == 0);
    grid->cells_per_unit = 1 / cell_size;
    cell_range range;
    for (int i = 0; i < grid->boxes.count; i++)
        if (!find_range(grid, grid->boxes.items[i], &range) &&
            !KITH_PUSH(grid->allocator, &grid->large, i))
            return false;

    for (grid->mask = 0; grid->mask < (uint32_t)grid->boxes.count;) grid->mask = 2 * grid->mask + 1;
    int buckets = (int)grid->mask + 1;
    if (!KITH_RESERVE(grid->allocator, &grid->starts, buckets + 1)) return false;
    uint32_t *starts = memset(grid->starts.items, 0, sizeof *starts * (size_t)(buckets + 1));
    spread(grid, starts, NULL);
    for (int i = 0; i < buckets; i++) starts[i + 1] += starts[i];
    if (!KITH_RESERVE(grid->allocator, &grid->entries, (int)starts[buckets] + 1)) return false;
    spread(grid, starts, grid->entries.items);
    grid->starts.count = buckets + 1;
    return true;
}

void kith_grid_pairs(const kith_grid *grid, void (*visit)(void *user, int first, int second),
                     void *user)
{
    KITH_ASSERT(grid->starts.count > 0);
    const kith_grid_entry *entries = grid->entries.items;
    // A bucket was filled backwards, so its later entries are the earlier boxes.
    for (uint32_t i = 0; i <= grid->mask; i++) {
        const kith_grid_entry *end = entries + grid->starts.items[i + 1];
        for (const kith_grid_entry *a = entries + grid->starts.items[i]; a < end; a++)
            for (const kith_grid_entry *b = a + 1; b < end; b++)
                if (a->cell == b->cell && a->item != b->item &&
                    touch_in_cell(grid, a->box, b->box, a->cell))
                    visit(user, b->item, a->item);
    }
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

static bool query_cell(const kith_grid *grid, kith_box2 box, uint32_t cell,
                       bool (*visit)(void *user, int item), void *user)
{
    const uint32_t *start = &grid->starts.items[cell & grid->mask];
    for (uint32_t i = start[0]; i < start[1]; i++) {
        const kith_grid_entry *entry = &grid->entries.items[i];
        if (entry->cell == cell && touch_in_cell(grid, box, entry->box, cell) &&
            !visit(user, entry->item))
            return false;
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
            if (!query_cell(grid, box, cell_key(x, y), visit, user)) return false;
    return true;
}
