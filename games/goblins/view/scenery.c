// The ground, and a model for each prefab.
#include "view/view.h"

#define SCENERY_RANGE 110.0F
#define WOOD 0x7a5636
#define DARK_WOOD 0x54391f
#define STONE 0x8f9094
#define EMBER 0xff7a26

static const piece *const models[Prefab_player_spawn + 1] = {
    [Prefab_tree] = PIECES({POST, {0, 1.3F, 0}, {0.6F, 2.6F, 0.6F}, .color = WOOD},
                           {BALL, {0, 3.7F, 0}, {3.8F, 3.2F, 3.8F}, .color = 0x4c8a35},
                           {BALL, {0.9F, 4.6F, 0.4F}, {2.4F, 2.1F, 2.4F}, .color = 0x62a03e}),
    [Prefab_pine] = PIECES({POST, {0, 0.9F, 0}, {0.5F, 1.8F, 0.5F}, .color = DARK_WOOD},
                           {CONE, {0, 3, 0}, {3.6F, 3, 3.6F}, .color = 0x2c6340},
                           {CONE, {0, 4.4F, 0}, {2.8F, 2.6F, 2.8F}, .color = 0x33704a},
                           {CONE, {0, 5.7F, 0}, {1.8F, 2.1F, 1.8F}, .color = 0x3c7d52}),
    [Prefab_rock] = PIECES({BALL, {0, 0.3F, 0}, {2, 1.5F, 1.8F}, .color = STONE, .tilt = 0.2F},
                           {BALL, {0.8F, 0.1F, 0.6F}, {0.8F, 0.6F, 0.8F}, .color = 0x7c7e84}),
    [Prefab_house] = PIECES({BOX, {0, 0.3F, 0}, {6.1F, 0.6F, 5.1F}, .color = STONE},
                            {BOX, {0, 1.8F, 0}, {5.9F, 2.6F, 4.9F}, .color = 0xeadcbc},
                            {BOX, {0, 3, 0}, {6.05F, 0.22F, 5.05F}, .color = DARK_WOOD},
                            {BOX, {-2.9F, 1.8F, 0}, {0.25F, 2.6F, 5}, .color = DARK_WOOD},
                            {BOX, {2.9F, 1.8F, 0}, {0.25F, 2.6F, 5}, .color = DARK_WOOD},
                            {ROOF, {0, 4.2F, 0}, {6.8F, 2.2F, 6.2F}, .color = 0xa8503a},
                            {BOX, {1.8F, 4.9F, 0.9F}, {0.7F, 1.8F, 0.7F}, .color = STONE},
                            {BOX, {0, 1.1F, -2.5F}, {1.1F, 2.2F, 0.2F}, .color = WOOD},
                            {BOX, {-1.7F, 1.8F, 0}, {0.8F, 0.8F, 5}, 0xffd98a, .glow = 0.6F},
                            {BOX, {1.7F, 1.8F, 0}, {0.8F, 0.8F, 5}, 0xffd98a, .glow = 0.6F}),
    [Prefab_fence] = PIECES({BOX, {-1.9F, 0.55F, 0}, {0.18F, 1.1F, 0.18F}, .color = DARK_WOOD},
                            {BOX, {1.9F, 0.55F, 0}, {0.18F, 1.1F, 0.18F}, .color = DARK_WOOD},
                            {BOX, {0, 0.85F, 0}, {4, 0.14F, 0.08F}, .color = WOOD},
                            {BOX, {0, 0.45F, 0}, {4, 0.14F, 0.08F}, .color = WOOD}),
    [Prefab_well] = PIECES({POST, {0, 0.45F, 0}, {2, 0.9F, 2}, .color = STONE},
                           {DISC, {0, 0.9F, 0}, {1.4F, 0.04F, 1.4F}, .color = 0x2c5a80},
                           {BOX, {-0.85F, 1.6F, 0}, {0.14F, 1.6F, 0.14F}, .color = WOOD},
                           {BOX, {0.85F, 1.6F, 0}, {0.14F, 1.6F, 0.14F}, .color = WOOD},
                           {ROOF, {0, 2.7F, 0}, {2.3F, 0.7F, 1.8F}, .color = 0xa8503a}),
    [Prefab_crate] = PIECES({BOX, {0, 0.5F, 0}, {1, 1, 1}, .color = 0xa87e4c},
                            {BOX, {0, 0.5F, 0}, {1.04F, 0.16F, 1.04F}, .color = DARK_WOOD}),
    [Prefab_lamp] = PIECES({POST, {0, 1.35F, 0}, {0.16F, 2.7F, 0.16F}, .color = 0x33302e},
                           {BOX, {0, 2.8F, 0}, {0.28F, 0.34F, 0.28F}, 0xffd98a, .glow = 1.5F},
                           {CONE, {0, 3.1F, 0}, {0.55F, 0.26F, 0.55F}, .color = 0x33302e}),
    [Prefab_tent] = PIECES({CONE, {0, 1.4F, 0}, {3.5F, 2.8F, 3.5F}, .color = 0x9c7a52},
                           {CONE, {0, 0.65F, -1.05F}, {1.2F, 1.3F, 1.3F}, .color = 0x2a2018},
                           {POST, {0, 3, 0}, {0.1F, 0.9F, 0.1F}, .color = DARK_WOOD}),
    [Prefab_campfire] =
        PIECES({POST, {0, 0.06F, 0}, {1.5F, 0.16F, 1.5F}, .color = 0x4a4644},
               {POST, {0, 0.25F, 0.1F}, {0.2F, 1.1F, 0.2F}, DARK_WOOD, .tilt = 1.3F},
               {POST, {0, 0.25F, -0.1F}, {0.2F, 1.1F, 0.2F}, DARK_WOOD, .tilt = -1.3F}),
    [Prefab_totem] = PIECES({POST, {0, 1.3F, 0}, {0.36F, 2.6F, 0.36F}, .color = DARK_WOOD},
                            {BOX, {0, 2.1F, 0}, {1.5F, 0.12F, 0.12F}, .color = WOOD},
                            {BOX, {0, 1.6F, -0.2F}, {0.8F, 0.9F, 0.04F}, .color = 0x9a2a22},
                            {BALL, {0, 2.8F, 0}, {0.55F, 0.55F, 0.55F}, .color = 0xe8e2cc}),
    [Prefab_path] = PIECES({DISC, {0, 0, 0}, {5.4F, 0.04F, 5.4F}, .color = 0xa8906a}),
    [Prefab_ember_relay] =
        PIECES({POST, {0, 0.25F, 0}, {3.6F, 0.5F, 3.6F}, .color = 0x4e4a52},
               {BOX, {-0.8F, 2.4F, 0}, {0.9F, 4.4F, 1.2F}, 0x3a3640, .tilt = 0.1F},
               {BOX, {0.8F, 2, 0}, {0.9F, 3.6F, 1.2F}, 0x3a3640, .tilt = -0.14F},
               {GEM, {0, 3, 0}, {0.9F, 2.4F, 0.9F}, EMBER, .glow = 2}),
    [Prefab_portal] = PIECES({DISC, {0, 0.03F, 0}, {3.4F, 0.1F, 3.4F}, .color = 0x5c5a62},
                             {BOX, {-1.5F, 1.6F, 0}, {0.6F, 3.2F, 0.7F}, .color = STONE},
                             {BOX, {1.5F, 1.6F, 0}, {0.6F, 3.2F, 0.7F}, .color = STONE},
                             {BOX, {0, 3.45F, 0}, {4, 0.5F, 0.9F}, .color = 0x7c7e84},
                             {BOX, {0, 1.6F, 0}, {2.4F, 3.2F, 0.08F}, 0x7a48e0, .glow = 1}),
};

