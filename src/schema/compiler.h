// The schema compiler, from a file to C.
#ifndef KITH_SCHEMA_COMPILER_H
#define KITH_SCHEMA_COMPILER_H

#include "core/base/report.h"

// The texts are in the arena that was given.
typedef struct kith_compiled_schema {
    const char *stem; // `game`, of game.kith
    const char *header, *source;
    const char *const *inputs; // the paths of the schema and of the files that it imports
    int input_count;
} kith_compiled_schema;

// `module` compiles one of Kith's own schemas, whose names get the `kith_` prefix.
kith_status kith_compile_schema(const char *path, bool module, kith_arena *arena,
                                kith_compiled_schema *result, kith_report *report);

// The same checks, with no result.
kith_status kith_check_schema_file(const char *path, kith_report *report);

#endif
