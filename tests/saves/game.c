#include "saves/game.h"

#include "core/base/arena.h"
#include "data/document/json_writer.h"

#include <kith/document.h>

#define FIELDS(list) .fields = (list), .field_count = KITH_COUNT_OF(list)
#define MEMBERS(list) .members = (list), .member_count = KITH_COUNT_OF(list)
#define BEHAVIORS(list) .behaviors = (list), .behavior_count = KITH_COUNT_OF(list)
#define LIST_OF(type)                                                                              \
    {                                                                                              \
        .kind = KITH_KIND_LIST, .size = sizeof(kith_list), .element = &(type)                      \
    }

typedef struct loot {
    bool rare;
    const char *item;
    int32_t count;
    kith_entity owner;
} loot;

static const char *const moods[] = {"calm", "angry", "asleep"};
static const kith_type mood_type = {
    .kind = KITH_KIND_ENUM, .name = "Mood", .size = 4, .choices = moods, .choice_count = 3};
static const kith_field loot_members[] = {
    {"rare", &kith_type_bool, NULL, offsetof(loot, rare), {0}},
    {"item", &kith_type_str, NULL, offsetof(loot, item), {0}},
    {"count", &kith_type_i32, NULL, offsetof(loot, count), {0}},
    {"owner", &kith_type_entity, NULL, offsetof(loot, owner), {0}},
};
static const kith_type loot_type = {
    .kind = KITH_KIND_RECORD, .name = "Loot", .size = sizeof(loot), MEMBERS(loot_members)};
static const kith_type found_event = {
    .kind = KITH_KIND_RECORD, .name = "found", .size = sizeof(loot), MEMBERS(loot_members)};
static const kith_type token_type = {.kind = KITH_KIND_RECORD, .name = "Token", .size = 1};
static const kith_type loot_list = LIST_OF(loot_type);
static const kith_type token_list = LIST_OF(token_type);
static const kith_type path_type = LIST_OF(kith_type_vec2);
static const kith_type path_list = LIST_OF(path_type);

static const union {
    loot record;
    kith_value value;
} zero;
static const kith_quat identity = {0, 0, 0, 1};

static const kith_field holding_fields[] = {
    {"open", &kith_type_bool, &zero, 0, {0}},    {"hp", &kith_type_i32, &zero, 0, {0}},
    {"gold", &kith_type_i64, &zero, 0, {0}},     {"heat", &kith_type_f32, &zero, 0, {0}},
    {"age", &kith_type_f64, &zero, 0, {0}},      {"label", &kith_type_str, &zero, 0, {0}},
    {"uv", &kith_type_vec2, &zero, 0, {0}},      {"size", &kith_type_vec3, &zero, 0, {0}},
    {"lid", &kith_type_quat, &identity, 0, {0}}, {"guard", &kith_type_entity, &zero, 0, {0}},
    {"mood", &mood_type, &zero, 0, {0}},         {"best", &loot_type, &zero, 0, {0}},
    {"drops", &loot_list, &zero, 0, {0}},        {"tokens", &token_list, &zero, 0, {0}},
    {"paths", &path_list, &zero, 0, {0}},        {"notes", &kith_type_any, &zero, 0, {0}},
};
static const kith_behavior holding = {.name = "Holding", FIELDS(holding_fields)};

static const int32_t five = 5;
static const kith_field weighing_fields[] = {{"weight", &kith_type_i32, &five, 0, {0}}};
static const kith_behavior weighing = {.name = "Weighing", FIELDS(weighing_fields)};

enum { PLACE, CHILD };

static void walk(kith_self self, float dt)
{
    kith_sim *sim = kith_self_sim(self);
    kith_vec3 place;
    kith_self_get(self, PLACE, &place);
    place.x += kith_random_float(sim) * dt;
    kith_self_set(self, PLACE, &place);

    float roll = kith_random_float(sim);
    if (roll < 0.02F && kith_entity_count(sim) > 8) kith_despawn(sim, kith_self_entity(self));
    if (roll < 0.97F) return;
    kith_entity child = kith_spawn(sim, roll < 0.985F ? "Walker" : "Goblin", kith_value_null());
    kith_self_set(self, CHILD, &child);
}

static const kith_field walking_fields[] = {
    {"place", &kith_type_vec3, &zero, 0, {0}},
    {"child", &kith_type_entity, &zero, 0, {0}},
};
const kith_behavior walking = {.name = "Walking", FIELDS(walking_fields), .hooks.update = walk};

