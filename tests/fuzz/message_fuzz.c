// Network messages, past the cipher. An input's first byte says which end hears them, and each is
// then a channel, a size and its bytes.
#include "net/raw_client.h"
#include "target.h"

#include "net/replication/client/client.h"

enum { TO_SERVER, TO_CLIENT };

static void put_message(kith_buffer *seed, kith_channel channel, const char *bytes, size_t size)
{
    assert_true(size < 256);
    kith_buffer_append(seed, (const uint8_t[]){(uint8_t)channel, (uint8_t)size}, 2);
    if (size > 0) kith_buffer_append(seed, bytes, size);
}

static void open_field(rig *test)
{
    prepare_rig(test);
    test->def.max_players = 1;
    start_rig(test);
}

// What a server really sends, as an entity comes, changes and goes.
static void record_server(kith_buffer *seed)
{
    rig test;
    raw_client raw;
    open_field(&test);
    join_raw(&test, &raw);
    run_raw(&raw, 5);
    const Gear rope = {"rope", 2};
    kith_value notes =
        KITH_MAP(KITH_KEY("a", KITH_LIST(kith_value_real(0.5), kith_value_string("b"))));
    kith_entity thing =
        Thing_spawn(test.sim, (ThingInit){KITH_WITH(gear, {&rope, 1}), KITH_WITH(notes, notes)});
    kith_entity trunk = Limb_spawn(test.sim, (LimbInit){0});
    Limb_spawn(test.sim, (LimbInit){KITH_WITH(parentID, trunk)});
    for (int tick = 0; tick < 4; tick++) {
        put_at(test.sim, thing, 25.0F * (float)tick);
        kith_server_tell_all(test.server,
                             &(kith_event){.type = &Say_type, .data = &(Say){"hi", thing}});
        kith_buffer_clear(&raw.opened);
        run_raw(&raw, 1);
        size_t batch = raw.opened.size - raw.last_snapshot_size;
        put_message(seed, KITH_RELIABLE, raw.opened.data, batch);
        put_message(seed, KITH_UNRELIABLE, raw.opened.data + batch, raw.last_snapshot_size);
    }
    close_raw(&raw);
    close_rig(&test);
}

void make_seeds(void)
{
    static const char input_and_request[] = "\0"
                                            "\1\x09\1\1\1\1\4\0\0\x80\x3f"
                                            "\0\x08\2\0\2hi\x80\x80\4";
    add_seed(input_and_request, sizeof input_and_request - 1);
    kith_buffer seed = {0};
    kith_buffer_append(&seed, &(char){TO_CLIENT}, 1);
    record_server(&seed);
    add_seed(seed.data, seed.size);
    kith_buffer_free(&seed);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    if (size == 0) return false;
    rig test;
    raw_client raw;
    open_field(&test);
    kith_client *client = bytes[0] % 2 == TO_CLIENT ? add_guest(&test, NULL)->client : NULL;
    if (!client) join_raw(&test, &raw);
    for (size_t at = 1, length; at + 2 <= size; at += 2 + length) {
        kith_channel channel = (kith_channel)(bytes[at] % 2);
        length = bytes[at + 1] < size - at - 2 ? bytes[at + 1] : size - at - 2;
        if (!client) {
            kith_buffer_append(&raw.message, bytes + at + 2, length);
            send_raw(&raw, channel, 1);
            run_raw(&raw, 1);
        } else if (!client->line.parting) {
            kith_reader in = kith_make_reader(bytes + at + 2, length);
            kith_dialer_receive(&client->line, channel, &in);
            kith_client_input(client, NULL);
            kith_client_update(client, test.now += 0.03);
        }
    }
    bool good = client ? !client->line.parting : kith_server_player_count(test.server) == 1;
    if (!client) close_raw(&raw);
    close_rig(&test);
    return good;
}
