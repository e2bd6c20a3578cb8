#include "net/peers/invitation.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "kith1."
#define SPACE " \t\r\n"
// What mail and chat programs insert to break a long word: white space, a no-break space, a soft
// hyphen or a zero-width space.
#define BREAKS SPACE "\u00a0\u00ad\u200b"
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum {
    BYTES = sizeof(kith_key) + KITH_SECRET_SIZE,
    DIGITS = BYTES / 3 * 4,
    ALPHABET = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
};

void kith_format_invitation(const kith_invitation *invitation, char text[KITH_INVITATION_SIZE])
{
    uint8_t bytes[BYTES];
    char digits[DIGITS + 1];
    memcpy(bytes, invitation->key.bytes, sizeof(kith_key));
    memcpy(bytes + sizeof(kith_key), invitation->secret, KITH_SECRET_SIZE);
    sodium_bin2base64(digits, sizeof digits, bytes, sizeof bytes, ALPHABET);
    (void)snprintf(text, KITH_INVITATION_SIZE, HEADING "%s@%s:%d", digits, invitation->host,
                   invitation->port);
}

static const char *read_place(const char *text, kith_invitation *invitation)
{
    text += strspn(text, BREAKS);
    size_t length = strcspn(text, ":" SPACE);
    if (length == 0 || length >= sizeof invitation->host || text[length] != ':')
        return "it does not end in @HOST:PORT";
    memcpy(invitation->host, text, length);
    char *end;
    long port = strtol(text + length + 1, &end, 10);
    if (port < 1 || port > UINT16_MAX || strpbrk(end, LETTERS_AND_DIGITS))
        return "it does not end in a port from 1 to 65535";
    invitation->port = (int)port;
    return NULL;
}

static const char *read_invitation(const char *text, kith_invitation *invitation)
{
    const char *start = strstr(text, HEADING), *name = strstr(text, "kith");
    if (!start)
        return name && name[4] > '1' && name[4] <= '9' ? "it is from a newer release"
                                                       : "it does not begin with \"" HEADING "\"";
    text = start + strlen(HEADING);
    uint8_t bytes[BYTES];
    char digits[DIGITS];
    size_t length = strcspn(text, "@"), count = 0;
    for (size_t i = 0; i < length; i++)
        if (!strchr(BREAKS, text[i]) && count++ < DIGITS) digits[count - 1] = text[i];
    if (text[length] != '@' || count != DIGITS ||
        sodium_base642bin(bytes, sizeof bytes, digits, DIGITS, NULL, NULL, NULL, ALPHABET) != 0)
        return "it is cut short or mistyped; copy all of the line that the host printed";
    memcpy(invitation->key.bytes, bytes, sizeof(kith_key));
    memcpy(invitation->secret, bytes + sizeof(kith_key), KITH_SECRET_SIZE);
    return read_place(text + length + 1, invitation);
}

kith_status kith_parse_invitation(const char *text, kith_invitation *invitation,
                                  kith_report *report)
{
    *invitation = (kith_invitation){0};
    const char *flaw = read_invitation(text, invitation);
    if (!flaw) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_SYNTAX, NULL, "the invitation cannot be read: %s", flaw);
}
