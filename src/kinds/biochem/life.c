/* A creature's start in life, and the schedule of its ticks. */
#include <string.h>

#include "base/hash.h"
#include "kinds/biochem/biochem.h"
#include "kinds/biochem/prefetch.h"
#include "world/energy.h"
#include "world/prefetch.h"

/* In creatures: how early a mind's first line is read, and how many are asked for together before
 * that, so that their pages are translated together. */
enum { READ_AHEAD = 12, FETCH_BATCH = 16 };

static bool is_due(uint16_t *until, int32_t period)
{
    bool due = *until <= 1;
    *until = due ? (uint16_t)period : *until - 1;
    return due;
}

static bool will_update(const sk_bio_mind *mind)
{
    return (mind->until_brain <= 1) | (mind->dream_left > 0);
}

/* Chemistry comes first, so that a meal is felt while the brain still attends to what was eaten. */
static void update(const sk_bio_self *self, const sk_bio_mind *next)
{
    sk_bio_mind *mind = self->mind;
    self->population->counters[SK_BIO_BRAIN_UPDATES]++;
    sk_bio_metabolise(self, next);
    self->body->meal = 0;
    sk_bio_hear(self);
    sk_bio_sense(self);
    sk_bio_add(&sk_bio_states(mind, SK_BIO_DECISION)[mind->action], 2 * mind->importance);
    sk_bio_mode mode = {.learns = mind->learns, .forced = SK_BIO_NONE, .next = next};
    unsigned decision = sk_bio_update_brain(self->settings, mind, mode, self->random);
    sk_bio_choose(self, decision);
}

/* An action lasts about two updates, and a susceptibility eight. Without focus, one plant's poison
 * therefore counts mostly against the good plants that were eaten before it. */
static void shift_attention(const sk_bio_self *self)
{
    if (self->settings->focus) {
        if (self->body->meal != 0) {
            self->mind->until_attention = (uint16_t)self->settings->brain_period;
            return;
        }
        sk_bio_cool(self->mind);
    }
    sk_bio_persist(self);
    if (!self->mind->asleep) {
        if (self->settings->goal_schedule == SK_BIO_GOALS_AT_LOOKS) {
            sk_bio_update_goal(self);
        }
        sk_bio_look(self);
        sk_bio_await_goal(self);
    }
}

static void update_slowly(const sk_bio_self *self)
{
    sk_bio_update_bacterium(self);
    sk_bio_update_environment(self);
    sk_bio_update_fertility(self);
    if (self->settings->goal_schedule == SK_BIO_GOALS_SLOWLY) {
        sk_bio_update_goal(self);
    }
    sk_bio_update_age(self);
}

/* `next` is a mind to prefetch, if this one updates. */
static void live(const sk_bio_self *self, const sk_bio_mind *next)
{
    sk_bio_mind *mind = self->mind;
    const sk_biochem *settings = self->settings;
    if (will_update(mind)) {
        sk_bio_fetch_rows(mind, 1, mind->recent[1]);
    }
    if (is_due(&mind->until_attention, settings->attention_period) && !mind->dream_left) {
        shift_attention(self);
    }
    if (is_due(&mind->until_brain, settings->brain_period)) {
        mind->clock++;
        if (!mind->dream_left) {
            update(self, next);
        }
    }
    if (is_due(&mind->until_slow, settings->slow_period)) {
        update_slowly(self);
    }
    if (mind->dream_left) {
        self->population->counters[SK_BIO_BRAIN_UPDATES] +=
            mind->dream_phase % SK_BIO_DREAM_FIXES != 0;
        self->population->counters[SK_BIO_INSTINCTS_DREAMT] +=
            sk_bio_metabolise_dreaming(self, next);
    }
    if (!sk_is_gone(self->body)) {
        sk_bio_perform(self);
    }
}

SK_ALWAYS_INLINE void fetch_batch(const sk_population *population, const uint32_t *slots,
                                  uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + FETCH_BATCH && i < count; i++) {
        __builtin_prefetch(sk_mind_at(population, slots[i]));
        __builtin_prefetch(sk_body_at(population, slots[i]));
        __builtin_prefetch(sk_traits_at(population, slots[i]));
    }
}

