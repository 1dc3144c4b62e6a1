/* Reads a species' `chromosomes` and `loci`, and lays out its genome. */
#include <math.h>
#include <string.h>

#include "config/reader.h"
#include "formats/text.h"
#include "world/selection.h"

static sk_status read_chromosome(sk_reader *reader, cJSON *node, const char *path,
                                 sk_chromosome *chromosome)
{
    if (sk_read_fields(reader, sk_chromosome_fields, node, chromosome, path) != SK_OK) {
        return reader->error->status;
    }
    if (chromosome->length == 0) {
        double bases = 1e8 * (chromosome->morgans > 0 ? chromosome->morgans : 1);
        chromosome->length = (int32_t)fmax(1, floor(bases + 0.5));
        sk_json_put(node, "length", sk_json_number(chromosome->length));
    }
    return SK_OK;
}

static sk_status read_chromosomes(sk_reader *reader, sk_species *species, const char *path)
{
    cJSON *list = species->chromosomes;
    if (sk_read_list(reader, list, path) != SK_OK) {
        return reader->error->status;
    }
    if (cJSON_GetArraySize(list) > SK_MOST_CHROMOSOMES) {
        return sk_json_fail(reader->error, list, "%s: there can be at most %d", path,
                            SK_MOST_CHROMOSOMES);
    }
    sk_arena *arena = &reader->config->arena;
    sk_chromosome *all = sk_arena_alloc(arena, (size_t)cJSON_GetArraySize(list), sizeof *all);
    int count = 0;
    double morgans = 0;
    for (cJSON *node = list->child; node; node = node->next, count++) {
        if (read_chromosome(reader, node, sk_path_index(path, count).text, &all[count]) != SK_OK) {
            return reader->error->status;
        }
        morgans += all[count].morgans;
    }
    if (morgans > SK_MOST_MORGANS) {
        return sk_json_fail(reader->error, list,
                            "%s: they add up to %g morgans, and the most is %d", path, morgans,
                            SK_MOST_MORGANS);
    }
    sk_genome_init(&species->genome, all, (uint32_t)count, (uint32_t)species->markers.count, arena);
    return SK_OK;
}

/* Checks the `chromosome` and `at` that were read from `node` into a locus, and sets its base. */
static sk_status read_place(sk_reader *reader, const sk_species *species, const cJSON *node,
                            const char *path, sk_locus *locus)
{
    const sk_genome *genome = &species->genome;
    const cJSON *number = sk_json_get(node, "chromosome"), *at = sk_json_get(node, "at");
    const cJSON *given = number ? number : at;
    if (genome->chromosome_count == 0) {
        return !given ? SK_OK
                      : sk_json_fail(reader->error, given,
                                     "%s.%s: the species has no \"chromosomes\"; give it some, or "
                                     "leave this out and the locus is unlinked",
                                     path, given->string);
    }
    if ((uint32_t)locus->chromosome >= genome->chromosome_count) {
        return sk_json_fail(reader->error, number,
                            "%s.chromosome: there is no chromosome %d; the species has %u, "
                            "numbered from 0",
                            path, locus->chromosome, genome->chromosome_count);
    }
    if (!at) {
        return sk_json_fail(reader->error, node,
                            "%s: needs \"at\", its place on the chromosome in morgans", path);
    }
    double morgans = genome->chromosomes[locus->chromosome].morgans;
    if (locus->at > morgans) {
        return sk_json_fail(reader->error, at,
                            "%s.at: %s is off chromosome %d, which runs from 0 to %s morgans", path,
                            sk_text_of_double(locus->at).text, locus->chromosome,
                            sk_text_of_double(morgans).text);
    }
    sk_genome_locate(genome, locus);
    return SK_OK;
}

/* A chance cannot exceed 1, so the fittest genotype in each habitat is the one that is sure to
 * live. */
