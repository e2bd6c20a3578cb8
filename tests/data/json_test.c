// Reading and writing JSON, and numbers as text.
#include "data/parsing.h"

#include "core/base/number.h"
#include "core/reflect/value.h"
#include "data/document/builder.h"
#include "data/document/json_reader.h"
#include "data/document/json_writer.h"
#include "support/process.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

static const char sample[] = "{\"format\": 1, \"entities\": [\r\n"
                             "  {\"id\": \"é\\\"\\u00e9\\ud83d\\ude00\", \"state\": {\"z\": "
                             "-1.50e1, \"a\": [true, null]}},\n"
                             "\t[], 12, \"x\"], \"k\\n\": false}";

static kith_value json(const char *text)
{
    return parsed(kith_parse_json, text);
}

TEST(values_and_keys_know_where_they_were_written)
{
    kith_value document = json(sample);
    assert_at(document.origin, 1, 1);
    assert_at(document.as.members[1].origin, 1, 15);
    const kith_value *entities = kith_value_find(&document, "entities");
    const kith_value *entity = kith_value_at(entities, 0);
    assert_at(entity->origin, 2, 3);
    assert_string_equal(kith_value_find(entity, "id")->as.string, "é\"é\U0001f600");
    assert_null(kith_value_find(entity, "id")->origin->spelling);
    assert_at(entity->as.members[1].origin, 2, 35); // columns count characters, not bytes

    const kith_member *z = &kith_value_find(entity, "state")->as.members[0];
    assert_string_equal(z->key, "z");
    assert_true(z->value.kind == KITH_VALUE_F64 && z->value.as.real == -15);
    assert_at(z->value.origin, 2, 50);
    assert_string_equal(z->value.origin->spelling, "-1.50e1");
    assert_at(kith_value_at(entities, 2)->origin, 3, 6);
    assert_string_equal(kith_value_find(&document, "k\n")->origin->spelling, "false");

    kith_value twice = parsed(kith_parse_gltf_json, "{\"a\": 1, \"b\": 2, \"a\": 3}");
    kith_value later = parsed(kith_parse_json, "{\"a\": 3, \"b\": 2}");
    assert_true(kith_value_equal(&twice, &later));
}

TEST(numbers_keep_every_bit_at_any_depth)
{
    static const char numbers[] = "[9223372036854775807, -9223372036854775808, "
                                  "9223372036854775808, 9007199254740993, -0, -0.0, 3.0, 5e-324]";
    char nested[200];
    snprintf(nested, sizeof nested, "[[%s]]", numbers);
    kith_value outer = json(nested);
    kith_value lists[] = {json(numbers), *kith_value_at(kith_value_at(&outer, 0), 0)};
    for (int i = 0; i < 2; i++) {
        const kith_value *items = lists[i].as.items;
        assert_true(items[0].kind == KITH_VALUE_INTEGER && items[0].as.integer == INT64_MAX);
        assert_true(items[1].kind == KITH_VALUE_INTEGER && items[1].as.integer == INT64_MIN);
        assert_true(items[2].kind == KITH_VALUE_F64 && items[2].as.real == 0x1p63);
        assert_true(items[3].as.integer == 9007199254740993);
        for (int j = 4; j <= 5; j++)
            assert_true(items[j].kind == KITH_VALUE_F64 && items[j].as.real == 0 &&
                        signbit(items[j].as.real));
        assert_int_equal(items[6].kind, KITH_VALUE_F64);
        assert_true(items[7].as.real == DBL_TRUE_MIN);
    }
}

