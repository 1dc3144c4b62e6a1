/* What it makes of a look, and the stimuli that turn what happens into chemicals. */
#include "world/senses.h"
#include "kinds/biochem/biochem.h"
#include "world/cues.h"
#include "world/energy.h"

/* The sense cells that a look sets or clears. */
enum { FACTS = 1 << SK_BIO_NEAR_WALL | ((2 << SK_BIO_CARRYING) - (1 << SK_BIO_IT_IS_NEAR)) };

void sk_bio_stimulate(sk_bio_mind *mind, unsigned stimulus, unsigned object)
{
    const sk_bio_stimulus *gene = &mind->on.stimuli[stimulus];
    if (mind->asleep && !(gene->effects & SK_BIO_FELT_ASLEEP)) {
        return;
    }
    sk_bio_nudge(mind, SK_BIO_SOURCE, object, gene->significance);
    sk_bio_nudge(mind, SK_BIO_SENSE, gene->sense, gene->intensity);
    for (unsigned i = 0; i < SK_COUNT(gene->doses); i++) {
        if (gene->doses[i].chemical) {
            sk_bio_add(&mind->chemicals[gene->doses[i].chemical], gene->doses[i].amount);
            sk_bio_learn_goal(mind, object, gene->doses[i]);
        }
    }
}

uint32_t sk_bio_place(const sk_bio_self *self, unsigned object)
{
    bool known = object < SK_BIO_OBJECTS && self->mind->places[object] < self->grid->cell_count;
    return known ? self->mind->places[object] : SK_NO_CELL;
}

int32_t sk_bio_sight(const sk_bio_self *self)
{
    return (int32_t)sk_traits_at(self->population, self->slot)[SK_SIGHT];
}

static uint8_t distance_to(const sk_bio_self *self, uint64_t rank)
{
    return (uint8_t)sk_cell_distance(self->grid, self->body->cell, (uint32_t)rank);
}

/* What is in sight draws attention, and what has had it loses some. */
static void remember(const sk_bio_self *self, const sk_bio_view *seen)
{
    sk_bio_mind *mind = self->mind;
    if (mind->attended != SK_BIO_NONE) {
        uint8_t *state = &sk_bio_states(mind, SK_BIO_SOURCE)[mind->attended];
        *state = sk_bio_retain(*state, self->settings->habituation_retention);
    }
    uint64_t nearest = UINT64_MAX;
    for (uint64_t types = seen->types; types; types &= types - 1) {
        unsigned object = (unsigned)__builtin_ctzll(types);
        mind->places[object] = (uint32_t)seen->ranks[object];
        if (mind->visible >> object & 1) {
            sk_bio_nudge(mind, SK_BIO_SOURCE, object,
                         mind->on.stimuli[SK_BIO_ON_SEEN].significance);
        } else {
            sk_bio_stimulate(mind, SK_BIO_ON_SEEN, object);
        }
        if (object >= SK_BIO_MATE && seen->ranks[object] < nearest) {
            nearest = seen->ranks[object];
        }
    }
    mind->visible = seen->types;
    mind->crowd_distance = nearest == UINT64_MAX ? SK_BIO_NONE : distance_to(self, nearest);
}

static uint32_t facts_of_creature(const sk_bio_self *self, uint32_t cell)
{
    sk_ref ref = self->grid->occupant[cell];
    const sk_population *others = sk_ref_population(self->population->island, ref);
    const sk_life *mine = &self->population->living.lives[self->slot];
    const sk_life *its = &others->living.lives[sk_ref_slot(ref)];
    unsigned activity = sk_body_at(others, sk_ref_slot(ref))->activity;
    return 1U << SK_BIO_IT_IS_CREATURE |
           (activity != SK_RESTING && activity != SK_SLEEPING) << SK_BIO_IT_IS_ACTIVE |
           (its->mother == mine->mother && its->mother != SK_NOBODY) << SK_BIO_IT_IS_SIBLING |
           (its->id == mine->mother || its->id == mine->father) << SK_BIO_IT_IS_PARENT |
           (its->mother == mine->id || its->father == mine->id) << SK_BIO_IT_IS_CHILD |
           (self->mind->attended == SK_BIO_MATE) << SK_BIO_IT_IS_MATE;
}

