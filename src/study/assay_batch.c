#include "study/assay_batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "study/sweep_check.h"
#include "world/energy.h"
#include "world/terrain.h"

enum { MOST_TRIALS = 100000000 };

/* NULL if it can be tried. */
static const char *obstacle(const sk_assay_options *options, const sk_species *species)
{
    return !sk_species_can(species, SK_CAN_STAND)          ? "does not live on the land"
           : options->knockouts && !species->kind->silence ? "has no parts to silence"
                                                           : NULL;
}

static sk_status choose_species(sk_assay_batch *part, const char *name, sk_error *error)
{
    const sk_model *model = sk_assay_batch_model(part);
    int32_t chosen = -1;
    if (name && sk_source_find_species(&part->source, name, &chosen, error) != SK_OK) {
        return sk_error_prefix(error, "%s: ", part->run);
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        if ((!name || s == (uint32_t)chosen) && !obstacle(part->options, &model->species[s])) {
            part->species[part->species_count++] = s;
        }
    }
    if (part->species_count == 0) {
        const sk_species *species = &model->species[name ? chosen : 0];
        return sk_fail(error, SK_BAD_INPUT, "%s: %s cannot be assayed, since the %s kind %s",
                       part->run, species->name, species->kind->name,
                       obstacle(part->options, species));
    }
    return SK_OK;
}

/* NAME, or NAME=COUNT. No species has = in its name. */
static sk_status read_added(sk_assay_batch *part, const char *text, sk_error *error)
{
    const sk_model *model = sk_assay_batch_model(part);
    size_t length = strcspn(text, "=");
    char *name = sk_format("%.*s", (int)length, text), *end = NULL;
    cJSON *node = sk_json_text(name);
    int32_t s = 0;
    sk_status status =
        sk_field_pick(node, model->species_names, model->species_count, &s, "--with", error);
    cJSON_Delete(node);
    free(name);
    if (status != SK_OK) {
        return status;
    }
    long long count = text[length] ? strtoll(text + length + 1, &end, 10) : 0;
    if (end && (*end || count < 1 || count > MOST_TRIALS)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--with %s: expected a whole number from 1 to %d after the =", text,
                       MOST_TRIALS);
    }
    if (!sk_species_can(&model->species[s], SK_CAN_STAND)) {
        return sk_fail(error, SK_BAD_INPUT, "--with %s: the %s kind does not live on the land",
                       text, model->species[s].kind->name);
    }
    if (part->added >> s & 1) {
        return sk_fail(error, SK_BAD_INPUT, "--with names %s twice", model->species_names[s]);
    }
    part->added |= 1U << s;
    part->company[s].count = (uint32_t)count;
    return SK_OK;
}

static sk_status choose_company(sk_assay_batch *part, sk_error *error)
{
    for (size_t i = 0; i < part->options->with_count; i++) {
        if (read_added(part, part->options->with[i], error) != SK_OK) {
            return sk_error_prefix(error, "%s: ", part->run);
        }
    }
    if (part->species_count == 1 && part->added == 1U << part->species[0]) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "%s: --with: %s is the species that is tried; for more of them, give --sample",
            part->run, sk_assay_batch_model(part)->species_names[part->species[0]]);
    }
    return SK_OK;
}

/* Text and lists count by what they say. Their addresses differ between events, and between ranks.
 */
static uint64_t hash_value(const sk_field *field, const void *value, uint64_t hash)
{
    sk_buffer written = {0};
    if (field->type == SK_TEXT) {
        const char *text = *(const char *const *)value;
        sk_json_write_text(&written, text ? text : "");
    } else if (field->type == SK_JSON || field->type == SK_NUMBERS) {
        const cJSON *node = *(const cJSON *const *)value;
        if (node) {
            sk_json_write(&written, node, false);
        }
    } else {
        sk_buffer_add(&written, value, sk_field_size(field));
    }
    hash = sk_hash(written.size > 0 ? written.data : "", written.size, hash);
    sk_buffer_free(&written);
    return hash;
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
            hash = hash_value(parameter->field, (const char *)holder + parameter->offset, hash);
        }
    }
    return hash;
}

