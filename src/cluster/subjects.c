// Names as NATS subjects, in which dots, stars and spaces would otherwise have meanings.
#include "cluster/cluster.h"

#include "core/base/number.h"

#include <stdio.h>

static bool is_plain(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '-' || letter == '_';
}

kith_subject kith_escape_token(const char *text)
{
    KITH_ASSERT(strlen(text) < KITH_NET_TEXT_SIZE);
    kith_subject token;
    char *end = token.text;
    for (; *text; text++) {
        if (is_plain(*text))
            *end++ = *text;
        else
            end += snprintf(end, sizeof "=XX", "=%02X", (unsigned char)*text);
    }
    *end = 0;
    return token;
}

bool kith_unescape_token(const char *token, char *text, size_t capacity)
{
    size_t length = 0;
    for (; *token && length + 1 < capacity; length++) {
        if (*token != '=') {
            text[length] = *token++;
            continue;
        }
        if (kith_digit_value(token[1]) > 15 || kith_digit_value(token[2]) > 15) break;
        text[length] = (char)(kith_digit_value(token[1]) * 16 + kith_digit_value(token[2]));
        token += 3;
    }
    text[length] = 0;
    return !*token && strlen(text) == length && kith_utf8_valid(text);
}

static kith_subject make_subject(const char *root, const kith_cluster *cluster, const char *kind,
                                 const char *name)
{
    kith_subject subject, token = kith_escape_token(name ? name : "");
    snprintf(subject.text, sizeof subject.text, "%s.%s.%s.%s", root, cluster->def.world, kind,
             name ? token.text : ">");
    return subject;
}

kith_subject kith_key_subject(const kith_cluster *cluster, const char *kind, const char *name)
{
    return make_subject("$KV", cluster, kind, name);
}

kith_subject kith_broadcast_subject(const kith_cluster *cluster, const char *kind, const char *name)
{
    return make_subject("kith", cluster, kind, name);
}