TEST(mistakes_are_named_with_their_place)
{
    const kith_status syntax = KITH_ERROR_SYNTAX;
    const refusal refusals[] = {
        {" \n", syntax, "file: ", "the file is empty"},
        {"[[[1,\n2,\n]]]", syntax, ":2:2:", "no comma before ']'"},
        {"{\"a\": 1,}", syntax, ":1:8:", "no comma before '}'"},
        {"[[{\"a\": NaN}]]", syntax, ":1:9:", "no NaN or infinity"},
        {"[-Infinity]", syntax, ":1:2:", "no NaN or infinity"},
        {"[True]", syntax, ":1:2:", "true, false and null"},
        {"// note\n{}", syntax, ":1:1:", "no comments"},
        {"[[[1 /* note */]]]", syntax, ":1:6:", "no comments"},
        {"{'a': 1}", syntax, ":1:2:", "no single quotes"},
        {"{\u201ca\u201d: 1}", syntax, ":1:2:", "curly quotes"},
        {"```json\n{}\n```", syntax, ":1:1:", "Markdown fence"},
        {"{a: 1}", syntax, ":1:2:", "a key in double quotes, found 'a'"},
        {"{\"a\" 1}", syntax, ":1:6:", "expected ':'"},
        {"{\"a\": 1\r \"b\": 2}", syntax, ":2:2:", "expected ',' or '}'"},
        {"[1}", syntax, ":1:3:", "expected ',' or ']'"},
        {"[,1]", syntax, ":1:2:", "expected a value"},
        {"[007]", syntax, ":1:2:", "found '007'"},
        {"{} {}", syntax, ":1:4:", "the end of the file"},
        {"[[[\"a\\u0000\"]]]", syntax, ":1:4:", "cannot hold a zero"},
        {"[[{\"\\u0000\": 1}]]", syntax, ":1:4:", "cannot hold a zero"},
        {"[\"C:\\assets\"]", syntax, ":1:2:", "write a backslash as"},
        {"[\"open\n]", syntax, ":1:2:", "no closing quote"},
        {"[\"\\ud83d\"]", syntax, ":1:2:", "invalid Unicode"},
        {"[\"caf\xe9\"]", syntax, ":1:6:", "Windows-1252"},
        {"[1e999]", KITH_ERROR_VALUE, ":1:2:", "too large"},
        {"{\"a\": 1,\n\"a\": 2}", KITH_ERROR_DUPLICATE, ":2:1:", "\"a\"; it is first on line 1"},
        {"[[{\"a\": 1,\n\"\\u0061\": 2}]]", KITH_ERROR_DUPLICATE, ":2:1:", "duplicate key \"a\""},
    };
    for (int i = 0; i < KITH_COUNT_OF(refusals); i++) assert_refused(kith_parse_json, refusals[i]);
}

TEST(a_file_cut_anywhere_ends_early)
{
    for (size_t size = 1; size < strlen(sample); size++) {
        kith_value document;
        kith_report report = {0};
        parse_bytes(kith_parse_json, sample, size, &document, &report);
        assert_error(&report.last_error, KITH_ERROR_SYNTAX, "ends early");
    }
}

TEST(limits_are_named)
{
    kith_buffer text = {0};
    repeat(&text, "[", KITH_MAX_DOCUMENT_DEPTH);
    repeat(&text, "]", KITH_MAX_DOCUMENT_DEPTH);
    assert_int_equal(json(text.data).count, 1);
    for (int depth = KITH_MAX_DOCUMENT_DEPTH + 1; depth < 100000; depth *= 20) {
        kith_buffer_clear(&text);
        repeat(&text, "[", depth);
        repeat(&text, "]", depth);
        assert_refused(kith_parse_json,
                       (refusal){text.data, KITH_ERROR_LIMIT, ":1:129:", "limit of 128"});
    }
    kith_buffer_free(&text);
}

TEST(a_large_nested_value_is_read_whole)
{
    kith_buffer text = {0};
    kith_buffer_text(&text, "[[{\"long\": \"");
    repeat(&text, "0123456789abcdef", 70000);
    kith_buffer_text(&text, "\",\n\"last\": [7]}]]");
    kith_value document = json(text.data);
    const kith_value *map = kith_value_at(kith_value_at(&document, 0), 0);
    assert_int_equal(strlen(kith_value_find(map, "long")->as.string), 16 * 70000);
    assert_at(kith_value_at(kith_value_find(map, "last"), 0)->origin, 2, 10);
    kith_buffer_free(&text);
}

