/* The planner kind, after Pyke: its settings, its mind, and the stages of its tick. */
#ifndef SK_KINDS_PLANNER_PLANNER_H
#define SK_KINDS_PLANNER_PLANNER_H

#include <stdlib.h>

#include "base/maths.h"
#include "kinds/planner/domain.h"
#include "kinds/planner/kin.h"
#include "world/island.h"

enum {
    SK_PLANNER_PATIENCE = SK_BODY_TRAITS,
    SK_PLANNER_COWARDICE,
    SK_PLANNER_COMPANY,
    SK_PLANNER_LEARNING_RATE
};

/* The statistics, in the order declared. The first three are runs, by need. */
enum {
    SK_PLANNER_SHARE = 0,
    SK_PLANNER_WEIGHT = SK_PLANNER_SHARE + SK_NEEDS_IN_USE,
    SK_PLANNER_INNATE = SK_PLANNER_WEIGHT + SK_NEEDS_IN_USE,
    SK_PLANNER_TIME = SK_PLANNER_INNATE + SK_NEEDS_IN_USE,
    SK_PLANNER_TIME_IDLE = SK_PLANNER_TIME + SK_NEEDS_IN_USE,
    SK_PLANNER_SENSOR_READS,
    SK_PLANNER_BRAIN_UPDATES,
    SK_PLANNER_SEARCHES,
    SK_PLANNER_STATES,
    SK_PLANNER_SURPRISES,
    SK_PLANNER_INTERRUPTIONS,
    SK_PLANNER_ALARMS,
    SK_PLANNER_BLOWS,
    SK_PLANNER_GROUP_SIZE,
    SK_PLANNER_FRIGHTENED
};

enum { SK_POLICY_PLAN, SK_POLICY_RANDOM };
enum { SK_INQUIRY_STUDY, SK_INQUIRY_ASK };

/* How long it leaves alone a concern for which it found no plan, or no answer. */
enum { SK_PLANNER_SHELF_TIME = 8 };

/* No timer or tally in a mind passes this. */
enum { SK_PLANNER_LONGEST = 30000 };

typedef struct {
    int32_t x, y, radius, severity;
} sk_planner_order;

typedef struct {
    cJSON *table[SK_NEEDS];
    double variation, weight_mutation, need_mutation, weight_step;
    int32_t filter[SK_PERCEPTS];
    cJSON *actions;
    int32_t policy, budget, depth, sensing_interval, planning_interval;
    sk_planner_order order;
    double appetite;
    int32_t eating_reach, poison_risk, inquiry;
    int32_t digestion_time, unease_time, loneliness_time, envy_time, fright_time;
    int32_t place_memory, taste_memory, trace_time, home_range;
    int32_t alarm_radius, alarm_relays, stealth_radius, daunting_group;
    double stealth_speed, flight_speed, coward_threshold;
    int32_t maiming, damage;
    double step_cost, blow_cost;

    float weights[SK_NEED_BITS];
    uint8_t percepts[SK_PERCEPTS];     /* what each becomes, or SK_FILTER_BLOCK */
    uint32_t action_set;               /* the species' action set */
    uint32_t relevant[2][SK_CONCERNS]; /* the part of it that can serve each goal, without and with
                                          asking */
    uint32_t predators;
    uint32_t plant_count;
    uint32_t looks; /* the patterns of cues that a plant can show; 1 without cues */
    uint8_t cues_of[SK_MOST_PLANTS];
    const char *plant_names[SK_MOST_PLANTS], *cue_names[SK_MOST_CUES];
    int32_t hunger_below[SK_SEVERITIES]; /* the energy under which hunger is that severe */
    uint32_t cost_of_step, cost_of_blow;
} sk_planner;

typedef struct {
    int16_t x, y;
} sk_spot;

typedef struct {
    uint8_t steps[SK_PLANNER_LONGEST_PLAN];
    uint8_t length; /* 0 for no plan */
    uint8_t step;
    uint8_t concern;
    uint8_t severity; /* of the concern, when the plan was made */
    uint16_t cost;    /* as then expected */
    uint16_t spent, spent_on_step;
} sk_planner_plan;

