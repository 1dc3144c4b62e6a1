#include "config/traps.h"

#include <string.h>

#include "config/reader.h"

/* What a species needs for a trap to matter. */
enum { POISON = 1, LEARNING = 2, OWN_GENOME = 4, USUAL_GENOME = 8, PREDATORS = 16, MUTATION = 32 };

/* A key is in the group of the species' kind, unless it starts with "world.". */
static const struct {
    const char *kind, *key;
    unsigned needs;
    const char *fate;
} TRAPS[] = {
    {"biochem", "founder_version", POISON | LEARNING | USUAL_GENOME,
     "builds up aversions until it starves, and is better off not learning"},
    {"biochem", "focus", POISON | LEARNING, "blames poison on the good plants that it ate before"},
    {"biochem", "goal_schedule", LEARNING, "chooses its goals too seldom to gain by them"},
    {"biochem", "circulating_share", OWN_GENOME,
     "can starve while full, if its genome has slow reactions, as a .gen file does"},
    {"blocks", "world.eat_when_pushed", POISON, "eats any poison that it is pushed onto"},
    {"planner", "inquiry", POISON,
     "can tell poison by studying it, and so has no use for friends or long plans"},
    {"process", "flight_distance", PREDATORS,
     "loses more by fleeing than it saves, and so evolves not to flee"},
    {"program", "id_length", MUTATION, "comes to kill its own mutants, and then stops evolving"},
};

static bool meets_poison(const sk_model *model, const sk_species *species)
{
    bool found = false;
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        sk_world world = sk_first_world(model, habitat);
        for (uint32_t type = 0; type < model->plant_count; type++) {
            const sk_plant_type *plant = &world.plant_types[type];
            found |= (species->plant_diet >> type & 1) &&
                     (plant->energy < 0 || (plant->rule && *plant->rule));
        }
    }
    return found;
}

static unsigned circumstances(const sk_model *model, const sk_species *species)
{
    unsigned found =
        (meets_poison(model, species) ? POISON : 0) | (species->learning.enabled ? LEARNING : 0);
    found |= species->mutation > 0 ? MUTATION : 0;
    for (uint32_t g = 0; g < species->group_count; g++) {
        found |= species->groups[g].genome ? OWN_GENOME : USUAL_GENOME;
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        found |= model->species[s].prey_diet >> species->index & 1 ? PREDATORS : 0;
    }
    return found;
}

/* A value that the config gives has a line, and would be the same under any version. */
static bool is_default(const sk_config *config, const sk_species *species, const char *key)
{
    const char *dot = strchr(key, '.');
    const cJSON *own = sk_json_get(sk_json_get(config->resolved, "species"), species->name);
    const cJSON *group =
        dot ? sk_json_get(config->resolved, "world") : sk_json_get(own, species->kind->name);
    return sk_json_line(sk_json_get(group, dot ? dot + 1 : key)) == 0;
}

void sk_config_note_traps(sk_config *config)
{
    const sk_model *model = &config->plan.model;
    sk_reader reader = {config};
    for (uint32_t s = 0; config->version == 1 && s < model->species_count; s++) {
        const sk_species *species = &model->species[s];
        unsigned met = circumstances(model, species);
        for (size_t i = 0; i < SK_COUNT(TRAPS); i++) {
            const char *kind = TRAPS[i].kind, *key = TRAPS[i].key;
            if (strcmp(kind, species->kind->name) == 0 && !(TRAPS[i].needs & ~met) &&
                is_default(config, species, key)) {
                sk_read_note(&reader, "%s %s; \"version\": 2 spares it that, by its default for %s",
                             species->name, TRAPS[i].fate,
                             strchr(key, '.') ? key : sk_path_join(kind, key).text);
            }
        }
    }
}
