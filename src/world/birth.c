#include "world/birth.h"

#include <string.h>

#include "base/maths.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/genome_log.h"
#include "world/meiosis.h"
#include "world/moves.h"
#include "world/viability.h"
#include "world/worker.h"

/* `at` has room for SK_MOST_CROSSOVERS + 1. Returns how many it got. */
static int32_t find_breakpoints(const sk_genome *genome, const uint64_t *genes, unsigned side,
                                int64_t *at)
{
    sk_crossovers crossovers;
    sk_crossovers_of(genome, genes, side, &crossovers);
    at[0] = 0;
    for (uint32_t i = 0; i < crossovers.count; i++) {
        at[crossovers.first + i] = crossovers.at[i];
    }
    return (int32_t)(crossovers.first + crossovers.count);
}

static void log_with_breakpoints(const sk_population *population, const sk_descent *descent,
                                 const uint64_t *genes)
{
    const sk_genome *genome = &population->species->genome;
    int64_t at[2 * (SK_MOST_CROSSOVERS + 1)];
    sk_breakpoints breakpoints = {{0, 0}, at};
    if (genome->chromosome_count > 0 && descent->father != SK_NOBODY) {
        breakpoints.counts[0] = find_breakpoints(genome, genes, 0, at);
        breakpoints.counts[1] = find_breakpoints(genome, genes, 1, at + breakpoints.counts[0]);
    }
    sk_birth_log_add(&population->island->log, descent, &breakpoints);
}

void sk_log_descent(const sk_population *population, const sk_life *life, const uint64_t *genes,
                    sk_origin origin)
{
    sk_island *island = population->island;
    if (!island->logs_descent) {
        return;
    }
    sk_descent descent = {life->id,
                          life->mother,
                          life->father,
                          (uint32_t)island->tick,
                          (uint8_t)population->species->index,
                          origin};
    if (island->logs_breakpoints) {
        log_with_breakpoints(population, &descent, genes);
    } else {
        sk_birth_log_add(&island->log, &descent, NULL);
    }
}

/* Half of all gametes change haplotype as a chromosome starts. */
double sk_breakpoints_a_birth(const sk_species *species)
{
    double count = 0;
    for (uint32_t c = 0; c < species->genome.chromosome_count; c++) {
        count += 2 * (species->genome.chromosomes[c].morgans + 0.5);
    }
    return species->reproduction == SK_SEXUAL ? count : 0;
}

void sk_log_rewrite(sk_population *population, uint32_t slot, int64_t donor)
{
    sk_life life = {population->living.lives[slot].id, donor, SK_NOBODY};
    sk_log_descent(population, &life, NULL, SK_REWRITTEN);
    if (sk_logs_genomes(population->island)) {
        sk_log_genome(population, sk_creature_at(population, slot), donor);
    }
}

/* Gives a made creature its id and its place. */
static void enter(sk_population *population, uint32_t slot, uint32_t cell, sk_origin origin)
{
    sk_island *island = population->island;
    sk_life *life = &population->living.lives[slot];
    life->id = island->serial * island->model->island_count + island->index;
    island->serial += island->serial_step;
    life->birth_island = island->index;
    life->embryo = SK_NO_SLOT;
    sk_population_place(population, slot, cell);
    sk_log_descent(population, life, sk_creature_at(population, slot).genes, origin);
    if (sk_logs_genomes(island)) {
        sk_log_genome(population, sk_creature_at(population, slot), life->mother);
    }
}

uint32_t sk_found(sk_population *population, uint32_t cell, const void *genome, sk_random *random)
{
    uint32_t slot = sk_population_extend(population);
    sk_creature_found(population, sk_creature_at(population, slot), genome, random);
    enter(population, slot, cell, SK_INTRODUCED);
    population->tallies.introduced++;
    return slot;
}

static void make_child(sk_population *population, sk_creature child, uint32_t mother,
                       uint32_t father)
{
    sk_creature parents[2] = {sk_creature_at(population, mother),
                              sk_creature_at(population, father == SK_NO_SLOT ? mother : father)};
    sk_creature_inherit(population, child, &parents[0], father == SK_NO_SLOT ? NULL : &parents[1],
                        sk_creature_stream(population));
}

/* The slot for the next child, which must have room. Only a thread's copy can run out of them. */
static uint32_t next_slot(sk_population *population)
{
    if (population->living.count == population->limit) {
        sk_worker_claim_slots(population);
    }
    return population->living.count;
}

