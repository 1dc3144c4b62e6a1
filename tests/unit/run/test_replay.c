/* skerry/replay.h from C. */
#include <string.h>

#include "base/memory.h"
#include "sim/live.h"
#include "skerry/replay.h"
#include "unit.h"

static const char CONFIG[] =
    "{\"version\": 2, \"ticks\": 9, \"islands\": {\"count\": 3}, \"world\": {\"width\": 8, "
    "\"height\": 6, \"terrain\": {\"peak\": 50}}, \"species\": {\"a\": {\"kind\": \"blocks\"}, "
    "\"b\": {\"kind\": \"wright_fisher\", \"wright_fisher\": {\"size\": 5}}}, \"migration\": "
    "{\"interval\": 4, \"probability\": 0.5, \"travel_time\": 3}, \"output\": {\"every\": 1, "
    "\"snapshots\": 1, \"lineage\": true}}";
static const sk_simulation_options SOURCE = {.text = CONFIG};

static sk_error error;

static sk_simulation *opened(sk_replay_options options)
{
    sk_simulation *replay = NULL;
    CU_ASSERT_EQUAL_FATAL(sk_replay_open(&options, NULL, &replay, &error), SK_OK);
    return replay;
}

static bool same(sk_simulation *a, sk_simulation *b)
{
    char ours[17], theirs[17];
    return sk_simulation_digest(a, ours, &error) == SK_OK &&
           sk_simulation_digest(b, theirs, &error) == SK_OK && strcmp(ours, theirs) == 0;
}

/* Takes all that there is to see of these islands. */
static sk_status look(sk_simulation *replay, const int32_t *islands, size_t count)
{
    sk_table *table = NULL;
    CU_ASSERT_EQUAL(sk_replay_map(replay, &table, &error), SK_OK);
    sk_table_free(table);
    sk_scene_options options = {islands, count, "ancestry", -1, true, true};
    sk_status status = sk_replay_scene(replay, &options, &table, &error);
    sk_table_free(table);
    return status;
}

TEST(a_replay_that_is_looked_at_keeps_the_bits_and_no_records)
{
    sk_simulation *plain = NULL, *replay = opened((sk_replay_options){.config = &SOURCE});
    CU_ASSERT_EQUAL_FATAL(sk_simulation_create(&SOURCE, NULL, &plain, &error), SK_OK);
    int voyages = 0;
    for (int tick = 0; tick < 60; tick++) {
        char *json = NULL;
        CU_ASSERT_EQUAL_FATAL(sk_replay_follow(replay, tick / 5, &json, &error), SK_OK);
        voyages += strstr(json, "\"voyage\"") != NULL;
        sk_text_free(json);
        CU_ASSERT_EQUAL(look(replay, (const int32_t[]){2, 0, 1}, 3), SK_OK);
        sk_simulation *both[] = {plain, replay};
        for (size_t i = 0; i < SK_COUNT(both); i++) {
            CU_ASSERT(tick != 30 ||
                      sk_simulation_apply(both[i], "{\"kill\": 0.2}", NULL, &error) == SK_OK);
            CU_ASSERT_EQUAL(sk_simulation_step(both[i], 1, 0, &error), SK_OK);
        }
    }
    CU_ASSERT(voyages > 0 && same(plain, replay));
    const sk_deme *deme = replay->sim.demes;
    CU_ASSERT(replay->snapshot_count + deme->rows.size + deme->island.log.descents.size == 0);
    CU_ASSERT(plain->snapshot_count > 0);
    sk_table *table = NULL;
    CU_ASSERT_EQUAL(sk_simulation_statistics(replay, &table, &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "a replay keeps no statistics");
    sk_simulation_free(plain);
    sk_simulation_free(replay);
}

TEST(an_empty_one_starts_others_from_its_founders)
{
    sk_simulation *empty = opened((sk_replay_options){.config = &SOURCE, .empty = true});
    sk_simulation *whole = opened((sk_replay_options){.config = &SOURCE});
    sk_simulation *started = opened((sk_replay_options){.simulation = empty});
    CU_ASSERT(sk_simulation_population(empty) == 0 && same(whole, started));
    CU_ASSERT_EQUAL(look(empty, NULL, 0), SK_OK);
    CU_ASSERT_EQUAL(sk_simulation_step(empty, 9, 0, &error), SK_OK);
    sk_simulation_free(empty);
    sk_simulation_free(whole);
    sk_simulation_free(started);
}

TEST(an_island_alone_lets_its_emigrants_go_and_refuses_to_show_another)
{
    sk_simulation *alone = opened((sk_replay_options){.config = &SOURCE, .island = "1"});
    CU_ASSERT_EQUAL(sk_replay_exact_until(alone), 4 + 3 - 1);
    CU_ASSERT_EQUAL(sk_simulation_step(alone, 20, 0, &error), SK_OK);
    CU_ASSERT_EQUAL(look(alone, (const int32_t[]){1}, 1), SK_OK);
    CU_ASSERT_EQUAL(look(alone, (const int32_t[]){0}, 1), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "island_0 is not loaded");
    CU_ASSERT_EQUAL(look(alone, (const int32_t[]){-1}, 1), SK_BAD_INPUT);
    sk_simulation *other = NULL;
    sk_replay_options options = {.simulation = alone, .tick = -1, .island = "2"};
    CU_ASSERT(sk_replay_open(&options, NULL, &other, &error) == SK_BAD_INPUT && !other);
    CU_ASSERT_EQUAL(sk_replay_open(&(sk_replay_options){0}, NULL, &other, &error), SK_BAD_INPUT);
    sk_simulation_free(alone);
}
