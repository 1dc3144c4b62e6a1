#include "world/creature.h"

#include <math.h>
#include <string.h>

#include "world/energy.h"
#include "world/genes.h"
#include "world/group_draw.h"
#include "world/inheritance.h"
#include "world/taxa.h"

static void start(const sk_species *species, sk_creature child, sk_random *random)
{
    *child.body = SK_NEW_BODY;
    if (sk_species_can(species, SK_CAN_STAND)) {
        uint64_t bits = sk_random_bits(random);
        child.body->heading = bits % SK_DIRECTIONS;
        if (species->sexes && species->reproduction == SK_SEXUAL) {
            child.body->sex = bits >> 63 ? SK_MALE : SK_FEMALE;
        }
    }
}

/* A taxon may have its own mean in place of the species'. */
static float found_trait(const sk_species *species, sk_creature child, uint32_t t,
                         sk_random *random)
{
    sk_trait own = species->traits[t];
    const float *means = species->mainland.trait_means;
    if (means) {
        own.initial = means[(size_t)child.traits[species->trait_count] * species->trait_count + t];
    }
    if (own.loci == 0) {
        return sk_trait_found(&own, random);
    }
    sk_genes_found_trait(&species->genome, t, child.genes, own.initial, own.variation, random);
    return sk_genes_express(species, t, child.genes, random);
}

/* All but the markers. */
static void found_genes(const sk_species *species, sk_creature child, const void *genome,
                        sk_random *random)
{
    sk_genes_found_bits(&species->genome, child.genes, random);
    for (uint32_t t = 0; t < species->trait_count; t++) {
        child.traits[t] = species->traits[t].type ? found_trait(species, child, t, random) : 0;
    }
    if (genome) {
        memcpy(child.mind, genome, species->mind_size);
    } else if (species->mind_size > 0) {
        memset(child.mind, 0, species->mind_size);
        species->kind->found(species, child, random);
    }
}

static void redraw_genes(const sk_population *population, sk_creature child, sk_random *random)
{
    const sk_species *species = population->species;
    const sk_group *group = sk_group_draw(&population->island->populations[species->index], random);
    if (!group || group->specimen_count == 0) {
        found_genes(species, child, group ? group->genome : NULL, random);
        return;
    }
    const sk_specimen *specimen = &group->specimens[sk_random_below(random, group->specimen_count)];
    found_genes(species, child, specimen->genome, random);
    for (uint32_t t = 0; t < species->trait_count; t++) {
        child.traits[t] = isnan(specimen->traits[t]) ? child.traits[t] : specimen->traits[t];
    }
    sk_genes_adopt(species, child.genes, specimen, false);
}

static void finish(const sk_species *species, sk_creature child, sk_random *random)
{
    if (sk_species_can(species, SK_CAN_AGE)) {
        double spread = species->lifespan_spread;
        double luck = spread > 0 ? sk_random_between(random, 1 - spread, 1 + spread) : 1;
        child.body->lifespan = (uint32_t)(child.traits[SK_LIFESPAN] * luck + 0.5);
    }
    if (species->kind->develop) {
        species->kind->develop(species, child, random);
    }
    sk_creature_settle(species, child);
}

void sk_creature_found(const sk_population *population, sk_creature child, const void *genome,
                       sk_random *random)
{
    const sk_species *species = population->species;
    start(species, child, random);
    *child.life = sk_new_life(SK_NOBODY, SK_NOBODY, 0);
    sk_genes_found_markers(&species->genome, child.genes, random);
    memset(child.ancestry, 0, population->living.label_count * sizeof *child.ancestry);
    child.ancestry[0] = 1;
    if (sk_has_taxa(species)) {
        const uint32_t *given = population->taxa.founding;
        child.traits[species->trait_count] =
            (float)(given ? *given : sk_mainland_draw(&species->mainland, random));
    }
    found_genes(species, child, genome, random);
    child.body->energy = sk_first_energy(species, child.traits, species->energy.initial);
    finish(species, child, random);
}

void sk_creature_inherit(const sk_population *population, sk_creature child,
                         const sk_creature *mother, const sk_creature *father, sk_random *random)
{
    const sk_species *species = population->species;
    start(species, child, random);
    *child.life = sk_new_life(mother->life->id, father ? father->life->id : SK_NOBODY,
                              mother->life->generation + 1);
    sk_inherit_one(population, child, mother, father, random);
    if (!species->heredity) {
        redraw_genes(population, child, random);
    } else if (species->mind_size > 0) {
        memset(child.mind, 0, species->mind_size);
        species->kind->inherit(species, child, mother, father, random);
    }
    finish(species, child, random);
}

void sk_creature_settle(const sk_species *species, sk_creature creature)
{
    double upkeep = species->kind->settle ? species->kind->settle(species, creature) : 0;
    if (!sk_species_can(species, SK_CAN_STARVE)) {
        creature.body->upkeep = 0;
        return;
    }
    double bulk = sk_size_matters(&species->size) ? sk_size_upkeep(species, creature.traits) : 1;
    upkeep +=
        bulk * species->energy.upkeep + (species->learning.enabled ? species->learning.cost : 0);
    for (uint32_t t = 0; t < species->trait_count; t++) {
        upkeep += species->traits[t].cost * fabsf(creature.traits[t]);
    }
    creature.body->upkeep = sk_cost(upkeep);
}

void sk_creature_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    if (species->kind->forget) {
        creature.body->meal = creature.body->wound = 0; /* or its next tick would learn from them */
        species->kind->forget(species, creature, random);
        sk_creature_settle(species, creature);
    }
}
