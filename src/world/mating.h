/* Who may mate, who will, and the litter that comes of it, for every kind.
 *
 * In some kinds a mother looks for a mate (sk_breed_nearby), and in others a suitor comes to her
 * (sk_accepts, then sk_conceive_litter). Either way she takes each with a chance in proportion to
 * sk_mate_chance. Unless she may refuse all, that chance is 1 for the best in sight. */
#ifndef SK_WORLD_MATING_H
#define SK_WORLD_MATING_H

#include "base/maths.h"
#include "world/island.h"
#include "world/taxa.h"

static inline bool sk_chooses_mates(const sk_species *species)
{
    return species->mating.trait_name != NULL;
}

static inline double sk_choosiness(const sk_species *species, const float *hers)
{
    const sk_mating *mating = &species->mating;
    return mating->choosiness_name ? hers[mating->choosiness_trait] : mating->choosiness;
}

/* Minus the log of sk_mate_chance, which does not underflow. A choosiness below 0 counts as 0. */
static inline double sk_mate_aversion(const sk_species *species, const float *hers,
                                      const float *his)
{
    const sk_mating *mating = &species->mating;
    double choosiness = sk_choosiness(species, hers);
    double widths =
        choosiness > 0 ? choosiness * ((double)hers[mating->trait] - his[mating->trait]) : 0;
    return widths * widths / 2;
}

/* What a mate with these traits counts for, from 0 to 1. Without mate choice it is 1. */
static inline double sk_mate_chance(const sk_species *species, const float *hers, const float *his)
{
    return sk_exp(-sk_mate_aversion(species, hers, his));
}

/* Whether two of a sexual species are of sexes and taxa that can mate. */
static inline bool sk_can_pair(const sk_population *population, uint32_t slot, uint32_t other)
{
    unsigned sex = sk_body_at(population, other)->sex;
    bool sexes_suit = (sex != sk_body_at(population, slot)->sex) | !sex;
    bool same_taxon = sk_same_taxon(population, slot, other);
    return sexes_suit & same_taxon;
}

/* Whether it is old and rich enough to be a mother, not male, and not pregnant. It has no branch,
 * since one on sex would be mispredicted half the time. */
static inline bool sk_is_ready_to_breed(const sk_breeding *breeding, const sk_body *body)
{
    return (body->energy >= breeding->energy) & (body->age >= (uint32_t)breeding->maturity) &
           (body->sex != SK_MALE) & !(body->flags & (SK_PREGNANT | SK_GONE));
}

/* Whether it is ready to breed, on an island that is not barren. */
bool sk_is_fertile(const sk_population *population, uint32_t slot);

/* What else a kind asks of a father. */
typedef bool sk_sire_test(const sk_population *population, uint32_t slot);

/* Whether she takes a suitor who has come to her; a refusal is counted. His rivals are those who
 * can sire and pass `is_able`, which may be NULL. Without mate choice it draws nothing. */
bool sk_accepts(sk_population *population, uint32_t mother, uint32_t suitor, sk_sire_test *is_able);

/* How far from her own cell sk_accepts looks, for a kind's `reach`. */
static inline int32_t sk_choice_reach(const sk_species *species, int32_t sight)
{
    return sk_chooses_mates(species) ? (int32_t)sk_max(1, sight) : 0;
}

/* Conceives a litter of the size that the species' `breeding` says, as sk_conceive does. */
void sk_conceive_litter(sk_population *population, uint32_t mother, uint32_t father,
                        uint32_t gestation);

/* Breeds if it is fertile: alone, with the nearest mate in sight, or with the one that it chooses.
 * False if it does not, as when the litter is due at once and has no room. */
bool sk_breed_nearby(sk_population *population, uint32_t mother);

#endif
