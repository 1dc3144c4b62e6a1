/* The passes of a signal through the circuits that are in fours, and what their actions make of it.
 */
#include "base/maths.h"
#include "base/prefetch.h"
#include "kinds/blocks/batch.h"

/* A circuit's sensors were asked for a batch ahead. Now its size is known, and the rest is asked
 * for from both ends, which covers up to two fours of neurons and two of actions without a branch.
 */
enum { NEURONS_SIZE = 7 * SK_CACHE_LINE, ACTIONS_SIZE = 6 * SK_CACHE_LINE };

/* A creature's bit in `contents` hides the plant under it. */
SK_ALWAYS_INLINE void read_plants(sk_batch *batch)
{
    for (int32_t plant = 0, count = (int32_t)batch->blocks->plant_count; plant < count; plant++) {
        for (unsigned way = 0; way < SK_WAYS; way++) {
            unsigned reading = sk_plant_reading(SK_BLOCK_PLANT_HERE + way, (unsigned)plant);
            SK_EACH_LANE
            {
                batch->readings[reading][i] =
                    (float)(batch->contents[way][i] == plant + 1) * batch->nearness[way][i];
            }
        }
    }
}

SK_ALWAYS_INLINE void fill_sensors(const sk_batch *batch)
{
    const size_t mind_size = batch->population->living.mind_size;
    const size_t sheet_size = batch->blocks->sheet_size;
    const float keep = (float)batch->blocks->activity_memory;
    unsigned char *minds = batch->minds;
    float *sheets = batch->sheets;
    for (uint32_t left = batch->in_fours; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        unsigned char *mind = minds + i * mind_size;
        float *sheet = sheets + i * sheet_size;
        const float *readings = (const float *)batch->readings + i;
        SK_OPAQUE(sheet);
        SK_OPAQUE(readings);
        sk_circuit_parts parts = sk_circuit_open((sk_circuit *)mind);
        sk_prefetch(mind + SK_CIRCUIT_HEAD, NEURONS_SIZE);
        sk_prefetch((char *)parts.actions_end - 1 - (ACTIONS_SIZE - SK_CACHE_LINE), ACTIONS_SIZE);
        for (sk_sensors *four = parts.sensors; four < parts.sensors_end; four++) {
            const uint16_t *at = four->readings;
            float values[SK_QUAD] = {readings[at[0]], readings[at[1]], readings[at[2]],
                                     readings[at[3]]};
#pragma GCC unroll 4
            for (int lane = 0; lane < SK_QUAD; lane++) {
                sheet[four->places[lane]] = values[lane];
            }
            four->signals = (sk_quad){values[0], values[1], values[2], values[3]};
            four->sent = sk_circuit_fade(four->sent, four->signals, keep);
        }
    }
}

/* Four neurons or actions, and whose they are. */
typedef struct {
    sk_receivers *four;
    uint32_t sheet_at;
    uint32_t creature;
} task;

enum { MOST_TASKS = SK_BATCH * SK_BLOCKS_MOST / SK_QUAD + 2 };

/* Most circuits have one or two fours of each sort, and listing those takes no branch. */
SK_ALWAYS_INLINE task *list(task *end, task first, size_t count, size_t size)
{
    char *fours = (char *)first.four;
    end[0] = (task){(sk_receivers *)fours, first.sheet_at, first.creature};
    end[1] = (task){(sk_receivers *)(fours + size), first.sheet_at, first.creature};
    for (size_t i = 2; __builtin_expect(i < count, 0); i++) {
        end[i] = (task){(sk_receivers *)(fours + i * size), first.sheet_at, first.creature};
    }
    return end + count;
}

SK_ALWAYS_INLINE void lay_neurons(const task *first, const task *end, float *sheets)
{
    for (const task *at = first; at < end; at++) {
        sk_sheet_lay(sheets + at->sheet_at, at->four->places, &((sk_neurons *)at->four)->signals);
    }
}

static uint32_t strengthen(uint32_t deeds, int at, int32_t strength)
{
    uint32_t shade = (uint32_t)sk_max((uint8_t)(deeds >> at), 2 * strength - 1);
    return (deeds & ~((uint32_t)UINT8_MAX << at)) | shade << at;
}

