#include "app/controls/bindings.h"

#include "app/app.h"
#include "core/base/text.h"
#include "core/reflect/value_reader.h"

#include <kith/document.h>

typedef struct binding_reader {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_action_bindings *list;
    kith_report *report;
} binding_reader;

// What people call a key, where that is far from SDL's name for it. Null if it is none of those.
static const char *find_key_like(const char *name)
{
    static const char *const names[][2] = {
        {"Shift", "Left Shift"}, {"Ctrl", "Left Ctrl"},   {"Control", "Left Ctrl"},
        {"Alt", "Left Alt"},     {"Enter", "Return"},     {"Esc", "Escape"},
        {"Spacebar", "Space"},   {"ArrowUp", "Up"},       {"ArrowDown", "Down"},
        {"ArrowLeft", "Left"},   {"ArrowRight", "Right"},
    };
    for (int i = 0; i < KITH_COUNT_OF(names); i++)
        if (kith_strcaseeq(name, names[i][0])) return names[i][1];
    return NULL;
}

static kith_status read_key(const kith_path *path, const kith_value *value,
                            kith_action_binding *binding)
{
    const char *name;
    KITH_TRY(kith_read_str(path, value, &name));
    binding->number = kith_button_named(name);
    if (binding->number >= 0 && binding->number < KITH_FIRST_MOUSE_BUTTON) return KITH_OK;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < SDL_NUM_SCANCODES; i++)
        kith_suggest(&suggestion, SDL_GetScancodeName((SDL_Scancode)i));
    if (find_key_like(name)) suggestion.best = find_key_like(name);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, value->origin, "unknown key \"%s\"%s", name,
                        kith_suggestion_text(&suggestion));
}

static void warn_of_tilde(const kith_path *path, const kith_value *key)
{
    if (key && key->origin && key->origin->spelling && kith_streq(key->origin->spelling, "~"))
        KITH_WARN_AT(path, KITH_ERROR_VALUE, key->origin,
                     "YAML takes ~ for null; for that key, write \"`\"");
}

static kith_status read_mouse(const kith_path *path, const kith_value *value,
                              kith_action_binding *binding)
{
    static const char *const names[] = {"left", "middle", "right", "x", "y", "wheel"};
    int choice;
    KITH_TRY(kith_read_choice(path, value, names, KITH_COUNT_OF(names), &choice));
    binding->source = choice < 3 ? KITH_FROM_BUTTON : KITH_FROM_MOUSE_MOTION;
    binding->number = choice < 3 ? KITH_FIRST_MOUSE_BUTTON + choice : choice - 3;
    return KITH_OK;
}

static kith_status read_pad(const kith_path *path, const kith_value *value,
                            kith_action_binding *binding)
{
    enum { AXES = SDL_CONTROLLER_AXIS_MAX, BUTTONS = SDL_CONTROLLER_BUTTON_MAX };
    const char *names[AXES + BUTTONS];
    for (int i = 0; i < AXES; i++)
        names[i] = SDL_GameControllerGetStringForAxis((SDL_GameControllerAxis)i);
    for (int i = 0; i < BUTTONS; i++)
        names[AXES + i] = SDL_GameControllerGetStringForButton((SDL_GameControllerButton)i);
    int choice;
    KITH_TRY(kith_read_choice(path, value, names, AXES + BUTTONS, &choice));
    if (binding->player >= KITH_MAX_PADS)
        return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, value->origin,
                            "only the first %d players can have gamepads", KITH_MAX_PADS);
    binding->source = choice < AXES ? KITH_FROM_PAD_AXIS : KITH_FROM_BUTTON;
    binding->number =
        choice < AXES ? choice : KITH_FIRST_PAD_BUTTON + binding->player * BUTTONS + choice - AXES;
    return KITH_OK;
}

static kith_status read_action(kith_sim *sim, const kith_path *path, const kith_value *value,
                               kith_action_binding *binding)
{
    const char *name;
    KITH_TRY(kith_require_str(path, value, "action", &name));
    kith_suggestion suggestion = {.written = name};
    const kith_action_def *action;
    for (int i = 0; sim && (action = kith_action_at(sim, i)) != NULL; i++) {
        binding->action = action->name;
        binding->digital = action->type == KITH_ACTION_DIGITAL;
        if (kith_streq(action->name, name)) return KITH_OK;
        kith_suggest(&suggestion, action->name);
    }
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, kith_value_find(value, "action")->origin,
                        "no class declares the action \"%s\"%s", name,
                        kith_suggestion_text(&suggestion));
}

