#include "data/save/columns_read.h"

#include "core/reflect/validate.h"
#include "core/state/restore.h"
#include "core/state/snapshot.h"
#include "data/save/columns_encode.h"
#include "data/save/read_values.h"

enum { BLOCK_ROWS = 512 };

typedef struct column_loader {
    kith_sim *sim;
    kith_staging *staging;
    kith_directory *directory;
    kith_save_reader *reader;
    kith_archetype **archetypes; // the game's, by the save's numbers
    kith_buffer scratch;
} column_loader;

// Finds the game's archetype for each of the save's, and whether they all have the saved shapes.
static kith_status match_archetypes(column_loader *loader, bool *same)
{
    kith_sim *sim = loader->sim;
    kith_path root = kith_path_root(&sim->env.report, NULL, NULL);
    kith_status status = KITH_OK;
    kith_index met = {0};
    for (int i = 0; i < loader->directory->archetype_count; i++) {
        const kith_directory_archetype *saved = &loader->directory->archetypes[i];
        kith_arena_reset(sim->env.scratch);
        kith_status found =
            kith_stage_archetype(loader->staging, &root, &saved->identity, &loader->archetypes[i]);
        if (found == KITH_OK && !kith_index_reserve(&sim->env.allocator, &met, met.count + 2))
            found = KITH_OUT_OF_MEMORY(&sim->env.report);
        if (!kith_keep_going(&sim->env.report, &status, found)) break;
        if (found != KITH_OK) continue;

        kith_buffer *shape = &loader->scratch;
        kith_buffer_clear(shape);
        kith_put_shape(&(kith_save_writer){.out = shape}, sim,
                       loader->staging->store.ids.counter.name, loader->archetypes[i]);
        // Two saved archetypes become one when a class gains a behavior that some entities had.
        *same =
            *same && !shape->failed && shape->size == kith_reader_left(saved->shape) &&
            memcmp(shape->data, saved->shape.at, shape->size) == 0 &&
            kith_index_add_unique(&sim->env.allocator, &met,
                                  kith_hash_bytes(&loader->archetypes[i]->number, sizeof(int), 0));
    }
    kith_index_free(&sim->env.allocator, &met);
    return status;
}

static bool make_room(column_loader *loader)
{
    const kith_allocator *allocator = &loader->sim->env.allocator;
    kith_store *store = &loader->staging->store;
    for (int i = 0; i < loader->directory->archetype_count; i++) {
        const kith_archetype *archetype = loader->archetypes[i];
        int capacity = 8;
        while (capacity < loader->directory->archetypes[i].row_count) capacity *= 2;
        if (!kith_table_reshape(allocator, archetype, &store->tables.items[archetype->number],
                                capacity, KITH_COLUMN_OWNER))
            return false;
    }
    return kith_store_reserve_slots(&loader->sim->storage, store,
                                    loader->directory->entity_count) &&
           KITH_RESERVE(allocator, &store->order, loader->directory->entity_count);
}

// A counted ID below the counter and above all earlier ones is unique, so its text is not needed.
static kith_status add_entities(column_loader *loader)
{
    kith_store *store = &loader->staging->store;
    kith_path root = kith_path_root(&loader->sim->env.report, NULL, NULL);
    uint64_t highest = 0;
    kith_directory_walk walk;
    KITH_TRY(kith_directory_begin_walk(loader->directory, &walk));
    for (int i = 0; i < loader->directory->entity_count && kith_directory_next(&walk); i++) {
        kith_archetype *archetype = loader->archetypes[walk.archetype];
        if (!walk.text && walk.number > highest && walk.number < store->ids.counter.next) {
            highest = walk.number;
            kith_store_add(&loader->sim->storage, store, archetype, archetype->defaults,
                           walk.number, walk.started ? 0 : KITH_SLOT_UNSTARTED);
            continue;
        }
        KITH_TRY(kith_stage_entity(loader->staging, &root, NULL, archetype,
                                   kith_directory_id(&walk).text, walk.started));
        uint64_t number = kith_slot_id_number(&store->slots.items[i]);
        if (number > highest && number < store->ids.counter.next) highest = number;
    }
    return kith_take_end(loader->reader);
}

static void take_cell(column_loader *loader, const kith_type *type, void *cell);

static void take_list(column_loader *loader, const kith_type *element, void *cell)
{
    kith_save_reader *reader = loader->reader;
    int count = kith_take_count(reader, kith_least_saved_size(element));
    char *items = kith_take_alloc(reader, (size_t)count, element->size);
    for (int i = 0; items && i < count && reader->status == KITH_OK; i++)
        take_cell(loader, element, items + (size_t)i * element->size);
    memcpy(cell, &(kith_list){items, count}, sizeof(kith_list));
}

