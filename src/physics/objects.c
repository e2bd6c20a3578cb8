// Brings the objects up to date with the fields of bodies and characters.
#include "physics/world.h"

#include <kith/animation.h>

#include <string.h>

kith_slot_info *kith_slot_info_for(kith_physics *physics, kith_entity entity)
{
    int slot = (int)kith_slot_number(entity);
    if (!KITH_RESERVE(physics->allocator, &physics->slots, slot + 1)) {
        physics->failed = true;
        return NULL;
    }
    while (physics->slots.count <= slot)
        physics->slots.items[physics->slots.count++] = (kith_slot_info){0};
    return &physics->slots.items[slot];
}

void kith_remove_object(kith_physics *physics, kith_object *object)
{
    kith_drop_colliders(physics, &object->colliders);
    kith_free(physics->allocator, object->past);
    *object = (kith_object){.next_prop = object->next_prop};
    physics->disturbed = physics->carried.sleepers_changed = true;
}

static kith_object *claim_object(kith_physics *physics, kith_entity entity, kith_role role)
{
    kith_slot_info *slot = kith_slot_info_for(physics, entity);
    if (slot && !slot->object)
        slot->object = KITH_NEW(kith_sim_arena(physics->sim), kith_object, 1);
    kith_object *object = slot ? slot->object : NULL;
    physics->failed |= !object;
    if (!object) return NULL;
    if (object->entity != entity || object->role != role) {
        kith_remove_object(physics, object);
        object->order = object->entity = entity;
        object->role = role;
        object->key = kith_hash_text(kith_entity_id(physics->sim, entity).text, 0);
    }
    object->node = kith_node_of(physics->scene, entity);
    object->synced = physics->sync;
    object->calm = false;
    object->fingerprint = 0;
    return object;
}

void kith_update_object(kith_physics *physics, kith_object *object, const kith_makeup *makeup,
                        const dpose *pose)
{
    bool reshaped = !object->colliders || memcmp(makeup, &object->makeup, sizeof *makeup) != 0 ||
                    kith_shape_may_change(physics, object);
    if (reshaped) {
        object->makeup = *makeup;
        object->dynamic = makeup->mass > 0;
        object->local_centre = DVEC_ZERO;
        kith_shape_object(physics, object);
        // Without all of its shapes it must not pass for done.
        if (physics->failed) kith_drop_colliders(physics, &object->colliders);
        if (object->dynamic && !object->flaw) kith_weigh(object);
    }
    object->solid_now = !object->flaw && kith_within_world(pose->position);
    if (!object->solid_now)
        kith_drop_colliders(physics, &object->colliders);
    else if (reshaped || memcmp(pose, &object->pose, sizeof *pose) != 0)
        kith_place_object(physics, object, pose);
}

static void read_layers(const kith_physics *physics, kith_entity entity, kith_makeup *makeup)
{
    kith_LayersView layers;
    bool has = kith_Layers_of(physics->sim, entity, &layers);
    makeup->layer = has ? kith_Layers_collisionLayer(layers) : 1;
    makeup->mask = has ? kith_Layers_collisionMask(layers) : -1;
}

// All but the scale.
static kith_makeup read_makeup(const kith_physics *physics, kith_entity entity, kith_BodyView body)
{
    kith_makeup makeup = {.size = kith_Body_size(body),

                          .mass = kith_Body_mass(body),
                          .friction = kith_Body_friction(body),
                          .restitution = kith_Body_restitution(body),
                          .gravity_scale = kith_Body_gravityScale(body),
                          .shape = (int32_t)kith_Body_shape(body),
                          .upright = kith_Body_upright(body),
                          .trigger = kith_Body_trigger(body)};
    read_layers(physics, entity, &makeup);
    return makeup;
}

// A size is in metres whatever scale was authored, but `Scaled` does change it.
static kith_vec3 scaled_size(const kith_physics *physics, int node, kith_vec3 size)
{
    const kith_scene_node *nodes = physics->scene->nodes.items;
    kith_ScaledView scaled;
    for (; physics->scene->poser && node != KITH_NO_NODE; node = nodes[node].parent) {
        if (!(nodes[node].flags & KITH_NODE_POSED) ||
            !kith_Scaled_of(physics->sim, nodes[node].entity, &scaled))
            continue;
        size = v_narrow(
            v_min(v_mul(v_from(size), v_max(v_abs(v_from(kith_Scaled_scale(scaled))), v_all(1e-6))),
                  v_all(1e30)));
    }
    return size;
}

