/* The process kind, after replykatie: a creature always runs one process, which its sensors try to
 * replace by raising interrupts. */
#ifndef SK_KINDS_PROCESS_H
#define SK_KINDS_PROCESS_H

#include "skerry/kind.h"

/* Each of hunger, thirst and urge is served by three in a row: a search, an approach and a deed. */
typedef enum {
    SK_PROCESS_IDLE,
    SK_PROCESS_SEARCH_FOOD,
    SK_PROCESS_GO_TO_FOOD,
    SK_PROCESS_EAT,
    SK_PROCESS_SEARCH_WATER,
    SK_PROCESS_GO_TO_WATER,
    SK_PROCESS_DRINK,
    SK_PROCESS_SEARCH_MATE,
    SK_PROCESS_GO_TO_MATE,
    SK_PROCESS_MATE,
    SK_PROCESS_FLEE,
    SK_PROCESSES
} sk_process;

typedef enum {
    SK_NECESSITY_NONE,
    SK_NECESSITY_HUNGER,
    SK_NECESSITY_THIRST,
    SK_NECESSITY_URGE,
    SK_NECESSITY_SAFETY,
    SK_NECESSITIES
} sk_necessity;

typedef enum {
    SK_STAGE_IDLE,
    SK_STAGE_SEARCH,
    SK_STAGE_APPROACH,
    SK_STAGE_DEED,
    SK_STAGE_FLIGHT,
    SK_STAGES
} sk_process_stage;

/* Those that serve hunger, thirst and urge, which are counted from 0 in that order. */
enum { SK_PROCESS_SEARCHES = 3 };

static inline sk_process sk_process_search(int which)
{
    return SK_PROCESS_SEARCH_FOOD + which * (SK_PROCESS_SEARCH_WATER - SK_PROCESS_SEARCH_FOOD);
}

/* Aligned so that it can be read as one vector. */
typedef struct {
    _Alignas(16) uint8_t necessity;
    uint8_t stage;
    uint8_t activity;
    uint16_t chain;       /* a bit for each process whose interrupt it always accepts */
    float least_pressure; /* while it runs */
} sk_process_type;

extern const sk_process_type sk_process_types[SK_PROCESSES];
extern const char *const sk_process_names[SK_PROCESSES];

/* Its traits. */
enum {
    SK_PROCESS_GESTATION = SK_BODY_TRAITS,
    SK_PROCESS_ATTRACTIVENESS,
    SK_PROCESS_EFFICIENCY,
    SK_PROCESS_LEARNING_RATE
};

/* Its statistics, as declared. */
enum {
    SK_PROCESS_TICKS,                                      /* one for each process */
    SK_PROCESS_PRIORITY = SK_PROCESS_TICKS + SK_PROCESSES, /* likewise */
    SK_PROCESS_PREEMPTIONS = SK_PROCESS_PRIORITY + SK_PROCESSES,
    SK_PROCESS_CHAINS,
    SK_PROCESS_SENSOR_READS,
    SK_PROCESS_BRAIN_UPDATES,
    SK_PROCESS_MATINGS,
    SK_PROCESS_KILLS,
    SK_PROCESS_DRINKS,
    SK_PROCESS_THIRST_DEATHS,
    SK_PROCESS_HUNGER,
    SK_PROCESS_THIRST,
    SK_PROCESS_URGE,
    SK_PROCESS_SAFETY,
    SK_PROCESS_FEMALES,
    SK_PROCESS_PREGNANT,
    SK_PROCESS_ACQUIRED
};

enum { SK_PROCESS_HIGHEST_PRIORITY = 100, SK_PROCESS_PHASES = 256 };
enum { SK_PROCESS_STEP_BITS = 16, SK_PROCESS_STEP = 1 << SK_PROCESS_STEP_BITS };

typedef struct {
    double priorities[SK_PROCESSES];
    double priority_mutation, taste, taste_mutation, plasticity;
    double starvation_level, thirst_rate, urge_rate, safety_rate, mating_threshold;
    double idle_pace, pregnant_pace;
    int32_t urge_period, sense_interval, patience, action_time, bite_energy, flight_distance;

    /* Derived. */
    const char *const *taste_names; /* the plants', and then PLANT.CUE for each cue shown */
    uint32_t plant_count, taste_count;
    uint32_t cued;                         /* a bit for each plant that shows any */
    uint8_t shown[SK_MOST_PLANTS];         /* those cues */
    uint8_t cue_tastes_at[SK_MOST_PLANTS]; /* where the tastes for them start */
    uint32_t predators;                    /* a bit for each other species that preys on this one */
    uint32_t phase_step;                   /* of the female cycle, in 2^-32 turns a tick */
    float hunger_per_energy;               /* how far each missing unit lowers the hunger level */
    float paces[SK_PROCESSES][2]; /* in SK_PROCESS_STEP at speed 1; the second when pregnant */
    float cycle[SK_PROCESS_PHASES];
} sk_process_settings;

