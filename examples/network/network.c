/* A recurrent network that sees the square of cells around it, and steps north, east, south or
 * west. It eats whatever it steps on, so it can avoid poison only by going round it.
 *
 * Each creature has its own weights, and only evolution changes them. They are bytes, and the sums
 * are whole numbers: a mind of 1 kB stays in the cache, and the compiler may add in any order. */
#include <skerry/plugin.h>
#include <string.h>

enum { HIDDEN = 8, MOVES = 4, FARTHEST = 5, MOST_CELLS = (2 * FARTHEST + 1) * (2 * FARTHEST + 1) };

/* What a cell can look like. Plants come first, by type, and bare land is nothing. */
enum { OBSTACLE = SK_MOST_PLANTS, NEIGHBOUR, SIGHTS };

/* A signal or a weight of ONE stands for 1. */
enum { ONE = 64, LIMIT = 127 };

typedef struct {
    int32_t radius;
    double weight_mutation, weight_step, noise, step_cost;

    /* Derived. */
    int cells, inputs; /* the inputs are the cells, the hidden units a tick ago, and a constant */
    int plant_types;
} settings;

typedef struct {
    int8_t hidden[HIDDEN];
    int8_t signals[SIGHTS]; /* the input that each sight gives */
    int8_t outputs[MOVES * HIDDEN];
    int8_t weights[]; /* a row of inputs for each hidden unit */
} mind;

static const sk_field FIELDS[] = {
    {SK_FIELD(settings, radius, SK_INT), "2", "How far it sees. At 5 that is 121 cells.", 1,
     FARTHEST, "cells", SK_SHAPE},
    {SK_FIELD(settings, weight_mutation, SK_REAL), "0.01", "The chance that a weight changes.", 0,
     1, "per birth", SK_LIVE},
    {SK_FIELD(settings, weight_step, SK_REAL), "0.25", "Standard deviation of such a change.", 0, 4,
     NULL, SK_LIVE},
    {SK_FIELD(settings, noise, SK_REAL), "0.5",
     "The most that chance adds to an output. It frees a creature that is going in circles.", 0, 16,
     NULL, SK_LIVE},
    {SK_FIELD(settings, step_cost, SK_REAL), "0.5", "The cost of a step.", 0, 1000, "energy",
     SK_LIVE},
    {0}};

enum { BUMPS };

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)error;
    settings *own = sk_settings_of(species);
    own->cells = (2 * own->radius + 1) * (2 * own->radius + 1);
    own->inputs = own->cells + HIDDEN + 1;
    own->plant_types = (int)sk_plant_type_count(model);
    sk_species_require(species, (sk_needs){.mind_size = sizeof(mind) + (size_t)own->inputs * HIDDEN,
                                           .scratch_size = sizeof(uint8_t),
                                           .breeds_unprompted = true});
    sk_species_declare(species, SK_COUNTER, "bumps", "steps", "steps that were blocked");
    return SK_OK;
}

/* ---- Thinking and acting ---- */

static inline int8_t limited(int32_t value)
{
    return (int8_t)(value < -LIMIT ? -LIMIT : value > LIMIT ? LIMIT : value);
}

/* `signal_of` is by a cell's content, and holds this creature's signals until the next one's. */
static inline void learn_signals(const settings *own, const mind *self, int16_t *signal_of)
{
    for (int type = 0; type < own->plant_types; type++) {
        signal_of[type + 1] = (int16_t)self->signals[type];
    }
    for (int plant = 0; plant <= own->plant_types; plant++) {
        signal_of[SK_CREATURE | plant] = (int16_t)self->signals[NEIGHBOUR];
    }
    signal_of[SK_WATER] = signal_of[SK_ROCK] = (int16_t)self->signals[OBSTACLE];
}

