#include "core/storage/ids.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/storage/storage.h"

#include <stdio.h>

static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";

void kith_ids_init(const kith_allocator *allocator, kith_ids *ids)
{
    *ids = (kith_ids){.counter.next = 1, .given.allocator = allocator};
}

void kith_ids_free(const kith_allocator *allocator, kith_ids *ids)
{
    kith_buffer_free(&ids->given);
    kith_index_free(allocator, &ids->given_index);
    kith_free(allocator, ids->claimed.items);
}

bool kith_ids_reserve_copy(const kith_allocator *allocator, kith_ids *to, const kith_ids *from)
{
    return from->given.size == 0 ||
           (kith_buffer_reserve(&to->given, from->given.size) &&
            kith_index_reserve(allocator, &to->given_index, from->given_index.count) &&
            KITH_RESERVE(allocator, &to->claimed, from->claimed.count));
}

void kith_ids_copy(kith_ids *to, const kith_ids *from)
{
    to->counter = from->counter;
    if (to->version == from->version && from->version != KITH_VERSION_WRITTEN) return;
    to->version = from->version;
    kith_buffer_copy(&to->given, &from->given);
    kith_index_copy(&to->given_index, &from->given_index);
    KITH_COPY_ARRAY(&to->claimed, &from->claimed);
}

kith_status kith_ids_set_name(const kith_path *path, const kith_origin *origin, kith_ids *ids,
                              const char *name)
{
    KITH_TRY(kith_validate_sim_name(path, origin, name));
    snprintf(ids->counter.name, sizeof ids->counter.name, "%s", name);
    return KITH_OK;
}

static uint64_t parse_number(const char *text, uint64_t base)
{
    uint64_t number = 0;
    if (*text == '0') return 0;
    for (; *text; text++) {
        const char *digit = memchr(digits, *text, base);
        if (!digit) return 0;
        number = number * base + (uint64_t)(digit - digits);
        if (number > KITH_MAX_COUNTER) return 0;
    }
    return number;
}

uint64_t kith_id_number(const kith_storage *storage, const kith_ids *ids, const char *id)
{
    size_t length = strlen(ids->counter.name);
    uint64_t number = 0;
    if (strncmp(id, ids->counter.name, length) == 0 && id[length] == '-')
        number = parse_number(id + length + 1, 10);
    for (int i = 0; number == 0 && i < storage->id_prefix_count; i++) {
        const char *prefix = storage->id_prefixes[i].prefix;
        if (kith_starts_with(id, prefix)) number = parse_number(id + strlen(prefix), 36);
    }
    return number;
}

static kith_id format_counted(const kith_storage *storage, const kith_ids *ids,
                              const kith_archetype *archetype, uint64_t number)
{
    KITH_ASSERT(number > 0 && number <= KITH_MAX_COUNTER);
    const char *prefix = NULL;
    for (int i = 0; !prefix && i < storage->id_prefix_count; i++)
        if (kith_streq(storage->id_prefixes[i].name, archetype->entry->key))
            prefix = storage->id_prefixes[i].prefix;

    kith_id id;
    char *end = kith_copy_text(id.text, prefix ? prefix : ids->counter.name);
    if (!prefix) *end++ = '-';
    char reversed[16];
    int count = 0;
    for (; prefix && number > 0; number /= 36) reversed[count++] = digits[number % 36];
    for (; number > 0; number /= 10) reversed[count++] = digits[number % 10];
    while (count > 0) *end++ = reversed[--count];
    *end = '\0';
    return id;
}

kith_id kith_store_id(const kith_storage *storage, const kith_store *store, const kith_slot *slot)
{
    const char *text = kith_cell_str(kith_store_cell(store, slot, KITH_COLUMN_ID));
    if (!*text)
        return format_counted(storage, &store->ids, storage->archetypes.items[slot->archetype],
                              kith_slot_id_number(slot));
    kith_id id;
    snprintf(id.text, sizeof id.text, "%s", text);
    return id;
}

