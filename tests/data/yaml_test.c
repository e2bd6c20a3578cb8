// Reading YAML, and the encodings that it shares with JSON.
#include "data/parsing.h"

#include "core/reflect/value_reader.h"
#include "data/document/builder.h"

#include <math.h>

static const char sample[] = "base: &base {hp: 10, tags: [é, \"b\"]}\n"
                             "boss:\n"
                             "  <<: *base\n"
                             "  hp: !!int 99 # a comment\n"
                             "list:\n"
                             "  - &one 1.50\n"
                             "  - *one\n"
                             "  - |\n"
                             "    two \U0001f600\n"
                             "    lines\n";

static const char sample_as_json[] = "{\"base\": {\"hp\": 10, \"tags\": [\"é\", \"b\"]},"
                                     "\"boss\": {\"hp\": 99, \"tags\": [\"é\", \"b\"]},"
                                     "\"list\": [1.5, 1.5, \"two \U0001f600\\nlines\\n\"]}";

static kith_value yaml(const char *text)
{
    return parsed(kith_parse_yaml, text);
}

static void assert_reads_as(const char *text, const char *json)
{
    kith_value actual = yaml(text);
    kith_value expected = parsed(kith_parse_json, json);
    if (actual.kind != expected.kind || !kith_value_equal(&actual, &expected))
        fail_msg("%s does not read as %s", text, json);
}

TEST(scalars_follow_the_core_schema)
{
    // clang-format off
    static const char *const cases[][2] = {
        {"", "null"}, {"# nothing\n", "null"}, {"---\n", "null"}, {"~", "null"}, {"NULL", "null"},
        {"True", "true"}, {"FALSE", "false"}, {"tRue", "\"tRue\""}, {"no", "\"no\""},
        {"010", "10"}, {"+5", "5"}, {"0x1F", "31"}, {"0o17", "15"}, {"0o8", "\"0o8\""},
        {"0x", "\"0x\""}, {"1_000", "\"1_000\""}, {"12:30", "\"12:30\""}, {"1,5", "\"1,5\""},
        {"1e3", "1000.0"}, {"-.5", "-0.5"}, {"2.", "2.0"}, {".", "\".\""}, {"1e", "\"1e\""},
        {"1.2.3", "\"1.2.3\""}, {"nan", "\"nan\""}, {"2024-01-02", "\"2024-01-02\""},
        {"-9223372036854775808", "-9223372036854775808"}, {"18446744073709551616", "1.8446744073709552e19"},
        {"0x10000000000000000", "1.8446744073709552e19"}, {"'1'", "\"1\""}, {"\"null\"", "\"null\""},
        {"!!str 1", "\"1\""}, {"! true", "\"true\""}, {"!!int '7'", "7"}, {"!!float 1", "1.0"},
        {"!!bool 'true'", "true"}, {"!!null ''", "null"}, {"!!seq [1]", "[1]"}, {"!!map {}", "{}"},
        {"%YAML 1.2\n---\n1\n...\n", "1"}, {"it\u2019s \u201cfine\u201d", "\"it\u2019s \u201cfine\u201d\""},
        {"'\u201ckept\u201d'", "\"\u201ckept\u201d\""}, {"{a: , b: 1}", "{\"a\": null, \"b\": 1}"},
        {"{1: a, 1.0: b, true: c, ~: d}", "{\"1\": \"a\", \"1.0\": \"b\", \"true\": \"c\", \"~\": \"d\"}"},
    };
    // clang-format on
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) assert_reads_as(cases[i][0], cases[i][1]);
    assert_true(isnan(yaml(".NaN").as.real));
    assert_true(yaml("-.inf").as.real == -HUGE_VAL);
    assert_true(yaml("-0").kind == KITH_VALUE_F64 && signbit(yaml("-0").as.real));
}

TEST(a_field_reads_a_scalar_as_the_type_that_it_wants)
{
    kith_value list = yaml("[007, 1.10, no, 1e999, True, 'no', .nan]");
    const kith_value *items = list.as.items;
    kith_report report = {0};
    kith_path path = kith_path_root(&report, NULL, NULL);
    const char *const spellings[] = {"007", "1.10", "no", "1e999", "True"};
    for (int i = 0; i < KITH_COUNT_OF(spellings); i++) {
        const char *text = NULL;
        assert_ok(&report.last_error, kith_read_str(&path, &items[i], &text));
        assert_string_equal(text, spellings[i]);
    }
    bool flag = true;
    assert_ok(&report.last_error, kith_read_bool(&path, &items[2], &flag));
    assert_false(flag);
    assert_int_equal(kith_read_bool(&path, &items[5], &flag), KITH_ERROR_TYPE);
    double real;
    kith_read_f64(&path, &items[6], &real);
    assert_error(&report.last_error, KITH_ERROR_VALUE, "file:1:36:");
}

