#include "common/movement.h"

float windup_share(const Figures *figures, Weapon weapon, int stance_steps)
{
    float steps = roundf(weapon_figures(figures, weapon)->windup * TICKS_PER_SECOND);
    return (float)stance_steps >= steps ? 1 : (float)stance_steps / steps;
}

static void take_stance(Player self, Stance stance)
{
    Player_set_stance(self, stance);
    Player_set_stance_steps(self, 0);
}

static void begin_action(const Figures *figures, Player self, const Controls *input)
{
    Player_set_weapon(self, input->weapon);
    const WeaponFigures *weapon = weapon_figures(figures, input->weapon);
    if (input->block) {
        take_stance(self, Stance_block);
    } else if (input->attack && Player_stamina(self) >= weapon->stamina &&
               Player_mana(self) >= weapon->mana) {
        Player_set_stamina(self, Player_stamina(self) - weapon->stamina);
        Player_set_mana(self, Player_mana(self) - weapon->mana);
        take_stance(self, input->weapon == Weapon_sword ? Stance_swing
                          : input->weapon == Weapon_bow ? Stance_draw
                                                        : Stance_cast);
    }
}

static release advance_weapon(const Figures *figures, Player self, const Controls *input, float dt)
{
    Stance stance = Player_stance(self);
    if (stance == Stance_ready) {
        begin_action(figures, self, input);
        return (release){0};
    }
    int steps = Player_stance_steps(self) + 1;
    if (steps <= 60 * TICKS_PER_SECOND) Player_set_stance_steps(self, steps);
    float share = windup_share(figures, Player_weapon(self), steps);
    if (stance == Stance_recover) {
        if ((float)steps * dt >= weapon_figures(figures, Player_weapon(self))->recovery)
            take_stance(self, Stance_ready);
    } else if (stance == Stance_block) {
        // The recovery keeps a player from parrying all the time by tapping.
        if (!input->block) take_stance(self, Stance_recover);
    } else if (stance == Stance_draw ? !input->attack : share >= 1) {
        take_stance(self, Stance_recover);
        return (release){true, share};
    }
    return (release){0};
}

// Spends and regains stamina and mana, and gives the speed that the player can keep up.
static float pace(const PlayerFigures *body, Player self, bool wants_sprint, float dt)
{
    Stance stance = Player_stance(self);
    float stamina = Player_stamina(self), speed = body->speed;
    if (stance == Stance_draw || stance == Stance_cast || stance == Stance_block) {
        speed = body->busy_speed;
    } else if (wants_sprint && stance == Stance_ready) {
        if (stamina > 0) speed = body->sprint_speed;
        stamina -= body->sprint_stamina * dt;
    } else if (stance != Stance_swing) {
        stamina += body->stamina_regain * dt;
    }
    Player_set_stamina(self, clamp(stamina, 0, body->stamina));
    Player_set_mana(self, fminf(Player_mana(self) + body->mana_regain * dt, body->mana));
    return speed;
}

static void walk(const PlayerFigures *body, const zone *land, Player self, const Controls *input,
                 float dt)
{
    kith_vec3 ahead = heading(Player_yaw(self), 0);
    kith_vec3 wish = along(kith_vec3_scale(ahead, clamp(input->forward, -1, 1)),
                           (kith_vec3){-ahead.z, 0, ahead.x}, clamp(input->right, -1, 1));
    float effort = kith_vec3_length(wish);
    float speed = pace(body, self, input->sprint && effort > 0, dt);
    kith_vec3 velocity = Player_velocity(self);
    kith_vec3 change =
        kith_vec3_subtract(kith_vec3_scale(wish, speed / fmaxf(effort, 1)), velocity);
    change.y = 0;
    float needed = kith_vec3_length(change), allowed = body->acceleration * dt;
    velocity = along(velocity, change, needed > allowed ? allowed / needed : 1);
    if (input->jump && Player_grounded(self)) velocity.y = body->jump_speed;
    velocity.y -= body->gravity * dt;

    kith_vec3 feet = along(Player_position(self), (kith_vec3){velocity.x, 0, velocity.z}, dt);
    feet = push_out(land, feet, body->radius, body->height, body->step_height);
    float ground = floor_under(land, feet, body->radius, body->step_height);
    feet.y += velocity.y * dt;
    bool grounded = feet.y <= ground;
    if (grounded) {
        feet.y = ground;
        velocity.y = 0;
    }
    Player_set_position(self, feet);
    Player_set_velocity(self, velocity);
    Player_set_grounded(self, grounded);
}

release advance_player(const Figures *figures, const zone *land, Player self, const Controls *input,
                       float dt)
{
    if (Player_dead(self) || Player_travelling(self)) return (release){0};
    Player_set_yaw(self, wrap_angle(input->yaw));
    Player_set_pitch(self, clamp(input->pitch, -STEEPEST_PITCH, STEEPEST_PITCH));
    release attack = advance_weapon(figures, self, input, dt);
    walk(&figures->player, land, self, input, dt);
    return attack;
}
