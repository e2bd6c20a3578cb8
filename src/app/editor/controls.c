// The control that fits each type. They work on values, as a save has them, so that one checked
// call makes every edit.
#include "app/editor/editor.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/value.h"

#include <kith/document.h>

#include <math.h>
#include <stdio.h>

// A longer list opens into ranges.
enum { MAX_ITEMS_SHOWN = 50 };

static const float degree = 0.017453293F;

const char *kith_summarize_value(kith_editor *editor, const kith_value *value)
{
    enum { LONGEST = 100 };
    if (kith_value_is_real(value)) return kith_editor_format(editor, "%.4g", value->as.real);
    if (value->kind == KITH_VALUE_STRING)
        return kith_editor_format(editor, "%.*s", LONGEST, value->as.string);
    bool map = value->kind == KITH_VALUE_MAP;
    if (!map && value->kind != KITH_VALUE_LIST)
        return kith_editor_format(editor, "%s", kith_value_phrase(value).text);
    const char *text = "";
    for (int i = 0; i < value->count && strlen(text) < LONGEST; i++)
        text = kith_editor_format(
            editor, "%s%s%s%s%s", text, i ? ", " : "", map ? value->as.members[i].key : "",
            map ? ": " : "",
            kith_summarize_value(editor, map ? &value->as.members[i].value : &value->as.items[i]));
    return kith_editor_format(editor, map ? "{%s}" : "[%s]", text);
}

// The pass's own values can be changed in place.
static kith_value *part_of(const kith_value *value, int index)
{
    return (kith_value *)kith_value_child(value, index);
}

static bool edit_real(const char *label, kith_value *value)
{
    double real = kith_value_number(value, 0);
    if (!kith_ui_drag_real(label, &real, (float)fmin(fmax(fabs(real) / 200, 0.01), 1e6)))
        return false;
    *value = kith_value_real(real);
    return true;
}

static const char *const axis_labels[] = {"##x", "##y", "##z"};

static bool edit_vector(kith_value *value)
{
    bool changed = false;
    for (int i = 0; i < value->count && i < KITH_COUNT_OF(axis_labels); i++) {
        if (i > 0) kith_ui_same_line();
        kith_ui_share_line(value->count - i, 0);
        changed |= edit_real(axis_labels[i], part_of(value, i));
    }
    return changed;
}

// As degrees about x, y and z. The roll about z comes first, then the pitch, then the yaw about y.
static bool edit_rotation(kith_value *value)
{
    double x = part_of(value, 0)->as.real, y = part_of(value, 1)->as.real;
    double z = part_of(value, 2)->as.real, w = part_of(value, 3)->as.real;
    double sine = 2 * (w * x - y * z);
    bool upright = fabs(sine) > 0.999999; // where yaw and roll are the same turn
    double angles[] = {
        asin(fmax(-1, fmin(sine, 1))),
        upright ? 2 * atan2(y, w) : atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)),
        upright ? 0 : atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)),
    };
    bool changed = false;
    kith_quat turns[3];
    for (int i = 0; i < 3; i++) {
        if (i > 0) kith_ui_same_line();
        kith_ui_share_line(3 - i, 0);
        double degrees = round(angles[i] / degree * 1000) / 1000 + 0.0;
        changed |= kith_ui_drag_real(axis_labels[i], &degrees, 0.5F);
        turns[i] = kith_quat_from_axis_angle((kith_vec3){i == 0, i == 1, i == 2},
                                             (float)fmod(degrees, 720) * degree);
    }
    kith_quat turn = kith_quat_multiply(turns[1], kith_quat_multiply(turns[0], turns[2]));
    const float parts[] = {turn.x, turn.y, turn.z, turn.w};
    for (int i = 0; changed && i < 4; i++) *part_of(value, i) = kith_value_f32(parts[i]);
    return changed;
}

static bool edit_text(kith_editor *editor, kith_value *value, const char *hint)
{
    const char *typed = kith_ui_input(
        "##text", value->kind == KITH_VALUE_STRING ? value->as.string : "", hint, false);
    const char *kept = typed ? kith_arena_string(editor->arena, typed) : NULL;
    if (kept) *value = kith_value_string(kept);
    return kept;
}

// Its ID can be typed, or its row dropped here.
static bool edit_link(kith_editor *editor, kith_value *value)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_entity target =
        value->kind == KITH_VALUE_STRING ? kith_find(sim, value->as.string) : KITH_NONE;
    kith_ui_share_line(1, target ? 2 * kith_ui_unit() : 0);
    bool changed = edit_text(editor, value, "none");
    kith_entity dropped;
    if (kith_ui_drop_target(&dropped)) {
        *value =
            kith_value_string(kith_editor_format(editor, "%s", kith_entity_id(sim, dropped).text));
        changed = true;
    }
    if (target) kith_ui_same_line();
    if (target && kith_ui_button("Go")) kith_app_select(editor->app, target);
    return changed;
}

