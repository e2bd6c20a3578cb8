#include "support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char folder[512];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

test_path temporary_path(const char *name)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/kith-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

test_path write_temporary(const char *name, const void *bytes, size_t size)
{
    test_path path = temporary_path(name);
    for (char *slash = path.text + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path.text, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

test_path write_temporary_text(const char *name, const char *text)
{
    return write_temporary(name, text, strlen(text));
}

char *read_whole_file(const char *path, size_t *size)
{
    struct stat status;
    assert_true(stat(path, &status) == 0);
    size_t length = (size_t)status.st_size;
    char *bytes = calloc(length + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(bytes);
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}
