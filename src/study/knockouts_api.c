/* Knockouts of one creature of a replay, for sk_replay_knockouts. */
#include <string.h>

#include "run/live_call.h"
#include "run/live_threads.h"
#include "sim/everybody.h"
#include "skerry/descent.h"
#include "study/knockouts.h"

typedef struct {
    sk_simulation *live;
    const sk_replay_knockout_options *options;
    sk_somebody subject; /* it has no deme until it is found */
    sk_buffer out;
} call;

static sk_status check(const call *self, sk_error *error)
{
    const sk_replay_knockout_options *options = self->options;
    const sk_model *model = &self->live->sim.plan->model;
    if (!options || options->sample < 0 || options->duration < 0 || options->repeats < 0) {
        return sk_fail(error, SK_BAD_INPUT, "an option of the knockouts is out of range");
    }
    if (options->repeats == 1) {
        return sk_fail(error, SK_BAD_INPUT,
                       "knockouts need at least 2 repeats, to tell an effect from noise");
    }
    for (uint32_t s = 0; options->species && s < model->species_count; s++) {
        const sk_species *species = &model->species[s];
        if (strcmp(species->name, options->species) == 0) {
            return species->kind->silence && sk_species_can(species, SK_CAN_STAND)
                       ? SK_OK
                       : sk_fail(error, SK_BAD_INPUT, "%s: the %s kind has no knockouts",
                                 species->name, species->kind->name);
        }
    }
    return sk_fail(error, SK_BAD_INPUT, "there is no species \"%s\"",
                   options->species ? options->species : "");
}

static void meet(void *context, const sk_somebody *one)
{
    call *self = context;
    const char *species = self->live->sim.plan->model.species_names[one->species];
    if (one->life.id == self->options->id && strcmp(species, self->options->species) == 0) {
        self->subject = *one;
    }
}

static cJSON *list_parts(const sk_knockouts *all)
{
    cJSON *parts = sk_json_array();
    for (const sk_knockout *row = all->list; row < all->list + all->count; row++) {
        if (row->silenced == SK_SILENCED_PART) {
            cJSON *part = sk_json_object();
            sk_json_put(part, "sort", sk_json_text(row->sort));
            sk_json_put(part, "name", sk_json_text(row->name));
            sk_json_put(part, "effect", sk_json_number(row->effect));
            sk_json_put(part, "matters", sk_json_bool(row->matters));
            cJSON_AddItemToArray(parts, part);
        }
    }
    return parts;
}

static sk_status try_subject(call *self, const sk_population *source, uint32_t slot,
                             sk_error *error)
{
    static const sk_company alone[SK_MOST_SPECIES] = {{0}};
    const sk_replay_knockout_options *given = self->options;
    sk_assay_options options = {.sample = given->sample,
                                .duration = given->duration ? given->duration : SK_USUAL_DURATION,
                                .repeats = given->repeats ? given->repeats : SK_KNOCKOUT_REPEATS,
                                .seed = given->seed,
                                .learned = SK_LEARNED_FORGET,
                                .knockouts = true};
    sk_trial trial = {&options, source, self->subject.deme, .company = alone};
    sk_knockouts all;
    sk_status status =
        sk_knockouts_try(&trial, slot, sk_live_threads(self->live, true), &all, error);
    if (status == SK_OK) {
        cJSON *result = sk_json_object();
        sk_json_put(result, "parts", list_parts(&all));
        sk_json_write(&self->out, result, false);
        cJSON_Delete(result);
    }
    sk_knockouts_free(&all);
    return status;
}

static sk_status find_and_try(void *context, sk_error *error)
{
    call *self = context;
    if (self->options->id < 0) {
        sk_buffer_print(&self->out, "{}");
        return SK_OK;
    }
    sk_for_everybody(&self->live->sim, meet, self);
    const sk_somebody *one = &self->subject;
    if (!one->deme) {
        return sk_fail(error, SK_BAD_INPUT, "no %s with id %lld is alive at tick %lld",
                       self->options->species, (long long)self->options->id,
                       (long long)self->live->sim.tick);
    }
    if (one->population) {
        return try_subject(self, one->population, one->slot, error);
    }
    sk_population aboard;
    sk_somebody_unpack(one, &aboard);
    sk_status status = try_subject(self, &aboard, 0, error);
    sk_population_free(&aboard);
    return status;
}

sk_status sk_replay_knockouts(sk_simulation *replay, const sk_replay_knockout_options *options,
                              char **json, sk_error *error)
{
    call self = {replay, options};
    *json = NULL;
    if (sk_live_check_sound(replay, error) != SK_OK || check(&self, error) != SK_OK) {
        return error->status;
    }
    sk_live_begin_stepping();
    sk_status status = sk_try(find_and_try, &self, error);
    sk_live_end_stepping();
    return sk_give_text(status, &self.out, json);
}
