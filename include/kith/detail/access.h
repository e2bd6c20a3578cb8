// What generated headers are made of. KITH_WITH and KITH_BATCH are for games; the rest is not API.
#ifndef KITH_DETAIL_ACCESS_H
#define KITH_DETAIL_ACCESS_H

#include <kith/detail/port.h>
#include <kith/kith.h>

// Supplies one field of a spawn: `(PlayerInit){KITH_WITH(hp, 0), KITH_WITH(position, {1, 0, 2})}`.
// C++ wants them in the order of the struct.
#define KITH_WITH(field, ...) .with_##field = {true, __VA_ARGS__}

// Begins a behavior's batch hook. `b` has `count`, and an array of that length for each field; no
// two of them overlap. The body is compiled once for any processor and, on x86, once for AVX2.
#define KITH_BATCH(Behavior, b, dt)                                                                \
    KITH_BATCH_BODY(Behavior, b, dt);                                                              \
    KITH_BATCH_VARIANT(Behavior, _on_batch, noinline)                                              \
    KITH_BATCH_AVX2(Behavior)                                                                      \
    KITH_BATCH_BODY(Behavior, b, dt)

// NOLINTBEGIN(bugprone-macro-parentheses): these take types and the names of declarations

#define KITH_BATCH_BODY(Behavior, b, dt)                                                           \
    __attribute__((always_inline)) static inline void kith_gen_batch_##Behavior(                   \
        Behavior##Batch b, __attribute__((unused)) float dt)

// Compilers honour restrict on parameters alone, hence the function in between.
#define KITH_BATCH_VARIANT(Behavior, suffix, attribute)                                            \
    __attribute__((attribute)) static void kith_gen_##Behavior##suffix(                            \
        int count, float dt Behavior##Batch_PARAMETERS)                                            \
    {                                                                                              \
        Behavior##Batch batch = {count Behavior##Batch_MEMBERS};                                   \
        kith_gen_batch_##Behavior(batch, dt);                                                      \
    }                                                                                              \
    void Behavior##suffix(__attribute__((unused)) void *const *columns, int count, float dt)       \
    {                                                                                              \
        kith_gen_##Behavior##suffix(count, dt Behavior##Batch_ARGUMENTS(columns));                 \
    }

#if defined(__x86_64__) || defined(__i386__)
#define KITH_BATCH_AVX2(Behavior) KITH_BATCH_VARIANT(Behavior, _on_batch_avx2, target("avx2"))
#define KITH_IF_X86(function) function
#else
#define KITH_BATCH_AVX2(Behavior)
#define KITH_IF_X86(function) NULL
#endif

#define KITH_RETURN_FIELD(Type, self, field)                                                       \
    Type const *column = (Type const *)(self).ports[field].read;                                   \
    if (__builtin_expect(column != NULL, 1)) return column[(self).row];                            \
    Type answer;                                                                                   \
    kith_self_get(self, field, &answer);                                                           \
    return answer

// The slow path takes the address of a copy, so that the fast one keeps `value` in registers.
#define KITH_WRITE_FIELD(Type, self, field, value)                                                 \
    Type *column = (Type *)(self).ports[field].write;                                              \
    if (__builtin_expect(column != NULL, 1)) {                                                     \
        column[(self).row] = value;                                                                \
        return;                                                                                    \
    }                                                                                              \
    Type copy = value;                                                                             \
    kith_self_set(self, field, &copy)

#ifdef __cplusplus
#define KITH_OMITTED = {}
#else
#define KITH_OMITTED
#endif

#define KITH_OPTIONAL(Type, name)                                                                  \
    struct {                                                                                       \
        bool supplied;                                                                             \
        Type value;                                                                                \
    } name KITH_OMITTED

#define KITH_IF_SUPPLIED(optional) ((optional).supplied ? &(optional).value : NULL)

// NOLINTEND(bugprone-macro-parentheses)

#endif
