// Passing on problems that were found earlier, or on another thread.
#ifndef KITH_SCENE_MESHES_PROBLEMS_H
#define KITH_SCENE_MESHES_PROBLEMS_H

#include "core/sim/plugin.h"

// Records a problem word for word. `report` may be null.
void kith_repeat_problem(kith_report *report, const kith_error *problem);

// The error `Class: mesh: cause`.
kith_error kith_class_mesh_error(const kith_entry *entry, const kith_error *cause);

// Tells the game of a problem as a warning, unless it has been told in these words before. A mesh
// that is missing must not stop the game, or its timing would matter.
void kith_warn_once(kith_sim *sim, const kith_error *problem);

#endif
