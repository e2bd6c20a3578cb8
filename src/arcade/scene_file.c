// A 2D scene in a file: the `arcade` key of a level.
#include "arcade/draft.h"

#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"

#include <kith/document.h>

enum { MAX_BASES = 16 };

static kith_status read_systems(const kith_path *path, kith_arcade_scene *scene)
{
    static const char *const names[] = {"movement", "animation", "life",     "clamp",
                                        "wrap",     "cull",      "collision"};
    kith_value list;
    KITH_TRY(kith_optional_list(path, &scene->data, "systems", &list));
    kith_path inner = kith_path_key(path, "systems");
    for (int i = 0; i < list.count; i++) {
        int system;
        KITH_TRY(kith_read_choice(&inner, &list.as.items[i], names, KITH_COUNT_OF(names), &system));
        scene->systems |= 1U << system;
    }
    return KITH_OK;
}

static kith_status read_domains(kith_arcade *arcade, const kith_path *path,
                                kith_arcade_scene *scene)
{
    const kith_value *domains = kith_optional(&scene->data, "domains");
    for (int i = 0; domains && i < domains->count; i++) {
        const kith_member *domain = &domains->as.members[i];
        kith_path inner = kith_path_key(path, domain->key);
        int64_t low;
        int64_t high;
        if (domain->value.kind != KITH_VALUE_LIST || domain->value.count != 2)
            return KITH_WRONG_TYPE(&inner, &domain->value, "a range, such as [100, 199]");
        KITH_TRY(kith_read_integer(&inner, &domain->value.as.items[0], 0, INT32_MAX, &low));
        KITH_TRY(kith_read_integer(&inner, &domain->value.as.items[1], low, INT32_MAX, &high));
        KITH_TRY(kith_add_scene_domain(arcade, scene,
                                       (kith_domain){domain->key, (int32_t)low, (int32_t)high},
                                       domain->value.origin));
    }
    return KITH_OK;
}

static kith_status read_picture(const kith_path *path, kith_arcade_scene *scene)
{
    static const char *const sides[] = {"width", "height"};
    const kith_value *viewport = kith_optional(&scene->data, "viewport");
    const kith_value *background = kith_optional(&scene->data, "background");
    float size[2] = {800, 600};
    int32_t color[4] = {16, 16, 24, 255};
    kith_path inner = kith_path_key(path, "viewport");
    if (viewport) KITH_TRY(kith_read_floats(&inner, viewport, sides, 2, size));
    scene->viewport = (kith_vec2){size[0], size[1]};
    if (viewport && !kith_is_viewport(scene->viewport))
        return KITH_FAIL_AT(&inner, KITH_ERROR_VALUE, viewport->origin,
                            "a viewport's sides must be above 0");
    inner = kith_path_key(path, "background");
    if (background) KITH_TRY(kith_read_rgba(&inner, background, color));
    scene->background = (uint32_t)color[0] << 24 | color[1] << 16 | color[2] << 8 | color[3];
    return KITH_OK;
}

static kith_status check_keys(const kith_path *path, const kith_value *data)
{
    static const char *const keys[] = {"domains", "templates", "layouts", "viewport", "background",
                                       "systems", "entities",  "extends", NULL};
    KITH_TRY(kith_expect_keys(path, data, keys));
    for (int i = 0; i < 3; i++) {
        kith_path inner = kith_path_key(path, keys[i]);
        if (kith_optional(data, keys[i]))
            KITH_TRY(kith_expect_map(&inner, kith_optional(data, keys[i])));
    }
    return KITH_OK;
}

