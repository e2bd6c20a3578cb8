#include "cli/commands.h"
#include "cli/starter.h"
#include "core/os/atomic_file.h"
#include "core/os/files.h"

#include <stdio.h>
#include <string.h>

static kith_status place_in(const char *folder, const starter_file *file, char path[KITH_PATH_SIZE],
                            kith_report *report)
{
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (snprintf(path, KITH_PATH_SIZE, "%s%s%s", folder, slash, file->name) < KITH_PATH_SIZE)
        return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_IO, NULL, "the folder's name is too long");
}

static kith_status write_game(const char *folder, kith_report *report)
{
    char path[KITH_PATH_SIZE];
    for (const starter_file *file = starter_files; file->name; file++) {
        KITH_TRY(place_in(folder, file, path, report));
        if (kith_path_exists(path))
            return KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "this is there already, so nothing was written; name another folder");
    }
    KITH_TRY(kith_make_folders(folder, report));
    for (const starter_file *file = starter_files; file->name; file++) {
        KITH_TRY(place_in(folder, file, path, report));
        KITH_TRY(kith_write_file(path, file->text, strlen((const char *)file->text), report));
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
