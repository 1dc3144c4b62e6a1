/* skerry/descent.h from C. */
#include <string.h>

#include "formats/json.h"
#include "sim/live.h"
#include "skerry/descent.h"
#include "unit.h"

static const char CONFIG[] =
    "{\"version\": 2, \"islands\": {\"count\": 3}, \"world\": {\"width\": 8, \"height\": 6}, "
    "\"species\": {\"cell\": {\"kind\": \"program\", \"founders\": {\"count\": 5, \"genome\": "
    "\"TO0 ENE REP IMM\"}}, \"moth\": {\"kind\": \"wright_fisher\", \"wright_fisher\": {\"size\": "
    "20}}}, \"migration\": {\"interval\": 4, \"probability\": 0.5, \"travel_time\": 3}}";
static const sk_simulation_options SOURCE = {.text = CONFIG};

static sk_error error;

static sk_simulation *opened(const char *island)
{
    sk_simulation *replay = NULL;
    sk_replay_options options = {.config = &SOURCE, .island = island};
    CU_ASSERT_EQUAL_FATAL(sk_replay_open(&options, NULL, &replay, &error), SK_OK);
    return replay;
}

/* Frees the text. */
static int length_of(char *text, const char *key)
{
    cJSON *object = NULL;
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(text, &object, &error), SK_OK);
    int length = cJSON_GetArraySize(sk_json_get(object, key));
    cJSON_Delete(object);
    sk_text_free(text);
    return length;
}

TEST(a_second_replay_logs_each_ancestor_that_the_first_found_and_keeps_the_bits)
{
    sk_simulation *first = opened(NULL), *second = opened(NULL);
    sk_table *line = NULL;
    char *text = NULL;
    CU_ASSERT_EQUAL(sk_replay_keep_pedigree(first, "moth", &error), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_step(first, 200, 0, &error), SK_OK);
    CU_ASSERT_EQUAL_FATAL(sk_replay_line(first, -1, &line, &error), SK_OK);
    const sk_array *ids = &line->arrays[0];
    CU_ASSERT(ids->shape[0] > 100);
    CU_ASSERT_EQUAL(sk_replay_genomes(second, ids->values, ids->shape[0], &text, &error), SK_OK);
    CU_ASSERT_EQUAL(length_of(text, "living"), 0);
    CU_ASSERT_EQUAL(sk_simulation_step(second, 200, 0, &error), SK_OK);
    CU_ASSERT_EQUAL(sk_replay_genomes(second, ids->values, ids->shape[0], &text, &error), SK_OK);
    CU_ASSERT_EQUAL(length_of(text, "logged"), (int)ids->shape[0]);
    CU_ASSERT_EQUAL(sk_sim_digest(&first->sim), sk_sim_digest(&second->sim));
    sk_table_free(line);
    sk_simulation_free(first);
    sk_simulation_free(second);
}

TEST(a_pedigree_outlasts_an_edit_and_a_diary_and_then_begins_where_it_was_asked)
{
    sk_simulation *replay = opened(NULL);
    sk_table *table = NULL;
    char *text = NULL;
    CU_ASSERT_EQUAL(sk_replay_keep_pedigree(replay, "moth", &error), SK_OK);
    for (int64_t id = 0; id >= -1; id--) {
        CU_ASSERT_EQUAL(sk_replay_follow(replay, id, &text, &error), SK_OK);
        sk_text_free(text);
        CU_ASSERT_EQUAL(sk_simulation_apply(replay, "{\"kill\": 0.1}", NULL, &error), SK_OK);
        CU_ASSERT_EQUAL(sk_simulation_step(replay, 20, 0, &error), SK_OK);
    }
    CU_ASSERT_EQUAL_FATAL(sk_replay_ancestors(replay, 5, &table, &error), SK_OK);
    CU_ASSERT(table->arrays[0].shape[0] > 0 && table->arrays[0].shape[0] < 20);
    sk_table_free(table);
    CU_ASSERT_EQUAL(sk_replay_ancestors(replay, 4, &table, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "ticks 5 to 40");
    sk_simulation_free(replay);
}

TEST(knockouts_list_every_part_of_one_on_land_or_at_sea)
{
    sk_simulation *replay = opened(NULL);
    CU_ASSERT_EQUAL(sk_simulation_step(replay, 4, 0, &error), SK_OK);
    CU_ASSERT(replay->sim.demes[0].island.populations[0].at_sea > 0);
    for (int64_t serial = 0; serial < 5; serial++) {
        sk_replay_knockout_options options = {"cell", 3 * serial, 2, 5, 2};
        char *text = NULL;
        CU_ASSERT_EQUAL_FATAL(sk_replay_knockouts(replay, &options, &text, &error), SK_OK);
        CU_ASSERT_EQUAL(length_of(text, "parts"), 4);
    }
    sk_simulation_free(replay);
}

TEST(calls_that_cannot_be_answered_say_why)
{
    sk_simulation *replay = opened(NULL), *alone = opened("0");
    sk_table *table = NULL;
    char *text = NULL;
    CU_ASSERT_EQUAL(sk_replay_line(replay, -1, &table, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "no pedigree");
    CU_ASSERT_EQUAL(sk_replay_keep_pedigree(replay, NULL, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "no species");
    CU_ASSERT_EQUAL(sk_replay_keep_pedigree(alone, "moth", &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "all the islands");
    CU_ASSERT_EQUAL(sk_replay_branch(replay, alone, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "not a branch");
    CU_ASSERT_EQUAL(sk_replay_branch(replay, NULL, &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(sk_replay_knockouts(replay, NULL, &text, &error), SK_BAD_INPUT);
    sk_replay_knockout_options options = {"cell", 1000000};
    CU_ASSERT_EQUAL(sk_replay_knockouts(replay, &options, &text, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "no cell with id 1000000");
    sk_simulation_free(replay);
    sk_simulation_free(alone);
}
