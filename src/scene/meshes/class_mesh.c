#include "scene/meshes/class_mesh.h"

#include "scene/meshes/problems.h"

static const char plugin_name[] = "class meshes";

typedef struct class_answer {
    const kith_entry *entry; // null until it is asked for
    kith_cached_mesh *cached;
    kith_error *failure;
} class_answer;

typedef struct class_meshes {
    kith_scene *scene;
    const kith_level *level; // that the answers are for
    kith_mesh_cache cache;
    KITH_ARRAY(class_answer) answers; // by class number
} class_meshes;

static void forget(class_meshes *table, class_answer *answer)
{
    kith_release_mesh(&table->cache, answer->cached);
    kith_free(kith_sim_allocator(table->scene->sim), answer->failure);
    *answer = (class_answer){0};
}

// Sweeping first leaves the old level's meshes for the new one to find. Another plug-in may ask
// for a mesh before this one hears of the change, so each request checks too.
static void follow_level(void *user)
{
    class_meshes *table = user;
    if (table->level == table->scene->level) return;
    table->level = table->scene->level;
    kith_sweep_meshes(&table->cache);
    kith_sweep_assets(&table->cache.assets);
    for (int i = 0; i < table->answers.count; i++) forget(table, &table->answers.items[i]);
}

static void destroy(void *user)
{
    class_meshes *table = user;
    for (int i = 0; i < table->answers.count; i++) forget(table, &table->answers.items[i]);
    kith_free(kith_sim_allocator(table->scene->sim), table->answers.items);
    kith_mesh_cache_end(&table->cache);
}

static kith_status find_table(kith_scene *scene, class_meshes **table)
{
    *table = kith_plugin_user(scene->sim, plugin_name);
    if (*table) return KITH_OK;
    class_meshes *made = KITH_NEW(kith_sim_arena(scene->sim), class_meshes, 1);
    if (!made) return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    made->scene = scene;
    made->level = scene->level;
    static const kith_scene_hooks hooks = {.level_changed = follow_level};
    kith_plugin plugin = {.name = plugin_name, .user = made, .destroy = destroy, .scene = &hooks};
    KITH_TRY(kith_add_scene_plugin(scene, &plugin));
    kith_mesh_cache_begin(&made->cache, kith_sim_allocator(scene->sim));
    *table = made;
    return KITH_OK;
}

kith_mesh_cache *kith_scene_mesh_cache(kith_scene *scene)
{
    class_meshes *table;
    return find_table(scene, &table) == KITH_OK ? &table->cache : NULL;
}

kith_asset_place kith_class_asset_place(const kith_scene *scene, const kith_entry *entry)
{
    return (kith_asset_place){kith_scene_asset_root(scene), kith_scene_class_folder(scene, entry)};
}

static void pass_warning(void *sim, const kith_error *problem)
{
    if (problem->warning) kith_warn_once(sim, problem);
}

static kith_status load(class_meshes *table, const kith_entry *entry, class_answer *answer)
{
    kith_sim *sim = table->scene->sim;
    kith_report report = {.on_problem = pass_warning, .user = sim};
    forget(table, answer);
    kith_status status =
        kith_acquire_mesh(&table->cache, &entry->definition.mesh,
                          kith_class_asset_place(table->scene, entry), &answer->cached, &report);
    if (status != KITH_OK) {
        if (status != KITH_ERROR_MEMORY)
            answer->failure = kith_resize(kith_sim_allocator(sim), NULL, sizeof *answer->failure);
        if (!answer->failure) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        *answer->failure = kith_class_mesh_error(entry, &report.last_error);
    }
    answer->entry = entry;
    return KITH_OK;
}

// Fails only if there is no room for an answer.
static kith_status find_answer(kith_scene *scene, const kith_entry *entry, class_answer *found)
{
    class_meshes *table;
    *found = (class_answer){0};
    if (!entry->definition.mesh.source) return KITH_OK;
    KITH_TRY(find_table(scene, &table));
    follow_level(table);
    if (!KITH_RESERVE(kith_sim_allocator(scene->sim), &table->answers, entry->number + 1))
        return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    while (table->answers.count <= entry->number)
        table->answers.items[table->answers.count++] = (class_answer){0};

    // A level that fails to load takes its classes back, and their numbers go to others.
    class_answer *answer = &table->answers.items[entry->number];
    if (answer->entry != entry) KITH_TRY(load(table, entry, answer));
    *found = *answer;
    return KITH_OK;
}

kith_status kith_class_mesh(kith_scene *scene, const kith_entry *entry, const kith_mesh **mesh)
{
    class_answer answer;
    *mesh = NULL;
    KITH_TRY(find_answer(scene, entry, &answer));
    *mesh = kith_cached_mesh_of(answer.cached);
    if (!answer.failure) return KITH_OK;
    kith_warn_once(scene->sim, answer.failure);
    kith_sim_report(scene->sim)->last_error = *answer.failure;
    return answer.failure->code;
}

static kith_status check_class(kith_scene *scene, const kith_entry *entry)
{
    class_answer answer;
    KITH_TRY(find_answer(scene, entry, &answer));
    if (!answer.failure) return KITH_OK;
    kith_repeat_problem(kith_sim_report(scene->sim), answer.failure);
    return answer.failure->code;
}

kith_status kith_check_class_meshes(kith_scene *scene)
{
    kith_sim *sim = scene->sim;
    kith_status status = KITH_OK;
    for (int i = 0; i < kith_registry_of(sim)->entries.count; i++)
        if (!kith_keep_going(kith_sim_report(sim), &status,
                             check_class(scene, kith_registry_of(sim)->entries.items[i])))
            break;
    return status;
}
