// Cuts a schema into tokens, and reads the literal values that they make.
#ifndef KITH_SCHEMA_PARSE_LEXER_H
#define KITH_SCHEMA_PARSE_LEXER_H

#include "schema/parse/compilation.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_MARK
} token_kind;

typedef struct token {
    token_kind kind;
    bool starts_line;
    const char *text;    // a string's is without quotes or escapes
    const char *comment; // the lines right above it, or null
    kith_origin origin;
} token;

// The last token is an end, which is never passed.
typedef struct token_reader {
    compilation *unit;
    const token *next;
} token_reader;

kith_status read_tokens(compilation *unit, const char *path, const char *text, size_t size,
                        token_reader *reader);

// Whether the token is this word or mark.
bool token_is(const token *item, const char *text);

// Passes over the next token if it is this word or mark.
bool accept_token(token_reader *reader, const char *text);

// Reports `expected WHAT, but found ...` at the next token.
kith_status refuse_token(const token_reader *reader, const char *what);
kith_status expect_token(token_reader *reader, const char *text);

// A word with no dot in it.
kith_status expect_name(token_reader *reader, const char *what, schema_name *name);

// A word, which may be qualified.
kith_status expect_reference(token_reader *reader, const char *what, schema_name *name);

kith_status read_literal(token_reader *reader, kith_value *value);

#endif
