#include <stdlib.h>
#include <string.h>

#include "lab.h"

/* Numbered amount genes, whose amount says which parent they came from. */
static sk_bio_genome parent(uint32_t count, uint8_t flags, uint8_t amount)
{
    sk_bio_genome genome = {count};
    for (uint32_t i = 0; i < count; i++) {
        genome.genes[i] =
            (sk_bio_gene){.type = SK_BIO_GENE_AMOUNT, .flags = flags, .amount = {0, amount}};
        sk_bio_gene_set_id(&genome.genes[i], i);
    }
    return genome;
}

typedef struct {
    int switches, duplicates, cuts, fathers;
} tally;

static tally breed(const sk_bio_genome *mother, const sk_bio_genome *father, double slip)
{
    sk_random random = sk_random_keyed(1, 0, 0, "cross");
    tally seen = {0};
    for (int birth = 0; birth < 1000; birth++) {
        sk_bio_genome child;
        sk_bio_cross(&child, mother, father, 25, slip, &random);
        for (uint32_t i = 1; i < child.count; i++) {
            int step = sk_bio_gene_id(&child.genes[i]) - sk_bio_gene_id(&child.genes[i - 1]);
            seen.switches += child.genes[i].amount.amount != child.genes[i - 1].amount.amount;
            seen.duplicates += step < 1;
            seen.cuts += step > 1;
            seen.fathers += child.genes[i].amount.amount;
        }
    }
    return seen;
}

TEST(crossover_copies_runs_of_25_and_one_switch_in_81_duplicates_or_cuts)
{
    sk_bio_genome mother = parent(400, 7, 0), father = parent(400, 7, 1);
    tally seen = breed(&mother, &father, 1.0 / 81);
    CU_ASSERT(abs(seen.switches - 15650) < 400);
    CU_ASSERT(abs(seen.fathers - 199500) < 5000);
    CU_ASSERT(abs(seen.duplicates - 97) < 40 && abs(seen.cuts - 97) < 40);
}

TEST(flags_forbid_duplicating_and_cutting)
{
    sk_bio_genome genome = parent(400, SK_BIO_DUPLICABLE, 0);
    tally seen = breed(&genome, &genome, 1);
    CU_ASSERT(seen.duplicates > 0 && seen.cuts == 0);
    genome = parent(400, SK_BIO_CUTTABLE, 0);
    seen = breed(&genome, &genome, 1);
    CU_ASSERT(seen.duplicates == 0 && seen.cuts > 0);
}

TEST(parents_stay_aligned_past_a_gene_that_one_of_them_lacks)
{
    sk_bio_genome mother = parent(100, 7, 0), father = parent(100, 7, 1);
    memmove(&father.genes[10], &father.genes[11], 89 * sizeof(sk_bio_gene));
    father.count--;
    tally seen = breed(&mother, &father, 0);
    CU_ASSERT_EQUAL(seen.duplicates, 0);
    CU_ASSERT(abs(seen.cuts - 500) < 70);
}

TEST(with_no_slip_a_clone_is_exact_even_where_genes_share_an_id)
{
    sk_random random = sk_random_keyed(1, 0, 0, "clone");
    sk_bio_genome genome = parent(100, 7, 0), child;
    sk_bio_gene_set_id(&genome.genes[41], 40); /* as a duplication leaves it */
    sk_bio_gene_set_id(&genome.genes[70], 65); /* as an edit might */
    int changed = 0;
    for (int birth = 0; birth < 1000; birth++) {
        sk_bio_cross(&child, &genome, &genome, 25, 0, &random);
        changed +=
            child.count != genome.count || memcmp((uint8_t *)child.genes, (uint8_t *)genome.genes,
                                                  genome.count * sizeof(sk_bio_gene)) != 0;
    }
    CU_ASSERT_EQUAL(changed, 0);
}

/* About 19 duplications and 19 cuts are expected. */
TEST(duplicates_do_not_multiply_down_a_line_of_500_clones)
{
    sk_random random = sk_random_keyed(1, 0, 0, "line");
    sk_bio_genome genome = parent(144, 7, 0), child;
    for (int generation = 0; generation < 500; generation++) {
        sk_bio_cross(&child, &genome, &genome, 25, 1.0 / 81, &random);
        genome = child;
    }
    CU_ASSERT(abs((int)genome.count - 144) < 25);
}

