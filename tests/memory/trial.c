#include "trial.h"

#include "core/base/hash_index.h"

enum { MOST_ACTS = 64 };

typedef struct trial {
    script whole;
    uint64_t outcomes[MOST_ACTS]; // of the undisturbed run
    int disturbed;                // the act
    int faults;
} trial;

static uint64_t observations;

void observe(const void *bytes, size_t size)
{
    observations = kith_hash_bytes(bytes, size, observations);
}

static kith_status perform(const act *next, kith_sim *sim)
{
    observations = 0;
    rig_of(sim)->problems.text[0] = '\0';
    return next->run(sim);
}

static uint64_t outcome(kith_sim *sim)
{
    return kith_hash(sim) ^ observations;
}

// Returns what is wrong, or null. `*ends` says whether the script cannot go on.
static const char *disturb(const act *next, kith_sim *sim, refusal plan, bool *ends)
{
    uint64_t before = kith_hash(sim);
    kith_checkpoint *checkpoint = next->promise == ROLLS_BACK ? checkpoint_of(sim) : NULL;
    begin_refusing(plan);
    kith_status status = perform(next, sim);
    end_refusing();
    if (status == KITH_OK) return NULL;
    if (status != KITH_ERROR_MEMORY || !strstr(rig_of(sim)->problems.text, "memory"))
        return "it fails, but not for want of memory";
    if (next->promise == ALL_OR_NOTHING && kith_hash(sim) != before)
        return "it fails, and has changed the state";
    if (next->promise >= ROLLS_BACK && kith_step(sim) != KITH_OK)
        return "it fails, and so does the next step";
    *ends = next->promise == STAYS_SOUND;
    if (*ends) return NULL;
    if (checkpoint) assert_done(sim, kith_rollback(checkpoint));
    return perform(next, sim) == KITH_OK ? NULL : "it fails again once there is memory";
}

static kith_sim *open_counted(const script *whole, counting_memory *memory)
{
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(memory);
    return whole->open(def);
}

static void close_counted(const script *whole, kith_sim *sim)
{
    if (whole->close) whole->close();
    close_rig(sim);
}

static void attempt(void *user, refusal plan)
{
    trial *self = user;
    const act *acts = self->whole.acts;
    counting_memory memory = {0};
    kith_sim *sim = open_counted(&self->whole, &memory);
    int at = 0;
    for (; at < self->disturbed; at++) assert_done(sim, perform(&acts[at], sim));
    bool ends = false;
    const char *fault = disturb(&acts[at], sim, plan, &ends);
    while (!fault && !ends) {
        if (outcome(sim) != self->outcomes[at])
            fault = "the outcome differs";
        else if (at + 1 == self->whole.count)
            break;
        else if (perform(&acts[++at], sim) != KITH_OK)
            fault = "a later call fails";
    }
    char said[200];
    snprintf(said, sizeof said, "%.199s", rig_of(sim)->problems.text);
    close_counted(&self->whole, sim);
    if (!fault && memory.live_blocks != 0) fault = "it leaks";
    if (!fault) return;
    self->faults++;
    print_error("%s, refused allocation %ld%s: at %s, %s\n%s", acts[self->disturbed].name, plan.nth,
                plan.lasting ? " and the rest" : "", acts[at].name, fault, said);
}

void try_script(script whole)
{
    assert_true(whole.count <= MOST_ACTS);
    trial self = {.whole = whole};
    counting_memory memory = {0};
    kith_sim *sim = open_counted(&whole, &memory);
    for (int i = 0; i < whole.count; i++) {
        if (perform(&whole.acts[i], sim) != KITH_OK)
            fail_msg("%s: %s", whole.acts[i].name, rig_of(sim)->problems.text);
        self.outcomes[i] = outcome(sim);
    }
    close_counted(&whole, sim);
    long count = 0;
    for (; self.disturbed < whole.count; self.disturbed++)
        count += refuse_each_allocation(attempt, &self);
    print_message("refused each of %ld allocations\n", count);
    assert_true(count > 0);
    assert_int_equal(self.faults, 0);
}
