#include "formats/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

static cJSON *parsed(const char *text)
{
    cJSON *root = NULL;
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(text, &root, &error), SK_OK);
    return root;
}

/* Frees the value. */
static bool writes_as(cJSON *node, bool indented, const char *expected)
{
    sk_buffer out = {0};
    sk_json_write(&out, node, indented);
    bool same = strcmp(out.data, expected) == 0;
    sk_buffer_free(&out);
    cJSON_Delete(node);
    return same;
}

static void check_refused(const char *text, int line, const char *cause)
{
    cJSON *root = NULL;
    sk_error error = {0};
    CU_ASSERT_EQUAL(sk_json_parse(text, &root, &error), SK_BAD_INPUT);
    CU_ASSERT_PTR_NULL(root);
    CU_ASSERT_EQUAL(error.line, line);
    ASSERT_CONTAINS(error.message, cause);
}

TEST(comments_are_skipped_except_inside_text)
{
    cJSON *root = parsed("// \"\n{/* [\n*/\"a\"/**/:\"//b/*\", \"c\": 1// d\n} // e");
    CU_ASSERT(writes_as(root, false, "{\"a\":\"//b/*\",\"c\":1}"));
}

TEST(values_and_their_copies_know_their_lines)
{
    cJSON *root = parsed("/*\n*/{\"a\":\n 700,\n\"b\": [true,\n{\"c\": null}]}");
    cJSON *copy = sk_json_copy(sk_json_get(root, "b"));
    CU_ASSERT_EQUAL(sk_json_line(root), 2);
    CU_ASSERT_EQUAL(sk_json_line(sk_json_get(root, "a")), 2);
    CU_ASSERT_EQUAL(sk_json_line(copy->child), 4);
    CU_ASSERT_EQUAL(sk_json_line(sk_json_get(copy->child->next, "c")), 5);
    sk_json_set_line(copy, 9);
    sk_error error;
    CU_ASSERT_EQUAL(sk_json_fail(&error, copy->child->next->child, "no"), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(error.line, 9);
    cJSON_Delete(copy);
    cJSON_Delete(root);
}

TEST(escapes_give_their_characters_in_keys_and_in_text)
{
    cJSON *root = parsed("{\"\\u00e9\\/\": \"\\\"\\\\\\b\\f\\n\\r\\t\\u0041\\u20AC\\ud83d\\udc26\","
                         " \"\": \"\"}");
    CU_ASSERT_STRING_EQUAL(root->child->string, "é/");
    CU_ASSERT_STRING_EQUAL(root->child->valuestring, "\"\\\b\f\n\r\tA€\U0001F426");
    CU_ASSERT_STRING_EQUAL(sk_json_get(root, "")->valuestring, "");
    cJSON_Delete(root);
}

TEST(a_copy_shares_nothing_with_its_original)
{
    cJSON *root = parsed("{\"a\": [\"b\", 0.1, true, false, null], \"c\": {}}");
    cJSON *copy = sk_json_copy(root);
    cJSON *text = root->child->child;
    sk_json_set_text(text, "longer");
    sk_json_set_text(text, text->valuestring + 1);
    CU_ASSERT(writes_as(root, false, "{\"a\":[\"onger\",0.1,true,false,null],\"c\":{}}"));
    CU_ASSERT(writes_as(copy, false, "{\"a\":[\"b\",0.1,true,false,null],\"c\":{}}"));
}

static int blocks_held;

static void *counted_malloc(size_t size)
{
    blocks_held++;
    return malloc(size);
}

static void counted_free(void *memory)
{
    blocks_held -= memory != NULL;
    free(memory);
}

TEST(an_allocator_that_the_program_gave_cjson_is_kept_and_gets_all_back)
{
    cJSON_InitHooks(&(cJSON_Hooks){counted_malloc, counted_free});
    cJSON *root = parsed("{\"a\": \"b\"}");
    sk_json_set_text(sk_json_put(root, "a", sk_json_copy(root->child)), "c");
    CU_ASSERT_EQUAL(blocks_held, 4);
    cJSON_Delete(root);
    check_refused("{\"a\": [\"b\", {\"c\": ", 1, "the text ends");
    CU_ASSERT_EQUAL(blocks_held, 0);
    cJSON_InitHooks(NULL);
}

TEST(values_made_in_code_have_no_line)
{
    cJSON *made[] = {sk_json_number(7), sk_json_bool(true), sk_json_text("a"),
                     sk_json_array(),   sk_json_object(),   NULL};
    for (size_t i = 0; i < SK_COUNT(made); i++) {
        CU_ASSERT_EQUAL(sk_json_line(made[i]), 0);
        cJSON_Delete(made[i]);
    }
}

TEST(slips_in_punctuation_are_named_with_their_line)
{
    check_refused("{\n\"a\": 1,\n}", 2, "trailing comma");
    check_refused("[1, // one\n]", 1, "trailing comma");
    check_refused("{\n\"a\": 1\n\"b\": 2}", 2, "comma is missing");
    check_refused("{\n'a': 1}", 2, "single quotes");
    check_refused("{\"a\":\n“b”}", 2, "smart quotes");
    check_refused("{\nseed: 1}", 2, "the key seed needs double quotes");
    check_refused("{\"a\": ring}", 1, "the text ring needs double quotes");
    check_refused("{\"a\" = 1}", 1, "expected a colon");
    check_refused("# note\n{}", 1, "starts with //");
    check_refused("{\"a\": [1\n}", 2, "expected a comma or ]");
    check_refused("[1,,2]", 1, "expected a value");
    check_refused("{}\n}", 2, "nothing more");
    check_refused("[True]", 1, "lower case");
}

TEST(what_is_left_open_is_blamed_where_it_starts)
{
    check_refused("", 1, "the text ends");
    check_refused("\n{\"a\": [1],\n", 2, "{ is never closed");
    check_refused("[\n\"a,\n\"b\"]", 2, "closing quote");
    check_refused("1\n/*/\n", 2, "comment is never closed");
}

TEST(bad_numbers_are_refused)
{
    check_refused("[NaN]", 1, "must be finite");
    check_refused("[-Infinity]", 1, "must be finite");
    check_refused("[1e999]", 1, "too large or too small");
    check_refused("[1e-999]", 1, "too large or too small");
    check_refused("[010]", 1, "leading zero");
    check_refused("[+1]", 1, "plus sign");
    check_refused("[.5]", 1, "each side of the point");
    check_refused("[90m]", 1, "put it in double quotes");
    check_refused("{\"a\": 0,5}", 1, "cannot hold a comma");
}

TEST(bad_characters_in_text_are_refused)
{
    check_refused("\"a\\u0000\"", 1, "zero character");
    check_refused("\"C:\\users\"", 1, "backslash");
    check_refused("\"\\", 1, "backslash");
    check_refused("\"\\ud83dx\"", 1, "half of a character");
    check_refused("\"a\tb\"", 1, "tab");
    check_refused("\"\xE9\"", 1, "not valid UTF-8");
}

TEST(a_repeated_key_is_refused_with_both_lines)
{
    check_refused("[{\"a\": 1,\n\"b\": 2,\n\"\\u0061\": 3}]", 3,
                  "\"a\" is repeated; it is first on line 1");
    cJSON_Delete(parsed("{\"a\": {\"a\": 1}, \"A\": {\"a\": 1}}"));
}

TEST(a_repeat_is_found_among_very_many_keys)
{
    sk_buffer text = {0};
    for (int i = 0; i < 100000; i++) {
        sk_buffer_print(&text, "%s\"k%d\": 0,\n", i == 0 ? "{" : "", i);
    }
    sk_buffer_print(&text, "\"k41\": 0}");
    check_refused(text.data, 100001, "first on line 42");
    sk_buffer_free(&text);
}

TEST(nesting_stops_at_the_limit)
{
    char text[2 * (SK_JSON_DEEPEST + 1) + 1] = "";
    memset(text, '[', SK_JSON_DEEPEST + 1);
    memset(text + SK_JSON_DEEPEST + 1, ']', SK_JSON_DEEPEST);
    cJSON_Delete(parsed(text + 1));
    check_refused(text, 1, "nested more than 64 deep");
}

TEST(numbers_keep_every_digit)
{
    CU_ASSERT(writes_as(parsed("[0.30000000000000004,1e4,10000.0,1e17]"), false,
                        "[0.30000000000000004,10000,10000,1e17]"));
    CU_ASSERT(writes_as(parsed("[9007199254740992,9007199254740993,-18446744073709551615]"), false,
                        "[9007199254740992,\"9007199254740993\",\"-18446744073709551615\"]"));
    CU_ASSERT(writes_as(
        parsed("0.0000000000000000000000000000000000000000000000000000000000000000000001"), false,
        "1e-70"));
}

TEST(put_replaces_in_place_and_get_minds_case)
{
    cJSON *root = parsed("{\"a\": 1, \"b\": [2]}");
    cJSON *value = sk_json_text("x");
    CU_ASSERT_PTR_EQUAL(sk_json_put(root, root->child->string, value), value);
    sk_json_put(root, value->string, value);
    CU_ASSERT_PTR_NULL(sk_json_get(root, "A"));
    CU_ASSERT_PTR_NULL(sk_json_get(sk_json_get(root, "b"), "a"));
    CU_ASSERT_PTR_NULL(sk_json_get(NULL, "a"));
    sk_json_put(root, "b", sk_json_bool(false));
    sk_json_put(root, "A", sk_json_number(3));
    CU_ASSERT(writes_as(root, false, "{\"a\":\"x\",\"b\":false,\"A\":3}"));
}

TEST(indented_text_keeps_plain_lists_on_one_line)
{
    CU_ASSERT(writes_as(parsed("{\"a\":[1,null],\"b\":[{},[]]}"), true,
                        "{\n  \"a\": [1, null],\n  \"b\": [\n    {},\n    []\n  ]\n}"));
}

TEST(what_is_written_is_always_valid_json)
{
    CU_ASSERT(writes_as(parsed("\"\\\"\\\\\\n\\u0001\\ud83d\\udc26\""), false,
                        "\"\\\"\\\\\\n\\u0001\U0001F426\""));
    CU_ASSERT(writes_as(sk_json_text("\xE9x"), false, "\"\uFFFDx\""));
    CU_ASSERT(writes_as(sk_json_number(NAN), false, "null"));
}

TEST(descriptions_are_short_and_plain)
{
    const char *expected[] = {
        "the text \"abc\"", "the number 3", "a list", "an object", "true", "null", "nothing"};
    cJSON *root = parsed("[\"abc\", 3, [], {}, true, null]");
    for (int i = 0; i < (int)SK_COUNT(expected); i++) {
        CU_ASSERT_STRING_EQUAL(sk_json_describe(cJSON_GetArrayItem(root, i)).text, expected[i]);
    }
    cJSON_Delete(root);
    root = sk_json_text("xéééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé");
    ASSERT_CONTAINS(sk_json_describe(root).text, "é...\"");
    cJSON_Delete(root);
}

TEST(values_are_equal_whatever_the_order_of_their_keys)
{
    static const char *const texts[] = {"{\"a\": [1, 2], \"b\": {}}",
                                        "{\"b\": {}, \"a\": [1, 2]}",
                                        "{\"a\": [2, 1], \"b\": {}}",
                                        "{\"a\": [1, 2], \"c\": {}}",
                                        "{\"a\": [1, 2], \"b\": []}",
                                        "{\"a\": [1], \"b\": {}}",
                                        "{\"a\": [1, 2]}",
                                        "[[1, 2], {}]",
                                        "1"};
    cJSON *values[SK_COUNT(texts)];
    sk_error failure;
    for (size_t i = 0; i < SK_COUNT(texts); i++) {
        CU_ASSERT_EQUAL_FATAL(sk_json_parse(texts[i], &values[i], &failure), SK_OK);
    }
    for (size_t i = 0; i < SK_COUNT(texts); i++) {
        for (size_t j = 0; j < SK_COUNT(texts); j++) {
            CU_ASSERT_EQUAL(sk_json_equal(values[i], values[j]), i == j || i + j == 1);
        }
    }
    for (size_t i = 0; i < SK_COUNT(texts); i++) {
        cJSON_Delete(values[i]);
    }
}
