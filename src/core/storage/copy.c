// A write sets its page's version to zero. Before a checkpoint is taken, each such page gets a new,
// unique version, and versions are copied with their pages. So two pages with equal versions hold
// the same bytes, whichever store is older and on whatever timeline, and a copy can skip them.
#include "core/storage/storage.h"

bool kith_store_reserve_copy(kith_storage *storage, kith_store *to, const kith_store *from)
{
    const kith_allocator *allocator = &storage->env->allocator;
    if (!kith_store_add_tables(storage, to)) return false;
    for (int i = 0; i < from->tables.count; i++) {
        kith_table *table = &to->tables.items[i];
        const kith_table before = *table;
        bool reserved = kith_table_reserve_copy(allocator, storage->archetypes.items[i], table,
                                                &from->tables.items[i]);
        if (to == &storage->live &&
            (table->capacity != before.capacity || table->stored_count != before.stored_count))
            kith_archetype_bind(storage, storage->archetypes.items[i]);
        if (!reserved) return false;
    }
    for (int i = 0; i < KITH_MAX_PLUGINS; i++)
        if (from->plugins[i].size > 0 &&
            !kith_buffer_reserve(&to->plugins[i], from->plugins[i].size))
            return false;
    return kith_store_reserve_slots(storage, to, from->slots.count) &&
           KITH_RESERVE(allocator, &storage->undone.slots, storage->live.slots.capacity) &&
           KITH_RESERVE(allocator, &to->order, from->order.count) &&
           KITH_RESERVE(allocator, &to->events, from->events.count) &&
           kith_timer_queue_reserve_copy(allocator, &to->timers, &from->timers) &&
           kith_ids_reserve_copy(allocator, &to->ids, &from->ids);
}

static void version_written_pages(uint64_t *versions, int count, uint64_t version)
{
    for (int i = 0; i < count; i++)
        if (versions[i] == KITH_VERSION_WRITTEN) versions[i] = version;
}

uint64_t kith_assign_page_version(kith_storage *storage, const kith_archetype *archetype,
                                  int column, int page)
{
    const kith_table *table = kith_live_table(storage, archetype);
    if (table->cells[column].stride == 0) return KITH_VERSION_LAZY;
    uint64_t *version = kith_version_of(table, column, page);
    if (*version != KITH_VERSION_WRITTEN) return *version;
    // The scene finds moves by the zero version, which is about to be replaced.
    if (archetype->unreported_moves &&
        (column == KITH_COLUMN_OWNER || archetype->columns[column].role == KITH_ROLE_TRANSFORM))
        table->moved[page] = true;
    return *version = kith_new_version(storage);
}

void kith_find_moved_pages(kith_storage *storage, const kith_archetype *archetype)
{
    static const int columns[] = {KITH_COLUMN_OWNER, KITH_COLUMN_POSITION, KITH_COLUMN_ROTATION};
    const kith_table *table = kith_live_table(storage, archetype);
    uint64_t fresh = kith_new_version(storage);
    int pages = kith_page_count(table->used.count);
    for (int i = 0; i < KITH_COUNT_OF(columns); i++) {
        for (int page = 0; page < pages; page++) {
            uint64_t *version = kith_version_of(table, columns[i], page);
            if (*version != KITH_VERSION_WRITTEN) continue;
            *version = fresh;
            table->moved[page] = true;
        }
    }
}

static void assign_versions(kith_storage *storage)
{
    kith_store *store = &storage->live;
    uint64_t fresh = kith_new_version(storage);
    version_written_pages(store->slot_versions.items, kith_page_count(store->slots.count), fresh);
    version_written_pages(&store->ids.version, 1, fresh);
    if (store->timers.version == KITH_VERSION_WRITTEN) {
        store->timers.version = fresh;
        version_written_pages(store->timers.page_versions.items, store->timers.page_versions.count,
                              fresh);
    }
    for (int i = 0; i < store->tables.count; i++) {
        const kith_table *table = &store->tables.items[i];
        int pages = kith_page_count(table->used.count);
        if (pages == 0) continue;
        if (storage->archetypes.items[i]->unreported_moves)
            kith_find_moved_pages(storage, storage->archetypes.items[i]);
        version_written_pages(kith_version_of(table, KITH_COLUMN_OWNER, pages - 1), pages, fresh);
        for (int j = 0; j < table->stored_count; j++)
            version_written_pages(kith_version_of(table, table->stored[j], pages - 1), pages,
                                  fresh);
    }
}

