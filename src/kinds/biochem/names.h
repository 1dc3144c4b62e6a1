/* The numbers that genes use for chemicals, loci, lobes, actions and stimuli, and their names.
 * Where Creatures 1 has a number for a thing, this is the same one, except for loci. */
#ifndef SK_KINDS_BIOCHEM_NAMES_H
#define SK_KINDS_BIOCHEM_NAMES_H

#include <stdbool.h>

/* A drive's chemical is one more than its number here. */
enum {
    SK_BIO_PAIN,
    SK_BIO_NEED_FOR_PLEASURE,
    SK_BIO_HUNGER,
    SK_BIO_COLD,
    SK_BIO_HEAT,
    SK_BIO_TIREDNESS,
    SK_BIO_SLEEPINESS,
    SK_BIO_LONELINESS,
    SK_BIO_CROWDING,
    SK_BIO_FEAR,
    SK_BIO_BOREDOM,
    SK_BIO_ANGER,
    SK_BIO_SEX,
    SK_BIO_NAMED_DRIVES,
    SK_BIO_DRIVES = 16
};

enum {
    SK_BIO_NO_CHEMICAL,
    SK_BIO_FIRST_DRIVE,
    SK_BIO_FIRST_RAISER = 17,
    SK_BIO_FIRST_REDUCER = 33,
    SK_BIO_REWARD = 49,
    SK_BIO_PUNISHMENT,
    SK_BIO_AGEING = 56,
    SK_BIO_STARCH,
    SK_BIO_GLUCOSE,
    SK_BIO_GLYCOGEN,
    SK_BIO_GLYCOTOXIN = 67,
    SK_BIO_HISTAMINE_A = 232,
    SK_BIO_HISTAMINE_B,
    SK_BIO_SLEEP_TOXIN,
    SK_BIO_FEVER_TOXIN,
    SK_BIO_FIRST_ANTIBODY = 240,
    SK_BIO_FIRST_ANTIGEN = 248,
    SK_BIO_ANTIGENS = 8,
    SK_BIO_CHEMICALS = 256
};

enum { SK_BIO_STAGES = 7 };

enum {
    SK_BIO_PERCEPTION,
    SK_BIO_DRIVE,
    SK_BIO_SOURCE,
    SK_BIO_VERB,
    SK_BIO_NOUN,
    SK_BIO_SENSE,
    SK_BIO_DECISION,
    SK_BIO_ATTENTION,
    SK_BIO_CONCEPT,
    SK_BIO_LOBES
};

/* Receptors write the loci below SK_BIO_AT_MUSCLES. Emitters read those from SK_BIO_AT_FREE on. */
enum {
    SK_BIO_AT_STAGE = 0,
    SK_BIO_AT_DIE = 7,
    SK_BIO_AT_REFLEX = 8,
    SK_BIO_AT_OVULATE = 16,
    SK_BIO_AT_RECEPTIVE,
    SK_BIO_AT_FREE = 24,
    SK_BIO_AT_DRIVE = 32,
    SK_BIO_AT_MUSCLES = 48,
    SK_BIO_AT_FERTILE,
    SK_BIO_AT_PREGNANT,
    SK_BIO_AT_DEAD,
    SK_BIO_AT_ALWAYS,
    SK_BIO_AT_ASLEEP,
    SK_BIO_AT_COLD,
    SK_BIO_AT_HOT,
    SK_BIO_AT_LIGHT,
    SK_BIO_AT_CROWDED,
    SK_BIO_AT_BRAIN = 64
};

/* Each lobe's loci. Receptors write those below SK_BIO_LOBE_ACTIVITY, and emitters read the rest.
 */
enum {
    SK_BIO_LOBE_THRESHOLD,
    SK_BIO_LOBE_LEAK,
    SK_BIO_LOBE_CHEMICAL,
    SK_BIO_LOBE_ACTIVITY = SK_BIO_LOBE_CHEMICAL + 4,
    SK_BIO_LOBE_LOOSE,
    SK_BIO_LOBE_LOCI = SK_BIO_LOBE_LOOSE + 2,
    SK_BIO_LOCI = SK_BIO_AT_BRAIN + SK_BIO_LOBES * SK_BIO_LOBE_LOCI
};

