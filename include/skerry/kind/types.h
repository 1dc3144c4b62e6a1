/* The structs and constants of skerry/kind.h, which is the header to include.
 *
 * Structs may gain members in any release, so set members by name; only the rows of sk_field,
 * sk_preset and sk_trait_type keep their order. Members marked private are Skerry's own, and may
 * change or go. */
#ifndef SKERRY_KIND_TYPES_H
#define SKERRY_KIND_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "skerry/error.h"

/* Handles, whose members are all private. */
typedef struct sk_model sk_model;           /* what all the islands share */
typedef struct sk_species sk_species;       /* as it is on one island, after any events */
typedef struct sk_population sk_population; /* the creatures of one species on one island */
typedef struct sk_grid sk_grid;             /* an island's cells */
typedef struct sk_random sk_random;         /* a stream of random numbers */
typedef struct sk_codec sk_codec;           /* writes or reads a mind, as bytes or as JSON */
typedef struct sk_life sk_life;             /* a creature's birth and descent */
typedef struct cJSON sk_json;               /* a part of the config */

/* ---- Parameters ---- */

typedef enum {
    SK_INT,    /* int32_t */
    SK_REAL,   /* double */
    SK_FLAG,   /* bool */
    SK_CHOICE, /* int32_t: an index into `choices` */
    SK_TEXT,   /* const char *, owned by the config */
    SK_GROUP,  /* a struct, described by `fields` */
    SK_JSON,   /* sk_json *, owned by the config, for a form that its user checks */
    SK_NUMBERS /* private: as SK_JSON, a list of numbers, each from `low` to `high` */
} sk_field_type;

enum {
    SK_LIVE = 1, /* an event may change it during a run */
    /* It sets the form of stored state, so a branch cannot change it; or, if it is an object, the
     * names in it. */
    SK_SHAPE = 2,
    /* Only the making of terrain or of founders uses it, so a branch that makes none records its
     * parent's value. */
    SK_FOUNDING = 4
};

/* One parameter. A table of them ends with {0}. */
typedef struct sk_field sk_field;
struct sk_field {
    const char *name;
    sk_field_type type;
    size_t offset;
    const char *preset; /* the default, as JSON; NULL leaves the member as it was */
    const char *help;
    double low, high;
    const char *unit;
    unsigned flags;
    unsigned needs;             /* abilities without which the key is refused */
    const char *const *choices; /* ends with NULL */
    const sk_field *fields;     /* a group's table; for SK_JSON, that of its entries, if any */
};

/* Starts a row whose key is the member's own name. It does not compile if a number, a flag, a
 * choice or text would be put in a member of another type. */
/* clang-format off */
#define SK_FIELD(owner, member, field_type)                                                        \
    .name = #member, .type = (field_type), .offset = offsetof(owner, member) + 0 * sizeof(struct { \
        char unused;                                                                               \
        _Static_assert((field_type) > SK_TEXT || _Generic(((owner *)0)->member,                    \
            int32_t: (field_type) == SK_INT || (field_type) == SK_CHOICE,                          \
            uint32_t: (field_type) == SK_INT || (field_type) == SK_CHOICE,                         \
            double: (field_type) == SK_REAL, bool: (field_type) == SK_FLAG,                        \
            const char *: (field_type) == SK_TEXT, default: 0),                                    \
            #member " must be int32_t for SK_INT or SK_CHOICE, double for SK_REAL, bool for "      \
            "SK_FLAG, or const char * for SK_TEXT");                                               \
    })
/* clang-format on */

/* A default that differs from a field table's: a path within a species, and a value in JSON. */
typedef struct {
    const char *path;
    const char *value;
    int32_t version; /* the first config version that has it, or 0 for all; the latest wins */
} sk_preset;

enum { SK_MOST_TICKS = 2000000000, SK_MOST_ENERGY = 1000000000, SK_LARGEST_TRAIT = 1000000000 };
enum { SK_MOST_PLANTS = 16, SK_MOST_SPECIES = 32 };

/* A species' keys of the same names. */
typedef struct {
    int32_t initial, capacity;
    double upkeep, preferred_temperature, temperature_cost;
} sk_energy;

typedef struct {
    int32_t energy, maturity, gestation, litter_min, litter_max;
    double share;
} sk_breeding;

typedef struct {
    bool enabled;
    double cost, inherit_acquired;
} sk_learning;

