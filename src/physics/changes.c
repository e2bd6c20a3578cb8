// Finds the dirty objects, which must be read again: those whose fields have changed, those that
// the scene has moved or relinked, and their relatives. Reading a clean one again changes nothing.
#include "core/base/text.h"
#include "physics/world.h"

// The fields that a query's answer depends on, and those that only a step needs. A Character's
// other fields are not tracked, because an enabled one is read in every step.
static const char *const shape_fields[] = {
    "enabled",     "position",     "rotation",       "mass",          "shape",   "size", "friction",
    "restitution", "gravityScale", "collisionLayer", "collisionMask", "trigger", NULL};
static const char *const motion_fields[] = {
    "velocity", "angularVelocity", "upright",         "force",     "torque",
    "touching", "overlapping",     "touchingScenery", "exactPose", NULL};
static const char *const joint_fields[] = {"bodyA", "bodyB", "jointState", NULL};
// Those of `Scaled` and `Animator` that move colliders. The scene follows these.
static const char *const pose_fields[] = {"scale",     "time",        "loop", "layerTime",
                                          "layerLoop", "layerWeight", NULL};

static void mark_dirty(kith_physics *physics, kith_object *object)
{
    if (object->dirty) return;
    object->dirty = true;
    KITH_LIST_OBJECT(&physics->dirty, object);
}

static void visit_scenery_at(kith_physics *physics, int node, kith_object_fn *visit)
{
    kith_object *own = node < physics->of_node.count ? physics->of_node.items[node] : NULL;
    if (own && own->key) visit(physics, own);
    kith_entity entity = physics->scene->nodes.items[node].entity;
    for (kith_object *prop = kith_slot_info_of(physics, entity)->props; prop;
         prop = prop->next_prop)
        if (prop->order == entity) visit(physics, prop);
}

void kith_each_object_below(kith_physics *physics, int root, kith_object_fn *visit)
{
    const kith_scene *scene = physics->scene;
    for (int node = root; node != KITH_NO_NODE;) {
        kith_object *object = kith_object_of(physics, scene->nodes.items[node].entity);
        // Everything below a dirty object is already dirty.
        bool enter = !object || !object->dirty;
        if (enter && object) visit(physics, object);
        if (enter) visit_scenery_at(physics, node, visit);
        node = kith_node_walk(scene, root, node, enter);
    }
}

// The node of the highest object that `node` may be a part of, since a body is read together with
// its parts. The climb ends at a dynamic body or a character, which is never a part.
static int find_top(kith_physics *physics, int node)
{
    const kith_scene_node *nodes = physics->scene->nodes.items;
    int top = KITH_NO_NODE;
    for (; node != KITH_NO_NODE; node = nodes[node].parent) {
        const kith_object *object = kith_object_of(physics, nodes[node].entity);
        if (object && object->family == object) return node;
        if (physics->nodes.items[node].invalidated_at == physics->sync) break;
        physics->nodes.items[node].invalidated_at = physics->sync;
        if (object) top = node;
    }
    return top;
}

void kith_invalidate_node(kith_physics *physics, int node)
{
    int top = find_top(physics, node);
    if (top != KITH_NO_NODE) kith_each_object_below(physics, top, mark_dirty);
    visit_scenery_at(physics, node, mark_dirty);
}

static void invalidate_subtree(kith_physics *physics, int node)
{
    kith_invalidate_node(physics, node);
    kith_each_object_below(physics, node, mark_dirty);
}

static void invalidate_object(kith_physics *physics, kith_object *object)
{
    if (object->dirty || !object->key) return;
    if (object->role == KITH_ROLE_SCENERY)
        kith_invalidate_node(physics, object->rank ? kith_node_of(physics->scene, object->order)
                                                   : object->node);
    else if (object->in_hierarchy && kith_node_of(physics->scene, object->entity) != KITH_NO_NODE)
        invalidate_subtree(physics, kith_node_of(physics->scene, object->entity));
    else
        mark_dirty(physics, object);
}

