// The state hash. It reads values only: never padding, handles, addresses or the order of rows.
#include "core/state/hash.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/sim/field.h"
#include "core/sim/step.h"
#include "core/state/hash_plan.h"

#include <kith/snapshot.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are hashed as they lie in memory");

// xxHash is much faster on long runs than on a field at a time. A planned entity's numbers may
// run past PENDING, so that they need no check.
enum { PENDING = 4096, OVERRUN = (KITH_MAX_HASH_PIECES + 2) * KITH_CELL_SLACK };

typedef struct hasher {
    XXH3_state_t state;
    const kith_sim *sim;
    const kith_store *store;
    size_t used;
    char pending[PENDING + OVERRUN];
} hasher;

static void begin(hasher *hash, const kith_sim *sim, const kith_store *store)
{
    XXH3_INITSTATE(&hash->state);
    XXH3_64bits_reset(&hash->state);
    hash->sim = sim;
    hash->store = store;
    hash->used = 0;
}

static void flush(hasher *hash)
{
    XXH3_64bits_update(&hash->state, hash->pending, hash->used);
    hash->used = 0;
}

static uint64_t finish(hasher *hash)
{
    flush(hash);
    return XXH3_64bits_digest(&hash->state);
}

static inline void add_bytes(hasher *hash, const void *bytes, size_t size)
{
    if (KITH_UNLIKELY(size > PENDING - hash->used)) {
        flush(hash);
        XXH3_64bits_update(&hash->state, bytes, size);
        return;
    }
    kith_copy_cell(hash->pending + hash->used, bytes, size);
    hash->used += size;
}

static inline void add_number(hasher *hash, uint64_t number)
{
    add_bytes(hash, &number, sizeof number);
}

static inline void add_count(hasher *hash, int32_t count)
{
    add_bytes(hash, &count, sizeof count);
}

static void add_text(hasher *hash, const char *text)
{
    add_bytes(hash, text, strlen(text) + 1);
}

static void add_value(hasher *hash, const kith_value *value)
{
    add_count(hash, (int32_t)value->kind);
    switch (value->kind) {
    case KITH_VALUE_NULL: break;
    case KITH_VALUE_BOOL: add_count(hash, value->as.boolean); break;
    case KITH_VALUE_STRING: add_text(hash, value->as.string); break;
    case KITH_VALUE_LIST:
        add_count(hash, value->count);
        for (int i = 0; i < value->count; i++) add_value(hash, &value->as.items[i]);
        break;
    case KITH_VALUE_MAP:
        add_count(hash, value->count);
        for (int i = 0; i < value->count; i++) {
            add_text(hash, value->as.members[i].key);
            add_value(hash, &value->as.members[i].value);
        }
        break;
    default: add_number(hash, (uint64_t)value->as.integer); // a real, by its bits
    }
}

static inline void add_identity(hasher *hash, const kith_slot *slot)
{
    add_number(hash, slot ? kith_slot_id_number(slot) : UINT64_MAX);
    if (!slot) return;
    const char *text = kith_cell_str(kith_store_cell(hash->store, slot, KITH_COLUMN_ID));
    add_bytes(hash, text, *text ? strlen(text) + 1 : 1);
}

static void add_reference(hasher *hash, kith_entity entity)
{
    add_identity(hash, kith_store_slot(hash->store, entity));
}

static void add_cell(hasher *hash, const kith_type *type, const void *cell)
{
    switch (type->kind) {
    case KITH_KIND_STR: add_text(hash, kith_cell_str(cell)); break;
    case KITH_KIND_ANY: add_value(hash, cell); break;
    case KITH_KIND_ENTITY: add_reference(hash, *(const kith_entity *)cell); break;
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++)
            add_cell(hash, type->members[i].type, kith_member_cell(&type->members[i], cell));
        break;
    case KITH_KIND_LIST: {
        kith_list list = kith_cell_list(cell);
        add_count(hash, list.count);
        for (int i = 0; i < list.count; i++)
            add_cell(hash, type->element, kith_list_item(type, list, i));
        break;
    }
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ENUM: add_bytes(hash, cell, type->size);
    }
}

static void add_entity(hasher *hash, const kith_slot *slot)
{
    const kith_archetype *archetype = hash->sim->storage.archetypes.items[slot->archetype];
    add_number(hash, archetype->names_hash + ((slot->flags & KITH_SLOT_UNSTARTED) != 0));
    add_number(hash, kith_slot_id_number(slot));
    for (int i = KITH_COLUMN_ID; i < archetype->field_end; i++)
        if (i != KITH_COLUMN_ACTIVE_PARTS)
            add_cell(hash, archetype->columns[i].type, kith_store_cell(hash->store, slot, i));
}

// Most of a hash is numbers and short texts, which this copies with the cursor in a register.
static inline char *put_text(hasher *hash, char *at, const char *text)
{
    enum { SHORT_TEXT = 48 };
    if (KITH_LIKELY(at + SHORT_TEXT <= hash->pending + PENDING))
        for (int i = 0; i < SHORT_TEXT; i++)
            if ((at[i] = text[i]) == '\0') return at + i + 1;
    hash->used = (size_t)(at - hash->pending);
    if (hash->used > PENDING) flush(hash);
    add_text(hash, text);
    return hash->pending + hash->used;
}

