#include "run/records.h"

#include <stdlib.h>

#include "formats/file.h"
#include "sim/snapshot.h"
#include "store/columns.h"
#include "store/lineage.h"

void sk_records_init(sk_records *records, sk_running *run)
{
    bool has_founders = !*run->saved.digest;
    *records = (sk_records){run, has_founders ? 0 : run->tick + 1};
    if (run->config.output.lineage) {
        sk_sim_log_descent(&run->share.sim);
    }
    char *path = sk_folder_snapshot(&run->folder, run->tick);
    bool taken = sk_team_leads(run->team) && sk_file_exists(path);
    free(path);
    sk_team_share(run->team, &taken, sizeof taken);
    if (!taken) {
        sk_records_snapshot(records);
    }
}

void sk_records_snapshot(sk_records *records)
{
    sk_running *run = records->run;
    int32_t period = run->config.output.snapshots;
    if (period > 0 && run->tick % period == 0) {
        char *path = sk_folder_snapshot(&run->folder, run->tick);
        char *partial = sk_running_begin_file(run, path);
        const sk_plan *plan = &run->config.plan;
        sk_arena arena = {0};
        sk_column_file contents = {SK_SNAPSHOT_FORMAT,
                                   sk_snapshot_attributes(plan, run->tick, SK_OF_SNAPSHOT),
                                   sk_snapshot_columns(&plan->model, SK_OF_SNAPSHOT, &arena)};
        sk_columns_write(partial, contents, &run->share, NULL);
        sk_arena_free(&arena);
        sk_running_end_file(run, partial, path);
        free(path);
        sk_timing_book(&run->timing, SK_PHASE_RECORDS);
    }
}

void sk_records_commit(sk_records *records, bool checkpoint)
{
    sk_running *run = records->run;
    if (!run->config.output.lineage || records->unlogged > run->tick) {
        return;
    }
    bool due = checkpoint || sk_lineage_held(&run->share) >= SK_LINEAGE_BYTES_HELD;
    SK_TEAM_REDUCE(run->team, &due, 1, SK_MAXIMUM);
    if (due) {
        char *path = sk_folder_segment(&run->folder, records->unlogged, run->tick);
        char *partial = sk_running_begin_file(run, path);
        sk_lineage_write(partial, &run->share, records->unlogged, run->tick, NULL);
        for (uint32_t d = 0; d < run->share.sim.count; d++) {
            /* A log that filled up will soon need its room again. */
            sk_birth_log *log = &run->share.sim.demes[d].island.log;
            (checkpoint ? sk_birth_log_free : sk_birth_log_clear)(log);
        }
        sk_running_end_file(run, partial, path);
        free(path);
        records->unlogged = run->tick + 1;
        sk_timing_book(&run->timing, SK_PHASE_RECORDS);
    }
}
