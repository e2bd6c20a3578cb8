// Finding a recording's classes, fields, choices and events among the game's present ones.
#include "data/replay/old_game.h"

#include "core/base/text.h"
#include "data/migration/migration.h"

void kith_init_old_game(kith_old_game *old, kith_sim *sim, const kith_recording *recording,
                        const kith_layouts *layouts, int version)
{
    *old = (kith_old_game){.sim = sim,
                           .recording = recording,
                           .layouts = layouts,
                           .arena = layouts->arena,
                           .version = version};
}

void kith_free_old_game(kith_old_game *old)
{
    if (!old->sim) return;
    const kith_allocator *allocator = kith_sim_allocator(old->sim);
    kith_free(allocator, old->classes.items);
    kith_free(allocator, old->hashed.items);
    kith_free(allocator, old->events.items);
    kith_free(allocator, old->undeclared.items);
    kith_index_free(allocator, &old->undeclared_by_id);
}

const char *kith_present_name(const kith_old_game *old, const char *key, const char *field)
{
    const kith_migration_list *list = kith_migrations_of(old->sim);
    for (int i = 0; list && i < list->count; i++) {
        const kith_migration *change = &list->items[i];
        if (change->version <= old->version) continue;
        if (change->kind == KITH_RENAME_CLASS && kith_streq(change->name, key)) key = change->to;
        if (change->kind == KITH_RENAME_FIELD && field && kith_streq(change->name, field) &&
            (!change->class_name || kith_streq(change->class_name, key)))
            field = change->to;
    }
    return field ? field : key;
}

// The same for an event, a choice or a record's member, wherever the migration says that it is. A
// member's migration gives a path, which ends in its name.
static const char *renamed(const kith_old_game *old, kith_migration_kind kind, const char *name)
{
    const kith_migration_list *list = kith_migrations_of(old->sim);
    for (int i = 0; list && i < list->count; i++) {
        const kith_migration *change = &list->items[i];
        if (change->version <= old->version || change->kind != kind) continue;
        const char *dot = kind == KITH_RENAME_FIELD ? strrchr(change->name, '.') : NULL;
        if (kith_streq(dot ? dot + 1 : change->name, name)) name = change->to;
    }
    return name;
}

static int find_choice(const kith_type *type, const char *name)
{
    return kith_str_list_find((kith_str_list){type->choices, type->choice_count}, name);
}

static int find_member(const kith_type *type, const char *name)
{
    for (int i = 0; i < type->member_count; i++)
        if (kith_streq(type->members[i].name, name)) return i;
    return -1;
}

static bool begin_shape(kith_old_game *old, int count, int **numbers, kith_hashed_shape **members,
                        kith_hashed_shape *shape)
{
    *numbers = KITH_NEW(old->arena, int, count + 1);
    *members = KITH_NEW(old->arena, kith_hashed_shape, count + 1);
    *shape = (kith_hashed_shape){*numbers, *members, count};
    old->out_of_memory |= !*numbers || !*members;
    return *numbers && *members;
}

// Maps an old type onto the present one. False if the old value cannot be derived from the present
// value.
static bool fit_type(kith_old_game *old, const kith_type *was, const kith_type *type,
                     kith_hashed_shape *shape)
{
    if (was->kind != type->kind) return false;
    if (type->kind == KITH_KIND_LIST) return fit_type(old, was->element, type->element, shape);
    if (type->kind != KITH_KIND_ENUM && type->kind != KITH_KIND_RECORD) return true;
    int *numbers;
    kith_hashed_shape *members;
    if (!begin_shape(old, type->choice_count + was->member_count, &numbers, &members, shape))
        return false;
    for (int i = 0; i < type->choice_count; i++) numbers[i] = -1;
    for (int i = 0; i < was->choice_count; i++) {
        int now = find_choice(type, was->choices[i]);
        if (now < 0) now = find_choice(type, renamed(old, KITH_RENAME_CHOICE, was->choices[i]));
        if (now >= 0) numbers[now] = i;
    }
    for (int i = 0; i < was->member_count; i++) {
        const kith_field *member = &was->members[i];
        int now = find_member(type, member->name);
        if (now < 0) now = find_member(type, renamed(old, KITH_RENAME_FIELD, member->name));
        if (now < 0 || !fit_type(old, member->type, type->members[now].type, &members[i]))
            return false;
        numbers[i] = now;
    }
    return true;
}

// Finds the layout's fields in the archetype, and scores the match. Negative if they do not match.
static int fit(kith_old_game *old, const kith_layout *layout, kith_archetype_summary summary,
               kith_hashed_shape *shape)
{
    const kith_composition *composition = summary.composition;
    int *numbers;
    kith_hashed_shape *members;
    if (!begin_shape(old, layout->field_count, &numbers, &members, shape)) return -1;
    int score = KITH_MAX_FIELDS;
    for (int i = 0; i < layout->field_count; i++) {
        const kith_field *was = &layout->fields[i];
        numbers[i] =
            kith_composition_field(composition, kith_present_name(old, layout->key, was->name));
        if (numbers[i] < 0 ||
            (was->type &&
             !fit_type(old, was->type, composition->fields[numbers[i]].type, &members[i])))
            return -1;
        score += 2 + (numbers[i] == i);
    }
    for (int i = 0; i < layout->behavior_count; i++) {
        int place = kith_first_behavior(summary) + i;
        bool same = place < composition->part_count &&
                    kith_streq(composition->parts[place]->name, layout->behaviors[i]);
        score += same ? 1 : -1;
    }
    return score;
}