// Adds the same bytes as add_entity.
static void add_planned_entity(hasher *hash, const kith_hash_plan *plan, const kith_slot *slot)
{
    const uint64_t head[] = {plan->names_hash + ((slot->flags & KITH_SLOT_UNSTARTED) != 0),
                             kith_slot_id_number(slot)};
    size_t row = kith_slot_row(slot);
    char *at = hash->pending + hash->used;
    memcpy(at, head, sizeof head);
    at += sizeof head;
    for (const kith_hash_piece *piece = plan->first; piece < plan->end; piece++) {
        const char *cell = piece->data + piece->stride * row;
        if (KITH_LIKELY(piece->size > 0)) {
            memcpy(at, cell, KITH_CELL_SLACK);
            at += piece->size;
        } else if (piece->type->kind == KITH_KIND_STR) {
            at = put_text(hash, at, kith_cell_str(cell));
        } else {
            hash->used = (size_t)(at - hash->pending);
            if (hash->used > PENDING) flush(hash);
            add_cell(hash, piece->type, cell);
            at = hash->pending + hash->used;
        }
    }
    hash->used = (size_t)(at - hash->pending);
    if (hash->used > PENDING) flush(hash);
}

static void add_entities(hasher *hash)
{
    const kith_store *store = hash->store;
    kith_hash_plans plans;
    kith_hash_plans_init(&plans, &hash->sim->storage, store);
    for (int i = 0; i < store->order.count; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (slot->flags & KITH_SLOT_DEAD) continue;
        const kith_hash_plan *plan = kith_hash_plan_for(&plans, slot->archetype);
        if (KITH_LIKELY(plan != NULL))
            add_planned_entity(hash, plan, slot);
        else
            add_entity(hash, slot);
    }
}

static void add_shaped(hasher *hash, const kith_type *type, const kith_hashed_shape *shape,
                       const void *cell)
{
    if (!shape->numbers) {
        add_cell(hash, type, cell);
    } else if (type->kind == KITH_KIND_LIST) {
        kith_list list = kith_cell_list(cell);
        add_count(hash, list.count);
        for (int i = 0; i < list.count; i++)
            add_shaped(hash, type->element, shape, kith_list_item(type, list, i));
    } else if (type->kind == KITH_KIND_ENUM) {
        uint32_t choice = *(const uint32_t *)cell;
        add_count(hash, choice < (uint32_t)shape->count ? shape->numbers[choice] : (int32_t)choice);
    } else {
        for (int i = 0; i < shape->count; i++) {
            const kith_field *member = &type->members[shape->numbers[i]];
            add_shaped(hash, member->type, &shape->members[i], kith_member_cell(member, cell));
        }
    }
}

static void add_earlier_entity(hasher *hash, const kith_earlier_game *earlier, uint32_t slot_number)
{
    const kith_slot *slot = &hash->store->slots.items[slot_number];
    if (slot->flags & KITH_SLOT_DEAD) return;
    const kith_column *columns = hash->sim->storage.archetypes.items[slot->archetype]->columns;
    const kith_hashed_archetype *known = &earlier->archetypes[slot->archetype];
    if (known->omitted) return;
    add_number(hash, known->names_hash + ((slot->flags & KITH_SLOT_UNSTARTED) != 0));
    add_number(hash, kith_slot_id_number(slot));
    for (int i = KITH_COLUMN_ID; i < KITH_FIRST_FIELD; i++) {
        if (i == KITH_COLUMN_UNDECLARED && earlier->undeclared) {
            kith_value fields =
                earlier->undeclared(earlier->user, kith_store_handle(hash->store, slot_number));
            add_value(hash, &fields);
        } else if (i != KITH_COLUMN_ACTIVE_PARTS) {
            add_cell(hash, columns[i].type, kith_store_cell(hash->store, slot, i));
        }
    }
    for (int i = 0; i < known->fields.count; i++) {
        int column = KITH_FIRST_FIELD + known->fields.numbers[i];
        add_shaped(hash, columns[column].type, &known->fields.members[i],
                   kith_store_cell(hash->store, slot, column));
    }
}

// In the functions from here on, `earlier` is null for the game as it is.
static void add_event(hasher *hash, const kith_event *event, const kith_earlier_game *earlier)
{
    kith_hashed_event known = earlier ? earlier->event(earlier->user, event->type)
                                      : (kith_hashed_event){.name = event->type->name};
    if (!known.name) return;
    add_text(hash, known.name);
    add_reference(hash, event->sender);
    add_reference(hash, event->target);
    add_shaped(hash, event->type, &known.data, event->data);
}

static uint64_t hash_event(const kith_sim *sim, const kith_store *store, const kith_event *event,
                           const kith_earlier_game *earlier)
{
    hasher hash;
    begin(&hash, sim, store);
    add_event(&hash, event, earlier);
    return finish(&hash);
}

