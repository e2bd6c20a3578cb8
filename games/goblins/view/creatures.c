// Models for the entities in view, posed from their replicated state.
#include "view/view.h"

#define SKIN 0xe8b892
#define LEATHER 0x5a4028
#define STEEL 0xd0d6dc

typedef struct figure {
    uint32_t skin, cloth;
    const piece *head, *held;  // added to the head and to the right hand; may be null
    float right_arm, left_arm; // raised forwards, in radians; zero to swing with the walk
    float lean;
    bool shield;
} figure;

static const piece *const weapons[] = {
    [Weapon_sword] = PIECES({BOX, {0, 0, -0.55F}, {0.03F, 0.1F, 0.9F}, .color = STEEL},
                            {BOX, {0, 0, -0.1F}, {0.06F, 0.3F, 0.05F}, .color = 0xc8a040}),
    [Weapon_bow] = PIECES({BOX, {0, -0.08F, 0}, {0.05F, 0.06F, 1.2F}, .color = 0x8a5a2a},
                          {BOX, {0, 0.08F, 0}, {0.015F, 0.015F, 1.15F}, .color = 0xeeeeee}),
    [Weapon_fire_staff] = PIECES({BOX, {0, 0, -0.3F}, {0.06F, 0.06F, 1.5F}, .color = LEATHER},
                                 {BALL, {0, 0, -1.1F}, {0.22F, 0.22F, 0.22F}, 0xff7a26, .glow = 2}),
    [Weapon_rift_staff] = PIECES({BOX, {0, 0, -0.3F}, {0.06F, 0.06F, 1.5F}, .color = 0x30283c},
                                 {GEM, {0, 0, -1.1F}, {0.26F, 0.3F, 0.26F}, 0xa070ff, .glow = 2}),
};

static const piece *const hair =
    PIECES({BOX, {0, 0.1F, 0.04F}, {0.37F, 0.24F, 0.36F}, .color = 0x4a2e1a});
static const piece *const hat =
    PIECES({CONE, {0, 0.28F, 0}, {0.8F, 0.3F, 0.8F}, .color = 0xc8ac62});

#define GOBLIN_FACE                                                                                \
    {CONE, {-0.36F, 0.08F, 0}, {0.2F, 0.46F, 0.08F}, 0x7fb040, .tilt = 1.25F},                     \
        {CONE, {0.36F, 0.08F, 0}, {0.2F, 0.46F, 0.08F}, 0x7fb040, .tilt = -1.25F},                 \
        {BALL, {0, 0, 0}, {0.56F, 0.48F, 0.5F}, .color = 0x7fb040},                                \
        {BOX, {-0.1F, 0.05F, -0.22F}, {0.09F, 0.06F, 0.05F}, 0xffe030, .glow = 1},                 \
    {                                                                                              \
        BOX, {0.1F, 0.05F, -0.22F}, {0.09F, 0.06F, 0.05F}, 0xffe030, .glow = 1                     \
    }

static const figure goblins[] = {
    [GoblinKind_scrapper] = {0x7fb040, 0x7a4a2a, PIECES(GOBLIN_FACE),
                             .held = PIECES(
                                 {BOX, {0, 0, -0.4F}, {0.13F, 0.13F, 0.8F}, .color = LEATHER})},
    [GoblinKind_slinger] = {0x7fb040, 0xb89a4a,
                            PIECES(GOBLIN_FACE,
                                   {POST, {0, 0.15F, 0}, {0.5F, 0.08F, 0.48F}, .color = 0xc03028}),
                            .held = PIECES(
                                {BALL, {0, -0.1F, 0}, {0.26F, 0.26F, 0.26F}, .color = 0x8f9094})},
    [GoblinKind_hexer] = {0x7fb040, 0x5a3080,
                          PIECES(GOBLIN_FACE,
                                 {CONE, {0, 0.45F, 0}, {0.6F, 0.6F, 0.6F}, .color = 0x5a3080}),
                          .held =
                              PIECES({BOX, {0, 0, -0.3F}, {0.06F, 0.06F, 1.3F}, .color = LEATHER},
                                     {GEM, {0, 0, -1}, {0.26F, 0.3F, 0.26F}, 0x70ff80, .glow = 2})},
    [GoblinKind_champion] =
        {0x689636, 0x8a2620,
         PIECES(GOBLIN_FACE, {BALL, {0, 0.18F, 0}, {0.58F, 0.32F, 0.54F}, .color = 0x6a6e76},
                {CONE, {-0.22F, 0.42F, 0}, {0.12F, 0.36F, 0.12F}, 0xe8e2cc, .tilt = 0.5F},
                {CONE, {0.22F, 0.42F, 0}, {0.12F, 0.36F, 0.12F}, 0xe8e2cc, .tilt = -0.5F}),
         .held = PIECES({BOX, {0, 0, -0.45F}, {0.07F, 0.07F, 1.1F}, .color = LEATHER},
                        {BOX, {0, -0.12F, -0.85F}, {0.05F, 0.5F, 0.36F}, .color = STEEL})},
};

