#include "core/rollback/effect_ledger.h"

#include "core/reflect/cell.h"
#include "core/sim/step.h"
#include "core/state/hash.h"

#include <kith/entity.h>

#include <stdlib.h>

// From the strictest match to the loosest, so that a loose match never takes an exact one's
// partner.
typedef enum closeness { IDENTICAL, ALIKE, ALIKE_NEARBY } closeness;

void kith_ledger_free(kith_effect_ledger *ledger)
{
    const kith_allocator *allocator = &ledger->sim->env.allocator;
    kith_free(allocator, ledger->played.items);
    kith_free(allocator, ledger->undone.items);
    kith_free(allocator, ledger->pending.items);
    kith_arena_destroy(ledger->arena);
    kith_arena_destroy(ledger->spare);
}

static uint64_t hash_name(const kith_sim *sim, kith_entity entity, uint64_t seed)
{
    const char *name = kith_entity_name(sim, entity);
    return kith_hash_text(name ? name : "", seed);
}

// Hashes the discrete members, such as which sound to play. It skips real numbers, such as position
// and volume, because a correction changes those slightly.
static uint64_t hash_likeness(const kith_sim *sim, const kith_type *type, const void *cell,
                              uint64_t hash)
{
    switch (type->kind) {
    case KITH_KIND_BOOL:
    case KITH_KIND_I32:
    case KITH_KIND_I64:
    case KITH_KIND_ENUM: return kith_hash_bytes(cell, type->size, hash);
    case KITH_KIND_STR: return kith_hash_text(kith_cell_str(cell), hash);
    case KITH_KIND_ENTITY: return hash_name(sim, *(const kith_entity *)cell, hash);
    case KITH_KIND_RECORD:
        for (int i = 0; i < type->member_count; i++)
            hash = hash_likeness(sim, type->members[i].type,
                                 kith_member_cell(&type->members[i], cell), hash);
        return hash;
    case KITH_KIND_LIST:
        for (int i = 0; i < kith_cell_list(cell).count; i++)
            hash = hash_likeness(sim, type->element, kith_list_item(type, kith_cell_list(cell), i),
                                 hash);
        return hash;
    case KITH_KIND_F32:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
    case KITH_KIND_ANY: return hash;
    }
    KITH_UNREACHABLE();
}

// Reserves for every move between the lists, so that only this can run out of memory.
static bool make_room(kith_effect_ledger *ledger)
{
    const kith_allocator *allocator = &ledger->sim->env.allocator;
    int all = ledger->played.count + ledger->undone.count + ledger->pending.count + 1;
    if (!ledger->arena) ledger->arena = kith_arena_create(allocator);
    if (!ledger->spare) ledger->spare = kith_arena_create(allocator);
    return ledger->arena && ledger->spare && KITH_RESERVE(allocator, &ledger->played, all) &&
           KITH_RESERVE(allocator, &ledger->undone, all) &&
           KITH_RESERVE(allocator, &ledger->pending, ledger->pending.count + 1);
}

void kith_ledger_record(void *user, const kith_event *event)
{
    kith_effect_ledger *ledger = user;
    kith_sim *sim = ledger->sim;
    const kith_type *type = event->type;
    void *data = make_room(ledger) ? kith_cell_clone(ledger->arena, type, event->data) : NULL;
    if (!data) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        return;
    }
    ledger->pending.items[ledger->pending.count++] = (kith_effect){
        .step = kith_step_count(sim),
        .exact = kith_hash_event(sim, event),
        .likeness = hash_likeness(sim, type, data, kith_hash_text(type->name, 0)),
        .sender = {.entity = event->sender, .name = hash_name(sim, event->sender, 0)},
        .target = {.entity = event->target, .name = hash_name(sim, event->target, 0)},
        .event = {type, event->sender, event->target, data},
    };
}

static int first_from(const kith_effect_list *list, int64_t step)
{
    int first = list->count;
    while (first > 0 && list->items[first - 1].step >= step) first--;
    return first;
}

void kith_ledger_rewind(kith_effect_ledger *ledger, int64_t step, kith_entity first_new_handle)
{
    kith_effect_list *undone = &ledger->undone;
    int first = first_from(&ledger->played, step);
    for (int i = first; i < ledger->played.count; i++)
        undone->items[undone->count++] = ledger->played.items[i];
    ledger->played.count = first;
    ledger->pending.count = first_from(&ledger->pending, step);

    for (int i = 0; i < undone->count; i++) {
        kith_effect *effect = &undone->items[i];
        effect->paired = false;
        effect->sender.undone |= effect->sender.entity >= first_new_handle;
        effect->target.undone |= effect->target.entity >= first_new_handle;
    }
}