/* Timers are in ticks. What every tick reads comes first. */
typedef struct {
    uint64_t field;
    sk_planner_plan plan;
    uint16_t known; /* a bit for each place */
    sk_spot places[SK_PLACES];
    uint16_t digesting, fright, pain, shelved_for; /* these run down */
    uint16_t injury;                               /* energy lost to blows, less what has healed */
    uint16_t unchecked, solitude, envy;            /* these rise until relieved */
    uint16_t shelved;                              /* concerns for which it found no plan */
    uint8_t severities[SK_CONCERNS];
    uint8_t companions;
    uint8_t lead;   /* the heading of its nearest friend */
    uint8_t relays; /* how many told the news before it heard */
    bool stealthy, shouted;
    uint8_t heard; /* how many have told a warning that it has yet to sense; 0 for none */
    sk_spot rumour;
    uint16_t place_ages[8]; /* a whole vector, though only those before the trace age */

    int16_t tastes[SK_MOST_PLANTS]; /* learned: how long it will know each; negative if bad */
    float weights[SK_NEED_BITS];    /* learned */
    float innate[SK_NEED_BITS];     /* the genome */
    int16_t cued_tastes[];          /* learned: as `tastes`, for each look that has any cue */
} sk_planner_mind;

/* One creature, for the length of one hook. */
typedef struct {
    sk_population *population;
    const sk_planner *planner;
    const sk_grid *grid;
    uint32_t slot;
    sk_body *body;
    const float *traits;
    sk_planner_mind *mind;
    sk_point here;
    int32_t sight;
} sk_planner_self;

static inline sk_planner_self sk_planner_open(sk_population *population, uint32_t slot)
{
    const sk_grid *grid = &population->island->grid;
    sk_body *body = sk_body_at(population, slot);
    const float *traits = sk_traits_at(population, slot);
    return (sk_planner_self){population,
                             population->species->settings,
                             grid,
                             slot,
                             body,
                             traits,
                             sk_mind_at(population, slot),
                             sk_cell_point(grid, body->cell),
                             (int32_t)(traits[SK_SIGHT] + 0.5F)};
}

static inline sk_spot sk_spot_of(sk_point point)
{
    return (sk_spot){(int16_t)point.x, (int16_t)point.y};
}

/* As sk_cell_offset, without its divisions: this is the kind's commonest sum. */
static inline sk_point sk_planner_offset(const sk_planner_self *self, sk_spot to)
{
    int32_t width = self->grid->wraps ? self->grid->width : 0;
    int32_t height = self->grid->wraps ? self->grid->height : 0;
    int32_t x = to.x - self->here.x;
    int32_t y = to.y - self->here.y;
    return (sk_point){x + ((2 * x < -width) - (2 * x > width)) * width,
                      y + ((2 * y < -height) - (2 * y > height)) * height};
}

static inline int32_t sk_planner_distance(const sk_planner_self *self, sk_place place)
{
    sk_point offset = sk_planner_offset(self, self->mind->places[place]);
    return (int32_t)sk_max(abs(offset.x), abs(offset.y));
}

/* How near counts as being at a place. */
static inline int32_t sk_planner_reach(const sk_planner *planner, sk_place place)
{
    return place == SK_PLACE_ORDER     ? planner->order.radius
           : place == SK_PLACE_HOME    ? SK_PLANNER_NEARBY
           : place <= SK_PLACE_NOVELTY ? planner->eating_reach
                                       : 1;
}

static inline bool sk_planner_knows(const sk_planner_mind *mind, sk_place place)
{
    return mind->known >> place & 1;
}

static inline void sk_planner_believe(sk_planner_mind *mind, sk_place place, sk_spot spot)
{
    mind->known |= (uint16_t)(1U << place);
    mind->places[place] = spot;
    if (place < SK_PLACE_TRACE) {
        mind->place_ages[place] = 0;
    }
}

static inline void sk_planner_disbelieve(sk_planner_mind *mind, sk_place place)
{
    mind->known &= (uint16_t) ~(1U << place);
}

static inline void sk_planner_raise(uint16_t *tally, int32_t amount)
{
    *tally = (uint16_t)sk_min(*tally + amount, SK_PLANNER_LONGEST);
}

static inline void sk_planner_drop_plan(sk_planner_mind *mind)
{
    mind->plan = (sk_planner_plan){.concern = SK_CONCERN_NONE};
}

static inline void sk_planner_shelve(sk_planner_mind *mind, sk_concern concern)
{
    mind->shelved |= (uint16_t)(1U << concern);
    mind->shelved_for = mind->shelved_for > 0 ? mind->shelved_for : SK_PLANNER_SHELF_TIME;
}