// The entity's gait. If it has none, it takes over the least recently seen.
gait *gait_of(view *window, kith_entity entity)
{
    gait *oldest = window->gaits;
    for (gait *each = window->gaits; each < window->gaits + MAX_GAITS; each++) {
        if (each->entity == entity) return each;
        if (each->seen_at < oldest->seen_at) oldest = each;
    }
    *oldest = (gait){.entity = entity, .seen_at = window->now};
    return oldest;
}

static const gait *follow(view *window, kith_entity entity, kith_vec3 position, int action)
{
    gait *walk = gait_of(window, entity);
    float seconds = (float)(window->now - walk->seen_at);
    if (seconds > 0) {
        float speed = fminf(flat_distance(position, walk->position) / seconds, 9);
        walk->speed += (speed - walk->speed) * fminf(seconds * 12, 1);
        walk->stride = fmodf(walk->stride + walk->speed * seconds * 2, 2 * KITH_PI);
    }
    if (action != walk->action) walk->action_began = window->now;
    walk->action = action;
    walk->position = position;
    walk->seen_at = window->now;
    return walk;
}

static void draw_arm(painter *brush, const kith_mat4 *body, const figure *look, float side,
                     float pitch)
{
    kith_mat4 arm = joint(body, (kith_vec3){side * 0.33F, 1.38F, 0}, pitch);
    draw_pieces(brush, &arm,
                PIECES({BOX, {0, -0.14F, 0}, {0.18F, 0.36F, 0.2F}, .color = look->cloth},
                       {BOX, {0, -0.45F, 0}, {0.14F, 0.3F, 0.15F}, .color = look->skin}));
    kith_mat4 hand = joint(&arm, (kith_vec3){0, -0.58F, 0}, 0);
    if (side > 0 && look->held) draw_pieces(brush, &hand, look->held);
    if (side < 0 && look->shield)
        draw_piece(brush, &hand,
                   (piece){POST, {0.12F, -0.06F, 0}, {0.75F, 0.07F, 0.75F}, .color = 0x8a6a3a});
}

// The model is 1.8 metres tall.
static void draw_figure(view *window, const gait *walk, float yaw, float height, const figure *look)
{
    painter *brush = &window->brush;
    float swing = sinf(walk->stride) * fminf(walk->speed / 5, 0.85F);
    float breath = 0.04F * (float)sin(window->now * 2 + walk->position.x);
    kith_mat4 feet = frame_at(walk->position, yaw, height / 1.8F);
    kith_mat4 body = joint(&feet, (kith_vec3){0, fabsf(look->lean) * 0.12F, 0}, look->lean);
    brush->flash = 1 - (float)(window->now - walk->hurt_at) * 6;
    for (int side = -1; side <= 1; side += 2) {
        kith_mat4 leg =
            joint(&body, (kith_vec3){(float)side * 0.13F, 0.78F, 0}, swing * (float)side);
        draw_piece(brush, &leg,
                   (piece){BOX, {0, -0.39F, 0}, {0.2F, 0.78F, 0.22F}, .color = 0x463628});
        float raise = side > 0 ? look->right_arm : look->left_arm;
        draw_arm(brush, &body, look, (float)side,
                 raise != 0 ? raise : 0.15F + breath - swing * (float)side);
    }
    draw_pieces(brush, &body,
                PIECES({BOX, {0, 1.08F, 0}, {0.5F, 0.72F, 0.3F}, .color = look->cloth},
                       {BOX, {0, 0.86F, 0}, {0.52F, 0.09F, 0.32F}, .color = LEATHER},
                       {BOX, {0, 1.62F, 0}, {0.32F, 0.34F, 0.32F}, .color = look->skin},
                       {BOX, {-0.07F, 1.6F, -0.16F}, {0.05F, 0.05F, 0.02F}, .color = 0x201810},
                       {BOX, {0.07F, 1.6F, -0.16F}, {0.05F, 0.05F, 0.02F}, .color = 0x201810}));
    kith_mat4 head = joint(&body, (kith_vec3){0, 1.64F, 0}, 0);
    draw_pieces(brush, &head, look->head);
    brush->flash = 0;
}

static uint32_t cloth_of(const char *name)
{
    static const uint32_t dyes[] = {0x3565b0, 0xb03a3a, 0x2f9088, 0xc8862a, 0x8a4aa8, 0xd8d0bc};
    unsigned sum = 0;
    while (*name) sum = sum * 31 + (unsigned char)*name++;
    return dyes[sum % COUNT_OF(dyes)];
}

