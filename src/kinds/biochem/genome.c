/* Crossover, duplication, cutting and mutation. */
#include "kinds/biochem/genome.h"

enum { PROPORTIONS = SK_BIO_LARGEST_PROPORTION + 1 };

const sk_bio_gene_shape sk_bio_gene_shapes[SK_BIO_GENE_TYPES] = {
    {"lobe", sizeof(sk_bio_lobe), {SK_BIO_LOBES, 0, 0, SK_BIO_EXCLUSIVE + 1}},
    {"receptor", sizeof(sk_bio_receptor), {[5] = 2 * SK_BIO_DIGITAL}},
    {"emitter", sizeof(sk_bio_emitter), {[5] = 2 * SK_BIO_INVERT}},
    {"reaction",
     sizeof(sk_bio_reaction),
     {0, PROPORTIONS, 0, PROPORTIONS, 0, PROPORTIONS, 0, PROPORTIONS}},
    {"half_life", sizeof(sk_bio_half_life)},
    {"amount", sizeof(sk_bio_dose)},
    {"stimulus", sizeof(sk_bio_stimulus), {SK_BIO_STIMULI, [4] = 2 * SK_BIO_FELT_ASLEEP}},
    {"instinct", sizeof(sk_bio_instinct), {SK_BIO_LOBES, 0, SK_BIO_LOBES, 0, SK_BIO_LOBES}}};

void sk_bio_gene_wrap(sk_bio_gene *gene)
{
    const sk_bio_gene_shape *shape = &sk_bio_gene_shapes[gene->type];
    gene->stage %= SK_BIO_STAGES;
    gene->flags &= SK_BIO_ALL_FLAGS;
    for (unsigned i = 0; i < SK_BIO_PAYLOAD; i++) {
        if (i >= shape->size) {
            gene->bytes[i] = 0;
        } else if (shape->limit[i] && gene->bytes[i] >= shape->limit[i]) {
            gene->bytes[i] %= shape->limit[i];
        }
    }
}

typedef struct {
    const sk_bio_genome *genome;
    uint32_t next;
} strand;

static void append(sk_bio_genome *child, const sk_bio_gene *gene)
{
    if (child->count < SK_BIO_MOST_GENES) {
        child->genes[child->count++] = *gene;
    }
}

static bool has_id(const sk_bio_genome *genome, uint16_t id)
{
    for (uint32_t i = 0; i < genome->count; i++) {
        if (sk_bio_gene_id(&genome->genes[i]) == id) {
            return true;
        }
    }
    return false;
}

/* Moves on to the gene with this id. False, without moving, if none is left. */
static bool align(strand *other, uint16_t id)
{
    for (uint32_t i = other->next; i < other->genome->count; i++) {
        if (sk_bio_gene_id(&other->genome->genes[i]) == id) {
            other->next = i;
            return true;
        }
    }
    return false;
}

/* A full genome takes no duplicate, which would push its last gene off the end. */
static void duplicate_or_cut(sk_bio_genome *child, strand *from, sk_random *random)
{
    const sk_bio_gene *gene = &from->genome->genes[from->next];
    if (sk_random_bits(random) >> 63) {
        from->next += (gene->flags & SK_BIO_CUTTABLE) != 0;
    } else if ((gene->flags & SK_BIO_DUPLICABLE) &&
               child->count + from->genome->count - from->next < SK_BIO_MOST_GENES) {
        append(child, gene);
    }
}

void sk_bio_cross(sk_bio_genome *child, const sk_bio_genome *mother, const sk_bio_genome *father,
                  uint32_t run, double slip, sk_random *random)
{
    strand strands[2] = {{mother, 0}, {father, 0}};
    unsigned side = sk_random_bits(random) >> 63;
    child->count = 0;
    for (;;) {
        strand *from = &strands[side];
        uint32_t length = 1 + sk_random_below(random, 2 * run - 1);
        for (; length > 0 && from->next < from->genome->count; length--) {
            append(child, &from->genome->genes[from->next++]);
        }
        if (from->next == from->genome->count) {
            return;
        }
        /* A switch at a second copy would land on the other's first, and so breed more copies. */
        uint16_t id = sk_bio_gene_id(&from->genome->genes[from->next]);
        if (!has_id(child, id) && align(&strands[!side], id)) {
            side = !side;
            if (sk_random_chance(random, slip)) {
                duplicate_or_cut(child, &strands[side], random);
            }
        }
    }
}

/* Each bit is half as likely as the one below it. */
static uint8_t draw_bit(sk_random *random)
{
    return (uint8_t)(1U << __builtin_ctz(1 + sk_random_below(random, 255)));
}

void sk_bio_mutate(sk_bio_genome *genome, double chance, sk_random *random)
{
    if (chance <= 0) {
        return;
    }
    uint64_t gap = sk_random_gap(random, chance);
    for (uint32_t i = 0; i < genome->count; i++) {
        sk_bio_gene *gene = &genome->genes[i];
        uint32_t sites = gene->flags & SK_BIO_MUTABLE ? sk_bio_gene_shapes[gene->type].size + 1 : 0;
        for (; gap < sites; gap += 1 + (uint64_t)sk_random_gap(random, chance)) {
            *(gap == 0 ? &gene->stage : &gene->bytes[gap - 1]) ^= draw_bit(random);
            sk_bio_gene_wrap(gene);
        }
        gap -= sites;
    }
}
