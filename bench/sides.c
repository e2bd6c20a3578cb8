#include "measure.h"

const contender *const sides[SIDE_COUNT] = {
    [KITH] = &kith_contender,
#ifdef HAVE_ENTT
    [ENTT] = &entt_contender,
#endif
    [FLOOR] = &array_contender,
};
