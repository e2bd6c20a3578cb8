// Sounds and sparks.
#include "game.h"

#include <math.h>

static const struct {
    kith_tone tone;
    float volume;
    int sparks;
    kith_color color;
} noises[NOISE_COUNT] = {
    [Noise_shot] = {{0.12F, 900, 250, 0.15F, 0.5F}, 0.45F, 0, {0, 0, 0}},
    [Noise_enemy_shot] = {{0.25F, 320, 120, 0.2F, 0.8F}, 0.6F, 0, {0, 0, 0}},
    [Noise_spark] = {{0.07F, 1800, 600, 0.8F, 0}, 0.35F, 5, {2, 1.5F, 0.5F}},
    [Noise_hurt] = {{0.18F, 220, 90, 0.4F, 0.6F}, 0.8F, 6, {2, 0.2F, 0.1F}},
    [Noise_blast] = {{0.7F, 500, 30, 0.95F, 0}, 1, 40, {2.5F, 0.7F, 0.1F}},
    [Noise_click] = {{0.5F, 330, 660, 0, 0.3F}, 0.9F, 14, {0.3F, 2, 0.5F}},
    [Noise_jump] = {{0.15F, 220, 520, 0, 0.2F}, 0.4F, 0, {0, 0, 0}},
    [Noise_pickup] = {{0.35F, 600, 1500, 0, 0}, 0.8F, 20, {0.3F, 2, 0.8F}},
    [Noise_portal] = {{1.1F, 150, 1400, 0.2F, 0.1F}, 1, 0, {0, 0, 0}},
};

static void present(void *user, const kith_event *event)
{
    game *self = user;
    const noise_event *noise = noise_data(event);
    kith_playing playing = kith_default_playing();
    playing.volume = noises[noise->kind].volume;
    playing.positional = noise->kind != Noise_portal;
    playing.position = noise->at;
    playing.full_volume_within = 7;
    kith_play_sound(self->audio, self->sounds[noise->kind], "effects", &playing);
    for (int i = 0; i < noises[noise->kind].sparks; i++) {
        float turn = (float)(++self->next_spark % 1000) * 2.4F;
        float speed = 1.5F + fmodf(turn, 3.7F);
        self->sparks[self->next_spark % MAX_SPARKS] =
            (spark){noise->at,
                    {cosf(turn) * speed, 1 + fmodf(turn, 5.3F), sinf(turn) * speed},
                    noises[noise->kind].color,
                    0.3F + fmodf(turn, 0.5F)};
    }
}

void open_audio(game *self)
{
    kith_audio_def def = kith_default_audio_def();
    def.channels = (const char *const[]){"effects"};
    def.channel_count = 1;
    def.on_problem = kith_print_problem;
    self->audio = kith_audio_create(&def, NULL);
    for (int i = 0; i < NOISE_COUNT; i++)
        self->sounds[i] = kith_make_tone(self->audio, noises[i].tone);
}

void subscribe_to_effects(game *self)
{
    kith_subscribe_effect(self->sim, &noise_type, present, self);
}

void draw_sparks(game *self)
{
    float dt = kith_app_paused(self->app) ? 0 : kith_app_frame_seconds(self->app);
    for (spark *one = self->sparks; one < self->sparks + MAX_SPARKS; one++) {
        if (one->life <= 0) continue;
        one->velocity.y -= 14 * dt;
        one->position = kith_vec3_add(one->position, kith_vec3_scale(one->velocity, dt));
        kith_look look = kith_default_look();
        look.tint = (kith_color){0, 0, 0};
        look.glow = one->color;
        float size = 0.25F * one->life;
        kith_quat spin = kith_quat_from_axis_angle(one->velocity, one->life * 9);
        draw_shape(self, self->cube, (kith_transform){one->position, spin, {size, size, size}},
                   look);
        one->life -= dt;
    }
}
