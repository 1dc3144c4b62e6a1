/* Mutation of weights and of types, and duplication of blocks. */
#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/blocks.h"

enum { LONGEST_COPY = 4 };

static void mutate_weights(const sk_blocks *blocks, float *innate, double chance, sk_random *random)
{
    double scale = sk_random_gap_scale(chance);
    uint64_t site = sk_random_scaled_gap(random, scale);
    while (site < SK_BLOCK_SOURCES * (uint64_t)blocks->count) {
        uint32_t plane = (uint32_t)site / blocks->count;
        uint32_t block = (uint32_t)site % blocks->count;
        if (blocks->sources[block] >> plane & 1) {
            float *weight = &innate[sk_weight_at(block, plane)];
            *weight =
                sk_blocks_limit(*weight + (float)(blocks->weight_step * sk_random_normal(random)));
        }
        site += 1 + (uint64_t)sk_random_scaled_gap(random, scale);
    }
}

/* By default a quarter of new types are `nothing` and a quarter neurons, so that brains can shrink
 * and deepen as readily as they gain senses and actions. */
static uint8_t draw_type(const sk_blocks *blocks, sk_random *random)
{
    if (!blocks->new_types) {
        uint32_t others = SK_BLOCK_CUE - SK_BLOCK_DISTANCE + (blocks->cue_count > 0);
        uint32_t draw = sk_random_below(random, 2 * others);
        return (uint8_t)(draw < others ? SK_BLOCK_DISTANCE + draw : draw % 2);
    }
    uint32_t draw = sk_random_below(random, blocks->type_odds[SK_BLOCK_TYPES - 1]);
    uint8_t type = 0;
    while (blocks->type_odds[type] <= draw) {
        type++;
    }
    return type;
}

static void mutate_types(const sk_blocks *blocks, const sk_blocks_mind *child, double chance,
                         sk_random *random)
{
    uint64_t block = sk_random_gap(random, chance);
    while (block < blocks->count) {
        bool is_cue = (child->types[block] = draw_type(blocks, random)) == SK_BLOCK_CUE;
        child->plants[block] =
            (uint8_t)sk_random_below(random, is_cue ? blocks->cue_count : blocks->plant_count);
        block += 1 + (uint64_t)sk_random_gap(random, chance);
    }
}

/* The block at the north-west corner of a rectangle of this size, anywhere on the grid. */
static uint32_t draw_corner(const sk_blocks *blocks, uint32_t width, uint32_t height,
                            sk_random *random)
{
    uint32_t x = sk_random_below(random, (uint32_t)blocks->width - width + 1);
    uint32_t y = sk_random_below(random, (uint32_t)blocks->height - height + 1);
    return y * (uint32_t)blocks->width + x;
}

static void duplicate(const sk_blocks *blocks, const sk_blocks_mind *child, sk_random *random)
{
    uint32_t width = 1 + sk_random_below(random, (uint32_t)sk_min(LONGEST_COPY, blocks->width));
    uint32_t height = 1 + sk_random_below(random, (uint32_t)sk_min(LONGEST_COPY, blocks->height));
    uint32_t from = draw_corner(blocks, width, height, random);
    uint32_t to = draw_corner(blocks, width, height, random);
    /* In the direction that reads each block before it is written over. */
    for (uint32_t done = 0, count = width * height; done < count; done++) {
        uint32_t i = to < from ? done : count - 1 - done;
        uint32_t step = i / width * (uint32_t)blocks->width + i % width;
        child->types[to + step] = child->types[from + step];
        child->plants[to + step] = child->plants[from + step];
        for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
            float weight = child->innate[sk_weight_at(from + step, plane)];
            child->innate[sk_weight_at(to + step, plane)] =
                blocks->sources[to + step] >> plane & 1 ? weight : 0;
        }
    }
}

void sk_blocks_mutate(const sk_species *species, const sk_blocks_mind *child, sk_random *random)
{
    const sk_blocks *blocks = species->settings;
    if (blocks->duplication > 0 &&
        sk_random_chance(random, blocks->duplication * species->mutation)) {
        duplicate(blocks, child, random);
    }
    mutate_weights(blocks, child->innate, blocks->weight_mutation * species->mutation, random);
    mutate_types(blocks, child, blocks->type_mutation * species->mutation, random);
}

sk_status sk_blocks_weigh_types(sk_blocks *blocks, sk_error *error)
{
    static const sk_field odds = {"", SK_INT, .low = 0, .high = 1000000};
    static const char key[] = "blocks.new_types";
    if (!blocks->new_types) {
        return SK_OK;
    }
    int32_t given[SK_BLOCK_TYPES] = {0};
    const cJSON *first = cJSON_IsObject(blocks->new_types) ? blocks->new_types->child : NULL;
    for (const cJSON *item = first; item; item = item->next) {
        cJSON name = {.type = cJSON_String, .valuestring = item->string};
        int32_t type = 0;
        if (sk_field_pick(&name, sk_block_names, SK_BLOCK_TYPES, &type, key, error) != SK_OK ||
            sk_field_parse(&odds, item, &given[type], sk_path_join(key, item->string).text,
                           error) != SK_OK) {
            return error->status;
        }
    }
    uint32_t total = 0;
    for (size_t type = 0; type < SK_BLOCK_TYPES; type++) {
        blocks->type_odds[type] = total += (uint32_t)given[type];
    }
    return total > 0 ? SK_OK
                     : sk_fail(error, SK_BAD_INPUT,
                               "%s: expected types of block with their odds, some above 0, such as "
                               "{\"nothing\": 2, \"neuron\": 1}",
                               key);
}
