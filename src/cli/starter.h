// The files of games/starter, which `kith new` writes.
#ifndef KITH_CLI_STARTER_H
#define KITH_CLI_STARTER_H

typedef struct starter_file {
    const char *name;
    const unsigned char *text;
} starter_file;

// Ends in a zeroed one.
extern const starter_file starter_files[];

#endif
