#include "net/peers/identity.h"

#include "core/base/text.h"
#include "net/peers/contents.h"
#include "net/transport/wire.h"
#include "scene/level/transition.h"

#include <kith/migration.h>
#include <kith/replay.h>

#include <stdio.h>

static kith_status describe(kith_sim *sim, const kith_level *level, bool at_start,
                            kith_setting *setting)
{
    kith_clip_text(setting->level, sizeof setting->level, level ? level->name : NULL);
    setting->level_contents = kith_hash_level(level);
    return kith_hash_classes(sim, at_start, &setting->classes);
}

static kith_status describe_first(kith_sim *sim, kith_peer_identity *identity)
{
    kith_scene *scene = kith_scene_of(sim);
    identity->first = identity->present;
    if (!scene || scene->visits.count < 2) return KITH_OK;
    kith_level *level;
    KITH_TRY(kith_level_read_named(scene, scene->visits.items[0].file, NULL, &level));
    kith_status status = describe(sim, level, true, &identity->first);
    kith_level_destroy(level);
    return status;
}

kith_status kith_identify(kith_sim *sim, const char *version, kith_peer_identity *identity)
{
    *identity = (kith_peer_identity){.steps_per_second = kith_step_rate(sim)};
    (void)snprintf(identity->release, sizeof identity->release, "%s (rules %d)", KITH_VERSION,
                   KITH_RULES_VERSION);
    kith_clip_text(identity->version, sizeof identity->version, version);
    KITH_TRY(kith_hash_schemas(sim, &identity->schemas));
    identity->schemas = kith_hash_text(version ? version : "",
                                       identity->schemas + (uint64_t)kith_game_version(sim));
    KITH_TRY(describe(sim, kith_current_level(sim), false, &identity->present));
    return describe_first(sim, identity);
}

kith_status kith_hash_setting(kith_sim *sim, uint64_t *hash)
{
    KITH_TRY(kith_hash_classes(sim, false, hash));
    *hash += kith_hash_level(kith_current_level(sim));
    return KITH_OK;
}

static void put_setting(kith_buffer *out, const kith_setting *setting)
{
    kith_write_string(out, setting->level);
    kith_write_fixed(out, setting->level_contents, 8);
    kith_write_fixed(out, setting->classes, 8);
}

static void take_setting(kith_reader *in, kith_setting *setting)
{
    kith_read_string(in, setting->level, sizeof setting->level);
    setting->level_contents = kith_read_fixed(in, 8);
    setting->classes = kith_read_fixed(in, 8);
}

void kith_put_identity(kith_buffer *out, const kith_peer_identity *identity)
{
    kith_write_string(out, identity->release);
    kith_write_string(out, identity->version);
    kith_write_fixed(out, identity->schemas, 8);
    kith_write_varint(out, (uint64_t)identity->steps_per_second);
    put_setting(out, &identity->first);
    put_setting(out, &identity->present);
}

kith_peer_identity kith_take_identity(kith_reader *in)
{
    kith_peer_identity identity = {0};
    kith_read_string(in, identity.release, sizeof identity.release);
    kith_read_string(in, identity.version, sizeof identity.version);
    identity.schemas = kith_read_fixed(in, 8);
    identity.steps_per_second = kith_read_below(in, KITH_MAX_STEP_RATE + 1);
    in->failed |= identity.steps_per_second == 0;
    take_setting(in, &identity.first);
    take_setting(in, &identity.present);
    return identity;
}

static bool settings_differ(const kith_setting *match, const kith_setting *guest,
                            char reason[KITH_NET_TEXT_SIZE])
{
    const size_t size = KITH_NET_TEXT_SIZE;
    *reason = '\0';
    if (!kith_streq(match->level, guest->level))
        (void)snprintf(reason, size, "another level: the match began in \"%s\", and this is \"%s\"",
                       match->level, guest->level);
    else if (match->level_contents != guest->level_contents)
        (void)snprintf(reason, size, "another level: both are named \"%s\", but their files differ",
                       match->level);
    else if (match->classes != guest->classes)
        (void)snprintf(reason, size,
                       "another game: its classes differ, or their actions, meshes or models");
    return *reason != '\0';
}

bool kith_identities_differ(const kith_peer_identity *match, const kith_peer_identity *guest,
                            char reason[KITH_NET_TEXT_SIZE])
{
    const size_t size = KITH_NET_TEXT_SIZE;
    *reason = '\0';
    if (!kith_streq(match->release, guest->release))
        (void)snprintf(reason, size, "another release: the match runs on Kith %s, and this is %s",
                       match->release, guest->release);
    else if (!kith_streq(match->version, guest->version))
        (void)snprintf(reason, size, "another game: the match is of \"%s\", and this is \"%s\"",
                       match->version, guest->version);
    else if (match->schemas != guest->schemas || match->steps_per_second != guest->steps_per_second)
        (void)snprintf(reason, size,
                       "another game: its behaviors, events, version or step rate differ");
    else if (settings_differ(&match->present, &guest->present, reason))
        return settings_differ(&match->first, &guest->first, reason);
    return *reason != '\0';
}
