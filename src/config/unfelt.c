#include "config/unfelt.h"

#include <stdlib.h>

#include "base/maths.h"
#include "config/event_ticks.h"

/* Occasions to go through before giving up: in all, and more for each place of each event. */
enum { PATIENCE = 2000000, PATIENCE_EACH = 64 };

/* A slot is what a change writes: a parameter, by its number; a route; or the habitat. */
static const uint64_t HABITAT_SLOT = SK_NO_PARAMETER;
static const uint64_t ROUTE_SLOTS = (uint64_t)1 << 32;

/* One writing of a slot. */
typedef struct {
    size_t fate;
    int64_t tick;
    size_t source; /* for a ramp under way: the writing that it started from, or NONE */
} writing;

enum { NONE = 0 };

/* The changes of one island that are felt at departures, or else all its others. */
typedef struct {
    const sk_plan *plan;
    sk_fates *all;
    int64_t *patience;
    uint32_t island;
    bool at_departures;
    size_t unfelt;
    int32_t habitat;
    sk_sparse holders; /* for each slot, its present writing, counted from 1 */
    sk_sparse origins; /* for each ramp's fate, the writing that it started from */
    writing *writings;
    size_t writing_count, writing_capacity;
    sk_buffer fresh; /* uint64_t: the slots written since anything was last felt */
} history;

bool sk_felt_at_departures(const sk_timetable *timetable, const sk_event *event, size_t i)
{
    return event->deed <= SK_DO_RAMP
               ? sk_event_parameter(timetable, event, i)->scope == SK_IN_MIGRATION
               : event->deed == SK_DO_ROUTES;
}

static size_t count_fates(const sk_event *event)
{
    return event->deed == SK_DO_CYCLE ? 1 : (event->deed < SK_DO_LABEL ? event->count : 0);
}

static bool has_changes(const sk_timetable *timetable, const sk_event *event, bool at_departures)
{
    size_t count = event->deed == SK_DO_ROUTES ? event->count > 0 : count_fates(event);
    for (size_t i = 0; i < count; i++) {
        if (sk_felt_at_departures(timetable, event, i) == at_departures) {
            return true;
        }
    }
    return false;
}

static bool bears_on_departures(const sk_timetable *timetable, const sk_event *event)
{
    return has_changes(timetable, event, true);
}

static bool bears_on_land(const sk_timetable *timetable, const sk_event *event)
{
    return sk_event_uses_species(event) || has_changes(timetable, event, false);
}

/* Sets *first to the first of the event's changes on this island, and returns their end. */
static size_t changes_here(const history *self, const sk_event *event, size_t *first)
{
    *first = 0;
    size_t count = event->deed == SK_DO_ROUTES ? sk_event_routes_from(event, self->island, first)
                                               : count_fates(event);
    return *first + count;
}

static size_t holder_of(const history *self, uint64_t slot)
{
    const uint64_t *holder = sk_sparse_find(&self->holders, slot);
    return holder ? *holder : NONE;
}

/* The writing that holds for a field of the world, or of a habitat. */
static size_t holder_in(const history *self, sk_scope scope, uint32_t owner, size_t offset)
{
    uint32_t parameter = sk_timetable_find(&self->plan->timetable, scope, owner, offset);
    return parameter == SK_NO_PARAMETER ? NONE : holder_of(self, parameter);
}

static void mark_felt(history *self, size_t number)
{
    while (number != NONE) {
        writing *felt = &self->writings[number - 1];
        self->unfelt -= !self->all->fates[felt->fate].felt;
        self->all->fates[felt->fate].felt = true;
        number = felt->source;
        felt->source = NONE;
    }
}

static void mark_all_of(history *self, sk_scope scope, uint32_t owner)
{
    const sk_timetable *timetable = &self->plan->timetable;
    for (uint32_t i = sk_timetable_first(timetable, scope, owner); i != SK_NO_PARAMETER;
         i = timetable->parameters[i].next) {
        mark_felt(self, holder_of(self, i));
    }
}

static bool is_overridden(const history *self, size_t offset)
{
    return self->habitat != SK_NO_HABITAT &&
           (self->plan->model.habitats[self->habitat].given[offset] ||
            holder_in(self, SK_IN_HABITAT, (uint32_t)self->habitat, offset) != NONE);
}

