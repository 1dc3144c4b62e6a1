/* The targets for packed state: a creature, and what a checkpoint holds behind its checksums. */
#include "base/maths.h"
#include "fuzz.h"
#include "world/visit.h"

enum { TICKS = 6 };

/* When seeds are taken: at the start, and when some are grown, pregnant or at sea. */
static const int AGES[] = {0, 9, 60};

static bool land(sk_population *population, const sk_buffer *bytes)
{
    sk_island *island = population->island;
    uint32_t cell = SK_NO_CELL;
    if (sk_species_can(population->species, SK_CAN_STAND)) {
        uint32_t room = 0;
        uint32_t *cells = sk_island_free_cells(island, &room);
        cell = sk_island_draw_cell(cells, &room, &island->streams[SK_STREAM_MIGRATION]);
    }
    sk_error error;
    sk_codec codec;
    sk_codec_unpack(&codec, bytes->data, bytes->size, &error);
    uint32_t slot = sk_population_extend(population);
    sk_creature_visit(population, slot, &codec);
    if (codec.failed) {
        return false;
    }
    sk_population_place(population, slot, cell);
    if (population->species->kind->arrive) {
        population->species->kind->arrive(population, slot);
    }
    return sk_island_verify(island, &error) == SK_OK;
}

static bool accepts_creature(size_t variant, const sk_buffer *bytes)
{
    fuzz_species owner = fuzz_species_at(variant);
    sk_sim world = fuzz_world_found(&owner.example->config.plan, 1);
    bool accepted = land(&world.demes->island.populations[owner.species], bytes);
    if (accepted) {
        fuzz_deme_round_trip(world.demes);
        fuzz_world_run(&world, TICKS);
    }
    sk_sim_free(&world);
    return accepted;
}

static void sow_creatures(void)
{
    for (size_t i = 0; i < fuzz_species_count(); i++) {
        fuzz_species owner = fuzz_species_at(i);
        sk_sim world = fuzz_world_found(&owner.example->config.plan, 1);
        sk_population *population = &world.demes->island.populations[owner.species];
        for (size_t age = 0; age < SK_COUNT(AGES); age++) {
            fuzz_world_run(&world, AGES[age] - (int)world.demes->island.tick);
            if (population->living.count > 0) {
                sk_buffer packed = {0};
                sk_codec codec;
                sk_codec_pack(&codec, &packed);
                sk_creature_visit(population, 0, &codec);
                fuzz_seed(i, packed.data, packed.size);
                sk_buffer_free(&packed);
            }
        }
        sk_sim_free(&world);
    }
}

const fuzz_target fuzz_creature = {"creature", accepts_creature, sow_creatures};

enum { AS_STORED_CONFIG = UINT8_MAX };

static bool accepts_stored_config(const sk_buffer *bytes)
{
    sk_config config;
    sk_error error;
    bool accepted = sk_config_unpack(&config, bytes, -1, &error) == SK_OK;
    sk_config_free(&config);
    return accepted;
}

static bool accepts_checkpoint(size_t variant, const sk_buffer *bytes)
{
    if (variant == AS_STORED_CONFIG) {
        return accepts_stored_config(bytes);
    }
    const sk_plan *plan = &fuzz_example_at(variant)->config.plan;
    sk_sim world = {plan, sk_alloc(1, sizeof *world.demes), 1};
    sk_error error;
    sk_deme_init(world.demes, plan, 0);
    bool accepted = fuzz_deme_unpack(world.demes, bytes, &error);
    if (accepted) {
        fuzz_deme_round_trip(world.demes);
        fuzz_world_run(&world, TICKS);
    }
    sk_sim_free(&world);
    return accepted;
}

static void seed_stored_config(void)
{
    static const char text[] =
        "{\"world\": {\"map\": \"a.map\"}, \"species\": {\"a\": {\"kind\": \"program\"}}}";
    fuzz_mount("config.json", text, sizeof text - 1);
    fuzz_mount("a.map", "..~\n", 4);
    sk_config config;
    sk_error error;
    if (sk_config_load(&config, &(sk_config_source){.file = "config.json", .default_islands = 1},
                       &error) != SK_OK) {
        fuzz_fail("a seed is refused", error.message);
    }
    fuzz_unmount();
    sk_buffer packed = {0};
    sk_config_pack(&config, &packed);
    fuzz_seed(AS_STORED_CONFIG, packed.data, packed.size);
    sk_buffer_free(&packed);
    sk_config_free(&config);
}

static void sow_checkpoints(void)
{
    for (size_t i = 0; i < fuzz_example_count(); i++) {
        const sk_plan *plan = &fuzz_example_at(i)->config.plan;
        sk_sim world = fuzz_world_found(plan, (uint32_t)sk_min(plan->model.island_count, 2));
        for (size_t age = 0; age < SK_COUNT(AGES); age++) {
            fuzz_world_run(&world, AGES[age] - (int)world.demes->island.tick);
            sk_buffer packed = fuzz_deme_pack(world.demes);
            fuzz_seed(i, packed.data, packed.size);
            sk_buffer_free(&packed);
        }
        sk_sim_free(&world);
    }
    seed_stored_config();
}

const fuzz_target fuzz_checkpoint = {"checkpoint", accepts_checkpoint, sow_checkpoints};
