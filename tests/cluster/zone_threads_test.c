// Zones in this process, on one NATS server: listing, events, tickets, imports and bad input.
#include "common/protocol.h"
#include "herald.kith.h"
#include "rig.h"

#include <kith/copy.h>
#include <kith/document.h>

#define ODD_NAME "Fen. * > \xc3\xa9"

typedef struct node {
    kith_cluster *cluster;
    kith_claim claim;
    char data[2048], reason[128], heard[256];
    kith_ticket ticket;
    int answers, events;
} node;

static local_nats nats;

static void on_claim(void *user, const kith_claim *claim)
{
    node *self = user;
    self->claim = *claim;
    snprintf(self->data, sizeof self->data, "%s", claim->data ? (const char *)claim->data : "");
    snprintf(self->reason, sizeof self->reason, "%s", claim->reason);
    self->answers++;
}

static void on_hand_off(void *user, kith_key key, const kith_zone_info *zone,
                        const kith_ticket *ticket)
{
    (void)key;
    node *self = user;
    self->claim.zone = *zone;
    self->ticket = *ticket;
}

static void on_event(void *user, const char *from_zone, const kith_type *type, const void *data)
{
    node *self = user;
    const Proclamation *event = data;
    size_t length = strlen(self->heard);
    assert_ptr_equal(type, &Proclamation_type);
    snprintf(self->heard + length, sizeof self->heard - length, "%s:%s:%d;", from_zone, event->text,
             event->toll);
    self->events++;
}

static kith_cluster_def def_for(node *self, const char *world, const char *zone)
{
    static const kith_type *const events[] = {&Proclamation_type};
    kith_cluster_def def = kith_default_cluster_def();
    def.url = nats.url;
    def.world = world;
    def.zone = zone;
    def.port = 4000 + (int)strlen(zone);
    def.key = player_key(def.port);
    def.lease_seconds = def.ticket_seconds = def.abandon_seconds = 2 * PATIENCE;
    def.events = events;
    def.event_count = 1;
    def.on_claim = on_claim;
    def.on_hand_off = on_hand_off;
    def.on_event = on_event;
    def.user = self;
    return def;
}

#define AWAIT(self, condition)                                                                     \
    for (double since = seconds_now(); kith_cluster_update((self)->cluster), !(condition);)        \
    wait_a_little(since)

static void open_node(node *self, kith_cluster_def def, kith_cluster_state state)
{
    *self = (node){.cluster = kith_cluster_create(&def, NULL)};
    assert_non_null(self->cluster);
    AWAIT(self, kith_cluster_info_of(self->cluster).state == state);
}

// The first then knows of the second. The leases are too long for the second to hear of the first.
static void open_pair(node *first, kith_cluster_def def, node *second, const char *zone)
{
    open_node(first, def, KITH_CLUSTER_ACTIVE);
    open_node(second, def_for(second, def.world, zone), KITH_CLUSTER_ACTIVE);
    AWAIT(first, kith_cluster_zones(first->cluster, NULL, 0) == 2);
}

static kith_claim_outcome claim(node *self, int player, const char *ticket)
{
    int answers = self->answers;
    assert_ok(kith_cluster_last_error(self->cluster),
              kith_cluster_claim(self->cluster, player_key(player), ticket));
    AWAIT(self, self->answers > answers);
    return self->claim.outcome;
}

static kith_ticket hand_off(node *self, int player, const char *zone, const char *text)
{
    assert_int_equal(claim(self, player, NULL), KITH_CLAIM_GRANTED);
    assert_ok(kith_cluster_last_error(self->cluster),
              kith_cluster_hand_off(self->cluster, player_key(player), zone, text, strlen(text)));
    assert_int_equal(kith_cluster_save(self->cluster, player_key(player), "x", 1),
                     KITH_ERROR_MISSING);
    AWAIT(self, kith_cluster_saved(self->cluster, player_key(player)));
    return self->ticket;
}

static void close_node(node *self)
{
    assert_true(kith_cluster_close(self->cluster, PATIENCE));
}

