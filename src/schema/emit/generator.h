// Writing C for a resolved schema: what the header's and the source's writers share.
#ifndef KITH_SCHEMA_EMIT_GENERATOR_H
#define KITH_SCHEMA_EMIT_GENERATOR_H

#include "schema/parse/compilation.h"

// What a generated name stands for, to tell of a collision.
typedef struct name_use {
    const declaration *owner; // null for the file's own table
    const char *what;         // "the setter of field"; null for the owner's own names
    const schema_name *part;  // the field, operation or choice; null likewise
} name_use;

typedef struct name_claim {
    const char *name; // a member's is `Scope.member`
    name_use use;
    int order;
    bool is_type;
} name_claim;

typedef KITH_ARRAY(const char *) name_list;

typedef struct generator {
    compilation *unit;
    const schema_file *file;
    kith_buffer *out;
    KITH_ARRAY(name_claim) claims;
    name_list lists_written; // into `out`
    name_list lists_claimed;
    int array_count;
} generator;

#define PUT(gen, ...) kith_buffer_format((gen)->out, __VA_ARGS__)
#define TEXT(gen, ...) schema_format((gen)->unit, __VA_ARGS__)

// Each of these records a name that the header defines, and returns it.
const char *claim_name(generator *gen, name_use use, const char *name);
const char *claim_type(generator *gen, name_use use, const char *name);

// The same for `suffix` after the C name of `item`.
const char *own_name(generator *gen, const declaration *item, const char *suffix);

// The same for a member or a parameter, which comes back as c_member gives it.
const char *claim_member(generator *gen, name_use use, const char *scope, const char *name);

// Fails once there are too many names, so that a huge schema is refused quickly.
kith_status check_claim_count(const generator *gen, const declaration *last);
kith_status check_claims(generator *gen);

// `name`, with `_` after it if C, C++ or the generated code uses the word.
const char *c_member(generator *gen, const char *name);

// How to write a type where a parameter or a local may have its name, as in `struct value`.
const char *c_type(generator *gen, const kith_type *type);
const char *c_declared_type(generator *gen, const declaration *item); // of all but an event

// The bare name, to make other names from.
const char *c_type_name(generator *gen, const kith_type *type);

// `int32_t name`, or `const char *name`. A null type is void.
const char *c_declare(generator *gen, const kith_type *type, const char *name);

// An operation's parameters, each after a comma: with their types, or as arguments.
const char *c_parameters(generator *gen, const kith_operation *operation);
const char *c_arguments(generator *gen, const kith_operation *operation);

// Adds `name` to `list`. False if it was there.
bool first_time(generator *gen, name_list *list, const char *name);

// Copies a schema's comment, which may be null, into the output.
void put_comment(generator *gen, const char *indent, const char *comment);

// Initialisers that C11 and C++20 both take. The arrays that one points at are written first.
const char *c_string(generator *gen, const char *text);
const char *c_double(generator *gen, double real);
const char *c_cell(generator *gen, const kith_type *type, const void *cell);
const char *c_value(generator *gen, const kith_value *value);

// Writes `static Type const name[] = {items};`, and returns the name; "NULL" if there are none.
const char *put_array(generator *gen, const char *type, const char *name, name_list items);

// A field or an operation that a behavior's or a class's accessors reach, by its number.
typedef struct reachable {
    int number;
    schema_name name;
    const char *comment;
    const kith_type *type;           // of a field
    const kith_operation *operation; // of an operation
} reachable;

typedef KITH_ARRAY(reachable) reachable_list;

reachable_list reachable_fields(generator *gen, const declaration *item);
reachable_list reachable_operations(generator *gen, const declaration *item);

// The address of a type's table, which is written first if it is a list's.
const char *type_table(generator *gen, const kith_type *type);

// The header's parts.
void put_list_types(generator *gen, const declaration *item);
void put_type_declaration(generator *gen, const declaration *item);
void put_views(generator *gen, const declaration *item);
void put_spawning(generator *gen, const declaration *item, reachable_list fields);
void put_hook_declarations(generator *gen, const declaration *item);
void put_attaching(generator *gen, const declaration *item, reachable_list fields);
void put_global(generator *gen, const declaration *item);
void put_query_declaration(generator *gen, const declaration *item);
kith_status put_header(generator *gen);

// The source's parts.
void put_functions(generator *gen, const declaration *item);
name_list put_update_loops(generator *gen); // returns their kith_fused_update initialisers
void put_query_definition(generator *gen, const declaration *item);
void put_source(generator *gen);

#endif
