// Runs the cases, and prints each beside its target.
#include "cases.h"
#include "chart.h"
#include "host/arguments.h"
#include "physics/physics_cases.h"

#include <stdio.h>
#include <string.h>

// Targets are the most that Kith may take, as a multiple of the other's figure; zero for none.
static const struct {
    const char *name;
    figures (*measure)(workload load);
    double of_entt, of_floor;
} cases[] = {
    {"memory", measure_memory, 1.0, 0}, // first, before the others have broken up malloc's heap
    {"spawn", measure_spawn, 0.45, 0},
    {"despawn", measure_despawn, 0.15, 0},
    {"churn", measure_churn, 0.35, 0},
    {"lookup", measure_lookup, 1.0, 0},
    {"step_ordered", measure_ordered_step, 1.2, 0},
    {"step_mixed", measure_mixed_step, 2.4, 0},
    {"step_local", measure_local_step, 0.3, 0},
    {"step_batch", measure_batch_step, 1.0, 1.5},
    {"step_churning", measure_churning_step, 0, 0},
    {"rollback", measure_rollback, 1.0, 2.0},
    {"query", measure_query, 1.0, 0},
    {"save", measure_save, 4.0, 0},
    {"hierarchy", measure_hierarchy, 1.05, 0},
};

static const struct {
    const char *name;
    void (*report)(void);
} reports[] = {
    {"resimulation", report_resimulation},
    {"netplay", report_netplay},
    {"bulk", report_bulk_spawn},
    {"nodes", report_node_batch},
    {"json_hash", report_json_and_hash},
    {"idle", report_idle_entities},
    {"timers", report_timers},
    {"flat", report_flat_memory},
    {"spatial", report_spatial_queries},
    {"collisions", report_collisions},
    {"bodies", report_bodies},
    {"drawing", report_drawing},
};

enum { CASE_COUNT = sizeof cases / sizeof *cases, JSON_SIZE = 100000 };

static void print_ratio(double kith, double other, double target)
{
    char verdict[32] = "";
    if (target > 0 && other > 0)
        snprintf(verdict, sizeof verdict, "%4.2f %s", target,
                 kith <= target * other ? "met" : "MISSED");
    if (other > 0)
        printf(" %9.2f %7.2f  %-11s", other, kith / other, verdict);
    else
        printf(" %9s %7s  %-11s", "-", "-", "");
}

static void run_size(int size, const char *only, figures results[CASE_COUNT])
{
    workload load = {size, size >= 1000000 ? 5 : size >= 100000 ? 15 : 50};
    bool wanted = !only || strstr("workers", only);
    for (int i = 0; i < CASE_COUNT; i++) wanted |= only && strstr(cases[i].name, only);
    if (!wanted) return;
    printf("\n%d entities; ns, or bytes, for each\n", size);
    printf("%-14s %9s %9s %7s  %-11s %9s %7s  %s\n", "case", "Kith", "EnTT", "ratio", "target",
           "arrays", "ratio", "target");
    for (int i = 0; i < CASE_COUNT; i++) {
        if (only && !strstr(cases[i].name, only)) continue;
        results[i] = cases[i].measure(load);
        const double *of = results[i].of;
        printf("%-14s %9.2f", cases[i].name, of[KITH]);
        print_ratio(of[KITH], of[ENTT], cases[i].of_entt);
        print_ratio(of[KITH], of[FLOOR], cases[i].of_floor);
        putchar('\n');
        fflush(stdout);
    }
    if (!only || strstr("workers", only)) {
        double speedup = measure_worker_speedup(load);
        printf("%-14s two run a heavy batch %.2f times as fast as one; 1.60 %s\n", "workers",
               speedup, speedup >= 1.6 ? "met" : "MISSED");
    }
}