_Static_assert(SK_BIO_IT_LACKS_CUE - SK_BIO_IT_HAS_CUE == SK_MOST_CUES, "a cell for each cue");

/* A concept can only join cells that fire, so a cue that is off has a cell too. */
static uint32_t facts_of_cues(const sk_bio_self *self, uint32_t cell)
{
    const sk_island *island = self->population->island;
    unsigned shown = island->model->cues_of[self->mind->attended - SK_BIO_FIRST_PLANT];
    unsigned on = sk_plant_cues(island, cell) & shown;
    return on << SK_BIO_IT_HAS_CUE | (shown & ~on) << SK_BIO_IT_LACKS_CUE;
}

bool sk_bio_recognises(const sk_bio_self *self, uint32_t cell)
{
    unsigned seen = self->mind->facts >> SK_BIO_IT_HAS_CUE & ((1U << SK_MOST_CUES) - 1);
    return sk_plant_cues(self->population->island, cell) == seen;
}

static void study(const sk_bio_self *self, uint64_t rank, bool again)
{
    sk_bio_mind *mind = self->mind;
    uint8_t distance = distance_to(self, rank);
    mind->facts |= (distance <= 1) << SK_BIO_IT_IS_NEAR;
    if (mind->attended < SK_BIO_MATE) {
        mind->facts |= 1U << SK_BIO_IT_IS_PLANT;
        mind->facts |= self->settings->has_cues ? facts_of_cues(self, (uint32_t)rank) : 0;
    } else {
        mind->facts |= facts_of_creature(self, (uint32_t)rank);
        if (again && distance != mind->distance) {
            unsigned change =
                distance < mind->distance ? SK_BIO_ON_APPROACHING : SK_BIO_ON_RETREATING;
            sk_bio_stimulate(mind, change, mind->attended);
        }
    }
    mind->distance = distance;
}

void sk_bio_look(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    sk_bio_view seen;
    sk_bio_scan(self, &seen);
    remember(self, &seen);
    unsigned before = mind->attended;
    sk_bio_attend(mind, seen.types, self->random);
    bool walled = sk_surroundings(self->grid, self->body->cell) & sk_every_byte(SK_WATER | SK_ROCK);
    mind->facts = walled << SK_BIO_NEAR_WALL | (self->body->carried != 0) << SK_BIO_CARRYING;
    if (mind->attended != SK_BIO_NONE) {
        study(self, seen.ranks[mind->attended], mind->attended == before);
    }
}

void sk_bio_sense(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    uint8_t *drives = sk_bio_states(mind, SK_BIO_DRIVE),
            *senses = sk_bio_states(mind, SK_BIO_SENSE);
    uint16_t gain = mind->on.lobes[SK_BIO_DRIVE].gain + 1;
    for (unsigned drive = 0; drive < SK_BIO_DRIVES; drive++) {
        uint8_t level = (uint8_t)((uint16_t)(mind->loci[SK_BIO_AT_DRIVE + drive] * gain) >> 8);
        drives[drive] = level > drives[drive] ? level : drives[drive];
    }
    self->population->counters[SK_BIO_SENSOR_READS] += SK_BIO_DRIVES;
    uint8_t on = (uint8_t)sk_bio_gained(mind, SK_BIO_SENSE, 255);
    uint32_t facts = mind->facts;
    for (uint32_t cells = FACTS; cells; cells &= cells - 1) {
        unsigned cell = (unsigned)__builtin_ctz(cells);
        senses[cell] = on * (facts >> cell & 1);
    }
    /* Cues are part of what it attends to, and like attention they fire at full strength. */
    for (unsigned cell = SK_BIO_IT_HAS_CUE; self->settings->has_cues && cell < SK_BIO_NAMED_SENSES;
         cell++) {
        senses[cell] = (uint8_t)(255 * (facts >> cell & 1));
    }
    if (self->body->wound > 0) {
        self->body->wound = 0;
        sk_bio_stimulate(mind, SK_BIO_ON_WOUNDED,
                         mind->visible >> SK_BIO_PREDATOR & 1 ? SK_BIO_PREDATOR : SK_BIO_NONE);
    }
}
