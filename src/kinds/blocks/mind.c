/* A mind's stored form, and the wiring that is derived from it. */
#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/blocks.h"

void sk_blocks_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, creature.mind);
    memcpy(mind.live, mind.innate, SK_BLOCK_SOURCES * (size_t)blocks->padded * sizeof(float));
}

static uint16_t reading_of(const sk_blocks *blocks, const sk_blocks_mind *mind, uint32_t block)
{
    unsigned type = mind->types[block];
    if (type >= SK_BLOCK_PLANT_HERE && type <= SK_BLOCK_PLANT_RIGHT) {
        return (uint16_t)(SK_READING_PLANTS +
                          (type - SK_BLOCK_PLANT_HERE) * SK_READINGS_A_DIRECTION +
                          mind->plants[block] + 1);
    }
    if (type != SK_BLOCK_INTEGRITY) {
        return (uint16_t)type;
    }
    uint16_t reading = SK_READING_INTEGRITY;
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        int32_t source = sk_block_source(blocks, block, plane);
        reading += source >= 0 && mind->broken[source];
    }
    return reading;
}

double sk_blocks_settle(const sk_species *species, sk_creature creature)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, creature.mind);
    sk_blocks_wiring *wiring = mind.wiring;
    *wiring = (sk_blocks_wiring){0};
    sk_block_link actions[SK_BLOCKS_MOST];
    uint32_t working = 0;
    for (uint32_t block = 0; block < blocks->count; block++) {
        unsigned type = mind.broken[block] ? SK_BLOCK_NOTHING : mind.types[block];
        wiring->broken_count += mind.broken[block];
        wiring->types_present |= 1U << type;
        working += type != SK_BLOCK_NOTHING;
        mind.roles[block] = type == SK_BLOCK_NEURON ? SK_ROLE_NEURON | SK_ROLE_LISTENS : 0;
        if (sk_block_senses(type)) {
            wiring->links[wiring->sensor_count++] =
                (sk_block_link){(uint16_t)block, reading_of(blocks, &mind, block)};
        } else if (type != SK_BLOCK_NEURON) {
            mind.signals[block] = 0;
        }
        if (sk_block_acts(type)) {
            mind.roles[block] = SK_ROLE_LISTENS;
            actions[wiring->action_count++] =
                (sk_block_link){(uint16_t)block, (uint16_t)sk_max(0, (int)type - SK_BLOCK_EAT)};
        }
    }
    memcpy(wiring->links + wiring->sensor_count, actions, wiring->action_count * sizeof *actions);
    return working * blocks->block_cost;
}

static void visit_levels(const sk_blocks *blocks, const char *name, float *levels, sk_codec *codec)
{
    SK_VISIT_ARRAY(codec, name, levels, blocks->count, -1, 1);
    for (uint32_t block = 0; sk_codec_reads(codec) && block < blocks->count; block++) {
        levels[block] = sk_blocks_limit(levels[block]);
    }
}

/* Weights from off the grid mean nothing, so whatever a person wrote for them becomes 0. */
static void clear_edges(const sk_blocks *blocks, float *weights, unsigned plane)
{
    uint32_t width = (uint32_t)blocks->width;
    if (plane / 3 != 1) {
        memset(weights + (plane < 3 ? 0 : blocks->count - width), 0, width * sizeof *weights);
    }
    for (uint32_t row = 0; plane % 3 != 1 && row < blocks->count; row += width) {
        weights[plane % 3 == 0 ? row : row + width - 1] = 0;
    }
}

static void visit_weights(const sk_blocks *blocks, float *weights, sk_codec *codec)
{
    sk_visit_enter_list(codec, "weights");
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        visit_levels(blocks, NULL, weights + (size_t)plane * blocks->padded, codec);
        if (sk_codec_reads(codec)) {
            clear_edges(blocks, weights + (size_t)plane * blocks->padded, plane);
        }
    }
    sk_visit_leave(codec);
}

void sk_blocks_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind parts = sk_blocks_open(blocks, mind);
    if (section == SK_GENOME) {
        sk_visit_choices(codec, "types", parts.types, blocks->count, sk_block_names,
                         SK_BLOCK_TYPES);
        if (sk_visit_has(codec, "plants")) {
            SK_VISIT_ARRAY(codec, "plants", parts.plants, blocks->count, 0, SK_MOST_PLANTS - 1);
        }
        visit_weights(blocks, parts.innate, codec);
    } else if (section == SK_LEARNED) {
        visit_weights(blocks, parts.live, codec);
    } else {
        visit_levels(blocks, "signals", parts.signals, codec);
        visit_levels(blocks, "sent", parts.sent, codec);
        visit_levels(blocks, "received", parts.received, codec);
        SK_VISIT_ARRAY(codec, "broken", parts.broken, blocks->count, 0, 1);
    }
}
