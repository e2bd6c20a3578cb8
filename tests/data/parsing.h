// What the tests of the YAML and JSON readers share.
#ifndef TESTS_DATA_PARSING_H
#define TESTS_DATA_PARSING_H

#include "support/test.h"

#include "core/base/memory.h"

#include <kith/document.h>

#include <stdlib.h>

typedef kith_status parse_fn(kith_arena *arena, const char *name, const char *text, size_t size,
                             kith_value *document, kith_report *report);

typedef struct refusal {
    const char *text;
    kith_status code;
    const char *place, *cause;
} refusal;

// Holds what is parsed until the program's tests end.
static kith_arena *documents;

static inline int open_arena(void **state)
{
    (void)state;
    documents = kith_arena_create(NULL);
    return !documents;
}

static inline int close_arena(void **state)
{
    (void)state;
    kith_arena_destroy(documents);
    return 0;
}

// Parses a copy with nothing after it, so that a sanitizer sees any read past the end.
static inline kith_status parse_bytes(parse_fn *parse, const char *bytes, size_t size,
                                      kith_value *document, kith_report *report)
{
    char *copy = malloc(size + (size == 0));
    assert_non_null(copy);
    kith_copy_bytes(copy, bytes, size);
    kith_status status = parse(documents, "file", copy, size, document, report);
    free(copy);
    return status;
}

static inline kith_value parsed(parse_fn *parse, const char *text)
{
    kith_value document;
    kith_report report = {0};
    assert_ok(&report.last_error, parse_bytes(parse, text, strlen(text), &document, &report));
    return document;
}

static inline void assert_refused(parse_fn *parse, refusal expected)
{
    kith_value document;
    kith_report report = {.keep_going = true};
    kith_status status =
        parse_bytes(parse, expected.text, strlen(expected.text), &document, &report);
    assert_error(&report.last_error, expected.code, expected.cause);
    assert_contains(report.last_error.message, expected.place);
    assert_int_equal(status, expected.code);
    assert_int_equal(report.error_count, 1);
    assert_int_equal(document.kind, KITH_VALUE_NULL);
}

static inline void assert_at(const kith_origin *origin, int line, int column)
{
    assert_non_null(origin);
    assert_string_equal(origin->file, "file");
    assert_int_equal(origin->line, line);
    assert_int_equal(origin->column, column);
}

static inline void repeat(kith_buffer *buffer, const char *text, int count)
{
    for (int i = 0; i < count; i++) kith_buffer_text(buffer, text);
}

// Refuses each allocation in turn, until the text parses with none refused.
static inline void assert_survives_without_memory(parse_fn *parse, const char *text, size_t size)
{
    for (long refuse = 2;; refuse++) {
        counting_memory memory = {.refuse = refuse};
        kith_allocator allocator = counting_allocator(&memory);
        kith_arena *own = kith_arena_create(&allocator);
        kith_value document;
        kith_status status = parse(own, "file", text, size, &document, NULL);
        kith_arena_destroy(own);
        assert_int_equal(memory.live_blocks, 0);
        assert_int_equal(status, memory.allocations < refuse ? KITH_OK : KITH_ERROR_MEMORY);
        if (status == KITH_OK) return;
    }
}

// Damages `sample` at random: the outcome must be a document, or one error that names the file.
static inline void assert_survives_damage(parse_fn *parse, const char *sample)
{
    static const char pieces[] = "{}[],:\"'\\ \t\n\r-&*!<#|>?%0e.\x80\xe2";
    uint64_t seed = 7;
    char text[1024];
    size_t size = strlen(sample);
    assert_true(size < sizeof text);
    for (int round = 0; round < 3000; round++) {
        memcpy(text, sample, size + 1);
        for (int edits = 1 + test_random_below(&seed, 3); edits > 0; edits--)
            text[test_random_below(&seed, (int)size)] =
                pieces[test_random_below(&seed, (int)sizeof pieces)];
        kith_value document;
        kith_report report = {0};
        kith_status status = parse_bytes(parse, text, size, &document, &report);
        assert_int_equal(report.error_count, status != KITH_OK);
        if (status != KITH_OK) assert_error(&report.last_error, status, "file:");
    }
}

#endif
