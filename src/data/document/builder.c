#include "data/document/builder.h"

#include "core/base/text.h"

enum { MAX_KEYS_WITHOUT_INDEX = 16 };

kith_status kith_document_begin(kith_document_builder *builder, kith_arena *arena, const char *name,
                                const char *bytes, size_t size, size_t size_limit,
                                kith_report *report)
{
    *builder = (kith_document_builder){
        .arena = arena,
        .report = report,
        .converted.allocator = kith_arena_allocator(arena),
    };
    const char *file = kith_arena_string(arena, name ? name : "(text)");
    if (!file) return KITH_OUT_OF_MEMORY(report);
    if (size > size_limit)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, &(kith_origin){.file = file},
                         "the text is larger than the limit of %zu MiB", size_limit >> 20);
    KITH_TRY(kith_decode_document(file, bytes, size, &builder->converted, &builder->text, report));
    builder->seed = kith_hash_bytes(bytes, size, 0);
    return KITH_OK;
}

void kith_document_end(kith_document_builder *builder)
{
    kith_buffer_free(&builder->converted);
    kith_free(kith_arena_allocator(builder->arena), builder->open.items);
}

const char *kith_document_string(kith_document_builder *builder, const char *text, size_t length)
{
    const char **copy =
        &builder->recent_strings[kith_hash_bytes(text, length, 0) % KITH_RECENT_STRINGS];
    if (!*copy || strncmp(*copy, text, length) != 0 || (*copy)[length] != '\0')
        *copy = kith_arena_substring(builder->arena, text, length);
    return *copy;
}

kith_status kith_document_check_depth(const kith_document_builder *builder, int depth,
                                      const kith_origin *origin)
{
    if (depth <= KITH_MAX_DOCUMENT_DEPTH) return KITH_OK;
    return KITH_FAIL(builder->report, KITH_ERROR_LIMIT, origin,
                     "lists and maps nest deeper than the limit of %d", KITH_MAX_DOCUMENT_DEPTH);
}

kith_status kith_document_add(kith_document_builder *builder, kith_member member)
{
    if (KITH_PUSH(kith_arena_allocator(builder->arena), &builder->open, member)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(builder->report);
}

kith_status kith_document_close_list(kith_document_builder *builder, int first, kith_value *result)
{
    int count = builder->open.count - first;
    kith_value *items = KITH_NEW(builder->arena, kith_value, count);
    if (!items) return KITH_OUT_OF_MEMORY(builder->report);
    for (int i = 0; i < count; i++) items[i] = builder->open.items[first + i].value;
    builder->open.count = first;
    *result = (kith_value){KITH_VALUE_LIST, count, .as.items = items, result->origin};
    return KITH_OK;
}

// The earlier member with the key of `members[count]`, or null. An `index` with no capacity means a
// linear search; otherwise each new key is added to it.
static const kith_member *find_earlier(const kith_member *members, int count, kith_index *index,
                                       uint64_t seed)
{
    const char *key = members[count].key;
    if (index->capacity == 0) {
        for (int i = 0; i < count; i++)
            if (members[i].key[0] == key[0] && kith_streq(members[i].key, key)) return &members[i];
        return NULL;
    }
    uint64_t hash = kith_hash_text(key, seed);
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);)
        if (kith_streq(members[probe.number].key, key)) return &members[probe.number];
    kith_index_insert(index, hash, (uint32_t)count);
    return NULL;
}

static kith_status refuse_duplicate(const kith_document_builder *builder,
                                    const kith_member *earlier, const kith_member *later)
{
    if (!earlier->origin)
        return KITH_FAIL(builder->report, KITH_ERROR_DUPLICATE,
                         &(kith_origin){.file = builder->text.file}, "duplicate key \"%.100s\"",
                         later->key);
    return KITH_FAIL(builder->report, KITH_ERROR_DUPLICATE, later->origin,
                     "duplicate key \"%.100s\"; it is first on line %d", later->key,
                     earlier->origin->line);
}

kith_status kith_document_close_map(kith_document_builder *builder, int first, int first_merged,
                                    kith_value *result)
{
    const kith_allocator *allocator = kith_arena_allocator(builder->arena);
    int added = builder->open.count - first;
    kith_member *members = KITH_NEW(builder->arena, kith_member, added);
    kith_index index = {0};
    if (!members ||
        (added > MAX_KEYS_WITHOUT_INDEX && !kith_index_reserve(allocator, &index, added)))
        return KITH_OUT_OF_MEMORY(builder->report);

    kith_status status = KITH_OK;
    int count = 0;
    for (int i = first; i < builder->open.count && status == KITH_OK; i++) {
        members[count] = builder->open.items[i];
        const kith_member *earlier = find_earlier(members, count, &index, builder->seed);
        if (!earlier)
            count++;
        else if (builder->later_key_wins)
            members[earlier - members].value = members[count].value;
        else if (i < first_merged)
            status = refuse_duplicate(builder, earlier, &members[count]);
    }
    kith_index_free(allocator, &index);
    builder->open.count = first;
    *result = (kith_value){KITH_VALUE_MAP, count, .as.members = members, result->origin};
    return status;
}