static sk_home home_of(const sk_deme *deme)
{
    sk_home found = {deme->island.habitat, (int64_t)hash_settings(deme),
                     deme->island.grid.land_count};
    for (uint32_t s = 0; s < deme->plan->model.species_count; s++) {
        const sk_population *population = &deme->island.populations[s];
        bool absent =
            population->living.count == 0 && sk_species_can(population->species, SK_CAN_STAND);
        found.absent |= (int64_t)absent << s;
    }
    return found;
}

static sk_status find_homes(sk_assay_batch *part, const sk_team *team, sk_error *error)
{
    uint32_t count = sk_assay_batch_model(part)->island_count;
    part->homes = sk_alloc(count, sizeof *part->homes);
    sk_status status = SK_OK;
    for (uint32_t i = (uint32_t)team->rank; i < count && status == SK_OK;
         i += (uint32_t)team->size) {
        sk_deme deme;
        status = sk_source_read(&part->source, i, &deme, error);
        part->homes[i] = status == SK_OK ? home_of(&deme) : (sk_home){0};
        sk_deme_free(&deme);
    }
    SK_TEAM_REDUCE(team, (int64_t *)part->homes, count * (sizeof(sk_home) / sizeof(int64_t)),
                   SK_BITWISE_OR);
    return sk_team_agree(team, status, error);
}

/* The first island that has the habitat and some land, or else the first that has it; or else the
 * number of islands. */
static uint32_t find_host(const sk_assay_batch *part, int32_t habitat)
{
    uint32_t count = sk_assay_batch_model(part)->island_count;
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
static void choose_venues(sk_assay_batch *part)
{
    const sk_model *model = sk_assay_batch_model(part);
    part->venues = sk_alloc(model->habitat_count + 1, sizeof *part->venues);
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        uint32_t host = find_host(part, habitat);
        if (host < model->island_count) {
            part->venues[part->venue_count++] = (sk_venue){habitat, host};
        } else if (habitat != SK_NO_HABITAT) {
            part->venues[part->venue_count++] =
                (sk_venue){habitat, 0, !part->source.config.plan.sites[0].map};
        }
    }
}

static int64_t land_of(const sk_assay_batch *part, sk_venue venue)
{
    if (!venue.own_terrain) {
        return part->homes[venue.host].land;
    }
    sk_world world = sk_assay_batch_model(part)->world;
    sk_habitat_apply(&sk_assay_batch_model(part)->habitats[venue.habitat], &world);
    return sk_terrain_land(world.drawn, &world);
}

static sk_status check_size(sk_assay_batch *part, sk_error *error)
{
    const sk_assay_options *options = part->options;
    const sk_model *model = sk_assay_batch_model(part);
    for (size_t v = 0; v < part->venue_count; v++) {
        int64_t land = land_of(part, part->venues[v]);
        if (options->sample > land) {
            return sk_fail(
                error, SK_BAD_INPUT,
                "%s: --sample: %d creatures do not fit on the %lld land cells of the habitat %s",
                part->run, options->sample, (long long)land,
                sk_habitat_name(model, part->venues[v].habitat));
        }
    }
    double sources = (double)part->species_count * model->island_count;
    double trials =
        sources * (options->knockouts ? 1 : (double)part->venue_count) * options->repeats;
    if (trials > MOST_TRIALS) {
        return sk_fail(error, SK_BAD_INPUT, "%s: this makes %.0f trials, but the most is %d",
                       part->run, trials, MOST_TRIALS);
    }
    part->count = (size_t)(options->knockouts ? sources * options->subjects : trials);
    return SK_OK;
}

