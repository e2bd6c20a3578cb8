#include "host/merge.h"

#include "core/base/text.h"
#include "data/migration/mutable_value.h"
#include "data/migration/run.h"
#include "host/prefab_edits.h"
#include "scene/graph/level.h"

#include <kith/snapshot.h>

#include <inttypes.h>
#include <stdio.h>

// One state on its way.
typedef struct carrier {
    kith_merge *merge;
    kith_sim *to;
    kith_arena *arena;
    kith_value snapshot;
    kith_index by_live_id; // of the old authored entities
    bool spawned;          // the new entities are in `to`
    bool failed;           // memory ran out
} carrier;

// The snapshot becomes a draft.
static kith_status migrate(kith_sim *to, kith_arena *arena, kith_value *snapshot)
{
    int saved = (int)kith_value_number(kith_value_find(snapshot, "gameVersion"), 1);
    if (saved >= kith_game_version(to)) return kith_draft(arena, snapshot, kith_sim_report(to));
    KITH_TRY(kith_run_migrations(to, kith_migrations_of(to), saved, arena, snapshot));
    kith_value *version = kith_draft_add(arena, snapshot, "gameVersion");
    if (!version) return KITH_OUT_OF_MEMORY(kith_sim_report(to));
    *version = kith_value_integer(kith_game_version(to));
    return KITH_OK;
}

static bool describe_class(kith_sim *sim, kith_arena *arena, const kith_entry *entry,
                           kith_value *saved)
{
    const kith_composition *composition = &entry->composition;
    kith_converter converter = kith_live_converter(sim, arena);
    kith_map_builder map = kith_map_begin(arena, 3);
    kith_map_builder state =
        kith_map_begin(arena, composition->field_count + entry->undeclared.count);
    if (!map.members || !state.members) return false;
    for (int i = 0; i < composition->field_count; i++)
        if (!kith_encode(&converter, composition->fields[i].type, entry->defaults[i],
                         kith_map_add(&state, composition->fields[i].name)))
            return false;
    for (int i = 0; i < entry->undeclared.count; i++)
        state.members[state.count++] = entry->undeclared.as.members[i];
    *kith_map_add(&map, "id") = *kith_map_add(&map, "name") = kith_value_string(entry->key);
    *kith_map_add(&map, "state") = kith_map_end(&state);
    *saved = kith_map_end(&map);
    return true;
}

// Each class goes through the migrations as an entity of a save would.
static kith_status describe_classes(kith_sim *sim, kith_sim *to, kith_arena *arena,
                                    kith_value *classes)
{
    const kith_registry *registry = kith_registry_of(sim);
    kith_value *items = KITH_NEW(arena, kith_value, registry->entries.count);
    kith_map_builder by_name = kith_map_begin(arena, registry->entries.count);
    if (!items || !by_name.members) return KITH_OUT_OF_MEMORY(kith_sim_report(to));
    int count = 0;
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        if (entry == kith_find_entry(registry, entry->key) &&
            !describe_class(sim, arena, entry, &items[count++]))
            return KITH_OUT_OF_MEMORY(kith_sim_report(to));
    }
    kith_value save = KITH_MAP(KITH_KEY("gameVersion", kith_value_integer(kith_game_version(sim))),
                               KITH_KEY("entities", kith_value_list(items, count)));
    KITH_TRY(migrate(to, arena, &save));
    const kith_value *migrated = kith_value_find(&save, "entities");
    for (int i = 0; i < migrated->count; i++)
        *kith_map_add(&by_name, kith_saved_text(&migrated->as.items[i], "name")) =
            *kith_value_find(&migrated->as.items[i], "state");
    *classes = kith_map_end(&by_name);
    return KITH_OK;
}

// In a level with markers, what has neither a marker nor a parent is the work of some `create`
// hook. It comes and goes as the game's code says.
static bool comes_from_hook(const kith_authored *side, const kith_authored_entity *entity)
{
    return entity->marker < 0 && entity->parent < 0 && !entity->global && side->marker_count > 0;
}

// So that an edit is not lost in silence.
static void warn_of_unknown(const kith_authored *old, const kith_authored *edited, kith_sim *to)
{
    const kith_level *level = kith_current_level(to);
    for (int i = 0; i < old->count; i++) {
        const kith_authored_entity *entity = &old->entities[i];
        const kith_authored_entity *twin =
            entity->twin < 0 ? NULL : &edited->entities[entity->twin];
        if (entity->live_id || !entity->saved || entity->parent >= 0 ||
            comes_from_hook(old, entity) || (twin && twin->entry_hash == entity->entry_hash))
            continue;
        kith_warn(kith_sim_report(to), KITH_ERROR_UNKNOWN,
                  twin && twin->marker >= 0 ? level->markers[twin->marker].entry->origin : NULL,
                  "the %s that you %s is gone, or cannot be told from others since the load, so "
                  "that edit does not show",
                  kith_saved_text(entity->saved, "name"), twin ? "edited" : "removed");
        return;
    }
}

