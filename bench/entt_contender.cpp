// EnTT, in its fastest idiom for each case: pools fetched once rather than looked up by type, views
// for the ordered steps, and an owning group only where the batch step gains from one.
#include "contender.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>
#include <vector>

namespace
{

struct Position {
    kith_vec3 value;
};

struct Velocity {
    kith_vec3 value;
};

struct Health {
    int32_t hp, rate, fighting;
};

// Raw bytes, in a buffer that is kept between uses.
struct Archive {
    std::vector<char> bytes;
    size_t at = 0;
};

struct Writer {
    Archive &archive;
    template <typename Type> void operator()(const Type &value)
    {
        if (archive.at + sizeof value > archive.bytes.size())
            archive.bytes.resize(2 * archive.at + 64);
        std::memcpy(archive.bytes.data() + archive.at, &value, sizeof value);
        archive.at += sizeof value;
    }
};

struct Reader {
    Archive &archive;
    template <typename Type> void operator()(Type &value)
    {
        std::memcpy(&value, archive.bytes.data() + archive.at, sizeof value);
        archive.at += sizeof value;
    }
};

struct World {
    entt::registry registry;
    stepping_style style = STEP_ORDERED;
    Archive archive, later[RESIMULATED_STEPS];
};

World &world_of(void *opaque)
{
    return *static_cast<World *>(opaque);
}

entt::entity entity_of(uint64_t handle)
{
    return static_cast<entt::entity>(handle);
}

void *create(stepping_style style)
{
    auto *world = new World;
    world->style = style;
    return world;
}

void destroy(void *world)
{
    delete &world_of(world);
}

void spawn(void *world, const creature *creatures, int count, uint64_t *handles)
{
    entt::registry &registry = world_of(world).registry;
    auto &positions = registry.storage<Position>();
    auto &velocities = registry.storage<Velocity>();
    auto &healths = registry.storage<Health>();
    for (int i = 0; i < count; i++) {
        const creature &one = creatures[i];
        entt::entity entity = registry.create();
        positions.emplace(entity, one.position);
        velocities.emplace(entity, one.velocity);
        healths.emplace(entity, one.hp, one.rate, one.fighting);
        handles[i] = entt::to_integral(entity);
    }
}

void despawn(void *world, const uint64_t *handles, int count)
{
    entt::registry &registry = world_of(world).registry;
    for (int i = 0; i < count; i++) registry.destroy(entity_of(handles[i]));
}

// Like Kith's, the lookup confirms that the handle still stands.
int64_t sum_hp(void *world, const uint64_t *handles, int count)
{
    const auto &healths = world_of(world).registry.storage<Health>();
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        if (healths.contains(entity_of(handles[i]))) sum += healths.get(entity_of(handles[i])).hp;
    return sum;
}

// The group is made at the first step, so that it slows no spawn or despawn that is timed.
inline void step_world(World &world)
{
    auto move_one = [](Position &position, Velocity &velocity) {
        move(&position.value, &velocity.value);
    };
    auto heal_one = [](Health &health) { health.hp = regenerated(health.hp, health.rate); };
    if (world.style != STEP_BATCH) {
        world.registry.view<Position, Velocity>().each(move_one);
        world.registry.view<Health>().each(heal_one);
        world.registry.view<Health>().each(
            [](Health &health) { think(&health.hp, &health.fighting); });
        return;
    }
    auto group = world.registry.group<Position, Velocity, Health>();
    group.each(
        [&](Position &position, Velocity &velocity, Health &) { move_one(position, velocity); });
    group.each([&](Position &, Velocity &, Health &health) { heal_one(health); });
    group.each([](Position &, Velocity &, Health &health) {
        think_without_branches(&health.hp, &health.fighting);
    });
}

WITH_AVX2 void step_world_avx2(World &world)
{
    step_world(world);
}

void step(void *world)
{
    if (HAS_AVX2())
        step_world_avx2(world_of(world));
    else
        step_world(world_of(world));
}

void write_snapshot(const World &world, Archive &archive)
{
    archive.at = 0;
    Writer writer{archive};
    entt::snapshot{world.registry}
        .get<entt::entity>(writer)
        .get<Position>(writer)
        .get<Velocity>(writer)
        .get<Health>(writer);
}

void checkpoint(void *world)
{
    write_snapshot(world_of(world), world_of(world).archive);
}

void roll_back(void *opaque)
{
    World &world = world_of(opaque);
    world.archive.at = 0;
    Reader reader{world.archive};
    world.registry.clear();
    world.registry.storage<entt::entity>().clear();
    entt::snapshot_loader{world.registry}
        .get<entt::entity>(reader)
        .get<Position>(reader)
        .get<Velocity>(reader)
        .get<Health>(reader);
}

void resimulate(void *world)
{
    roll_back(world);
    for (Archive &archive : world_of(world).later) {
        step(world);
        write_snapshot(world_of(world), archive);
    }
}

void save_and_load(void *world)
{
    checkpoint(world);
    roll_back(world);
}

uint64_t checksum(void *world)
{
    uint64_t sum = 0;
    world_of(world).registry.view<Position, Velocity, Health>().each(
        [&](const Position &position, const Velocity &velocity, const Health &health) {
            creature one{position.value, velocity.value, health.hp, health.rate, health.fighting};
            sum += creature_checksum(&one);
        });
    return sum;
}

// The hierarchy, written as Kith's is: a move marks its descendants, and only the marked are
// visited.
struct Local {
    kith_vec3 position;
    kith_quat rotation;
};

struct Family {
    entt::entity parent = entt::null, first_child = entt::null, next = entt::null;
    bool stale = false;
};

struct Forest {
    entt::registry registry;
    entt::storage_for_t<Local> &locals = registry.storage<Local>();
    entt::storage_for_t<Family> &families = registry.storage<Family>();
    entt::storage_for_t<kith_mat4> &worlds = registry.storage<kith_mat4>();
    std::vector<entt::entity> nodes, stale;

