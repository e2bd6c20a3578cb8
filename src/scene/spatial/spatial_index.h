// Where the scene's entities and meshes are. Each of its two trees is made by the first query that
// needs it, and is brought up to date by each later one.
#ifndef KITH_SCENE_SPATIAL_SPATIAL_INDEX_H
#define KITH_SCENE_SPATIAL_SPATIAL_INDEX_H

#include "core/base/hash_index.h"
#include "scene/graph/scene.h"
#include "scene/spatial/posed_mesh.h"

#include <kith/picking.h>

typedef struct kith_indexed_node {
    int point_leaf, mesh_leaf;
    kith_mesh_bvh *fixed;  // of the level's mesh or the class's, which no timing decides
    kith_mesh_bvh *loaded; // the node's own, for a mesh that another source gave
    uint32_t mesh_stamp;   // that `loaded` is for
    bool hidden;
    bool posed; // it has a model's parts
} kith_indexed_node;

typedef struct kith_spatial_index {
    kith_scene *scene;
    KITH_ARRAY(kith_indexed_node) nodes;
    kith_bvh points, meshes;
    bool has_points, has_meshes;
    KITH_ARRAY(kith_mesh_bvh *) fixed_trees;
    kith_index fixed_by_mesh;
    kith_buffer found;        // a query's results, before they are sorted
    kith_point_list deformed; // room for the largest part that is skinned or morphed
    bool filtering;
} kith_spatial_index;

// Null, having reported any failure, if there is nothing to search.
kith_spatial_index *kith_index_for_points(kith_sim *sim);
kith_spatial_index *kith_index_for_meshes(kith_sim *sim);

// The tree of a mesh that lasts as long as the level, made on first use. Null without memory.
kith_mesh_bvh *kith_fixed_tree(kith_spatial_index *index, const kith_mesh *mesh);

// `filter` may be null, and `entity` none for the level's scenery.
bool kith_filter_accepts(kith_spatial_index *index, const kith_space_filter *filter,
                         kith_entity entity);

typedef struct kith_node_hit {
    kith_mesh_hit mesh;
    int node;
    kith_entity entity;
} kith_node_hit;

// The nearest hit of a sweep whose direction has length 1.
bool kith_sweep_scene(kith_spatial_index *index, kith_sweep sweep, const kith_space_filter *filter,
                      kith_node_hit *hit);

#endif
