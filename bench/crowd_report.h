// The part of the drawing case that measures animated characters.
#ifndef BENCH_CROWD_REPORT_H
#define BENCH_CROWD_REPORT_H

void report_crowd(void);

#endif