/* What a kind asks of the world for one species. A member that is 0 gets its default. */
typedef struct {
    size_t mind_size;        /* a multiple of the alignment that it needs, which is 64 at most */
    size_t scratch_size;     /* for each creature, from `think` to `act`; never stored */
    bool breeds_unprompted;  /* the world calls sk_breed_nearby on whoever is fertile */
    bool conceives;          /* may have embryos, even if `breeding` has no gestation */
    double founder_density;  /* the default, for each land cell; by default 1/8 */
    uint32_t unplaced_count; /* for a kind that does not stand: its founders, and a generation */
} sk_needs;

/* ---- Traits and statistics ---- */

/* Places among a creature's traits. A kind's own follow, from SK_BODY_TRAITS on. */
enum { SK_SPEED, SK_SIGHT, SK_LIFESPAN, SK_DISPERSAL, SK_BODY_TRAITS };

/* A heritable number, and its defaults. A list of them ends with {0}. */
typedef struct {
    const char *name;
    const char *help;
    const char *unit;
    double low, high; /* the limits of any config's `min` and `max` */
    double initial, variation, mutation;
    unsigned needs; /* abilities without which a species lacks the trait */
} sk_trait_type;

typedef enum {
    SK_COUNTER, /* added to through sk_counters_of, and reported since the previous row */
    SK_GAUGE    /* set by the kind's `report` */
} sk_statistic_type;

/* ---- Creatures ---- */

#define SK_NO_SLOT UINT32_MAX
#define SK_NEVER UINT32_MAX

enum { SK_UNSEXED, SK_FEMALE, SK_MALE };

enum { SK_PREGNANT = 2 };

/* What anyone can see a creature doing. */
typedef enum {
    SK_RESTING,
    SK_MOVING,
    SK_EATING,
    SK_ATTACKING,
    SK_MATING,
    SK_FLEEING,
    SK_SNEAKING,
    SK_SLEEPING,
    SK_ACTIVITIES
} sk_activity;

typedef enum {
    SK_OLD_AGE,
    SK_STARVATION,
    SK_POISON,
    SK_ATTACK,
    SK_CROWDING,
    SK_DISEASE,
    SK_EVENT,
    SK_DROWNING,
    SK_INVIABILITY,
    SK_CAUSES
} sk_cause;

/* A kind may set `heading` and `activity`, and clear `meal` and `wound`. The rest it only reads. */
typedef struct {
    uint32_t cell;
    int32_t energy;
    uint32_t age;
    uint32_t lifespan;
    uint32_t upkeep; /* private: a tick, in cost units; derived */
    uint16_t debt;   /* private: cost units not yet taken from energy */
    int16_t meal;    /* energy from meals (negative for poison) since the mind last cleared it */
    int16_t wound;   /* energy lost to attacks, likewise */
    uint8_t heading; /* a direction */
    uint8_t sex;
    uint8_t flags;    /* SK_PREGNANT, and private bits */
    uint8_t colour;   /* private */
    uint8_t activity; /* an sk_activity */
    uint8_t carried;  /* private: a plant's type plus one, or 0 */
} sk_body;

/* A view of one creature, born or not. It lasts until the hook returns. */
typedef struct {
    sk_body *body;
    sk_life *life;
    float *traits;
    uint64_t *genes; /* private: see world/genome.h */
    float *ancestry; /* private: its share from each label */
    void *mind;
} sk_creature;

/* A population's arrays, by slot. They last until the hook returns. */
typedef struct {
    sk_body *bodies;
    float *traits;
    unsigned char *minds;
    size_t trait_stride, mind_stride; /* in floats, and in bytes */
} sk_creature_arrays;

/* Any creature on the island: its species and slot. It lasts until the tick ends. */
typedef uint32_t sk_ref;

/* The slots of a child's parents. For a clone they are the same. */
typedef struct {
    uint32_t mother, father;
} sk_couple;

/* ---- Cells ---- */

#define SK_NO_CELL UINT32_MAX

/* The bits of a cell's content. Bare land has none. */
enum {
    SK_PLANT = 0x1f, /* the plant's type plus one, or 0 */
    SK_WATER = 0x20,
    SK_ROCK = 0x40,
    SK_CREATURE = 0x80,
    SK_BLOCKED = SK_WATER | SK_ROCK | SK_CREATURE
};

/* Directions run clockwise from north, which is toward y = 0. The odd ones are diagonal. */
enum { SK_NORTH = 0, SK_EAST = 2, SK_SOUTH = 4, SK_WEST = 6, SK_DIRECTIONS = 8 };

typedef struct {
    int32_t x, y;
} sk_point;

/* A search of the disc around a cell, that cell included. */
typedef struct {
    uint32_t cell;
    int32_t radius;  /* 180 at most */
    uint8_t content; /* a cell is considered if it has any of these bits */
    uint32_t spin;   /* random bits, which break ties so that no direction is favoured */
    bool (*accept)(const void *context, uint32_t cell); /* optional */
    const void *context;
} sk_search;

