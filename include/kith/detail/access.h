// The building blocks of generated headers. None of it is API.
#ifndef KITH_DETAIL_ACCESS_H
#define KITH_DETAIL_ACCESS_H

#include <kith/detail/lookup.h>
#include <kith/kith.h>

KITH_BEGIN_C

// As kith_view, but returns the view in registers. Its `ports` is null if there is none.
kith_self kith_find_self(kith_sim *sim, kith_entity entity, const kith_behavior *behavior);

static inline bool kith_keep_self(kith_self found, kith_self *self)
{
    if (self) *self = found;
    return found.ports != NULL;
}

// The same, for a view that can only read.
static inline bool kith_look_up(kith_sim *sim, kith_entity entity, const kith_behavior *behavior,
                                kith_self *self)
{
#ifndef KITH_CHECKED
    const kith_lookup *lookup = (const kith_lookup *)(const void *)sim;
    uint32_t number = (uint32_t)entity & KITH_LOW_BITS;
    if (KITH_EXPECT(number < lookup->slot_count, 1)) {
        const kith_slot *slot = &lookup->slots[number];
        const kith_cached_part *part = kith_cached_part_of(lookup, slot->archetype, behavior);
        if (KITH_EXPECT((slot->key ^ entity) <= KITH_LOW_BITS && !(slot->flags & KITH_SLOT_GONE) &&
                            part->behavior == behavior,
                        1)) {
            kith_self found = {part->ports, (uint32_t)slot->key & KITH_LOW_BITS, number};
            return kith_keep_self(found, self);
        }
    }
#endif
    return kith_keep_self(kith_find_self(sim, entity, behavior), self);
}

// The slow paths of accessors, marked cold so that the compiler moves them out of a hook's hot
// path.
KITH_GNU(cold) void kith_get_slow(kith_self self, int field, void *value);
KITH_GNU(cold) void kith_set_slow(kith_self self, int field, const void *value);

// Reports misuse and returns false if the view is stale.
bool kith_check_view(kith_self self);

#ifdef KITH_CHECKED
#define KITH_MAY_WRITE(self) kith_check_view(self)
#else
#define KITH_MAY_WRITE(self) true
#endif

typedef struct kith_spawn_cursor {
    const kith_port *ports;
    const void *const *defaults;
    uint32_t row;
} kith_spawn_cursor;

// The fast path of a spawn: adds an entity whose booleans, numbers, vectors and entities the caller
// then writes. Does nothing and returns none if the spawn needs more; call kith_spawn_class then.
kith_entity kith_spawn_fast(kith_sim *sim, const kith_class *entity_class,
                            kith_spawn_cursor *cursor);

// These leave the top bit set if a number is not finite.
static inline uint32_t kith_nonfinite_f32(float number)
{
    uint32_t bits;
    KITH_COPY_BITS(bits, number);
    return (bits & 0x7f800000U) + 0x00800000U;
}

static inline uint32_t kith_nonfinite_f64(double number)
{
    uint64_t bits;
    KITH_COPY_BITS(bits, number);
    return ((uint32_t)(bits >> 32) & 0x7ff00000U) + 0x00100000U;
}

static inline uint32_t kith_nonfinite_vec2(kith_vec2 v)
{
    return kith_nonfinite_f32(v.x) | kith_nonfinite_f32(v.y);
}

static inline uint32_t kith_nonfinite_vec3(kith_vec3 v)
{
    return kith_nonfinite_f32(v.x) | kith_nonfinite_f32(v.y) | kith_nonfinite_f32(v.z);
}

static inline uint32_t kith_nonfinite_quat(kith_quat q)
{
    return kith_nonfinite_f32(q.x) | kith_nonfinite_f32(q.y) | kith_nonfinite_f32(q.z) |
           kith_nonfinite_f32(q.w);
}

KITH_END_C

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and the names of declarations

#define KITH_IN_LINE KITH_GNU(always_inline) static inline

#define KITH_BATCH_BODY(Behavior, b, dt)                                                           \
    KITH_IN_LINE void kith_gen_batch_##Behavior(Behavior##Batch b, KITH_GNU(unused) float dt)

// Compilers honour restrict on parameters alone, hence the function in between.
#define KITH_BATCH_VARIANT(Behavior, suffix, attribute)                                            \
    KITH_GNU(attribute)                                                                            \
    static void kith_gen_##Behavior##suffix(int count, float dt Behavior##Batch_PARAMETERS)        \
    {                                                                                              \
        Behavior##Batch batch = {count Behavior##Batch_MEMBERS};                                   \
        kith_gen_batch_##Behavior(batch, dt);                                                      \
    }                                                                                              \
    void Behavior##suffix(KITH_GNU(unused) void *const *columns, int count, float dt)              \
    {                                                                                              \
        kith_gen_##Behavior##suffix(count, dt Behavior##Batch_ARGUMENTS(columns));                 \
    }

