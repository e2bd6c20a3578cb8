#include "rig.h"

#include <kith/scene.h>

#include <math.h>
#include <stdio.h>

problem_log field_problems;

static void walk(void *user, const kith_move *move)
{
    if (move->player) ((rig *)user)->steps_ago = move->steps_ago;
    Walker self;
    if (!Walker_edit(move->sim, move->entity, &self)) return;
    float x = fmaxf(-1, fminf(1, ((const Walk *)move->input)->x));
    Walker_set_position_x(self, Walker_position(self).x + x * WALK_SPEED * move->dt);
}

static const kith_type *const messages[] = {&Say_type};
static const kith_protocol protocol = {"field", &Walk_type, walk, messages, 1, messages, 1};

static const char *on_join(void *user, kith_player_info *info, const char *greeting)
{
    rig *test = user;
    if (strcmp(greeting, "rude") == 0) return "mind your manners";
    info->entity = Walker_spawn(test->sim, (WalkerInit){KITH_WITH(purse, 77)});
    test->joined = *info;
    return NULL;
}

static void on_leave(void *user, const kith_player_info *info, kith_parting parting)
{
    rig *test = user;
    test->parting = parting;
    if (info->entity) kith_despawn(test->sim, info->entity);
}

static void on_request(void *user, const kith_player_info *info, const kith_type *type,
                       const void *data)
{
    (void)info;
    (void)type;
    rig *test = user;
    test->requests++;
    test->asked_about = ((const Say *)data)->about;
    snprintf(test->asked, sizeof test->asked, "%s", ((const Say *)data)->text);
}

static void on_enter(void *user, kith_entity entity)
{
    guest *self = user;
    self->entries += Thing_of(self->replica, entity, NULL);
}

static void on_exit_view(void *user, kith_entity entity)
{
    guest *self = user;
    self->exits += Thing_of(self->replica, entity, NULL);
}

static void on_event(void *user, const kith_event *event)
{
    guest *self = user;
    const Say *said = event->data;
    self->events++;
    self->heard_about = said->about;
    self->heard_size = strlen(said->text);
    snprintf(self->heard, sizeof self->heard, "%s", said->text);
}

kith_sim *make_field(const kith_allocator *allocator)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "field";
    def.on_problem = record_problem;
    def.user = &field_problems;
    def.steps_per_second = RATE;
    if (allocator) def.allocator = *allocator;
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_non_null(sim);
    assert_int_equal(kith_add_scene(sim), KITH_OK);
    assert_int_equal(kith_register_schema(kith_sim_registry(sim), &field_schema, NULL), KITH_OK);
    return sim;
}

kith_key_pair fresh_keys(void)
{
    kith_key_pair keys;
    assert_int_equal(kith_make_key_pair(&keys, NULL), KITH_OK);
    return keys;
}

void prepare_rig(rig *test)
{
    *test = (rig){.def = kith_default_server_def(), .now = 1};
    field_problems = (problem_log){0};
    kith_allocator allocator = counting_allocator(&test->memory);
    test->sim = make_field(&allocator);
    test->def.protocol = protocol;
    test->def.keys = fresh_keys();
    test->def.on_join = on_join;
    test->def.on_leave = on_leave;
    test->def.on_request = on_request;
    test->def.user = test;
}

void start_rig(rig *test)
{
    test->server = kith_server_create(test->sim, &test->def);
    if (!test->server) fail_msg("%s", kith_last_error(test->sim)->message);
}

void close_rig(rig *test)
{
    for (int i = 0; i < test->guest_count; i++) {
        kith_client_destroy(test->guests[i].client);
        kith_sim_destroy(test->guests[i].replica);
    }
    kith_server_destroy(test->server);
    kith_sim_destroy(test->sim);
    assert_int_equal(test->memory.live_blocks, 0);
}

kith_client_def guest_def(const rig *test)
{
    kith_client_def def = kith_default_client_def();
    def.protocol = protocol;
    def.keys = fresh_keys();
    def.server_key = test->def.keys.public_key;
    def.port = kith_server_port(test->server);
    def.on_enter = on_enter;
    def.on_exit = on_exit_view;
    def.on_event = on_event;
    return def;
}

guest *add_guest(rig *test, const kith_client_def *def)
{
    guest *added = &test->guests[test->guest_count++];
    kith_client_def own = def ? *def : guest_def(test);
    own.user = added;
    added->replica = make_field(NULL);
    added->client = kith_client_create(added->replica, &own);
    assert_non_null(added->client);
    for (kith_client_info status = {0}; !status.entity && !status.parting;) {
        run_ticks(test, 1);
        status = kith_client_info_of(added->client);
    }
    return added;
}

void run_ticks(rig *test, int count)
{
    for (; count > 0; count--) {
        test->now += 1.0 / RATE;
        for (guest *each = test->guests; each < test->guests + test->guest_count; each++)
            if (each->client)
                assert_int_equal(kith_client_input(each->client, &each->input), KITH_OK);
        if (test->server) {
            assert_int_equal(kith_server_receive(test->server, test->now), KITH_OK);
            assert_int_equal(kith_step(test->sim), KITH_OK);
            assert_int_equal(kith_server_send(test->server), KITH_OK);
        }
        for (guest *each = test->guests; each < test->guests + test->guest_count; each++)
            if (each->client)
                assert_int_equal(kith_client_update(each->client, test->now), KITH_OK);
    }
}

kith_vec3 place_of(kith_sim *sim, kith_entity walker)
{
    WalkerView view;
    assert_true(Walker_of(sim, walker, &view));
    return Walker_position(view);
}

void put_at(kith_sim *sim, kith_entity entity, float x)
{
    kith_value place = KITH_LIST(kith_value_real(x), kith_value_integer(0), kith_value_integer(0));
    assert_ok(kith_last_error(sim), kith_set(sim, entity, "position", place));
}

kith_entity copy_of(const rig *test, const guest *viewer, kith_entity entity)
{
    return kith_client_find(viewer->client, kith_entity_id(test->sim, entity).text);
}
