/* The genome: a list of genes of one size, each a few bytes that its type gives a meaning. */
#ifndef SK_KINDS_BIOCHEM_GENOME_H
#define SK_KINDS_BIOCHEM_GENOME_H

#include "base/random.h"
#include "formats/codec.h"
#include "kinds/biochem/names.h"

enum { SK_BIO_MOST_GENES = 512, SK_BIO_PAYLOAD = 13, SK_BIO_LARGEST_PROPORTION = 16 };

/* The built-in genomes, which are numbered from 1. */
enum { SK_BIO_FOUNDERS = 2 };

/* How many receptors, emitters, reactions or instincts can be switched on at once. */
enum { SK_BIO_MOST_OF_A_TYPE = 128 };

typedef enum {
    SK_BIO_GENE_LOBE,
    SK_BIO_GENE_RECEPTOR,
    SK_BIO_GENE_EMITTER,
    SK_BIO_GENE_REACTION,
    SK_BIO_GENE_HALF_LIFE,
    SK_BIO_GENE_AMOUNT,
    SK_BIO_GENE_STIMULUS,
    SK_BIO_GENE_INSTINCT,
    SK_BIO_GENE_TYPES
} sk_bio_gene_type;

/* A gene's flags. */
enum {
    SK_BIO_MUTABLE = 1,
    SK_BIO_DUPLICABLE = 2,
    SK_BIO_CUTTABLE = 4,
    SK_BIO_MALE = 8,
    SK_BIO_FEMALE = 16,
    SK_BIO_ALL_FLAGS = 31
};

/* The effects of receptors, emitters and stimuli. */
enum {
    SK_BIO_REDUCE = 1,
    SK_BIO_CLEAR = 1,
    SK_BIO_DIGITAL = 2,
    SK_BIO_INVERT = 4,
    SK_BIO_FELT_ASLEEP = 1
};

/* Whether a lobe is copied to perception, and if so whether a concept may join two of its cells. */
enum { SK_BIO_NOT_COPIED, SK_BIO_COPIED, SK_BIO_EXCLUSIVE };

typedef struct {
    uint8_t chemical, amount;
} sk_bio_dose;

typedef struct {
    uint8_t lobe, width, height, copied, threshold, leak, rest, gain;
    uint8_t susceptibility, relaxation, consolidation, fading; /* rates, for the decision lobe */
} sk_bio_lobe;

typedef struct {
    uint8_t locus, chemical, threshold, nominal, gain, effects;
} sk_bio_receptor;

typedef struct {
    uint8_t locus, chemical, threshold, rate, gain, effects;
} sk_bio_emitter;

typedef struct {
    sk_bio_dose reactants[2], products[2];
    uint8_t rate;
} sk_bio_reaction;

typedef struct {
    uint8_t chemical, further, rate; /* for this chemical, and `further` after it */
} sk_bio_half_life;

typedef struct {
    uint8_t stimulus, significance, sense, intensity, effects;
    sk_bio_dose doses[4];
} sk_bio_stimulus;

typedef struct {
    struct {
        uint8_t lobe, cell; /* both 0 for none */
    } cues[3];
    uint8_t action;
    sk_bio_dose dose;
} sk_bio_instinct;

typedef struct {
    uint8_t id[2]; /* low byte first; crossover pairs genes that share it */
    uint8_t type, stage, flags;
    union {
        uint8_t bytes[SK_BIO_PAYLOAD];
        sk_bio_lobe lobe;
        sk_bio_receptor receptor;
        sk_bio_emitter emitter;
        sk_bio_reaction reaction;
        sk_bio_half_life half_life;
        sk_bio_dose amount;
        sk_bio_stimulus stimulus;
        sk_bio_instinct instinct;
    };
} sk_bio_gene;

typedef struct {
    uint32_t count;
    sk_bio_gene genes[SK_BIO_MOST_GENES];
} sk_bio_genome;

typedef struct {
    const char *name;
    uint8_t size;                  /* of its payload */
    uint8_t limit[SK_BIO_PAYLOAD]; /* each byte is below this; 0 for any */
} sk_bio_gene_shape;

extern const sk_bio_gene_shape sk_bio_gene_shapes[SK_BIO_GENE_TYPES];

static inline uint16_t sk_bio_gene_id(const sk_bio_gene *gene)
{
    return (uint16_t)(gene->id[0] | gene->id[1] << 8);
}

static inline void sk_bio_gene_set_id(sk_bio_gene *gene, uint32_t id)
{
    gene->id[0] = (uint8_t)id;
    gene->id[1] = (uint8_t)(id >> 8);
}

/* Wraps each byte into its range, and zeroes those past the payload. The type must be valid. */
void sk_bio_gene_wrap(sk_bio_gene *gene);

/* Runs of genes come from each parent in turn, `run` long on average. At a switch, a gene is
 * duplicated or cut with the chance `slip`. */
void sk_bio_cross(sk_bio_genome *child, const sk_bio_genome *mother, const sk_bio_genome *father,
                  uint32_t run, double slip, sk_random *random);

/* Flips one bit, with this chance, in the stage and in each payload byte of mutable genes. */
void sk_bio_mutate(sk_bio_genome *genome, double chance, sk_random *random);

void sk_bio_genome_visit(sk_bio_genome *genome, sk_codec *codec);

/* Reads a Creatures 1 file, and says in `note` which genes were used and which skipped. */
sk_status sk_bio_read_gen(sk_bio_genome *genome, const uint8_t *bytes, size_t size, sk_buffer *note,
                          sk_error *error);

sk_status sk_bio_read_founder(sk_bio_genome *genome, int32_t version, sk_error *error);

#endif
