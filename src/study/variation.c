#include "study/variation.h"

#include "base/hash.h"
#include "base/maths.h"
#include "sim/live.h"
#include "world/tiled_tick.h"

enum { STRETCH = 3 };

static void compare_minds(const sk_variation *variation, const sk_population *before,
                          sk_population *after)
{
    uint32_t s = before->species->index;
    bool *lost = variation->lost ? variation->lost->of[s] : NULL;
    const bool *kept = variation->kept ? variation->kept->of[s] : NULL;
    for (uint32_t slot = 0; (lost || kept) && slot < before->living.count; slot++) {
        const unsigned char *was = sk_mind_at(before, slot);
        unsigned char *is = sk_mind_at(after, slot);
        for (size_t byte = 0; byte < before->living.mind_size; byte++) {
            if (lost && was[byte] != is[byte]) {
                lost[byte] = true;
            }
            is[byte] = kept && kept[byte] ? was[byte] : is[byte];
        }
    }
}

static sk_status repack(const sk_variation *variation, sk_simulation **live, sk_error *error)
{
    sk_simulation *copy = NULL;
    if (sk_simulation_copy(*live, &copy, error) != SK_OK) {
        return error->status;
    }
    for (uint32_t d = 0; d < copy->sim.count; d++) {
        for (uint32_t s = 0; s < copy->config->plan.model.species_count; s++) {
            compare_minds(variation, &(*live)->sim.demes[d].island.populations[s],
                          &copy->sim.demes[d].island.populations[s]);
        }
    }
    sk_simulation_free(*live);
    *live = copy;
    return SK_OK;
}

static sk_status go_on(const sk_variation *variation, sk_simulation **live, sk_error *error)
{
    sk_status status = variation->repacks ? repack(variation, live, error) : SK_OK;
    int64_t ticks = sk_min(STRETCH, variation->ticks - (*live)->sim.tick);
    (*live)->sim.always_shares = true;
    status = status == SK_OK ? sk_simulation_step(*live, ticks, 0, error) : status;
    for (uint32_t d = 0; status == SK_OK && d < (*live)->sim.count; d++) {
        status = sk_island_verify(&(*live)->sim.demes[d].island, error);
    }
    return status == SK_OK ? SK_OK
                           : sk_error_prefix(error, "at tick %lld: ", (long long)(*live)->sim.tick);
}

static sk_status sum_up(sk_simulation *live, sk_outcome *outcome, sk_error *error)
{
    sk_table *table = NULL;
    outcome->population = sk_simulation_population(live);
    for (uint32_t d = 0; d < live->sim.count; d++) {
        outcome->is_tiled |= sk_island_is_tiled(&live->sim.demes[d].island);
    }
    sk_status status = sk_simulation_statistics(live, &table, error);
    for (size_t i = 0; status == SK_OK && i < table->count; i++) {
        const sk_array *array = &table->arrays[i];
        outcome->statistics = sk_hash(array->values, sk_array_bytes(array), outcome->statistics);
    }
    sk_table_free(table);
    return status == SK_OK ? sk_simulation_digest(live, outcome->digest, error) : status;
}

sk_status sk_variation_run(const sk_variation *variation, sk_outcome *outcome, sk_error *error)
{
    *outcome = (sk_outcome){0};
    sk_simulation_options options = {.text = variation->config,
                                     .settings = &variation->setting,
                                     .setting_count = variation->setting != NULL};
    sk_simulation *live = NULL;
    sk_status status = sk_simulation_create(&options, NULL, &live, error);
    if (status == SK_OK) {
        status = sk_simulation_set_threads(live, variation->threads, NULL, error);
    }
    while (status == SK_OK && live->sim.tick < variation->ticks) {
        status = go_on(variation, &live, error);
    }
    status = status == SK_OK ? sum_up(live, outcome, error) : status;
    sk_simulation_free(live);
    return status;
}
