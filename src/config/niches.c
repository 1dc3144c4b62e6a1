/* Finds whether plants need values, once the world, the species and the events are read. */
#include "config/reader.h"

static bool gains_peaks(const sk_timetable *timetable, sk_scope scope, uint32_t owner,
                        uint32_t type)
{
    size_t offset = offsetof(sk_world, plant_types) + type * sizeof(sk_plant_type) +
                    offsetof(sk_plant_type, niche.peaks);
    return sk_timetable_find(timetable, scope, owner, offset) != SK_NO_PARAMETER;
}

/* Anywhere, at any time. */
static bool has_peaks(const sk_plan *plan, uint32_t type)
{
    const sk_model *model = &plan->model;
    bool found = sk_niche_has_peaks(&model->world.plant_types[type].niche) ||
                 gains_peaks(&plan->timetable, SK_IN_WORLD, 0, type);
    for (uint32_t h = 0; !found && h < model->habitat_count; h++) {
        found = sk_niche_has_peaks(&model->habitats[h].values.plant_types[type].niche) ||
                gains_peaks(&plan->timetable, SK_IN_HABITAT, h, type);
    }
    return found;
}

sk_status sk_read_niches(sk_reader *reader)
{
    sk_model *model = &reader->config->plan.model;
    uint32_t types = 0;
    for (uint32_t type = 0; type < model->plant_count; type++) {
        types |= (uint32_t)has_peaks(&reader->config->plan, type) << type;
    }
    model->has_niches = types != 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        const sk_species *species = &model->species[s];
        if (!sk_feeding_matters(&species->feeding)) {
            continue;
        }
        model->has_niches = true;
        if (!(species->plant_diet & types)) {
            sk_read_warning(reader,
                            "species.%s.feeding has no effect, since no plant that it eats has "
                            "niche.peaks",
                            species->name);
        }
    }
    return SK_OK;
}
