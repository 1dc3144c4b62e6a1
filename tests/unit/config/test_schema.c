#include "config/schema.h"
#include "formats/json.h"
#include "kinds/registry.h"
#include "unit.h"

TEST(the_schema_is_json_with_a_case_for_each_kind)
{
    sk_buffer text = {0};
    sk_config_schema(&text);
    cJSON *schema = NULL;
    sk_error error;
    CU_ASSERT_EQUAL(sk_json_parse(text.data, &schema, &error), SK_OK);
    cJSON *cases = sk_json_get(sk_json_get(sk_json_get(schema, "$defs"), "species"), "allOf");
    CU_ASSERT_EQUAL((size_t)cJSON_GetArraySize(cases), sk_registry_now()->of[SK_KINDS].count);
    cJSON_Delete(schema);
    sk_buffer_free(&text);
}