TEST(damage_and_lack_of_memory_are_survived)
{
    assert_survives_damage(kith_parse_json, sample);
    kith_buffer text = {0};
    kith_buffer_text(&text, "{");
    for (int i = 0; i < 40; i++) kith_buffer_format(&text, "\"%d\": %s, ", i, sample);
    kith_buffer_text(&text, "\"end\": 1}");
    assert_survives_without_memory(kith_parse_json, text.data, text.size);
    kith_buffer_free(&text);
}

static void assert_written(kith_value value, const char *expected)
{
    kith_buffer text = {0};
    kith_write_json_line(&text, &value);
    assert_string_equal(text.data, expected);
    kith_buffer_free(&text);
}

static void assert_known_numbers(void)
{
    assert_written(kith_value_integer(INT64_MIN), "-9223372036854775808");
    assert_written(kith_value_real(0.1), "0.1");
    assert_written(kith_value_real(0.1 + 0.2), "0.30000000000000004");
    assert_written(kith_value_real(-1500), "-1500.0");
    assert_written(kith_value_real(0.00125), "0.00125");
    assert_written(kith_value_real(1e23), "1e23");
    assert_written(kith_value_real(DBL_MAX), "1.7976931348623157e308");
    assert_written(kith_value_real(DBL_TRUE_MIN), "5e-324");
    assert_written(kith_value_real(0x1p-44), "5.684341886080802e-14"); // the nearer, ...801, fails
    assert_written(kith_value_real(0), "0.0");
    assert_written(kith_value_real(-0.0), "-0.0");
    assert_written(kith_value_real(NAN), "null");
    assert_written(kith_value_f32(0.1F), "0.1");
    assert_written(kith_value_f32(3), "3");
    assert_written(kith_value_f32(0), "0");
    assert_written(kith_value_f32(-0.0F), "-0.0");
    assert_written(kith_value_f32(FLT_MAX), "3.4028235e38");
    assert_written(kith_value_f32(FLT_TRUE_MIN), "1e-45");
    assert_written(kith_value_f32(-INFINITY), "null");
}

TEST(known_numbers_are_written_shortest)
{
    assert_known_numbers();
}

static int significant_digits(const char *text)
{
    int count = 0;
    int zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        if (*text == '.') continue;
        count++;
        zeros = *text == '0' ? zeros + 1 : 0;
    }
    return count - zeros;
}

static bool comes_back(const char *text, kith_value number)
{
    double read = strtod(text, NULL);
    if (number.kind == KITH_VALUE_F64) return read == number.as.real;
    return fabs(read) < 0x1.ffffffp127 && (float)read == (float)number.as.real;
}

static void assert_shortest(kith_value number)
{
    if (!isfinite(number.as.real)) return;
    char text[KITH_NUMBER_SIZE];
    int length = kith_format_number(&number, text);
    assert_int_equal(length, strlen(text));
    if (!comes_back(text, number)) fail_msg("%s is not %a", text, number.as.real);
    if (number.kind == KITH_VALUE_F64) assert_non_null(strpbrk(text, ".e"));
    int digits = significant_digits(text);
    if (digits < 2) return;
    char shorter[64];
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, number.as.real);
    if (comes_back(shorter, number)) fail_msg("%s is shorter than %s", shorter, text);
}

TEST(any_number_comes_back_and_no_shorter_text_would)
{
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        uint64_t bits = test_random(&seed);
        double real;
        float single;
        memcpy(&real, &bits, sizeof real);
        memcpy(&single, &bits, sizeof single);
        assert_shortest(kith_value_real(real));
        assert_shortest(kith_value_f32(single));
        double everyday = (double)(bits >> (11 + i % 50)) / pow(10, i % 17);
        assert_shortest(kith_value_real(everyday));
        assert_shortest(kith_value_f32((float)everyday));
    }
    for (int power = -1074; power <= 1023; power++)
        assert_shortest(kith_value_real(ldexp(1, power)));
    for (int power = -149; power <= 127; power++) assert_shortest(kith_value_f32(ldexpf(1, power)));
}