kith_status kith_begin_merge(kith_merge *merge, kith_authored *old, kith_authored *edited,
                             kith_sim *from, kith_sim *to)
{
    *merge = (kith_merge){.arena = kith_arena_create(NULL), .old = old, .edited = edited};
    if (!merge->arena) return KITH_OUT_OF_MEMORY(kith_sim_report(to));
    if (kith_game_version(from) < kith_game_version(to)) {
        kith_value migrated = old->snapshot;
        KITH_TRY(migrate(to, merge->arena, &migrated));
        kith_point_authored_at(old, &migrated);
    }
    if (!kith_match_authored(old, edited)) return KITH_OUT_OF_MEMORY(kith_sim_report(to));
    warn_of_unknown(old, edited, to);
    KITH_TRY(describe_classes(from, to, merge->arena, &merge->old_classes));
    return describe_classes(to, to, merge->arena, &merge->edited_classes);
}

void kith_end_merge(kith_merge *merge)
{
    if (merge->arena) kith_point_authored_at(merge->old, &merge->old->snapshot);
    kith_arena_destroy(merge->arena);
    *merge = (kith_merge){0};
}

// The ID that an authored entity has in the state being carried; null if it has none there.
static const char *live_id_of(const carrier *self, const kith_authored *side, int number)
{
    const kith_authored_entity *entity = &side->entities[number];
    if (self->spawned)
        return entity->live_id && kith_find(self->to, entity->live_id) ? entity->live_id : NULL;
    return side == self->merge->old || entity->twin >= 0 ? entity->live_id : NULL;
}

static bool is_reference(const kith_value *value)
{
    return value->kind == KITH_VALUE_STRING &&
           (value->origin == &kith_reference_mark || value->origin == &kith_text_reference_mark);
}

static bool has_references(const kith_value *value)
{
    for (int i = 0; value->kind == KITH_VALUE_LIST && i < value->count; i++)
        if (has_references(&value->as.items[i])) return true;
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++)
        if (has_references(&value->as.members[i].value)) return true;
    return is_reference(value);
}

// Turns authored IDs in a draft into live ones. True if it names an entity that has no twin.
static bool translate_draft(const carrier *self, const kith_authored *side, kith_value *value)
{
    bool names_new = false;
    for (int i = 0; value->kind == KITH_VALUE_LIST && i < value->count; i++)
        names_new |= translate_draft(self, side, kith_draft_at(value, i));
    for (int i = 0; value->kind == KITH_VALUE_MAP && i < value->count; i++)
        names_new |= translate_draft(self, side, (kith_value *)&value->as.members[i].value);
    int number = is_reference(value) ? kith_find_authored(side, value->as.string) : -1;
    if (number < 0) return names_new;
    const char *id = live_id_of(self, side, number);
    if (!id && value->origin == &kith_text_reference_mark) id = "";
    *value = id ? kith_value_string(id) : kith_value_null();
    return side->entities[number].twin < 0;
}

static kith_value translate(carrier *self, const kith_authored *side, kith_value value,
                            bool *names_new)
{
    if (!has_references(&value)) return value;
    if (kith_draft(self->arena, &value, NULL) != KITH_OK) {
        self->failed = true;
        return kith_value_null();
    }
    bool found = translate_draft(self, side, &value);
    if (names_new) *names_new = found;
    return value;
}

// A save leaves some fields out while they are null.
static bool same(const kith_value *a, const kith_value *b)
{
    const kith_value none = kith_value_null();
    return kith_value_equal(a ? a : &none, b ? b : &none);
}

static void merge_fields(carrier *self, kith_value *state, const kith_value *old,
                         const kith_value *edited)
{
    if (!old || !edited || kith_value_equal(old, edited)) return;
    for (int i = 0; i < old->count; i++) {
        const kith_member *was = &old->as.members[i];
        if (!kith_value_find(edited, was->key) &&
            same(kith_value_find(state, was->key), &was->value))
            kith_draft_remove(state, was->key);
    }
    for (int i = 0; i < edited->count; i++) {
        const kith_member *is = &edited->as.members[i];
        const kith_value *now = kith_value_find(state, is->key);
        if (now && !same(now, kith_value_find(old, is->key))) continue;
        kith_value *field = kith_draft_add(self->arena, state, is->key);
        if (field) *field = is->value;
        self->failed |= !field;
    }
}