// The first piece is all that is left of a node that has been gathered.
static const piece *const node_models[] = {
    [NodeType_ore] = PIECES({BALL, {0, 0.2F, 0}, {1.3F, 1.1F, 1.3F}, .color = 0x5c5a62},
                            {GEM, {0.25F, 0.75F, 0}, {0.35F, 0.8F, 0.35F}, 0x9fd4ff, 0.5F, -0.4F},
                            {GEM, {-0.3F, 0.65F, 0.1F}, {0.3F, 0.6F, 0.3F}, 0x9fd4ff, 0.5F, 0.6F}),
    [NodeType_herb] =
        PIECES({BALL, {0, 0.2F, 0}, {1.2F, 0.8F, 1.2F}, .color = 0x3e7a3a},
               {BALL, {0.25F, 0.65F, 0.1F}, {0.3F, 0.25F, 0.3F}, 0xff8ac8, .glow = 0.4F},
               {BALL, {-0.25F, 0.6F, -0.2F}, {0.3F, 0.25F, 0.3F}, 0xff8ac8, .glow = 0.4F}),
    [NodeType_timber] =
        PIECES({POST, {0, 0.2F, 0}, {0.9F, 0.4F, 0.9F}, .color = WOOD},
               {POST, {0, 0.58F, 0.2F}, {0.38F, 1.5F, 0.38F}, 0xb98a50, .tilt = 1.57F},
               {POST, {0, 0.58F, -0.2F}, {0.38F, 1.5F, 0.38F}, 0xb98a50, .tilt = 1.57F}),
};

