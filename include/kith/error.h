// How failures are reported. Kith never prints, exits or jumps: it returns a status and a message.
#ifndef KITH_ERROR_H
#define KITH_ERROR_H

#include <kith/base.h>

KITH_BEGIN_C

// The result of a call that can fail.
typedef enum kith_status {
    KITH_OK = 0,
    KITH_ERROR_MEMORY,      // the allocator refused
    KITH_ERROR_MISUSE,      // the program broke a rule of the API
    KITH_ERROR_IO,          // a file could not be read or written
    KITH_ERROR_SYNTAX,      // text that does not parse
    KITH_ERROR_DAMAGED,     // a binary file that is truncated or inconsistent
    KITH_ERROR_VERSION,     // a newer file format, or code built against another release
    KITH_ERROR_UNSUPPORTED, // valid input that needs a feature which Kith lacks
    KITH_ERROR_LIMIT,       // past a stated limit
    KITH_ERROR_TYPE,        // a value of the wrong type
    KITH_ERROR_VALUE,       // the right type, but not a value that is allowed
    KITH_ERROR_UNKNOWN,     // an unknown key, name or ID
    KITH_ERROR_MISSING,     // something required was left out
    KITH_ERROR_DUPLICATE,   // a key, tag, name or live ID used twice
    KITH_ERROR_RETIRED,     // the ID of an entity that was despawned
    KITH_ERROR_COMPOSITION, // behaviors that do not fit together
    KITH_ERROR_HIERARCHY,   // a cycle of parents, or a parent that is missing
    KITH_ERROR_DESYNC,      // the same start and input gave another state
} kith_status;

#define KITH_MESSAGE_SIZE 1024

// One error or warning.
typedef struct kith_error {
    kith_status code;
    bool warning;
    // One line, ready to print: `level.yaml:12:5: error: unknown key "tgas"; did you mean "tags"?`
    char message[KITH_MESSAGE_SIZE];
    char file[KITH_MESSAGE_SIZE]; // empty if the problem is in no file
    int line, column;             // from 1; zero if unknown
    // The offset in `message` of the text after the place and `error: `.
    int text_offset;
} kith_error;

// Receives an error or a warning as it is found. `problem` lasts until the call returns.
typedef void kith_problem_fn(void *user, const kith_error *problem);

// Collects the problems of calls that have no simulation. Zero it, and set the first three members
// as you need. Wherever a report is taken, null is allowed.
typedef struct kith_report {
    kith_problem_fn *on_problem;
    void *user;
    bool keep_going; // look for further errors after the first, where the input allows
    int error_count;
    int warning_count;
    kith_error last_error;
    // Kith's own: leave them zero.
    const struct kith_origin *default_origin;
    int memory_error_count;
} kith_report;

KITH_END_C

#endif
