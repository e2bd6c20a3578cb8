// The server alone, for a machine without SDL or OpenGL.
#include "commands/commands.h"

int main(int count, char **arguments)
{
    bool named = count > 1 && same(arguments[1], "server");
    return server_command("goblins-server", arguments + (count > 0) + named);
}
