#include "data/binary_restore.h"

#include "core/restore.h"
#include "core/snapshot.h"
#include "core/validate.h"
#include "data/binary_put.h"
#include "data/binary_read.h"

enum { BLOCK_ROWS = 512 };

typedef struct column_loader {
    kith_sim *sim;
    kith_staging *staging;
    kith_outline *outline;
    kith_taker *taker;
    kith_layout **layouts; // the game's, by the save's numbers
    kith_buffer scratch;
} column_loader;

// Finds the game's layout for each of the save's, and whether they all have the saved shapes.
static kith_status match_layouts(column_loader *loader, bool *same)
{
    kith_sim *sim = loader->sim;
    kith_path root = kith_path_root(&sim->report, NULL, NULL);
    kith_status status = KITH_OK;
    kith_index met = {0};
    for (int i = 0; i < loader->outline->layout_count; i++) {
        const kith_outline_layout *saved = &loader->outline->layouts[i];
        kith_arena_reset(sim->scratch);
        kith_status found =
            kith_stage_layout(loader->staging, &root, &saved->identity, &loader->layouts[i]);
        if (found == KITH_OK && !kith_index_reserve(&sim->allocator, &met, met.count + 2))
            found = KITH_OUT_OF_MEMORY(&sim->report);
        if (!kith_carry_on(&sim->report, &status, found)) break;
        if (found != KITH_OK) continue;

        kith_buffer *shape = &loader->scratch;
        kith_buffer_clear(shape);
        kith_put_shape(&(kith_putter){.out = shape}, sim, loader->staging->store.ids.counter.name,
                       loader->layouts[i]);
        // Two saved layouts become one when a class gains a behavior that some entities had.
        *same =
            *same && !shape->failed && shape->size == kith_span_size(saved->shape) &&
            memcmp(shape->data, saved->shape.at, shape->size) == 0 &&
            kith_index_first_sight(&sim->allocator, &met,
                                   kith_hash_bytes(&loader->layouts[i]->number, sizeof(int), 0));
    }
    kith_index_free(&sim->allocator, &met);
    return status;
}

static bool make_room(column_loader *loader)
{
    const kith_allocator *allocator = &loader->sim->allocator;
    kith_store *store = &loader->staging->store;
    for (int i = 0; i < loader->outline->layout_count; i++) {
        const kith_layout *layout = loader->layouts[i];
        int capacity = 8;
        while (capacity < loader->outline->layouts[i].row_count) capacity *= 2;
        if (!kith_rows_reshape(allocator, layout, &store->rows.items[layout->number], capacity,
                               KITH_COLUMN_OWNER))
            return false;
    }
    return KITH_RESERVE(allocator, &store->slots, loader->outline->entity_count) &&
           KITH_RESERVE(allocator, &store->order, loader->outline->entity_count);
}

// A number below the counter, and above all before it, is a good ID with no need of its text.
static kith_status add_entities(column_loader *loader)
{
    kith_store *store = &loader->staging->store;
    kith_path root = kith_path_root(&loader->sim->report, NULL, NULL);
    uint64_t highest = 0;
    kith_outline_walk walk;
    KITH_TRY(kith_outline_begin_walk(loader->outline, &walk));
    for (int i = 0; i < loader->outline->entity_count && kith_outline_next(&walk); i++) {
        kith_layout *layout = loader->layouts[walk.layout];
        if (!walk.text && walk.number > highest && walk.number < store->ids.counter.next) {
            highest = walk.number;
            kith_store_add(loader->sim, store, layout, layout->defaults, walk.number,
                           walk.started ? 0 : KITH_SLOT_UNSTARTED);
            continue;
        }
        KITH_TRY(kith_stage_entity(loader->staging, &root, NULL, layout,
                                   kith_outline_id(&walk).text, walk.started));
        uint64_t number = kith_slot_id_number(&store->slots.items[i]);
        if (number > highest && number < store->ids.counter.next) highest = number;
    }
    return kith_take_end(loader->taker);
}

static void take_cell(column_loader *loader, const kith_type *type, void *cell);

static void take_list(column_loader *loader, const kith_type *element, void *cell)
{
    kith_taker *taker = loader->taker;
    int count = kith_take_count(taker, kith_least_saved_size(element));
    char *items = kith_take_room(taker, (size_t)count, element->size);
    for (int i = 0; items && i < count && taker->status == KITH_OK; i++)
        take_cell(loader, element, items + (size_t)i * element->size);
    memcpy(cell, &(kith_list){items, count}, sizeof(kith_list));
}