static kith_placement find_placement(kith_physics *physics, const kith_object *object,
                                     kith_vec3 position, kith_quat rotation)
{
    if (object->node != KITH_NO_NODE)
        return kith_node_placement(physics->scene, object->node, KITH_NO_NODE);
    return kith_placement_from((kith_transform){position, rotation, {1, 1, 1}});
}

// A dynamic body is where it was left, but for what has been written since.
static dpose choose_pose(const kith_physics *physics, const kith_object *body, dpose placed)
{
    kith_Body self = kith_body_of(body);
    const kith_ExactPose *exact = &body->exact;
    if (exact->form == 0 || !(kith_Body_mass(self) > 0) ||
        exact->parent != kith_stored_parent(physics->sim, body->entity))
        return placed;
    kith_vec3 position = kith_Body_position(self);
    kith_quat rotation = kith_Body_rotation(self);
    if (memcmp(&position, &exact->position, sizeof position) == 0)
        placed.position = (dvec){exact->x, exact->y, exact->z};
    if (memcmp(&rotation, &exact->rotation, sizeof rotation) == 0)
        placed.rotation = q_unit((dquat){{exact->qx, exact->qy, exact->qz}, exact->qw});
    return placed;
}

static void refuse(kith_physics *physics, kith_object *object, const char *flaw)
{
    object->flaw = flaw;
    object->solid_now = false;
    kith_drop_colliders(physics, &object->colliders);
}

static void read_body(kith_physics *physics, kith_object *body)
{
    kith_Body self = kith_body_of(body);
    body->exact = kith_Body_exactPose(self);
    const char *flaw = kith_body_flaw(self);
    if (flaw) {
        refuse(physics, body, flaw);
        return;
    }
    kith_placement placement =
        find_placement(physics, body, kith_Body_position(self), kith_Body_rotation(self));
    kith_makeup makeup = read_makeup(physics, body->entity, kith_BodyView_from(body->self));
    makeup.scale = v_narrow(placement.scale);
    makeup.size = scaled_size(physics, body->node, makeup.size);
    dpose pose = choose_pose(physics, body, placement.pose);
    kith_update_object(physics, body, &makeup, &pose);
}

static void read_character(kith_physics *physics, kith_object *character)
{
    kith_Character self = kith_character_of(character);
    const char *flaw = kith_character_flaw(self);
    if (flaw) {
        refuse(physics, character, flaw);
        return;
    }
    kith_placement placement =
        find_placement(physics, character, kith_Character_position(self), (kith_quat){0, 0, 0, 1});
    kith_makeup makeup = {.size = scaled_size(physics, character->node, kith_character_size(self)),
                          .scale = {1, 1, 1},
                          .friction = 0.1F,
                          .gravity_scale = kith_Character_gravityScale(self)};
    read_layers(physics, character->entity, &makeup);
    kith_update_object(physics, character, &makeup,
                       &(dpose){placement.pose.position, DQUAT_IDENTITY});
}

// Null for an entity that is neither a Body nor a Character.
static kith_object *read_entity(kith_physics *physics, kith_entity entity)
{
    kith_BodyView body;
    kith_CharacterView character;
    bool is_body = kith_Body_of(physics->sim, entity, &body);
    if (!is_body && !kith_Character_of(physics->sim, entity, &character)) return NULL;
    kith_object *object =
        claim_object(physics, entity, is_body ? KITH_ROLE_BODY : KITH_ROLE_CHARACTER);
    if (!object) return NULL;
    bool was_solid = object->solid_now, was_mover = object->mover == object;
    object->self = is_body ? body.as_kith_Body : character.as_kith_Character;
    (is_body ? read_body : read_character)(physics, object);
    object->solid_now = object->solid_now && kith_enabled(physics->sim, entity);
    object->mover = object->solid_now && object->dynamic ? object : NULL;
    object->family = object->mover || !is_body ? object : NULL;
    if (was_solid != object->solid_now || was_mover != (object->mover == object))
        physics->disturbed = physics->carried.sleepers_changed = true;
    return object;
}

kith_object *kith_find_family(kith_physics *physics, kith_object *object)
{
    const kith_scene_node *nodes = physics->scene->nodes.items;
    kith_object *nearest = NULL;
    object->mover = object->family = NULL;
    for (int node = object->rank ? object->node : nodes[object->node].parent; node != KITH_NO_NODE;
         node = nodes[node].parent) {
        kith_object *above = kith_object_of(physics, nodes[node].entity);
        if (!above) continue;
        if (!nearest && above->role == KITH_ROLE_BODY) nearest = above;
        if (above->family != above) continue;
        object->family = above;
        object->mover = above->mover;
        break;
    }
    return nearest;
}

