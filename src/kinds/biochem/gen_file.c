/* Reads the .gen files of Creatures 1. */
#include <string.h>

#include "base/maths.h"
#include "kinds/biochem/genome.h"

enum { MARK = 4, TYPE = 4, SUBTYPE = 5, STAGE = 8, FLAGS = 9, HEADER = 10 };
enum { LOOKS = SK_BIO_GENE_TYPES, NO_LOCUS = 255 };

typedef struct {
    uint8_t type, subtype;
    uint16_t size;
    uint8_t ours;
} layout;

static const layout LAYOUTS[] = {{0, 0, 112, SK_BIO_GENE_LOBE},
                                 {1, 0, 8, SK_BIO_GENE_RECEPTOR},
                                 {1, 1, 8, SK_BIO_GENE_EMITTER},
                                 {1, 2, 9, SK_BIO_GENE_REACTION},
                                 {1, 3, 256, SK_BIO_GENE_HALF_LIFE},
                                 {1, 4, 2, SK_BIO_GENE_AMOUNT},
                                 {2, 0, 13, SK_BIO_GENE_STIMULUS},
                                 {2, 5, 9, SK_BIO_GENE_INSTINCT},
                                 {2, 1, 9, LOOKS},
                                 {2, 2, 2, LOOKS},
                                 {2, 3, 16, LOOKS},
                                 {2, 4, 9, LOOKS},
                                 {2, 6, 2, LOOKS}};

typedef struct {
    sk_bio_genome *genome;
    uint32_t used[SK_BIO_GENE_TYPES];
    uint32_t skipped[SK_BIO_GENE_TYPES + 1];
    bool full;
} reading;

/* A run of the original's loci in one tissue, and where it starts here. */
typedef struct {
    uint8_t first, count;
} tissue;

static const tissue RECEPTOR_TISSUES[] = {{SK_BIO_AT_STAGE, SK_BIO_STAGES},
                                          {SK_BIO_AT_FREE, 8},
                                          {SK_BIO_AT_OVULATE, 2},
                                          {SK_BIO_AT_DIE, 1},
                                          {SK_BIO_AT_REFLEX, SK_BIO_REFLEXES},
                                          {SK_BIO_AT_DRIVE, SK_BIO_DRIVES}};
static const tissue EMITTER_TISSUES[] = {{SK_BIO_AT_MUSCLES, 1}, {SK_BIO_AT_FREE, 8},
                                         {SK_BIO_AT_FERTILE, 2}, {SK_BIO_AT_DEAD, 1},
                                         {SK_BIO_AT_ALWAYS, 6},  {SK_BIO_AT_DRIVE, SK_BIO_DRIVES}};

static unsigned brain_locus(unsigned lobe, unsigned locus, bool emits)
{
    if (emits) {
        return locus <= 2 ? sk_bio_lobe_locus(lobe, SK_BIO_LOBE_ACTIVITY + locus) : NO_LOCUS;
    }
    if (locus >= 13 && locus <= 16) {
        return sk_bio_lobe_locus(lobe, SK_BIO_LOBE_CHEMICAL + locus - 13);
    }
    return locus <= SK_BIO_LOBE_LEAK ? sk_bio_lobe_locus(lobe, locus) : NO_LOCUS;
}

/* From organ, tissue and locus. */
static unsigned find_locus(const uint8_t *payload, bool emits)
{
    if (payload[0] == 0 && payload[1] < SK_BIO_LOBES) {
        return brain_locus(payload[1], payload[2], emits);
    }
    if (payload[0] != 1 || payload[1] >= SK_COUNT(RECEPTOR_TISSUES)) {
        return NO_LOCUS;
    }
    tissue run = (emits ? EMITTER_TISSUES : RECEPTOR_TISSUES)[payload[1]];
    return payload[2] < run.count ? run.first + payload[2] : NO_LOCUS;
}

static void add(reading *file, sk_bio_gene gene)
{
    sk_bio_genome *genome = file->genome;
    file->full |= genome->count == SK_BIO_MOST_GENES;
    if (!file->full) {
        sk_bio_gene_set_id(&gene, genome->count);
        sk_bio_gene_wrap(&gene);
        genome->genes[genome->count++] = gene;
    }
}

/* One gene here holds a run of chemicals that share a rate. */
static void add_half_lives(reading *file, sk_bio_gene gene, const uint8_t *rates)
{
    for (unsigned first = 0, end = 0; first < SK_BIO_CHEMICALS; first = end) {
        while (end < SK_BIO_CHEMICALS && rates[end] >> 3 == rates[first] >> 3) {
            end++;
        }
        gene.half_life = (sk_bio_half_life){first, end - first - 1, rates[first]};
        add(file, gene);
    }
}

/* The original's long-term weights take one step in a given number of updates. */
static uint8_t rate_of_period(unsigned period)
{
    return period == 0 ? 255 : (uint8_t)(8 * (7 + 31 - __builtin_clz(period)));
}

static sk_bio_lobe read_lobe(unsigned lobe, const uint8_t *payload)
{
    sk_bio_lobe read = {.lobe = lobe, .relaxation = 255, .consolidation = 255, .fading = 255};
    read.width = payload[2];
    read.height = payload[3];
    read.copied = payload[4];
    read.threshold = payload[5];
    read.leak = payload[6];
    read.rest = payload[7];
    read.gain = payload[8];
    if (lobe == SK_BIO_DECISION) {
        read.susceptibility = payload[28];
        read.relaxation = payload[29];
        read.consolidation = rate_of_period(payload[30]);
    }
    return read;
}

