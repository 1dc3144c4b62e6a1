/* One tick of every brain: learn from the last tick, sense, signal, decide. */
#include <math.h>

#include "base/maths.h"
#include "kinds/blocks/blocks.h"
#include "world/view.h"

enum { BATCH = 4 };

/* The plant readings for one direction, indexed by a cell's SK_PLANT bits. */
#define PLANT_READINGS(readings, type)                                                             \
    ((readings) + SK_READING_PLANTS + ((type)-SK_BLOCK_PLANT_HERE) * SK_READINGS_A_DIRECTION)

/* What stays the same for a whole population's tick. */
typedef struct {
    sk_population *population;
    const sk_blocks *blocks;
    const sk_grid *grid;
    sk_blocks_intent *intents;
    sk_random random;
    int64_t reads;
    sk_view view;
    float types[UINT8_MAX + 1]; /* the reading for each content */
    int64_t plenty;             /* the energy that reads as 0: half of what breeding takes */
    float energy_scale;
    float nearness[SK_FARTHEST_SIGHT + 3];
    float readings[SK_READINGS];
} thinker;

static void prepare(thinker *self, sk_population *population)
{
    const sk_species *species = population->species;
    const sk_weather *weather = &population->island->weather;
    *self = (thinker){population, species->settings, &population->island->grid, population->scratch,
                      *sk_creature_stream(population)};
    self->plenty = sk_min(sk_max(1, species->breeding.energy / 2), 1 << 19);
    self->energy_scale = nextafterf(1.0F / (float)self->plenty, 0); /* so no reading passes 1 */
    for (size_t distance = 1; distance < SK_COUNT(self->nearness); distance++) {
        self->nearness[distance] = 1.0F / (float)distance;
    }
    for (int broken = 0; broken <= 8; broken++) {
        self->readings[SK_READING_INTEGRITY + broken] = 1 - (float)broken / 4;
    }
    self->view = sk_island_view(population->island);
    for (int plant = 0; plant <= SK_MOST_PLANTS; plant++) {
        self->types[plant] = plant > 0;
        self->types[SK_CREATURE + plant] = -0.5F;
    }
    self->types[SK_WATER] = -0.75F;
    self->types[SK_ROCK] = -1;
    self->readings[SK_BLOCK_BIAS] = 1;
    self->readings[SK_BLOCK_LIGHT] = sk_blocks_limit((float)(2 * weather->light - 1));
    self->readings[SK_BLOCK_TEMPERATURE] =
        sk_blocks_limit((float)(weather->temperature - species->energy.preferred_temperature) / 20);
}

static void learn(const thinker *self, sk_body *body, const float *traits, void *mind)
{
    const sk_blocks *blocks = self->blocks;
    if (body->meal != body->wound) {
        double gain = traits[SK_LEARNING_RATE] * (body->meal - body->wound) / blocks->reward_scale;
        blocks->kernels.reinforce(blocks, mind, fabs(gain) < SK_BLOCKS_TINY ? 0 : (float)gain);
    }
    if (body->age % SK_BLOCKS_RELAX_TICKS == SK_BLOCKS_RELAX_TICKS - 1) {
        double kept = 1 - (double)traits[SK_RELAXATION];
        for (int ticks = 1; ticks < SK_BLOCKS_RELAX_TICKS; ticks *= 2) {
            kept *= kept;
        }
        blocks->kernels.relax(blocks, mind, sk_blocks_limit((float)(1 - kept)));
    }
}

static void describe_ahead(thinker *self, const sk_body *body, sk_glimpse ahead, uint32_t present)
{
    float *readings = self->readings;
    readings[SK_BLOCK_DISTANCE] = self->nearness[ahead.distance];
    readings[SK_BLOCK_TYPE] = self->types[ahead.content];
    if (present & (1U << SK_BLOCK_COLOUR | 1U << SK_BLOCK_ACTIVITY)) {
        readings[SK_BLOCK_COLOUR] = readings[SK_BLOCK_ACTIVITY] = 0;
        if (ahead.content & SK_CREATURE) {
            uint32_t cell = sk_look(self->grid, body->cell, body->heading, ahead.distance).cell;
            const sk_body *other =
                sk_ref_body(self->population->island, self->grid->occupant[cell]);
            readings[SK_BLOCK_COLOUR] = (float)other->colour / 255;
            readings[SK_BLOCK_ACTIVITY] = (float)other->activity / (SK_ACTIVITIES - 1);
        }
    }
}

