#include "formats/field.h"

#include <string.h>

#include "base/memory.h"
#include "formats/json.h"
#include "unit.h"

typedef struct {
    double rate;
} inner;

typedef struct {
    int32_t size, shape, wings;
    bool lit;
    inner group;
} outer;

enum { CAN_FLY = 1 };

static const char *const SHAPES[] = {"round", "square", NULL};
static const sk_field INNER[] = {{SK_FIELD(inner, rate, SK_REAL), "0.5", "", 0, 1}, {0}};
static const sk_field OUTER[] = {
    {SK_FIELD(outer, size, SK_INT), "3", "", 1, 9},
    {SK_FIELD(outer, shape, SK_CHOICE), "\"round\"", .choices = SHAPES},
    {SK_FIELD(outer, wings, SK_INT), "2", "", 0, 4, .needs = CAN_FLY},
    {SK_FIELD(outer, lit, SK_FLAG), NULL},
    {SK_FIELD(outer, group, SK_GROUP), .fields = INNER},
    {0}};

/* Gives the resolved object as JSON, or else the located error. */
static const char *resolve(const char *text, outer *target, sk_field_reader reader)
{
    static sk_error error;
    cJSON *root = NULL;
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(text, &root, &error), SK_OK);
    reader.error = &error;
    if (sk_fields_read(OUTER, root, target, "top", reader) == SK_OK) {
        sk_buffer resolved = {0};
        sk_json_write(&resolved, root, false);
        sk_error_set(&error, SK_OK, "%s", resolved.data);
        sk_buffer_free(&resolved);
    } else {
        sk_error_locate(&error, "file");
    }
    cJSON_Delete(root);
    return error.message;
}

TEST(defaults_fill_the_struct_and_the_object_in_the_table_s_order)
{
    outer value = {.lit = true};
    const char *text = resolve("{\"group\": {}, \"shape\": \"square\"}", &value,
                               (sk_field_reader){.abilities = CAN_FLY});
    CU_ASSERT(value.size == 3 && value.shape == 1 && value.wings == 2 && value.group.rate == 0.5);
    CU_ASSERT(value.lit && !strstr(text, "lit"));
    CU_ASSERT(strstr(text, "size") && strstr(text, "size") < strstr(text, "square"));
    CU_ASSERT(strstr(text, "square") < strstr(text, "rate"));
}

TEST(a_field_that_cannot_be_honoured_gets_no_default)
{
    outer value = {0};
    CU_ASSERT_PTR_NULL(strstr(resolve("{}", &value, (sk_field_reader){0}), "wings"));
    CU_ASSERT(value.wings == 0 && value.size == 3);
}

TEST(an_override_marks_only_the_bytes_that_it_gives)
{
    outer value = {0};
    unsigned char given[sizeof value] = {0};
    unsigned char expected[sizeof value] = {0};
    resolve("{\"group\": {\"rate\": 1}}", &value, (sk_field_reader){.given = given});
    memset(expected + offsetof(outer, group), 1, sizeof(double));
    CU_ASSERT_EQUAL(memcmp(given, expected, sizeof given), 0);
    CU_ASSERT(value.size == 0 && value.group.rate == 1);
}

TEST(a_fault_gives_the_line_the_path_and_what_was_expected)
{
    static const char *const cases[][2] = {
        {"{\n\"siez\": 1}", "file:2: top.siez: unknown key; did you mean \"size\"?"},
        {"{\"size\": 10}", "top.size: expected a whole number from 1 to 9, not the number 10"},
        {"{\"size\": 0}", "top.size: expected a whole number"},
        {"{\"size\": 2.5}", "top.size: expected a whole number"},
        {"{\"size\": \"2\"}", "not the text \"2\""},
        {"{\"lit\": 1}", "top.lit: expected true or false"},
        {"{\"shape\": \"sqare\"}", "did you mean \"square\"?"},
        {"{\"shape\": 0}", "expected one of: round, square"},
        {"{\"group\": []}", "top.group: expected an object, not a list"},
        {"{\"group\":\n{\n\"rate\": null}}", "file:3: top.group.rate: expected a number from 0"},
        {"{\"wings\": 2}", "top.wings: a worm cannot honour this setting"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        outer value = {0};
        ASSERT_CONTAINS(resolve(cases[i][0], &value, (sk_field_reader){.holder = "a worm"}),
                        cases[i][1]);
    }
}
