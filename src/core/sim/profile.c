// Measuring a profile. Without memory a measurement is lost, and the step goes on.
#include "core/sim/sim.h"

void kith_profile_free(const kith_allocator *allocator, kith_profile *profile)
{
    kith_free(allocator, profile->rows.items);
    kith_free(allocator, profile->spans.items);
    kith_index_free(allocator, &profile->index);
    *profile = (kith_profile){0};
}

static double measure_clock_cost(void)
{
    double least = 1;
    for (int i = 0; i < 1000; i++) {
        double start = kith_seconds_now();
        double cost = kith_seconds_now() - start;
        if (cost < least) least = cost;
    }
    return least;
}

kith_status kith_start_profile(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_start_profile"));
    kith_profile_free(&sim->env.allocator, &sim->profile);
    sim->profile.clock_cost = measure_clock_cost();
    sim->profile.origin = kith_seconds_now();
    sim->profiling = sim->profile.started = true;
    return KITH_OK;
}

void kith_stop_profile(kith_sim *sim)
{
    if (kith_check_between_steps(sim, "kith_stop_profile") == KITH_OK) sim->profiling = false;
}

bool kith_profiling(const kith_sim *sim)
{
    return sim->profiling;
}

// Rows are keyed by the addresses of their names. Null without memory.
static kith_timed_row *find_row(kith_sim *sim, kith_profile_kind kind, const char *name,
                                const char *hook)
{
    kith_profile *profile = &sim->profile;
    const char *const key[] = {name, hook};
    uint64_t hash = kith_hash_bytes((const void *)key, sizeof key, kind);
    for (kith_probe probe = kith_probe_for(&profile->index, hash); kith_probe_next(&probe);) {
        kith_timed_row *timed = &profile->rows.items[probe.number];
        if (timed->row.kind == kind && timed->row.name == name && timed->row.hook == hook)
            return timed;
    }
    if (!kith_index_reserve(&sim->env.allocator, &profile->index, profile->rows.count + 1) ||
        !KITH_PUSH(&sim->env.allocator, &profile->rows,
                   (kith_timed_row){.row = {.kind = kind, .name = name, .hook = hook}}))
        return NULL;
    kith_index_insert(&profile->index, hash, (uint32_t)profile->rows.count - 1);
    return &profile->rows.items[profile->rows.count - 1];
}

static void trace(kith_sim *sim, const kith_timed_row *timed, double start, double end)
{
    kith_profile *profile = &sim->profile;
    kith_span span = {(int)(timed - profile->rows.items), start, end};
    if (profile->spans.count < KITH_MAX_TRACE_SPANS) {
        (void)KITH_PUSH(&sim->env.allocator, &profile->spans, span);
        return;
    }
    profile->spans.items[profile->oldest_span] = span;
    profile->oldest_span = (profile->oldest_span + 1) % KITH_MAX_TRACE_SPANS;
}

static void end_step(kith_profile *profile)
{
    profile->steps++;
    for (int i = 0; i < profile->rows.count; i++) {
        kith_timed_row *timed = &profile->rows.items[i];
        timed->row.latest = timed->in_step;
        timed->row.total += timed->in_step;
        if (timed->in_step > timed->row.worst) timed->row.worst = timed->in_step;
        timed->in_step = 0;
    }
}

double kith_profile_span(kith_sim *sim, kith_profile_kind kind, const char *name, double start)
{
    static const char no_hook[] = "";
    double now = kith_seconds_now();
    kith_timed_row *timed = find_row(sim, kind, name, no_hook);
    if (timed) {
        timed->in_step += now - start;
        trace(sim, timed, start, now);
    }
    if (kind == KITH_PROFILE_STEP) end_step(&sim->profile);
    return now;
}

void kith_profile_hook(kith_sim *sim, const kith_behavior *behavior, const char *hook, double start)
{
    double seconds = kith_seconds_now() - start - sim->profile.clock_cost;
    kith_timed_row *timed = find_row(sim, KITH_PROFILE_BEHAVIOR, behavior->name, hook);
    if (!timed || seconds <= 0) return;
    timed->in_step += seconds;
    timed->untraced += seconds;
}

void kith_trace_hooks(kith_sim *sim, double start)
{
    for (int i = 0; i < sim->profile.rows.count; i++) {
        kith_timed_row *timed = &sim->profile.rows.items[i];
        if (timed->untraced == 0) continue;
        trace(sim, timed, start, start + timed->untraced);
        start += timed->untraced;
        timed->untraced = 0;
    }
}