SK_ALWAYS_INLINE void update_hidden(mind *self, int16_t *inputs, int cells)
{
    int count = cells + HIDDEN + 1;
    for (int unit = 0; unit < HIDDEN; unit++) {
        inputs[cells + unit] = (int16_t)self->hidden[unit];
    }
    inputs[count - 1] = ONE;
    for (int unit = 0; unit < HIDDEN; unit++) {
        int32_t sum = 0;
        for (int i = 0; i < count; i++) {
            sum += inputs[i] * self->weights[unit * count + i];
        }
        self->hidden[unit] = limited(sum / ONE);
    }
}

/* The strongest output wins. Each takes its noise from one byte of `chance`. */
static inline uint8_t choose(const mind *self, int32_t noise, uint64_t chance)
{
    int32_t best = INT32_MIN;
    for (int move = 0; move < MOVES; move++, chance >>= 8) {
        int32_t sum = (int32_t)(chance & 255) * noise / 256;
        for (int unit = 0; unit < HIDDEN; unit++) {
            sum += self->hidden[unit] * self->outputs[move * HIDDEN + unit];
        }
        int32_t ranked = sum * MOVES + move;
        best = ranked > best ? ranked : best;
    }
    return (uint8_t)((uint32_t)best % MOVES);
}

typedef struct {
    sk_population *population;
    uint32_t first, end;
} stretch;

SK_ALWAYS_INLINE void think_at(const stretch *batch, int radius)
{
    const sk_population *population = batch->population;
    const settings *own = sk_settings_of(sk_species_of(population));
    uint8_t *moves = sk_scratch_of(population);
    int32_t noise = (int32_t)(own->noise * ONE * ONE);
    int cells = (2 * radius + 1) * (2 * radius + 1);
    int16_t signal_of[256] = {0};
    uint8_t contents[MOST_CELLS] = {0};
    for (uint32_t slot = batch->first; slot < batch->end; slot++) {
        mind *self = sk_mind_at(population, slot);
        int16_t inputs[MOST_CELLS + HIDDEN + 1];
        sk_cells_around(sk_grid_of(population), sk_body_at(population, slot)->cell, radius,
                        contents);
        learn_signals(own, self, signal_of);
        for (int i = 0; i < cells; i++) {
            inputs[i] = signal_of[contents[i]];
        }
        update_hidden(self, inputs, cells);
        moves[slot] = choose(self, noise, sk_random_bits(sk_creature_stream(population)));
    }
}

/* The compiler unrolls the loops for a radius that it knows. */
SK_ALWAYS_INLINE void think_all(const stretch *batch)
{
    const settings *own = sk_settings_of(sk_species_of(batch->population));
    if (own->radius == FARTHEST) {
        think_at(batch, FARTHEST);
    } else {
        think_at(batch, own->radius);
    }
}

static void think_widely(const stretch *batch, sk_simd simd);
SK_FOR_EACH_WIDTH(think_widely, think_all, const stretch *)

static void think(sk_population *population, uint32_t first, uint32_t end)
{
    think_widely(&(stretch){population, first, end}, sk_simd_of(population));
}

static void act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    const settings *own = sk_settings_of(sk_species_of(population));
    const uint8_t *moves = sk_scratch_of(population);
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        sk_body *body = sk_body_at(population, *slot);
        if (sk_is_gone(body)) {
            continue;
        }
        body->heading = (uint8_t)(SK_EAST * moves[*slot]);
        bool moved = sk_step(population, *slot, body->heading);
        body->activity = moved ? SK_MOVING : SK_RESTING;
        sk_counters_of(population)[BUMPS] += !moved;
        sk_charge(body, own->step_cost);
        if (moved) {
            sk_eat(population, *slot, body->cell);
        }
    }
}

static int32_t reach(const sk_species *species, int32_t speed, int32_t sight)
{
    (void)species, (void)speed, (void)sight;
    return 1;
}

/* ---- Heredity ---- */

