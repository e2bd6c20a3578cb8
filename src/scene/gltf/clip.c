// Reads glTF's animations as clips.
#include "scene/gltf/reader.h"

#include <stdlib.h>

static const char *const paths[] = {[KITH_CHANNEL_TRANSLATION] = "translation",
                                    [KITH_CHANNEL_ROTATION] = "rotation",
                                    [KITH_CHANNEL_SCALE] = "scale",
                                    [KITH_CHANNEL_WEIGHTS] = "weights"};

static kith_status read_times(gltf_reader *reader, const gltf_object *sampler,
                              kith_clip_channel *channel)
{
    const gltf_array *times;
    KITH_TRY(GLTF_REQUIRE(sampler, "input", "output"));
    KITH_TRY(kith_gltf_array(reader, sampler, "input", GLTF_TIMES, &times));
    if (times->count == 0) return GLTF_FAIL(sampler, "input", KITH_ERROR_DAMAGED, "it has no keys");
    channel->times = times->items;
    channel->key_count = times->count;
    return KITH_OK;
}

static kith_status read_keys(gltf_reader *reader, const gltf_object *sampler,
                             kith_clip_channel *channel)
{
    static const char *const names[] = {[KITH_INTERPOLATION_LINEAR] = "LINEAR",
                                        [KITH_INTERPOLATION_STEP] = "STEP",
                                        [KITH_INTERPOLATION_CUBIC] = "CUBICSPLINE"};
    int interpolation = KITH_INTERPOLATION_LINEAR;
    KITH_TRY(read_times(reader, sampler, channel));
    KITH_TRY(
        kith_gltf_choice(sampler, "interpolation", names, KITH_COUNT_OF(names), &interpolation));
    channel->interpolation = (kith_interpolation)interpolation;

    bool morphs = channel->path == KITH_CHANNEL_WEIGHTS;
    bool turns = channel->path == KITH_CHANNEL_ROTATION;
    channel->width = morphs ? reader->nodes[channel->node].rig->target_count : turns ? 4 : 3;
    gltf_use use = morphs ? GLTF_SCALAR_KEYS : turns ? GLTF_ROTATION_KEYS : GLTF_VECTOR_KEYS;
    const gltf_array *values;
    KITH_TRY(kith_gltf_array(reader, sampler, "output", use, &values));
    int64_t needed = (int64_t)channel->key_count * (morphs ? channel->width : 1) *
                     (interpolation == KITH_INTERPOLATION_CUBIC ? 3 : 1);
    if (values->count != needed)
        return GLTF_FAIL(sampler, "output", KITH_ERROR_DAMAGED,
                         "it has %d elements, but %d %s keys of the %s of \"%.100s\" need %lld",
                         values->count, channel->key_count, names[interpolation],
                         paths[channel->path], reader->nodes[channel->node].name,
                         (long long)needed);
    channel->values = values->items;
    return KITH_OK;
}

// Leaves `node` negative, with a warning, where the target is nothing that Kith animates.
static kith_status read_target(gltf_reader *reader, const gltf_object *object,
                               kith_clip_channel *channel)
{
    gltf_object target;
    const char *name;
    int path;
    KITH_TRY(kith_gltf_child(object, "target", &target));
    KITH_TRY(kith_require_str(&target.path, &target.map, "path", &name));
    KITH_TRY(kith_gltf_reference(&target, "node", &reader->lists.nodes, &channel->node));
    if (channel->node < 0) {
        GLTF_WARN(&target, NULL, KITH_ERROR_UNSUPPORTED, "left out, because it is not a node");
        return KITH_OK;
    }
    KITH_TRY(kith_gltf_choice(&target, "path", paths, KITH_COUNT_OF(paths), &path));
    channel->path = (kith_channel_path)path;
    if (path == KITH_CHANNEL_WEIGHTS && !reader->nodes[channel->node].weights) {
        GLTF_WARN(&target, "path", KITH_ERROR_MISSING,
                  "left out, because \"%.100s\" has no morph targets",
                  reader->nodes[channel->node].name);
        channel->node = -1;
    }
    return KITH_OK;
}

static int compare_channels(const void *a, const void *b)
{
    const kith_clip_channel *left = a, *right = b;
    return left->node != right->node ? left->node - right->node
                                     : (int)left->path - (int)right->path;
}

// `animated` has a bit for each path of each node, and is left as it was found.
static kith_status read_channels(gltf_reader *reader, const gltf_object *object,
                                 const gltf_list *samplers, uint8_t *animated, kith_clip *clip)
{
    gltf_list list;
    KITH_TRY(kith_gltf_objects(object, "channels", &list));
    kith_clip_channel *channels = KITH_NEW(reader->arena, kith_clip_channel, list.count);
    if (!channels) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < list.count; i++) {
        gltf_object item = kith_gltf_item(&list, i);
        kith_clip_channel channel = {0};
        int index;
        KITH_TRY(GLTF_REQUIRE(&item, "sampler", "target"));
        KITH_TRY(kith_gltf_reference(&item, "sampler", samplers, &index));
        KITH_TRY(read_target(reader, &item, &channel));
        if (channel.node < 0) continue;
        if (animated[channel.node] & 1U << channel.path) {
            GLTF_WARN(&item, NULL, KITH_ERROR_DUPLICATE,
                      "left out, because an earlier channel has the %s of \"%.100s\"",
                      paths[channel.path], reader->nodes[channel.node].name);
            continue;
        }
        animated[channel.node] |= (uint8_t)(1U << channel.path);
        gltf_object sampler = kith_gltf_item(samplers, index);
        KITH_TRY(read_keys(reader, &sampler, &channel));
        channels[clip->channel_count++] = channel;
    }
    for (int i = 0; i < clip->channel_count; i++) animated[channels[i].node] = 0;
    qsort(channels, (size_t)clip->channel_count, sizeof *channels, compare_channels);
    clip->channels = channels;
    return KITH_OK;
}

static kith_status read_clip(gltf_reader *reader, int index, uint8_t *animated, kith_clip *clip)
{
    gltf_named named;
    gltf_list samplers;
    KITH_TRY(kith_gltf_named_item(reader, &reader->lists.animations, index, "clip", &named));
    KITH_TRY(kith_gltf_keep_labels(reader, &named.object, &clip->name, NULL));
    KITH_TRY(GLTF_REQUIRE(&named.object, "channels", "samplers"));
    KITH_TRY(kith_gltf_objects(&named.object, "samplers", &samplers));
    for (int i = 0; i < samplers.count; i++) {
        gltf_object sampler = kith_gltf_item(&samplers, i);
        kith_clip_channel keys;
        KITH_TRY(read_times(reader, &sampler, &keys));
        float end = keys.times[keys.key_count - 1];
        if (end > clip->seconds) clip->seconds = end;
    }
    return read_channels(reader, &named.object, &samplers, animated, clip);
}

kith_status kith_gltf_read_clips(gltf_reader *reader)
{
    KITH_TRY(kith_gltf_objects(&reader->root, "animations", &reader->lists.animations));
    int count = reader->lists.animations.count;
    kith_clip *clips = KITH_NEW(reader->arena, kith_clip, count);
    uint8_t *animated = KITH_NEW(reader->scratch, uint8_t, reader->model->node_count);
    if (!clips || !animated) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < count; i++) KITH_TRY(read_clip(reader, i, animated, &clips[i]));
    reader->model->clips = clips;
    reader->model->clip_count = count;
    return KITH_OK;
}