static void take_cell(column_loader *loader, const kith_type *type, void *cell)
{
    kith_save_reader *reader = loader->reader;
    const kith_store *store = &loader->staging->store;
    switch (type->kind) {
    case KITH_KIND_BOOL: *(bool *)cell = kith_take_bool(reader); break;
    case KITH_KIND_STR: *(const char **)cell = kith_take_text(reader); break;
    case KITH_KIND_ANY: *(kith_value *)cell = kith_take_value(reader); break;
    case KITH_KIND_ENUM: *(int32_t *)cell = kith_take_choice(reader, type); break;
    case KITH_KIND_LIST: take_list(loader, type->element, cell); break;
    case KITH_KIND_ENTITY: {
        int ordinal = kith_take_ordinal(reader, loader->directory->entity_count);
        *(kith_entity *)cell =
            ordinal ? kith_store_handle(store, (uint32_t)ordinal - 1) : KITH_NONE;
        break;
    }
    case KITH_KIND_RECORD:
        if (type->member_count == 0) kith_take_number(reader);
        for (int i = 0; i < type->member_count; i++)
            take_cell(loader, type->members[i].type, (char *)cell + type->members[i].offset);
        break;
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT: kith_take_bytes(reader, cell, type->size);
    }
}

static kith_status check_rules(column_loader *loader, const kith_path *root,
                               const kith_archetype *archetype, int column, const void *cell)
{
    const kith_column *shape = &archetype->columns[column];
    kith_path path = kith_path_key(root, loader->reader->field);
    if (column != KITH_COLUMN_TAGS && column != KITH_COLUMN_GROUPS)
        return kith_validate_cell(shape->name ? &path : root, shape->type, cell);
    kith_list tags = kith_cell_list(cell);
    return kith_validate_tags(&path, (kith_str_list){tags.items, tags.count}, NULL);
}

// Formats the entity's ID only once the cell is known to be invalid, because that is slow.
static kith_status check_cell(column_loader *loader, const kith_archetype *archetype, int column,
                              int row, const void *cell)
{
    kith_path root = kith_path_root(NULL, NULL, NULL);
    if (check_rules(loader, &root, archetype, column, cell) == KITH_OK) return KITH_OK;
    const kith_store *store = &loader->staging->store;
    uint32_t slot = kith_owners(&store->tables.items[archetype->number])[row] & KITH_NUMBER_MASK;
    kith_id id = kith_store_id(&loader->sim->storage, store, &store->slots.items[slot]);
    root = kith_path_root(&loader->sim->env.report, archetype->entry->key, id.text);
    return check_rules(loader, &root, archetype, column, cell);
}

