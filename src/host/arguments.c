#include "host/arguments.h"

#include "core/base/hash_index.h"
#include "core/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static kith_error last_error;
static enum { NOT_FOLDING, AWAITING_ERROR, FOLDING } fold;

void kith_fold_errors(bool folding)
{
    fold = folding ? AWAITING_ERROR : NOT_FOLDING;
}

const char *kith_last_printed_error(void)
{
    return last_error.message;
}

void kith_print_problem(void *user, const kith_error *problem)
{
    (void)user;
    // Several modules may read one file, and each then finds the same thing to warn of.
    static kith_index warnings;
    if (problem->warning &&
        !kith_index_add_unique(NULL, &warnings, kith_hash_text(problem->message, 0)))
        return;
    if (!problem->warning) {
        if (fold == FOLDING && kith_streq(problem->message, last_error.message)) return;
        if (fold == AWAITING_ERROR) fold = FOLDING;
        last_error = *problem;
    }
    fprintf(stderr, "%s\n", problem->message);
}

int kith_usage_error(const command_line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nusage: %s\n", line->usage);
    return EXIT_BAD_USAGE;
}

static void print_help(const command_line *line)
{
    printf("usage: %s\n\n%s\n\n", line->usage, line->summary);
    for (const option *entry = line->options; entry && entry->name; entry++) {
        char left[64];
        snprintf(left, sizeof left, "%s %s", entry->name,
                 entry->value_name ? entry->value_name : "");
        printf("  %-20s %s\n", left, entry->help);
    }
    printf("  %-20s %s\n", "--help", "show this text");
}

static int set_value(const command_line *line, const option *entry, const char *value)
{
    if (entry->text) {
        *entry->text = value;
        return *value ? EXIT_GOOD : kith_usage_error(line, "%s needs a value", entry->name);
    }
    char *end;
    errno = 0;
    uint64_t number = strtoull(value, &end, 10);
    if (*value < '0' || *value > '9' || *end || errno || number < entry->least ||
        number > entry->most)
        return kith_usage_error(
            line, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
            entry->name, entry->least, entry->most, value);
    *entry->number = number;
    return EXIT_GOOD;
}

// Advances `*index` past a value that is a separate argument.
static int take_option(const command_line *line, int argc, char **argv, int *index)
{
    char name[64];
    const char *equals = strchr(argv[*index], '=');
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argv[*index], "="), argv[*index]);
    kith_suggestion suggestion = {.written = name};
    const option *entry = line->options;
    for (; entry && entry->name && !kith_streq(entry->name, name); entry++)
        kith_suggest(&suggestion, entry->name);
    if (!entry || !entry->name)
        return kith_usage_error(line, "unknown option \"%s\"%s", name,
                                kith_suggestion_text(&suggestion));

    if (entry->flag) {
        *entry->flag = true;
        return equals ? kith_usage_error(line, "%s takes no value", name) : EXIT_GOOD;
    }
    if (equals) return set_value(line, entry, equals + 1);
    if (++*index == argc) return kith_usage_error(line, "%s needs a value", name);
    return set_value(line, entry, argv[*index]);
}

bool kith_parse_arguments(command_line *line, int argc, char **argv)
{
    line->operands = argv;
    line->operand_count = 0;
    line->exit_status = EXIT_GOOD;
    bool options_ended = false;
    for (int i = 0; i < argc && line->exit_status == EXIT_GOOD; i++) {
        if (options_ended || argv[i][0] != '-' || !argv[i][1]) {
            argv[line->operand_count++] = argv[i];
        } else if (kith_streq(argv[i], "--")) {
            options_ended = true;
        } else if (kith_streq(argv[i], "--help") || kith_streq(argv[i], "-h")) {
            print_help(line);
            return false;
        } else {
            line->exit_status = take_option(line, argc, argv, &i);
        }
    }
    if (line->exit_status != EXIT_GOOD) return false;
    if (line->operand_count < line->least_operands)
        line->exit_status = kith_usage_error(line, "an argument is missing");
    if (line->operand_count > line->most_operands)
        line->exit_status = kith_usage_error(line, "unexpected argument \"%s\"",
                                             line->operands[line->most_operands]);
    return line->exit_status == EXIT_GOOD;
}

bool kith_parse_size(const char *text, int *width, int *height)
{
    char *end;
    long across = strtol(text, &end, 10);
    long down = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    *width = (int)across;
    *height = (int)down;
    return *end == '\0' && across >= 1 && across <= 8192 && down >= 1 && down <= 8192;
}

int kith_flush_output(int exit_status)
{
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    perror("error: cannot write to standard output");
    return EXIT_BAD_INPUT;
}