static void sense_here(thinker *self, const sk_body *body, uint32_t present, uint64_t luck)
{
    const sk_grid *grid = self->grid;
    float *readings = self->readings;
    uint32_t diet = self->population->species->plant_diet << 1;
    readings[SK_BLOCK_MOUTH] = (float)(diet >> (grid->content[body->cell] & SK_PLANT) & 1);
    readings[SK_BLOCK_ENERGY] =
        (float)(sk_min(body->energy, 2 * self->plenty) - self->plenty) * self->energy_scale;
    readings[SK_BLOCK_MARK] = (float)grid->mark[body->cell] * 0x1.0101p-8F; /* just under 1/255 */
    readings[SK_BLOCK_NOISE] = (float)(int16_t)luck / 32768;
    if (present & 1U << SK_BLOCK_CROWDING) {
        uint64_t taken = (sk_surroundings(grid, body->cell) & sk_every_byte(SK_CREATURE)) >> 7;
        readings[SK_BLOCK_CROWDING] = (float)(taken * sk_every_byte(1) >> 56) / 8;
    }
}

/* Rounds a trait up or down, by 16 random bits, so that its fraction counts too. */
static uint32_t whole(float trait, uint64_t luck)
{
    return ((uint32_t)(trait * 65536) + (uint16_t)luck) >> 16;
}

static void sense(thinker *self, const sk_body *body, const float *traits,
                  const sk_blocks_mind *mind, uint64_t luck)
{
    static const unsigned turns[3] = {0, SK_DIRECTIONS - 1, 1};
    const sk_blocks_wiring *wiring = mind->wiring;
    const uint8_t *here = sk_view_at(&self->view, body->cell);
    uint32_t range = whole(traits[SK_SIGHT], luck >> 16);
    float *seen[4] = {PLANT_READINGS(self->readings, SK_BLOCK_PLANT_HERE) + (*here & SK_PLANT)};
    *seen[0] = 1;
#pragma GCC unroll 3
    for (int ray = 0; ray < 3; ray++) {
        sk_glimpse glimpse =
            sk_view_look(&self->view, here, body->cell, body->heading + turns[ray], range);
        /* A creature hides the plant under it. */
        unsigned plant = glimpse.content & -(unsigned)(glimpse.content <= SK_PLANT);
        seen[ray + 1] = PLANT_READINGS(self->readings, SK_BLOCK_PLANT_AHEAD + ray) + plant;
        *seen[ray + 1] = self->nearness[glimpse.distance];
        if (ray == 0) {
            describe_ahead(self, body, glimpse, wiring->types_present);
        }
    }
    sense_here(self, body, wiring->types_present, luck);
    for (uint32_t i = 0, count = wiring->sensor_count; i < count; i++) {
        mind->signals[wiring->links[i].block] = self->readings[wiring->links[i].index];
    }
    *seen[0] = *seen[1] = *seen[2] = *seen[3] = 0;
}

/* An action block fires with a chance equal to its input. A turn fires either way, by its sign. */
static sk_blocks_intent decide(const sk_blocks_wiring *wiring, const float *inputs, uint64_t luck)
{
    const sk_block_link *links = wiring->links + wiring->sensor_count;
    int32_t strengths[SK_BLOCK_ACTIONS] = {0};
    unsigned forward = 0;
    unsigned backward = 0;
    for (uint32_t i = 0, count = wiring->action_count; i < count; i++) {
        unsigned action = links[i].index;
        int32_t strength = (int32_t)(inputs[links[i].block] * 128);
        strengths[action] = strength > strengths[action] ? strength : strengths[action];
        int32_t needed = (int32_t)(luck >> 7 * action & 127);
        forward |= (unsigned)(strength > needed) << action;
        backward |= (unsigned)(-strength > needed) << action;
    }
    backward &= SK_FIRED(SK_BLOCK_TURN);
    return (sk_blocks_intent){
        .fired = (uint16_t)(forward | backward),
        .turn = (int8_t)(!!(forward & SK_FIRED(SK_BLOCK_TURN)) - !!backward),
        .mark = (uint8_t)sk_max(0, 2 * strengths[SK_BLOCK_EJECT_MARK - SK_BLOCK_EAT] - 1),
        .colour = (uint8_t)sk_max(0, 2 * strengths[SK_BLOCK_CHANGE_COLOUR - SK_BLOCK_EAT] - 1),
    };
}

