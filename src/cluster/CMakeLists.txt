kith_add_library(cluster)
