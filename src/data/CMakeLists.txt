kith_add_library(data)
