// A source of the game's own before the standard one, and a pool of bullets.
#include "example.h"
#include "meshes.kith.h"

#include <kith/pool.h>

#include <string.h>

static kith_status load_boulder(void *user, const kith_mesh_request *request,
                                const kith_mesh **mesh)
{
    (void)user;
    if (strcmp(request->name, "Boulder") != 0) return KITH_OK; // declines
    kith_value girth =
        kith_value_real(kith_value_number(kith_value_find(&request->state, "girth"), 1));
    kith_mesh_def def = {.source = "box", .params = KITH_MAP(KITH_KEY("size", girth))};
    return kith_load_mesh(request, &def, mesh);
}

int main(void)
{
    kith_sim *sim = open_example(&meshes_schema);
    const kith_mesh_source sources[] = {{load_boulder, NULL}, {kith_standard_mesh_source, NULL}};
    kith_meshes_def def = kith_default_meshes_def();
    def.sources = sources;
    def.source_count = 2;
    EXPECT(kith_add_meshes(sim, &def) == KITH_OK);

    kith_entity boulder = Boulder_spawn(sim, (BoulderInit){KITH_WITH(girth, 6)});
    EXPECT(kith_pool_prewarm(sim, "Bullet", 4, kith_value_null()) == KITH_OK);
    EXPECT(kith_wait_for_meshes(sim) == KITH_OK);
    kith_node_info node;
    EXPECT(kith_describe_node(sim, kith_entity_node(sim, boulder), &node) &&
           node.mesh->high.x == 3);

    kith_entity bullet = Bullet_spawn(sim, (BulletInit){0});
    EXPECT(kith_pool_count(sim, "Bullet") == 3);
    kith_despawn(sim, bullet);
    EXPECT(kith_pool_count(sim, "Bullet") == 4);
    kith_sim_destroy(sim);
}
