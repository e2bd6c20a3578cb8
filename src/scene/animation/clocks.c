// Steps every `Animator`. In most steps most of them only add to `time`, which is done a page at a
// time. The others are then stepped one by one, in insertion order, so that their events have one.
#include "scene/animation/animation.h"

#include <kith/animation.h>

#include <math.h>
#include <stdlib.h>

static bool find_archetypes(kith_animation *animation)
{
    kith_clocks *clocks = &animation->clocks;
    const kith_archetype *archetype;
    for (; (archetype = kith_archetype_at(animation->sim, clocks->archetypes_seen));
         clocks->archetypes_seen++) {
        kith_animated_archetype found = {.layout = *kith_pose_layout_of(animation, archetype)};
        if (found.layout.fields[KITH_POSE_TIME] >= 0 &&
            !KITH_PUSH(kith_sim_allocator(animation->sim), &clocks->archetypes, found))
            return false;
    }
    return true;
}

static bool is_playing(const kith_sim *sim, kith_entity entity, kith_entity first_new)
{
    return entity != KITH_NONE && entity < first_new &&
           *(const bool *)kith_stored_field(sim, entity, KITH_FIELD_ENABLED);
}

#define CELL(field) kith_stored_field(animation->sim, entity, layout->fields[KITH_POSE_##field])

// A limit of zero leaves the entity to kith_advance_animator in every step.
static void set_clock(kith_animation *animation, const kith_pose_layout *layout, kith_entity entity,
                      kith_clock_page *page, int row)
{
    const char *name = kith_cell_str(CELL(CLIP));
    if (((const kith_FadingClipList *)CELL(FADING))->count > 0 ||
        *kith_cell_str(CELL(LAYER_CLIP))) {
        page->limit[row] = 0;
        return;
    }
    if (!*name) return;
    kith_subject subject = kith_subject_of(animation, kith_node_of(animation->scene, entity));
    const kith_clip *clip = kith_find_clip(&subject, name);
    float step = kith_step_seconds(animation->sim) * *(const float *)CELL(SPEED);
    page->step[row] = step;
    if (clip && *(const bool *)CELL(LOOP))
        page->period[row] = page->limit[row] = clip->seconds;
    else
        page->limit[row] = clip && step >= 0 ? clip->seconds - step : 0;
}

static void set_clocks(kith_animation *animation, const kith_pose_layout *layout, int first,
                       int count, kith_clock_page *page)
{
    kith_entity first_new = kith_first_new_entity(animation->sim);
    bool computed = page->stamp == 0;
    page->still = true;
    for (int row = 0; row < count; row++) {
        // Adding minus zero changes no number.
        page->step[row] = -0.0F;
        page->period[row] = page->limit[row] = INFINITY;
        kith_entity entity = kith_entity_in_row(animation->sim, layout->archetype, first + row);
        if (entity >= first_new) page->stamp = 0;
        if (!is_playing(animation->sim, entity, first_new)) continue;
        if (computed)
            page->limit[row] = 0;
        else
            set_clock(animation, layout, entity, page, row);
        page->still &= isinf(page->limit[row]) != 0;
    }
}

// Moves on the times that stay within their limits, and flags the others. True if there are any.
static bool add_to_times(const kith_clock_page *restrict page, float *restrict times, int count,
                         int *restrict busy)
{
    int any = 0;
    for (int row = 0; row < count; row++) {
        float before = times[row], period = page->period[row];
        float time = before + page->step[row];
        time -= time >= period ? period : 0; // exact, as the remainder is
        int within = (time >= 0) & (time < page->limit[row]);
        times[row] = within ? time : before;
        any |= busy[row] = !within;
    }
    return any;
}

