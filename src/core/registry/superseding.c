// Lookups skip an entry number that is out of range, so setting one of these bits hides an entry.
#include "core/registry/superseding.h"

enum { THIS_ROUND = 1 << 29, PERMANENT = 1 << 30 };

_Static_assert(KITH_MAX_CLASSES < THIS_ROUND, "an entry's number must not reach the marks");

static void renumber(kith_registry *registry, const kith_entry *entry, int from, int to)
{
    kith_index *index = &registry->entries_by_key;
    for (int i = 0; i < index->capacity; i++)
        if (index->entries[i].hash && index->entries[i].number == (uint32_t)(entry->number | from))
            index->entries[i].number = (uint32_t)(entry->number | to);
}

void kith_begin_superseding(kith_registry *registry)
{
    kith_index *index = &registry->entries_by_key;
    for (int i = 0; i < index->capacity; i++)
        if (index->entries[i].number & THIS_ROUND)
            index->entries[i].number ^= THIS_ROUND | PERMANENT;
}

void kith_supersede_entry(kith_registry *registry, const kith_entry *entry)
{
    renumber(registry, entry, 0, THIS_ROUND);
}

void kith_reinstate_entry(kith_registry *registry, const kith_entry *entry)
{
    const kith_entry *holder = kith_find_entry(registry, entry->key);
    if (holder) renumber(registry, holder, 0, PERMANENT);
    renumber(registry, entry, THIS_ROUND, 0);
    renumber(registry, entry, PERMANENT, 0);
    KITH_ASSERT(kith_find_entry(registry, entry->key) == entry);
}

void kith_undo_superseding(kith_registry *registry)
{
    kith_index *index = &registry->entries_by_key;
    for (int i = 0; i < index->capacity; i++) {
        uint32_t number = index->entries[i].number ^ THIS_ROUND;
        if (number < (uint32_t)registry->entries.count &&
            !kith_find_entry(registry, registry->entries.items[number]->key))
            index->entries[i].number = number;
    }
}
