#include "config/rates.h"

#include <stdlib.h>

#include "base/maths.h"

/* Rates that add up to 1 on paper may come to a little more in binary. */
static const double MOST_TOTAL = 1 + 1e-9;

/* Events that repeat are followed only so far, so that a check always ends soon. */
enum { MOST_REPEATED_CHANGES = 1000000 };

static sk_status refuse_total(const sk_plan *plan, uint32_t island, double total, sk_error *error)
{
    return sk_fail(error, SK_BAD_INPUT,
                   "the rates out of %s add up to %.10g, but a creature's chance of leaving cannot "
                   "be above 1",
                   plan->sites[island].name, total);
}

sk_status sk_check_rates(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    for (uint32_t i = 0; sk_uses_rates(&plan->migration) && i < plan->model.island_count; i++) {
        double total = sk_routes_out_weight(&plan->routes, i);
        if (total > MOST_TOTAL) {
            return refuse_total(plan, i, total, reader->error);
        }
    }
    return SK_OK;
}

static void warn_of_changes(sk_reader *reader, const sk_event *event, const char *path)
{
    const sk_timetable *timetable = &reader->config->plan.timetable;
    bool unused = false;
    bool overriding = false;
    for (size_t i = 0; i < event->count; i++) {
        const sk_change *change = &timetable->changes[event->first_change + i];
        const sk_parameter *parameter = &timetable->parameters[change->parameter];
        if (parameter->scope == SK_IN_MIGRATION) {
            unused |= parameter->offset == offsetof(sk_migration, probability);
            overriding |= parameter->offset == offsetof(sk_migration, choose) &&
                          change->value.whole == SK_CHOOSE_EVOLVED;
        }
    }
    if (unused) {
        sk_read_warning(reader,
                        "%s changes migration.probability, which is not used, since "
                        "migration.values is rates; a `routes` event changes rates",
                        path);
    }
    if (overriding) {
        sk_read_warning(reader,
                        "%s makes creatures leave by their dispersal trait, and the rates then "
                        "only share them out",
                        path);
    }
}

typedef struct {
    int64_t tick;
    const sk_event *event;
} occasion;

typedef struct {
    occasion *list;
    size_t count, capacity;
} occasions;

static int by_time(const void *a, const void *b)
{
    const occasion *x = a;
    const occasion *y = b;
    if (x->tick != y->tick) {
        return x->tick < y->tick ? -1 : 1;
    }
    return (x->event > y->event) - (x->event < y->event);
}

static bool changes_routes(const sk_event *event)
{
    return event->deed == SK_DO_ROUTES && event->count > 0;
}

static double repeated_changes(const sk_timetable *timetable, int64_t end)
{
    double changes = 0;
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        int64_t repeats = sk_max(0, sk_min(end, event->until) - event->at) / event->every;
        changes += changes_routes(event) ? (double)repeats * (double)event->count : 0;
    }
    return changes;
}

static occasions route_occasions(const sk_timetable *timetable, int64_t end)
{
    occasions all = {0};
    for (size_t i = 0; i < timetable->event_count; i++) {
        const sk_event *event = &timetable->events[i];
        for (int64_t tick = event->at; changes_routes(event) && tick <= end;
             tick = sk_event_next(event, tick)) {
            all.list = sk_reserve(all.list, &all.capacity, all.count + 1, sizeof *all.list);
            all.list[all.count++] = (occasion){tick, event};
        }
    }
    if (all.count > 1) {
        qsort(all.list, all.count, sizeof *all.list, by_time);
    }
    return all;
}

typedef struct {
    const sk_plan *plan;
    double *rates;  /* by route */
    double *totals; /* by island */
} running_rates;

/* One event may raise a rate that the next, in the same tick, makes room for. */
static sk_status check_tick(running_rates *now, const occasion *first, const occasion *end,
                            sk_error *error)
{
    for (const occasion *at = first; at < end; at++) {
        for (size_t i = 0; i < at->event->count; i++) {
            sk_route route = at->event->routes[i];
            double *rate = &now->rates[sk_routes_find(&now->plan->routes, route.from, route.to)];
            now->totals[route.from] += route.weight - *rate;
            *rate = route.weight;
        }
    }
    for (const occasion *at = first; at < end; at++) {
        for (size_t i = 0; i < at->event->count; i++) {
            uint32_t from = at->event->routes[i].from;
            if (now->totals[from] > MOST_TOTAL) {
                refuse_total(now->plan, from, now->totals[from], error);
                return sk_error_prefix(error, "events: at tick %lld ", (long long)at->tick);
            }
        }
    }
    return SK_OK;
}

static sk_status check_totals(const sk_plan *plan, int64_t last, sk_error *error)
{
    const sk_routes *routes = &plan->routes;
    running_rates now = {plan, sk_alloc(routes->count, sizeof(double)),
                         sk_alloc(routes->island_count, sizeof(double))};
    for (uint64_t i = 0; i < routes->count; i++) {
        now.rates[i] = routes->list[i].weight;
        now.totals[routes->list[i].from] += now.rates[i];
    }
    occasions all = route_occasions(&plan->timetable, last);
    sk_status status = SK_OK;
    for (size_t first = 0, end = 0; first < all.count && status == SK_OK; first = end) {
        while (end < all.count && all.list[end].tick == all.list[first].tick) {
            end++;
        }
        status = check_tick(&now, all.list + first, all.list + end, error);
    }
    free(all.list);
    free(now.rates);
    free(now.totals);
    return status;
}

sk_status sk_check_rate_events(sk_reader *reader)
{
    const sk_plan *plan = &reader->config->plan;
    if (!sk_uses_rates(&plan->migration)) {
        return SK_OK;
    }
    size_t i = 0;
    for (const cJSON *node = reader->config->events->child; node; node = node->next, i++) {
        const sk_event *event = &plan->timetable.events[i];
        if (event->deed <= SK_DO_RAMP) {
            warn_of_changes(reader, event, sk_event_path(node, i).text);
        }
    }
    int64_t last = plan->ticks;
    while (repeated_changes(&plan->timetable, last) > MOST_REPEATED_CHANGES) {
        last /= 2;
    }
    if (last < plan->ticks) {
        sk_read_note(reader,
                     "rates change so often that they are checked only up to tick %lld; after "
                     "that, everyone leaves an island whose rates add up to 1 or more",
                     (long long)last);
    }
    return check_totals(plan, last, reader->error);
}
