#include "cli/commands.h"
#include "cli/starter.h"
#include "core/base/text.h"
#include "core/os/atomic_file.h"
#include "core/os/files.h"

#include <stdio.h>
#include <string.h>

#define STARTER_NAME "meadow"

// A new repository often has a .gitignore of its own.
static bool is_optional(const starter_file *file)
{
    return file->name[0] == '.';
}

static kith_status place_in(const char *folder, const starter_file *file, char path[KITH_PATH_SIZE],
                            kith_report *report)
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (snprintf(path, KITH_PATH_SIZE, "%s%s%s", folder, slash, file->name) < KITH_PATH_SIZE)
        return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_IO, NULL, "the folder's name is too long");
}

// The game's name decides where its saves go, so each game needs its own: that of its folder, less
// what a C string or another system's folder cannot hold.
static void name_game(const char *folder, char name[KITH_PATH_SIZE])
{
    char real[KITH_PATH_SIZE];
    size_t length = 0;
    for (const char *at = kith_real_path(folder, real) ? kith_file_name(real) : ""; *at; at++)
        if ((unsigned char)*at >= ' ' && !strchr("\"\\?*:<>|", *at)) name[length++] = *at;
    name[length] = '\0';
    if (length == 0 || !kith_utf8_valid(name)) kith_copy_text(name, STARTER_NAME);
}

static kith_status write_named(const char *path, const char *text, const char *name,
                               kith_report *report)
{
    const char *quote = strstr(text, "\"" STARTER_NAME "\"");
    if (!quote) return kith_write_file(path, text, strlen(text), report);
    kith_buffer named = {0};
    kith_buffer_format(&named, "%.*s\"%s%s", (int)(quote - text), text, name,
                       quote + 1 + strlen(STARTER_NAME));
    kith_status status = named.failed ? KITH_OUT_OF_MEMORY(report)
                                      : kith_write_file(path, named.data, named.size, report);
    kith_buffer_free(&named);
    return status;
}

static kith_status write_game(const char *folder, kith_report *report)
{
    char path[KITH_PATH_SIZE];
    for (const starter_file *file = starter_files; file->name; file++) {
        KITH_TRY(place_in(folder, file, path, report));
        if (kith_path_exists(path) && !is_optional(file))
            return KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "this is there already, so nothing was written; name another folder");
    }
    KITH_TRY(kith_make_folders(folder, report));
    char name[KITH_PATH_SIZE];
    name_game(folder, name);
    for (const starter_file *file = starter_files; file->name; file++) {
        KITH_TRY(place_in(folder, file, path, report));
        if (!kith_path_exists(path))
            KITH_TRY(write_named(path, (const char *)file->text, name, report));
    }
    return KITH_OK;
}

int new_command(int argc, char **argv)
{
    command_line line = {
        .usage = "kith new DIR",
        .summary = "Makes a small CMake game in DIR, with a schema, its behaviors and a level.\n"
                   "It replaces no file.",
        .options = (const option[]){{0}},
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    const char *folder = line.operands[0];
    if (!*folder) return kith_usage_error(&line, "the folder's name is empty");
    if (write_game(folder, &(kith_report){.on_problem = kith_print_problem}) != KITH_OK)
        return EXIT_BAD_INPUT;
    printf("Made a game in %s. To play it, run this there:\n\n"
           "    cmake -B build && cmake --build build && build/play\n",
           folder);
    return EXIT_GOOD;
}
