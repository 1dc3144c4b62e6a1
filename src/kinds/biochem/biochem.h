/* The biochem kind: creatures with chemistry, a lobed brain, dreams and diseases, after
 * Creatures 1. This header has the kind's parameters, and what each of its files offers the others.
 */
#ifndef SK_KINDS_BIOCHEM_BIOCHEM_H
#define SK_KINDS_BIOCHEM_BIOCHEM_H

#include "kinds/biochem/kernels.h"
#include "world/island.h"

enum { SK_BIO_MOST_REPORTED = 32 };

enum { SK_BIO_GOALS_SLOWLY, SK_BIO_GOALS_AT_LOOKS };

/* The phases of dreaming one instinct. */
enum { SK_BIO_DREAM_REINFORCES = 35, SK_BIO_DREAM_FIXES = 40, SK_BIO_DREAM_TICKS };

/* A cell in sight, as an offset and its squared length. */
typedef struct {
    int8_t x, y;
    uint16_t square;
} sk_bio_glance;

enum { SK_BIO_GLANCES = (2 * SK_FARTHEST_SIGHT + 1) * (2 * SK_FARTHEST_SIGHT + 1) };

typedef struct {
    double infection, contagion, mutation;
    int32_t antigen, toxin, dormant_at, killed_above;
} sk_bio_bacteria;

typedef struct {
    int32_t founder_version;
    int32_t brain_period, attention_period, slow_period;
    bool focus;
    int32_t glycogen_energy, blow_energy, muscle_use;
    double neuron_cost, step_cost, egg_share, circulating_share;
    int32_t importance, encouragement, reflex_length, reflex_latency;
    int32_t sleep_threshold, dream_length, loudness;
    double announcement, habituation;
    double heat_scale;
    int32_t distance_scale, gamete_lost_below, gamete_made_above;
    int32_t goal_schedule, goal_threshold, goal_patience, needs[SK_BIO_DRIVES];
    int32_t crossover_run;
    double slip, byte_mutation;
    sk_bio_bacteria bacteria;
    cJSON *chemicals;

    const sk_bio_kernels *kernels;
    uint32_t cost_of_step, habituation_retention;
    uint8_t objects[SK_MOST_SPECIES]; /* the type of object that each other species is */
    uint64_t sightable;               /* a bit for each type of object that there can be */
    int32_t sightable_count;
    bool has_cues;
    sk_bio_glance spiral[SK_BIO_GLANCES + 1]; /* nearest first; the last is past all sight */
    uint8_t reported[SK_BIO_MOST_REPORTED];
    uint32_t reported_count;
    sk_bio_genome founder;
} sk_biochem;

/* The counters, in the order of their declaration. */
enum {
    SK_BIO_SENSOR_READS,
    SK_BIO_BRAIN_UPDATES,
    SK_BIO_INSTINCTS_DREAMT,
    SK_BIO_REFLEXES_TAKEN,
    SK_BIO_ANNOUNCEMENTS,
    SK_BIO_CONCEPTIONS,
    SK_BIO_INFECTIONS,
    SK_BIO_RECOVERIES,
    SK_BIO_COUNTERS
};

/* A living creature, during its turn. */
typedef struct {
    sk_population *population;
    uint32_t slot;
    sk_body *body;
    sk_bio_mind *mind;
    const sk_biochem *settings;
    sk_grid *grid;
    sk_random *random;
} sk_bio_self;

static inline sk_bio_self sk_bio_self_at(sk_population *population, uint32_t slot)
{
    return (sk_bio_self){population,
                         slot,
                         sk_body_at(population, slot),
                         sk_mind_at(population, slot),
                         population->species->settings,
                         &population->island->grid,
                         sk_creature_stream(population)};
}

/* Sets `other` to the creature on a cell, if it is someone else and of this kind. */
static inline bool sk_bio_other_at(const sk_bio_self *self, uint32_t cell, sk_bio_self *other)
{
    if (!(self->grid->content[cell] & SK_CREATURE) || cell == self->body->cell) {
        return false;
    }
    sk_ref ref = self->grid->occupant[cell];
    sk_population *population = sk_ref_population(self->population->island, ref);
    if (population->species->kind != self->population->species->kind) {
        return false;
    }
    *other = sk_bio_self_at(population, sk_ref_slot(ref));
    return true;
}

/* chemistry.c. Here and below, `next` is a mind to prefetch meanwhile, or NULL. */
void sk_bio_update_chemistry(const sk_biochem *settings, sk_bio_mind *mind,
                             const sk_bio_mind *next);

/* Puts a reaction in the form that the kernels need. False if it has no reactant. */
bool sk_bio_prepare_reaction(sk_bio_reaction *reaction);

/* metabolism.c. A chemistry update, with its glycogen and glucose settled against body energy. */
void sk_bio_metabolise(const sk_bio_self *self, const sk_bio_mind *next);

/* The same for a tick of sk_bio_dream, whose result it returns. */
bool sk_bio_metabolise_dreaming(const sk_bio_self *self, const sk_bio_mind *next);

/* Feels the meal just taken from an object, when its energy was `before`. */
void sk_bio_digest(const sk_bio_self *self, unsigned object, int32_t before);

/* brain.c */
typedef struct {
    bool learns, dreams;
    unsigned forced;         /* the decision cell that must win, or SK_BIO_NONE */
    const sk_bio_mind *next; /* to prefetch, or NULL */
} sk_bio_mode;

/* Attends to the strongest of the candidates, which have a bit for each type of object. */
void sk_bio_attend(sk_bio_mind *mind, uint64_t candidates, sk_random *random);

/* Clears every susceptibility, so that nothing done so far can be reinforced. */
void sk_bio_cool(sk_bio_mind *mind);

