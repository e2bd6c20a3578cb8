#include "net/peers/identity.h"

#include "core/base/text.h"
#include "core/sim/plugin.h"
#include "net/transport/wire.h"
#include "scene/graph/level.h"

#include <kith/migration.h>
#include <kith/replay.h>

#include <stdio.h>

static uint64_t mix(uint64_t hash, uint64_t number)
{
    return kith_hash_bytes(&number, sizeof number, hash);
}

static uint64_t hash_type(const kith_type *type, uint64_t hash)
{
    hash = mix(hash, type->kind);
    if (type->kind == KITH_KIND_LIST) hash = hash_type(type->element, hash);
    for (int i = 0; i < type->choice_count; i++) hash = kith_hash_text(type->choices[i], hash);
    for (int i = 0; i < type->member_count; i++)
        hash = hash_type(type->members[i].type, kith_hash_text(type->members[i].name, hash));
    return hash;
}

// Sums, since the order of registering changes nothing.
static uint64_t hash_schemas(const kith_registry *registry)
{
    uint64_t sum = 0;
    for (int i = 0; i < registry->events.count; i++)
        sum += hash_type(registry->events.items[i].table,
                         kith_hash_text(registry->events.items[i].name, 0));
    for (int i = 0; i < registry->behaviors.count; i++) {
        const kith_behavior *behavior = registry->behaviors.items[i].table;
        uint64_t hash = kith_hash_text(behavior->name, 1);
        for (int j = 0; j < behavior->field_count; j++)
            hash =
                hash_type(behavior->fields[j].type, kith_hash_text(behavior->fields[j].name, hash));
        sum += hash;
    }
    return sum;
}

static uint64_t hash_value(const kith_value *value, uint64_t hash)
{
    hash = mix(hash, value->kind);
    switch (value->kind) {
    case KITH_VALUE_NULL: return hash;
    case KITH_VALUE_BOOL: return mix(hash, value->as.boolean);
    case KITH_VALUE_INTEGER: return mix(hash, (uint64_t)value->as.integer);
    case KITH_VALUE_F32:
    case KITH_VALUE_F64: return kith_hash_bytes(&value->as.real, sizeof value->as.real, hash);
    case KITH_VALUE_STRING: return kith_hash_text(value->as.string, hash);
    case KITH_VALUE_LIST:
        for (int i = 0; i < value->count; i++) hash = hash_value(&value->as.items[i], hash);
        return hash;
    case KITH_VALUE_MAP:
        for (int i = 0; i < value->count; i++)
            hash = hash_value(&value->as.members[i].value,
                              kith_hash_text(value->as.members[i].key, hash));
        return hash;
    }
    KITH_UNREACHABLE();
}

static uint64_t hash_classes(const kith_registry *registry)
{
    uint64_t sum = 0;
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        uint64_t hash = hash_value(&entry->definition.default_state, kith_hash_text(entry->key, 0));
        for (int j = 0; j < entry->composition.part_count; j++)
            hash = kith_hash_text(entry->composition.parts[j]->name, hash);
        sum += hash;
    }
    return sum;
}

// What was read, and not the files' bytes: comments, line endings and textures may differ.
static uint64_t hash_level(const kith_level *level)
{
    uint64_t hash = hash_value(&level->document, 0);
    for (int i = 0; i < level->model.node_count; i++) {
        const kith_model_node *node = &level->model.nodes[i];
        hash = mix(kith_hash_text(node->name, hash), (uint64_t)node->parent);
        hash = hash_value(&node->extras, kith_hash_bytes(&node->local, sizeof node->local, hash));
    }
    for (int i = 0; i < level->model.mesh_count; i++) {
        const kith_mesh *mesh = &level->model.meshes[i];
        for (int j = 0; j < mesh->part_count; j++)
            hash = kith_hash_bytes(mesh->parts[j].positions,
                                   sizeof(kith_vec3) * (size_t)mesh->parts[j].vertex_count, hash);
    }
    return hash;
}

uint64_t kith_hash_actions(const kith_sim *sim)
{
    uint64_t hash = 0;
    const kith_action_def *action;
    for (int i = 0; (action = kith_action_at(sim, i)); i++)
        hash = mix(kith_hash_text(action->name, hash), action->type);
    return hash;
}

kith_peer_identity kith_identify(kith_sim *sim, const char *version)
{
    const kith_registry *registry = kith_registry_of(sim);
    const kith_level *level = kith_current_level(sim);
    kith_peer_identity identity = {
        .schemas = mix(kith_hash_text(version ? version : "", hash_schemas(registry)),
                       (uint64_t)kith_game_version(sim)),
        .level_contents = level ? hash_level(level) : 0,
        .classes = hash_classes(registry) + kith_hash_actions(sim),
        .steps_per_second = kith_step_rate(sim),
    };
    (void)snprintf(identity.release, sizeof identity.release, "%s (rules %d)", KITH_VERSION,
                   KITH_RULES_VERSION);
    kith_clip_text(identity.version, sizeof identity.version, version);
    kith_clip_text(identity.level, sizeof identity.level, level ? level->name : NULL);
    return identity;
}

void kith_put_identity(kith_buffer *out, const kith_peer_identity *identity)
{
    kith_write_string(out, identity->release);
    kith_write_string(out, identity->version);
    kith_write_string(out, identity->level);
    kith_write_fixed(out, identity->schemas, 8);
    kith_write_fixed(out, identity->level_contents, 8);
    kith_write_fixed(out, identity->classes, 8);
    kith_write_varint(out, (uint64_t)identity->steps_per_second);
}

kith_peer_identity kith_take_identity(kith_reader *in)
{
    kith_peer_identity identity = {0};
    kith_read_string(in, identity.release, sizeof identity.release);
    kith_read_string(in, identity.version, sizeof identity.version);
    kith_read_string(in, identity.level, sizeof identity.level);
    identity.schemas = kith_read_fixed(in, 8);
    identity.level_contents = kith_read_fixed(in, 8);
    identity.classes = kith_read_fixed(in, 8);
    identity.steps_per_second = kith_read_below(in, KITH_MAX_STEP_RATE + 1);
    in->failed |= identity.steps_per_second == 0;
    return identity;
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
    else if (!kith_streq(match->level, guest->level))
        (void)snprintf(reason, size, "another level: the match began in \"%s\", and this is \"%s\"",
                       match->level, guest->level);
    else if (match->level_contents != guest->level_contents)
        (void)snprintf(reason, size, "another level: both are named \"%s\", but their files differ",
                       match->level);
    else if (match->classes != guest->classes)
        (void)snprintf(reason, size, "another game: its classes or actions differ");
    return *reason != '\0';
}
