// Turning the devices' state into actions, a step at a time.
#include "app/app.h"

#include <math.h>

enum { WHEEL = 2 };

static bool counts_as_buttons(const kith_action_binding *binding)
{
    return binding->digital &&
           (binding->source == KITH_FROM_PAD_AXIS ||
            (binding->source == KITH_FROM_MOUSE_MOTION && binding->number == WHEEL));
}

static bool reads_button(const kith_devices *devices, int binding, int number)
{
    const kith_action_binding *reader = &devices->bindings.items[binding];
    if (number >= KITH_BUTTON_COUNT) return (number - KITH_BUTTON_COUNT) / 2 == binding;
    return reader->source == KITH_FROM_BUTTON && reader->number == number;
}

static kith_button *button_at(kith_devices *devices, int number)
{
    int way = number - KITH_BUTTON_COUNT;
    return way < 0 ? &devices->buttons[number] : &devices->bindings.items[way / 2].ways[way % 2];
}

static void feed_edges(kith_devices *devices, int count)
{
    for (int i = 0; i < count; i++)
        button_at(devices, devices->edges[i].button)->fed = devices->edges[i].down;
    devices->edge_count -= count;
    memmove(devices->edges, devices->edges + count,
            sizeof *devices->edges * (size_t)devices->edge_count);
}

void kith_queue_edge(kith_devices *devices, kith_edge edge, bool at_once)
{
    bool bound = false;
    for (int i = 0; i < devices->bindings.count; i++)
        bound |= reads_button(devices, i, edge.button);
    if (bound && !at_once) {
        if (devices->edge_count == KITH_MAX_EDGES) feed_edges(devices, 1);
        devices->edges[devices->edge_count++] = edge;
        return;
    }
    int kept = 0;
    for (int i = 0; i < devices->edge_count; i++)
        if (devices->edges[i].button != edge.button) devices->edges[kept++] = devices->edges[i];
    devices->edge_count = kept;
    button_at(devices, edge.button)->fed = edge.down;
}

void kith_drop_bindings(kith_devices *devices)
{
    feed_edges(devices, devices->edge_count);
    devices->bindings.count = 0;
}

// `way` is -1, 0 or 1. The other way is let go first.
static void push(kith_devices *devices, int binding, int way, bool at_once)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int side = 0; side < 2; side++) {
            int number = KITH_BUTTON_COUNT + 2 * binding + side;
            bool down = way == 2 * side - 1;
            if (down != pass || button_at(devices, number)->down == down) continue;
            button_at(devices, number)->down = down;
            kith_queue_edge(devices, (kith_edge){number, down}, at_once);
        }
    }
}

// It goes by the one axis, or a stick that is pushed up would also press left or right.
void kith_take_tilt(kith_devices *devices, int player, int axis, float tilt, bool at_once)
{
    for (int i = 0; i < devices->bindings.count; i++) {
        const kith_action_binding *binding = &devices->bindings.items[i];
        if (binding->digital && binding->source == KITH_FROM_PAD_AXIS &&
            binding->player == player && binding->number == axis)
            push(devices, i, (tilt > binding->dead_zone) - (tilt < -binding->dead_zone), at_once);
    }
}

void kith_take_wheel(kith_devices *devices, int notches)
{
    for (int notch = 0; notch < KITH_MAX_EDGES && (notch < notches || -notch > notches); notch++) {
        for (int i = 0; i < devices->bindings.count; i++) {
            const kith_action_binding *binding = &devices->bindings.items[i];
            if (!counts_as_buttons(binding) || binding->source != KITH_FROM_MOUSE_MOTION) continue;
            push(devices, i, notches > 0 ? 1 : -1, false);
            push(devices, i, 0, false);
        }
    }
}

