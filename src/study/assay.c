/* An assay: which trials there are, and who runs each. A rank holds two islands at a time, a
 * source and a host, and the gardens that its threads are working on. */
#include <stdlib.h>

#include "base/hash.h"
#include "formats/file.h"
#include "run/stop.h"
#include "study/assay_table.h"
#include "study/study.h"
#include "study/sweep_check.h"
#include "study/sweep_folder.h"
#include "study/trial.h"
#include "world/energy.h"
#include "world/terrain.h"

enum { USUAL_DURATION = 200, USUAL_REPEATS = 3, MOST_TRIALS = 100000000 };

/* Made at once: with more, threads wait less for the longest, but take more memory. */
enum { TRIALS_A_THREAD = 2 };

typedef struct {
    sk_assay_options options;
    sk_team team;
    sk_journal journal;
    sk_buffer table; /* on rank 0 */
} assay;

/* An island at the checkpoint. All are int64_t, so they can be handled as one array. */
typedef struct {
    int64_t habitat, settings, land;
    int64_t absent; /* a bit for each placed species that has died out there */
} home;

/* One run's part. */
typedef struct {
    const char *run;
    sk_source source;
    uint32_t species[SK_MOST_SPECIES], species_count;
    home *homes; /* each island's */
    struct garden {
        int32_t habitat;
        uint32_t host;
        bool own_terrain; /* see sk_trial */
    } * gardens;
    size_t garden_count, trial_count;
    sk_outcome *outcomes;
    sk_deme origin, host; /* the latest trial's */
} batch;

typedef struct {
    uint32_t species, island, repeat;
    struct garden garden;
} place;

static const sk_model *model_of(const batch *part)
{
    return &part->source.config.plan.model;
}

static sk_status choose_species(batch *part, const char *name, sk_error *error)
{
    const sk_model *model = model_of(part);
    int32_t chosen = -1;
    if (name && sk_source_find_species(&part->source, name, &chosen, error) != SK_OK) {
        return sk_error_prefix(error, "%s: ", part->run);
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        if ((!name || s == (uint32_t)chosen) && sk_species_can(&model->species[s], SK_CAN_STAND)) {
            part->species[part->species_count++] = s;
        }
    }
    if (part->species_count == 0) {
        const sk_species *species = &model->species[name ? chosen : 0];
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: %s cannot be assayed, since the %s kind does not live on the land",
                       part->run, species->name, species->kind->name);
    }
    return SK_OK;
}

/* A hash of the values, on this island, of all the settings that events change on the land. */
static uint64_t hash_settings(const sk_deme *deme)
{
    const sk_timetable *timetable = &deme->plan->timetable;
    uint64_t hash = 0;
    for (size_t i = 0; i < timetable->parameter_count; i++) {
        const sk_parameter *parameter = &timetable->parameters[i];
        const void *holder = &deme->island.world;
        if (parameter->scope == SK_IN_SPECIES || parameter->scope == SK_IN_KIND) {
            const sk_species *species = deme->island.populations[parameter->owner].species;
            holder = parameter->scope == SK_IN_KIND ? species->settings : (const void *)species;
        }
        if (parameter->scope != SK_IN_MIGRATION) {
            hash = sk_hash((const char *)holder + parameter->offset,
                           sk_field_size(parameter->field), hash);
        }
    }
    return hash;
}

static home home_of(const sk_deme *deme)
{
    home found = {deme->island.habitat, (int64_t)hash_settings(deme), deme->island.grid.land_count};
    for (uint32_t s = 0; s < deme->plan->model.species_count; s++) {
        const sk_population *population = &deme->island.populations[s];
        bool absent =
            population->living.count == 0 && sk_species_can(population->species, SK_CAN_STAND);
        found.absent |= (int64_t)absent << s;
    }
    return found;
}

