// Where the program is, and where its user's files go.
#ifndef KITH_CORE_OS_PLACES_H
#define KITH_CORE_OS_PLACES_H

#include "core/os/files.h"

// The path of `name` in the folder of the running program, in `arena`. An absolute name stays as it
// is. Null on failure.
const char *kith_beside_program(kith_arena *arena, const char *name, kith_report *report);

// The path of `name` in the game's folder among the user's data, which it makes if need be.
kith_status kith_user_data_path(const char *game, const char *name, char path[KITH_PATH_SIZE],
                                kith_report *report);

// Links are followed.
bool kith_is_folder(const char *path);

#endif
