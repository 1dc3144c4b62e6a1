/* A genome's parts, for knockouts: each block that is not `nothing`. */
#include <stdlib.h>

#include "base/memory.h"
#include "kinds/blocks/blocks.h"

static const char *sort_of(unsigned type)
{
    return type == SK_BLOCK_NEURON ? "neuron" : sk_block_acts(type) ? "action" : "sensor";
}

static const char *sensed_by(const sk_blocks *blocks, unsigned type, unsigned number)
{
    bool of_plant = type >= SK_BLOCK_PLANT_HERE && type <= SK_BLOCK_PLANT_RIGHT;
    return of_plant ? blocks->plant_names[number]
                    : (type == SK_BLOCK_CUE ? blocks->cue_names[number] : NULL);
}

/* Zeroing its weights would not do, since learning would bring them back. */
void sk_blocks_silence(const sk_species *species, void *mind, sk_part_choice *chosen, void *context)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind genome = sk_blocks_open(blocks, mind);
    for (uint32_t block = 0; block < blocks->count; block++) {
        unsigned type = genome.types[block];
        if (type == SK_BLOCK_NOTHING) {
            continue;
        }
        const char *sensed = sensed_by(blocks, type, genome.plants[block]);
        char *name = sensed ? sk_format("%s %s", sk_block_names[type], sensed) : NULL;
        if (chosen(context, block, sort_of(type), name ? name : sk_block_names[type])) {
            genome.types[block] = SK_BLOCK_NOTHING;
        }
        free(name);
    }
}
