// The behaviors that are the built-in systems.
#include "arcade/arcade.h"

#include "core/math/countdown.h"
#include "core/sim/plugin.h"

#include <math.h>

KITH_BATCH(kith_Movement, b, dt)
{
    for (int i = 0; i < b.count; i++) {
        kith_Kinematic *motion = &b.kinematic[i];
        float vx = motion->velocity.vx + motion->acceleration.ax * dt;
        float vy = motion->velocity.vy + motion->acceleration.ay * dt;
        float square = vx * vx + vy * vy;
        if (motion->max_speed > 0 && square > motion->max_speed * motion->max_speed) {
            float factor = motion->max_speed / sqrtf(square);
            vx *= factor;
            vy *= factor;
        }
        motion->velocity = (kith_Velocity2D){vx, vy};
        b.transform[i].center.x += vx * dt;
        b.transform[i].center.y += vy * dt;
    }
}

void kith_Animation_on_update(kith_Animation self, float dt)
{
    kith_Anim anim = kith_Animation_anim(self);
    int count = anim.frames.count;
    if (count == 0 || !(anim.fps > 0) || (!anim.loop && anim.frame >= count - 1)) return;
    // The small addition lets a frame that rounding has left a hair short end on time.
    double elapsed = (double)anim.elapsed + dt;
    double frames = fmax(floor(elapsed * anim.fps + 1e-4), 0);
    double frame = fmax(anim.frame, 0) + frames;
    if (!isfinite(frame)) return;
    anim.elapsed = (float)(elapsed - frames / anim.fps);
    anim.frame = (int32_t)(anim.loop ? fmod(frame, count) : fmin(frame, count - 1));
    kith_Animation_set_anim(self, anim);
}

void kith_Life_on_update(kith_Life self, float dt)
{
    (void)dt;
    kith_sim *sim = kith_Life_sim(self);
    kith_Life2D life = kith_Life_life(self);
    if (life.ttl >= 0) {
        life.ttl = kith_count_down(kith_step_rate(sim), life.ttl);
        life.alive &= life.ttl > 0;
        kith_Life_set_life(self, life);
    }
    if (!life.alive) kith_despawn(sim, kith_Life_entity(self));
}

static void clamp_axis(float *centre, float *velocity, float size, float viewport)
{
    float low = fminf(size, viewport) / 2;
    float high = viewport - low;
    if ((*centre < low && *velocity < 0) || (*centre > high && *velocity > 0)) *velocity = 0;
    *centre = fminf(fmaxf(*centre, low), high);
}

void kith_Clamp_on_update(kith_Clamp self, float dt)
{
    (void)dt;
    kith_vec2 viewport = kith_arcade_viewport(kith_Clamp_sim(self));
    kith_Transform2D transform = kith_Clamp_transform(self);
    kith_Kinematic motion = kith_Clamp_kinematic(self);
    clamp_axis(&transform.center.x, &motion.velocity.vx, transform.size.width, viewport.x);
    clamp_axis(&transform.center.y, &motion.velocity.vy, transform.size.height, viewport.y);
    kith_Clamp_set_transform(self, transform);
    kith_Clamp_set_kinematic(self, motion);
}

static bool outside(float centre, float size, float viewport)
{
    return centre < -size / 2 || centre > viewport + size / 2;
}

static float wrapped(float centre, float size, float viewport)
{
    if (!outside(centre, size, viewport)) return centre;
    float period = viewport + size;
    return centre - period * floorf((centre + size / 2) / period);
}

void kith_Wrap_on_update(kith_Wrap self, float dt)
{
    (void)dt;
    kith_vec2 viewport = kith_arcade_viewport(kith_Wrap_sim(self));
    kith_Transform2D transform = kith_Wrap_transform(self);
    transform.center = (kith_vec2){wrapped(transform.center.x, transform.size.width, viewport.x),
                                   wrapped(transform.center.y, transform.size.height, viewport.y)};
    kith_Wrap_set_transform(self, transform);
}

void kith_Cull_on_update(kith_Cull self, float dt)
{
    (void)dt;
    kith_vec2 viewport = kith_arcade_viewport(kith_Cull_sim(self));
    kith_Transform2D transform = kith_Cull_transform(self);
    if (outside(transform.center.x, transform.size.width, viewport.x) ||
        outside(transform.center.y, transform.size.height, viewport.y))
        kith_despawn(kith_Cull_sim(self), kith_Cull_entity(self));
}
