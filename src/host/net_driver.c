#include "host/net_driver.h"

#include "core/sim/plugin.h"

#if WITH_NET

#include "core/os/process.h"
#include "host/arguments.h"

#include <kith/netplay.h>
#include <kith/replay.h>
#include <kith/save.h>

#include <stdio.h>

#if WITH_APP
#include "app/app.h"
#endif

typedef struct net_driver {
    kith_host *host;
    kith_netplay *netplay;
    kith_recorder *recorder;
    kith_status recording; // a failure ends the recording, but not the match
    kith_status parting;   // the host has gone, which ends the run but leaves a state to save
    char told[64];
} net_driver;

static void tell(net_driver *self, kith_netplay_info info)
{
    char text[sizeof self->told] = "Connecting";
    if (info.stage == KITH_NETPLAY_WAITING)
        snprintf(text, sizeof text, "Waiting to start: %d of %d players are here", info.seated,
                 info.seats);
    if (info.stage > KITH_NETPLAY_WAITING)
        snprintf(text, sizeof text, "%s: %d of %d players are here",
                 info.seat < 0 ? "Watching" : "Playing", info.seated, info.seats);
    bool news = strcmp(text, self->told) != 0;
    if (news || info.stage < KITH_NETPLAY_PLAYING) kith_host_notice(self->host, text);
    if (news && kith_stderr_is_terminal()) fprintf(stderr, "%s\n", text);
    memcpy(self->told, text, sizeof text);
}

static void show_figures(kith_host *host, kith_netplay_info info)
{
#if WITH_APP
    snprintf(host->app->inspector.network, sizeof host->app->inspector.network,
             "seat: %d\nplayers: %d of %d\nping: %.0f ms\nrollback: %d steps\npredicted: %d "
             "steps\nsent: %.0f KB\nreceived: %.0f KB\n",
             info.seat, info.seated, info.seats, 1000 * info.ping, info.rollback_depth,
             (int)(kith_step_count(host->sim) - info.confirmed_step),
             (double)info.traffic.bytes_sent / 1000, (double)info.traffic.bytes_received / 1000);
#else
    (void)host;
    (void)info;
#endif
}

static void record(net_driver *self)
{
    kith_sim *sim = self->host->sim;
    const char *path = self->host->options.record;
    if (!path || self->recording != KITH_OK || !kith_netplay_session(self->netplay)) return;
    if (!self->recorder) self->recorder = kith_recorder_create(sim, path, NULL);
    self->recording =
        self->recorder ? kith_record_step(self->recorder) : kith_last_error(sim)->code;
}

static kith_status advance(net_driver *self)
{
    kith_sim *sim = self->host->sim;
    kith_input input = kith_input_of(sim, 0);
    bool waiting = !kith_netplay_session(self->netplay);
    uint64_t timeline = kith_timeline(sim);
    kith_status status = kith_netplay_advance(self->netplay, kith_seconds_now(), &input);
    const char *save = self->host->options.load;
    if (save && waiting && status == KITH_OK && kith_timeline(sim) != timeline)
        kith_warn(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, &(kith_origin){.file = save},
                  "this save is not used, because a match starts from the state of its first "
                  "player");
    return status;
}

static kith_status tick(void *user)
{
    net_driver *self = user;
    kith_status status = advance(self);
    kith_netplay_info info = kith_netplay_info_of(self->netplay);
    if (info.stage > KITH_NETPLAY_CONNECTING) self->host->player = info.seat;
    if (info.stage < KITH_NETPLAY_FINISHED) tell(self, info);
    if (self->host->app) show_figures(self->host, info);
    record(self);
    if (info.stage != KITH_NETPLAY_FAILED) return status;
    kith_host_notice(self->host, kith_last_printed_error());
    self->host->last_words = true;
    if (status != KITH_ERROR_IO || !kith_netplay_session(self->netplay)) return status;
    self->parting = status;
    return KITH_OK;
}

