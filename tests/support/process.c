#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static char *last_out, *last_err;

process_result run_process(const char *const *arguments)
{
    test_path out = temporary_path("process.out");
    test_path err = temporary_path("process.err");
    // A sanitizer's own status would otherwise be 1, which is also how Kith refuses bad input.
    setenv("ASAN_OPTIONS", "exitcode=99", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99", 0);

    posix_spawn_file_actions_t actions;
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.text, flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.text, flags, 0600);
    pid_t child;
    int failure =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) fail_msg("cannot run %s: %s", arguments[0], strerror(failure));

    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    free(last_out);
    free(last_err);
    last_out = read_whole_file(out.text, NULL);
    last_err = read_whole_file(err.text, NULL);
    return (process_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            last_out, last_err};
}

void check_exit(process_result result, int expected, const char *file, int line)
{
    if (result.status == expected) return;
    print_error("expected exit status %d, found %d\n", expected, result.status);
    print_error("%.900s\n", result.out);
    print_error("%.900s\n", result.err);
    _fail(file, line);
}

int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}
