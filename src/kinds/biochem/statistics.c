/* What the kind adds to stats.h5. */
#include <stdio.h>
#include <string.h>

#include "kinds/biochem/biochem.h"
#include "kinds/biochem/notation.h"

enum {
    INFECTED = SK_BIO_COUNTERS,
    PREGNANT,
    ASLEEP,
    STAGES,
    GENES = STAGES + SK_BIO_STAGES, /* from here on, means */
    NEURONS,
    DRIVES,
    CHEMICALS = DRIVES + SK_BIO_NAMED_DRIVES
};

static const struct {
    const char *name, *unit, *help;
} COUNTS[STAGES] = {
    {"sensor_reads", "readings", "drives read outside dreams, and types of object looked for"},
    {"brain_updates", "updates", "updates of a whole brain since birth, awake or dreaming"},
    {"instincts_dreamt", "instincts", "instincts learned in sleep"},
    {"reflexes", "reflexes", "reflexes carried out"},
    {"announcements", "words", "actions and needs said aloud"},
    {"conceptions", "embryos", "embryos conceived"},
    {"infections", "creatures", "bacteria caught, from the ground or a creature"},
    {"recoveries", "creatures", "infections ended by antibodies"},
    {"infected", "creatures", "creatures that carry a bacterium"},
    {"pregnant", "creatures", "creatures that carry an embryo"},
    {"asleep", "creatures", "creatures asleep"}};

static void declare_gauge(sk_species *species, const char *group, const char *const *names,
                          unsigned number, const char *unit, const char *help)
{
    char name[48];
    if (names[number]) {
        snprintf(name, sizeof name, "%s_%s", group, names[number]);
    } else {
        snprintf(name, sizeof name, "%s_%u", group, number);
    }
    sk_species_declare(species, SK_GAUGE, name, unit, help);
}

static sk_status read_chemicals(sk_biochem *settings, sk_error *error)
{
    const cJSON *list = settings->chemicals;
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > SK_BIO_MOST_REPORTED) {
        return sk_fail(error, SK_BAD_INPUT, "expected a list of up to %d chemicals",
                       SK_BIO_MOST_REPORTED);
    }
    settings->reported_count = 0;
    for (const cJSON *node = list->child; node; node = node->next) {
        uint8_t chemical = 0;
        if (sk_bio_parse_named(node, sk_bio_chemical_names, 256, &chemical, error) != SK_OK) {
            return error->status;
        }
        if (memchr(settings->reported, chemical, settings->reported_count)) {
            return sk_fail(error, SK_BAD_INPUT, "%s is listed twice", sk_json_describe(node).text);
        }
        settings->reported[settings->reported_count++] = chemical;
    }
    return SK_OK;
}

sk_status sk_bio_declare(sk_species *species, sk_error *error)
{
    sk_biochem *settings = species->settings;
    if (read_chemicals(settings, error) != SK_OK) {
        return sk_error_prefix(error, "biochem.chemicals: ");
    }
    for (unsigned i = 0; i < STAGES; i++) {
        sk_species_declare(species, i < SK_BIO_COUNTERS ? SK_COUNTER : SK_GAUGE, COUNTS[i].name,
                           COUNTS[i].unit, COUNTS[i].help);
    }
    for (unsigned stage = 0; stage < SK_BIO_STAGES; stage++) {
        declare_gauge(species, "stage", sk_bio_stage_names, stage, "creatures",
                      "creatures in this life stage");
    }
    sk_species_declare(species, SK_GAUGE, "genes", "genes", "mean length of the genome");
    sk_species_declare(species, SK_GAUGE, "neurons", "neurons", "mean size of the brain");
    for (unsigned drive = 0; drive < SK_BIO_NAMED_DRIVES; drive++) {
        declare_gauge(species, "drive", sk_bio_drive_names, drive, "1",
                      "mean level of this drive, from 0 to 255");
    }
    for (uint32_t i = 0; i < settings->reported_count; i++) {
        declare_gauge(species, "chemical", sk_bio_chemical_names, settings->reported[i], "1",
                      "mean concentration of this chemical, from 0 to 255");
    }
    return SK_OK;
}

void sk_bio_report(const sk_population *population, double *values)
{
    const sk_biochem *settings = population->species->settings;
    int64_t sums[CHEMICALS + SK_BIO_MOST_REPORTED] = {0};
    uint32_t count = population->living.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        const sk_bio_mind *mind = sk_mind_at(population, slot);
        sums[INFECTED] += mind->bacterium.antigen != 0;
        sums[PREGNANT] += (sk_body_at(population, slot)->flags & SK_PREGNANT) != 0;
        sums[ASLEEP] += mind->asleep;
        sums[STAGES + mind->stage]++;
        sums[GENES] += mind->genome.count;
        sums[NEURONS] += sk_bio_neurons(mind);
        for (unsigned drive = 0; drive < SK_BIO_NAMED_DRIVES; drive++) {
            sums[DRIVES + drive] += mind->loci[SK_BIO_AT_DRIVE + drive];
        }
        for (uint32_t i = 0; i < settings->reported_count; i++) {
            sums[CHEMICALS + i] += mind->chemicals[settings->reported[i]];
        }
    }
    unsigned end = count > 0 ? CHEMICALS + settings->reported_count : GENES;
    for (unsigned i = INFECTED; i < end; i++) {
        values[i] = i < GENES ? (double)sums[i] : (double)sums[i] / count;
    }
}