kith_placement kith_object_placement(kith_physics *physics, const kith_object *object, int ancestor)
{
    if (object->node == ancestor) return object->in_entity;
    kith_placement placement = kith_node_placement(physics->scene, object->node, ancestor);
    return object->rank ? kith_compose_placements(&placement, &object->in_entity) : placement;
}

void kith_place_part(kith_physics *physics, kith_object *part)
{
    kith_object *body = part->mover;
    if (!body || !part->solid_now) return;
    kith_placement inner = kith_object_placement(physics, part, body->node);
    part->in_mover = kith_compose_placements(
                         &(kith_placement){DPOSE_IDENTITY, v_from(body->makeup.scale)}, &inner)
                         .pose;
    dpose pose = pose_mul(&body->pose, &part->in_mover);
    part->solid_now =
        kith_within_world(pose.position) && kith_within_world(part->in_mover.position);
    if (part->solid_now) kith_place_object(physics, part, &pose);
}

static bool may_be_part(const kith_physics *physics, const kith_object *object)
{
    return object->role == KITH_ROLE_BODY && !object->dynamic &&
           kith_has_parent_node(physics->scene, object->node);
}

kith_object *kith_sync_entity(kith_physics *physics, kith_entity entity)
{
    bool listed = kith_object_of(physics, entity) != NULL;
    kith_object *object = read_entity(physics, entity);
    if (!object) return NULL;
    // So that the next sync removes it if it has gone by then.
    if (!listed) KITH_PHYSICS_PUSH(physics, &physics->objects, object);
    if (may_be_part(physics, object)) {
        kith_find_family(physics, object);
        if (object->mover) read_entity(physics, object->mover->entity);
        kith_place_part(physics, object);
    }
    return object;
}

// Of all that read_body looks at, for a body that is alone in the hierarchy.
static uint64_t fingerprint_of(const kith_physics *physics, kith_entity entity, kith_BodyView body)
{
    struct {
        kith_ExactPose exact;
        kith_quat rotation;
        kith_vec3 vectors[5];
        kith_makeup makeup;
        kith_transform local;
        int32_t node, parent, child;
    } fields;
    memset(&fields, 0, sizeof fields);
    fields.exact = kith_Body_exactPose(body);
    fields.rotation = kith_Body_rotation(body);
    fields.vectors[0] = kith_Body_position(body);
    fields.vectors[1] = kith_Body_velocity(body);
    fields.vectors[2] = kith_Body_angularVelocity(body);
    fields.vectors[3] = kith_Body_force(body);
    fields.vectors[4] = kith_Body_torque(body);
    fields.makeup = read_makeup(physics, entity, body);
    fields.node = kith_node_of(physics->scene, entity);
    if (fields.node != KITH_NO_NODE) {
        const kith_scene_node *node = &physics->scene->nodes.items[fields.node];
        fields.parent = node->parent;
        fields.child = node->first_child;
        fields.local = kith_node_local(physics->scene, fields.node);
    }
    return kith_hash_bytes(&fields, sizeof fields, kith_enabled(physics->sim, entity)) | 1;
}

// Takes a calm body as it is if its fields are too. Otherwise gives their fingerprint, or zero.
static kith_object *keep_if_calm(kith_physics *physics, kith_entity entity, uint64_t *fingerprint)
{
    int slot = (int)kith_slot_number(entity);
    kith_object *object = slot < physics->slots.count ? physics->slots.items[slot].object : NULL;
    kith_BodyView body;
    *fingerprint = 0;
    if (!object || !object->calm || object->entity != entity ||
        !kith_Body_of(physics->sim, entity, &body))
        return NULL;
    *fingerprint = fingerprint_of(physics, entity, body);
    if (*fingerprint != object->fingerprint) return NULL;
    object->self = body.as_kith_Body;
    object->synced = physics->sync;
    return object;
}

