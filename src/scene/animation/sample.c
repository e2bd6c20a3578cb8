#include "scene/animation/sample.h"

#include <math.h>

// Two keys, and how far the time is from the first to the second.
typedef struct key_span {
    size_t from, to;
    float fraction, seconds;
} key_span;

// Before the first key and after the last, that key holds.
static key_span find_span(const kith_clip_channel *channel, float time)
{
    const float *times = channel->times;
    size_t low = 0, high = (size_t)channel->key_count - 1;
    if (time >= times[high]) return (key_span){high, high, 0, 0};
    if (time < times[0]) return (key_span){0, 0, 0, 0};
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    if (channel->interpolation == KITH_INTERPOLATION_STEP) return (key_span){low, low, 0, 0};
    float seconds = times[high] - times[low];
    return (key_span){low, high, (time - times[low]) / seconds, seconds};
}

static float mix(float from, float to, float fraction)
{
    return from + (to - from) * fraction;
}

static float sample_component(const kith_clip_channel *channel, key_span span, size_t component)
{
    size_t width = (size_t)channel->width;
    const float *values = channel->values + component;
    if (channel->interpolation != KITH_INTERPOLATION_CUBIC)
        return mix(values[span.from * width], values[span.to * width], span.fraction);

    // A Hermite spline. Its tangents are in units a second.
    const float *from = values + 3 * width * span.from, *to = values + 3 * width * span.to;
    float t = span.fraction, square = t * t, cube = square * t;
    return (2 * cube - 3 * square + 1) * from[width] + (3 * square - 2 * cube) * to[width] +
           span.seconds * ((cube - 2 * square + t) * from[2 * width] + (cube - square) * to[0]);
}

static kith_vec3 sample_vector(const kith_clip_channel *channel, key_span span)
{
    return (kith_vec3){sample_component(channel, span, 0), sample_component(channel, span, 1),
                       sample_component(channel, span, 2)};
}

static kith_quat mix_rotations(kith_quat from, kith_quat to, float fraction)
{
    // Neighbouring keys are mostly this close. The chord then strays from the arc by under 2e-5
    // radians, and needs no trigonometry.
    float cosine = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w;
    if (cosine < 0.997F || cosine > 1.001F) return kith_quat_slerp(from, to, fraction);
    return (kith_quat){mix(from.x, to.x, fraction), mix(from.y, to.y, fraction),
                       mix(from.z, to.z, fraction), mix(from.w, to.w, fraction)};
}

static kith_quat sample_rotation(const kith_clip_channel *channel, key_span span)
{
    if (channel->interpolation == KITH_INTERPOLATION_CUBIC) {
        kith_vec3 axis = sample_vector(channel, span);
        return kith_quat_normalize(
            (kith_quat){axis.x, axis.y, axis.z, sample_component(channel, span, 3)});
    }
    const kith_quat *keys = (const kith_quat *)channel->values;
    return span.from == span.to ? keys[span.from]
                                : mix_rotations(keys[span.from], keys[span.to], span.fraction);
}