/* How much it likes a plant, or a cue on it, from -1 to 1. */
typedef struct {
    float innate, live;
} sk_process_taste;

/* What every tick reads comes first. Thirst and safety are levels: 1 is met, -1 is desperate.
 * Hunger is such a level too, but follows from the body's energy. */
typedef struct {
    uint8_t process;
    uint8_t glance;     /* ticks until it next looks around */
    uint16_t timer;     /* ticks until the process runs out */
    uint16_t stride;    /* progress toward the next step */
    uint16_t liked;     /* a bit for each plant whose appeal can be above 0; derived */
    uint32_t target;    /* a cell, in an approach, a deed or flight */
    uint32_t gestation; /* ticks until her young are due */
    float thirst, urge, safety;
    float live[SK_PROCESSES]; /* the multiplier of each process's priority */
    float innate[SK_PROCESSES];
    sk_process_taste tastes[];
} sk_process_mind;

/* What `think` leaves for `act`. It is small, so that those of a large island stay in cache. */
typedef struct {
    uint8_t steps;
    uint8_t tasks;
} sk_process_intent;

/* Most creatures only wander, and `act` need not open their minds. */
enum {
    SK_TASK_SEARCH = 1, /* is seen to move as it wanders, where an idler is seen to rest */
    SK_TASK_BECKON = 2, /* was fertile when the tick began */
    SK_TASK_MORE = 4,   /* does anything but wander */
    SK_TASK_PURSUE = 8,
    SK_TASK_DELIVER = 16,
    SK_TASK_PERISH = 32
};

/* A population's scratch, for one tick. The bitmaps follow the intents. */
typedef struct {
    uint8_t *food, *mates; /* bitmaps for `think`, or NULL while they would not pay */
    uint8_t *moving_mates; /* `mates`, if `act` can keep it up to date */
    uint8_t *startled;     /* by slot, whether a predator is within flight distance; or NULL */
    bool thirsts;
    sk_process_intent intents[];
} sk_process_notes;

/* One creature, as every part of the kind needs it. */
typedef struct {
    sk_population *population;
    const sk_process_settings *settings;
    uint32_t slot;
    bool thinking; /* nobody has acted yet in this tick */
    sk_body *body;
    const float *traits;
    sk_process_mind *mind;
} sk_process_self;

static inline sk_process_self sk_process_open(sk_population *population, uint32_t slot)
{
    return (sk_process_self){population,
                             sk_settings_of(sk_species_of(population)),
                             slot,
                             false,
                             sk_body_at(population, slot),
                             sk_traits_at(population, slot),
                             sk_mind_at(population, slot)};
}

static inline float sk_process_hunger(const sk_process_settings *settings, const sk_body *body)
{
    float level =
        (float)settings->starvation_level + (float)body->energy * settings->hunger_per_energy;
    return level < 1 ? level : 1;
}

/* A mother's willingness, which follows her own seasons from birth. */
static inline float sk_process_cycle(const sk_process_settings *settings, const sk_body *body)
{
    return settings->cycle[body->age * settings->phase_step >> 24];
}

void sk_process_prepare(sk_population *population);
void sk_process_survey(sk_population *population, uint32_t part, uint32_t parts);
void sk_process_think(sk_population *population, uint32_t first, uint32_t end);
void sk_process_act(sk_population *population, const uint32_t *slots, uint32_t count);
int32_t sk_process_reach(const sk_species *species, int32_t speed, int32_t sight);

void sk_process_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_process_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random);
void sk_process_develop(const sk_species *species, sk_creature creature, sk_random *random);
void sk_process_forget(const sk_species *species, sk_creature creature, sk_random *random);
double sk_process_settle(const sk_species *species, sk_creature creature);
void sk_process_arrive(sk_population *population, uint32_t slot);
void sk_process_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);

void sk_process_declare(sk_species *species);
void sk_process_report(const sk_population *population, double *values);
void sk_process_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context);

#endif
