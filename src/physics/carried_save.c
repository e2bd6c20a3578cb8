// The plug-in's state in a snapshot: a list of numbers for each record.
#include "core/reflect/value.h"
#include "core/reflect/value_reader.h"
#include "physics/carried.h"

#include <string.h>

enum { FORMAT = 1 };

// A record is `words` 32-bit words, followed by floats or doubles.
typedef struct record_layout {
    const char *key;
    int words, floats, doubles;
} record_layout;

static const record_layout layouts[] = {
    {"sleepingContacts", 7, 11, 0}, {"contacts", 7, 11, 0}, {"scenery", 4, 0, 7}};

static int numbers_in(const record_layout *layout)
{
    return layout->words + layout->floats + layout->doubles;
}

static const char *write_record(const record_layout *layout, const char *bytes, kith_value *numbers)
{
    for (int i = 0; i < layout->words; i++, bytes += sizeof(uint32_t))
        *numbers++ = kith_value_integer(*(const uint32_t *)(const void *)bytes);
    for (int i = 0; i < layout->floats; i++, bytes += sizeof(float))
        *numbers++ = kith_value_f32(*(const float *)(const void *)bytes);
    for (int i = 0; i < layout->doubles; i++, bytes += sizeof(double))
        *numbers++ = kith_value_real(*(const double *)(const void *)bytes);
    return bytes;
}

kith_status kith_save_carried(kith_sim *sim, const kith_buffer *state, kith_arena *arena,
                              kith_value *section)
{
    if (state->size == 0) return KITH_OK;
    kith_carried_view view = kith_view_carried(state);
    const int counts[] = {view.counts.asleep, view.counts.awake, view.counts.scenery};
    const char *bytes = (const char *)view.contacts;
    kith_map_builder map = kith_map_begin(arena, 1 + KITH_COUNT_OF(layouts));
    if (!map.members) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *kith_map_add(&map, "format") = kith_value_integer(FORMAT);
    for (int i = 0; i < KITH_COUNT_OF(layouts); i++) {
        if (counts[i] == 0) continue;
        int length = numbers_in(&layouts[i]);
        kith_value *records = KITH_NEW(arena, kith_value, (size_t)counts[i] * (size_t)(1 + length));
        if (!records) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        kith_value *numbers = records + counts[i];
        for (int j = 0; j < counts[i]; j++, numbers += length) {
            bytes = write_record(&layouts[i], bytes, numbers);
            records[j] = kith_value_list(numbers, length);
        }
        *kith_map_add(&map, layouts[i].key) = kith_value_list(records, counts[i]);
    }
    *section = kith_map_end(&map);
    return KITH_OK;
}

static kith_status read_record(const kith_path *path, const record_layout *layout,
                               const kith_value *record, char **bytes)
{
    KITH_TRY(kith_expect_list(path, record));
    if (record->count != numbers_in(layout))
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, record->origin, "expected %d numbers, found %d",
                            numbers_in(layout), record->count);
    const kith_value *number = record->as.items;
    for (int i = 0; i < layout->words; i++, *bytes += sizeof(uint32_t)) {
        int64_t word;
        KITH_TRY(kith_read_integer(path, number++, 0, UINT32_MAX, &word));
        *(uint32_t *)(void *)*bytes = (uint32_t)word;
    }
    for (int i = 0; i < layout->floats; i++, *bytes += sizeof(float))
        KITH_TRY(kith_read_f32(path, number++, (float *)(void *)*bytes));
    for (int i = 0; i < layout->doubles; i++, *bytes += sizeof(double))
        KITH_TRY(kith_read_f64(path, number++, (double *)(void *)*bytes));
    return KITH_OK;
}

kith_status kith_load_carried(const kith_path *path, const kith_value *section, kith_buffer *state)
{
    if (!section || section->kind == KITH_VALUE_NULL) return KITH_OK;
    const char *const keys[] = {"format", layouts[0].key, layouts[1].key, layouts[2].key, NULL};
    KITH_TRY(kith_expect_keys(path, section, keys));
    int64_t format = FORMAT;
    KITH_TRY(kith_optional_integer(path, section, "format", 1, FORMAT, &format));
    kith_value lists[KITH_COUNT_OF(layouts)];
    for (int i = 0; i < KITH_COUNT_OF(layouts); i++)
        KITH_TRY(kith_optional_list(path, section, layouts[i].key, &lists[i]));
    if (!kith_resize_carried(
            state, (kith_carried_counts){lists[0].count, lists[1].count, lists[2].count, 0}))
        return KITH_OUT_OF_MEMORY(path->report);
    char *bytes = (char *)kith_view_carried(state).contacts;
    for (int i = 0; bytes && i < KITH_COUNT_OF(layouts); i++) {
        kith_path inner = kith_path_key(path, layouts[i].key);
        for (int j = 0; j < lists[i].count; j++)
            KITH_TRY(read_record(&inner, &layouts[i], &lists[i].as.items[j], &bytes));
    }
    return KITH_OK;
}
