/* A mind's stored form. It covers the whole grid, whatever the circuit holds. */
#include "kinds/blocks/circuit.h"

static void visit_levels(const sk_blocks *blocks, const char *name, float *levels, sk_codec *codec)
{
    SK_VISIT_ARRAY(codec, name, levels, blocks->count, -1, 1);
    for (uint32_t block = 0; sk_codec_reads(codec) && block < blocks->count; block++) {
        levels[block] = sk_blocks_limit(levels[block]);
    }
}

/* Weights from off the grid mean nothing, so whatever a person wrote for them becomes 0. */
static void visit_weights(const sk_blocks *blocks, float *weights, sk_codec *codec)
{
    bool reads = sk_codec_reads(codec);
    size_t count = blocks->count;
    float list[SK_BLOCKS_MOST];
    sk_visit_enter_list(codec, "weights");
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        float *first = weights + sk_weight_at(0, plane);
        for (size_t block = 0; !reads && block < count; block++) {
            list[block] = first[block * SK_BLOCK_SOURCES];
        }
        visit_levels(blocks, NULL, list, codec);
        for (size_t block = 0; reads && block < count; block++) {
            first[block * SK_BLOCK_SOURCES] = blocks->sources[block] >> plane & 1 ? list[block] : 0;
        }
    }
    sk_visit_leave(codec);
}

static void visit_genome(const sk_blocks *blocks, void *memory, sk_codec *codec)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    sk_visit_choices(codec, "types", mind.types, blocks->count, sk_block_names, SK_BLOCK_TYPES);
    if (sk_visit_has(codec, "plants")) {
        SK_VISIT_ARRAY(codec, "plants", mind.plants, blocks->count, 0, SK_MOST_PLANTS - 1);
    }
    visit_weights(blocks, mind.innate, codec);
    if (sk_codec_reads(codec)) {
        sk_circuit_wire(blocks, memory);
    }
}

void sk_blocks_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_blocks *blocks = species->settings;
    if (section == SK_GENOME) {
        visit_genome(blocks, mind, codec);
        return;
    }
    sk_blocks_levels levels;
    sk_circuit_unfold(blocks, mind, &levels);
    if (section == SK_LEARNED) {
        visit_weights(blocks, levels.live, codec);
    } else {
        visit_levels(blocks, "signals", levels.signals, codec);
        visit_levels(blocks, "sent", levels.sent, codec);
        visit_levels(blocks, "received", levels.received, codec);
        SK_VISIT_ARRAY(codec, "broken", sk_blocks_open(blocks, mind).broken, blocks->count, 0, 1);
    }
    if (sk_codec_reads(codec)) {
        sk_circuit_fold(blocks, mind, &levels);
    }
}