static bool is_omitted_id(const kith_sim *sim, const char *id, const kith_earlier_game *earlier)
{
    if (!earlier || !kith_starts_with(id, KITH_GLOBAL_ID_PREFIX)) return false;
    const char *name = id + strlen(KITH_GLOBAL_ID_PREFIX);
    for (const kith_archetype *at = sim->storage.globals; at; at = at->next_global)
        if (earlier->archetypes[at->number].omitted && kith_starts_with(name, at->entry->key) &&
            strchr(".", name[strlen(at->entry->key)]))
            return true;
    return false;
}

static int count_alive(const kith_sim *sim, const kith_store *store,
                       const kith_earlier_game *earlier)
{
    int count = store->scalars.alive;
    for (const kith_archetype *at = sim->storage.globals; earlier && at; at = at->next_global)
        if (earlier->archetypes[at->number].omitted)
            count -= kith_table_alive(&store->tables.items[at->number]);
    return count;
}

// Sets are summed, so that the order their members are kept in does not count.
static uint64_t hash_given_ids(const kith_sim *sim, const kith_store *store,
                               const kith_earlier_game *earlier)
{
    uint64_t sum = 0;
    size_t offset = 0;
    for (const char *id; (id = kith_ids_next_given(&sim->storage, &store->ids, &offset));)
        if (!is_omitted_id(sim, id, earlier)) sum += kith_hash_text(id, 0);
    return sum;
}

static uint64_t hash_action(const char *name, int player, float value)
{
    if (value == 0) return 0;
    return kith_hash_bytes(&value, sizeof value, kith_hash_text(name, (uint64_t)player));
}

static uint64_t hash_input(const kith_sim *sim, const kith_store *store,
                           const kith_earlier_game *earlier)
{
    uint64_t sum = 0;
    for (int player = 0; player < store->scalars.player_count; player++)
        for (int i = 0; i < sim->storage.registry->actions.count; i++)
            sum += hash_action(sim->storage.registry->actions.items[i].name, player,
                               store->input[player].actions[i]);
    // Actions that the game has since removed are not in the state, so add them here.
    for (int i = 0; earlier && i < earlier->action_count; i++) {
        if (kith_action_number(sim, earlier->actions[i]) >= 0) continue;
        for (int player = 0; player < KITH_MAX_PLAYERS; player++)
            sum += hash_action(earlier->actions[i], player, earlier->input[player].actions[i]);
    }
    return sum;
}

// Summed too, because the queue's layout depends on its history.
static uint64_t hash_timers(const kith_sim *sim, const kith_store *store,
                            const kith_earlier_game *earlier)
{
    uint64_t sum = (uint64_t)store->timers.started;
    for (int i = 0; i < store->timers.heap.count; i++) {
        const kith_queued_timer *timer = kith_timer_in_heap(&store->timers, i);
        if (kith_event_lost(store, &timer->event)) continue;
        const int64_t numbers[] = {timer->due, timer->every, timer->number};
        sum += kith_hash_bytes(numbers, sizeof numbers,
                               hash_event(sim, store, &timer->event, earlier));
    }
    return sum;
}

static uint64_t hash_store(const kith_sim *sim, const kith_store *store,
                           const kith_earlier_game *earlier)
{
    hasher hash;
    begin(&hash, sim, store);
    add_text(&hash, store->ids.counter.name);
    add_number(&hash, (uint64_t)store->scalars.step);
    add_count(&hash, store->scalars.steps_per_second);
    add_number(&hash, store->scalars.random);
    add_number(&hash, store->ids.counter.next);
    add_bytes(&hash, store->ids.counter.mint_state, sizeof store->ids.counter.mint_state);
    add_number(&hash, hash_given_ids(sim, store, earlier));
    add_number(&hash, hash_input(sim, store, earlier));

    add_count(&hash, count_alive(sim, store, earlier));
    if (!earlier) add_entities(&hash);
    for (int i = 0; earlier && i < store->order.count; i++)
        add_earlier_entity(&hash, earlier, store->order.items[i]);
    for (int i = 0; i < store->events.count; i++)
        if (!kith_event_lost(store, &store->events.items[i]))
            add_event(&hash, &store->events.items[i], earlier);
    if (store->timers.started > 0) add_number(&hash, hash_timers(sim, store, earlier));
    for (int i = 0; i < sim->plugin_count; i++) {
        if (store->plugins[i].size == 0) continue;
        add_text(&hash, sim->plugins[i].section);
        add_number(&hash, kith_hash_bytes(store->plugins[i].data, store->plugins[i].size, 0));
    }
    return finish(&hash);
}

uint64_t kith_hash(kith_sim *sim)
{
    return kith_hash_as(sim, NULL);
}

uint64_t kith_hash_as(kith_sim *sim, const kith_earlier_game *earlier)
{
    if (kith_check_between_steps(sim, "kith_hash") != KITH_OK) return 0;
    kith_flush_computed(sim);
    return hash_store(sim, &sim->storage.live, earlier);
}

uint64_t kith_hash_store(const kith_sim *sim, const kith_store *store)
{
    return hash_store(sim, store, NULL);
}

uint64_t kith_hash_event(const kith_sim *sim, const kith_event *event)
{
    return hash_event(sim, &sim->storage.live, event, NULL);
}
