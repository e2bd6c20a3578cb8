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

// The fields that time changes.
typedef struct playhead {
    float time, layer_time;
    kith_FadingClip fades[KITH_MAX_FADES];
    int fade_count;
    bool ended, layer_ended;
} playhead;

// Going back may pass the start of a clip that does not loop, so that going on again is exact. One
// that has come to its end stays there.
static float seek(const kith_clip *clip, float time, float seconds, float speed, bool loop,
                  bool *ended)
{
    if (seconds >= 0 || loop || !clip) return advance(clip, time, seconds * speed, loop, ended);
    bool held = speed > 0 ? time >= length_of(clip) : time <= 0;
    return held ? time : time + seconds * speed;
}

static void seek_fades(kith_Animator self, const kith_subject *subject, float seconds,
                       playhead *head)
{
    kith_sim *sim = kith_Animator_sim(self);
    kith_FadingClipList fading = kith_Animator_fadingClips(self);
    for (int i = fading.count > KITH_MAX_FADES ? fading.count - KITH_MAX_FADES : 0;
         i < fading.count; i++) {
        kith_FadingClip old = fading.items[i];
        bool ended;
        old.time = seek(kith_find_clip(subject, kith_cell_str(&old.clip)), old.time, seconds,
                        kith_Animator_speed(self), old.loop, &ended);
        old.left = seconds == kith_step_seconds(sim)
                       ? kith_count_down(kith_step_rate(sim), old.left)
                       : fmaxf(old.left - seconds, 0);
        head->fades[head->fade_count++] = old;
        // The clip after it now hides it wholly, and with it all that it was hiding.
        if (old.left == 0) head->fade_count = 0;
    }
}

static playhead playhead_after(kith_Animator self, float seconds)
{
    kith_subject subject = subject_of(self);
    playhead head = {0};
    seek_fades(self, &subject, seconds, &head);
    head.time = seek(find_or_warn(self, &subject, "clip", kith_Animator_clip(self)),
                     kith_Animator_time(self), seconds, kith_Animator_speed(self),
                     kith_Animator_loop(self), &head.ended);
    head.layer_time = seek(find_or_warn(self, &subject, "layerClip", kith_Animator_layerClip(self)),
                           kith_Animator_layerTime(self), seconds, kith_Animator_layerSpeed(self),
                           kith_Animator_layerLoop(self), &head.layer_ended);
    return head;
}

static void move_to(kith_Animator self, const playhead *head)
{
    if (kith_Animator_fadingClips(self).count > 0)
        kith_Animator_set_fadingClips(self, (kith_FadingClipList){head->fades, head->fade_count});
    kith_Animator_set_time(self, head->time);
    if (*kith_Animator_layerClip(self)) kith_Animator_set_layerTime(self, head->layer_time);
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
    playhead head = playhead_after(self, kith_step_seconds(sim));
    move_to(self, &head);
    if (head.ended) tell_of_end(self, kith_Animator_clip(self), false);
    if (head.layer_ended) tell_of_end(self, kith_Animator_layerClip(self), true);
}

static void play_copy(kith_sim *sim, kith_entity entity, float seconds)
{
    kith_Animator self;
    if (seconds == 0 || !kith_Animator_edit(sim, entity, &self)) return;
    playhead head = playhead_after(self, seconds);
    move_to(self, &head);
    kith_scene_of(sim)->animation->clocks.in_replica = true;
}

static uint64_t hash_animator(kith_sim *sim, kith_entity entity, bool after_step)
{
    kith_Animator self;
    if (!kith_Animator_edit(sim, entity, &self)) return 0;
    playhead head = {kith_Animator_time(self), kith_Animator_layerTime(self), .fade_count = 0};
    kith_FadingClipList fading = kith_Animator_fadingClips(self);
    if (after_step) {
        head = playhead_after(self, kith_step_seconds(sim));
        fading = (kith_FadingClipList){head.fades, head.fade_count};
    }
    const float numbers[] = {head.time,
                             kith_Animator_speed(self),
                             kith_Animator_loop(self),
                             head.layer_time,
                             kith_Animator_layerSpeed(self),
                             kith_Animator_layerLoop(self),
                             kith_Animator_layerWeight(self)};
    kith_str_list bones = kith_Animator_layerBones(self);
    uint64_t hash = kith_hash_bytes(numbers, sizeof numbers, 0);
    hash = kith_hash_text(kith_Animator_clip(self), hash);
    hash = kith_hash_text(kith_Animator_layerClip(self), hash);
    hash = kith_hash_pose_cell(KITH_POSE_LAYER_BONES, &bones, hash);
    return kith_hash_pose_cell(KITH_POSE_FADING, &fading, hash);
}

const kith_playback kith_animator_playback = {&kith_Animator_behavior, hash_animator, play_copy};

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
