/* What a batch observes: the square of cells around each creature, turned to face its way, and then
 * columns of what each feels. */
#include <string.h>

#include "base/maths.h"
#include "python/mind.h"
#include "world/coast.h"
#include "world/cues.h"
#include "world/energy.h"
#include "world/senses.h"

enum { MOST_CELLS = (2 * SK_PYTHON_WIDEST_VIEW + 1) * (2 * SK_PYTHON_WIDEST_VIEW + 1) };

typedef struct {
    const sk_population *population;
    int32_t radius;
    uint32_t cells, channels, fixed; /* `fixed` is the first channel after the cues */
    uint32_t threats;                /* a bit for each species */
    bool plain;                      /* no cue, niche or other species can be in view */
    sk_point offsets[SK_DIRECTIONS][MOST_CELLS];
    uint32_t steps[SK_DIRECTIONS][MOST_CELLS]; /* the same, away from the island's edges */
} viewer;

static uint32_t cell_count(const sk_python_setup *setup)
{
    uint32_t side = 2 * (uint32_t)setup->values[SK_PYTHON_VIEW].whole + 1;
    return side * side;
}

static uint32_t channel_count(const sk_python_setup *setup)
{
    return setup->plant_count + setup->cue_count + SK_PYTHON_CHANNELS;
}

size_t sk_python_sense_count(const sk_python_setup *setup)
{
    return (size_t)cell_count(setup) * channel_count(setup) + SK_PYTHON_FEELINGS;
}

/* An eighth of a turn clockwise, which slides each square ring along itself. */
static sk_point turned(sk_point at)
{
    int32_t ring = (int32_t)sk_max(sk_max(at.x, -at.x), sk_max(at.y, -at.y));
    return (sk_point){(int32_t)sk_max(-ring, sk_min(at.x - at.y, ring)),
                      (int32_t)sk_max(-ring, sk_min(at.x + at.y, ring))};
}

static void open_viewer(viewer *self, const sk_population *population)
{
    const sk_python_setup *setup = population->species->settings;
    self->population = population;
    self->radius = setup->values[SK_PYTHON_VIEW].whole;
    self->cells = cell_count(setup);
    self->channels = channel_count(setup);
    self->fixed = self->channels - SK_PYTHON_CHANNELS;
    self->threats = sk_predators_of(population->island->model, population->species->index);
    self->plain = setup->cue_count == 0 && population->island->model->species_count == 1 &&
                  !sk_feeding_matters(&population->species->feeding);
    int32_t side = 2 * self->radius + 1;
    for (int32_t i = 0; i < side * side; i++) {
        sk_point at = {i % side - self->radius, i / side - self->radius};
        for (unsigned heading = 0; heading < SK_DIRECTIONS; heading++, at = turned(at)) {
            self->offsets[heading][i] = at;
            self->steps[heading][i] = (uint32_t)(at.y * population->island->grid.stride + at.x);
        }
    }
}

static void see_plant(const viewer *self, uint32_t slot, uint32_t cell, float *out)
{
    const sk_island *island = self->population->island;
    if (!sk_plant_suits(self->population, slot, cell)) {
        out[sk_cell_plant(&island->grid, cell)] = 0;
        return;
    }
    for (unsigned cues = sk_plant_cues(island, cell); cues; cues &= cues - 1) {
        out[island->model->plant_count + (unsigned)__builtin_ctz(cues)] = 1;
    }
}

static void see_creature(const viewer *self, uint32_t cell, float *fixed)
{
    const sk_species *own = self->population->species;
    const sk_island *island = self->population->island;
    uint32_t other = sk_ref_species(island->grid.occupant[cell]);
    fixed[SK_PYTHON_KIN] = other == own->index;
    fixed[SK_PYTHON_STRANGER] = other != own->index;
    fixed[SK_PYTHON_PREY] = sk_eats_species(own, other);
    fixed[SK_PYTHON_THREAT] = self->threats >> other & 1;
}

/* What a cell holds is anyone's guess, so its channels are copied from tables, with no branch.
 * This writes up to three floats past them, where the next cell or the feelings will go. */