static kith_sim *make_version(counting_memory *memory, problem_log *log, bool later)
{
    static const kith_behavior *const chest_behaviors[] = {&holding, &weighing};
    static const kith_behavior *const walker_behaviors[] = {&walking};
    static const kith_action_def steer = {.name = "steer", .type = KITH_ACTION_ANALOG};
    const kith_class classes[] = {
        {.name = "Chest", .behaviors = chest_behaviors, .behavior_count = later ? 2 : 1},
        {.name = "Walker", BEHAVIORS(walker_behaviors), .actions = &steer, .action_count = 1},
        {.name = "Goblin", BEHAVIORS(walker_behaviors)},
    };
    kith_sim_def def = kith_default_sim_def();
    def.name = "vault";
    def.seed = 7;
    def.id_prefixes = &(kith_id_prefix){"Goblin", "gob_"};
    def.id_prefix_count = 1;
    def.on_problem = log ? record_problem : NULL;
    def.user = log;
    if (memory) def.allocator = counting_allocator(memory);
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_non_null(sim);
    kith_report report = {0};
    kith_registry *registry = kith_sim_registry(sim);
    assert_ok(&report.last_error, kith_register_event(registry, &found_event, &report));
    for (int i = 0; i < KITH_COUNT_OF(classes); i++)
        assert_ok(&report.last_error, kith_register_class(registry, NULL, &classes[i], &report));
    return sim;
}

kith_sim *make_game(counting_memory *memory, problem_log *log)
{
    return make_version(memory, log, false);
}

kith_sim *make_later_game(void)
{
    return make_version(NULL, NULL, true);
}

static const char *const full_chest =
    "{tags: [big, oak], open: true, hp: -2147483648, gold: 9223372036854775807, heat: 0.1,"
    " age: 0.30000000000000004, label: \"caf\\u00e9 \\\"one\\\"\\n\\U0001F600\", uv: [0.25, -0.0],"
    " size: [1, 2, 3], lid: [0, 1, 0, 0], guard: gob_2, mood: angry,"
    " best: {rare: true, item: ruby, count: 2, owner: vault-1},"
    " drops: [{item: coin, count: 30}, {item: key, owner: boss}], tokens: [{}, {}],"
    " paths: [[], [[1, 2], [3, 4]]], notes: {b: [1, 2.5, null, true], a: text}, colour: red}";

void populate(kith_sim *sim)
{
    const kith_error *error = kith_last_error(sim);
    kith_entity walker = kith_spawn(sim, "Walker", kith_value_null());
    kith_entity goblin = kith_spawn(sim, "Goblin", yaml("{enabled: false}"));
    kith_entity doomed = kith_spawn(sim, "Walker", kith_value_null());
    kith_entity boss = kith_spawn_with_id(sim, "Walker", "boss", yaml("{child: vault-3}"));
    kith_despawn(sim, kith_spawn_with_id(sim, "Walker", "ghost", kith_value_null()));
    kith_despawn(sim, doomed);
    assert_ok(error, kith_set_action(sim, 1, "steer", 0.5F));
    assert_ok(error, kith_step(sim));

    kith_entity chest = kith_spawn(sim, "Chest", yaml(full_chest));
    kith_entity bare = kith_spawn_with_id(sim, "Chest", "vault-50", kith_value_null());
    assert_int_equal(error->code, KITH_OK);
    assert_ok(error, kith_attach(sim, bare, &walking));
    assert_ok(error, kith_detach(sim, boss, &walking));
    assert_ok(error, kith_join_group(sim, goblin, "raiders"));
    assert_ok(error, kith_join_group(sim, goblin, "awake"));
    const loot gem = {.item = "gem", .count = 1, .owner = goblin};
    assert_ok(error, kith_emit(sim, &(kith_event){&found_event, walker, chest, &gem}));
}

static kith_arena *arena;

kith_arena *scratch(void)
{
    if (!arena) arena = kith_arena_create(NULL);
    return arena;
}

int end_scratch(void **state)
{
    (void)state;
    kith_arena_destroy(arena);
    arena = NULL;
    return 0;
}

saved_bytes save_bytes(kith_sim *sim, kith_save_format format)
{
    const void *bytes;
    size_t size;
    assert_ok(kith_last_error(sim), kith_save_memory(sim, format, scratch(), &bytes, &size));
    return (saved_bytes){(char *)bytes, size};
}

kith_value snapshot_of(kith_sim *sim)
{
    kith_value snapshot;
    assert_ok(kith_last_error(sim), kith_snapshot(sim, scratch(), &snapshot));
    return snapshot;
}

kith_value yaml(const char *text)
{
    kith_report report = {0};
    kith_value value;
    assert_ok(&report.last_error,
              kith_parse_yaml(scratch(), "test.yaml", text, strlen(text), &value, &report));
    return value;
}

const char *json_line(const kith_value *value)
{
    assert_non_null(value);
    kith_buffer text = {0};
    kith_write_json_line(&text, value);
    const char *line = kith_arena_string(scratch(), text.data);
    kith_buffer_free(&text);
    return line;
}

const char *field_of(kith_sim *sim, const char *id, const char *field)
{
    kith_value value;
    kith_entity entity = kith_find(sim, id);
    assert_int_not_equal(entity, KITH_NONE);
    return kith_get(sim, entity, field, &value) == KITH_OK ? json_line(&value) : NULL;
}
