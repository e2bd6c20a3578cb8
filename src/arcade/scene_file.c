// A 2D scene in a file: the `arcade` key of a level.
#include "arcade/draft.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"

#include <kith/document.h>

enum { LONGEST_GRID_SIDE = 1000 };

static kith_status read_systems(kith_sim *sim, const kith_path *path, const kith_value *scene)
{
    static const char *const names[] = {"movement", "animation", "life",     "clamp",
                                        "wrap",     "cull",      "collision"};
    kith_value list;
    KITH_TRY(kith_optional_list(path, scene, "systems", &list));
    kith_path inner = kith_path_key(path, "systems");
    for (int i = 0; i < list.count; i++) {
        int system;
        KITH_TRY(kith_read_choice(&inner, &list.as.items[i], names, KITH_COUNT_OF(names), &system));
        KITH_TRY(kith_add_arcade_system(sim, (kith_arcade_system)system));
    }
    return KITH_OK;
}

static kith_status read_domains(kith_sim *sim, const kith_path *path, const kith_value *scene)
{
    const kith_value *domains = kith_optional(scene, "domains");
    for (int i = 0; domains && i < domains->count; i++) {
        const kith_member *domain = &domains->as.members[i];
        kith_path inner = kith_path_key(path, domain->key);
        int64_t low;
        int64_t high;
        if (domain->value.kind != KITH_VALUE_LIST || domain->value.count != 2)
            return KITH_WRONG_TYPE(&inner, &domain->value, "a range, such as [100, 199]");
        KITH_TRY(kith_read_integer(&inner, &domain->value.as.items[0], 0, INT32_MAX, &low));
        KITH_TRY(kith_read_integer(&inner, &domain->value.as.items[1], low, INT32_MAX, &high));
        KITH_TRY(kith_add_domain(sim, domain->key, (int32_t)low, (int32_t)high));
    }
    return KITH_OK;
}

static kith_status read_scene(kith_sim *sim, const kith_value *scene)
{
    static const char *const keys[] = {"domains",    "templates", "layouts",  "viewport",
                                       "background", "systems",   "entities", NULL};
    static const char *const sides[] = {"width", "height"};
    kith_path path = kith_path_root(kith_sim_report(sim), "arcade", NULL);
    KITH_TRY(kith_expect_keys(&path, scene, keys));
    for (int i = 0; i < 3; i++) {
        kith_path inner = kith_path_key(&path, keys[i]);
        if (kith_optional(scene, keys[i]))
            KITH_TRY(kith_expect_map(&inner, kith_optional(scene, keys[i])));
    }
    float size[2] = {800, 600};
    int32_t color[4] = {16, 16, 24, 255};
    kith_path inner = kith_path_key(&path, "viewport");
    if (kith_optional(scene, "viewport"))
        KITH_TRY(kith_read_floats(&inner, kith_optional(scene, "viewport"), sides, 2, size));
    inner = kith_path_key(&path, "background");
    if (kith_optional(scene, "background"))
        KITH_TRY(kith_read_rgba(&inner, kith_optional(scene, "background"), color));

    KITH_TRY(kith_add_arcade(sim, (kith_vec2){size[0], size[1]}));
    kith_arcade_of(sim)->background =
        (uint32_t)color[0] << 24 | color[1] << 16 | color[2] << 8 | color[3];
    KITH_TRY(read_systems(sim, &path, scene));
    return read_domains(sim, &path, scene);
}

static kith_status read_file(kith_sim *sim, kith_arena *arena, const char *path, const char *root)
{
    kith_value document;
    const kith_value *scene;
    kith_path top = kith_path_root(kith_sim_report(sim), NULL, NULL);
    KITH_TRY(kith_read_document(arena, path, &document, kith_sim_report(sim)));
    KITH_TRY(kith_expect_map(&top, &document));
    KITH_TRY(kith_require(&top, &document, "arcade", &scene));
    const char *folder = kith_folder_of(arena, path);
    root = root ? kith_arena_string(arena, root) : folder;
    if (!folder || !root) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));

    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), scene->origin);
    kith_status status = read_scene(sim, scene);
    kith_pop_origin(kith_sim_report(sim), outer);
    KITH_TRY(status);
    kith_arcade *arcade = kith_arcade_of(sim);
    arcade->file_arena = arena;
    arcade->scene = *scene;
    arcade->folder = folder;
    arcade->asset_root = root;
    return KITH_OK;
}

kith_status kith_add_arcade_file(kith_sim *sim, const char *path, const char *asset_root)
{
    if (kith_arcade_of(sim) && kith_arcade_of(sim)->file_arena)
        return KITH_MISUSE(sim, "the simulation has a 2D scene's file already");
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_status status = read_file(sim, arena, path, asset_root);
    if (status != KITH_OK) kith_arena_destroy(arena);
    return status;
}

static kith_status find_named(const kith_arcade *arcade, const char *table, const char *what,
                              const char *name, const kith_origin *origin, const kith_value **found)
{
    const kith_value *all = kith_optional(&arcade->scene, table);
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
    const kith_value *list = kith_optional(&arcade->scene, "entities");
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
