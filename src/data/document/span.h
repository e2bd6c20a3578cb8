// Finds the span of a value in the text of a YAML or JSON file.
#ifndef KITH_DATA_DOCUMENT_SPAN_H
#define KITH_DATA_DOCUMENT_SPAN_H

#include "data/document/encoding.h"

// One step down into a document: a key, or if that is null a list's index.
typedef struct kith_document_step {
    const char *key;
    int index;
} kith_document_step;

typedef struct kith_document_path {
    const kith_document_step *steps;
    int count;
} kith_document_path;

typedef enum kith_span_kind {
    KITH_SPAN_SCALAR,
    KITH_SPAN_ALIAS,
    KITH_SPAN_FLOW,  // a list or map in brackets
    KITH_SPAN_BLOCK, // one that is laid out by indenting; it starts after its key's colon
} kith_span_kind;

typedef struct kith_span {
    int depth; // the steps that were taken; fewer than asked if the text has no more
    kith_span_kind kind;
    const char *start, *end;
    bool anchored;
    bool lacks_key;       // it is a map without the next step's key
    const char *last_end; // of its last member; null if it has none
    int key_column;       // of its first, from 0
} kith_span;

// False if the text is not valid, or a list is shorter than the path needs.
bool kith_find_span(const kith_document_text *text, kith_document_path path, kith_span *span);

#endif
