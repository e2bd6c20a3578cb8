#include "core/state/snapshot.h"

#include "core/reflect/validate.h"
#include "core/sim/field.h"
#include "core/sim/step.h"
#include "core/state/restore.h"
#include "core/state/saved_timers.h"

#include <inttypes.h>
#include <stdio.h>

// Formats the entity's ID only once a cell is known to be invalid, because that is slow.
static kith_status check_entity(kith_sim *sim, kith_location location)
{
    const kith_archetype *archetype = location.archetype;
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    for (int i = KITH_COLUMN_UNDECLARED; i < archetype->field_end; i++) {
        const kith_column *column = &archetype->columns[i];
        const void *cell = kith_location_cell(sim, location, i);
        if (!(column->traits & KITH_HOLDS_RULES) || cell == archetype->defaults[i] ||
            kith_validate_cell(&quiet, column->type, cell) == KITH_OK)
            continue;
        kith_id id;
        kith_path root = kith_location_path(sim, location, &id);
        kith_path path = kith_path_key(&root, column->name);
        return kith_validate_cell(column->name ? &path : &root, column->type, cell);
    }
    return KITH_OK;
}

// Tests the bits, with no early exit, so that the loop vectorises.
static bool all_finite(const char *floats, size_t count)
{
    const uint32_t exponent = 0x7f800000;
    uint32_t flawed = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, floats + i * sizeof bits, sizeof bits);
        flawed |= (bits & exponent) == exponent;
    }
    return !flawed;
}

bool kith_column_quick_check(const kith_archetype *archetype, const kith_table *table, int column)
{
    const kith_column *info = &archetype->columns[column];
    const kith_column_data *cells = &table->cells[column];
    if (!(info->traits & KITH_HOLDS_RULES) || cells->stride == 0) return true;
    if (info->float_count > 0)
        return all_finite(cells->data, (size_t)info->float_count * (size_t)table->used.count);

    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    for (uint32_t row = 0; row < (uint32_t)table->used.count; row++)
        if (!(kith_owners(table)[row] & KITH_ROW_HOLE) &&
            kith_validate_cell(&quiet, info->type, kith_cell_at(table, column, row)) != KITH_OK)
            return false;
    return true;
}

static bool surely_valid(const kith_sim *sim)
{
    for (int i = 0; i < sim->storage.archetypes.count; i++) {
        const kith_archetype *archetype = sim->storage.archetypes.items[i];
        for (int column = KITH_COLUMN_UNDECLARED; column < archetype->field_end; column++)
            if (!kith_column_quick_check(archetype, kith_live_table(&sim->storage, archetype),
                                         column))
                return false;
    }
    return true;
}

kith_status kith_snapshot_prepare(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "saving"));
    kith_flush_computed(sim);
    if (surely_valid(sim)) return KITH_OK;
    const kith_store *store = &sim->storage.live;
    for (int i = 0; i < store->order.count; i++)
        if (!(store->slots.items[store->order.items[i]].flags & KITH_SLOT_DEAD))
            KITH_TRY(check_entity(sim, kith_locate_slot(sim, store->order.items[i])));
    return KITH_OK;
}

static bool put_text(kith_arena *arena, const char *text, kith_value *value)
{
    const char *copy = kith_arena_string(arena, text);
    *value = kith_value_string(copy);
    return copy != NULL;
}

// As text, because many JSON readers lose integers above 2^53.
static bool put_bits(kith_arena *arena, uint64_t bits, kith_value *value)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, bits);
    return put_text(arena, text, value);
}

static kith_value *begin_list(kith_arena *arena, int capacity, kith_value *list)
{
    kith_value *items = KITH_NEW(arena, kith_value, capacity);
    *list = kith_value_list(items, 0);
    return items;
}