static int8_t nudged(int8_t weight, double spread, sk_random *random)
{
    return limited(weight + (int32_t)(spread * ONE * sk_random_normal(random)));
}

/* Founders' weights are random, and weaker for cells that are further off. */
static void found(const sk_species *species, sk_creature child, sk_random *random)
{
    const settings *own = sk_settings_of(species);
    mind *self = child.mind;
    for (int i = 0; i < SIGHTS; i++) {
        self->signals[i] = nudged(0, 1, random);
    }
    for (int i = 0; i < MOVES * HIDDEN; i++) {
        self->outputs[i] = nudged(0, 0.3, random);
    }
    for (int i = 0, side = 2 * own->radius + 1; i < HIDDEN * own->inputs; i++) {
        int input = i % own->inputs;
        int x = input % side - own->radius, y = input / side - own->radius;
        int squared = x * x + y * y;
        bool is_seen = input < own->cells && squared > 0;
        self->weights[i] = nudged(0, is_seen ? 0.5 / (squared * squared) : 0.05, random);
    }
}

static void mutate(const sk_species *species, int8_t *genes, int count, sk_random *random)
{
    const settings *own = sk_settings_of(species);
    double chance = sk_clamp(own->weight_mutation * sk_mutation_of(species), 0, 1);
    for (int64_t i = sk_random_gap(random, chance); i < count;) {
        genes[i] = nudged(genes[i], own->weight_step, random);
        i += 1 + (int64_t)sk_random_gap(random, chance);
    }
}

/* A hidden unit comes whole from one parent, with its weights in and out. */
static void inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random)
{
    const settings *own = sk_settings_of(species);
    const mind *parents[] = {mother->mind, father ? father->mind : mother->mind};
    mind *self = child.mind;
    uint64_t sides = sk_random_bits(random);
    for (int unit = 0; unit < HIDDEN; unit++, sides >>= 1) {
        const mind *parent = parents[sides & 1];
        size_t row = (size_t)unit * (size_t)own->inputs;
        memcpy(self->weights + row, parent->weights + row, (size_t)own->inputs);
        for (int i = unit; i < MOVES * HIDDEN; i += HIDDEN) {
            self->outputs[i] = parent->outputs[i];
        }
    }
    memcpy(self->signals, parents[sides & 1]->signals, sizeof self->signals);
    mutate(species, self->signals, SIGHTS, random);
    mutate(species, self->outputs, MOVES * HIDDEN, random);
    mutate(species, self->weights, HIDDEN * own->inputs, random);
}

static void visit(const sk_species *species, void *memory, sk_section section, sk_codec *codec)
{
    const settings *own = sk_settings_of(species);
    mind *self = memory;
    if (section == SK_GENOME) {
        SK_VISIT_ARRAY(codec, "signals", self->signals, SIGHTS, -LIMIT, LIMIT);
        SK_VISIT_ARRAY(codec, "weights", self->weights, (size_t)own->inputs * HIDDEN, -LIMIT,
                       LIMIT);
        SK_VISIT_ARRAY(codec, "outputs", self->outputs, sizeof self->outputs, -LIMIT, LIMIT);
    } else if (section == SK_STATE) {
        SK_VISIT_ARRAY(codec, "hidden", self->hidden, HIDDEN, -LIMIT, LIMIT);
    }
}

static const sk_kind NETWORK = {
    .name = "network",
    .help = "A recurrent network with a view of the cells around it.",
    .abilities = SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_AGE | SK_CAN_EAT | SK_CAN_CLONE |
                 SK_CAN_MATE | SK_CAN_BREED,
    .fields = FIELDS,
    .settings_size = sizeof(settings),
    .configure = configure,
    .think = think,
    .act = act,
    .reach = reach,
    .found = found,
    .inherit = inherit,
    .visit = visit,
};

SK_PLUGIN(.name = "network", .version = "1", .kinds = (const sk_kind *const[]){&NETWORK, NULL});
