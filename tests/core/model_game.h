// The game that model.h describes, in tables written by hand. A Rock is data alone, a Bot is an
// Actor too, and either may have Bonus attached.
#ifndef TESTS_CORE_MODEL_GAME_H
#define TESTS_CORE_MODEL_GAME_H

#include "model.h"

enum { SERIAL, SCORE, LABEL, ITEMS, PARTNER, DATA_FIELDS, BONUS_VALUE = 1, CLASS_FIELDS_FROM = 2 };

static hook_log actual_log;
static int next_serial;
static const kith_behavior bonus;
static const kith_class bot, tally;

enum { PINGS_HEARD = CLASS_FIELDS_FROM, LAST_HEARD };

typedef struct label_text {
    char text[64];
} label_text;

// Long, so that the heap soon has garbage to collect.
static inline label_text label_of(int number)
{
    label_text label = {""};
    if (number > 0) snprintf(label.text, sizeof label.text, "%0*d", 20 + number % 40, number);
    return label;
}

static inline int32_t number_in(kith_self self, int field)
{
    int32_t number = 0;
    kith_self_get(self, field, &number);
    return number;
}

static inline kith_entity partner_of(kith_self self)
{
    kith_entity partner = KITH_NONE;
    kith_self_get(self, PARTNER, &partner);
    return partner;
}

static inline void set_label(kith_self self, int number)
{
    label_text label = label_of(number);
    kith_self_set(self, LABEL, &(const char *){label.text});
}

static inline kith_entity spawn_numbered(kith_sim *sim, const kith_class *entity_class,
                                         const char *id, kith_entity partner)
{
    int32_t serial = next_serial++;
    const void *values[CLASS_FIELDS_FROM + DATA_FIELDS] = {
        [CLASS_FIELDS_FROM + SERIAL] = &serial, [CLASS_FIELDS_FROM + PARTNER] = &partner};
    return kith_spawn_class(sim, entity_class, id, values);
}

static inline void toggle_bonus(kith_sim *sim, kith_entity entity)
{
    bool attached = kith_view(sim, entity, &bonus, NULL);
    assert_ok(kith_last_error(sim), (attached ? kith_detach : kith_attach)(sim, entity, &bonus));
}

static const kith_field ping_members[] = {{.name = "amount", .type = &kith_type_i32}};
static const kith_type ping = {.kind = KITH_KIND_RECORD,
                               .name = "ping",
                               .size = sizeof(int32_t),
                               .members = ping_members,
                               .member_count = 1};

static inline void emit_ping(kith_sim *sim, kith_entity target, int32_t amount)
{
    kith_event event = {.type = &ping, .target = target, .data = &amount};
    assert_ok(kith_last_error(sim), kith_emit(sim, &event));
}

#define LOGGING_HOOK(name, part, hook)                                                             \
    static void name(kith_self self)                                                               \
    {                                                                                              \
        log_hook(&actual_log, number_in(self, SERIAL), part, hook);                                \
    }

// clang-format off
LOGGING_HOOK(actor_ready, ACTOR, ON_READY)
LOGGING_HOOK(actor_create, ACTOR, ON_CREATE)
LOGGING_HOOK(actor_start, ACTOR, ON_START)
LOGGING_HOOK(actor_enable, ACTOR, ON_ENABLE)
LOGGING_HOOK(actor_disable, ACTOR, ON_DISABLE)
LOGGING_HOOK(actor_release, ACTOR, ON_RELEASE)
LOGGING_HOOK(bonus_ready, BONUS, ON_READY)
LOGGING_HOOK(bonus_create, BONUS, ON_CREATE)
LOGGING_HOOK(bonus_start, BONUS, ON_START)
LOGGING_HOOK(bonus_enable, BONUS, ON_ENABLE)
LOGGING_HOOK(bonus_disable, BONUS, ON_DISABLE)
LOGGING_HOOK(bonus_destroy, BONUS, ON_DESTROY)
LOGGING_HOOK(bonus_release, BONUS, ON_RELEASE)
// clang-format on

static void actor_destroy(kith_self self)
{
    log_hook(&actual_log, number_in(self, SERIAL), ACTOR, ON_DESTROY);
    if (number_in(self, SERIAL) % 4 == 0) kith_despawn(kith_self_sim(self), partner_of(self));
}

