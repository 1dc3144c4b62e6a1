/* One tick of every brain: learn from the last tick, sense, signal, decide. */
#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/batch.h"
#include "kinds/blocks/wide.h"

/* The order is part of every trajectory: four creatures draw for their senses, then for their
 * actions. */
SK_ALWAYS_INLINE void draw(sk_luck *luck, sk_random *stream, size_t count, bool backward)
{
    sk_random random = *stream;
    ptrdiff_t step = backward ? -1 : 1;
    ptrdiff_t first = backward ? (ptrdiff_t)count - 1 : 0;
    for (ptrdiff_t left = (ptrdiff_t)count; left > 0; left -= 4, first += 4 * step) {
        for (ptrdiff_t i = 0; i < 4 && i < left; i++) {
            luck->senses[first + i * step] = sk_random_bits(&random);
        }
        for (ptrdiff_t i = 0; i < 4 && i < left; i++) {
            luck->actions[first + i * step] = sk_random_bits(&random);
        }
    }
    *stream = random;
}

static void draw_luck(sk_luck *luck, sk_random *stream, size_t count, bool backward)
{
    if (count >= SK_BATCH) { /* which lets the compiler unroll it */
        draw(luck, stream, SK_BATCH, backward);
    } else {
        *luck = (sk_luck){0};
        draw(luck, stream, count, backward);
    }
}

static void reinforce(const sk_batch *batch, size_t i)
{
    const sk_blocks *blocks = batch->blocks;
    const sk_body *body = &batch->bodies[i];
    double gain = sk_batch_traits(batch, i)[SK_LEARNING_RATE] * (body->meal - body->wound) /
                  blocks->reward_scale;
    sk_circuit_reinforce(blocks, sk_batch_circuit(batch, i), batch->sheets + i * blocks->sheet_size,
                         fabs(gain) < SK_BLOCKS_TINY ? 0 : (float)gain);
}

static void relax(const sk_batch *batch, size_t i)
{
    double kept = 1 - (double)sk_batch_traits(batch, i)[SK_RELAXATION];
    for (int ticks = 1; ticks < SK_BLOCKS_RELAX_TICKS; ticks *= 2) {
        kept *= kept;
    }
    sk_circuit_relax(batch->blocks, sk_batch_circuit(batch, i), sk_blocks_limit((float)(1 - kept)));
}

static void learn(const sk_batch *batch)
{
    bool learns = batch->population->species->learning.enabled;
    for (uint32_t left = batch->felt; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        if (learns && batch->bodies[i].meal != batch->bodies[i].wound) {
            reinforce(batch, i);
        }
        batch->bodies[i].meal = batch->bodies[i].wound = 0;
    }
    for (uint32_t left = batch->relaxing; left; left &= left - 1) {
        relax(batch, (size_t)__builtin_ctz(left));
    }
}

/* Completes the intents. Whatever can be worked out here is cheaper than in a creature's turn. */
SK_ALWAYS_INLINE void intend(sk_batch *batch)
{
    const uint32_t action_cost = batch->blocks->costs[0], step_cost = batch->blocks->cost_of_step;
    const uint32_t all_steps = (1U << SK_MARK_AT) - (1U << SK_STEPS_AT);
    sk_blocks_intent intents[SK_BATCH];
    SK_EACH_LANE
    {
        uint32_t deeds = batch->deeds[i];
        deeds &= ~all_steps | -(deeds / SK_FIRED(SK_BLOCK_MOVE) % 2);
        uint32_t turns = (deeds / SK_FIRED(SK_BLOCK_TURN) | deeds / SK_TURNED_LEFT) % 2;
        intents[i].deeds = deeds;
        intents[i].cost = (deeds / SK_FIRED(SK_BLOCK_EAT) % 2 + turns) * action_cost +
                          ((deeds & all_steps) >> SK_STEPS_AT) * step_cost +
                          sk_blocks_aimed_cost(batch->blocks, deeds);
    }
    if (batch->count == SK_BATCH) {
        memcpy(batch->intents, intents, sizeof intents);
    } else {
        memcpy(batch->intents, intents, batch->count * sizeof *intents);
    }
}