// The first channel of this node or of a later one, or else the end of the channels.
static const kith_clip_channel *first_channel(const kith_clip *clip, int node)
{
    int low = 0;
    for (int high = clip->channel_count; low < high;) {
        int middle = (low + high) / 2;
        if (clip->channels[middle].node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return clip->channels + low;
}

// What the track does not animate is left as it is in `local`.
static kith_transform sample_node(const kith_track *track, int node, kith_transform local)
{
    if (!track->clip) return local;
    const kith_clip_channel *end = track->clip->channels + track->clip->channel_count;
    const float *times = NULL;
    bool stepped = false;
    key_span span = {0};
    for (const kith_clip_channel *channel = first_channel(track->clip, node);
         channel < end && channel->node == node; channel++) {
        // A node's channels usually share their times.
        bool steps = channel->interpolation == KITH_INTERPOLATION_STEP;
        if (channel->times != times || steps != stepped) span = find_span(channel, track->time);
        times = channel->times;
        stepped = steps;
        if (channel->path == KITH_CHANNEL_TRANSLATION)
            local.position = sample_vector(channel, span);
        if (channel->path == KITH_CHANNEL_ROTATION) local.rotation = sample_rotation(channel, span);
        if (channel->path == KITH_CHANNEL_SCALE) local.scale = sample_vector(channel, span);
    }
    return local;
}

static kith_vec3 mix_vectors(kith_vec3 from, kith_vec3 to, float fraction)
{
    return (kith_vec3){mix(from.x, to.x, fraction), mix(from.y, to.y, fraction),
                       mix(from.z, to.z, fraction)};
}

static kith_transform mix_transforms(kith_transform from, kith_transform to, float fraction)
{
    if (fraction <= 0 || fraction >= 1) return fraction <= 0 ? from : to;
    return (kith_transform){mix_vectors(from.position, to.position, fraction),
                            mix_rotations(from.rotation, to.rotation, fraction),
                            mix_vectors(from.scale, to.scale, fraction)};
}

static bool layer_covers(const kith_model *model, const kith_blend *blend, int node)
{
    if (!blend->layer.clip) return false;
    for (int i = 0; i < blend->layer_bone_count; i++)
        if (kith_model_within(model, node, blend->layer_bones[i])) return true;
    return blend->layer_bone_count == 0;
}

kith_transform kith_blend_node(const kith_model *model, const kith_blend *blend, int node)
{
    kith_transform rest = model->nodes[node].local;
    kith_transform local = sample_node(&blend->tracks[0], node, rest);
    for (int i = 1; i < blend->track_count; i++)
        local = mix_transforms(local, sample_node(&blend->tracks[i], node, rest),
                               blend->tracks[i].weight);
    if (!layer_covers(model, blend, node)) return local;
    return mix_transforms(local, sample_node(&blend->layer, node, local), blend->layer.weight);
}

static const kith_clip_channel *find_weights(const kith_clip *clip, int node)
{
    const kith_clip_channel *after = clip ? first_channel(clip, node + 1) : NULL;
    bool found = after && after > clip->channels && after[-1].node == node &&
                 after[-1].path == KITH_CHANNEL_WEIGHTS;
    return found ? after - 1 : NULL;
}

// `fallback` stands in for a track that has no weights.
static void mix_in_weights(const kith_track *track, float fraction, int node, int count,
                           const float *fallback, float *weights)
{
    const kith_clip_channel *channel = find_weights(track->clip, node);
    key_span span = channel ? find_span(channel, track->time) : (key_span){0};
    for (int i = 0; i < count; i++) {
        float sampled = channel ? sample_component(channel, span, (size_t)i) : fallback[i];
        weights[i] = fraction >= 1 ? sampled : mix(weights[i], sampled, fraction);
    }
}

void kith_blend_weights(const kith_model *model, const kith_blend *blend, int node, float *weights)
{
    const float *rest = model->nodes[node].weights;
    int count = model->nodes[node].rig->target_count;
    mix_in_weights(&blend->tracks[0], 1, node, count, rest, weights);
    for (int i = 1; i < blend->track_count; i++)
        mix_in_weights(&blend->tracks[i], blend->tracks[i].weight, node, count, rest, weights);
    if (layer_covers(model, blend, node))
        mix_in_weights(&blend->layer, blend->layer.weight, node, count, weights, weights);
}

bool kith_clip_moves(const kith_model *model, const kith_clip *clip, int root)
{
    for (int i = 0; i < clip->channel_count; i++)
        if (kith_model_within(model, clip->channels[i].node, root)) return true;
    return false;
}

float kith_clip_time(const kith_clip *clip, float time, bool loop)
{
    if (!clip || !(clip->seconds > 0) || !isfinite(time)) return 0;
    if (!loop) return time < 0 ? 0 : time > clip->seconds ? clip->seconds : time;
    if (time >= 0 && time < clip->seconds) return time;
    float left = fmodf(time, clip->seconds); // exact, so the same everywhere
    left = left < 0 ? left + clip->seconds : left + 0.0F;
    return left < clip->seconds ? left : 0;
}
