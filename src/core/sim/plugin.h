// All that Kith's other libraries may know of a simulation, beyond its public API: how to plug into
// one, and how to reach its entities' fields by number. kith_sim and its storage stay opaque.
#ifndef KITH_CORE_SIM_PLUGIN_H
#define KITH_CORE_SIM_PLUGIN_H

#include "core/base/handle.h"
#include "core/base/limits.h"
#include "core/reflect/convert.h"
#include "core/registry/registry.h"

#include <kith/checkpoint.h>
#include <kith/columns.h>
#include <kith/session.h>
#include <kith/system.h>

// The entities that have one class and one list of behaviors. It lasts as long as its simulation.
typedef struct kith_archetype kith_archetype;

// A restore in preparation.
typedef struct kith_staging kith_staging;

// Plug-ins

struct kith_pose;

// How node entities get their nodes. A node's local transform is its entity's `position` and
// `rotation`; the plug-in derives the rest. Every function is required.
typedef struct kith_node_hooks {
    // Refuses a spawn, or reserves what `added` will need. `fields` holds each field's value, and
    // `supplied`, which may be null, those that the spawn gave. It may point `fields` elsewhere.
    kith_status (*admit)(void *user, const kith_path *path, const void *const *supplied,
                         const void **fields);
    void (*added)(void *user, kith_entity entity);      // before state_ready
    void (*created)(void *user, kith_entity entity);    // after create, unless that despawned it
    void (*despawning)(void *user, kith_entity entity); // before any hook
    void (*removed)(void *user, kith_entity entity);    // after release; still alive
    // `computed` says whether a behavior computes the position or the rotation.
    void (*moved)(void *user, uint32_t slot_number, bool computed);
    // Refuses a write to `parentID`, or follows it. The write itself can no longer fail.
    kith_status (*reparent)(void *user, const kith_path *path, kith_entity entity,
                            kith_entity parent);
    bool (*awaits_upload)(void *user, uint32_t slot_number);
    // As kith_find_children, for the direct children.
    int (*children)(void *user, kith_entity entity, kith_entity *children, int capacity);
    // For the functions of these names below, which libraries that do not link the scene call.
    kith_status (*reparent_in_place)(kith_sim *sim, kith_entity entity, kith_entity parent);
    const char *(*level_file)(void *user);
    bool (*world_pose)(void *user, kith_entity entity, struct kith_pose *pose);
    bool (*find_level_node)(void *user, const char *name, kith_entity *adopter);
} kith_node_hooks;

// A node entity that is about to be spawned.
typedef struct kith_pending_spawn {
    const kith_archetype *archetype;
    const void *const *fields; // each field's value
    const kith_value *state;   // what the spawn gave, for the places in it; may be null
} kith_pending_spawn;

// A behavior whose fields move on by themselves in each step, so that a client can play them and
// need not be sent them.
typedef struct kith_playback {
    const kith_behavior *behavior;
    // Of those fields as they are, or as the next step will leave them if nothing writes them.
    uint64_t (*hash)(kith_sim *sim, kith_entity entity, bool after_step);
    // Moves them on, or back for negative `seconds`, and sends no event. The entity may have gone.
    void (*play)(kith_sim *sim, kith_entity entity, float seconds);
} kith_playback;

