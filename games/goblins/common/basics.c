#include "common/basics.h"

#include <dirent.h>
#include <errno.h>
#include <iconv.h>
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

void remove_scratch_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) return;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.') unlink(path_in(path, entry->d_name).text);
    closedir(folder);
    rmdir(path);
}

// Replaces `*text` with its UTF-8 form, or leaves it if it is not whole UTF-16. Returns its size.
static size_t convert_utf16(char **text, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return size;
    char *converted = allocate((int)size + 1, 2), *in = *text, *out = converted;
    size_t left = size, room = size * 2;
    bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (whole) size = (size_t)(out - converted);
    free(whole ? *text : converted);
    if (whole) *text = converted;
    return size;
}

char *read_text_file(const char *path, kith_error *error)
{
    enum { LARGEST = 16 << 20 };
    FILE *file = fopen(path, "rb");
    struct stat about;
    char *text = NULL;
    if (!file || fstat(fileno(file), &about) != 0) {
        fail_at(error, NULL, "cannot read %s: %s", path, strerror(errno));
    } else if (!S_ISREG(about.st_mode) || about.st_size > LARGEST) {
        fail_at(error, NULL, "%s must be a file of at most 16 MB", path);
    } else {
        text = allocate((int)about.st_size + 1, 1);
        size_t size = fread(text, 1, (size_t)about.st_size, file);
        if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
            size = convert_utf16(&text, size);
        if (ferror(file) || strlen(text) != size) {
            fail_at(error, NULL, "cannot read %s as text; save it as UTF-8", path);
            free(text);
            text = NULL;
        }
    }
    if (file) fclose(file);
    return text;
}

bool write_text_file(const char *path, const char *text, kith_error *error)
{
    file_path draft;
    snprintf(draft.text, sizeof draft.text, "%s.%ld.new", path, (long)getpid());
    FILE *file = fopen(draft.text, "wb");
    bool written = file && fputs(text, file) >= 0 && fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (file && fclose(file) != 0) written = false;
    if (written && rename(draft.text, path) == 0) return true;
    fail_at(error, NULL, "cannot write %s: %s", path, strerror(errno));
    unlink(draft.text);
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
