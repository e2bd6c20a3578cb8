kith_add_library(net)