TEST(a_document_is_read_into_a_record_whole_or_not_at_all)
{
    typedef struct tuning {
        const char *code;
        int32_t lives;
        kith_vec2 start;
    } tuning;
    static const int32_t three = 3;
    static const kith_field members[] = {
        {"code", &kith_type_str, NULL, offsetof(tuning, code), {0}},
        {"lives", &kith_type_i32, &three, offsetof(tuning, lives), {0}},
        {"start", &kith_type_vec2, NULL, offsetof(tuning, start), {0}}};
    static const kith_type type = {KITH_KIND_RECORD, "Tuning", sizeof(tuning), .members = members,
                                   .member_count = 3};
    tuning read = {0};
    kith_report report = {0};
    kith_value good = parsed(kith_parse_yaml, "{code: 007, start: [1, 2]}");
    assert_ok(&report.last_error, kith_read_typed(documents, NULL, &type, &good, &read, &report));
    assert_true(read.lives == 3 && read.start.y == 2);

    kith_value bad = parsed(kith_parse_yaml, "code: other\nlives: 1.5");
    assert_int_not_equal(kith_read_typed(documents, "tuning", &type, &bad, &read, &report),
                         KITH_OK);
    assert_contains(report.last_error.message, "file:2:8: error: tuning: lives:");
    assert_string_equal(read.code, "007");
}

TEST(values_and_keys_know_where_they_were_written)
{
    kith_value document = yaml(sample);
    assert_at(document.as.members[1].origin, 2, 1);
    assert_at(kith_value_at(kith_value_find(&document.as.members[0].value, "tags"), 1)->origin, 1,
              32);
    assert_at(kith_value_find(&document.as.members[1].value, "hp")->origin, 4, 7);
    assert_at(yaml("").origin, 1, 1);
}

TEST(anchors_and_merges)
{
    assert_reads_as(sample, sample_as_json);
    assert_reads_as("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {x: 3, <<: [*a, *b]}]",
                    "[{\"x\": 1, \"y\": 1}, {\"y\": 2, \"z\": 2}, {\"x\": 3, \"y\": 1, \"z\": 2}]");
    assert_reads_as("{<<: {<<: {a: 1}, b: 2}}", "{\"a\": 1, \"b\": 2}");
    assert_reads_as("{'<<': 1}", "{\"<<\": 1}");
    assert_reads_as("[&a 1, &a 2, *a, &b [&b 3], *b]", "[1, 2, 2, [3], 3]");
    assert_reads_as("[&key 007, {*key : 1}]", "[7, {\"007\": 1}]");
}

