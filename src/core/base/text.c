#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_COMPARED = 64, SHORTEST_PART = 4 };

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool kith_strcaseeq(const char *a, const char *b)
{
    for (; *a && lower(*a) == lower(*b); a++) b++;
    return lower(*a) == lower(*b);
}

bool kith_is_reserved_name(const char *name)
{
    for (int i = 0; i < 4; i++)
        if (lower(name[i]) != "kith"[i]) return false;
    return name[4] < 'a' || name[4] > 'z';
}

int kith_utf8_sequence(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) return 0;

    int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return overlong || surrogate || code > 0x10ffff ? 0 : length;
}

bool kith_utf8_valid(const char *text)
{
    while (*text) {
        int length = kith_utf8_sequence(text);
        if (length == 0) return false;
        text += length;
    }
    return true;
}

int kith_utf8_encode(uint32_t code, char bytes[4])
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int i = more; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(leads[more] | code);
    return more + 1;
}

int kith_str_list_find(kith_str_list list, const char *text)
{
    for (int i = 0; i < list.count; i++)
        if (kith_streq(list.items[i] ? list.items[i] : "", text)) return i;
    return -1;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

// Damerau-Levenshtein distance: insertions, deletions, changes and adjacent swaps. Ignores case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (int j = 0; j <= b_length; j++) rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int change = lower(a[i - 1]) != lower(b[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
                lower(a[i - 2]) == lower(b[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void kith_suggest(kith_suggestion *suggestion, const char *known)
{
    int written_length = (int)strnlen(suggestion->written, LONGEST_COMPARED + 1);
    int known_length = (int)strnlen(known, LONGEST_COMPARED + 1);
    if (known_length == 0 || written_length > LONGEST_COMPARED || known_length > LONGEST_COMPARED)
        return;

    // Short names differ by one letter on purpose (hp, mp), so they get a smaller allowance.
    int longer = written_length > known_length ? written_length : known_length;
    int allowed = (longer >= 3) + (longer >= 7);
    if (abs(written_length - known_length) > allowed) return;

    int distance = edit_distance(suggestion->written, written_length, known, known_length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t same = 0;
        while (part[same] && lower(text[same]) == lower(part[same])) same++;
        if (!part[same]) return true;
    }
    return false;
}

// A part ranks below any near name, and a longer part above a shorter.
void kith_suggest_part(kith_suggestion *suggestion, const char *known)
{
    kith_suggest(suggestion, known);
    size_t length = strlen(known);
    if (length < SHORTEST_PART || !contains_in_any_case(suggestion->written, known)) return;
    int distance = LONGEST_COMPARED + (int)(strlen(suggestion->written) - length);
    if (suggestion->best && suggestion->distance <= distance) return;
    suggestion->best = known;
    suggestion->distance = distance;
}

const char *kith_suggestion_text(kith_suggestion *suggestion)
{
    if (!suggestion->best) return "";
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s\"?", suggestion->best);
    return suggestion->text;
}
