/* A dry run: the resolved config, and what the run would need. Also the schema. */
#include <math.h>

#include "config/mismatches.h"
#include "config/schema.h"
#include "config/traps.h"
#include "formats/file.h"
#include "formats/text.h"
#include "parallel/workload.h"
#include "run/footprint.h"
#include "run/journal.h"
#include "run/plugins.h"
#include "store/lineage.h"

static void say_memory(const sk_config *config, sk_journal *journal)
{
    sk_footprint bytes = sk_footprint_of(&config->plan, NULL);
    sk_journal_say(journal, SK_NOTE,
                   "memory: %s over all ranks at the start; %s if the land fills, of which the "
                   "largest island takes %s",
                   sk_text_of_bytes(bytes.memory.total).text,
                   sk_text_of_bytes(bytes.full.total).text,
                   sk_text_of_bytes(bytes.full.largest).text);
}

static void say_disk(const sk_config *config, sk_journal *journal)
{
    sk_disk_need need = sk_disk_need_of(config, NULL);
    sk_journal_say(journal, SK_NOTE,
                   "disk: %s of statistics; %s for a checkpoint at the start, and %d can be there "
                   "at once%s",
                   sk_text_of_bytes(need.statistics).text, sk_text_of_bytes(need.checkpoint).text,
                   config->checkpoint.keep + 1,
                   config->checkpoint.archive > 0 ? ", besides the archived" : "");
    if (need.snapshot_count > 0) {
        sk_journal_say(journal, SK_NOTE,
                       "disk: %s in %lld snapshots, if the population stays level",
                       sk_text_of_bytes(need.snapshots).text, (long long)need.snapshot_count);
    }
    const sk_model *model = &config->plan.model;
    for (uint32_t s = 0; config->output.trees && s < model->species_count; s++) {
        sk_journal_say(journal, SK_NOTE, "disk: about %.0f bytes of lineage for each birth of %s",
                       SK_LINEAGE_ROW_BYTES + sk_breakpoint_bytes(&model->species[s]),
                       model->species_names[s]);
    }
    if (config->output.lineage && !config->output.trees) {
        sk_journal_say(journal, SK_NOTE, "disk: %d bytes of lineage for each birth",
                       SK_LINEAGE_ROW_BYTES);
    }
}

static void say_cores(const sk_config *config, sk_journal *journal)
{
    sk_workload work = sk_workload_of(&config->plan, NULL, NULL);
    sk_layout layout = sk_workload_layout(&work);
    int decimals = (int)ceil(fmin(4, log10(1 / layout.largest))); /* about three digits */
    sk_journal_say(
        journal, SK_NOTE,
        "cores: it can use about %d, as the largest of %u island%s is %.*f%% of the work "
        "at the start; under Slurm, ask for --ntasks=%d --cpus-per-task=%d",
        layout.cores, work.count, work.count == 1 ? "" : "s", decimals, 100 * layout.largest,
        layout.ranks, layout.threads);
    if (work.lacks_tiles) {
        sk_journal_say(journal, SK_NOTE, "cores: " SK_TILES_ADVICE);
    }
    sk_workload_free(&work);
}

static sk_status print_and_free(sk_buffer *text, const char *what, FILE *out, sk_error *error)
{
    bool printed = fputs(text->data, out) >= 0 && fflush(out) == 0;
    sk_status status = printed ? SK_OK : sk_file_fail(error, SK_FAILED, "write", what);
    sk_buffer_free(text);
    return status;
}

sk_status sk_schema(FILE *out, sk_error *error)
{
    sk_buffer text = {0};
    sk_config_schema(&text);
    return print_and_free(&text, "the schema", out, error);
}

sk_status sk_check(const sk_run_options *options, FILE *out, sk_error *error)
{
    sk_config_source source = {options->config, options->settings, options->setting_count,
                               .default_islands = 1, .in_place = true};
    if (sk_plugins_load(options->plugins, options->plugin_count, error) != SK_OK) {
        return error->status;
    }
    sk_config config;
    sk_status status = sk_config_load(&config, &source, error);
    if (status == SK_OK) {
        sk_buffer text = {0};
        sk_config_print(&config, &text);
        status = print_and_free(&text, "the resolved config", out, error);
        sk_config_warn_of_mismatches(&config);
        sk_config_note_traps(&config);
        sk_journal journal = {options->listener};
        sk_journal_hold(&journal, &config.notes);
        sk_journal_release(&journal);
        say_memory(&config, &journal);
        say_disk(&config, &journal);
        say_cores(&config, &journal);
        sk_journal_close(&journal);
    }
    sk_config_free(&config);
    return status;
}
