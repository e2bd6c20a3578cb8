// Says what libyaml refused, and what to do about it.
#ifndef KITH_DATA_DOCUMENT_YAML_ERRORS_H
#define KITH_DATA_DOCUMENT_YAML_ERRORS_H

#include "data/document/encoding.h"

#include <yaml.h>

// Reports why `parser` failed on `text`: KITH_ERROR_MEMORY, or else KITH_ERROR_SYNTAX.
void kith_report_yaml_problem(const yaml_parser_t *parser, const kith_document_text *text,
                              kith_report *report);

static inline kith_origin kith_yaml_origin(const kith_document_text *text, yaml_mark_t mark)
{
    return (kith_origin){text->file, (int)mark.line + 1, (int)mark.column + 1, NULL};
}

// Warns if the comment at `after`, which follows the unquoted `scalar`, looks like part of the
// value: `color: #ff8000`, `key: #` or `name: Room #12`.
void kith_warn_of_lost_hash(const char *scalar, const char *after, const char *end,
                            const kith_origin *origin, kith_report *report);

// The same for the punctuation and comments between two values inside brackets, which start at
// `origin`.
void kith_warn_of_lost_items(const char *start, const char *end, kith_origin origin,
                             kith_report *report);

#endif
