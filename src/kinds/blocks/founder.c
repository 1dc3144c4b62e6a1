/* The default founder: it walks, turns toward any plant and away from obstacles, and eats
 * whatever it stands on. Which plants are poison is left for it to learn or evolve. */
#include "base/maths.h"
#include "kinds/blocks/blocks.h"

/* A block at (x, y), and the weight of its connection to the block at (to_x, to_y). */
typedef struct {
    int32_t x, y;
    sk_block_type type;
    uint8_t plant;
    int32_t to_x, to_y;
    float weight;
} part;

/* The vital parts lie within four blocks of the corner, so small grids keep them. */
static const part PARTS[] = {
    {1, 1, SK_BLOCK_EAT},
    {0, 0, SK_BLOCK_PLANT_HERE, 0, 1, 1, 0.8F},
    {1, 0, SK_BLOCK_PLANT_HERE, 1, 1, 1, 0.8F},
    {0, 1, SK_BLOCK_PLANT_HERE, 2, 1, 1, 0.8F},
    {0, 2, SK_BLOCK_PLANT_HERE, 3, 1, 1, 0.8F},
    {1, 2, SK_BLOCK_PLANT_HERE, 4, 1, 1, 0.8F},
    {2, 2, SK_BLOCK_PLANT_HERE, 5, 1, 1, 0.8F},
    {3, 1, SK_BLOCK_MOVE},
    {3, 0, SK_BLOCK_BIAS, 0, 3, 1, 0.9F},
    {3, 2, SK_BLOCK_ENERGY, 0, 3, 1, -0.1F},
    {4, 0, SK_BLOCK_PLANT_AHEAD, 0, 3, 1, 0.1F},
    {4, 1, SK_BLOCK_PLANT_AHEAD, 1, 3, 1, 0.1F},
    {3, 3, SK_BLOCK_TURN},
    {2, 3, SK_BLOCK_NOISE, 0, 3, 3, 0.3F},
    {2, 4, SK_BLOCK_PLANT_LEFT, 0, 3, 3, -0.5F},
    {3, 4, SK_BLOCK_PLANT_LEFT, 1, 3, 3, -0.5F},
    {4, 3, SK_BLOCK_PLANT_RIGHT, 0, 3, 3, 0.5F},
    {4, 4, SK_BLOCK_PLANT_RIGHT, 1, 3, 3, 0.5F},
    {4, 2, SK_BLOCK_NEURON, 0, 3, 3, 0.8F},
    {5, 2, SK_BLOCK_DISTANCE, 0, 4, 2, 0.5F},
    {5, 3, SK_BLOCK_TYPE, 0, 4, 2, -0.4F},
};

static const part MATING[] = {{2, 0, SK_BLOCK_MATE}, {3, 0, SK_BLOCK_BIAS, 0, 2, 0, 0.9F}};

/* With more plants than the eater has sides for, a mouth takes its place and tries them all. */
enum { PLANTS_TOLD_APART = 6 };
static const part OMNIVORE = {1, 1, SK_BLOCK_MOUTH, 0, 1, 1, 0.5F};

static void build(const sk_blocks *blocks, const sk_blocks_mind *mind, const part *piece)
{
    if (sk_max(piece->x, piece->to_x) >= blocks->width ||
        sk_max(piece->y, piece->to_y) >= blocks->height ||
        piece->plant >= sk_max(1, blocks->plant_count)) {
        return;
    }
    int32_t block = piece->y * blocks->width + piece->x;
    mind->types[block] = (uint8_t)piece->type;
    mind->plants[block] = piece->plant;
    if (piece->weight != 0) {
        int32_t plane = (piece->y - piece->to_y + 1) * 3 + piece->x - piece->to_x + 1;
        int32_t target = piece->to_y * blocks->width + piece->to_x;
        mind->innate[sk_weight_at((size_t)target, (unsigned)plane)] = piece->weight;
    }
}

static void vary(const sk_blocks *blocks, float *weights, sk_random *random)
{
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        for (uint32_t block = 0; block < blocks->count; block++) {
            if (sk_block_source(blocks, block, plane) >= 0) {
                float *weight = &weights[sk_weight_at(block, plane)];
                *weight = sk_blocks_limit(*weight +
                                          (float)(blocks->variation * sk_random_normal(random)));
            }
        }
    }
}

void sk_blocks_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, child.mind);
    for (size_t i = 0; i < SK_COUNT(PARTS); i++) {
        build(blocks, &mind, &PARTS[i]);
    }
    for (size_t i = 0; species->reproduction == SK_SEXUAL && i < SK_COUNT(MATING); i++) {
        build(blocks, &mind, &MATING[i]);
    }
    if (blocks->plant_count > PLANTS_TOLD_APART) {
        build(blocks, &mind, &OMNIVORE);
    }
    if (blocks->variation > 0) {
        vary(blocks, mind.innate, random);
    }
}
