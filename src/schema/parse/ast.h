// A schema as it was written, and beside each part the table that it resolves to.
#ifndef KITH_SCHEMA_PARSE_AST_H
#define KITH_SCHEMA_PARSE_AST_H

#include "core/registry/composition.h"

#include <kith/columns.h>

enum { SCHEMA_MAX_FILES = 256, SCHEMA_MAX_DECLARATIONS = 5000, SCHEMA_MAX_ITEMS = 1000 };

typedef struct schema_name {
    const char *text; // may be qualified: `kith.Motion`
    kith_origin origin;
} schema_name;

typedef KITH_ARRAY(schema_name) schema_names;

typedef struct type_syntax {
    schema_name name;
    int list_depth;
} type_syntax;

typedef struct field_syntax {
    schema_name name;
    const char *comment; // the lines above it, or null
    type_syntax type;
    bool has_default;
    kith_value initial;
    kith_replication replication;
} field_syntax;

typedef KITH_ARRAY(field_syntax) field_list;

typedef struct operation_syntax {
    schema_name name;
    const char *comment;
    field_list parameters;
    type_syntax result; // its name is null for none
    bool needed;
} operation_syntax;

typedef enum declaration_kind {
    DECLARES_ENUM,
    DECLARES_RECORD,
    DECLARES_EVENT,
    DECLARES_BEHAVIOR,
    DECLARES_ENTITY, // or a global
    DECLARES_QUERY,
} declaration_kind;

typedef enum resolution { UNRESOLVED, RESOLVING, RESOLVED, BROKEN } resolution;

typedef struct schema_file schema_file;

typedef KITH_ARRAY(struct declaration *) declaration_list;

typedef struct declaration {
    declaration_kind kind;
    schema_name name;
    const char *comment;
    schema_file *file;
    field_list fields;
    KITH_ARRAY(operation_syntax) operations;
    schema_names choices, handled, emitted, excluded, computed, behaviors;
    schema_names used, reads, writes;
    schema_name base;
    bool global;
    schema_name local; // the word, if it has `on update local`
    bool has_private, node;
    KITH_ARRAY(kith_member) settings; // an entity's `key = value` lines

    resolution state;
    const char *c_name;     // with `kith_` before a built-in's
    bool named_by_game;     // of a built-in
    kith_type type;         // of an enum, a record or an event
    size_t weight;          // of a record: its bytes, with one item for each list
    kith_behavior behavior; // or an entity's own
    schema_names hooks;     // those of `handled` that are not events
    kith_class entity_class;
    kith_composition composition;
    declaration_list globals; // that it uses
    kith_query query;
    KITH_ARRAY(kith_query_column) columns; // those that a query reads, then those that it writes
} declaration;

typedef struct import_syntax {
    schema_name name; // a path, or `kith.module`
    bool module;
    schema_file *file;
} import_syntax;

struct schema_file {
    int number;
    const char *path;     // as messages give it
    const char *identity; // the same for every path to one file
    const char *stem;     // `game`, of game.kith
    const char *c_name;   // `game`, or `kith_physics`
    bool module;          // one of Kith's own
    bool loaded;          // with all that it imports
    bool sees[SCHEMA_MAX_FILES];
    KITH_ARRAY(import_syntax) imports;
    declaration_list declarations;
    declaration_list resolved; // each after those that it is made of
    declaration_list queries;  // that are resolved; they are not among the others
    kith_schema table;
};

#define DECLARATION_OF(pointer, member)                                                            \
    ((declaration *)((const char *)(pointer)-offsetof(declaration, member)))

// `enum`, `record`, ...
const char *keyword_of(const declaration *item);

#endif
