#include "physics/tracker.h"

enum { MAX_FIELDS = 16 };

typedef struct page_copy {
    uint64_t stamp, rows_stamp; // with and without the fields
    int row_count;
    kith_entity *entities; // by row; each field's cells follow, in one block
} page_copy;

typedef struct kith_tracked_archetype {
    const kith_archetype *archetype;
    int fields[MAX_FIELDS], field_count;
    size_t sizes[MAX_FIELDS], row_size;
    KITH_ARRAY(page_copy) pages;
} tracked;

typedef struct reporter {
    kith_sim *sim;
    kith_change_fn *visit;
    void *user;
} reporter;

bool kith_track_fields(kith_sim *sim, kith_tracker *tracker, const kith_archetype *archetype,
                       const char *const *names)
{
    const kith_composition *composition = kith_summarize_archetype(archetype).composition;
    tracked added = {.archetype = archetype, .row_size = sizeof(kith_entity)};
    for (; *names; names++) {
        int field = kith_composition_field(composition, *names);
        if (field < 0) continue;
        KITH_ASSERT(added.field_count < MAX_FIELDS);
        added.row_size += added.sizes[added.field_count] = composition->fields[field].type->size;
        added.fields[added.field_count++] = field;
    }
    return added.field_count == 0 ||
           KITH_PUSH(kith_sim_allocator(sim), &tracker->archetypes, added);
}

// Whether each of `count` cells is the same as the one at `cell`.
static bool all_equal(const char *cells, const char *cell, size_t size, size_t count)
{
    return memcmp(cells, cell, size) == 0 && memcmp(cells, cells + size, size * (count - 1)) == 0;
}

// Brings `copy` up to date, and sets `changed` for the rows that were not.
static void compare_cells(char *copy, const char *cells, size_t size, size_t stride, size_t count,
                          bool *changed)
{
    enum { RUN = 16 };
    if (stride ? memcmp(copy, cells, size * count) == 0 : all_equal(copy, cells, size, count))
        return;
    for (size_t first = 0; first < count; first += RUN) {
        size_t end = count - first < RUN ? count : first + RUN;
        char *run = copy + size * first;
        if (stride && memcmp(run, cells + size * first, size * (end - first)) == 0) continue;
        for (size_t row = first; row < end; row++) {
            changed[row] =
                changed[row] || memcmp(copy + size * row, cells + stride * row, size) != 0;
            if (!stride) memcpy(copy + size * row, cells, size);
        }
        if (stride) memcpy(run, cells + size * first, size * (end - first));
    }
}

static void compare_entities(const reporter *self, const tracked *table, int page, int row_count,
                             bool *changed)
{
    page_copy *copy = &table->pages.items[page];
    uint64_t stamp = row_count ? kith_page_stamp(self->sim, table->archetype, page, NULL, 0) : 1;
    if (stamp == copy->rows_stamp && row_count == copy->row_count) return;
    for (int row = 0; row < row_count || row < copy->row_count; row++) {
        kith_entity old = copy->entities[row];
        copy->entities[row] = row < row_count ? kith_entity_in_row(self->sim, table->archetype,
                                                                   page * KITH_ROWS_IN_PAGE + row)
                                              : KITH_NONE;
        if (old == copy->entities[row]) continue;
        changed[row] = true;
        if (old) self->visit(self->user, old, NULL);
    }
    copy->rows_stamp = stamp;
    copy->row_count = row_count;
}

static void report_page(const reporter *self, const tracked *table, int page, int row_count)
{
    page_copy *copy = &table->pages.items[page];
    uint64_t stamp = row_count ? kith_page_stamp(self->sim, table->archetype, page, table->fields,
                                                 table->field_count)
                               : 1;
    if (stamp != 0 && stamp == copy->stamp && row_count == copy->row_count) return;
    copy->stamp = stamp;

    bool changed[KITH_ROWS_IN_PAGE];
    memset(changed, stamp == 0, sizeof changed);
    compare_entities(self, table, page, row_count, changed);
    char *cells = (char *)(copy->entities + KITH_ROWS_IN_PAGE);
    for (int i = 0; i < table->field_count && row_count > 0; i++) {
        size_t stride;
        const char *now =
            kith_read_page(self->sim, table->archetype, page, table->fields[i], &stride);
        compare_cells(cells, now, table->sizes[i], stride, (size_t)row_count, changed);
        cells += table->sizes[i] * KITH_ROWS_IN_PAGE;
    }
    for (int row = 0; row < row_count; row++)
        if (changed[row] && copy->entities[row])
            self->visit(self->user, copy->entities[row], table->archetype);
}

static bool add_page(const kith_allocator *allocator, tracked *table)
{
    if (!KITH_RESERVE(allocator, &table->pages, table->pages.count + 1)) return false;
    page_copy page = {.entities =
                          kith_allocate_zeroed(allocator, table->row_size * KITH_ROWS_IN_PAGE)};
    if (page.entities) table->pages.items[table->pages.count++] = page;
    return page.entities != NULL;
}

bool kith_report_changes(kith_sim *sim, kith_tracker *tracker, kith_change_fn *visit, void *user)
{
    const reporter self = {sim, visit, user};
    for (int i = 0; i < tracker->archetypes.count; i++) {
        tracked *table = &tracker->archetypes.items[i];
        int left = kith_row_count(sim, table->archetype);
        for (int page = 0; left > 0 || page < table->pages.count; page++) {
            if (page == table->pages.count && !add_page(kith_sim_allocator(sim), table))
                return false;
            int row_count = left < KITH_ROWS_IN_PAGE ? left : KITH_ROWS_IN_PAGE;
            report_page(&self, table, page, row_count);
            left -= row_count;
        }
    }
    return true;
}

void kith_free_tracker(const kith_allocator *allocator, kith_tracker *tracker)
{
    for (int i = 0; i < tracker->archetypes.count; i++) {
        tracked *table = &tracker->archetypes.items[i];
        for (int page = 0; page < table->pages.count; page++)
            kith_free(allocator, table->pages.items[page].entities);
        kith_free(allocator, table->pages.items);
    }
    kith_free(allocator, tracker->archetypes.items);
    *tracker = (kith_tracker){0};
}
