// A profile as rows, as a table and as a trace.
#include "core/sim/sim.h"

#include <kith/file.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const kind_names[] = {"step", "phase", "system", "behavior"};

int kith_profile_rows(const kith_sim *sim, kith_profile_row *rows, int capacity)
{
    const kith_profile *profile = &sim->profile;
    int count = 0;
    for (int kind = 0; kind < KITH_COUNT_OF(kind_names); kind++) {
        for (int i = 0; i < profile->rows.count && count < capacity; i++) {
            if ((int)profile->rows.items[i].row.kind != kind) continue;
            rows[count] = profile->rows.items[i].row;
            rows[count++].steps = profile->steps;
        }
    }
    return profile->rows.count;
}

const char *kith_format_profile(const kith_sim *sim, kith_arena *arena)
{
    int count = sim->profile.steps > 0 ? sim->profile.rows.count : 0;
    kith_profile_row *rows = KITH_NEW(arena, kith_profile_row, count);
    if (!rows) return NULL;
    kith_profile_rows(sim, rows, count);

    char label[200];
    kith_buffer text = {.allocator = kith_arena_allocator(arena)};
    snprintf(label, sizeof label, "profile of %" PRId64 " steps", sim->profile.steps);
    kith_buffer_format(&text, "%-41s %9s %9s %6s\n", label, "mean ms", "worst ms", "share");
    for (const kith_profile_row *row = rows; row < rows + count; row++) {
        snprintf(label, sizeof label, "%s %s", row->kind == KITH_PROFILE_STEP ? "" : row->name,
                 row->hook);
        kith_buffer_format(&text, "%-8s %-32s %9.3f %9.3f %5.1f%%\n", kind_names[row->kind], label,
                           1e3 * row->total / (double)row->steps, 1e3 * row->worst,
                           rows->total > 0 ? 100 * row->total / rows->total : 0);
    }
    const char *result = text.failed ? NULL : kith_arena_string(arena, text.data);
    kith_buffer_free(&text);
    return result;
}

static void put_escaped(kith_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            kith_buffer_format(out, "\\u%04x", (unsigned)*text);
        else
            kith_buffer_append(out, text, 1);
    }
}

// Both ends are rounded, and not the length, so that spans which nest still do.
static void put_span(kith_buffer *out, const kith_profile *profile, const kith_span *span)
{
    const kith_profile_row *row = &profile->rows.items[span->row].row;
    int64_t start = (int64_t)((span->start - profile->origin) * 1e9);
    int64_t length = (int64_t)((span->end - profile->origin) * 1e9) - start;
    kith_buffer_text(out, ",\n{\"name\": \"");
    put_escaped(out, row->name);
    if (*row->hook) kith_buffer_text(out, " ");
    put_escaped(out, row->hook);
    kith_buffer_format(out,
                       "\", \"cat\": \"%s\", \"ph\": \"X\", \"ts\": %" PRId64 ".%03d, "
                       "\"dur\": %" PRId64 ".%03d, \"pid\": 1, \"tid\": 1}",
                       kind_names[row->kind], start / 1000, (int)(start % 1000), length / 1000,
                       (int)(length % 1000));
}

// A span is recorded as it ends, but a viewer wants the outer of two that start together first.
static int compare_spans(const void *first, const void *second)
{
    const kith_span *a = first;
    const kith_span *b = second;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

kith_status kith_write_trace(kith_sim *sim, const char *path)
{
    kith_profile *profile = &sim->profile;
    if (!path || !profile->started)
        return KITH_MISUSE(sim, "kith_write_trace needs a path, and kith_start_profile first");
    if (profile->spans.count > 1)
        qsort(profile->spans.items, (size_t)profile->spans.count, sizeof(kith_span), compare_spans);
    profile->oldest_span = 0;

    kith_buffer out = {.allocator = &sim->env.allocator};
    kith_buffer_text(&out, "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n{\"name\": "
                           "\"process_name\", \"ph\": \"M\", \"pid\": 1, \"args\": {\"name\": \"");
    put_escaped(&out, kith_sim_name(sim));
    kith_buffer_text(&out, "\"}}");
    for (int i = 0; i < profile->spans.count; i++)
        put_span(&out, profile, &profile->spans.items[i]);
    kith_buffer_text(&out, "\n]}\n");
    kith_status status = out.failed ? KITH_OUT_OF_MEMORY(&sim->env.report)
                                    : kith_write_file(path, out.data, out.size, &sim->env.report);
    kith_buffer_free(&out);
    return status;
}