TEST(mistakes_are_named_with_their_place)
{
    const kith_status syntax = KITH_ERROR_SYNTAX;
    const refusal refusals[] = {
        {"a: 1\nb: 2\n'a': 3", KITH_ERROR_DUPLICATE, ":3:1:", "\"a\"; it is first on line 1"},
        {"<<: {}\n<<: {}", KITH_ERROR_DUPLICATE, ":2:1:", "<<: [*a, *b]"},
        {"<<: base", KITH_ERROR_TYPE, ":1:1:", "a map or a list of maps"},
        {"a: &loop [1, *loop]", KITH_ERROR_VALUE, ":1:14:", "cycle"},
        {"a: &base 1\nb: *bsae", KITH_ERROR_UNKNOWN, ":2:4:", "did you mean \"base\"?"},
        {"a: {{name}}", KITH_ERROR_SYNTAX, ":1:6:", "has no value"},
        {"[1]: 2", KITH_ERROR_TYPE, ":1:1:", "cannot be a key"},
        {"a: !!int x", KITH_ERROR_TYPE, ":1:4:", "does not fit its tag !!int"},
        {"a: !!str [1]", KITH_ERROR_TYPE, ":1:4:", "does not fit its tag !!str"},
        {"a: !Door {}", KITH_ERROR_UNSUPPORTED, ":1:4:", "unknown tag !Door"},
        {"a: !!binary eA==", KITH_ERROR_UNSUPPORTED, ":1:4:", "unknown tag !!binary"},
        {"a: 1\n---\nb: 2", syntax, ":2:1:", "a second document"},
        {"é:\n\tb: 1", syntax, ":2:1:", "indent with spaces"},
        {"a:\n  b: 1\n\tc: 2", syntax, ":3:1:", "indent with spaces"},
        {"a: 1\nb: caf\xe9 noir", syntax, ":2:7:", "Windows-1252"},
        {"a: \x93x\x94", syntax, ":1:4:", "save it again as UTF-8"},
        {"a: \u201cHero\u201d", syntax, ":1:4:", "curly quotes"},
        {"a: \u201cAct: one\u201d", syntax, ":1:", "curly quotes"},
        {"a:\n\u00a0\u00a0b: 1", syntax, ":2:1:", "no-break space"},
        {"a: 1\nb:\u00a02\nc: 3", syntax, ":2:1:", "no-break space"},
        {"```yaml\na: 1\n```", syntax, ":1:1:", "Markdown fence"},
        {"a: {hp:100}", syntax, ":1:5:", "a space after the colon"},
        {"a: {x: 1,5}", syntax, ":1:10:", "decimals with a point"},
        {"a: 1\nb:2\nc: 3", syntax, ":2:1:", "a colon and then a space"},
        {"a: b: c", syntax, ":1:5:", "in quotes"},
        {"a: \"C:\\data\"", syntax, ":1:7:", "write a backslash as"},
        {"a: \"x\\0\"", syntax, ":1:4:", "cannot hold a zero"},
        {"a: 1\nb: \x1b", syntax, ":2:4:", "U+001B"},
        {"a: [1, 2\n", syntax, ":2:1:", "ends early"},
        {"a: \"open\nb: 1", syntax, "from line 1", "closing quote"},
    };
    for (int i = 0; i < KITH_COUNT_OF(refusals); i++) assert_refused(kith_parse_yaml, refusals[i]);
}

static void append_unit(kith_buffer *out, uint32_t unit, bool big_endian)
{
    char bytes[2];
    bytes[big_endian] = (char)(unit & 0xff);
    bytes[!big_endian] = (char)(unit >> 8);
    kith_buffer_append(out, bytes, 2);
}

// Knows the two characters beyond ASCII that the samples have.
static kith_buffer as_utf16(const char *text, bool mark, bool big_endian)
{
    kith_buffer out = {0};
    if (mark) append_unit(&out, 0xfeff, big_endian);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n') append_unit(&out, '\r', big_endian);
        if (*at < 0x80 || *at == 0xc3) append_unit(&out, *at < 0x80 ? *at : 0xe9, big_endian);
        if (*at != 0xf0) continue;
        append_unit(&out, 0xd83d, big_endian);
        append_unit(&out, 0xde00, big_endian);
    }
    return out;
}

TEST(encodings_and_line_ends_change_nothing)
{
    kith_value expected = parsed(kith_parse_json, sample_as_json);
    for (int form = 0; form < 8; form++) {
        parse_fn *parse = form & 4 ? kith_parse_json : kith_parse_yaml;
        kith_buffer bytes = as_utf16(form & 4 ? sample_as_json : sample, form & 1, form & 2);
        kith_value document;
        kith_report report = {0};
        assert_ok(&report.last_error,
                  parse_bytes(parse, bytes.data, bytes.size, &document, &report));
        assert_true(kith_value_equal(&document, &expected));
        parse_bytes(parse, bytes.data, bytes.size - 1, &document, &report);
        assert_error(&report.last_error, KITH_ERROR_SYNTAX, "ends early");
        kith_buffer_free(&bytes);
    }
    assert_at(yaml("\ufeffa: 1\r\nb: 2\r\n").as.members[0].origin, 1, 1);
    assert_at(yaml("\ufeffa: 1\r\nb: 2\r\n").as.members[1].value.origin, 2, 4);
    assert_at(parsed(kith_parse_json, "\ufeff{}").origin, 1, 1);
}

TEST(other_encodings_are_refused)
{
    static const struct {
        const char *bytes, *cause;
    } cases[] = {
        {"\xff\xfe\0\0a\0\0\0", "UTF-32"},
        {"\0\0\0a\0\0\0b", "UTF-32"},
        {"a\0\0\xd8:\0 \0", "surrogate"},
        {"a: 1\0\0\0\0", "binary"},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        kith_value document;
        kith_report report = {0};
        assert_int_not_equal(parse_bytes(kith_parse_yaml, cases[i].bytes, 8, &document, &report),
                             KITH_OK);
        assert_contains(report.last_error.message, cases[i].cause);
    }
}

