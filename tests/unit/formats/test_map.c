#include "formats/map.h"

#include "unit.h"

TEST(a_bad_map_is_refused_with_its_line_and_cause)
{
    sk_map map;
    sk_error error;
    CU_ASSERT_EQUAL(sk_map_parse(&map, "...\n.x.\n", &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(error.line, 2);
    ASSERT_CONTAINS(error.message, "column 2");
    CU_ASSERT_EQUAL(sk_map_parse(&map, "...\n..\n", &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "this row has 2 cells");
    CU_ASSERT_EQUAL(sk_map_parse(&map, "~#\n", &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "no land");
}
