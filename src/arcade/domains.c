// ID domains.
#include "arcade/arcade.h"

#include "core/base/text.h"

#include <stdlib.h>

static const kith_domain *find_domain(const kith_arcade *arcade, const char *name)
{
    for (int i = 0; i < arcade->domains.count; i++)
        if (kith_streq(arcade->domains.items[i].name, name)) return &arcade->domains.items[i];
    return NULL;
}

kith_status kith_add_domain(kith_sim *sim, const char *name, int32_t low, int32_t high)
{
    kith_arcade *arcade = kith_require_arcade(sim, "kith_add_domain");
    if (!arcade) return KITH_ERROR_MISUSE;
    if (low < 0 || high < low)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                         "domain \"%s\": %d to %d is not a range of numbers from 0 up", name, low,
                         high);
    if (find_domain(arcade, name))
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_DUPLICATE, NULL,
                         "domain \"%s\" is there twice", name);
    kith_domain domain = {kith_arena_string(kith_sim_arena(sim), name), low, high};
    if (domain.name && KITH_PUSH(kith_sim_allocator(sim), &arcade->domains, domain)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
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
    kith_arcade *arcade = kith_require_arcade(sim, "an ID domain");
    if (!arcade) return (membership){0};
    membership all = {find_domain(arcade, name),
                      KITH_RESIZE_BUFFER(&arcade->sorted, member, kith_entity_count(sim)), 0};
    if (!all.domain) (void)KITH_MISUSE(sim, "there is no ID domain \"%s\"", name);
    if (!all.members) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
    if (!all.domain || !all.members) return (membership){0};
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

static int compare_numbers(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

int32_t kith_domain_allocate(kith_sim *sim, const char *domain)
{
    membership all = list_members(sim, domain);
    if (!all.domain) return -1;
    qsort(all.members, (size_t)all.count, sizeof *all.members, compare_numbers);
    int64_t lowest = all.domain->low;
    for (int i = 0; i < all.count; i++) lowest += all.members[i].number == lowest;
    return lowest <= all.domain->high ? (int32_t)lowest : -1;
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
