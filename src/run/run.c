#include "run/run.h"

#include <stdlib.h>

#include "base/clock.h"
#include "run/resource_check.h"

void sk_running_init(sk_running *run, const sk_team *team, const sk_listener *listener,
                     double max_wall)
{
    *run = (sk_running){.team = team};
    sk_timing_start(&run->timing);
    if (sk_team_leads(team)) {
        run->journal.listener = *listener;
        run->deadline = max_wall > 0 ? sk_clock() + max_wall : 0;
    }
}

void sk_running_free(sk_running *run)
{
    sk_stats_close(&run->stats);
    sk_share_free(&run->share);
    sk_journal_close(&run->journal);
    sk_lock_release(&run->lock);
    sk_folder_free(&run->folder);
    sk_buffer_free(&run->packed_config);
    sk_config_free(&run->config);
    /* So that whoever called can start on the folder again at once. */
    sk_team_wait(run->team);
}

sk_status sk_running_adopt(sk_running *run, const sk_buffer *packed, int32_t ticks, sk_error *error)
{
    sk_config_free(&run->config);
    sk_status status = sk_config_unpack(&run->config, packed, ticks, error);
    if (status == SK_OK) {
        run->packed_config.size = 0;
        sk_config_pack(&run->config, &run->packed_config);
    }
    return sk_team_agree(run->team, status, error);
}

sk_status sk_running_configure(sk_running *run, const sk_config_source *source, int32_t ticks,
                               sk_error *error)
{
    sk_status status = SK_OK;
    sk_buffer packed = {0};
    if (sk_team_leads(run->team)) {
        status = sk_config_load(&run->config, source, error);
        if (status == SK_OK) {
            sk_config_pack(&run->config, &packed);
            sk_journal_hold(&run->journal, &run->config.notes);
        }
    }
    status = sk_team_agree(run->team, status, error);
    if (status == SK_OK) {
        sk_team_share_buffer(run->team, &packed);
        status = sk_running_adopt(run, &packed, ticks, error);
    }
    sk_buffer_free(&packed);
    return status;
}

sk_status sk_running_check_memory(const sk_running *run, const sk_checkpoint *from, sk_error *error)
{
    sk_footprint footprint = sk_footprint_of(&run->config.plan, from);
    return sk_check_memory(&footprint, 1, run->team, error);
}

void sk_running_found(sk_running *run)
{
    sk_share_init(&run->share, &run->config.plan, run->team, NULL, NULL);
    if (run->config.output.lineage) {
        sk_sim_log_descent(&run->share.sim);
    }
    sk_sim_found(&run->share.sim);
    run->tick = 0;
}

void sk_running_save(sk_running *run)
{
    double start = sk_clock();
    char *path = sk_folder_checkpoint(&run->folder, run->tick);
    sk_buffer sums = {0};
    sk_stats_gather_sums(&run->stats, &sums);
    char *partial = sk_running_begin_file(run, path);
    run->saved =
        sk_checkpoint_write(partial, &run->share, &run->packed_config, &sums, run->tick, NULL);
    sk_running_end_file(run, partial, path);
    sk_buffer_free(&sums);
    free(path);
    sk_running_guard(run);
    sk_error error;
    if (sk_team_leads(run->team) && sk_folder_rotate(&run->folder, &run->config, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    run->timing.last_checkpoint = sk_clock() - start;
}
