/* What a config gives under "wright_fisher", and what is derived from it. */
#ifndef SK_KINDS_WRIGHT_FISHER_SETTINGS_H
#define SK_KINDS_WRIGHT_FISHER_SETTINGS_H

#include "kinds/wright_fisher/competition.h"
#include "kinds/wright_fisher/optimum.h"

typedef struct {
    int32_t size;
    sk_json *loci;
    sk_optimum optimum;
    sk_competition competition;
    uint32_t locus_count;
    const sk_unlinked_locus *by_name;
} sk_wright_fisher;

#endif
