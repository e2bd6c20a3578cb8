#include "core/registry/class_settings.h"

#include "core/reflect/validate.h"
#include "core/reflect/value.h"
#include "core/reflect/value_reader.h"
#include "core/registry/definition_mesh.h"
#include "core/registry/mesh_config.h"

enum { LARGEST_POOL = 1000000 };

typedef struct settings {
    kith_arena *arena;
    const kith_path *path;
    const kith_value *value;
    kith_class *result;
} settings;

static kith_status read_tags(const settings *self)
{
    kith_value list;
    if (!kith_value_find(self->value, "tags")) return KITH_OK;
    KITH_TRY(kith_optional_list(self->path, self->value, "tags", &list));
    const char **items = KITH_NEW(self->arena, const char *, list.count);
    if (!items) return KITH_OUT_OF_MEMORY(self->path->report);

    kith_path path = kith_path_key(self->path, "tags");
    kith_status status = KITH_OK;
    for (int i = 0; i < list.count; i++) {
        kith_path inner = kith_path_index(&path, i);
        if (!kith_keep_going(path.report, &status,
                             kith_read_str(&inner, &list.as.items[i], &items[i])))
            break;
    }
    if (status != KITH_OK) return status;
    kith_str_list tags = {items, list.count};
    KITH_TRY(kith_validate_tags(&path, tags, list.origin));
    self->result->tags = tags;
    return KITH_OK;
}

static kith_status read_default_state(const settings *self)
{
    const kith_value *state = kith_optional(self->value, "defaultState");
    kith_path path = kith_path_key(self->path, "defaultState");
    if (!state) return KITH_OK;
    KITH_TRY(kith_expect_map(&path, state));
    self->result->default_state = *state;
    return KITH_OK;
}

static kith_status refuse_without_node(const settings *self, const char *key)
{
    kith_path path = kith_path_key(self->path, key);
    return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, kith_value_member(self->value, key)->origin,
                        "this needs a node, and the class has none");
}

static kith_status read_mesh(const settings *self)
{
    const kith_value *mesh = kith_optional(self->value, "mesh");
    kith_path path = kith_path_key(self->path, "mesh");
    if (!mesh) return KITH_OK;
    if (!self->result->node) return refuse_without_node(self, "mesh");
    return kith_read_mesh_def(self->arena, &path, mesh, &self->result->mesh);
}

static kith_status read_model(const settings *self)
{
    const kith_value *model = kith_optional(self->value, "model");
    kith_path path = kith_path_key(self->path, "model");
    const char *source;
    if (!model) return KITH_OK;
    if (!self->result->node) return refuse_without_node(self, "model");
    KITH_TRY(kith_read_str(&path, model, &source));
    KITH_TRY(kith_check_model_source(&path, model->origin, source));
    self->result->model = source;
    return KITH_OK;
}

static kith_status read_children(const settings *self)
{
    kith_value list;
    if (!kith_value_find(self->value, "children")) return KITH_OK;
    KITH_TRY(kith_optional_list(self->path, self->value, "children", &list));
    if (list.count > 0 && !self->result->node) return refuse_without_node(self, "children");
    self->result->children = list.count > 0 ? list : kith_value_null();
    return KITH_OK;
}

static kith_status read_poolable(const settings *self)
{
    bool poolable = self->result->poolable;
    KITH_TRY(kith_optional_bool(self->path, self->value, "poolable", &poolable));
    if (poolable && !self->result->node) return refuse_without_node(self, "poolable");
    self->result->poolable = poolable;
    return KITH_OK;
}

static kith_status read_pool_size(const settings *self)
{
    int64_t size = self->result->pool_size;
    KITH_TRY(kith_optional_integer(self->path, self->value, "poolSize", 1, LARGEST_POOL, &size));
    self->result->pool_size = (int)size;
    return KITH_OK;
}

static kith_status read_action_range(const kith_path *path, const kith_value *value,
                                     kith_action_def *action)
{
    static const char *const types[] = {
        [KITH_ACTION_DIGITAL] = "digital", [KITH_ACTION_ANALOG] = "analog"};
    const kith_value *type;
    kith_path type_path = kith_path_key(path, "type");
    int choice;
    KITH_TRY(kith_require(path, value, "type", &type));
    KITH_TRY(kith_read_choice(&type_path, type, types, KITH_COUNT_OF(types), &choice));
    action->type = (kith_action_type)choice;

    bool digital = action->type == KITH_ACTION_DIGITAL;
    action->min_value = digital ? 0 : -1;
    action->max_value = 1;
    KITH_TRY(kith_optional_f32(path, value, "minValue", &action->min_value));
    KITH_TRY(kith_optional_f32(path, value, "maxValue", &action->max_value));
    if (digital && (action->min_value != 0 || action->max_value != 1))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                            "a digital action is 0 or 1; for a range, make it analog");
    if (action->min_value < action->max_value) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin, "minValue must be below maxValue");
}

static kith_status read_action(const kith_path *path, const kith_value *value,
                               kith_action_def *action)
{
    static const char *const keys[] = {"name", "type", "label", "minValue", "maxValue", NULL};
    KITH_TRY(kith_expect_map(path, value));
    const kith_report *report = path->report;
    kith_status status = KITH_OK;
    if (kith_keep_going(report, &status, kith_expect_keys(path, value, keys)) &&
        kith_keep_going(report, &status, kith_require_str(path, value, "name", &action->name)) &&
        kith_keep_going(report, &status, kith_optional_str(path, value, "label", &action->label)))
        kith_keep_going(report, &status, read_action_range(path, value, action));
    return status;
}

static kith_status read_actions(const settings *self)
{
    kith_value list;
    if (!kith_value_find(self->value, "actions")) return KITH_OK;
    KITH_TRY(kith_optional_list(self->path, self->value, "actions", &list));
    kith_action_def *actions = KITH_NEW(self->arena, kith_action_def, list.count);
    if (!actions) return KITH_OUT_OF_MEMORY(self->path->report);

    kith_path path = kith_path_key(self->path, "actions");
    kith_status status = KITH_OK;
    for (int i = 0; i < list.count; i++) {
        kith_path inner = kith_path_index(&path, i);
        if (!kith_keep_going(path.report, &status,
                             read_action(&inner, &list.as.items[i], &actions[i])))
            break;
    }
    self->result->actions = actions;
    self->result->action_count = status == KITH_OK ? list.count : 0;
    return status;
}

kith_status kith_read_class_settings(kith_arena *arena, const kith_path *path,
                                     const kith_value *value, kith_class *result)
{
    static kith_status (*const parts[])(const settings *) = {
        read_tags,     read_default_state, read_mesh,    read_model,
        read_poolable, read_pool_size,     read_actions, read_children,
    };
    settings self = {arena, path, value, result};
    kith_status status = KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(parts); i++)
        if (!kith_keep_going(path->report, &status, parts[i](&self))) break;
    return status;
}
