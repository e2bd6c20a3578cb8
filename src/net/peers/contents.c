#include "net/peers/contents.h"

#include "core/base/text.h"
#include "scene/animation/animation.h"
#include "scene/meshes/class_mesh.h"

#include <math.h>

static uint64_t mix(uint64_t hash, uint64_t number)
{
    return kith_hash_bytes(&number, sizeof number, hash);
}

// `items` may be null, and `text` too.
static uint64_t mix_array(uint64_t hash, const void *items, size_t size, int count)
{
    return items ? kith_hash_bytes(items, size * (size_t)count, hash) : mix(hash, 0);
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return kith_hash_text(text ? text : "", hash);
}

static uint64_t mix_value(uint64_t hash, const kith_value *value)
{
    uint64_t sum = 0;
    switch (value->kind) {
    case KITH_VALUE_NULL: return mix(hash, value->kind);
    case KITH_VALUE_BOOL: return mix(mix(hash, value->kind), value->as.boolean);
    case KITH_VALUE_INTEGER: return mix(mix(hash, value->kind), (uint64_t)value->as.integer);
    case KITH_VALUE_F32:
    case KITH_VALUE_F64:
        if (fabs(value->as.real) < 0x1p53 && value->as.real == floor(value->as.real))
            return mix(mix(hash, KITH_VALUE_INTEGER), (uint64_t)(int64_t)value->as.real);
        return mix_array(hash, &value->as.real, sizeof value->as.real, 1);
    case KITH_VALUE_STRING: return mix_text(mix(hash, value->kind), value->as.string);
    case KITH_VALUE_LIST:
        for (int i = 0; i < value->count; i++) sum = mix_value(sum, &value->as.items[i]);
        return mix(mix(hash, value->kind), sum);
    case KITH_VALUE_MAP:
        for (int i = 0; i < value->count; i++)
            sum += mix_value(mix_text(0, value->as.members[i].key), &value->as.members[i].value);
        return mix(mix(hash, value->kind), sum);
    }
    KITH_UNREACHABLE();
}

static uint64_t mix_rig(uint64_t hash, const kith_mesh *mesh, const kith_mesh_rig *rig)
{
    for (int i = 0; i < mesh->part_count; i++) {
        const kith_part_rig *part = &rig->parts[i];
        int count = mesh->parts[i].vertex_count;
        for (int set = 0; set < KITH_INFLUENCE_SETS; set++)
            hash = mix_array(hash, part->influences[set], sizeof(kith_influence), count);
        for (int j = 0; j < rig->target_count; j++)
            hash = mix_array(hash, part->targets[j].positions, sizeof(kith_vec3), count);
    }
    return hash;
}

static uint64_t mix_mesh(uint64_t hash, const kith_mesh *mesh)
{
    for (int i = 0; i < mesh->part_count; i++) {
        const kith_mesh_part *part = &mesh->parts[i];
        hash = mix_array(hash, part->positions, sizeof(kith_vec3), part->vertex_count);
        hash = mix_array(hash, part->indices, 3 * sizeof(uint32_t), part->triangle_count);
    }
    return mix_value(hash, &mesh->extras);
}

static uint64_t mix_clip(uint64_t hash, const kith_clip *clip)
{
    hash = mix_text(hash, clip->name);
    for (int i = 0; i < clip->channel_count; i++) {
        const kith_clip_channel *channel = &clip->channels[i];
        size_t floats = (size_t)channel->width;
        if (channel->interpolation == KITH_INTERPOLATION_CUBIC) floats *= 3;
        hash = mix(mix(mix(hash, (uint64_t)channel->node), channel->path), channel->interpolation);
        hash = mix_array(hash, channel->times, sizeof(float), channel->key_count);
        hash = mix_array(hash, channel->values, floats * sizeof(float), channel->key_count);
    }
    return hash;
}

static uint64_t mix_node(uint64_t hash, const kith_model *model, const kith_model_node *node)
{
    hash = mix(mix(mix_text(hash, node->name), (uint64_t)node->parent), node->in_scene);
    hash = mix_value(mix_array(hash, &node->local, sizeof node->local, 1), &node->extras);
    hash = mix(hash, node->mesh ? (uint64_t)(node->mesh - model->meshes) : UINT64_MAX);
    hash = mix(hash, node->skin ? (uint64_t)(node->skin - model->skins) : UINT64_MAX);
    if (!node->mesh || !node->rig) return hash;
    hash = mix_array(hash, node->weights, sizeof(float), node->rig->target_count);
    return mix_rig(hash, node->mesh, node->rig);
}

static uint64_t mix_model(uint64_t hash, const kith_model *model)
{
    for (int i = 0; i < model->node_count; i++) hash = mix_node(hash, model, &model->nodes[i]);
    for (int i = 0; i < model->mesh_count; i++) hash = mix_mesh(hash, &model->meshes[i]);
    for (int i = 0; i < model->clip_count; i++) hash = mix_clip(hash, &model->clips[i]);
    for (int i = 0; i < model->skin_count; i++) {
        const kith_skin *skin = &model->skins[i];
        hash = mix_array(hash, skin->joints, sizeof(int), skin->joint_count);
        hash = mix_array(hash, skin->inverse_binds, sizeof(kith_mat4), skin->joint_count);
    }
    return mix_array(hash, model->scene_order, sizeof(int), model->scene_node_count);
}

uint64_t kith_hash_level(const kith_level *level)
{
    if (!level) return 0;
    uint64_t sum = 0;
    for (int i = 0; i < level->document.count; i++) {
        const kith_member *member = &level->document.as.members[i];
        // Players may each have their own key bindings.
        if (!kith_streq(member->key, "bindings"))
            sum += mix_value(mix_text(0, member->key), &member->value);
    }
    return mix_model(sum, &level->model);
}

