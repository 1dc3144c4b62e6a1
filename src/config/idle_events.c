/* Warns of events, and of single changes in them, that can have no effect. */
#include <stdlib.h>

#include "base/hash.h"
#include "config/reader.h"
#include "config/unfelt.h"

enum { MOST_WARNINGS = 20 };

typedef struct {
    const sk_config *config;
    const cJSON **nodes; /* for each event */
    sk_fates fates;
    int64_t start; /* the first tick whose events can act on creatures */
} review;

static sk_path path_of(const review *self, const sk_event *event)
{
    size_t index = (size_t)(event - self->config->plan.timetable.events);
    return sk_event_path(self->nodes[index], index);
}

static bool reaches_any(const sk_event *event)
{
    return event->species != 0 && (!event->islands.members || event->islands.count > 0);
}

/* The key whose empty list or object leaves the event nothing to do; or NULL. */
static const char *empty_key(const review *self, const sk_event *event)
{
    const cJSON *node = self->nodes[event - self->config->plan.timetable.events];
    const cJSON *parts[] = {sk_json_get(node, "ids"), sk_json_get(node, "alter"),
                            sk_json_get(sk_json_get(node, "introduce"), "creatures")};
    for (size_t i = 0; i < SK_COUNT(parts); i++) {
        if (parts[i] && !parts[i]->child) {
            return parts[i]->string;
        }
    }
    return NULL;
}

/* A key of migration makes a change for each species in a row, and one that is felt is enough. */
static size_t end_of_key(const sk_timetable *timetable, const sk_event *event, size_t first)
{
    size_t end = first + 1;
    if (event->deed <= SK_DO_RAMP && sk_felt_at_departures(timetable, event, first)) {
        const sk_field *field = sk_event_parameter(timetable, event, first)->field;
        while (end < event->count && sk_event_parameter(timetable, event, end)->field == field) {
            end++;
        }
    }
    return end;
}

/* The fate of the event's first key or route that is never felt, whose number is *i; or NULL. */
static const sk_fate *first_unfelt(const review *self, const sk_event *event, size_t *i)
{
    const sk_timetable *timetable = &self->config->plan.timetable;
    const size_t *first = &self->fates.first[event - timetable->events];
    const sk_fate *fates = &self->fates.fates[first[0]];
    for (size_t end = *i = 0; *i < first[1] - first[0]; *i = end) {
        bool felt = false;
        for (size_t stop = end_of_key(timetable, event, *i); end < stop; end++) {
            felt |= fates[end].felt;
        }
        if (!felt) {
            return &fates[*i];
        }
    }
    return NULL;
}

static void name_change(const sk_plan *plan, const sk_event *event, size_t i, sk_buffer *text)
{
    if (event->deed == SK_DO_CYCLE) {
        sk_buffer_print(text, "changes the habitat");
        return;
    }
    if (event->deed == SK_DO_ROUTES) {
        sk_buffer_print(text, "changes the route from %s to %s",
                        plan->sites[event->routes[i].from].name,
                        plan->sites[event->routes[i].to].name);
        return;
    }
    const sk_parameter *parameter = sk_event_parameter(&plan->timetable, event, i);
    sk_buffer_print(text, "changes \"%s\" in ", parameter->field->name);
    if (parameter->scope == SK_IN_HABITAT) {
        sk_buffer_print(text, "habitats.%s", plan->model.habitats[parameter->owner].name);
    } else if (parameter->scope == SK_IN_SPECIES || parameter->scope == SK_IN_KIND) {
        sk_buffer_print(text, "species.%s", plan->model.species_names[parameter->owner]);
    } else {
        sk_buffer_print(text, parameter->scope == SK_IN_WORLD ? "world" : "migration");
    }
}

static void explain_departures(const review *self, const sk_fate *fate, sk_buffer *text)
{
    const sk_plan *plan = &self->config->plan;
    sk_buffer_print(text, "no departure falls while that holds: ");
    if (fate->replaced_by) {
        sk_buffer_print(text, "%s replaces it at tick %lld", path_of(self, fate->replaced_by).text,
                        (long long)fate->replaced_at);
    } else {
        sk_buffer_print(text, "the run ends at tick %d", plan->ticks);
    }
    sk_buffer_print(text, ", and creatures leave only at multiples of migration.interval, %d",
                    plan->migration.interval);
}