bool kith_snapshot_behaviors(const kith_sim *sim, kith_arena *arena,
                             const kith_archetype *archetype, kith_map_builder *map)
{
    const kith_class *definition = &archetype->entry->definition;
    if (archetype->whole_class && archetype->behavior_count == definition->behavior_count)
        return true;

    const kith_named_list *names = &sim->storage.registry->behaviors;
    kith_value detached;
    kith_value attached;
    kith_value *gone = begin_list(arena, definition->behavior_count, &detached);
    kith_value *added = begin_list(arena, archetype->behavior_count, &attached);
    if (!gone || !added) return false;
    int kept = 0;
    for (int i = 0; i < definition->behavior_count; i++) {
        if (kept < archetype->behavior_count &&
            archetype->behaviors[kept] == definition->behaviors[i])
            kept++;
        else if (!kith_saved_name(names, definition->behaviors[i], arena, &gone[detached.count++]))
            return false;
    }
    for (int i = kept; i < archetype->behavior_count; i++)
        if (!kith_saved_name(names, archetype->behaviors[i], arena, &added[attached.count++]))
            return false;
    if (detached.count > 0) *kith_map_add(map, "detached") = detached;
    if (attached.count > 0) *kith_map_add(map, "attached") = attached;
    return true;
}

// The fields must be valid.
static bool put_state(kith_sim *sim, const kith_converter *converter, kith_location location,
                      kith_value *state)
{
    const kith_archetype *archetype = location.archetype;
    kith_value undeclared;
    if (!kith_value_copy(converter->arena,
                         kith_location_cell(sim, location, KITH_COLUMN_UNDECLARED), &undeclared))
        return false;
    kith_map_builder map =
        kith_map_begin(converter->arena, archetype->composition.field_count + undeclared.count);
    if (!map.members) return false;
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        const kith_column *column = &archetype->columns[i];
        const void *cell = kith_location_cell(sim, location, i);
        if (kith_snapshot_omits_empty(column) && !*kith_cell_str(cell)) continue;
        const char *key = kith_arena_string(converter->arena, column->name);
        if (!key || !kith_encode(converter, column->type, cell, kith_map_add(&map, key)))
            return false;
    }
    for (int i = 0; i < undeclared.count; i++) map.members[map.count++] = undeclared.as.members[i];
    *state = kith_map_end(&map);
    return true;
}

bool kith_entity_state(kith_sim *sim, kith_entity entity, kith_arena *arena, kith_value *state)
{
    kith_location location = kith_locate(sim, entity);
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    *state = kith_value_null();
    for (int i = KITH_FIRST_FIELD; i < location.archetype->field_end; i++)
        if (kith_validate_cell(&quiet, location.archetype->columns[i].type,
                               kith_location_cell(sim, location, i)) != KITH_OK)
            return true;
    kith_converter converter = kith_live_converter(sim, arena);
    return put_state(sim, &converter, location, state);
}

bool kith_snapshot_entity(kith_sim *sim, const kith_converter *converter, uint32_t slot_number,
                          bool with_state, kith_value *value)
{
    kith_arena *arena = converter->arena;
    const kith_slot *slot = &sim->storage.live.slots.items[slot_number];
    kith_location location = kith_locate_slot(sim, slot_number);
    const void *groups = kith_location_cell(sim, location, KITH_COLUMN_GROUPS);
    kith_map_builder map = kith_map_begin(arena, 7);
    if (!map.members ||
        !put_text(arena, kith_store_id(&sim->storage, &sim->storage.live, slot).text,
                  kith_map_add(&map, "id")) ||
        !put_text(arena, location.archetype->entry->key, kith_map_add(&map, "name")) ||
        !kith_snapshot_behaviors(sim, arena, location.archetype, &map))
        return false;
    if (slot->flags & KITH_SLOT_UNSTARTED) *kith_map_add(&map, "started") = kith_value_bool(false);
    if (kith_cell_list(groups).count > 0 &&
        !kith_encode(converter, &kith_type_str_list, groups, kith_map_add(&map, "groups")))
        return false;
    kith_value *state = kith_map_add(&map, "state");
    *state = kith_value_null();
    if (with_state && !put_state(sim, converter, location, state)) return false;
    *value = kith_map_end(&map);
    return true;
}

kith_status kith_snapshot_prepare_entity(kith_sim *sim, kith_entity entity)
{
    KITH_TRY(kith_flush_computed_entity(sim, kith_locate(sim, entity)));
    return check_entity(sim, kith_locate(sim, entity));
}

