#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

void sk_sim_init(sk_sim *sim, const sk_plan *plan, uint32_t count)
{
    *sim = (sk_sim){plan, sk_alloc(count, sizeof *sim->demes)};
}

sk_deme *sk_sim_add(sk_sim *sim, uint32_t island)
{
    sk_deme *deme = &sim->demes[sim->count];
    sk_deme_init(deme, sim->plan, island);
    sim->count++;
    return deme;
}

void sk_sim_init_whole(sk_sim *sim, const sk_plan *plan)
{
    sk_sim_init(sim, plan, plan->model.island_count);
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        sk_sim_add(sim, i);
    }
}

void sk_sim_free(sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        sk_deme_free(&sim->demes[d]);
    }
    free(sim->demes);
    for (uint32_t i = 0; i < sim->room_count; i++) {
        sk_buffer_free(&sim->rooms[i].migrants);
    }
    free(sim->rooms);
    sk_buffer_free(&sim->sizes);
    *sim = (sk_sim){0};
}

static int by_island(const void *island, const void *deme)
{
    uint32_t wanted = *(const uint32_t *)island;
    uint32_t index = ((const sk_deme *)deme)->island.index;
    return (wanted > index) - (wanted < index);
}

sk_deme *sk_sim_deme(const sk_sim *sim, uint32_t island)
{
    if (sim->count == sim->plan->model.island_count) {
        return &sim->demes[island];
    }
    return bsearch(&island, sim->demes, sim->count, sizeof *sim->demes, by_island);
}

void sk_sim_log_descent(const sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        sim->demes[d].island.logs_descent = true;
        sim->demes[d].island.logs_breakpoints = sim->plan->logs_breakpoints;
    }
}

/* The clock is read only around landings, departures and samples, which few ticks have. */
void sk_sim_end_tick(const sk_sim *sim, sk_deme *deme, sk_timing *timing)
{
    sk_island *island = &deme->island;
    if (sk_harbour_is_due(&deme->harbour, island->tick)) {
        sk_timing_book(timing, SK_PHASE_ISLANDS);
        sk_harbour_land(&deme->harbour, sim->plan, island);
        sk_timing_book(timing, SK_PHASE_MIGRATION);
    }
    sk_deme_note_survivors(deme);
    if (!sim->closed && !sim->unsampled && sim->plan->sample_every > 0 &&
        island->tick % sim->plan->sample_every == 0) {
        sk_timing_book(timing, SK_PHASE_ISLANDS);
        sk_deme_sample(deme);
        sk_timing_book(timing, SK_PHASE_STATISTICS);
    }
}

void sk_sim_found(sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        sk_deme_found(&sim->demes[d]);
        sk_sim_end_tick(sim, &sim->demes[d], NULL);
    }
    sim->tick = 0;
}

void sk_sim_branch(sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        sk_deme_branch(&sim->demes[d]);
    }
}

void sk_sim_open_branch(sk_sim *sim)
{
    for (uint32_t d = 0; d < sim->count; d++) {
        sk_sim_end_tick(sim, &sim->demes[d], NULL);
    }
}

void sk_sim_deliver(sk_sim *sim, const char *parcels, size_t size, const sk_driver *driver)
{
    const sk_model *model = &sim->plan->model;
    for (size_t at = 0; at < size;) {
        sk_ticket ticket = {.to = UINT32_MAX};
        if (size - at >= sizeof ticket) {
            memcpy(&ticket, parcels + at, sizeof ticket);
        }
        bool is_sound = ticket.to < model->island_count && ticket.from < model->island_count &&
                        ticket.species < model->species_count &&
                        ticket.size <= size - at - sizeof ticket;
        sk_deme *deme = is_sound ? sk_sim_deme(sim, ticket.to) : NULL;
        if (deme) {
            sk_harbour_expect(&deme->harbour, &ticket, parcels + at + sizeof ticket);
        } else if (is_sound && driver && driver->forward) {
            driver->forward(driver->context, &ticket, parcels + at, sizeof ticket + ticket.size);
        } else {
            sk_fatal("a migrant's ticket is damaged");
        }
        at += sizeof ticket + ticket.size;
    }
}

int64_t sk_sim_population(const sk_sim *sim)
{
    int64_t population = 0;
    for (uint32_t d = 0; d < sim->count; d++) {
        population += sk_island_population(&sim->demes[d].island);
    }
    return population;
}

uint64_t sk_digest_add(uint64_t digest, uint64_t island_digest)
{
    return sk_hash(&island_digest, sizeof island_digest, digest);
}

static void hash_window(sk_codec *codec)
{
    sk_hasher_add(codec->context, codec->out->data, codec->out->size);
    codec->out->size = 0;
}

uint64_t sk_sim_digest(const sk_sim *sim)
{
    uint64_t digest = 0;
    sk_hasher *hasher = sk_hasher_new();
    sk_buffer window = {0};
    for (uint32_t d = 0; d < sim->count; d++) {
        sk_codec codec;
        sk_codec_pack(&codec, &window);
        codec.turn = hash_window;
        codec.context = hasher;
        sk_hasher_reset(hasher);
        sk_deme_visit(&sim->demes[d], &codec);
        hash_window(&codec);
        digest = sk_digest_add(digest, sk_hasher_value(hasher));
    }
    sk_buffer_free(&window);
    free(hasher);
    return digest;
}
