/* What the kind reports: the use of each command, where energy comes from, and the genomes. */
#include <stdlib.h>

#include "base/maths.h"
#include "kinds/program/program.h"

#define HELP(name) "times that " #name " was executed",

static void declare_uses(sk_species *species, int first, int end)
{
    static const char *const helps[SK_COMMANDS] = {SK_EACH_COMMAND(HELP)};
    for (int command = first; command < end; command++) {
        char name[] = "use_...";
        char *mnemonic = name + sizeof name - 1 - SK_MNEMONIC_LENGTH;
        for (int i = 0; i < SK_MNEMONIC_LENGTH; i++) {
            char letter = sk_mnemonics[command][i];
            mnemonic[i] = (char)(letter >= 'A' ? letter - 'A' + 'a' : letter);
        }
        sk_species_declare(species, SK_COUNTER, name, "commands", helps[command]);
    }
}

void sk_program_declare_statistics(sk_species *species)
{
    declare_uses(species, 0, SK_ORIGINAL_COMMANDS);
    sk_species_declare(species, SK_COUNTER, "instructions", "commands", "commands executed");
    sk_species_declare(species, SK_COUNTER, "sensor_reads", "readings",
                       "searches, checks of a neighbour and signals read");
    sk_species_declare(species, SK_COUNTER, "sun_energy", "energy",
                       "energy gathered by ENE, for itself or a neighbour");
    sk_species_declare(species, SK_COUNTER, "attack_energy", "energy",
                       "energy taken from prey by ATK");
    sk_species_declare(species, SK_COUNTER, "infections", "infections",
                       "genomes that its VIR rewrote");
    sk_species_declare(species, SK_COUNTER, "infections_resisted", "infections",
                       "times that its VIR met an immune program with other code");
    sk_species_declare(species, SK_GAUGE, "sun_share", "1",
                       "the sun's share of energy from sun and attack since the previous row");
    sk_species_declare(species, SK_GAUGE, "attack_share", "1",
                       "attack's share of energy from sun and attack since the previous row");
    sk_species_declare(species, SK_GAUGE, "genome_length", "commands", "mean length of a genome");
    sk_species_declare(species, SK_GAUGE, "longest_genome", "commands",
                       "length of the longest genome");
    sk_species_declare(species, SK_GAUGE, "genotypes", "genotypes", "number of different genomes");
    sk_species_declare(species, SK_GAUGE, "diversity", "1",
                       "chance that two creatures, drawn with replacement, differ in code");
    declare_uses(species, SK_ORIGINAL_COMMANDS, SK_COMMANDS);
}

static void report_shares(const int64_t *counters, double *values)
{
    double sun = (double)counters[SK_PROGRAM_SUN_ENERGY];
    double attack = (double)counters[SK_PROGRAM_ATTACK_ENERGY];
    if (sun + attack > 0) {
        values[SK_PROGRAM_SUN_SHARE] = sun / (sun + attack);
        values[SK_PROGRAM_ATTACK_SHARE] = attack / (sun + attack);
    }
}

static void report_lengths(const sk_population *population, double *values)
{
    int64_t total = 0, longest = 0;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        const sk_program_mind *mind = sk_mind_at(population, slot);
        total += mind->length;
        longest = sk_max(longest, mind->length);
    }
    values[SK_PROGRAM_GENOME_LENGTH] = (double)total / population->living.count;
    values[SK_PROGRAM_LONGEST_GENOME] = (double)longest;
}

typedef struct {
    uint32_t id, carriers;
} genotype;

/* Counts the carriers of each genome, by its hash, in an open hash table. */
static void report_diversity(const sk_population *population, double *values)
{
    uint32_t count = population->living.count;
    uint32_t size = count + count / 2 + 1;
    genotype *table = sk_alloc(size, sizeof *table);
    int64_t genotypes = 0, like_pairs = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t id = population->living.lives[slot].signature;
        uint32_t at = (uint32_t)((uint64_t)id * size >> 32);
        while (table[at].carriers > 0 && table[at].id != id) {
            at = at + 1 < size ? at + 1 : 0;
        }
        genotypes += table[at].carriers == 0;
        like_pairs += 2 * table[at].carriers + 1;
        table[at] = (genotype){id, table[at].carriers + 1};
    }
    free(table);
    values[SK_PROGRAM_GENOTYPES] = (double)genotypes;
    values[SK_PROGRAM_DIVERSITY] = 1 - (double)like_pairs / ((double)count * count);
}

void sk_program_report(const sk_population *population, double *values)
{
    report_shares(population->counters, values);
    report_lengths(population, values);
    report_diversity(population, values);
}