// Plug-ins are called in the order in which they were added, and destroyed in reverse. All but
// `name` may be null.
typedef struct kith_plugin {
    const char *name;
    void *user;

    // Its key in a snapshot. One that has a key may keep simulated state in kith_plugin_state, as
    // plain bytes with no padding or pointers, which the core checkpoints and hashes.
    const char *section;
    // Builds its section. One that is left null is left out.
    kith_status (*save)(void *user, kith_arena *arena, kith_value *section);
    // A restore begins: it may register the classes that the snapshot needs. `section` is null if
    // the snapshot has none.
    kith_status (*begin_restore)(void *user, const kith_path *path, const kith_value *section,
                                 const kith_value *snapshot);
    // Checks a restore whose entities are all staged, and fills its staged state. It must change
    // nothing live, but may reserve memory.
    kith_status (*stage)(void *user, const kith_path *path, const kith_value *section,
                         const kith_value *snapshot, kith_staging *staging);
    // The restore has failed, whether or not it got as far as this plug-in.
    void (*abandon_restore)(void *user);
    // The state has been replaced by a restore or a rollback. No state_ready has run yet.
    void (*replaced)(void *user);
    // A restore, and not a rollback, is complete.
    void (*restored)(void *user);

    // The game's version, for the one plug-in that migrates. With none, the game is at version 1.
    int (*game_version)(void *user);
    // Replaces `*snapshot`, which has passed kith_check_snapshot, with a value in `arena`.
    kith_status (*migrate)(void *user, int saved_version, kith_arena *arena, kith_value *snapshot);

    // Refuses a spawn. It must change no state.
    kith_status (*check_spawn)(void *user, const kith_path *path,
                               const kith_pending_spawn *newcomer);

    // Called before and after kith_each_run's runs, because page stamps cannot track the writes
    // made during them.
    void (*around_runs)(void *user, const kith_column_query *query, bool before);

    // Called once a step has ended, so calls for between steps are allowed. A failure fails the
    // step.
    kith_status (*after_step)(void *user);
    // A server moves a player once for each input, and a step may find several inputs or none.
    // Between steps, the first does the plug-in's part of one step for one entity. The second says
    // whether the next step is to leave that out.
    void (*step_entity)(void *user, kith_entity entity);
    void (*hold_entity)(void *user, kith_entity entity, bool held);
    // The simulation is being destroyed, and every `release` hook has run.
    void (*destroy)(void *user);

    const kith_node_hooks *nodes;         // of the one plug-in that is the scene
    const struct kith_scene_hooks *scene; // called by the scene, which defines them
    const kith_playback *playback;        // of the one plug-in that animates
} kith_plugin;

// Copies `plugin`, whose name must be new. Reports to the simulation.
kith_status kith_add_plugin(kith_sim *sim, const kith_plugin *plugin);

// As kith_add_named_system, for a name that starts with "kith.".
kith_status kith_add_builtin_system(kith_sim *sim, kith_phase phase, const kith_system *system);

// In order; null past the last.
const kith_plugin *kith_plugin_at(const kith_sim *sim, int number);
int kith_plugin_count(const kith_sim *sim);

// The `user` of the plug-in with this name, or null.
void *kith_plugin_user(const kith_sim *sim, const char *name);

// The `user` of the plug-in that has node hooks, or null.
void *kith_node_plugin_user(const kith_sim *sim);

// The address lasts as long as the simulation.
kith_buffer *kith_plugin_state(kith_sim *sim, int number);

// Promises that the first `size` bytes of the plug-in's state will not change until the next call,
// so that checkpoints and rollbacks need not copy them again. It returns their version, which a
// rollback restores with them. That is zero before the first call, and after a restore.
uint64_t kith_settle_plugin_state(kith_sim *sim, int number, size_t size);
uint64_t kith_settled_version(const kith_sim *sim, int number);

// Services

kith_report *kith_sim_report(const kith_sim *sim);
const kith_allocator *kith_sim_allocator(const kith_sim *sim);
kith_registry *kith_registry_of(const kith_sim *sim);

// Null if it has one worker.
struct kith_workers *kith_sim_workers(const kith_sim *sim);

// The first lasts as long as the simulation. The second is emptied by each call that uses it, so it
// must not be held across a hook. What is put in the third lasts as a borrowed string does.
kith_arena *kith_sim_arena(const kith_sim *sim);
kith_arena *kith_sim_scratch(const kith_sim *sim);
kith_arena *kith_step_arena(const kith_sim *sim);

int kith_step_rate(const kith_sim *sim);
int kith_event_limit(const kith_sim *sim);

// Changes with each restore and rollback.
uint64_t kith_timeline(const kith_sim *sim);

// Changes with each restore, after which an ID may refer to a different entity.
uint64_t kith_restore_count(const kith_sim *sim);

// The input of the latest step, for every player. Those from `*player_count` on have none.
const kith_input *kith_last_input(const kith_sim *sim, int *player_count);

