// Jolt's side of the physics cases: its default settings, on one thread, with Kith's friction.
#include "engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <cstring>
#include <vector>

namespace
{
using namespace JPH;

enum : ObjectLayer { STILL, MOVING };

// Plain memory, which is much faster than the string stream of Jolt's own recorder.
class Recording final : public StateRecorder
{
  public:
    void WriteBytes(const void *data, size_t count) override
    {
        if (size + count > bytes.size()) bytes.resize(2 * (size + count));
        std::memcpy(&bytes[size], data, count);
        size += count;
    }

    void ReadBytes(void *data, size_t count) override
    {
        std::memcpy(data, &bytes[read], count);
        read += count;
    }

    bool IsEOF() const override
    {
        return read > size;
    }
    bool IsFailed() const override
    {
        return false;
    }

    std::vector<char> bytes;
    size_t size = 0, read = 0;
};

struct World {
    BroadPhaseLayerInterfaceTable layers{2, 2};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    TempAllocatorImpl memory{64 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::vector<BodyID> bodies;
    Recording checkpoints[BENCH_CHECKPOINTS];
};

Vec3 convert(kith_vec3 v)
{
    return {v.x, v.y, v.z};
}

void add_ground(World &world, const bench_scene *scene)
{
    TriangleList triangles;
    for (const kith_vec3 *p = scene->corners; p && p < scene->corners + 3 * scene->triangle_count;
         p += 3)
        triangles.push_back(Triangle(convert(p[0]), convert(p[1]), convert(p[2])));
    Ref<Shape> shape = scene->corners ? MeshShapeSettings(triangles).Create().Get()
                                      : BoxShapeSettings(Vec3(200, 0.5F, 200)).Create().Get();
    BodyCreationSettings ground(shape, RVec3(0, scene->corners ? 0 : -0.5F, 0), Quat::sIdentity(),
                                EMotionType::Static, STILL);
    ground.mFriction = 0.6F;
    world.system.GetBodyInterface().CreateAndAddBody(ground, EActivation::DontActivate);
}

void *create(const bench_scene *scene)
{
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    auto *world = new World;
    for (ObjectLayer layer : {STILL, MOVING})
        world->layers.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(static_cast<uint8>(layer)));
    auto room = static_cast<uint>(scene->body_count + 1);
    world->system.Init(room, 0, 4 * room, 4 * room, world->layers, world->broad_filter,
                       world->pair_filter);
    add_ground(*world, scene);
    const Ref<Shape> shapes[] = {new BoxShape(Vec3::sReplicate(0.5F)), new SphereShape(0.5F),
                                 new CapsuleShape(0.25F, 0.25F), new CylinderShape(0.5F, 0.5F)};
    for (const bench_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        BodyCreationSettings settings(shapes[body->shape], convert(body->position),
                                      Quat::sIdentity(), EMotionType::Dynamic, MOVING);
        settings.mFriction = 0.6F;
        settings.mAllowSleeping = scene->may_sleep;
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = 1;
        world->bodies.push_back(
            world->system.GetBodyInterface().CreateAndAddBody(settings, EActivation::Activate));
    }
    world->system.OptimizeBroadPhase();
    return world;
}

World &of(void *world)
{
    return *static_cast<World *>(world);
}
} // namespace

const bench_engine jolt_engine = {
    create,
    [](void *world) { delete &of(world); },
    [](void *) {},
    [](void *world) { of(world).system.Update(1.0F / 60, 1, &of(world).memory, &of(world).jobs); },
    [](void *world, int number) {
        of(world).checkpoints[number].size = 0;
        of(world).system.SaveState(of(world).checkpoints[number]);
    },
    [](void *world, int number) {
        of(world).checkpoints[number].read = 0;
        of(world).system.RestoreState(of(world).checkpoints[number]);
    },
    [](void *world, int body) {
        RVec3 at = of(world).system.GetBodyInterface().GetPosition(of(world).bodies[body]);
        return kith_vec3{at.GetX(), at.GetY(), at.GetZ()};
    },
};
