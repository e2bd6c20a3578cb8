#include "host/prefab_edits.h"

#include "core/base/text.h"
#include "core/registry/children.h"
#include "core/registry/state_reader.h"

#include <kith/query.h>
#include <kith/scene.h>

// A prefab's class, before the edit or after it. Its arrays go by the numbers of its children.
typedef struct version {
    const kith_entry *entry;
    int *twins;                 // in the other version, or -1
    kith_entity root, *members; // of the entity in hand; none for a member that is not known
} version;

typedef struct prefab_edit {
    kith_sim *sim;
    kith_arena *arena;
    version old, edited;
    kith_entity *found; // room for the children of one member
} prefab_edit;

static bool are_namesakes(const kith_child *a, const kith_child *b)
{
    return kith_streq(a->entity, b->entity) && kith_streq(a->name, b->name);
}

// Pairs the children of one parent: first those that are unchanged, and then the rest in order.
static void match_children(prefab_edit *self, int old_parent, int edited_parent)
{
    const kith_entry *old = self->old.entry, *edited = self->edited.entry;
    for (int exact = 1; exact >= 0; exact--) {
        for (int i = 0; i < old->child_count; i++) {
            const kith_child *was = &old->children[i];
            if (was->parent != old_parent) continue;
            for (int j = 0; j < edited->child_count && self->old.twins[i] < 0; j++) {
                const kith_child *is = &edited->children[j];
                if (is->parent != edited_parent || self->edited.twins[j] >= 0 ||
                    !are_namesakes(was, is) ||
                    (exact && !kith_value_equal(&was->state, &is->state)))
                    continue;
                self->old.twins[i] = j;
                self->edited.twins[j] = i;
            }
        }
    }
}

static kith_entity member_of(const version *side, int child)
{
    return child < 0 ? side->root : side->members[child];
}

// Namesakes are told apart by their order, which says nothing once play has added or removed one.
static kith_entity find_member(const prefab_edit *self, int number)
{
    const kith_entry *entry = self->old.entry;
    const kith_child *child = &entry->children[number];
    kith_entity parent = member_of(&self->old, child->parent);
    if (parent == KITH_NONE) return KITH_NONE;
    kith_child_query query = {.name = child->entity};
    if (kith_value_find(&child->state, "displayName")) query.display_name = child->name;
    int elder = 0, listed = 0;
    for (int i = 0; i < entry->child_count; i++) {
        const kith_child *other = &entry->children[i];
        bool alike = other->parent == child->parent && kith_streq(other->entity, child->entity) &&
                     (!query.display_name || are_namesakes(other, child));
        listed += alike;
        elder += alike && i < number;
    }
    int count = kith_find_children(self->sim, parent, &query, self->found, listed);
    return count == listed ? self->found[elder] : KITH_NONE;
}

static kith_status resolve_member(void *user, const kith_path *path, const char *name,
                                  const kith_origin *origin, kith_entity *entity)
{
    const version *side = user;
    int child;
    KITH_TRY(kith_find_prefab_child(side->entry, path, name, origin, &child));
    *entity = member_of(side, child);
    return KITH_OK;
}

// What a spawn would put in the field, given `written`, which may be null. Null if it does not fit.
static const void *authored_cell(const prefab_edit *self, const version *side, kith_entity entity,
                                 int field, const kith_value *written, kith_status *status)
{
    const kith_entry *entry = kith_entry_of(self->sim, entity);
    const void *cell = entry->defaults[field];
    kith_converter converter = {self->arena, resolve_member, NULL, (void *)side};
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    kith_status read =
        written ? kith_read_state_field(&converter, &quiet, entry->composition.fields[field].type,
                                        field, written, &cell)
                : KITH_OK;
    if (read == KITH_OK && written && field == KITH_FIELD_TAGS &&
        !kith_merge_tags(self->arena, *(const kith_str_list *)entry->defaults[field],
                         *(const kith_str_list *)cell, (kith_str_list *)cell))
        read = KITH_ERROR_MEMORY;
    if (read == KITH_ERROR_MEMORY) *status = KITH_OUT_OF_MEMORY(kith_sim_report(self->sim));
    return read == KITH_OK ? cell : NULL;
}