static bool put_entities(kith_sim *sim, kith_arena *arena, kith_value *list)
{
    const kith_store *store = &sim->storage.live;
    kith_converter converter = kith_live_converter(sim, arena);
    kith_value *items = begin_list(arena, store->scalars.alive, list);
    if (!items) return false;
    for (int i = 0; i < store->order.count; i++)
        if (!(store->slots.items[store->order.items[i]].flags & KITH_SLOT_DEAD) &&
            !kith_snapshot_entity(sim, &converter, store->order.items[i], true,
                                  &items[list->count++]))
            return false;
    return true;
}

static bool put_ids(kith_sim *sim, kith_arena *arena, kith_value *value)
{
    const kith_ids *ids = &sim->storage.live.ids;
    kith_map_builder map = kith_map_begin(arena, 3);
    if (!map.members) return false;
    *kith_map_add(&map, "next") = kith_value_integer((int64_t)ids->counter.next);

    kith_value *list = kith_map_add(&map, "retired");
    kith_value *items = begin_list(arena, ids->given_index.count, list);
    if (!items) return false;
    size_t offset = 0;
    for (const char *id; (id = kith_ids_next_given(&sim->storage, ids, &offset));)
        if (!kith_store_find(&sim->storage, &sim->storage.live, id) &&
            !put_text(arena, id, &items[list->count++]))
            return false;

    const uint64_t *state = ids->counter.mint_state;
    if (sim->storage.mint_id || (state[0] | state[1] | state[2] | state[3])) {
        list = kith_map_add(&map, "scheme");
        if (!(items = begin_list(arena, 4, list))) return false;
        for (; list->count < 4; list->count++)
            if (!put_bits(arena, state[list->count], &items[list->count])) return false;
    }
    *value = kith_map_end(&map);
    return true;
}

bool kith_snapshot_event(kith_sim *sim, kith_arena *arena, const kith_event *event,
                         kith_map_builder *map)
{
    kith_converter converter = kith_live_converter(sim, arena);
    return kith_saved_name(&sim->storage.registry->events, event->type, arena,
                           kith_map_add(map, "name")) &&
           kith_encode(&converter, &kith_type_entity, &event->sender,
                       kith_map_add(map, "sender")) &&
           kith_encode(&converter, &kith_type_entity, &event->target,
                       kith_map_add(map, "target")) &&
           kith_encode(&converter, event->type, event->data, kith_map_add(map, "data"));
}

static bool put_events(kith_sim *sim, kith_arena *arena, kith_value *list)
{
    const kith_store *store = &sim->storage.live;
    kith_value *items = begin_list(arena, store->events.count, list);
    if (!items) return false;
    for (int i = 0; i < store->events.count; i++) {
        const kith_event *event = &store->events.items[i];
        if (kith_event_lost(store, event)) continue;
        kith_map_builder map = kith_map_begin(arena, 4);
        if (!map.members || !kith_snapshot_event(sim, arena, event, &map)) return false;
        items[list->count++] = kith_map_end(&map);
    }
    return true;
}

// A map for each player, up to the last who is doing anything.
static bool put_input(const kith_sim *sim, kith_arena *arena, kith_value *list)
{
    const kith_registry *registry = sim->storage.registry;
    kith_value *players = begin_list(arena, sim->storage.live.scalars.player_count, list);
    if (!players) return false;
    for (int player = 0; player < sim->storage.live.scalars.player_count; player++) {
        kith_map_builder map = kith_map_begin(arena, registry->actions.count);
        if (!map.members) return false;
        for (int i = 0; i < registry->actions.count; i++) {
            float value = sim->storage.live.input[player].actions[i];
            if (value == 0) continue;
            const char *key = kith_arena_string(arena, registry->actions.items[i].name);
            if (!key) return false;
            *kith_map_add(&map, key) = kith_value_f32(value);
            list->count = player + 1;
        }
        players[player] = kith_map_end(&map);
    }
    return true;
}

static bool may_hold_undeclared(const kith_store *store)
{
    for (int i = 0; i < store->tables.count; i++) {
        const kith_column_data *cells = &store->tables.items[i].cells[KITH_COLUMN_UNDECLARED];
        if (cells->stride > 0 || ((const kith_value *)(void *)cells->data)->count > 0) return true;
    }
    return false;
}