static void take_cell(column_loader *loader, const kith_type *type, void *cell)
{
    kith_taker *taker = loader->taker;
    const kith_store *store = &loader->staging->store;
    switch (type->kind) {
    case KITH_KIND_BOOL: *(bool *)cell = kith_take_bool(taker); break;
    case KITH_KIND_STR: *(const char **)cell = kith_take_text(taker); break;
    case KITH_KIND_ANY: *(kith_value *)cell = kith_take_value(taker); break;
    case KITH_KIND_ENUM: *(int32_t *)cell = kith_take_choice(taker, type); break;
    case KITH_KIND_LIST: take_list(loader, type->element, cell); break;
    case KITH_KIND_ENTITY: {
        int ordinal = kith_take_ordinal(taker, loader->outline->entity_count);
        *(kith_entity *)cell =
            ordinal ? kith_store_handle(store, (uint32_t)ordinal - 1) : KITH_NONE;
        break;
    }
    case KITH_KIND_RECORD:
        if (type->member_count == 0) kith_take_number(taker);
        for (int i = 0; i < type->member_count; i++)
            take_cell(loader, type->members[i].type, (char *)cell + type->members[i].offset);
        break;
    default: kith_take_bytes(taker, cell, type->size);
    }
}

static kith_status check_rules(column_loader *loader, const kith_path *root,
                               const kith_layout *layout, int column, const void *cell)
{
    const kith_column *shape = &layout->columns[column];
    kith_path path = kith_path_key(root, loader->taker->field);
    if (column != KITH_COLUMN_TAGS && column != KITH_COLUMN_GROUPS)
        return kith_validate_cell(shape->name ? &path : root, shape->type, cell);
    kith_list tags = kith_cell_list(cell);
    return kith_validate_tags(&path, (kith_str_list){tags.items, tags.count}, NULL);
}

// Names the entity only once it is known to be at fault, because formatting an ID costs.
static kith_status check_cell(column_loader *loader, const kith_layout *layout, int column, int row,
                              const void *cell)
{
    kith_path root = kith_path_root(NULL, NULL, NULL);
    if (check_rules(loader, &root, layout, column, cell) == KITH_OK) return KITH_OK;
    const kith_store *store = &loader->staging->store;
    uint32_t slot = kith_owners(&store->rows.items[layout->number])[row] & KITH_NUMBER_MASK;
    kith_id id = kith_store_id(loader->sim, store, &store->slots.items[slot]);
    root = kith_path_root(&loader->sim->report, layout->entry->key, id.text);
    return check_rules(loader, &root, layout, column, cell);
}

// The rules of the two columns that are not fields.
static void check_form(kith_taker *taker, const kith_layout *layout, int column, void *cell)
{
    if (column == KITH_COLUMN_GROUPS) {
        const kith_str_list *groups = cell;
        for (int i = 1; i < groups->count; i++)
            if (strcmp(groups->items[i - 1], groups->items[i]) > 0)
                kith_take_flaw(taker, "the groups are out of order");
    } else if (column == KITH_COLUMN_UNDECLARED) {
        kith_value *fields = cell;
        if (fields->kind != KITH_VALUE_NULL && fields->kind != KITH_VALUE_MAP)
            kith_take_flaw(taker, "the undeclared fields are not a map");
        for (int i = 0; i < fields->count && taker->status == KITH_OK; i++)
            if (kith_layout_column(layout, fields->as.members[i].key) >= 0)
                kith_take_flaw(taker, "a field is both declared and undeclared");
        if (fields->count == 0) *fields = kith_value_null();
    }
}

static void join_words(const uint8_t *restrict planes, size_t plane_size, uint32_t *restrict words,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = planes[i] | (uint32_t)planes[plane_size + i] << 8 |
                   (uint32_t)planes[2 * plane_size + i] << 16 |
                   (uint32_t)planes[3 * plane_size + i] << 24;
}

static kith_status load_planes(column_loader *loader, const kith_layout *layout, int column)
{
    kith_rows *rows = &loader->staging->store.rows.items[layout->number];
    if (rows->cells[column].stride == 0 &&
        !kith_rows_reshape(&loader->sim->allocator, layout, rows, rows->capacity, column))
        return KITH_OUT_OF_MEMORY(&loader->sim->report);
    kith_cells cells = rows->cells[column];
    size_t total = (size_t)rows->used.count;
    for (size_t first = 0; first < total; first += BLOCK_ROWS) {
        size_t count = total - first < BLOCK_ROWS ? total - first : BLOCK_ROWS;
        for (size_t offset = 0; offset < cells.stride; offset += 4) {
            uint32_t words[BLOCK_ROWS];
            join_words(loader->taker->rest.at + offset * total + first, total, words, count);
            for (size_t i = 0; i < count; i++)
                memcpy(cells.data + cells.stride * (first + i) + offset, &words[i], 4);
        }
    }
    if (kith_column_surely_valid(layout, rows, column)) return KITH_OK;
    for (int row = 0; row < rows->used.count; row++)
        KITH_TRY(
            check_cell(loader, layout, column, row, kith_cell_at(rows, column, (uint32_t)row)));
    return KITH_OK;
}