// The `arcade` key of `file`, merged over those of the files that it extends.
static kith_status read_data(const kith_path *path, const kith_arcade_scene *scene,
                             const char *file, int depth, kith_value *data)
{
    kith_value document;
    const kith_value *own;
    const char *name = NULL;
    kith_path top = kith_path_root(path->report, NULL, NULL);
    KITH_TRY(kith_read_document(scene->arena, file, &document, path->report));
    KITH_TRY(kith_expect_map(&top, &document));
    KITH_TRY(kith_require(&top, &document, "arcade", &own));
    KITH_TRY(check_keys(path, own));
    KITH_TRY(kith_optional_str(path, own, "extends", &name));
    *data = *own;
    if (!name) return KITH_OK;

    const kith_origin *origin = kith_value_find(own, "extends")->origin;
    if (depth == MAX_BASES)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, origin,
                            "the scenes extend each other in a cycle, or more than %d deep",
                            MAX_BASES);
    const char *folder = kith_folder_of(scene->arena, file);
    if (!folder) return KITH_OUT_OF_MEMORY(path->report);
    const char *base_file;
    kith_value base;
    KITH_TRY(kith_resolve_asset(scene->arena, scene->asset_root, folder, name, origin, &base_file,
                                path->report));
    KITH_TRY(read_data(path, scene, base_file, depth + 1, &base));
    kith_draft draft = {.arena = scene->arena};
    kith_draft_put(&draft, &base, "entities", kith_value_null());
    *data = kith_draft_merge(&draft, base, *own, 0);
    return draft.failed ? KITH_OUT_OF_MEMORY(path->report) : KITH_OK;
}

static kith_status read_scene(kith_arcade *arcade, kith_arcade_scene *scene, const char *file,
                              const char *root)
{
    kith_path path = kith_path_root(kith_sim_report(arcade->sim), "arcade", NULL);
    scene->path = kith_arena_string(scene->arena, file);
    scene->folder = kith_folder_of(scene->arena, file);
    scene->asset_root = root ? kith_arena_string(scene->arena, root) : scene->folder;
    if (!scene->path || !scene->folder || !scene->asset_root)
        return KITH_OUT_OF_MEMORY(path.report);
    KITH_TRY(read_data(&path, scene, scene->path, 0, &scene->data));
    KITH_TRY(read_picture(&path, scene));
    KITH_TRY(read_systems(&path, scene));
    KITH_TRY(read_domains(arcade, &path, scene));
    return kith_prepare_arcade_systems(arcade, scene->systems);
}

kith_arcade_scene *kith_find_arcade_scene(const kith_arcade *arcade, const char *path)
{
    kith_arcade_scene *scene = arcade->files;
    while (scene && !kith_streq(scene->path, path)) scene = scene->next;
    return scene;
}

kith_status kith_read_arcade_scene(kith_arcade *arcade, const char *path, const char *asset_root)
{
    if (kith_find_arcade_scene(arcade, path)) return KITH_OK;
    kith_arcade_scene scene = {.arena = kith_arena_create(kith_sim_allocator(arcade->sim)),
                               .next = arcade->files};
    kith_arcade_scene *kept = scene.arena ? KITH_NEW(scene.arena, kith_arcade_scene, 1) : NULL;
    kith_status status = kept ? read_scene(arcade, &scene, path, asset_root)
                              : KITH_OUT_OF_MEMORY(kith_sim_report(arcade->sim));
    if (status != KITH_OK) {
        kith_free_arcade_scene(arcade, &scene);
        return status;
    }
    *kept = scene;
    arcade->files = kept;
    return KITH_OK;
}

kith_status kith_add_arcade_file(kith_sim *sim, const char *path, const char *asset_root)
{
    KITH_TRY(kith_add_arcade(sim, kith_arcade_viewport(sim)));
    kith_arcade *arcade = kith_arcade_of(sim);
    if (arcade->first != &arcade->own)
        return KITH_MISUSE(sim, "the simulation has a 2D scene's file already");
    KITH_TRY(kith_read_arcade_scene(arcade, path, asset_root));
    kith_arcade_scene *scene = kith_find_arcade_scene(arcade, path);
    KITH_TRY(kith_attach_arcade_systems(sim, scene->systems));
    arcade->scene = arcade->first = scene;
    return KITH_OK;
}
