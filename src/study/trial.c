/* For one repeat, every source meets the same ground and plants, and sends the same creatures to
 * every habitat. Differences between trials are then paired. */
#include "study/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/threads.h"
#include "run/stop.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/terrain.h"
#include "world/visit.h"

struct sk_garden {
    const sk_trial *trial; /* while it is being made */
    int32_t duration;
    uint64_t seed;
    sk_sim sim;
    sk_island *island;
    sk_population *tried;
    sk_arena arena;
};

const char *sk_habitat_name(const sk_model *model, int32_t habitat)
{
    return habitat == SK_NO_HABITAT ? "world" : model->habitats[habitat].name;
}

static sk_status adopt_species(sk_garden *self, uint32_t index, bool learns, sk_error *error)
{
    const sk_species *original = self->trial->host->island.populations[index].species;
    sk_species *species = sk_arena_keep(&self->arena, sk_copy(original, sizeof *original));
    size_t size = species->kind->settings_size;
    species->settings = sk_arena_keep(&self->arena, sk_alloc_aligned(1, size + 1));
    if (size > 0) {
        memcpy(species->settings, original->settings, size);
    }
    species->learning.enabled &= learns;
    self->island->populations[index].species = species;
    return sk_species_configure(species, self->island->model, error);
}

/* The host's ground is taken as it lies, since a branch has its parent's whatever its config says.
 */
static void lay_ground(sk_garden *self)
{
    sk_map map = sk_grid_map(&self->trial->host->island.grid);
    sk_island_found(self->island, self->trial->own_terrain ? NULL : &map);
    sk_map_free(&map);
}

/* The run's own seed is part of the key, so that replicate runs do not share their luck here. */
static sk_status lay_out(sk_garden *self, sk_error *error)
{
    const sk_trial *trial = self->trial;
    const sk_island *host = &trial->host->island;
    const uint64_t key[] = {trial->options->seed, host->model->seed, trial->repeat};
    self->seed = sk_hash(key, sizeof key, 0);
    sk_sim_init(&self->sim, trial->host->plan, 1);
    sk_deme *deme = sk_sim_add(&self->sim, host->index);
    deme->next_event = SK_NO_MORE;
    self->sim.closed = true;
    sk_island *island = self->island = &deme->island;
    island->habitat = host->habitat;
    island->world = host->world;
    island->tick = self->sim.tick = host->tick;
    island->barren = true;
    sk_island_key_streams(island, self->seed);
    self->tried = &island->populations[trial->source->species->index];
    for (uint32_t s = 0; s < host->model->species_count; s++) {
        bool learns =
            &island->populations[s] != self->tried || trial->options->learned != SK_LEARNED_OFF;
        if (adopt_species(self, s, learns, error) != SK_OK) {
            return error->status;
        }
    }
    lay_ground(self);
    return SK_OK;
}

/* Forgetting would leave its passing state, so the mind is grown again from the genome. */
static void regrow(const sk_species *species, sk_creature creature, sk_random *random)
{
    sk_buffer genome = {0};
    sk_codec codec;
    sk_error error;
    sk_codec_pack(&codec, &genome);
    sk_mind_visit(species, creature.mind, SK_GENOME, &codec);
    memset(creature.mind, 0, species->mind_size);
    sk_codec_unpack(&codec, genome.data, genome.size, &error);
    sk_mind_visit(species, creature.mind, SK_GENOME, &codec);
    if (codec.failed) {
        sk_fatal("a genome of %s does not read back: %s", species->name, error.message);
    }
    sk_buffer_free(&genome);
    creature.body->colour = 0;
    if (species->kind->develop) {
        species->kind->develop(species, creature, random);
    }
}

static void transplant(sk_population *to, const sk_population *from, uint32_t original,
                       uint32_t cell, bool naive)
{
    const sk_species *species = to->species;
    sk_island *island = to->island;
    uint32_t slot = sk_population_extend(to);
    sk_pool_copy(&to->living, slot, &from->living, original, 1);
    sk_creature creature = sk_creature_at(to, slot);
    const sk_body was = *creature.body;
    *creature.body =
        (sk_body){.energy = sk_first_energy(species, creature.traits, species->energy.initial),
                  .lifespan = was.lifespan,
                  .heading = was.heading,
                  .sex = was.sex,
                  .colour = was.colour};
    /* A new id, since one creature may be here twice; and beyond any that a mind may remember. */
    creature.life->id = (INT64_C(1) << 52) + island->serial++;
    creature.life->embryo = SK_NO_SLOT;
    creature.life->due = SK_NEVER;
    if (naive && species->mind_size > 0) {
        regrow(species, creature, sk_creature_stream(to));
    }
    sk_creature_settle(species, creature);
    sk_population_place(to, slot, cell);
    if (species->kind->arrive) {
        species->kind->arrive(to, slot);
    }
}

