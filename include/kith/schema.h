// The macros that go with generated code. Every generated header includes this.
#ifndef KITH_SCHEMA_H
#define KITH_SCHEMA_H

#include <kith/detail/access.h>

// Supplies one field of a spawn: `(PlayerInit){KITH_WITH(hp, 0), KITH_WITH(position, {1, 0, 2})}`.
// C++ wants them in the order of the struct.
#define KITH_WITH(field, ...) .with_##field = {true, __VA_ARGS__}

// Attaches a behavior with initial state: `KITH_ATTACH(sim, troll, Burning, KITH_WITH(heat, 3))`.
// See kith_attach_with.
#define KITH_ATTACH(sim, entity, Behavior, ...)                                                    \
    KITH_ATTACH_TYPED(sim, entity, Behavior, __VA_ARGS__)

// Begins a behavior's batch hook. `b` has `count`, and an array of that length for each field; no
// two of them overlap. The body is compiled once for any processor and, on x86, once for AVX2.
#define KITH_BATCH(Behavior, b, dt)                                                                \
    KITH_BATCH_BODY(Behavior, b, dt);                                                              \
    KITH_BATCH_VARIANT(Behavior, _on_batch, noinline)                                              \
    KITH_BATCH_AVX2(Behavior)                                                                      \
    KITH_BATCH_BODY(Behavior, b, dt)

// Begins the hook of a behavior that has `on update local`. `self` points to a struct of the
// behavior's fields, which are all that it can reach. It runs as a batch hook does, among those.
#define KITH_UPDATE_LOCAL(Behavior, self, dt)                                                      \
    KITH_LOCAL_BODY(Behavior, self, dt);                                                           \
    KITH_BATCH(Behavior, kith_gen_rows, kith_gen_dt)                                               \
    {                                                                                              \
        for (int kith_gen_row = 0; kith_gen_row < kith_gen_rows.count; kith_gen_row++) {           \
            Behavior##Fields kith_gen_copy =                                                       \
                kith_gen_load_##Behavior(kith_gen_rows, kith_gen_row);                             \
            kith_gen_local_##Behavior(&kith_gen_copy, kith_gen_dt);                                \
            kith_gen_store_##Behavior(kith_gen_rows, kith_gen_row, kith_gen_copy);                 \
        }                                                                                          \
    }                                                                                              \
    KITH_LOCAL_BODY(Behavior, self, dt)

#endif