// `was` and `is` are what the two versions write for the field, and either may be null.
static kith_status edit_field(const prefab_edit *self, kith_entity entity, const char *name,
                              const kith_value *was, const kith_value *is)
{
    const kith_composition *composition = &kith_entry_of(self->sim, entity)->composition;
    int field = kith_composition_field(composition, name);
    if (field < 0) {
        kith_value undeclared = kith_undeclared_fields(self->sim, entity);
        const kith_value *now = kith_value_find(&undeclared, name);
        bool untouched = now && was ? kith_value_equal(now, was) : !now;
        return is && untouched ? kith_set(self->sim, entity, name, *is) : KITH_OK;
    }
    // Play may have attached and detached behaviors.
    int live = kith_composition_field(kith_composition_of(self->sim, entity), name);
    const kith_type *type = composition->fields[field].type;
    kith_status status = KITH_OK;
    const void *before = authored_cell(self, &self->old, entity, field, was, &status);
    const void *after = authored_cell(self, &self->edited, entity, field, is, &status);
    if (live < 0 || !before || !after || kith_cell_equal(type, before, after) ||
        !kith_cell_equal(type, before, kith_get_field(self->sim, entity, live)))
        return status;
    return kith_set_field(self->sim, entity, live, after);
}

static kith_status edit_state(const prefab_edit *self, kith_entity entity, const kith_value *old,
                              const kith_value *edited)
{
    for (int i = 0; i < old->count; i++) {
        const kith_member *was = &old->as.members[i];
        if (!kith_value_find(edited, was->key))
            KITH_TRY(edit_field(self, entity, was->key, &was->value, NULL));
    }
    for (int i = 0; i < edited->count; i++) {
        const kith_member *is = &edited->as.members[i];
        KITH_TRY(edit_field(self, entity, is->key, kith_value_find(old, is->key), &is->value));
    }
    return KITH_OK;
}

// The members of `state` that name entities, or else the others.
static bool select_fields(kith_arena *arena, const kith_entry *entry, const kith_value *state,
                          bool references, kith_value *selected)
{
    kith_map_builder map = kith_map_begin(arena, state->count);
    if (!map.members) return false;
    for (int i = 0; i < state->count; i++) {
        int field = kith_composition_field(&entry->composition, state->as.members[i].key);
        if (references == (field >= 0 && (kith_type_traits(entry->composition.fields[field].type) &
                                          KITH_HOLDS_ENTITIES)))
            map.members[map.count++] = state->as.members[i];
    }
    *selected = kith_map_end(&map);
    return true;
}

// Its references wait until all the new members are there.
static kith_status spawn_member(prefab_edit *self, int number)
{
    const kith_child *child = &self->edited.entry->children[number];
    kith_entity parent = member_of(&self->edited, child->parent);
    if (parent == KITH_NONE) return KITH_OK;
    kith_path path = kith_path_root(kith_sim_report(self->sim), self->edited.entry->key, NULL);
    const kith_entry *entry;
    kith_value state;
    KITH_TRY(kith_require_child_class(kith_registry_of(self->sim), &path, child, &entry));
    if (!select_fields(self->arena, entry, &child->state, false, &state))
        return KITH_OUT_OF_MEMORY(path.report);
    self->edited.members[number] = kith_spawn_child(self->sim, parent, child->entity, state);
    return self->edited.members[number] ? KITH_OK : kith_last_error(self->sim)->code;
}

// As for the level's own entities, no `destroy` hook runs.
static void take_away(kith_sim *sim, kith_entity entity)
{
    for (kith_entity child; (child = kith_find_child(sim, entity, NULL));) take_away(sim, child);
    kith_despawn_replica(sim, entity);
}