typedef struct hashing {
    kith_sim *sim;
    kith_arena *arena;
    bool failed; // out of memory
} hashing;

static uint64_t mix_field(hashing *work, uint64_t hash, const char *name, const kith_type *type,
                          const void *initial);

static uint64_t mix_type(hashing *work, uint64_t hash, const kith_type *type)
{
    hash = mix(hash, type->kind);
    if (type->kind == KITH_KIND_LIST) hash = mix_type(work, hash, type->element);
    for (int i = 0; i < type->choice_count; i++) hash = mix_text(hash, type->choices[i]);
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        hash = mix_field(work, hash, member->name, member->type, member->initial);
    }
    return hash;
}

static uint64_t mix_field(hashing *work, uint64_t hash, const char *name, const kith_type *type,
                          const void *initial)
{
    kith_converter converter = kith_live_converter(work->sim, work->arena);
    kith_value value = kith_value_null();
    if (initial && !kith_encode(&converter, type, initial, &value)) work->failed = true;
    hash = mix_type(work, mix_text(hash, name), type);
    return work->failed ? 0 : mix_value(hash, &value);
}

static kith_status finish(hashing *work)
{
    kith_arena_destroy(work->arena);
    return !work->arena || work->failed ? KITH_OUT_OF_MEMORY(kith_sim_report(work->sim)) : KITH_OK;
}

// The hashes are summed, since the order of registration does not matter. Built-ins are skipped:
// the release number covers them, and levels register them as needed.
kith_status kith_hash_schemas(kith_sim *sim, uint64_t *hash)
{
    const kith_registry *registry = kith_registry_of(sim);
    hashing work = {sim, kith_arena_create(kith_sim_allocator(sim)), false};
    *hash = 0;
    for (int i = 0; work.arena && i < registry->events.count; i++) {
        const kith_named *event = &registry->events.items[i];
        if (!event->builtin) *hash += mix_field(&work, 0, event->name, event->table, NULL);
    }
    for (int i = 0; work.arena && i < registry->behaviors.count; i++) {
        if (registry->behaviors.items[i].builtin) continue;
        uint64_t own = 0;
        for (const kith_behavior *kin = registry->behaviors.items[i].table; kin; kin = kin->base) {
            own = mix_text(own, kin->name);
            for (const kith_field *at = kin->fields; at && at < kin->fields + kin->field_count;
                 at++)
                own = mix_field(&work, own, at->name, at->type, at->initial);
        }
        *hash += own;
    }
    return finish(&work);
}

// A file that cannot be read counts as an empty one.
static uint64_t mix_files(hashing *work, uint64_t hash, const kith_entry *entry)
{
    kith_scene *scene = kith_scene_of(work->sim);
    const kith_mesh *mesh = NULL;
    kith_figure *figure = NULL;
    kith_report discarded = {0};
    if (scene) work->failed |= kith_class_mesh(scene, entry, &mesh) == KITH_ERROR_MEMORY;
    if (scene && scene->animation)
        work->failed |=
            kith_class_figure(scene->animation, entry, &figure, &discarded) == KITH_ERROR_MEMORY;
    if (mesh) hash = mix_mesh(hash, mesh);
    return figure ? mix_model(hash, figure->model) : hash;
}

static uint64_t hash_class(hashing *work, const kith_entry *entry)
{
    const kith_class *definition = &entry->definition;
    const kith_composition *composition = &entry->composition;
    uint64_t hash = mix(mix(mix_text(0, entry->key), definition->node), definition->global);
    for (int i = 0; i < composition->part_count; i++)
        hash = mix_text(hash, composition->parts[i]->name);
    // The defaults already include `default_state` and `tags`.
    for (int i = 0; i < composition->field_count; i++)
        hash = mix_field(work, hash, composition->fields[i].name, composition->fields[i].type,
                         entry->defaults[i]);
    hash = mix_value(mix_value(hash, &entry->undeclared), &definition->children);
    for (int i = 0; i < definition->action_count; i++) {
        const kith_action_def *action = &definition->actions[i];
        const float range[] = {action->min_value, action->max_value};
        hash = mix_array(mix(mix_text(hash, action->name), action->type), range, sizeof range, 1);
    }
    hash = mix(mix_text(mix_text(hash, definition->model), definition->mesh.source),
               definition->mesh.hidden);
    return mix_files(work, mix_value(hash, &definition->mesh.params), entry);
}

static bool is_of_later_level(const kith_scene *scene, int entry)
{
    for (int i = 1; scene && i < scene->visits.count; i++)
        if (entry >= scene->visits.items[i].first_entry && entry < scene->visits.items[i].end_entry)
            return true;
    return false;
}

kith_status kith_hash_classes(kith_sim *sim, bool at_start, uint64_t *hash)
{
    const kith_registry *registry = kith_registry_of(sim);
    hashing work = {sim, kith_arena_create(kith_sim_allocator(sim)), false};
    *hash = 0;
    for (int i = 0; work.arena && i < registry->entries.count; i++) {
        if (at_start && is_of_later_level(kith_scene_of(sim), i)) continue;
        *hash += hash_class(&work, registry->entries.items[i]);
        kith_arena_reset(work.arena);
    }
    return finish(&work);
}

uint64_t kith_hash_actions(const kith_sim *sim)
{
    uint64_t hash = 0;
    const kith_action_def *action;
    for (int i = 0; (action = kith_action_at(sim, i)); i++)
        hash = mix(mix_text(hash, action->name), action->type);
    return hash;
}
