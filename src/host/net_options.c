#include "host/net_driver.h"

#include "core/base/hash_index.h"
#include "core/base/text.h"

#include <kith/input.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool read_link(kith_net_options *net)
{
    static const unsigned long most[] = {5000, 100, 5000};
    const char *at = net->link;
    for (int i = 0; i < 3; i++) {
        char *end;
        unsigned long number = strtoul(at, &end, 10);
        if (*at < '0' || *at > '9' || number > most[i]) return false;
        net->link_figures[i] = (int)number;
        if (*end != ',') return *end == '\0' && i > 0;
        at = end + 1;
    }
    return false;
}

const char *kith_check_net_options(kith_net_options *net)
{
    bool hosts = net->port != KITH_NOT_GIVEN;
    if (hosts && net->invitation) return "--host and --join cannot go together";
    if (!hosts && (net->address || net->public_address || net->start_with ||
                   (net->players && !net->invitation)))
        return "--players, --start-with, --address and --public-address need --host";
    if (!kith_wants_netplay(net) &&
        (net->spectate || net->link || net->input_delay != KITH_NOT_GIVEN))
        return "--spectate, --link and --input-delay need --host or --join";
    if (net->players == 0) net->players = 2;
    if (net->start_with > net->players) return "--start-with is more than --players";
    if (net->link && !read_link(net))
        return "--link takes whole milliseconds and a percentage, such as 75,10, and perhaps "
               "milliseconds of jitter after them";
    return NULL;
}

void kith_print_invitation(const char *invitation, const kith_net_options *net)
{
    printf("invitation: %s\n", invitation);
    fflush(stdout);
    if (net->address && kith_streq(net->address, "0.0.0.0") && !net->public_address)
        fputs(
            "warning: others cannot reach 0.0.0.0; put this machine's address in its place in the "
            "invitation, or give --public-address\n",
            stderr);
}

void kith_roll_input(kith_sim *sim, uint64_t seed)
{
    kith_input input = {{0}};
    const kith_action_def *action;
    for (int i = 0; (action = kith_action_at(sim, i)); i++) {
        // Each action has a beat of its own, of 7 to 23 steps.
        const int64_t beat[] = {i, kith_step_count(sim) / (7 + i * 5 % 17)};
        double roll = (double)(kith_hash_bytes(beat, sizeof beat, seed) >> 11) * 0x1p-53;
        double least = fmax(action->min_value, -1000), most = fmin(action->max_value, 1000);
        input.actions[i] =
            (float)(action->type == KITH_ACTION_DIGITAL ? roll < 0.4
                                                        : least + (most - least) * roll);
    }
    kith_set_input(sim, 0, &input);
}
