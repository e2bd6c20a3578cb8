// The container of a binary save: its header, compression and checksum.
#ifndef KITH_DATA_SAVE_CONTAINER_H
#define KITH_DATA_SAVE_CONTAINER_H

#include "core/base/report.h"

// Of a save's file, and of a binary save's payload.
#define KITH_MAX_SAVE_SIZE ((size_t)1 << 30)

// Whether the bytes begin as a binary save does, however few they are.
bool kith_is_binary_save(const void *bytes, size_t size);

// Each fills an empty buffer, which the caller frees whatever the outcome.
kith_status kith_container_seal(const kith_buffer *payload, kith_buffer *file, kith_report *report);
kith_status kith_container_open(const void *file, size_t size, kith_buffer *payload,
                                kith_report *report);

#endif