#ifdef KITH_COMPILES_AVX2
#define KITH_BATCH_AVX2(Behavior) KITH_BATCH_VARIANT(Behavior, _on_batch_avx2, target("avx2"))
#define KITH_IF_AVX2(function) function
#else
#define KITH_BATCH_AVX2(Behavior)
#define KITH_IF_AVX2(function) NULL
#endif

#define KITH_RETURN_FIELD(Type, self, field)                                                       \
    Type const *column = (Type const *)(self).ports[field].read;                                   \
    if (KITH_EXPECT(column != NULL, 1)) return column[(self).row];                                 \
    Type answer;                                                                                   \
    kith_get_slow(self, field, &answer);                                                           \
    return answer

// The slow path takes the address of a copy, so that the fast one keeps `value` in registers.
#define KITH_WRITE_FIELD(Type, self, field, value)                                                 \
    Type *column = (Type *)(self).ports[field].write;                                              \
    if (KITH_EXPECT(column != NULL, 1)) {                                                          \
        if (!KITH_MAY_WRITE(self)) return;                                                         \
        *kith_page_version(column, (self).row) = 0;                                                \
        column[(self).row] = value;                                                                \
        return;                                                                                    \
    }                                                                                              \
    Type copy = value;                                                                             \
    kith_set_slow(self, field, &copy)

#ifdef __cplusplus
#define KITH_OMITTED = {}
#else
#define KITH_OMITTED
#endif

#ifdef __cplusplus
#define KITH_LITERAL(Type, ...) (Type{__VA_ARGS__})
#else
#define KITH_LITERAL(Type, ...) ((Type){__VA_ARGS__})
#endif

#define KITH_ATTACH_TYPED(sim, entity, Behavior, ...)                                              \
    kith_gen_attach_##Behavior(sim, entity, KITH_LITERAL(kith_gen_init_##Behavior, __VA_ARGS__))

#define KITH_OPTIONAL(Type, name)                                                                  \
    struct {                                                                                       \
        bool supplied;                                                                             \
        Type value;                                                                                \
    } name KITH_OMITTED

#define KITH_PUT_FIELD(Type, cursor, field, optional)                                              \
    ((Type *)(cursor).ports[field].write)[(cursor).row] =                                          \
        (optional).supplied ? (optional).value : *(Type const *)(cursor).defaults[field]

// The loops of `update` hooks. Where the compiler can see the hooks, in one file or by link-time
// optimisation, these let it inline them and keep their columns in registers.
#define KITH_UPDATE_LOOP KITH_GNU(flatten) static

// Hoists the load out of the loop. It is repeated only after a hook calls something that might move
// the columns.
#define KITH_LOAD_PORT(plan, number, field)                                                        \
    KITH_LOAD_NOW((plan)->ports[number][field].read, (plan)->owners)

// Kith runs a loop only where the plain fields of its hooks are read and written in place.
#define KITH_ASSUME_OPEN(plan, number, field)                                                      \
    if (!(plan)->ports[number][field].read ||                                                      \
        (plan)->ports[number][field].write != (plan)->ports[number][field].read)                   \
    KITH_NOT_REACHED()

#define KITH_UPDATE_ONE(Behavior, plan, number, row_number, dt)                                    \
    struct Behavior self##number;                                                                  \
    self##number.as_##Behavior.ports = (plan)->ports[number];                                      \
    self##number.as_##Behavior.row = (row_number);                                                 \
    self##number.as_##Behavior.slot = (plan)->owners[row_number];                                  \
    Behavior##_on_update(self##number, dt)

// A hook may despawn or disable its own entity.
#define KITH_SKIP_IF_IDLE(plan, row)                                                               \
    if (KITH_EXPECT((plan)->owners[row] & KITH_ROW_IDLE, 0)) continue

#define KITH_LOCAL_BODY(Behavior, self, dt)                                                        \
    KITH_IN_LINE void kith_gen_local_##Behavior(KITH_GNU(unused) Behavior##Fields *self,           \
                                                KITH_GNU(unused) float dt)

#define KITH_COPY_OPTIONAL(optional)                                                               \
    {                                                                                              \
        (optional).supplied, (optional).value                                                      \
    }
#define KITH_IF_SUPPLIED(optional) ((optional).supplied ? &(optional).value : NULL)

// NOLINTEND(bugprone-macro-parentheses)

#endif
