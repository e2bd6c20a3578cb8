#include "core/registry.h"

const kith_schema kith_builtin_schema = {.abi = KITH_ABI, .name = "kith_builtin"};
