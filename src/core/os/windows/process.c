#include "core/os/process.h"

#include "core/os/thread.h"
#include "core/os/windows/wide.h"

#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

double kith_seconds_now(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void kith_sleep(double seconds)
{
    if (seconds > 0) Sleep((DWORD)(seconds * 1000) + 1);
}

// A console obeys escape sequences only once it has been asked to.
bool kith_stderr_is_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// The C library puts the default back as it calls the handler.
void kith_catch_interrupts(void (*handler)(int signal_number))
{
    signal(SIGINT, handler);
    signal(SIGTERM, handler);
}

int kith_processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

// The texts last as long as the program, as the first ones did.
void kith_use_utf8_arguments(int argc, char **argv)
{
    if (argc != __argc) return;
    for (int i = 0; i < argc; i++)
        if (strcmp(argv[i], __argv[i]) != 0) return;
    SetConsoleOutputCP(CP_UTF8);
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 0; wide && count == argc && i < count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        char *text = malloc((size_t)size);
        if (text && WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text, size, NULL, NULL))
            argv[i] = text;
    }
    LocalFree(wide);
}
