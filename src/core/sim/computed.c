// Computed fields.
#include "core/reflect/validate.h"
#include "core/sim/field.h"

static int32_t *active_parts(const kith_sim *sim, kith_location location)
{
    return kith_location_cell(sim, location, KITH_COLUMN_ACTIVE_PARTS);
}

static const kith_accessor *newest_accessor(const kith_sim *sim, kith_location location, int column)
{
    const kith_column *info = &location.archetype->columns[column];
    for (int i = info->accessor_count; i-- > 0;)
        if (info->accessors[i].part < *active_parts(sim, location)) return &info->accessors[i];
    return NULL;
}

// Room for one cell that stays put while a getter or a setter runs. Small ones avoid the heap.
typedef union cell_buffer {
    kith_value aligned;
    char bytes[256];
} cell_buffer;

static void *copy_to_buffer(kith_sim *sim, cell_buffer *buffer, const void *cell, size_t size)
{
    if (size <= sizeof *buffer) return memcpy(buffer, cell, size);
    void *copy = kith_arena_copy(sim->storage.live.heap->arena, cell, size);
    if (!copy) kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    return copy;
}

// A getter that reads its own field, or a setter that writes it, would never return.
static kith_status refuse_cycle(kith_sim *sim, const kith_accessor_call *call)
{
    for (const kith_accessor_call *outer = call->outer; outer; outer = outer->outer)
        if (outer->slot == call->slot && outer->column == call->column &&
            outer->setting == call->setting)
            return KITH_MISUSE(
                sim, "the %s of \"%s\" %s that same field, whose value it must keep elsewhere",
                call->setting ? "setter" : "getter",
                kith_locate_slot(sim, call->slot).archetype->columns[call->column].name,
                call->setting ? "writes" : "reads");
    return KITH_OK;
}

// Fills `answer`, which may then point at the behavior's own memory.
static kith_status call_getter(kith_sim *sim, kith_location location, int column,
                               const kith_accessor *accessor, void *answer)
{
    kith_accessor_call call = {sim->accessor_call, location.slot, column, false};
    KITH_TRY(refuse_cycle(sim, &call));
    kith_guard guard = sim->guard;
    sim->guard = KITH_GUARD_FROZEN;
    sim->accessor_call = &call;
    kith_enter_hooks(sim);
    accessor->computation->get(
        kith_make_self(sim, location.archetype->parts[accessor->part].binding, location), answer);
    kith_leave_hooks(sim);
    sim->accessor_call = call.outer;
    sim->guard = guard;

    const kith_column *info = &location.archetype->columns[column];
    if (kith_cell_copyable(info->type, answer)) return KITH_OK;
    return KITH_MISUSE(sim, "the getter of \"%s\" gave a malformed value", info->name);
}

kith_status kith_flush_computed_field(kith_sim *sim, kith_location location, int column)
{
    const kith_accessor *accessor = newest_accessor(sim, location, column);
    const kith_column *info = &location.archetype->columns[column];
    if (!accessor || info->writing_queries > 0) return KITH_OK;
    cell_buffer buffer;
    void *answer =
        copy_to_buffer(sim, &buffer, kith_location_cell(sim, location, column), info->size);
    if (!answer) return KITH_ERROR_MEMORY;
    KITH_TRY(call_getter(sim, location, column, accessor, answer));

    if (info->role == KITH_ROLE_TRANSFORM &&
        memcmp(answer, kith_location_cell(sim, location, column), info->size) != 0)
        kith_notify_moved(sim, location.archetype, location.slot);
    kith_status status = kith_store_put(&sim->storage, &sim->storage.live, location.archetype,
                                        column, location.row, answer);
    kith_fail_step(sim, status);
    return status;
}

void *kith_computed_cell(kith_sim *sim, kith_location location, int column)
{
    const kith_column *info = &location.archetype->columns[column];
    const kith_accessor *accessor = newest_accessor(sim, location, column);
    if (!accessor || accessor == &info->accessors[info->accessor_count - 1]) {
        kith_flush_computed_field(sim, location, column);
        return kith_location_cell(sim, location, column);
    }
    // A newer computation is not active yet. Its setter will need the stored value, so keep that.
    kith_arena *heap = sim->storage.live.heap->arena;
    void *answer = kith_arena_copy(heap, kith_location_cell(sim, location, column), info->size);
    if (answer && call_getter(sim, location, column, accessor, answer) != KITH_OK)
        return kith_location_cell(sim, location, column);
    if (answer && kith_cell_own(heap, info->type, answer)) return answer;
    kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    return kith_location_cell(sim, location, column);
}

