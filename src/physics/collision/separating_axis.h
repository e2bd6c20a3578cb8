// The separating-axis test for a box against a box or a triangle. For these pairs it is much faster
// than EPA, and its normals are exact.
#ifndef KITH_PHYSICS_COLLISION_SEPARATING_AXIS_H
#define KITH_PHYSICS_COLLISION_SEPARATING_AXIS_H

#include "physics/collision/shape.h"

typedef struct kith_axis {
    dvec normal;       // from a to b
    double separation; // along it; negative for an overlap
} kith_axis;

// The axis of greatest separation between `a`, a box or a triangle, and `box`. In a near tie a's
// faces win, then the box's, so that a resting contact keeps its normal. It may stop early at an
// axis whose separation exceeds `limit`.
kith_axis kith_separating_axis(const kith_solid *a, const kith_solid *box, double limit);

#endif
