// ID domains.
#include "arcade/arcade.h"

#include "core/base/text.h"
#include "core/registry/inheritance.h"

#include <stdlib.h>

static const kith_domain *find_domain(const kith_arcade_scene *scene, const char *name)
{
    for (int i = 0; i < scene->domains.count; i++)
        if (kith_streq(scene->domains.items[i].name, name)) return &scene->domains.items[i];
    return NULL;
}

kith_status kith_add_scene_domain(kith_arcade *arcade, kith_arcade_scene *scene, kith_domain domain,
                                  const kith_origin *origin)
{
    kith_report *report = kith_sim_report(arcade->sim);
    if (find_domain(&arcade->own, domain.name) ||
        find_domain(scene == &arcade->own ? arcade->scene : scene, domain.name))
        return KITH_FAIL(report, KITH_ERROR_DUPLICATE, origin, "domain \"%s\" is there twice",
                         domain.name);
    if (KITH_PUSH(kith_sim_allocator(arcade->sim), &scene->domains, domain)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(report);
}

kith_status kith_add_domain(kith_sim *sim, const char *name, int32_t low, int32_t high)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_add_domain");
    if (!arcade) return KITH_ERROR_MISUSE;
    if (low < 0 || high < low)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                         "domain \"%s\": %d to %d is not a range of numbers from 0 up", name, low,
                         high);
    kith_domain domain = {kith_arena_string(kith_sim_arena(sim), name), low, high};
    if (!domain.name) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    return kith_add_scene_domain(arcade, &arcade->own, domain, NULL);
}

// Null if there is none, which has been reported.
static const kith_domain *require_domain(kith_sim *sim, const char *name)
{
    const kith_arcade *arcade = kith_require_arcade(sim, "an ID domain");
    if (!arcade) return NULL;
    const kith_domain *domain = find_domain(arcade->scene, name);
    if (!domain) domain = find_domain(&arcade->own, name);
    if (!domain) (void)KITH_MISUSE(sim, "there is no ID domain \"%s\"", name);
    return domain;
}

typedef struct member {
    kith_entity entity;
    int32_t number;
    bool alive, tracked;
} member;

typedef struct membership {
    const kith_domain *domain; // null on failure, which has been reported
    member *members;
    int count;
} membership;

static membership list_members(kith_sim *sim, const char *name)
{
    membership all = {require_domain(sim, name), NULL, 0};
    if (!all.domain) return all;
    all.members = KITH_RESIZE_BUFFER(&kith_arcade_of(sim)->sorted, member, kith_entity_count(sim));
    if (!all.members) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
        return (membership){0};
    }
    kith_ArcadeView view;
    KITH_EACH_ARCADE (sim, entity) {
        if (!kith_Arcade_of(sim, entity, &view)) continue;
        int32_t number = kith_Arcade_id(view);
        if (number >= all.domain->low && number <= all.domain->high)
            all.members[all.count++] =
                (member){entity, number, kith_Arcade_life(view).alive, false};
    }
    return all;
}

int kith_domain_entities(kith_sim *sim, const char *domain, kith_entity *entities, int capacity)
{
    membership all = list_members(sim, domain);
    for (int i = 0; i < all.count && i < capacity; i++) entities[i] = all.members[i].entity;
    return all.count;
}

// -1 unless its entities are 2D ones.
static int id_field(const kith_archetype *archetype)
{
    const kith_composition *composition = kith_summarize_archetype(archetype).composition;
    for (int i = 0; i < composition->part_count; i++)
        if (kith_descends_from(composition->parts[i], &kith_Arcade_behavior))
            return kith_composition_field(composition, "id");
    return -1;
}

// `taken` has a flag for each of `count` numbers, from `low` up.
static void mark_taken(const kith_sim *sim, const kith_archetype *archetype, int32_t low,
                       bool *taken, uint32_t count)
{
    int field = id_field(archetype);
    int rows = field < 0 ? 0 : kith_row_count(sim, archetype);
    for (int first = 0; first < rows; first += KITH_ROWS_IN_PAGE) {
        size_t stride;
        const char *cell =
            kith_read_page(sim, archetype, first / KITH_ROWS_IN_PAGE, field, &stride);
        for (int row = first; row < rows && row < first + KITH_ROWS_IN_PAGE;
             row++, cell += stride) {
            uint32_t place = *(const uint32_t *)(const void *)cell - (uint32_t)low;
            if (place < count && kith_entity_in_row(sim, archetype, row)) taken[place] = true;
        }
    }
}

// Any write may change an `id`, so the columns are read afresh, and no index is kept.
int32_t kith_domain_allocate(kith_sim *sim, const char *domain)
{
    const kith_domain *range = require_domain(sim, domain);
    if (!range) return -1;
    // Of the first n + 1 numbers, n entities must leave one free.
    int last = range->high - range->low;
    if (last > kith_entity_count(sim)) last = kith_entity_count(sim);
    uint32_t count = (uint32_t)last + 1;
    bool *taken = KITH_RESIZE_BUFFER(&kith_arcade_of(sim)->sorted, bool, count);
    if (!taken) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
        return -1;
    }
    memset(taken, false, count);
    for (int i = 0; kith_archetype_at(sim, i); i++)
        mark_taken(sim, kith_archetype_at(sim, i), range->low, taken, count);
    const bool *vacant = memchr(taken, false, count);
    return vacant ? range->low + (int32_t)(vacant - taken) : -1;
}

static int compare_numbers(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_entities(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

// In members that are sorted by number. False if none that is alive and untracked has `number`.
static bool track(const membership *all, int32_t number)
{
    member *one = bsearch(&(member){.number = number}, all->members, (size_t)all->count,
                          sizeof *all->members, compare_numbers);
    if (!one) return false;
    while (one > all->members && one[-1].number == number) one--;
    bool any = false;
    for (; one < all->members + all->count && one->number == number; one++)
        if (one->alive && !one->tracked) any = one->tracked = true;
    return any;
}

int kith_domain_compact(kith_sim *sim, const char *domain, int32_t *tracked, int count)
{
    membership all = list_members(sim, domain);
    if (!all.domain) return count;
    qsort(all.members, (size_t)all.count, sizeof *all.members, compare_numbers);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (track(&all, tracked[i])) tracked[kept++] = tracked[i];
    qsort(all.members, (size_t)all.count, sizeof *all.members, compare_entities);

    // A `destroy` hook may search too, so the list is taken out of the shared room meanwhile.
    kith_arcade *arcade = kith_arcade_of(sim);
    kith_buffer held = arcade->sorted;
    arcade->sorted = (kith_buffer){.allocator = held.allocator};
    for (int i = 0; i < all.count; i++)
        if (!all.members[i].tracked) kith_despawn(sim, all.members[i].entity);
    kith_buffer_free(&arcade->sorted);
    arcade->sorted = held;
    return kept;
}