static void feel_parameter(history *self, uint32_t number)
{
    const sk_parameter *parameter = &self->plan->timetable.parameters[number];
    bool hidden = parameter->scope == SK_IN_HABITAT
                      ? (int32_t)parameter->owner != self->habitat
                      : parameter->scope == SK_IN_WORLD && is_overridden(self, parameter->offset);
    mark_felt(self, hidden ? NONE : holder_of(self, number));
}

/* A new habitat brings out its own changes, and those of the world that the last one hid. */
static void feel_habitat(history *self)
{
    const sk_timetable *timetable = &self->plan->timetable;
    mark_all_of(self, SK_IN_HABITAT, (uint32_t)self->habitat);
    for (uint32_t i = sk_timetable_first(timetable, SK_IN_WORLD, 0); i != SK_NO_PARAMETER;
         i = timetable->parameters[i].next) {
        feel_parameter(self, i);
    }
}

static void feel(history *self)
{
    const uint64_t *slots = (const uint64_t *)self->fresh.data;
    for (size_t i = 0; i < self->fresh.size / sizeof *slots; i++) {
        if (slots[i] < HABITAT_SLOT) {
            feel_parameter(self, (uint32_t)slots[i]);
        } else {
            mark_felt(self, holder_of(self, slots[i]));
        }
        if (slots[i] == HABITAT_SLOT) {
            feel_habitat(self);
        }
    }
    self->fresh.size = 0;
}

static void write_slot(history *self, uint64_t slot, writing written, const sk_event *event)
{
    uint64_t *holder = sk_sparse_at(&self->holders, slot);
    const writing *old = *holder != NONE ? &self->writings[*holder - 1] : NULL;
    sk_fate *fate = old && old->fate != written.fate ? &self->all->fates[old->fate] : NULL;
    if (fate && !fate->replaced_by) {
        *fate = (sk_fate){fate->felt, old->tick, written.tick, event};
    }
    self->writings = sk_reserve(self->writings, &self->writing_capacity, self->writing_count + 1,
                                sizeof written);
    self->writings[self->writing_count++] = written;
    *holder = self->writing_count;
    sk_buffer_add(&self->fresh, &slot, sizeof slot);
}

/* A ramp's first step changes nothing, and its last owes nothing to where it started. */
static void write_change(history *self, sk_occasion occasion, size_t i, size_t fate)
{
    const sk_event *event = occasion.event;
    const sk_timetable *timetable = &self->plan->timetable;
    uint32_t slot = timetable->changes[event->first_change + i].parameter;
    bool under_way = event->deed == SK_DO_RAMP && occasion.tick < event->until;
    if (under_way && occasion.tick == event->at) {
        const sk_parameter *parameter = &timetable->parameters[slot];
        size_t origin = holder_of(self, slot);
        if (origin == NONE && parameter->scope == SK_IN_HABITAT) {
            origin = holder_in(self, SK_IN_WORLD, 0, parameter->offset);
        }
        *sk_sparse_at(&self->origins, fate) = origin;
        return;
    }
    size_t source = under_way ? *sk_sparse_at(&self->origins, fate) : NONE;
    write_slot(self, slot, (writing){fate, occasion.tick, source}, event);
}

static void apply(void *context, sk_occasion occasion)
{
    history *self = context;
    const sk_timetable *timetable = &self->plan->timetable;
    const sk_event *event = occasion.event;
    --*self->patience;
    for (uint32_t s = 0; sk_event_uses_species(event) && s < self->plan->model.species_count; s++) {
        if (event->species >> s & 1) {
            mark_all_of(self, SK_IN_SPECIES, s);
            mark_all_of(self, SK_IN_KIND, s);
        }
    }
    size_t i = 0;
    for (size_t end = changes_here(self, event, &i); i < end; i++) {
        writing written = {self->all->first[event - timetable->events] + i, occasion.tick};
        if (event->deed == SK_DO_CYCLE) {
            self->habitat = sk_event_habitat(event, occasion.tick);
            write_slot(self, HABITAT_SLOT, written, event);
        } else if (event->deed == SK_DO_ROUTES) {
            write_slot(self, ROUTE_SLOTS + event->routes[i].to, written, event);
        } else if (sk_felt_at_departures(timetable, event, i) == self->at_departures) {
            write_change(self, occasion, i, written.fate);
        }
    }
}

