add_library(cluster_rig STATIC rig.c zone_process.c)
kith_strict(cluster_rig)
kith_add_schema(cluster_rig herald.kith)
target_link_libraries(cluster_rig PUBLIC
    kith::cluster goblins_game test_support PkgConfig::kith_cluster_libraries)
kith_add_tests(cluster_rig)