/* Returns whether it will update its brain. */
SK_ALWAYS_INLINE bool fetch_surroundings(const sk_population *population, uint32_t slot)
{
    const sk_bio_mind *mind = sk_mind_at(population, slot);
    const sk_grid *grid = &population->island->grid;
    sk_bio_fetch_action(mind);
    if (!sk_grid_is_large(grid)) {
        return will_update(mind);
    }
    uint32_t cell = sk_body_at(population, slot)->cell;
    __builtin_prefetch(grid->edge + cell);
    if (mind->until_attention <= 1) {
        sk_prefetch_rows(grid, cell, 3);
        __builtin_prefetch(population->living.lives + slot);
    } else if (!mind->asleep && !mind->done) {
        sk_prefetch_rows(grid, cell, 1);
    }
    return will_update(mind);
}

void sk_bio_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    uint32_t updates = 0; /* a bit for each from this one on */
    fetch_batch(population, slots, 0, count);
    for (uint32_t i = FETCH_BATCH; population->island->tiled && i < count; i++) {
        __builtin_prefetch(sk_body_at(population, slots[i])); /* they will look at each other */
    }
    for (uint32_t i = 0; i < READ_AHEAD && i < count; i++) {
        updates |= (uint32_t)fetch_surroundings(population, slots[i]) << i;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i % FETCH_BATCH == 0) {
            fetch_batch(population, slots, i + FETCH_BATCH, count);
        }
        if (i + READ_AHEAD < count) {
            updates |= (uint32_t)fetch_surroundings(population, slots[i + READ_AHEAD])
                       << READ_AHEAD;
        }
        updates >>= 1;
        uint32_t next = i + 1 + (uint32_t)__builtin_ctz(updates | 1U << READ_AHEAD);
        sk_bio_self self = sk_bio_self_at(population, slots[i]);
        if (!sk_is_gone(self.body)) {
            live(&self, sk_mind_at(population, slots[next < count ? next : i]));
        }
    }
}

static void lose_bearings(sk_bio_mind *mind)
{
    memset(mind->places, 0xff, sizeof mind->places);
    mind->visible = 0;
    mind->facts = 0;
    mind->goal_wait = 0;
    mind->attended = mind->goal_object = mind->goal_action = SK_BIO_NONE;
    mind->crowd_distance = mind->heard_verb = mind->heard_noun = SK_BIO_NONE;
}

void sk_bio_arrive(sk_population *population, uint32_t slot)
{
    lose_bearings(sk_mind_at(population, slot));
}

void sk_bio_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    sk_bio_mind *mind = creature.mind;
    sk_bio_wire(mind, random);
    memset(mind->goals, 0, sizeof mind->goals);
    mind->dreamt = 0;
    sk_bio_dream_all(species->settings, mind, random);
    lose_bearings(mind);
}

/* Creatures start at different points of their cycles, so that no tick has all the updates. */
void sk_bio_develop(const sk_species *species, sk_creature creature, sk_random *random)
{
    const sk_biochem *settings = species->settings;
    sk_bio_mind *mind = creature.mind;
    int32_t start = (int32_t)sk_random_below(random, 1U << 30);
    mind->until_brain = (uint16_t)(1 + start % settings->brain_period);
    mind->until_attention = (uint16_t)(1 + start % settings->attention_period);
    mind->until_slow = (uint16_t)(1 + start % settings->slow_period);
    mind->reflex = SK_BIO_NONE;
    sk_bio_express(mind, creature.body->sex);
    sk_bio_endow(mind, creature.body->sex);
    for (unsigned lobe = 0; lobe < SK_BIO_LOBES; lobe++) {
        mind->loci[sk_bio_lobe_locus(lobe, SK_BIO_LOBE_THRESHOLD)] = mind->on.lobes[lobe].threshold;
        mind->loci[sk_bio_lobe_locus(lobe, SK_BIO_LOBE_LEAK)] = mind->on.lobes[lobe].leak;
    }
    sk_bio_forget(species, creature, random);
}

uint32_t sk_bio_neurons(const sk_bio_mind *mind)
{
    uint32_t count = 0;
    for (unsigned lobe = 0; lobe < SK_BIO_LOBES; lobe++) {
        count += mind->on.sizes[lobe];
    }
    return count;
}

double sk_bio_settle(const sk_species *species, sk_creature creature)
{
    const sk_biochem *settings = species->settings;
    sk_bio_mind *mind = creature.mind;
    sk_bio_express(mind, creature.body->sex);
    mind->learns = species->learning.enabled;
    sk_bio_visit_everything(mind);
    sk_bio_drop_matches(mind);
    creature.life->signature =
        (uint32_t)sk_hash(mind->genome.genes, mind->genome.count * sizeof(sk_bio_gene), 0);
    return settings->neuron_cost * sk_bio_neurons(mind);
}
