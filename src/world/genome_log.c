#include "world/genome_log.h"

#include <stdlib.h>

#include "world/genes_visit.h"
#include "world/taxa.h"
#include "world/visit.h"

typedef struct {
    int64_t id;
    sk_buffer entries;
} chosen;

struct sk_genome_log {
    size_t count;
    chosen *list; /* by id */
};

static int by_id(const void *one, const void *other)
{
    int64_t a = ((const chosen *)one)->id, b = ((const chosen *)other)->id;
    return (a > b) - (a < b);
}

sk_genome_log *sk_genome_log_new(const int64_t *ids, size_t count)
{
    sk_genome_log *log = sk_alloc(1, sizeof *log);
    log->list = sk_alloc(count, sizeof *log->list);
    for (size_t i = 0; i < count; i++) {
        log->list[i].id = ids[i];
    }
    qsort(log->list, count, sizeof *log->list, by_id);
    for (size_t i = 0; i < count; i++) {
        if (log->count == 0 || log->list[log->count - 1].id != log->list[i].id) {
            log->list[log->count++] = log->list[i];
        }
    }
    return log;
}

void sk_genome_log_free(sk_genome_log *log)
{
    if (log) {
        for (size_t i = 0; i < log->count; i++) {
            sk_buffer_free(&log->list[i].entries);
        }
        free(log->list);
    }
    free(log);
}

/* A newborn's id is mostly above them all. */
static chosen *find(const sk_genome_log *log, int64_t id)
{
    return log->count == 0 || id > log->list[log->count - 1].id
               ? NULL
               : bsearch(&(chosen){id}, log->list, log->count, sizeof *log->list, by_id);
}

bool sk_genome_log_has(const sk_genome_log *log, int64_t id)
{
    return find(log, id) != NULL;
}

void sk_genome_log_print(const sk_genome_log *log, sk_buffer *out)
{
    for (const chosen *one = log->list; one < log->list + log->count; one++) {
        if (one->entries.size > 0) {
            sk_buffer_add(out, one->entries.data, one->entries.size);
        }
    }
}

static void visit_id(sk_codec *codec, const char *name, int64_t id)
{
    if (id == SK_NOBODY) {
        sk_visit_note(codec, name, NULL);
    } else {
        SK_VISIT(codec, name, &id, 0, SK_LARGEST_ID);
    }
}

static void visit_traits(const sk_species *species, float *traits, sk_codec *codec)
{
    sk_visit_enter(codec, "traits");
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait_type *type = species->traits[t].type;
        if (type) {
            SK_VISIT(codec, type->name, &traits[t], type->low, type->high);
        }
    }
    sk_visit_leave(codec);
    if (sk_has_taxa(species)) {
        uint32_t taxon = (uint32_t)traits[species->trait_count];
        SK_VISIT(codec, "taxon", &taxon, 0, species->mainland.taxon_count - 1);
    }
}

void sk_heritable_print(const sk_species *species, sk_creature creature, sk_buffer *out)
{
    sk_codec codec;
    sk_codec_to_json(&codec, out);
    sk_visit_note(&codec, "species", species->name);
    visit_id(&codec, "id", creature.life->id);
    visit_id(&codec, "mother", creature.life->mother);
    visit_id(&codec, "father", creature.life->father);
    SK_VISIT(&codec, "generation", &creature.life->generation, 0, INT32_MAX);
    visit_traits(species, creature.traits, &codec);
    sk_genes_visit(&species->genome, creature.genes, &codec);
    sk_mind_visit(species, creature.mind, SK_GENOME, &codec);
    sk_visit_leave(&codec);
}

void sk_log_genome(const sk_population *population, sk_creature creature, int64_t parent)
{
    const sk_island *island = population->island;
    chosen *one = find(island->genome_log, creature.life->id);
    if (one) {
        sk_buffer_print(&one->entries,
                        ",{\"tick\":%lld,\"parent\":%lld,\"creature\":", (long long)island->tick,
                        (long long)parent);
        sk_heritable_print(population->species, creature, &one->entries);
        sk_buffer_print(&one->entries, "}");
    }
}

void sk_log_founder_again(const sk_population *population, uint32_t slot)
{
    const sk_island *island = population->island;
    sk_creature creature = sk_pool_at(&population->living, slot);
    chosen *one = sk_logs_genomes(island) ? find(island->genome_log, creature.life->id) : NULL;
    if (one) {
        one->entries.size = 0;
        sk_log_genome(population, creature, SK_NOBODY);
    }
}