/* Of the changes that this history could feel. `queue` is a copy, and owns nothing. */
static size_t count_unfelt(const history *self, sk_event_queue queue)
{
    const sk_timetable *timetable = &self->plan->timetable;
    size_t count = 0;
    while (sk_event_queue_next(&queue) <= self->plan->ticks) {
        const sk_event *event = sk_event_queue_pop(&queue).event;
        const sk_fate *fates = &self->all->fates[self->all->first[event - timetable->events]];
        size_t i = 0;
        for (size_t end = changes_here(self, event, &i); i < end; i++) {
            count +=
                !fates[i].felt && sk_felt_at_departures(timetable, event, i) == self->at_departures;
        }
    }
    return count;
}

static void follow(history *self, sk_event_filter wanted, int64_t start)
{
    const sk_plan *plan = self->plan;
    sk_event_ticks ticks;
    sk_event_ticks_init(&ticks, plan, self->island, wanted);
    ticks.period = self->at_departures ? plan->migration.interval : 1;
    ticks.unbroken = start = sk_max(start, self->at_departures);
    sk_event_queue queue = ticks.queue;
    self->unfelt = count_unfelt(self, queue);
    for (int64_t tick = sk_event_ticks_next(&ticks, -1);
         tick <= plan->ticks && self->unfelt > 0 && *self->patience > 0;
         tick = sk_event_ticks_next(&ticks, tick)) {
        tick = (sk_max(tick, start) + ticks.period - 1) / ticks.period * ticks.period;
        sk_event_queue_skip(&queue, sk_min(tick, plan->ticks), apply, self);
        if (tick <= plan->ticks) {
            feel(self);
        }
    }
    sk_event_queue_free(&queue);
    sk_event_ticks_free(&ticks);
    sk_sparse_free(&self->holders);
    sk_sparse_free(&self->origins);
    sk_buffer_free(&self->fresh);
    free(self->writings);
}

/* An event's routes differ from island to island, so no two that have any are alike. */
static bool changes_routes(const sk_timetable *timetable, uint32_t island)
{
    for (sk_placed_list own = sk_place_index_find(&timetable->by_place, island); own.count > 0;) {
        if (timetable->events[sk_placed_take(&own)].deed == SK_DO_ROUTES) {
            return true;
        }
    }
    return false;
}

static void follow_islands(history blank, int64_t start)
{
    const sk_plan *plan = blank.plan;
    sk_event_filter wanted = blank.at_departures ? bears_on_departures : bears_on_land;
    sk_sparse seen = {0};
    for (uint32_t island = 0; island<plan->model.island_count && * blank.patience> 0; island++) {
        history self = blank;
        self.island = island;
        self.habitat = plan->sites[island].habitat;
        bool alone = self.at_departures && changes_routes(&plan->timetable, island);
        uint64_t variant = self.at_departures ? 0 : (uint64_t)self.habitat;
        if (alone || sk_event_history_is_new(&seen, plan, island, wanted, variant)) {
            follow(&self, wanted, start);
        }
    }
    sk_sparse_free(&seen);
}

sk_fates sk_fates_find(const sk_plan *plan, int64_t start)
{
    const sk_timetable *timetable = &plan->timetable;
    sk_fates all = {.first = sk_alloc(timetable->event_count + 1, sizeof *all.first)};
    for (size_t e = 0; e < timetable->event_count; e++) {
        all.first[e + 1] = all.first[e] + count_fates(&timetable->events[e]);
    }
    size_t count = all.first[timetable->event_count];
    all.fates = sk_alloc(count, sizeof *all.fates);
    int64_t patience = PATIENCE + PATIENCE_EACH * (int64_t)timetable->by_place.count;
    patience =
        timetable->has_uncertain_conditions ? 0 : patience; /* none can tell what holds when */
    follow_islands((history){plan, &all, &patience, .at_departures = true}, start);
    follow_islands((history){plan, &all, &patience, .at_departures = false}, start);
    for (size_t i = 0; patience <= 0 && i < count; i++) {
        all.fates[i].felt = true;
    }
    return all;
}

void sk_fates_free(sk_fates *fates)
{
    free(fates->fates);
    free(fates->first);
    *fates = (sk_fates){0};
}
