/* What sensor blocks read. Each reading is worked out for a whole batch, in a loop that the
 * compiler can turn into vectors. */
#include <math.h>

#include "base/maths.h"
#include "base/prefetch.h"
#include "kinds/blocks/batch.h"
#include "world/coast.h"

/* Over `i`. Unrolled, it would not become vectors. Nor would a body with a choice between floats.
 */
#define EACH_LANE _Pragma("GCC unroll 4") for (size_t i = 0; i < SK_BATCH; i++)

enum { AHEAD, LEFT, RIGHT, RAYS };
static const unsigned TURNS[RAYS] = {0, SK_DIRECTIONS - 1, 1};

/* A circuit's sensors are asked for a batch ahead. Then its size is known, and the rest is asked
 * for from both ends, which covers up to two fours of neurons and two of actions without a branch.
 */
enum {
    SENSORS_SIZE = 4 * SK_CACHE_LINE,
    NEURONS_SIZE = 7 * SK_CACHE_LINE,
    ACTIONS_SIZE = 6 * SK_CACHE_LINE
};

/* What the senses start from, gathered from bodies and the island. */
typedef struct {
    sk_glimpses rays[RAYS];
    uint32_t cells[SK_BATCH];
    int32_t energies[SK_BATCH];
    uint32_t curious; /* a bit for each that can tell the colour or activity of another */
    uint8_t headings[SK_BATCH], ranges[SK_BATCH];
    uint8_t underfoot[SK_BATCH], marks[SK_BATCH], crowds[SK_BATCH];
} facts;

static void set_all(float readings[SK_BATCH], float value)
{
    EACH_LANE
    {
        readings[i] = value;
    }
}

void sk_blocks_prepare_senses(sk_batch *batch)
{
    const sk_population *population = batch->population;
    const sk_weather *weather = &population->island->weather;
    double warmth = weather->temperature - population->species->energy.preferred_temperature;
    batch->view = sk_island_view(population->island);
    for (int broken = 0; broken <= 8; broken++) {
        set_all(batch->readings[SK_READING_INTEGRITY + broken], 1 - (float)broken / 4);
    }
    set_all(batch->readings[SK_BLOCK_BIAS], 1);
    set_all(batch->readings[SK_BLOCK_LIGHT], sk_blocks_limit((float)(2 * weather->light - 1)));
    set_all(batch->readings[SK_BLOCK_TEMPERATURE], sk_blocks_limit((float)warmth / 20));
}

/* Rounds a trait up or down, by 16 random bits, so that its fraction counts too. */
static uint8_t whole(float trait, uint64_t luck)
{
    return (uint8_t)(((int32_t)(trait * 65536) + (uint16_t)luck) >> 16);
}

SK_ALWAYS_INLINE void gather_from_bodies(sk_batch *batch, facts *known)
{
    const sk_pool pool = batch->population->living;
    const ptrdiff_t onward = batch->onward;
    const unsigned char *mind = batch->minds;
    const float *traits = batch->traits;
    sk_blocks_intent *intents = batch->intents;
    uint32_t curious = 0, reads = 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const sk_circuit *circuit = (const sk_circuit *)mind;
        sk_prefetch(mind + onward, SENSORS_SIZE); /* no fault, if that is past the last */
        __builtin_prefetch((const char *)&batch->bodies[i] +
                           (onward < 0 ? -1 : 1) * (ptrdiff_t)sizeof(sk_body[SK_BATCH]));
        uint64_t luck = batch->sense_luck[i];
        known->ranges[i] = whole(traits[SK_SIGHT], luck >> 16);
        intents[i] = (sk_blocks_intent){circuit->healing, whole(traits[SK_SPEED], luck >> 32)};
        curious |= (uint32_t)circuit->curious << i;
        reads += circuit->working_sensors;
        mind += pool.mind_size;
        traits += pool.trait_count;
    }
    known->curious = curious;
    batch->reads += reads;
}

SK_ALWAYS_INLINE void gather_from_island(const sk_batch *batch, facts *known)
{
    const sk_view view = batch->view;
    const uint8_t *marks = view.grid->mark;
    const sk_body *bodies = batch->bodies;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        uint32_t cell = known->cells[i] = bodies[i].cell;
        unsigned heading = known->headings[i] = bodies[i].heading;
        const uint8_t *here = sk_view_at(&view, cell);
        known->energies[i] = bodies[i].energy;
        known->marks[i] = marks[cell];
        known->underfoot[i] = *here;
        known->crowds[i] = (uint8_t)sk_view_crowd(&view, here);
#pragma GCC unroll 3
        for (int ray = 0; ray < RAYS; ray++) {
            sk_view_aim(&known->rays[ray], i, here,
                        view.steps[(heading + TURNS[ray]) % SK_DIRECTIONS]);
        }
    }
    for (int ray = 0; ray < RAYS; ray++) {
        sk_view_glimpse(&view, &known->rays[ray], known->cells, known->headings, TURNS[ray],
                        known->ranges);
    }
}