/* A knockout is tried on its subject's own island, so it needs no venues. */
sk_status sk_assay_batch_plan(sk_assay_batch *part, const sk_team *team, sk_error *error)
{
    if (choose_species(part, part->options->species, error) != SK_OK ||
        choose_company(part, error) != SK_OK || find_homes(part, team, error) != SK_OK) {
        return error->status;
    }
    if (!part->options->knockouts) {
        choose_venues(part);
    }
    return check_size(part, error);
}

static bool is_absent(const sk_assay_batch *part, uint32_t species, uint32_t island)
{
    return (uint64_t)part->homes[island].absent >> species & 1;
}

/* The host, or else the first island that has the species; or else the number of islands. */
static uint32_t find_donor(const sk_assay_batch *part, uint32_t species, uint32_t host)
{
    uint32_t donor = is_absent(part, species, host) ? 0 : host;
    while (donor < sk_assay_batch_model(part)->island_count && is_absent(part, species, donor)) {
        donor++;
    }
    return donor;
}

static void warn_of_unlike_islands(sk_journal *journal, const sk_assay_batch *part, sk_venue venue)
{
    const sk_plan *plan = &part->source.config.plan;
    const sk_site *host = &plan->sites[venue.host];
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        bool changed = part->homes[i].settings != part->homes[venue.host].settings;
        if (part->homes[i].habitat == venue.habitat &&
            (changed || plan->sites[i].map != host->map)) {
            sk_journal_say(journal, SK_WARNING,
                           "%s: %s %s unlike %s, but the habitat %s is tried only as it is on %s; "
                           "to try both, give each a habitat of its own",
                           part->run, changed ? "events have made" : "their maps make",
                           plan->sites[i].name, host->name,
                           sk_habitat_name(&plan->model, venue.habitat), host->name);
            return;
        }
    }
}

static bool warn_of_absent_prey(sk_journal *journal, const sk_assay_batch *part, sk_venue venue,
                                uint32_t hunter)
{
    const sk_plan *plan = &part->source.config.plan;
    const sk_model *model = &plan->model;
    bool warned = false;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (s != hunter && sk_eats_species(&model->species[hunter], s) &&
            is_absent(part, s, venue.host) && !(part->added >> s & 1)) {
            sk_journal_say(journal, SK_WARNING,
                           "%s: %s has no %s, so %s is tried without that prey in the habitat %s",
                           part->run, plan->sites[venue.host].name, model->species_names[s],
                           model->species_names[hunter], sk_habitat_name(model, venue.habitat));
            warned = true;
        }
    }
    return warned;
}

static void warn_of_species(sk_journal *journal, const sk_assay_batch *part, uint32_t s)
{
    const sk_model *model = sk_assay_batch_model(part);
    const sk_species *species = &model->species[s];
    if (part->added >> s & 1 && find_donor(part, s, 0) == model->island_count) {
        sk_journal_say(journal, SK_WARNING, "%s: no island has any %s, so none is added", part->run,
                       species->name);
    }
    if (!part->options->species && sk_species_can(species, SK_CAN_STAND) &&
        obstacle(part->options, species)) {
        sk_journal_say(journal, SK_WARNING, "%s: %s is left out, since the %s kind %s", part->run,
                       species->name, species->kind->name, obstacle(part->options, species));
    }
}

/* Of the first island where it lacks its prey. */
static void warn_of_subjects(sk_journal *journal, const sk_assay_batch *part, uint32_t species)
{
    for (uint32_t i = 0; i < sk_assay_batch_model(part)->island_count; i++) {
        sk_venue own = {(int32_t)part->homes[i].habitat, i};
        if (!is_absent(part, species, i) && warn_of_absent_prey(journal, part, own, species)) {
            return;
        }
    }
}

