#include "kinds/wright_fisher/loci.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

const sk_field sk_locus_fields[] = {
    {SK_FIELD(sk_locus, selection, SK_JSON), "0",
     "s, from -1 to 100: two copies of allele 1 give a fitness of 1 + s, against 1 for none. A "
     "number, or an object with one for each habitat in which it is not 0."},
    {SK_FIELD(sk_locus, dominance, SK_REAL), "0.5", "h: one copy gives a fitness of 1 + hs.", -100,
     100},
    {SK_FIELD(sk_locus, frequency, SK_REAL), "0.5",
     "Chance that a copy is allele 1, in founders that are given no genome.", 0, 1, NULL,
     SK_FOUNDING},
    {SK_FIELD(sk_locus, mutation, SK_REAL), "0", "Chance that one copy changes allele.", 0, 1,
     "per birth"},
    {0}};

static sk_status check_coefficient(const sk_locus *locus, const cJSON *node, const char *path,
                                   sk_error *error)
{
    static const sk_field coefficient = {.type = SK_REAL, .low = -1, .high = 100};
    double selection = 0;
    if (sk_field_parse(&coefficient, node, &selection, path, error) != SK_OK) {
        return error->status;
    }
    if (1 + locus->dominance * selection < 0) {
        return sk_json_fail(error, node, "%s: with a dominance of %g, 1 + hs is below 0", path,
                            locus->dominance);
    }
    return SK_OK;
}

static sk_status no_such_habitat(const cJSON *node, const sk_model *model, const char *path,
                                 sk_error *error)
{
    const char **names = sk_alloc(model->habitat_count, sizeof *names);
    for (uint32_t i = 0; i < model->habitat_count; i++) {
        names[i] = model->habitats[i].name;
    }
    cJSON *name = sk_json_text(node->string);
    sk_json_set_line(name, sk_json_line(node));
    sk_status status = sk_field_pick(name, names, model->habitat_count, &(int32_t){0}, path, error);
    cJSON_Delete(name);
    free(names);
    return status;
}

static sk_status read_selection(sk_locus *locus, const sk_model *model, const char *path,
                                sk_error *error)
{
    if (!cJSON_IsObject(locus->selection)) {
        return check_coefficient(locus, locus->selection, path, error);
    }
    double *values = sk_arena_alloc(model->arena, model->habitat_count + 1, sizeof *values);
    locus->by_habitat = values + 1; /* after SK_NO_HABITAT */
    for (const cJSON *node = locus->selection->child; node; node = node->next) {
        int32_t habitat = sk_find_habitat(model, node->string);
        if (habitat == SK_NO_HABITAT) {
            return no_such_habitat(node, model, path, error);
        }
        if (check_coefficient(locus, node, sk_path_join(path, node->string).text, error) != SK_OK) {
            return error->status;
        }
        values[habitat + 1] = node->valuedouble;
    }
    return SK_OK;
}

static sk_status read_locus(cJSON *node, const sk_model *model, sk_locus *locus, sk_error *error)
{
    const char *name = locus->name = node->string;
    sk_path path = sk_path_join("wright_fisher.loci", name);
    if (!*name || strlen(name) > LONGEST_NAME || name[strspn(name, LETTERS)]) {
        return sk_json_fail(error, node, "%s: a locus is named with 1 to %d letters, digits and _",
                            path.text, LONGEST_NAME);
    }
    if (sk_fields_read(sk_locus_fields, node, locus, path.text, (sk_field_reader){error}) !=
        SK_OK) {
        return error->status;
    }
    return read_selection(locus, model, sk_path_join(path.text, "selection").text, error);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const sk_locus *)a)->name, ((const sk_locus *)b)->name);
}

static sk_status read_loci(sk_wright_fisher *settings, const sk_model *model, sk_error *error)
{
    if (!cJSON_IsObject(settings->loci) || cJSON_GetArraySize(settings->loci) > SK_MOST_LOCI) {
        return sk_json_fail(error, settings->loci,
                            "wright_fisher.loci: expected an object of at most %d named loci",
                            SK_MOST_LOCI);
    }
    for (cJSON *node = settings->loci->child; node; node = node->next) {
        if (read_locus(node, model, &settings->by_name[settings->locus_count++], error) != SK_OK) {
            return error->status;
        }
    }
    qsort(settings->by_name, settings->locus_count, sizeof(sk_locus), by_name);
    return SK_OK;
}

/* No event changes the loci, so an island's own copy of the settings keeps those that it has. */
sk_status sk_loci_configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_wright_fisher *settings = species->settings;
    if (settings->locus_count == 0 && read_loci(settings, model, error) != SK_OK) {
        return error->status;
    }
    for (uint32_t i = 0; i < settings->locus_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "allele_count_%s", settings->by_name[i].name);
        sk_species_declare(species, SK_GAUGE, name, "copies", "copies of allele 1 at this locus");
    }
    species->mind_size = 2 * (size_t)settings->locus_count;
    return SK_OK;
}

void sk_locus_fitness(const sk_locus *locus, int32_t habitat, double fitness[3])
{
    double selection =
        locus->by_habitat ? locus->by_habitat[habitat] : locus->selection->valuedouble;
    fitness[0] = 1;
    fitness[1] = 1 + locus->dominance * selection;
    fitness[2] = 1 + selection;
}

void sk_loci_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_wright_fisher *settings = species->settings;
    uint8_t *alleles = child.mind;
    for (uint32_t i = 0; i < 2 * settings->locus_count; i++) {
        alleles[i] = sk_random_chance(random, settings->by_name[i / 2].frequency);
    }
}

void sk_loci_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                     const sk_creature *father, sk_random *random)
{
    const sk_wright_fisher *settings = species->settings;
    const uint8_t *parents[2] = {mother->mind, (father ? father : mother)->mind};
    uint8_t *alleles = child.mind;
    /* A bit for each of the child's copies: whether it is its parent's other one. */
    uint64_t crossed = father ? sk_random_bits(random) : 0;
    for (uint32_t i = 0; i < 2 * settings->locus_count; i++) {
        alleles[i] = parents[i % 2][i ^ (crossed >> i & 1)];
        double mutation = settings->by_name[i / 2].mutation * species->mutation;
        if (mutation > 0 && sk_random_chance(random, mutation)) {
            alleles[i] ^= 1;
        }
    }
}

void sk_loci_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_wright_fisher *settings = species->settings;
    uint8_t *alleles = mind;
    for (size_t i = 0; section == SK_GENOME && i < settings->locus_count; i++) {
        if (sk_visit_has(codec, settings->by_name[i].name)) {
            SK_VISIT_ARRAY(codec, settings->by_name[i].name, &alleles[2 * i], 2, 0, 1);
        }
    }
}

void sk_loci_report(const sk_population *population, double *values)
{
    const sk_wright_fisher *settings = population->species->settings;
    for (size_t i = 0; i < settings->locus_count; i++) {
        uint32_t copies = 0;
        for (uint32_t slot = 0; slot < population->living.count; slot++) {
            const uint8_t *alleles = sk_mind_at(population, slot);
            copies += alleles[2 * i] + alleles[2 * i + 1];
        }
        values[i] = copies;
    }
}
