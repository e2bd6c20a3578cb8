// The settings' life, and the simple searches.
#include "arcade/arcade.h"

#include <math.h>
#include <stdlib.h>

static const char plugin_name[] = "arcade";

const kith_query kith_arcade_query = {.behavior = &kith_Arcade_behavior};

kith_arcade *kith_arcade_of(const kith_sim *sim)
{
    return kith_plugin_user(sim, plugin_name);
}

kith_arcade *kith_require_arcade(kith_sim *sim, const char *call)
{
    kith_arcade *arcade = kith_arcade_of(sim);
    if (!arcade) (void)KITH_MISUSE(sim, "%s needs kith_add_arcade first", call);
    return arcade;
}

void kith_free_arcade_scene(kith_arcade *arcade, kith_arcade_scene *scene)
{
    kith_free(kith_sim_allocator(arcade->sim), scene->domains.items);
    kith_arena_destroy(scene->arena);
}

static void destroy(void *user)
{
    kith_arcade *arcade = user;
    kith_buffer *buffers[] = {&arcade->bodies, &arcade->sort_spare, &arcade->sort_counts,
                              &arcade->pairs,  &arcade->points,     &arcade->sorted};
    for (int i = 0; i < KITH_COUNT_OF(buffers); i++) kith_buffer_free(buffers[i]);
    kith_free_arcade_scene(arcade, &arcade->own);
    for (kith_arcade_scene *scene = arcade->files, *next; scene; scene = next) {
        next = scene->next;
        kith_free_arcade_scene(arcade, scene);
    }
    kith_arena_destroy(arcade->building);
    kith_grid_free(&arcade->grid);
}

bool kith_is_viewport(kith_vec2 size)
{
    return size.x > 0 && size.y > 0 && isfinite(size.x + size.y);
}

kith_status kith_add_arcade(kith_sim *sim, kith_vec2 viewport)
{
    if (!kith_is_viewport(viewport))
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                         "a viewport's sides must be above 0");
    kith_arcade *arcade = kith_arcade_of(sim);
    if (!arcade) {
        KITH_TRY(
            kith_register_schema(kith_registry_of(sim), &kith_arcade_schema, kith_sim_report(sim)));
        arcade = KITH_NEW(kith_sim_arena(sim), kith_arcade, 1);
        if (!arcade) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        arcade->sim = sim;
        arcade->grid.allocator = kith_sim_allocator(sim);
        arcade->own.background = 0x101018ff;
        arcade->scene = arcade->first = &arcade->own;
        arcade->bodies = arcade->sort_spare = arcade->sort_counts = arcade->pairs = arcade->points =
            arcade->sorted = (kith_buffer){.allocator = kith_sim_allocator(sim)};
        KITH_TRY(kith_add_plugin(
            sim, &(kith_plugin){.name = plugin_name, .user = arcade, .destroy = destroy}));
    }
    arcade->scene->viewport = viewport;
    return KITH_OK;
}

kith_vec2 kith_arcade_viewport(const kith_sim *sim)
{
    const kith_arcade *arcade = kith_arcade_of(sim);
    return arcade ? arcade->scene->viewport : (kith_vec2){800, 600};
}

const kith_behavior *kith_system_behavior(kith_arcade_system system)
{
    static const kith_behavior *const behaviors[KITH_ARCADE_COLLISION + 1] = {
        &kith_Movement_behavior, &kith_Animation_behavior, &kith_Life_behavior,
        &kith_Clamp_behavior,    &kith_Wrap_behavior,      &kith_Cull_behavior,
    };
    return behaviors[system];
}

kith_status kith_prepare_arcade_systems(kith_arcade *arcade, unsigned systems)
{
    if (arcade->has_collision_system || !(systems & 1U << KITH_ARCADE_COLLISION)) return KITH_OK;
    KITH_TRY(kith_add_builtin_system(
        arcade->sim, KITH_PHASE_PHYSICS,
        &(kith_system){KITH_SYSTEM_COLLISIONS, kith_send_collisions, .user = arcade}));
    arcade->has_collision_system = true;
    return KITH_OK;
}

