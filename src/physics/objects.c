// Makes and removes objects, and reads them from the fields of bodies and characters.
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

static void make_unused(kith_object *object)
{
    *object = (kith_object){.first_touch = -1,
                            .first_joint = -1,
                            .dirty = object->dirty,
                            .active = object->active,
                            .owned = object->owned,
                            .next_prop = object->next_prop};
}

kith_object *kith_new_object(kith_physics *physics)
{
    kith_object_list *lists[] = {&physics->objects,       &physics->dirty,    &physics->active,
                                 &physics->owned_scenery, &physics->children, &physics->touched,
                                 &physics->stale_lists};
    for (int i = 0; i < KITH_COUNT_OF(lists); i++)
        physics->failed |= !KITH_RESERVE(physics->allocator, lists[i], physics->objects.count + 1);
    kith_object *object =
        physics->failed ? NULL : KITH_NEW(kith_sim_arena(physics->sim), kith_object, 1);
    physics->failed |= !object;
    if (!object) return NULL;
    make_unused(object);
    KITH_LIST_OBJECT(&physics->objects, object);
    return object;
}

static void free_object(kith_physics *physics, kith_object *object)
{
    kith_drop_colliders(physics, &object->colliders);
    kith_free(physics->allocator, object->past);
    physics->hierarchy_count -= object->in_hierarchy;
    make_unused(object);
}

void kith_remove_object(kith_physics *physics, kith_object *object)
{
    if (!object->key) return;
    kith_activate(physics, object);
    kith_activate_dependents(physics, object->entity);
    if (object->role == KITH_ROLE_BODY)
        kith_note_removed_body(physics->allocator, &physics->carried, object->key);
    free_object(physics, object);
}

void kith_clear_objects(kith_physics *physics)
{
    for (int i = 0; i < physics->objects.count; i++) {
        kith_object *object = physics->objects.items[i];
        object->dirty = object->active = object->owned = false;
        free_object(physics, object);
    }
    for (int i = 0; i < physics->slots.count; i++) physics->slots.items[i].first_dependency = 0;
    physics->dirty.count = physics->active.count = physics->owned_scenery.count =
        physics->touched.count = physics->stale_lists.count = physics->contacts.count = 0;
    physics->dependencies.count = physics->spare_dependency = 0;
    kith_free_tracker(physics->allocator, &physics->shapes);
    kith_free_tracker(physics->allocator, &physics->motions);
    kith_free_tracker(physics->allocator, &physics->joint_ends);
    physics->archetypes_tracked = physics->unused_models.count = 0;
    physics->level_stale = true;
    physics->carried.version = 0;
}

static const kith_behavior *behavior_of(kith_role role)
{
    return role == KITH_ROLE_BODY ? &kith_Body_behavior : &kith_Character_behavior;
}

static void find_fields(const kith_physics *physics, kith_object *object,
                        const kith_archetype *archetype)
{
    _Static_assert(KITH_MAX_FIELDS <= UINT8_MAX, "a field's number is kept in a byte");
    const kith_composition *composition = kith_summarize_archetype(archetype).composition;
    object->archetype = archetype;
    object->exact_field = (uint8_t)kith_composition_field(composition, "exactPose");
    object->list_fields[0] = (uint8_t)kith_composition_field(composition, "touching");
    object->list_fields[1] = (uint8_t)kith_composition_field(composition, "overlapping");
    object->has_layers =
        kith_unguarded_view(physics->sim, object->entity, &kith_Layers_behavior).ports != NULL;
}

kith_object *kith_match_object(kith_physics *physics, kith_entity entity,
                               const kith_archetype *archetype)
{
    kith_role role = kith_unguarded_view(physics->sim, entity, &kith_Body_behavior).ports
                         ? KITH_ROLE_BODY
                         : KITH_ROLE_CHARACTER;
    kith_object *object = kith_object_of(physics, entity);
    if (!kith_unguarded_view(physics->sim, entity, behavior_of(role)).ports) {
        if (object) kith_remove_object(physics, object);
        return NULL;
    }
    if (!object || object->role != role) {
        kith_slot_info *slot = kith_slot_info_for(physics, entity);
        if (slot && !slot->object) slot->object = kith_new_object(physics);
        object = slot ? slot->object : NULL;
        if (!object) return NULL;
        kith_remove_object(physics, object);
        object->order = object->entity = entity;
        object->role = role;
        object->key = kith_hash_text(kith_entity_id(physics->sim, entity).text, 0) | 1;
    }
    find_fields(physics, object, archetype);
    return object;
}