static void draw_player(view *window, PlayerView player, bool own)
{
    Stance stance = Player_stance(player);
    const gait *walk = follow(window, Player_entity(player),
                              own ? window->feet : Player_position(player), (int)stance);
    float since = (float)(window->now - walk->action_began),
          level = KITH_PI / 2 + Player_pitch(player);
    figure look = {SKIN,
                   cloth_of(Player_nickname(player)),
                   hair,
                   weapons[Player_weapon(player)],
                   .lean = Player_dead(player) ? KITH_PI / 2 : 0,
                   .shield = stance == Stance_block};
    if (stance == Stance_swing) look.right_arm = 2.7F - fminf(since * 12, 2.5F);
    if (stance == Stance_draw || stance == Stance_cast) look.right_arm = level;
    if (stance == Stance_draw || stance == Stance_block) look.left_arm = level;
    draw_figure(window, walk, own && !window->autopilot ? window->yaw : Player_yaw(player),
                window->link->figures->player.height, &look);
}

static void draw_goblin(view *window, GoblinView goblin)
{
    const Figures *figures = window->link->figures;
    Animation animation = Goblin_animation(goblin);
    const gait *walk =
        follow(window, Goblin_entity(goblin), Goblin_position(goblin), (int)animation);
    float since = (float)(window->now - walk->action_began);
    float height = figures->horde.height * goblin_size(figures, Goblin_kind(goblin));
    figure look = goblins[Goblin_kind(goblin)];
    look.lean = animation == Animation_stagger  ? 0.45F
                : animation == Animation_strike ? -0.4F
                                                : -0.12F;
    if (animation == Animation_strike) look.right_arm = 0.5F;
    if (animation == Animation_windup) {
        // The ring shrinks until the blow lands.
        float left = 1 - clamp(since / goblin_figures(figures, Goblin_kind(goblin))->windup, 0, 1);
        float width = height * (0.8F + left);
        kith_mat4 ground = frame_at(walk->position, 0, 1);
        look.right_arm = 3 - 1.5F * left;
        window->brush.opacity = 0.5F;
        draw_piece(&window->brush, &ground,
                   (piece){DISC, {0, 0.04F, 0}, {width, 0.02F, width}, 0xff3020, .glow = 1});
        window->brush.opacity = 1;
    }
    draw_figure(window, walk, Goblin_yaw(goblin), height, &look);
}

static void draw_projectile(view *window, ProjectileView shot)
{
    ProjectileKind kind = Projectile_kind(shot);
    kith_vec3 position = Projectile_position(shot), velocity = Projectile_velocity(shot);
    float width = 2 * projectile_figures(window->link->figures, kind)->radius;
    bool magic = kind != ProjectileKind_arrow && kind != ProjectileKind_goblin_rock;
    kith_mat4 frame = frame_at(position, yaw_towards((kith_vec3){0}, velocity), 1);
    frame = joint(&frame, (kith_vec3){0}, kith_asin(kith_vec3_normalize(velocity).y));
    piece part = {
        BALL, {0, 0, 0}, {width, width, width}, projectile_color(kind), .glow = magic ? 3 : 0};
    // The further the bow was drawn, the longer the arrow's streak.
    if (kind == ProjectileKind_arrow)
        part.size = (kith_vec3){0.06F, 0.06F, 0.7F + 0.9F * Projectile_draw(shot)};
    draw_piece(&window->brush, &frame, part);
    if (magic) kith_app_draw_light(window->app, position, linear_color(part.color, 8), 7);
}

static void draw_bag(view *window, LootBagView bag)
{
    float bob = 0.95F + 0.08F * (float)sin(window->now * 4);
    kith_mat4 frame = frame_at(LootBag_position(bag), (float)fmod(window->now, 2 * KITH_PI), 1);
    draw_pieces(&window->brush, &frame,
                PIECES({BALL, {0, 0.24F, 0}, {0.6F, 0.52F, 0.6F}, .color = 0x9a6c38},
                       {CONE, {0, 0.52F, 0}, {0.3F, 0.26F, 0.3F}, 0x9a6c38, .tilt = KITH_PI},
                       {GEM, {0, bob, 0}, {0.16F, 0.26F, 0.16F}, 0xffd36b, .glow = 2}));
}

void draw_entities(view *window, PlayerView self)
{
    kith_sim *sim = window->link->replica;
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        PlayerView player;
        GoblinView goblin;
        ProjectileView shot;
        LootBagView bag;
        VillageNpcView villager;
        if (Player_of(sim, entity, &player))
            draw_player(window, player, entity == Player_entity(self));
        if (Goblin_of(sim, entity, &goblin)) draw_goblin(window, goblin);
        if (Projectile_of(sim, entity, &shot)) draw_projectile(window, shot);
        if (LootBag_of(sim, entity, &bag)) draw_bag(window, bag);
        if (VillageNpc_of(sim, entity, &villager))
            draw_figure(window, follow(window, entity, VillageNpc_position(villager), 0),
                        VillageNpc_yaw(villager), 1.75F,
                        &(figure){SKIN, cloth_of(VillageNpc_defId(villager)), .head = hat});
    }
}