static void actor_update(kith_self self, float dt)
{
    (void)dt;
    kith_sim *sim = kith_self_sim(self);
    kith_entity entity = kith_self_entity(self);
    kith_entity partner = partner_of(self);
    log_hook(&actual_log, number_in(self, SERIAL), ACTOR, ON_UPDATE);
    int32_t score = number_in(self, SCORE) + 1;
    deed chosen = deed_of(number_in(self, SERIAL), score);
    if (chosen == KILL_PARTNER) kith_despawn(sim, partner);
    if (chosen == KILL_SELF) kith_despawn(sim, entity);
    if (chosen == BREED) spawn_numbered(sim, &bot, NULL, entity);
    if (chosen == PING_PARTNER && partner) emit_ping(sim, partner, 3);
    if (chosen == TOGGLE_BONUS) toggle_bonus(sim, entity);
    if (chosen == TOGGLE_PARTNER && partner)
        kith_set_enabled(sim, partner, !kith_enabled(sim, partner));
    if (chosen == RENAME) set_label(self, score);
    // Last, when the columns may have moved or the entity may be gone.
    kith_self_set(self, SCORE, &score);
}

static void actor_ping(kith_self self, const kith_event *event)
{
    int32_t amount = *(const int32_t *)event->data;
    log_hook(&actual_log, number_in(self, SERIAL), ACTOR, ON_PING);
    kith_self_set(self, SCORE, &(int32_t){number_in(self, SCORE) + amount});
    kith_sim *sim = kith_self_sim(self);
    int32_t heard = *(const int32_t *)kith_read_global(sim, &tally, PINGS_HEARD) + 1;
    kith_write_global(sim, &tally, PINGS_HEARD, &heard);
    kith_write_global(sim, &tally, LAST_HEARD, &(kith_entity){kith_self_entity(self)});
    if (amount > 1 && partner_of(self))
        emit_ping(kith_self_sim(self), partner_of(self), amount - 1);
}

static void bonus_batch(void *const *columns, int count, float dt)
{
    (void)dt;
    int32_t *values = columns[BONUS_VALUE];
    for (int i = 0; i < count; i++) values[i] += 2;
}

static void bonus_update(kith_self self, float dt)
{
    (void)dt;
    log_hook(&actual_log, number_in(self, SERIAL), BONUS, ON_UPDATE);
}

static const kith_type number_list = {
    .kind = KITH_KIND_LIST, .size = sizeof(kith_list), .element = &kith_type_i32};
static const int32_t zero = 0, seven = 7;
static const char *const no_label = "";
static const kith_list no_items = {NULL, 0};
static const kith_entity no_partner = KITH_NONE;

static const kith_field data_fields[DATA_FIELDS] = {
    {"serial", &kith_type_i32, &zero, 0, {0}},           {"score", &kith_type_i32, &zero, 0, {0}},
    {"label", &kith_type_str, &no_label, 0, {0}},        {"items", &number_list, &no_items, 0, {0}},
    {"partner", &kith_type_entity, &no_partner, 0, {0}},
};
static const kith_field bonus_fields[] = {{"serial", &kith_type_i32, &zero, 0, {0}},
                                          {"bonus", &kith_type_i32, &seven, 0, {0}}};
static const kith_handler actor_handlers[] = {{&ping, actor_ping}};

static const kith_behavior data = {
    .name = "Data", .fields = data_fields, .field_count = DATA_FIELDS};
static const kith_behavior actor = {
    .name = "Actor",
    .fields = data_fields,
    .field_count = DATA_FIELDS,
    .handlers = actor_handlers,
    .handler_count = 1,
    .hooks = {.state_ready = actor_ready,
              .create = actor_create,
              .start = actor_start,
              .enable = actor_enable,
              .disable = actor_disable,
              .update = actor_update,
              .destroy = actor_destroy,
              .release = actor_release},
};
static const kith_behavior bonus = {
    .name = "Bonus",
    .fields = bonus_fields,
    .field_count = 2,
    .hooks = {.state_ready = bonus_ready,
              .create = bonus_create,
              .start = bonus_start,
              .enable = bonus_enable,
              .disable = bonus_disable,
              .batch = bonus_batch,
              .update = bonus_update,
              .destroy = bonus_destroy,
              .release = bonus_release},
};

static const kith_behavior *const all_behaviors[] = {&data, &actor, &bonus};
static const kith_class rock = {.name = "Rock", .behaviors = all_behaviors, .behavior_count = 1};
static const kith_class bot = {.name = "Bot", .behaviors = all_behaviors, .behavior_count = 2};
static const kith_field tally_fields[] = {{"heard", &kith_type_i32, &zero, 0, {0}},
                                          {"last", &kith_type_entity, &no_partner, 0, {0}}};
static const kith_behavior tally_own = {.name = "Tally", .fields = tally_fields, .field_count = 2};
static const kith_class tally = {.name = "Tally", .own = &tally_own, .global = true};
static const kith_class *const all_classes[] = {&rock, &bot, &tally};
static const kith_type *const all_events[] = {&ping};

static const kith_schema model_schema = {.abi = KITH_ABI,
                                         .name = "model",
                                         .events = all_events,
                                         .event_count = 1,
                                         .behaviors = all_behaviors,
                                         .behavior_count = 3,
                                         .classes = all_classes,
                                         .class_count = 3};

#endif
