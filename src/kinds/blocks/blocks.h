/* The blocks kind: a grid of sensor, neuron and action blocks that is both brain and body.
 *
 * Blocks are numbered row by row. Each has a weight for each of nine sources, or planes:
 * north-west, north, north-east, west, the block itself, east, south-west, south, south-east. A
 * weight whose source is off the grid is always 0. */
#ifndef SK_KINDS_BLOCKS_H
#define SK_KINDS_BLOCKS_H

#include <math.h>

#include "world/island.h"

typedef enum {
    SK_BLOCK_NOTHING,
    SK_BLOCK_NEURON,

    SK_BLOCK_DISTANCE,
    SK_BLOCK_COLOUR,
    SK_BLOCK_TYPE,
    SK_BLOCK_ACTIVITY,
    SK_BLOCK_CROWDING,
    SK_BLOCK_ENERGY,
    SK_BLOCK_INTEGRITY,
    SK_BLOCK_MARK,
    SK_BLOCK_BIAS,
    SK_BLOCK_NOISE,
    SK_BLOCK_LIGHT,
    SK_BLOCK_TEMPERATURE,
    SK_BLOCK_PLANT_HERE,
    SK_BLOCK_PLANT_AHEAD,
    SK_BLOCK_PLANT_LEFT,
    SK_BLOCK_PLANT_RIGHT,

    SK_BLOCK_MOUTH, /* the last sensor, and an action too */

    SK_BLOCK_EAT,
    SK_BLOCK_MOVE,
    SK_BLOCK_TURN,
    SK_BLOCK_BITE,
    SK_BLOCK_PUSH,
    SK_BLOCK_EJECT_ENERGY,
    SK_BLOCK_EJECT_MARK,
    SK_BLOCK_CHANGE_COLOUR,
    SK_BLOCK_MATE,

    SK_BLOCK_CUE, /* a sensor, out of place since checkpoints hold these numbers */
    SK_BLOCK_TYPES
} sk_block_type;

static inline bool sk_block_senses(unsigned type)
{
    return ((type >= SK_BLOCK_DISTANCE) & (type <= SK_BLOCK_MOUTH)) | (type == SK_BLOCK_CUE);
}

static inline bool sk_block_acts(unsigned type)
{
    return (type >= SK_BLOCK_MOUTH) & (type <= SK_BLOCK_MATE);
}

enum {
    SK_BLOCK_ACTIONS = SK_BLOCK_MATE + 1 - SK_BLOCK_EAT,
    SK_BLOCK_SOURCES = 9,
    SK_BLOCK_SELF = 4,
    SK_BLOCKS_LONGEST_SIDE = 32,
    SK_BLOCKS_MOST = SK_BLOCKS_LONGEST_SIDE * SK_BLOCKS_LONGEST_SIDE,
    SK_BLOCKS_LARGEST_SHEET = (SK_BLOCKS_LONGEST_SIDE + 1) * (SK_BLOCKS_LONGEST_SIDE + 1),
    SK_BLOCKS_RELAX_TICKS = 32, /* relaxing reads the genome, so it is done only this often */
};

/* Anything smaller becomes 0, so that no product is ever subnormal. */
#define SK_BLOCKS_TINY 0x1p-20F

static inline float sk_blocks_limit(float value)
{
    value = value > -1 ? value : -1;
    value = value < 1 ? value : 1;
    return fabsf(value) >= SK_BLOCKS_TINY ? value : 0;
}

/* The things that sensors read, numbered. A plain sensor's number is its block type. */
enum {
    SK_READING_INTEGRITY = SK_BLOCK_MOUTH + 1, /* plus the number of broken neighbours */
    SK_READING_CUES = SK_READING_INTEGRITY + 9,
    SK_READING_PLANTS = SK_READING_CUES + SK_MOST_CUES,
    SK_READINGS = SK_READING_PLANTS + 4 * SK_MOST_PLANTS
};

static inline unsigned sk_plant_reading(unsigned type, unsigned plant)
{
    return SK_READING_PLANTS + 4 * plant + type - SK_BLOCK_PLANT_HERE;
}

enum { SK_LEARNING_RATE = SK_BODY_TRAITS, SK_RELAXATION };

enum {
    SK_BLOCKS_SENSOR_READS,
    SK_BLOCKS_BRAIN_UPDATES,
    SK_BLOCKS_BITES,
    SK_BLOCKS_NEURONS,
    SK_BLOCKS_SENSORS,
    SK_BLOCKS_ACTORS,
    SK_BLOCKS_ACQUIRED
};

/* Pointers to what follows a mind's circuit: its genome, and its damage. */
typedef struct {
    float *innate; /* see sk_weight_at */
    uint8_t *types;
    uint8_t
        *plants; /* the type that a plant sensor responds to, or the cue that a cue sensor does */
    uint8_t *broken;
} sk_blocks_mind;

