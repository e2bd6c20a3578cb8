// Hashing the present state as the game that made a recording would have.
#include "data/replay/old_game.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "data/migration/migration.h"

static kith_archetype_summary summary_of(const kith_old_game *old, kith_entity entity)
{
    return kith_summarize_archetype(kith_archetype_of(old->sim, entity));
}

static uint64_t hash_id(const kith_old_game *old, kith_entity entity)
{
    return kith_hash_text(kith_entity_id(old->sim, entity).text, 0);
}

static kith_old_fields *find_learned(const kith_old_game *old, kith_entity entity,
                                     const kith_value *present)
{
    if (old->undeclared.count == 0) return NULL;
    kith_probe probe = kith_probe_for(&old->undeclared_by_id, hash_id(old, entity));
    while (kith_probe_next(&probe))
        if (kith_value_equal(&old->undeclared.items[probe.number].present, present))
            return &old->undeclared.items[probe.number];
    return NULL;
}

static kith_value recorded_undeclared(void *user, kith_entity entity)
{
    kith_old_game *old = user;
    kith_value present = kith_undeclared_fields(old->sim, entity);
    const kith_old_fields *learned = find_learned(old, entity, &present);
    if (learned) return learned->recorded;
    kith_archetype_summary summary = summary_of(old, entity);
    const kith_old_class *match = &old->classes.items[summary.number];
    if (!match->other_defaults) return present;
    if (kith_value_equal(&present, &summary.entry->undeclared)) return match->layout->undeclared;
    old->guessed = true;
    return present;
}

static kith_hashed_event recorded_event(void *user, const kith_type *type)
{
    kith_old_game *old = user;
    for (int i = 0; i < old->events.count; i++) {
        if (old->events.items[i].type != type) continue;
        old->guessed |= old->events.items[i].guessed;
        return old->events.items[i].hashed;
    }
    return (kith_hashed_event){.name = type->name};
}

// A value that a spawn gives to a new field was an undeclared field in the old game, and was hashed
// as one.
static bool fills_new_field(const kith_old_game *old, kith_archetype_summary summary,
                            kith_entity entity)
{
    const kith_hashed_shape *known = &old->hashed.items[summary.number].fields;
    for (int i = 0; i < summary.composition->field_count; i++) {
        bool is_new = true;
        for (int j = 0; j < known->count; j++) is_new &= known->numbers[j] != i;
        const kith_composed_field *field = &summary.composition->fields[i];
        if (is_new &&
            !kith_cell_equal(field->type, kith_stored_field(old->sim, entity, i), field->initial))
            return true;
    }
    return false;
}

// The hash of a newly spawned entity is a guess: the recording does not say what its undeclared
// fields were, nor whether a migration applies to them.
static bool look_at(void *user, kith_entity entity)
{
    kith_old_game *old = user;
    if (entity > old->youngest) old->youngest = entity;
    if (old->guessed || entity <= old->accounted_for) return true;
    kith_archetype_summary summary = summary_of(old, entity);
    kith_value undeclared = kith_undeclared_fields(old->sim, entity);
    old->guessed = fills_new_field(old, summary, entity) ||
                   (old->version != kith_game_version(old->sim) &&
                    !kith_value_equal(&undeclared, &summary.entry->undeclared));
    return true;
}

static bool stop(void *user, kith_entity entity)
{
    (void)user;
    (void)entity;
    return false;
}

static void look_for_guesses(kith_old_game *old)
{
    bool migrated = old->version != kith_game_version(old->sim);
    old->guessed = false;
    old->youngest = old->accounted_for;
    for (int i = 0; i < old->classes.count; i++) {
        const kith_archetype *archetype = kith_archetype_at(old->sim, i);
        int field_count = kith_summarize_archetype(archetype).composition->field_count;
        if (old->classes.items[i].guessed)
            old->guessed |= !kith_each_in_archetype(old->sim, archetype, stop, NULL);
        else if (migrated || old->hashed.items[i].fields.count < field_count)
            kith_each_in_archetype(old->sim, archetype, look_at, old);
    }
}

