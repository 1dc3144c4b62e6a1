/* What one creature holds, ordered by how often it is read: every tick, every update, seldom. */
#ifndef SK_KINDS_BIOCHEM_MIND_H
#define SK_KINDS_BIOCHEM_MIND_H

#include <stdalign.h>
#include <string.h>

#include "kinds/biochem/genome.h"

/* A decision cell has one excitatory and one inhibitory dendrite in each of 128 rows. The dendrites
 * of row r reach the concept cells r, r + 128, r + 256 and so on; `bank` says which. So a firing
 * concept finds every dendrite that listens to it in one cache line. */
enum { SK_BIO_ROWS = 128, SK_BIO_BANKS = 6 };
enum { SK_BIO_EXCITATORY, SK_BIO_INHIBITORY, SK_BIO_SIGNS };

enum {
    SK_BIO_LOBE_ROOM = 64, /* cells, in each lobe but perception and concept */
    SK_BIO_MOST_PERCEPTS = 128,
    SK_BIO_MOST_CONCEPTS = SK_BIO_ROWS * SK_BIO_BANKS,
    SK_BIO_FIRST_CONCEPT = SK_BIO_MOST_PERCEPTS + (SK_BIO_LOBES - 2) * SK_BIO_LOBE_ROOM,
    SK_BIO_CELLS = SK_BIO_FIRST_CONCEPT + SK_BIO_MOST_CONCEPTS,
    SK_BIO_CONCEPT_INPUTS = 3,
    SK_BIO_TOXINS = 4
};

typedef struct {
    uint8_t bank[SK_BIO_SIGNS][SK_BIO_ACTIONS];
    uint8_t weight[SK_BIO_SIGNS][SK_BIO_ACTIONS]; /* short-term, and never below long-term */
} sk_bio_row;

typedef struct {
    uint8_t antigen; /* a chemical, or 0 for no infection */
    uint8_t toxins[SK_BIO_TOXINS];
} sk_bio_bacterium;

/* The receptor that has the last word at each locus of the body. Vectors may read past a column. */
typedef struct {
    uint16_t groups; /* a bit for each sixteen chemicals of which any is read */
    uint8_t chemical[SK_BIO_AT_MUSCLES], threshold[SK_BIO_AT_MUSCLES], nominal[SK_BIO_AT_MUSCLES];
    uint8_t gain[SK_BIO_AT_MUSCLES];
    uint8_t effects[SK_BIO_AT_MUSCLES]; /* with SK_BIO_PRESENT; or 0 where there is none */
} sk_bio_body_receptors;

enum { SK_BIO_PRESENT = 128 };

/* A quick test that each of the first emitters must pass to act: its locus, after inversion, is
 * above the threshold, and the clock has no bit of the beat. */
enum { SK_BIO_SIFTED = 16 };
typedef struct {
    uint8_t locus[SK_BIO_SIFTED], inversion[SK_BIO_SIFTED], threshold[SK_BIO_SIFTED];
    uint8_t beat[SK_BIO_SIFTED];
} sk_bio_sieve;

/* The genes that are switched on. Derived from the genome, the sex and the life stage. */
typedef struct {
    sk_bio_lobe lobes[SK_BIO_LOBES];
    uint16_t sizes[SK_BIO_LOBES];
    uint8_t copied_to[SK_BIO_LOBES]; /* the first of its cells in perception */
    uint8_t emitter_count, receptor_count, lobe_receptor_count, reaction_count, instinct_count;
    bool watches_brain;                                   /* some emitter reads a lobe */
    uint16_t reactant_groups[SK_BIO_MOST_OF_A_TYPE / 16]; /* as `groups`, for 16 first reactants */
    sk_bio_sieve sieve;
    sk_bio_body_receptors body_receptors;
    sk_bio_emitter emitters[SK_BIO_MOST_OF_A_TYPE];
    alignas(64) sk_bio_receptor lobe_receptors[SK_BIO_MOST_OF_A_TYPE];
    alignas(64) uint8_t half_lives[SK_BIO_CHEMICALS];
    uint8_t first_reactants[SK_BIO_MOST_OF_A_TYPE];   /* 0 past the last */
    sk_bio_reaction reactions[SK_BIO_MOST_OF_A_TYPE]; /* see sk_bio_prepare_reaction */
    alignas(64) uint8_t
        families[SK_BIO_MOST_PERCEPTS]; /* a concept cannot join two percepts of one family */
    sk_bio_stimulus stimuli[SK_BIO_STIMULI];
    uint16_t instincts[SK_BIO_MOST_OF_A_TYPE]; /* places in the genome, in the order of dreaming */
} sk_bio_expressed;

/* Up to 64 concept cells. */
typedef struct {
    uint8_t inputs[SK_BIO_CONCEPT_INPUTS][64], rows[64], banks[64];
} sk_bio_matches;

