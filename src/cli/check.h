// What the parts of `kith check` share.
#ifndef KITH_CLI_CHECK_H
#define KITH_CLI_CHECK_H

#include "core/base/arena.h"
#include "host/game.h"
#include "scene/gltf/model.h"

// The check of one file.
typedef struct file_check {
    const char *path;
    const game_library *game;
    const char *assets;     // from --assets, or null
    const char *last_level; // the path of the last level that was checked, or null
    kith_arena *arena;
    kith_report report;
    const char *left_out; // what could not be checked, or null
} file_check;

// A simulation with the game's classes, whose problems all go to the check. Null, having counted an
// error, on failure.
kith_sim *create_check_sim(file_check *check, const char *name);

void check_save(file_check *check);
void check_arcade(file_check *check);
void check_migrations(file_check *check);
void check_lone_bindings(file_check *check);

// Builds each template and layout of the 2D scene in force. Despawns all else.
void check_unspawned_arcade(kith_sim *sim);

// These open images: a model's, those of the files that classes have read, and a 2D scene's.
void check_model_images(const kith_model *model, kith_report *report);
void check_class_images(kith_sim *sim);
void check_sprites(kith_sim *sim);

#endif