/* Nobody is drawn twice until all have been drawn once. */
static void stock(sk_garden *self, const sk_population *from, uint32_t count)
{
    const sk_assay_options *options = self->trial->options;
    sk_population *to = &self->island->populations[from->species->index];
    bool tried = to == self->tried;
    uint32_t *slots = sk_arena_alloc(&self->arena, from->living.count, sizeof *slots);
    uint32_t choices = 0;
    for (uint32_t slot = 0; slot < from->living.count; slot++) {
        if (!tried || !options->natives ||
            from->living.lives[slot].birth_island == from->island->index) {
            slots[choices++] = slot;
        }
    }
    sk_random random =
        sk_random_keyed(self->seed, from->island->index, to->species->index, "assay");
    sk_random_shuffle(&random, slots, choices);
    uint32_t room = 0;
    uint32_t *cells = sk_island_free_cells(self->island, &room);
    for (uint32_t i = 0; i < count && choices > 0 && room > 0; i++) {
        uint32_t cell =
            sk_island_draw_cell(cells, &room, &self->island->streams[SK_STREAM_FOUNDING]);
        transplant(to, from, slots[i % choices], cell,
                   tried && options->learned != SK_LEARNED_KEEP);
    }
}

static uint32_t usual_count(const sk_garden *self, const sk_species *species)
{
    return (uint32_t)sk_max(1, (int64_t)(species->founder_density * self->island->grid.land_count));
}

static void populate(sk_garden *self)
{
    const sk_trial *trial = self->trial;
    const sk_species *species = self->tried->species;
    const sk_island *island = self->island;
    uint32_t sample = (uint32_t)trial->options->sample;
    stock(self, trial->source, sample > 0 ? sample : usual_count(self, species));
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *prey = &trial->host->island.populations[s];
        if (s != species->index && sk_eats_species(species, s) &&
            sk_species_can(prey->species, SK_CAN_STAND)) {
            stock(self, prey, usual_count(self, prey->species));
        }
    }
}

/* With no young to spend it on, good foragers would all fill up and look alike. */
static int64_t take_surplus(sk_population *population)
{
    const sk_species *species = population->species;
    const sk_energy *energy = &species->energy;
    int32_t usual = energy->initial + (energy->capacity - energy->initial) / 2;
    int64_t taken = 0;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        sk_body *body = sk_body_at(population, slot);
        const float *traits = sk_traits_at(population, slot);
        int32_t most = sk_size_matters(&species->size)
                           ? sk_size_reserves(species, traits[species->size.trait], usual)
                           : usual;
        if (body->energy > most) {
            taken += body->energy - most;
            body->energy = most;
        }
    }
    return taken;
}

static int64_t total_energy(const sk_population *population)
{
    int64_t total = 0;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        total += sk_body_at(population, slot)->energy;
    }
    return total;
}

static void score(const sk_population *tried, sk_outcome *outcome)
{
    outcome->survivors = tried->living.count;
    outcome->energy_gained += total_energy(tried);
    for (int age_class = 0; age_class < SK_AGE_CLASSES; age_class++) {
        outcome->meals += tried->tallies.meals_by_age[age_class];
        outcome->poison_meals += tried->tallies.poison_meals_by_age[age_class];
    }
}

sk_status sk_garden_make(const sk_trial *trial, sk_garden **garden, sk_error *error)
{
    sk_garden *self = *garden = sk_alloc(1, sizeof *self);
    *self = (sk_garden){trial, trial->options->duration};
    sk_status status = lay_out(self, error);
    if (status == SK_OK) {
        populate(self);
    }
    self->trial = NULL;
    return status;
}

void sk_garden_free(sk_garden *garden)
{
    sk_sim_free(&garden->sim);
    sk_arena_free(&garden->arena);
    free(garden);
}

static void live(sk_garden *self, sk_outcome *outcome)
{
    sk_population *tried = self->tried;
    *outcome =
        (sk_outcome){.creatures = tried->living.count, .energy_gained = -total_energy(tried)};
    for (int32_t t = 0; t < self->duration && tried->living.count > 0 && !sk_stop_requested();
         t++) {
        sk_sim_step(&self->sim, self->sim.tick + 1, NULL);
        outcome->energy_gained += take_surplus(tried);
    }
    score(tried, outcome);
}

typedef struct {
    sk_garden *const *gardens;
    sk_outcome *outcomes;
} wave;

static void live_item(void *context, uint32_t item, sk_thread *thread)
{
    (void)thread;
    const wave *trials = context;
    live(trials->gardens[item], &trials->outcomes[item]);
}

/* A lone trial has the threads for its tiles. */
sk_status sk_gardens_live(sk_garden *const *gardens, size_t count, int threads,
                          sk_outcome *outcomes, sk_error *error)
{
    gardens[0]->sim.threads = count == 1 ? (uint32_t)threads : 1;
    sk_job job = {live_item, &(wave){gardens, outcomes}, (uint32_t)count, 1};
    sk_threads_run((uint32_t)sk_min(threads, (int64_t)count), &job, NULL);
    return sk_stop_requested() ? sk_fail(error, SK_FAILED, "the assay was stopped by a signal")
                               : SK_OK;
}
