// Spawning from the templates and lists of the scene in force.
#include "arcade/draft.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"

enum { LONGEST_GRID_SIDE = 1000 };

static kith_status find_named(const kith_arcade *arcade, const char *table, const char *what,
                              const char *name, const kith_origin *origin, const kith_value **found)
{
    const kith_value *all = kith_optional(&arcade->scene->data, table);
    *found = kith_value_find(all, name);
    if (*found) return KITH_OK;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; all && i < all->count; i++) kith_suggest(&suggestion, all->as.members[i].key);
    return KITH_FAIL(kith_sim_report(arcade->sim), KITH_ERROR_UNKNOWN, origin,
                     "unknown %s \"%s\"%s", what, name, kith_suggestion_text(&suggestion));
}

kith_entity kith_arcade_spawn_template(kith_sim *sim, const char *name, kith_value overrides)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_arcade_spawn_template");
    kith_path path = kith_path_root(kith_sim_report(sim), name, NULL);
    kith_entity entity = KITH_NONE;
    const kith_value *data;
    if (arcade && find_named(arcade, "templates", "template", name, NULL, &data) == KITH_OK)
        kith_arcade_build(arcade, &path, data, &overrides, (kith_vec2){0, 0}, &entity);
    return entity;
}

static kith_status place(kith_arcade *arcade, kith_draft *draft)
{
    static const char *const grid_keys[] = {"columns", "rows", "spacing", NULL};
    const kith_value nothing = {0};
    const kith_value *data = &nothing;
    const char *name = NULL;
    KITH_TRY(kith_expect_map(draft->path, &draft->state));
    KITH_TRY(kith_optional_str(draft->path, &draft->state, "template", &name));
    if (name)
        KITH_TRY(find_named(arcade, "templates", "template", name,
                            kith_draft_part(&draft->state, "template").origin, &data));

    const kith_value *grid = kith_optional(&draft->state, "grid");
    kith_path path = kith_path_key(draft->path, "grid");
    int64_t columns = 1;
    int64_t rows = 1;
    float spacing[2] = {0, 0};
    if (grid) {
        const kith_value *step;
        KITH_TRY(kith_expect_keys(&path, grid, grid_keys));
        KITH_TRY(kith_optional_integer(&path, grid, "columns", 1, LONGEST_GRID_SIDE, &columns));
        KITH_TRY(kith_optional_integer(&path, grid, "rows", 1, LONGEST_GRID_SIDE, &rows));
        KITH_TRY(kith_require(&path, grid, "spacing", &step));
        KITH_TRY(kith_read_floats(&path, step, kith_axis_names, 2, spacing));
    }
    kith_draft_put(draft, &draft->state, "template", nothing);
    kith_draft_put(draft, &draft->state, "grid", nothing);
    if (draft->failed) return KITH_OUT_OF_MEMORY(path.report);
    kith_entity entity;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            KITH_TRY(kith_arcade_build(
                arcade, draft->path, data, &draft->state,
                (kith_vec2){spacing[0] * (float)column, spacing[1] * (float)row}, &entity));
    return KITH_OK;
}

kith_status kith_arcade_populate(kith_sim *sim, const char *layout)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_arcade_populate");
    if (!arcade) return KITH_ERROR_MISUSE;
    const kith_value *list = kith_optional(&arcade->scene->data, "entities");
    if (layout) KITH_TRY(find_named(arcade, "layouts", "layout", layout, NULL, &list));
    if (!list) return KITH_OK;
    kith_path root = kith_path_root(kith_sim_report(sim), NULL, NULL);
    kith_path path = kith_path_key(&root, layout ? layout : "entities");
    KITH_TRY(kith_expect_list(&path, list));
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    kith_status status = arena ? KITH_OK : KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_links links = {0};
    arcade->links = &links;
    for (int i = 0; status == KITH_OK && i < list->count; i++) {
        kith_path item = kith_path_index(&path, i);
        status =
            place(arcade, &(kith_draft){.arena = arena, .path = &item, .state = list->as.items[i]});
    }
    arcade->links = NULL;
    kith_arena_destroy(arena);
    return kith_finish_links(sim, &links, status);
}
