#include "core/os/process.h"

#include "core/os/thread.h"

#include <time.h>
#include <unistd.h>

double kith_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void kith_sleep(double seconds)
{
    if (!(seconds > 0)) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

bool kith_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void kith_catch_interrupts(void (*handler)(int signal_number))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int kith_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}

void kith_use_utf8_arguments(int argc, char **argv)
{
    (void)argc, (void)argv;
}