TEST(zones_are_listed_and_send_events_whatever_their_names)
{
    node star, odd;
    kith_zone_info zones[2];
    const kith_key odd_key = player_key(4011);
    open_pair(&star, def_for(&star, "events", ">"), &odd, ODD_NAME);
    assert_int_equal(kith_cluster_zones(star.cluster, zones, 2), 2);
    assert_string_equal(zones[0].name, ">");
    assert_string_equal(zones[1].name, ODD_NAME);
    assert_string_equal(zones[1].address, "127.0.0.1");
    assert_int_equal(zones[1].port, 4011);
    assert_memory_equal(&zones[1].key, &odd_key, sizeof odd_key);

    kith_cluster_send(star.cluster, ODD_NAME, &Proclamation_type, &(Proclamation){"one", 1});
    AWAIT(&odd, odd.events == 1);
    kith_cluster_send(odd.cluster, NULL, &Proclamation_type, NULL);
    AWAIT(&odd, odd.events == 2);
    AWAIT(&star, star.events >= 1);
    assert_string_equal(odd.heard, ">:one:1;" ODD_NAME "::3;");
    assert_string_equal(star.heard, ODD_NAME "::3;");
    assert_int_equal(kith_cluster_send(star.cluster, NULL, &Rumour_type, NULL), KITH_ERROR_UNKNOWN);

    natsConnection *connection;
    jsCtx_Destroy(open_jetstream(&nats, &connection));
    natsConnection_PublishString(connection, "kith.events.all.zones", "{\"format\": 1, \"type\":");
    natsConnection_PublishString(connection, "kith.events.all.zones",
                                 "{\"format\": 1, \"type\": \"Rumour\", \"data\": {}}");
    AWAIT(&star, kith_cluster_info_of(star.cluster).events_refused == 2);
    natsConnection_Destroy(connection);

    close_node(&odd);
    AWAIT(&star, kith_cluster_zones(star.cluster, NULL, 0) == 1);
    close_node(&star);
}

TEST(a_ticket_works_once_for_its_key_in_its_zone)
{
    node here, there;
    open_pair(&here, def_for(&here, "tickets", "here"), &there, ODD_NAME);
    kith_ticket first = hand_off(&here, 1, ODD_NAME, "sword");
    kith_ticket second = hand_off(&here, 2, ODD_NAME, "shield");
    assert_int_equal(here.claim.zone.port, 4011);
    assert_int_equal(claim(&there, 2, first.text), KITH_CLAIM_BAD_TICKET);
    assert_int_equal(claim(&there, 3, first.text), KITH_CLAIM_BAD_TICKET);
    assert_int_equal(claim(&there, 1, ""), KITH_CLAIM_BAD_TICKET);
    assert_int_equal(claim(&here, 1, first.text), KITH_CLAIM_BAD_TICKET);
    assert_int_equal(claim(&here, 1, NULL), KITH_CLAIM_ELSEWHERE);
    assert_string_equal(here.claim.zone.name, ODD_NAME);

    assert_int_equal(claim(&there, 1, first.text), KITH_CLAIM_GRANTED);
    assert_string_equal(there.data, "sword");
    assert_int_equal(kith_cluster_claim(there.cluster, player_key(1), NULL), KITH_ERROR_DUPLICATE);
    assert_int_equal(kith_cluster_release(there.cluster, player_key(1), NULL, 0), KITH_OK);
    assert_int_equal(claim(&there, 1, first.text), KITH_CLAIM_BAD_TICKET);
    assert_int_equal(claim(&there, 2, second.text), KITH_CLAIM_GRANTED);
    assert_string_equal(there.data, "shield");

    assert_int_equal(kith_cluster_hand_off(there.cluster, player_key(2), "nowhere", "", 0),
                     KITH_ERROR_UNKNOWN);
    assert_int_equal(kith_cluster_info_of(there.cluster).characters, 1);
    close_node(&here);
    close_node(&there);
}

TEST(exported_entities_pass_from_one_simulation_to_another)
{
    node here, there;
    kith_sim *from = make_simulation(1, NULL, NULL), *to = make_simulation(2, NULL, NULL);
    kith_arena *arena = kith_arena_create(NULL);
    const StackList coins = {&(Stack){"coin", 7}, 1};
    kith_entity bag = LootBag_spawn(from, (LootBagInit){KITH_WITH(contents, coins)});
    kith_value value;
    assert_int_equal(kith_export_entities(from, &bag, 1, arena, &value), KITH_OK);
    open_pair(&here, def_for(&here, "entities", "here"), &there, "there");
    kith_ticket ticket =
        hand_off(&here, 1, "there", kith_format_json(arena, &value, KITH_JSON_ONE_LINE));

    assert_int_equal(claim(&there, 1, ticket.text), KITH_CLAIM_GRANTED);
    assert_int_equal(kith_parse_json(arena, "bag", there.data, there.claim.size, &value, NULL),
                     KITH_OK);
    assert_int_equal(kith_import_entities(to, &value, NULL, &bag, 1, NULL), KITH_OK);
    LootBagView copy;
    assert_true(LootBag_of(to, bag, &copy));
    assert_int_equal(LootBag_contents(copy).items[0].count, 7);
    close_node(&here);
    close_node(&there);
    kith_arena_destroy(arena);
    kith_sim_destroy(from);
    kith_sim_destroy(to);
}

