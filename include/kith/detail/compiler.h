// Every compiler extension that the headers and generated code use, each with what stands in for it
// in standard C or C++. Only speed depends on them. Not API.
#ifndef KITH_DETAIL_COMPILER_H
#define KITH_DETAIL_COMPILER_H

#ifdef __GNUC__

#define KITH_GNU(...) __attribute__((__VA_ARGS__))
#define KITH_EXPECT(condition, likely) __builtin_expect(condition, likely)
#define KITH_NOT_REACHED() __builtin_unreachable()
#define KITH_PREFETCH_ADDRESS(address) __builtin_prefetch(address)
#define KITH_LOAD_NOW(a, b) __asm__ volatile("" : : "r"(a), "r"(b))
#define KITH_COPY_BITS(to, from) __builtin_memcpy(&(to), &(from), sizeof(to))
#define KITH_OUT_OF_LINE __attribute__((noinline, unused)) static
#define KITH_QUIET_TABLES                                                                          \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
        _Pragma("GCC diagnostic ignored \"-Woverlength-strings\"")

#else

#include <string.h>

#define KITH_GNU(...)
#define KITH_EXPECT(condition, likely) (condition)
#define KITH_NOT_REACHED() ((void)0)
#define KITH_PREFETCH_ADDRESS(address) ((void)(address))
#define KITH_LOAD_NOW(a, b) ((void)0)
#define KITH_COPY_BITS(to, from) memcpy(&(to), &(from), sizeof(to))
#define KITH_OUT_OF_LINE static inline
#define KITH_QUIET_TABLES

#endif

#ifndef __cplusplus
#define KITH_RESTRICT restrict
#elif defined(__GNUC__) || defined(_MSC_VER)
#define KITH_RESTRICT __restrict
#else
#define KITH_RESTRICT
#endif

// Lets a program find a function in the library that defines it.
#ifdef _WIN32
#define KITH_EXPORTED __declspec(dllexport)
#else
#define KITH_EXPORTED KITH_GNU(visibility("default"))
#endif

// Not with gcc on Windows, which spills 32-byte vectors to a stack that it has aligned to 16.
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__)) &&                             \
    (defined(__clang__) || !defined(_WIN32))
#define KITH_COMPILES_AVX2
#endif

#endif
