// Levels, with their definitions, meshes, bodies and 2D scenes.
#include "world.h"

#include <kith/arcade.h>

void make_seeds(void)
{
    static const char bodies[] =
        "name: a\nscene: arena.glb\nphysics: {gravity: [0, -9, 0]}\nmarkers: {spawn: none, entity: "
        "none2}\n"
        "definitions:\n- {type: C, behaviors: [Body, Lifetime], tags: [t], poolable: true, "
        "poolSize: 2,\n"
        "   defaultState: {mass: 2, shape: capsule, size: [1, 2, 1], ttl: 0.02}, actions: [{name: "
        "j, type: analog}],\n"
        "   mesh: {source: torus, params: {tessellation: 4}, material: {type: pbr, metallic: 1}}}\n"
        "- {type: M, behaviors: [Body], defaultState: {shape: mesh, mass: 0}, mesh: {source: "
        "sphere, params: {segments: 3}}}\n"
        "place:\n- {entity: C, debugCollider: true, config: {position: [0, 0.5, 0], velocity: [1, "
        "0, 0]}}\n- {entity: M}\n";
    copy_sample("tests/levels/arena.glb", "arena.glb");
    copy_sample("tests/levels/props.glb", "props.glb");
    copy_sample("docs/examples/ship.png", "ship.png");
    copy_sample("docs/examples/moth0.png", "moth0.png");
    copy_sample("docs/examples/moth1.png", "moth1.png");
    add_seed(bodies, sizeof bodies - 1);
    add_seed_file("tests/levels/arena.yaml");
    add_seed_file("docs/examples/shapes.yaml");
}

bool try_input(const uint8_t *bytes, size_t size)
{
    test_path path = write_temporary("input.yaml", bytes, size);
    kith_sim *sim = make_world();
    assert_int_equal(kith_add_arcade(sim, (kith_vec2){800, 600}), KITH_OK);
    bool good = enter(sim, path.text);
    if (kith_add_arcade_file(sim, path.text, NULL) == KITH_OK)
        good |= kith_arcade_populate(sim, NULL) == KITH_OK;
    if (good) exercise(sim, size % 2 ? KITH_SAVE_JSON : KITH_SAVE_BINARY);
    kith_sim_destroy(sim);
    return good;
}