static void follow_entity(void *user, kith_entity entity, const kith_archetype *archetype)
{
    kith_physics *physics = user;
    if (!archetype && kith_alive(physics->sim, entity))
        archetype = kith_archetype_of(physics->sim, entity);
    kith_object *object = kith_object_of(physics, entity);
    if (object && object->archetype == archetype) {
        invalidate_object(physics, object);
        return;
    }
    object = kith_match_object(physics, entity, archetype);
    kith_match_props(physics, entity);
    int node = kith_node_of(physics->scene, entity);
    if (node != KITH_NO_NODE) invalidate_subtree(physics, node);
    if (object) mark_dirty(physics, object);
}

static void follow_scene(kith_physics *physics)
{
    kith_scene *scene = physics->scene;
    for (int node; (node = kith_scene_dequeue(scene, KITH_QUEUE_COLLIDERS)) != KITH_NO_NODE;) {
        if (!kith_node_present(scene, node)) continue;
        kith_entity *adopter = &physics->nodes.items[node].adopter;
        if (node >= scene->level_node_count || *adopter == scene->nodes.items[node].entity) {
            kith_invalidate_node(physics, node);
            continue;
        }
        // A new adopter owns the scenery below the node too.
        *adopter = scene->nodes.items[node].entity;
        invalidate_subtree(physics, node);
    }
}

static void follow_level(kith_physics *physics)
{
    physics->level_stale = false;
    kith_add_level_colliders(physics);
    for (int node = 0; node < physics->of_node.count; node++)
        if (physics->of_node.items[node] && physics->of_node.items[node]->key)
            kith_invalidate_node(physics, node);
}

static bool has_field(const kith_archetype_summary *summary, const char *name)
{
    return kith_composition_field(summary->composition, name) >= 0;
}

static void track(kith_physics *physics, kith_tracker *tracker, const kith_archetype *archetype,
                  const char *const *fields)
{
    physics->failed |= !kith_track_fields(physics->sim, tracker, archetype, fields);
}

// Each behavior is recognised by one of its fields. A false match only tracks more than it needs
// to.
static void track_new_archetypes(kith_physics *physics)
{
    for (const kith_archetype *archetype;
         (archetype = kith_archetype_at(physics->sim, physics->archetypes_tracked)) != NULL;
         physics->archetypes_tracked++) {
        kith_archetype_summary summary = kith_summarize_archetype(archetype);
        if (has_field(&summary, "jointState"))
            track(physics, &physics->joint_ends, archetype, joint_fields);
        bool body = has_field(&summary, "exactPose");
        if (body) track(physics, &physics->motions, archetype, motion_fields);
        if (body || has_field(&summary, "stepHeight") || has_field(&summary, "collisionLayer"))
            track(physics, &physics->shapes, archetype, shape_fields);
        else if (summary.entry->definition.model)
            KITH_PHYSICS_PUSH(physics, &physics->unused_models, archetype);
    }
}

static bool has_entity(const kith_sim *sim, const kith_archetype *archetype)
{
    int row = kith_row_count(sim, archetype);
    while (row > 0 && kith_entity_in_row(sim, archetype, row - 1) == KITH_NONE) row--;
    return row > 0;
}

// A model is not read until an entity has it, since its class may be that of an earlier level.
static void track_used_models(kith_physics *physics)
{
    const kith_archetype **unused = physics->unused_models.items;
    int kept = 0;
    for (int i = 0; i < physics->unused_models.count; i++) {
        if (!has_entity(physics->sim, unused[i]))
            unused[kept++] = unused[i];
        else if (kith_model_has_colliders(physics, kith_summarize_archetype(unused[i]).entry))
            track(physics, &physics->shapes, unused[i], shape_fields);
    }
    physics->unused_models.count = kept;
}

typedef enum sync_reason { LATER_QUERY, FIRST_QUERY, STEP } sync_reason;

