/* The engine's half of a mind that is written in Python: it senses, acts, inherits and stores, and
 * calls back to decide. It needs nothing of Python's. analysis/src/skerry/_mind_bridge.py is the
 * other half, and mirrors these structs; they are no public API.
 *
 * A mind is floats: its genome, and then what it has learned. */
#ifndef SK_PYTHON_MIND_H
#define SK_PYTHON_MIND_H

#include "world/island.h"

enum { SK_PYTHON_MOST_KEYS = 64, SK_PYTHON_WIDEST_VIEW = 7 };

/* The keys that every class starts with. */
enum {
    SK_PYTHON_VIEW,
    SK_PYTHON_VARIATION,
    SK_PYTHON_GENE_MUTATION,
    SK_PYTHON_GENE_STEP,
    SK_PYTHON_STEP_COST,
    SK_PYTHON_BITE_COST,
    SK_PYTHON_BITE_ENERGY
};

/* A cell's channels, after one for each plant type and one for each cue. */
enum {
    SK_PYTHON_BLOCKED,
    SK_PYTHON_KIN,
    SK_PYTHON_STRANGER,
    SK_PYTHON_PREY,
    SK_PYTHON_THREAT,
    SK_PYTHON_CHANNELS
};

/* The columns that follow all the creatures' cells. */
enum {
    SK_PYTHON_ENERGY,
    SK_PYTHON_AGE,
    SK_PYTHON_MEAL,
    SK_PYTHON_WOUND,
    SK_PYTHON_LIGHT,
    SK_PYTHON_TEMPERATURE,
    SK_PYTHON_FEELINGS
};

enum { SK_PYTHON_EAT, SK_PYTHON_TURN, SK_PYTHON_BITE, SK_PYTHON_MOVE, SK_PYTHON_ACTIONS };

enum { SK_PYTHON_BITES, SK_PYTHON_LEARNED }; /* its statistics */

/* A species' settings: all that an instance of the class is made from. */
typedef struct {
    union {
        int32_t whole;
        double real;
        bool flag;
    } values[SK_PYTHON_MOST_KEYS];
    double mutation;
    bool learns;
    uint32_t plant_count, cue_count;
    const char *const *plant_names, *const *cue_names;
    uint32_t genome_size, learned_size; /* for `size` to set */
    uint64_t key;                       /* a hash of what comes before the sizes */
} sk_python_setup;

typedef struct {
    const char *name, *preset, *help;
    enum { SK_PYTHON_WHOLE, SK_PYTHON_REAL, SK_PYTHON_FLAG, SK_PYTHON_CHOICE } type;
    bool live;
    double low, high;
    const char *const *choices;
} sk_python_key;

sk_field sk_python_field(const sk_python_key *key, size_t offset);

typedef sk_status sk_python_genes(uint64_t key, const sk_python_setup *setup, uint64_t seed,
                                  float *child, sk_error *error);

/* The hooks are called on any thread. The last three are NULL unless the class has its own. */
typedef struct {
    const char *name, *version, *help;
    const sk_python_key *keys;
    uint32_t key_count;
    sk_status (*size)(uint64_t key, sk_python_setup *setup, sk_error *error);
    sk_status (*act)(uint64_t key, const sk_python_setup *setup, uint64_t seed,
                     sk_population *batch, uint32_t count, void *minds, float *senses,
                     float *actions, sk_error *error);
    sk_python_genes *found, *mutate;
    sk_status (*acquire)(uint64_t key, const sk_python_setup *setup, const float *parent,
                         double share, float *child, sk_error *error);
} sk_python_class;

/* Makes a plugin of one kind, with the class's name. The class must last as the process does. */
sk_status sk_python_register(const sk_python_class *class, sk_error *error);

/* Within `act`: the batch moves to a copy of its memory, and the caller must free both blocks. If
 * there is no room for that, the batch is left with no minds. */
void sk_python_give_up(sk_population *batch, void *blocks[2]);

const sk_python_class *sk_python_class_of(const sk_species *species);

/* senses.c: how many floats one creature senses, and filling them in for all who act. */
size_t sk_python_sense_count(const sk_python_setup *setup);
void sk_python_sense(sk_population *population, float *senses);

/* turn.c */
void sk_python_decide(sk_population *population);
void sk_python_act(sk_population *population, const uint32_t *slots, uint32_t count);

/* genome.c */
void sk_python_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_python_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                       const sk_creature *father, sk_random *random);

#endif
