/* Inheritance: crossover, and what the parents acquired. */
#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/circuit.h"

static void copy_blocks(const sk_blocks_mind *to, const sk_blocks_mind *from, size_t first,
                        size_t count)
{
    memcpy(to->types + first, from->types + first, count);
    memcpy(to->plants + first, from->plants + first, count);
    memcpy(to->innate + sk_weight_at(first, 0), from->innate + sk_weight_at(first, 0),
           count * SK_BLOCK_SOURCES * sizeof(float));
}

typedef struct {
    uint32_t first, count;
} span;

static span draw_span(int32_t size, sk_random *random)
{
    uint32_t a = sk_random_below(random, (uint32_t)size);
    uint32_t b = sk_random_below(random, (uint32_t)size);
    return a < b ? (span){a, b - a + 1} : (span){b, a - b + 1};
}

/* One parent gives a rectangle and the other the rest. Which is which is drawn, so that each block
 * is as likely to come from either. */
static void cross(const sk_blocks *blocks, const sk_blocks_mind *child,
                  const sk_blocks_mind parents[2], sk_random *random)
{
    uint32_t inner = sk_random_below(random, 2);
    span columns = draw_span(blocks->width, random);
    span rows = draw_span(blocks->height, random);
    copy_blocks(child, &parents[1 - inner], 0, blocks->count);
    for (size_t y = rows.first; y < rows.first + rows.count; y++) {
        copy_blocks(child, &parents[inner], y * (size_t)blocks->width + columns.first,
                    columns.count);
    }
}

static void pass_on_acquired(const sk_blocks *blocks, float *innate, void *mother, void *father,
                             double share)
{
    sk_blocks_levels hers, his;
    sk_circuit_unfold(blocks, mother, &hers);
    sk_circuit_unfold(blocks, father, &his);
    const float *her_genome = sk_blocks_open(blocks, mother).innate;
    const float *his_genome = sk_blocks_open(blocks, father).innate;
    for (size_t i = 0; i < SK_BLOCK_SOURCES * (size_t)blocks->count; i++) {
        double acquired =
            ((double)hers.live[i] - her_genome[i]) + ((double)his.live[i] - his_genome[i]);
        innate[i] = sk_blocks_limit((float)(innate[i] + share * acquired / 2));
    }
}

void sk_blocks_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                       const sk_creature *father, sk_random *random)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, child.mind);
    sk_blocks_mind parents[2] = {sk_blocks_open(blocks, mother->mind),
                                 sk_blocks_open(blocks, (father ? father : mother)->mind)};
    if (father) {
        cross(blocks, &mind, parents, random);
    } else {
        copy_blocks(&mind, &parents[0], 0, blocks->count);
    }
    if (species->learning.inherit_acquired > 0) {
        pass_on_acquired(blocks, mind.innate, mother->mind, (father ? father : mother)->mind,
                         species->learning.inherit_acquired);
    }
    sk_blocks_mutate(species, &mind, random);
}
