// The text that lets a player in: `kith1.KEY-AND-SECRET@HOST:PORT`.
#ifndef KITH_NET_PEERS_INVITATION_H
#define KITH_NET_PEERS_INVITATION_H

#include "core/base/report.h"

#include <kith/net.h>

enum { KITH_SECRET_SIZE = 16, KITH_HOST_NAME_SIZE = 256, KITH_INVITATION_SIZE = 352 };

typedef struct kith_invitation {
    kith_key key;
    uint8_t secret[KITH_SECRET_SIZE];
    char host[KITH_HOST_NAME_SIZE];
    int port;
} kith_invitation;

void kith_format_invitation(const kith_invitation *invitation, char text[KITH_INVITATION_SIZE]);

// Takes it as it is pasted: after other words, before punctuation, or with its key broken over
// lines.
kith_status kith_parse_invitation(const char *text, kith_invitation *invitation,
                                  kith_report *report);

#endif
