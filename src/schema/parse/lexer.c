#include "schema/parse/lexer.h"

typedef struct scanner {
    compilation *unit;
    const char *at, *end;
    kith_origin origin;
    bool starts_line;
    const char *comment, *comment_end;
} scanner;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

static void advance(scanner *self)
{
    if (*self->at == '\n') {
        self->origin.line++;
        self->origin.column = 1;
    } else if ((self->at[1] & 0xc0) != 0x80) {
        self->origin.column++;
    }
    self->at++;
}

#define REFUSE(self, ...)                                                                          \
    KITH_FAIL((self)->unit->report, KITH_ERROR_SYNTAX, &(self)->origin, __VA_ARGS__)

static kith_status check_encoding(scanner self)
{
    while (self.at < self.end) {
        int length = *self.at ? kith_utf8_sequence(self.at) : 0;
        if (length == 0) return REFUSE(&self, "this is not UTF-8 text; save the schema as UTF-8");
        while (length-- > 0) advance(&self);
    }
    return KITH_OK;
}

// A run of whole-line comments is kept for the token after it, unless a blank line parts them.
static void skip_line_comment(scanner *self)
{
    if (self->starts_line && !self->comment) self->comment = self->at;
    while (*self->at && *self->at != '\n') advance(self);
    self->comment_end = self->at;
    if (*self->at) advance(self);
    self->starts_line = true;
}

static kith_status skip_blanks(scanner *self)
{
    for (;;) {
        if (kith_starts_with(self->at, "//")) {
            skip_line_comment(self);
        } else if (kith_starts_with(self->at, "/*")) {
            const char *end = strstr(self->at + 2, "*/");
            if (!end) return REFUSE(self, "this comment has no end");
            int line = self->origin.line;
            while (self->at < end + 2) advance(self);
            self->starts_line |= self->origin.line > line;
            self->comment = NULL;
        } else if (*self->at == '\n') {
            self->starts_line = true;
            self->comment = NULL;
            advance(self);
        } else if (*self->at == ' ' || *self->at == '\t' || *self->at == '\r') {
            advance(self);
        } else {
            return KITH_OK;
        }
    }
}

