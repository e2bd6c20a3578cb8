// The camera, and what is drawn beside the entities' own meshes.
#include "game.h"

#include <kith/level.h>

#include <math.h>
#include <string.h>

static const kith_quat unturned = {0, 0, 0, 1};
static const kith_vec3 up = {0, 1, 0};

void draw_shape(game *self, const kith_mesh *mesh, kith_transform place, kith_look look)
{
    kith_mat4 world = kith_mat4_from_transform(place);
    kith_app_draw_mesh(self->app, mesh, &world, &look);
}

static kith_look painted(kith_color tint, kith_color glow)
{
    kith_look look = kith_default_look();
    look.tint = tint;
    look.glow = glow;
    return look;
}

static void draw_shield(game *self, PlayerView player, kith_vec3 at)
{
    kith_look bubble = painted((kith_color){0, 0, 0}, (kith_color){0.2F, 0.8F, 1.6F});
    bubble.opacity = 0.5F - (float)(kith_step_count(self->sim) - Player_hitAt(player)) / 50;
    if (bubble.opacity > 0 && Player_charge(player) >= 1)
        draw_shape(self, self->ball, (kith_transform){at, unturned, {1.8F, 2.1F, 1.8F}}, bubble);
}

static void dress(game *self, kith_entity entity)
{
    kith_sim *sim = self->sim;
    kith_vec3 at = kith_app_drawn_position(self->app, entity);
    kith_look look = kith_default_look();
    PlayerView player;
    HealthView health;
    BulletView bullet;
    ButtonView button;
    LockView lock;
    if (Player_of(sim, entity, &player)) draw_shield(self, player, at);
    if (Health_of(sim, entity, &health)) {
        float flash = fmaxf(1 - (float)(kith_step_count(sim) - Health_hurtAt(health)) / 12, 0);
        look.glow = (kith_color){flash, flash * 0.8F, flash * 0.6F};
        if (Health_hp(health) == 0) look.tint = (kith_color){0.25F, 0.1F, 0.1F};
    } else if (Bullet_of(sim, entity, &bullet)) {
        look.glow =
            Bullet_hostile(bullet) ? (kith_color){3, 0.3F, 0.6F} : (kith_color){2.5F, 2, 0.5F};
        look.transform.scale = (kith_vec3){1.4F, 1.4F, 1.4F};
    } else if (Button_of(sim, entity, &button)) {
        float pulse = 0.7F + 0.3F * sinf(self->time * 5);
        look.glow = Button_latches(button) ? (kith_color){pulse, 0.03F, 0.02F}
                                           : (kith_color){pulse, pulse * 0.6F, 0};
        if (Button_pressed(button)) look.glow = (kith_color){0.05F, 0.9F, 0.15F};
        look.transform.position.y = Button_pressed(button) ? -0.08F : 0;
    } else if (Lock_of(sim, entity, &lock)) {
        look.tint = Lock_locked(lock) ? (kith_color){1, 0.35F, 0.25F} : (kith_color){0.4F, 1, 0.4F};
    } else if (Exit_of(sim, entity, NULL)) {
        look.opacity = 0.75F + 0.2F * sinf(self->time * 3);
        kith_app_draw_light(self->app, kith_vec3_add(at, (kith_vec3){0, 0.3F, 1.4F}),
                            (kith_color){0.5F, 1.6F, 3.5F}, 7);
    } else if (Medkit_of(sim, entity, NULL)) {
        look.transform.rotation = kith_quat_from_axis_angle(up, self->time * 2);
        look.transform.position.y = 0.12F * sinf(self->time * 3);
    } else {
        return;
    }
    kith_app_set_look(self->app, entity, &look);
}

// Paving makes speed and distance easier to judge than a plain floor does.
static void draw_floor(game *self, bool summit)
{
    const kith_color unlit = {0, 0, 0};
    for (int row = -5; row < 5; row++) {
        for (int column = -5; column < 5; column++) {
            kith_vec3 at = {2.0F * (float)column + 1, -0.03F, 2.0F * (float)row + 1};
            if (summit && kith_vec3_length(at) > 11.3F) continue;
            float shade =
                0.8F + 0.2F * (float)((row + column) & 1) + 0.06F * sinf(at.x * 7 + at.z * 3);
            kith_color stone = summit ? (kith_color){0.24F * shade, 0.2F * shade, 0.27F * shade}
                                      : (kith_color){0.3F * shade, 0.34F * shade, 0.33F * shade};
            draw_shape(self, self->cube, (kith_transform){at, unturned, {1.9F, 0.1F, 1.9F}},
                       painted(stone, unlit));
        }
    }
}

static void set_atmosphere(game *self, bool summit)
{
    kith_atmosphere air = kith_default_atmosphere();
    air.ground = (kith_color){0.07F, 0.11F, 0.17F};
    air.ambient = 0.8F;
    if (summit) {
        air.sky = (kith_color){0.12F, 0.1F, 0.4F};
        air.horizon = (kith_color){0.85F, 0.42F, 0.32F};
        air.ground = (kith_color){0.1F, 0.05F, 0.17F};
        air.sun_direction = (kith_vec3){0.7F, -0.55F, -0.3F};
        air.sun_color = (kith_color){1.3F, 0.9F, 0.6F};
    }
    kith_app_set_atmosphere(self->app, &air);
}

void draw_looks(game *self)
{
    kith_vec3 goal = kith_app_drawn_position(self->app, self->hero);
    goal = (kith_vec3){goal.x * 0.6F, 0, goal.z * 0.7F - 1};
    float ease = self->time == 0 ? 1 : 1 - expf(-5 * kith_app_frame_seconds(self->app));
    self->focus =
        kith_vec3_add(self->focus, kith_vec3_scale(kith_vec3_subtract(goal, self->focus), ease));
    kith_camera camera = kith_default_camera();
    camera.vertical_fov = 0.8F;
    camera.position = kith_vec3_add(self->focus, (kith_vec3){0, 15, 12.5F});
    camera.rotation = kith_look_at(camera.position, self->focus, up);
    kith_app_set_camera(self->app, &camera);
    kith_audio_set_listener(self->audio, kith_vec3_add(self->focus, (kith_vec3){0, 3, 3}),
                            camera.rotation);
    bool summit = strcmp(kith_level_name(kith_current_level(self->sim)), "summit") == 0;
    set_atmosphere(self, summit);
    draw_floor(self, summit);
    for (kith_entity entity = kith_first(self->sim, NULL); entity;
         entity = kith_next(self->sim, NULL, entity))
        dress(self, entity);
}
