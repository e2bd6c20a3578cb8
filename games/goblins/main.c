#include "commands/commands.h"
#include "view/play.h"

int main(int count, char **arguments)
{
    const char *command = count > 1 ? arguments[1] : "";
    if (same(command, "play")) return play_command(arguments + 2);
    if (same(command, "server")) return server_command("goblins server", arguments + 2);
    if (same(command, "soak")) return soak_command(arguments + 2);
    bool asked = same(command, "--help") || same(command, "-h");
    fputs("usage: goblins COMMAND [OPTION...]\n\n"
          "  play     open a window; with no --address, on a server of your own\n"
          "  server   run a server, with no window\n"
          "  soak     measure a server under a crowd of bots\n\n"
          "Each command lists its options with --help.\n",
          asked ? stdout : stderr);
    return asked ? 0 : 2;
}
