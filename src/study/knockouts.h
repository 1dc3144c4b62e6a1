/* What each part of one creature's genome is worth: copies of the creature are tried with the part
 * silenced, against intact copies on the same ground and random streams. */
#ifndef SK_STUDY_KNOCKOUTS_H
#define SK_STUDY_KNOCKOUTS_H

#include "study/trial.h"

typedef enum { SK_SILENCED_NONE, SK_SILENCED_SORT, SK_SILENCED_PART } sk_silenced;

typedef struct {
    sk_silenced silenced;
    const char *sort, *name; /* "" where there is none */
    uint32_t place;          /* of a part */
    uint32_t parts;          /* of the creature, or of the sort; or 1 */
    uint32_t parts_that_matter;
    uint32_t trials;      /* that were run: the rest are taken to equal the intact ones */
    sk_outcome total;     /* over the repeats */
    double effect, error; /* on the energy that one creature gains: the mean, and its error */
    bool matters;
} sk_knockout;

/* The intact creature, then each sort, then each part. */
typedef struct {
    sk_knockout *list;
    size_t count, capacity;
    sk_arena arena;
} sk_knockouts;

/* For the creature in this slot of the trial's source. Free the result whatever the outcome. */
sk_status sk_knockouts_try(const sk_trial *trial, uint32_t slot, int threads, sk_knockouts *result,
                           sk_error *error);
void sk_knockouts_free(sk_knockouts *knockouts);

/* The slots that may be subjects, in drawn order. The caller frees them. */
uint32_t *sk_knockouts_draw_subjects(const sk_assay_options *options, const sk_population *source,
                                     uint32_t *count);

#endif
