/* A config's events, compiled: what happens, where and when. */
#ifndef SK_ARCHIPELAGO_TIMETABLE_H
#define SK_ARCHIPELAGO_TIMETABLE_H

#include "archipelago/curve.h"
#include "archipelago/routes.h"
#include "archipelago/trigger.h"
#include "base/sparse.h"
#include "skerry/plugin.h"
#include "world/group.h"
#include "world/place_index.h"

/* The struct that a parameter is in, and what its `owner` numbers. */
typedef enum {
    SK_IN_WORLD,
    SK_IN_HABITAT,  /* sk_world; a habitat */
    SK_IN_SPECIES,  /* sk_species; a species */
    SK_IN_KIND,     /* the kind's settings; a species */
    SK_IN_MIGRATION /* sk_migration; a species */
} sk_scope;

/* A field that some event changes. */
typedef struct {
    sk_scope scope;
    uint32_t owner;
    size_t offset;
    const sk_field *field;
    uint32_t next; /* of the same scope and owner; or SK_NO_PARAMETER */
} sk_parameter;

#define SK_NO_PARAMETER UINT32_MAX

/* Room for a field of any type. */
typedef union {
    bool flag;
    int32_t whole;
    double real;
    const void *pointer;
} sk_value;

typedef struct {
    uint32_t parameter;
    sk_value value; /* not used by a series */
} sk_change;

/* Those before SK_DO_LABEL change an island's conditions, and up to SK_DO_RAMP its parameters. The
 * rest act on its creatures. */
typedef enum {
    SK_DO_SET,
    SK_DO_SERIES,
    SK_DO_RAMP,
    SK_DO_CYCLE,
    SK_DO_ROUTES,
    SK_DO_LABEL,
    SK_DO_KILL,
    SK_DO_INTRODUCE,
    SK_DO_ALTER,
    SK_DEEDS, /* how many are built in */
    SK_DO_PLUGIN
} sk_deed;

/* It falls at `at`, then every `every` ticks up to `until`; and a ramp or a series also at `until`.
 */
typedef struct {
    sk_deed deed;
    int32_t at, every, until;
    sk_trigger *when;      /* NULL if it happens whenever it falls */
    sk_island_set islands; /* for routes, those that they leave */
    uint32_t species;      /* a bit for each */
    const int64_t *ids;    /* in rising order, each once; NULL for all */
    size_t id_count;
    size_t count; /* of its changes, habitats or routes */
    size_t first_change;
    const sk_curve *series;
    const int32_t *habitats;
    const sk_route *routes; /* by the island that they leave, then in file order */
    uint32_t label;
    double share; /* that is killed */
    sk_group group;
    const sk_patch *patches; /* for each species: what is altered */
    const sk_plugin_event *plugin;
    const void *settings; /* of that */
} sk_event;

static inline int sk_id_order(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Whether it moves by steps to an end, which it reaches at `until`. */
static inline bool sk_event_is_gradual(const sk_event *event)
{
    return event->deed == SK_DO_RAMP || event->deed == SK_DO_SERIES;
}

/* Whether it makes or remakes creatures, by their species' settings as they are at that moment. */
static inline bool sk_event_uses_species(const sk_event *event)
{
    return event->deed == SK_DO_INTRODUCE || event->deed == SK_DO_ALTER ||
           event->deed == SK_DO_PLUGIN;
}

typedef struct {
    sk_event *events; /* in file order */
    size_t event_count;
    sk_place_index by_place;       /* ranked by `at` */
    sk_sparse first_parameters;    /* for each scope and owner */
    sk_sparse by_key;              /* the numbers of the events that have a `when` */
    bool has_uncertain_conditions; /* some of those change conditions */
    sk_parameter *parameters;
    size_t parameter_count, parameter_capacity;
    sk_change *changes;
    size_t change_count, change_capacity;
} sk_timetable;

#define SK_NO_MORE INT64_MAX

/* The last time that it falls, up to and including `tick`; -1 if it has yet to. */
int64_t sk_event_last(const sk_event *event, int64_t tick);

/* The first time that it falls after `tick`; or SK_NO_MORE. */
int64_t sk_event_next(const sk_event *event, int64_t tick);

/* The habitat that a cycle gives when it falls at `tick`. */
static inline int32_t sk_event_habitat(const sk_event *event, int64_t tick)
{
    return event->habitats[(size_t)((tick - event->at) / event->every) % event->count];
}

/* Sets *first to the first of the event's routes that leave this island, and returns how many do.
 */
size_t sk_event_routes_from(const sk_event *event, uint32_t island, size_t *first);

/* The number of a parameter, and of the first with this scope and owner; or SK_NO_PARAMETER. */
uint32_t sk_timetable_find(const sk_timetable *timetable, sk_scope scope, uint32_t owner,
                           size_t offset);
uint32_t sk_timetable_first(const sk_timetable *timetable, sk_scope scope, uint32_t owner);

/* The parameter of one of the changes of a `set`, a `series` or a `ramp`. */
static inline const sk_parameter *sk_event_parameter(const sk_timetable *timetable,
                                                     const sk_event *event, size_t i)
{
    return &timetable->parameters[timetable->changes[event->first_change + i].parameter];
}

/* Widens `range` to take in every value that an event gives a parameter, which must be a number or
 * a flag, or SK_NO_PARAMETER. */
void sk_timetable_widen(const sk_timetable *timetable, uint32_t parameter, double range[2]);

/* Adds a change, and its parameter if that is new. */
void sk_timetable_add_change(sk_timetable *timetable, sk_parameter parameter, sk_value value);

/* Fills `by_place`, once all events are in. */
void sk_timetable_index(sk_timetable *timetable, uint32_t habitat_count);

void sk_timetable_free(sk_timetable *timetable);

#endif
