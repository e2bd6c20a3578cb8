// Declarations into the tables that the core's checker takes.
#ifndef KITH_SCHEMA_RESOLVE_RESOLVE_H
#define KITH_SCHEMA_RESOLVE_RESOLVE_H

#include "schema/parse/compilation.h"

// The declaration of one of `kinds` (bits) that `name` stands for in `file`, or null. Each one that
// it passes over is offered to `suggestion`.
declaration *find_declaration(const compilation *unit, const schema_file *file, const char *name,
                              unsigned kinds, kith_suggestion *suggestion);

// Null unless one of Kith's modules has the declaration `keyword name`.
const char *advise_import(compilation *unit, const char *keyword, const char *name);

// The end of the message for a behavior that was not found: the import that it needs, or else the
// suggestion.
const char *advise_on_behavior(compilation *unit, kith_suggestion *suggestion);

// Resolves `item` first if need be. One that is broken has been reported, and fails silently.
kith_status resolve_used(compilation *unit, const schema_name *use, declaration *item);

// Tells the checker where `item` was written.
void note_location(compilation *unit, const void *item, const schema_name *name);
kith_checker located_checker(compilation *unit);

kith_status resolve_type(compilation *unit, const declaration *owner, const type_syntax *syntax,
                         const kith_type **type);

// Their types and defaults, in a new array.
kith_status resolve_fields(compilation *unit, const declaration *owner, const field_list *syntax,
                           kith_field **fields);

kith_status resolve_enum(compilation *unit, declaration *item);
kith_status resolve_record(compilation *unit, declaration *item);
kith_status resolve_behavior(compilation *unit, declaration *item);
kith_status resolve_entity(compilation *unit, declaration *item);
kith_status resolve_query(compilation *unit, declaration *item);

// As a schema spells them, in the order of kith_hooks, and then null.
extern const char *const hook_names[];

#endif
