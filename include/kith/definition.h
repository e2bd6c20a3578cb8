// Entity classes written as data. Part of kith::data.
#ifndef KITH_DEFINITION_H
#define KITH_DEFINITION_H

#include <kith/registry.h>

KITH_BEGIN_C

// Registers a definition, a list of them, or a map with a `definitions` list, each under its
// `type`. Their behaviors must be registered already. All is copied. If any is wrong, none is
// added.
kith_status kith_register_definitions(kith_registry *registry, const kith_value *definitions,
                                      kith_report *report);

// As kith_register_definitions, from a YAML or JSON file.
kith_status kith_register_definition_file(kith_registry *registry, const char *path,
                                          kith_report *report);

KITH_END_C

#endif
