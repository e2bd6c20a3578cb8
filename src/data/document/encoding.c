#include "data/document/encoding.h"

#include "core/base/text.h"
#include "core/os/text.h"

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

kith_origin kith_origin_in_text(const kith_document_text *text, const char *at)
{
    kith_origin origin = {.file = text->file, .line = 1, .column = 1};
    for (const char *next = text->start; next < at; next++) {
        if (*next == '\n' || (*next == '\r' && (next + 1 == text->end || next[1] != '\n'))) {
            origin.line++;
            origin.column = 1;
        } else if (!is_continuation(*next)) {
            origin.column++;
        }
    }
    return origin;
}

bool kith_bytes_start_with(const char *at, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

const char *kith_pasting_advice(const char *at, const char *end)
{
    static const char *const quotes[] = {"\u2018", "\u201a", "\u201c", "\u201d", "\u201e"};
    if (at == end || (*at != '`' && (unsigned char)*at < 0x80)) return NULL;
    if (kith_bytes_start_with(at, end, "```"))
        return "this is a Markdown fence; delete the lines that start with ```";
    for (int i = 0; i < KITH_COUNT_OF(quotes); i++)
        if (kith_bytes_start_with(at, end, quotes[i]))
            return "curly quotes do not quote text; replace them with straight ones (\"), or put "
                   "straight ones round them to keep them";
    if (kith_bytes_start_with(at, end, "\u00a0"))
        return "a no-break space (U+00A0) does not count as a space; replace it with a plain one";
    if (kith_bytes_start_with(at, end, "\u200b") || kith_bytes_start_with(at, end, "\ufeff"))
        return "there is an invisible character here (U+200B or U+FEFF); delete it";
    return NULL;
}

static kith_status refuse_byte(const kith_document_text *text, const char *at, kith_report *report)
{
    kith_origin origin = kith_origin_in_text(text, at);
    unsigned byte = (unsigned char)*at;
    if (byte == 0)
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                         "a zero byte: the file is binary, damaged or UTF-32; save it as UTF-8");
    const char *next = at + 1;
    while (next < text->end && is_continuation(*next)) next++;
    if (next == text->end && byte >= 0xc2 && byte <= 0xf4)
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                         "the file ends early, in the middle of a character, or is not UTF-8");
    return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                     "byte 0x%02X is not UTF-8; the file may be in Windows-1252 (\"ANSI\"), so "
                     "save it again as UTF-8",
                     byte);
}

enum { BLOCK = 32 };

// Whether a block has neither a zero nor anything beyond ASCII. With no early exit, it vectorises.
static bool is_plain_ascii(const char *at)
{
    unsigned char others = 0;
    for (int i = 0; i < BLOCK; i++) others |= (signed char)at[i] <= 0;
    return !others;
}

static kith_status check_utf8(const kith_document_text *text, kith_report *report)
{
    for (const char *at = text->start; at < text->end;) {
        while (text->end - at >= BLOCK && is_plain_ascii(at)) at += BLOCK;
        while (at < text->end && (signed char)*at > 0) at++;
        if (at == text->end) break;
        char sequence[5] = "";
        memcpy(sequence, at, text->end - at < 4 ? (size_t)(text->end - at) : 4);
        int length = *at ? kith_utf8_sequence(sequence) : 0;
        if (length == 0) return refuse_byte(text, at, report);
        at += length;
    }
    return KITH_OK;
}

kith_status kith_decode_document(const char *file, const char *bytes, size_t size,
                                 kith_buffer *converted, kith_document_text *text,
                                 kith_report *report)
{
    if (size == 0) bytes = "";
    // By the YAML specification, UTF-16 begins with a byte order mark or with an ASCII character.
    bool big_endian = size >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || (!bytes[0] && bytes[1]));
    bool little_endian = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || (bytes[0] && !bytes[1]));
    bool whole = true;
    if (big_endian || little_endian) {
        whole = kith_utf16_to_utf8(bytes, size, big_endian, converted);
        if (converted->failed) return KITH_OUT_OF_MEMORY(report);
        bytes = converted->data;
        size = converted->size;
    }

    *text = (kith_document_text){file, bytes, bytes + size};
    while (kith_bytes_start_with(text->start, text->end, "\ufeff")) text->start += 3;
    KITH_TRY(check_utf8(text, report));
    if (whole) return KITH_OK;
    kith_origin origin = kith_origin_in_text(text, text->end);
    return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                     "the file ends early, in the middle of a UTF-16 character, or has half of a "
                     "surrogate pair; save it as UTF-8");
}