TEST(a_decimal_comma_changes_nothing)
{
    test_path source = write_temporary_text("locales/source", "LC_NUMERIC\n"
                                                              "decimal_point \",\"\n"
                                                              "thousands_sep \".\"\n"
                                                              "grouping 3\n"
                                                              "END LC_NUMERIC\n");
    // It complains of the other categories, so its status says nothing.
    test_path locale = temporary_path("locales/comma");
    RUN("localedef", "-c", "-i", source.text, locale.text);
    setenv("LOCPATH", temporary_path("locales").text, 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    unsetenv("LOCPATH");

    assert_known_numbers();
    assert_true(json("1.25").as.real == 1.25);
    assert_true(parsed(kith_parse_yaml, "1.25").as.real == 1.25);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

TEST(strings_are_escaped)
{
    assert_written(kith_value_string("a\"\\/\b\f\n\r\t\x01\x7fé\xff"),
                   "\"a\\\"\\\\/\\b\\f\\n\\r\\t\\u0001\\u007fé\\ufffd\"");
    assert_written(KITH_MAP(KITH_KEY("\"", kith_value_string(NULL))), "{\"\\\"\": \"\"}");
}

TEST(long_values_are_indented_and_short_ones_are_not)
{
    static const char text[] = "{\n"
                               "  \"empty\": {},\n"
                               "  \"entities\": [\n"
                               "    {\n"
                               "      \"position\": {\"x\": 1.5, \"y\": 0, \"z\": -2},\n"
                               "      \"tags\": [\"hero\", null, true, []]\n"
                               "    }\n"
                               "  ]\n"
                               "}\n";
    kith_value document = json(text);
    kith_buffer out = {0};
    kith_write_json(&out, &document);
    assert_string_equal(out.data, text);
    kith_buffer_clear(&out);
    kith_write_json_line(&out, &document);
    assert_null(strchr(out.data, '\n'));
    kith_value again = json(out.data);
    assert_true(kith_value_equal(&again, &document));
    kith_buffer_free(&out);
}

// A search of one map for each key of the other would take minutes here.
TEST(a_large_map_equals_its_sorted_copy)
{
    enum { COUNT = 100000 };
    kith_buffer texts[2] = {{0}, {0}};
    for (int i = 0; i < COUNT; i++) {
        kith_buffer_format(&texts[0], "%c\"%06d\": %d", i ? ',' : '{', i, i);
        kith_buffer_format(&texts[1], "%c\"%06d\": %d", i ? ',' : '{', COUNT - 1 - i,
                           COUNT - 1 - i);
    }
    for (int i = 0; i < 2; i++) kith_buffer_text(&texts[i], "}");
    kith_value sorted = json(texts[0].data), reversed = json(texts[1].data);
    assert_true(kith_value_equal(&sorted, &reversed) && kith_value_equal(&reversed, &sorted));
    texts[1].data[2] = 'x';
    reversed = json(texts[1].data);
    assert_false(kith_value_equal(&sorted, &reversed));
    for (int i = 0; i < 2; i++) kith_buffer_free(&texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_keys_know_where_they_were_written),
        cmocka_unit_test(numbers_keep_every_bit_at_any_depth),
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(a_file_cut_anywhere_ends_early),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(a_large_nested_value_is_read_whole),
        cmocka_unit_test(damage_and_lack_of_memory_are_survived),
        cmocka_unit_test(known_numbers_are_written_shortest),
        cmocka_unit_test(any_number_comes_back_and_no_shorter_text_would),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(strings_are_escaped),
        cmocka_unit_test(long_values_are_indented_and_short_ones_are_not),
        cmocka_unit_test(a_large_map_equals_its_sorted_copy),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