// Who was present in the latest step, a bit each.
uint32_t kith_last_presence(const kith_sim *sim);

// True only for the first call with this hash, for warnings that are given once.
bool kith_first_warning(kith_sim *sim, uint64_t hash);

// Misuse

// Reports misuse, calls the assert hook and fails the step.
#define KITH_MISUSE(sim, ...) (kith_report_misuse(sim, __VA_ARGS__), KITH_ERROR_MISUSE)
KITH_PRINTF(2, 3) void kith_report_misuse(kith_sim *sim, const char *format, ...);

// For a failure that its caller cannot return: makes the step return it.
void kith_fail_step(kith_sim *sim, kith_status status);

// Each of these reports misuse of `call` unless it is allowed now.
kith_status kith_check_may_change(kith_sim *sim, const char *call);
kith_status kith_check_between_steps(kith_sim *sim, const char *call);

// The same, and the entity must be alive.
kith_status kith_check_may_change_entity(kith_sim *sim, const char *call, kith_entity entity);

// An entity in its `create` hook may look up only itself and what it has spawned. Pass none for a
// search.
kith_status kith_check_lookup(kith_sim *sim, kith_entity entity);

bool kith_in_step(const kith_sim *sim);
bool kith_in_step_or_hook(const kith_sim *sim);

// Calls a game's filter, which may change nothing.
bool kith_call_filter(kith_sim *sim, bool (*accept)(void *user, kith_entity entity), void *user,
                      kith_entity entity);

// Entities and their fields. An entity must be alive unless stated otherwise, and fields are
// numbered as in its composition.

// An upper bound: every live entity's kith_slot_number is below it.
int kith_slot_count(const kith_sim *sim);

const kith_archetype *kith_archetype_of(const kith_sim *sim, kith_entity entity);
const kith_entry *kith_entry_of(const kith_sim *sim, kith_entity entity);
const kith_composition *kith_composition_of(const kith_sim *sim, kith_entity entity);

// A view that takes writes whichever hook is running, so the caller must know when it may write.
// Its `ports` are null if the entity is gone or lacks the behavior.
kith_self kith_unguarded_view(const kith_sim *sim, kith_entity entity,
                              const kith_behavior *behavior);

// Whether its `destroy` or `release` hooks are running.
bool kith_is_dying(const kith_sim *sim, kith_entity entity);

// Names the entity in messages; `id` is where the text is kept.
kith_path kith_entity_path(kith_sim *sim, kith_entity entity, kith_id *id);

// The field's present value: it asks any getter, and clears references to the despawned. The
// pointer lasts until the next write or spawn.
const void *kith_get_field(kith_sim *sim, kith_entity entity, int field);

// The same without calling a getter, so a computed field has its last value. It changes nothing.
const void *kith_stored_field(const kith_sim *sim, kith_entity entity, int field);

// Writes a field, with all side effects. The caller has checked that writing is allowed.
kith_status kith_set_field(kith_sim *sim, kith_entity entity, int field, const void *cell);

// A map of the fields that no behavior declares, or null.
kith_value kith_undeclared_fields(const kith_sim *sim, kith_entity entity);

// A field that holds a string, declared or not. Null if there is none.
const char *kith_text_field(kith_sim *sim, kith_entity entity, const char *name);

// The stored fields as a map in `arena`; null if a save would refuse them. False without memory.
bool kith_entity_state(kith_sim *sim, kith_entity entity, kith_arena *arena, kith_value *state);

// Converts between handles and IDs, allocating in `arena`.
kith_converter kith_live_converter(kith_sim *sim, kith_arena *arena);

void kith_run_invalidate(kith_sim *sim, kith_entity entity);
void kith_run_mesh_loaded(kith_sim *sim, kith_entity entity);

// Globals

#define KITH_GLOBAL_ID_PREFIX "global." // then its name, and after a reset a dot and the step

// Makes those that are registered and have no entity yet.
kith_status kith_make_globals(kith_sim *sim);

// Makes them, and sets those in `globals`, a level's map of maps, which may be null. With `links`
// it sets only the fields that hold entities; without, only the others.
struct kith_links;
kith_status kith_set_globals(kith_sim *sim, const kith_value *globals,
                             const struct kith_links *links);

