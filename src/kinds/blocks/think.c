/* One tick of every brain: learn from the last tick, sense, signal, decide. */
#include <math.h>

#include "base/maths.h"
#include "kinds/blocks/blocks.h"
#include "world/senses.h"

/* The plant readings for one direction, indexed by a cell's SK_PLANT bits. */
#define PLANT_READINGS(readings, type)                                                             \
    ((readings) + SK_READING_PLANTS + ((type)-SK_BLOCK_PLANT_HERE) * SK_READINGS_A_DIRECTION)

/* What stays the same for a whole population's tick. */
typedef struct {
    sk_population *population;
    const sk_blocks *blocks;
    const sk_grid *grid;
    float energy_scale;
    float nearness[SK_FARTHEST_SIGHT + 3];
    float readings[SK_READINGS];
} thinker;

static void prepare(thinker *self, sk_population *population)
{
    const sk_species *species = population->species;
    const sk_weather *weather = &population->island->weather;
    *self = (thinker){population, species->settings, &population->island->grid};
    self->energy_scale = 2.0F / (float)sk_max(1, species->breeding.energy);
    for (size_t distance = 1; distance < SK_COUNT(self->nearness); distance++) {
        self->nearness[distance] = 1.0F / (float)distance;
    }
    for (int broken = 0; broken <= 8; broken++) {
        self->readings[SK_READING_INTEGRITY + broken] = 1 - (float)broken / 4;
    }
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

static void describe_ahead(thinker *self, sk_sighting ahead, uint32_t present)
{
    /* By content's top three bits: a plant, water, rock or a creature. */
    static const float types[8] = {1, -0.75F, -1, 0, -0.5F};
    float *readings = self->readings;
    readings[SK_BLOCK_DISTANCE] = ahead.content ? self->nearness[ahead.distance] : 0;
    readings[SK_BLOCK_TYPE] = ahead.content ? types[ahead.content >> 5] : 0;
    if (present & (1U << SK_BLOCK_COLOUR | 1U << SK_BLOCK_ACTIVITY)) {
        readings[SK_BLOCK_COLOUR] = readings[SK_BLOCK_ACTIVITY] = 0;
        if (ahead.content & SK_CREATURE) {
            const sk_body *other =
                sk_ref_body(self->population->island, self->grid->occupant[ahead.cell]);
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
    readings[SK_BLOCK_ENERGY] = sk_blocks_limit((float)body->energy * self->energy_scale - 1);
    readings[SK_BLOCK_MARK] = (float)grid->mark[body->cell] / 255;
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
    uint32_t range = whole(traits[SK_SIGHT], luck >> 16);
    float *seen[4] = {PLANT_READINGS(self->readings, SK_BLOCK_PLANT_HERE) +
                      (self->grid->content[body->cell] & SK_PLANT)};
    *seen[0] = 1;
#pragma GCC unroll 3
    for (int ray = 0; ray < 3; ray++) {
        sk_sighting sighting = sk_look(self->grid, body->cell, body->heading + turns[ray], range);
        /* A creature hides the plant under it. */
        unsigned plant = sighting.content & SK_BLOCKED ? 0 : sighting.content;
        seen[ray + 1] = PLANT_READINGS(self->readings, SK_BLOCK_PLANT_AHEAD + ray) + plant;
        *seen[ray + 1] = self->nearness[sighting.distance];
        if (ray == 0) {
            describe_ahead(self, sighting, wiring->types_present);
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
        int32_t strength = strengths[action] = (int32_t)(inputs[links[i].block] * 128);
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

void sk_blocks_think(sk_population *population)
{
    thinker self;
    prepare(&self, population);
    const sk_blocks *blocks = self.blocks;
    sk_blocks_intent *intents = population->scratch;
    sk_random random = *sk_creature_stream(population);
    _Alignas(SK_CACHE_LINE) float inputs[SK_BLOCKS_MOST];
    int64_t reads = 0;
    for (uint32_t slot = 0; slot < population->acting; slot++) {
        sk_body *body = sk_body_at(population, slot);
        const float *traits = sk_traits_at(population, slot);
        void *memory = sk_mind_at(population, slot);
        sk_blocks_mind mind = sk_blocks_open(blocks, memory);
        if (population->species->learning.enabled) {
            learn(&self, body, traits, memory);
        }
        body->meal = body->wound = 0;
        uint64_t luck = sk_random_bits(&random);
        sense(&self, body, traits, &mind, luck);
        blocks->kernels.signal(blocks, memory, inputs);
        intents[slot] = decide(mind.wiring, inputs, sk_random_bits(&random));
        bool moves = intents[slot].fired & SK_FIRED(SK_BLOCK_MOVE);
        intents[slot].steps = (uint8_t)(moves * whole(traits[SK_SPEED], luck >> 32));
        intents[slot].healing = mind.wiring->broken_count > 0;
        reads += mind.wiring->sensor_count;
    }
    *sk_creature_stream(population) = random;
    population->counters[SK_BLOCKS_SENSOR_READS] += reads;
    population->counters[SK_BLOCKS_BRAIN_UPDATES] += (int64_t)population->acting * blocks->passes;
}
