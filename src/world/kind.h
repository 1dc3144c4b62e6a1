/* The kind interface: what a kind of mind supplies to the world.
 *
 * A mind is a block of species->mind_size bytes with no pointers in it: the world moves it with
 * memcpy. It remembers cells or ids, never slots. Whatever affects its future must be covered by
 * `visit`, or be rebuilt by `settle`. Hooks draw only from the stream that they are given, or, in
 * `think` and `act`, from sk_creature_stream. Hooks marked optional may be NULL, and a mind of size
 * 0 needs no `found`, `inherit` or `visit`. */
#ifndef SK_WORLD_KIND_H
#define SK_WORLD_KIND_H

#include "formats/codec.h"
#include "world/pool.h"
#include "world/traits.h"

typedef struct sk_model sk_model;
typedef struct sk_species sk_species;
typedef struct sk_population sk_population;

/* What a kind makes use of. A config that sets anything else is refused. */
enum {
    SK_CAN_STAND = 1 << 0,  /* has a cell; otherwise the species is unplaced */
    SK_CAN_STARVE = 1 << 1, /* the world charges upkeep, and kills at no energy */
    SK_CAN_AGE = 1 << 2,    /* the world kills at the lifespan trait */
    SK_CAN_EAT = 1 << 3,    /* `eats` */
    SK_CAN_RUN = 1 << 4,    /* the speed trait */
    SK_CAN_SEE = 1 << 5,    /* the sight trait */
    SK_CAN_CLONE = 1 << 6,
    SK_CAN_MATE = 1 << 7,
    SK_CAN_BREED = 1 << 8, /* `breeding`, through world/mating.h */
    SK_CAN_LEARN = 1 << 9  /* `learning` */
};

typedef enum {
    SK_GENOME,  /* heritable */
    SK_LEARNED, /* what forgetting resets */
    SK_STATE,   /* passing: signals, plans, chemistry */
    SK_SECTIONS
} sk_section;

/* A default that differs from the body's: a path within a species, and a value in JSON. */
typedef struct {
    const char *path;
    const char *value;
} sk_preset;

/* Names for what a mind's JSON gives by number, such as the places of the list under `key`. */
typedef struct {
    const char *key;
    const char *const *names; /* NULL for a number that has none */
    size_t count;
} sk_glossary;

typedef struct {
    const char *name;
    const char *help;
    unsigned abilities;
    const sk_field *fields;      /* its own parameters, which sit under its name in a species */
    size_t settings_size;        /* of the struct that they fill, with its derived tables */
    const sk_preset *presets;    /* optional; ends with a NULL path */
    const sk_trait_type *traits; /* optional */
    const sk_glossary *glossary; /* optional; ends with a NULL key */
    int32_t migration_interval;  /* the default that it needs, or 0 for the usual one */

    /* Checks the settings, fills derived tables in species->settings (which is copied with memcpy,
     * so it must own no memory and point at none of its own), sets the members of sk_species that
     * are marked for it, and declares statistics. It runs again on a copy after an event. */
    sk_status (*configure)(sk_species *species, const sk_model *model, sk_error *error);

    /* The stages of a tick, in order. Most are optional. On a tiled island all but `prepare` run on
     * several threads at once, each with its own copy of the population's and the island's structs
     * (see world/worker.h). */

    /* Sizes the scratch, which no later stage may do. */
    void (*prepare)(sk_population *population);

    /* Charts one of so many parts of the island, for the later stages. It draws nothing. */
    void (*survey)(sk_population *population, uint32_t part, uint32_t parts);

    /* Senses for the slots from `first` up to `end`. It writes only their minds and scratch, and
     * may clear their bodies' `meal` and `wound`. An unplaced species gets all its slots at once.
     */
    void (*think)(sk_population *population, uint32_t first, uint32_t end);

    /* For a run of creatures in drawn order. Any of them may have died since the draw (sk_is_gone),
     * and what `think` saw may have changed. */
    void (*act)(sk_population *population, const uint32_t *slots, uint32_t count);

    /* A kind that stands needs `act` and this: the most cells from where its turn starts at which a
     * creature reads or changes anything, if none has a greater speed or sight. A kind that could
     * go further keeps within island->reach. */
    int32_t (*reach)(const sk_species *species, int32_t speed, int32_t sight);

    /* Each writes a genome into a mind that is otherwise zero. The child's body, sex and traits
     * are already made. `father` is NULL for a clone. */
    void (*found)(const sk_species *species, sk_creature child, sk_random *random);
    void (*inherit)(const sk_species *species, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random);

    /* Optional. Gives a mind that has only its genome a newborn's `learned` and `state`. */
    void (*develop)(const sk_species *species, sk_creature creature, sk_random *random);

    /* Optional. Resets what a creature has learned. */
    void (*forget)(const sk_species *species, sk_creature creature, sk_random *random);

    /* Optional. Rebuilds whatever is derived from the visited fields, and the signature. Returns
     * the mind's own upkeep, in energy a tick. Runs after birth, reading, forgetting and events,
     * and must change nothing that was already right. */
    double (*settle)(const sk_species *species, sk_creature creature);

    /* Optional. A migrant, or a creature moved for an assay, is on a new island. */
    void (*arrive)(sk_population *population, uint32_t slot);

    /* Walks one section, inside its open object. Reading starts from a zeroed mind, and takes the
     * sections in order; a founder's may stop after SK_GENOME or SK_LEARNED. */
    void (*visit)(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

    /* Optional. Reads a genome that is not JSON into a zeroed mind: text given in the config
     * (`file` is NULL), or a file's raw bytes. It may add a line for the user to `note`. */
    sk_status (*parse_genome)(const sk_species *species, void *mind, const char *file,
                              const sk_buffer *bytes, sk_buffer *note, sk_error *error);

    /* Optional. Sets the gauges among `values`, which is indexed as the statistics were declared.
     * They start as NaN. It changes nothing and draws nothing. */
    void (*report)(const sk_population *population, double *values);
} sk_kind;

#endif
