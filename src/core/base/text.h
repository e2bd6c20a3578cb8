// String helpers: UTF-8, comparison, and suggestions for misspelled names.
#ifndef KITH_CORE_BASE_TEXT_H
#define KITH_CORE_BASE_TEXT_H

#include <kith/types.h>

#include <string.h>

static inline bool kith_streq(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool kith_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// strcpy that returns the copy's ending zero.
static inline char *kith_copy_text(char *to, const char *text)
{
    size_t length = strlen(text);
    return (char *)memcpy(to, text, length + 1) + length;
}

// Folds ASCII alone, so that no locale changes the answer.
bool kith_strcaseeq(const char *a, const char *b);

// Whether a name starts with `kith`, in any case, as a word of its own: `kith_x`, `KithBody`.
bool kith_is_reserved_name(const char *name);

// The length of the UTF-8 sequence at `text`; zero if it is not valid.
int kith_utf8_sequence(const char *text);
bool kith_utf8_valid(const char *text);

// Writes a code point, with no ending zero, and returns how many bytes that took.
int kith_utf8_encode(uint32_t code, char bytes[4]);

// The index of `text` in `list`, or -1.
int kith_str_list_find(kith_str_list list, const char *text);

// Finds the known name nearest to a written one. Zero it, set `written`, and offer each name.
typedef struct kith_suggestion {
    const char *written;
    const char *best; // null while none is near enough
    int distance;
    char text[160];
} kith_suggestion;

void kith_suggest(kith_suggestion *suggestion, const char *known);

// The same, but a name that lies inside the written one will do, as Body does in RigidBodyBehavior.
void kith_suggest_part(kith_suggestion *suggestion, const char *known);

// `; did you mean "x"?`, or nothing, to end a message with.
const char *kith_suggestion_text(kith_suggestion *suggestion);

#endif
