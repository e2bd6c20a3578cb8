kith_add_library(app)