static sk_status find_homes(batch *part, const sk_team *team, sk_error *error)
{
    uint32_t count = model_of(part)->island_count;
    part->homes = sk_alloc(count, sizeof *part->homes);
    sk_status status = SK_OK;
    for (uint32_t i = (uint32_t)team->rank; i < count && status == SK_OK;
         i += (uint32_t)team->size) {
        sk_deme deme;
        status = sk_source_read(&part->source, i, &deme, error);
        part->homes[i] = status == SK_OK ? home_of(&deme) : (home){0};
        sk_deme_free(&deme);
    }
    SK_TEAM_REDUCE(team, (int64_t *)part->homes, count * (sizeof(home) / sizeof(int64_t)),
                   SK_BITWISE_OR);
    return sk_team_agree(team, status, error);
}

/* The first island that has the habitat and some land, or else the first that has it; or else the
 * number of islands. */
static uint32_t find_host(const batch *part, int32_t habitat)
{
    uint32_t count = model_of(part)->island_count;
    uint32_t drowned = count;
    for (uint32_t i = 0; i < count; i++) {
        if (part->homes[i].habitat == habitat && part->homes[i].land > 0) {
            return i;
        }
        drowned = part->homes[i].habitat == habitat && drowned == count ? i : drowned;
    }
    return drowned;
}

/* A habitat that no island has is hosted by island 0. It has terrain of its own, unless island 0
 * has a map, which no habitat would override. */
static void choose_gardens(batch *part)
{
    const sk_model *model = model_of(part);
    part->gardens = sk_alloc(model->habitat_count + 1, sizeof *part->gardens);
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        uint32_t host = find_host(part, habitat);
        if (host < model->island_count) {
            part->gardens[part->garden_count++] = (struct garden){habitat, host};
        } else if (habitat != SK_NO_HABITAT) {
            part->gardens[part->garden_count++] =
                (struct garden){habitat, 0, !part->source.config.plan.sites[0].map};
        }
    }
}

static int64_t land_of(const batch *part, struct garden garden)
{
    if (!garden.own_terrain) {
        return part->homes[garden.host].land;
    }
    sk_world world = model_of(part)->world;
    sk_habitat_apply(&model_of(part)->habitats[garden.habitat], &world);
    return sk_terrain_land(world.drawn, &world);
}

static sk_status check_size(const assay *self, batch *part, sk_error *error)
{
    const sk_model *model = model_of(part);
    for (size_t g = 0; g < part->garden_count; g++) {
        int64_t land = land_of(part, part->gardens[g]);
        if (self->options.sample > land) {
            return sk_fail(
                error, SK_BAD_INPUT,
                "%s: --sample: %d creatures do not fit on the %lld land cells of the habitat %s",
                part->run, self->options.sample, (long long)land,
                sk_habitat_name(model, part->gardens[g].habitat));
        }
    }
    double trials = (double)part->species_count * model->island_count * (double)part->garden_count *
                    self->options.repeats;
    if (trials > MOST_TRIALS) {
        return sk_fail(error, SK_BAD_INPUT, "%s: this makes %.0f trials, but the most is %d",
                       part->run, trials, MOST_TRIALS);
    }
    part->trial_count = (size_t)trials;
    return SK_OK;
}

/* From an open source to the number of trials. */
static sk_status plan_batch(const assay *self, batch *part, const sk_team *team, sk_error *error)
{
    if (choose_species(part, self->options.species, error) != SK_OK ||
        find_homes(part, team, error) != SK_OK) {
        return error->status;
    }
    choose_gardens(part);
    return check_size(self, part, error);
}

static void warn_of_unlike_islands(assay *self, const batch *part, struct garden garden)
{
    const sk_plan *plan = &part->source.config.plan;
    const sk_site *host = &plan->sites[garden.host];
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        bool changed = part->homes[i].settings != part->homes[garden.host].settings;
        if (part->homes[i].habitat == garden.habitat &&
            (changed || plan->sites[i].map != host->map)) {
            sk_journal_say(&self->journal, SK_WARNING,
                           "%s: %s %s unlike %s, but the habitat %s is tried only as it is on %s; "
                           "to try both, give each a habitat of its own",
                           part->run, changed ? "events have made" : "their maps make",
                           plan->sites[i].name, host->name,
                           sk_habitat_name(&plan->model, garden.habitat), host->name);
            return;
        }
    }
}