static void find_changes(kith_physics *physics, sync_reason reason)
{
    kith_sim *sim = physics->sim;
    physics->failed |=
        !KITH_RESERVE(physics->allocator, &physics->nodes, physics->scene->nodes.count);
    track_new_archetypes(physics);
    track_used_models(physics);
    if (physics->failed) return;
    while (physics->nodes.count < physics->scene->nodes.count)
        physics->nodes.items[physics->nodes.count++] = (kith_node_cache){0};

    if (physics->level_stale) follow_level(physics);
    follow_scene(physics);
    physics->failed |= !kith_report_changes(sim, &physics->shapes, follow_entity, physics);
    kith_object *wanted = kith_object_of(physics, physics->wanted);
    if (wanted && !physics->failed) invalidate_object(physics, wanted);
    if (reason == LATER_QUERY || physics->failed) return;
    physics->failed |= !kith_report_changes(sim, &physics->motions, follow_entity, physics);
    for (int i = 0; i < physics->active.count; i++)
        if (reason == STEP || physics->active.items[i]->stays_active)
            invalidate_object(physics, physics->active.items[i]);
}

static void sync_for(kith_physics *physics, sync_reason reason)
{
    // Running out of memory may have left the objects half built.
    if (physics->failed) kith_clear_objects(physics);
    physics->failed = false;
    physics->syncing = true;
    physics->sync++;
    physics->seconds = 1.0 / kith_step_rate(physics->sim);
    // A body that is outside any hierarchy is fully described by its fields, so a game with only
    // such bodies need not compute its nodes' transforms.
    bool follows_moves = physics->hierarchy_count > 0;
    if (follows_moves) kith_scene_flush(physics->scene);
    find_changes(physics, reason);
    if (!physics->failed) kith_read_objects(physics);
    if (!follows_moves && physics->hierarchy_count > 0) kith_scene_flush(physics->scene);
    physics->syncing = false;
}

void kith_sync_for_step(kith_physics *physics)
{
    sync_for(physics, STEP);
}

void kith_sync_for_query(kith_physics *physics)
{
    // A computed field's getter may make a query during a sync or a step.
    if (physics->syncing || physics->stepping || physics->frozen) return;
    int64_t moment = 2 * kith_step_count(physics->sim) + kith_in_step(physics->sim);
    sync_for(physics,
             moment == physics->synced_moment && !physics->failed ? LATER_QUERY : FIRST_QUERY);
    physics->synced_moment = moment;
    if (physics->failed)
        kith_fail_step(physics->sim, KITH_OUT_OF_MEMORY(kith_sim_report(physics->sim)));
}

void kith_sync_entity(kith_physics *physics, kith_entity entity)
{
    physics->wanted = entity;
    kith_sync_for_query(physics);
    physics->wanted = KITH_NONE;
}

static void list_joint(void *user, kith_entity entity, const kith_archetype *archetype)
{
    kith_physics *physics = user;
    if (archetype) KITH_PHYSICS_PUSH(physics, &physics->entities, entity);
}

void kith_find_changed_joints(kith_physics *physics)
{
    physics->entities.count = 0;
    track_new_archetypes(physics);
    if (!physics->failed &&
        !kith_report_changes(physics->sim, &physics->joint_ends, list_joint, physics))
        physics->failed = true;
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && !kith_streq(*names, name)) names++;
    return *names != NULL;
}

// Without this, which of a column query's writes a physics query saw would depend on where the runs
// end and on which objects were dirty. A load or a rollback changes both.
void kith_freeze_for_runs(void *user, const kith_column_query *query, bool before)
{
    kith_physics *physics = user;
    bool affects = false;
    for (int i = 0; i < query->column_count && !affects; i++)
        affects = query->columns[i].writes && (is_among(query->columns[i].field, shape_fields) ||
                                               is_among(query->columns[i].field, pose_fields));
    if (!affects) return;
    if (before) kith_sync_for_query(physics);
    physics->frozen += before ? 1 : -1;
}

void kith_invalidate_hierarchy(kith_physics *physics)
{
    physics->level_stale = true;
    for (int i = 0; i < physics->objects.count; i++)
        if (physics->objects.items[i]->in_hierarchy)
            kith_keep_active(physics, physics->objects.items[i]);
}
