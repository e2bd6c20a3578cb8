// The server offers each shape before it uses it. It uses a shape from a level's definitions, or
// with attached behaviors, only once the client has answered that it has the same.
#include "net/replication/client/client.h"

#include <math.h>

enum { MAX_OFFERS = 2 * KITH_MAX_CLASSES };

static const kith_offer *find_offer(const kith_client *client, int number)
{
    for (int i = 0; i < client->offers.count; i++)
        if (client->offers.items[i].number == number) return &client->offers.items[i];
    return NULL;
}

const kith_sent_class *kith_offered_shape(const kith_client *client, int number)
{
    if (client->line.def.version == 1)
        return number < client->plan.classes.count ? client->plan.classes.items[number] : NULL;
    const kith_offer *offer = find_offer(client, number);
    return offer ? offer->shape : NULL;
}

static void warn(kith_client *client, const char *name, const char *problem)
{
    kith_warn(kith_sim_report(client->sim), KITH_ERROR_UNKNOWN, NULL,
              "the server has %s in view, which cannot be replicated: %s", name, problem);
}

// Returns the name that the replica lacks, or null.
static const char *look_up(kith_client *client, kith_offer *offer)
{
    const kith_registry *registry = kith_registry_of(client->sim);
    const kith_entry *entry = kith_find_entry(registry, offer->names[0]);
    if (!entry) return offer->names[0];
    const kith_behavior *attached[KITH_MAX_BEHAVIORS];
    for (int i = 0; i < offer->attached_count; i++)
        if (!(attached[i] = kith_find_behavior(registry, offer->names[i + 1])))
            return offer->names[i + 1];
    const kith_sent_class *shape = NULL;
    if (kith_require_shape(client->sim, &client->plan, entry, attached, offer->attached_count,
                           &shape) == KITH_ERROR_MEMORY)
        kith_client_ran_out(client);
    offer->differs = !shape || shape->fingerprint != offer->fingerprint;
    if (offer->differs)
        warn(client, offer->names[0], "its marked fields are not the same here");
    else
        offer->shape = shape;
    return NULL;
}

void kith_review_offers(kith_client *client)
{
    for (int i = 0; i < client->offers.count; i++) {
        kith_offer *offer = &client->offers.items[i];
        if (offer->shape || offer->differs) continue;
        const char *lacking = look_up(client, offer);
        if (lacking && client->line.now > offer->offered_at + KITH_GRACE_SECONDS) {
            warn(client, lacking, "it is not registered here");
            offer->offered_at = INFINITY;
        }
        if (!offer->shape) continue;
        kith_buffer *out = kith_begin_message(&client->line.message, KITH_MESSAGE_KNOWN);
        kith_write_varint(out, (uint64_t)offer->number);
        kith_dialer_send(&client->line, KITH_RELIABLE);
    }
}

void kith_take_offer(kith_client *client, kith_reader *in)
{
    int heading = kith_read_below(in, 2 * MAX_OFFERS);
    kith_offer offer = {.number = heading >> 1, .offered_at = client->line.now};
    offer.fingerprint = kith_read_fixed(in, 8);
    offer.attached_count = kith_read_below(in, KITH_MAX_BEHAVIORS + 1);
    in->failed = in->failed || find_offer(client, offer.number);
    if (in->failed) return;
    offer.names = KITH_NEW(client->plan.arena, const char *, offer.attached_count + 1);
    bool whole = offer.names != NULL;
    for (int i = 0; whole && i <= offer.attached_count; i++) {
        char name[KITH_MESSAGE_SIZE] = "";
        kith_read_string(in, name, sizeof name);
        whole = (offer.names[i] = kith_arena_string(client->plan.arena, name)) != NULL;
    }
    // A compiled class is used at once, and needs no answer.
    if (whole && !in->failed && (heading & 1)) in->failed = look_up(client, &offer) || !offer.shape;
    if (!whole || (!in->failed && !KITH_PUSH(client->allocator, &client->offers, offer)))
        kith_client_ran_out(client);
}
