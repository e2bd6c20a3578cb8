// Running out of memory on a server or its client. It may end the connection, but a client that
// stays must come to show what the server has.
#include "net/rig.h"
#include "refusal.h"

#include <kith/save.h>
#include <kith/scene.h>

typedef struct stage {
    rig test;
    kith_entity thing, raft, glider;
    kith_arena *arena;
    refusal plan;
} stage;

static void tick(rig *test)
{
    guest *viewer = test->guests;
    test->now += 1.0 / RATE;
    kith_client_input(viewer->client, &viewer->input);
    assert_int_equal(kith_server_receive(test->server, test->now), KITH_OK);
    kith_step(test->sim);
    kith_server_send(test->server);
    assert_int_equal(kith_client_update(viewer->client, test->now), KITH_OK);
    if (has_refused()) end_refusing();
}

// Any of these may fail, and the client must then show the server's state all the same.
static void change(stage *self, int number)
{
    kith_sim *sim = self->test.sim;
    const void *bytes;
    size_t size;
    kith_event said = {&Say_type, .data = &(Say){"hello", self->thing}};
    if (number == 0) kith_set(sim, self->thing, "label", kith_value_string("new"));
    if (number == 0) kith_server_tell_all(self->test.server, &said);
    if (number == 0) kith_client_request(self->test.guests[0].client, &Say_type, NULL);
    if (number == 1) kith_attach(sim, self->thing, &Burning_behavior);
    if (number == 2) kith_set_parent(sim, self->glider, self->raft);
    if (number == 3 &&
        kith_save_memory(sim, KITH_SAVE_BINARY, self->arena, &bytes, &size) == KITH_OK)
        kith_load_memory(sim, bytes, size);
}

static void assert_shown(const stage *self, const char *id, const char *field)
{
    const guest *viewer = self->test.guests;
    kith_value real, shown;
    if (kith_get(self->test.sim, kith_find(self->test.sim, id), field, &real) != KITH_OK) return;
    if (kith_get(viewer->replica, kith_client_find(viewer->client, id), field, &shown) != KITH_OK ||
        real.kind != shown.kind || (*field != 'p' && !kith_value_equal(&real, &shown)))
        fail_msg("after allocation %ld, the client has %s of %s wrong: %s", self->plan.nth, field,
                 id, field_problems.text);
}

static void serve(stage *self)
{
    rig *test = &self->test;
    guest *viewer = test->guests;
    if (!(test->server = kith_server_create(test->sim, &test->def))) return;
    kith_client_def def = guest_def(test);
    def.user = viewer;
    if (!(viewer->client = kith_client_create(viewer->replica, &def))) return;
    for (int i = 0; i < 20; i++) {
        change(self, i - 8);
        tick(test);
    }
    // A player whose own spawn has failed has nowhere to see from.
    if (kith_client_info_of(viewer->client).parting || !test->joined.entity) {
        assert_true(has_refused());
        return;
    }
    assert_true(kith_client_info_of(viewer->client).joined);
    assert_shown(self, "field-1", "label");
    assert_shown(self, "field-1", "gear");
    assert_shown(self, "field-1", "heat");
    assert_shown(self, "field-3", "parentID");
}

static void attempt(void *user, refusal plan)
{
    (void)user;
    static stage self;
    rig *test = &self.test;
    prepare_rig(test);
    test->def.max_players = 2;
    self.plan = plan;
    self.arena = kith_arena_create(NULL);
    self.thing = Thing_spawn(test->sim, (ThingInit){KITH_WITH(gear, {&(Gear){"axe", 2}, 1})});
    self.raft = Limb_spawn(test->sim, (LimbInit){0});
    self.glider = Glider_spawn(test->sim, (GliderInit){0});
    kith_allocator allocator = counting_allocator(&test->memory);
    test->guests[test->guest_count++] = (guest){.replica = make_field(&allocator), .input = {1}};
    begin_refusing(plan);
    serve(&self);
    end_refusing();
    kith_arena_destroy(self.arena);
    close_rig(test);
}

TEST(a_server_and_its_client)
{
    long count = refuse_each_allocation(attempt, NULL);
    print_message("refused each of %ld allocations\n", count);
    assert_true(count > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_server_and_its_client)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