// Whether one step could not show both: they are of one button, or of two for one digital action.
static bool cancel_out(const kith_devices *devices, kith_edge first, kith_edge second)
{
    if (first.down == second.down) return false;
    if (first.button == second.button) return true;
    const kith_action_binding *bindings = devices->bindings.items;
    for (int i = 0; i < devices->bindings.count; i++) {
        if (!bindings[i].digital || !reads_button(devices, i, first.button)) continue;
        for (int j = 0; j < devices->bindings.count; j++)
            if (reads_button(devices, j, second.button) &&
                bindings[j].action == bindings[i].action &&
                bindings[j].player == bindings[i].player)
                return true;
    }
    return false;
}

static int count_edges_for_step(const kith_devices *devices)
{
    for (int next = 1; next < devices->edge_count; next++)
        for (int i = 0; i < next; i++)
            if (cancel_out(devices, devices->edges[i], devices->edges[next])) return next;
    return devices->edge_count;
}

static float read_axis(SDL_GameController *pad, int axis)
{
    return (float)SDL_GameControllerGetAxis(pad, (SDL_GameControllerAxis)axis) /
           SDL_JOYSTICK_AXIS_MAX;
}

void kith_poll_axes(kith_devices *devices, bool at_once)
{
    for (int player = 0; player < KITH_MAX_PADS; player++)
        for (int axis = 0; axis < SDL_CONTROLLER_AXIS_MAX; axis++)
            kith_take_tilt(devices, player, axis,
                           devices->pads[player] ? read_axis(devices->pads[player], axis) : 0,
                           at_once);
}

// The dead zone is round, so that it bends no direction.
static float read_tilt(SDL_GameController *pad, const kith_action_binding *binding)
{
    float tilt = read_axis(pad, binding->number);
    bool round = binding->number <= SDL_CONTROLLER_AXIS_RIGHTY;
    float reach = hypotf(tilt, round ? read_axis(pad, binding->number ^ 1) : 0);
    if (reach <= binding->dead_zone) return 0;
    return tilt / reach * fminf((reach - binding->dead_zone) / (1 - binding->dead_zone), 1);
}

static float read_source(const kith_devices *devices, const kith_action_binding *binding)
{
    if (counts_as_buttons(binding)) return (float)(binding->ways[1].fed - binding->ways[0].fed);
    if (binding->source == KITH_FROM_MOUSE_MOTION) return devices->unfed_motion[binding->number];
    if (binding->source == KITH_FROM_BUTTON) return devices->buttons[binding->number].fed;
    SDL_GameController *pad = devices->pads[binding->player];
    return pad ? read_tilt(pad, binding) : 0;
}

float kith_app_axis(const kith_app *app, int player, const char *name)
{
    kith_action_binding axis = {.player = player,
                                .source = KITH_FROM_PAD_AXIS,
                                .number = SDL_GameControllerGetAxisFromString(name),
                                .dead_zone = KITH_DEAD_ZONE};
    return player >= 0 && player < KITH_MAX_PADS && axis.number >= 0
               ? read_source(&app->devices, &axis)
               : 0;
}

bool kith_feed_actions(kith_app *app)
{
    kith_devices *devices = &app->devices;
    feed_edges(devices, count_edges_for_step(devices));
    const kith_action_binding *bindings = devices->bindings.items;
    bool touched = false;
    for (int i = 0; i < devices->bindings.count; i++) {
        float sum = 0;
        for (int j = 0; j < devices->bindings.count; j++)
            if (bindings[j].action == bindings[i].action &&
                bindings[j].player == bindings[i].player)
                sum += read_source(devices, &bindings[j]) * bindings[j].scale;
        kith_set_action(app->def.sim, bindings[i].player, bindings[i].action,
                        kith_clamp(sum, -1e30F, 1e30F));
        // The mouse moves on its way to the inspector's buttons too.
        touched |=
            bindings[i].source != KITH_FROM_MOUSE_MOTION && read_source(devices, &bindings[i]) != 0;
    }
    memset(devices->unfed_motion, 0, sizeof devices->unfed_motion);
    return touched;
}
