#include "world/species.h"

#include <stdio.h>
#include <string.h>

#include "world/model.h"
#include "world/selection.h"
#include "world/taxa.h"

static const sk_field ENERGY[] = {
    {SK_FIELD(sk_energy, initial, SK_INT), "200", "A founder's energy.", 1, SK_MOST_ENERGY,
     "energy", SK_LIVE},
    {SK_FIELD(sk_energy, capacity, SK_INT), "1000", "The most that a creature can hold.", 1,
     SK_MOST_ENERGY, "energy", SK_LIVE},
    {SK_FIELD(sk_energy, upkeep, SK_REAL), "1", "The cost of being alive.", 0, 10000,
     "energy per tick", SK_LIVE, SK_CAN_STARVE},
    {SK_FIELD(sk_energy, preferred_temperature, SK_REAL), "20",
     "The temperature that costs nothing.", -100, 100, "°C", SK_LIVE, SK_CAN_STARVE},
    {SK_FIELD(sk_energy, temperature_cost, SK_REAL), "0",
     "Upkeep for each degree away from the preferred temperature.", 0, 50, "energy per tick",
     SK_LIVE, SK_CAN_STARVE},
    {0}};

static const sk_field BREEDING[] = {
    {SK_FIELD(sk_breeding, energy, SK_INT), "400", "Energy that a mother needs.", 0, SK_MOST_ENERGY,
     "energy", SK_LIVE},
    {SK_FIELD(sk_breeding, maturity, SK_INT), "0", "Age that a parent needs.", 0, SK_MOST_TICKS,
     "ticks", SK_LIVE},
    {SK_FIELD(sk_breeding, share, SK_REAL), "0.5",
     "Share of the mother's energy that each child takes.", 0, 1, NULL, SK_LIVE},
    {SK_FIELD(sk_breeding, gestation, SK_INT), "0", "Time from conception to birth.", 0,
     SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_breeding, litter_min, SK_INT), "1", "The fewest young in a litter.", 1,
     SK_LARGEST_LITTER},
    {SK_FIELD(sk_breeding, litter_max, SK_INT), "1", "The most young in a litter.", 1,
     SK_LARGEST_LITTER},
    {0}};

static const sk_field LEARNING[] = {
    {SK_FIELD(sk_learning, enabled, SK_FLAG), "true", "Whether creatures learn within a life.",
     .flags = SK_LIVE},
    {SK_FIELD(sk_learning, cost, SK_REAL), "0", "Upkeep while learning is enabled.", 0, 10000,
     "energy per tick", SK_LIVE},
    {SK_FIELD(sk_learning, inherit_acquired, SK_REAL), "0",
     "How far a child's genome moves toward what its parents learned: 0 is Darwinian, 1 is "
     "Lamarckian.",
     0, 1, NULL, SK_LIVE},
    {0}};

static const char *const REPRODUCTIONS[] = {"clonal", "sexual", NULL};

