// Saves inside other files, such as a replay's key frames.
#ifndef KITH_DATA_SAVE_SAVE_H
#define KITH_DATA_SAVE_SAVE_H

#include "core/base/memory.h"

#include <kith/save.h>

// As kith_save_memory, into an empty buffer, which the caller frees whatever the outcome.
kith_status kith_save_buffer(kith_sim *sim, kith_save_format format, kith_buffer *out);

// As kith_load_memory and kith_read_save, with `name` standing for the file in messages.
kith_status kith_load_named(kith_sim *sim, const char *name, const void *bytes, size_t size);
kith_status kith_parse_save(kith_arena *arena, const char *name, const void *bytes, size_t size,
                            kith_value *snapshot, kith_report *report);

#endif
