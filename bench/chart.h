// The picture in docs/performance.md.
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

typedef struct chart_bar {
    const char *name;
    double ratio, target; // to EnTT's figure; a target of zero is none
} chart_bar;

void write_chart(const char *path, const chart_bar *bars, int count);

#endif
