#include "commands/commands.h"

static void print_help(const char *command, const option *options, int count)
{
    printf("usage: %s [OPTION...]\n\n", command);
    for (int i = 0; i < count; i++) {
        char form[64];
        snprintf(form, sizeof form, "%s %s", options[i].name,
                 options[i].flag ? "" : options[i].value_name);
        printf("  %-22s %s\n", form, options[i].help);
    }
}

static bool take_value(const char *command, const option *found, const char *value)
{
    if (!value || !*value) {
        fprintf(stderr, "%s: %s needs a value\n", command, found->name);
        return false;
    }
    if (found->text) {
        *found->text = value;
        return true;
    }
    char *end;
    long number = strtol(value, &end, 10);
    if (*end || number < found->lowest || number > found->highest) {
        fprintf(stderr, "%s: %s takes a whole number from %d to %d, not \"%s\"\n", command,
                found->name, found->lowest, found->highest, value);
        return false;
    }
    *found->number = (int)number;
    return true;
}

int read_options(const char *command, char **arguments, const option *options, int count)
{
    for (; *arguments; arguments++) {
        if (same(*arguments, "--help") || same(*arguments, "-h")) {
            print_help(command, options, count);
            return 0;
        }
        int i = 0;
        while (i < count && !same(options[i].name, *arguments)) i++;
        if (i == count) {
            fprintf(stderr, "%s: unknown option \"%s\"; see --help\n", command, *arguments);
            return 2;
        }
        if (options[i].flag)
            *options[i].flag = true;
        else if (!take_value(command, &options[i], *++arguments))
            return 2;
    }
    return CARRY_ON;
}

int report_failure(const kith_error *error)
{
    fprintf(stderr, "goblins: %s\n", error->message);
    return 1;
}

file_path default_folder(void)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && *data) return path_in(data, "kith-goblins");
    if (home && *home) return path_in(home, ".local/share/kith-goblins");
    return path_in(".", "kith-goblins");
}
