/* Building a circuit from a genome, and keeping it in step with damage. */
#include "kinds/blocks/circuit.h"

#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/batch.h"
#include "kinds/blocks/wide.h"

_Static_assert(SK_BLOCKS_MOST / SK_QUAD * (sizeof(sk_sensors) + sizeof(sk_receivers)) <
                   UINT16_MAX - 2 * sizeof(sk_neurons),
               "offsets within a circuit have 16 bits");

static uint16_t place_of(const sk_blocks *blocks, uint32_t x, uint32_t y)
{
    return (uint16_t)((x + 1) * blocks->column + y + 1);
}

size_t sk_circuit_plan(sk_blocks *blocks)
{
    uint32_t width = (uint32_t)blocks->width;
    blocks->column = (uint32_t)blocks->height + 1;
    blocks->sheet_size = (width + 1) * blocks->column;
    for (uint32_t block = 0; block < blocks->count; block++) {
        blocks->places[block] = place_of(blocks, block % width, block / width);
        blocks->block_at[blocks->places[block]] = (uint16_t)block;
    }
    /* Mouths take the most, and a lone neuron among them adds a four of its own. */
    return sizeof(sk_circuit) + sizeof(sk_neurons) +
           sk_fours(blocks->count) * (sizeof(sk_sensors) + sizeof(sk_receivers));
}

/* Spare lanes sit on the 0 before the first column, where laying a 0 does no harm. */
static void set_places(const sk_blocks *blocks, uint16_t places[SK_QUAD], const uint16_t *members,
                       size_t count)
{
    for (size_t lane = 0; lane < SK_QUAD; lane++) {
        places[lane] = lane < count ? blocks->places[members[lane]] : (uint16_t)blocks->column;
    }
}

static void wire_receivers(const sk_blocks *blocks, const sk_blocks_mind *mind,
                           sk_receivers *receivers, const uint16_t *members, size_t count)
{
    set_places(blocks, receivers->places, members, count);
    for (size_t lane = 0; lane < SK_QUAD && lane < count; lane++) {
        memcpy(receivers->live[lane], mind->innate + sk_weight_at(members[lane], 0),
               sizeof receivers->live[lane]);
    }
}

static void wire_fours(const sk_blocks *blocks, void *memory, const sk_members *members)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    sk_circuit *circuit = memory;
    size_t sensors = circuit->sensor_count, neurons = circuit->neuron_count,
           actions = circuit->action_count;
    circuit->neurons_at = (uint16_t)(sizeof *circuit + sk_fours(sensors) * sizeof(sk_sensors));
    circuit->actions_at = (uint16_t)(circuit->neurons_at + sk_fours(neurons) * sizeof(sk_neurons));
    sk_circuit_parts parts = sk_circuit_open(circuit);
    circuit->tail_at = circuit->actions_at;
    memset(parts.sensors, 0, (size_t)((char *)parts.actions_end - (char *)parts.sensors));
    for (size_t i = 0; i < sensors; i += SK_QUAD) {
        set_places(blocks, parts.sensors[i / SK_QUAD].places, members->sensors + i, sensors - i);
    }
    for (size_t i = 0; i < neurons; i += SK_QUAD) {
        wire_receivers(blocks, &mind, &parts.neurons[i / SK_QUAD].receivers, members->neurons + i,
                       neurons - i);
    }
    for (size_t i = 0; i < actions; i += SK_QUAD) {
        wire_receivers(blocks, &mind, &parts.actions[i / SK_QUAD], members->actions + i,
                       actions - i);
    }
}

void sk_circuit_wire(const sk_blocks *blocks, void *memory)
{
    const uint8_t *types = sk_blocks_open(blocks, memory).types;
    sk_members members;
    size_t sensors = 0, neurons = 0, actions = 0;
    for (uint32_t block = 0; block < blocks->count; block++) {
        members.sensors[sensors] = members.neurons[neurons] = members.actions[actions] =
            (uint16_t)block;
        sensors += sk_block_senses(types[block]);
        neurons += types[block] == SK_BLOCK_NEURON;
        actions += sk_block_acts(types[block]);
    }
    sk_circuit *circuit = memory;
    *circuit = (sk_circuit){(uint16_t)sensors, (uint16_t)neurons, (uint16_t)actions};
    circuit->state = sk_wide_suits(blocks, circuit) ? SK_IS_WIDE : 0;
    (sk_circuit_is_wide(circuit) ? sk_wide_wire : wire_fours)(blocks, memory, &members);
}

unsigned sk_circuit_reading(const sk_blocks *blocks, const sk_blocks_mind *mind, uint32_t block)
{
    unsigned type = mind->broken[block] ? SK_BLOCK_NOTHING : mind->types[block];
    if (type >= SK_BLOCK_PLANT_HERE && type <= SK_BLOCK_PLANT_RIGHT) {
        return mind->plants[block] < blocks->plant_count
                   ? sk_plant_reading(type, mind->plants[block])
                   : SK_BLOCK_NOTHING;
    }
    if (type == SK_BLOCK_CUE) {
        return mind->plants[block] < blocks->cue_count ? SK_READING_CUES + mind->plants[block]
                                                       : SK_BLOCK_NOTHING;
    }
    if (type != SK_BLOCK_INTEGRITY) {
        return type;
    }
    unsigned reading = SK_READING_INTEGRITY;
    for (unsigned plane = 0; plane < SK_BLOCK_SOURCES; plane++) {
        int32_t source = sk_block_source(blocks, block, plane);
        reading += source >= 0 && mind->broken[source];
    }
    return reading;
}

