#include "cli/commands.h"
#include "core/os/process.h"
#include "host/net_driver.h"

#include <kith/input.h>

#include <stdio.h>

#if WITH_NET

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number)
{
    interrupted = signal_number;
}

static int serve(const kith_net_options *net)
{
    kith_relay_def def = kith_relay_def_of(net);
    kith_relay *relay = kith_relay_create(&def, &(kith_report){.on_problem = kith_print_problem});
    if (!relay) return EXIT_BAD_INPUT;
    kith_catch_interrupts(note_interruption);
    kith_print_invitation(kith_relay_invitation(relay), net);
    while (!interrupted && !kith_relay_info_of(relay).ended) {
        kith_relay_update(relay, kith_seconds_now());
        kith_sleep(0.002);
    }
    kith_relay_destroy(relay);
    return interrupted ? 128 + interrupted : EXIT_GOOD;
}

#else

static int serve(const kith_net_options *net)
{
    (void)net;
    fputs("error: this Kith was built without kith::net\n", stderr);
    return EXIT_BAD_INPUT;
}

#endif

int relay_command(int argc, char **argv)
{
    kith_net_options net = {.input_delay = KITH_NOT_GIVEN};
    const option options[] = {
        {"--host", "PORT", "listen on this UDP port (0, a free one)", .number = &net.port,
         .most = UINT16_MAX},
        {"--port", "PORT", "the same", .number = &net.port, .most = UINT16_MAX},
        KITH_HOSTING_OPTIONS(&net),
        {0},
    };
    command_line line = {
        .usage = "kith relay [OPTION...]",
        .summary =
            "Hosts one netplay match without running the game, for players who cannot reach\n"
            "each other. It prints the invitation, and ends when all have left.",
        .options = options,
    };
    if (!kith_parse_arguments(&line, argc, argv)) return line.exit_status;
    const char *mistake = kith_check_net_options(&net);
    return mistake ? kith_usage_error(&line, "%s", mistake) : serve(&net);
}
