#include "core/registry/class_copy.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/reflect/located_value.h"

static bool own_optional_text(kith_arena *arena, const char **text)
{
    return !*text || (*text = kith_arena_string(arena, *text)) != NULL;
}

static bool own_mesh(kith_arena *arena, kith_mesh_def *mesh)
{
    if (mesh->standard &&
        !(mesh->standard = kith_arena_copy(arena, mesh->standard, sizeof *mesh->standard)))
        return false;
    if (mesh->pbr && !(mesh->pbr = kith_arena_copy(arena, mesh->pbr, sizeof *mesh->pbr)))
        return false;
    return own_optional_text(arena, &mesh->source) &&
           kith_value_copy(arena, &mesh->params, &mesh->params);
}

bool kith_class_copy(kith_arena *arena, const kith_class *source, kith_class *copy)
{
    *copy = *source;
    copy->behaviors = kith_arena_copy(arena, source->behaviors,
                                      (size_t)source->behavior_count * sizeof(kith_behavior *));
    kith_action_def *actions =
        kith_arena_copy(arena, source->actions, (size_t)source->action_count * sizeof *actions);
    copy->actions = actions;
    if (!copy->behaviors || !actions) return false;
    for (int i = 0; i < source->action_count; i++)
        if (!own_optional_text(arena, &actions[i].name) ||
            !own_optional_text(arena, &actions[i].label))
            return false;
    return own_optional_text(arena, &copy->name) && own_mesh(arena, &copy->mesh) &&
           own_optional_text(arena, &copy->model) && kith_own_located(arena, &copy->children) &&
           kith_cell_own(arena, &kith_type_str_list, &copy->tags) &&
           kith_value_copy(arena, &copy->default_state, &copy->default_state);
}

static bool same_optional_text(const char *a, const char *b)
{
    return a && b ? kith_streq(a, b) : a == b;
}

static bool same_optional_bytes(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

static bool same_mesh(const kith_mesh_def *a, const kith_mesh_def *b)
{
    return same_optional_text(a->source, b->source) && kith_value_equal(&a->params, &b->params) &&
           same_optional_bytes(a->standard, b->standard, sizeof *a->standard) &&
           same_optional_bytes(a->pbr, b->pbr, sizeof *a->pbr) && a->hidden == b->hidden;
}

static bool same_action(const kith_action_def *a, const kith_action_def *b)
{
    return same_optional_text(a->name, b->name) && same_optional_text(a->label, b->label) &&
           a->type == b->type && a->min_value == b->min_value && a->max_value == b->max_value;
}

bool kith_class_equal(const kith_class *a, const kith_class *b)
{
    if (a->behavior_count != b->behavior_count || a->action_count != b->action_count) return false;
    for (int i = 0; i < a->behavior_count; i++)
        if (a->behaviors[i] != b->behaviors[i]) return false;
    for (int i = 0; i < a->action_count; i++)
        if (!same_action(&a->actions[i], &b->actions[i])) return false;
    return kith_streq(a->name, b->name) && a->own == b->own && a->global == b->global &&
           a->node == b->node && a->poolable == b->poolable && a->pool_size == b->pool_size &&
           kith_cell_equal(&kith_type_str_list, &a->tags, &b->tags) &&
           kith_value_equal(&a->default_state, &b->default_state) &&
           same_mesh(&a->mesh, &b->mesh) && same_optional_text(a->model, b->model) &&
           kith_value_equal(&a->children, &b->children);
}
