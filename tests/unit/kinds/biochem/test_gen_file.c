#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lab.h"

static void add_gene(sk_buffer *file, uint8_t type, uint8_t subtype, const uint8_t *payload,
                     size_t size)
{
    sk_buffer_add(file, (uint8_t[]){'g', 'e', 'n', 'e', type, subtype, 0, 0, 2, 23}, 10);
    sk_buffer_add(file, payload, size);
}

#define GENE(file, type, subtype, size, ...)                                                       \
    add_gene(file, type, subtype, (uint8_t[size]){__VA_ARGS__}, size)

static sk_buffer sample(void)
{
    sk_buffer file = {0};
    GENE(&file, 0, 0, 112, 1, 2, 7, 16, 0, 10, 8, 3, 200);
    GENE(&file, 1, 0, 8, 0, 6, 14, 50, 1, 2, 3, 1);
    GENE(&file, 1, 0, 8, 1, 4, 9, 1, 0, 0, 255, 0); /* a gait */
    GENE(&file, 1, 1, 8, 1, 4, 3, 5, 6, 24, 49, 6);
    GENE(&file, 1, 2, 9, 1, 57, 1, 0, 2, 58, 1, 0, 64);
    GENE(&file, 1, 3, 256, 8, 9, 80);
    GENE(&file, 1, 4, 2, 56, 255);
    GENE(&file, 2, 0, 13, 4, 128, 1, 255, 4, 17, 80);
    GENE(&file, 2, 5, 9, 2, 6, 1, 2, 0, 0, 1, 49, 255);
    GENE(&file, 2, 3, 16, 'g', 'e', 'n', 'd');
    sk_buffer_add(&file, "gend and padding", 16);
    return file;
}

/* The note or the error. The copy is exact, so that a sanitizer sees any read past its end. */
static const char *outcome(sk_bio_genome *genome, const char *bytes, size_t size)
{
    static sk_error error;
    sk_buffer note = {0};
    uint8_t *copy = sk_copy(bytes, size);
    genome->count = 0;
    if (sk_bio_read_gen(genome, copy, size, &note, &error) == SK_OK) {
        sk_error_set(&error, SK_OK, "%s", note.data);
    }
    free(copy);
    sk_buffer_free(&note);
    return error.message;
}

#define HOLDS(gene, ...) (memcmp((gene).bytes, (uint8_t[13]){__VA_ARGS__}, 13) == 0)

TEST(each_type_of_gene_is_translated_and_the_note_counts_them)
{
    sk_buffer file = sample();
    sk_bio_genome genome;
    ASSERT_CONTAINS(outcome(&genome, file.data, file.size),
                    "used 8 genes (1 lobe, 1 receptor, 1 emitter, 1 reaction, 1 half_life, "
                    "1 amount, 1 stimulus, 1 instinct); skipped 2 genes (1 receptor, 1 for looks)");
    const sk_bio_gene *genes = genome.genes;
    CU_ASSERT_EQUAL_FATAL(genome.count, 10);
    CU_ASSERT(HOLDS(genes[0], SK_BIO_PERCEPTION, 7, 16, 0, 10, 8, 3, 200, 0, 255, 255, 255));
    CU_ASSERT_STRING_EQUAL(sk_bio_locus_names[genes[1].receptor.locus], "decision.chemical_1");
    CU_ASSERT(genes[1].stage == 2 && genes[1].flags == 23 && genes[1].receptor.gain == 3);
    CU_ASSERT(HOLDS(genes[2], SK_BIO_AT_HOT, 5, 6, 24, 49, 6));
    CU_ASSERT(HOLDS(genes[3], SK_BIO_STARCH, 1, 0, 0, SK_BIO_GLUCOSE, 2, 0, 0, 64));
    CU_ASSERT(HOLDS(genes[4], 0, 1, 8) && HOLDS(genes[5], 2, 0, 80) && HOLDS(genes[6], 3, 252, 0));
    CU_ASSERT(HOLDS(genes[7], SK_BIO_AGEING, 255));
    CU_ASSERT(HOLDS(genes[8], SK_BIO_ON_WOUNDED, 128, 1, 255, SK_BIO_FELT_ASLEEP, 17, 80));
    CU_ASSERT(HOLDS(genes[9], SK_BIO_SOURCE, BERRY, SK_BIO_DRIVE, 2, 0, 0, SK_BIO_PUSH, 49, 255));
    sk_buffer_free(&file);
}

TEST(a_file_cut_anywhere_is_refused_at_the_start_of_the_broken_gene)
{
    sk_buffer file = sample();
    sk_bio_genome genome;
    size_t start = 0;
    for (size_t size = 1; size < file.size - 12; size++) {
        start = memcmp(file.data + size, "gene", 4) == 0 || size == file.size - 16 ? size : start;
        char expected[64];
        snprintf(expected, sizeof expected, "byte %zu: the file is cut off", start);
        ASSERT_CONTAINS(outcome(&genome, file.data, size), expected);
    }
    sk_buffer_free(&file);
}

TEST(a_foreign_file_is_refused_with_the_offset_and_cause)
{
    sk_buffer file = sample();
    sk_bio_genome genome;
    ASSERT_CONTAINS(outcome(&genome, "dna2gene", 8), "byte 0: expected \"gene\" or \"gend\"");
    ASSERT_CONTAINS(outcome(&genome, "gend", 4), "byte 0: the genome ends with no usable gene");
    file.data[122 + 4] = 3;
    ASSERT_CONTAINS(outcome(&genome, file.data, file.size),
                    "byte 122: Creatures 1 has no gene of type 3.0");
    sk_buffer_free(&file);
}

TEST(a_file_with_more_genes_than_fit_is_refused)
{
    sk_buffer file = {0};
    sk_bio_genome genome;
    uint8_t rates[256];
    for (unsigned i = 0; i < 256; i++) {
        rates[i] = (uint8_t)(8 * i);
    }
    for (int i = 0; i < 3; i++) {
        add_gene(&file, 1, 3, rates, sizeof rates);
    }
    ASSERT_CONTAINS(outcome(&genome, file.data, file.size), "byte 532: a genome holds at most 512");
    sk_buffer_free(&file);
}
