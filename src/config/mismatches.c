#include "config/mismatches.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "config/reader.h"

enum { FEW_BLOWS = 10, UNLIKE_RANGES = 3 };

/* A set of species is a bit for each. */
typedef struct {
    sk_reader reader;
    const sk_model *model;
    uint32_t placed, wary, timid;
    sk_habits habits[SK_MOST_SPECIES];
    int32_t best[SK_MOST_PLANTS]; /* a type's energy, in the habitat where it is richest */
    uint32_t food, poison;        /* a bit for each type */
    uint32_t readers,
        outread; /* found so far: who can see that a plant is poison, and their rivals */
} mixture;

#define EACH_OF(set, s)                                                                            \
    for (uint32_t left_##s = (set), (s) = 0;                                                       \
         left_##s && ((s) = (uint32_t)__builtin_ctz(left_##s), true); left_##s &= left_##s - 1)

/* "a, b and c". The config owns it. */
static const char *names(mixture *self, uint32_t set)
{
    sk_buffer text = {0};
    EACH_OF(set, s)
    {
        const char *before = text.size == 0 ? "" : set >> s == 1 ? " and " : ", ";
        sk_buffer_print(&text, "%s%s", before, self->model->species_names[s]);
    }
    return sk_arena_keep(&self->reader.config->arena, text.data);
}

static const char *agreeing(uint32_t set, const char *one, const char *several)
{
    return set & (set - 1) ? several : one;
}

static uint32_t of_other_kinds(const mixture *self, uint32_t species)
{
    const sk_species *all = self->model->species;
    uint32_t others = 0;
    EACH_OF(self->placed, s)
    {
        others |= (uint32_t)(strcmp(all[s].kind->name, all[species].kind->name) != 0) << s;
    }
    return others;
}

/* Those of other kinds that eat some of the same plants. */
static uint32_t rivals_of(const mixture *self, uint32_t species)
{
    const sk_species *all = self->model->species;
    uint32_t rivals = 0;
    EACH_OF(of_other_kinds(self, species), s)
    {
        rivals |= (uint32_t)((all[s].plant_diet & all[species].plant_diet & self->food) != 0) << s;
    }
    return rivals;
}

static bool lives_on_light(const mixture *self, uint32_t s)
{
    return self->habits[s].light > self->model->species[s].energy.upkeep;
}

static bool lacks_food_of_its_own(const mixture *self, uint32_t species)
{
    const sk_species *all = self->model->species;
    uint32_t rivals = rivals_of(self, species), own = all[species].plant_diet & self->food;
    EACH_OF(rivals, s)
    {
        own &= ~all[s].plant_diet;
    }
    return rivals && !own && !all[species].prey_diet && !lives_on_light(self, species);
}

static void warn_of_light(mixture *self, uint32_t s)
{
    const sk_species *species = &self->model->species[s];
    uint32_t others = of_other_kinds(self, s), eaten = 0;
    EACH_OF(others, other)
    {
        eaten |= self->model->species[other].prey_diet >> s & 1;
    }
    if (others && !eaten && lives_on_light(self, s)) {
        sk_read_warning(
            &self->reader,
            "%s needs no food and no other kind eats it, so it can fill the land and "
            "leave no room for %s; raise species.%s.energy.upkeep to the %g a tick that "
            "light gives it, and let it forage, as in the example five_kinds",
            species->name, names(self, others), species->name, self->habits[s].light);
    }
}

/* Of other kinds, those that it attacks and does not eat. */
static uint32_t victims_of(const mixture *self, uint32_t s)
{
    const sk_species *species = &self->model->species[s];
    return species->kind->attacks_all ? of_other_kinds(self, s) & ~species->prey_diet : 0;
}

static uint32_t frail_victims_of(const mixture *self, uint32_t s)
{
    int64_t harm = (int64_t)self->habits[s].blow * FEW_BLOWS;
    uint32_t frail = 0;
    EACH_OF(victims_of(self, s), other)
    {
        frail |= (uint32_t)(harm >= self->model->species[other].energy.initial) << other;
    }
    return frail;
}

static void warn_of_attacks(mixture *self, uint32_t s)
{
    const sk_species *species = &self->model->species[s];
    uint32_t frail = frail_victims_of(self, s);
    if (frail) {
        sk_read_warning(
            &self->reader,
            "%s attacks %s without eating %s, and kills a founder in %d blows or fewer; "
            "lower species.%s.%s.%s from %d",
            species->name, names(self, frail), agreeing(frail, "it", "them"), FEW_BLOWS,
            species->name, species->kind->name, self->habits[s].blow_key, self->habits[s].blow);
    }
}

static void warn_of_wariness(mixture *self, uint32_t s)
{
    const char *name = self->model->species_names[s];
    uint32_t eaters = 0;
    EACH_OF(self->placed, other)
    {
        eaters |= (self->model->species[other].prey_diet >> s & 1) << other;
    }
    uint32_t unwary = frail_victims_of(self, s) & ~eaters & ~self->wary & ~self->timid;
    uint32_t fleeing = victims_of(self, s) & ~eaters & self->wary & self->timid;
    if (unwary) {
        sk_read_warning(&self->reader,
                        "%s cannot tell that %s is a threat; make %s \"wary\", as version 2 does",
                        names(self, unwary), name, agreeing(unwary, "it", "them"));
    }
    if (fleeing) {
        sk_read_warning(&self->reader,
                        "%s %s whenever %s is in sight, and can starve where that is common; set "
                        "%s \"wary\" to false",
                        names(self, fleeing), agreeing(fleeing, "flees", "flee"), name,
                        agreeing(fleeing, "its", "their"));
    }
}

/* How many cells it can walk on its best meal. */
static double range_of(const mixture *self, uint32_t s, int32_t *meal)
{
    const sk_species *species = &self->model->species[s];
    *meal = 0;
    EACH_OF(species->plant_diet, type)
    {
        *meal = self->best[type] > *meal ? self->best[type] : *meal;
    }
    bool known = sk_species_can(species, SK_CAN_RUN) && species->energy.upkeep > 0;
    return known ? *meal / species->energy.upkeep * species->traits[SK_SPEED].initial : NAN;
}

static bool goes_further(const mixture *self, uint32_t s, uint32_t other)
{
    int32_t meal = 0;
    double range = range_of(self, s, &meal);
    return range > 0 && range >= UNLIKE_RANGES * range_of(self, other, &meal);
}

static bool reaches_further(const mixture *self, uint32_t s, uint32_t other)
{
    return self->habits[s].eats_beside && self->habits[other].eats_underfoot;
}

static void warn_of_energy(mixture *self, uint32_t s)
{
    int32_t meal = 0, theirs = 0;
    double range = range_of(self, s, &meal), least = INFINITY;
    uint32_t thrifty = 0;
    EACH_OF(rivals_of(self, s), rival)
    {
        if (goes_further(self, rival, s)) {
            thrifty |= 1U << rival;
            least = fmin(least, range_of(self, rival, &theirs));
        }
    }
    if (thrifty) {
        sk_read_warning(&self->reader,
                        "energy is on unlike scales: a meal of %d carries %s %.0f cells, where one "
                        "carries %s at least %.0f; give it a richer plant, more speed or less "
                        "energy.upkeep",
                        meal, self->model->species_names[s], range, names(self, thrifty), least);
    }
}

/* The better forager can afford to breed late. */
static void warn_of_time(mixture *self, uint32_t s)
{
    const sk_species *all = self->model->species;
    int64_t first = sk_max(self->habits[s].first_young,
                           (int64_t)all[s].breeding.maturity + all[s].breeding.gestation);
    uint32_t brief = 0;
    EACH_OF(rivals_of(self, s), rival)
    {
        bool outdone = goes_further(self, s, rival) || reaches_further(self, s, rival);
        brief |= (uint32_t)(!outdone && sk_species_can(&all[rival], SK_CAN_AGE) &&
                            all[rival].traits[SK_LIFESPAN].initial < (double)first)
                 << rival;
    }
    if (brief) {
        sk_read_warning(
            &self->reader,
            "time is on unlike scales: %s has its first young at an age of about %lld "
            "ticks, which is longer than a whole life of %s, so it may starve before it "
            "breeds",
            all[s].name, (long long)first, names(self, brief));
    }
}

static void warn_of_edges(mixture *self, uint32_t s)
{
    const sk_species *all = self->model->species;
    uint32_t reaching = 0, knowing = 0;
    EACH_OF(rivals_of(self, s), rival)
    {
        bool shares_poison = all[rival].plant_diet & all[s].plant_diet & self->poison;
        reaching |= (uint32_t)reaches_further(self, rival, s) << rival;
        knowing |= (uint32_t)(shares_poison && self->habits[rival].reads_plants &&
                              !self->habits[s].reads_plants)
                   << rival;
    }
    if (reaching) {
        sk_read_warning(&self->reader,
                        "%s must stand on a plant to eat it, but %s can take it from the next cell",
                        all[s].name, names(self, reaching));
    }
    self->outread |= (uint32_t)(knowing != 0) << s;
    self->readers |= knowing;
}

/* A group that was given no size has its kind's density. */
static double usual_density(const sk_species *species)
{
    double density = 0;
    for (uint32_t g = 0; g < species->group_count; g++) {
        const sk_group *group = &species->groups[g];
        density +=
            group->count < 0 && group->density == species->founder_density ? group->density : 0;
    }
    return density;
}

static void warn_of_food(mixture *self)
{
    uint32_t exposed = 0, crowding = 0;
    double density = 0;
    EACH_OF(self->placed, s)
    {
        exposed |= (uint32_t)lacks_food_of_its_own(self, s) << s;
    }
    if (!exposed) {
        return;
    }
    sk_read_warning(
        &self->reader,
        "%s %s no plant that another kind does not, and on one island the better forager "
        "starves the rest; give %s a plant of its own in \"eats\"",
        names(self, exposed), agreeing(exposed, "eats", "eat"), agreeing(exposed, "it", "each"));
    EACH_OF(exposed, s)
    {
        warn_of_energy(self, s);
        warn_of_time(self, s);
        warn_of_edges(self, s);
        density += usual_density(&self->model->species[s]);
        crowding |= (uint32_t)(usual_density(&self->model->species[s]) > 0) << s;
    }
    if (self->readers) {
        sk_read_warning(&self->reader,
                        "%s can tell poison by studying a plant, but %s only by eating it",
                        names(self, self->readers), names(self, self->outread));
    }
    if (crowding & (crowding - 1)) {
        sk_read_warning(&self->reader,
                        "%s each have the founders for an island to themselves, and together start "
                        "on %.0f%% of the land; give their \"founders\" a count or a density",
                        names(self, crowding), 100 * density);
    }
}

static void gather_plants(mixture *self)
{
    const sk_model *model = self->model;
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        sk_world world = sk_first_world(model, habitat);
        for (uint32_t type = 0; type < model->plant_count; type++) {
            int32_t energy = world.plant_types[type].energy;
            self->best[type] = energy > self->best[type] ? energy : self->best[type];
            self->food |= (uint32_t)(energy > 0) << type;
            self->poison |= (uint32_t)(energy < 0) << type;
        }
    }
}

void sk_config_warn_of_mismatches(sk_config *config)
{
    mixture self = {{config}, &config->plan.model};
    for (uint32_t s = 0; s < self.model->species_count; s++) {
        const sk_species *species = &self.model->species[s];
        self.placed |= (uint32_t)sk_species_can(species, SK_CAN_STAND) << s;
        self.wary |= (uint32_t)species->wary << s;
        if (species->kind->habits) {
            self.habits[s] = species->kind->habits(species);
            self.timid |= (uint32_t)self.habits[s].flees_on_sight << s;
        }
    }
    gather_plants(&self);
    EACH_OF(self.placed, s)
    {
        warn_of_light(&self, s);
        warn_of_attacks(&self, s);
        warn_of_wariness(&self, s);
    }
    warn_of_food(&self);
}
