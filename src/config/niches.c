/* Finds whether plants need values or teams of eaters, once the world, the species and the events
 * are read. */
#include "config/reader.h"

static bool starts_with_peaks(const sk_model *model, uint32_t type)
{
    bool found = sk_niche_has_peaks(&model->world.plant_types[type].niche);
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        found |= sk_niche_has_peaks(&model->habitats[h].values.plant_types[type].niche);
    }
    return found;
}

static size_t offset_in_world(uint32_t type, size_t member)
{
    return offsetof(sk_world, plant_types) + type * sizeof(sk_plant_type) + member;
}

static bool is_given_peaks(const sk_plan *plan, uint32_t type)
{
    size_t offset = offset_in_world(type, offsetof(sk_plant_type, niche.peaks));
    bool found = sk_timetable_find(&plan->timetable, SK_IN_WORLD, 0, offset) != SK_NO_PARAMETER;
    for (uint32_t h = 0; h < plan->model.habitat_count; h++) {
        found |= sk_timetable_find(&plan->timetable, SK_IN_HABITAT, h, offset) != SK_NO_PARAMETER;
    }
    return found;
}

static bool may_raise_eaters(const sk_timetable *timetable, const sk_event *event, uint32_t type)
{
    size_t offset = offset_in_world(type, offsetof(sk_plant_type, eaters));
    for (size_t c = 0; event->deed <= SK_DO_RAMP && c < event->count; c++) {
        const sk_change *change = &timetable->changes[event->first_change + c];
        const sk_parameter *parameter = &timetable->parameters[change->parameter];
        if ((parameter->scope == SK_IN_WORLD || parameter->scope == SK_IN_HABITAT) &&
            parameter->offset == offset &&
            (sk_event_is_gradual(event) || change->value.whole > 1)) {
            return true;
        }
    }
    return false;
}

static bool may_take_a_team(const sk_plan *plan, uint32_t type)
{
    const sk_model *model = &plan->model;
    bool found = model->world.plant_types[type].eaters > 1;
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        found |= model->habitats[h].values.plant_types[type].eaters > 1;
    }
    for (size_t e = 0; e < plan->timetable.event_count; e++) {
        found |= may_raise_eaters(&plan->timetable, &plan->timetable.events[e], type);
    }
    return found;
}

static void warn_if_idle(sk_reader *reader, const sk_species *species)
{
    const sk_plan *plan = &reader->config->plan;
    for (uint32_t type = 0; type < plan->model.plant_count; type++) {
        if ((species->plant_diet >> type & 1) &&
            (starts_with_peaks(&plan->model, type) || is_given_peaks(plan, type))) {
            return;
        }
    }
    sk_read_warning(reader,
                    "species.%s.feeding has no effect, since no plant that it eats has niche.peaks",
                    species->name);
}

/* Events play no part in has_niches, so that an edit cannot change what an island stores. */
sk_status sk_read_niches(sk_reader *reader)
{
    sk_model *model = &reader->config->plan.model;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        model->has_niches |= starts_with_peaks(model, type);
        model->has_teams |= may_take_a_team(&reader->config->plan, type);
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (sk_feeding_matters(&model->species[s].feeding)) {
            model->has_niches = true;
            warn_if_idle(reader, &model->species[s]);
        }
    }
    return SK_OK;
}
