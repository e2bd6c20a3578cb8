// The game's phases and waves, and the score on the screen.
#include "invaders.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_INVADERS = 128 };

static void despawn_tagged(kith_sim *sim, const char *tag)
{
    for (kith_entity entity; (entity = kith_arcade_first(sim, tag)) != KITH_NONE;)
        kith_despawn(sim, entity);
}

static void enter_phase(Director self, Phase phase, int32_t steps)
{
    Director_set_phase(self, phase);
    Director_set_wait(self, steps);
    Director_set_march(self, (kith_vec2){0, 0});
    despawn_tagged(Director_sim(self), "bomb");
}

static void begin_wave(Director self)
{
    kith_sim *sim = Director_sim(self);
    Director_set_wave(self, Director_wave(self) + 1);
    Director_set_dropping(self, 10 * (Director_wave(self) < 8 ? Director_wave(self) - 1 : 7));
    if (Director_wave(self) % 2) {
        despawn_tagged(sim, "brick");
        kith_arcade_populate(sim, "shields");
    }
    despawn_tagged(sim, "invader");
    kith_arcade_populate(sim, "wave");
    enter_phase(self, Phase_respawning, 1);
}

static void attack(Director self, const kith_entity *invaders, int count)
{
    kith_sim *sim = Director_sim(self);
    int32_t wave = Director_wave(self);
    kith_entity chosen = invaders[kith_random_int(sim, 0, count - 1)];
    kith_vec2 from = centre_of(sim, chosen);
    if (kith_random_int(sim, 0, 300) < 4 + wave) {
        float lead = wave < 3 ? 0 : (centre_of(sim, kith_arcade_first(sim, "ship")).x - from.x) / 4;
        launch(sim, "bomb", "bombs", from, (kith_vec2){lead, fminf(170 + 15 * (float)wave, 330)});
    }
    InvaderView invader;
    if (kith_random_int(sim, 0, 900) < wave - 1 && Invader_of(sim, chosen, &invader))
        Invader_dive(invader);
    if (kith_random_int(sim, 0, 1000) == 0 && !kith_arcade_first(sim, "barge"))
        kith_arcade_spawn_template(sim, "barge", kith_value_null());
}

// The fewer there are, the faster they march. At an edge they drop and turn.
static void march(Director self, const kith_entity *invaders, int count, float dt)
{
    kith_sim *sim = Director_sim(self);
    for (int i = 0; i < count; i++) {
        InvaderView invader;
        if (!Invader_of(sim, invaders[i], &invader) || Invader_diving(invader)) continue;
        kith_vec2 at = Invader_transform(invader).center;
        if ((at.x - 400) * Director_heading(self) > 372) {
            Director_set_heading(self, -Director_heading(self));
            Director_set_dropping(self, 16);
        }
        if (at.y > 535) {
            Director_set_lives(self, 0);
            despawn_tagged(sim, "ship");
            enter_phase(self, Phase_over, 60);
            return;
        }
    }
    float speed = 16 + 5 * (float)Director_wave(self) + 420 / ((float)count + 2);
    bool dropping = Director_dropping(self) > 0;
    Director_set_dropping(self, Director_dropping(self) - dropping);
    Director_set_march(self, dropping ? (kith_vec2){0, 60}
                                      : (kith_vec2){speed * Director_heading(self), 0});
    Director_set_beat(self, Director_beat(self) + speed * dt);
    if (Director_beat(self) < 22) return;
    Director_set_beat(self, 0);
    Director_emit_cue(self, KITH_NONE, (cue_event){Cue_march});
}

// A ship for each player who is present. They share the score and the lives.
static void assign_ships(kith_sim *sim)
{
    static const char *const tints[] = {"#7dd3fc", "#fde047", "#86efac", "#fdba74"};
    kith_entity ships[KITH_MAX_PLAYERS];
    bool has_ship[KITH_MAX_PLAYERS] = {false};
    int count = kith_arcade_find_all(sim, "ship", ships, KITH_MAX_PLAYERS);
    for (int i = 0; i < count && i < KITH_MAX_PLAYERS; i++) {
        ShipView ship;
        if (Ship_of(sim, ships[i], &ship) && kith_player_present(sim, Ship_seat(ship)))
            has_ship[Ship_seat(ship)] = true;
        else
            kith_despawn(sim, ships[i]);
    }
    for (int seat = 0; seat < KITH_MAX_PLAYERS; seat++) {
        if (has_ship[seat] || !kith_player_present(sim, seat)) continue;
        kith_value sprite = KITH_MAP(KITH_KEY("tint", kith_value_string(tints[seat % 4])));
        kith_arcade_spawn_template(
            sim, "ship",
            KITH_MAP(KITH_KEY("seat", kith_value_integer(seat)), KITH_KEY("sprite", sprite)));
    }
}

