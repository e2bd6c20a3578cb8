// The soak's figures. Times and memory are those of the zone that did worst.
#include "soak/soak.h"

typedef struct summary {
    zone_tally sum;
    double wall_median, wall_high, processor_median, processor_high, processor_mean;
} summary;

static void add_times(summary *all, const tick_sample *samples, int count)
{
    double *wall = allocate(count, sizeof *wall), *processor = allocate(count, sizeof *processor);
    double mean = 0;
    for (int i = 0; i < count; i++) {
        wall[i] = samples[i].wall;
        processor[i] = samples[i].processor;
        mean += processor[i] / count;
    }
    all->wall_median = fmax(all->wall_median, percentile(wall, count, 0.5));
    all->wall_high = fmax(all->wall_high, percentile(wall, count, 0.99));
    all->processor_median = fmax(all->processor_median, percentile(processor, count, 0.5));
    all->processor_high = fmax(all->processor_high, percentile(processor, count, 0.99));
    all->processor_mean = fmax(all->processor_mean, mean);
    free(wall);
    free(processor);
}

static void summarize(const soak_plan *plan, const scoreboard *board, summary *all)
{
    zone_tally *sum = &all->sum;
    sum->ticks = most_ticks(plan);
    for (int i = 0; i < server_count(plan); i++) {
        const zone_tally *one = &board->zones[i];
        add_times(all, board->samples + (size_t)i * (size_t)most_ticks(plan), one->ticks);
        if (one->ticks < sum->ticks) sum->ticks = one->ticks;
        sum->kills += one->kills;
        sum->bags_looted += one->bags_looted;
        sum->bytes += one->bytes;
        sum->datagrams += one->datagrams;
        sum->player_seconds += one->player_seconds;
        sum->memory_halfway = fmax(sum->memory_halfway, one->memory_halfway);
        sum->memory_at_end = fmax(sum->memory_at_end, one->memory_at_end);
    }
}

void print_report(const soak_plan *plan, const scoreboard *board, int zones_killed, int nats_killed)
{
    summary all = {0};
    summarize(plan, board, &all);
    const bot_tally *bots = &board->bots;
    double player_seconds = fmax(all.sum.player_seconds, 1e-9);
    const struct {
        const char *name;
        int decimals;
        double value;
        bool of_cluster;
    } rows[] = {
        {"connected", 0, atomic_load(&bots->connected), false},
        {"dropped", 0, bots->dropped, false},
        {"ticks", 0, all.sum.ticks, false},
        {"kills", 0, (double)all.sum.kills, false},
        {"tick_ms_p99", 3, all.wall_high, false},
        {"tick_budget_ms", 3, 1000.0 / TICKS_PER_SECOND, false},
        {"bytes_per_client_per_second", 0, all.sum.bytes / player_seconds, false},
        {"bytes_with_ip_headers", 0, (all.sum.bytes + 28 * all.sum.datagrams) / player_seconds,
         false},
        {"bags_looted", 0, (double)all.sum.bags_looted, false},
        {"tick_ms_p50", 3, all.wall_median, false},
        {"tick_cpu_ms_p50", 3, all.processor_median, false},
        {"tick_cpu_ms_p99", 3, all.processor_high, false},
        {"tick_cpu_ms_mean", 3, all.processor_mean, false},
        {"memory_mb_halfway", 1, all.sum.memory_halfway, false},
        {"memory_mb_at_end", 1, all.sum.memory_at_end, false},
        {"handoffs", 0, bots->handoffs, true},
        {"handoff_ms_p50", 1, bots->handoff_median, true},
        {"handoff_ms_p99", 1, bots->handoff_high, true},
        {"items_lost", 0, (double)bots->items.lost, true},
        {"items_duplicated", 0, (double)bots->items.duplicated, true},
        {"items_rolled_back", 0, (double)bots->items.rolled_back, true},
        {"rejoins", 0, bots->rejoins, true},
        {"zone_servers_killed", 0, zones_killed, true},
        {"nats_servers_killed", 0, nats_killed, true},
    };
    for (int i = 0; i < COUNT_OF(rows) && (plan->zones || !rows[i].of_cluster); i++) {
        if (plan->json)
            printf("%s\"%s\": %.*f", i ? ", " : "{", rows[i].name, rows[i].decimals, rows[i].value);
        else
            printf("%-28s %.*f\n", rows[i].name, rows[i].decimals, rows[i].value);
    }
    if (plan->json) puts("}");
    fflush(stdout);
}
