#include "run/source.h"

#include <stdlib.h>

#include "formats/file.h"
#include "store/folder.h"

sk_status sk_source_open_file(sk_source *source, const char *path, sk_error *error)
{
    *source = (sk_source){.path = sk_copy_text(path)};
    if (sk_checkpoint_open(&source->checkpoint, path, error) != SK_OK) {
        return error->status;
    }
    if (sk_config_unpack(&source->config, &source->checkpoint.config, -1, error) != SK_OK) {
        return sk_error_prefix(error, "%s: ", path);
    }
    return SK_OK;
}

static sk_status open_verified(sk_source *source, const char *path, bool glances, sk_error *error)
{
    sk_status status = sk_source_open_file(source, path, error);
    status = glances && source->config.lacks_plugin ? SK_OK : status;
    for (uint32_t i = 0; status == SK_OK && i < source->checkpoint.island_count; i++) {
        status = sk_checkpoint_verify(&source->checkpoint, i, error);
    }
    return status;
}

/* Sets *vanished if a live run rotated a checkpoint away before it could be opened. */
static sk_status open_newest(sk_source *source, const sk_folder *folder, sk_journal *journal,
                             bool glances, bool *vanished, sk_error *error)
{
    size_t count = 0;
    int64_t *ticks = sk_folder_list_checkpoints(folder, &count);
    int32_t end = 0;
    sk_status status = count == 0 ? sk_folder_read_end(folder, &end, error) : SK_FAILED;
    for (size_t i = 0; i < count && status == SK_FAILED && !*vanished; i++) {
        char *path = sk_folder_checkpoint(folder, ticks[i]);
        sk_source_close(source);
        status = open_verified(source, path, glances, error);
        *vanished = status == SK_FAILED && !sk_file_exists(path);
        if (status == SK_FAILED && !*vanished && i + 1 < count) {
            sk_journal_say(journal, SK_WARNING, "%s; using the checkpoint before it",
                           error->message);
        }
        free(path);
    }
    free(ticks);
    return status;
}

static sk_status open_run(sk_source *source, const char *run, sk_journal *journal, bool glances,
                          sk_error *error)
{
    enum { ATTEMPTS = 10 };
    *source = (sk_source){0};
    if (!sk_file_exists(run)) {
        return sk_file_fail(error, SK_BAD_INPUT, "read", run);
    }
    if (!sk_directory_exists(run)) {
        return open_verified(source, run, glances, error);
    }
    sk_folder folder;
    sk_folder_init(&folder, run);
    sk_status status = SK_FAILED;
    bool vanished = true;
    for (int attempt = 0; vanished && attempt < ATTEMPTS; attempt++) {
        vanished = false;
        status = open_newest(source, &folder, journal, glances, &vanished, error);
    }
    sk_folder_free(&folder);
    return status;
}

sk_status sk_source_open(sk_source *source, const char *run, sk_journal *journal, sk_error *error)
{
    return open_run(source, run, journal, false, error);
}

sk_status sk_source_glance(sk_source *source, const char *run, sk_journal *journal, sk_error *error)
{
    return open_run(source, run, journal, true, error);
}

sk_status sk_source_require(sk_source *source, const char *run, sk_journal *journal,
                            sk_error *error)
{
    sk_status status = sk_source_open(source, run, journal, error);
    if (status == SK_OK && !source->path) {
        return sk_fail(error, SK_BAD_INPUT, "%s has no checkpoint yet", run);
    }
    return status;
}

sk_status sk_source_look(sk_source *source, const char *run, sk_journal *journal, sk_error *error)
{
    sk_status status = sk_source_require(source, run, journal, error);
    if (status == SK_OK || !source->config.lacks_plugin) {
        return status;
    }
    sk_error other; /* the first error is the one that names the plugin */
    sk_source_close(source);
    if (sk_source_glance(source, run, journal, &other) != SK_OK) {
        *error = other;
        return other.status;
    }
    sk_config_free(&source->config);
    return sk_config_unpack_to_look(&source->config, &source->checkpoint.config, &other) == SK_OK
               ? SK_OK
               : status;
}

sk_status sk_source_share(sk_source *source, const char *run, const sk_team *team,
                          sk_journal *journal, sk_error *error)
{
    *source = (sk_source){0};
    bool leads = sk_team_leads(team);
    sk_status status = leads ? sk_source_require(source, run, journal, error) : SK_OK;
    if (sk_team_agree(team, status, error) != SK_OK) {
        return error->status;
    }
    sk_buffer path = {0};
    sk_buffer_print(&path, "%s", leads ? source->path : "");
    sk_team_share_buffer(team, &path);
    status = leads ? SK_OK : sk_source_open_file(source, path.data, error);
    sk_buffer_free(&path);
    return sk_team_agree(team, status, error);
}

void sk_source_close(sk_source *source)
{
    sk_checkpoint_close(&source->checkpoint);
    sk_config_free(&source->config);
    free(source->path);
    source->path = NULL;
}

sk_status sk_source_read(sk_source *source, uint32_t island, sk_deme *deme, sk_error *error)
{
    sk_deme_init(deme, &source->config.plan, island);
    return sk_checkpoint_read(&source->checkpoint, deme, error);
}

sk_status sk_source_find_species(const sk_source *source, const char *name, int32_t *index,
                                 sk_error *error)
{
    const sk_model *model = &source->config.plan.model;
    cJSON *node = sk_json_text(name);
    sk_status status =
        sk_field_pick(node, model->species_names, model->species_count, index, "--species", error);
    cJSON_Delete(node);
    return status;
}