static bool anyone_fires(kith_sim *sim)
{
    for (int seat = 0; seat < KITH_MAX_PLAYERS; seat++)
        if (kith_action_pressed(sim, seat, "fire")) return true;
    return false;
}

void Director_on_update(Director self, float dt)
{
    kith_sim *sim = Director_sim(self);
    Phase phase = Director_phase(self);
    if (Director_wait(self) > 0) {
        Director_set_wait(self, Director_wait(self) - 1);
    } else if (phase == Phase_playing) {
        assign_ships(sim);
        kith_entity invaders[MAX_INVADERS];
        int count = kith_arcade_find_all(sim, "invader", invaders, MAX_INVADERS);
        if (count == 0) enter_phase(self, Phase_cleared, 110);
        if (count > 0) attack(self, invaders, count < MAX_INVADERS ? count : MAX_INVADERS);
        if (count > 0) march(self, invaders, count < MAX_INVADERS ? count : MAX_INVADERS, dt);
    } else if (phase == Phase_respawning) {
        assign_ships(sim);
        enter_phase(self, Phase_playing, 0);
    } else if (phase == Phase_cleared) {
        begin_wave(self);
    } else if (anyone_fires(sim)) {
        Director_set_score(self, 0);
        Director_set_lives(self, 3);
        Director_set_wave(self, 0);
        begin_wave(self);
    }
}

void Director_on_scored(Director self, kith_entity sender, const scored_event *event)
{
    (void)sender;
    enum { EXTRA_LIFE = 3000 };
    int32_t score = Director_score(self) + event->points;
    if (score / EXTRA_LIFE > Director_score(self) / EXTRA_LIFE && Director_lives(self) > 0) {
        Director_set_lives(self, Director_lives(self) + 1);
        Director_emit_cue(self, KITH_NONE, (cue_event){Cue_power});
    }
    Director_set_score(self, score);
    if (score > Director_best(self)) Director_set_best(self, score);
}

void Director_on_ship_lost(Director self, kith_entity sender)
{
    (void)sender;
    Director_set_lives(self, Director_lives(self) - 1);
    Director_emit_cue(self, KITH_NONE, (cue_event){Cue_boom});
    enter_phase(self, Director_lives(self) > 0 ? Phase_respawning : Phase_over, 90);
}

void Readout_on_update(Readout self, float dt)
{
    (void)dt;
    static const char *const banners[] = {"INVADERS", "", "", "WAVE CLEARED", "GAME OVER"};
    DirectorView game;
    if (!find_director(Readout_sim(self), &game)) return;
    const char *shows = Readout_shows(self);
    Phase phase = Director_phase(game);
    char line[96] = "";
    if (strcmp(shows, "score") == 0)
        snprintf(line, sizeof line, "SCORE %d    BEST %d", Director_score(game),
                 Director_best(game));
    if (strcmp(shows, "wave") == 0 && Director_wave(game) > 0)
        snprintf(line, sizeof line, "WAVE %d", Director_wave(game));
    if (strcmp(shows, "lives") == 0) snprintf(line, sizeof line, "SHIPS %d", Director_lives(game));
    if (strcmp(shows, "banner") == 0 && (unsigned)phase <= Phase_over)
        snprintf(line, sizeof line, "%s", banners[phase]);
    if (strcmp(shows, "hint") == 0 && (phase == Phase_title || phase == Phase_over))
        snprintf(line, sizeof line,
                 "Space starts and fires.  Arrows steer.  P pauses.  F1 inspects.");

    Text2D text = Readout_text(self);
    if (strcmp(text.value, line) == 0) return;
    text.value = line;
    Readout_set_text(self, text);
}
