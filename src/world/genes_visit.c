#include "world/genes_visit.h"

#include <string.h>

#include "base/maths.h"
#include "world/genes.h"
#include "world/meiosis.h"

typedef struct {
    const sk_genome *genome;
    uint64_t *genes;
    sk_codec *codec;
    bool partly;
} walk;

static bool is_there(const walk *way, const char *name)
{
    return !way->partly || sk_visit_has(way->codec, name);
}

static uint64_t *words_of(const walk *way, size_t side, uint32_t offset)
{
    return way->genes + side * way->genome->words + offset;
}

/* A list of the two haplotypes. */
static void visit_track(const walk *way, const sk_track *track)
{
    if (!is_there(way, track->name)) {
        return;
    }
    sk_visit_enter_list(way->codec, track->name);
    for (size_t side = 0; side < 2; side++) {
        uint64_t *words = words_of(way, side, track->offset);
        if (track->sort == SK_TRAIT_TRACK) {
            sk_visit_numbers(way->codec, NULL, words, SK_F32, track->count, true,
                             -SK_LARGEST_EFFECT, SK_LARGEST_EFFECT);
        } else {
            sk_visit_bits(way->codec, NULL, words, track->count);
        }
    }
    sk_visit_leave(way->codec);
}

static void visit_locus(const walk *way, const sk_track *track, uint32_t locus)
{
    uint8_t alleles[2] = {(uint8_t)sk_allele(way->genome, track, way->genes, 0, locus),
                          (uint8_t)sk_allele(way->genome, track, way->genes, 1, locus)};
    SK_VISIT_ARRAY(way->codec, track->loci[locus].name, alleles, 2, 0, 1);
    for (size_t side = 0; side < 2; side++) {
        uint64_t *word = words_of(way, side, track->offset + locus / 64);
        *word = (*word & ~(UINT64_C(1) << locus % 64)) | (uint64_t)alleles[side] << locus % 64;
    }
}

static void visit_selected(const walk *way)
{
    const sk_track *track = &way->genome->tracks[way->genome->selected];
    if (!way->genome->selected || !is_there(way, "loci")) {
        return;
    }
    sk_visit_enter(way->codec, "loci");
    for (uint32_t locus = 0; locus < track->count; locus++) {
        if (is_there(way, track->loci[locus].name)) {
            visit_locus(way, track, locus);
        }
    }
    sk_visit_leave(way->codec);
}

static bool has_sort(const sk_genome *genome, sk_track_sort sort)
{
    bool has = false;
    for (uint32_t k = 0; k < genome->track_count; k++) {
        has |= genome->tracks[k].sort == sort;
    }
    return has;
}

static void visit_sort(const walk *way, sk_track_sort sort)
{
    for (uint32_t k = 0; k < way->genome->track_count; k++) {
        if (way->genome->tracks[k].sort == sort) {
            visit_track(way, &way->genome->tracks[k]);
        }
    }
}

static void visit_json(const walk *way)
{
    const sk_genome *genome = way->genome;
    visit_sort(way, SK_MARKER_TRACK);
    visit_selected(way);
    if (has_sort(genome, SK_TRAIT_TRACK) && is_there(way, "trait_loci")) {
        sk_visit_enter(way->codec, "trait_loci");
        visit_sort(way, SK_TRAIT_TRACK);
        sk_visit_leave(way->codec);
    }
    visit_sort(way, SK_CLAIMED_TRACK);
    if (genome->chromosome_count > 0 && is_there(way, "meioses")) {
        sk_visit_enter_list(way->codec, "meioses");
        for (size_t side = 0; side < 2; side++) {
            SK_VISIT(way->codec, NULL, (int64_t *)words_of(way, side, genome->seed), 0,
                     (double)((INT64_C(1) << SK_SEED_BITS) - 1));
        }
        sk_visit_leave(way->codec);
    }
}

void sk_genes_visit(const sk_genome *genome, uint64_t *genes, sk_codec *codec)
{
    size_t size = 2 * (size_t)genome->words * sizeof *genes;
    if (codec->mode == SK_FROM_JSON) {
        memset(genes, 0, size);
    }
    if (sk_codec_is_json(codec)) {
        visit_json(&(walk){genome, genes, codec});
        return;
    }
    sk_visit_bytes(codec, "genes", genes, size);
    const char *fault = codec->mode == SK_UNPACK ? sk_genes_fault(genome, genes) : NULL;
    if (fault) {
        sk_codec_fail(codec, "genes", "it %s", fault);
        memset(genes, 0, size);
    }
}

void sk_genes_visit_given(const sk_genome *genome, uint64_t *genes, sk_codec *codec)
{
    visit_json(&(walk){genome, genes, codec, true});
}

void sk_genes_reconcile(const sk_species *species, uint64_t *genes, float *traits,
                        const cJSON *fields)
{
    const sk_genome *genome = &species->genome;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        if (!genome->of_trait[t]) {
            continue;
        }
        bool has_value = sk_json_get(sk_json_get(fields, "traits"), trait->type->name);
        bool has_alleles = sk_json_get(sk_json_get(fields, "trait_loci"), trait->type->name);
        if (has_value && !has_alleles) {
            sk_genes_shift(genome, t, genes, traits[t]);
        } else if (has_alleles && !has_value) {
            traits[t] = (float)sk_clamp(sk_genetic_value(genome, t, genes), trait->min, trait->max);
        }
    }
}
