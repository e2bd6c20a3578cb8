// What the YAML and JSON readers share: their limits, and gathering lists and maps into an arena.
#ifndef KITH_DATA_DOCUMENT_BUILDER_H
#define KITH_DATA_DOCUMENT_BUILDER_H

#include "core/base/arena.h"
#include "core/base/hash_index.h"
#include "data/document/encoding.h"

// Room for a field of KITH_MAX_VALUE_DEPTH inside any file's own structure.
#define KITH_MAX_DOCUMENT_DEPTH 128
#define KITH_MAX_JSON_SIZE ((size_t)1 << 30)
#define KITH_MAX_JSON_VALUES 100000000
#define KITH_MAX_YAML_SIZE ((size_t)64 << 20)
// These two count an alias as a copy of what it names.
#define KITH_MAX_YAML_VALUES 10000000
#define KITH_MAX_YAML_TEXT ((size_t)256 << 20)

enum { KITH_RECENT_STRINGS = 256 };

typedef struct kith_document_builder {
    kith_arena *arena;
    kith_report *report;
    kith_document_text text;
    kith_buffer converted;
    bool later_key_wins; // instead of a repeated key being an error
    uint64_t seed;       // a hash of the text, so that no file can choose keys that collide
    KITH_ARRAY(kith_member) open; // the items and members of every list and map not yet closed
    const char *recent_strings[KITH_RECENT_STRINGS];
} kith_document_builder;

// Checks the size and decodes the text. Call kith_document_end whatever the outcome.
kith_status kith_document_begin(kith_document_builder *builder, kith_arena *arena, const char *name,
                                const char *bytes, size_t size, size_t size_limit,
                                kith_report *report);
void kith_document_end(kith_document_builder *builder);

// A copy of `text` in the arena, shared with a recent one where it can be. Null without memory.
const char *kith_document_string(kith_document_builder *builder, const char *text, size_t length);

// Fails, at `origin`, if lists and maps would nest `depth` deep and that is past the limit.
kith_status kith_document_check_depth(const kith_document_builder *builder, int depth,
                                      const kith_origin *origin);

// Adds to the innermost list or map. An item of a list has no key.
kith_status kith_document_add(kith_document_builder *builder, kith_member member);

// Each takes what was added since `open.count` was `first`, and leaves `result->origin` alone.
kith_status kith_document_close_list(kith_document_builder *builder, int first, kith_value *result);

// A key that repeats is an error, unless it was added at `first_merged` or later: then it is
// dropped.
kith_status kith_document_close_map(kith_document_builder *builder, int first, int first_merged,
                                    kith_value *result);

#endif
