/* A class of Python's as a kind: its entry in the registry, settings, storage and statistics. */
#include "python/mind.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "skerry/plugin.h"

typedef struct {
    sk_field fields[SK_PYTHON_MOST_KEYS + 1]; /* first, since a kind points at them */
    const sk_python_class *class;
    sk_kind kind;
    const sk_kind *kinds[2];
    sk_plugin plugin;
} entry;

const sk_python_class *sk_python_class_of(const sk_species *species)
{
    return ((const entry *)species->kind->fields)->class;
}

static uint64_t hash_names(const char *const *names, uint32_t count, uint64_t hash)
{
    for (uint32_t i = 0; i < count; i++) {
        hash = sk_hash(names[i], strlen(names[i]) + 1, hash);
    }
    return sk_hash(&count, sizeof count, hash);
}

static void describe(sk_python_setup *setup, const sk_species *species, const sk_model *model)
{
    setup->mutation = species->mutation;
    setup->learns = species->learning.enabled;
    setup->plant_count = model->plant_count;
    setup->plant_names = model->plant_names;
    setup->cue_count = model->cue_count;
    setup->cue_names = model->cue_names;
    uint64_t hash = sk_hash(setup, offsetof(sk_python_setup, learns), setup->learns);
    hash = hash_names(setup->plant_names, setup->plant_count, hash);
    setup->key = hash_names(setup->cue_names, setup->cue_count, hash);
}

static sk_status find_sizes(sk_species *species, sk_error *error)
{
    sk_python_setup *setup = species->settings;
    uint32_t genes = setup->genome_size, learned = setup->learned_size;
    if (sk_python_class_of(species)->size(setup->key, setup, error) != SK_OK) {
        error->status = SK_BAD_INPUT;
        return sk_error_prefix(error, "%s: ", species->kind->name);
    }
    if (species->mind_size > 0 && (genes != setup->genome_size || learned != setup->learned_size)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: genome_size and learned_size cannot change during a run, but would go "
                       "from %u and %u to %u and %u",
                       species->kind->name, genes, learned, setup->genome_size,
                       setup->learned_size);
    }
    species->mind_size =
        sizeof(float) * (size_t)sk_max(1, (int64_t)setup->genome_size + setup->learned_size);
    species->scratch_size = sizeof(float) * (SK_PYTHON_ACTIONS + sk_python_sense_count(setup));
    return SK_OK;
}

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    if (species->learning.inherit_acquired > 0 && !sk_python_class_of(species)->acquire) {
        return sk_fail(error, SK_BAD_INPUT,
                       "learning.inherit_acquired: the class of %s needs a method "
                       "acquired(self, genome, learned) for that",
                       species->kind->name);
    }
    describe(species->settings, species, model);
    species->breeds_unprompted = true;
    sk_species_declare(species, SK_COUNTER, "bites", "bites", "bites that found a victim");
    sk_species_declare(species, SK_GAUGE, "learned", "1", "mean size of a learned value");
    return find_sizes(species, error);
}

static int32_t reach(const sk_species *species, int32_t speed, int32_t sight)
{
    (void)species, (void)sight;
    return (int32_t)sk_max(1, speed);
}

static void forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    const sk_python_setup *setup = species->settings;
    memset((float *)creature.mind + setup->genome_size, 0, setup->learned_size * sizeof(float));
}

static void silence(const sk_species *species, void *mind, sk_part_choice *chosen, void *context)
{
    const sk_python_setup *setup = species->settings;
    for (uint32_t i = 0; i < setup->genome_size; i++) {
        char name[sizeof "genome[4294967295]"];
        snprintf(name, sizeof name, "genome[%u]", i);
        if (chosen(context, i, "gene", name)) {
            ((float *)mind)[i] = 0;
        }
    }
}

/* With their number, since the class may have been edited since they were saved. */
static void visit_floats(sk_codec *codec, const char *name, float *values, uint32_t count)
{
    uint32_t stored = count;
    sk_visit_length(codec, name, &stored, 0, INT32_MAX);
    if (stored != count) {
        sk_codec_fail(codec, name, "has %u values, but the mind's class has %u", stored, count);
    }
    SK_VISIT_ARRAY(codec, name, values, count, -FLT_MAX, FLT_MAX);
}

static void visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_python_setup *setup = species->settings;
    if (section == SK_GENOME) {
        visit_floats(codec, "genes", mind, setup->genome_size);
    } else if (section == SK_LEARNED) {
        visit_floats(codec, "values", (float *)mind + setup->genome_size, setup->learned_size);
    }
}

static void report(const sk_population *population, double *values)
{
    const sk_python_setup *setup = population->species->settings;
    double sum = 0;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        const float *learned = (const float *)sk_mind_at(population, slot) + setup->genome_size;
        for (uint32_t i = 0; i < setup->learned_size; i++) {
            sum += fabsf(learned[i]);
        }
    }
    values[SK_PYTHON_LEARNED] = sum / population->living.count / fmax(1, setup->learned_size);
}

/* The whole island decides in `prepare`, which tiles and threads never divide. */
static const sk_kind KIND = {
    .abilities = SK_CAN_STAND | SK_CAN_STARVE | SK_CAN_AGE | SK_CAN_EAT | SK_CAN_RUN | SK_CAN_SEE |
                 SK_CAN_CLONE | SK_CAN_MATE | SK_CAN_BREED | SK_CAN_LEARN,
    .settings_size = sizeof(sk_python_setup),
    .configure = configure,
    .prepare = sk_python_decide,
    .act = sk_python_act,
    .reach = reach,
    .found = sk_python_found,
    .inherit = sk_python_inherit,
    .forget = forget,
    .silence = silence,
    .visit = visit,
    .report = report,
};

sk_field sk_python_field(const sk_python_key *key, size_t offset)
{
    static const sk_field_type types[] = {SK_INT, SK_REAL, SK_FLAG, SK_CHOICE};
    return (sk_field){.name = key->name,
                      .type = types[key->type],
                      .offset = offset,
                      .preset = key->preset,
                      .help = key->help,
                      .low = key->low,
                      .high = key->high,
                      .flags = key->live ? SK_LIVE : SK_SHAPE,
                      .choices = key->choices};
}

static sk_status enter(void *context, sk_error *error)
{
    const sk_python_class *class = *(const sk_python_class **)context;
    entry *made = sk_alloc(1, sizeof *made);
    *made = (entry){.class = class,
                    .kind = KIND,
                    .kinds = {&made->kind},
                    .plugin = {class->name, class->version, made->kinds}};
    made->kind.name = class->name;
    made->kind.help = class->help;
    made->kind.fields = made->fields;
    for (uint32_t i = 0; i < class->key_count; i++) {
        made->fields[i] = sk_python_field(&class->keys[i],
                                          offsetof(sk_python_setup, values) + i * sizeof(double));
    }
    sk_status status = sk_plugin_register(&made->plugin, error);
    if (status != SK_OK) {
        free(made);
    }
    return status;
}

sk_status sk_python_register(const sk_python_class *class, sk_error *error)
{
    return sk_try(enter, (void *)&class, error);
}
