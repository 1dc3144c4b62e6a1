#include "formats/text.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static bool decodes(const char *bytes, size_t size, const char *expected, bool expect_assumed)
{
    sk_buffer text = {0};
    sk_error error;
    bool assumed = !expect_assumed;
    bool same = sk_text_decode(bytes, size, &text, &assumed, &error) == SK_OK &&
                strcmp(text.data, expected) == 0 && assumed == expect_assumed;
    sk_buffer_free(&text);
    return same;
}

static int line_refused(const char *bytes, size_t size)
{
    sk_buffer text = {0};
    sk_error error = {0};
    bool assumed = false;
    CU_ASSERT_EQUAL(sk_text_decode(bytes, size, &text, &assumed, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "binary data");
    sk_buffer_free(&text);
    return error.line;
}

TEST(every_unicode_form_gives_the_same_text)
{
    CU_ASSERT(decodes(BYTES("aé\n"), "aé\n", false));
    CU_ASSERT(decodes(BYTES("\xEF\xBB\xBFxé\n"), "xé\n", false));
    CU_ASSERT(decodes(BYTES("\xFF\xFEx\0\xE9\0\r\0\n\0"), "xé\n", false));
    CU_ASSERT(decodes(BYTES("\xFE\xFF\0x\0\xE9\0\n"), "xé\n", false));
    CU_ASSERT(decodes(BYTES("x\0\xE9\0\n\0"), "xé\n", false));
    CU_ASSERT(decodes(BYTES("\0x\0\xE9\0\n"), "xé\n", false));
    CU_ASSERT(decodes(BYTES("\xFF\xFE\x3D\xD8\x26\xDC"), "\U0001F426", false));
}

TEST(an_empty_file_gives_empty_text)
{
    CU_ASSERT(decodes(NULL, 0, "", false));
    CU_ASSERT(decodes(BYTES("\xEF\xBB\xBF"), "", false));
}

TEST(every_line_end_becomes_a_newline)
{
    CU_ASSERT(decodes(BYTES("a\r\nb\rc\n\r\nd\x1A"), "a\nb\nc\n\nd", false));
}

TEST(what_is_not_utf8_is_taken_as_windows_1252)
{
    CU_ASSERT(decodes(BYTES("Espa\xF1ola \x80\x9F"), "Española €Ÿ", true));
    CU_ASSERT(decodes(BYTES("\xC0\xAF"), "À¯", true));
    CU_ASSERT(decodes(BYTES("\x80\x80\x80"), "€€€", true));
    CU_ASSERT(decodes(BYTES("x\xC3"), "xÃ", true));
}

TEST(binary_or_damaged_text_is_refused_with_its_line)
{
    CU_ASSERT_EQUAL(line_refused(BYTES("one\r\ntwo\rth\0ree")), 3);
    CU_ASSERT_EQUAL(line_refused(BYTES("\x89HDF\r\n\x1A\n")), 2);
    CU_ASSERT_EQUAL(line_refused(BYTES("x\x81")), 1);
    CU_ASSERT_EQUAL(line_refused(BYTES("\xEF\xBB\xBF\n\xE9")), 2);
    CU_ASSERT_EQUAL(line_refused(BYTES("\xFF\xFE\n\0x")), 2);
    CU_ASSERT_EQUAL(line_refused(BYTES("\xFF\xFE\x3D\xD8x\0")), 1);
    CU_ASSERT_EQUAL(line_refused(BYTES("\xFF\xFE\0\0x\0\0\0")), 1);
}

typedef struct {
    const char *text;
    double value;
} example;

TEST(a_number_is_a_finite_decimal_and_nothing_else)
{
    const example good[] = {{"1e4", 1e4},  {"-.5", -0.5},      {"+5.", 5},
                            {"0e-999", 0}, {"2.5E-3", 0.0025}, {"5e-324", 5e-324}};
    for (size_t i = 0; i < SK_COUNT(good); i++) {
        double value = NAN;
        CU_ASSERT(sk_text_to_number(good[i].text, &value) && value == good[i].value);
    }
    const char *bad[] = {"",    ".",   "-",  " 1",  "1 ",    "1,5",   "0x10",
                         "nan", "inf", "1e", "1e+", "1e999", "1e-999"};
    for (size_t i = 0; i < SK_COUNT(bad); i++) {
        CU_ASSERT_FALSE(sk_text_to_number(bad[i], &(double){0}));
    }
}

TEST(decimals_of_any_length_round_as_strtod_does)
{
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        char text[40];
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double number = (double)(int64_t)bits / (double)(UINT64_C(1) << (30 + i % 33));
        snprintf(text, sizeof text, "%.*f", i % 19, number);
        double value = NAN;
        CU_ASSERT(sk_text_to_number(text, &value) && value == strtod(text, NULL));
    }
}