static inline uint64_t version_at(const kith_table *table, int column, int page)
{
    return table->cells[column].stride > 0 ? *kith_version_of(table, column, page)
                                           : KITH_VERSION_LAZY;
}

static inline bool column_differs(const kith_table *a, const kith_table *b, int column, int page)
{
    return version_at(a, column, page) != version_at(b, column, page);
}

static inline bool page_differs(const kith_table *a, const kith_table *b, int column, int page)
{
    return column_differs(a, b, KITH_COLUMN_OWNER, page) || column_differs(a, b, column, page);
}

// Compares all of a column's versions in one memcmp, which is all that an unchanged column costs.
static bool same_versions(const kith_table *a, const kith_table *b, int column, int pages)
{
    if (a->cells[column].stride == 0 || b->cells[column].stride == 0)
        return a->cells[column].stride == b->cells[column].stride;
    return memcmp(kith_version_of(a, column, pages - 1), kith_version_of(b, column, pages - 1),
                  (size_t)pages * sizeof(uint64_t)) == 0;
}

static int rows_before(int page, int count)
{
    return page * KITH_PAGE_ROWS < count ? page * KITH_PAGE_ROWS : count;
}

static void copy_column(kith_table *to, const kith_table *from, int column, bool *moved)
{
    int pages = kith_page_count(from->used.count);
    for (int page = 0; page < pages; page++) {
        int first = page * KITH_PAGE_ROWS;
        for (; page < pages && page_differs(to, from, column, page); page++) {
            *kith_version_of(to, column, page) = version_at(from, column, page);
            if (moved) moved[page] = true;
        }
        if (page * KITH_PAGE_ROWS > first)
            kith_copy_cells(kith_cell_at(to, column, (uint32_t)first), to->cells[column].stride,
                            &from->cells[column], first,
                            rows_before(page, from->used.count) - first);
    }
}

// Pages that fall out of use lose their versions, so that they count as changed when they are
// reused.
static void set_counts(kith_table *table, kith_table_counts used)
{
    for (int page = kith_page_count(used.count); page < kith_page_count(table->used.count); page++)
        *kith_version_of(table, KITH_COLUMN_OWNER, page) = KITH_VERSION_WRITTEN;
    table->used = used;
}

static void copy_table(kith_storage *storage, kith_archetype *archetype, kith_table *to,
                       const kith_table *from)
{
    KITH_ASSERT(to->capacity >= from->used.count);
    set_counts(to, from->used);
    int pages = kith_page_count(from->used.count);
    if (pages == 0) return;
    bool same_rows = same_versions(to, from, KITH_COLUMN_OWNER, pages);
    for (int i = 0; i < to->stored_count; i++) {
        int column = to->stored[i];
        if (!kith_column_is_state(archetype, column) ||
            (same_rows && same_versions(to, from, column, pages)))
            continue;
        bool moves = archetype->columns[column].role == KITH_ROLE_TRANSFORM &&
                     to == kith_live_table(storage, archetype);
        if (moves) kith_note_unreported_moves(storage, archetype);
        copy_column(to, from, column, moves ? to->moved : NULL);
    }
    // Last, because the owner column's versions cover the other columns too.
    if (!same_rows) copy_column(to, from, KITH_COLUMN_OWNER, NULL);
}

