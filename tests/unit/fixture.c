#include "fixture.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "world/birth.h"

enum { LONGEST_CONFIG = 1 << 16 };

static SK_PRINTF(3, 0) sk_status
    load(sk_config *config, sk_error *error, const char *format, va_list arguments)
{
    sk_buffer packed = {sk_alloc(LONGEST_CONFIG + 8, 1)};
    vsnprintf(packed.data, LONGEST_CONFIG, format, arguments);
    for (char *quote = strchr(packed.data, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    packed.size = strlen(packed.data) + 1 + sizeof(uint32_t); /* then no inputs */
    sk_status status = sk_config_unpack(config, &packed, -1, error);
    free(packed.data);
    return status;
}

static void start_deme(fixture *world)
{
    sk_deme_init(&world->deme, &world->config.plan, 0);
    world->sim.plan = &world->config.plan;
    world->sim.demes = &world->deme;
    world->sim.count = 1;
    world->island = &world->deme.island;
    world->population = world->island->populations;
}

fixture *fixture_open(const char *format, ...)
{
    fixture *world = sk_alloc(1, sizeof *world);
    sk_error error;
    va_list arguments;
    va_start(arguments, format);
    sk_status status = load(&world->config, &error, format, arguments);
    va_end(arguments);
    if (status != SK_OK) {
        sk_fatal("%s", error.message);
    }
    start_deme(world);
    sk_sim_found(&world->sim);
    return world;
}

void fixture_close(fixture *world)
{
    world->sim.demes = NULL; /* which it does not own */
    world->sim.count = 0;
    sk_sim_free(&world->sim);
    sk_deme_free(&world->deme);
    sk_config_free(&world->config);
    sk_buffer_free(&world->migrants);
    free(world);
}

const char *fixture_refusal(const char *format, ...)
{
    static sk_error error;
    sk_config config;
    va_list arguments;
    va_start(arguments, format);
    sk_status status = load(&config, &error, format, arguments);
    va_end(arguments);
    sk_config_free(&config);
    return status == SK_BAD_INPUT ? error.message : "";
}

static void keep_migrant(void *context, const sk_ticket *ticket, const char *parcel, size_t size)
{
    (void)ticket;
    sk_buffer_add(context, parcel, size);
}

void fixture_step(fixture *world)
{
    world->sim.tick = world->island->tick; /* which a test may have set */
    sk_sim_step(&world->sim, world->sim.tick + 1,
                &(sk_driver){&world->migrants, .forward = keep_migrant});
}

void fixture_tick(fixture *world, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        fixture_step(world);
        sk_error error;
        if (sk_island_verify(world->island, &error) != SK_OK) {
            sk_fatal("at tick %lld: %s", (long long)world->island->tick, error.message);
        }
    }
}

uint32_t fixture_add(fixture *world, uint32_t species, int32_t x, int32_t y)
{
    sk_population *population = &world->island->populations[species];
    const sk_species *settings = population->species;
    return sk_found(population, sk_cell_at(&world->island->grid, x, y),
                    settings->group_count ? settings->groups[0].genome : NULL,
                    &world->island->streams[SK_STREAM_FOUNDING]);
}

uint64_t fixture_digest(fixture *world)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_deme_visit(&world->deme, &codec);
    uint64_t digest = sk_hash(packed.data, packed.size, 0);
    sk_buffer_free(&packed);
    return digest;
}

void fixture_reload(fixture *world)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_error error;
    sk_codec_pack(&codec, &packed);
    sk_deme_visit(&world->deme, &codec);
    sk_deme_visit_tallies(&world->deme, &codec);
    sk_deme_free(&world->deme);
    start_deme(world);
    sk_codec_unpack(&codec, packed.data, packed.size, &error);
    sk_deme_visit(&world->deme, &codec);
    sk_deme_visit_tallies(&world->deme, &codec);
    if (codec.failed || codec.at != codec.end) {
        sk_fatal("the island does not unpack: %s", codec.failed ? error.message : "bytes are left");
    }
    sk_buffer_free(&packed);
}

void fixture_raise(fixture *world, float metres)
{
    sk_grid *grid = &world->island->grid;
    size_t count = sk_round_up(grid->cell_count, SK_ELEVATION_BLOCK);
    grid->elevation = sk_alloc(count, sizeof *grid->elevation);
    grid->rock_line = SK_NO_ROCK_LINE;
    for (uint32_t i = 0; i < grid->land_count; i++) {
        grid->elevation[grid->land[i]] = metres;
    }
}