static inline void see(unsigned content, uint32_t fixed, float *out)
{
    enum { LANES = 4, SPAN = SK_PLANT + SK_MOST_CUES + LANES };
    static const float one_hot[2 * SPAN] = {[SPAN - 1] = 1};
    static const float obstacles[][2 * LANES] = {{0},    {1},    {1},    {1},
                                                 {1, 1}, {1, 1}, {1, 1}, {1, 1}};
    _Static_assert(SK_PYTHON_BLOCKED == 0 && SK_PYTHON_KIN == 1 && SK_CREATURE == 4 * SK_WATER,
                   "the table follows the channels and a cell's bits");
    const float *plant = one_hot + SPAN - (content & SK_PLANT);
    memcpy(out, plant, LANES * sizeof *out);
    for (uint32_t i = LANES; i < fixed; i += LANES) {
        memcpy(out + i, plant + i, LANES * sizeof *out);
    }
    memcpy(out + fixed, obstacles[content / SK_WATER], sizeof *obstacles);
}

/* Gives what to add to its own cell to reach each that it sees, or SK_NO_CELL. */
static const uint32_t *steps_from(const viewer *self, const sk_body *body, uint32_t *room)
{
    const sk_grid *grid = &self->population->island->grid;
    sk_point at = sk_cell_point(grid, body->cell);
    if (at.x >= self->radius && at.y >= self->radius && at.x < grid->width - self->radius &&
        at.y < grid->height - self->radius) {
        return self->steps[body->heading];
    }
    const sk_point *offsets = self->offsets[body->heading];
    for (uint32_t i = 0; i < self->cells; i++) {
        room[i] = sk_cell_at(grid, at.x + offsets[i].x, at.y + offsets[i].y) - body->cell;
    }
    return room;
}

static void look_around(const viewer *self, uint32_t slot, float *out)
{
    const uint8_t *contents = self->population->island->grid.content;
    const sk_body *body = sk_body_at(self->population, slot);
    uint32_t room[MOST_CELLS];
    const uint32_t *steps = steps_from(self, body, room);
    const uint32_t own = body->cell, cells = self->cells, fixed = self->fixed;
    const size_t channels = self->channels;
    for (uint32_t i = 0; i < cells; i++) {
        uint32_t cell = own + steps[i];
        see(cell == SK_NO_CELL ? SK_WATER : contents[cell], fixed, out + i * channels);
    }
    for (uint32_t i = 0; !self->plain && i < cells; i++) {
        uint32_t cell = own + steps[i];
        unsigned content = cell == SK_NO_CELL ? SK_WATER : contents[cell];
        if (content & SK_PLANT) {
            see_plant(self, slot, cell, out + i * channels);
        }
        if (content & SK_CREATURE) {
            see_creature(self, cell, out + i * channels + fixed);
        }
    }
    /* It does not see itself. */
    memset(out + cells / 2 * channels + fixed, 0, SK_PYTHON_CHANNELS * sizeof *out);
}

static void feel(sk_population *population, float *columns)
{
    const sk_island *island = population->island;
    size_t count = population->acting;
    for (uint32_t slot = 0; slot < count; slot++) {
        sk_body *body = sk_body_at(population, slot);
        float *out = columns + slot;
        out[SK_PYTHON_ENERGY * count] = (float)body->energy;
        out[SK_PYTHON_AGE * count] = (float)body->age;
        out[SK_PYTHON_MEAL * count] = body->meal;
        out[SK_PYTHON_WOUND * count] = body->wound;
        out[SK_PYTHON_LIGHT * count] = (float)island->weather.light;
        out[SK_PYTHON_TEMPERATURE * count] = (float)sk_temperature_at(island, body->cell);
        body->meal = body->wound = 0;
    }
}

void sk_python_sense(sk_population *population, float *senses)
{
    viewer self;
    open_viewer(&self, population);
    size_t row = (size_t)self.cells * self.channels;
    uint32_t count = population->acting;
    for (uint32_t slot = 0; slot < count; slot++, senses += row) {
        look_around(&self, slot, senses);
    }
    feel(population, senses);
}