static void settle_fours(const sk_blocks *blocks, void *memory)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    sk_circuit *circuit = memory;
    for (size_t i = 0; i < circuit->sensor_count; i++) {
        sk_sensors *four = &circuit->sensors[i / SK_QUAD];
        uint32_t block = blocks->block_at[four->places[i % SK_QUAD]];
        four->readings[i % SK_QUAD] =
            (uint16_t)(sk_circuit_reading(blocks, &mind, block) * SK_BATCH);
        if (mind.broken[block]) {
            four->signals[i % SK_QUAD] = 0;
        }
    }
    for (size_t i = 0; i < sk_circuit_receiver_count(circuit); i++) {
        sk_receiver receiver = sk_circuit_receiver(blocks, circuit, i);
        int action = (int)sk_max(0, mind.types[receiver.block] - SK_BLOCK_EAT);
        receiver.four->duties[receiver.lane] = mind.broken[receiver.block] ? 0 : 1 << action;
        receiver.four->luck_at[receiver.lane] = (uint8_t)(SK_LUCK_BITS * action);
    }
    sk_circuit_parts parts = sk_circuit_open(circuit);
    for (sk_neurons *four = parts.neurons; four < parts.neurons_end; four++) {
        four->signals = sk_quad_where(four->receivers.duties > 0, four->signals);
    }
}

double sk_blocks_settle(const sk_species *species, sk_creature creature)
{
    const sk_blocks *blocks = species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, creature.mind);
    sk_circuit *circuit = creature.mind;
    uint16_t working = 0, sensors = 0;
    uint8_t broken = 0, curious = 0, marks = 0;
    for (size_t block = 0, count = blocks->count; block < count; block++) {
        uint8_t type = mind.types[block] & (mind.broken[block] - 1); /* `nothing`, if broken */
        broken |= mind.broken[block];
        curious |= (type == SK_BLOCK_COLOUR) | (type == SK_BLOCK_ACTIVITY);
        marks |= type == SK_BLOCK_MARK;
        working += type != SK_BLOCK_NOTHING;
        sensors += sk_block_senses(type);
    }
    circuit->state = (circuit->state & SK_IS_WIDE) | (broken ? SK_HEALING : 0) |
                     (curious ? SK_IS_CURIOUS : 0) | (marks ? SK_SENSES_MARKS : 0) |
                     (uint32_t)sensors << SK_WORKING_SENSORS_AT;
    (sk_circuit_is_wide(circuit) ? sk_wide_settle : settle_fours)(blocks, circuit);
    return working * blocks->block_cost;
}

static void carry(float *in_circuit, float *on_grid, size_t count, bool unfolds)
{
    memcpy(unfolds ? on_grid : in_circuit, unfolds ? in_circuit : on_grid, count * sizeof(float));
}

static void carry_levels(const sk_blocks *blocks, sk_circuit *circuit, sk_blocks_levels *levels,
                         bool unfolds)
{
    if (sk_circuit_is_wide(circuit)) {
        sk_wide_carry(circuit, levels, unfolds);
        return;
    }
    sk_circuit_parts parts = sk_circuit_open(circuit);
    for (size_t i = 0; i < circuit->sensor_count; i++) {
        sk_sensors *four = &parts.sensors[i / SK_QUAD];
        uint32_t block = blocks->block_at[four->places[i % SK_QUAD]];
        carry((float *)&four->signals + i % SK_QUAD, &levels->signals[block], 1, unfolds);
        carry((float *)&four->sent + i % SK_QUAD, &levels->sent[block], 1, unfolds);
    }
    for (size_t i = 0; i < sk_circuit_receiver_count(circuit); i++) {
        sk_receiver at = sk_circuit_receiver(blocks, circuit, i);
        carry(at.four->live[at.lane], &levels->live[sk_weight_at(at.block, 0)], SK_BLOCK_SOURCES,
              unfolds);
        carry((float *)&at.four->received + at.lane, &levels->received[at.block], 1, unfolds);
        if (i < circuit->neuron_count) {
            sk_neurons *four = &parts.neurons[i / SK_QUAD];
            carry((float *)&four->signals + at.lane, &levels->signals[at.block], 1, unfolds);
            carry((float *)&four->sent + at.lane, &levels->sent[at.block], 1, unfolds);
        }
    }
}

void sk_circuit_unfold(const sk_blocks *blocks, void *mind, sk_blocks_levels *levels)
{
    size_t size = blocks->count * sizeof(float);
    memcpy(levels->live, sk_blocks_open(blocks, mind).innate, SK_BLOCK_SOURCES * size);
    memset(levels->signals, 0, size);
    memset(levels->sent, 0, size);
    memset(levels->received, 0, size);
    carry_levels(blocks, mind, levels, true);
}

void sk_circuit_fold(const sk_blocks *blocks, void *mind, const sk_blocks_levels *levels)
{
    carry_levels(blocks, mind, (sk_blocks_levels *)levels, false);
}
