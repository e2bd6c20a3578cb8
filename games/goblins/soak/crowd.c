// The soak's bots. They play, take portals, time each hand-off and keep account of their items.
#include "client/bot.h"
#include "soak/ledger.h"

enum { JOINS_PER_STEP = 2, STAY_SECONDS = 20, TIMEOUT_UNDER_FIRE = 3 };

typedef struct crowd_member {
    bot mind;
    ledger account;
    int arrivals;
    uint64_t datagrams; // that it had received when the soak began to settle; zero before
    double updated_at;
    double left_at;  // when it entered a portal; zero unless it is on its way
    double leave_at; // when it makes for the next one
} crowd_member;

typedef struct bot_crowd {
    const soak_plan *plan;
    scoreboard *board;
    crowd_member *members;
    int count;
    atlas zones;
    double *handoffs; // milliseconds
} bot_crowd;

static bool held_now(const session *link, holdings *held)
{
    PlayerView self;
    if (!own_player(link, &self)) return false;
    *held = count_holdings(link->figures, Player_inventory(self));
    return true;
}

// The entity still exists when the event arrives. The event may have been waiting since the
// previous update, so a hand-off is timed from then.
static void on_travel_event(void *user, const kith_event *event)
{
    crowd_member *member = user;
    const Travel *travel = event->data;
    holdings held;
    if (event->type != &Travel_type || !travel->by_portal) return;
    if (held_now(member->mind.link, &held)) note_holdings(&member->account, &held);
    member->account.departed = true;
    member->left_at = member->updated_at - travel->waited;
}

static bool add_bot(bot_crowd *all)
{
    const soak_plan *plan = all->plan;
    int number = all->count;
    crowd_member *member = &all->members[number];
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "bot%d", number);
    session_def def = {.name = name,
                       .port = all->board->zones[number % server_count(plan)].port,
                       .server_key = all->board->key,
                       .zones = &all->zones,
                       .timeout = plan->kills ? TIMEOUT_UNDER_FIRE : 0,
                       .persistent = plan->zones > 0,
                       .on_event = on_travel_event,
                       .user = member};
    kith_error error;
    if (kith_make_key_pair(&def.keys, NULL) != KITH_OK) return false;
    member->mind = (bot){.link = open_session(&def, &error),
                         .weapon = (Weapon)(number % Weapon_type.choice_count),
                         .seed = (uint32_t)number,
                         .steps = number,
                         .course = (float)number};
    if (!member->mind.link) return !report_failure(&error);
    all->count++;
    return true;
}

static void note_arrival(bot_crowd *all, crowd_member *member, const holdings *held)
{
    bot_tally *tally = &all->board->bots;
    double now = seconds_now();
    check_arrival(&member->account, held, &tally->items);
    if (member->left_at > 0) {
        all->handoffs =
            need(realloc(all->handoffs, sizeof *all->handoffs * (size_t)(tally->handoffs + 1)));
        all->handoffs[tally->handoffs++] = (now - member->left_at) * 1000;
    }
    // The first stays differ in length, so that the bots do not all travel at once.
    double share = member->arrivals ? 1 : (double)(member - all->members) / all->plan->bots;
    if (!member->arrivals) atomic_fetch_add(&tally->connected, 1);
    member->arrivals = member->mind.link->route.arrivals;
    member->left_at = 0;
    member->leave_at = now + share * STAY_SECONDS;
}

static void listen_to_server(bot_crowd *all, crowd_member *member)
{
    session *link = member->mind.link;
    double now = seconds_now();
    holdings held;
    update_session(link, now);
    member->updated_at = now;
    if (link->route.seated && held_now(link, &held)) {
        if (member->arrivals != link->route.arrivals) note_arrival(all, member, &held);
        note_holdings(&member->account, &held);
    }
}

// A window draws at least two frames in a step, and each answers the new zone's handshake.
static void run_frame_between_steps(bot_crowd *all)
{
    for (int i = 0; i < all->count; i++)
        if (all->members[i].left_at > 0) listen_to_server(all, &all->members[i]);
}

static void play(bot_crowd *all, crowd_member *member, soak_phase phase)
{
    listen_to_server(all, member);
    member->mind.travels = phase == MEASURING && member->updated_at >= member->leave_at;
    Controls input = phase == SETTLING ? (Controls){0} : think(&member->mind);
    kith_client_input(member->mind.link->client, &input);
}

// A bot whose server has died keeps its seat until it times out, but receives nothing more.
static bool is_answered(crowd_member *member)
{
    const session *link = member->mind.link;
    uint64_t datagrams = kith_client_info_of(link->client).traffic.datagrams_received;
    if (!member->datagrams || !link->route.seated) member->datagrams = datagrams + !datagrams;
    return link->route.seated && datagrams > member->datagrams;
}

static void play_step(bot_crowd *all, soak_phase phase, int unstarted)
{
    int seated = 0, gone = unstarted;
    for (int i = 0; i < all->count; i++) {
        const session *link = all->members[i].mind.link;
        play(all, &all->members[i], phase);
        seated += phase == SETTLING && is_answered(&all->members[i]);
        gone += has_parted(link);
    }
    atomic_store(&all->board->bots.seated, seated);
    atomic_store(&all->board->bots.gone, gone);
}

static void close_accounts(bot_crowd *all)
{
    bot_tally *tally = &all->board->bots;
    tally->handoff_median = percentile(all->handoffs, tally->handoffs, 0.5);
    tally->handoff_high = percentile(all->handoffs, tally->handoffs, 0.99);
    for (int i = 0; i < all->count; i++) {
        crowd_member *member = &all->members[i];
        const itinerary *route = &member->mind.link->route;
        if (!route->seated) write_off(&member->account, &tally->items);
        tally->dropped += route->arrivals && !route->seated;
        tally->rejoins += route->losses;
        free(member->account.seen);
        close_session(member->mind.link);
    }
    free_atlas(&all->zones);
    free(all->handoffs);
    free(all->members);
}

int run_bots(const soak_plan *plan, scoreboard *board)
{
    bot_crowd all = {plan, board, .members = allocate(plan->bots, sizeof *all.members)};
    int wanted = plan->bots;
    double due = seconds_now();
    for (soak_phase phase; (phase = (soak_phase)atomic_load(&board->phase)) < LEAVING;) {
        for (int i = 0; i < JOINS_PER_STEP * server_count(plan) && all.count < wanted; i++)
            if (!add_bot(&all)) wanted = all.count;
        play_step(&all, phase, plan->bots - wanted);
        if (phase == SETTLING &&
            atomic_load(&board->bots.seated) + atomic_load(&board->bots.gone) >= plan->bots)
            break;
        due = fmax(due + 1.0 / TICKS_PER_SECOND, seconds_now() - 0.25);
        sleep_until(due - 0.5 / TICKS_PER_SECOND);
        run_frame_between_steps(&all);
        sleep_until(due);
    }
    close_accounts(&all);
    return 0;
}