const sk_field sk_species_fields[] = {
    {"kind", SK_TEXT, offsetof(sk_species, kind_name), NULL, "The kind of mind.",
     .flags = SK_SHAPE},
    {SK_FIELD(sk_species, founders, SK_JSON), "{}", "A group of founders, or a list of groups.",
     .flags = SK_FOUNDING},
    {SK_FIELD(sk_species, reproduction, SK_CHOICE), "\"clonal\"",
     "Whether a child has one parent or two.", .choices = REPRODUCTIONS},
    {SK_FIELD(sk_species, sexes, SK_FLAG), "false",
     "Whether a sexual species has females and males. Otherwise any two can mate.",
     .flags = SK_SHAPE, .needs = SK_CAN_MATE | SK_CAN_STAND},
    {SK_FIELD(sk_species, eats, SK_JSON), NULL,
     "Names of the plants and species that it feeds on. By default every plant.",
     .needs = SK_CAN_EAT},
    {SK_FIELD(sk_species, feeding, SK_GROUP), NULL, "How a trait decides which plants it can eat.",
     .needs = SK_CAN_EAT, .fields = sk_feeding_fields},
    {SK_FIELD(sk_species, size, SK_GROUP), NULL,
     "How a trait scales upkeep and reserves, and decides who can eat whom.", .needs = SK_CAN_STAND,
     .fields = sk_size_fields},
    {SK_FIELD(sk_species, mutation, SK_REAL), "1",
     "Scales all mutation but the markers'. At 0 only standing variation is left.", 0, 1000, NULL,
     SK_LIVE},
    {SK_FIELD(sk_species, heredity, SK_FLAG), "true",
     "False is a control: each child gets a fresh founder's genome and traits, from a group drawn "
     "by its size on the island.",
     .flags = SK_LIVE},
    {SK_FIELD(sk_species, lifespan_spread, SK_REAL), "0",
     "A life is drawn evenly from this share below to this share above the lifespan trait.", 0, 1,
     NULL, SK_LIVE, SK_CAN_AGE},
    {SK_FIELD(sk_species, spoor, SK_FLAG), NULL,
     "Whether it leaves a trail that others can sense. By default, if it eats creatures.",
     .flags = SK_LIVE, .needs = SK_CAN_STAND},
    {SK_FIELD(sk_species, wary, SK_FLAG), "false",
     "Whether it can tell every species that attacks it, and not only those that eat it.",
     .needs = SK_CAN_STAND},
    {SK_FIELD(sk_species, energy, SK_GROUP), NULL, "The body's energy.", .needs = SK_CAN_STAND,
     .fields = ENERGY},
    {SK_FIELD(sk_species, breeding, SK_GROUP), NULL, "When and how young are born.",
     .needs = SK_CAN_BREED, .fields = BREEDING},
    {SK_FIELD(sk_species, mating, SK_GROUP), NULL, "Mate choice in a sexual species.",
     .needs = SK_CAN_MATE, .fields = sk_mating_fields},
    {"traits", SK_JSON, offsetof(sk_species, trait_settings), "{}", "Heritable traits by name.",
     .fields = sk_trait_fields},
    {"own_traits", SK_JSON, offsetof(sk_species, own_trait_settings), "{}",
     "Further traits, under names of your choosing. They may be negative. By default one starts at "
     "0, and its `min` and `max` are four times the greatest of 1, `variation` and the size of "
     "`initial`, either side of 0.",
     .flags = SK_SHAPE, .fields = sk_trait_fields},
    {"mainland", SK_JSON, offsetof(sk_species, mainland_settings), NULL,
     "A pool of taxa that sends immigrants. By default there is none."},
    {SK_FIELD(sk_species, learning, SK_GROUP), NULL, "Learning within a life.",
     .needs = SK_CAN_LEARN, .fields = LEARNING},
    {SK_FIELD(sk_species, markers, SK_GROUP), NULL,
     "Neutral diploid markers with two alleles, which start at 0.5. They lie evenly along the "
     "chromosomes, or else are unlinked.",
     .fields = sk_marker_fields},
    {SK_FIELD(sk_species, chromosomes, SK_JSON), "[]",
     "The genetic map. With no chromosomes, all loci are unlinked.", .flags = SK_SHAPE,
     .fields = sk_chromosome_fields},
    {SK_FIELD(sk_species, loci, SK_JSON), "{}",
     "Selected loci by name. Their fitnesses multiply, and decide who survives birth; or, for an "
     "unplaced kind, who is a parent.",
     .flags = SK_SHAPE, .fields = sk_locus_fields},
    {"incompatibilities", SK_JSON, offsetof(sk_species, incompatibilities.settings), NULL,
     "Pairs of alleles that are harmful together, and so in hybrids. By default there are none."},
    {0}};

static sk_status check_body(const sk_species *species, sk_error *error)
{
    bool sexual = species->reproduction == SK_SEXUAL;
    if (!sk_species_can(species, sexual ? SK_CAN_MATE : SK_CAN_CLONE)) {
        return sk_fail(error, SK_BAD_INPUT, "reproduction: the %s kind cannot be %s",
                       species->kind->name, REPRODUCTIONS[species->reproduction]);
    }
    if (species->breeding.litter_min > species->breeding.litter_max) {
        return sk_fail(error, SK_BAD_INPUT, "breeding.litter_min: %d is above litter_max, %d",
                       species->breeding.litter_min, species->breeding.litter_max);
    }
    if (species->energy.initial > species->energy.capacity) {
        return sk_fail(error, SK_BAD_INPUT, "energy.initial: %d is above energy.capacity, %d",
                       species->energy.initial, species->energy.capacity);
    }
    if (species->breeding.energy > species->energy.capacity) {
        return sk_fail(error, SK_BAD_INPUT,
                       "breeding.energy: %d is above energy.capacity, %d, so none could breed; if "
                       "none should, raise breeding.maturity instead",
                       species->breeding.energy, species->energy.capacity);
    }
    return SK_OK;
}