static const char *warn_of_leaving(void *user)
{
    const net_driver *self = user;
    kith_netplay_info info = kith_netplay_info_of(self->netplay);
    bool hosts_others = self->host->invitation && info.stage < KITH_NETPLAY_FINISHED &&
                        info.seated > (info.seat >= 0);
    return hosts_others
               ? "You are the host, so leaving ends the match for all. Do it again to leave"
               : NULL;
}

static uint64_t steps_left(void *user)
{
    const net_driver *self = user;
    bool finished = kith_netplay_info_of(self->netplay).stage == KITH_NETPLAY_FINISHED;
    return finished || self->parting != KITH_OK ? 0 : KITH_NOT_GIVEN;
}

typedef struct kept_state {
    kith_arena *arena;
    const void *bytes;
    size_t size;
} kept_state;

static kith_status keep(void *user, kith_sim *sim)
{
    kept_state *kept = user;
    return kith_save_memory(sim, KITH_SAVE_BINARY, kept->arena, &kept->bytes, &kept->size);
}

// One who leaves early is left with the confirmed state, since a predicted one never happened.
static kith_status end(void *user)
{
    net_driver *self = user;
    kith_sim *sim = self->host->sim;
    kith_status status = kith_recorder_finish(self->recorder);
    if (self->recording != KITH_OK) status = self->recording;
    if (self->parting != KITH_OK) status = self->parting;
    kith_session *session = kith_netplay_session(self->netplay);
    int64_t confirmed =
        session ? kith_session_progress_of(session).confirmed_step : kith_step_count(sim);
    kept_state kept = {.arena = self->host->arena};
    kith_status keeping = confirmed < kith_step_count(sim)
                              ? kith_session_visit(session, confirmed, keep, &kept)
                              : KITH_OK;
    kith_netplay_destroy(self->netplay);
    self->host->invitation = NULL;
    if (kept.bytes) keeping = kith_load_memory(sim, kept.bytes, kept.size);
    return status != KITH_OK ? status : keeping;
}

kith_relay_def kith_relay_def_of(const kith_net_options *net)
{
    kith_relay_def def = kith_default_relay_def();
    if (net->address) def.address = net->address;
    if (net->port != KITH_NOT_GIVEN) def.port = (int)net->port;
    def.public_address = net->public_address;
    def.players = (int)net->players;
    def.start_with = (int)net->start_with;
    return def;
}

kith_status kith_begin_net_driver(kith_host *host)
{
    const kith_net_options *net = &host->options.net;
    kith_netplay_def def = kith_default_netplay_def();
    def.invitation = net->invitation;
    def.host = kith_relay_def_of(net);
    def.spectate = net->spectate;
    def.version = host->def.version;
    if (host->options.steps != KITH_NOT_GIVEN) def.steps = (int64_t)host->options.steps;
    if (net->input_delay != KITH_NOT_GIVEN) def.input_delay = (int)net->input_delay;
    def.link = (kith_link){.delay = net->link_figures[0] / 1000.0,
                           .loss = net->link_figures[1] / 100.0,
                           .jitter = net->link_figures[2] / 1000.0,
                           .seed = net->dice};

    net_driver *self = KITH_NEW(host->arena, net_driver, 1);
    if (!self) return KITH_OUT_OF_MEMORY(&host->report);
    self->host = host;
    self->netplay = kith_netplay_create(host->sim, &def);
    if (!self->netplay) return kith_last_error(host->sim)->code;
    if (!net->invitation) host->invitation = kith_netplay_invitation(self->netplay);
    if (host->invitation) kith_print_invitation(host->invitation, net);
    host->driver = (kith_driver){.user = self,
                                 .tick = tick,
                                 .steps_left = steps_left,
                                 .end = end,
                                 .warn_of_leaving = warn_of_leaving,
                                 .real_time = true,
                                 .correction_seconds = 0.1F,
                                 .forbids_edits =
                                     "Others are playing, so the game cannot be paused or changed"};
    return KITH_OK;
}

#else

kith_status kith_begin_net_driver(kith_host *host)
{
    return KITH_FAIL(&host->report, KITH_ERROR_UNSUPPORTED, NULL,
                     "this Kith was built without kith::net");
}

#endif
