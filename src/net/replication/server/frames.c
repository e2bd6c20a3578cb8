// A node's pose is relative to its parent, which is an entity or a node of the level. A client that
// lacks the parent is sent the world pose.
#include "net/replication/server/server.h"

#include "core/reflect/cell.h"

kith_frame kith_frame_of(const kith_server *server, const kith_connection *connection,
                         const kith_candidate *candidate)
{
    const kith_field_set *form = candidate->form;
    if (!form->sends_position && !form->sends_parent) return (kith_frame){0};
    kith_entity parent = kith_stored_parent(server->sim, candidate->entity);
    bool has_parent = parent != KITH_NONE && kith_find_candidate(server, parent);
    // A copy that adopts its node has that node's parent. A client of release 0.1 cannot be told of
    // a change of frame.
    bool local = has_parent || !form->sends_position || connection->caller->version == 1 ||
                 (form->sends_node_name && *kith_stored_node_name(server->sim, candidate->entity));
    return (kith_frame){has_parent && form->sends_parent ? parent : KITH_NONE, !local};
}

const void *kith_tracked_field(const kith_server *server, const kith_tracked *tracked, int field,
                               kith_pose *pose)
{
    int number = tracked->form->fields[field].number;
    bool placed = number == KITH_FIELD_POSITION || number == KITH_FIELD_ROTATION;
    if (tracked->in_world && placed && kith_world_pose(server->sim, tracked->entity, pose))
        return number == KITH_FIELD_POSITION ? (const void *)&pose->position : &pose->rotation;
    return kith_read_sent(server->sim, tracked->entity, tracked->form, field);
}

// Whether a client's copy of `parent` keeps a default in place of what the server has.
static bool misses(const kith_server *server, const kith_candidate *parent, bool sent, int field)
{
    const kith_entry *entry = parent->form->entry;
    bool adopts =
        parent->form->sends_node_name && *kith_stored_node_name(server->sim, parent->entity);
    return !sent && !adopts &&
           !kith_cell_equal(entry->composition.fields[field].type, entry->defaults[field],
                            kith_stored_field(server->sim, parent->entity, field));
}

// Why the client would show the node in the wrong place, or null.
static const char *placement_problem(const kith_server *server, const kith_connection *connection,
                                     const kith_field_set *form, kith_entity parent)
{
    const kith_candidate *seen = kith_find_candidate(server, parent);
    if (!seen) {
        // A parent whose shape has been offered will arrive soon.
        const kith_sent_class *shape = kith_interest_in(server, parent)->sent_class;
        bool late = shape && connection->caller->version > 1 &&
                    connection->shapes.items[shape->forms[0].class_number] == KITH_SHAPE_OFFERED;
        return late ? NULL : "that parent is not replicated to them";
    }
    if (!form->sends_parent) return "its parentID is not marked `replicated`";
    if (misses(server, seen, seen->form->sends_position, KITH_FIELD_POSITION))
        return "that parent's position is not marked `replicated`";
    if (misses(server, seen, seen->form->sends_rotation, KITH_FIELD_ROTATION))
        return "that parent's rotation is not marked `replicated`";
    return NULL;
}

void kith_check_frame(kith_server *server, const kith_connection *connection, const kith_seen *seen)
{
    kith_sim *sim = server->sim;
    const kith_field_set *form = seen->tracked->form;
    if (!form->sends_position || seen->tracked->in_world) return;
    kith_entity parent = kith_stored_parent(sim, seen->entity);
    const char *flaw =
        parent != KITH_NONE ? placement_problem(server, connection, form, parent) : NULL;
    if (flaw && kith_first_warning(sim, kith_hash_text("parent", form->shape->fingerprint)))
        kith_warn(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, NULL,
                  "%s %s: its place is relative to %s %s, but %s, so clients show it elsewhere",
                  form->entry->key, seen->tracked->id.text, kith_entity_name(sim, parent),
                  kith_entity_id(sim, parent).text, flaw);
}
