// Key pairs, and the files that keep them.
#include "core/base/report.h"
#include "core/os/atomic_file.h"
#include "core/os/files.h"
#include "net/transport/cipher.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "kith key pair "
#define SPACE " \t\r\n"
#define BYTE_ORDER_MARK "\ufeff"

enum { FILE_VERSION = 1, DIGITS = 64, FILE_CAPACITY = 512 };

kith_status kith_make_key_pair(kith_key_pair *pair, kith_report *report)
{
    KITH_TRY(kith_start_cryptography(report));
    crypto_kx_keypair(pair->public_key.bytes, pair->secret);
    return KITH_OK;
}

kith_key_text kith_format_key(kith_key key)
{
    kith_key_text text;
    sodium_bin2hex(text.text, sizeof text.text, key.bytes, sizeof key.bytes);
    return text;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789abcdefABCDEF");
}

kith_status kith_parse_key(const char *text, kith_key *key, kith_report *report)
{
    const char *start = text ? text + strspn(text, SPACE) : "";
    size_t digits = count_digits(start);
    if (start[digits + strspn(start + digits, SPACE)] != '\0')
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, NULL,
                         "a key is 64 hexadecimal digits, but character %zu is not one",
                         digits + 1);
    if (digits != DIGITS)
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, NULL,
                         "a key is 64 hexadecimal digits, but this has %zu", digits);
    sodium_hex2bin(key->bytes, sizeof key->bytes, start, DIGITS, NULL, NULL, NULL);
    return KITH_OK;
}

// Reads `label` and a key. Returns what follows, or null.
static const char *take_line(const char *text, const char *label, uint8_t bytes[32])
{
    if (!text) return NULL;
    text += strspn(text, SPACE);
    if (strncmp(text, label, strlen(label)) != 0) return NULL;
    text += strlen(label);
    if (count_digits(text) != DIGITS) return NULL;
    sodium_hex2bin(bytes, 32, text, DIGITS, NULL, NULL, NULL);
    return text + DIGITS;
}

static kith_status parse_pair(const kith_origin *file, const char *text, size_t size,
                              kith_key_pair *pair, kith_report *report)
{
    const char *end = text + size;
    text += strspn(text, SPACE BYTE_ORDER_MARK);
    if (strncmp(text, HEADING, strlen(HEADING)) != 0)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, file,
                         "this is not a key file: it does not begin \"" HEADING "1\", in UTF-8");
    char *after;
    long version = strtol(text + strlen(HEADING), &after, 10);
    if (version > FILE_VERSION)
        return KITH_FAIL(report, KITH_ERROR_VERSION, file,
                         "the key file is of version %ld, and this program reads up to %d", version,
                         FILE_VERSION);
    const char *rest = take_line(after, "public ", pair->public_key.bytes);
    rest = take_line(rest, "secret ", pair->secret);
    if (version != FILE_VERSION || !rest || rest + strspn(rest, SPACE) != end)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, file,
                         "the key file is damaged: expected a public and a secret line of 64 "
                         "hexadecimal digits");
    if (kith_key_pair_matches(pair)) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_DAMAGED, file,
                     "the key file is damaged: its two keys do not belong together");
}

static kith_status read_pair(const char *path, kith_key_pair *pair, kith_report *report)
{
    char text[FILE_CAPACITY] = {0};
    size_t size = sizeof text - 1;
    KITH_TRY(kith_read_secret_file(path, "key file", text, &size, report));
    kith_key_pair parsed;
    kith_status status = parse_pair(&(kith_origin){.file = path}, text, size, &parsed, report);
    if (status == KITH_OK) *pair = parsed;
    sodium_memzero(text, sizeof text);
    sodium_memzero(&parsed, sizeof parsed);
    return status;
}

static kith_status write_new_pair(const char *path, kith_report *report)
{
    kith_key_pair pair;
    char secret[DIGITS + 1];
    char text[FILE_CAPACITY];
    crypto_kx_keypair(pair.public_key.bytes, pair.secret);
    sodium_bin2hex(secret, sizeof secret, pair.secret, sizeof pair.secret);
    int size = snprintf(text, sizeof text, HEADING "%d\npublic %s\nsecret %s\n", FILE_VERSION,
                        kith_format_key(pair.public_key).text, secret);
    kith_status status = kith_create_secret_file(path, text, (size_t)size, report);
    sodium_memzero(&pair, sizeof pair);
    sodium_memzero(secret, sizeof secret);
    sodium_memzero(text, sizeof text);
    return status;
}

kith_status kith_open_key_file(const char *path, kith_key_pair *pair, kith_report *report)
{
    if (!path || !*path)
        return KITH_FAIL(report, KITH_ERROR_MISSING, NULL, "the key file's path is empty");
    KITH_TRY(kith_start_cryptography(report));
    if (!kith_path_exists(path)) KITH_TRY(write_new_pair(path, report));
    return read_pair(path, pair, report);
}
