// Models' clips and bones. Part of kith::scene. The functions of `Animator`, `Socket` and `Scaled`,
// which kith_add_scene registers, are generated into <kith/animation.kith.h>.
#ifndef KITH_ANIMATION_H
#define KITH_ANIMATION_H

#include <kith/animation.kith.h>
#include <kith/scene.h>

KITH_BEGIN_C

// Where a bone is in the world now, with the same bits on every machine. A bone is any node of the
// entity's model, or any at or below the node that it has adopted. A hook may ask. Fails, leaving
// `world` alone, if the entity is gone or has no such bone.
kith_status kith_bone_matrix(kith_sim *sim, kith_entity entity, const char *bone, kith_mat4 *world);

// Writes the length of a clip that the entity could play. Fails, leaving `seconds` alone, if the
// entity is gone or has no such clip.
kith_status kith_clip_seconds(kith_sim *sim, kith_entity entity, const char *clip, float *seconds);

KITH_END_C

#endif