typedef struct {
    int32_t width, height, passes;
    double variation, weight_mutation, weight_step, type_mutation, duplication;
    const cJSON *new_types;
    double activity_memory, reward_scale;
    double block_cost, action_cost, step_cost, bite_cost;
    int32_t bite_energy, eject_energy, healing_time;

    uint32_t count, plant_count, cue_count;
    const char *plant_names[SK_MOST_PLANTS], *cue_names[SK_MOST_PLANTS]; /* NULL past the last */
    uint32_t type_odds[SK_BLOCK_TYPES];     /* running totals of new_types */
    uint8_t cues_shown[SK_MOST_PLANTS + 1]; /* by a cell's plant bits */
    bool wide;                        /* small circuits are laid out for AVX-512: see wide.h */
    size_t genome_at;                 /* within a mind */
    uint32_t costs[SK_BLOCK_ACTIONS]; /* of firing each action, in cost units */
    uint32_t cost_of_step;
    int32_t plenty; /* the energy that reads as 0: half of what breeding takes */
    float energy_scale;
    uint32_t threats; /* the species that it can tell for what they are, a bit for each */
    uint16_t sources[SK_BLOCKS_MOST]; /* for each block, a bit for each plane that is on the grid */
    uint32_t column, sheet_size;      /* a sheet's shape, in floats: see circuit.h */
    uint16_t places[SK_BLOCKS_MOST], block_at[SK_BLOCKS_LARGEST_SHEET];
} sk_blocks;

static inline sk_blocks_mind sk_blocks_open(const sk_blocks *blocks, void *mind)
{
    size_t n = blocks->count;
    float *innate = (float *)((char *)mind + blocks->genome_at);
    uint8_t *bytes = (uint8_t *)(innate + SK_BLOCK_SOURCES * n);
    return (sk_blocks_mind){innate, bytes, bytes + n, bytes + 2 * n};
}

/* A block's weights lie together, column by column. */
static inline size_t sk_weight_at(size_t block, unsigned plane)
{
    return block * SK_BLOCK_SOURCES + plane % 3 * 3 + plane / 3;
}

/* The block that feeds `block` through a plane, or -1 if that is off the grid. */
static inline int32_t sk_block_source(const sk_blocks *blocks, uint32_t block, unsigned plane)
{
    int32_t x = (int32_t)block % blocks->width + (int32_t)plane % 3 - 1;
    int32_t y = (int32_t)block / blocks->width + (int32_t)plane / 3 - 1;
    bool inside = x >= 0 && y >= 0 && x < blocks->width && y < blocks->height;
    return inside ? y * blocks->width + x : -1;
}

/* What `think` decided, for `act`. */
typedef struct {
    /* SK_FIRED for each action (a turn to the right), the two bits below, how many steps it takes,
     * and a byte each for a mark and a colour. */
    uint32_t deeds;
    uint32_t cost; /* of eating, turning, moving and SK_AIMED */
} sk_blocks_intent;

#define SK_FIRED(type) (1U << ((type)-SK_BLOCK_EAT))

enum { SK_TURNED_LEFT = 1 << SK_BLOCK_ACTIONS, SK_HEALING = 2 << SK_BLOCK_ACTIONS };
/* The actions that often find nobody to act on, and then only cost energy. */
enum { SK_AIMED = SK_FIRED(SK_BLOCK_BITE) | SK_FIRED(SK_BLOCK_PUSH) | SK_FIRED(SK_BLOCK_MATE) };
enum { SK_STEPS_AT = SK_BLOCK_ACTIONS + 2, SK_MARK_AT = 16, SK_COLOUR_AT = 24 };

static inline uint32_t sk_blocks_aimed_cost(const sk_blocks *blocks, uint32_t deeds)
{
    uint32_t cheap = deeds / SK_FIRED(SK_BLOCK_PUSH) % 2 + deeds / SK_FIRED(SK_BLOCK_MATE) % 2;
    return cheap * blocks->costs[0] +
           deeds / SK_FIRED(SK_BLOCK_BITE) % 2 * blocks->costs[SK_BLOCK_BITE - SK_BLOCK_EAT];
}

extern const char *const sk_block_names[SK_BLOCK_TYPES];

/* think.c and act.c */
int32_t sk_blocks_reach(const sk_species *species, int32_t speed, int32_t sight);
void sk_blocks_prepare(sk_population *population);
void sk_blocks_survey(sk_population *population, uint32_t part, uint32_t parts);
void sk_blocks_think(sk_population *population, uint32_t first, uint32_t end);
void sk_blocks_act(sk_population *population, const uint32_t *slots, uint32_t count);

/* founder.c and genome.c */
void sk_blocks_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_blocks_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                       const sk_creature *father, sk_random *random);

/* parts.c */
void sk_blocks_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                       void *context);

/* mutation.c */
sk_status sk_blocks_weigh_types(sk_blocks *blocks, sk_error *error);
void sk_blocks_mutate(const sk_species *species, const sk_blocks_mind *child, sk_random *random);

/* learning.c, circuit.c and visit.c */
void sk_blocks_forget(const sk_species *species, sk_creature creature, sk_random *random);
double sk_blocks_settle(const sk_species *species, sk_creature creature);
void sk_blocks_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

#endif
