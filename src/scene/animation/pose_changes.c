// Finds the nodes whose `Animator`, `Socket` or `Scaled` has changed. No write to those fields
// tells the scene, so it compares hashes of them when it is asked where something is.
#include "scene/animation/animation.h"
#include "scene/graph/nodes.h"

#include <kith/animation.h>

static uint64_t hash_fades(const kith_FadingClipList *fading, uint64_t hash)
{
    for (int i = 0; i < fading->count; i++) {
        const kith_FadingClip *old = &fading->items[i];
        const float numbers[] = {old->time, old->loop, old->seconds, old->left};
        hash = kith_hash_bytes(numbers, sizeof numbers,
                               kith_hash_text(kith_cell_str(&old->clip), hash));
    }
    return hash;
}

uint64_t kith_hash_pose_cell(kith_pose_field field, const void *cell, uint64_t hash)
{
    const kith_str_list *names = cell;
    switch (field) {
    case KITH_POSE_CLIP:
    case KITH_POSE_LAYER_CLIP:
    case KITH_POSE_SOCKET: return kith_hash_text(kith_cell_str(cell), hash);
    case KITH_POSE_TIME:
    case KITH_POSE_LAYER_TIME:
    case KITH_POSE_LAYER_WEIGHT: return kith_hash_bytes(cell, sizeof(float), hash);
    case KITH_POSE_LOOP:
    case KITH_POSE_LAYER_LOOP: return kith_hash_bytes(cell, sizeof(bool), hash);
    case KITH_POSE_SCALE: return kith_hash_bytes(cell, sizeof(kith_vec3), hash);
    case KITH_POSE_FADING: return hash_fades(cell, hash);
    case KITH_POSE_LAYER_BONES:
        for (int i = 0; i < names->count; i++)
            hash = kith_hash_text(kith_cell_str(&names->items[i]), hash);
        return hash;
    case KITH_POSE_SPEED:
    case KITH_POSE_LAYER_SPEED:
    case KITH_POSE_FIELD_COUNT: break;
    }
    return hash;
}

// Marks the node if its fields have changed, and says so. It asks any getters, which leaves their
// answers for kith_pose_cell.
static bool compare(kith_animation *animation, int node)
{
    kith_scene *scene = animation->scene;
    if (node == KITH_NO_NODE || !(scene->nodes.items[node].flags & KITH_NODE_POSED)) return false;
    kith_entity entity = scene->nodes.items[node].entity;
    kith_pose_layout layout =
        *kith_pose_layout_of(animation, kith_archetype_of(animation->sim, entity));
    uint64_t fingerprint = layout.any;
    for (int i = 0; layout.any && i < KITH_POSE_FIELD_COUNT; i++)
        if (layout.fields[i] >= 0)
            fingerprint = kith_hash_pose_cell(
                (kith_pose_field)i, kith_get_field(animation->sim, entity, layout.fields[i]),
                fingerprint);
    // Another entity can move a bone of the level, with no change to this node or above it.
    kith_mat4 bone;
    animation->nodes.items[node].follows_level =
        layout.fields[KITH_POSE_SOCKET] >= 0 && kith_find_level_socket(animation, node, &bone);
    if (animation->nodes.items[node].follows_level)
        fingerprint = kith_hash_bytes(&bone, sizeof bone, fingerprint);
    bool changed = fingerprint != animation->nodes.items[node].fingerprint;
    if (changed) kith_node_mark(scene, node);
    animation->nodes.items[node].fingerprint = fingerprint;
    if (!layout.any) scene->nodes.items[node].flags &= (uint16_t)~KITH_NODE_POSED;
    return changed;
}

void kith_recheck_pose(kith_animation *animation, int node)
{
    if (animation->nodes.items[node].listed) return;
    animation->nodes.items[node].listed = true;
    animation->recheck.items[animation->recheck.count++] = node;
}

// A rollback may undo the change, and leave the page as it was when it was last compared.
void kith_compare_pose(kith_animation *animation, int node)
{
    if (compare(animation, node)) kith_recheck_pose(animation, node);
}