/* perceive.c: from the world, through the filter, into beliefs. */

void sk_planner_sense(const sk_planner_self *self);

/* Looks for traces as far as it sees. True if one frightened it. */
bool sk_planner_sniff(const sk_planner_self *self);

/* desire.c: from beliefs to concerns. */

typedef struct {
    uint32_t facts;    /* that it believes */
    uint32_t concerns; /* a bit for each that it is conscious of */
} sk_planner_appraisal;

/* Sets its severities and field from how its beliefs fall short of its desires. */
sk_planner_appraisal sk_planner_appraise(const sk_planner_self *self);

/* actions.c: what it can do, and at what cost. */

/* Reads the species' action set. */
sk_status sk_planner_configure_actions(const sk_species *species, sk_error *error);

/* The species' action set, less what this one's traits and injury rule out. */
uint32_t sk_planner_actions(const sk_planner_self *self);

/* In ticks, or their worth in risk. */
uint16_t sk_planner_cost(const sk_planner_self *self, sk_planner_action action);

enum { SK_PLANNER_STUDY_TIME = 3, SK_PLANNER_RESTING_HEALS = 10 };

/* tastes.c: what it knows of plants. It tells them apart by their type and their cues. */

/* How many `cued_tastes` a mind has. */
static inline uint32_t sk_planner_cued_count(const sk_planner *planner)
{
    return (planner->looks - 1) * planner->plant_count;
}

/* Where among them a type is, with these cues on. There must be some. */
static inline uint32_t sk_planner_cued_index(const sk_planner *planner, uint32_t type,
                                             uint32_t cues)
{
    return (cues - 1) * planner->plant_count + type;
}

/* Steps through the subsets of the cues that a plant shows, from 0 and back to 0. */
static inline uint32_t sk_planner_next_look(uint32_t cues, uint32_t shown)
{
    return (cues - shown) & shown;
}

/* Its taste for plants like the one on this cell. There must be one. */
int16_t *sk_planner_taste_of(const sk_planner_self *self, uint32_t cell);

static inline int16_t sk_planner_aged(int32_t taste, int32_t elapsed)
{
    return (int16_t)(sk_max(0, taste - elapsed) + sk_min(0, taste + elapsed));
}

/* A set of plants, by type and look. */
typedef struct {
    uint32_t types, mixed; /* a bit for each type with a look inside it, and with one outside */
    uint32_t looks[SK_MOST_PLANTS];
} sk_planner_menu;

/* In a world with cues: ages its tastes by one sensing, and sorts its diet by them. */
void sk_planner_sort_looks(const sk_planner_self *self, sk_planner_menu *good,
                           sk_planner_menu *unknown);

void sk_planner_learn_taste(const sk_planner_self *self, int16_t *taste, bool good);

/* Takes on those of another's tastes that are fresher than its own. */
void sk_planner_hear_tastes(const sk_planner_self *self, const sk_planner_mind *other);

bool sk_planner_knows_good_plant(const sk_planner_self *self);

/* learn.c: how experience changes weights. */

void sk_planner_learn_from_pain(const sk_planner_self *self);
void sk_planner_learn_from_relief(const sk_planner_self *self);
void sk_planner_learn_from_futility(const sk_planner_self *self);

/* statistics.c and words.c */

void sk_planner_declare_statistics(sk_species *species);

/* Adds its concerns, beliefs, goal and plan in words, to JSON alone. */
void sk_planner_describe(const sk_planner *planner, const sk_planner_mind *mind, sk_codec *codec);

/* The kind's hooks. */

void sk_planner_think(sk_population *population, uint32_t first, uint32_t end);
void sk_planner_act(sk_population *population, const uint32_t *slots, uint32_t count);
int32_t sk_planner_turn_reach(const sk_species *species, int32_t speed, int32_t sight);
void sk_planner_found(const sk_species *species, sk_creature child, sk_random *random);
void sk_planner_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random);
void sk_planner_develop(const sk_species *species, sk_creature creature, sk_random *random);
void sk_planner_forget(const sk_species *species, sk_creature creature, sk_random *random);
void sk_planner_arrive(sk_population *population, uint32_t slot);
void sk_planner_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec);
void sk_planner_report(const sk_population *population, double *values);
void sk_planner_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context);

#endif