static void read_all(kith_physics *physics, const kith_behavior *behavior)
{
    const kith_query query = {.behavior = behavior};
    int count =
        kith_find_all(physics->sim, &query, physics->entities.items, physics->entities.capacity);
    if (count > physics->entities.capacity) {
        physics->failed |= !KITH_RESERVE(physics->allocator, &physics->entities, count);
        kith_find_all(physics->sim, &query, physics->entities.items, physics->entities.capacity);
    }
    physics->failed |=
        !KITH_RESERVE(physics->allocator, &physics->objects, physics->objects.count + count);
    for (int i = 0; i < count && !physics->failed; i++) {
        uint64_t fingerprint;
        kith_object *object = keep_if_calm(physics, physics->entities.items[i], &fingerprint);
        if (!object) object = read_entity(physics, physics->entities.items[i]);
        if (!object) continue;
        physics->objects.items[physics->objects.count++] = object;
        object->awake = object->moved = object->lists_stale = false;
        object->first_touch = -1;
        if (object->calm) continue;
        object->fingerprint = fingerprint;
        object->next_part = NULL;
        object->first_joint = -1;
        object->form = object->shape_hash;
        if (object->compound && object->mover) kith_weigh(object);
        object->compound = false;
        if (kith_has_parent_node(physics->scene, object->node))
            KITH_PHYSICS_PUSH(physics, &physics->children, object);
        if (object->makeup.trigger && object->solid_now)
            KITH_PHYSICS_PUSH(physics, &physics->triggers, object);
    }
}

static void attach_part(kith_object *part)
{
    kith_object *body = part->mover;
    if (!body || body == part || !part->solid_now) return;
    part->next_part = body->next_part;
    body->next_part = part;
    body->compound = true;
    body->calm = false;
    body->form =
        kith_hash_bytes(&part->in_mover, sizeof part->in_mover, body->form + part->shape_hash);
}

static void weigh_if_last_part(kith_object *part)
{
    if (part->mover && part->mover->next_part == part) kith_weigh(part->mover);
}

void kith_sync_objects(kith_physics *physics)
{
    kith_object_list former = physics->objects;
    physics->objects = physics->former;
    physics->former = former;
    physics->objects.count = physics->children.count = physics->triggers.count = 0;
    physics->sync++;
    physics->seconds = 1.0 / kith_step_rate(physics->sim);
    read_all(physics, &kith_Body_behavior);
    physics->first_character = physics->objects.count;
    read_all(physics, &kith_Character_behavior);
    for (int i = 0; i < former.count; i++)
        if (former.items[i]->synced != physics->sync) kith_remove_object(physics, former.items[i]);

    for (int i = 0; i < physics->children.count; i++) {
        kith_object *child = physics->children.items[i];
        if (!may_be_part(physics, child)) continue;
        kith_find_family(physics, child);
        kith_place_part(physics, child);
        attach_part(child);
    }
    kith_sync_scenery(physics);
    for (int i = 0; i < physics->owned_scenery.count; i++)
        attach_part(physics->owned_scenery.items[i]);
    for (int i = 0; i < physics->children.count; i++)
        weigh_if_last_part(physics->children.items[i]);
    for (int i = 0; i < physics->owned_scenery.count; i++)
        weigh_if_last_part(physics->owned_scenery.items[i]);
}

void kith_catch_up(kith_physics *physics)
{
    kith_scene *scene = physics->scene;
    int64_t moment = 2 * kith_step_count(physics->sim) + kith_in_step(physics->sim);
    bool whole = moment != physics->synced_moment || physics->level_stale || physics->failed;
    physics->failed = false;
    physics->synced_moment = moment;
    if (whole) {
        kith_sync_objects(physics);
    } else {
        kith_scene_flush(scene);
        for (int node; (node = kith_scene_dequeue(scene, KITH_QUEUE_COLLIDERS)) != KITH_NO_NODE;) {
            if (!kith_node_present(scene, node)) continue;
            if (scene->nodes.items[node].entity)
                kith_sync_entity(physics, scene->nodes.items[node].entity);
            kith_sync_scenery_node(physics, node);
            if (node >= scene->level_node_count)
                kith_sync_props_of(physics, scene->nodes.items[node].entity);
        }
    }
    if (physics->failed)
        kith_fail_step(physics->sim, KITH_OUT_OF_MEMORY(kith_sim_report(physics->sim)));
}

void kith_clear_objects(kith_physics *physics)
{
    for (int i = 0; i < physics->slots.count; i++)
        if (physics->slots.items[i].object)
            kith_remove_object(physics, physics->slots.items[i].object);
    for (int i = 0; i < physics->of_node.count; i++)
        if (physics->of_node.items[i]) kith_remove_object(physics, physics->of_node.items[i]);
    for (int i = 0; i < physics->slots.count; i++)
        for (kith_object *prop = physics->slots.items[i].props; prop; prop = prop->next_prop)
            kith_remove_object(physics, prop);
    physics->first_prop = 0;
    physics->objects.count = physics->owned_scenery.count = physics->contacts.count =
        physics->first_character = 0;
    physics->level_stale = true;
}