void sk_assay_batch_warn(const sk_assay_batch *part, const sk_team *team, sk_journal *journal)
{
    const sk_model *model = sk_assay_batch_model(part);
    sk_error error;
    if (sk_team_leads(team) && sk_sweep_check_finished(&part->source, part->run, &error) != SK_OK) {
        sk_journal_say(journal, SK_WARNING, "%s", error.message);
    }
    for (uint32_t s = 0; s < model->species_count; s++) {
        warn_of_species(journal, part, s);
    }
    for (uint32_t i = 0; part->options->knockouts && i < part->species_count; i++) {
        warn_of_subjects(journal, part, part->species[i]);
    }
    for (size_t v = 0; v < part->venue_count; v++) {
        const sk_venue *venue = &part->venues[v];
        if (land_of(part, *venue) == 0) {
            sk_journal_say(journal, SK_WARNING,
                           "%s: the habitat %s is all under water, so nobody is tried in it",
                           part->run, sk_habitat_name(model, venue->habitat));
        }
        warn_of_unlike_islands(journal, part, *venue);
        for (uint32_t i = 0; i < part->species_count; i++) {
            warn_of_absent_prey(journal, part, *venue, part->species[i]);
        }
    }
}

static sk_status hold(sk_assay_batch *part, sk_deme *deme, uint32_t island, sk_error *error)
{
    if (deme->plan && deme->island.index == island) {
        return SK_OK;
    }
    sk_deme_free(deme);
    return sk_source_read(&part->source, island, deme, error);
}

static sk_status hold_company(sk_assay_batch *part, const sk_deme *host, sk_error *error)
{
    const sk_model *model = sk_assay_batch_model(part);
    for (uint32_t s = 0; s < model->species_count; s++) {
        uint32_t donor =
            part->added >> s & 1 ? find_donor(part, s, host->island.index) : UINT32_MAX;
        if (donor == host->island.index) {
            part->company[s].from = &host->island.populations[s];
        } else if (donor < model->island_count) {
            if (hold(part, &part->donors[s], donor, error) != SK_OK) {
                return error->status;
            }
            part->company[s].from = &part->donors[s].island.populations[s];
        }
    }
    return SK_OK;
}

sk_status sk_assay_batch_trial(sk_assay_batch *part, uint32_t species, uint32_t island,
                               sk_venue venue, sk_trial *trial, sk_error *error)
{
    sk_deme *host = part->options->knockouts ? &part->origin : &part->host;
    if (hold(part, &part->origin, island, error) != SK_OK ||
        hold(part, host, venue.host, error) != SK_OK || hold_company(part, host, error) != SK_OK) {
        return error->status;
    }
    if (host->island.habitat != venue.habitat) {
        sk_deme_set_habitat(host, venue.habitat);
    }
    *trial = (sk_trial){.options = part->options,
                        .source = &part->origin.island.populations[species],
                        .host = host,
                        .own_terrain = venue.own_terrain,
                        .company = part->company};
    return SK_OK;
}

sk_assay_origin sk_assay_batch_origin(sk_assay_batch *part, uint32_t species, uint32_t island)
{
    const sk_model *model = sk_assay_batch_model(part);
    part->with.size = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (s != species && part->added >> s & 1) {
            sk_buffer_print(&part->with, "%s%s", part->with.size ? " and " : "",
                            model->species_names[s]);
        }
    }
    return (sk_assay_origin){.run = part->run,
                             .tick = part->source.checkpoint.summary.tick,
                             .species = model->species_names[species],
                             .source_island = part->source.config.plan.sites[island].name,
                             .source_habitat =
                                 sk_habitat_name(model, (int32_t)part->homes[island].habitat),
                             .with = part->with.size ? part->with.data : ""};
}

void sk_assay_batch_free(sk_assay_batch *part)
{
    sk_deme_free(&part->origin);
    sk_deme_free(&part->host);
    for (uint32_t s = 0; s < SK_MOST_SPECIES; s++) {
        sk_deme_free(&part->donors[s]);
    }
    sk_source_close(&part->source);
    sk_buffer_free(&part->with);
    free(part->homes);
    free(part->venues);
}
