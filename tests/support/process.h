// Running a program as a user would, and keeping what it prints.
#ifndef TESTS_SUPPORT_PROCESS_H
#define TESTS_SUPPORT_PROCESS_H

#include "support/test.h"

// The texts last until the next run.
typedef struct process_result {
    int status; // the exit status, or 128 plus the signal
    const char *out, *err;
} process_result;

// `arguments` ends in null, and its first is the program, which is looked for on the PATH.
process_result run_process(const char *const *arguments);

#define RUN(...) run_process((const char *const[]){__VA_ARGS__, NULL})
#define RUN_KITH(...) RUN(KITH_COMMAND, __VA_ARGS__)

// Asserts the exit status, and shows what the program printed if it is another.
#define assert_exit(result, expected) check_exit(result, expected, __FILE__, __LINE__)
void check_exit(process_result result, int expected, const char *file, int line);

int count_lines(const char *text);

#endif
