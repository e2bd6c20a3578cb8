// What one `Animator` does: time passing, and changing from clip to clip.
#include "core/base/text.h"
#include "core/math/countdown.h"
#include "scene/animation/animation.h"

#include <kith/animation.h>

// A clip of one key has no length, but must still take a step to end.
#define SHORTEST_CLIP 1e-6F

static kith_subject subject_of(kith_Animator self)
{
    kith_scene *scene = kith_scene_of(kith_Animator_sim(self));
    if (!scene) return (kith_subject){0};
    return kith_subject_of(scene->animation, kith_node_of(scene, kith_Animator_entity(self)));
}

static float length_of(const kith_clip *clip)
{
    return clip && clip->seconds > SHORTEST_CLIP ? clip->seconds : SHORTEST_CLIP;
}

// `*ended` says whether this is the step in which a clip that does not loop comes to its end.
static float advance(const kith_clip *clip, float time, float by, bool loop, bool *ended)
{
    *ended = false;
    if (!clip) return time;
    if (loop) return kith_clip_time(clip, time + by, true);
    float end = by < 0 ? 0 : length_of(clip);
    // Rounding in the sum of many steps must not make the clip last one more.
    float slack = by / 16;
    if (by < 0 ? time + by + slack > end : time + by + slack < end) return time + by;
    *ended = by != 0 && time != end;
    return by != 0 ? end : time;
}

static const kith_clip *find_or_warn(kith_Animator self, const kith_subject *subject,
                                     const char *field, const char *name)
{
    const kith_clip *clip = kith_find_clip(subject, name);
    if (!clip && *name)
        kith_warn_of_name(kith_Animator_sim(self), kith_Animator_entity(self), field, subject,
                          kith_require_clip, name);
    return clip;
}

static void advance_fades(kith_Animator self, const kith_subject *subject, float by)
{
    kith_FadingClipList fading = kith_Animator_fadingClips(self);
    if (fading.count == 0) return;
    kith_FadingClip kept[KITH_MAX_FADES];
    int count = 0;
    for (int i = fading.count > KITH_MAX_FADES ? fading.count - KITH_MAX_FADES : 0;
         i < fading.count; i++) {
        kith_FadingClip old = fading.items[i];
        bool ended;
        old.time = advance(kith_find_clip(subject, kith_cell_str(&old.clip)), old.time, by,
                           old.loop, &ended);
        old.left = kith_count_down(kith_step_rate(kith_Animator_sim(self)), old.left);
        kept[count++] = old;
        // The clip after it now hides it wholly, and with it all that it was hiding.
        if (old.left == 0) count = 0;
    }
    kith_Animator_set_fadingClips(self, (kith_FadingClipList){kept, count});
}

static void tell_of_end(kith_Animator self, const char *clip, bool layer)
{
    kith_Animator_emit_clip_ended(self, kith_Animator_entity(self),
                                  (kith_clip_ended_event){clip, layer});
}

void kith_advance_animator(kith_sim *sim, kith_entity entity)
{
    kith_Animator self;
    if (!kith_Animator_edit(sim, entity, &self)) return;
    float dt = kith_step_seconds(sim);
    kith_subject subject = subject_of(self);
    float by = dt * kith_Animator_speed(self);
    bool ended;
    advance_fades(self, &subject, by);
    const char *name = kith_Animator_clip(self);
    kith_Animator_set_time(self,
                           advance(find_or_warn(self, &subject, "clip", name),
                                   kith_Animator_time(self), by, kith_Animator_loop(self), &ended));
    if (ended) tell_of_end(self, name, false);

    name = kith_Animator_layerClip(self);
    if (!*name) return;
    kith_Animator_set_layerTime(self, advance(find_or_warn(self, &subject, "layerClip", name),
                                              kith_Animator_layerTime(self),
                                              dt * kith_Animator_layerSpeed(self),
                                              kith_Animator_layerLoop(self), &ended));
    if (ended) tell_of_end(self, name, true);
}

// Finds where the clip starts at this speed. A clip that is missing fails the step.
static bool find_start(kith_Animator self, const char *operation, const char *name, float speed,
                       float *time)
{
    kith_sim *sim = kith_Animator_sim(self);
    kith_subject subject = subject_of(self);
    const kith_clip *clip = kith_find_clip(&subject, name);
    *time = speed < 0 ? length_of(clip) : 0;
    if (clip || !*name) return true;
    kith_id id;
    kith_path root = kith_entity_path(sim, kith_Animator_entity(self), &id);
    kith_path path = kith_path_key(&root, operation);
    kith_fail_step(sim, kith_require_clip(&subject, &path, NULL, name));
    return false;
}

static void cross_fade(kith_Animator self, const char *name, float seconds, bool loop)
{
    float start;
    if (!find_start(self, loop ? "play" : "play_once", name, kith_Animator_speed(self), &start))
        return;
    kith_FadingClipList fading = kith_Animator_fadingClips(self);
    kith_FadingClip kept[KITH_MAX_FADES];
    int count = 0;
    if (seconds > 0) {
        for (int i = fading.count < KITH_MAX_FADES ? 0 : fading.count - KITH_MAX_FADES + 1;
             i < fading.count; i++)
            kept[count++] = fading.items[i];
        kept[count++] = (kith_FadingClip){kith_Animator_clip(self), kith_Animator_time(self),
                                          kith_Animator_loop(self), seconds, seconds};
    }
    kith_Animator_set_fadingClips(self, (kith_FadingClipList){kept, count});
    kith_Animator_set_clip(self, name);
    kith_Animator_set_time(self, start);
    kith_Animator_set_loop(self, loop);
}

void kith_Animator_on_play(kith_Animator self, const char *clip, float fade_seconds)
{
    const char *name = kith_cell_str(&clip);
    if (!kith_Animator_loop(self) || !kith_streq(name, kith_Animator_clip(self)))
        cross_fade(self, name, fade_seconds, true);
}

void kith_Animator_on_play_once(kith_Animator self, const char *clip, float fade_seconds)
{
    cross_fade(self, kith_cell_str(&clip), fade_seconds, false);
}

void kith_Animator_on_play_layer(kith_Animator self, const char *clip, bool loop)
{
    const char *name = kith_cell_str(&clip);
    float start;
    if (!find_start(self, "play_layer", name, kith_Animator_layerSpeed(self), &start)) return;
    kith_Animator_set_layerClip(self, name);
    kith_Animator_set_layerTime(self, start);
    kith_Animator_set_layerLoop(self, loop);
}
