/* The targets for founders' genomes: mnemonics, each kind's JSON, saved creatures and .gen files.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "world/visit.h"

static bool use_genome(const char *kind, const char *name, const sk_buffer *bytes)
{
    char *config =
        sk_format("{\"world\": {\"width\": 4, \"height\": 3}, \"species\": {\"a\": {"
                  "\"kind\": \"%s\", \"founders\": {\"count\": 2, \"genome\": \"%s\"}}}}",
                  kind, name);
    fuzz_mount("config.json", config, strlen(config));
    fuzz_mount(name, bytes->data, bytes->size);
    bool accepted = fuzz_use_config(NULL, false);
    free(config);
    return accepted;
}

enum { AS_MNEMONICS, AS_JSON, AS_CREATURES, GENOME_VARIANTS };

static bool accepts_genome(size_t variant, const sk_buffer *bytes)
{
    if (variant % GENOME_VARIANTS == AS_MNEMONICS) {
        return use_genome("program", "genome.txt", bytes);
    }
    fuzz_species owner = fuzz_species_at(variant / GENOME_VARIANTS);
    char *setting = sk_format("species.%s.founders={\"count\": 2, \"%s\": \"genome.json\"}",
                              owner.example->config.plan.model.species_names[owner.species],
                              variant % GENOME_VARIANTS == AS_JSON ? "genome" : "file");
    fuzz_mount("config.json", owner.example->text.data, owner.example->text.size);
    fuzz_mount("genome.json", bytes->data, bytes->size);
    bool accepted = fuzz_use_config(setting, false);
    free(setting);
    return accepted;
}

static void seed_from_creature(size_t variant, sk_population *population)
{
    enum { LONGEST_LINE = 1 << 14 };
    sk_buffer text = {0};
    sk_creature_print(population, 0, &text);
    if (text.size <= LONGEST_LINE) {
        fuzz_seed_text(variant + AS_CREATURES, text.data);
    }
    cJSON *line = NULL;
    sk_error error;
    if (population->species->mind_size > 0 && sk_json_parse(text.data, &line, &error) == SK_OK) {
        text.size = 0;
        sk_json_write(&text, sk_json_get(line, "genome"), false);
        fuzz_seed_text(variant + AS_JSON, text.data);
    }
    cJSON_Delete(line);
    sk_buffer_free(&text);
}

static void sow_genomes(void)
{
    fuzz_seed_text(AS_MNEMONICS, "TO0 ENE REP");
    fuzz_seed_text(AS_MNEMONICS,
                   "# a hunter\r\nto0 ene LFN WSI MOV\r\nRSI SWP REP IMM LDI VIR\r\n");
    for (size_t i = 0; i < fuzz_species_count(); i++) {
        fuzz_species owner = fuzz_species_at(i);
        sk_sim world = fuzz_world_found(&owner.example->config.plan, 1);
        sk_population *population = &world.demes->island.populations[owner.species];
        if (population->living.count > 0) {
            seed_from_creature(i * GENOME_VARIANTS, population);
        }
        sk_sim_free(&world);
    }
}

const fuzz_target fuzz_genome = {"genome", accepts_genome, sow_genomes};

static bool accepts_gen(size_t variant, const sk_buffer *bytes)
{
    (void)variant;
    return use_genome("biochem", "genome.gen", bytes);
}

/* One gene of each type that is used. Skerry ships no genome of the game. */
static void sow_gen(void)
{
    static const struct {
        uint8_t type, subtype;
        uint16_t size;
        uint8_t payload[256];
    } genes[] = {{0, 0, 112, {1, 2, 7, 16, 0, 10, 8, 3, 200}},
                 {1, 0, 8, {0, 6, 14, 50, 1, 2, 3, 1}},
                 {1, 1, 8, {1, 4, 3, 5, 6, 24, 49, 6}},
                 {1, 2, 9, {1, 57, 1, 0, 2, 58, 1, 0, 64}},
                 {1, 3, 256, {8, 9, 80}},
                 {1, 4, 2, {56, 255}},
                 {2, 0, 13, {4, 128, 1, 255, 4, 17, 80}},
                 {2, 5, 9, {2, 6, 1, 2, 0, 0, 1, 49, 255}}};
    sk_buffer file = {0};
    for (size_t i = 0; i < SK_COUNT(genes); i++) {
        sk_buffer_add(&file, "gene", 4);
        sk_buffer_add(&file, (uint8_t[]){genes[i].type, genes[i].subtype, 0, 0, 0, 7}, 6);
        sk_buffer_add(&file, genes[i].payload, genes[i].size);
    }
    sk_buffer_add(&file, "gend", 4);
    fuzz_seed(0, file.data, file.size);
    sk_buffer_free(&file);
}

const fuzz_target fuzz_gen = {"gen", accepts_gen, sow_gen};
