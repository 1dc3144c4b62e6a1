/* One tick of every brain: learn from the last tick, sense, signal, decide. */
#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "kinds/blocks/batch.h"

/* The order is part of every trajectory: four creatures draw for their senses, then for their
 * actions. */
SK_ALWAYS_INLINE void draw_luck(sk_batch *batch, sk_random *stream, size_t count, bool backward)
{
    sk_random random = *stream;
    ptrdiff_t step = backward ? -1 : 1;
    ptrdiff_t first = backward ? (ptrdiff_t)count - 1 : 0;
    for (ptrdiff_t left = (ptrdiff_t)count; left > 0; left -= 4, first += 4 * step) {
        for (ptrdiff_t i = 0; i < 4 && i < left; i++) {
            batch->sense_luck[first + i * step] = sk_random_bits(&random);
        }
        for (ptrdiff_t i = 0; i < 4 && i < left; i++) {
            batch->action_luck[first + i * step] = sk_random_bits(&random);
        }
    }
    *stream = random;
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

/* Takes in meals and wounds. Returns those whose weights are due to relax, a bit for each. */
static uint32_t learn(const sk_batch *batch)
{
    bool learns = batch->population->species->learning.enabled;
    uint32_t felt = 0, relaxing = 0;
    for (const sk_body *body = batch->bodies + batch->count; body > batch->bodies;) {
        body--;
        felt = 2 * felt + ((body->meal | body->wound) != 0);
        relaxing = 2 * relaxing + ((body->age + 1) % SK_BLOCKS_RELAX_TICKS == 0);
    }
    relaxing = learns ? relaxing : 0;
    for (uint32_t left = relaxing; left; left &= left - 1) {
        sk_circuit_fetch_genes(batch->blocks, sk_batch_circuit(batch, (size_t)__builtin_ctz(left)));
    }
    for (; felt; felt &= felt - 1) {
        size_t i = (size_t)__builtin_ctz(felt);
        if (learns && batch->bodies[i].meal != batch->bodies[i].wound) {
            reinforce(batch, i);
        }
        batch->bodies[i].meal = batch->bodies[i].wound = 0;
    }
    return relaxing;
}

static void think_batch(sk_batch *batch, sk_population *population, uint32_t first, bool backward)
{
    sk_simd simd = population->island->model->simd;
    batch->bodies = sk_body_at(population, first);
    batch->traits = sk_traits_at(population, first);
    batch->minds = sk_mind_at(population, first);
    batch->intents = (sk_blocks_intent *)population->scratch + first;
    memset(batch->sheets, 0, SK_BATCH * batch->blocks->sheet_size * sizeof(float));
    if (batch->count == SK_BATCH) { /* which lets the compiler unroll it */
        draw_luck(batch, sk_creature_stream(population), SK_BATCH, backward);
    } else {
        draw_luck(batch, sk_creature_stream(population), batch->count, backward);
    }
    uint32_t relaxing = learn(batch);
    sk_blocks_sense(batch, simd);
    for (; relaxing; relaxing &= relaxing - 1) {
        relax(batch, (size_t)__builtin_ctz(relaxing));
    }
    sk_blocks_signal(batch, simd);
}

void sk_blocks_prepare(sk_population *population)
{
    sk_island_take_view(population->island);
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
    ptrdiff_t span = SK_BATCH * (ptrdiff_t)population->living.mind_size;
    sk_batch batch = {population, blocks, .onward = backward ? -span : span,
                      .sheets = room + MARGIN};
    sk_blocks_prepare_senses(&batch);
    uint32_t count = end - first;
    for (uint32_t done = 0; done < count; done += SK_BATCH) {
        batch.count = (uint32_t)sk_min(SK_BATCH, count - done);
        think_batch(&batch, population, backward ? end - done - batch.count : first + done,
                    backward);
    }
    population->counters[SK_BLOCKS_SENSOR_READS] += batch.reads;
    population->counters[SK_BLOCKS_BRAIN_UPDATES] += (int64_t)count * blocks->passes;
}