    void mark(entt::entity entity)
    {
        Family &family = families.get(entity);
        if (family.stale) return;
        family.stale = true;
        stale.push_back(entity);
        for (entt::entity child = family.first_child; child != entt::null;
             child = families.get(child).next)
            mark(child);
    }

    void work_out(entt::entity entity)
    {
        Family &family = families.get(entity);
        if (!family.stale) return;
        family.stale = false;
        const Local &local = locals.get(entity);
        kith_mat4 matrix = kith_mat4_from_transform({local.position, local.rotation, {1, 1, 1}});
        if (family.parent != entt::null) {
            work_out(family.parent);
            matrix = kith_mat4_multiply(&worlds.get(family.parent), &matrix);
        }
        worlds.get(entity) = matrix;
    }

    void flush()
    {
        for (entt::entity entity : stale) work_out(entity);
        stale.clear();
    }
};

void *create_forest(const tree_node *nodes, int count)
{
    auto *forest = new Forest;
    for (int i = 0; i < count; i++) {
        entt::entity entity = forest->nodes.emplace_back(forest->registry.create());
        Family family;
        if (nodes[i].parent >= 0) {
            family.parent = forest->nodes[nodes[i].parent];
            family.next = std::exchange(forest->families.get(family.parent).first_child, entity);
        }
        forest->families.emplace(entity, family);
        forest->locals.emplace(entity, nodes[i].position, nodes[i].rotation);
        forest->worlds.emplace(entity);
        forest->mark(entity);
    }
    forest->flush();
    return forest;
}

void destroy_forest(void *forest)
{
    delete static_cast<Forest *>(forest);
}

void move_nodes(void *opaque, const int *nodes, const kith_vec3 *positions, int count)
{
    Forest &forest = *static_cast<Forest *>(opaque);
    for (int i = 0; i < count; i++) {
        forest.locals.get(forest.nodes[nodes[i]]).position = positions[i];
        forest.mark(forest.nodes[nodes[i]]);
    }
    forest.flush();
}

kith_mat4 world_matrix(void *opaque, int node)
{
    Forest &forest = *static_cast<Forest *>(opaque);
    return forest.worlds.get(forest.nodes[node]);
}

} // namespace

const contender entt_contender = {
    create,        destroy,        spawn,      despawn,       sum_hp,
    step,          checkpoint,     roll_back,  save_and_load, checksum,
    create_forest, destroy_forest, move_nodes, world_matrix,  resimulate,
};
