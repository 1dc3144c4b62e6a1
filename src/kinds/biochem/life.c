/* A creature's start in life, and the schedule of its ticks. */
#include <string.h>

#include "base/hash.h"
#include "kinds/biochem/biochem.h"
#include "world/energy.h"

enum { FETCH_AHEAD = 16 }; /* creatures */

static bool is_due(uint16_t *until, int32_t period)
{
    bool due = *until <= 1;
    *until = due ? (uint16_t)period : *until - 1;
    return due;
}

/* Chemistry comes first, so that a meal is felt while the brain still attends to what was eaten. */
static void update(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    self->population->counters[SK_BIO_BRAIN_UPDATES]++;
    sk_bio_metabolise(self);
    sk_bio_hear(self);
    sk_bio_sense(self);
    sk_bio_add(&sk_bio_states(mind, SK_BIO_DECISION)[mind->action], 2 * mind->importance);
    sk_bio_mode mode = {self->population->species->learning.enabled, .forced = SK_BIO_NONE};
    unsigned decision = sk_bio_update_brain(self->settings, mind, mode, self->random);
    sk_bio_choose(self, decision);
}

static void shift_attention(const sk_bio_self *self)
{
    sk_bio_persist(self);
    if (!self->mind->asleep) {
        sk_bio_look(self);
        sk_bio_await_goal(self);
    }
}

static void update_slowly(const sk_bio_self *self)
{
    sk_bio_update_bacterium(self);
    sk_bio_update_environment(self);
    sk_bio_update_fertility(self);
    sk_bio_update_goal(self);
    sk_bio_update_age(self);
}

static void live(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    const sk_biochem *settings = self->settings;
    if (is_due(&mind->until_attention, settings->attention_period) && !mind->dream_left) {
        shift_attention(self);
    }
    if (is_due(&mind->until_brain, settings->brain_period)) {
        mind->clock++;
        if (!mind->dream_left) {
            update(self);
        }
    }
    if (is_due(&mind->until_slow, settings->slow_period)) {
        update_slowly(self);
    }
    if (mind->dream_left) {
        self->population->counters[SK_BIO_BRAIN_UPDATES] +=
            mind->dream_phase % SK_BIO_DREAM_FIXES != 0;
        self->population->counters[SK_BIO_INSTINCTS_DREAMT] +=
            sk_bio_dream(settings, mind, self->random);
    }
    if (!sk_is_gone(self->body)) {
        sk_bio_perform(self);
    }
}

SK_ALWAYS_INLINE void fetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += SK_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
}

/* Asks for what an update is likely to read. Sizes come from a mind that is already in cache. */
SK_ALWAYS_INLINE void fetch_update(const sk_bio_mind *next, const sk_bio_expressed *like)
{
    fetch(next, offsetof(sk_bio_mind, states) + SK_BIO_FIRST_CONCEPT + like->sizes[SK_BIO_CONCEPT]);
    fetch(&next->on,
          offsetof(sk_bio_expressed, emitters) + like->emitter_count * sizeof(sk_bio_emitter));
    fetch(next->on.receptors, like->receptor_count * sizeof(sk_bio_receptor) + SK_CACHE_LINE);
    fetch(next->on.reactions, like->reaction_count * sizeof(sk_bio_reaction) + SK_CACHE_LINE);
    fetch(next->on.stimuli, sizeof next->on.stimuli);
    for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
        fetch(next->inputs[i], like->sizes[SK_BIO_CONCEPT]);
    }
    for (unsigned cells = next->warm; cells; cells &= cells - 1) {
        fetch(next->susceptibility[__builtin_ctz(cells)], sizeof *next->susceptibility);
    }
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        for (uint64_t rows = next->recent[word]; rows; rows &= rows - 1) {
            __builtin_prefetch(&next->rows[64 * word + (unsigned)__builtin_ctzll(rows)]);
        }
    }
}

static bool updates_soon(const sk_bio_mind *mind)
{
    return mind->until_brain <= 1 || mind->dream_left;
}

/* An island's minds do not fit in the nearer caches, so each is fetched during the update before.
 */
void sk_bio_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count) {
            fetch(sk_mind_at(population, slots[i + FETCH_AHEAD]),
                  offsetof(sk_bio_mind, loci) + SK_BIO_AT_BRAIN);
        }
        sk_bio_self self = sk_bio_self_at(population, slots[i]);
        for (uint32_t next = i + 1; next < count && updates_soon(self.mind); next++) {
            if (updates_soon(sk_mind_at(population, slots[next]))) {
                fetch_update(sk_mind_at(population, slots[next]), &self.mind->on);
                break;
            }
        }
        if (!sk_is_gone(self.body)) {
            live(&self);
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
    mind->warm = UINT16_MAX;
    memset(mind->unsettled, 0xff, sizeof mind->unsettled);
    creature.life->signature =
        (uint32_t)sk_hash(mind->genome.genes, mind->genome.count * sizeof(sk_bio_gene), 0);
    return settings->neuron_cost * sk_bio_neurons(mind);
}
