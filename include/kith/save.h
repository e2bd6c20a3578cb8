// Saves: snapshots in files or in memory. Part of kith::data. For between steps.
#ifndef KITH_SAVE_H
#define KITH_SAVE_H

#include <kith/copy.h>
#include <kith/snapshot.h>

KITH_BEGIN_C

typedef enum kith_save_format {
    KITH_SAVE_BINARY, // compressed, checksummed and self-describing
    KITH_SAVE_JSON,   // for people to read and edit
} kith_save_format;

// Saves as JSON if `path` ends in `.json`, and otherwise in the binary format. The file is written
// beside its target, synced and renamed, so a failure or a crash leaves the previous one whole.
kith_status kith_save_file(kith_sim *sim, const char *path);

// Restores from a save of either format, told apart by content, or fails and changes nothing.
kith_status kith_load_file(kith_sim *sim, const char *path);

// As kith_save_file, into bytes that `arena` owns.
kith_status kith_save_memory(kith_sim *sim, kith_save_format format, kith_arena *arena,
                             const void **bytes, size_t *size);

// As kith_load_file, from bytes, which need last only for the call.
kith_status kith_load_memory(kith_sim *sim, const void *bytes, size_t size);

// As kith_export_entities, into bytes that `arena` owns. It may be called during a step.
kith_status kith_export_memory(kith_sim *sim, const kith_entity *entities, int count,
                               kith_save_format format, kith_arena *arena, const void **bytes,
                               size_t *size);

// As kith_import_entities, from bytes in either format. A damaged binary export is refused by its
// checksum. It may be called during a step.
kith_status kith_import_memory(kith_sim *sim, const void *bytes, size_t size,
                               const kith_copy_options *options, kith_entity *copies, int capacity,
                               int *count);

// Reads a save of either format as a snapshot in `arena`, with no need of the game that wrote it.
kith_status kith_read_save(kith_arena *arena, const char *path, kith_value *snapshot,
                           kith_report *report);

KITH_END_C

#endif
