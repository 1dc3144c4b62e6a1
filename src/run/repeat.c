#include "run/repeat.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "config/compare.h"
#include "formats/shell.h"
#include "run/run.h"
#include "run/source.h"

typedef struct {
    bool holds_run;
    int32_t ticks; /* to end at */
} finding;

static bool sets_ticks(const sk_run_options *options)
{
    for (size_t i = 0; i < options->setting_count; i++) {
        if (strncmp(options->settings[i], "ticks=", strlen("ticks=")) == 0) {
            return true;
        }
    }
    return false;
}

/* A config that leaves its islands to the rank count means as many as the run has. */
static sk_status load_wanted(sk_config *wanted, const sk_config *stored,
                             const sk_run_options *options, sk_journal *journal, sk_error *error)
{
    sk_config_source source = {options->config, options->settings, options->setting_count,
                               (int32_t)stored->plan.model.island_count};
    sk_source parent = {0};
    sk_status status = SK_OK;
    if (options->from) {
        status = sk_source_require(&parent, options->from, journal, error);
        const sk_checkpoint_summary *summary = &parent.checkpoint.summary;
        source.parent = &parent.config;
        source.origin = (sk_parent){(int32_t)summary->tick, summary->digest};
    }
    status = status == SK_OK ? sk_config_load(wanted, &source, error) : status;
    sk_source_close(&parent);
    return status;
}

/* An earlier end must be asked for outright: a config has one after any `resume --ticks`. */
static sk_status check_same(const sk_config *stored, const sk_config *wanted,
                            const sk_run_options *options, sk_error *error)
{
    sk_status status = sk_config_compare(stored, wanted, error);
    int32_t ticks = wanted->plan.ticks;
    if (status == SK_OK && ticks < stored->plan.ticks && (ticks == 0 || !sets_ticks(options))) {
        status =
            sk_fail(error, SK_BAD_INPUT, "ticks was %d and is now %d", stored->plan.ticks, ticks);
    }
    if (status != SK_OK) {
        sk_error_prefix(error, "%s holds another experiment: ", options->out);
        sk_error_append(error, "; undo the change or choose another --out");
    }
    return status;
}

static sk_status compare_with_stored(const sk_folder *folder, const sk_run_options *options,
                                     int32_t *ticks, sk_error *error)
{
    sk_journal journal = {options->listener};
    sk_config stored = {0};
    sk_config wanted = {0};
    sk_config_source source = {folder->config, .default_islands = 1};
    sk_status status = sk_config_load(&stored, &source, error);
    if (status == SK_OK && (load_wanted(&wanted, &stored, options, &journal, error) != SK_OK ||
                            check_same(&stored, &wanted, options, error) != SK_OK)) {
        sk_error_append(error, "; or go on with the run as it is: skerry resume %s",
                        sk_shell_path(options->out).text);
        status = error->status;
    }
    if (status == SK_OK && !cJSON_Compare(sk_json_get(stored.resolved, "checkpoint"),
                                          sk_json_get(wanted.resolved, "checkpoint"), true)) {
        sk_journal_say(&journal, SK_WARNING,
                       "the `checkpoint` settings have changed, but the run keeps those in %s",
                       folder->config);
    }
    *ticks = wanted.plan.ticks;
    sk_config_free(&wanted);
    sk_config_free(&stored);
    sk_journal_close(&journal);
    return status;
}

/* Whatever else is wrong with the folder, a start will say. */
static sk_status look(const sk_run_options *options, finding *found, sk_error *error)
{
    sk_folder folder;
    sk_folder_init(&folder, options->out);
    found->holds_run = sk_folder_read_end(&folder, &found->ticks, &(sk_error){0}) == SK_OK;
    sk_status status =
        found->holds_run ? compare_with_stored(&folder, options, &found->ticks, error) : SK_OK;
    sk_folder_free(&folder);
    return status;
}

sk_status sk_run_or_resume_on(const sk_team *team, const sk_run_options *options, sk_error *error)
{
    if (!options->out || !*options->out) {
        return sk_fail(error, SK_BAD_INPUT, "--resume needs --out DIR, to find the run in");
    }
    if (options->force) {
        return sk_fail(error, SK_BAD_INPUT, "give --resume or --force, not both");
    }
    double start = sk_clock();
    finding found = {0};
    sk_status status = sk_team_leads(team) ? look(options, &found, error) : SK_OK;
    if (sk_team_agree(team, status, error) != SK_OK) {
        return error->status;
    }
    sk_team_share(team, &found, sizeof found);
    if (!found.holds_run) {
        return sk_run_on(team, options, NULL, error);
    }
    double left = fmax(1e-9, options->max_wall - (sk_clock() - start));
    sk_resume_options resume = {.folder = options->out,
                                .ticks = found.ticks,
                                .max_wall = options->max_wall > 0 ? left : 0,
                                .listener = options->listener};
    return sk_resume_on(team, &resume, error);
}
