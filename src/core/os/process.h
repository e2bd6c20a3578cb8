// The clock, the terminal and signals.
#ifndef KITH_CORE_OS_PROCESS_H
#define KITH_CORE_OS_PROCESS_H

#include <signal.h>
#include <stdbool.h>

// Seconds on a clock that never goes back.
double kith_seconds_now(void);

// A signal may cut it short.
void kith_sleep(double seconds);

bool kith_stderr_is_terminal(void);

// Calls `handler` on the first request to interrupt or end the program. A second request ends it.
void kith_catch_interrupts(void (*handler)(int signal_number));

// Given the arguments of `main`, makes them UTF-8 where the system has given them in another
// encoding. Any others are left alone.
void kith_use_utf8_arguments(int argc, char **argv);

#endif