/* Updates every lobe. Returns the decision cell that fires, or SK_BIO_NONE. */
unsigned sk_bio_update_brain(const sk_biochem *settings, sk_bio_mind *mind, sk_bio_mode mode,
                             sk_random *random);

/* dendrites.c. Wires a naive brain, with no weights. */
void sk_bio_wire(sk_bio_mind *mind, sk_random *random);

/* Gives one loose concept cell a combination of firing perception cells that no other has. */
void sk_bio_migrate(sk_bio_mind *mind, const sk_bio_pulse *pulse, sk_random *random);

/* Sets the loci that tell emitters about each lobe. */
void sk_bio_watch_brain(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned decision);

/* dreams.c. One tick of dreaming. Returns whether an instinct was completed. */
bool sk_bio_dream(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random,
                  const sk_bio_mind *next);

/* Dreams every waiting instinct at once, and leaves its chemistry and clock as they were. */
void sk_bio_dream_all(const sk_biochem *settings, sk_bio_mind *mind, sk_random *random);

void sk_bio_fall_asleep(const sk_biochem *settings, sk_bio_mind *mind);

/* sight.c. For each type of object in sight, the least of: its squared distance, then bits that
 * break ties, then its cell in the low half. */
typedef struct {
    uint64_t ranks[SK_BIO_OBJECTS];
    uint64_t types;
} sk_bio_view;

void sk_bio_configure_sight(const sk_species *species, const sk_model *model);
void sk_bio_scan(const sk_bio_self *self, sk_bio_view *seen);

/* The type of object that the creature on a cell is, to this one. */
unsigned sk_bio_creature_object(const sk_bio_self *self, uint32_t cell);

/* senses.c. Where it remembers a type of object, or SK_NO_CELL. */
uint32_t sk_bio_place(const sk_bio_self *self, unsigned object);

int32_t sk_bio_sight(const sk_bio_self *self);

/* Looks around, remembers the nearest of each type, and shifts its attention. */
void sk_bio_look(const sk_bio_self *self);

/* Whether the plant on a cell has the cues that it saw at its last look. */
bool sk_bio_recognises(const sk_bio_self *self, uint32_t cell);

/* Passes drives, the last look and any wound to the brain. */
void sk_bio_sense(const sk_bio_self *self);

/* Applies its gene for a stimulus that came from an object, or from SK_BIO_NONE. */
void sk_bio_stimulate(sk_bio_mind *mind, unsigned stimulus, unsigned object);

/* choice.c. The reflex that its signals call for, or SK_BIO_NONE. Counts latencies down. */
unsigned sk_bio_pick_reflex(sk_bio_mind *mind, sk_random *random);

/* Starts a reflex, or else the action of the decision cell that fired. */
void sk_bio_choose(const sk_bio_self *self, unsigned decision);

/* actions.c. One tick of its action. */
void sk_bio_perform(const sk_bio_self *self);

/* Feels an action that has no end, and renews one that was over. Once for each look. */
void sk_bio_persist(const sk_bio_self *self);

/* speech.c. A word is marked on the speaker's cell as one of these, plus an action or a drive. */
enum { SK_BIO_MARK_OF_ACTION = 1, SK_BIO_MARK_OF_NEED = SK_BIO_MARK_OF_ACTION + SK_BIO_ACTIONS };
void sk_bio_say(const sk_bio_self *self, unsigned mark);
void sk_bio_hear(const sk_bio_self *self);

/* bacteria.c */
void sk_bio_update_bacterium(const sk_bio_self *self);

/* Gives an active bacterium its chance to pass to a creature in sight. */
void sk_bio_spread(const sk_bio_self *self);

/* environment.c */
void sk_bio_update_environment(const sk_bio_self *self);

/* fertility.c */
void sk_bio_update_fertility(const sk_bio_self *self);

/* Infertile unless both have a gamete. */
typedef enum { SK_BIO_INFERTILE, SK_BIO_REFUSED, SK_BIO_MATED } sk_bio_suit;
sk_bio_suit sk_bio_mate(const sk_bio_self *self, const sk_bio_self *other);
void sk_bio_lay_egg(const sk_bio_self *self);

/* stages.c. Rebuilds mind->on. */
void sk_bio_express(sk_bio_mind *mind, unsigned sex);

/* Sets the chemicals that the genes of its present stage give amounts for. */
void sk_bio_endow(sk_bio_mind *mind, unsigned sex);
void sk_bio_update_age(const sk_bio_self *self);

/* goals.c */
void sk_bio_learn_goal(sk_bio_mind *mind, unsigned object, sk_bio_dose dose);
void sk_bio_update_goal(const sk_bio_self *self);

/* After a shift of attention, prompts the action that was waiting for it, or gives that up. */
void sk_bio_await_goal(const sk_bio_self *self);

/* The drive that is strongest in the hierarchy of needs. */
unsigned sk_bio_strongest_drive(const sk_bio_self *self);

/* life.c */
void sk_bio_act(sk_population *population, const uint32_t *slots, uint32_t count);
void sk_bio_develop(const sk_species *species, sk_creature creature, sk_random *random);
void sk_bio_forget(const sk_species *species, sk_creature creature, sk_random *random);
double sk_bio_settle(const sk_species *species, sk_creature creature);
void sk_bio_arrive(sk_population *population, uint32_t slot);
uint32_t sk_bio_neurons(const sk_bio_mind *mind);

/* visit.c */
void sk_bio_visit(const sk_species *species, void *memory, sk_section section, sk_codec *codec);

/* parts.c */
void sk_bio_silence(const sk_species *species, void *mind, sk_part_choice *chosen, void *context);

/* statistics.c */
sk_status sk_bio_declare(sk_species *species, sk_error *error);
void sk_bio_report(const sk_population *population, double *values);

#endif
