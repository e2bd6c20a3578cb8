// What hooks and views can do through a kith_self, and how one is found.
#include "core/sim/field.h"

#include <kith/detail/access.h>

static uint32_t slot_of(kith_self self)
{
    return KITH_CHECKING ? self.slot & KITH_NUMBER_MASK : self.slot;
}

static kith_location location_of(kith_self self)
{
    return (kith_location){kith_binding_of(self)->archetype, self.row, slot_of(self)};
}

kith_sim *kith_self_sim(kith_self self)
{
    return kith_binding_of(self)->sim;
}

kith_entity kith_self_entity(kith_self self)
{
    return kith_store_handle(&kith_self_sim(self)->storage.live, slot_of(self));
}

static bool view_is_current(const kith_sim *sim, kith_self self)
{
    const kith_archetype *archetype = kith_binding_of(self)->archetype;
    uint32_t slot = slot_of(self), mark = self.slot - slot;
    if (self.row >= (uint32_t)kith_live_table(&sim->storage, archetype)->used.count ||
        slot >= (uint32_t)sim->storage.live.slots.count ||
        (mark && mark != kith_view_mark(sim, slot)))
        return false;
    uint32_t owner = archetype->owners[self.row];
    if (!(owner & KITH_ROW_HOLE)) return (owner & KITH_NUMBER_MASK) == slot;
    // A hook that has despawned its own entity may still use its view.
    return sim->storage.pins > 0 && (sim->storage.live.slots.items[slot].flags & KITH_SLOT_DEAD);
}

bool kith_check_view(kith_self self)
{
    const kith_binding *binding = kith_binding_of(self);
    if (view_is_current(binding->sim, self)) return true;
    (void)KITH_MISUSE(
        binding->sim,
        "%s: a write through a stale view; take a view again after a step, a restore, "
        "a rollback, a despawn or a change of behaviors",
        binding->archetype->entry->key);
    return false;
}

static bool check_number(const kith_binding *binding, const char *what, int number, int count)
{
    if (number >= 0 && number < count) return true;
    (void)KITH_MISUSE(binding->sim, "%s: there is no %s number %d", binding->archetype->entry->key,
                      what, number);
    return false;
}

__attribute__((noinline)) void kith_self_get(kith_self self, int field, void *value)
{
    const kith_binding *binding = kith_binding_of(self);
    if (!check_number(binding, "field", field, binding->field_count)) return;
    int column = binding->columns[field];
    kith_copy_cell(value, kith_read_field(binding->sim, location_of(self), column),
                   binding->archetype->columns[column].size);
}

__attribute__((noinline)) void kith_self_set(kith_self self, int field, const void *value)
{
    const kith_binding *binding = kith_binding_of(self);
    kith_sim *sim = binding->sim;
    if (!check_number(binding, "field", field, binding->field_count)) return;
    if (KITH_CHECKING && !kith_check_view(self)) return;
    int column = binding->columns[field];
    if (KITH_UNLIKELY(binding->guarded == binding)) {
        if (sim->guard == KITH_GUARD_MUTED) return;
        if (sim->guard == KITH_GUARD_RUN) {
            (void)kith_check_may_change(sim, "a write through a view");
            return;
        }
        kith_id id;
        kith_path path = kith_location_path(sim, location_of(self), &id);
        (void)KITH_MISUSE(sim,
                          "%s %s: \"%s\" is written from state_ready, release, mesh_loaded or a "
                          "computation that must not change it",
                          path.key, id.text, binding->archetype->columns[column].name);
        return;
    }
    kith_status status = kith_write_field(sim, location_of(self), column, value);
    if (KITH_UNLIKELY(status != KITH_OK)) kith_fail_step(sim, status);
}

void kith_get_slow(kith_self self, int field, void *value)
{
    kith_self_get(self, field, value);
}

void kith_set_slow(kith_self self, int field, const void *value)
{
    kith_self_set(self, field, value);
}

static void *private_cell(kith_self self)
{
    const kith_binding *binding = kith_binding_of(self);
    if (binding->private_column)
        return kith_location_cell(binding->sim, location_of(self), binding->private_column);
    (void)KITH_MISUSE(binding->sim, "%s: the behavior declares no private pointer",
                      binding->archetype->entry->key);
    return NULL;
}