static bool edit_choice(const kith_type *type, kith_value *value)
{
    const char *shown = value->kind == KITH_VALUE_STRING ? value->as.string : "?";
    if (!kith_ui_begin_choice("##choice", shown)) return false;
    bool changed = false;
    for (int i = 0; i < type->choice_count; i++) {
        if (!kith_ui_option(type->choices[i], kith_streq(type->choices[i], shown))) continue;
        *value = kith_value_string(type->choices[i]);
        changed = true;
    }
    kith_ui_end_choice();
    return changed;
}

// Shown as JSON, and typed as YAML, which takes all of that.
static bool edit_any(kith_editor *editor, kith_value *value)
{
    const char *shown = kith_format_json(editor->arena, value, KITH_JSON_ONE_LINE);
    const char *typed = kith_ui_input("##yaml", shown ? shown : "", "", false);
    kith_report report = {0};
    kith_value parsed;
    if (!typed) return false;
    if (kith_parse_yaml(editor->arena, NULL, typed, strlen(typed), &parsed, &report) != KITH_OK) {
        snprintf(editor->message, sizeof editor->message, "%s",
                 kith_problem_text(&report.last_error));
        return false;
    }
    *value = parsed;
    return true;
}

static bool edit_items(kith_editor *editor, const kith_type *element, kith_value *list, int first,
                       int end)
{
    int stride = 1;
    while ((end - first) / stride > MAX_ITEMS_SHOWN) stride *= MAX_ITEMS_SHOWN;
    bool changed = false;
    for (int i = first; i < end && i < list->count; i += stride) {
        if (stride > 1) {
            int stop = end - i < stride ? end : i + stride;
            if (!kith_ui_begin_branch(kith_editor_format(editor, "from %d", i), "")) continue;
            changed |= edit_items(editor, element, list, i, stop);
            kith_ui_end_branch();
            continue;
        }
        kith_ui_push_index(i);
        bool removes = kith_ui_button("\u00d7");
        kith_ui_pop_scope();
        kith_ui_same_line();
        changed |= kith_edit_value(editor, kith_editor_format(editor, "%d", i), element,
                                   part_of(list, i)) ||
                   removes;
        if (removes)
            memmove(part_of(list, i), part_of(list, i) + 1,
                    sizeof *list * (size_t)(--list->count - i));
    }
    return changed;
}

static bool add_item(kith_editor *editor, const kith_type *element, kith_value *list)
{
    kith_value *items = KITH_NEW(editor->arena, kith_value, list->count + 1);
    void *cell = kith_arena_allocate(editor->arena, element->size);
    if (!items || !cell) return false;
    kith_copy_bytes(items, list->as.items, sizeof *items * (size_t)list->count);
    kith_cell_default(element, cell);
    // A tag may be neither empty nor repeated.
    if (element->kind == KITH_KIND_STR)
        *(const char **)cell = kith_editor_format(editor, "item%d", list->count);
    if (!kith_encode(&(kith_converter){.arena = editor->arena}, element, cell, &items[list->count]))
        return false;
    *list = kith_value_list(items, list->count + 1);
    return true;
}

static bool edit_parts(kith_editor *editor, const char *name, const kith_type *type,
                       kith_value *value)
{
    if (!kith_ui_begin_branch(name, kith_summarize_value(editor, value))) return false;
    bool changed = false;
    for (int i = 0; i < type->member_count; i++)
        changed |= kith_edit_value(editor, type->members[i].name, type->members[i].type,
                                   part_of(value, i));
    if (type->kind == KITH_KIND_LIST) {
        changed |= edit_items(editor, type->element, value, 0, value->count);
        changed |= kith_ui_button("Add") && add_item(editor, type->element, value);
    }
    kith_ui_end_branch();
    return changed;
}

static bool edit_on_one_line(kith_editor *editor, const kith_type *type, kith_value *value)
{
    kith_ui_share_line(1, 0);
    switch (type->kind) {
    case KITH_KIND_BOOL: return kith_ui_checkbox("##bool", &value->as.boolean);
    case KITH_KIND_I32:
    case KITH_KIND_I64: return kith_ui_drag_integer("##integer", &value->as.integer);
    case KITH_KIND_F32:
    case KITH_KIND_F64: return edit_real("##real", value);
    case KITH_KIND_STR: return edit_text(editor, value, "");
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3: return edit_vector(value);
    case KITH_KIND_QUAT: return edit_rotation(value);
    case KITH_KIND_ENTITY: return edit_link(editor, value);
    case KITH_KIND_ENUM: return edit_choice(type, value);
    case KITH_KIND_ANY: return edit_any(editor, value);
    case KITH_KIND_RECORD:
    case KITH_KIND_LIST: break;
    }
    KITH_UNREACHABLE();
}

bool kith_edit_value(kith_editor *editor, const char *name, const kith_type *type,
                     kith_value *value)
{
    if (type->kind == KITH_KIND_RECORD || type->kind == KITH_KIND_LIST)
        return edit_parts(editor, name, type, value);
    kith_ui_push_scope(name);
    kith_ui_name(name);
    bool changed = edit_on_one_line(editor, type, value);
    kith_ui_pop_scope();
    return changed;
}