TEST(a_full_genome_takes_no_duplicate_and_keeps_its_last_gene)
{
    sk_bio_genome full = parent(SK_BIO_MOST_GENES, SK_BIO_DUPLICABLE, 0);
    tally seen = breed(&full, &full, 1);
    CU_ASSERT(seen.duplicates == 0 && seen.cuts == 0);
}

TEST(a_mutable_byte_changes_one_time_in_1601_and_low_bits_most)
{
    sk_random random = sk_random_keyed(1, 0, 0, "mutate");
    sk_bio_genome original = parent(500, SK_BIO_MUTABLE, 0);
    original.genes[7].flags = 0;
    int flips[256] = {0};
    for (int birth = 0; birth < 3202; birth++) {
        sk_bio_genome child = original;
        sk_bio_mutate(&child, 1.0 / 1601, &random);
        for (uint32_t i = 0; i < child.count; i++) {
            flips[child.genes[i].amount.amount]++;
        }
    }
    CU_ASSERT(abs(500 * 3202 - flips[0] - 998) < 125);
    CU_ASSERT(abs(flips[1] - 500) < 90 && abs(flips[2] - 250) < 65 && abs(flips[4] - 125) < 45);
    sk_bio_mutate(&original, 1, &random);
    CU_ASSERT(original.genes[7].amount.amount == 0 && original.genes[8].amount.amount != 0);
}

TEST(random_genomes_print_and_read_back_exactly)
{
    sk_random random = sk_random_keyed(1, 0, 0, "print");
    sk_bio_genome genome = {0}, again = {0};
    lab_randomise(&genome, 0, SK_BIO_MOST_GENES, &random);
    sk_buffer text = {0};
    sk_codec codec;
    sk_error error;
    cJSON *root = NULL;
    sk_codec_to_json(&codec, &text);
    sk_bio_genome_visit(&genome, &codec);
    sk_visit_leave(&codec);
    CU_ASSERT_EQUAL_FATAL(sk_json_parse(text.data, &root, &error), SK_OK);
    sk_codec_from_json(&codec, root, &error);
    sk_bio_genome_visit(&again, &codec);
    CU_ASSERT(!codec.failed && again.count == genome.count);
    CU_ASSERT_EQUAL(memcmp((uint8_t *)again.genes, (uint8_t *)genome.genes, sizeof again.genes), 0);
    cJSON_Delete(root);
    sk_buffer_free(&text);
}

static const char *refusal(const char *keys)
{
    return fixture_refusal("{'islands':{'count':1},'species':{'x':{'kind':'biochem',%s}}}", keys);
}

#define GENE(text) "'founders':{'genome':{'genes':[{" text "}]}}"

TEST(a_bad_gene_or_setting_is_refused_by_name)
{
    ASSERT_CONTAINS(refusal(GENE("'gene':'amount','chemical':'glucos','amount':1")), "glucose");
    ASSERT_CONTAINS(refusal(GENE("'gene':'amount','chemical':1,'amount':256")), "0 to 255");
    ASSERT_CONTAINS(refusal(GENE("'gene':'amount','chemical':1")), "amount: missing");
    ASSERT_CONTAINS(refusal(GENE("'gene':'lobe','lobe':0,'width':1,'gian':1")), "unknown key");
    ASSERT_CONTAINS(refusal(GENE("'gene':'reaction','reactants':[[1,17]],'rate':1")), "0 to 16");
    ASSERT_CONTAINS(refusal("'founders':{'genome':'norn'}"), ".gen file");
    ASSERT_CONTAINS(refusal("'biochem':{'chemicals':['starch',57]}"), "listed twice");
    ASSERT_CONTAINS(refusal("'biochem':{'chemicals':['starhc']}"), "starch");
    ASSERT_CONTAINS(refusal("'biochem':{'gamete_lost_below':200}"), "above gamete_made_above");
    ASSERT_CONTAINS(refusal("'learning':{'inherit_acquired':1}"), "holds no weights");
}