void *kith_self_private(kith_self self)
{
    void *pointer = NULL;
    const void *cell = private_cell(self);
    if (cell) memcpy(&pointer, cell, sizeof pointer);
    return pointer;
}

void kith_self_set_private(kith_self self, void *pointer)
{
    if (KITH_CHECKING && !kith_check_view(self)) return;
    void *cell = private_cell(self);
    if (cell) memcpy(cell, &pointer, sizeof pointer);
}

static inline const kith_slot *look_up(kith_sim *sim, kith_entity entity)
{
    if (kith_check_handle(sim, "taking a view", entity) != KITH_OK ||
        (KITH_UNLIKELY(entity < sim->creating) && entity != KITH_NONE &&
         kith_check_lookup(sim, entity) != KITH_OK))
        return NULL;
    return kith_store_slot(&sim->storage.live, entity);
}

__attribute__((noinline)) static kith_self find_self_slow(kith_sim *sim, kith_entity entity,
                                                          const kith_behavior *behavior)
{
    if (!look_up(sim, entity)) return (kith_self){0};
    kith_location location = kith_locate(sim, entity);
    int part = kith_archetype_part(location.archetype, behavior);
    // A class's own behavior is bound by the whole composition's numbers, not by its own.
    const kith_binding *binding =
        part < 0 ? location.archetype->whole : location.archetype->parts[part].binding;
    if (binding == location.archetype->whole) binding = NULL;
    *kith_cached_part_of(&sim->storage.lookup, (uint16_t)location.archetype->number, behavior) =
        (kith_cached_part){behavior, binding ? binding->ports : NULL};
    return binding ? kith_make_self(sim, binding, location) : (kith_self){0};
}

kith_self kith_find_self(kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (KITH_LIKELY(slot && !(sim->creating | sim->guard))) {
        kith_lookup *lookup = &sim->storage.lookup;
        if (KITH_UNLIKELY(kith_slot_number(entity) >= lookup->slot_count)) {
            lookup->slots = sim->storage.live.slots.items;
            lookup->slot_count = (uint32_t)sim->storage.live.slots.count;
        }
        const kith_cached_part *found = kith_cached_part_of(lookup, slot->archetype, behavior);
        if (KITH_LIKELY(found->behavior == behavior))
            return (kith_self){found->ports, kith_slot_row(slot),
                               kith_slot_number(entity) |
                                   kith_view_mark(sim, kith_slot_number(entity))};
    }
    return find_self_slow(sim, entity, behavior);
}

bool kith_view(kith_sim *sim, kith_entity entity, const kith_behavior *behavior, kith_self *self)
{
    return kith_keep_self(kith_find_self(sim, entity, behavior), self);
}

bool kith_view_class(kith_sim *sim, kith_entity entity, const kith_class *entity_class,
                     kith_self *self)
{
    if (!look_up(sim, entity)) return false;
    kith_location location = kith_locate(sim, entity);
    if (!kith_entry_is(location.archetype->entry, entity_class) || !location.archetype->whole_class)
        return false;
    if (self) *self = kith_make_self(sim, location.archetype->whole, location);
    return true;
}

bool kith_edit(kith_sim *sim, kith_entity entity, const kith_behavior *behavior, kith_self *self)
{
    return kith_check_outside_hooks(sim, "kith_edit") == KITH_OK &&
           kith_view(sim, entity, behavior, self);
}

bool kith_edit_class(kith_sim *sim, kith_entity entity, const kith_class *entity_class,
                     kith_self *self)
{
    return kith_check_outside_hooks(sim, "kith_edit_class") == KITH_OK &&
           kith_view_class(sim, entity, entity_class, self);
}

kith_function *kith_call_begin(kith_self self, int operation, kith_self *callee)
{
    const kith_binding *binding = kith_binding_of(self);
    if (!check_number(binding, "operation", operation, binding->callee_count) ||
        kith_location_dead(location_of(self)))
        return NULL;
    *callee = kith_make_self(binding->sim, binding->callees[operation].binding, location_of(self));
    kith_enter_hooks(binding->sim);
    return binding->callees[operation].function;
}

void kith_call_end(kith_self callee)
{
    kith_leave_hooks(kith_self_sim(callee));
}
