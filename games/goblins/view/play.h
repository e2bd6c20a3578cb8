// The `play` command.
#ifndef GOBLINS_PLAY_H
#define GOBLINS_PLAY_H

int play_command(char **arguments);

#endif