TEST(an_expired_ticket_is_refused_and_the_player_logs_in_instead)
{
    node here, there;
    kith_cluster_def def = def_for(&here, "expiry", "here");
    def.ticket_seconds = 0.1;
    open_pair(&here, def, &there, "there");
    kith_ticket ticket = hand_off(&here, 1, "there", "sword");
    sleep_until(seconds_now() + 0.11);
    assert_int_equal(claim(&there, 1, ticket.text), KITH_CLAIM_BAD_TICKET);
    assert_contains(there.reason, "expired");
    assert_int_equal(claim(&there, 1, NULL), KITH_CLAIM_GRANTED);
    assert_string_equal(there.data, "sword");
    close_node(&here);
    close_node(&there);
}

TEST(a_standby_takes_a_zone_that_is_given_up_and_reports_its_load)
{
    node first, second;
    kith_zone_info zone = {0};
    open_node(&first, def_for(&first, "standby", "keep"), KITH_CLUSTER_ACTIVE);
    kith_cluster_def def = def_for(&second, "standby", "keep");
    def.lease_seconds = 1;
    open_node(&second, def, KITH_CLUSTER_STANDBY);
    assert_int_equal(kith_cluster_claim(second.cluster, player_key(1), NULL), KITH_ERROR_IO);
    assert_int_equal(claim(&first, 1, NULL), KITH_CLAIM_GRANTED);
    kith_cluster_save(first.cluster, player_key(1), "last", 4);
    close_node(&first);
    AWAIT(&second, kith_cluster_claim(second.cluster, player_key(1), NULL) == KITH_OK);
    AWAIT(&second, kith_cluster_zones(second.cluster, &zone, 1) == 1 && zone.load == 1);
    assert_string_equal(second.data, "last");
    close_node(&second);
}

// Stores a file of headers, an empty line and a body, as a player's character.
static void store_raw(const char *world, int player, char *text)
{
    natsConnection *connection;
    jsCtx *jetstream = open_jetstream(&nats, &connection);
    char subject[128], *body = strstr(text, "\n\n");
    natsMsg *message;
    snprintf(subject, sizeof subject, "$KV.%s.character.%s", world,
             kith_format_key(player_key(player)).text);
    assert_non_null(body);
    natsMsg_Create(&message, subject, NULL, body + 2, (int)strlen(body + 2));
    *body = 0;
    for (char *name = strtok(text, ":"); name; name = strtok(NULL, ":"))
        natsMsgHeader_Set(message, name, strtok(NULL, " \n"));
    assert_int_equal(js_PublishMsg(NULL, jetstream, message, NULL, NULL), NATS_OK);
    natsMsg_Destroy(message);
    jsCtx_Destroy(jetstream);
    natsConnection_Destroy(connection);
}

TEST(a_character_of_format_1_opens_and_a_later_one_is_left_alone)
{
    node self;
    open_node(&self, def_for(&self, "formats", ODD_NAME), KITH_CLUSTER_ACTIVE);
    char *sample =
        read_whole_file(SOURCE_DIR "/tests/samples/format-1.cluster-character.txt", NULL);
    store_raw("formats", 1, sample);
    free(sample);
    store_raw("formats", 2, (char[]){"Kith-Format: 2\nKith-Holding: free\nKith-Zone: a\n\nnew"});
    assert_int_equal(claim(&self, 1, NULL), KITH_CLAIM_GRANTED);
    assert_string_equal(self.data, "{\"coins\": 31}\n");
    assert_int_equal(claim(&self, 2, NULL), KITH_CLAIM_UNAVAILABLE);
    assert_contains(self.reason, "later format");

    for (int player = 1; player <= 3; player++)
        kith_cluster_import(self.cluster, player_key(player), ODD_NAME, "imported", 8);
    AWAIT(&self, kith_cluster_info_of(self.cluster).pending == 0);
    assert_int_equal(kith_cluster_info_of(self.cluster).imported, 1);
    assert_int_equal(claim(&self, 3, NULL), KITH_CLAIM_GRANTED);
    assert_string_equal(self.data, "imported");
    close_node(&self);
}

