#include "world/visit.h"

#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "formats/json.h"
#include "unit.h"

/* A small island on which some are pregnant. */
static fixture *busy(void)
{
    fixture *world =
        fixture_open("{'world': {'width': 5, 'height': 4, 'edges': 'sea'}, 'species': {'a': {"
                     "'kind': 'blocks', 'blocks': {'width': 4, 'height': 4}, 'founders': {'count': "
                     "2}, 'breeding': {'energy': 150, 'gestation': 9, 'litter_max': 2}}}}");
    fixture_tick(world, 4);
    CU_ASSERT_FATAL(sk_embryo_count(world->population, 0) > 0);
    return world;
}

static sk_buffer pack(fixture *world)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_island_visit(world->island, &codec);
    return packed;
}

static bool unpacks(const fixture *world, const char *data, size_t size)
{
    sk_island island;
    sk_error error;
    sk_codec codec;
    sk_island_init(&island, world->island->model, 0, SK_NO_HABITAT);
    sk_codec_unpack(&codec, data, size, &error);
    sk_island_visit(&island, &codec);
    sk_island_free(&island);
    return !codec.failed;
}

TEST(an_island_that_is_reloaded_every_tick_has_the_same_future)
{
    fixture *steady = busy(), *reloaded = busy();
    for (int tick = 0; tick < 60; tick++) {
        fixture_reload(reloaded);
        fixture_tick(reloaded, 1);
        fixture_tick(steady, 1);
    }
    CU_ASSERT(steady->population->tallies.births > 0);
    CU_ASSERT_EQUAL(fixture_digest(reloaded), fixture_digest(steady));
    CU_ASSERT_EQUAL(
        memcmp(&reloaded->population->tallies, &steady->population->tallies, sizeof(sk_tallies)),
        0);
    fixture_close(steady);
    fixture_close(reloaded);
}

TEST(an_island_that_is_cut_short_is_refused)
{
    fixture *world = busy();
    sk_buffer packed = pack(world);
    CU_ASSERT(unpacks(world, packed.data, packed.size));
    for (size_t size = 0; size < packed.size; size += 1 + size / 100) {
        char *cut = sk_copy(packed.data, size);
        CU_ASSERT_FALSE(unpacks(world, cut, size));
        free(cut);
    }
    sk_buffer_free(&packed);
    fixture_close(world);
}

TEST(a_creature_out_of_place_or_out_of_range_is_refused)
{
    for (int fault = 0; fault < 6; fault++) {
        fixture *world = busy();
        sk_creature creature = sk_creature_at(world->population, 1);
        const uint32_t cells[] = {sk_body_at(world->population, 0)->cell, 5 /* the sea */, 9999};
        creature.body->cell = fault < 3 ? cells[fault] : creature.body->cell;
        creature.body->heading += fault == 3 ? SK_DIRECTIONS : 0;
        creature.life->birth_island = fault == 4;
        creature.traits[SK_SIGHT] += fault == 5 ? SK_FARTHEST_SIGHT : 0;
        sk_buffer packed = pack(world);
        CU_ASSERT_FALSE(unpacks(world, packed.data, packed.size));
        sk_buffer_free(&packed);
        fixture_close(world);
    }
}

TEST(a_random_stream_of_zeros_is_refused)
{
    for (int stream = 0; stream < SK_STREAMS; stream++) {
        fixture *world = busy();
        for (uint64_t last = 0; last < 2; last++) {
            world->island->streams[stream] = (sk_random){{0, 0, 0, last}};
            sk_buffer packed = pack(world);
            CU_ASSERT_EQUAL(unpacks(world, packed.data, packed.size), last != 0);
            sk_buffer_free(&packed);
        }
        fixture_close(world);
    }
}

TEST(a_creature_prints_as_one_line_of_json_with_its_embryos)
{
    fixture *world = busy();
    sk_buffer line = {0};
    cJSON *root = NULL;
    sk_error error;
    sk_creature_print(world->population, 0, &line);
    CU_ASSERT_PTR_EQUAL(strchr(line.data, '\n'), line.data + line.size - 1);
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(line.data, &root, &error), SK_OK);
    CU_ASSERT(cJSON_IsNull(sk_json_get(root, "mother")));
    CU_ASSERT_EQUAL((float)sk_json_get(sk_json_get(root, "traits"), "speed")->valuedouble,
                    sk_traits_at(world->population, 0)[SK_SPEED]);
    const cJSON *embryos = sk_json_get(root, "embryos");
    CU_ASSERT_EQUAL((uint32_t)cJSON_GetArraySize(embryos), sk_embryo_count(world->population, 0));
    CU_ASSERT_EQUAL(sk_json_get(embryos->child, "generation")->valuedouble, 1);
    cJSON_Delete(root);
    sk_buffer_free(&line);
    fixture_close(world);
}
