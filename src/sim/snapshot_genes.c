/* A creature's row has its haplotype from its mother in the first half, and the other in the
 * second. In each half the tracks follow one another, and those of bits start on a byte. */
#include "sim/snapshot_genes.h"

#include <stdlib.h>
#include <string.h>

#include "world/mating.h"

static bool covers(const sk_species *species, bool all)
{
    /* Markers show whether groups that choose their own sort have kept apart. */
    return all || !sk_genome_is_bare(&species->genome) || sk_chooses_mates(species);
}

static sk_number type_of(const sk_track *track)
{
    return track->sort == SK_TRAIT_TRACK ? SK_F32 : SK_U8;
}

/* In values of its column. */
static size_t width_of(const sk_track *track)
{
    return type_of(track) == SK_F32 ? track->count : (track->count + 7) / 8;
}

/* Where a track starts in a half of its column; or, for one past the last, where they all end. */
static size_t start_of(const sk_genome *genome, sk_number type, uint32_t track)
{
    size_t start = 0;
    for (uint32_t k = 0; k < track; k++) {
        start += type_of(&genome->tracks[k]) == type ? width_of(&genome->tracks[k]) : 0;
    }
    return start;
}

static uint64_t count_creatures(const sk_island *island)
{
    return (uint64_t)sk_island_population(island);
}

static void copy_track(const sk_column *column, const sk_population *population, uint32_t k,
                       char *rows)
{
    const sk_genome *genome = &population->species->genome;
    const sk_track *track = &genome->tracks[k];
    size_t size = sk_number_size(column->type), half = column->width / 2 * size;
    size_t start = start_of(genome, column->type, k) * size;
    for (size_t haplotype = 0; haplotype < 2 * (size_t)population->living.count; haplotype++) {
        memcpy(rows + haplotype * half + start,
               population->living.genes + haplotype * genome->words + track->offset,
               width_of(track) * size);
    }
}

static void fill_genes(const sk_column *column, const sk_island *island, void *rows)
{
    char *next = rows;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        const sk_genome *genome = &population->species->genome;
        size_t size = population->living.count * column->width * sk_number_size(column->type);
        if (size == 0) {
            continue;
        }
        memset(next, 0, size);
        for (uint32_t k = 0; k < genome->track_count; k++) {
            if (covers(population->species, column->which) &&
                type_of(&genome->tracks[k]) == column->type) {
                copy_track(column, population, k, next);
            }
        }
        next += size;
    }
}

size_t sk_gene_columns(const sk_model *model, bool all, sk_column columns[SK_GENE_COLUMNS])
{
    static const sk_column both[SK_GENE_COLUMNS] = {
        {"allele_bits", SK_U8, count_creatures, fill_genes},
        {"allele_effects", SK_F32, count_creatures, fill_genes}};
    size_t count = 0;
    for (size_t c = 0; c < SK_GENE_COLUMNS; c++) {
        sk_column column = both[c];
        column.which = all;
        for (uint32_t s = 0; s < model->species_count; s++) {
            const sk_genome *genome = &model->species[s].genome;
            size_t width = 2 * start_of(genome, column.type, genome->track_count);
            if (covers(&model->species[s], all) && width > column.width) {
                column.width = width;
            }
        }
        if (column.width > 0) {
            columns[count++] = column;
        }
    }
    return count;
}

static void describe_loci(cJSON *object, const sk_track *track, bool mapped)
{
    cJSON *names = track->loci[0].name ? sk_json_put(object, "names", sk_json_array()) : NULL;
    cJSON *bases = mapped ? sk_json_put(object, "bases", sk_json_array()) : NULL;
    for (uint32_t i = 0; i < track->count; i++) {
        if (names) {
            cJSON_AddItemToArray(names, sk_json_text(track->loci[i].name));
        }
        if (bases) {
            cJSON_AddItemToArray(bases, sk_json_number((double)track->loci[i].base));
        }
    }
}

static cJSON *describe_track(const sk_species *species, uint32_t k)
{
    static const char *const sorts[] = {"marker", "selected", "trait"};
    const sk_genome *genome = &species->genome;
    const sk_track *track = &genome->tracks[k];
    cJSON *object = sk_json_object();
    sk_json_put(object, "sort",
                sk_json_text(track->sort == SK_CLAIMED_TRACK ? track->name : sorts[track->sort]));
    if (track->sort == SK_TRAIT_TRACK) {
        const char *prefix = sk_trait_prefix(species, track->trait);
        char *name = sk_format("%s%s%s", prefix, *prefix ? "_" : "", track->name);
        sk_json_put(object, "trait", sk_json_text(name));
        free(name);
    }
    sk_json_put(object, "count", sk_json_number(track->count));
    sk_json_put(object, "start", sk_json_number((double)start_of(genome, type_of(track), k)));
    if (track->loci && track->count > 0) {
        describe_loci(object, track, genome->chromosome_count > 0);
    }
    return object;
}

void sk_put_genomes(cJSON *attributes, const sk_model *model, bool all)
{
    cJSON *genomes = sk_json_object();
    for (const sk_species *species = model->species;
         species < model->species + model->species_count; species++) {
        if (!covers(species, all)) {
            continue;
        }
        cJSON *genome = sk_json_put(genomes, species->name, sk_json_object());
        sk_json_put(genome, "chromosomes", sk_json_copy(species->chromosomes));
        cJSON *tracks = sk_json_put(genome, "tracks", sk_json_array());
        for (uint32_t k = 0; k < species->genome.track_count; k++) {
            cJSON_AddItemToArray(tracks, describe_track(species, k));
        }
    }
    if (genomes->child) {
        sk_buffer text = {0};
        sk_json_write(&text, genomes, false);
        sk_json_put(attributes, "genomes", sk_json_text(text.data));
        sk_buffer_free(&text);
    }
    cJSON_Delete(genomes);
}
