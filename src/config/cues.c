/* Names the cues that plants show, and checks their rules. */
#include <string.h>

#include "config/reader.h"

typedef sk_status (*step)(sk_reader *reader, uint32_t type, const cJSON *plant, const char *path);

/* Takes a step for each plant as the world or a habitat gives it. */
static sk_status each_plant(sk_reader *reader, step take)
{
    const sk_model *model = &reader->config->plan.model;
    for (uint32_t h = 0; h <= model->habitat_count; h++) {
        const sk_habitat *habitat = h > 0 ? &model->habitats[h - 1] : NULL;
        sk_path owner =
            habitat ? sk_path_join("habitats", habitat->name) : sk_path_join("", "world");
        const cJSON *plants = habitat ? habitat->values.plants : model->world.plants;
        for (uint32_t type = 0; type < model->plant_count; type++) {
            const cJSON *plant = sk_json_get(plants, model->plant_names[type]);
            sk_path path =
                sk_path_join(sk_path_join(owner.text, "plants").text, model->plant_names[type]);
            if (plant && take(reader, type, plant, path.text) != SK_OK) {
                return reader->error->status;
            }
        }
    }
    return SK_OK;
}

/* The place of a name among the model's, or where it would go. */
static uint32_t place_of(const sk_model *model, const char *name)
{
    uint32_t at = 0;
    while (at < model->cue_count && strcmp(model->cue_names[at], name) < 0) {
        at++;
    }
    return at;
}

static sk_status add_name(sk_reader *reader, const cJSON *cue, const char *path)
{
    sk_model *model = &reader->config->plan.model;
    if (!cJSON_IsString(cue) || !sk_rule_can_name(cue->valuestring)) {
        return sk_json_fail(reader->error, cue,
                            "%s: expected a name of letters, digits and _ that is not one of a "
                            "rule's own words (and, or, xor, not, last), not %s",
                            path, sk_json_describe(cue).text);
    }
    const char **names = model->cue_names;
    uint32_t at = place_of(model, cue->valuestring);
    if (at < model->cue_count && strcmp(names[at], cue->valuestring) == 0) {
        return SK_OK;
    }
    if (model->cue_count == SK_MOST_CUES) {
        return sk_json_fail(reader->error, cue,
                            "%s: there can be at most %d cues on all plants together", path,
                            SK_MOST_CUES);
    }
    memmove(names + at + 1, names + at, (model->cue_count++ - at) * sizeof *names);
    names[at] = cue->valuestring;
    return SK_OK;
}

static sk_status name_cues(sk_reader *reader, uint32_t type, const cJSON *plant, const char *path)
{
    (void)type;
    const cJSON *cues = sk_json_get(plant, "cues");
    sk_path here = sk_path_join(path, "cues");
    sk_status status = cues ? sk_read_list(reader, cues, here.text) : SK_OK;
    for (const cJSON *cue = cues ? cues->child : NULL; cue && status == SK_OK; cue = cue->next) {
        status = add_name(reader, cue, here.text);
    }
    return status;
}

static unsigned bits_of(const sk_model *model, const cJSON *cues)
{
    unsigned bits = 0;
    for (const cJSON *cue = cues ? cues->child : NULL; cue; cue = cue->next) {
        bits |= 1U << place_of(model, cue->valuestring);
    }
    return bits;
}

static sk_status gather(sk_reader *reader, uint32_t type, const cJSON *plant, const char *path)
{
    (void)path;
    sk_model *model = &reader->config->plan.model;
    model->cues_of[type] |= (uint8_t)bits_of(model, sk_json_get(plant, "cues"));
    return SK_OK;
}

static sk_status check(sk_reader *reader, uint32_t type, const cJSON *plant, const char *path)
{
    const sk_model *model = &reader->config->plan.model;
    const cJSON *cues = sk_json_get(plant, "cues"), *rule = sk_json_get(plant, "rule");
    if (cues && bits_of(model, cues) != model->cues_of[type]) {
        return sk_json_fail(reader->error, cues,
                            "%s.cues: %s has other cues elsewhere, but a plant shows the same ones "
                            "in every habitat; only its rule may differ",
                            path, model->plant_names[type]);
    }
    return rule ? sk_check_rule(reader, type, rule, sk_path_join(path, "rule").text) : SK_OK;
}

sk_status sk_check_rule(sk_reader *reader, uint32_t type, const cJSON *node, const char *path)
{
    sk_rule rule;
    sk_rule_cues cues = sk_model_cues(&reader->config->plan.model, type);
    if (sk_rule_parse(node->valuestring, cues, &rule, reader->error) != SK_OK) {
        return sk_read_blame(reader, node, path);
    }
    if (rule == 0) {
        return sk_json_fail(reader->error, node,
                            "%s: this is never true; for poison, give a negative energy", path);
    }
    return SK_OK;
}

sk_status sk_read_cues(sk_reader *reader)
{
    if (each_plant(reader, name_cues) != SK_OK || each_plant(reader, gather) != SK_OK) {
        return reader->error->status;
    }
    return each_plant(reader, check);
}