static int find_by_live_id(const carrier *self, const char *id, const char *name)
{
    const kith_authored *old = self->merge->old;
    for (kith_probe probe = kith_probe_for(&self->by_live_id, kith_hash_text(id, 0));
         kith_probe_next(&probe);) {
        const kith_authored_entity *entity = &old->entities[probe.number];
        if (kith_streq(entity->live_id, id) &&
            kith_streq(kith_saved_text(entity->saved, "name"), name))
            return (int)probe.number;
    }
    return -1;
}

static bool is_authored(void *user, const char *id, const char *name)
{
    const carrier *self = user;
    int number = find_by_live_id(self, id, name);
    return number >= 0 && self->merge->old->entities[number].twin >= 0;
}

// Those that are to go are put in a class that no game can have, which is then dropped.
static const kith_migration removal = {.kind = KITH_DROP_CLASS, .name = "kith_removed"};

static void merge_entity(carrier *self, kith_value *saved, int number)
{
    const kith_merge *merge = self->merge;
    kith_value *state = kith_draft_find(saved, "state");
    const kith_authored_entity *entity = number < 0 ? NULL : &merge->old->entities[number];
    if (!entity || (entity->twin < 0 && comes_from_hook(merge->old, entity))) {
        const char *name = kith_saved_text(saved, "name");
        merge_fields(self, state, kith_value_find(&merge->old_classes, name),
                     kith_value_find(&merge->edited_classes, name));
        return;
    }
    if (entity->twin < 0) {
        *kith_draft_find(saved, "name") = kith_value_string(removal.name);
        return;
    }
    const kith_value *twin = merge->edited->entities[entity->twin].saved;
    kith_value old = translate(self, merge->old, *kith_value_find(entity->saved, "state"), NULL);
    kith_value edited = translate(self, merge->edited, *kith_value_find(twin, "state"), NULL);
    merge_fields(self, state, &old, &edited);
}

static kith_status merge_entities(carrier *self)
{
    const kith_authored *old = self->merge->old;
    kith_report *report = kith_sim_report(self->to);
    if (!kith_index_reserve(NULL, &self->by_live_id, old->count)) return KITH_OUT_OF_MEMORY(report);
    for (int i = 0; i < old->count; i++)
        if (old->entities[i].live_id)
            kith_index_insert(&self->by_live_id, kith_hash_text(old->entities[i].live_id, 0),
                              (uint32_t)i);
    kith_value *entities = kith_draft_find(&self->snapshot, "entities");
    for (int i = 0; i < entities->count; i++) {
        kith_value *saved = kith_draft_at(entities, i);
        merge_entity(
            self, saved,
            find_by_live_id(self, kith_saved_text(saved, "id"), kith_saved_text(saved, "name")));
    }
    if (self->failed) return KITH_OUT_OF_MEMORY(report);
    return kith_drop_saved_entities(self->arena, &removal, &self->snapshot, report);
}

// The new entities of a 2D scene have no markers to spawn them, so they are copied in whole.
static bool add_unmarked(carrier *self, kith_value *next_id)
{
    kith_authored *edited = self->merge->edited;
    kith_value *entities = kith_draft_find(&self->snapshot, "entities");
    kith_value *items = KITH_NEW(self->arena, kith_value, entities->count + edited->count);
    if (!items) return false;
    kith_copy_bytes(items, entities->as.items, sizeof *items * (size_t)entities->count);
    entities->as.items = items;
    for (int i = 0; i < edited->count; i++) {
        kith_authored_entity *entity = &edited->entities[i];
        if (entity->twin >= 0 || entity->marker >= 0 || entity->parent >= 0 || entity->global ||
            comes_from_hook(edited, entity))
            continue;
        char id[KITH_ID_SIZE];
        snprintf(id, sizeof id, "%s-%" PRId64, kith_saved_text(&self->snapshot, "simulation"),
                 next_id->as.integer++);
        if (!entity->live_id && !(entity->live_id = kith_arena_string(edited->arena, id)))
            return false;
        kith_value *item = &items[entities->count++];
        *item = translate(self, edited, *entity->saved, NULL);
        if (self->failed || kith_draft(self->arena, item, NULL) != KITH_OK) return false;
        *kith_draft_find(item, "id") = kith_value_string(entity->live_id);
    }
    return true;
}

// Every marker counts as seen but the new ones, whatever the edit has done to their labels.
static bool edit_level_section(carrier *self)
{
    const kith_authored *edited = self->merge->edited;
    const kith_level *level = kith_current_level(self->to);
    kith_value *section = kith_draft_find(&self->snapshot, "level");
    if (!level || !section) return true;
    bool *unseen = KITH_NEW(self->arena, bool, level->marker_count);
    kith_value *labels = KITH_NEW(self->arena, kith_value, level->marker_count);
    if (!unseen || !labels) return false;
    for (int i = 0; i < edited->count; i++)
        if (edited->entities[i].marker >= 0 && edited->entities[i].marker < level->marker_count)
            unseen[edited->entities[i].marker] = edited->entities[i].twin < 0;
    int count = 0;
    for (int i = 0; i < level->marker_count; i++)
        if (!unseen[i]) labels[count++] = kith_value_string(level->markers[i].label);
    *kith_draft_find(section, "markers") = kith_value_list(labels, count);
    *kith_draft_find(section, "name") = kith_value_string(level->name);
    return true;
}

