#include "formats/csv.h"

#include <math.h>
#include <string.h>

#include "unit.h"

/* Whether the data rows are `expected`, written as "line:cell|cell " for each. */
static bool has_rows(const char *text, const char *key_column, const char *expected)
{
    sk_csv csv;
    sk_error error;
    sk_buffer seen = {0};
    sk_buffer_extend(&seen, 0);
    CU_ASSERT_EQUAL(sk_csv_parse(&csv, text, key_column, &error), SK_OK);
    for (size_t row = 0; row < csv.row_count; row++) {
        sk_buffer_print(&seen, "%s%d:", row > 0 ? " " : "", csv.rows[row].line);
        for (size_t i = 0; i < csv.column_count; i++) {
            sk_buffer_print(&seen, "%s%s", i > 0 ? "|" : "", csv.rows[row].cells[i]);
        }
    }
    bool same = strcmp(seen.data, expected) == 0;
    sk_buffer_free(&seen);
    sk_csv_free(&csv);
    return same;
}

static void check_refused(const char *text, int line, const char *cause)
{
    sk_csv csv;
    sk_error error = {0};
    CU_ASSERT_EQUAL(sk_csv_parse(&csv, text, "name", &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(error.line, line);
    ASSERT_CONTAINS(error.message, cause);
    sk_csv_free(&csv);
}

/* The second cell of the first row, or NaN. */
static double number_in(const char *text, sk_error *error)
{
    sk_csv csv;
    double value = NAN;
    CU_ASSERT_EQUAL_FATAL(sk_csv_parse(&csv, text, "name", error), SK_OK);
    sk_status status = sk_csv_number(&csv, &csv.rows[0], 1, &value, error);
    CU_ASSERT_EQUAL(status, isnan(value) ? SK_BAD_INPUT : SK_OK);
    sk_csv_free(&csv);
    return value;
}

TEST(every_separator_gives_the_same_cells)
{
    CU_ASSERT(has_rows("name,area\nRùm,104\n", "name", "2:Rùm|104"));
    CU_ASSERT(has_rows("NAME;area, km2, land\nRùm;104", "name", "2:Rùm|104"));
    CU_ASSERT(has_rows("Name\tarea\n Rùm\xC2\xA0\t104 \n", "name", "2:Rùm|104"));
    CU_ASSERT(has_rows("\"name\";\"area\"\n \"Rùm\" ;\"104\"\n", "name", "2:Rùm|104"));
    CU_ASSERT(has_rows("sep=;\na,b\n", NULL, "2:a,b"));
}

TEST(titles_comments_and_empty_rows_are_skipped)
{
    const char *text =
        "\"Small\" isles, 2020, draft\n\n# x;name;\"\narea;name\n;\n1,5;a\n # b\n2;c\n";
    CU_ASSERT(has_rows(text, "name", "6:1,5|a 8:2|c"));
    CU_ASSERT(has_rows("", "name", ""));
    CU_ASSERT(has_rows("name\n", "name", ""));
}

TEST(quotes_hold_separators_quotes_and_line_ends)
{
    CU_ASSERT(
        has_rows("name,x\n\"a,\"\"b\"\"\nc\",1\n5\" d,2", "name", "2:a,\"b\"\nc|1 4:5\" d|2"));
}

TEST(without_a_header_every_row_is_data)
{
    CU_ASSERT(has_rows("0,5;1,5\n2,5;3\n", "name", "1:0,5|1,5 2:2,5|3"));
    CU_ASSERT(has_rows("a;b,1\nc,2\n", NULL, "1:a;b|1 2:c|2"));
    CU_ASSERT(has_rows("\t1,2\n\t3,4\n", NULL, "1:1|2 2:3|4"));
    CU_ASSERT(has_rows("name,x\n", NULL, "1:name|x"));
}

TEST(short_rows_are_padded_and_trailing_separators_ignored)
{
    CU_ASSERT(has_rows("name,x\na\nb,2,,\n", "name", "2:a| 3:b|2"));
    CU_ASSERT(has_rows("1\n2,3,\n", NULL, "1:1| 2:2|3"));
}

TEST(a_broken_row_is_refused_with_its_line)
{
    check_refused("name,x\na,1\nb,1,5\n", 3, "has 3 cells, but the header has 2");
    check_refused("name,x\n\"a,1\nb,2\n", 2, "never closed");
    check_refused("name,x\n\n\"a\"b,1\n", 3, "follows a closing quote");
    check_refused("name,\"x\n", 1, "never closed");
}

TEST(a_small_file_cannot_make_a_huge_table)
{
    sk_buffer text = {0};
    sk_buffer_print(&text, "name");
    memset(sk_buffer_extend(&text, 5000), ',', 5000);
    for (int i = 0; i < 5000; i++) {
        sk_buffer_print(&text, "\na");
    }
    check_refused(text.data, 1, "5001 cells, far more than the other rows");
    sk_buffer_free(&text);
}

TEST(columns_are_found_in_any_case_but_only_once)
{
    sk_csv csv;
    sk_error error;
    int column = 0;
    CU_ASSERT_EQUAL_FATAL(sk_csv_parse(&csv, "\nx,Name,AREA,X\n", "name", &error), SK_OK);
    CU_ASSERT(sk_csv_column(&csv, "area", &column, &error) == SK_OK && column == 2);
    CU_ASSERT(sk_csv_column(&csv, "are", &column, &error) == SK_OK && column == -1);
    CU_ASSERT_EQUAL(sk_csv_column(&csv, "x", &column, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(error.line, 2);
    ASSERT_CONTAINS(error.message, "columns 1 and 4");
    sk_csv_free(&csv);
}

TEST(a_number_may_have_either_decimal_mark)
{
    sk_error error;
    CU_ASSERT_EQUAL(number_in("name;x\na;-1,5", &error), -1.5);
    CU_ASSERT_EQUAL(number_in("name;x\na;1.5", &error), 1.5);
    CU_ASSERT_EQUAL(number_in("name;x\na;1,5E+03", &error), 1500);
    CU_ASSERT_EQUAL(number_in("name,x\na,\"0,125\"", &error), 0.125);
}

TEST(the_table_shows_whether_three_digits_are_decimals)
{
    sk_error error;
    CU_ASSERT_EQUAL(number_in("name,x\na,1.250", &error), 1.25);
    CU_ASSERT_EQUAL(number_in("name;x\na;1,250", &error), 1.25);
    CU_ASSERT_EQUAL(number_in("name;x\na;1.250\nb;0.5", &error), 1.25);
    CU_ASSERT_EQUAL(number_in("name\tx\na\t1,250\nb\t0,5", &error), 1.25);
}

TEST(what_may_be_thousands_is_refused)
{
    const char *tables[] = {"name,x\na,\"1,250\"", "name;x\na;1.250", "name\tx\na\t1,250",
                            "name;x\na;1,250\nb;0.5", "name\tx\na\t1.250\nb\t0,5"};
    for (size_t i = 0; i < SK_COUNT(tables); i++) {
        sk_error error = {0};
        CU_ASSERT(isnan(number_in(tables[i], &error)));
        CU_ASSERT_EQUAL(error.line, 2);
        ASSERT_CONTAINS(error.message, "two ways; write 1250 for thousands");
    }
}

TEST(a_cell_that_is_no_number_is_named)
{
    sk_error error = {0};
    CU_ASSERT(isnan(number_in("name;area\na;1.250,5", &error)));
    ASSERT_CONTAINS(error.message, "column \"area\": ");
    ASSERT_CONTAINS(error.message, "found \"1.250,5\"");
    CU_ASSERT(isnan(number_in("a,,1", &error)));
    ASSERT_CONTAINS(error.message, "column 2: expected a number, but the cell is empty");
}

TEST(written_text_is_quoted_and_never_a_formula)
{
    const char *examples[][2] = {
        {"Rùm", "Rùm"},       {"", ""},          {"a,\"b\"", "\"a,\"\"b\"\"\""},
        {"#1", "\"#1\""},     {"=1+1", "'=1+1"}, {" @x", "\"' @x\""},
        {"-a;b", "\"'-a;b\""}};
    for (size_t i = 0; i < SK_COUNT(examples); i++) {
        sk_buffer out = {0};
        sk_csv_write_text(&out, examples[i][0]);
        CU_ASSERT_STRING_EQUAL(out.data, examples[i][1]);
        sk_buffer_free(&out);
    }
}

TEST(a_typeset_minus_is_a_minus)
{
    sk_error error;
    CU_ASSERT_EQUAL(number_in("name;x\nRùm;\u22121,5E\u22121\n", &error), -0.15);
    CU_ASSERT_EQUAL(number_in("name,x\nRùm,\u201390.5\n", &error), -90.5);
    CU_ASSERT(isnan(number_in("name,x\nRùm,\u2212-1\n", &error)));
    CU_ASSERT(isnan(number_in("name;x\nRùm;\u22121.234\n", &error)));
    ASSERT_CONTAINS(error.message, "two ways");
}

TEST(runs_of_spaces_and_tabs_separate_a_spaced_table)
{
    static const char text[] = "# a note\n  name  size \n\"Sea Rock\"\t 1,5\nAy 2\n";
    sk_csv csv;
    sk_error error;
    CU_ASSERT(sk_csv_is_spaced(text));
    CU_ASSERT_FALSE(sk_csv_is_spaced("name,size\nSea Rock,1\nAy,2\n"));
    CU_ASSERT_EQUAL_FATAL(sk_csv_parse_spaced(&csv, text, "name", &error), SK_OK);
    CU_ASSERT_EQUAL_FATAL(csv.row_count, 2);
    CU_ASSERT_STRING_EQUAL(csv.header.cells[1], "size");
    CU_ASSERT_STRING_EQUAL(csv.rows[0].cells[0], "Sea Rock");
    CU_ASSERT_STRING_EQUAL(csv.rows[0].cells[1], "1,5");
    sk_csv_free(&csv);
}
