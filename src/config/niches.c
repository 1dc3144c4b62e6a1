/* Finds whether plants need values, once the world, the species and the events are read. */
#include "config/reader.h"

static bool starts_with_peaks(const sk_model *model, uint32_t type)
{
    bool found = sk_niche_has_peaks(&model->world.plant_types[type].niche);
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        found |= sk_niche_has_peaks(&model->habitats[h].values.plant_types[type].niche);
    }
    return found;
}

static bool is_given_peaks(const sk_plan *plan, uint32_t type)
{
    size_t offset = offsetof(sk_world, plant_types) + type * sizeof(sk_plant_type) +
                    offsetof(sk_plant_type, niche.peaks);
    bool found = sk_timetable_find(&plan->timetable, SK_IN_WORLD, 0, offset) != SK_NO_PARAMETER;
    for (uint32_t h = 0; h < plan->model.habitat_count; h++) {
        found |= sk_timetable_find(&plan->timetable, SK_IN_HABITAT, h, offset) != SK_NO_PARAMETER;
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

/* Events play no part in has_niches, so that an edit cannot change what a run records. */
sk_status sk_read_niches(sk_reader *reader)
{
    sk_model *model = &reader->config->plan.model;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        model->has_niches |= starts_with_peaks(model, type);
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (sk_feeding_matters(&model->species[s].feeding)) {
            model->has_niches = true;
            warn_if_idle(reader, &model->species[s]);
        }
    }
    return SK_OK;
}