void kith_update_object(kith_physics *physics, kith_object *object, const kith_object_def *def,
                        const dpose *pose)
{
    bool reshaped =
        !object->colliders || object->fits_nodes || memcmp(def, &object->def, sizeof *def) != 0;
    if (reshaped) {
        // Triggers have a tree of their own.
        if (def->trigger != object->def.trigger) kith_drop_colliders(physics, &object->colliders);
        object->def = *def;
        object->dynamic = def->mass > 0;
        object->local_centre = DVEC_ZERO;
        kith_shape_object(physics, object);
        // An object with no colliders is shaped again at the next sync.
        if (physics->failed) kith_drop_colliders(physics, &object->colliders);
        if (object->dynamic && !object->flaw) kith_update_mass(object);
    }
    object->in_world = !object->flaw && kith_within_world(pose->position);
    if (!object->in_world)
        kith_drop_colliders(physics, &object->colliders);
    else if (reshaped || memcmp(pose, &object->pose, sizeof *pose) != 0)
        kith_place_object(physics, object, pose);
}

void kith_read_layers(const kith_physics *physics, kith_entity entity, kith_object_def *def)
{
    kith_Layers layers = {kith_unguarded_view(physics->sim, entity, &kith_Layers_behavior)};
    if (!layers.as_kith_Layers.ports) return;
    def->layer = kith_Layers_collisionLayer(layers);
    def->mask = kith_Layers_collisionMask(layers);
}

// Reads all of the def but its scale.
static kith_object_def read_def(const kith_physics *physics, const kith_object *object)
{
    kith_Body body = kith_body_of(object);
    kith_object_def def = {.size = kith_Body_size(body),
                           .mass = kith_Body_mass(body),
                           .friction = kith_Body_friction(body),
                           .restitution = kith_Body_restitution(body),
                           .gravity_scale = kith_Body_gravityScale(body),
                           .shape = (int32_t)kith_Body_shape(body),
                           .layer = 1,
                           .mask = -1,
                           .upright = kith_Body_upright(body),
                           .trigger = kith_Body_trigger(body)};
    if (object->has_layers) kith_read_layers(physics, object->entity, &def);
    return def;
}

// How much a scale of `ancestor` stretches each axis of a node at or below it.
static dvec stretch_of(kith_scene *scene, int node, int ancestor, dvec scale)
{
    if (node == ancestor) return scale;
    kith_placement inner = {kith_node_placement(scene, node, ancestor).pose, v_all(1)};
    return kith_compose_placements(&(kith_placement){DPOSE_IDENTITY, scale}, &inner).scale;
}

// A size is in metres whatever scale was authored, but `Scaled` does change it.
static kith_vec3 scaled_size(const kith_physics *physics, int node, kith_vec3 size)
{
    const kith_scene_node *nodes = physics->scene->nodes.items;
    for (int at = node; physics->scene->poser && at != KITH_NO_NODE; at = nodes[at].parent) {
        if (!(nodes[at].flags & KITH_NODE_POSED)) continue;
        kith_Scaled scaled = {
            kith_unguarded_view(physics->sim, nodes[at].entity, &kith_Scaled_behavior)};
        if (!scaled.as_kith_Scaled.ports) continue;
        dvec stretch = stretch_of(physics->scene, node, at, v_from(kith_Scaled_scale(scaled)));
        size =
            v_narrow(v_min(v_mul(v_from(size), v_max(v_abs(stretch), v_all(1e-6))), v_all(1e30)));
    }
    return size;
}

static bool is_in_hierarchy(const kith_physics *physics, const kith_object *object)
{
    if (object->role == KITH_ROLE_SCENERY) return object->entity != KITH_NONE;
    if (object->node == KITH_NO_NODE) return false;
    const kith_scene_node *node = &physics->scene->nodes.items[object->node];
    return node->parent != KITH_NO_NODE || node->first_child != KITH_NO_NODE ||
           (node->flags & KITH_NODE_POSED) || object->node < physics->scene->level_node_count ||
           kith_slot_info_of(physics, object->entity)->props;
}

static kith_placement find_placement(kith_physics *physics, const kith_object *object,
                                     kith_vec3 position, kith_quat rotation)
{
    if (is_in_hierarchy(physics, object))
        return kith_node_placement(physics->scene, object->node, KITH_NO_NODE);
    return kith_placement_from((kith_transform){position, rotation, {1, 1, 1}});
}

// A dynamic body keeps its exact pose from the last step, except where its fields have been written
// since.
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
    object->in_world = false;
    kith_drop_colliders(physics, &object->colliders);
}

static void read_body(kith_physics *physics, kith_object *body)
{
    kith_Body self = kith_body_of(body);
    // The getter would search the whole record for entities that have gone.
    body->exact =
        *(const kith_ExactPose *)kith_stored_field(physics->sim, body->entity, body->exact_field);
    if (body->exact.parent && !kith_alive(physics->sim, body->exact.parent))
        body->exact.parent = KITH_NONE;
    const char *flaw = kith_body_flaw(self);
    if (flaw) {
        refuse(physics, body, flaw);
        return;
    }
    kith_placement placement =
        find_placement(physics, body, kith_Body_position(self), kith_Body_rotation(self));
    kith_object_def def = read_def(physics, body);
    def.scale = v_narrow(placement.scale);
    def.size = scaled_size(physics, body->node, def.size);
    dpose pose = choose_pose(physics, body, placement.pose);
    body->fits_nodes |= kith_fits_meshes(&def) && kith_has_child_node(physics->scene, body->node);
    kith_update_object(physics, body, &def, &pose);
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
    kith_object_def def = {.size = scaled_size(physics, character->node, kith_character_size(self)),
                           .scale = {1, 1, 1},
                           .friction = 0.1F,
                           .gravity_scale = kith_Character_gravityScale(self),
                           .layer = 1,
                           .mask = -1};
    kith_read_layers(physics, character->entity, &def);
    kith_update_object(physics, character, &def, &(dpose){placement.pose.position, DQUAT_IDENTITY});
}

