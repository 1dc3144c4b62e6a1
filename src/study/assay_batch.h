/* One run's part in an assay: its checkpoint, the species that are tried and added, and the
 * habitats that they are tried in. */
#ifndef SK_STUDY_ASSAY_BATCH_H
#define SK_STUDY_ASSAY_BATCH_H

#include "run/source.h"
#include "study/assay_table.h"

/* An island at the checkpoint. All are int64_t, so they can be handled as one array. */
typedef struct {
    int64_t habitat, settings, land;
    int64_t absent; /* a bit for each placed species that has died out there */
} sk_home;

/* A habitat, and the island that stands for it. */
typedef struct {
    int32_t habitat;
    uint32_t host;
    bool own_terrain; /* see sk_trial */
} sk_venue;

typedef struct {
    const sk_assay_options *options;
    const char *run;
    sk_source source;
    uint32_t species[SK_MOST_SPECIES], species_count; /* that are tried */
    uint32_t added;                                   /* a bit for each that --with names */
    sk_company company[SK_MOST_SPECIES];
    sk_home *homes; /* each island's */
    sk_venue *venues;
    size_t venue_count;
    size_t count; /* of trials, or of subjects if every island has enough */

    /* For the latest trial. */
    sk_deme origin, host, donors[SK_MOST_SPECIES];
    sk_buffer with;
} sk_assay_batch;

/* Collective. From an open source to the count. */
sk_status sk_assay_batch_plan(sk_assay_batch *part, const sk_team *team, sk_error *error);

/* Of whatever makes the table mean less than it seems to. */
void sk_assay_batch_warn(const sk_assay_batch *part, const sk_team *team, sk_journal *journal);

/* Reads the islands that a trial needs, unless they are held. It lasts until the next call. */
sk_status sk_assay_batch_trial(sk_assay_batch *part, uint32_t species, uint32_t island,
                               sk_venue venue, sk_trial *trial, sk_error *error);

/* It lasts until the next call. */
sk_assay_origin sk_assay_batch_origin(sk_assay_batch *part, uint32_t species, uint32_t island);

void sk_assay_batch_free(sk_assay_batch *part);

static inline const sk_model *sk_assay_batch_model(const sk_assay_batch *part)
{
    return &part->source.config.plan.model;
}

#endif
