/* An assay: who runs each trial. A rank holds a source, a host and an island for each species that
 * is added, and the gardens that its threads are working on. */
#include <stdlib.h>

#include "formats/file.h"
#include "study/assay_batch.h"
#include "study/study.h"
#include "study/sweep_folder.h"

enum { USUAL_REPEATS = 3, USUAL_SUBJECTS = 3 };

/* Made at once: with more, threads wait less for the longest, but take more memory. */
enum { TRIALS_A_THREAD = 2 };

typedef struct {
    sk_assay_options options;
    sk_team team;
    sk_journal journal;
    sk_assay_table table; /* on rank 0, between batches */
} assay;

typedef struct {
    uint32_t species, island, repeat;
    sk_venue venue;
} place;

static place place_of(const sk_assay_batch *part, size_t trial)
{
    size_t repeats = (size_t)part->options->repeats;
    size_t pairing = trial / repeats;
    size_t source = pairing / part->venue_count;
    uint32_t islands = sk_assay_batch_model(part)->island_count;
    return (place){part->species[source / islands], (uint32_t)(source % islands),
                   (uint32_t)(trial % repeats), part->venues[pairing % part->venue_count]};
}

static void add_row(assay *self, sk_assay_batch *part, size_t trial, const sk_outcome *outcome)
{
    place at = place_of(part, trial);
    sk_assay_origin origin = sk_assay_batch_origin(part, at.species, at.island);
    const char *habitat = sk_habitat_name(sk_assay_batch_model(part), at.venue.habitat);
    sk_assay_table_add_trial(&self->table, &origin, habitat, at.repeat, outcome);
}

/* Runs `count` trials from `first`. Only this thread reads the checkpoint. */
static sk_status run_wave(assay *self, sk_assay_batch *part, size_t first, size_t count,
                          sk_error *error)
{
    sk_garden **gardens = sk_alloc(count, sizeof(sk_garden *));
    sk_outcome *outcomes = sk_alloc(count, sizeof *outcomes);
    size_t made = 0;
    sk_status status = SK_OK;
    while (made < count && status == SK_OK) {
        place at = place_of(part, first + made);
        sk_trial trial;
        status = sk_assay_batch_trial(part, at.species, at.island, at.venue, &trial, error);
        trial.repeat = at.repeat;
        status = status == SK_OK ? sk_garden_make(&trial, &gardens[made++], error) : status;
    }
    if (status == SK_OK) {
        status = sk_gardens_live(gardens, count, self->team.threads, outcomes, error);
    }
    for (size_t i = 0; i < made; i++) {
        add_row(self, part, first + i, &outcomes[i]);
        sk_garden_free(gardens[i]);
    }
    free(outcomes);
    free(gardens);
    return status;
}

static sk_status run_trials(assay *self, sk_assay_batch *part, size_t first, size_t end,
                            uint64_t *done, sk_error *error)
{
    size_t wave = self->team.threads > 1 ? TRIALS_A_THREAD * (size_t)self->team.threads : 1;
    sk_status status = SK_OK;
    for (size_t t = first; t < end && status == SK_OK; t += wave) {
        status = run_wave(self, part, t, end - t < wave ? end - t : wave, error);
    }
    *done = end - first;
    return status;
}

static sk_status try_subject(assay *self, const sk_trial *trial, const sk_assay_origin *origin,
                             uint32_t slot, uint64_t *done, sk_error *error)
{
    sk_knockouts found;
    sk_status status = sk_knockouts_try(trial, slot, self->team.threads, &found, error);
    for (size_t i = 0; i < found.count && status == SK_OK; i++) {
        sk_assay_table_add_knockout(&self->table, origin, trial->source->living.lives[slot].id,
                                    &found.list[i]);
        *done += found.list[i].trials;
    }
    sk_knockouts_free(&found);
    return status;
}

/* Of one species on one island: the subjects from `first` up to `end`, as far as there are any. */
static sk_status try_source(assay *self, sk_assay_batch *part, size_t source, size_t first,
                            size_t end, uint64_t *done, sk_error *error)
{
    uint32_t islands = sk_assay_batch_model(part)->island_count;
    uint32_t species = part->species[source / islands], island = (uint32_t)(source % islands);
    sk_venue own = {(int32_t)part->homes[island].habitat, island};
    sk_trial trial;
    if (sk_assay_batch_trial(part, species, island, own, &trial, error) != SK_OK) {
        return error->status;
    }
    sk_assay_origin origin = sk_assay_batch_origin(part, species, island);
    uint32_t count = 0;
    uint32_t *slots = sk_knockouts_draw_subjects(&self->options, trial.source, &count);
    sk_status status = SK_OK;
    for (size_t i = first;
         i < end && i < count && i < (size_t)self->options.subjects && status == SK_OK; i++) {
        status = try_subject(self, &trial, &origin, slots[i], done, error);
    }
    free(slots);
    return status;
}

static sk_status run_knockouts(assay *self, sk_assay_batch *part, size_t first, size_t end,
                               uint64_t *done, sk_error *error)
{
    size_t each = (size_t)self->options.subjects;
    sk_status status = SK_OK;
    for (size_t at = first; at < end && status == SK_OK; at += each - at % each) {
        status = try_source(self, part, at / each, at % each, end - at / each * each, done, error);
    }
    return status;
}

