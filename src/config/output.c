/* Finishes reading `output` and `checkpoint`. */
#include <stdlib.h>

#include "base/c_locale.h"
#include "config/reader.h"
#include "formats/text.h"

const sk_field sk_output_fields[] = {
    {SK_FIELD(sk_output, every, SK_INT), "100", "Time between rows of statistics; 0 for none.", 0,
     SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_output, last_tick, SK_FLAG), "false",
     "Whether the last tick gets a row even if it is no multiple of `every`. Version 2: true."},
    {SK_FIELD(sk_output, snapshots, SK_INT), "0",
     "Time between snapshots of every creature's place and traits, and of the plants; 0 for none.",
     0, SK_MOST_TICKS, "ticks"},
    {SK_FIELD(sk_output, lineage, SK_FLAG), "false",
     "Whether to log every creature's parents, and the tick and island of its birth."},
    {SK_FIELD(sk_output, omit, SK_JSON), "[]",
     "Names of variables to leave out. `*` matches anything, as in `*_hist`."},
    {0}};

const sk_field sk_checkpoint_fields[] = {
    {SK_FIELD(sk_checkpointing, every, SK_JSON), "\"10m\"",
     "Time between checkpoints: a number of ticks, or wall time such as `\"10m\"`; 0 for only at "
     "the end."},
    {SK_FIELD(sk_checkpointing, keep, SK_INT), "2",
     "How many of the newest checkpoints are kept. Older ones go, unless archived.", 1, 1000000},
    {SK_FIELD(sk_checkpointing, archive, SK_INT), "0",
     "Time between checkpoints that are kept for good; 0 for none.", 0, SK_MOST_TICKS, "ticks"},
    {0}};

/* `population` always stays, since every reader starts from it. */
static sk_status omit(sk_reader *reader, const cJSON *pattern)
{
    sk_plan *plan = &reader->config->plan;
    const char *text = cJSON_IsString(pattern) ? pattern->valuestring : "";
    bool matched = sk_fnmatch(text, "flow", 0) == 0;
    plan->counts_flow &= !matched;
    const char **names = sk_alloc(plan->census.count, sizeof *names);
    names[SK_VAR_POPULATION] = "flow";
    for (size_t v = SK_VAR_POPULATION + 1; v < plan->census.count; v++) {
        sk_variable *variable = &plan->census.variables[v];
        names[v] = variable->name;
        if (sk_fnmatch(text, variable->name, 0) == 0) {
            variable->omitted = matched = true;
        }
    }
    int32_t unused = 0;
    sk_status status = matched ? SK_OK
                               : sk_field_pick(pattern, names, plan->census.count, &unused,
                                               "output.omit", reader->error);
    free(names);
    return status;
}

static sk_status read_period(sk_reader *reader)
{
    static const sk_field ticks = {.type = SK_INT, .high = SK_MOST_TICKS};
    sk_checkpointing *checkpoint = &reader->config->checkpoint;
    const cJSON *every = checkpoint->every;
    if (cJSON_IsNumber(every)) {
        return sk_field_parse(&ticks, every, &checkpoint->every_ticks, "checkpoint.every",
                              reader->error);
    }
    if (!cJSON_IsString(every) ||
        !sk_text_to_seconds(every->valuestring, &checkpoint->every_seconds)) {
        return sk_json_fail(reader->error, every,
                            "checkpoint.every: expected a number of ticks, or a time such as "
                            "\"10m\", not %s",
                            sk_json_describe(every).text);
    }
    return SK_OK;
}

static void warn_of_unrecorded_end(sk_reader *reader)
{
    const sk_config *config = reader->config;
    const cJSON *setting = sk_json_get(sk_json_get(config->resolved, "output"), "last_tick");
    bool chosen = sk_json_line(setting) != 0;
    if (sk_config_ends_between_rows(config) && !config->output.last_tick && !chosen) {
        sk_read_warning(reader, SK_UNRECORDED_END, config->plan.ticks, config->output.every);
    }
}

sk_status sk_read_output(sk_reader *reader)
{
    sk_config *config = reader->config;
    sk_plan *plan = &config->plan;
    plan->sample_every = config->output.every;
    plan->counts_flow = true;
    sk_census_init(&plan->census, &plan->model);
    sk_status status = sk_read_list(reader, config->output.omit, "output.omit");
    for (const cJSON *node = config->output.omit->child; node && status == SK_OK;
         node = node->next) {
        status = omit(reader, node);
    }
    if (plan->counts_flow && plan->routes.count > SK_MOST_FLOWS) {
        plan->counts_flow = false;
        sk_read_note(reader,
                     "there are more than %d routes, so `flow` is left out of the statistics",
                     SK_MOST_FLOWS);
    }
    warn_of_unrecorded_end(reader);
    return status == SK_OK ? read_period(reader) : status;
}
