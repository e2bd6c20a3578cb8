// What is done with paths in the same way on every system.
#include "core/os/paths.h"

#include "core/base/text.h"
#include "core/os/atomic_file.h"
#include "core/os/places.h"

#include <errno.h>
#include <stdio.h>

const char *kith_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(KITH_SEPARATORS, name[-1])) name--;
    return name;
}

const char *kith_folder_of(kith_arena *arena, const char *path)
{
    size_t length = (size_t)(kith_file_name(path) - path);
    if (length == 0) return ".";
    return length == 1 ? "/" : kith_arena_substring(arena, path, length - 1);
}

bool kith_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    return length >= strlen(extension) &&
           kith_strcaseeq(path + length - strlen(extension), extension);
}

static bool lies_within(const char *real_path, const char *real_root)
{
    size_t length = strlen(real_root);
    return strncmp(real_path, real_root, length) == 0 &&
           (real_root[length - 1] == '/' || real_path[length] == '/');
}

void kith_join_asset_path(const char *root, const char *folder, const char *name, char *path,
                          size_t size)
{
    const char *relative = name + strspn(name, "/\\");
    const char *base = relative == name ? folder : root;
    size_t start = kith_streq(base, ".") ? 0 : strlen(base) + 1;
    snprintf(path, size, "%s%s%s", start ? base : "", start ? "/" : "", relative);
    for (size_t i = start; i < size && path[i]; i++)
        if (path[i] == '\\') path[i] = '/';
}

typedef struct nearest_file {
    kith_suggestion suggestion;
    char name[256];
} nearest_file;

// The name does not outlast the call, so the best one is copied.
static void consider_file(void *user, const char *name)
{
    nearest_file *nearest = user;
    kith_suggest(&nearest->suggestion, name);
    if (nearest->suggestion.best != name) return;
    snprintf(nearest->name, sizeof nearest->name, "%s", name);
    nearest->suggestion.best = nearest->name;
}

// Suggests a file name only from inside the asset root, so that a message reveals nothing outside
// it.
static kith_status refuse_missing(const char *real_root, const char *name, const char *path,
                                  const kith_origin *named_at, kith_report *report)
{
    int cause = errno;
    nearest_file nearest = {.suggestion.written = kith_file_name(path)};
    char folder[KITH_PATH_SIZE], real_folder[KITH_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(nearest.suggestion.written - path), path);
    if (!kith_path_exists(path) && kith_real_path(folder, real_folder) &&
        (kith_streq(real_folder, real_root) || lies_within(real_folder, real_root)))
        kith_each_in_folder(real_folder, consider_file, &nearest);
    return KITH_FAIL(report, KITH_ERROR_IO, named_at, "cannot find \"%s\" at \"%s\": %s%s", name,
                     path, strerror(cause), kith_suggestion_text(&nearest.suggestion));
}

kith_status kith_resolve_asset(kith_arena *arena, const char *root, const char *folder,
                               const char *name, const kith_origin *named_at, const char **path,
                               kith_report *report)
{
    size_t size = strlen(*name == '/' || *name == '\\' ? root : folder) + strlen(name) + 2;
    char *joined = kith_arena_allocate(arena, size);
    if (!joined) return KITH_OUT_OF_MEMORY(report);
    kith_join_asset_path(root, folder, name, joined, size);

    char real_root[KITH_PATH_SIZE];
    char real_path[KITH_PATH_SIZE];
    if (!kith_real_path(root, real_root))
        return KITH_FAIL(report, KITH_ERROR_IO, named_at, "cannot open the asset root \"%s\": %s",
                         root, strerror(errno));
    if (!kith_real_path(joined, real_path))
        return refuse_missing(real_root, name, joined, named_at, report);
    if (!lies_within(real_path, real_root))
        return KITH_FAIL(report, KITH_ERROR_VALUE, named_at,
                         "\"%s\" lies outside the asset root \"%s\"", name, root);
    *path = joined;
    return KITH_OK;
}

kith_status kith_make_folders(const char *folder, kith_report *report)
{
    char path[KITH_PATH_SIZE];
    size_t length = (size_t)snprintf(path, sizeof path, "%s/", folder);
    for (size_t i = 1; i < length && i < sizeof path; i++) {
        if (!strchr(KITH_SEPARATORS, path[i])) continue;
        path[i] = '\0';
        if (!kith_make_folder(path))
            return KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "cannot make the folder: %s", strerror(errno));
        path[i] = '/';
    }
    return KITH_OK;
}

kith_status kith_cannot_read(const char *path, const kith_origin *named_at, kith_status code,
                             const char *cause, kith_report *report)
{
    if (named_at) return KITH_FAIL(report, code, named_at, "cannot read \"%s\": %s", path, cause);
    return KITH_FAIL(report, code, &(kith_origin){.file = path}, "cannot read the file: %s", cause);
}

kith_status kith_refuse_size(const char *path, const kith_origin *named_at, size_t limit,
                             kith_report *report)
{
    char cause[80];
    snprintf(cause, sizeof cause, "it is larger than the limit of %zu MiB", limit >> 20);
    return kith_cannot_read(path, named_at, KITH_ERROR_LIMIT, cause, report);
}

const char *kith_beside_program(kith_arena *arena, const char *name, kith_report *report)
{
    if (kith_is_absolute(name)) return name;
    char program[KITH_PATH_SIZE];
    if (!kith_program_path(program)) {
        kith_report_error(report, KITH_ERROR_IO, NULL, "cannot find the program's own folder");
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    size_t size = strlen(program) + strlen(name) + 2;
    char *path = kith_arena_allocate(arena, size);
    if (path)
        snprintf(path, size, "%s/%s", program, name);
    else
        (void)KITH_OUT_OF_MEMORY(report);
    return path;
}

kith_status kith_user_data_path(const char *game, const char *name, char path[KITH_PATH_SIZE],
                                kith_report *report)
{
    char base[KITH_PATH_SIZE], folder[KITH_PATH_SIZE];
    KITH_TRY(kith_user_data_folder(base, report));
    snprintf(folder, sizeof folder, "%s/%s", base, game);
    if (snprintf(path, KITH_PATH_SIZE, "%s/%s", folder, name) >= KITH_PATH_SIZE)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL, "the path of the user's data is too long");
    return kith_make_folders(folder, report);
}

kith_status kith_write_file(const char *path, const void *bytes, size_t size, kith_report *report)
{
    if (!path) return KITH_FAIL(report, KITH_ERROR_MISUSE, NULL, "kith_write_file needs a path");
    return kith_begin_file(path, bytes, size, NULL, report);
}
