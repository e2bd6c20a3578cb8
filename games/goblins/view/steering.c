// Turns keys and the mouse into input, requests and camera movement.
#include "view/view.h"

#define RADIANS_PER_PIXEL 0.0028F
#define KEY_TURN_SPEED 2.2F
#define CAMERA_DISTANCE 5.5F

static float axis(const kith_app *app, const char *more, const char *less)
{
    return (float)kith_app_down(app, more) - (float)kith_app_down(app, less);
}

static bool attacking(const view *window, bool (*test)(const kith_app *, const char *))
{
    return test(window->app, "J") || (window->captured && test(window->app, "Mouse left"));
}

static Controls read_controls(view *window)
{
    const kith_app *app = window->app;
    if (window->edit.prop || window->leaving)
        return (Controls){.yaw = window->yaw, .pitch = window->pitch, .weapon = window->weapon};
    Controls input = {
        .forward = axis(app, "W", "S"),
        .right = axis(app, "D", "A"),
        .yaw = window->yaw,
        .pitch = window->pitch,
        .jump = window->taps.jump || kith_app_down(app, "Space"),
        .sprint = kith_app_down(app, "Left Shift"),
        .attack = window->taps.attack || attacking(window, kith_app_down),
        .block = kith_app_down(app, "K") || (window->captured && kith_app_down(app, "Mouse right")),
        .weapon = window->weapon,
    };
    window->taps = (Controls){0};
    return input;
}

kith_status send_input(void *user, kith_app *app)
{
    (void)app;
    view *window = user;
    PlayerView self;
    if (window->arrivals != window->link->route.arrivals || !own_player(window->link, &self))
        return KITH_OK;
    window->feet_before = Player_position(self);
    Controls input = window->autopilot ? think(window->autopilot) : read_controls(window);
    if (window->autopilot) window->yaw += wrap_angle(input.yaw - window->yaw) / 6;
    return kith_client_input(window->link->client, &input);
}

focus find_focus(const view *window)
{
    const session *link = window->link;
    float reach = link->figures->player.reach;
    kith_vec3 place;
    focus found = {nearest(link, &LootBag_class, window->feet, reach, &place), NULL};
    if (!found.entity) found.entity = nearest(link, &VillageNpc_class, window->feet, reach, &place);
    if (!found.entity) found.node = nearest_node(link, window->feet, reach);
    return found;
}

void accept_offer(view *window)
{
    session *link = window->link;
    if (*link->offer) ask(link, &AcceptQuest_type, &(AcceptQuest){link->speaker, link->offer});
    link->speaker = KITH_NONE;
}

static void interact(view *window)
{
    focus found = find_focus(window);
    if (window->link->speaker)
        accept_offer(window);
    else if (found.entity)
        ask(window->link, &Interact_type, &(Interact){found.entity});
    else if (found.node)
        ask(window->link, &Gather_type, &(Gather){found.node->place.id});
}

static void heal(view *window, PlayerView self)
{
    ItemList items = window->link->figures->items;
    for (int i = 0; i < items.count; i++) {
        if (items.items[i].heals <= 0 || !count_item(Player_inventory(self), items.items[i].id))
            continue;
        ask(window->link, &UseItem_type, &(UseItem){items.items[i].id});
        return;
    }
}

static void toggle(view *window, const char *key, panel which)
{
    if (kith_app_pressed(window->app, key)) window->open = window->open == which ? NO_PANEL : which;
}

// Escape backs out of one thing at a time, and last of all out of the game.
static void manage_panels(view *window, PlayerView self)
{
    kith_app *app = window->app;
    session *link = window->link;
    bool captured =
        window->captured || (kith_app_pressed(app, "Mouse left") && !window->click_taken);
    toggle(window, "I", INVENTORY);
    toggle(window, "L", QUEST_LOG);
    if (Player_administrator(self)) toggle(window, "Tab", EDITOR);
    if (link->speaker && find_focus(window).entity != link->speaker) link->speaker = KITH_NONE;
    if (kith_app_pressed(app, "Escape")) {
        if (!link->speaker && !window->open && !captured) ask_to_leave(window);
        captured &= link->speaker != KITH_NONE;
        if (!link->speaker) window->open = NO_PANEL;
        link->speaker = KITH_NONE;
    }
    captured &= !window->open && !kith_app_inspecting(app);
    if (captured != window->captured) kith_app_capture_mouse(app, captured);
    window->captured = captured;
}

void take_keys(view *window, PlayerView self)
{
    kith_app *app = window->app;
    if (window->arrivals != window->link->route.arrivals) {
        window->arrivals = window->link->route.arrivals;
        window->yaw = Player_yaw(self);
    }
    if (window->open != EDITOR) window->edit.prop = NULL;
    if (window->edit.prop) return;
    kith_vec2 motion = window->captured ? kith_app_mouse(app).motion : (kith_vec2){0};
    float turn = KEY_TURN_SPEED * kith_app_frame_seconds(app);
    window->yaw =
        wrap_angle(window->yaw - motion.x * RADIANS_PER_PIXEL + axis(app, "Left", "Right") * turn);
    window->pitch = clamp(
        window->pitch - motion.y * RADIANS_PER_PIXEL + axis(app, "Up", "Down") * turn / 2, -1, 1);
    window->taps.jump |= kith_app_pressed(app, "Space");
    window->taps.attack |= attacking(window, kith_app_pressed);
    for (int i = 0; i < Weapon_type.choice_count; i++)
        if (kith_app_pressed(app, (const char[]){(char)('1' + i), 0})) window->weapon = (Weapon)i;
    if (kith_app_pressed(app, "E")) interact(window);
    if (kith_app_pressed(app, "H")) heal(window, self);
    if (kith_app_pressed(app, "G"))
        ask(window->link, &SetGodMode_type, &(SetGodMode){!Player_god_mode(self)});
    if (kith_app_pressed(app, "M"))
        kith_audio_set_muted(window->audio, NULL, !kith_audio_muted(window->audio, NULL));
    manage_panels(window, self);
}

void place_camera(view *window, PlayerView self)
{
    kith_vec3 latest = Player_position(self), way = kith_vec3_subtract(latest, window->feet_before);
    bool teleported = kith_vec3_length(way) > 3;
    window->feet =
        teleported ? latest : along(window->feet_before, way, kith_app_fraction(window->app));

    bool editing = window->open == EDITOR;
    // Over the right shoulder, so that the player does not hide whoever it is fighting.
    kith_vec3 pivot =
        editing ? window->feet
                : along(raised(window->feet, 2.3F), heading(window->yaw - KITH_PI / 2, 0), 1.1F);
    kith_vec3 gaze = heading(window->yaw, editing ? -0.95F : window->pitch - 0.27F);
    float distance = editing ? window->edit.distance : CAMERA_DISTANCE;
    if (!editing) // so that it stays out of walls and above the ground
        distance *= clamp(
            sweep_zone(window->link->land, pivot, along(pivot, gaze, -distance), 0.25F), 0.1F, 1);
    window->camera = kith_default_camera();
    window->camera.position = along(pivot, gaze, -distance);
    window->camera.rotation = kith_look_at(window->camera.position, pivot, (kith_vec3){0, 1, 0});
    kith_app_set_camera(window->app, &window->camera);
    kith_audio_set_listener(window->audio, pivot, window->camera.rotation);
}