// Handles only grow, so an entity that has been spawned again has a later one.
static bool same_entity(const kith_effect_entity *before, const kith_effect_entity *now)
{
    if (before->undone) return now->entity > before->entity && now->name == before->name;
    return now->entity == before->entity;
}

static bool is_close(const kith_effect_ledger *ledger, const kith_effect *before,
                     const kith_effect *now, closeness wanted)
{
    if (llabs(before->step - now->step) > (wanted == ALIKE_NEARBY ? ledger->slack : 0))
        return false;
    if (wanted == IDENTICAL && before->exact != now->exact) return false;
    return before->likeness == now->likeness && same_entity(&before->sender, &now->sender) &&
           same_entity(&before->target, &now->target);
}

// Most effects come back in their old order, so each search starts where the last one succeeded.
static void pair_up(kith_effect_ledger *ledger, closeness wanted)
{
    kith_effect_list *undone = &ledger->undone;
    int start = 0;
    for (int i = 0; i < ledger->pending.count; i++) {
        kith_effect *now = &ledger->pending.items[i];
        for (int tried = 0; !now->paired && tried < undone->count; tried++) {
            int at = (start + tried) % undone->count;
            kith_effect *before = &undone->items[at];
            if (before->paired || !is_close(ledger, before, now, wanted)) continue;
            before->paired = now->paired = true;
            now->number = before->number;
            start = at + 1;
        }
    }
}

static void keep_unpaired_from(kith_effect_list *list, int64_t step)
{
    int kept = 0;
    for (int i = 0; i < list->count; i++)
        if (!list->items[i].paired && list->items[i].step >= step)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

// An undone effect may yet come back, until the session has run `slack` steps past it.
static void cancel_undone(kith_effect_ledger *ledger, int64_t confirmed_step)
{
    kith_sim *sim = ledger->sim;
    for (int i = 0; i < ledger->undone.count; i++) {
        kith_effect *effect = &ledger->undone.items[i];
        if (effect->paired || effect->step + ledger->slack >= kith_step_count(sim) ||
            !kith_has_subscriber(sim, effect->event.type, KITH_ON_CANCELLATION))
            continue;
        kith_deliver_effect(sim, effect->event, KITH_ON_CANCELLATION, effect->number);
        effect->paired = true;
    }
    keep_unpaired_from(&ledger->undone, confirmed_step - ledger->slack);
}

// Copies the data of a list's events to `arena`. The events point at the copies only if `move`.
static bool copy_events(kith_effect_list *list, kith_arena *arena, bool move)
{
    for (int i = 0; i < list->count; i++) {
        kith_event *event = &list->items[i].event;
        void *data = kith_cell_clone(arena, event->type, event->data);
        if (!data) return false;
        if (move) event->data = data;
    }
    return true;
}

// Frees the data of forgotten effects. A trial copy takes the memory, so the move cannot fail.
static void sweep(kith_effect_ledger *ledger)
{
    if (!ledger->arena || kith_arena_used(ledger->arena) <= 2 * ledger->arena_kept) return;
    kith_arena *fresh = ledger->spare;
    if (!copy_events(&ledger->played, fresh, false) ||
        !copy_events(&ledger->undone, fresh, false) ||
        !kith_arena_reserve(fresh, kith_arena_used(fresh))) {
        kith_arena_reset(fresh);
        return;
    }
    copy_events(&ledger->played, fresh, true);
    copy_events(&ledger->undone, fresh, true);
    ledger->arena_kept = kith_arena_used(fresh);
    ledger->spare = ledger->arena;
    ledger->arena = fresh;
    kith_arena_reset(ledger->spare);
}

void kith_ledger_flush(kith_effect_ledger *ledger, int64_t confirmed_step)
{
    kith_sim *sim = ledger->sim;
    kith_effect_list *played = &ledger->played;
    pair_up(ledger, IDENTICAL);
    pair_up(ledger, ALIKE);
    pair_up(ledger, ALIKE_NEARBY);
    cancel_undone(ledger, confirmed_step);
    for (int i = 0; i < ledger->pending.count; i++) {
        kith_effect effect = ledger->pending.items[i];
        if (!effect.paired) {
            effect.number = ++sim->effect_count;
            kith_deliver_effect(sim, effect.event, KITH_ON_EFFECT, effect.number);
        }
        effect.paired = false;
        played->items[played->count++] = effect;
    }
    ledger->pending.count = 0;
    for (int i = 0; i < played->count && played->items[i].step < confirmed_step; i++)
        kith_deliver_effect(sim, played->items[i].event, KITH_ON_CONFIRMATION,
                            played->items[i].number);
    keep_unpaired_from(played, confirmed_step);
    sweep(ledger);
}