TEST(a_duration_needs_units_or_a_whole_clock)
{
    const example good[] = {{"45s", 45},          {"90m", 5400},   {"1.5h", 5400},
                            {"2d", 172800},       {"1h30m", 5400}, {"48:00:01", 172801},
                            {"1-02:03:04", 93784}};
    for (size_t i = 0; i < SK_COUNT(good); i++) {
        double seconds = NAN;
        CU_ASSERT(sk_text_to_seconds(good[i].text, &seconds) && seconds == good[i].value);
    }
    const char *bad[] = {"",     "90",  "1h30", "10:00",   "1-10",      "-5s",
                         "1h1h", "5ms", "h",    "1:60:00", "1:00:00:00"};
    for (size_t i = 0; i < SK_COUNT(bad); i++) {
        CU_ASSERT_FALSE(sk_text_to_seconds(bad[i], &(double){0}));
    }
}

static void check_printed(sk_short_text (*print)(double), const example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CU_ASSERT_STRING_EQUAL(print(examples[i].value).text, examples[i].text);
    }
}

TEST(doubles_print_in_their_shortest_form)
{
    const example examples[] = {{"0", 0},
                                {"-0", -0.0},
                                {"0.1", 0.1},
                                {"-12.5", -12.5},
                                {"0.30000000000000004", 0.30000000000000004},
                                {"1000000", 1e6},
                                {"9007199254740992", 0x1p53},
                                {"1e16", 1e16},
                                {"1e23", 1e23},
                                {"0.00001", 1e-5},
                                {"1.5e-6", 1.5e-6},
                                {"5e-324", 5e-324},
                                {"5.960464477539063e-8", 0x1p-24},
                                {"1.7976931348623157e308", DBL_MAX},
                                {"nan", NAN},
                                {"-inf", -INFINITY}};
    check_printed(sk_text_of_double, examples, SK_COUNT(examples));
}

TEST(floats_print_in_their_shortest_form)
{
    CU_ASSERT_STRING_EQUAL(sk_text_of_float(0.1F).text, "0.1");
    CU_ASSERT_STRING_EQUAL(sk_text_of_float(1.0F / 3).text, "0.33333334");
    CU_ASSERT_STRING_EQUAL(sk_text_of_float(3e10F).text, "30000000000");
    CU_ASSERT_STRING_EQUAL(sk_text_of_float(FLT_MAX).text, "3.4028235e38");
    CU_ASSERT_STRING_EQUAL(sk_text_of_float(FLT_TRUE_MIN).text, "1e-45");
}

TEST(a_float_reads_back_by_way_of_a_double)
{
    /* The double nearest to 7.038531e-26 lies exactly between these two. */
    const float neighbours[] = {0x1.5c87fap-84F, 0x1.5c87fcp-84F};
    for (size_t i = 0; i < SK_COUNT(neighbours); i++) {
        sk_short_text printed = sk_text_of_float(neighbours[i]);
        CU_ASSERT_EQUAL((float)strtod(printed.text, NULL), neighbours[i]);
        CU_ASSERT_EQUAL(strtof(printed.text, NULL), neighbours[i]);
    }
}

TEST(numbers_of_every_size_read_back_exactly)
{
    int wrong = 0;
    for (uint64_t i = 0; i < 50000; i++) {
        double fraction = (double)(i * UINT64_C(0x9E3779B97F4A7C15) >> 11) * 0x1p-53;
        double value = ldexp(fraction, (int)(i % 280) - 153);
        wrong += strtod(sk_text_of_double(value).text, NULL) != value;
        wrong += strtof(sk_text_of_float((float)value).text, NULL) != (float)value;
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

TEST(short_decimals_print_as_they_were_written)
{
    int wrong = 0;
    for (int digits = 1; digits < 100000; digits += 10) {
        char text[16];
        snprintf(text, sizeof text, "%d.%05d", digits % 7, digits);
        wrong += strcmp(sk_text_of_double(strtod(text, NULL)).text, text) != 0;
        wrong += strcmp(sk_text_of_float(strtof(text, NULL)).text, text) != 0;
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

TEST(sizes_round_up_into_the_next_unit)
{
    const example examples[] = {{"0 B", 0},        {"512 B", 512},     {"1.0 kB", 999.6},
                                {"3.2 MB", 3.2e6}, {"1.0 MB", 999960}, {"2000.0 EB", 2e21},
                                {"1e40 B", 1e40}};
    check_printed(sk_text_of_bytes, examples, SK_COUNT(examples));
}

TEST(durations_round_up_into_the_next_unit)
{
    const example examples[] = {
        {"0.0s", -1},   {"0.4s", 0.4},     {"10s", 9.96},   {"42s", 42},      {"1m00s", 59.6},
        {"3m05s", 185}, {"1h00m", 3599.7}, {"2h10m", 7800}, {"1d00h", 86390}, {"3d04h", 273600}};
    check_printed(sk_text_of_seconds, examples, SK_COUNT(examples));
}

TEST(names_compare_as_people_read_them)
{
    CU_ASSERT_EQUAL(sk_text_compare_names("ESPAÑOLA", "espan\u0303ola"), 0);
    CU_ASSERT_EQUAL(sk_text_compare_names("Škrda\u00a0ž", "S\u030ckrda Z\u030c"), 0);
    CU_ASSERT(sk_text_compare_names("Rùm", "Rum") > 0);
    CU_ASSERT(sk_text_compare_names("Rùm", "Rúm") < 0);
    CU_ASSERT(sk_text_compare_names("Eigg", "Eigg\xff") < 0);
}