static uint64_t page_stamp(kith_sim *sim, const kith_pose_layout *layout, int page)
{
    int fields[KITH_POSE_FIELD_COUNT], count = 0;
    for (int i = 0; i < KITH_POSE_FIELD_COUNT; i++)
        if (layout->fields[i] >= 0 && i != KITH_POSE_SPEED && i != KITH_POSE_LAYER_SPEED)
            fields[count++] = layout->fields[i];
    return kith_page_stamp(sim, layout->archetype, page, fields, count);
}

// An entity that has left the page may have lost the behaviors, so it is compared too.
static void compare_page(kith_animation *animation, const kith_posed_archetype *posed, int number,
                         int count)
{
    kith_pose_page *page = &posed->pages.items[number];
    uint64_t stamp = count > 0 ? page_stamp(animation->sim, &posed->layout, number) : 1;
    if (stamp != 0 && stamp == page->stamp && count == page->count) return;
    for (int row = 0; row < count || row < page->count; row++) {
        kith_entity old = page->entities[row], now = KITH_NONE;
        if (row < count)
            now = kith_entity_in_row(animation->sim, posed->layout.archetype,
                                     number * KITH_ROWS_IN_PAGE + row);
        page->entities[row] = now;
        if (old != now) compare(animation, kith_node_of(animation->scene, old));
        compare(animation, kith_node_of(animation->scene, now));
    }
    page->stamp = stamp;
    page->count = count;
}

// Adds the archetype's rows to `*total`. False without memory.
static bool compare_pages(kith_animation *animation, kith_posed_archetype *posed, int *total)
{
    int left = kith_row_count(animation->sim, posed->layout.archetype);
    *total += left;
    for (int page = 0; left > 0 || page < posed->pages.count; page++) {
        if (page == posed->pages.count &&
            !KITH_PUSH(kith_sim_allocator(animation->sim), &posed->pages, (kith_pose_page){0}))
            return false;
        int count = left < KITH_ROWS_IN_PAGE ? left : KITH_ROWS_IN_PAGE;
        compare_page(animation, posed, page, count);
        left -= count;
    }
    return true;
}

static bool find_archetypes(kith_animation *animation)
{
    for (const kith_archetype *archetype;
         (archetype = kith_archetype_at(animation->sim, animation->archetypes_seen)) != NULL;
         animation->archetypes_seen++) {
        kith_posed_archetype found = {.layout = *kith_pose_layout_of(animation, archetype)};
        if (found.layout.any &&
            !KITH_PUSH(kith_sim_allocator(animation->sim), &animation->posed, found))
            return false;
    }
    return true;
}

static void recheck_nodes(kith_animation *animation)
{
    kith_node_list *list = &animation->recheck;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        int node = list->items[i];
        animation->nodes.items[node].follows_level = false;
        if (node < animation->scene->nodes.count) compare(animation, node);
    }
    for (int i = 0; i < list->count; i++) {
        kith_node_animation *state = &animation->nodes.items[list->items[i]];
        state->listed = state->follows_level;
        if (state->listed) list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void kith_compare_poses(kith_animation *animation)
{
    int rows = 0;
    bool room = find_archetypes(animation);
    for (int i = 0; room && i < animation->posed.count; i++)
        room = compare_pages(animation, &animation->posed.items[i], &rows);
    if (!room) {
        for (int node = 0; node < animation->scene->nodes.count; node++)
            kith_compare_pose(animation, node);
        return;
    }
    recheck_nodes(animation);
    if (rows == 0) animation->scene->poser = NULL;
}

void kith_free_pose_pages(kith_animation *animation)
{
    const kith_allocator *allocator = kith_sim_allocator(animation->sim);
    for (int i = 0; i < animation->posed.count; i++)
        kith_free(allocator, animation->posed.items[i].pages.items);
    animation->posed.count = animation->archetypes_seen = 0;
}