static void warn_of_absent_prey(assay *self, const batch *part, struct garden garden,
                                uint32_t hunter)
{
    const sk_plan *plan = &part->source.config.plan;
    const sk_model *model = &plan->model;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (s != hunter && sk_eats_species(&model->species[hunter], s) &&
            ((uint64_t)part->homes[garden.host].absent >> s & 1)) {
            sk_journal_say(&self->journal, SK_WARNING,
                           "%s: %s has no %s, so %s is tried without that prey in the habitat %s",
                           part->run, plan->sites[garden.host].name, model->species_names[s],
                           model->species_names[hunter], sk_habitat_name(model, garden.habitat));
        }
    }
}

/* Of whatever makes the table mean less than it seems to. */
static void warn(assay *self, const batch *part)
{
    sk_error error;
    if (sk_team_leads(&self->team) &&
        sk_sweep_check_finished(&part->source, part->run, &error) != SK_OK) {
        sk_journal_say(&self->journal, SK_WARNING, "%s", error.message);
    }
    for (size_t g = 0; g < part->garden_count; g++) {
        if (land_of(part, part->gardens[g]) == 0) {
            sk_journal_say(&self->journal, SK_WARNING,
                           "%s: the habitat %s is all under water, so nobody is tried in it",
                           part->run, sk_habitat_name(model_of(part), part->gardens[g].habitat));
        }
        warn_of_unlike_islands(self, part, part->gardens[g]);
        for (uint32_t i = 0; i < part->species_count; i++) {
            warn_of_absent_prey(self, part, part->gardens[g], part->species[i]);
        }
    }
}

static place place_of(const assay *self, const batch *part, size_t trial)
{
    size_t pairing = trial / (size_t)self->options.repeats;
    size_t source = pairing / part->garden_count;
    uint32_t islands = model_of(part)->island_count;
    return (place){part->species[source / islands], (uint32_t)(source % islands),
                   (uint32_t)(trial % (size_t)self->options.repeats),
                   part->gardens[pairing % part->garden_count]};
}

static sk_status hold(batch *part, sk_deme *deme, uint32_t island, sk_error *error)
{
    if (deme->plan && deme->island.index == island) {
        return SK_OK;
    }
    sk_deme_free(deme);
    return sk_source_read(&part->source, island, deme, error);
}

/* Runs `count` trials from `first`. Only this thread reads the checkpoint. */
static sk_status run_wave(const assay *self, batch *part, size_t first, size_t count,
                          sk_error *error)
{
    sk_garden **gardens = sk_alloc(count, sizeof(sk_garden *));
    size_t made = 0;
    sk_status status = SK_OK;
    while (made < count && status == SK_OK) {
        place at = place_of(self, part, first + made);
        status = hold(part, &part->origin, at.island, error);
        status = status == SK_OK ? hold(part, &part->host, at.garden.host, error) : status;
        if (status == SK_OK && part->host.island.habitat != at.garden.habitat) {
            sk_deme_set_habitat(&part->host, at.garden.habitat);
        }
        if (status == SK_OK) {
            sk_trial trial = {&self->options, &part->origin.island.populations[at.species],
                              &part->host, at.repeat, at.garden.own_terrain};
            status = sk_garden_make(&trial, &gardens[made++], error);
        }
    }
    if (status == SK_OK) {
        status = sk_gardens_live(gardens, count, self->team.threads, part->outcomes + first, error);
    }
    while (made > 0) {
        sk_garden_free(gardens[--made]);
    }
    free(gardens);
    return status;
}

