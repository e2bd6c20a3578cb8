// Assertions state what Kith's own code must guarantee. Bad input and misuse get errors instead.
// They run in checked builds, and in other builds are compiled but not evaluated.
#ifndef KITH_CORE_BASE_ASSERT_H
#define KITH_CORE_BASE_ASSERT_H

#ifdef KITH_CHECKED
#define KITH_CHECKING 1
#else
#define KITH_CHECKING 0
#endif

#define KITH_ASSERT(condition)                                                                     \
    (!KITH_CHECKING || (condition) ? (void)0                                                       \
                                   : kith_assertion_failed(#condition, __FILE__, __LINE__))

// For after a switch that returns in every case.
#define KITH_UNREACHABLE() kith_assertion_failed("unreachable", __FILE__, __LINE__)

// Prints, and aborts.
_Noreturn void kith_assertion_failed(const char *condition, const char *file, int line);

#endif
