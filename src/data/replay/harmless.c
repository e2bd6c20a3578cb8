#include "data/replay/harmless.h"

#include "core/base/text.h"

#include <kith/migration.h>

// Whether `field`, a path, is `name` or something inside it.
static bool is_within(const char *field, const char *name)
{
    return kith_starts_with(field, name) && strchr(".[", field[strlen(name)]) != NULL;
}

// An element that a list has gained is a difference, where a field that a map has gained is not.
static bool is_new(const kith_difference *difference)
{
    size_t length = strlen(difference->field);
    return !difference->first && length > 0 && difference->field[length - 1] != ']';
}

// Whether `path`, which follows the name of a field of this type, goes through lists and records
// only. A key in a free-form value is data, and not a declared field.
static bool is_declared(const kith_type *type, const char *path)
{
    if (!*path) return true;
    const char *index_end = strchr(path, ']');
    if (type->kind == KITH_KIND_LIST) return index_end && is_declared(type->element, index_end + 1);
    for (const kith_field *at = type->members; at && at < type->members + type->member_count; at++)
        if (*path == '.' && is_within(path + 1, at->name))
            return is_declared(at->type, path + 1 + strlen(at->name));
    return false;
}

static bool is_new_field(const kith_composition *composition, const kith_difference *difference)
{
    if (!is_new(difference)) return false;
    for (int i = 0; i < composition->field_count; i++) {
        const kith_composed_field *field = &composition->fields[i];
        if (is_within(difference->field, field->name))
            return is_declared(field->type, difference->field + strlen(field->name));
    }
    return !strpbrk(difference->field, ".[");
}

// A path in a save does not say which event it is in, so any that has the member will do.
static bool is_new_in_event(const kith_old_game *old, const kith_difference *difference)
{
    const char *data = strstr(difference->field, "].data.");
    for (int i = 0; data && is_new(difference) && i < old->events.count; i++)
        if (is_declared(old->events.items[i].type, data + strlen("].data"))) return true;
    return false;
}

// A save leaves out a section that is empty, so gaining one, as with a first timer, is a desync.
static bool is_harmless_section(const kith_old_game *old, const kith_difference *difference)
{
    // The first three are a save's bookkeeping, and the input is the recording's own.
    static const char *const always[] = {"gameVersion", "undeclared", "level.markers", "input"};
    const char *field = difference->field;
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        if (is_within(field, always[i])) return true;
    if (is_within(field, "ids.retired"))
        return old->new_globals || old->version != kith_game_version(old->sim);
    return (is_within(field, "events") || is_within(field, "timers")) &&
           (old->new_events || kith_has_lost_events(old) || is_new_in_event(old, difference));
}

// Whether the class had the field at the time of recording, and does not declare it now.
static bool was_removed(const kith_old_game *old, kith_archetype_summary summary, const char *field)
{
    for (int i = 0; i < summary.composition->field_count; i++)
        if (is_within(field, summary.composition->fields[i].name)) return false;
    bool other_defaults = !old->classes.items[summary.number].layout ||
                          old->classes.items[summary.number].other_defaults;
    for (int i = 0; i < old->layouts->classes.count; i++) {
        const kith_layout *layout = &old->layouts->classes.items[i];
        if (!kith_streq(kith_present_name(old, layout->key, NULL), summary.entry->key)) continue;
        for (int j = 0; j < layout->field_count; j++)
            if (is_within(field, kith_present_name(old, layout->key, layout->fields[j].name)))
                return true;
        if (!other_defaults || layout->undeclared.kind != KITH_VALUE_MAP) continue;
        for (int j = 0; j < layout->undeclared.count; j++)
            if (is_within(field, layout->undeclared.as.members[j].key)) return true;
    }
    return false;
}

bool kith_is_harmless(void *old_game, const kith_difference *difference)
{
    const kith_old_game *old = old_game;
    if (difference->kind == KITH_DIFFERENCE_SECTION) return is_harmless_section(old, difference);
    kith_entity entity = kith_find(old->sim, difference->id);
    if (entity == KITH_NONE) return false;
    kith_archetype_summary summary = kith_summarize_archetype(kith_archetype_of(old->sim, entity));
    if (difference->kind == KITH_DIFFERENCE_PRESENCE)
        return old->hashed.items[summary.number].omitted;
    return difference->kind == KITH_DIFFERENCE_STATE &&
           (is_new_field(summary.composition, difference) ||
            was_removed(old, summary, difference->field));
}
