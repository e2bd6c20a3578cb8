// From data to an entity.
#include "arcade/draft.h"

#include "core/reflect/value_reader.h"
#include "core/sim/plugin.h"

typedef struct behavior_list {
    const kith_behavior *items[KITH_MAX_BEHAVIORS + 1];
    int count;
} behavior_list;

// One too many is kept, for the checker to refuse.
static void add_behavior(behavior_list *list, const kith_behavior *behavior)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == behavior) return;
    if (behavior && list->count <= KITH_MAX_BEHAVIORS) list->items[list->count++] = behavior;
}

// The class's behaviors, then the entity's, then the systems.
static kith_status choose_archetype(kith_arcade *arcade, kith_draft *draft,
                                    kith_archetype **archetype)
{
    kith_sim *sim = arcade->sim;
    const char *key = kith_Entity2D_class.name;
    const kith_entry *entry;
    kith_value names;
    KITH_TRY(kith_optional_str(draft->path, &draft->state, "entity", &key));
    KITH_TRY(kith_require_entry(kith_registry_of(sim), draft->path, key,
                                kith_draft_part(&draft->state, "entity").origin, &entry));
    KITH_TRY(kith_optional_list(draft->path, &draft->state, "behaviors", &names));

    behavior_list list = {.count = 0};
    for (int i = 0; i < entry->definition.behavior_count; i++)
        add_behavior(&list, entry->definition.behaviors[i]);
    add_behavior(&list, &kith_Arcade_behavior);
    kith_path path = kith_path_key(draft->path, "behaviors");
    for (int i = 0; i < names.count; i++) {
        const kith_behavior *behavior;
        KITH_TRY(
            kith_require_behavior(kith_registry_of(sim), &path, &names.as.items[i], &behavior));
        add_behavior(&list, behavior);
    }
    for (int system = 0; system < KITH_ARCADE_COLLISION; system++)
        if (kith_arcade_runs(arcade, (kith_arcade_system)system))
            add_behavior(&list, kith_system_behavior((kith_arcade_system)system));

    kith_draft_put(draft, &draft->state, "entity", kith_value_null());
    kith_draft_put(draft, &draft->state, "behaviors", kith_value_null());
    return kith_require_archetype(sim, entry, list.items, list.count, names.origin, archetype);
}

static kith_status build(kith_arcade *arcade, kith_draft *draft, kith_value overrides,
                         kith_entity *entity)
{
    if (draft->state.kind != KITH_VALUE_NULL) KITH_TRY(kith_expect_map(draft->path, &draft->state));
    if (overrides.kind != KITH_VALUE_NULL) {
        KITH_TRY(kith_expect_map(draft->path, &overrides));
        // Otherwise a template's position would beat the centre that it is given.
        kith_value transform = kith_draft_part(&draft->state, "transform");
        if (kith_value_find(kith_value_find(&overrides, "transform"), "center") &&
            kith_value_find(&transform, "position")) {
            kith_draft_put(draft, &transform, "position", kith_value_null());
            kith_draft_put(draft, &draft->state, "transform", transform);
        }
        draft->state = kith_draft_merge(draft, draft->state, overrides, 0);
    }
    kith_archetype *archetype;
    KITH_TRY(choose_archetype(arcade, draft, &archetype));
    kith_warn_of_stray_keys(arcade->sim, draft, archetype);
    KITH_TRY(kith_resolve_draft(draft));
    // What a `create` hook builds is not part of the list.
    kith_links *links = arcade->links;
    arcade->links = NULL;
    kith_status status =
        kith_spawn_in_archetype(arcade->sim, archetype, NULL, &draft->state, links, entity);
    arcade->links = links;
    return status;
}

kith_status kith_arcade_build(kith_arcade *arcade, const kith_path *path, const kith_value *data,
                              const kith_value *overrides, kith_vec2 shift, kith_entity *entity)
{
    kith_sim *sim = arcade->sim;
    *entity = KITH_NONE;
    KITH_TRY(kith_check_may_change(sim, "spawning"));
    if (!arcade->building) arcade->building = kith_arena_create(kith_sim_allocator(sim));
    if (!arcade->building) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    // A `create` hook may build another entity.
    if (arcade->building_depth++ == 0) kith_arena_reset(arcade->building);
    kith_draft draft = {arcade->building, path, arcade->scene->viewport, shift, .state = *data};
    kith_status status = build(arcade, &draft, *overrides, entity);
    arcade->building_depth--;
    return status;
}

kith_entity kith_arcade_spawn(kith_sim *sim, kith_value data, kith_value overrides)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_arcade_spawn");
    kith_path path = kith_path_root(kith_sim_report(sim), NULL, NULL);
    kith_entity entity = KITH_NONE;
    if (arcade) kith_arcade_build(arcade, &path, &data, &overrides, (kith_vec2){0, 0}, &entity);
    return entity;
}