static void perceive(thinker *self, uint32_t slot)
{
    const sk_population *population = self->population;
    sk_body *body = sk_body_at(population, slot);
    const float *traits = sk_traits_at(population, slot);
    void *memory = sk_mind_at(population, slot);
    sk_blocks_mind mind = sk_blocks_open(self->blocks, memory);
    if (population->species->learning.enabled) {
        learn(self, body, traits, memory);
    }
    body->meal = body->wound = 0;
    uint64_t luck = sk_random_bits(&self->random);
    sense(self, body, traits, &mind, luck);
    self->intents[slot].steps = (uint8_t)whole(traits[SK_SPEED], luck >> 32);
    self->reads += mind.wiring->sensor_count;
}

static void resolve(thinker *self, uint32_t slot, const float *inputs)
{
    const sk_blocks_wiring *wiring = sk_mind_at(self->population, slot);
    sk_blocks_intent intent = decide(wiring, inputs, sk_random_bits(&self->random));
    bool moves = intent.fired & SK_FIRED(SK_BLOCK_MOVE);
    intent.steps = (uint8_t)(moves * self->intents[slot].steps);
    intent.healing = wiring->broken_count > 0;
    self->intents[slot] = intent;
}

SK_ALWAYS_INLINE void prefetch(const char *from, const char *end)
{
    for (; from < end; from += SK_CACHE_LINE) {
        __builtin_prefetch(from);
    }
}

static const char *fetch_ahead(const thinker *self, uint32_t slot)
{
    return sk_mind_at(self->population, slot < self->population->acting ? slot : 0);
}

/* Each stage goes through the whole batch, so the CPU always has independent work in view. Minds
 * outgrow the cache, so each stage also fetches what a later one will read. */
static void think_batch(thinker *self, uint32_t first, uint32_t step, uint32_t count)
{
    const sk_blocks *blocks = self->blocks;
    size_t live_at = blocks->floats_at + 3 * sizeof(float) * blocks->padded;
    size_t half = live_at + SK_BLOCK_SOURCES * sizeof(float) * blocks->padded / 2;
    _Alignas(SK_CACHE_LINE) float inputs[BATCH * SK_BLOCKS_MOST];
    for (uint32_t i = 0, slot = first; i < count; i++, slot += step) {
        const char *mind = fetch_ahead(self, slot);
        prefetch(mind + half, mind + 2 * half - live_at);
        perceive(self, slot);
    }
    for (uint32_t i = 0, slot = first; i < count; i++, slot += step) {
        const char *mind = fetch_ahead(self, slot + BATCH * step);
        prefetch(mind, mind + 2 * SK_CACHE_LINE);
        prefetch(mind + blocks->roles_at, mind + half);
        blocks->kernels.signal(blocks, sk_mind_at(self->population, slot),
                               inputs + i * blocks->padded);
    }
    for (uint32_t i = 0, slot = first; i < count; i++, slot += step) {
        resolve(self, slot, inputs + i * blocks->padded);
    }
}

/* Odd ticks go backward, and so start on the minds that are still in cache. */
void sk_blocks_think(sk_population *population)
{
    thinker self;
    prepare(&self, population);
    uint32_t count = population->acting;
    bool backward = population->island->tick % 2;
    for (uint32_t done = 0; done < count; done += BATCH) {
        think_batch(&self, backward ? count - 1 - done : done, backward ? UINT32_MAX : 1,
                    (uint32_t)sk_min(BATCH, count - done));
    }
    *sk_creature_stream(population) = self.random;
    population->counters[SK_BLOCKS_SENSOR_READS] += self.reads;
    population->counters[SK_BLOCKS_BRAIN_UPDATES] += (int64_t)count * self.blocks->passes;
}