static void run_page(kith_animation *animation, const kith_animated_archetype *animated, int number,
                     int count)
{
    kith_sim *sim = animation->sim;
    const kith_pose_layout *layout = &animated->layout;
    kith_clock_page *page = &animated->pages.items[number];
    const int fields[] = {layout->fields[KITH_POSE_CLIP], layout->fields[KITH_POSE_SPEED],
                          layout->fields[KITH_POSE_LOOP], layout->fields[KITH_POSE_FADING],
                          layout->fields[KITH_POSE_LAYER_CLIP]};
    uint64_t stamp = kith_page_stamp(sim, layout->archetype, number, fields, KITH_COUNT_OF(fields));
    int first = number * KITH_ROWS_IN_PAGE;
    if (stamp == 0 || stamp != page->stamp) {
        page->stamp = stamp;
        set_clocks(animation, layout, first, count, page);
    }
    if (page->still) return;

    int busy[KITH_ROWS_IN_PAGE];
    float *times = kith_edit_page(sim, layout->archetype, number, layout->fields[KITH_POSE_TIME]);
    if (times && !add_to_times(page, times, count, busy)) return;
    kith_clocks *clocks = &animation->clocks;
    for (int row = 0; row < count; row++) {
        if (times && !busy[row]) continue;
        kith_entity entity = kith_entity_in_row(sim, layout->archetype, first + row);
        if (is_playing(sim, entity, kith_first_new_entity(sim)))
            clocks->busy.items[clocks->busy.count++] = entity;
    }
}

static bool run_archetype(kith_animation *animation, kith_animated_archetype *animated, int *total)
{
    const kith_allocator *allocator = kith_sim_allocator(animation->sim);
    int rows = kith_row_count(animation->sim, animated->layout.archetype);
    int pages = (rows + KITH_ROWS_IN_PAGE - 1) / KITH_ROWS_IN_PAGE;
    // Room for all to be busy, so that the step in which many clips end allocates nothing.
    *total += rows;
    if (!KITH_RESERVE(allocator, &animated->pages, pages) ||
        !KITH_RESERVE(allocator, &animation->clocks.busy, *total))
        return false;
    while (animated->pages.count < pages) animated->pages.items[animated->pages.count++].stamp = 0;
    for (int i = 0; i < pages; i++, rows -= KITH_ROWS_IN_PAGE)
        run_page(animation, animated, i, rows < KITH_ROWS_IN_PAGE ? rows : KITH_ROWS_IN_PAGE);
    return true;
}

void kith_run_clocks(void *user, kith_sim *sim)
{
    kith_animation *animation = user;
    kith_clocks *clocks = &animation->clocks;
    clocks->busy.count = 0;
    bool room = find_archetypes(animation);
    for (int i = 0, rows = 0; room && i < clocks->archetypes.count; i++)
        room = run_archetype(animation, &clocks->archetypes.items[i], &rows);
    if (!room) kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));

    if (clocks->busy.count > 1)
        qsort(clocks->busy.items, (size_t)clocks->busy.count, sizeof(kith_entity),
              kith_compare_entities);
    for (int i = 0; i < clocks->busy.count; i++) kith_advance_animator(sim, clocks->busy.items[i]);
    clocks->played_step = kith_step_count(sim) + 1;
    clocks->played_below = kith_first_new_entity(sim);
}

bool kith_has_played(const kith_animation *animation, kith_entity entity)
{
    if (animation->clocks.in_replica) return true;
    return animation->clocks.played_step == kith_step_count(animation->sim) &&
           is_playing(animation->sim, entity, animation->clocks.played_below);
}

void kith_free_clocks(kith_animation *animation)
{
    const kith_allocator *allocator = kith_sim_allocator(animation->sim);
    kith_clocks *clocks = &animation->clocks;
    for (int i = 0; i < clocks->archetypes.count; i++)
        kith_free(allocator, clocks->archetypes.items[i].pages.items);
    kith_free(allocator, clocks->archetypes.items);
    kith_free(allocator, clocks->busy.items);
    *clocks = (kith_clocks){0};
}
