#include "cli/lost_fields.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/mind_members.h"

/* Bytes with no name that lie nearer than this are taken for one field. */
enum { LEAST_GAP = 8, MOST_FIELDS = 32 };

typedef struct {
    const sk_species *species;
    const char *name; /* NULL if it is not known */
    size_t first, last;
} field;

typedef struct {
    const sk_config *config;
    sk_variation variation;
    const sk_outcome *expected;
    sk_mind_bytes lost;
    field fields[MOST_FIELDS];
    size_t count;
    sk_arena arena;
} search;

static const sk_plugin *plugin_of(const search *self, const sk_species *species)
{
    return sk_registry_find(self->config->plugins.registry, SK_KINDS, species->kind->name)->plugin;
}

static void add_byte(search *self, const sk_species *species, size_t byte, const char *name)
{
    field *last = self->count > 0 ? &self->fields[self->count - 1] : NULL;
    if (last && last->species == species && last->name == name &&
        (name || byte < last->last + LEAST_GAP)) {
        last->last = byte;
    } else if (self->count < MOST_FIELDS) {
        self->fields[self->count++] = (field){species, name, byte, byte};
    }
}

static void list_fields(search *self, const sk_species *species)
{
    const bool *lost = self->lost.of[species->index];
    if (!lost || !memchr(lost, true, species->mind_size)) {
        return;
    }
    const char *file =
        sk_registry_plugin(self->config->plugins.registry, plugin_of(self, species)->name)->file;
    const char **names = file ? sk_mind_members(file, species, &self->arena) : NULL;
    for (size_t byte = 0; byte < species->mind_size; byte++) {
        if (lost[byte]) {
            add_byte(self, species, byte, names ? names[byte] : NULL);
        }
    }
}

static void describe(const field *lost, sk_buffer *out)
{
    sk_buffer_print(out, "%s", out->size > 0 ? " and " : "");
    if (lost->name) {
        sk_buffer_print(out, "`%s`", lost->name);
    } else {
        sk_buffer_print(out, "bytes %zu to %zu", lost->first, lost->last);
    }
    sk_buffer_print(out, " in the mind of %s (%s)", lost->species->name, lost->species->kind->name);
}

/* Whether the results go wrong if all that is lost is put back, but for this field, if any. */
static bool goes_wrong_without(search *self, const field *lost)
{
    sk_mind_bytes kept = self->lost;
    bool *own = NULL;
    if (lost) {
        uint32_t s = lost->species->index;
        own = kept.of[s] = sk_copy(kept.of[s], lost->species->mind_size);
        memset(own + lost->first, false, lost->last + 1 - lost->first);
    }
    sk_variation variation = self->variation;
    variation.kept = &kept;
    sk_outcome outcome;
    bool is_right = sk_variation_run(&variation, &outcome, &(sk_error){0}) == SK_OK &&
                    sk_same_outcome(&outcome, self->expected);
    free(own);
    return !is_right;
}

static sk_status blame(search *self, sk_error *error)
{
    sk_buffer guilty = {0};
    bool all_named = true;
    bool minds_explain_it = self->count > 0 && !goes_wrong_without(self, NULL);
    for (size_t i = 0; minds_explain_it && i < self->count; i++) {
        if (goes_wrong_without(self, &self->fields[i])) {
            describe(&self->fields[i], &guilty);
            all_named &= self->fields[i].name != NULL;
        }
    }
    sk_error_set(error, SK_FAILED, "a resume would change the results, since ");
    if (guilty.size > 0) {
        sk_error_append(error, "it loses %s. Add that to `visit`, or rebuild it in `settle`%s",
                        guilty.data, all_named ? "" : ". To have it named, build with -g");
    } else {
        sk_error_append(error, "something lasts from tick to tick outside the minds: in the "
                               "scratch, the settings or a global");
    }
    sk_buffer_free(&guilty);
    return SK_FAILED;
}

static void warn_of_harmless(const search *self)
{
    sk_buffer all = {0};
    for (size_t i = 0; i < self->count; i++) {
        describe(&self->fields[i], &all);
    }
    if (all.size > 0) {
        fprintf(stderr,
                "skerry: warning: a resume loses %s, though that made no difference in %d ticks\n",
                all.data, self->variation.ticks);
    }
    sk_buffer_free(&all);
}

sk_status sk_check_repacking(const sk_config *config, sk_variation plain,
                             const sk_outcome *expected, sk_error *error)
{
    const sk_model *model = &config->plan.model;
    plain.repacks = true;
    search self = {config, plain, expected};
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (plugin_of(&self, &model->species[s])) {
            self.lost.of[s] = sk_arena_alloc(&self.arena, model->species[s].mind_size, 1);
        }
    }
    plain.lost = &self.lost;
    sk_outcome outcome;
    sk_status status = sk_variation_run(&plain, &outcome, error);
    for (uint32_t s = 0; status == SK_OK && s < model->species_count; s++) {
        list_fields(&self, &model->species[s]);
    }
    if (status == SK_OK && sk_same_outcome(&outcome, expected)) {
        warn_of_harmless(&self);
    } else if (status == SK_OK) {
        status = blame(&self, error);
    }
    sk_arena_free(&self.arena);
    return status;
}
