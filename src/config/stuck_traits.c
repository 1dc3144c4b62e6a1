/* Warns of settings that keep a trait from evolving as the rest of the config seems to intend. */
#include <math.h>

#include "config/reader.h"

/* A range is the least value and the greatest. */
static void take_in(double range[2], double value)
{
    range[0] = fmin(range[0], value);
    range[1] = fmax(range[1], value);
}

static void take_in_events(double range[2], const sk_plan *plan, sk_scope scope, uint32_t owner,
                           size_t offset)
{
    const sk_timetable *timetable = &plan->timetable;
    sk_timetable_widen(timetable, sk_timetable_find(timetable, scope, owner, offset), range);
}

/* A range that the user gave is taken to be meant. */
static void warn_if_beyond(sk_reader *reader, const sk_species *species, int32_t t,
                           const double range[2], const char *goal)
{
    const sk_trait *trait = &species->traits[t];
    double limit = sk_own_trait_limit(trait->initial, trait->variation);
    bool low = trait->min == -limit && range[0] < -limit;
    bool high = trait->max == limit && range[1] > limit;
    if ((uint32_t)t >= species->first_own_trait && (low || high)) {
        sk_read_warning(reader,
                        "species.%s.own_traits.%s cannot reach %s, %g, since its %s is %g; give "
                        "it a wider \"min\" and \"max\"",
                        species->name, trait->type->name, goal, range[high], high ? "max" : "min",
                        high ? limit : -limit);
    }
}

static void take_in_peaks(double range[2], const sk_plan *plan, int32_t habitat, uint32_t type)
{
    const sk_model *model = &plan->model;
    const sk_world *world =
        habitat == SK_NO_HABITAT ? &model->world : &model->habitats[habitat].values;
    const sk_niche *niche = &world->plant_types[type].niche;
    size_t offset = (size_t)((const char *)&niche->shift - (const char *)world);
    double shifts[2] = {niche->shift, niche->shift};
    take_in_events(shifts, plan, SK_IN_WORLD, 0, offset);
    if (habitat != SK_NO_HABITAT) {
        take_in_events(shifts, plan, SK_IN_HABITAT, (uint32_t)habitat, offset);
    }
    for (const cJSON *peak = niche->peaks ? niche->peaks->child : NULL; peak; peak = peak->next) {
        take_in(range, peak->valuedouble + shifts[0]);
        take_in(range, peak->valuedouble + shifts[1]);
    }
}

static void check_feeding(sk_reader *reader, const sk_species *species)
{
    const sk_plan *plan = &reader->config->plan;
    double range[2] = {0, 0};
    for (uint32_t type = 0; type < plan->model.plant_count; type++) {
        for (int32_t habitat = SK_NO_HABITAT;
             (species->plant_diet >> type & 1) && habitat < (int32_t)plan->model.habitat_count;
             habitat++) {
            take_in_peaks(range, plan, habitat, type);
        }
    }
    warn_if_beyond(reader, species, species->feeding.trait, range, "a peak of its plants");
}

/* `group` is the kind's `optimum`. */
static void check_optimum(sk_reader *reader, const sk_species *species, const sk_field *group)
{
    const cJSON *node = sk_json_get(reader->config->species, species->name);
    node = sk_json_get(sk_json_get(node, species->kind->name), group->name);
    const char *trait = cJSON_GetStringValue(sk_json_get(node, "trait"));
    if (!trait) {
        return;
    }
    double value = sk_json_get(node, "value")->valuedouble;
    double values[2] = {value, value}, range[2] = {0, 0};
    take_in_events(values, &reader->config->plan, SK_IN_KIND, species->index,
                   group->offset + sk_fields_find(group->fields, "value")->offset);
    const cJSON *offsets = sk_json_get(node, "offsets");
    for (int end = 0; end < 2; end++) {
        take_in(range, offsets->child ? 0 : values[end]);
        for (const cJSON *offset = offsets->child; offset; offset = offset->next) {
            take_in(range, values[end] + offset->valuedouble);
        }
    }
    warn_if_beyond(reader, species, sk_find_trait(species, trait), range, "its optimum");
}

static void check_locus_mutation(sk_reader *reader, const sk_species *species, uint32_t t)
{
    const sk_trait *trait = &species->traits[t];
    cJSON *preset = sk_setting_value(sk_fields_find(sk_trait_fields, "locus_mutation")->preset, 0);
    double usual = preset->valuedouble;
    cJSON_Delete(preset);
    double steps[2] = {0, trait->mutation};
    take_in_events(steps, &reader->config->plan, SK_IN_SPECIES, species->index,
                   (size_t)((const char *)&trait->mutation - (const char *)species));
    if (trait->locus_mutation > 0 && trait->locus_mutation != usual &&
        (trait->loci == 0 || steps[1] == 0)) {
        sk_read_warning(reader, "species.%s.%s.%s.locus_mutation has no effect, since %s",
                        species->name, sk_trait_group(species, t), trait->type->name,
                        trait->loci == 0 ? "the trait has no \"loci\""
                                         : "the trait's \"mutation\", the size of a change, is 0");
    }
}

sk_status sk_warn_of_stuck_traits(sk_reader *reader)
{
    const sk_model *model = &reader->config->plan.model;
    for (const sk_species *species = model->species;
         species < model->species + model->species_count; species++) {
        const sk_field *optimum = sk_fields_find(species->kind->fields, "optimum");
        if (optimum) {
            check_optimum(reader, species, optimum);
        }
        if (sk_feeding_matters(&species->feeding)) {
            check_feeding(reader, species);
        }
        for (uint32_t t = 0; t < species->trait_count; t++) {
            if (species->traits[t].type) {
                check_locus_mutation(reader, species, t);
            }
        }
    }
    return SK_OK;
}
