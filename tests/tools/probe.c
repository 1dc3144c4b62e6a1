/* Runs a config with neither MPI nor HDF5, so that it can be built for another CPU and emulated.
 *
 *     probe CONFIG ROWS
 *
 * It writes each island's rows of statistics to ROWS in turn, as raw doubles, and prints JSON with
 * the kernel, the digest and the layout of those rows. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "archipelago/unit.h"
#include "base/file.h"
#include "base/hash.h"
#include "config/config.h"

static void hand_over(const sk_plan *plan, sk_unit *units, sk_buffer *migrants)
{
    sk_error error;
    sk_codec codec;
    sk_codec_unpack(&codec, migrants->data, migrants->size, &error);
    while (codec.at != codec.end) {
        sk_ticket ticket;
        sk_ticket_visit(&ticket, &plan->model, &codec);
        if (codec.failed) {
            sk_fatal("%s", error.message);
        }
        sk_harbour_expect(&units[ticket.to].harbour, &ticket, codec.at);
        codec.at += ticket.size;
    }
    migrants->size = 0;
}

static void run(const sk_plan *plan, sk_unit *units)
{
    uint32_t count = plan->model.island_count;
    sk_buffer migrants = {0};
    sk_buffer_extend(&migrants, 0);
    for (uint32_t i = 0; i < count; i++) {
        sk_unit_init(&units[i], plan, i);
        sk_unit_found(&units[i]);
    }
    for (int32_t tick = 0; tick < plan->ticks; tick++) {
        for (uint32_t i = 0; i < count; i++) {
            sk_unit_begin_tick(&units[i], &migrants);
        }
        hand_over(plan, units, &migrants);
        for (uint32_t i = 0; i < count; i++) {
            sk_unit_end_tick(&units[i]);
        }
    }
    sk_buffer_free(&migrants);
}

static uint64_t digest_of(const sk_plan *plan, sk_unit *units)
{
    uint64_t digest = 0;
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        sk_buffer packed = {0};
        sk_codec codec;
        sk_codec_pack(&codec, &packed);
        sk_unit_visit(&units[i], &codec);
        uint64_t own = sk_hash(packed.data, packed.size, 0);
        digest = sk_hash(&own, sizeof own, digest);
        sk_buffer_free(&packed);
    }
    return digest;
}

static void describe(const sk_plan *plan, uint64_t digest)
{
    printf("{\"kernel\": \"%s\", \"digest\": \"%016" PRIx64 "\", \"census_width\": %zu",
           sk_simd_name(plan->model.simd), digest, plan->census.width);
    printf(", \"row_widths\": [");
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        printf("%s%zu", i > 0 ? ", " : "", sk_plan_row_width(plan, i));
    }
    printf("], \"variables\": {");
    for (size_t v = 0; v < plan->census.count; v++) {
        const sk_variable *variable = &plan->census.variables[v];
        printf("%s\"%s\": [%zu, %zu]", v > 0 ? ", " : "", variable->name, variable->offset,
               variable->offset + variable->width);
    }
    printf("}}\n");
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        sk_fatal("usage: probe CONFIG ROWS");
    }
    sk_config config;
    sk_error error;
    sk_config_source source = {.file = argv[1], .default_islands = 1};
    if (sk_config_load(&config, &source, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_unit *units = sk_alloc(config.plan.model.island_count, sizeof *units);
    run(&config.plan, units);
    describe(&config.plan, digest_of(&config.plan, units));
    sk_buffer rows = {0};
    for (uint32_t i = 0; i < config.plan.model.island_count; i++) {
        sk_buffer_add(&rows, units[i].rows.data, units[i].rows.size);
        sk_unit_free(&units[i]);
    }
    if (sk_file_write(argv[2], rows.data, rows.size, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_buffer_free(&rows);
    free(units);
    sk_config_free(&config);
    return EXIT_SUCCESS;
}