void draw_object(view *window, const zone_object *object)
{
    const Placement *place = &object->place;
    kith_vec3 position = object_position(object);
    kith_mat4 frame = frame_at(position, place->yaw, place->scale);
    if (place->prefab == Prefab_resource_node) {
        const piece *model = node_models[object->props.node.nodeType];
        if (is_spent(window->link, place->id))
            draw_piece(&window->brush, &frame, *model);
        else
            draw_pieces(&window->brush, &frame, model);
    } else if (models[place->prefab]) {
        draw_pieces(&window->brush, &frame, models[place->prefab]);
    }
    if (place->prefab == Prefab_campfire) {
        float height = 0.9F + 0.15F * (float)sin(window->now * 11 + place->x);
        draw_piece(
            &window->brush, &frame,
            (piece){CONE, {0, 0.3F + height / 2, 0}, {0.7F, height, 0.7F}, EMBER, .glow = 2});
        kith_app_draw_light(window->app, raised(position, 1.2F), linear_color(EMBER, 6 * height),
                            7);
    } else if (place->prefab == Prefab_ember_relay) {
        kith_app_draw_light(window->app, raised(position, 3),
                            linear_color(EMBER, 10 + (float)window->link->ember_percent / 2), 18);
    }
}

static void draw_meadow(view *window)
{
    enum { REACH = 3 };
    float x = roundf(window->feet.x / MEADOW_SIDE), z = roundf(window->feet.z / MEADOW_SIDE);
    for (int row = -REACH; row <= REACH; row++) {
        for (int column = -REACH; column <= REACH; column++) {
            kith_mat4 frame = frame_at(
                (kith_vec3){(x + (float)column) * MEADOW_SIDE, 0, (z + (float)row) * MEADOW_SIDE},
                0, 1);
            kith_app_draw_mesh(window->app, &window->brush.meadow, &frame, NULL);
        }
    }
}

// Hills mark the edge that nobody can cross.
static void draw_hills(view *window)
{
    enum { SPACING = 30 };
    float half = window->link->land->size / 2;
    int count = (int)(half / SPACING) + 1;
    for (int side = 0; side < 4; side++) {
        kith_mat4 frame = frame_at((kith_vec3){0}, (float)side * KITH_PI / 2, 1);
        for (int i = -count; i <= count; i++) {
            float height = 16 + 22 * scatter(i, side);
            draw_piece(&window->brush, &frame,
                       (piece){CONE,
                               {(float)i * SPACING, height / 2, half + 30},
                               {64, height, 64},
                               .color = 0x55744e});
        }
    }
}

void draw_land(view *window)
{
    const zone *land = window->link->land;
    draw_meadow(window);
    draw_hills(window);
    for (int i = 0; i < land->count; i++)
        if (flat_distance(object_position(&land->objects[i]), window->feet) < SCENERY_RANGE)
            draw_object(window, &land->objects[i]);
}
