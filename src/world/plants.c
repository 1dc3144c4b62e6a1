#include "world/plants.h"

#include <stdlib.h>

#include "base/maths.h"
#include "world/island.h"

/* Each cell is looked at once in this many ticks, to see if its plant has withered. */
enum { SWEEP_TICKS = 8 };

static const char *const GROWTHS[] = {"sprout", NULL};

const sk_field sk_plant_fields[] = {
    {SK_FIELD(sk_plant_type, growth, SK_CHOICE), "\"sprout\"",
     "How new plants appear: `sprout` puts them on random free cells.", .choices = GROWTHS},
    {SK_FIELD(sk_plant_type, energy, SK_INT), "60", "What eating one gives; negative is poison.",
     -30000, 30000, "energy", SK_LIVE},
    {SK_FIELD(sk_plant_type, rate, SK_REAL), "0.012", "Chance that a free cell sprouts one.", 0, 1,
     "per tick", SK_LIVE},
    {SK_FIELD(sk_plant_type, lifespan, SK_INT), "30",
     "Age at which an uneaten plant withers; 0 for never.", 0, SK_MOST_TICKS, "ticks", SK_LIVE},
    {SK_FIELD(sk_plant_type, seasonality, SK_REAL), "0",
     "Share by which growth rises at midsummer and falls at midwinter.", -1, 1, NULL, SK_LIVE},
    {0}};

int32_t sk_plant_energy(const sk_island *island, uint32_t cell)
{
    return island->world.plant_types[sk_cell_plant(&island->grid, cell)].energy;
}

void sk_plant_add(sk_island *island, uint32_t cell, int type)
{
    island->grid.content[cell] |= (uint8_t)(type + 1);
    island->plants.born[cell] = (uint32_t)island->tick;
}

void sk_plant_remove(sk_island *island, uint32_t cell)
{
    island->grid.content[cell] &= (uint8_t)~SK_PLANT;
    island->plants.born[cell] = 0;
}

static void sprout(sk_island *island, int type, double chance)
{
    const sk_grid *grid = &island->grid;
    sk_random *random = &island->streams[SK_STREAM_PLANTS];
    for (uint32_t n = sk_random_round(random, chance * grid->land_count); n > 0; n--) {
        uint32_t cell = grid->land[sk_random_below(random, grid->land_count)];
        if (grid->content[cell] == 0) {
            sk_plant_add(island, cell, type);
        }
    }
}

void sk_plants_found(sk_island *island)
{
    enum { ROUNDS = 10, LONGEST_HEAD_START = 100 };
    island->plants.born = sk_alloc(island->grid.cell_count, sizeof *island->plants.born);
    /* In rounds, so that the first type does not take the land before the others. */
    for (int round = 0; round < ROUNDS; round++) {
        for (int type = 0; type < (int)island->model->plant_count; type++) {
            const sk_plant_type *plant = &island->world.plant_types[type];
            int64_t ticks = plant->lifespan > 0 ? plant->lifespan : LONGEST_HEAD_START;
            sprout(island, type, plant->rate * (double)sk_min(ticks, LONGEST_HEAD_START) / ROUNDS);
        }
    }
}

static void wither(sk_island *island)
{
    const sk_grid *grid = &island->grid;
    uint32_t last_age[SK_PLANT + 1] = {UINT32_MAX};
    for (uint32_t type = 0; type < island->model->plant_count; type++) {
        last_age[type + 1] = (uint32_t)island->world.plant_types[type].lifespan - 1;
    }
    uint64_t part = (uint64_t)island->tick % SWEEP_TICKS;
    uint32_t end = (uint32_t)(grid->land_count * (part + 1) / SWEEP_TICKS);
    for (uint32_t i = (uint32_t)(grid->land_count * part / SWEEP_TICKS); i < end; i++) {
        uint32_t cell = grid->land[i];
        uint32_t age = (uint32_t)island->tick - island->plants.born[cell];
        if (age > last_age[grid->content[cell] & SK_PLANT]) {
            sk_plant_remove(island, cell);
        }
    }
}

void sk_plants_grow(sk_island *island)
{
    int count = (int)island->model->plant_count;
    if (count == 0) {
        return;
    }
    wither(island);
    for (int i = 0; i < count; i++) {
        int type = (int)((island->tick + i) % count); /* each in turn has first pick of the land */
        const sk_plant_type *plant = &island->world.plant_types[type];
        sprout(island, type, plant->rate * (1 + plant->seasonality * island->weather.season));
    }
}

void sk_plants_visit(sk_island *island, sk_codec *codec)
{
    uint32_t cells = island->grid.cell_count;
    if (sk_codec_reads(codec)) {
        sk_plants_free(&island->plants);
        island->plants.born = sk_alloc(cells, sizeof *island->plants.born);
    }
    SK_VISIT_ARRAY(codec, "plants_born", island->plants.born, cells, 0, (double)island->tick);
}

void sk_plants_free(sk_plants *plants)
{
    free(plants->born);
    *plants = (sk_plants){0};
}
