// Runs a target under libFuzzer, or as a test of its seeds and of what fuzzing has found.
#include "target.h"

#include <glob.h>
#include <stdio.h>

static char *read_sample(const char *path, size_t *size)
{
    char whole[1024];
    snprintf(whole, sizeof whole, "%s/%s", SOURCE_DIR, path);
    return read_whole_file(whole, size);
}

void add_seed_file(const char *path)
{
    size_t size;
    char *bytes = read_sample(path, &size);
    add_seed(bytes, size);
    free(bytes);
}

void copy_sample(const char *path, const char *name)
{
    size_t size;
    char *bytes = read_sample(path, &size);
    write_temporary(name, bytes, size);
    free(bytes);
}

#ifdef WITH_LIBFUZZER

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// The corpus is the working folder.
void add_seed(const void *bytes, size_t size)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "seed-%d", ++count);
    FILE *file = fopen(name, "wb");
    assert_non_null(file);
    fwrite(bytes, 1, size, file);
    fclose(file);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    make_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    try_input(bytes, size);
    return 0;
}

#else

void add_seed(const void *bytes, size_t size)
{
    if (!try_input(bytes, size))
        fail_msg("this seed is refused: %.*s", size < 200 ? (int)size : 200, (const char *)bytes);
}

TEST(the_seeds_are_accepted_and_the_findings_do_no_harm)
{
    make_seeds();
    glob_t found;
    glob(SOURCE_DIR "/tests/fuzz/findings/" TARGET_NAME "-*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        char *bytes = read_whole_file(found.gl_pathv[i], &size);
        print_message("%s\n", found.gl_pathv[i]);
        try_input((const uint8_t *)bytes, size);
        free(bytes);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seeds_are_accepted_and_the_findings_do_no_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