static void complete_intents(sk_batch *batch, sk_simd simd);
SK_FOR_EACH_WIDTH(complete_intents, intend, sk_batch *)

static void sense(sk_batch *batch, const sk_population *population, uint32_t first)
{
    sk_simd simd = population->island->model->simd;
    batch->bodies = sk_body_at(population, first);
    batch->traits = sk_traits_at(population, first);
    batch->minds = sk_mind_at(population, first);
    batch->intents = (sk_blocks_intent *)population->scratch + first;
    sk_blocks_gather(batch, simd);
    batch->relaxing = population->species->learning.enabled ? batch->relaxing : 0;
    for (uint32_t left = batch->relaxing; left; left &= left - 1) {
        sk_circuit_fetch_genes(batch->blocks, sk_batch_circuit(batch, (size_t)__builtin_ctz(left)));
    }
    sk_blocks_sense(batch, simd);
    if (sk_feeding_matters(&population->species->feeding)) {
        sk_blocks_sense_niches(batch, simd);
    }
    if (batch->blocks->cue_count > 0) {
        sk_blocks_sense_cues(batch, simd);
    }
}

static void decide(sk_batch *batch)
{
    sk_simd simd = batch->population->island->model->simd;
    if (batch->in_fours) {
        memset(batch->sheets, 0, SK_BATCH * batch->blocks->sheet_size * sizeof(float));
    }
    learn(batch);
    if (batch->in_fours) {
        sk_blocks_signal(batch, simd);
    }
    if (SK_WIDE_KERNELS && batch->wide) {
        sk_wide_signal(batch);
    }
    complete_intents(batch, simd);
}

void sk_blocks_prepare(sk_population *population)
{
    sk_island_open_view(population->island);
}

void sk_blocks_survey(sk_population *population, uint32_t part, uint32_t parts)
{
    sk_island_take_view(population->island, part, parts);
}

void sk_blocks_think(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_blocks *blocks = population->species->settings;
    /* Sheets share the columns of 0s between them, and loads reach a little past either end. */
    enum { MARGIN = 2 * SK_BLOCKS_LONGEST_SIDE };
    _Alignas(SK_CACHE_LINE) float room[SK_BATCH * SK_BLOCKS_LARGEST_SHEET + 2 * MARGIN];
    memset(room, 0, MARGIN * sizeof *room);
    memset(room + MARGIN + SK_BATCH * blocks->sheet_size, 0, MARGIN * sizeof *room);
    /* Odd ticks go backward, and so start on the minds that are still in cache. */
    bool backward = population->island->tick % 2;
    sk_batch batch; /* too large to clear for every run of slots */
    batch.population = population;
    batch.blocks = blocks;
    batch.onward = backward ? -SK_BATCH : SK_BATCH;
    batch.sheets = room + MARGIN;
    batch.reads = 0;
    sk_blocks_prepare_senses(&batch);
    uint32_t count = end - first;
    sk_luck lucks[2];
    draw_luck(&lucks[0], sk_creature_stream(population), count, backward);
    for (uint32_t done = 0; done < count; done += SK_BATCH) {
        batch.count = (uint32_t)sk_min(SK_BATCH, count - done);
        if (backward && done + SK_BATCH >= count && population->island->tiled) {
            batch.onward = 2 * (ptrdiff_t)count - SK_BATCH; /* where the next run will start */
        }
        batch.luck = &lucks[done / SK_BATCH % 2];
        sense(&batch, population, backward ? end - done - batch.count : first + done);
        /* The next batch's luck is something to work on while the senses wait for memory. */
        draw_luck(&lucks[1 - done / SK_BATCH % 2], sk_creature_stream(population),
                  count - done - batch.count, backward);
        decide(&batch);
    }
    population->counters[SK_BLOCKS_SENSOR_READS] += batch.reads;
    population->counters[SK_BLOCKS_BRAIN_UPDATES] += (int64_t)count * blocks->passes;
}