TEST(a_character_at_rest_leaves_a_silent_zone_sooner_than_one_that_was_held)
{
    node self;
    kith_cluster_def def = def_for(&self, "silence", "here");
    def.lease_seconds = 0.3;
    open_node(&self, def, KITH_CLUSTER_ACTIVE);
    store_raw("silence", 1, (char[]){"Kith-Format: 1\nKith-Holding: free\nKith-Zone: gone\n\na"});
    store_raw("silence", 2, (char[]){"Kith-Format: 1\nKith-Holding: held\nKith-Zone: gone\n\nb"});
    AWAIT(&self, *self.data || (kith_cluster_claim(self.cluster, player_key(1), NULL), false));
    assert_string_equal(self.data, "a");
    AWAIT(&self, kith_cluster_claim(self.cluster, player_key(2), NULL) == KITH_OK);
    AWAIT(&self, kith_cluster_saved(self.cluster, player_key(2)));
    assert_contains(self.reason, "not running");
    close_node(&self);

    def.abandon_seconds = def.lease_seconds;
    open_node(&self, def, KITH_CLUSTER_ACTIVE);
    AWAIT(&self, *self.data || (kith_cluster_claim(self.cluster, player_key(2), NULL), false));
    assert_string_equal(self.data, "b");
    close_node(&self);
}

TEST(a_wrong_def_is_refused_by_name)
{
    kith_report report = {0};
    kith_cluster_def defs[6];
    for (int i = 0; i < COUNT_OF(defs); i++) defs[i] = def_for(NULL, "kith", "here");
    defs[0].url = " , ";
    defs[1].world = "a.b";
    defs[2].zone = "\xff";
    defs[3].lease_seconds = 0;
    defs[4].ca_file = "no-such.pem";
    defs[5].credentials_file = "no-such.creds";
    const char *const parts[] = {"url",           "world",       "name",
                                 "lease_seconds", "no-such.pem", "no-such.creds"};
    for (int i = 0; i < COUNT_OF(defs); i++) {
        assert_null(kith_cluster_create(&defs[i], &report));
        assert_contains(report.last_error.message, parts[i]);
    }
}

TEST(running_out_of_memory_loses_nothing_that_was_accepted)
{
    counting_memory memory = {0};
    node self;
    kith_cluster_def def = def_for(&self, "memory", "here");
    def.allocator = counting_allocator(&memory);
    for (long refuse = 1; refuse <= 3; refuse++) {
        memory = (counting_memory){.refuse = refuse};
        assert_null(kith_cluster_create(&def, NULL));
        assert_int_equal(memory.live_blocks, 0);
    }
    memory = (counting_memory){0};
    open_node(&self, def, KITH_CLUSTER_ACTIVE);
    memory.refuse = memory.allocations + 2;
    assert_int_equal(kith_cluster_claim(self.cluster, player_key(1), NULL), KITH_ERROR_MEMORY);
    assert_int_equal(claim(&self, 1, NULL), KITH_CLAIM_GRANTED);
    memory.refuse = memory.allocations + 1;
    assert_int_equal(kith_cluster_release(self.cluster, player_key(1), "a", 1), KITH_ERROR_MEMORY);
    assert_int_equal(kith_cluster_save(self.cluster, player_key(1), "", KITH_MAX_CLUSTER_BYTES + 1),
                     KITH_ERROR_LIMIT);
    assert_int_equal(kith_cluster_release(self.cluster, player_key(1), "a", 1), KITH_OK);
    close_node(&self);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zones_are_listed_and_send_events_whatever_their_names),
        cmocka_unit_test(a_ticket_works_once_for_its_key_in_its_zone),
        cmocka_unit_test(exported_entities_pass_from_one_simulation_to_another),
        cmocka_unit_test(an_expired_ticket_is_refused_and_the_player_logs_in_instead),
        cmocka_unit_test(a_standby_takes_a_zone_that_is_given_up_and_reports_its_load),
        cmocka_unit_test(a_character_of_format_1_opens_and_a_later_one_is_left_alone),
        cmocka_unit_test(a_character_at_rest_leaves_a_silent_zone_sooner_than_one_that_was_held),
        cmocka_unit_test(a_wrong_def_is_refused_by_name),
        cmocka_unit_test(running_out_of_memory_loses_nothing_that_was_accepted),
    };
    open_nats(&nats, 1);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stop_nats(&nats);
    return failed;
}
