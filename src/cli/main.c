#include "cli/commands.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/os/process.h"

#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help;
} commands[] = {
    {"new", new_command, "make a small game to start from"},
    {"gen", gen_command, "compile schemas to C"},
    {"check", check_command, "validate schemas, levels, definitions and saves"},
    {"scene", scene_command, "show a glTF file's tree and markers"},
    {"describe", describe_command, "list a game's classes and their fields"},
    {"run", run_command, "run a level"},
    {"relay", relay_command, "host a netplay match without running the game"},
    {"diff", diff_command, "show where two saves differ"},
    {"template", template_command, "show the 2D entity that a template builds"},
};

static void print_usage(FILE *stream)
{
    fputs("usage: kith COMMAND [ARGUMENT...]\n\n", stream);
    for (int i = 0; i < KITH_COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].help);
    fputs("\nEach command takes --help. `kith --version` gives the release.\n", stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_USAGE;
    }
    if (kith_streq(argv[1], "--help") || kith_streq(argv[1], "-h") || kith_streq(argv[1], "help")) {
        print_usage(stdout);
        return EXIT_GOOD;
    }
    if (kith_streq(argv[1], "--version")) {
        puts("kith " KITH_VERSION);
        return EXIT_GOOD;
    }
    kith_suggestion suggestion = {.written = argv[1]};
    for (int i = 0; i < KITH_COUNT_OF(commands); i++) {
        if (kith_streq(argv[1], commands[i].name)) return commands[i].run(argc - 2, argv + 2);
        kith_suggest(&suggestion, commands[i].name);
    }
    fprintf(stderr, "error: unknown command \"%s\"%s\n", argv[1],
            kith_suggestion_text(&suggestion));
    print_usage(stderr);
    return EXIT_BAD_USAGE;
}

int main(int argc, char **argv)
{
    kith_use_utf8_arguments(argc, argv);
    return kith_flush_output(dispatch(argc, argv));
}
