/* Reads one patch, by trying it on a creature that is made for the purpose. */
#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "config/patches.h"
#include "world/creature.h"
#include "world/genes_visit.h"
#include "world/visit.h"

/* Ages are stored in 31 bits, and must have room for the longest run. */
enum { OLDEST = 100000000 };
_Static_assert(OLDEST <= INT32_MAX - SK_MOST_TICKS, "an age cannot overflow");

/* What is printed of a creature, but cannot be given to one. */
static const char *const FIXED[] = {"species",      "island",     "id",         "mother", "father",
                                    "birth_island", "generation", "parent_age", "embryos"};

typedef struct {
    sk_reader *reader;
    sk_patch_target target;
    sk_patch *patch;
    sk_population population; /* of one, on no island */
    sk_creature creature;
    sk_codec codec;
} trial;

static bool is_given(const trial *self, const char *key)
{
    return sk_json_get(self->patch->fields, key);
}

static void pass_over_fixed(trial *self)
{
    for (size_t i = 0; i < SK_COUNT(FIXED); i++) {
        if (!is_given(self, FIXED[i])) {
            continue;
        }
        sk_visit_note(&self->codec, FIXED[i], NULL);
        if (!self->target.is_new) {
            sk_codec_fail(&self->codec, FIXED[i],
                          "this cannot be altered; an event chooses creatures by its own \"ids\", "
                          "\"species\" and \"islands\"");
        }
    }
    const cJSON *name = sk_json_get(self->patch->fields, "species");
    const char *own = self->target.species->name;
    if (name && !(cJSON_IsString(name) && strcmp(name->valuestring, own) == 0)) {
        sk_codec_fail(&self->codec, "species", "the group is of %s, so leave out %s", own,
                      sk_json_describe(name).text);
    }
}

static void read_place(trial *self)
{
    sk_codec *codec = &self->codec;
    bool has_x = sk_visit_has(codec, "x");
    bool has_y = sk_visit_has(codec, "y");
    self->patch->has_place = has_x || has_y;
    if (!self->patch->has_place) {
        return;
    }
    if (!sk_species_can(self->target.species, SK_CAN_STAND)) {
        sk_codec_fail(codec, has_x ? "x" : "y", "an unplaced species has no place");
    } else if (has_x != has_y) {
        sk_codec_fail(codec, has_x ? "x" : "y", "a place needs both x and y");
    }
    SK_VISIT(codec, "x", &self->patch->place.x, 0, SK_LONGEST_SIDE - 1);
    SK_VISIT(codec, "y", &self->patch->place.y, 0, SK_LONGEST_SIDE - 1);
}

static void check_sex(trial *self)
{
    const sk_species *species = self->target.species;
    bool sexed = species->sexes && species->reproduction == SK_SEXUAL;
    if (is_given(self, "sex") && sexed == (self->creature.body->sex == SK_UNSEXED)) {
        sk_codec_fail(&self->codec, "sex", "expected %s",
                      sexed ? "\"female\" or \"male\""
                            : "\"none\", since the species has no sexes");
    }
}

static void check_ancestry(trial *self)
{
    double sum = 0;
    for (size_t label = 0; label < self->population.living.label_count; label++) {
        sum += self->creature.ancestry[label];
    }
    if (is_given(self, "ancestry") && fabs(sum - 1) > 1e-3) {
        sk_codec_fail(&self->codec, "ancestry", "the shares must add up to 1, not %g", sum);
    }
}

/* The most that the config or any event allows. */
static int32_t greatest_capacity(const sk_timetable *timetable, const sk_species *species)
{
    uint32_t parameter = sk_timetable_find(timetable, SK_IN_SPECIES, species->index,
                                           offsetof(sk_species, energy.capacity));
    double range[2] = {0, species->energy.capacity};
    sk_timetable_widen(timetable, parameter, range);
    int32_t most = (int32_t)floor(range[1] + 0.5);
    return sk_size_matters(&species->size)
               ? sk_size_reserves(species, species->traits[species->size.trait].max, most)
               : most;
}

static void check_energy(trial *self)
{
    const sk_species *species = self->target.species;
    int32_t energy = self->creature.body->energy;
    if (is_given(self, "energy") && energy == 0 && sk_species_can(species, SK_CAN_STARVE)) {
        sk_codec_fail(&self->codec, "energy", "a creature cannot live with none");
    } else if (energy > species->energy.capacity) {
        int32_t most = greatest_capacity(&self->reader->config->plan.timetable, species);
        if (energy > most) {
            sk_codec_fail(&self->codec, "energy", "%d is above energy.capacity, %d", energy, most);
        }
    }
}