SK_ALWAYS_INLINE void read_here(sk_batch *batch, const facts *known)
{
    const sk_blocks *blocks = batch->blocks;
    const int32_t plenty = blocks->plenty;
    const float energy_scale = blocks->energy_scale;
    const uint32_t diet = batch->population->species->plant_diet << 1;
    float(*readings)[SK_BATCH] = batch->readings;
    EACH_LANE
    {
        int32_t energy = known->energies[i] < 2 * plenty ? known->energies[i] : 2 * plenty;
        readings[SK_BLOCK_ENERGY][i] = (float)(energy - plenty) * energy_scale;
        readings[SK_BLOCK_MOUTH][i] =
            (float)(int32_t)(diet >> (known->underfoot[i] & SK_PLANT) & 1);
        readings[SK_BLOCK_MARK][i] = (float)known->marks[i] * 0x1.0101p-8F; /* just under 1/255 */
        readings[SK_BLOCK_CROWDING][i] = (float)known->crowds[i] / 8;
        readings[SK_BLOCK_NOISE][i] = (float)(int16_t)batch->sense_luck[i] / 32768;
    }
}

/* Sets one direction's plant readings. A creature's bit in `contents` hides the plant under it. */
SK_ALWAYS_INLINE void read_plants(sk_batch *batch, sk_block_type type, const int32_t *contents,
                                  const float *strengths)
{
    for (int32_t plant = 0, count = (int32_t)batch->blocks->plant_count; plant < count; plant++) {
        float *readings = batch->readings[sk_plant_reading(type, (unsigned)plant)];
        EACH_LANE
        {
            readings[i] = (float)(contents[i] == plant + 1) * strengths[i];
        }
    }
}

SK_ALWAYS_INLINE void read_sights(sk_batch *batch, const facts *known)
{
    int32_t contents[SK_BATCH];
    float nearness[SK_BATCH];
    EACH_LANE
    {
        contents[i] = known->underfoot[i] & SK_PLANT;
        nearness[i] = 1;
    }
    read_plants(batch, SK_BLOCK_PLANT_HERE, contents, nearness);
    for (int ray = RAYS - 1; ray >= 0; ray--) {
        EACH_LANE
        {
            int32_t distance = known->rays[ray].distance[i];
            int32_t seen = (distance + UINT8_MAX) >> 8;
            contents[i] = known->rays[ray].content[i];
            nearness[i] = (float)seen / (float)(distance + 1 - seen);
        }
        read_plants(batch, SK_BLOCK_PLANT_AHEAD + ray, contents, nearness);
    }
    EACH_LANE
    {
        int32_t content = contents[i];
        int32_t quarters = 4 * ((content != 0) & (content <= SK_PLANT)) -
                           2 * (content >= SK_CREATURE) - 3 * (content == SK_WATER) -
                           4 * (content == SK_ROCK);
        batch->readings[SK_BLOCK_TYPE][i] = (float)quarters / 4;
        batch->readings[SK_BLOCK_DISTANCE][i] = nearness[i];
    }
}

SK_ALWAYS_INLINE void read_others(sk_batch *batch, const facts *known)
{
    const sk_island *island = batch->population->island;
    const sk_glimpses *ahead = &known->rays[AHEAD];
    int32_t colours[SK_BATCH] = {0}, activities[SK_BATCH] = {0};
    uint32_t facing = 0;
    EACH_LANE
    {
        facing |= (uint32_t)(ahead->content[i] / SK_CREATURE) << i;
    }
    for (facing &= known->curious; facing; facing &= facing - 1) {
        int i = __builtin_ctz(facing);
        uint32_t cell =
            sk_view_glimpsed(&batch->view, known->cells[i], known->headings[i], ahead->distance[i]);
        const sk_body *other = sk_ref_body(island, island->grid.occupant[cell]);
        colours[i] = other->colour;
        activities[i] = other->activity;
    }
    EACH_LANE
    {
        batch->readings[SK_BLOCK_COLOUR][i] = (float)colours[i] / 255;
        batch->readings[SK_BLOCK_ACTIVITY][i] = (float)activities[i] / (SK_ACTIVITIES - 1);
    }
}

SK_ALWAYS_INLINE void fill_sensors(const sk_batch *batch)
{
    const size_t mind_size = batch->population->living.mind_size;
    const size_t sheet_size = batch->blocks->sheet_size;
    const float keep = (float)batch->blocks->activity_memory;
    unsigned char *mind = batch->minds;
    float *sheet = batch->sheets;
    const float *readings = (const float *)batch->readings;
    for (const float *end = readings + batch->count; readings < end; readings++) {
        sk_circuit_parts parts = sk_circuit_open((sk_circuit *)mind);
        sk_prefetch(mind + SENSORS_SIZE, NEURONS_SIZE);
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
        mind += mind_size;
        sheet += sheet_size;
    }
}

static void read_temperatures(sk_batch *batch)
{
    const sk_population *population = batch->population;
    for (size_t i = 0; i < batch->count; i++) {
        double warmth = sk_temperature_at(population->island, batch->bodies[i].cell) -
                        population->species->energy.preferred_temperature;
        batch->readings[SK_BLOCK_TEMPERATURE][i] = sk_blocks_limit((float)warmth / 20);
    }
}

SK_ALWAYS_INLINE void sense(sk_batch *batch)
{
    facts known;
    if (batch->count < SK_BATCH) {
        known = (facts){0};
    }
    gather_from_bodies(batch, &known);
    gather_from_island(batch, &known);
    read_here(batch, &known);
    if (sk_has_lapse(batch->population->island)) {
        read_temperatures(batch);
    }
    read_sights(batch, &known);
    read_others(batch, &known);
    fill_sensors(batch);
}

SK_FOR_EACH_CPU(sk_blocks_sense, sense, sk_batch *)