// Node entities

typedef struct kith_pose {
    kith_vec3 position;
    kith_quat rotation;
} kith_pose;

// The stored `position` and `rotation`, without calling getters. kith_stored_poses prefetches, so
// it is faster for many entities; it skips those that are none.
kith_pose kith_stored_pose(const kith_sim *sim, kith_entity entity);
void kith_stored_poses(const kith_sim *sim, const kith_entity *entities, int count,
                       kith_pose *poses);

// Empty unless the entity has adopted a node.
const char *kith_stored_node_name(const kith_sim *sim, kith_entity entity);

// None if the entity has no parent, has no node, or is gone.
kith_entity kith_stored_parent(const kith_sim *sim, kith_entity entity);

// As kith_find_children, for the direct children of a node entity.
int kith_direct_children(kith_sim *sim, kith_entity entity, kith_entity *children, int capacity);

// As kith_set_parent_in_place.
kith_status kith_reparent_in_place(kith_sim *sim, kith_entity entity, kith_entity parent);

// The world pose of a node entity that is below another entity or a node of the level. False,
// leaving `*pose` alone, if it is below neither.
bool kith_world_pose(kith_sim *sim, kith_entity entity, kith_pose *pose);

// Whether the level has exactly one node of this name. `*adopter` is the entity that has adopted
// it, or none.
bool kith_find_level_node(const kith_sim *sim, const char *name, kith_entity *adopter);

// The file of the level that the simulation is in, or null. The address changes with the level.
const char *kith_level_file(const kith_sim *sim);

// Asks the getters of a computed position or rotation, which calls `moved` if they have changed.
void kith_flush_computed_pose(kith_sim *sim, kith_entity entity);

// Hooks and rollbacks change poses with no call of `moved`. kith_report_moves visits runs of rows
// that hold every such pose, among others. Some rows have no entity, and KITH_NO_SLOT.
#define KITH_NO_SLOT UINT32_MAX
typedef struct kith_pose_run {
    const uint32_t *slots;
    const kith_vec3 *positions;
    const kith_quat *rotations;
    int count;
} kith_pose_run;

// Whether there may be unreported moves. The address lasts as long as the simulation.
const bool *kith_unreported_moves(const kith_sim *sim);
void kith_report_moves(kith_sim *sim, void (*visit)(void *user, const kith_pose_run *run),
                       void *user);

// For `replaced`. False after a restore, or if the state of plug-in `plugin_number` has changed.
// Otherwise it lists at least every slot whose entity was added, removed or reparented. Some may be
// past kith_slot_count.
bool kith_rolled_back_slots(const kith_sim *sim, int plugin_number, const uint32_t **slots,
                            int *count);

// None unless the slot holds a live node entity.
kith_entity kith_node_entity_in_slot(const kith_sim *sim, uint32_t slot_number);

// Insertion order, with the despawned in it for a while. Positions hold until a spawn or a step.
// kith_entity_at_position gives none outside the order.
int kith_order_position(const kith_sim *sim, kith_entity entity);
kith_entity kith_entity_at_position(const kith_sim *sim, int position);

int kith_node_entity_count(const kith_sim *sim);

// In insertion order. `visit` must not spawn or despawn.
void kith_each_node_entity(const kith_sim *sim, void (*visit)(void *user, kith_entity entity),
                           void *user);

// Archetypes

typedef struct kith_archetype_summary {
    int number; // from zero, in the order in which they were made
    const kith_entry *entry;
    const kith_composition *composition;
    bool whole_class; // its fields begin with all of its class's
} kith_archetype_summary;

kith_archetype_summary kith_summarize_archetype(const kith_archetype *archetype);

// Null past the last.
const kith_archetype *kith_archetype_at(const kith_sim *sim, int number);

// Visits its entities in no set order. Stops, with false, when `visit` does.
bool kith_each_in_archetype(const kith_sim *sim, const kith_archetype *archetype,
                            bool (*visit)(void *user, kith_entity entity), void *user);

