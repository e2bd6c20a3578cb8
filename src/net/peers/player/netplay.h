// The inside of one peer of a match.
#ifndef KITH_NET_PEERS_PLAYER_NETPLAY_H
#define KITH_NET_PEERS_PLAYER_NETPLAY_H

#include "data/replay/desync.h"
#include "net/peers/relay/relay.h"
#include "net/transport/dialer.h"

// What a peer knows of a desync.
typedef struct kith_desync_report {
    bool open, decided; // decided: the relay has sent everything it will
    double opened_at, decided_at;
    kith_buffer own; // its step, then its save; empty if it could not be saved
    kith_diagnosis diagnosis;
    int other_seat;
    bool other_setting;                   // its level or classes are not the same
    char files[2][KITH_MESSAGE_SIZE / 4]; // own and the other's; empty if not written
} kith_desync_report;

struct kith_netplay {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_netplay_def def;
    kith_arena *arena; // for the def's texts
    kith_relay *relay; // a host's own
    kith_invitation invitation;
    char invitation_text[KITH_INVITATION_SIZE];
    kith_peer_identity identity;
    kith_dialer dialer;
    kith_netplay_info info;
    kith_error failure;

    kith_session *session;
    int64_t reached, last_step;
    int64_t hashed;    // the first step whose hash has not been sent
    int64_t unchecked; // the first step on which the relay has not confirmed agreement
    double ended_at;   // when the last step was confirmed; negative before

    kith_input_log *log; // the local player's
    kith_resender resender;
    kith_input unsent; // input of the ticks since input was last logged
    uint32_t missed;   // a bit for each seat whose last run could not be taken whole

    bool clock_runs;
    double clock_offset; // from `now`, in steps, to the relay's clock
    struct {
        bool came, has_clock;
        uint16_t echo;
        double clock;
    } latest; // the last packet of this poll; earlier ones have waited for an unknown time

    kith_desync_report desync_report;
};

// netplay.c

// Ends the match with the simulation's last error, unless it has ended.
void kith_fail_netplay(kith_netplay *netplay);

// exchange.c
void kith_take_relay_packet(kith_netplay *netplay, kith_reader *in);
void kith_set_clock(kith_netplay *netplay);
void kith_send_own_packet(kith_netplay *netplay);
void kith_send_hashes(kith_netplay *netplay);

// How many steps the relay's clock asks for in this tick.
int kith_steps_due(const kith_netplay *netplay);
void kith_log_own_input(kith_netplay *netplay, const kith_input *given, int due);

// transfer.c: whole states
void kith_take_request_for_state(kith_netplay *netplay, kith_reader *in);
void kith_take_start_state(kith_netplay *netplay, kith_reader *in);

// Fills an empty buffer with a state as it is sent: that of `step` if the session still has it, and
// otherwise the confirmed one.
kith_status kith_pack_state(kith_netplay *netplay, int64_t step, kith_buffer *state);

typedef struct kith_packed_state {
    int64_t step;
    uint64_t actions, setting; // hashes
    const uint8_t *save;
    size_t size;
} kith_packed_state;

// Takes the rest of the reader.
kith_packed_state kith_unpack_state(kith_reader *in);

// desync.c
void kith_take_desync(kith_netplay *netplay, kith_reader *in);
void kith_compare_peer_state(kith_netplay *netplay, kith_reader *in);

// Reports the desync to the simulation.
void kith_report_netplay_desync(kith_netplay *netplay);

#endif