static inline unsigned sk_bio_lobe_locus(unsigned lobe, unsigned locus)
{
    return SK_BIO_AT_BRAIN + lobe * SK_BIO_LOBE_LOCI + locus;
}

bool sk_bio_takes_receptor(unsigned locus);
bool sk_bio_takes_emitter(unsigned locus);

/* The cells of the verb and decision lobes. */
enum {
    SK_BIO_STAY,
    SK_BIO_PUSH,
    SK_BIO_PULL,
    SK_BIO_STOP,
    SK_BIO_APPROACH,
    SK_BIO_RETREAT,
    SK_BIO_GET,
    SK_BIO_DROP,
    SK_BIO_SAY_NEED,
    SK_BIO_REST,
    SK_BIO_WEST,
    SK_BIO_EAST,
    SK_BIO_NORTH,
    SK_BIO_SOUTH,
    SK_BIO_WANDER,
    SK_BIO_ACTIONS = 16
};

enum {
    SK_BIO_FLINCH,
    SK_BIO_LAY_EGG,
    SK_BIO_SNEEZE,
    SK_BIO_COUGH,
    SK_BIO_SHIVER,
    SK_BIO_SLEEP,
    SK_BIO_LANGUISH,
    SK_BIO_REFLEXES = 8
};

/* The cells of the source, noun and attention lobes: types of object. */
enum {
    SK_BIO_FIRST_PLANT = 6,
    SK_BIO_MATE = 35,
    SK_BIO_KIN,
    SK_BIO_PREDATOR,
    SK_BIO_PREY,
    SK_BIO_STRANGER,
    SK_BIO_OBJECTS
};

/* No object, action, reflex or cell. */
enum { SK_BIO_NONE = 255 };

/* The cells of the sense lobe that the body sets. Stimulus genes may set any. */
enum {
    SK_BIO_NEAR_WALL = 3,
    SK_BIO_IT_IS_NEAR = 12,
    SK_BIO_IT_IS_ACTIVE,
    SK_BIO_IT_IS_PLANT,
    SK_BIO_IT_IS_CREATURE,
    SK_BIO_IT_IS_SIBLING,
    SK_BIO_IT_IS_PARENT,
    SK_BIO_IT_IS_CHILD,
    SK_BIO_IT_IS_MATE,
    SK_BIO_CARRYING,
    SK_BIO_IT_HAS_CUE,                           /* plus a cue of the attended plant that is on */
    SK_BIO_IT_LACKS_CUE = SK_BIO_IT_HAS_CUE + 5, /* plus one that is off */
    SK_BIO_NAMED_SENSES = SK_BIO_IT_LACKS_CUE + 5
};

enum {
    SK_BIO_ON_DISAPPOINTED,
    SK_BIO_ON_PATTED = 2,
    SK_BIO_ON_WOUNDED = 4,
    SK_BIO_ON_APPROACHING,
    SK_BIO_ON_RETREATING,
    SK_BIO_ON_BUMPED,
    SK_BIO_ON_SEEN,
    SK_BIO_ON_HEARD = 11,
    SK_BIO_ON_ACTION, /* plus an action up to SK_BIO_REST */
    SK_BIO_ON_SLEEPING = 22,
    SK_BIO_ON_TRAVELLING,
    SK_BIO_ON_ATE,
    SK_BIO_ON_POISONED,
    SK_BIO_ON_MATED,
    SK_BIO_ON_REFLEX = 28, /* plus a reflex */
    SK_BIO_STIMULI = SK_BIO_ON_REFLEX + SK_BIO_REFLEXES
};

/* Each has a place for every byte, and NULL where a number has no name. */
typedef const char *const sk_bio_names[256];

extern sk_bio_names sk_bio_chemical_names, sk_bio_locus_names, sk_bio_lobe_names,
    sk_bio_stage_names, sk_bio_drive_names, sk_bio_action_names, sk_bio_object_names,
    sk_bio_sense_names, sk_bio_stimulus_names;

/* The names of one lobe's cells, or NULL if they have none. */
const char *const *sk_bio_cell_names(unsigned lobe);

#endif
