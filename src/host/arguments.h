// Parsing a command's arguments, and printing its problems.
#ifndef KITH_HOST_ARGUMENTS_H
#define KITH_HOST_ARGUMENTS_H

#include "core/base/memory.h"

#include <kith/host.h>

enum { EXIT_GOOD = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

// Set one of `flag`, `text` and `number`. A list of options ends in a zeroed one.
typedef struct option {
    const char *name;       // "--steps"
    const char *value_name; // "N"; null for a flag
    const char *help;
    bool *flag;
    const char **text;
    uint64_t *number;
    uint64_t least, most; // of a number
} option;

typedef struct command_line {
    const char *usage;   // "kith run LEVEL [OPTION...]"
    const char *summary; // a paragraph for --help
    const option *options;
    int least_operands, most_operands;
    // Set by kith_parse_arguments.
    char **operands;
    int operand_count;
    int exit_status;
} command_line;

// Takes `--name value`, `--name=value` and `--`. False if the command should stop with
// `exit_status`, its help or a usage error having been printed.
bool kith_parse_arguments(command_line *line, int argc, char **argv);

// Prints the message and the usage line, and returns EXIT_BAD_USAGE.
KITH_PRINTF(2, 3) int kith_usage_error(const command_line *line, const char *format, ...);

// Reads `800x600`, with sides from 1 to 8192.
bool kith_parse_size(const char *text, int *width, int *height);

// The message of the last error that kith_print_problem printed, for a window to show.
const char *kith_last_printed_error(void);

// While this is on, an error that repeats the one before it is not printed.
void kith_fold_errors(bool folding);

// Yields `exit_status`, unless what the program printed could not be written.
int kith_flush_output(int exit_status);

#endif