// Finds or makes the archetype for a class with these behaviors. Reports at `origin`.
kith_status kith_require_archetype(kith_sim *sim, const kith_entry *entry,
                                   const kith_behavior *const *behaviors, int behavior_count,
                                   const kith_origin *origin, kith_archetype **archetype);

// Pages. An archetype's entities lie in pages of rows, so that what is derived from many of them
// can be renewed only where they have changed. Which row an entity has is not state.

enum { KITH_ROWS_IN_PAGE = 128 };

// Some rows have no entity.
int kith_row_count(const kith_sim *sim, const kith_archetype *archetype);

// A change stamp. It equals an earlier one only if the page has the same entities in the same rows,
// with the same `enabled` and the same values in these fields. A despawn does not change a field
// that refers to the entity. Zero, which promises nothing, if one of the fields is computed.
uint64_t kith_page_stamp(kith_sim *sim, const kith_archetype *archetype, int page,
                         const int *fields, int field_count);

// None if the row has no entity.
kith_entity kith_entity_in_row(const kith_sim *sim, const kith_archetype *archetype, int row);

// A page of a field's stored values, `*stride` bytes apart. That is zero if all rows share one.
const void *kith_read_page(const kith_sim *sim, const kith_archetype *archetype, int page,
                           int field, size_t *stride);

// A page of a field that holds only numbers, to be written before anything else is called. Null if
// the field is computed.
void *kith_edit_page(kith_sim *sim, const kith_archetype *archetype, int page, int field);

// During a step, the entities from this handle on were spawned in it.
kith_entity kith_first_new_entity(const kith_sim *sim);

// Spawning from data

// Lets entities that are spawned together name each other in any order. A field that names an
// entity which is yet to come holds none until kith_finish_links. Starts zeroed.
typedef struct kith_links {
    kith_arena *arena;
    struct kith_link *first, *last;
    // May be null. Resolves a name that is not an ID, for a field of `from`. It may leave `*entity`
    // none.
    kith_status (*find)(void *user, kith_entity from, const kith_path *path, const char *name,
                        const kith_origin *origin, kith_entity *entity);
    void *user;
    bool names_only; // never treat a name as an ID
} kith_links;

// Writes the deferred fields, unless `status`, from the spawns, is a failure, and frees the links.
// Returns the first failure.
kith_status kith_finish_links(kith_sim *sim, kith_links *links, kith_status status);

// As kith_spawn_with_id, for a class that has been found. `id` and `links` may be null.
kith_status kith_spawn_entry(kith_sim *sim, const kith_entry *entry, const char *id,
                             const kith_value *state, kith_links *links, kith_entity *entity);

// The same with any list of behaviors. The caller has checked that it may change the simulation.
kith_status kith_spawn_in_archetype(kith_sim *sim, kith_archetype *archetype, const char *id,
                                    const kith_value *state, kith_links *links,
                                    kith_entity *entity);

// Warns, once for each place, of members of `undeclared` that look like misspellings.
void kith_warn_of_misspellings(kith_sim *sim, const kith_path *path,
                               const kith_archetype *archetype, const kith_value *undeclared);

// A replica holds copies of a server's entities, and is never stepped. `create` and `destroy` are
// the server's to run, so these two leave them out.
// A null `archetype` is the class's own.
kith_entity kith_spawn_replica(kith_sim *sim, const kith_entry *entry, kith_archetype *archetype,
                               const kith_value *state);
void kith_set_replica_step(kith_sim *sim, int64_t step);
void kith_despawn_replica(kith_sim *sim, kith_entity entity);

// Clears away what a step would have: queued events, holes and garbage.
void kith_compact_replica(kith_sim *sim);

// For undoing a despawn: imports what was exported before it, under the same IDs although they are
// retired, and with the nodes that were adopted.
kith_status kith_revive_entities(kith_sim *sim, const kith_value *exported);

// Restoring

// Checks what needs no game: the format, and that "entities" lists maps with an ID and a name.
kith_status kith_check_snapshot(const kith_value *snapshot, kith_report *report);