static void tabulate_viability(sk_locus *locus, const sk_model *model)
{
    double(*table)[3] = sk_arena_alloc(model->arena, model->habitat_count + 1, sizeof *table);
    for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
        double *row = table[habitat + 1];
        sk_locus_fitness(locus, habitat, row);
        double best = fmax(row[0], fmax(row[1], row[2]));
        for (int copies = 0; copies < 3; copies++) {
            row[copies] /= best;
        }
    }
    locus->viability = (const double(*)[3])table;
}

static sk_status read_selected(sk_reader *reader, sk_species *species, const char *path)
{
    const sk_model *model = &reader->config->plan.model;
    sk_locus *loci = sk_arena_alloc(model->arena, SK_MOST_LOCI, sizeof *loci);
    uint32_t count = 0;
    if (sk_loci_read(sk_locus_fields, species->loci, model, path, loci, &count, reader->error) !=
        SK_OK) {
        return reader->error->status;
    }
    for (sk_locus *locus = loci; locus < loci + count; locus++) {
        if (read_place(reader, species, sk_json_get(species->loci, locus->name),
                       sk_path_join(path, locus->name).text, locus) != SK_OK) {
            return reader->error->status;
        }
        tabulate_viability(locus, model);
    }
    if (count > 0) {
        species->selects = true;
        species->genome.selected = (uint8_t)sk_genome_add(&species->genome, SK_SELECTED_TRACK,
                                                          "loci", loci, count, model->arena);
    }
    return SK_OK;
}

/* Each trait's loci are offset by another step of the golden ratio, so that they do not fall on
 * the markers or on each other's. */
static void add_trait_loci(sk_species *species, sk_arena *arena)
{
    sk_genome *genome = &species->genome;
    double phase = 0.5;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        if (trait->type && trait->loci > 0) {
            phase += 0.6180339887498949;
            phase -= floor(phase);
            sk_locus *loci = sk_genome_spread(genome, (uint32_t)trait->loci, phase, arena);
            genome->of_trait[t] = (uint8_t)sk_genome_add(genome, SK_TRAIT_TRACK, trait->type->name,
                                                         loci, (uint32_t)trait->loci, arena);
            genome->tracks[genome->of_trait[t]].trait = t;
        }
    }
}

sk_status sk_read_genes(sk_reader *reader, sk_species *species, const char *path)
{
    if (read_chromosomes(reader, species, sk_path_join(path, "chromosomes").text) != SK_OK ||
        read_selected(reader, species, sk_path_join(path, "loci").text) != SK_OK) {
        return reader->error->status;
    }
    add_trait_loci(species, &reader->config->arena);
    return SK_OK;
}

static bool same_track(const sk_track *ours, const sk_track *theirs)
{
    bool same = ours->sort == theirs->sort && ours->count == theirs->count &&
                strcmp(ours->name, theirs->name) == 0;
    for (uint32_t i = 0; same && ours->loci && i < ours->count; i++) {
        const sk_locus *our = &ours->loci[i], *their = &theirs->loci[i];
        same = our->base == their->base && !our->name == !their->name &&
               (!our->name || strcmp(our->name, their->name) == 0);
    }
    return same;
}

sk_status sk_same_loci(const sk_species *ours, const sk_species *theirs, const char *path,
                       sk_error *error)
{
    for (uint32_t t = 0; t < ours->trait_count; t++) {
        if (ours->traits[t].loci != theirs->traits[t].loci) {
            return sk_fail(error, SK_BAD_INPUT,
                           "%s.%s.%s.loci: a branch cannot change this; in the parent run it is %d",
                           path, sk_trait_group(ours, t), ours->traits[t].type->name,
                           theirs->traits[t].loci);
        }
    }
    const sk_genome *our = &ours->genome, *their = &theirs->genome;
    for (uint32_t k = 0; k < our->track_count || k < their->track_count; k++) {
        if (k >= our->track_count || k >= their->track_count ||
            !same_track(&our->tracks[k], &their->tracks[k])) {
            return sk_fail(error, SK_BAD_INPUT,
                           "%s.%s: a branch must have the loci of its parent run, in their places",
                           path, (k < our->track_count ? our : their)->tracks[k].name);
        }
    }
    return SK_OK;
}
