/* An island's minds do not fit in the nearer caches, so each part of an update is asked for while
 * the part before it runs. The requests are spread out because a processor drops a long burst. */
#ifndef SK_KINDS_BIOCHEM_PREFETCH_H
#define SK_KINDS_BIOCHEM_PREFETCH_H

#include "kinds/biochem/kernels.h"

SK_ALWAYS_INLINE void sk_bio_fetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += SK_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
}

/* What every tick reads. */
SK_ALWAYS_INLINE void sk_bio_fetch_header(const sk_bio_mind *mind)
{
    sk_bio_fetch(mind, offsetof(sk_bio_mind, loci) + SK_BIO_AT_BRAIN);
}

/* The numbers of genes are guessed from a mind that is already in cache. */
SK_ALWAYS_INLINE void sk_bio_fetch_chemistry(const sk_bio_mind *mind, const sk_bio_expressed *like)
{
    sk_bio_fetch(mind, offsetof(sk_bio_mind, states));
    sk_bio_fetch(&mind->on, offsetof(sk_bio_expressed, emitters) +
                                like->emitter_count * sizeof(sk_bio_emitter));
    sk_bio_fetch(mind->on.receptors,
                 like->receptor_count * sizeof(sk_bio_receptor) + SK_CACHE_LINE);
    sk_bio_fetch(mind->on.reactions,
                 like->reaction_count * sizeof(sk_bio_reaction) + SK_CACHE_LINE);
}

SK_ALWAYS_INLINE void sk_bio_fetch_senses(const sk_bio_mind *mind)
{
    sk_bio_fetch(mind->states, SK_BIO_FIRST_CONCEPT);
    sk_bio_fetch(mind->on.stimuli, sizeof mind->on.stimuli);
}

SK_ALWAYS_INLINE void sk_bio_fetch_concepts(const sk_bio_mind *mind)
{
    size_t size = mind->on.sizes[SK_BIO_CONCEPT];
    for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
        sk_bio_fetch(mind->inputs[i], size);
    }
    sk_bio_fetch(mind->states + SK_BIO_FIRST_CONCEPT, size);
}

SK_ALWAYS_INLINE void sk_bio_fetch_dendrites(const sk_bio_mind *mind)
{
    for (unsigned cells = mind->warm; cells; cells &= cells - 1) {
        sk_bio_fetch(mind->susceptibility[__builtin_ctz(cells)], sizeof *mind->susceptibility);
    }
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        for (uint64_t rows = mind->recent[word] | mind->unsettled[word]; rows; rows &= rows - 1) {
            unsigned row = 64 * word + (unsigned)__builtin_ctzll(rows);
            __builtin_prefetch(&mind->rows[row]);
            __builtin_prefetch(mind->long_term[row]);
        }
    }
}

#endif
