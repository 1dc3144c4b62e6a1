#include "world/creature.h"

#include <math.h>
#include <string.h>

#include "world/energy.h"
#include "world/group_draw.h"
#include "world/taxa.h"

static void start(const sk_species *species, sk_creature child, sk_random *random)
{
    *child.body = (sk_body){.cell = SK_NO_CELL, .lifespan = SK_NEVER};
    *child.life = (sk_life){.id = SK_NOBODY,
                            .mother = SK_NOBODY,
                            .father = SK_NOBODY,
                            .embryo = SK_NO_SLOT,
                            .due = SK_NEVER};
    if (sk_species_can(species, SK_CAN_STAND)) {
        uint64_t bits = sk_random_bits(random);
        child.body->heading = bits % SK_DIRECTIONS;
        if (species->sexes && species->reproduction == SK_SEXUAL) {
            child.body->sex = bits >> 63 ? SK_MALE : SK_FEMALE;
        }
    }
}

/* A taxon may have its own mean in place of the species'. */
static float found_trait(const sk_species *species, const float *traits, uint32_t t,
                         sk_random *random)
{
    const float *means = species->mainland.trait_means;
    if (!means) {
        return sk_trait_found(&species->traits[t], random);
    }
    sk_trait own = species->traits[t];
    own.initial = means[(size_t)traits[species->trait_count] * species->trait_count + t];
    return sk_trait_found(&own, random);
}

static void found_genes(const sk_species *species, sk_creature child, const void *genome,
                        sk_random *random)
{
    for (uint32_t t = 0; t < species->trait_count; t++) {
        child.traits[t] =
            species->traits[t].type ? found_trait(species, child.traits, t, random) : 0;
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
}

static void inherit_genes(const sk_species *species, sk_creature child, const sk_creature *mother,
                          const sk_creature *father, sk_random *random)
{
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        child.traits[t] = trait->type ? sk_trait_inherit(trait, mother->traits[t],
                                                         father ? &father->traits[t] : NULL,
                                                         species->mutation, random)
                                      : 0;
    }
    if (species->mind_size > 0) {
        memset(child.mind, 0, species->mind_size);
        species->kind->inherit(species, child, mother, father, random);
    }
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
    child.body->energy = species->energy.initial;
    sk_markers_found(&species->markers, child.markers, random);
    memset(child.ancestry, 0, population->living.label_count * sizeof *child.ancestry);
    child.ancestry[0] = 1;
    if (sk_has_taxa(species)) {
        const uint32_t *given = population->taxa.founding;
        child.traits[species->trait_count] =
            (float)(given ? *given : sk_mainland_draw(&species->mainland, random));
    }
    found_genes(species, child, genome, random);
    finish(species, child, random);
}

static void inherit_ancestry(float *child, const float *mother, const float *father, size_t count)
{
    for (size_t label = 0; label < count; label++) {
        child[label] = sk_ancestry_blend(mother[label], father[label]);
    }
}

void sk_creature_inherit(const sk_population *population, sk_creature child,
                         const sk_creature *mother, const sk_creature *father, sk_random *random)
{
    const sk_species *species = population->species;
    start(species, child, random);
    child.life->mother = mother->life->id;
    child.life->father = father ? father->life->id : SK_NOBODY;
    child.life->generation = mother->life->generation + 1;
    sk_markers_inherit(&species->markers, child.markers, mother->markers,
                       father ? father->markers : NULL, random);
    inherit_ancestry(child.ancestry, mother->ancestry, (father ? father : mother)->ancestry,
                     population->living.label_count);
    if (sk_has_taxa(species)) {
        child.traits[species->trait_count] = mother->traits[species->trait_count];
    }
    if (species->heredity) {
        inherit_genes(species, child, mother, father, random);
    } else {
        redraw_genes(population, child, random);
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
    upkeep += species->energy.upkeep + (species->learning.enabled ? species->learning.cost : 0);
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