static sk_status check_noise(const sk_species *species, sk_error *error)
{
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        if (trait->noise > 0 && trait->loci == 0) {
            return sk_fail(error, SK_BAD_INPUT,
                           "%s.%s.noise: the trait needs \"loci\", or its noise would be inherited",
                           sk_trait_group(species, t), trait->type->name);
        }
    }
    return SK_OK;
}

static const char *fault_of_statistic(const sk_species *species, const sk_statistic *statistic)
{
    const char *name = statistic->name;
    size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (name[plain] || plain + 1 == sizeof statistic->name) {
        return "must be named by at most 62 letters, digits and _";
    }
    for (const sk_statistic *earlier = species->statistics; earlier < statistic; earlier++) {
        if (strcmp(earlier->name, name) == 0) {
            return "is declared twice";
        }
    }
    return statistic->help ? NULL : "needs `help`";
}

static sk_status check_foreign(const sk_species *species, sk_error *error)
{
    const sk_kind *kind = species->kind;
    if (species->mind_size > 0 && !(kind->found && kind->inherit && kind->visit)) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "kind: %s has a mind, so its plugin must give it `found`, `inherit` and `visit`",
            kind->name);
    }
    for (uint32_t i = 0; i < species->statistic_count; i++) {
        const char *fault = fault_of_statistic(species, &species->statistics[i]);
        if (fault) {
            return sk_fail(error, SK_BAD_INPUT, "kind: the plugin's statistic \"%s\" %s",
                           species->statistics[i].name, fault);
        }
    }
    return SK_OK;
}

sk_status sk_species_configure(sk_species *species, const sk_model *model, sk_error *error)
{
    if (check_body(species, error) != SK_OK || check_noise(species, error) != SK_OK ||
        sk_mating_configure(species, error) != SK_OK ||
        sk_feeding_configure(species, error) != SK_OK ||
        sk_size_configure(species, error) != SK_OK) {
        return error->status;
    }
    species->statistic_count = 0;
    species->founder_density = 0.125;
    species->most_young =
        sk_species_can(species, SK_CAN_BREED) ? (uint32_t)species->breeding.litter_max : 1;
    species->conceives = species->breeding.gestation > 0;
    sk_status status = species->kind->configure(species, model, error);
    return status == SK_OK && species->is_foreign ? check_foreign(species, error) : status;
}

uint32_t sk_species_declare(sk_species *species, sk_statistic_type type, const char *name,
                            const char *unit, const char *help)
{
    if (species->statistic_count == SK_MOST_STATISTICS) {
        sk_fatal("the %s kind declares more than %d statistics", species->kind->name,
                 SK_MOST_STATISTICS);
    }
    sk_statistic *statistic = &species->statistics[species->statistic_count];
    *statistic = (sk_statistic){.help = help, .unit = unit ? unit : "1", .type = type};
    snprintf(statistic->name, sizeof statistic->name, "%s_%s", species->kind->name, name);
    return species->statistic_count++;
}

int32_t sk_find_trait(const sk_species *species, const char *name)
{
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (species->traits[t].type && strcmp(species->traits[t].type->name, name) == 0) {
            return (int32_t)t;
        }
    }
    return -1;
}

sk_status sk_resolve_trait(const sk_species *species, const char *name, const char *key,
                           int32_t *trait, sk_error *error)
{
    *trait = name ? sk_find_trait(species, name) : -1;
    if (*trait >= 0) {
        return SK_OK;
    }
    const char *names[SK_MOST_TRAITS];
    size_t count = 0;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (species->traits[t].type) {
            names[count++] = species->traits[t].type->name;
        }
    }
    if (name) {
        sk_error_set(error, SK_BAD_INPUT, "%s: unknown trait \"%.100s\"", key, name);
    } else {
        sk_error_set(error, SK_BAD_INPUT, "%s: needs the name of a trait", key);
    }
    sk_error_suggest(error, name ? name : "", names, count);
    sk_error_append(error, " (a new trait goes under \"own_traits\")");
    return SK_BAD_INPUT;
}

const char *sk_trait_prefix(const sk_species *species, uint32_t trait)
{
    return trait < SK_BODY_TRAITS || trait >= species->first_own_trait ? "" : species->kind->name;
}

const char *sk_trait_group(const sk_species *species, uint32_t trait)
{
    return trait < species->first_own_trait ? "traits" : "own_traits";
}

sk_pool sk_species_pool(const sk_species *species, const sk_model *model)
{
    return (sk_pool){.trait_count = species->trait_count + sk_has_taxa(species),
                     .gene_words = 2 * (size_t)species->genome.words,
                     .label_count = model->label_count,
                     .mind_size = species->mind_size};
}
