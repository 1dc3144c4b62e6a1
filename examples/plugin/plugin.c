/* A plugin to start from, with a kind, an event and a statistic. Keep what you need.
 *
 * After each change, `skerry verify config.json --plugin build/plugin.so` checks that it still
 * gives the same results on any threads and after a resume. */
#include <skerry/plugin.h>

/* ---- A kind: it wanders, eats the plants that it has a taste for, and then rests. ---- */

typedef struct {
    int32_t rest;
    double taste_step;
} forager_settings;

/* Each creature's own. Whatever you add here, add to `visit` too. */
typedef struct {
    float tastes[SK_MOST_PLANTS]; /* its chance of eating each type of plant */
    int32_t resting;              /* ticks left */
} forager;

static const sk_field FORAGER_FIELDS[] = {
    {SK_FIELD(forager_settings, rest, SK_INT), "2", "How long it rests after a meal.", 0, 1000,
     "ticks", SK_LIVE},
    {SK_FIELD(forager_settings, taste_step, SK_REAL), "0.05",
     "Standard deviation of the change in a taste at each birth.", 0, 1, NULL, SK_LIVE},
    {0}};

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)model, (void)error;
    sk_species_require(species,
                       (sk_needs){.mind_size = sizeof(forager), .breeds_unprompted = true});
    return SK_OK;
}

static void take_turn(sk_population *population, uint32_t slot)
{
    const forager_settings *settings = sk_settings_of(sk_species_of(population));
    sk_random *random = sk_creature_stream(population);
    forager *self = sk_mind_at(population, slot);
    if (self->resting > 0) {
        self->resting--;
        return;
    }
    sk_wander_for(population, slot, 1, random);
    uint32_t cell = sk_body_at(population, slot)->cell;
    int plant = sk_cell_plant(sk_grid_of(population), cell);
    if (plant >= 0 && sk_random_chance(random, self->tastes[plant]) &&
        sk_eat(population, slot, cell)) {
        self->resting = settings->rest;
    }
}

static void act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!sk_is_gone(sk_body_at(population, slots[i]))) {
            take_turn(population, slots[i]);
        }
    }
}

/* The furthest cell that a turn looks at or changes. */
static int32_t reach(const sk_species *species, int32_t speed, int32_t sight)
{
    (void)species, (void)speed, (void)sight;
    return 1;
}

static void found(const sk_species *species, sk_creature child, sk_random *random)
{
    (void)species;
    forager *self = child.mind;
    for (int plant = 0; plant < SK_MOST_PLANTS; plant++) {
        self->tastes[plant] = (float)sk_random_unit(random);
    }
}

static void inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random)
{
    (void)father; /* NULL, since this kind only clones */
    const forager_settings *settings = sk_settings_of(species);
    const forager *hers = mother->mind;
    forager *self = child.mind;
    for (int plant = 0; plant < SK_MOST_PLANTS; plant++) {
        double change = settings->taste_step * sk_mutation_of(species) * sk_random_normal(random);
        self->tastes[plant] = (float)sk_clamp(hers->tastes[plant] + change, 0, 1);
    }
}

/* This one walk serves migration, checkpoints and `skerry creatures`. */
static void visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    (void)species;
    forager *self = mind;
    if (section == SK_GENOME) {
        SK_VISIT_ARRAY(codec, "tastes", self->tastes, SK_MOST_PLANTS, 0, 1);
    } else if (section == SK_STATE) {
        SK_VISIT(codec, "resting", &self->resting, 0, 1000);
    }
}

static const sk_kind FORAGER = {
    .name = "forager",
    .help = "A wanderer with inherited tastes.",
    .abilities =
        SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_AGE | SK_CAN_EAT | SK_CAN_CLONE | SK_CAN_BREED,
    .fields = FORAGER_FIELDS,
    .settings_size = sizeof(forager_settings),
    .configure = configure,
    .act = act,
    .reach = reach,
    .found = found,
    .inherit = inherit,
    .visit = visit,
};

/* ---- An event: a frost kills some of the lean, of any kind. ---- */

typedef struct {
    int32_t below;
    double mortality;
} frost_settings;

static const sk_field FROST_FIELDS[] = {{SK_FIELD(frost_settings, below, SK_INT), "150",
                                         "Those with less than this are in danger.", 0,
                                         SK_MOST_ENERGY, "energy"},
                                        {SK_FIELD(frost_settings, mortality, SK_REAL), "0.5",
                                         "The chance that each of them dies.", 0, 1},
                                        {0}};

static void freeze(sk_population *population, const void *settings, sk_random *random)
{
    const frost_settings *frost = settings;
    for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
        if (sk_body_at(population, slot)->energy < frost->below &&
            sk_random_chance(random, frost->mortality)) {
            sk_kill(population, slot, SK_EVENT);
        }
    }
}

static const sk_plugin_event FROST = {
    .name = "frost",
    .help = "Kills creatures that have little energy.",
    .fields = FROST_FIELDS,
    .settings_size = sizeof(frost_settings),
    .needs = SK_CAN_STARVE,
    .happen = freeze,
};

/* ---- A statistic: how many are lean. ---- */

typedef struct {
    int32_t below;
} lean_settings;

static const sk_field LEAN_FIELDS[] = {{SK_FIELD(lean_settings, below, SK_INT), "150",
                                        "Those with less than this count as lean.", 0,
                                        SK_MOST_ENERGY, "energy"},
                                       {0}};

static double share_lean(const sk_population *population, const void *settings)
{
    const lean_settings *lean = settings;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
        count += sk_body_at(population, slot)->energy < lean->below;
    }
    return (double)count / sk_living_count(population);
}

static const sk_plugin_statistic LEAN = {
    .name = "lean",
    .help = "Share of creatures that have little energy.",
    .fields = LEAN_FIELDS,
    .settings_size = sizeof(lean_settings),
    .needs = SK_CAN_STARVE,
    .measure = share_lean,
};

/* Change the version whenever results change, so that no run goes on under other rules. */
SK_PLUGIN(.name = "starter", .version = "1", .kinds = (const sk_kind *const[]){&FORAGER, NULL},
          .events = (const sk_plugin_event *const[]){&FROST, NULL},
          .statistics = (const sk_plugin_statistic *const[]){&LEAN, NULL});
