/* Puts what a reader accepted to use, since nonsense that gets past it shows only later. */
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "fuzz.h"
#include "world/visit.h"

enum {
    MOST_ISLANDS = 2,
    MOST_CELLS = 1024,
    MOST_CREATURES = 100,
    LARGEST_MIND = 1 << 18,
    TICKS = 6
};

sk_sim fuzz_world_found(const sk_plan *plan, uint32_t count)
{
    sk_sim world;
    sk_sim_init(&world, plan, count);
    for (uint32_t i = 0; i < count; i++) {
        sk_sim_add(&world, i);
    }
    sk_sim_found(&world);
    return world;
}

static void drop_migrant(void *context, const sk_ticket *ticket, const char *parcel, size_t size)
{
    (void)context, (void)ticket, (void)parcel, (void)size;
}

static void tick(sk_sim *world)
{
    world->tick = world->demes->island.tick; /* which may just have been read */
    sk_sim_step(world, world->tick + 1, &(sk_driver){.forward = drop_migrant});
    for (uint32_t i = 0; i < world->count; i++) {
        sk_error error;
        if (sk_island_verify(&world->demes[i].island, &error) != SK_OK) {
            fuzz_fail("an island is unsound", error.message);
        }
    }
}

static void observe(sk_deme *deme)
{
    const sk_plan *plan = deme->plan;
    double *row = sk_alloc(plan->census.width, sizeof *row);
    sk_census_take(&plan->census, &deme->island, row);
    free(row);
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        sk_population *population = &deme->island.populations[s];
        /* Large minds take longer to print than to run, so they are printed less often. */
        size_t rarity = 1 + population->species->mind_size / 256;
        if (population->living.count > 0 &&
            (size_t)sk_body_at(population, 0)->energy % rarity == 0) {
            sk_buffer line = {0};
            cJSON *root = NULL;
            sk_error error;
            sk_creature_print(population, 0, &line);
            if (sk_json_parse(line.data, &root, &error) != SK_OK) {
                fuzz_fail("a creature is not printed as JSON", error.message);
            }
            cJSON_Delete(root);
            sk_buffer_free(&line);
        }
    }
}

void fuzz_world_run(sk_sim *world, int ticks)
{
    for (int i = 0; i < ticks && world->demes->island.tick < SK_MOST_TICKS; i++) {
        tick(world);
    }
    observe(world->demes);
}

sk_buffer fuzz_deme_pack(sk_deme *deme)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_deme_visit(deme, &codec);
    sk_deme_visit_tallies(deme, &codec);
    return packed;
}

bool fuzz_deme_unpack(sk_deme *deme, const sk_buffer *bytes, sk_error *error)
{
    sk_codec codec;
    sk_codec_unpack(&codec, bytes->data, bytes->size, error);
    sk_deme_visit(deme, &codec);
    sk_deme_visit_tallies(deme, &codec);
    return !codec.failed && sk_island_verify(&deme->island, error) == SK_OK;
}

/* Frees both. */
static void require_same(sk_buffer first, sk_buffer second, const char *what)
{
    if (first.size != second.size || memcmp(first.data, second.data, first.size) != 0) {
        fuzz_fail(what, "it differs once it is stored and read");
    }
    sk_buffer_free(&first);
    sk_buffer_free(&second);
}

void fuzz_deme_round_trip(sk_deme *deme)
{
    sk_buffer packed = fuzz_deme_pack(deme);
    sk_deme again;
    sk_error error;
    sk_deme_init(&again, deme->plan, deme->island.index);
    if (!fuzz_deme_unpack(&again, &packed, &error)) {
        fuzz_fail("an island does not unpack", error.message);
    }
    require_same(packed, fuzz_deme_pack(&again), "an island");
    sk_deme_free(&again);
}

static bool events_are_small(const sk_timetable *timetable)
{
    bool small = true;
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        small &= event->deed != SK_DO_INTRODUCE || event->group.count <= MOST_CREATURES;
    }
    for (size_t i = 0; i < timetable->change_count; i++) {
        const sk_change *change = &timetable->changes[i];
        const sk_field *field = timetable->parameters[change->parameter].field;
        small &= strcmp(field->name, "size") != 0 || change->value.whole <= MOST_CREATURES;
    }
    return small;
}

static bool is_small(const sk_plan *plan, uint32_t islands)
{
    bool small = events_are_small(&plan->timetable);
    for (uint32_t i = 0; i < islands; i++) {
        uint64_t founders = 0;
        for (size_t g = 0; g < plan->founder_count; g++) {
            founders += sk_group_size(&plan->founders[g], i, plan->sites[i].land);
        }
        small &= plan->sites[i].cells <= MOST_CELLS && founders <= MOST_CREATURES;
    }
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        const sk_species *species = &plan->model.species[s];
        small &= species->unplaced_count <= MOST_CREATURES && species->mind_size <= LARGEST_MIND;
    }
    return small;
}

static void run_if_small(const sk_plan *plan)
{
    uint32_t islands = (uint32_t)sk_min(plan->model.island_count, MOST_ISLANDS);
    if (is_small(plan, islands)) {
        sk_sim world = fuzz_world_found(plan, islands);
        fuzz_world_run(&world, TICKS);
        fuzz_deme_round_trip(world.demes);
        sk_sim_free(&world);
    }
}

static void store(sk_config *config)
{
    sk_buffer packed = {0};
    sk_buffer repacked = {0};
    sk_config stored;
    sk_error error;
    sk_config_pack(config, &packed);
    if (sk_config_unpack(&stored, &packed, -1, &error) != SK_OK) {
        fuzz_fail("an accepted config is refused once stored", error.message);
    }
    /* Keys that were worked out late stand last, until the stored form is read. */
    if (!cJSON_Compare(config->resolved, stored.resolved, true)) {
        fuzz_fail("a config", "a value differs once it is stored and read");
    }
    sk_buffer_free(&packed);
    sk_config_pack(&stored, &packed);
    sk_config_free(&stored);
    if (sk_config_unpack(&stored, &packed, -1, &error) != SK_OK) {
        fuzz_fail("a stored config is refused once stored again", error.message);
    }
    sk_config_pack(&stored, &repacked);
    require_same(packed, repacked, "a stored config");
    sk_config_free(&stored);
}

bool fuzz_use_config(const char *setting, bool stores)
{
    sk_config config;
    sk_error error = {0};
    sk_config_source source = {.file = "config.json",
                               .settings = &setting,
                               .setting_count = setting != NULL,
                               .default_islands = 1};
    sk_status status = sk_config_load(&config, &source, &error);
    if (status == SK_OK) {
        if (stores) {
            store(&config);
        }
        run_if_small(&config.plan);
    } else if (status != SK_BAD_INPUT || error.status != status || !*error.message) {
        fuzz_fail("a refusal is not reported as bad input", error.message);
    }
    sk_config_free(&config);
    return status == SK_OK;
}