static void read_entity(kith_physics *physics, kith_object *object)
{
    bool is_body = object->role == KITH_ROLE_BODY, was_head = object->family == object;
    object->self = kith_unguarded_view(physics->sim, object->entity, behavior_of(object->role));
    object->node = kith_node_of(physics->scene, object->entity);
    object->awake = object->moved = false;
    object->mover = object->next_part = NULL;
    object->first_joint = -1;
    (is_body ? read_body : read_character)(physics, object);
    object->in_world = object->in_world && kith_enabled(physics->sim, object->entity);
    object->mover = object->in_world && object->dynamic ? object : NULL;
    object->family = object->mover || !is_body ? object : NULL;
    object->stays_active = object->flaw || (!is_body && object->in_world);
    object->form = object->shape_hash;
    if (object->compound && object->dynamic && !object->flaw) kith_update_mass(object);
    object->compound = false;
    // The object and its descendants may now be parts of a body above.
    if (was_head && !object->family && kith_has_parent_node(physics->scene, object->node))
        kith_invalidate_node(physics, physics->scene->nodes.items[object->node].parent);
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

static void attach_part(kith_physics *physics, kith_object *part)
{
    kith_object *body = part->mover;
    if (!body || !part->in_world) return;
    KITH_ASSERT(body->dirty);
    kith_placement inner = kith_object_placement(physics, part, body->node);
    part->in_mover =
        kith_compose_placements(&(kith_placement){DPOSE_IDENTITY, v_from(body->def.scale)}, &inner)
            .pose;
    dpose pose = pose_mul(&body->pose, &part->in_mover);
    part->in_world = kith_within_world(pose.position) && kith_within_world(part->in_mover.position);
    if (!part->in_world) return;
    kith_place_object(physics, part, &pose);
    part->next_part = body->next_part;
    body->next_part = part;
    body->compound = true;
    body->form =
        kith_hash_bytes(&part->in_mover, sizeof part->in_mover, body->form + part->shape_hash);
}

static bool may_be_part(const kith_physics *physics, const kith_object *object)
{
    return object->role == KITH_ROLE_SCENERY ||
           (object->role == KITH_ROLE_BODY && !object->dynamic &&
            kith_has_parent_node(physics->scene, object->node));
}

// Scenery takes its material from the body above it, so the bodies come first.
static void read_parts(kith_physics *physics, kith_object_list *parts)
{
    kith_sort_objects(parts);
    for (int i = 0; i < parts->count; i++) {
        if (parts->items[i]->role != KITH_ROLE_BODY) continue;
        kith_find_family(physics, parts->items[i]);
        attach_part(physics, parts->items[i]);
    }
    for (int i = 0; i < parts->count; i++) {
        if (parts->items[i]->role != KITH_ROLE_SCENERY) continue;
        kith_read_scenery(physics, parts->items[i]);
        attach_part(physics, parts->items[i]);
    }
    for (int i = 0; i < parts->count; i++) {
        kith_object *body = parts->items[i]->mover;
        if (body && body->next_part == parts->items[i]) kith_update_mass(body);
    }
}

static void finish_reading(kith_physics *physics, kith_object *object)
{
    object->dirty = false;
    if (!object->key) return;
    kith_activate(physics, object);
    bool in_hierarchy = is_in_hierarchy(physics, object);
    physics->hierarchy_count += in_hierarchy - object->in_hierarchy;
    object->in_hierarchy = in_hierarchy;
    if (object->was_in_world != object->in_world || object->had_mover != (object->mover != NULL))
        kith_activate_dependents(physics, object->entity);
    object->was_in_world = object->in_world;
    object->had_mover = object->mover != NULL;
}

void kith_read_objects(kith_physics *physics)
{
    kith_object_list *dirty = &physics->dirty, *parts = &physics->children;
    parts->count = 0;
    for (int i = 0; i < dirty->count; i++) {
        kith_object *object = dirty->items[i];
        if (!object->key) continue;
        if (object->role != KITH_ROLE_SCENERY) read_entity(physics, object);
        if (may_be_part(physics, object)) KITH_LIST_OBJECT(parts, object);
    }
    read_parts(physics, parts);
    for (int i = 0; i < dirty->count; i++) finish_reading(physics, dirty->items[i]);
    dirty->count = 0;
}