// The rules of the two columns that are not fields.
static void check_form(kith_save_reader *reader, const kith_archetype *archetype, int column,
                       void *cell)
{
    if (column == KITH_COLUMN_GROUPS) {
        const kith_str_list *groups = cell;
        for (int i = 1; i < groups->count; i++)
            if (strcmp(groups->items[i - 1], groups->items[i]) > 0)
                kith_take_fail(reader, "the groups are out of order");
    } else if (column == KITH_COLUMN_UNDECLARED) {
        kith_value *fields = cell;
        if (fields->kind != KITH_VALUE_NULL && fields->kind != KITH_VALUE_MAP)
            kith_take_fail(reader, "the undeclared fields are not a map");
        for (int i = 0; i < fields->count && reader->status == KITH_OK; i++)
            if (kith_archetype_column(archetype, fields->as.members[i].key) >= 0)
                kith_take_fail(reader, "a field is both declared and undeclared");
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

static kith_status load_planes(column_loader *loader, const kith_archetype *archetype, int column)
{
    kith_table *table = &loader->staging->store.tables.items[archetype->number];
    if (table->cells[column].stride == 0 &&
        !kith_table_reshape(&loader->sim->env.allocator, archetype, table, table->capacity, column))
        return KITH_OUT_OF_MEMORY(&loader->sim->env.report);
    kith_column_data cells = table->cells[column];
    size_t total = (size_t)table->used.count;
    for (size_t first = 0; first < total; first += BLOCK_ROWS) {
        size_t count = total - first < BLOCK_ROWS ? total - first : BLOCK_ROWS;
        for (size_t offset = 0; offset < cells.stride; offset += 4) {
            uint32_t words[BLOCK_ROWS];
            join_words(loader->reader->rest.at + offset * total + first, total, words, count);
            for (size_t i = 0; i < count; i++)
                memcpy(cells.data + cells.stride * (first + i) + offset, &words[i], 4);
        }
    }
    if (kith_column_quick_check(archetype, table, column)) return KITH_OK;
    for (int row = 0; row < table->used.count; row++)
        KITH_TRY(
            check_cell(loader, archetype, column, row, kith_cell_at(table, column, (uint32_t)row)));
    return KITH_OK;
}

// Whether every row holds the default, as most do of the columns that all entities have.
static bool all_default(column_loader *loader, const kith_archetype *archetype, int column,
                        int count)
{
    kith_buffer *one = &loader->scratch;
    kith_buffer_clear(one);
    kith_put_cell(&(kith_save_writer){.out = one}, archetype->columns[column].type,
                  archetype->defaults[column]);
    kith_reader cells = loader->reader->rest;
    size_t size = kith_reader_left(cells);
    return !one->failed && count > 0 && size == one->size * (size_t)count &&
           memcmp(cells.at, one->data, one->size) == 0 &&
           memcmp(cells.at, cells.at + one->size, size - one->size) == 0;
}

static kith_status load_cells(column_loader *loader, kith_archetype *archetype, int column)
{
    kith_sim *sim = loader->sim;
    kith_save_reader *reader = loader->reader;
    kith_store *store = &loader->staging->store;
    const kith_table *table = &store->tables.items[archetype->number];
    const kith_column *shape = &archetype->columns[column];
    if (all_default(loader, archetype, column, table->used.count)) return KITH_OK;

    // Reading a cell of these kinds validates it fully, so it can be read in place.
    kith_kind kind = shape->type->kind;
    bool in_place = table->cells[column].stride > 0 &&
                    (kind == KITH_KIND_BOOL || kind == KITH_KIND_ENUM || kind == KITH_KIND_ENTITY);
    for (int row = 0; row < table->used.count && reader->status == KITH_OK; row++) {
        if (in_place) {
            take_cell(loader, shape->type, kith_cell_at(table, column, (uint32_t)row));
            continue;
        }
        kith_arena_reset(sim->env.scratch);
        reader->values = 0;
        void *cell = kith_take_alloc(reader, 1, shape->size);
        if (!cell) break;
        take_cell(loader, shape->type, cell);
        if (reader->status == KITH_OK) check_form(reader, archetype, column, cell);
        KITH_TRY(reader->status);
        KITH_TRY(check_cell(loader, archetype, column, row, cell));
        KITH_TRY(kith_store_put(&sim->storage, store, archetype, column, (uint32_t)row, cell));
    }
    return kith_take_end(reader);
}

static kith_status load_columns(column_loader *loader)
{
    if (!make_room(loader)) return KITH_OUT_OF_MEMORY(&loader->sim->env.report);
    KITH_TRY(add_entities(loader));
    loader->reader->arena = loader->sim->env.scratch;
    for (int i = 0; i < loader->directory->archetype_count; i++) {
        const kith_directory_archetype *saved = &loader->directory->archetypes[i];
        for (int j = 0; j < saved->column_count; j++) {
            kith_directory_enter(loader->directory, saved, &saved->columns[j]);
            KITH_TRY(kith_planar_size(saved->columns[j].type->kind) > 0
                         ? load_planes(loader, loader->archetypes[i], kith_saved_column(j))
                         : load_cells(loader, loader->archetypes[i], kith_saved_column(j)));
        }
    }
    return KITH_OK;
}

// The choice is made this late because a plugin may register classes as a restore begins.
static kith_status stage_entities(kith_staging *staging, void *user)
{
    column_loader *loader = user;
    loader->staging = staging;
    bool same = true;
    KITH_TRY(match_archetypes(loader, &same));
    if (same) return load_columns(loader);
    KITH_TRY(kith_binary_read_entities(loader->directory));
    return kith_stage_listed_entities(staging, NULL);
}

kith_status kith_binary_restore(kith_sim *sim, kith_directory *directory)
{
    if (kith_migration_due(sim, &directory->snapshot)) {
        KITH_TRY(kith_binary_read_entities(directory));
        return kith_restore(sim, &directory->snapshot);
    }
    column_loader loader = {
        .sim = sim,
        .directory = directory,
        .reader = &directory->reader,
        .archetypes =
            kith_take_alloc(&directory->reader, (size_t)directory->archetype_count, sizeof(void *)),
        .scratch.allocator = &sim->env.allocator,
    };
    KITH_TRY(directory->reader.status);
    kith_status status = kith_restore_with(sim, &directory->snapshot, stage_entities, &loader);
    kith_buffer_free(&loader.scratch);
    return status;
}
