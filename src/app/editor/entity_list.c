// The list of entities: a tree, or the matches of a search.
#include "app/editor/editor.h"

#include "scene/graph/nodes.h"

#include <kith/query.h>

#include <stdio.h>

// Listing walks every entity, so a large world is listed less often: this many for each frame.
enum { ENTITIES_PER_FRAME = 2000, DEEPEST_INDENT = 8 };

// Its `displayName`, its node's name or its 2D name; else its class's.
static const char *name_of(kith_sim *sim, kith_entity entity)
{
    static const char *const fields[] = {"displayName", "nodeName", "name"};
    for (int i = 0; i < KITH_COUNT_OF(fields); i++) {
        const char *name = kith_text_field(sim, entity, fields[i]);
        if (name && *name) return name;
    }
    return kith_entity_name(sim, entity);
}

static bool mentions(const char *text, const char *part)
{
    int first = SDL_tolower((unsigned char)*part);
    for (; *text; text++)
        if ((*text | 32) == (char)(first | 32) && SDL_strncasecmp(text, part, strlen(part)) == 0)
            return true;
    return false;
}

static bool matches(kith_sim *sim, kith_entity entity, const char *search)
{
    kith_str_list tags = kith_tags(sim, entity);
    for (int i = 0; i < tags.count; i++)
        if (mentions(tags.items[i], search)) return true;
    return mentions(kith_entity_name(sim, entity), search) ||
           mentions(name_of(sim, entity), search) ||
           mentions(kith_entity_id(sim, entity).text, search);
}

static int folded_at(const kith_entity_list *list, kith_entity entity)
{
    for (int i = 0; i < list->folded.count; i++)
        if (list->folded.items[i] == entity) return i;
    return -1;
}

static void add_row(kith_editor *editor, kith_entity_row row)
{
    editor->app->canvas.failed |= !KITH_PUSH(&editor->app->allocator, &editor->list.rows, row);
}

// Depth first, without the stack.
static void add_family(kith_editor *editor, kith_entity root)
{
    kith_sim *sim = kith_editor_sim(editor);
    const kith_scene *scene = kith_scene_of(sim);
    int top = kith_node_of(scene, root);
    if (top == KITH_NO_NODE) {
        add_row(editor, (kith_entity_row){.entity = root});
        return;
    }
    const kith_scene_node *nodes = scene->nodes.items;
    for (int node = top, depth = 0; node != KITH_NO_NODE;) {
        kith_entity entity = nodes[node].entity;
        bool listed = node == top || nodes[node].flags & KITH_NODE_PARENTED;
        bool has_children =
            listed && nodes[node].first_child != KITH_NO_NODE && kith_find_child(sim, entity, NULL);
        if (listed) add_row(editor, (kith_entity_row){entity, depth, has_children});
        if (has_children && folded_at(&editor->list, entity) < 0) {
            node = nodes[node].first_child;
            depth++;
            continue;
        }
        for (; node != top && nodes[node].next == KITH_NO_NODE; depth--) node = nodes[node].parent;
        node = node == top ? KITH_NO_NODE : nodes[node].next;
    }
}

static void make_rows(kith_editor *editor)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_entity_list *list = &editor->list;
    list->rows.count = 0;
    list->frames_left = 1 + kith_entity_count(sim) / ENTITIES_PER_FRAME;
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        if (*list->search && matches(sim, entity, list->search))
            add_row(editor, (kith_entity_row){.entity = entity});
        if (!*list->search && !kith_parent(sim, entity)) add_family(editor, entity);
    }
}

static void toggle_fold(kith_editor *editor, kith_entity entity)
{
    kith_entity_list *list = &editor->list;
    int at = folded_at(list, entity);
    if (at >= 0)
        list->folded.items[at] = list->folded.items[--list->folded.count];
    else
        editor->app->canvas.failed |= !KITH_PUSH(&editor->app->allocator, &list->folded, entity);
    list->frames_left = 0;
}

static void show_row(void *user, int index)
{
    kith_editor *editor = user;
    kith_sim *sim = kith_editor_sim(editor);
    kith_entity_row row = editor->list.rows.items[index];
    if (!kith_alive(sim, row.entity)) {
        kith_ui_text(KITH_UI_FAINT, "");
        return;
    }
    kith_id id = kith_entity_id(sim, row.entity);
    const char *name = name_of(sim, row.entity);
    bool was_open = folded_at(&editor->list, row.entity) < 0, open = was_open;
    kith_ui_push_scope(id.text);
    if (kith_ui_tree_row(name, id.text, row.depth < DEEPEST_INDENT ? row.depth : DEEPEST_INDENT,
                         row.has_children ? &open : NULL,
                         row.entity == editor->app->inspector.selected,
                         !kith_enabled(sim, row.entity)))
        kith_app_select(editor->app, row.entity);
    kith_ui_drag_source(row.entity, name);
    kith_entity child;
    if (kith_ui_drop_target(&child))
        kith_editor_run(editor, KITH_COMMAND_REPARENT,
                        (kith_operands){child, .parent = row.entity});
    kith_ui_pop_scope();
    if (open != was_open) toggle_fold(editor, row.entity);
}

void kith_show_entity_list(kith_editor *editor)
{
    kith_entity_list *list = &editor->list;
    kith_ui_share_line(1, 0);
    const char *hint = kith_editor_format(editor, "Search %d entities",
                                          kith_entity_count(kith_editor_sim(editor)));
    const char *typed = kith_ui_input("##search", list->search, hint, true);
    if (typed) snprintf(list->search, sizeof list->search, "%s", typed);
    if (typed || list->frames_left <= 0) make_rows(editor);
    kith_ui_begin_scroll("##rows", 0);
    kith_ui_rows(list->rows.count, show_row, editor);
    kith_ui_end_scroll();
}
