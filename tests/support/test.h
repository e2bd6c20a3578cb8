// What every test includes: cmocka, and the helpers that more than one folder of tests needs.
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <kith/kith.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// Lets static analysis see that a test stops where an assertion fails.
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) ((pointer) ? (void)0 : __builtin_trap())
#endif

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#define assert_near(actual, expected, tolerance)                                                   \
    check_near((double)(actual), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

// Asserts that a call returned KITH_OK, and shows `error` if it did not.
#define assert_ok(error, call) check_ok(call, error, __FILE__, __LINE__)
void check_ok(kith_status status, const kith_error *error, const char *file, int line);

// Asserts an error's code, and that its message has `part` in it.
#define assert_error(error, code, part) check_error(error, code, part, __FILE__, __LINE__)
void check_error(const kith_error *error, kith_status code, const char *part, const char *file,
                 int line);

// Keeps every message, a line each. Give `record_problem` and one of these as a kith_problem_fn.
typedef struct problem_log {
    int errors, warnings;
    char text[16384];
} problem_log;

void record_problem(void *log, const kith_error *problem);

// Counts blocks and bytes, and can refuse one chosen allocation.
typedef struct counting_memory {
    long allocations; // calls that asked for memory
    long refuse;      // which of them to refuse, from 1; zero for none
    long live_blocks;
    size_t live_bytes;
} counting_memory;

kith_allocator counting_allocator(counting_memory *memory);

// For the programs that a test runs from now on, if they open a display.
void ignore_leaks_of_programs(void);

// A seeded generator for property tests, apart from any simulation's.
uint64_t test_random(uint64_t *seed);
int test_random_below(uint64_t *seed, int limit);

typedef struct test_path {
    char text[1024];
} test_path;

// `name` inside a folder of this process's own, which is removed when it exits.
test_path temporary_path(const char *name);

// Writes a file there, making the folders in `name`, and returns its path.
test_path write_temporary(const char *name, const void *bytes, size_t size);
test_path write_temporary_text(const char *name, const char *text);

// The file's bytes and a zero, to be freed with free(). `size` may be null.
char *read_whole_file(const char *path, size_t *size);

#endif