static void explain(const review *self, const sk_event *event, size_t i, const sk_fate *fate,
                    sk_buffer *text)
{
    const sk_plan *plan = &self->config->plan;
    sk_scope scope = event->deed <= SK_DO_RAMP
                         ? sk_event_parameter(&plan->timetable, event, i)->scope
                         : SK_IN_SPECIES;
    bool can_be_hidden = scope == SK_IN_WORLD || scope == SK_IN_HABITAT;
    if (fate->replaced_by && self->start > 0 && fate->replaced_at <= self->start) {
        sk_buffer_print(text, "%s replaces that before the branch starts",
                        path_of(self, fate->replaced_by).text);
    } else if (event->deed == SK_DO_RAMP && sk_event_next(event, event->at) > plan->ticks) {
        sk_buffer_print(text, "the run ends before the ramp's first step");
    } else if (sk_felt_at_departures(&plan->timetable, event, i)) {
        explain_departures(self, fate, text);
    } else if (fate->replaced_by && (fate->replaced_at == fate->made_at || !can_be_hidden)) {
        sk_buffer_print(text, "%s replaces that at tick %lld, before anything feels it",
                        path_of(self, fate->replaced_by).text, (long long)fate->replaced_at);
    } else if (scope == SK_IN_WORLD) {
        sk_buffer_print(text,
                        "habitats override it on all of its islands; change it under habitats");
    } else {
        sk_buffer_print(text, "none of its islands has that habitat while the change holds");
    }
}

/* Adds nothing if the event has its whole effect. */
static void say_why_idle(const review *self, const sk_event *event, sk_buffer *text)
{
    const sk_plan *plan = &self->config->plan;
    size_t i = 0;
    const sk_fate *fate = first_unfelt(self, event, &i);
    if (!reaches_any(event)) {
        sk_buffer_print(text, "does nothing, since it leaves out every island or species");
    } else if (empty_key(self, event)) {
        sk_buffer_print(text, "does nothing, since \"%s\" is empty", empty_key(self, event));
    } else if (event->at > plan->ticks) {
        sk_buffer_print(text, "is at tick %d, after the run ends", event->at);
    } else if (event->when && event->at == 0 && event->until == 0) {
        sk_buffer_print(text, "looks at its \"when\" only at tick 0; add \"every\" to keep watch");
    } else if (fate) {
        name_change(plan, event, i, text);
        sk_buffer_print(text, ", but ");
        explain(self, event, i, fate, text);
    }
}

static uint64_t key_of(const cJSON *event)
{
    sk_buffer text = {0};
    sk_json_write(&text, event, false);
    uint64_t key = sk_hash(text.data, text.size, 0) >> 1;
    sk_buffer_free(&text);
    return key;
}

/* An event that a branch shares with its parent has had its effect there. Without the parent's
 * config, any early one may be such. */
static bool is_inherited(const review *self, const sk_config *parent, const sk_sparse *parents,
                         size_t index)
{
    return self->config->plan.timetable.events[index].at < self->start &&
           (!parent || sk_sparse_find(parents, key_of(self->nodes[index])));
}

static void warn(sk_reader *reader, const review *self)
{
    const sk_timetable *timetable = &self->config->plan.timetable;
    const sk_config *parent = reader->source->parent;
    sk_sparse parents = {0};
    for (const cJSON *node = parent ? parent->events->child : NULL; node; node = node->next) {
        sk_sparse_at(&parents, key_of(node));
    }
    size_t count = 0;
    sk_buffer text = {0};
    for (size_t e = 0; e < timetable->event_count; e++, text.size = 0) {
        say_why_idle(self, &timetable->events[e], &text);
        if (text.size > 0 && !is_inherited(self, parent, &parents, e) && ++count <= MOST_WARNINGS) {
            sk_read_warning(reader, "%s %s", sk_event_path(self->nodes[e], e).text, text.data);
        }
    }
    if (count > MOST_WARNINGS) {
        sk_read_warning(reader, "%zu more events have no effect, in whole or in part",
                        count - MOST_WARNINGS);
    }
    sk_buffer_free(&text);
    sk_sparse_free(&parents);
}

/* A note and no warning, since a branch usually lists all of its parent's events. */
static void note_past_deeds(sk_reader *reader, const review *self)
{
    const sk_timetable *timetable = &self->config->plan.timetable;
    int32_t tick = self->config->parent.tick;
    for (size_t e = 0; e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        if (event->deed >= SK_DO_LABEL && sk_event_next(event, tick) == SK_NO_MORE) {
            sk_read_note(reader,
                         "%s is not applied, since the branch starts after tick %d; to apply it, "
                         "put it at tick %d or later",
                         path_of(self, event).text, tick, tick + 1);
        }
    }
}

void sk_warn_of_idle_events(sk_reader *reader)
{
    const sk_config *config = reader->config;
    review self = {config, sk_alloc(config->plan.timetable.event_count, sizeof(void *)),
                   .start = config->parent.digest ? config->parent.tick + 1 : 0};
    size_t count = 0;
    for (const cJSON *node = config->events->child; node; node = node->next) {
        self.nodes[count++] = node;
    }
    self.fates = sk_fates_find(&config->plan, self.start);
    warn(reader, &self);
    if (reader->source->parent) {
        note_past_deeds(reader, &self);
    }
    sk_fates_free(&self.fates);
    free(self.nodes);
}
