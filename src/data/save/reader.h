// Reading the parts of a binary save's payload, none of which is trusted. The first problem is
// reported and ends the input, so a reader checks `status` only in long loops.
#ifndef KITH_DATA_SAVE_READER_H
#define KITH_DATA_SAVE_READER_H

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/report.h"
#include "data/save/format.h"

// How many items and members one save may be read into.
#define KITH_MAX_SAVED_VALUES 100000000

typedef struct kith_save_reader {
    kith_reader rest; // text that is taken points into it
    kith_arena *arena;
    kith_report *report;
    kith_status status;
    size_t values;                 // taken so far
    const char *archetype, *field; // being read, for messages; may be null
} kith_save_reader;

// Reports that the save is damaged, unless something has failed already.
void kith_take_fail(kith_save_reader *reader, const char *problem);

// Zeroed room for `count` parts, which count towards the limit. Null after any failure.
void *kith_take_alloc(kith_save_reader *reader, size_t count, size_t size);

// Fails unless all of `rest` has been taken. Returns the status.
kith_status kith_take_end(kith_save_reader *reader);

uint64_t kith_take_long_number(kith_save_reader *reader);

// After a failure, these give zero or "".
static inline uint64_t kith_take_number(kith_save_reader *reader)
{
    kith_reader *rest = &reader->rest;
    return rest->at < rest->end && *rest->at < 0x80 ? *rest->at++ : kith_take_long_number(reader);
}

static inline int64_t kith_take_signed(kith_save_reader *reader)
{
    return kith_unzigzag(kith_take_number(reader));
}

// A number up to `most`; `problem` says what a larger one means.
int kith_take_up_to(kith_save_reader *reader, int most, const char *problem);
bool kith_take_bool(kith_save_reader *reader);
int kith_take_choice(kith_save_reader *reader, const kith_type *type);

// An entity's position among `entity_count`, from 1; zero for none.
int kith_take_ordinal(kith_save_reader *reader, int entity_count);

// The number of things that follow, each of at least `least_size` bytes.
int kith_take_count(kith_save_reader *reader, size_t least_size);

void kith_take_bytes(kith_save_reader *reader, void *bytes, size_t size);
kith_reader kith_take_block(kith_save_reader *reader);
const char *kith_take_text(kith_save_reader *reader);
const char *kith_take_name(kith_save_reader *reader);

// A finite F32 or F64.
kith_value kith_take_real(kith_save_reader *reader, kith_value_kind kind);
kith_value kith_take_value(kith_save_reader *reader);

// A type with no sizes or offsets. It is never null, but is complete only if nothing has failed.
const kith_type *kith_take_type(kith_save_reader *reader);

// The fewest bytes that a cell of the type takes, which is at least one.
size_t kith_least_saved_size(const kith_type *type);

#endif
