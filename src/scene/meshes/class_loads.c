// Asking for a class's mesh, and counting references to the answer.
#include "scene/meshes/class_mesh.h"
#include "scene/meshes/node_meshes.h"

kith_node_meshes *kith_node_meshes_of(const kith_sim *sim)
{
    return kith_plugin_user(sim, KITH_MESHES_PLUGIN);
}

kith_class_loads *kith_class_loads_of(kith_node_meshes *meshes, const kith_entry *entry)
{
    if (!KITH_RESERVE(kith_sim_allocator(meshes->scene->sim), &meshes->classes, entry->number + 1))
        return NULL;
    while (meshes->classes.count <= entry->number)
        meshes->classes.items[meshes->classes.count++] = (kith_class_loads){0};
    return &meshes->classes.items[entry->number];
}

void kith_release_load(kith_node_meshes *meshes, kith_mesh_load *load)
{
    if (!load) return;
    // Until it arrives, one reference is the loader's.
    if (--load->references == 1 && !load->arrived) kith_loader_cancel(&meshes->loader, load);
    if (load->references > 0) return;
    kith_load_destroy(load);
    meshes->freed_some = true;
}

kith_mesh_load *kith_request_load(kith_node_meshes *meshes, const kith_entry *entry,
                                  kith_state_maker *make_state, const void *user)
{
    kith_class_loads *loads = kith_class_loads_of(meshes, entry);
    if (!loads) return NULL;
    if (loads->shared && loads->shared->entry == entry) {
        loads->shared->references++;
        return loads->shared;
    }
    const kith_scene *scene = meshes->scene;
    kith_mesh_load *load =
        kith_load_create(meshes->cache, entry, scene->level ? scene->level->name : "",
                         kith_class_asset_place(scene, entry));
    if (!load) return NULL;
    if (meshes->standard_only) {
        kith_release_load(meshes, loads->shared);
        loads->shared = load;
        load->references++;
        load->arrived = !entry->definition.mesh.source;
        if (load->arrived) return load;
    } else if (!make_state(user, load->request.arena, &load->request.state)) {
        kith_load_destroy(load);
        return NULL;
    }
    load->references++;
    meshes->pending++;
    kith_loader_submit(&meshes->loader, load);
    return load;
}
