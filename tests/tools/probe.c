/* Runs a config with neither MPI nor HDF5, so that it can be built for another CPU and emulated.
 *
 *     probe CONFIG ROWS
 *
 * It writes each island's rows of statistics to ROWS in turn, as raw doubles, and prints JSON with
 * the kernel, the digest and the layout of those rows. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "config/config.h"
#include "formats/file.h"
#include "sim/sim.h"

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
    sk_sim sim;
    sk_sim_init_whole(&sim, &config.plan);
    sk_sim_found(&sim);
    while (sim.tick < config.plan.ticks) {
        sk_sim_step(&sim, config.plan.ticks, NULL);
    }
    describe(&config.plan, sk_sim_digest(&sim));
    sk_buffer rows = {0};
    for (uint32_t i = 0; i < sim.count; i++) {
        sk_buffer_add(&rows, sim.demes[i].rows.data, sim.demes[i].rows.size);
    }
    if (sk_file_write(argv[2], rows.data, rows.size, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_buffer_free(&rows);
    sk_sim_free(&sim);
    sk_config_free(&config);
    return EXIT_SUCCESS;
}
