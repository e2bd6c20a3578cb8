#include "cli/commands.h"

#include <kith/diff.h>
#include <kith/save.h>

#include <stdio.h>

typedef struct diff_output {
    bool quiet;
    bool differ;
} diff_output;

static bool print_difference(void *user, const kith_difference *difference)
{
    diff_output *output = user;
    output->differ = true;
    return !output->quiet && puts(difference->text) != EOF;
}

static bool compare_files(kith_arena *arena, char **paths, diff_output *output)
{
    kith_report report = {.on_problem = kith_print_problem};
    kith_value first;
    kith_value second;
    return kith_read_save(arena, paths[0], &first, &report) == KITH_OK &&
           kith_read_save(arena, paths[1], &second, &report) == KITH_OK &&
           kith_diff(NULL, &first, &second, print_difference, output, &report) == KITH_OK;
}

int diff_command(int argc, char **argv)
{
    diff_output output = {0};
    const option options[] = {
        {.name = "--quiet", .help = "print no differences", .flag = &output.quiet},
        {0},
    };
    command_line line = {
        .usage = "kith diff FIRST SECOND [--quiet]",
        .summary = "Names each entity and field in which two saves differ, with both values, and\n"
                   "exits with 1 if any does. Each save may be in either format.",
        .options = options,
        .least_operands = 2,
        .most_operands = 2,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;

    kith_arena *arena = kith_arena_create(NULL);
    if (!arena) fputs("error: out of memory\n", stderr);
    bool compared = arena && compare_files(arena, line.operands, &output);
    kith_arena_destroy(arena);
    return compared && !output.differ ? EXIT_GOOD : EXIT_BAD_INPUT;
}