kith_status kith_hash_as_recorded(kith_old_game *old, const kith_input *input, uint64_t *hash)
{
    KITH_TRY(kith_match_old_game(old));
    look_for_guesses(old);
    kith_earlier_game earlier = {
        .archetypes = old->hashed.items,
        .event = recorded_event,
        .undeclared = old->other_defaults || old->undeclared.count > 0 ? recorded_undeclared : NULL,
        .user = old,
        .input = input,
        .actions = old->recording->actions,
        .action_count = input ? old->recording->action_count : 0};
    *hash = kith_hash_as(old->sim, &earlier);
    return KITH_OK;
}

static bool declares(const kith_layout *layout, const char *name)
{
    for (int i = 0; i < layout->field_count; i++)
        if (kith_streq(layout->fields[i].name, name)) return true;
    return false;
}

// A saved state lists its undeclared fields last.
static kith_value undeclared_part(const kith_layout *layout, const kith_value *state)
{
    int first = state->count;
    while (first > 0 && !declares(layout, state->as.members[first - 1].key)) first--;
    return first < state->count ? kith_value_map(state->as.members + first, state->count - first)
                                : kith_value_null();
}

static bool learn(kith_old_game *old, kith_entity entity, const kith_value *state)
{
    const kith_old_class *match = &old->classes.items[summary_of(old, entity).number];
    if (!match->layout || !state || state->kind != KITH_VALUE_MAP) return true;
    kith_old_fields fields = {kith_undeclared_fields(old->sim, entity),
                              undeclared_part(match->layout, state)};
    kith_old_fields *learned = find_learned(old, entity, &fields.present);
    if (learned ? kith_value_equal(&learned->recorded, &fields.recorded)
                : !match->other_defaults && kith_value_equal(&fields.present, &fields.recorded))
        return true;
    if (!kith_value_copy(old->arena, &fields.present, &fields.present) ||
        !kith_value_copy(old->arena, &fields.recorded, &fields.recorded))
        return false;
    if (learned) {
        *learned = fields;
        return true;
    }
    const kith_allocator *allocator = kith_sim_allocator(old->sim);
    int number = old->undeclared.count;
    if (!kith_index_reserve(allocator, &old->undeclared_by_id, number + 1) ||
        !KITH_PUSH(allocator, &old->undeclared, fields))
        return false;
    kith_index_insert(&old->undeclared_by_id, hash_id(old, entity), (uint32_t)number);
    return true;
}

kith_status kith_learn_undeclared(kith_old_game *old, const kith_value *recorded)
{
    KITH_TRY(kith_match_old_game(old));
    const kith_value *entities = kith_value_find(recorded, "entities");
    const kith_value *saved;
    for (int i = 0; (saved = kith_value_at(entities, i)); i++) {
        const kith_value *id = kith_value_find(saved, "id");
        kith_entity entity =
            id && id->kind == KITH_VALUE_STRING ? kith_find(old->sim, id->as.string) : KITH_NONE;
        if (entity != KITH_NONE && !learn(old, entity, kith_value_find(saved, "state")))
            return KITH_OUT_OF_MEMORY(kith_sim_report(old->sim));
    }
    return KITH_OK;
}

static bool only_renames_since(const kith_old_game *old)
{
    const kith_migration_list *list = kith_migrations_of(old->sim);
    for (int i = 0; list && i < list->count; i++) {
        kith_migration_kind kind = list->items[i].kind;
        if (list->items[i].version > old->version && kind != KITH_RENAME_FIELD &&
            kind != KITH_RENAME_CLASS && kind != KITH_RENAME_EVENT)
            return false;
    }
    return true;
}

bool kith_hash_may_differ(const kith_old_game *old)
{
    return !only_renames_since(old) || kith_has_lost_events(old);
}