static void assert_past_limit(kith_buffer *text, const char *limit)
{
    assert_refused(kith_parse_yaml, (refusal){text->data, KITH_ERROR_LIMIT, "file:", limit});
    kith_buffer_free(text);
}

TEST(depth_is_limited_through_aliases_too)
{
    kith_buffer text = {0};
    repeat(&text, "- ", KITH_MAX_DOCUMENT_DEPTH);
    assert_int_equal(yaml(text.data).count, 1);
    repeat(&text, "- ", 1);
    assert_past_limit(&text, "deeper than the limit of 128");
    repeat(&text, "[", 50000);
    assert_past_limit(&text, "deeper than the limit of 128");

    kith_buffer_text(&text, "- &a0 []\n");
    for (int i = 1; i < KITH_MAX_DOCUMENT_DEPTH - 1; i++)
        kith_buffer_format(&text, "- &a%d [*a%d]\n", i, i - 1);
    assert_int_equal(yaml(text.data).count, 127);
    kith_buffer_text(&text, "- [*a126]\n");
    assert_past_limit(&text, "deeper than the limit of 128");
}

static void add_tenfold_levels(kith_buffer *text, int levels)
{
    for (int level = 1; level <= levels; level++) {
        kith_buffer_format(text, "\n- &a%d [", level);
        for (int i = 0; i < 10; i++) kith_buffer_format(text, "*a%d, ", level - 1);
        kith_buffer_text(text, "]");
    }
}

TEST(expansion_is_limited)
{
    kith_buffer text = {0};
    kith_buffer_text(&text, "- &a0 ha");
    add_tenfold_levels(&text, 9);
    assert_past_limit(&text, "limit of 10000000 keys and values");

    kith_buffer_text(&text, "- &a0 ");
    repeat(&text, "ha", 2000);
    add_tenfold_levels(&text, 5);
    assert_past_limit(&text, "limit of 256 MiB of text");

    for (int i = 0; i <= 100; i++) kith_buffer_format(&text, "%%TAG !t%d! tag:x\n", i);
    assert_past_limit(&text, "limit of 100 %TAG");
}

TEST(large_maps_find_their_duplicates_and_anchors)
{
    enum { COUNT = 30000 };
    kith_buffer text = {0};
    for (int i = 0; i < COUNT; i++) kith_buffer_format(&text, "k%d: &a%d %d\n", i, i, i);
    kith_buffer_text(&text, "<<: {k5: 0, last: *a777}\n");
    kith_value document = yaml(text.data);
    assert_int_equal(document.count, COUNT + 1);
    assert_int_equal(kith_value_find(&document, "k5")->as.integer, 5);
    assert_int_equal(kith_value_find(&document, "last")->as.integer, 777);
    kith_buffer_text(&text, "k41: 0\n");
    assert_refused(kith_parse_yaml,
                   (refusal){text.data, KITH_ERROR_DUPLICATE, ":30002:1:", "first on line 42"});
    kith_buffer_free(&text);
}

TEST(damage_and_lack_of_memory_are_survived)
{
    assert_survives_damage(kith_parse_yaml, sample);
    kith_buffer text = {0};
    kith_buffer_text(&text, sample);
    for (int i = 0; i < 200; i++) kith_buffer_format(&text, "k%d: &a%d {<<: *base}\n", i, i);
    kith_buffer wide = as_utf16(text.data, true, false);
    assert_survives_without_memory(kith_parse_yaml, wide.data, wide.size);
    kith_buffer_free(&wide);
    kith_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_follow_the_core_schema),
        cmocka_unit_test(a_field_reads_a_scalar_as_the_type_that_it_wants),
        cmocka_unit_test(values_and_keys_know_where_they_were_written),
        cmocka_unit_test(a_document_is_read_into_a_record_whole_or_not_at_all),
        cmocka_unit_test(anchors_and_merges),
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(encodings_and_line_ends_change_nothing),
        cmocka_unit_test(other_encodings_are_refused),
        cmocka_unit_test(depth_is_limited_through_aliases_too),
        cmocka_unit_test(expansion_is_limited),
        cmocka_unit_test(large_maps_find_their_duplicates_and_anchors),
        cmocka_unit_test(damage_and_lack_of_memory_are_survived),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
