// The framing of a replay: a header, and then records that are only ever appended. See
// docs/formats.md.
#ifndef KITH_DATA_REPLAY_FORMAT_H
#define KITH_DATA_REPLAY_FORMAT_H

#include "data/save/reader.h"

#define KITH_MAX_REPLAY_SIZE ((size_t)2000 << 20)

typedef enum kith_record_kind {
    KITH_RECORD_ACTION = 'A',    // the name of the next action number
    KITH_RECORD_LAYOUT = 'L',    // a class's key, behaviors and fields, as the hashes take them
    KITH_RECORD_EVENT = 'V',     // an event's type
    KITH_RECORD_STEP = 'S',      // how the input changed, and perhaps a hash
    KITH_RECORD_KEY_FRAME = 'K', // a step count, a hash and a save; the steps lead to this state
    KITH_RECORD_CHANGE = 'C',    // the same for a state set between steps, such as the start
    KITH_RECORD_END = 'E',
} kith_record_kind;

// Every format keeps this shape, so that a newer replay can be told from a damaged one.
typedef struct kith_replay_header {
    char magic[8];
    uint32_t format;
    uint32_t rules_version;
    char release[24]; // padded with zeros
    uint64_t checksum;
} kith_replay_header;

// One action of one player takes a new value.
typedef struct kith_input_change {
    int player, action;
    float value;
} kith_input_change;

bool kith_is_replay(const void *bytes, size_t size);

// Sets the magic and the checksum.
void kith_seal_replay_header(kith_replay_header *header);
kith_status kith_read_replay_header(const char *path, const kith_buffer *file,
                                    kith_replay_header *header, kith_report *report);

// A record's payload is appended between these two. `chain` is the last checksum in the file, which
// seeds the next, so that a record which is lost or moved is noticed.
size_t kith_begin_record(kith_buffer *out);
void kith_end_record(kith_buffer *out, size_t start, kith_record_kind kind, uint32_t *chain);

typedef enum kith_record_state {
    KITH_RECORD_WHOLE,
    KITH_RECORD_CUT_OFF,
    KITH_RECORD_DAMAGED,
} kith_record_state;

// Takes the next record from `rest`, if it is whole.
kith_record_state kith_take_record(kith_reader *rest, uint32_t *chain, int *kind,
                                   kith_reader *payload);

// A step's payload is who is present (from format 2), a count of changes, the changes, and then a
// hash or nothing.
void kith_put_input_change(kith_buffer *out, kith_input_change change);
kith_input_change kith_take_input_change(kith_save_reader *reader, int action_count);

#endif