static kith_status read_binding(const binding_reader *reader, const kith_path *path,
                                const kith_value *value)
{
    static const char *const keys[] = {"key",    "mouse", "gamepad",  "action",
                                       "player", "scale", "deadZone", NULL};
    static kith_status (*const readers[])(const kith_path *, const kith_value *,
                                          kith_action_binding *) = {read_key, read_mouse, read_pad};
    kith_action_binding binding = {.scale = 1, .dead_zone = KITH_DEAD_ZONE};
    int64_t player = 0;
    KITH_TRY(kith_expect_keys(path, value, keys));
    KITH_TRY(read_action(reader->sim, path, value, &binding));
    KITH_TRY(kith_optional_integer(path, value, "player", 0, KITH_MAX_PLAYERS - 1, &player));
    KITH_TRY(kith_optional_f32(path, value, "scale", &binding.scale));
    KITH_TRY(kith_optional_f32(path, value, "deadZone", &binding.dead_zone));
    if (binding.dead_zone < 0 || binding.dead_zone >= 1)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                            "deadZone must be from 0 to below 1");
    binding.player = (int)player;

    warn_of_tilde(path, kith_value_find(value, "key"));
    int before = reader->list->count;
    for (int i = 0; i < KITH_COUNT_OF(readers); i++) {
        const kith_value *given = kith_optional(value, keys[i]);
        kith_path inner = kith_path_key(path, keys[i]);
        bool several = given && given->kind == KITH_VALUE_LIST;
        for (int j = 0; given && j < (several ? given->count : 1); j++) {
            kith_action_binding one = binding;
            KITH_TRY(readers[i](&inner, several ? &given->as.items[j] : given, &one));
            if (!KITH_PUSH(reader->allocator, reader->list, one))
                return KITH_OUT_OF_MEMORY(path->report);
        }
    }
    if (reader->list->count > before) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_MISSING, value->origin,
                        "a binding needs a key, mouse or gamepad");
}

static kith_status read_bindings(const binding_reader *reader, const kith_value *bindings)
{
    kith_path root = kith_path_root(reader->report, NULL, NULL);
    kith_path path = kith_path_key(&root, "bindings");
    KITH_TRY(kith_expect_list(&path, bindings));
    int before = reader->list->count;
    kith_status status = KITH_OK;
    for (int i = 0; i < bindings->count; i++) {
        kith_path item = kith_path_index(&path, i);
        if (!kith_keep_going(reader->report, &status,
                             read_binding(reader, &item, &bindings->as.items[i])))
            break;
    }
    if (status != KITH_OK) reader->list->count = before;
    return status;
}

kith_status kith_app_bind(kith_app *app, const kith_value *bindings)
{
    return read_bindings(
        &(binding_reader){app->def.sim, &app->allocator, &app->devices.bindings, &app->report},
        bindings);
}

kith_status kith_check_bindings(kith_sim *sim, const kith_value *bindings, kith_report *report)
{
    const kith_allocator c_library = {0};
    kith_action_bindings list = {0};
    kith_status status = read_bindings(&(binding_reader){sim, &c_library, &list, report}, bindings);
    kith_free(&c_library, list.items);
    return status;
}

kith_status kith_read_bindings_file(kith_arena *arena, const char *path, kith_value *bindings,
                                    kith_report *report)
{
    KITH_TRY(kith_read_document(arena, path, bindings, report));
    const kith_value *list = kith_value_find(bindings, "bindings");
    if (list) *bindings = *list;
    return KITH_OK;
}

kith_status kith_app_bind_file(kith_app *app, const char *path)
{
    kith_arena *arena = kith_arena_create(&app->allocator);
    if (!arena) return KITH_OUT_OF_MEMORY(&app->report);
    kith_value bindings;
    kith_status status = kith_read_bindings_file(arena, path, &bindings, &app->report);
    if (status == KITH_OK) status = kith_app_bind(app, &bindings);
    kith_arena_destroy(arena);
    return status;
}

void kith_app_clear_bindings(kith_app *app)
{
    for (int i = 0; i < app->devices.bindings.count; i++)
        kith_set_action(app->def.sim, app->devices.bindings.items[i].player,
                        app->devices.bindings.items[i].action, 0);
    kith_drop_bindings(&app->devices);
}