typedef struct {
    double temperature; /* degrees Celsius, at sea level */
    double light;       /* 0 at midnight, 1 at noon */
    double season;      /* -1 at midwinter, 1 at midsummer */
} sk_weather;

/* ---- The kind ---- */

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
    SK_CAN_BREED = 1 << 8, /* `breeding` */
    SK_CAN_LEARN = 1 << 9  /* `learning` */
};

/* The parts of a mind. */
typedef enum {
    SK_GENOME,  /* heritable */
    SK_LEARNED, /* what forgetting resets */
    SK_STATE,   /* passing: signals, plans, chemistry */
    SK_SECTIONS
} sk_section;

/* How a species makes its living, so that `skerry check` can warn of kinds that do not mix. */
typedef struct {
    double light;         /* the energy that it can gain in a tick with no food */
    int32_t blow;         /* what it takes from a neighbour that it attacks unprovoked */
    const char *blow_key; /* the parameter that sets that */
    int32_t first_young;  /* about its age then, if `breeding` does not say */
    bool eats_underfoot, eats_beside; /* the first if only there */
    bool reads_plants;                /* can tell poison without eating it */
    bool flees_on_sight;              /* from any threat that it can see, and stops feeding */
} sk_habits;

/* Is told of one part of a genome, and says whether to silence it. `place` is where the genome has
 * it. Parts of one `sort`, such as "neuron", are also silenced together. */
typedef bool sk_part_choice(void *context, uint32_t place, const char *sort, const char *name);

struct sk_buffer;
struct sk_glossary;

/* A mind is a block of `mind_size` bytes with no pointers in it: the world moves it with memcpy. It
 * remembers cells or ids, never slots. Whatever affects its future must be covered by `visit`, or
 * be rebuilt by `settle`. Hooks draw only from the stream that they are given, or, in `think` and
 * `act`, from sk_creature_stream. Several threads run them at once, so they write to no global and
 * not to the settings. Those marked optional may be NULL, and a mind of size 0 needs no `found`,
 * `inherit` or `visit`. */
typedef struct {
    const char *name;
    const char *help;
    unsigned abilities;
    const sk_field *fields;      /* its own parameters, which sit under its name in a species */
    size_t settings_size;        /* of the struct that they fill, with its derived tables */
    const sk_preset *presets;    /* optional; ends with {0} */
    const sk_trait_type *traits; /* optional */
    int32_t migration_interval;  /* the default that it needs, or 0 for the usual one */
    bool attacks_all;            /* its founder wounds other species, though it eats none of them */

    /* Checks the settings and fills their derived tables, calls sk_species_require, and declares
     * statistics. It runs again on a copy after an event, so the settings must own no memory and
     * point at none of their own. */
    sk_status (*configure)(sk_species *species, const sk_model *model, sk_error *error);

    /* The stages of a tick, in order. Most are optional. On a large island all but `prepare` run on
     * several threads at once, each with a handle of its own for the population. */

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
     * creature reads or changes anything in `act`, if none has a greater speed or sight. A kind
     * that could go further keeps within sk_reach_of. */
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

    /* Optional. Rebuilds whatever is derived from the visited fields. Returns the mind's own
     * upkeep, in energy a tick. Runs after birth, reading, forgetting and events, and must change
     * nothing that was already right. */
    double (*settle)(const sk_species *species, sk_creature creature);

    /* Optional. A migrant, or a creature moved for an assay, is on a new island. */
    void (*arrive)(sk_population *population, uint32_t slot);

    /* Walks one section, inside its open object. Reading starts from a zeroed mind, and takes the
     * sections in order; a founder's may stop after SK_GENOME or SK_LEARNED. */
    void (*visit)(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

    /* Optional. Sets the gauges among `values`, which is indexed as the statistics were declared.
     * They start as NaN. It changes nothing and draws nothing. */
    void (*report)(const sk_population *population, double *values);

    /* Optional. */
    sk_habits (*habits)(const sk_species *species);

    /* Optional, for knockouts. Tells `chosen` of each part of the genome in order, and changes the
     * genome so that those chosen do nothing. The rest of the mind is then grown again from it. */
    void (*silence)(const sk_species *species, void *mind, sk_part_choice *chosen, void *context);

    /* Private, and optional. See world/kind.h. */
    const struct sk_glossary *glossary;
    sk_status (*parse_genome)(const sk_species *species, void *mind, const char *file,
                              const struct sk_buffer *bytes, struct sk_buffer *note,
                              sk_error *error);
} sk_kind;

#endif
