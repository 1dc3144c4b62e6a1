/* An island's minds do not fit in the nearer caches, so while one creature updates, the next one's
 * mind is prefetched. It goes in portions, because a processor drops what is past about two dozen
 * lines under way. Sizes are guessed from a mind that is already in cache. */
#ifndef SK_KINDS_BIOCHEM_PREFETCH_H
#define SK_KINDS_BIOCHEM_PREFETCH_H

#include "base/prefetch.h"
#include "kinds/biochem/kernels.h"

/* For a size that is known when compiling. */
SK_ALWAYS_INLINE void sk_bio_fetch_fixed(const void *start, size_t size)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += SK_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at);
    }
}

/* For a start anywhere in a line. */
SK_ALWAYS_INLINE void sk_bio_fetch_span(const void *start, const void *end)
{
    sk_prefetch(start, (size_t)((const char *)end - (const char *)start));
    __builtin_prefetch((const char *)end - 1);
}

/* What a tick's action reads. The first line is in cache, and stands in for any not needed. */
SK_ALWAYS_INLINE void sk_bio_fetch_action(const sk_bio_mind *mind)
{
    size_t acts = -(size_t)(!mind->asleep & !mind->done);
    size_t place = offsetof(sk_bio_mind, places) + mind->attended % 64 * sizeof *mind->places;
    __builtin_prefetch((const char *)mind + (offsetof(sk_bio_mind, loci) & acts));
    __builtin_prefetch((const char *)mind + (place & acts));
}

/* A prefetch waits for its page's address to be translated. With a line of every page that an
 * update reads, the waits overlap. */
SK_ALWAYS_INLINE void sk_bio_fetch_pages(const sk_bio_mind *mind)
{
    __builtin_prefetch(&mind->on);
    __builtin_prefetch(mind->matches);
#pragma GCC unroll 8
    for (size_t at = offsetof(sk_bio_mind, rows); at < offsetof(sk_bio_mind, susceptibility);
         at += 4096) {
        __builtin_prefetch((const char *)mind + at);
    }
    __builtin_prefetch(mind->susceptibility[mind->action]);
}

SK_ALWAYS_INLINE void sk_bio_fetch_state(const sk_bio_mind *mind)
{
    sk_bio_fetch_fixed(mind->loci, offsetof(sk_bio_mind, states) + SK_BIO_FIRST_CONCEPT -
                                       offsetof(sk_bio_mind, loci));
    __builtin_prefetch(mind->goals[mind->attended % SK_BIO_OBJECTS]);
    __builtin_prefetch(mind->dream_left ? (const void *)&mind->on.instincts[mind->dreamt] : mind);
}

SK_ALWAYS_INLINE void sk_bio_fetch_genes(const sk_bio_mind *mind, const sk_bio_expressed *like)
{
    const sk_bio_expressed *on = &mind->on;
    sk_bio_fetch_span(on, on->emitters + like->emitter_count);
    __builtin_prefetch(on->lobe_receptors);
    sk_bio_fetch_fixed(on->half_lives, sizeof on->half_lives / 2);
    __builtin_prefetch(on->half_lives + SK_BIO_FIRST_ANTIGEN);
    sk_bio_fetch_fixed(on->stimuli, SK_BIO_ON_MATED * sizeof *on->stimuli);
}

SK_ALWAYS_INLINE void sk_bio_fetch_reactions(const sk_bio_mind *mind, const sk_bio_expressed *like)
{
    const sk_bio_expressed *on = &mind->on;
    __builtin_prefetch(on->first_reactants);
    sk_prefetch(on->reactions, like->reaction_count * sizeof *on->reactions);
    sk_bio_fetch_fixed(mind->matches, sizeof *mind->matches);
}

enum { SK_BIO_USUAL_CONCEPTS = 640 };

/* Its matches are found anew in about one update of two, and it is cheaper to fetch than to guess.
 */
SK_ALWAYS_INLINE void sk_bio_fetch_inputs(const sk_bio_mind *mind, unsigned input)
{
    sk_bio_fetch_fixed(mind->inputs[input], SK_BIO_USUAL_CONCEPTS);
}

/* A dreamer's instinct, once the list of them has come. */
SK_ALWAYS_INLINE void sk_bio_fetch_instinct(const sk_bio_mind *mind)
{
    if (mind->dream_left && mind->dreamt < mind->on.instinct_count) {
        const sk_bio_gene *gene = &mind->genome.genes[mind->on.instincts[mind->dreamt]];
        __builtin_prefetch(&gene->instinct);
        __builtin_prefetch(&gene->instinct.dose.amount);
    }
}

SK_ALWAYS_INLINE void sk_bio_fetch_rows(const sk_bio_mind *mind, unsigned word, uint64_t rows)
{
    for (; rows; rows &= rows - 1) {
        __builtin_prefetch(mind->rows + 64 * word + __builtin_ctzll(rows));
    }
}

SK_ALWAYS_INLINE void sk_bio_fetch_susceptibility(const sk_bio_mind *mind)
{
    for (unsigned cells = mind->warm; cells; cells &= cells - 1) {
        sk_bio_fetch_fixed(mind->susceptibility[__builtin_ctz(cells)],
                           sizeof *mind->susceptibility);
    }
}

/* What sk_bio_migrate starts with. */
SK_ALWAYS_INLINE void sk_bio_fetch_migration(const sk_bio_mind *mind)
{
    sk_bio_fetch_fixed(mind->on.families, sizeof mind->on.families);
    __builtin_prefetch(&mind->rows[(mind->next_concept - 1U) % SK_BIO_ROWS]);
    __builtin_prefetch(&mind->rows[(mind->next_concept - 2U) % SK_BIO_ROWS]);
}

/* Two rows' long-term weights share a line. */
SK_ALWAYS_INLINE void sk_bio_fetch_weights(const sk_bio_mind *mind, const uint64_t *rows,
                                           bool raises)
{
    for (unsigned word = 0; word < SK_BIO_ROWS / 64; word++) {
        sk_bio_fetch_rows(mind, word, rows[word] & ~mind->recent[word]);
        uint64_t pairs = rows[word] | (raises ? mind->recent[word] : 0);
        for (pairs = (pairs | pairs >> 1) & UINT64_MAX / 3; pairs; pairs &= pairs - 1) {
            __builtin_prefetch(mind->long_term + 64 * word + __builtin_ctzll(pairs));
        }
    }
}

#endif
