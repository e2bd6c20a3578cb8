// The model is made in memory, because the programs that run this read no file.
#include "puppet.h"

#include "core/base/hash_index.h"
#include "scene/animation/sample.h"

enum { BONES = 3, KEYS = 4 };

uint64_t hash_puppet(void)
{
    static const float times[KEYS] = {0, 0.3F, 0.7F, 1.1F};
    kith_quat keys[3 * KEYS + BONES];
    for (int i = 0; i < 3 * KEYS + BONES; i++)
        keys[i] = kith_quat_from_axis_angle(kith_vec3_normalize((kith_vec3){1, (float)i, 2}),
                                            0.7F * (float)i);
    kith_model_node nodes[BONES];
    kith_clip_channel channels[2 * BONES];
    for (int i = 0; i < BONES; i++) {
        nodes[i] = (kith_model_node){.local = {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
        channels[2 * i] =
            (kith_clip_channel){i,     KITH_CHANNEL_TRANSLATION, (kith_interpolation)i, KEYS, 3,
                                times, (const float *)&keys[i]};
        channels[2 * i + 1] =
            (kith_clip_channel){i,     KITH_CHANNEL_ROTATION,  (kith_interpolation)i, KEYS, 4,
                                times, (const float *)&keys[i]};
    }
    const kith_clip clip = {"", times[KEYS - 1], channels, 2 * BONES};
    const kith_model model = {.nodes = nodes, .node_count = BONES};

    uint64_t hash = 0;
    for (int step = 0; step < 200; step++) {
        float time = (float)step / 60;
        const kith_blend blend = {
            .tracks = {{&clip, kith_clip_time(&clip, time, true), 1},
                       {&clip, kith_clip_time(&clip, -1.7F * time, true), time / 4}},
            .track_count = 2,
            .layer = {&clip, kith_clip_time(&clip, time / 3, false), 0.4F}};
        kith_mat4 tip = kith_identity();
        for (int i = 0; i < BONES; i++) {
            kith_mat4 local = kith_mat4_from_transform(kith_blend_node(&model, &blend, i));
            tip = kith_mat4_multiply(&tip, &local);
        }
        hash = kith_hash_bytes(&tip, sizeof tip, hash);
    }
    return hash;
}
