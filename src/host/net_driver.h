// The flags and the driver that make any game a netplay match.
#ifndef KITH_HOST_NET_DRIVER_H
#define KITH_HOST_NET_DRIVER_H

#include "host/host.h"

#include <kith/netplay.h>

// What is wrong with the netplay flags, or null. It also reads `link`.
const char *kith_check_net_options(kith_net_options *net);

static inline bool kith_wants_netplay(const kith_net_options *net)
{
    return net->port != KITH_NOT_GIVEN || net->invitation;
}

// Only where kith::net is built.
kith_relay_def kith_relay_def_of(const kith_net_options *net);

// Hosts or joins, and a host prints its invitation. On failure there is nothing to end.
kith_status kith_begin_net_driver(kith_host *host);

// Sets player 0's actions by dice: each is held for a while, as a person would.
void kith_roll_input(kith_sim *sim, uint64_t seed);

// Prints the line to pass to the other players.
void kith_print_invitation(const char *invitation, const kith_net_options *net);

#endif