// `Class.field` for each field that no behavior declares. A later restore then reports only the
// fields that have lost their behavior since.
static bool put_undeclared(kith_sim *sim, kith_arena *arena, kith_value *list)
{
    const kith_store *store = &sim->storage.live;
    *list = kith_value_list(NULL, 0);
    if (!may_hold_undeclared(store)) return true;

    KITH_ARRAY(kith_value) names = {0};
    kith_index seen = {0};
    kith_buffer text = {.allocator = &sim->env.allocator};
    bool done = true;
    for (int i = 0; done && i < store->order.count; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (slot->flags & KITH_SLOT_DEAD) continue;
        const kith_value *fields = kith_store_cell(store, slot, KITH_COLUMN_UNDECLARED);
        const char *name = sim->storage.archetypes.items[slot->archetype]->entry->key;
        for (int j = 0; done && j < fields->count; j++) {
            kith_buffer_clear(&text);
            kith_buffer_format(&text, "%s.%s", name, fields->as.members[j].key);
            done = !text.failed && kith_index_reserve(&sim->env.allocator, &seen, seen.count + 1);
            if (done &&
                kith_index_add_unique(&sim->env.allocator, &seen, kith_hash_text(text.data, 0)))
                done = KITH_PUSH(&sim->env.allocator, &names, kith_value_null()) &&
                       put_text(arena, text.data, &names.items[names.count - 1]);
        }
    }
    *list = kith_value_list(
        kith_arena_copy(arena, names.items, (size_t)names.count * sizeof(kith_value)), names.count);
    kith_free(&sim->env.allocator, names.items);
    kith_index_free(&sim->env.allocator, &seen);
    kith_buffer_free(&text);
    return done && list->as.items;
}

kith_status kith_snapshot_around(kith_sim *sim, kith_arena *arena, kith_value entities,
                                 kith_value *snapshot)
{
    const kith_scalars *scalars = &sim->storage.live.scalars;
    kith_map_builder map = kith_map_begin(arena, 13 + KITH_MAX_PLUGINS);
    if (!map.members) return KITH_OUT_OF_MEMORY(&sim->env.report);
    *kith_map_add(&map, "format") = kith_value_integer(KITH_SNAPSHOT_FORMAT);
    if (kith_current_version(sim) > 1)
        *kith_map_add(&map, "gameVersion") = kith_value_integer(kith_current_version(sim));
    bool done = put_text(arena, kith_sim_name(sim), kith_map_add(&map, "simulation"));
    *kith_map_add(&map, "step") = kith_value_integer(scalars->step);
    *kith_map_add(&map, "stepsPerSecond") = kith_value_integer(scalars->steps_per_second);
    done = done && put_bits(arena, scalars->random, kith_map_add(&map, "random")) &&
           put_ids(sim, arena, kith_map_add(&map, "ids")) &&
           put_input(sim, arena, kith_map_add(&map, "input")) &&
           put_events(sim, arena, kith_map_add(&map, "events")) &&
           put_undeclared(sim, arena, kith_map_add(&map, "undeclared")) &&
           kith_snapshot_timers(sim, arena, &map);
    if (!done) return KITH_OUT_OF_MEMORY(&sim->env.report);

    kith_path root = kith_path_root(&sim->env.report, NULL, NULL);
    for (int i = 0; i < sim->plugin_count; i++) {
        const kith_plugin *plugin = &sim->plugins[i];
        kith_value section = kith_value_null();
        if (plugin->save) KITH_TRY(plugin->save(plugin->user, arena, &section));
        kith_path path = kith_path_key(&root, plugin->section);
        KITH_TRY(kith_validate_value(&path, &section));
        if (section.kind != KITH_VALUE_NULL) *kith_map_add(&map, plugin->section) = section;
    }
    *kith_map_add(&map, "entities") = entities;
    *snapshot = kith_map_end(&map);
    return KITH_OK;
}

kith_status kith_snapshot(kith_sim *sim, kith_arena *arena, kith_value *snapshot)
{
    *snapshot = kith_value_null();
    KITH_TRY(kith_snapshot_prepare(sim));
    kith_value entities;
    if (!put_entities(sim, arena, &entities)) return KITH_OUT_OF_MEMORY(&sim->env.report);
    return kith_snapshot_around(sim, arena, entities, snapshot);
}
