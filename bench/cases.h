// The cases that compare the sides. Each ends the benchmark if their states differ afterwards.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "measure.h"

figures measure_spawn(workload load);
figures measure_despawn(workload load);
figures measure_churn(workload load);
figures measure_lookup(workload load);
figures measure_query(workload load);
figures measure_ordered_step(workload load);
figures measure_mixed_step(workload load);
figures measure_local_step(workload load);
figures measure_batch_step(workload load);
figures measure_churning_step(workload load);
figures measure_rollback(workload load);
figures measure_save(workload load);
figures measure_hierarchy(workload load);
figures measure_memory(workload load);

// How many times as fast two workers run a compute-heavy batch as one does.
double measure_worker_speedup(workload load);

// These choose their own sizes, and print their own lines.
void report_resimulation(void);
void report_netplay(void);
void report_bulk_spawn(void);
void report_node_batch(void);
void report_json_and_hash(void);
void report_idle_entities(void);
void report_timers(void);
void report_flat_memory(void);
void report_spatial_queries(void);
void report_collisions(void);
void report_bodies(void);
void report_drawing(void);

#endif
