#include "formats/codec.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json.h"
#include "unit.h"

typedef struct {
    int64_t id;
    double real;
    uint64_t bits;
    float weights[3];
    uint32_t count;
    int16_t level;
    uint8_t colour;
    bool awake;
    uint8_t spare[4];
} sample;

static const sample SAMPLE = {INT64_C(1) << 53, 0.1 + 0.2, 5, {0.1F, -1}, 2, -300, 1, true};
static const char PRINTED[] =
    "{\"id\":9007199254740992,\"real\":0.30000000000000004,\"bits\":\"10100\",\"inner\":{"
    "\"weights\":[0.1,-1],\"level\":-300},\"colour\":\"green\",\"awake\":true}";

static void visit(sample *value, sk_codec *codec)
{
    static const char *const colours[] = {"red", "green"};
    SK_VISIT(codec, "id", &value->id, 1, 0x1p53);
    SK_VISIT(codec, "real", &value->real, 0, 1);
    sk_visit_bits(codec, "bits", &value->bits, 5);
    sk_visit_enter(codec, "inner");
    sk_visit_length(codec, "weights", &value->count, 1, 3);
    SK_VISIT_ARRAY(codec, "weights", value->weights, value->count, -1, 0.1);
    SK_VISIT(codec, "level", &value->level, -500, 500);
    sk_visit_leave(codec);
    sk_visit_choice(codec, "colour", &value->colour, colours, 2);
    if (sk_visit_has(codec, "awake")) {
        sk_visit_flag(codec, "awake", &value->awake);
    }
}

static sk_buffer pack(sample value)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    visit(&value, &codec);
    return packed;
}

/* These two give the fault, or "". */
static const char *unpack(const char *data, size_t size, sample *value)
{
    static sk_error error;
    sk_codec codec;
    sk_codec_unpack(&codec, data, size, &error);
    visit(value, &codec);
    CU_ASSERT(codec.failed ? error.status == SK_FAILED : codec.at == codec.end);
    return codec.failed ? error.message : "";
}

static const char *read_edited(const char *from, const char *to, sample *value)
{
    static sk_error error;
    const char *at = strstr(PRINTED, from);
    char *text = sk_format("%.*s%s%s", (int)(at - PRINTED), PRINTED, to, at + strlen(from));
    cJSON *root = NULL;
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(text, &root, &error), SK_OK);
    sk_codec codec;
    sk_codec_from_json(&codec, root, &error);
    visit(value, &codec);
    sk_visit_leave(&codec);
    CU_ASSERT(!codec.failed || (error.status == SK_BAD_INPUT && error.line == 1));
    cJSON_Delete(root);
    free(text);
    return codec.failed ? error.message : "";
}

TEST(the_packed_form_is_little_endian_unpadded_and_reads_back)
{
    sk_buffer packed = pack(SAMPLE);
    CU_ASSERT_EQUAL(packed.size, 8 + 8 + 8 + 4 + 2 * 4 + 2 + 1 + 1);
    CU_ASSERT_EQUAL(memcmp(packed.data + 36, "\xd4\xfe\x01\x01", 4), 0);
    sample copy = {0};
    CU_ASSERT_STRING_EQUAL(unpack(packed.data, packed.size, &copy), "");
    CU_ASSERT_EQUAL(memcmp(&copy, &SAMPLE, sizeof copy), 0);
    sk_codec codec;
    sk_codec_measure(&codec);
    visit(&copy, &codec);
    CU_ASSERT_EQUAL(codec.size, packed.size);
    sk_buffer_free(&packed);
}

TEST(data_cut_anywhere_fails_and_leaves_values_in_range)
{
    sk_buffer packed = pack(SAMPLE);
    for (size_t size = 0; size < packed.size; size++) {
        char *cut = sk_copy(packed.data, size);
        sample copy = {.count = 99, .awake = true};
        ASSERT_CONTAINS(unpack(cut, size, &copy), "the data ends early");
        CU_ASSERT(copy.id >= 1 && copy.count >= 1 && copy.count <= 3 && !copy.awake);
        free(cut);
    }
    sk_buffer_free(&packed);
}

TEST(a_packed_value_out_of_range_is_named_and_the_first_fault_sticks)
{
    static const struct {
        size_t at;
        const char *bytes, *fault;
    } cases[] = {{7, "\xff", "id: expected"},          {14, "\xf8\x7f", "real: expected"},
                 {16, "\x20", "bits: more than 5"},    {24, "\x04", "weights: expected"},
                 {31, "\x40", "weights: expected"},    {37, "\x7f", "level: expected"},
                 {38, "\x02\x02", "colour: expected"}, {39, "\x02", "awake: expected"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        sk_buffer packed = pack(SAMPLE);
        memcpy(packed.data + cases[i].at, cases[i].bytes, strlen(cases[i].bytes));
        sample copy = {0};
        ASSERT_CONTAINS(unpack(packed.data, packed.size, &copy), cases[i].fault);
        CU_ASSERT(copy.count <= 3 && !isnan(copy.real) && copy.colour <= 1 && !copy.awake);
        sk_buffer_free(&packed);
    }
}

TEST(json_prints_the_shortest_exact_numbers_and_reads_back)
{
    sample copy = SAMPLE;
    sk_buffer text = {0};
    sk_codec codec;
    sk_codec_to_json(&codec, &text);
    visit(&copy, &codec);
    sk_visit_leave(&codec);
    CU_ASSERT_STRING_EQUAL(text.data, PRINTED);
    sk_buffer_free(&text);
    copy = (sample){0};
    CU_ASSERT_STRING_EQUAL(read_edited("", "", &copy), "");
    CU_ASSERT_EQUAL(memcmp(&copy, &SAMPLE, sizeof copy), 0);
    CU_ASSERT_STRING_EQUAL(read_edited(",\"awake\":true", "", &copy), "");
}

TEST(bad_json_is_refused_with_its_path)
{
    static const char *const cases[][3] = {
        {"-300", "1.5", "inner.level: expected a whole number from -500 to 500, not 1.5"},
        {"-300", "1e30", "inner.level: expected a whole number"},
        {"-300", "\"low\"", "inner.level: expected a number, not the text"},
        {",\"level\":-300", "", "inner.level: missing"},
        {"-1]", "1e300]", "inner.weights[1]: expected a number from -1 to"},
        {"-1]", "0,0,0]", "inner.weights: expected 1 to 3 items, not 4"},
        {"[0.1,-1]", "7", "inner.weights: expected a list"},
        {"10100", "10102", "bits: expected 5 characters"},
        {"green", "gren", "colour: unknown name \"gren\"; did you mean \"green\"?"},
        {"true", "1", "awake: expected true or false"},
        {"awake", "awkae", "awkae: unknown key; did you mean \"awake\"?"},
        {PRINTED, "[]", "expected an object"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        sample copy = {0};
        ASSERT_CONTAINS(read_edited(cases[i][0], cases[i][1], &copy), cases[i][2]);
    }
}

static void give_one_byte(sk_codec *codec)
{
    codec->end++;
}

TEST(unpacking_can_take_its_bytes_in_pieces)
{
    sk_buffer packed = pack(SAMPLE);
    sk_error error;
    sk_codec codec;
    sk_codec_unpack(&codec, packed.data, 0, &error);
    codec.turn = give_one_byte;
    sample copy = {0};
    visit(&copy, &codec);
    CU_ASSERT(!codec.failed && memcmp(&copy, &SAMPLE, sizeof copy) == 0);
    sk_buffer_free(&packed);
}