// A child that a prefab has gained is spawned under each of its entities, with its own children.
static kith_status spawn_new_children(carrier *self)
{
    kith_authored *edited = self->merge->edited;
    for (int i = 0; i < edited->count; i++) {
        kith_authored_entity *entity = &edited->entities[i];
        if (entity->twin >= 0 || entity->parent < 0 || edited->entities[entity->parent].twin < 0 ||
            !live_id_of(self, edited, entity->parent))
            continue;
        kith_entity child =
            kith_spawn(self->to, kith_saved_text(entity->saved, "name"),
                       translate(self, edited, *kith_value_find(entity->saved, "state"), NULL));
        if (!child) return kith_last_error(self->to)->code;
        entity->live_id = kith_arena_string(edited->arena, kith_entity_id(self->to, child).text);
        self->failed |= !entity->live_id;
    }
    return KITH_OK;
}

// Writes the references that had to wait for the new entities to have IDs.
static kith_status link_entity(carrier *self, int number)
{
    const kith_authored *edited = self->merge->edited;
    const kith_value *state = kith_value_find(edited->entities[number].saved, "state");
    const char *id = live_id_of(self, edited, number);
    bool is_new = edited->entities[number].twin < 0;
    // A new global has been made with its schema's defaults, and lacks what the level sets.
    bool is_bare = is_new && edited->entities[number].global;
    for (int i = 0; id && i < state->count; i++) {
        const kith_member *field = &state->as.members[i];
        bool names_new = false;
        kith_value linked = translate(self, edited, field->value, &names_new);
        if (!names_new && !is_bare && (!is_new || kith_value_equal(&linked, &field->value)))
            continue;
        self->spawned = false;
        kith_value unlinked = translate(self, edited, field->value, NULL);
        self->spawned = true;
        kith_entity entity = kith_find(self->to, id);
        kith_value now = kith_value_null();
        KITH_TRY(kith_get(self->to, entity, field->key, &now));
        if (!is_new && !kith_value_equal(&now, &unlinked)) continue;
        KITH_TRY(kith_set(self->to, entity, field->key, linked));
        if (!is_new || !kith_streq(field->key, "parentID")) continue;
        KITH_TRY(kith_set(self->to, entity, "position", *kith_value_find(state, "position")));
        KITH_TRY(kith_set(self->to, entity, "rotation", *kith_value_find(state, "rotation")));
    }
    return KITH_OK;
}

static kith_status carry(carrier *self, kith_sim *from)
{
    kith_merge *merge = self->merge;
    kith_report *report = kith_sim_report(self->to);
    if (!self->arena) return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_snapshot(from, self->arena, &self->snapshot));
    // The snapshot is this carrier's own, so it can be edited as it is.
    if (kith_game_version(from) < kith_game_version(self->to))
        KITH_TRY(migrate(self->to, self->arena, &self->snapshot));
    KITH_TRY(merge_entities(self));
    kith_value *next_id = kith_draft_find(kith_draft_find(&self->snapshot, "ids"), "next");
    if (merge->next_id < next_id->as.integer) merge->next_id = next_id->as.integer;
    next_id->as.integer = merge->next_id;
    if (!add_unmarked(self, next_id) || !edit_level_section(self))
        return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_restore(self->to, &self->snapshot));

    self->spawned = true;
    KITH_TRY(kith_make_globals(self->to));
    self->failed |= !kith_tell_marker_ids(merge->edited, self->to);
    if (kith_current_level(self->to)) KITH_TRY(kith_spawn_new_markers(self->to));
    KITH_TRY(spawn_new_children(self));
    self->failed |= !kith_locate_authored(merge->edited, self->to);
    for (int i = 0; i < merge->edited->count; i++) KITH_TRY(link_entity(self, i));
    KITH_TRY(kith_edit_spawned_prefabs(from, self->to, self->arena, is_authored, self));
    return self->failed ? KITH_OUT_OF_MEMORY(report) : KITH_OK;
}

kith_status kith_merge_state(kith_merge *merge, kith_sim *from, kith_sim *to)
{
    carrier self = {.merge = merge, .to = to, .arena = kith_arena_create(NULL)};
    kith_status status = carry(&self, from);
    kith_index_free(NULL, &self.by_live_id);
    kith_arena_destroy(self.arena);
    return status;
}