// The length of the prefix that two stores' orders are known to share. Handles are never reused, so
// a binary search finds it.
static int shared_order(const kith_store *a, const kith_store *b)
{
    if (a->order_version != b->order_version) return 0;
    int low = 0;
    int high = a->order.count < b->order.count ? a->order.count : b->order.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (kith_store_handle(a, a->order.items[middle]) ==
            kith_store_handle(b, b->order.items[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void copy_slots_and_order(kith_store *to, const kith_store *from)
{
    int shared = shared_order(to, from);
    if (shared < from->order.count)
        memcpy(to->order.items + shared, from->order.items + shared,
               (size_t)(from->order.count - shared) * sizeof(uint32_t));
    to->order.count = from->order.count;
    to->order_version = from->order_version;

    for (int page = 0; page < kith_page_count(from->slots.count); page++) {
        if (to->slot_versions.items[page] == from->slot_versions.items[page]) continue;
        to->slot_versions.items[page] = from->slot_versions.items[page];
        int first = page * KITH_PAGE_ROWS;
        memcpy(to->slots.items + first, from->slots.items + first,
               (size_t)(rows_before(page + 1, from->slots.count) - first) * sizeof(kith_slot));
    }
    to->slots.count = from->slots.count;
}

static size_t shared_prefix(const kith_store *a, const kith_store *b, int plugin)
{
    KITH_ASSERT(a->fronts[plugin].size <= a->plugins[plugin].size);
    return a->fronts[plugin].version == b->fronts[plugin].version ? a->fronts[plugin].size : 0;
}

static void copy_plugin_state(kith_store *to, const kith_store *from, int plugin)
{
    kith_buffer *copy = &to->plugins[plugin];
    const kith_buffer *state = &from->plugins[plugin];
    size_t shared = shared_prefix(to, from, plugin);
    to->fronts[plugin] = from->fronts[plugin];
    if (shared == 0) {
        kith_buffer_copy(copy, state);
        return;
    }
    KITH_ASSERT(memcmp(copy->data, state->data, shared) == 0);
    copy->size = shared;
    kith_buffer_append(copy, state->data + shared, state->size - shared);
}

static void copy_store(kith_storage *storage, kith_store *to, const kith_store *from)
{
    KITH_ASSERT(to != from && to->tables.count >= from->tables.count);
    int players = to->scalars.player_count > from->scalars.player_count
                      ? to->scalars.player_count
                      : from->scalars.player_count;
    kith_copy_bytes(to->input, from->input, (size_t)players * sizeof(kith_input));
    to->scalars = from->scalars;
    for (int i = 0; i < to->tables.count; i++) {
        if (i < from->tables.count)
            copy_table(storage, storage->archetypes.items[i], &to->tables.items[i],
                       &from->tables.items[i]);
        else
            set_counts(&to->tables.items[i], (kith_table_counts){0});
    }
    copy_slots_and_order(to, from);
    KITH_COPY_ARRAY(&to->events, &from->events);
    kith_timer_queue_copy(&to->timers, &from->timers);
    kith_ids_copy(&to->ids, &from->ids);
    kith_heap_share(&to->heap, from->heap);
    for (int i = 0; i < KITH_MAX_PLUGINS; i++) copy_plugin_state(to, from, i);
    if (KITH_CHECKING)
        kith_assert_valid(kith_compare_stores(storage, to, from), __FILE__, __LINE__);
}

void kith_store_checkpoint(kith_storage *storage, kith_store *checkpoint)
{
    storage->lists.watched = NULL;
    assign_versions(storage);
    copy_store(storage, checkpoint, &storage->live);
}

static inline const kith_slot *living(const kith_store *store, uint32_t number)
{
    bool alive = number < (uint32_t)store->slots.count &&
                 !(store->slots.items[number].flags & KITH_SLOT_DEAD);
    return alive ? &store->slots.items[number] : NULL;
}

// Either may be null, for no entity.
static inline bool same_entity(const kith_slot *a, const kith_slot *b)
{
    return a && b ? (a->key ^ b->key) <= KITH_NUMBER_MASK && a->archetype == b->archetype : a == b;
}

static void list_changed(kith_storage *storage, uint32_t number)
{
    kith_slot_list *slots = &storage->undone.slots;
    KITH_ASSERT(slots->count < slots->capacity);
    slots->items[slots->count++] = number;
}

// False if every slot is as it was, down to its row.
static bool list_changed_slots(kith_storage *storage, const kith_store *checkpoint)
{
    const kith_store *live = &storage->live;
    int shorter = live->slots.count, longer = checkpoint->slots.count;
    if (shorter > longer) shorter = longer, longer = live->slots.count;
    bool any = false;
    for (int page = 0; page < kith_page_count(longer); page++) {
        if (page < kith_page_count(shorter) &&
            live->slot_versions.items[page] == checkpoint->slot_versions.items[page])
            continue;
        any = true;
        uint32_t end = (uint32_t)rows_before(page + 1, longer);
        for (uint32_t number = (uint32_t)page * KITH_PAGE_ROWS; number < end; number++)
            if (!same_entity(living(live, number), living(checkpoint, number)))
                list_changed(storage, number);
    }
    return any;
}

// The columns that caches outside the store depend on, apart from the pose.
static int watched_columns(const kith_archetype *archetype, const kith_table *live, int columns[3])
{
    int count = 0;
    if (live->cells[KITH_COLUMN_TAGS].stride > 0) columns[count++] = KITH_COLUMN_TAGS;
    if (live->cells[KITH_COLUMN_GROUPS].stride > 0) columns[count++] = KITH_COLUMN_GROUPS;
    if (archetype->node && live->cells[KITH_COLUMN_PARENT].stride > 0)
        columns[count++] = KITH_COLUMN_PARENT;
    return count;
}

static void list_changed_rows(kith_storage *storage, const kith_archetype *archetype,
                              const kith_store *checkpoint)
{
    const kith_table *now = kith_live_table(storage, archetype);
    const kith_table *then = &checkpoint->tables.items[archetype->number];
    int columns[3];
    int count = watched_columns(archetype, now, columns);
    for (int page = 0; count > 0 && page < kith_page_count(then->used.count); page++) {
        bool differs = page >= kith_page_count(now->used.count);
        for (int i = 0; i < count; i++)
            differs = differs || page_differs(now, then, columns[i], page);
        uint32_t end = differs ? (uint32_t)rows_before(page + 1, then->used.count) : 0;
        for (uint32_t row = (uint32_t)page * KITH_PAGE_ROWS; row < end; row++) {
            if (kith_owners(then)[row] & KITH_ROW_HOLE) continue;
            uint32_t number = kith_owners(then)[row] & KITH_NUMBER_MASK;
            const kith_slot *slot = living(&storage->live, number);
            if (!same_entity(slot, &checkpoint->slots.items[number])) continue;
            // Comparing pointers is enough, because the heap's contents never change.
            int same = 0;
            while (same < count && memcmp(kith_cell_at(now, columns[same], kith_slot_row(slot)),
                                          kith_cell_at(then, columns[same], row),
                                          now->cells[columns[same]].stride) == 0)
                same++;
            if (same < count) list_changed(storage, number);
        }
    }
}

static bool same_plugin_state(const kith_store *first, const kith_store *second, int plugin)
{
    const kith_buffer *a = &first->plugins[plugin], *b = &second->plugins[plugin];
    size_t shared = shared_prefix(first, second, plugin);
    return a->size == b->size &&
           (a->size == shared || memcmp(a->data + shared, b->data + shared, a->size - shared) == 0);
}

void kith_store_revert(kith_storage *storage, const kith_store *checkpoint)
{
    kith_store *live = &storage->live;
    kith_rollback_changes *undone = &storage->undone;
    undone->slots.count = 0;
    undone->plugins = 0;
    if (list_changed_slots(storage, checkpoint)) kith_discard_update_list(&storage->updates);
    for (int i = 0; i < checkpoint->tables.count; i++)
        list_changed_rows(storage, storage->archetypes.items[i], checkpoint);
    for (int i = 0; i < KITH_MAX_PLUGINS; i++)
        if (!same_plugin_state(live, checkpoint, i)) undone->plugins |= 1U << i;
    kith_truncate_query_caches(storage, shared_order(live, checkpoint));

    kith_disable_inline_lookup(storage);
    copy_store(storage, live, checkpoint);
    for (int i = 0; i < undone->slots.count; i++) {
        if (!living(live, undone->slots.items[i])) continue;
        kith_log_query_change(storage, undone->slots.items[i]);
        kith_index_revived(storage, undone->slots.items[i]);
    }
}