kith_status kith_attach_arcade_systems(kith_sim *sim, unsigned systems)
{
    for (int system = 0; system < KITH_ARCADE_COLLISION; system++) {
        if (!(systems & 1U << system)) continue;
        const kith_behavior *behavior = kith_system_behavior((kith_arcade_system)system);
        KITH_EACH_ARCADE (sim, entity)
            if (!kith_view(sim, entity, behavior, NULL))
                KITH_TRY(kith_attach(sim, entity, behavior));
    }
    return KITH_OK;
}

kith_status kith_add_arcade_system(kith_sim *sim, kith_arcade_system system)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_add_arcade_system");
    if (!arcade) return KITH_ERROR_MISUSE;
    if ((unsigned)system > KITH_ARCADE_COLLISION)
        return KITH_MISUSE(sim, "there is no 2D system number %d", (int)system);
    KITH_TRY(kith_prepare_arcade_systems(arcade, 1U << system));
    KITH_TRY(kith_attach_arcade_systems(sim, 1U << system));
    arcade->own.systems |= 1U << system;
    return KITH_OK;
}

char *kith_normalize_tag(kith_arena *arena, const char *tag)
{
    static const char blanks[] = " \t\r\n";
    tag += strspn(tag, blanks);
    size_t length = strlen(tag);
    while (length > 0 && strchr(blanks, tag[length - 1])) length--;
    char *tidy = kith_arena_substring(arena, tag, length);
    for (size_t i = 0; tidy && i < length; i++) {
        // In UTF-8, Latin-1's capitals lie as far below their small letters as ASCII's do.
        unsigned char byte = (unsigned char)tidy[i];
        bool accented =
            i > 0 && tidy[i - 1] == '\xc3' && byte >= 0x80 && byte <= 0x9e && byte != 0x97;
        if ((byte >= 'A' && byte <= 'Z') || accented) tidy[i] = (char)(byte + 'a' - 'A');
    }
    return tidy;
}

// False on failure, which has been reported. The query lasts until the next search or spawn.
static bool query_for_tag(kith_sim *sim, const char *tag, kith_query *query)
{
    kith_arcade *arcade = kith_require_arcade(sim, "a search by 2D tag");
    if (!arcade) return false;
    if (!arcade->building) arcade->building = kith_arena_create(kith_sim_allocator(sim));
    if (arcade->building && arcade->building_depth == 0) kith_arena_reset(arcade->building);
    query->tag = arcade->building ? kith_normalize_tag(arcade->building, tag) : NULL;
    if (!query->tag) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
    return query->tag != NULL;
}

int kith_arcade_find_all(kith_sim *sim, const char *tag, kith_entity *entities, int capacity)
{
    kith_query query = {0};
    return query_for_tag(sim, tag, &query) ? kith_find_all(sim, &query, entities, capacity) : 0;
}

kith_entity kith_arcade_first(kith_sim *sim, const char *tag)
{
    kith_query query = {0};
    return query_for_tag(sim, tag, &query) ? kith_first(sim, &query) : KITH_NONE;
}

typedef struct queued {
    int32_t layer, z;
    kith_entity entity;
} queued;

static int compare_queued(const void *first, const void *second)
{
    const queued *a = first;
    const queued *b = second;
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    if (a->z != b->z) return a->z < b->z ? -1 : 1;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

int kith_arcade_draw_order(kith_sim *sim, kith_entity *entities, int capacity)
{
    kith_arcade *arcade = kith_arcade_of(sim);
    queued *queue =
        arcade ? KITH_RESIZE_BUFFER(&arcade->sorted, queued, kith_entity_count(sim)) : NULL;
    if (!queue) return 0;
    int count = 0;
    kith_ArcadeView view;
    KITH_EACH_ARCADE (sim, entity)
        if (kith_Arcade_of(sim, entity, &view) && kith_Arcade_render_visible(view))
            queue[count++] = (queued){(int32_t)kith_Arcade_render_layer(view),
                                      kith_Arcade_z_index(view), entity};
    qsort(queue, (size_t)count, sizeof *queue, compare_queued);
    for (int i = 0; i < count && i < capacity; i++) entities[i] = queue[i].entity;
    return count;
}
