// The inspector's list of entities: a tree, or the matches of a search.
#include "app/editor/widgets.h"

#include "core/base/text.h"
#include "core/sim/plugin.h"
#include "scene/graph/nodes.h"

#include <kith/query.h>

typedef struct listing {
    kith_app *app;
    kith_rect rect;
    int rows;
} listing;

// Its `displayName`, its node's name or its 2D name; else empty.
static const char *own_name(kith_sim *sim, kith_entity entity)
{
    static const char *const fields[] = {"displayName", "nodeName", "name"};
    for (int i = 0; i < KITH_COUNT_OF(fields); i++) {
        const char *name = kith_text_field(sim, entity, fields[i]);
        if (name && *name) return name;
    }
    return "";
}

static bool mentions(const char *text, const char *part)
{
    for (; *text; text++)
        if (SDL_strncasecmp(text, part, strlen(part)) == 0) return true;
    return false;
}

static bool matches(kith_sim *sim, kith_entity entity, const char *search)
{
    kith_str_list tags = kith_tags(sim, entity);
    for (int i = 0; i < tags.count; i++)
        if (mentions(tags.items[i], search)) return true;
    return mentions(kith_entity_name(sim, entity), search) ||
           mentions(own_name(sim, entity), search) ||
           mentions(kith_entity_id(sim, entity).text, search);
}

static int folded_at(const kith_inspector *inspector, kith_entity entity)
{
    for (int i = 0; i < inspector->folded.count; i++)
        if (inspector->folded.items[i] == entity) return i;
    return -1;
}

static void draw_fold(kith_app *app, kith_entity entity, kith_vec2 at)
{
    kith_inspector *inspector = &app->inspector;
    int folded = folded_at(inspector, entity);
    const kith_vec2 shut[] = {{at.x + 3, at.y + 5}, {at.x + 10, at.y + 10}, {at.x + 3, at.y + 15}};
    const kith_vec2 open[] = {{at.x + 1, at.y + 7}, {at.x + 11, at.y + 7}, {at.x + 6, at.y + 14}};
    kith_fill_polygon(&app->canvas, folded >= 0 ? shut : open, 3, KITH_FAINT_INK);
    if (!kith_take_click(app, (kith_rect){at.x - 4, at.y, 18, KITH_ROW})) return;
    if (folded >= 0)
        inspector->folded.items[folded] = inspector->folded.items[--inspector->folded.count];
    else
        app->canvas.failed |= !KITH_PUSH(&app->allocator, &inspector->folded, entity);
}

static void add_row(listing *list, kith_entity entity, int depth)
{
    kith_app *app = list->app;
    kith_sim *sim = app->def.sim;
    kith_rect row = {list->rect.x,
                     list->rect.y + (float)list->rows++ * KITH_ROW - app->inspector.tree_scroll,
                     list->rect.width, KITH_ROW};
    if (row.y + KITH_ROW < list->rect.y || row.y > list->rect.y + list->rect.height) return;
    if (entity == app->inspector.selected) kith_fill_rect(&app->canvas, row, 0, 0x3a4c74ff);
    kith_vec2 at = {row.x + 6 + 14 * (float)(depth < 8 ? depth : 8), row.y};
    if (!*app->inspector.search && kith_find_child(sim, entity, NULL)) draw_fold(app, entity, at);
    const char *name = own_name(sim, entity);
    at.x += 16;
    at.x += kith_label(app, at, kith_enabled(sim, entity) ? KITH_INK : KITH_FAINT_INK,
                       *name ? name : kith_entity_name(sim, entity));
    kith_label(app, (kith_vec2){at.x + 8, at.y}, KITH_FAINT_INK, kith_entity_id(sim, entity).text);
    if (kith_take_click(app, row)) kith_app_select(app, entity);
}

// Depth first, without the stack.
static void add_family(listing *list, kith_entity root)
{
    const kith_scene *scene = kith_scene_of(list->app->def.sim);
    int top = kith_node_of(scene, root);
    add_row(list, root, 0);
    if (top == KITH_NO_NODE || folded_at(&list->app->inspector, root) >= 0) return;
    const kith_scene_node *nodes = scene->nodes.items;
    int depth = 1;
    for (int node = nodes[top].first_child; node != KITH_NO_NODE;) {
        bool child = nodes[node].flags & KITH_NODE_PARENTED;
        if (child) add_row(list, nodes[node].entity, depth);
        if (child && nodes[node].first_child != KITH_NO_NODE &&
            folded_at(&list->app->inspector, nodes[node].entity) < 0) {
            node = nodes[node].first_child;
            depth++;
            continue;
        }
        for (; node != top && nodes[node].next == KITH_NO_NODE; depth--) node = nodes[node].parent;
        node = node == top ? KITH_NO_NODE : nodes[node].next;
    }
}

void kith_draw_entity_tree(kith_app *app, kith_rect rect)
{
    kith_sim *sim = app->def.sim;
    const char *search = app->inspector.search;
    listing list = {app, rect, 0};
    kith_canvas_push(&app->canvas);
    kith_canvas_clip(&app->canvas, rect);
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        if (*search && matches(sim, entity, search)) add_row(&list, entity, 0);
        if (!*search && !kith_parent(sim, entity)) add_family(&list, entity);
    }
    kith_scroll(app, rect, list.rows, &app->inspector.tree_scroll);
    kith_canvas_pop(&app->canvas);
}
