#include "data/save/container.h"

#include "core/base/hash_index.h"

#include <kith/snapshot.h>

#include <inttypes.h>
#include <string.h>

#define ZSTD_STATIC_LINKING_ONLY // for contexts that take an allocator
#include <zstd.h>
#include <zstd_errors.h>

typedef struct container_header {
    char magic[8];
    uint32_t format;
    uint32_t file_size;
    uint32_t payload_size;
    uint32_t frame_size;
} container_header;

enum {
    CHECKSUM_SIZE = 8,
    OVERHEAD = sizeof(container_header) + CHECKSUM_SIZE,
    COMPRESSION_LEVEL = 1,
    // A payload is at most this many times its file, plus the allowance, so that a small file
    // cannot ask for much memory. A save that compresses better is padded.
    MAX_EXPANSION = 256,
    EXPANSION_ALLOWANCE = 4 << 20,
};

static const char magic[8] = {'\x89', 'K', 'I', 'T', 'H', 'S', 'A', 'V'};

bool kith_is_binary_save(const void *bytes, size_t size)
{
    return size > 0 && memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) == 0;
}

static void *allocate_for_zstd(void *allocator, size_t size)
{
    return kith_resize(allocator, NULL, size);
}

static void free_for_zstd(void *allocator, void *block)
{
    kith_free(allocator, block);
}

static ZSTD_customMem memory_of(const kith_buffer *buffer)
{
    return (ZSTD_customMem){allocate_for_zstd, free_for_zstd, (void *)buffer->allocator};
}

static size_t least_file_size(size_t payload_size)
{
    if (payload_size <= EXPANSION_ALLOWANCE) return 0;
    return (payload_size - EXPANSION_ALLOWANCE + MAX_EXPANSION - 1) / MAX_EXPANSION;
}

static kith_status too_large(kith_report *report)
{
    return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                     "the save holds more than the limit of %zu MiB", KITH_MAX_SAVE_SIZE >> 20);
}

kith_status kith_container_seal(const kith_buffer *payload, kith_buffer *file, kith_report *report)
{
    if (payload->size > KITH_MAX_SAVE_SIZE) return too_large(report);
    size_t room = ZSTD_compressBound(payload->size);
    if (!kith_buffer_reserve(file, OVERHEAD + room)) return KITH_OUT_OF_MEMORY(report);
    ZSTD_CCtx *context = ZSTD_createCCtx_advanced(memory_of(file));
    if (!context) return KITH_OUT_OF_MEMORY(report);
    char *frame = file->data + sizeof(container_header);
    size_t frame_size =
        ZSTD_compressCCtx(context, frame, room, payload->data, payload->size, COMPRESSION_LEVEL);
    ZSTD_freeCCtx(context);
    // The buffer has room for the worst case, so running out of memory is the only possible error.
    if (ZSTD_isError(frame_size)) return KITH_OUT_OF_MEMORY(report);

    size_t size = OVERHEAD + frame_size;
    if (size < least_file_size(payload->size)) size = least_file_size(payload->size);
    if (size > KITH_MAX_SAVE_SIZE) return too_large(report);
    memset(frame + frame_size, 0, size - OVERHEAD - frame_size);

    container_header header = {.format = KITH_SNAPSHOT_FORMAT,
                               .file_size = (uint32_t)size,
                               .payload_size = (uint32_t)payload->size,
                               .frame_size = (uint32_t)frame_size};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(file->data, &header, sizeof header);
    file->size = size - CHECKSUM_SIZE;
    uint64_t checksum = kith_hash_bytes(file->data, file->size, 0);
    kith_buffer_append(file, &checksum, sizeof checksum);
    return KITH_OK;
}

// Every format keeps the magic, its number and the checksum where they are, so that a newer save
// can be told from a damaged one.
static kith_status check_whole(const char *file, size_t size, container_header *header,
                               kith_report *report)
{
    if (size < OVERHEAD)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL,
                         "the save is truncated: it ends within its header, at byte %zu", size);
    uint64_t checksum;
    memcpy(header, file, sizeof *header);
    memcpy(&checksum, file + size - CHECKSUM_SIZE, sizeof checksum);
    if (checksum == kith_hash_bytes(file, size - CHECKSUM_SIZE, 0)) return KITH_OK;
    if (header->file_size > size && header->file_size - OVERHEAD >= header->frame_size)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL,
                         "the save is truncated: it has %zu of its %" PRIu32 " bytes", size,
                         header->file_size);
    return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL,
                     "the save is damaged: its checksum does not match");
}

static kith_status check_header(const container_header *header, size_t size, kith_report *report)
{
    if (header->format > KITH_SNAPSHOT_FORMAT)
        return KITH_FAIL(report, KITH_ERROR_VERSION, NULL,
                         "this save has format %" PRIu32
                         ", from a newer release; this one reads up to format %d",
                         header->format, KITH_SNAPSHOT_FORMAT);
    if (header->format == 0 || header->file_size != size || header->frame_size > size - OVERHEAD)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL,
                         "the save is damaged: its header does not describe it");
    if (header->payload_size > KITH_MAX_SAVE_SIZE) return too_large(report);
    if (size < least_file_size(header->payload_size))
        return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                         "the save expands past the limit of %d times its size plus %d MiB",
                         MAX_EXPANSION, EXPANSION_ALLOWANCE >> 20);
    return KITH_OK;
}

kith_status kith_container_open(const void *file, size_t size, kith_buffer *payload,
                                kith_report *report)
{
    container_header header;
    KITH_TRY(check_whole(file, size, &header, report));
    KITH_TRY(check_header(&header, size, report));

    void *bytes = kith_buffer_extend(payload, header.payload_size);
    ZSTD_DCtx *context = bytes ? ZSTD_createDCtx_advanced(memory_of(payload)) : NULL;
    if (!context) return KITH_OUT_OF_MEMORY(report);
    size_t result = ZSTD_decompressDCtx(context, bytes, header.payload_size,
                                        (const char *)file + sizeof header, header.frame_size);
    ZSTD_freeDCtx(context);
    if (result == header.payload_size) return KITH_OK;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return KITH_OUT_OF_MEMORY(report);
    return KITH_FAIL(report, KITH_ERROR_DAMAGED, NULL,
                     "the save is damaged: it does not decompress to the %" PRIu32
                     " bytes that its header gives",
                     header.payload_size);
}
