// What the server's events look and sound like.
#include "view/view.h"

#define SPLASH_SECONDS 0.9F

uint32_t projectile_color(ProjectileKind kind)
{
    static const uint32_t colors[] = {0xe8dcb8, 0xff7a26, 0xa070ff, 0x8f9094, 0x70ff80};
    return colors[kind];
}

void make_sounds(view *window)
{
    static const kith_tone tones[] = {
        [Outcome_wound] = {0.12F, 220, 90, 0.6F, 0},
        [Outcome_blocked] = {0.1F, 500, 300, 0.4F, 1},
        [Outcome_parried] = {0.3F, 1400, 1300, 0, 0.3F},
        [Outcome_death] = {0.4F, 300, 50, 0.3F, 0.6F},
        [Outcome_burst] = {0.5F, 140, 40, 0.9F, 0},
        [Outcome_miss] = {0.06F, 180, 120, 0.8F, 0},
    };
    for (int i = 0; i < COUNT_OF(tones); i++)
        window->sounds[i] = kith_make_tone(window->audio, tones[i]);
    window->chime = kith_make_tone(window->audio, (kith_tone){0.15F, 700, 1100, 0, 0});
}

void on_server_event(void *user, const kith_event *event)
{
    view *window = user;
    kith_playing playing = kith_default_playing();
    playing.volume = 0.4F;
    if (event->type == &Notice_type) {
        const Notice *told = event->data;
        memmove(window->notices + 1, window->notices, sizeof(notice) * (MAX_NOTICES - 1));
        window->notices[0] = (notice){.refusal = told->refusal, .began = window->now};
        snprintf(window->notices[0].text, sizeof window->notices[0].text, "%s", told->text);
        if (!told->refusal) kith_play_sound(window->audio, window->chime, "effects", &playing);
    } else if (event->type == &Impact_type) {
        const Impact *impact = event->data;
        bool own = event->target == kith_client_info_of(window->link->client).entity;
        window->splashes[window->next_splash] = (splash){*impact, own, window->now};
        window->next_splash = (window->next_splash + 1) % MAX_SPLASHES;
        if (impact->outcome == Outcome_wound) gait_of(window, event->target)->hurt_at = window->now;
        playing.positional = true;
        playing.position = impact->position;
        kith_play_sound(window->audio, window->sounds[impact->outcome], "effects", &playing);
    }
}

static void draw_sparks(view *window, const Impact *impact, float age, int seed)
{
    kith_mat4 frame = frame_at(impact->position, 0, 1);
    int count = impact->outcome == Outcome_death ? 14 : 6;
    float size = 0.14F * (1 - age);
    for (int i = 0; i < count; i++) {
        kith_vec3 way = heading(scatter(seed, i) * 2 * KITH_PI, scatter(i, seed));
        kith_vec3 place = raised(kith_vec3_scale(way, 3 * age), -3 * age * age);
        draw_piece(&window->brush, &frame,
                   (piece){GEM,
                           place,
                           {size, size, size},
                           impact->outcome == Outcome_miss ? 0xa8906a : 0xffb040,
                           .glow = 1});
    }
}

static void draw_burst(view *window, const Impact *impact, float age)
{
    if (impact->amount < 0 || impact->amount >= ProjectileKind_type.choice_count || age > 0.4F)
        return;
    ProjectileKind kind = (ProjectileKind)impact->amount;
    float width =
        2 * projectile_figures(window->link->figures, kind)->splash * sqrtf(age / 0.4F) + 0.1F;
    kith_mat4 frame = frame_at(impact->position, 0, width);
    window->brush.opacity = 0.5F - age;
    draw_piece(&window->brush, &frame,
               (piece){BALL, {0, 0, 0}, {1, 1, 1}, projectile_color(kind), .glow = 2});
    window->brush.opacity = 1;
}

void draw_splashes(view *window)
{
    for (int i = 0; i < MAX_SPLASHES; i++) {
        const splash *shown = &window->splashes[i];
        const Impact *impact = &shown->impact;
        float age = (float)(window->now - shown->began) / SPLASH_SECONDS;
        if (age >= 1) continue;
        if (impact->outcome == Outcome_burst)
            draw_burst(window, impact, age);
        else
            draw_sparks(window, impact, age, i);
        kith_vec2 at;
        if (impact->outcome >= Outcome_burst ||
            !project(window, raised(impact->position, 0.5F + age), &at))
            continue;
        kith_text_style style = text_style(24, shown->own ? ALARM : GOLD, KITH_ALIGN_CENTER);
        if (impact->outcome == Outcome_parried)
            write_at(window, at, style, "Parried");
        else
            write_at(window, at, style, "%d%s", impact->amount,
                     impact->outcome == Outcome_blocked ? " blocked" : "");
    }
}
