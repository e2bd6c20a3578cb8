// EnTT, in its fastest idiom for each case. Pools are fetched once rather than looked up by type.
// An ordered step is one pass over an owning group, a batch step has a pool for each field and runs
// over their raw pages, and a checkpoint is a copy of the pages.
#include "contender.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <algorithm>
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

// The batch step's, in place of Health.
template <int Number> struct Field {
    int32_t value;
};
using Hp = Field<0>;
using Rate = Field<1>;
using Fighting = Field<2>;

constexpr size_t PAGE = ENTT_PACKED_PAGE;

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

    // Every entity has every component, so the pools stay in step as an owning group's do.
    template <typename Visit> void each_pool(Visit visit)
    {
        visit(registry.storage<Position>());
        visit(registry.storage<Velocity>());
        if (style != STEP_BATCH) return visit(registry.storage<Health>());
        visit(registry.storage<Hp>());
        visit(registry.storage<Rate>());
        visit(registry.storage<Fighting>());
    }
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

void spawn_by_field(entt::registry &registry, const creature *creatures, int count,
                    uint64_t *handles)
{
    for (int i = 0; i < count; i++) {
        entt::entity entity = registry.create();
        registry.emplace<Position>(entity, creatures[i].position);
        registry.emplace<Velocity>(entity, creatures[i].velocity);
        registry.emplace<Hp>(entity, creatures[i].hp);
        registry.emplace<Rate>(entity, creatures[i].rate);
        registry.emplace<Fighting>(entity, creatures[i].fighting);
        handles[i] = entt::to_integral(entity);
    }
}

void spawn(void *world, const creature *creatures, int count, uint64_t *handles)
{
    entt::registry &registry = world_of(world).registry;
    if (world_of(world).style == STEP_BATCH)
        return spawn_by_field(registry, creatures, count, handles);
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

inline void step_page(Position *__restrict positions, const Velocity *__restrict velocities,
                      Hp *__restrict hp, const Rate *__restrict rate, Fighting *__restrict fighting,
                      size_t count)
{
    for (size_t i = 0; i < count; i++) move(&positions[i].value, &velocities[i].value);
    for (size_t i = 0; i < count; i++) {
        hp[i].value = regenerated(hp[i].value, rate[i].value);
        think_without_branches(&hp[i].value, &fighting[i].value);
    }
}

// The group is made at the first step, so that it slows no spawn or despawn that is timed.
inline void step_world(World &world)
{
    entt::registry &registry = world.registry;
    if (world.style != STEP_BATCH) {
        registry.group<Position, Velocity, Health>().each(
            [](Position &position, Velocity &velocity, Health &health) {
                move(&position.value, &velocity.value);
                health.hp = regenerated(health.hp, health.rate);
                think(&health.hp, &health.fighting);
            });
        return;
    }
    auto *positions = registry.storage<Position>().raw();
    auto *velocities = registry.storage<Velocity>().raw();
    auto *hp = registry.storage<Hp>().raw();
    auto *rate = registry.storage<Rate>().raw();
    auto *fighting = registry.storage<Fighting>().raw();
    for (size_t size = registry.storage<Position>().size(), i = 0; i * PAGE < size; i++)
        step_page(positions[i], velocities[i], hp[i], rate[i], fighting[i],
                  std::min(PAGE, size - i * PAGE));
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

// No case spawns or despawns between a checkpoint and its rollback, so the entities and the sparse
// sets are left out. A game would have to keep those too.
template <bool Back> void copy_pages(World &world, Archive &archive)
{
    archive.bytes.resize(sizeof(creature) * world.registry.storage<Position>().size());
    char *at = archive.bytes.data();
    world.each_pool([&](auto &pool) {
        for (size_t i = 0; i * PAGE < pool.size(); i++) {
            size_t size = std::min(PAGE, pool.size() - i * PAGE) * sizeof **pool.raw();
            if (Back)
                std::memcpy(pool.raw()[i], at, size);
            else
                std::memcpy(at, pool.raw()[i], size);
            at += size;
        }
    });
}

void checkpoint(void *world)
{
    copy_pages<false>(world_of(world), world_of(world).archive);
}

void roll_back(void *world)
{
    copy_pages<true>(world_of(world), world_of(world).archive);
}

void resimulate(void *world)
{
    roll_back(world);
    for (Archive &archive : world_of(world).later) {
        step(world);
        copy_pages<false>(world_of(world), archive);
    }
}

void save_and_load(void *opaque)
{
    World &world = world_of(opaque);
    world.archive.at = 0;
    Writer writer{world.archive};
    entt::snapshot{world.registry}
        .get<entt::entity>(writer)
        .get<Position>(writer)
        .get<Velocity>(writer)
        .get<Health>(writer);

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

uint64_t checksum(void *world)
{
    entt::registry &registry = world_of(world).registry;
    uint64_t sum = 0;
    for (auto [entity, position, velocity] : registry.view<Position, Velocity>().each()) {
        Health health =
            world_of(world).style == STEP_BATCH
                ? Health{registry.get<Hp>(entity).value, registry.get<Rate>(entity).value,
                         registry.get<Fighting>(entity).value}
                : registry.get<Health>(entity);
        creature one{position.value, velocity.value, health.hp, health.rate, health.fighting};
        sum += creature_checksum(&one);
    }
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

struct Vigor {
    int32_t value;
};

struct Guard {
    int32_t post;
};

struct Asleep {
    int32_t depth;
};

// An owning group keeps its members at the front of each pool.
struct Watch {
    entt::registry registry;
    decltype(registry.group<Vigor, Guard>(entt::get<>, entt::exclude<Asleep>)) group =
        registry.group<Vigor, Guard>(entt::get<>, entt::exclude<Asleep>);
    entt::storage<Vigor> &pool = registry.storage<Vigor>();
};

} // namespace

void *entt_create_watch(int count)
{
    auto *watch = new Watch;
    for (int i = 0; i < count; i++) {
        const entt::entity entity = watch->registry.create();
        watch->registry.emplace<Vigor>(entity, i % FULL_HP);
        if (i % 10 == 1) watch->registry.emplace<Asleep>(entity, 0);
        if (i % 10 < 2) watch->registry.emplace<Guard>(entity, 0);
    }
    return watch;
}

int64_t entt_sum_watch(void *world)
{
    const Watch &watch = *static_cast<Watch *>(world);
    constexpr size_t page = entt::component_traits<Vigor>::page_size;
    int64_t sum = 0;
    for (size_t first = 0, count = watch.group.size(); first < count; first += page) {
        const Vigor *hp = watch.pool.raw()[first / page];
        for (size_t i = 0; i < std::min(page, count - first); i++) sum += hp[i].value;
    }
    return sum;
}

void entt_destroy_watch(void *world)
{
    delete static_cast<Watch *>(world);
}

const contender entt_contender = {
    create,        destroy,        spawn,      despawn,       sum_hp,
    step,          checkpoint,     roll_back,  save_and_load, checksum,
    create_forest, destroy_forest, move_nodes, world_matrix,  resimulate,
};
