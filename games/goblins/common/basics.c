#include "common/basics.h"

#include <kith/document.h>
#include <kith/file.h>

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void *need(void *pointer)
{
    if (pointer) return pointer;
    fputs("goblins: out of memory\n", stderr);
    abort();
}

void *allocate(int count, size_t size)
{
    return need(calloc(count > 0 ? (size_t)count : 1, size));
}

const char *copy_text(kith_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(need(kith_arena_allocate(arena, size)), text, size);
}

bool fail_at(kith_error *error, const kith_origin *origin, const char *format, ...)
{
    char cause[KITH_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    *error = (kith_error){.code = KITH_ERROR_VALUE};
    if (origin && origin->line)
        snprintf(error->message, sizeof error->message, "%s:%d:%d: %s", origin->file, origin->line,
                 origin->column, cause);
    else if (origin)
        snprintf(error->message, sizeof error->message, "%s: %s", origin->file, cause);
    else
        memcpy(error->message, cause, sizeof cause);
    return false;
}

file_path path_in(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

bool make_folders(const char *path, kith_error *error)
{
    file_path part = path_in(path, "");
    for (char *end = strchr(part.text + 1, '/'); end; end = strchr(end + 1, '/')) {
        *end = 0;
        if (mkdir(part.text, 0700) != 0 && errno != EEXIST)
            return fail_at(error, NULL, "cannot make the folder %s: %s", part.text,
                           strerror(errno));
        *end = '/';
    }
    return true;
}

bool make_scratch_folder(file_path *path, kith_error *error)
{
    const char *parent = getenv("TMPDIR");
    *path = path_in(parent && *parent ? parent : "/tmp", "goblins-XXXXXX");
    return mkdtemp(path->text) ||
           fail_at(error, NULL, "cannot make the folder %s: %s", path->text, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void remove_scratch_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *read_text_file(const char *path, kith_error *error)
{
    kith_arena *arena = need(kith_arena_create(NULL));
    kith_report report = {0};
    const char *text;
    char *copy =
        kith_read_text_file(arena, path, &text, &report) == KITH_OK ? need(strdup(text)) : NULL;
    if (!copy) *error = report.last_error;
    kith_arena_destroy(arena);
    return copy;
}

bool write_text_file(const char *path, const char *text, kith_error *error)
{
    kith_report report = {0};
    if (kith_write_file(path, text, strlen(text), &report) == KITH_OK) return true;
    *error = report.last_error;
    return false;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void sleep_until(double when)
{
    struct timespec until = {(time_t)when, (long)((when - floor(when)) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}
