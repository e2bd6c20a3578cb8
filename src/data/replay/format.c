#include "data/replay/format.h"

#include "core/base/hash_index.h"

#include <kith/input.h>
#include <kith/replay.h>

#include <inttypes.h>
#include <string.h>

// The head has its own check, so that a damaged size is not mistaken for a truncated file.
typedef struct record_head {
    uint32_t size; // of the payload
    uint8_t kind;
    uint8_t check[3];
} record_head;

static const char magic[8] = {'\x89', 'K', 'I', 'T', 'H', 'R', 'E', 'P'};

static uint64_t header_checksum(const kith_replay_header *header)
{
    return kith_hash_bytes(header, offsetof(kith_replay_header, checksum), 0);
}

bool kith_is_replay(const void *bytes, size_t size)
{
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

void kith_seal_replay_header(kith_replay_header *header)
{
    memcpy(header->magic, magic, sizeof magic);
    header->checksum = header_checksum(header);
}

static bool is_release_name(const char *text, size_t room)
{
    size_t length = 0;
    while (length < room && text[length] >= ' ' && text[length] <= '~') length++;
    return length < room && text[length] == 0;
}

kith_status kith_read_replay_header(const char *path, const kith_buffer *file,
                                    kith_replay_header *header, kith_report *report)
{
    const kith_origin origin = {.file = path};
    if (file->size == 0)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, &origin, "the replay is empty");
    if (memcmp(file->data, magic, file->size < sizeof magic ? file->size : sizeof magic) != 0)
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, &origin,
                         "this is not a replay: it does not begin as one");
    if (file->size < sizeof *header)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, &origin,
                         "the replay is truncated: it ends within its header, at byte %zu",
                         file->size);
    memcpy(header, file->data, sizeof *header);
    if (header->checksum != header_checksum(header) || header->format == 0 ||
        header->rules_version > INT32_MAX ||
        !is_release_name(header->release, sizeof header->release))
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, &origin, "the replay's header is damaged");
    if (header->format > KITH_REPLAY_FORMAT)
        return KITH_FAIL(report, KITH_ERROR_VERSION, &origin,
                         "this replay has format %" PRIu32
                         ", from the newer release %s; this one reads up to format %d",
                         header->format, header->release, KITH_REPLAY_FORMAT);
    return KITH_OK;
}

static record_head make_head(uint32_t size, uint8_t kind, uint32_t chain)
{
    record_head head = {.size = size, .kind = kind};
    uint64_t check = kith_hash_bytes(&head, offsetof(record_head, check), chain);
    memcpy(head.check, &check, sizeof head.check);
    return head;
}

size_t kith_begin_record(kith_buffer *out)
{
    size_t start = out->size;
    kith_buffer_extend(out, sizeof(record_head));
    return start;
}

void kith_end_record(kith_buffer *out, size_t start, kith_record_kind kind, uint32_t *chain)
{
    if (out->failed) return;
    size_t size = out->size - start;
    record_head head = make_head((uint32_t)(size - sizeof head), (uint8_t)kind, *chain);
    memcpy(out->data + start, &head, sizeof head);
    *chain = (uint32_t)kith_hash_bytes(out->data + start, size, *chain);
    kith_buffer_append(out, chain, sizeof *chain);
}

// After a power cut, some file systems give zeros for the blocks that were never written.
static kith_record_state cut_off_or_damaged(const uint8_t *last_byte, const uint8_t *end)
{
    for (const uint8_t *at = last_byte; at < end; at++)
        if (*at != 0) return KITH_RECORD_DAMAGED;
    return KITH_RECORD_CUT_OFF;
}

kith_record_state kith_take_record(kith_reader *rest, uint32_t *chain, int *kind,
                                   kith_reader *payload)
{
    record_head head;
    uint32_t checksum;
    if (kith_reader_left(*rest) < sizeof head) return KITH_RECORD_CUT_OFF;
    memcpy(&head, rest->at, sizeof head);
    record_head expected = make_head(head.size, head.kind, *chain);
    if (memcmp(head.check, expected.check, sizeof head.check) != 0)
        return cut_off_or_damaged(rest->at + sizeof head - 1, rest->end);
    if (kith_reader_left(*rest) < (uint64_t)head.size + sizeof head + sizeof checksum)
        return KITH_RECORD_CUT_OFF;

    size_t size = sizeof head + head.size;
    memcpy(&checksum, rest->at + size, sizeof checksum);
    if (checksum != (uint32_t)kith_hash_bytes(rest->at, size, *chain))
        return cut_off_or_damaged(rest->at + size + sizeof checksum - 1, rest->end);
    *chain = checksum;
    *kind = head.kind;
    *payload = kith_make_reader(rest->at + sizeof head, head.size);
    rest->at += size + sizeof checksum;
    return KITH_RECORD_WHOLE;
}

void kith_put_input_change(kith_buffer *out, kith_input_change change)
{
    kith_write_varint(out, (uint64_t)change.player);
    kith_write_varint(out, (uint64_t)change.action);
    kith_buffer_append(out, &change.value, sizeof change.value);
}

kith_input_change kith_take_input_change(kith_save_reader *reader, int action_count)
{
    kith_input_change change;
    change.player = kith_take_up_to(reader, KITH_MAX_PLAYERS - 1, "there is no such player");
    change.action = kith_take_up_to(reader, KITH_MAX_ACTIONS - 1, "there is no such action");
    if (change.action >= action_count) kith_take_fail(reader, "an action has no name");
    change.value = (float)kith_take_real(reader, KITH_VALUE_F32).as.real;
    return change;
}
