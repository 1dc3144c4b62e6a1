/* Starting a run: from founders, or as a branch of another. All that can be refused is refused
 * before anything is created. */
#include <stdlib.h>
#include <string.h>

#include "formats/file.h"
#include "run/machine.h"
#include "run/resource_check.h"
#include "run/run.h"
#include "run/source.h"
#include "run/stop.h"

static sk_config_source source_of(const sk_running *run, const sk_run_options *options)
{
    return (sk_config_source){options->config, options->settings, options->setting_count,
                              run->team->size, .settings_file = run->settings_file};
}

/* How many checkpoints a run lasts for is not known, if they go by the clock. */
static sk_status check_disk(sk_running *run, const sk_run_options *options,
                            const sk_checkpoint_summary *from, sk_error *error)
{
    const sk_checkpointing *checkpoint = &run->config.checkpoint;
    const char *folder = options->out ? options->out : "runs";
    double freed = options->out && options->force ? sk_disk_used(folder) : 0;
    sk_disk_need need = sk_disk_need_of(&run->config, from);
    if (sk_check_disk(&need, folder, freed, error) != SK_OK) {
        return error->status;
    }
    need.checkpoints = checkpoint->keep + 1;
    sk_error warning;
    if (checkpoint->every_seconds > 0 && sk_check_disk(&need, folder, freed, &warning) != SK_OK) {
        sk_journal_say(&run->journal, SK_WARNING, "if the run is long, %s; see checkpoint.keep",
                       warning.message);
    }
    return SK_OK;
}

static sk_status check_room(sk_running *run, const sk_run_options *options,
                            const sk_checkpoint *from, sk_error *error)
{
    sk_status status = sk_running_check_memory(run, from, error);
    if (status == SK_OK && sk_team_leads(run->team)) {
        status = check_disk(run, options, from ? &from->summary : NULL, error);
    }
    return sk_team_agree(run->team, status, error);
}

static sk_status configure_fresh(sk_running *run, const sk_run_options *options, sk_error *error)
{
    sk_config_source source = source_of(run, options);
    if (sk_running_configure(run, &source, -1, error) != SK_OK) {
        return error->status;
    }
    if (run->config.parent.digest) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: parent: this is the config of a branch; give --from with the run whose "
                       "digest at tick %d is %s, or remove \"parent\" to start from founders",
                       options->config ? options->config : "command line", run->config.parent.tick,
                       run->config.parent.digest);
    }
    return check_room(run, options, NULL, error);
}

static sk_status refuse_own_parent(const char *checkpoint, const char *out, sk_error *error)
{
    char *from = realpath(checkpoint, NULL);
    char *root = out ? realpath(out, NULL) : NULL;
    char *inside = sk_format("%s/checkpoints/", root ? root : "");
    bool same = from && root && strncmp(from, inside, strlen(inside)) == 0;
    free(from);
    free(root);
    free(inside);
    return same ? sk_fail(error, SK_BAD_INPUT, "%s is the run to branch from; choose another --out",
                          out)
                : SK_OK;
}

static sk_status load_branch(sk_running *run, const sk_run_options *options, sk_source *parent,
                             sk_error *error)
{
    const sk_checkpoint_summary *summary = &parent->checkpoint.summary;
    if (!options->config) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--from needs a CONFIG for the branch; the parent's own is the config.json "
                       "in its run folder");
    }
    if (sk_source_share(parent, options->from, run->team, &run->journal, error) != SK_OK ||
        sk_team_agree(run->team, refuse_own_parent(parent->path, options->out, error), error) !=
            SK_OK) {
        return error->status;
    }
    sk_config_source source = source_of(run, options);
    source.parent = &parent->config;
    source.origin = (sk_parent){(int32_t)summary->tick, summary->digest};
    if (sk_running_configure(run, &source, -1, error) != SK_OK ||
        check_room(run, options, &parent->checkpoint, error) != SK_OK ||
        sk_checkpoint_load(&parent->checkpoint, &run->share, &run->config.plan, run->team, error) !=
            SK_OK) {
        return error->status;
    }
    run->tick = summary->tick;
    sk_sim_branch(&run->share.sim);
    return SK_OK;
}

static sk_status choose_folder(sk_running *run, const sk_run_options *options, sk_error *error)
{
    bool leads = sk_team_leads(run->team);
    char *made = NULL;
    sk_status status =
        leads && !options->out ? sk_folder_make_new(options->config, &made, error) : SK_OK;
    sk_buffer root = {0};
    sk_buffer_print(&root, "%s", made ? made : "");
    sk_team_share_buffer(run->team, &root);
    sk_folder_init(&run->folder, options->out ? options->out : root.data);
    sk_buffer_free(&root);
    free(made);
    if (leads && status == SK_OK) {
        status = sk_folder_check_free(&run->folder, &run->config, options->force, error);
    }
    if (leads && status == SK_OK) {
        status = sk_directory_make(run->folder.root, error);
    }
    return sk_team_agree(run->team, status, error);
}

/* The check is made again under the lock, since another starter may have come and gone. */
static sk_status clear_folder(sk_running *run, bool force, sk_error *error)
{
    const sk_folder *folder = &run->folder;
    if (sk_folder_check_free(folder, &run->config, force, error) != SK_OK ||
        sk_running_take_over(run, error) != SK_OK || sk_folder_clear(folder, error) != SK_OK ||
        sk_directory_make(folder->checkpoints, error) != SK_OK) {
        return error->status;
    }
    return SK_OK;
}

static sk_status fill_folder(sk_running *run, sk_error *error)
{
    sk_running_guard(run);
    if (sk_folder_write_config(&run->folder, &run->config, error) != SK_OK) {
        return error->status;
    }
    sk_journal_open(&run->journal, run->folder.log);
    sk_stats_create(run->folder.stats, &run->config, (sk_stats_origin){0}, NULL);
    return SK_OK;
}

/* A branch's first checkpoint holds its counts from before its first sample, and is in place
 * before its config is, so that a branch that can be resumed at all can be resumed from it. */
static sk_status start(sk_running *run, const sk_run_options *options, sk_error *error)
{
    bool leads = sk_team_leads(run->team);
    sk_source parent = {0};
    sk_status status = options->from ? load_branch(run, options, &parent, error)
                                     : configure_fresh(run, options, error);
    sk_source_close(&parent);
    sk_quit_forbid(); /* until the folder holds a run that resumes */
    if (status != SK_OK || choose_folder(run, options, error) != SK_OK ||
        sk_running_lock(run, error) != SK_OK ||
        sk_team_agree(run->team, leads ? clear_folder(run, options->force, error) : SK_OK, error) !=
            SK_OK) {
        return error->status;
    }
    if (options->from) {
        sk_running_save(run);
    }
    if (sk_team_agree(run->team, leads ? fill_folder(run, error) : SK_OK, error) != SK_OK) {
        return error->status;
    }
    sk_quit_allow(run->folder.root);
    if (options->from) {
        sk_sim_open_branch(&run->share.sim);
    } else {
        sk_running_found(run);
    }
    return SK_OK;
}

sk_status sk_run_on(const sk_team *team, const sk_run_options *options, const char *settings_file,
                    sk_error *error)
{
    if (options->out && !*options->out) {
        return sk_fail(error, SK_BAD_INPUT, "--out: expected a folder, not empty text");
    }
    sk_running run;
    sk_running_init(&run, team, &options->listener, options->max_wall);
    run.settings_file = settings_file;
    sk_status status = start(&run, options, error);
    if (status == SK_OK) {
        status = sk_running_advance(&run, 0, NULL, error);
    }
    sk_running_free(&run);
    return status;
}