bool kith_id_used(const kith_storage *storage, const kith_ids *ids, const char *id)
{
    uint64_t number = kith_id_number(storage, ids, id);
    if (number > 0 && number < ids->counter.next) return true;
    kith_probe probe = kith_probe_for(&ids->given_index, kith_hash_text(id, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(ids->given.data + probe.number, id)) return true;
    return false;
}

kith_status kith_id_plan_exact(kith_storage *storage, kith_ids *ids, const kith_path *path,
                               const kith_origin *origin, const kith_archetype *archetype,
                               const char *id, kith_id_plan *plan)
{
    size_t size = strlen(id) + 1;
    if (size == 1 || size > KITH_ID_SIZE || !kith_utf8_valid(id) || kith_streq(id, "none"))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                            "an ID is 1 to %d bytes of UTF-8, and not \"none\"", KITH_ID_SIZE - 1);
    memcpy(plan->id.text, id, size);
    memcpy(plan->mint_state, ids->counter.mint_state, sizeof plan->mint_state);
    plan->number = kith_id_number(storage, ids, id);
    plan->remember = plan->number == 0 || plan->number >= ids->counter.next;
    plan->as_text = plan->number == 0 || !archetype ||
                    !kith_streq(format_counted(storage, ids, archetype, plan->number).text, id);
    if (!plan->remember) return KITH_OK;

    const kith_allocator *allocator = &storage->env->allocator;
    if (ids->given.size + size < UINT32_MAX &&
        kith_buffer_reserve(&ids->given, ids->given.size + size) &&
        kith_index_reserve(allocator, &ids->given_index, ids->given_index.count + 1) &&
        KITH_RESERVE(allocator, &ids->claimed, ids->claimed.count + 1))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(path->report);
}

static void claim(kith_ids *ids, uint64_t number)
{
    KITH_ASSERT(ids->claimed.count < ids->claimed.capacity);
    uint64_t *heap = ids->claimed.items;
    int at = ids->claimed.count++;
    for (; at > 0 && heap[(at - 1) / 2] > number; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = number;
}

void kith_id_commit(kith_ids *ids, const kith_id_plan *plan)
{
    memcpy(ids->counter.mint_state, plan->mint_state, sizeof plan->mint_state);
    if (!plan->remember) return;
    ids->version = KITH_VERSION_WRITTEN;
    kith_index_insert(&ids->given_index, kith_hash_text(plan->id.text, 0),
                      (uint32_t)ids->given.size);
    kith_buffer_append(&ids->given, plan->id.text, strlen(plan->id.text) + 1);
    if (plan->number > 0) claim(ids, plan->number);
}

// The index and the min-heap are rebuilt from the given IDs, so that a mark need not copy them.
void kith_ids_undo(const kith_storage *storage, kith_ids *ids, const kith_ids_mark *mark)
{
    ids->counter = mark->counter;
    ids->version = KITH_VERSION_WRITTEN;
    ids->given.size = mark->given_size;
    ids->claimed.count = 0;
    kith_index_clear(&ids->given_index);
    for (size_t at = 0; at < ids->given.size; at += strlen(ids->given.data + at) + 1) {
        const char *id = ids->given.data + at;
        uint64_t number = kith_id_number(storage, ids, id);
        kith_index_insert(&ids->given_index, kith_hash_text(id, 0), (uint32_t)at);
        if (number >= ids->counter.next) claim(ids, number);
    }
}

void kith_ids_skip_claimed(kith_ids *ids)
{
    uint64_t *heap = ids->claimed.items;
    while (ids->claimed.count > 0 && heap[0] <= ids->counter.next) {
        if (heap[0] == ids->counter.next) ids->counter.next++;
        ids->version = KITH_VERSION_WRITTEN;
        int count = --ids->claimed.count;
        int at = 0;
        for (int child = 1; child < count; child = 2 * at + 1) {
            if (child + 1 < count && heap[child + 1] < heap[child]) child++;
            if (heap[count] <= heap[child]) break;
            heap[at] = heap[child];
            at = child;
        }
        heap[at] = heap[count];
    }
}

const char *kith_ids_next_given(const kith_storage *storage, const kith_ids *ids, size_t *offset)
{
    while (*offset < ids->given.size) {
        const char *id = ids->given.data + *offset;
        *offset += strlen(id) + 1;
        uint64_t number = kith_id_number(storage, ids, id);
        if (number == 0 || number >= ids->counter.next) return id;
    }
    return NULL;
}