static kith_status scan_string(scanner *self, token *result)
{
    static const char escapes[] = "\"\\ntr";
    static const char meanings[] = "\"\\\n\t\r";
    const char *end = self->at + 1;
    while (*end && *end != '"' && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
    if (*end != '"') return REFUSE(self, "this string has no closing quote");

    char *text = SCHEMA_NEW(self->unit, char, end - self->at);
    result->text = text;
    for (advance(self); self->at < end; advance(self)) {
        *text = *self->at;
        if (*text == '\\') {
            const char *escape = strchr(escapes, self->at[1]);
            if (!escape) return REFUSE(self, "the only escapes are \\\", \\\\, \\n, \\t and \\r");
            *text = meanings[escape - escapes];
            advance(self);
        }
        text++;
    }
    advance(self);
    return KITH_OK;
}

// A number takes in letters too, so that `1f` is refused as a whole.
static bool continues(const scanner *self, token_kind kind)
{
    char character = *self->at;
    if (is_letter(character) || is_digit(character) || character == '.') return true;
    return kind == TOKEN_NUMBER && (character == '-' || character == '+') &&
           (self->at[-1] == 'e' || self->at[-1] == 'E');
}

// For characters that look right, or cannot be seen.
static const char *advise_on(const char *text)
{
    static const char *const advice[][2] = {
        {"#", "; comments start with //"},
        {"'", "; a string has double quotes"},
        {"!", "; a query leaves a behavior out with the word without"},
        {"<", "; a list's type is written as [i32]"},
        {"*", "; state holds no pointers, so use entity or str"},
        {"\u00a0", "; it is a no-break space, so replace it with a plain one"},
        {"\u200b", "; it is invisible (U+200B), so type the words round it again"},
        {"\u201c", "; a string has straight quotes"},
        {"\u201d", "; a string has straight quotes"},
    };
    for (int i = 0; i < KITH_COUNT_OF(advice); i++)
        if (kith_starts_with(text, advice[i][0])) return advice[i][1];
    if ((unsigned char)*text < ' ') return "; it is a control character, so delete it";
    return *text & 0x80 ? "; outside strings and comments, a schema is in ASCII" : "";
}

static kith_status scan(scanner *self, token *result)
{
    const char *start = self->at;
    if (*start == '"') {
        result->kind = TOKEN_STRING;
        return scan_string(self, result);
    }
    if (kith_starts_with(start, "->") || (*start && strchr("{}[]():;,=", *start))) {
        result->kind = TOKEN_MARK;
        if (*start == '-') advance(self);
        advance(self);
    } else if (is_letter(*start) || is_digit(*start) || (*start && strchr("+-.", *start))) {
        result->kind = is_letter(*start) ? TOKEN_WORD : TOKEN_NUMBER;
        do advance(self);
        while (continues(self, result->kind));
    } else if (*start) {
        return REFUSE(self, "unexpected character \"%.*s\"%s", kith_utf8_sequence(start), start,
                      advise_on(start));
    }
    result->text = schema_format(self->unit, "%.*s", (int)(self->at - start), start);
    return KITH_OK;
}

kith_status read_tokens(compilation *unit, const char *path, const char *text, size_t size,
                        token_reader *reader)
{
    scanner self = {unit, text, text + size, {path, 1, 1, NULL}, .starts_line = true};
    if (kith_starts_with(text, "\xef\xbb\xbf")) self.at += 3;
    KITH_TRY(check_encoding(self));

    KITH_ARRAY(token) tokens = {0};
    token *item;
    do {
        KITH_TRY(skip_blanks(&self));
        item = SCHEMA_APPEND(unit, &tokens);
        *item = (token){.starts_line = self.starts_line, .origin = self.origin};
        if (self.comment)
            item->comment =
                schema_format(unit, "%.*s", (int)(self.comment_end - self.comment), self.comment);
        self.starts_line = false;
        self.comment = NULL;
        KITH_TRY(scan(&self, item));
    } while (item->kind != TOKEN_END);
    *reader = (token_reader){unit, tokens.items};
    return KITH_OK;
}

bool token_is(const token *item, const char *text)
{
    return (item->kind == TOKEN_WORD || item->kind == TOKEN_MARK) && kith_streq(item->text, text);
}

bool accept_token(token_reader *reader, const char *text)
{
    if (!token_is(reader->next, text)) return false;
    reader->next++;
    return true;
}

kith_status refuse_token(const token_reader *reader, const char *what)
{
    const token *found = reader->next;
    if (found->kind == TOKEN_END)
        return SCHEMA_FAIL(reader->unit, KITH_ERROR_SYNTAX, found, "expected %s, but the file ends",
                           what);
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_SYNTAX, found, "expected %s, but found %s\"%.60s\"",
                       what, found->kind == TOKEN_STRING ? "the string " : "", found->text);
}

kith_status expect_token(token_reader *reader, const char *text)
{
    if (accept_token(reader, text)) return KITH_OK;
    return refuse_token(reader, schema_format(reader->unit, "\"%s\"", text));
}

kith_status expect_reference(token_reader *reader, const char *what, schema_name *name)
{
    enum { LONGEST_NAME = 80 };
    *name = (schema_name){reader->next->text, reader->next->origin};
    if (reader->next->kind != TOKEN_WORD) return refuse_token(reader, what);
    if (strlen(name->text) > LONGEST_NAME)
        return SCHEMA_FAIL(reader->unit, KITH_ERROR_LIMIT, name,
                           "a name is longer than the limit of %d characters", LONGEST_NAME);
    reader->next++;
    return KITH_OK;
}

kith_status expect_name(token_reader *reader, const char *what, schema_name *name)
{
    if (strchr(reader->next->text, '.')) return refuse_token(reader, what);
    KITH_TRY(expect_reference(reader, what, name));
    if (!kith_is_reserved_name(name->text)) return KITH_OK;
    return SCHEMA_FAIL(reader->unit, KITH_ERROR_VALUE, name,
                       "\"%s\": names that start with \"kith\" are reserved", name->text);
}