typedef struct {
    uint16_t until_brain, until_attention, until_slow; /* ticks */
    uint16_t dream_left;                               /* ticks; 0 when not dreaming */
    uint8_t dream_phase;
    uint8_t action, importance;
    bool done; /* the action is over until the next look */
    bool asleep;
    uint8_t reflex, reflex_left;
    uint8_t latencies[SK_BIO_REFLEXES];
    uint8_t heard_verb, heard_noun;
    uint8_t attended, distance, goal_object, goal_action, goal_wait;
    uint8_t stage;
    bool gamete;
    bool learns;            /* derived from the species */
    uint8_t crowd_distance; /* to the nearest creature at the last look */
    uint32_t clock;         /* counts updates, and ticks of dreaming */
    int32_t circulating;    /* the part of the body's energy that is starch or glucose */
    uint32_t facts;         /* a bit for each sense cell that the last look set */
    uint64_t visible;       /* a bit for each type of object */
    sk_bio_bacterium bacterium;
    uint8_t dreamt; /* how many of its instincts */

    alignas(64) uint8_t loci[SK_BIO_LOCI];
    uint16_t next_concept;
    uint32_t places[SK_BIO_OBJECTS]; /* the cell where it last saw each type, or SK_NO_CELL */

    /* What must be visited. Derived; a spare bit does no harm. */
    bool concepts_linger;                 /* some concept cell's state is not 0 */
    uint16_t warm;                        /* the decision cells that have susceptibility */
    uint64_t unsettled[SK_BIO_ROWS / 64]; /* the rows where the two weights differ */
    uint64_t weighted[SK_BIO_ROWS / 64];  /* the rows that have any weight */

    /* The perception cells whose firing gives `matches`: the concept cells whose inputs all fire.
     * Derived. */
    uint64_t matched_percepts[SK_BIO_MOST_PERCEPTS / 64];
    uint16_t match_count;
    uint64_t recent[SK_BIO_ROWS / 64]; /* the rows matched of late; only to prefetch */

    alignas(64) uint8_t chemicals[SK_BIO_CHEMICALS];
    uint8_t states[SK_BIO_CELLS];
    uint8_t goals[SK_BIO_OBJECTS][SK_BIO_DRIVES]; /* how well each type has met each drive */
    uint8_t inputs[SK_BIO_CONCEPT_INPUTS][SK_BIO_MOST_CONCEPTS]; /* sorted; the last may repeat */
    sk_bio_expressed on;
    alignas(64) sk_bio_matches matches[SK_BIO_MOST_CONCEPTS / 64];
    alignas(64) sk_bio_row rows[SK_BIO_ROWS];
    uint8_t long_term[SK_BIO_ROWS][SK_BIO_SIGNS][SK_BIO_ACTIONS];
    uint8_t susceptibility[SK_BIO_ACTIONS][SK_BIO_SIGNS][SK_BIO_ROWS];
    sk_bio_genome genome;
} sk_bio_mind;

/* Where a lobe's cells start, among states or outputs. */
static inline unsigned sk_bio_first_cell(unsigned lobe)
{
    return lobe == SK_BIO_PERCEPTION ? 0 : SK_BIO_MOST_PERCEPTS + (lobe - 1) * SK_BIO_LOBE_ROOM;
}

static inline uint8_t *sk_bio_states(sk_bio_mind *mind, unsigned lobe)
{
    return mind->states + sk_bio_first_cell(lobe);
}

static inline uint8_t sk_bio_lobe_level(const sk_bio_mind *mind, unsigned lobe, unsigned locus)
{
    return mind->loci[sk_bio_lobe_locus(lobe, locus)];
}

/* For after a change of states, weights or susceptibilities that was not noted. */
static inline void sk_bio_visit_everything(sk_bio_mind *mind)
{
    mind->concepts_linger = true;
    mind->warm = UINT16_MAX;
    memset(mind->unsettled, 0xff, sizeof mind->unsettled);
    memset(mind->weighted, 0xff, sizeof mind->weighted);
}

/* For after a change of `inputs`. When nothing fires nothing matches, whatever they are. */
static inline void sk_bio_drop_matches(sk_bio_mind *mind)
{
    memset(mind->matched_percepts, 0, sizeof mind->matched_percepts);
    mind->match_count = 0;
}

static inline uint8_t sk_bio_byte(int32_t value)
{
    value = value < 255 ? value : 255;
    return (uint8_t)(value > 0 ? value : 0);
}

static inline void sk_bio_add(uint8_t *value, int32_t amount)
{
    *value = sk_bio_byte(*value + amount);
}

/* An input to a lobe, after its gain. A gain of 255 changes nothing. */
static inline int32_t sk_bio_gained(const sk_bio_mind *mind, unsigned lobe, int32_t input)
{
    return input * (mind->on.lobes[lobe].gain + 1) / 256;
}

/* Adds to a cell's state, if the lobe has such a cell. */
static inline void sk_bio_nudge(sk_bio_mind *mind, unsigned lobe, unsigned cell, int32_t amount)
{
    if (cell < mind->on.sizes[lobe]) {
        sk_bio_add(&sk_bio_states(mind, lobe)[cell], sk_bio_gained(mind, lobe, amount));
    }
}

#endif