// A behavior is taken to be new if it has fields, and the recording knew none of them.
static bool seems_new(const kith_behavior *behavior, const kith_composition *composition,
                      const kith_hashed_shape *known)
{
    bool has_fields = false;
    for (const kith_behavior *ancestor = behavior; ancestor; ancestor = ancestor->base) {
        for (int i = 0; i < ancestor->field_count; i++) {
            has_fields = true;
            for (int j = 0; j < known->count; j++)
                if (kith_streq(composition->fields[known->numbers[j]].name,
                               ancestor->fields[i].name))
                    return false;
        }
    }
    return has_fields;
}

// Must agree with hash_names in storage/archetype.c. With no layout, the archetype's own names are
// hashed.
static uint64_t hash_names(const kith_layout *layout, kith_archetype_summary summary,
                           const kith_hashed_shape *known)
{
    const kith_composition *composition = summary.composition;
    uint64_t hash = kith_hash_text(layout ? layout->key : summary.entry->key, 0);
    if (layout && layout->behaviors)
        for (int i = 0; i < layout->behavior_count; i++)
            hash = kith_hash_text(layout->behaviors[i], hash);
    else
        for (int i = kith_first_behavior(summary); i < composition->part_count; i++)
            if (!seems_new(composition->parts[i], composition, known))
                hash = kith_hash_text(composition->parts[i]->name, hash);
    for (int i = 0; i < known->count; i++)
        hash = kith_hash_text(layout ? layout->fields[i].name : composition->fields[i].name, hash);
    return hash;
}

static bool shape_as_it_is(kith_old_game *old, int field_count, kith_hashed_shape *shape)
{
    int *numbers;
    kith_hashed_shape *members;
    if (!begin_shape(old, field_count, &numbers, &members, shape)) return false;
    for (int i = 0; i < field_count; i++) numbers[i] = i;
    return true;
}

static bool match_archetype(kith_old_game *old, kith_archetype_summary summary)
{
    kith_old_class match = {0};
    kith_hashed_archetype hashed = {0};
    bool known = false;
    for (int i = 0, best = -1; i < old->layouts->classes.count; i++) {
        const kith_layout *layout = &old->layouts->classes.items[i];
        if (!kith_streq(kith_present_name(old, layout->key, NULL), summary.entry->key)) continue;
        known = true;
        kith_hashed_shape shape;
        int score = fit(old, layout, summary, &shape);
        if (score <= best) continue;
        best = score;
        match.layout = layout;
        hashed.fields = shape;
    }
    if (!match.layout) shape_as_it_is(old, summary.composition->field_count, &hashed.fields);
    if (old->out_of_memory) return false;
    hashed.names_hash = hash_names(match.layout, summary, &hashed.fields);
    hashed.omitted = !known && summary.entry->definition.global;
    match.guessed = known && !match.layout;
    match.other_defaults = match.layout && match.layout->behaviors &&
                           !kith_value_equal(&match.layout->undeclared, &summary.entry->undeclared);
    old->new_globals |= hashed.omitted;
    old->other_defaults |= match.other_defaults;

    const kith_allocator *allocator = kith_sim_allocator(old->sim);
    old->hashed.count = old->classes.count; // in case the last call ran out of memory
    return KITH_PUSH(allocator, &old->hashed, hashed) && KITH_PUSH(allocator, &old->classes, match);
}

static bool was_event(const kith_old_game *old, const kith_type *was, const kith_type *type)
{
    return kith_streq(renamed(old, KITH_RENAME_EVENT, was->name), type->name);
}

// A game's event may have the name of a built-in one, so the one that fits best is taken.
static bool match_event(kith_old_game *old, const kith_type *type)
{
    kith_old_event match = {.type = type};
    bool known = old->recording->header.format == 1;
    for (int i = 0; i < old->layouts->events.count; i++) {
        const kith_type *was = old->layouts->events.items[i];
        if (!was_event(old, was, type)) continue;
        known = true;
        kith_hashed_shape shape = {0};
        if (fit_type(old, was, type, &shape) && shape.count >= match.hashed.data.count)
            match.hashed = (kith_hashed_event){was->name, shape};
    }
    match.guessed = known && !match.hashed.name;
    if (match.guessed) match.hashed.name = type->name;
    old->new_events |= !known;
    return !old->out_of_memory && KITH_PUSH(kith_sim_allocator(old->sim), &old->events, match);
}

kith_status kith_match_old_game(kith_old_game *old)
{
    kith_sim *sim = old->sim;
    const kith_named_list *events = &kith_registry_of(sim)->events;
    old->out_of_memory = false;
    for (const kith_archetype *added; (added = kith_archetype_at(sim, old->classes.count));)
        if (!match_archetype(old, kith_summarize_archetype(added)))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    while (old->events.count < events->count)
        if (!match_event(old, events->items[old->events.count].table))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    return KITH_OK;
}

bool kith_has_lost_events(const kith_old_game *old)
{
    for (int i = 0; i < old->layouts->events.count; i++) {
        bool found = false;
        for (int j = 0; j < old->events.count && !found; j++)
            found = was_event(old, old->layouts->events.items[i], old->events.items[j].type);
        if (!found) return true;
    }
    return false;
}
