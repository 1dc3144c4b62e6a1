/* The blocks kind: a grid of sensor, neuron and action blocks that is both brain and body.
 *
 * Blocks are numbered row by row. Weights lie in nine planes, one for each source: north-west,
 * north, north-east, west, the block itself, east, south-west, south, south-east. A weight whose
 * source is off the grid is always 0, so a kernel may read anything finite in its place. */
#ifndef SK_KINDS_BLOCKS_H
#define SK_KINDS_BLOCKS_H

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
    SK_BLOCK_TYPES
} sk_block_type;

static inline bool sk_block_senses(unsigned type)
{
    return type >= SK_BLOCK_DISTANCE && type <= SK_BLOCK_MOUTH;
}

static inline bool sk_block_acts(unsigned type)
{
    return type >= SK_BLOCK_MOUTH;
}

enum {
    SK_BLOCK_ACTIONS = SK_BLOCK_TYPES - SK_BLOCK_EAT,
    SK_BLOCK_SOURCES = 9,
    SK_BLOCK_SELF = 4,
    SK_BLOCKS_LONGEST_SIDE = 32,
    SK_BLOCKS_MOST = SK_BLOCKS_LONGEST_SIDE * SK_BLOCKS_LONGEST_SIDE,
    SK_BLOCKS_LANES = 16,       /* planes are padded to a multiple of the widest vector */
    SK_BLOCKS_RELAX_TICKS = 32, /* relaxing reads the genome, so it is done only this often */
};

/* Anything smaller becomes 0, so that no product is ever subnormal. */
#define SK_BLOCKS_TINY 0x1p-20F

static inline float sk_blocks_limit(float value)
{
    value = value > -1 ? value : -1;
    value = value < 1 ? value : 1;
    return value >= SK_BLOCKS_TINY || value <= -SK_BLOCKS_TINY ? value : 0;
}

/* A creature's readings are gathered in one array. A plain sensor's is at its block type. */
enum {
    SK_READING_INTEGRITY = SK_BLOCK_MOUTH + 1,    /* plus the number of broken neighbours */
    SK_READING_PLANTS = SK_READING_INTEGRITY + 9, /* then, for each direction, by SK_PLANT bits */
    SK_READINGS_A_DIRECTION = SK_MOST_PLANTS + 1,
    SK_READINGS = SK_READING_PLANTS + 4 * SK_READINGS_A_DIRECTION
};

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

/* Ties a block to a reading, or to an action counted from SK_BLOCK_EAT. */
typedef struct {
    uint16_t block;
    uint16_t index;
} sk_block_link;

/* The start of a mind. All of it is derived. */
typedef struct {
    uint16_t sensor_count;
    uint16_t action_count;
    uint32_t types_present; /* a bit for each type that has an unbroken block */
    uint32_t broken_count;
    sk_block_link links[]; /* the sensors', then the actions' */
} sk_blocks_wiring;

enum { SK_ROLE_NEURON = 1, SK_ROLE_LISTENS = 2 };

/* Pointers into one mind. Each array has `padded` items, and each set of weights nine planes. */
typedef struct {
    sk_blocks_wiring *wiring;
    uint8_t *roles; /* derived */
    float *signals;
    float *sent;     /* recent activity: a fading mean of each block's signal */
    float *received; /* and of its input */
    float *live;
    float *innate;
    uint8_t *types;
    uint8_t *plants; /* the type that a plant sensor responds to */
    uint8_t *broken;
} sk_blocks_mind;

typedef struct sk_blocks sk_blocks;

/* One tick of signalling: the passes, then recent activity. Gives each block's last input. */
typedef void sk_blocks_signal_kernel(const sk_blocks *blocks, void *mind, float *inputs);

/* Adds gain x received x sent to each live weight. */
typedef void sk_blocks_reinforce_kernel(const sk_blocks *blocks, void *mind, float gain);

/* Moves each live weight this share of the way to the innate one. */
typedef void sk_blocks_relax_kernel(const sk_blocks *blocks, void *mind, float share);

typedef struct {
    sk_blocks_signal_kernel *signal;
    sk_blocks_reinforce_kernel *reinforce;
    sk_blocks_relax_kernel *relax;
} sk_blocks_kernels;

struct sk_blocks {
    int32_t width, height, passes;
    double variation, weight_mutation, weight_step, type_mutation;
    double activity_memory, reward_scale;
    double block_cost, action_cost, step_cost, bite_cost;
    int32_t bite_energy, eject_energy, healing_time;

    uint32_t count, padded, plant_count;
    size_t roles_at, floats_at, bytes_at; /* offsets within a mind */
    uint32_t costs[SK_BLOCK_ACTIONS];     /* of firing each action, in cost units */
    uint32_t cost_of_step;
    sk_blocks_kernels kernels;
    float has_west[SK_BLOCKS_MOST], has_east[SK_BLOCKS_MOST]; /* 1 or 0 for each block */
};

static inline sk_blocks_mind sk_blocks_open(const sk_blocks *blocks, void *mind)
{
    size_t n = blocks->padded;
    float *floats = (float *)((char *)mind + blocks->floats_at);
    uint8_t *bytes = (uint8_t *)mind + blocks->bytes_at;
    return (sk_blocks_mind){.wiring = mind,
                            .roles = (uint8_t *)mind + blocks->roles_at,
                            .signals = floats,
                            .sent = floats + n,
                            .received = floats + 2 * n,
                            .live = floats + 3 * n,
                            .innate = floats + (3 + SK_BLOCK_SOURCES) * n,
                            .types = bytes,
                            .plants = bytes + n,
                            .broken = bytes + 2 * n};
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
    uint16_t fired; /* a bit for each action */
    int8_t turn;
    uint8_t steps;
    uint8_t mark;
    uint8_t colour;
    bool healing;
} sk_blocks_intent;

#define SK_FIRED(type) (1U << ((type)-SK_BLOCK_EAT))

extern const char *const sk_block_names[SK_BLOCK_TYPES];

/* kernels.c */
sk_blocks_kernels sk_blocks_choose_kernels(const sk_blocks *blocks, sk_simd simd);

/* think.c and act.c */
void sk_blocks_think(sk_population *population);
void sk_blocks_act(sk_population *population, const uint32_t *slots, uint32_t count);

/* founder.c and genome.c */
void sk_blocks_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_blocks_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                       const sk_creature *father, sk_random *random);

/* mind.c */
void sk_blocks_forget(const sk_species *species, sk_creature creature, sk_random *random);
double sk_blocks_settle(const sk_species *species, sk_creature creature);
void sk_blocks_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

#endif
