/* The settings of a branch that would only have made its first plants and creatures. */
#include "config/inheritance.h"

static bool respawns_anywhere(const sk_model *model, uint32_t type)
{
    bool respawns = model->world.plant_types[type].growth == SK_RESPAWN;
    for (uint32_t h = 0; h < model->habitat_count; h++) {
        respawns |= model->habitats[h].values.plant_types[type].growth == SK_RESPAWN;
    }
    return respawns;
}

static void inherit_density(sk_inheritance *self, const sk_world *ours, const sk_world *theirs,
                            const char *path, const char *plant)
{
    cJSON *settings = sk_json_get(ours->plants, plant);
    if (settings && theirs) {
        sk_inherit(self, settings, sk_path_join(sk_path_join(path, "plants").text, plant).text,
                   "density", sk_json_get(sk_json_get(theirs->plants, plant), "density"));
    }
}

/* `density` sets the sites of a plant that respawns, but only the first crop of any other. */
void sk_inherit_plants(sk_inheritance *self)
{
    const sk_model *ours = &self->config->plan.model;
    const sk_model *theirs = &self->parent->plan.model;
    self->reason = "a branch starts with its parent's plants";
    for (uint32_t type = 0; type < ours->plant_count; type++) {
        const char *plant = ours->plant_names[type];
        if (respawns_anywhere(ours, type)) {
            continue;
        }
        if (sk_json_get(theirs->world.plants, plant)) {
            inherit_density(self, &ours->world, &theirs->world, "world", plant);
        }
        for (uint32_t h = 0; h < ours->habitat_count; h++) {
            const sk_habitat *habitat = &ours->habitats[h];
            int32_t old = sk_find_habitat(theirs, habitat->name);
            const sk_world *before = old == SK_NO_HABITAT ? NULL : &theirs->habitats[old].values;
            if (before &&
                (sk_json_get(before->plants, plant) || sk_json_get(ours->world.plants, plant))) {
                inherit_density(self, &habitat->values, before,
                                sk_path_join("habitats", habitat->name).text, plant);
            }
        }
    }
}

/* A trait's `min` and `max` are used, and its `initial` must lie between them. */
static bool fits(const cJSON *ours, const sk_field *field, const cJSON *value)
{
    const cJSON *min = sk_json_get(ours, "min");
    const cJSON *max = sk_json_get(ours, "max");
    return field != sk_fields_find(sk_trait_fields, "initial") ||
           (value && value->valuedouble >= min->valuedouble &&
            value->valuedouble <= max->valuedouble);
}

static void inherit_fields(sk_inheritance *self, const sk_field *fields, cJSON *ours,
                           const cJSON *theirs, const char *path)
{
    for (const sk_field *field = fields; field->name; field++) {
        cJSON *our = sk_json_get(ours, field->name);
        const cJSON *their = sk_json_get(theirs, field->name);
        sk_path here = sk_path_join(path, field->name);
        if (!our || !their) {
            continue;
        }
        if (field->flags & SK_FOUNDING && fits(ours, field, their)) {
            sk_inherit(self, ours, path, field->name, their);
        } else if (field->flags & SK_FOUNDING) {
            sk_read_warning(self->reader,
                            "%s is not used, since %s; the parent's is not recorded, since it lies "
                            "outside the new min and max",
                            here.text, self->reason);
        } else if (field->type == SK_GROUP) {
            inherit_fields(self, field->fields, our, their, here.text);
        } else if (field->fields && cJSON_IsObject(our)) {
            for (cJSON *entry = our->child; entry; entry = entry->next) {
                inherit_fields(self, field->fields, entry, sk_json_get(their, entry->string),
                               sk_path_join(here.text, entry->string).text);
            }
        }
    }
}

/* Without heredity, every child is made as a founder is, and from the groups of `founders`. */
static bool ever_lacks_heredity(const sk_plan *plan, uint32_t species)
{
    const sk_timetable *timetable = &plan->timetable;
    uint32_t heredity =
        sk_timetable_find(timetable, SK_IN_SPECIES, species, offsetof(sk_species, heredity));
    double range[2] = {plan->model.species[species].heredity, 1};
    sk_timetable_widen(timetable, heredity, range);
    return range[0] == 0;
}

/* Also after the last tick, which a resume can put off. */
static bool is_introduced(const sk_config *config, uint32_t species)
{
    const sk_timetable *timetable = &config->plan.timetable;
    for (size_t e = 0; e < timetable->event_count; e++) {
        const sk_event *event = &timetable->events[e];
        if (event->deed == SK_DO_INTRODUCE && event->group.species == species &&
            sk_event_next(event, config->parent.tick) != SK_NO_MORE) {
            return true;
        }
    }
    return false;
}

static void inherit_species(sk_inheritance *self, const sk_species *species)
{
    cJSON *ours = sk_json_get(self->config->species, species->name);
    const cJSON *theirs = sk_json_get(self->parent->species, species->name);
    const cJSON *founders = sk_json_get(theirs, "founders");
    const char *kind = species->kind->name;
    sk_path path = sk_path_join("species", species->name);
    if (species->mainland_settings || ever_lacks_heredity(&self->config->plan, species->index)) {
        if (!sk_same_as_parent(self, species->founders, founders)) {
            sk_read_warning(self->reader,
                            "%s.founders are not placed, since %s; they give their genes only to "
                            "%s",
                            path.text, self->reason,
                            species->mainland_settings
                                ? "immigrants from the mainland, and children born without heredity"
                                : "children born without heredity");
        }
    } else if (is_introduced(self->config, species->index)) {
        sk_inherit(self, ours, path.text, "founders", founders);
    } else {
        inherit_fields(self, sk_species_fields, ours, theirs, path.text);
        inherit_fields(self, species->kind->fields, sk_json_get(ours, kind),
                       sk_json_get(theirs, kind), sk_path_join(path.text, kind).text);
    }
}

void sk_inherit_founders(sk_inheritance *self)
{
    const sk_model *model = &self->config->plan.model;
    self->reason = "a branch starts with its parent's creatures (an `introduce` event adds more)";
    for (uint32_t s = 0; s < model->species_count; s++) {
        inherit_species(self, &model->species[s]);
    }
}
