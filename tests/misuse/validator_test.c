// The validator notices each way in which a store can be broken.
#include "core/rig.h"
#include "core/sim/sim.h"
#include "gauge.kith.h"

// Flips bits in `lvalue`, sees that the validator objects, and flips them back.
#define assert_noticed(storage, lvalue, bits)                                                      \
    do {                                                                                           \
        (lvalue) ^= (bits);                                                                        \
        assert_non_null(kith_validate_storage(storage));                                           \
        (lvalue) ^= (bits);                                                                        \
        assert_null(kith_validate_storage(storage));                                               \
    } while (0)

// Ten dials, of which the third and the sixth are despawned.
static kith_sim *open_dials(void)
{
    kith_sim *sim = open_rig(arena_def(), &gauge_schema);
    for (int i = 0; i < 10; i++) Dial_spawn(sim, (DialInit){0});
    kith_despawn(sim, kith_find(sim, "arena-3"));
    kith_despawn(sim, kith_find(sim, "arena-6"));
    return sim;
}

TEST(slots_rows_holes_and_the_order_must_agree)
{
    kith_sim *sim = open_dials();
    kith_storage *storage = &sim->storage;
    kith_store *store = &storage->live;
    kith_table *table = &store->tables.items[0];
    assert_noticed(storage, store->slots.items[0].key, 1U);
    assert_noticed(storage, store->slots.items[0].flags, KITH_SLOT_UPDATED);
    assert_noticed(storage, store->order.items[0], 1U);
    assert_noticed(storage, store->scalars.alive, 1);
    assert_noticed(storage, kith_owners(table)[1], KITH_ROW_DISABLED);
    assert_noticed(storage, kith_owners(table)[5], 7U); // the chain of holes now loops
    assert_noticed(storage, table->used.holes, 1);
    close_rig(sim);
}

TEST(a_port_must_lead_to_its_column)
{
    kith_sim *sim = open_dials();
    kith_port *port = &sim->storage.archetypes.items[0]->parts[0].binding->ports[0];
    int32_t elsewhere;
    port->write = &elsewhere;
    assert_contains(kith_validate_storage(&sim->storage), "port->write");
    close_rig(sim);
}

TEST(a_write_that_was_not_marked_shows_beside_the_checkpoint)
{
    kith_sim *sim = open_dials();
    checkpoint_of(sim);
    kith_store *live = &sim->storage.live, *kept = &sim->checkpoints->store;
    const kith_table *table = &live->tables.items[0];
    assert_null(kith_compare_stores(&sim->storage, live, kept));

    table->cells[table->stored[0]].data[0] ^= 1;
    assert_contains(kith_compare_stores(&sim->storage, live, kept), "every_write_was_marked");
    table->cells[table->stored[0]].data[0] ^= 1;
    live->slots.items[0].flags ^= KITH_SLOT_UNSTARTED;
    assert_contains(kith_compare_stores(&sim->storage, live, kept), "slots");
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slots_rows_holes_and_the_order_must_agree),
        cmocka_unit_test(a_port_must_lead_to_its_column),
        cmocka_unit_test(a_write_that_was_not_marked_shows_beside_the_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