// Staged entities are numbered from zero in the snapshot's order, which is also their slots'.
int kith_staged_count(const kith_staging *staging);
const kith_entry *kith_staged_entry(const kith_staging *staging, int number);
kith_id kith_staged_id(const kith_staging *staging, int number);
const void *kith_staged_field(const kith_staging *staging, int number, int field);
void kith_set_staged_pose(kith_staging *staging, int number, kith_pose pose);
kith_status kith_set_staged_node_name(kith_staging *staging, int number, const char *name);
kith_buffer *kith_staged_state(kith_staging *staging, int plugin_number);

// Hashing as an earlier version of the game did

// How a type has changed since; zeroed if it has not. A list has its element's shape.
typedef struct kith_hashed_shape {
    // Of a record: the present number of each member that it had. Of an enum: the number that each
    // present choice had, or -1.
    const int *numbers;
    const struct kith_hashed_shape *members; // a record's, in that order
    int count;
} kith_hashed_shape;

typedef struct kith_hashed_archetype {
    uint64_t names_hash;
    kith_hashed_shape fields;
    bool omitted; // a global that the earlier version lacked
} kith_hashed_archetype;

typedef struct kith_hashed_event {
    const char *name; // null for an event that the earlier version lacked
    kith_hashed_shape data;
} kith_hashed_event;

typedef struct kith_earlier_game {
    const kith_hashed_archetype *archetypes; // by number
    kith_hashed_event (*event)(void *user, const kith_type *type);
    kith_value (*undeclared)(void *user, kith_entity entity); // null for the present ones
    void *user;
    // The latest step's input for each player, by that version's numbers for `actions`.
    const kith_input *input;
    const char *const *actions;
    int action_count;
} kith_earlier_game;

// The kith_hash that the earlier version would give for the present state.
uint64_t kith_hash_as(kith_sim *sim, const kith_earlier_game *earlier);

// Stepping for a session, a replay or a sync test

typedef struct kith_step_options {
    // Taken in place of what the game has set, which is left alone. Later players do nothing.
    const kith_input *input;
    int player_count;
    uint32_t present; // a bit for each player
    // Effects do not play. If there is a `divert` it receives them, with the sender as it was
    // emitted.
    bool muted;
    kith_subscriber_fn *divert;
    void *user;
    // The step may be rolled back, so it must not change the level, which drops the checkpoints. If
    // it would have, `held` is set, and the step must be run again once it is certain.
    bool provisional, held;
} kith_step_options;

kith_status kith_step_with(kith_sim *sim, kith_step_options *options);

// The session that steps the simulation, or null.
kith_session *kith_session_of(const kith_sim *sim);

// Whether kith_session_visit can reach `step`.
bool kith_session_holds(const kith_session *session, int64_t step);

// Points `step->input` at what a confirmed step ran with, and sets its players. False if the
// session no longer has that.
bool kith_session_recall(const kith_session *session, int64_t step_count, kith_step_options *step);

// For a plug-in that is about to drop the checkpoints as a step ends. True if the step is
// provisional, in which case it must keep them.
bool kith_hold_transition(kith_sim *sim);

// Empties every checkpoint, for when what they refer to outside the state has changed.
void kith_drop_checkpoints(kith_sim *sim);

// The states of the last `length` step counts. Empty when zeroed.
typedef struct kith_checkpoint_ring {
    kith_sim *sim;
    kith_checkpoint **checkpoints;
    int length;
} kith_checkpoint_ring;

// Reports to the simulation, and leaves the ring empty, if it fails.
kith_status kith_ring_init(kith_checkpoint_ring *ring, kith_sim *sim, int length);
void kith_ring_free(kith_checkpoint_ring *ring);

// Keeps the present state, in place of the one `length` steps before it.
kith_status kith_ring_take(kith_checkpoint_ring *ring);

// The checkpoint of step count `step`. Null if it was never taken, or is replaced or dropped.
kith_checkpoint *kith_ring_find(const kith_checkpoint_ring *ring, int64_t step);

// Fails, changing nothing, if the ring does not have the step.
kith_status kith_ring_rollback(const kith_checkpoint_ring *ring, int64_t step);

#endif
