// Kith's physics beside Jolt's.
#ifndef BENCH_PHYSICS_PHYSICS_CASES_H
#define BENCH_PHYSICS_PHYSICS_CASES_H

#include <stdio.h>

enum { PHYSICS_CASE_COUNT = 3 };

// Milliseconds. Zero where a side was not measured.
typedef struct physics_figures {
    double kith, other;
} physics_figures;

// Runs and prints the cases that have `only` in their names, or with null, all.
void run_physics_cases(const char *only, physics_figures results[PHYSICS_CASE_COUNT]);

// Writes members of a JSON object, each after `separator`, and returns the next separator.
const char *write_physics_json(FILE *file, const char *separator,
                               const physics_figures results[PHYSICS_CASE_COUNT]);

#endif