/* A mark or a colour is as strong as the strongest block that fired it. */
__attribute__((noinline)) static void shade(uint32_t *deeds, sk_quad_bits fired,
                                            sk_quad_bits strengths)
{
    for (int lane = 0; lane < SK_QUAD; lane++) {
        if (fired[lane] & SK_FIRED(SK_BLOCK_EJECT_MARK)) {
            *deeds = strengthen(*deeds, SK_MARK_AT, strengths[lane]);
        } else if (fired[lane] & SK_FIRED(SK_BLOCK_CHANGE_COLOUR)) {
            *deeds = strengthen(*deeds, SK_COLOUR_AT, strengths[lane]);
        }
    }
}

/* An action block fires with a chance equal to its input. A turn fires either way, by its sign. */
SK_ALWAYS_INLINE void decide(const sk_receivers *four, sk_quad inputs, uint64_t luck,
                             uint32_t *deeds)
{
    const uint8_t *at = four->luck_at;
    sk_quad_bits needed = {(int32_t)(luck >> at[0]), (int32_t)(luck >> at[1]),
                           (int32_t)(luck >> at[2]), (int32_t)(luck >> at[3])};
    needed &= SK_LUCK_LEVELS - 1;
    sk_quad_bits strengths = sk_quad_truncate(inputs * (float)SK_LUCK_LEVELS);
    sk_quad_bits left = (four->duties & (int32_t)SK_FIRED(SK_BLOCK_TURN)) *
                        (int32_t)(SK_TURNED_LEFT / SK_FIRED(SK_BLOCK_TURN));
    sk_quad_bits fired = (four->duties & (strengths > needed)) | (left & (-strengths > needed));
    unsigned any = (unsigned)sk_quad_any_bits(fired);
    *deeds |= any;
    if (any & (SK_FIRED(SK_BLOCK_EJECT_MARK) | SK_FIRED(SK_BLOCK_CHANGE_COLOUR))) {
        shade(deeds, fired, strengths);
    }
}

SK_ALWAYS_INLINE void signal(sk_batch *batch)
{
    const size_t column = batch->blocks->column;
    const float keep = (float)batch->blocks->activity_memory;
    float *sheets = batch->sheets;
    read_plants(batch);
    fill_sensors(batch);
    task neurons[MOST_TASKS], actions[MOST_TASKS];
    task *neurons_end = neurons, *actions_end = actions;
    for (uint32_t left = batch->in_fours; left; left &= left - 1) {
        uint32_t i = (uint32_t)__builtin_ctz(left);
        sk_circuit *circuit = sk_batch_circuit(batch, i);
        sk_circuit_parts parts = sk_circuit_open(circuit);
        task first = {&parts.neurons->receivers, i * batch->blocks->sheet_size, i};
        neurons_end = list(neurons_end, first, sk_fours(circuit->neuron_count), sizeof(sk_neurons));
        first.four = parts.actions;
        actions_end =
            list(actions_end, first, sk_fours(circuit->action_count), sizeof(sk_receivers));
    }
    lay_neurons(neurons, neurons_end, sheets);
    for (int32_t pass = 1; pass < batch->blocks->passes; pass++) {
        for (const task *at = neurons; at < neurons_end; at++) {
            ((sk_neurons *)at->four)->signals =
                sk_circuit_receive(at->four, sheets + at->sheet_at, column);
        }
        lay_neurons(neurons, neurons_end, sheets);
    }
    /* The last pass, which is the only one that matters to actions. */
    for (const task *at = neurons; at < neurons_end; at++) {
        sk_neurons *four = (sk_neurons *)at->four;
        four->signals = sk_circuit_receive(at->four, sheets + at->sheet_at, column);
        four->sent = sk_circuit_fade(four->sent, four->signals, keep);
        four->receivers.received = sk_circuit_fade(four->receivers.received, four->signals, keep);
    }
    for (const task *at = actions; at < actions_end; at++) {
        sk_quad inputs = sk_circuit_receive(at->four, sheets + at->sheet_at, column);
        at->four->received = sk_circuit_fade(at->four->received, inputs, keep);
        decide(at->four, inputs, batch->luck->actions[at->creature], &batch->deeds[at->creature]);
    }
}

SK_FOR_EACH_CPU(sk_blocks_signal, signal, sk_batch *)