static void run_all_sizes(const char *only, figures results[3][CASE_COUNT])
{
    for (int i = 0, size = 10000; i < 3; i++, size *= 10) run_size(size, only, results[i]);
    if (!only)
        puts("\ngrowth from 100 thousand to a million: Kith's, the arrays', and theirs plus half");
    for (int i = 0; !only && i < CASE_COUNT; i++) {
        if (results[1][i].of[FLOOR] == 0) continue;
        double kith = results[2][i].of[KITH] / results[1][i].of[KITH];
        double floor = results[2][i].of[FLOOR] / results[1][i].of[FLOOR];
        printf("%-14s %9.2f %9.2f %7.2f %s\n", cases[i].name, kith, floor, floor + 0.5,
               kith <= floor + 0.5 ? "met" : "MISSED");
    }
    putchar('\n');
    for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) {
        if (only && !strstr(reports[i].name, only)) continue;
        printf("%-14s ", reports[i].name);
        reports[i].report();
        fflush(stdout);
    }
}

static bool write_json(FILE *file, const figures results[CASE_COUNT],
                       const physics_figures physics[PHYSICS_CASE_COUNT])
{
    const char *separator = "{\n";
    for (int i = 0; i < CASE_COUNT; i++) {
        const double *of = results[i].of;
        if (of[KITH] == 0) continue;
        char entt[32] = "null";
        if (sides[ENTT]) snprintf(entt, sizeof entt, "%.3f", of[ENTT]);
        fprintf(file, "%s  \"%s\": {\"kith\": %.3f, \"entt\": %s, \"floor\": %.3f}", separator,
                cases[i].name, of[KITH], entt, of[FLOOR]);
        separator = ",\n";
    }
    separator = write_physics_json(file, separator, physics);
    fputs(separator[0] == '{' ? "{}\n" : "\n}\n", file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static void draw_ratios(const char *path, const figures results[CASE_COUNT])
{
    chart_bar bars[CASE_COUNT];
    int count = 0;
    for (int i = 0; i < CASE_COUNT; i++)
        if (results[i].of[ENTT] > 0)
            bars[count++] = (chart_bar){cases[i].name, results[i].of[KITH] / results[i].of[ENTT],
                                        cases[i].of_entt};
    write_chart(path, bars, count);
}

int main(int argc, char **argv)
{
    const char *json = NULL;
    const char *only = NULL;
    const char *chart = NULL;
    uint64_t size = 0;
    const option options[] = {
        {"--json", "FILE", "run 100 thousand entities, and write the figures here", .text = &json},
        {"--chart", "SVG", "draw the ratios at 100 thousand entities", .text = &chart},
        {"--size", "N", "run this many entities alone", .number = &size, .least = 100,
         .most = 1000000},
        {"--case", "NAME", "run only the cases with this in their name", .text = &only},
        {0},
    };
    command_line line = {
        .usage = "./dev bench [OPTION...]",
        .summary = "Measures Kith beside EnTT and bare arrays, at 10 thousand, 100 thousand and a "
                   "million entities.",
        .options = options,
    };
    if (!kith_parse_arguments(&line, argc - 1, argv + 1)) return line.exit_status;
    if (json && size == 0) size = JSON_SIZE;
    if (!sides[ENTT])
        puts("EnTT is not installed, so its figures are left out. To get it:\n"
             "  micromamba create -y -p build/entt -c conda-forge entt\n"
             "or set ENTT_ROOT to the folder that holds include/entt. Then run ./dev bench again.");

    figures by_size[3][CASE_COUNT] = {{{{0}}}}, *results = by_size[1];
    if (size > 0) run_size((int)size, only, results);
    if (size == 0) run_all_sizes(only, by_size);
    physics_figures physics[PHYSICS_CASE_COUNT] = {{0}};
    if (json || only || size == 0) run_physics_cases(only, physics);
    if (chart) draw_ratios(chart, results);

    FILE *file = json ? fopen(json, "w") : NULL;
    if (!json || (file && write_json(file, results, physics))) return EXIT_GOOD;
    perror(json);
    return EXIT_BAD_INPUT;
}