static void check_traits(trial *self)
{
    const sk_species *species = self->target.species;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        float value = self->creature.traits[t];
        if (value < (float)trait->min || value > (float)trait->max) {
            sk_codec_fail(&self->codec, sk_path_join("traits", trait->type->name).text,
                          "%g is outside the species' min and max, %g and %g", value, trait->min,
                          trait->max);
        }
    }
}

/* Leaves NaN for each trait that is not given. */
static sk_status try_body(trial *self)
{
    sk_codec *codec = &self->codec;
    for (uint32_t t = 0; t < self->population.living.trait_count; t++) {
        self->creature.traits[t] = NAN;
    }
    sk_codec_from_json(codec, self->patch->fields, self->reader->error);
    pass_over_fixed(self);
    read_place(self);
    sk_creature_visit_given(&self->reader->config->plan.model, self->target.species, self->creature,
                            codec);
    sk_genes_reconcile(self->target.species, self->creature.genes, self->creature.traits,
                       self->patch->fields);
    for (int section = 0; section < SK_SECTIONS; section++) {
        sk_visit_note(codec, sk_section_names[section], NULL);
    }
    if (self->creature.body->age > OLDEST) {
        sk_codec_fail(codec, "age", "expected at most %d, not %u", OLDEST,
                      self->creature.body->age);
    }
    check_ancestry(self);
    if (!self->target.is_unused) {
        check_sex(self);
        check_energy(self);
        check_traits(self);
    }
    sk_visit_leave(codec);
    return codec->failed ? self->reader->error->status : SK_OK;
}

/* The codec's messages start with a path within the creature. */
static sk_status blame(const trial *self, const char *path)
{
    return sk_error_prefix(self->reader->error, "%s.", path);
}

/* A new creature's genome is read as a founder's. A living one's may be changed in part. */
static sk_status try_mind(trial *self, cJSON *node, const char *path)
{
    const sk_species *species = self->target.species;
    sk_patch *patch = self->patch;
    const cJSON *genes = sk_patch_section(node, SK_GENOME);
    if (!genes && !sk_patch_section(node, SK_LEARNED) && !sk_patch_section(node, SK_STATE)) {
        return SK_OK;
    }
    sk_random random = sk_random_keyed(0, 0, 0, "patch");
    sk_creature_found(&self->population, self->creature, self->target.genome, &random);
    if (cJSON_IsObject(genes) && !self->target.is_new &&
        !sk_patch_covers_genome(species, self->creature.mind, genes)) {
        patch->genes = genes;
    } else if (genes &&
               sk_read_genome(self->reader, species, sk_json_get(node, genes->string),
                              sk_path_join(path, genes->string).text, &patch->genome) != SK_OK) {
        return self->reader->error->status;
    }
    sk_status status =
        sk_patch_mind(patch, species, self->creature, false, &random, self->reader->error);
    return status == SK_OK ? SK_OK : blame(self, path);
}

sk_status sk_read_patch(sk_reader *reader, cJSON *node, const char *path, sk_patch_target target,
                        sk_patch *patch, sk_specimen *gives)
{
    if (!cJSON_IsObject(node)) {
        return sk_json_fail(reader->error, node, "%s: expected an object, not %s", path,
                            sk_json_describe(node).text);
    }
    *patch = (sk_patch){node};
    trial self = {reader, target, patch, {.species = target.species}};
    sk_pool *pool = &self.population.living;
    *pool = sk_species_pool(target.species, &reader->config->plan.model);
    sk_pool_reserve(pool, 1);
    self.creature = sk_pool_at(pool, 0);
    *self.creature.body = (sk_body){0};
    memset(self.creature.genes, 0, pool->gene_words * sizeof *self.creature.genes);
    memset(self.creature.ancestry, 0, pool->label_count * sizeof(float));
    sk_status status = try_body(&self) == SK_OK ? SK_OK : blame(&self, path);
    memcpy(gives->traits, self.creature.traits, pool->trait_count * sizeof(float));
    status = status == SK_OK ? try_mind(&self, node, path) : status;
    gives->genome = patch->genome ? patch->genome : target.genome;
    sk_pool_free(pool);
    return status;
}
