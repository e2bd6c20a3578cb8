// The preamble of a batch, which a client needs before the entities: the step, the level, and the
// shapes that are not compiled into both ends. A shape is offered when it first comes into view,
// and is used once the client answers that it has the same.
#include "net/replication/server/server.h"

#include "core/base/text.h"

static void write_step_and_level(kith_server *server, kith_connection *connection)
{
    kith_buffer *out = &server->listener.message;
    int64_t offset = kith_step_count(server->sim) - server->tick;
    if (offset != connection->step_offset) {
        kith_write_varint(out, KITH_ITEM_STEP);
        kith_write_varint(out, (uint64_t)kith_step_count(server->sim));
    }
    connection->step_offset = offset;

    const char *level = kith_level_file(server->sim);
    uint64_t hash = level ? kith_hash_text(level, 0) : 0;
    if (hash != connection->level_hash) {
        kith_write_varint(out, KITH_ITEM_LEVEL);
        kith_write_string(out, level ? level : "");
    }
    connection->level_hash = hash;
}

static void write_shape(kith_buffer *out, const kith_sent_class *shape)
{
    kith_write_varint(out, KITH_ITEM_SHAPE);
    kith_write_varint(out, (uint64_t)shape->forms[0].class_number << 1 | shape->compiled);
    kith_write_fixed(out, shape->fingerprint, 8);
    kith_write_varint(out, (uint64_t)shape->attached_count);
    kith_write_string(out, shape->forms[0].entry->key);
    for (int i = 0; i < shape->attached_count; i++)
        kith_write_string(out, shape->attached[i]->name);
}

static void warn_of_old_client(kith_server *server, const kith_sent_class *shape)
{
    if (kith_first_warning(server->sim, shape->fingerprint))
        kith_warn(kith_sim_report(server->sim), KITH_ERROR_VERSION, NULL,
                  "%s: a client of release 0.1 cannot be sent %s", shape->forms[0].entry->key,
                  shape->attached_count ? "its attached behaviors"
                                        : "a class that was defined after the server started");
}

// Offers the shape if need be, and says whether it can be used now.
static bool offer_shape(kith_server *server, kith_connection *connection,
                        const kith_sent_class *shape)
{
    uint8_t *state = &connection->shapes.items[shape->forms[0].class_number];
    if (KITH_LIKELY(*state != KITH_SHAPE_UNSENT)) return *state == KITH_SHAPE_KNOWN;
    bool old = connection->caller->version == 1;
    if (!old) write_shape(&server->listener.message, shape);
    if (old && !shape->first) warn_of_old_client(server, shape);
    *state = (old ? shape->first : shape->compiled) ? KITH_SHAPE_KNOWN : KITH_SHAPE_OFFERED;
    return *state == KITH_SHAPE_KNOWN;
}

// The fallback while the client does not know a candidate's shape: the shape that it last had, or
// else its plain class. Null to send nothing.
static const kith_field_set *fallback_form(kith_server *server, kith_connection *connection,
                                           const kith_candidate *candidate)
{
    const kith_seen *seen = kith_find_seen(&connection->view, candidate->entity);
    if (seen) return &seen->tracked->form->shape->forms[candidate->form->owned];
    for (int i = 0; i < server->plan.classes.count; i++) {
        const kith_sent_class *plain = server->plan.classes.items[i];
        if (plain->forms[0].entry == candidate->form->entry && plain->attached_count == 0 &&
            offer_shape(server, connection, plain))
            return &plain->forms[candidate->form->owned];
    }
    return NULL;
}

bool kith_write_preamble(kith_server *server, kith_connection *connection)
{
    if (connection->caller->version > 1) write_step_and_level(server, connection);
    while (connection->shapes.count < server->plan.classes.count)
        if (!KITH_PUSH(server->allocator, &connection->shapes, KITH_SHAPE_UNSENT)) return false;
    kith_candidate *candidates = server->interest.candidates.items;
    int kept = 0;
    for (int i = 0; i < server->interest.candidates.count; i++) {
        if (!offer_shape(server, connection, candidates[i].form->shape))
            candidates[i].form = fallback_form(server, connection, &candidates[i]);
        if (candidates[i].form) candidates[kept++] = candidates[i];
    }
    server->interest.candidates.count = kept;
    return true;
}
