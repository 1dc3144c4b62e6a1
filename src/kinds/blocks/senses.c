/* What sensor blocks read. Each reading is worked out for a whole batch. */
#include <string.h>

#include "base/maths.h"
#include "base/prefetch.h"
#include "kinds/blocks/batch.h"
#include "world/coast.h"

enum { RAYS = SK_WAYS - SK_AHEAD };

/* What is gathered from the island. */
typedef struct {
    sk_surrounds around;
    sk_glimpses rays[RAYS];
} sights;

static void set_all(float readings[SK_BATCH], float value)
{
    SK_EACH_LANE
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
    set_all(batch->readings[SK_BLOCK_NOTHING], 0);
    set_all(batch->readings[SK_BLOCK_MARK], 0);
    set_all(batch->readings[SK_BLOCK_BIAS], 1);
    set_all(batch->readings[SK_BLOCK_LIGHT], sk_blocks_limit((float)(2 * weather->light - 1)));
    set_all(batch->readings[SK_BLOCK_TEMPERATURE], sk_blocks_limit((float)warmth / 20));
    set_all(batch->nearness[SK_HERE], 1);
}

SK_ALWAYS_INLINE void look(const sk_batch *restrict batch, sights *restrict seen)
{
    const sk_view *view = &batch->view;
    const sk_facts *facts = &batch->facts;
    const ptrdiff_t mind_size = (ptrdiff_t)batch->population->living.mind_size;
    const unsigned char *next = batch->minds + batch->onward * mind_size;
    for (size_t i = 0; i < SK_BATCH; i++, next += mind_size) {
        sk_prefetch(next, SK_CIRCUIT_HEAD);
        const uint8_t *here = sk_view_at(view, facts->cells[i]);
        const ptrdiff_t *steps = view->steps + facts->headings[i];
        sk_view_surround(view, &seen->around, i, here);
#pragma GCC unroll 3
        for (int ray = 0; ray < RAYS; ray++) {
            sk_view_aim(&seen->rays[ray], i, here, steps[sk_way_turn(SK_AHEAD + ray)]);
        }
    }
#pragma GCC unroll 3
    for (int ray = 0; ray < RAYS; ray++) {
        sk_view_glimpse(&seen->rays[ray], facts->ranges);
    }
    for (int ray = 0; batch->farsighted && ray < RAYS; ray++) {
        sk_view_look_further(view, &seen->rays[ray], facts->cells, facts->headings,
                             sk_way_turn(SK_AHEAD + ray), facts->ranges);
    }
}

SK_ALWAYS_INLINE void read_marks(sk_batch *batch)
{
    const uint8_t *marks = batch->view.grid->mark;
    for (uint32_t left = batch->marking; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        batch->readings[SK_BLOCK_MARK][i] =
            (float)marks[batch->facts.cells[i]] * 0x1.0101p-8F; /* just under 1/255 */
    }
}

SK_ALWAYS_INLINE void read_here(sk_batch *restrict batch, const sk_surrounds *restrict around)
{
    const sk_facts *facts = &batch->facts;
    const int32_t plenty = batch->blocks->plenty;
    const float energy_scale = batch->blocks->energy_scale;
    const uint32_t diet = batch->population->species->plant_diet << 1;
    float(*readings)[SK_BATCH] = batch->readings;
    SK_EACH_LANE
    {
        int32_t energy = facts->energies[i] < 2 * plenty ? facts->energies[i] : 2 * plenty;
        uint32_t plant = sk_view_underfoot(around, i) & SK_PLANT;
        batch->contents[SK_HERE][i] = (int32_t)plant;
        readings[SK_BLOCK_ENERGY][i] = (float)(energy - plenty) * energy_scale;
        readings[SK_BLOCK_CROWDING][i] = (float)sk_view_crowd(around, i) / 8;
        readings[SK_BLOCK_NOISE][i] =
            (float)((int32_t)(batch->luck->senses[i] << 16) >> 16) / 32768;
    }
    SK_EACH_LANE /* apart, since not every CPU can shift each lane by its own count */
    {
        readings[SK_BLOCK_MOUTH][i] = (float)(int32_t)(diet >> batch->contents[SK_HERE][i] & 1);
    }
}

SK_ALWAYS_INLINE void read_ray(sk_batch *restrict batch, unsigned way,
                               const sk_glimpses *restrict ray)
{
    SK_EACH_LANE
    {
        int32_t seen = (ray->distance[i] + UINT8_MAX) >> 8;
        batch->contents[way][i] = ray->content[i];
        batch->nearness[way][i] = (float)seen / (float)(ray->distance[i] + 1 - seen);
    }
}

SK_ALWAYS_INLINE void read_ahead(sk_batch *batch)
{
    SK_EACH_LANE
    {
        int32_t content = batch->contents[SK_AHEAD][i];
        int32_t quarters = 4 * ((content != 0) & (content <= SK_PLANT)) -
                           2 * (content >= SK_CREATURE) - 3 * (content == SK_WATER) -
                           4 * (content == SK_ROCK);
        batch->readings[SK_BLOCK_TYPE][i] = (float)quarters / 4;
        batch->readings[SK_BLOCK_DISTANCE][i] = batch->nearness[SK_AHEAD][i];
    }
}

SK_ALWAYS_INLINE void read_others(sk_batch *batch, const sk_glimpses *ahead)
{
    const sk_island *island = batch->population->island;
    const sk_facts *facts = &batch->facts;
    set_all(batch->readings[SK_BLOCK_COLOUR], 0);
    set_all(batch->readings[SK_BLOCK_ACTIVITY], 0);
    uint32_t facing = 0;
    SK_EACH_LANE
    {
        facing |= sk_lane_bit(i, ahead->content[i] >= SK_CREATURE);
    }
    for (uint32_t left = batch->curious & facing; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        uint32_t cell = sk_view_glimpsed(&batch->view, facts->cells[i], facts->headings[i],
                                         (uint32_t)ahead->distance[i]);
        sk_ref ref = island->grid.occupant[cell];
        const sk_body *other = sk_ref_body(island, ref);
        bool threatens = batch->blocks->threats >> sk_ref_species(ref) & 1;
        batch->readings[SK_BLOCK_COLOUR][i] = (float)other->colour / 255;
        batch->readings[SK_BLOCK_ACTIVITY][i] =
            threatens ? -1 : (float)other->activity / (SK_ACTIVITIES - 1);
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
    sights seen;
    read_marks(batch);
    look(batch, &seen);
    read_others(batch, &seen.rays[0]);
    read_here(batch, &seen.around);
#pragma GCC unroll 3
    for (unsigned ray = 0; ray < RAYS; ray++) {
        read_ray(batch, SK_AHEAD + ray, &seen.rays[ray]);
    }
    read_ahead(batch);
    if (sk_has_lapse(batch->population->island)) {
        read_temperatures(batch);
    }
}

SK_FOR_EACH_WIDTH(sk_blocks_sense, sense, sk_batch *)