kith_status kith_flush_computed_entity(kith_sim *sim, kith_location location)
{
    kith_status first = KITH_OK;
    for (int i = KITH_FIRST_FIELD;
         location.archetype->computes && i < location.archetype->field_end; i++) {
        kith_status status = kith_flush_computed_field(sim, location, i);
        if (first == KITH_OK) first = status;
    }
    return first;
}

kith_status kith_flush_computed(kith_sim *sim)
{
    kith_status first = KITH_OK;
    for (int i = 0; i < sim->storage.archetypes.count; i++) {
        kith_archetype *archetype = sim->storage.archetypes.items[i];
        for (int row = 0;
             archetype->computes && row < kith_live_table(&sim->storage, archetype)->used.count;
             row++) {
            kith_location location = {archetype, (uint32_t)row,
                                      archetype->owners[row] & KITH_NUMBER_MASK};
            kith_status status =
                kith_location_dead(location) ? KITH_OK : kith_flush_computed_entity(sim, location);
            if (first == KITH_OK) first = status;
        }
    }
    return first;
}

void kith_flush_computed_column(kith_sim *sim, kith_archetype *archetype, int column)
{
    for (int row = 0; row < kith_live_table(&sim->storage, archetype)->used.count; row++) {
        kith_location location = {archetype, (uint32_t)row,
                                  archetype->owners[row] & KITH_NUMBER_MASK};
        if (!kith_location_dead(location)) kith_flush_computed_field(sim, location, column);
    }
}

bool kith_call_setter(kith_sim *sim, kith_location location, int column, const void *cell,
                      kith_guard guard)
{
    const kith_accessor *accessor = newest_accessor(sim, location, column);
    if (!accessor) return false;
    kith_accessor_call call = {sim->accessor_call, location.slot, column, true};
    cell_buffer buffer;
    const void *value =
        copy_to_buffer(sim, &buffer, cell, location.archetype->columns[column].size);
    if (!value || refuse_cycle(sim, &call) != KITH_OK) return true;

    const kith_binding *binding = location.archetype->parts[accessor->part].binding;
    if (guard == KITH_GUARD_MUTED) binding = binding->guarded;
    kith_guard outer_guard = sim->guard;
    sim->guard = guard;
    sim->accessor_call = &call;
    kith_enter_hooks(sim);
    accessor->computation->set((kith_self){binding->ports, location.row, location.slot}, value);
    kith_leave_hooks(sim);
    sim->accessor_call = call.outer;
    sim->guard = outer_guard;
    if (location.archetype->columns[column].role == KITH_ROLE_TRANSFORM)
        kith_notify_moved(sim, location.archetype, location.slot);
    return true;
}

void kith_activate_computations(kith_sim *sim, kith_location location, int part, kith_guard guard)
{
    KITH_ASSERT(location.archetype->computes && part < location.archetype->part_count);
    *active_parts(sim, location) = part + 1;
    for (int i = KITH_FIRST_FIELD; i < location.archetype->field_end; i++) {
        const kith_accessor *accessor = newest_accessor(sim, location, i);
        if (accessor && accessor->part == part)
            kith_call_setter(sim, location, i, kith_location_cell(sim, location, i), guard);
    }
}

void kith_deactivate_computations(kith_sim *sim, kith_location location)
{
    if (!location.archetype->computes) return;
    kith_flush_computed_entity(sim, location);
    *active_parts(sim, location) = 0;
}

void kith_pop_computations(kith_sim *sim, kith_location location)
{
    if (!location.archetype->computes) return;
    kith_flush_computed_entity(sim, location);
    for (int part = *active_parts(sim, location); part-- > 0;) {
        *active_parts(sim, location) = part;
        for (int i = KITH_FIRST_FIELD; i < location.archetype->field_end; i++) {
            const kith_column *info = &location.archetype->columns[i];
            for (int j = 1; j < info->accessor_count; j++)
                if (info->accessors[j].part == part)
                    kith_call_setter(sim, location, i, kith_location_cell(sim, location, i),
                                     KITH_GUARD_MUTED);
        }
    }
}