// Whether every row holds the default, as most do of the columns that all entities have.
static bool all_default(column_loader *loader, const kith_layout *layout, int column, int count)
{
    kith_buffer *one = &loader->scratch;
    kith_buffer_clear(one);
    kith_put_cell(&(kith_putter){.out = one}, layout->columns[column].type,
                  layout->defaults[column]);
    kith_span cells = loader->taker->rest;
    size_t size = kith_span_size(cells);
    return !one->failed && count > 0 && size == one->size * (size_t)count &&
           memcmp(cells.at, one->data, one->size) == 0 &&
           memcmp(cells.at, cells.at + one->size, size - one->size) == 0;
}

static kith_status load_cells(column_loader *loader, kith_layout *layout, int column)
{
    kith_sim *sim = loader->sim;
    kith_taker *taker = loader->taker;
    kith_store *store = &loader->staging->store;
    const kith_rows *rows = &store->rows.items[layout->number];
    const kith_column *shape = &layout->columns[column];
    if (all_default(loader, layout, column, rows->used.count)) return KITH_OK;

    // Taking one of these checks all that there is to check.
    kith_kind kind = shape->type->kind;
    bool in_place = rows->cells[column].stride > 0 &&
                    (kind == KITH_KIND_BOOL || kind == KITH_KIND_ENUM || kind == KITH_KIND_ENTITY);
    for (int row = 0; row < rows->used.count && taker->status == KITH_OK; row++) {
        if (in_place) {
            take_cell(loader, shape->type, kith_cell_at(rows, column, (uint32_t)row));
            continue;
        }
        kith_arena_reset(sim->scratch);
        taker->values = 0;
        void *cell = kith_take_room(taker, 1, shape->size);
        if (!cell) break;
        take_cell(loader, shape->type, cell);
        if (taker->status == KITH_OK) check_form(taker, layout, column, cell);
        KITH_TRY(taker->status);
        KITH_TRY(check_cell(loader, layout, column, row, cell));
        KITH_TRY(kith_store_put(sim, store, layout, column, (uint32_t)row, cell));
    }
    return kith_take_end(taker);
}

static kith_status load_columns(column_loader *loader)
{
    if (!make_room(loader)) return KITH_OUT_OF_MEMORY(&loader->sim->report);
    KITH_TRY(add_entities(loader));
    loader->taker->arena = loader->sim->scratch;
    for (int i = 0; i < loader->outline->layout_count; i++) {
        const kith_outline_layout *saved = &loader->outline->layouts[i];
        for (int j = 0; j < saved->column_count; j++) {
            kith_outline_enter(loader->outline, saved, &saved->columns[j]);
            KITH_TRY(kith_planar_size(saved->columns[j].type->kind) > 0
                         ? load_planes(loader, loader->layouts[i], kith_saved_column(j))
                         : load_cells(loader, loader->layouts[i], kith_saved_column(j)));
        }
    }
    return KITH_OK;
}

// The choice is made this late because a module may register classes as a restore begins.
static kith_status stage_entities(kith_staging *staging, void *user)
{
    column_loader *loader = user;
    loader->staging = staging;
    bool same = true;
    KITH_TRY(match_layouts(loader, &same));
    if (same) return load_columns(loader);
    KITH_TRY(kith_binary_read_entities(loader->outline));
    return kith_stage_listed_entities(staging, NULL);
}

kith_status kith_binary_restore(kith_sim *sim, kith_outline *outline)
{
    if (kith_migration_due(sim, &outline->snapshot)) {
        KITH_TRY(kith_binary_read_entities(outline));
        return kith_restore(sim, &outline->snapshot);
    }
    column_loader loader = {
        .sim = sim,
        .outline = outline,
        .taker = &outline->taker,
        .layouts = kith_take_room(&outline->taker, (size_t)outline->layout_count, sizeof(void *)),
        .scratch.allocator = &sim->allocator,
    };
    KITH_TRY(outline->taker.status);
    kith_status status = kith_restore_with(sim, &outline->snapshot, stage_entities, &loader);
    kith_buffer_free(&loader.scratch);
    return status;
}
