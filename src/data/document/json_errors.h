// Readable messages for JSON syntax errors. Each function reports KITH_ERROR_SYNTAX.
#ifndef KITH_DATA_DOCUMENT_JSON_ERRORS_H
#define KITH_DATA_DOCUMENT_JSON_ERRORS_H

#include "data/document/encoding.h"

// Reports that something other than `expected` was found at `at`.
void kith_json_unexpected(const kith_document_text *text, const char *at, const char *expected,
                          kith_report *report);

// Reports the bad string that opens at `at`, with `cause` unless a likelier one is found.
void kith_json_bad_string(const kith_document_text *text, const char *at, const char *cause,
                          kith_report *report);

static inline bool kith_json_in_word(char letter)
{
    return (letter >= '0' && letter <= '9') || letter == '.' || letter == '-' || letter == '+' ||
           letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

// Where the number or bare word at `at` ends.
const char *kith_json_word_end(const char *at, const char *end);

#endif
