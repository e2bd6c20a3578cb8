#include "raw_client.h"

#include "net/replication/plan.h"

static ENetEvent await_event(raw_client *raw)
{
    ENetEvent event = {0};
    for (int i = 0; i < 100 && enet_host_service(raw->host, &event, 0) <= 0; i++)
        run_ticks(raw->test, 1);
    assert_int_not_equal(event.type, ENET_EVENT_TYPE_NONE);
    return event;
}

void join_raw(rig *test, raw_client *raw)
{
    const kith_allocator *allocator = kith_sim_allocator(test->sim);
    *raw = (raw_client){.test = test,
                        .message.allocator = allocator,
                        .sealed.allocator = allocator,
                        .opened.allocator = allocator};
    ENetAddress address;
    assert_int_equal(kith_find_address(NULL, kith_server_port(test->server), &address, NULL),
                     KITH_OK);
    assert_int_equal(kith_open_host(NULL, 1, KITH_MAX_BACKLOG, &raw->host, NULL), KITH_OK);
    raw->peer = enet_host_connect(raw->host, &address, KITH_CHANNELS, KITH_WIRE_VERSION);
    assert_int_equal(await_event(raw).type, ENET_EVENT_TYPE_CONNECT);
    kith_tune_peer(raw->peer, 10);

    kith_key_pair keys = fresh_keys(), ephemeral;
    kith_key server = test->def.keys.public_key;
    uint8_t hello[KITH_HELLO_SIZE];
    assert_true(kith_make_hello(&keys, server, &ephemeral, hello));
    kith_send_packet(raw->peer, KITH_RELIABLE,
                     enet_packet_create(hello, sizeof hello, ENET_PACKET_FLAG_RELIABLE));
    ENetPacket *answer = await_event(raw).packet;
    assert_non_null(answer);
    assert_true(kith_accept_answer(&keys, &ephemeral, server, answer->data, &raw->cipher));
    enet_packet_destroy(answer);

    kith_plan plan;
    assert_int_equal(kith_make_plan(test->sim, &test->def.protocol, &plan), KITH_OK);
    kith_write_varint(&raw->message, KITH_MESSAGE_JOIN);
    kith_write_fixed(&raw->message, plan.fingerprints[KITH_WIRE_VERSION], 8);
    kith_write_string(&raw->message, "");
    kith_free_plan(&plan);
    send_raw(raw, KITH_RELIABLE, 1);
    run_raw(raw, 2);
    raw->info = test->joined;
    assert_memory_equal(&raw->info.key, &keys.public_key, sizeof(kith_key));
}

void close_raw(raw_client *raw)
{
    enet_host_destroy(raw->host);
    kith_buffer_free(&raw->message);
    kith_buffer_free(&raw->sealed);
    kith_buffer_free(&raw->opened);
}

static void keep(raw_client *raw, kith_channel channel, ENetPacket *packet)
{
    size_t size = packet->dataLength;
    kith_buffer_append(&raw->sealed, packet->data, size);
    const uint8_t *message = kith_unseal(&raw->cipher, channel, packet->data, &size);
    assert_non_null(message);
    kith_buffer_append(&raw->opened, message, size);
    if (channel == KITH_UNRELIABLE) raw->last_snapshot_size = size;
    enet_packet_destroy(packet);
}

void run_raw(raw_client *raw, int ticks)
{
    for (; ticks > 0; ticks--) {
        run_ticks(raw->test, 1);
        for (ENetEvent event; enet_host_service(raw->host, &event, 0) > 0;)
            if (event.packet) keep(raw, (kith_channel)event.channelID, event.packet);
    }
}

void send_raw(raw_client *raw, kith_channel channel, int times)
{
    ENetPacket *packet = kith_seal_packet(&raw->cipher, channel, &raw->message);
    for (; times > 1; times--)
        kith_send_packet(raw->peer, channel,
                         enet_packet_create(packet->data, packet->dataLength, packet->flags));
    kith_send_packet(raw->peer, channel, packet);
    enet_host_flush(raw->host);
    kith_buffer_clear(&raw->message);
}

void write_walk(raw_client *raw, int newest, int count)
{
    kith_write_varint(&raw->message, 0);
    kith_write_varint(&raw->message, 0);
    kith_write_varint(&raw->message, (uint64_t)newest);
    kith_write_varint(&raw->message, (uint64_t)count);
    for (; count > 0; count--) {
        kith_write_varint(&raw->message, 4);
        kith_write_fixed(&raw->message, 0x3f800000, 4); // 1.0
    }
}

bool holds_text(const kith_buffer *bytes, const char *text)
{
    size_t size = strlen(text);
    for (size_t i = 0; i + size <= bytes->size; i++)
        if (memcmp(bytes->data + i, text, size) == 0) return true;
    return false;
}