static void read_reaction(sk_bio_gene *gene, const uint8_t *payload)
{
    for (unsigned i = 0; i < 8; i += 2) {
        gene->bytes[i] = payload[i + 1];
        gene->bytes[i + 1] = payload[i + 1] ? sk_min(payload[i], SK_BIO_LARGEST_PROPORTION) : 0;
    }
    gene->reaction.rate = payload[8];
}

/* False if the gene names something that this body lacks. */
static bool translate(const reading *file, sk_bio_gene *gene, const uint8_t *payload)
{
    switch (gene->type) {
    case SK_BIO_GENE_LOBE:
        gene->lobe = read_lobe(file->used[SK_BIO_GENE_LOBE], payload);
        return gene->lobe.lobe < SK_BIO_LOBES;
    case SK_BIO_GENE_RECEPTOR:
    case SK_BIO_GENE_EMITTER:
        gene->bytes[0] = (uint8_t)find_locus(payload, gene->type == SK_BIO_GENE_EMITTER);
        memcpy(gene->bytes + 1, payload + 3, sizeof(sk_bio_emitter) - 1);
        return gene->bytes[0] != NO_LOCUS;
    case SK_BIO_GENE_REACTION:
        read_reaction(gene, payload);
        return true;
    case SK_BIO_GENE_STIMULUS:
        memcpy(gene->bytes, payload, sizeof(sk_bio_stimulus));
        gene->stimulus.effects = payload[4] & 4 ? SK_BIO_FELT_ASLEEP : 0;
        return payload[0] < SK_BIO_STIMULI && sk_bio_stimulus_names[payload[0]];
    case SK_BIO_GENE_INSTINCT:
        memcpy(gene->bytes, payload, sizeof(sk_bio_instinct));
        return payload[0] < SK_BIO_LOBES && payload[2] < SK_BIO_LOBES && payload[4] < SK_BIO_LOBES;
    default:
        memcpy(gene->bytes, payload, sizeof(sk_bio_dose));
        return true;
    }
}

static void take(reading *file, unsigned type, const uint8_t *start)
{
    sk_bio_gene gene = {.type = type, .stage = start[STAGE], .flags = start[FLAGS]};
    if (type == LOOKS || gene.stage >= SK_BIO_STAGES || file->used[type] == SK_BIO_MOST_OF_A_TYPE ||
        !translate(file, &gene, start + HEADER)) {
        file->skipped[type]++;
        return;
    }
    file->used[type]++;
    if (type == SK_BIO_GENE_HALF_LIFE) {
        add_half_lives(file, gene, start + HEADER);
    } else {
        add(file, gene);
    }
}

/* Checks that a whole gene starts here. Returns its layout, or NULL with an error. */
static const layout *frame(const uint8_t *start, size_t left, sk_error *error)
{
    if (memcmp(start, "gene", (size_t)sk_min((int64_t)left, MARK)) != 0) {
        sk_error_set(error, SK_BAD_INPUT,
                     "expected \"gene\" or \"gend\"; this is not a Creatures 1 genome");
        return NULL;
    }
    if (left < HEADER) {
        sk_error_set(error, SK_BAD_INPUT, "the file is cut off %s",
                     left < MARK ? "before \"gend\"" : "in a gene's header");
        return NULL;
    }
    for (const layout *known = LAYOUTS; known < LAYOUTS + SK_COUNT(LAYOUTS); known++) {
        if (known->type != start[TYPE] || known->subtype != start[SUBTYPE]) {
            continue;
        }
        if (left - HEADER >= known->size) {
            return known;
        }
        sk_error_set(error, SK_BAD_INPUT, "the file is cut off %zu bytes into a gene of %d", left,
                     HEADER + known->size);
        return NULL;
    }
    sk_error_set(error, SK_BAD_INPUT, "Creatures 1 has no gene of type %d.%d", start[TYPE],
                 start[SUBTYPE]);
    return NULL;
}

static void list(sk_buffer *note, const char *verb, const uint32_t *counts, unsigned types)
{
    uint32_t total = 0;
    for (unsigned type = 0; type < types; type++) {
        total += counts[type];
    }
    sk_buffer_print(note, "%s %u gene%s", verb, total, total == 1 ? "" : "s");
    const char *before = " (";
    for (unsigned type = 0; type < types; type++) {
        if (counts[type] > 0) {
            sk_buffer_print(note, "%s%u %s", before, counts[type],
                            type == LOOKS ? "for looks" : sk_bio_gene_shapes[type].name);
            before = ", ";
        }
    }
    sk_buffer_print(note, "%s", total > 0 ? ")" : "");
}

sk_status sk_bio_read_gen(sk_bio_genome *genome, const uint8_t *bytes, size_t size, sk_buffer *note,
                          sk_error *error)
{
    reading file = {genome};
    size_t at = 0;
    while (size - at < MARK || memcmp(bytes + at, "gend", MARK) != 0) {
        const layout *gene = frame(bytes + at, size - at, error);
        if (!gene) {
            return sk_error_prefix(error, "byte %zu: ", at);
        }
        take(&file, gene->ours, bytes + at);
        if (file.full) {
            return sk_fail(error, SK_BAD_INPUT, "byte %zu: a genome holds at most %d genes", at,
                           SK_BIO_MOST_GENES);
        }
        at += HEADER + gene->size;
    }
    if (genome->count == 0) {
        return sk_fail(error, SK_BAD_INPUT, "byte %zu: the genome ends with no usable gene", at);
    }
    list(note, "used", file.used, SK_BIO_GENE_TYPES);
    list(note, "; skipped", file.skipped, SK_BIO_GENE_TYPES + 1);
    return SK_OK;
}