static bool is_viable(sk_population *population, uint32_t slot)
{
    double viability = sk_viability(population, sk_creature_at(population, slot));
    return sk_random_chance(sk_creature_stream(population), viability);
}

/* Brings the child in that slot into the world. */
static uint32_t give_birth(sk_population *population, uint32_t mother, uint32_t cell,
                           int32_t energy)
{
    sk_pool *living = &population->living;
    uint32_t slot = living->count++;
    sk_body *parent = &living->bodies[mother];
    living->bodies[slot].energy =
        sk_first_energy(population->species, sk_traits_at(population, slot),
                        (int32_t)sk_min(energy, parent->energy));
    parent->energy -= living->bodies[slot].energy;
    living->lives[slot].parent_age = parent->age;
    enter(population, slot, cell, SK_BORN);
    population->births_left--;
    if (population->island->born) {
        sk_ref ref = sk_ref_of(population->species->index, slot);
        sk_buffer_add(population->island->born, &ref, sizeof ref);
    }
    population->tallies.births++;
    population->tallies.births_to_immigrants +=
        living->lives[mother].birth_island != population->island->index;
    if (population->species->selects && !is_viable(population, slot)) {
        sk_kill(population, slot, SK_INVIABILITY);
    } else if (living->bodies[slot].energy <= 0 &&
               sk_species_can(population->species, SK_CAN_STARVE)) {
        sk_kill(population, slot, SK_STARVATION);
    }
    return slot;
}

uint32_t sk_bear(sk_population *population, uint32_t mother, uint32_t father, uint32_t cell,
                 int32_t energy)
{
    if (!sk_has_room(population)) {
        return SK_NO_SLOT;
    }
    make_child(population, sk_creature_at(population, next_slot(population)), mother, father);
    return give_birth(population, mother, cell, energy);
}

void sk_conceive(sk_population *population, uint32_t mother, uint32_t father, uint32_t gestation)
{
    if (population->island->barren || sk_embryo_count(population, mother) == SK_LARGEST_LITTER ||
        sk_is_sterile_couple(population, mother, father)) {
        return;
    }
    uint32_t slot = sk_embryo_add(population, mother);
    make_child(population, sk_pool_at(&population->unborn, slot), mother, father);
    int64_t due = (int64_t)sk_body_at(population, mother)->age + gestation;
    population->living.lives[mother].due = (uint32_t)sk_min(due, SK_NEVER);
}

uint32_t sk_deliver(sk_population *population, uint32_t mother, uint32_t cell, int32_t energy)
{
    sk_pool *living = &population->living;
    if (!sk_has_room(population)) {
        return SK_NO_SLOT;
    }
    sk_pool_copy(living, next_slot(population), &population->unborn, living->lives[mother].embryo,
                 1);
    sk_embryo_drop(population, mother);
    return give_birth(population, mother, cell, energy);
}

/* She keeps at least one unit, since nothing checks on her again before the tick ends. */
static int32_t birth_share(const sk_population *population, uint32_t mother, double share)
{
    int32_t energy = sk_body_at(population, mother)->energy;
    return (int32_t)sk_max(0, sk_min((int64_t)(energy * share), energy - 1));
}

static uint32_t cradle(sk_population *population, uint32_t mother)
{
    return sk_free_neighbour(&population->island->grid, sk_body_at(population, mother)->cell,
                             sk_creature_stream(population));
}

void sk_deliver_litter(sk_population *population, uint32_t mother, double share)
{
    while (sk_body_at(population, mother)->flags & SK_PREGNANT) {
        uint32_t cell = cradle(population, mother);
        if (cell == SK_NO_CELL ||
            sk_deliver(population, mother, cell, birth_share(population, mother, share)) ==
                SK_NO_SLOT) {
            return;
        }
    }
}

bool sk_bear_litter(sk_population *population, uint32_t mother, uint32_t father, uint32_t size,
                    double share)
{
    if (sk_is_sterile_couple(population, mother, father)) {
        return false;
    }
    for (uint32_t i = 0; i < size; i++) {
        uint32_t cell = cradle(population, mother);
        if (cell == SK_NO_CELL || sk_bear(population, mother, father, cell,
                                          birth_share(population, mother, share)) == SK_NO_SLOT) {
            return i > 0;
        }
    }
    return true;
}
