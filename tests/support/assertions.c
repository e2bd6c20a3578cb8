#include "support/test.h"

#include <math.h>
#include <stdio.h>

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part)) return;
    print_error("expected to find: %s\nin: %s\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_ok(kith_status status, const kith_error *error, const char *file, int line)
{
    if (status == KITH_OK) return;
    print_error("status %d: %s\n", (int)status, error->message);
    _fail(file, line);
}

void check_error(const kith_error *error, kith_status code, const char *part, const char *file,
                 int line)
{
    check_contains(error->message, part, file, line);
    if (error->code == code) return;
    print_error("expected code %d, found %d: %s\n", (int)code, (int)error->code, error->message);
    _fail(file, line);
}

void record_problem(void *log, const kith_error *problem)
{
    problem_log *problems = log;
    problems->warnings += problem->warning;
    problems->errors += !problem->warning;
    size_t length = strlen(problems->text);
    snprintf(problems->text + length, sizeof problems->text - length, "%s\n", problem->message);
}
