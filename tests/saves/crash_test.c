// A kill or a full disk during a save leaves the previous one whole.
#include "saves/game.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *const names[] = {"slot.sav", "slot.json"};

// The linker sends Kith's calls to the three wrappers below. The call that brings `calls_left` to
// zero kills the process, or finds the disk full.
static int calls_left;
static bool deadly;

static bool is_due(void)
{
    if (calls_left == 0 || --calls_left > 0) return false;
    if (deadly) raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

ssize_t real_write(int file, const void *bytes, size_t size) __asm__("__real_write");
ssize_t wrapped_write(int file, const void *bytes, size_t size) __asm__("__wrap_write");
int real_fsync(int file) __asm__("__real_fsync");
int wrapped_fsync(int file) __asm__("__wrap_fsync");
int real_rename(const char *from, const char *to) __asm__("__real_rename");
int wrapped_rename(const char *from, const char *to) __asm__("__wrap_rename");

// Short writes make many places to stop at.
ssize_t wrapped_write(int file, const void *bytes, size_t size)
{
    return is_due() ? -1 : real_write(file, bytes, calls_left && size > 200 ? 200 : size);
}

int wrapped_fsync(int file)
{
    return is_due() ? -1 : real_fsync(file);
}

int wrapped_rename(const char *from, const char *to)
{
    return is_due() ? -1 : real_rename(from, to);
}

static kith_sim *older, *newer;

static int make_games(void **state)
{
    (void)state;
    older = make_game(NULL, NULL);
    newer = make_game(NULL, NULL);
    populate(older);
    populate(newer);
    return kith_step(newer) != KITH_OK || kith_hash(older) == kith_hash(newer);
}

static int end_games(void **state)
{
    kith_sim_destroy(older);
    kith_sim_destroy(newer);
    return end_scratch(state);
}

// Asserts that the file opens as one of the two games.
static bool holds_newer(const char *path)
{
    kith_sim *sim = make_game(NULL, NULL);
    assert_ok(kith_last_error(sim), kith_load_file(sim, path));
    uint64_t hash = kith_hash(sim);
    kith_sim_destroy(sim);
    assert_true(hash == kith_hash(older) || hash == kith_hash(newer));
    return hash == kith_hash(newer);
}

static bool was_killed(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

static void assert_no_temporary(void)
{
    glob_t found;
    assert_int_equal(glob(temporary_path(".*.tmp").text, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

TEST(a_disk_that_fills_at_any_call_fails_the_save_and_leaves_nothing)
{
    for (int i = 0; i < 2; i++) {
        test_path path = temporary_path(names[i]);
        assert_ok(kith_last_error(older), kith_save_file(older, path.text));
        int call = 1;
        for (; calls_left = call, kith_save_file(newer, path.text) != KITH_OK; call++) {
            assert_error(kith_last_error(newer), KITH_ERROR_IO, strerror(ENOSPC));
            assert_contains(kith_last_error(newer)->message, names[i]);
            assert_false(holds_newer(path.text));
            assert_no_temporary();
        }
        calls_left = 0;
        assert_true(call > 4 && holds_newer(path.text));
    }
}

// Here it is the kernel that cuts the write short.
TEST(a_file_that_cannot_grow_fails_the_save)
{
    test_path path = temporary_path("slot.sav");
    assert_ok(kith_last_error(older), kith_save_file(older, path.text));
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
    kith_status status = kith_save_file(newer, path.text);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, KITH_ERROR_IO);
    assert_false(holds_newer(path.text));
    assert_no_temporary();
}

TEST(a_kill_at_any_call_leaves_the_old_save_or_the_new)
{
    for (int i = 0; i < 2; i++) {
        test_path path = temporary_path(names[i]);
        int old_ones = 0;
        for (int call = 1;; call++) {
            assert_ok(kith_last_error(older), kith_save_file(older, path.text));
            pid_t child = fork();
            if (child == 0) {
                calls_left = call;
                deadly = true;
                _exit(kith_save_file(newer, path.text));
            }
            if (!was_killed(child)) break;
            old_ones += !holds_newer(path.text);
        }
        assert_true(old_ones > 3 && holds_newer(path.text));
    }
}

TEST(so_does_a_kill_from_outside_at_any_moment)
{
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        test_path path = temporary_path(names[round % 2]);
        assert_ok(kith_last_error(older), kith_save_file(older, path.text));
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            for (bool odd = false; kith_save_file(odd ? older : newer, path.text) == KITH_OK;)
                odd = !odd;
            _exit(1);
        }
        nanosleep(&(struct timespec){.tv_nsec = test_random_below(&seed, 10000000)}, NULL);
        kill(child, SIGKILL);
        assert_true(was_killed(child));
        holds_newer(path.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disk_that_fills_at_any_call_fails_the_save_and_leaves_nothing),
        cmocka_unit_test(a_file_that_cannot_grow_fails_the_save),
        cmocka_unit_test(a_kill_at_any_call_leaves_the_old_save_or_the_new),
        cmocka_unit_test(so_does_a_kill_from_outside_at_any_moment),
    };
    return cmocka_run_group_tests(tests, make_games, end_games);
}