static kith_status edit_entity(prefab_edit *self, kith_entity root)
{
    version *old = &self->old, *edited = &self->edited;
    old->root = edited->root = root;
    for (int i = 0; i < old->entry->child_count; i++) old->members[i] = find_member(self, i);
    for (int i = 0; i < edited->entry->child_count; i++) {
        edited->members[i] = edited->twins[i] < 0 ? KITH_NONE : old->members[edited->twins[i]];
        if (edited->twins[i] < 0) KITH_TRY(spawn_member(self, i));
    }
    const kith_value nothing = kith_value_null();
    for (int i = 0; i < edited->entry->child_count; i++) {
        int twin = edited->twins[i];
        if (kith_alive(self->sim, edited->members[i]))
            KITH_TRY(edit_state(self, edited->members[i],
                                twin < 0 ? &nothing : &old->entry->children[twin].state,
                                &edited->entry->children[i].state));
    }
    // The root's other defaults have been merged as any class's are.
    kith_value was, is;
    if (!select_fields(self->arena, old->entry, &old->entry->definition.default_state, true,
                       &was) ||
        !select_fields(self->arena, edited->entry, &edited->entry->definition.default_state, true,
                       &is))
        return KITH_OUT_OF_MEMORY(kith_sim_report(self->sim));
    if (kith_alive(self->sim, root)) KITH_TRY(edit_state(self, root, &was, &is));
    for (int i = 0; i < old->entry->child_count; i++)
        if (old->twins[i] < 0 && kith_alive(self->sim, old->members[i]))
            take_away(self->sim, old->members[i]);
    return KITH_OK;
}

static bool begin_version(kith_arena *arena, const kith_entry *entry, version *side)
{
    *side = (version){.entry = entry,
                      .twins = KITH_NEW(arena, int, entry->child_count),
                      .members = KITH_NEW(arena, kith_entity, entry->child_count)};
    for (int i = 0; side->twins && i < entry->child_count; i++) side->twins[i] = -1;
    return side->twins && side->members;
}

static bool begin_edit(prefab_edit *self, const kith_entry *old, const kith_entry *edited)
{
    self->found = KITH_NEW(self->arena, kith_entity, old->child_count);
    if (!self->found || !begin_version(self->arena, old, &self->old) ||
        !begin_version(self->arena, edited, &self->edited))
        return false;
    match_children(self, -1, -1);
    for (int i = 0; i < old->child_count; i++)
        if (self->old.twins[i] >= 0) match_children(self, i, self->old.twins[i]);
    return true;
}

static bool is_edited_prefab(const kith_entry *old, const kith_entry *edited)
{
    const kith_class *was = &old->definition, *is = &edited->definition;
    return old->child_count + edited->child_count > 0 &&
           !(kith_value_equal(&was->children, &is->children) &&
             kith_value_equal(&was->default_state, &is->default_state));
}

kith_status kith_edit_spawned_prefabs(kith_sim *from, kith_sim *to, kith_arena *arena,
                                      kith_authored_fn *is_authored, void *user)
{
    const kith_registry *registry = kith_registry_of(from);
    prefab_edit self = {.sim = to, .arena = arena};
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *old = registry->entries.items[i];
        const kith_entry *edited = kith_find_entry(kith_registry_of(to), old->key);
        if (!edited || old != kith_find_entry(registry, old->key) || !is_edited_prefab(old, edited))
            continue;
        if (!begin_edit(&self, old, edited)) return KITH_OUT_OF_MEMORY(kith_sim_report(to));
        kith_query query = {.name = old->key};
        for (kith_entity at = kith_first(from, &query); at; at = kith_next(from, &query, at)) {
            kith_id id = kith_entity_id(from, at);
            kith_entity root = kith_find(to, id.text);
            if (root && kith_entry_of(to, root) == edited && !is_authored(user, id.text, old->key))
                KITH_TRY(edit_entity(&self, root));
        }
    }
    return KITH_OK;
}
