// The commands of `kith`. Each takes the arguments after its name, and returns the exit status.
#ifndef KITH_CLI_COMMANDS_H
#define KITH_CLI_COMMANDS_H

#include "host/arguments.h"

int gen_command(int argc, char **argv);
int check_command(int argc, char **argv);
int scene_command(int argc, char **argv);
int describe_command(int argc, char **argv);
int run_command(int argc, char **argv);
int relay_command(int argc, char **argv);
int diff_command(int argc, char **argv);
int template_command(int argc, char **argv);
int new_command(int argc, char **argv);

// `kith gen`, which with `module` compiles one of Kith's own schemas.
int run_generator(int argc, char **argv, bool module);

#endif
