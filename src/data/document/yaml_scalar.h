// Resolves a YAML scalar's type, by the core schema of YAML 1.2.
#ifndef KITH_DATA_DOCUMENT_YAML_SCALAR_H
#define KITH_DATA_DOCUMENT_YAML_SCALAR_H

#include "data/document/builder.h"

// Gives `text`, which is in the arena, its type. `tag` is in libyaml's long form, or null. Sets the
// spelling of `origin` if the scalar is `plain`, that is unquoted.
kith_status kith_resolve_yaml_scalar(const kith_document_builder *builder, const char *text,
                                     const char *tag, bool plain, kith_origin *origin,
                                     kith_value *value);

// Fails unless `tag` is null, `!` or `!!` followed by `name`.
kith_status kith_expect_yaml_tag(const char *tag, const char *name, const kith_origin *origin,
                                 kith_report *report);

#endif