static sk_status run_trials(const assay *self, batch *part, sk_error *error)
{
    const sk_team *team = &self->team;
    size_t end = part->trial_count * (size_t)(team->rank + 1) / (size_t)team->size;
    size_t wave = team->threads > 1 ? TRIALS_A_THREAD * (size_t)team->threads : 1;
    sk_status status = SK_OK;
    for (size_t t = part->trial_count * (size_t)team->rank / (size_t)team->size;
         t < end && status == SK_OK; t += wave) {
        status = run_wave(self, part, t, end - t < wave ? end - t : wave, error);
    }
    sk_deme_free(&part->origin);
    sk_deme_free(&part->host);
    SK_TEAM_REDUCE(team, (int64_t *)part->outcomes,
                   part->trial_count * (sizeof(sk_outcome) / sizeof(int64_t)), SK_SUM);
    return sk_team_agree(team, status, error);
}

static void add_row(assay *self, const batch *part, size_t trial)
{
    const sk_model *model = model_of(part);
    place at = place_of(self, part, trial);
    sk_assay_row row = {.run = part->run,
                        .tick = part->source.checkpoint.summary.tick,
                        .species = model->species_names[at.species],
                        .source_island = part->source.config.plan.sites[at.island].name,
                        .source_habitat =
                            sk_habitat_name(model, (int32_t)part->homes[at.island].habitat),
                        .test_habitat = sk_habitat_name(model, at.garden.habitat),
                        .learned = self->options.learned,
                        .repeat = at.repeat,
                        .outcome = part->outcomes[trial]};
    sk_assay_table_add(&self->table, &row);
}

static sk_status try_batch(assay *self, batch *part, sk_error *error)
{
    if (sk_source_share(&part->source, part->run, &self->team, &self->journal, error) != SK_OK ||
        plan_batch(self, part, &self->team, error) != SK_OK) {
        return error->status;
    }
    warn(self, part);
    part->outcomes = sk_alloc(part->trial_count, sizeof *part->outcomes);
    if (run_trials(self, part, error) != SK_OK) {
        return sk_error_prefix(error, "%s: ", part->run);
    }
    for (size_t t = 0; t < part->trial_count && sk_team_leads(&self->team); t++) {
        add_row(self, part, t);
    }
    sk_journal_say(&self->journal, SK_NOTE, "%s: %zu trials at tick %lld", part->run,
                   part->trial_count, (long long)part->source.checkpoint.summary.tick);
    return SK_OK;
}

static void batch_free(batch *part)
{
    sk_source_close(&part->source);
    free(part->homes);
    free(part->gardens);
    free(part->outcomes);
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
        batch part = {self->options.runs[i]};
        status = refuse_sweep(part.run, error);
        status =
            status == SK_OK ? sk_source_require(&part.source, part.run, &silent, error) : status;
        if (status == SK_OK && i > 0) { /* the first is planned next, by all ranks */
            status = plan_batch(self, &part, &alone, error);
        }
        batch_free(&part);
    }
    sk_journal_close(&silent);
    return status;
}

static sk_status check(const assay *self, sk_error *error)
{
    const sk_assay_options *options = &self->options;
    if (options->sample < 0 || options->duration < 0 || options->repeats < 0 ||
        (unsigned)options->learned > SK_LEARNED_OFF) {
        return sk_fail(error, SK_BAD_INPUT, "an option of the assay is out of range");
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
    self.options.duration = options->duration ? options->duration : USUAL_DURATION;
    self.options.repeats = options->repeats ? options->repeats : USUAL_REPEATS;
    sk_assay_table_begin(&self.table);
    sk_status status = sk_team_agree(&self.team, check(&self, error), error);
    for (size_t i = 0; i < options->run_count && status == SK_OK; i++) {
        batch part = {options->runs[i]};
        status = try_batch(&self, &part, error);
        batch_free(&part);
    }
    if (status == SK_OK) {
        status = leads ? sk_assay_table_write(&self.table, options->out, out, error) : SK_OK;
        status = sk_team_agree(&self.team, status, error);
    }
    sk_buffer_free(&self.table);
    sk_journal_close(&self.journal);
    return status;
}