static sk_status try_batch(assay *self, sk_assay_batch *part, sk_error *error)
{
    const sk_team *team = &self->team;
    if (sk_source_share(&part->source, part->run, team, &self->journal, error) != SK_OK ||
        sk_assay_batch_plan(part, team, error) != SK_OK) {
        return error->status;
    }
    sk_assay_batch_warn(part, team, &self->journal);
    sk_assay_table_begin_run(&self->table, sk_assay_batch_model(part));
    size_t first = part->count * (size_t)team->rank / (size_t)team->size;
    size_t end = part->count * (size_t)(team->rank + 1) / (size_t)team->size;
    uint64_t trials = 0;
    sk_status status = (self->options.knockouts ? run_knockouts : run_trials)(self, part, first,
                                                                              end, &trials, error);
    if (sk_team_agree(team, status, error) != SK_OK) {
        return sk_error_prefix(error, "%s: ", part->run);
    }
    sk_assay_table_gather(&self->table, team);
    SK_TEAM_REDUCE(team, &trials, 1, SK_SUM);
    sk_journal_say(&self->journal, SK_NOTE, "%s: %llu trials at tick %lld", part->run,
                   (unsigned long long)trials, (long long)part->source.checkpoint.summary.tick);
    return SK_OK;
}

static sk_status refuse_sweep(const char *run, sk_error *error)
{
    char *path = sk_file_join(run, SK_SWEEP_FILE);
    char *config = sk_file_join(run, "config.json");
    bool is_sweep = sk_file_exists(path) && !sk_file_exists(config);
    free(path);
    free(config);
    return is_sweep ? sk_fail(error, SK_BAD_INPUT, "%s is a sweep; its runs are %s/*/replicate-*",
                              run, run)
                    : SK_OK;
}

/* So that a slip in the last name does not cost the work on all the others. */
static sk_status check_runs(const assay *self, sk_error *error)
{
    sk_journal silent = {0};
    const sk_team alone = SK_TEAM_OF_ONE;
    sk_status status = SK_OK;
    for (size_t i = (size_t)self->team.rank; i < self->options.run_count && status == SK_OK;
         i += (size_t)self->team.size) {
        sk_assay_batch part = {&self->options, self->options.runs[i]};
        status = refuse_sweep(part.run, error);
        status =
            status == SK_OK ? sk_source_require(&part.source, part.run, &silent, error) : status;
        if (status == SK_OK && i > 0) { /* the first is planned next, by all ranks */
            status = sk_assay_batch_plan(&part, &alone, error);
        }
        sk_assay_batch_free(&part);
    }
    sk_journal_close(&silent);
    return status;
}

static sk_status check_knockouts(const sk_assay_options *options, sk_error *error)
{
    if (!options->knockouts && options->subjects > 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--subjects is for --knockouts; the size of a trial is --sample");
    }
    if (options->knockouts && options->repeats < 2) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--knockouts needs at least 2 --repeats, to tell an effect from noise");
    }
    if (options->knockouts && options->learned == SK_LEARNED_KEEP) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--knockouts grows each mind again from its genome, so it cannot take "
                       "--learned keep");
    }
    return SK_OK;
}

static sk_status check(const assay *self, sk_error *error)
{
    const sk_assay_options *options = &self->options;
    if (options->sample < 0 || options->duration < 0 || options->repeats < 0 ||
        options->subjects < 0 || (unsigned)options->learned > SK_LEARNED_OFF) {
        return sk_fail(error, SK_BAD_INPUT, "an option of the assay is out of range");
    }
    if (check_knockouts(options, error) != SK_OK) {
        return error->status;
    }
    if (options->out && sk_team_leads(&self->team) &&
        sk_assay_table_check_path(options->out, error) != SK_OK) {
        return error->status;
    }
    return check_runs(self, error);
}

sk_status sk_assay_on(const sk_team *team, const sk_assay_options *options, FILE *out,
                      sk_error *error)
{
    assay self = {*options, *team};
    bool leads = sk_team_leads(&self.team);
    self.journal.listener = leads ? options->listener : (sk_listener){0};
    self.options.duration = options->duration ? options->duration : SK_USUAL_DURATION;
    int32_t repeats = options->knockouts ? SK_KNOCKOUT_REPEATS : USUAL_REPEATS;
    self.options.repeats = options->repeats ? options->repeats : repeats;
    if (options->knockouts && options->subjects == 0) {
        self.options.subjects = USUAL_SUBJECTS;
    }
    self.table.options = &self.options;
    sk_status status = sk_team_agree(&self.team, check(&self, error), error);
    for (size_t i = 0; i < options->run_count && status == SK_OK; i++) {
        sk_assay_batch part = {&self.options, options->runs[i]};
        status = try_batch(&self, &part, error);
        sk_assay_batch_free(&part);
    }
    if (status == SK_OK) {
        status = leads ? sk_assay_table_write(&self.table, out, error) : SK_OK;
        status = sk_team_agree(&self.team, status, error);
    }
    sk_assay_table_free(&self.table);
    sk_journal_close(&self.journal);
    return status;
}
