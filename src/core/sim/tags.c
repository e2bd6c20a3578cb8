// Tags and groups: the two lists of names that any entity can carry.
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/sim/sim.h"

#include <kith/query.h>

static kith_str_list names_of(const kith_sim *sim, kith_entity entity, int column)
{
    kith_str_list names = {NULL, 0};
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (slot) memcpy(&names, kith_store_cell(&sim->storage.live, slot, column), sizeof names);
    return names;
}

static int compare_names(const char *a, const char *b, int column)
{
    // Tags keep the order they were added in. Groups have none, so they are kept sorted, and equal
    // memberships give equal hashes.
    return column == KITH_COLUMN_TAGS ? -1 : strcmp(a, b);
}

static kith_status set_name(kith_sim *sim, const char *call, kith_entity entity, int column,
                            const char *name, bool present)
{
    kith_location location;
    KITH_TRY(kith_locate_for_change(sim, call, entity, &location));
    if (!name) return KITH_MISUSE(sim, "%s needs a name", call);
    if (column == KITH_COLUMN_GROUPS && kith_is_reserved_name(name))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_VALUE, NULL,
                         "%s: \"%s\": groups that start with \"kith\" are Kith's to fill", call,
                         name);
    kith_str_list names = names_of(sim, entity, column);
    int index = kith_str_list_find(names, name);
    if ((index >= 0) == present) return KITH_OK;

    kith_arena_reset(sim->env.scratch);
    const char **items = KITH_NEW(sim->env.scratch, const char *, names.count + 1);
    if (!items) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_str_list changed = {items, 0};
    for (int i = 0; i < names.count; i++)
        if (i != index) items[changed.count++] = names.items[i];
    if (present) {
        int at = changed.count++;
        for (; at > 0 && compare_names(items[at - 1], name, column) > 0; at--)
            items[at] = items[at - 1];
        items[at] = name;
    }
    kith_path path = kith_path_root(&sim->env.report, call, NULL);
    KITH_TRY(kith_validate_tags(&path, changed, NULL));
    return kith_store_put(&sim->storage, &sim->storage.live, location.archetype, column,
                          location.row, &changed);
}

kith_str_list kith_tags(const kith_sim *sim, kith_entity entity)
{
    return names_of(sim, entity, KITH_COLUMN_TAGS);
}

bool kith_has_tag(const kith_sim *sim, kith_entity entity, const char *tag)
{
    return kith_str_list_find(kith_tags(sim, entity), tag) >= 0;
}

kith_status kith_add_tag(kith_sim *sim, kith_entity entity, const char *tag)
{
    return set_name(sim, "kith_add_tag", entity, KITH_COLUMN_TAGS, tag, true);
}

kith_status kith_remove_tag(kith_sim *sim, kith_entity entity, const char *tag)
{
    return set_name(sim, "kith_remove_tag", entity, KITH_COLUMN_TAGS, tag, false);
}

kith_status kith_join_group(kith_sim *sim, kith_entity entity, const char *group)
{
    return set_name(sim, "kith_join_group", entity, KITH_COLUMN_GROUPS, group, true);
}

kith_status kith_leave_group(kith_sim *sim, kith_entity entity, const char *group)
{
    return set_name(sim, "kith_leave_group", entity, KITH_COLUMN_GROUPS, group, false);
}

bool kith_in_group(const kith_sim *sim, kith_entity entity, const char *group)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (!slot) return false;
    if (kith_streq(group, KITH_GROUP_ALL)) return true;
    if (kith_streq(group, KITH_GROUP_STARTING)) return (slot->flags & KITH_SLOT_UNSTARTED) != 0;
    if (kith_streq(group, KITH_GROUP_UPLOAD))
        return sim->storage.archetypes.items[slot->archetype]->node &&
               sim->nodes.awaits_upload(sim->nodes_user, kith_slot_number(entity));
    return kith_str_list_find(names_of(sim, entity, KITH_COLUMN_GROUPS), group) >= 0;
}
