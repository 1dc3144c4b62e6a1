/* An assay's CSV table: of trials, or of knockouts. */
#ifndef SK_STUDY_ASSAY_TABLE_H
#define SK_STUDY_ASSAY_TABLE_H

#include "base/memory.h"
#include "parallel/team.h"
#include "study/knockouts.h"

/* Starts with only its options. */
typedef struct {
    const sk_assay_options *options;
    sk_buffer rows; /* each ends in a zero byte, since a later run can add columns */
    char **plants;  /* that have columns */
    size_t plant_count;
    const sk_model *model; /* of the rows that are being added */
} sk_assay_table;

/* What a row is about. */
typedef struct {
    const char *run;
    int64_t tick;
    const char *species, *source_island, *source_habitat;
    const char *with;
} sk_assay_origin;

/* Comes before a run's rows, on every rank. The plants of a world with cues get columns. */
void sk_assay_table_begin_run(sk_assay_table *table, const sk_model *model);

void sk_assay_table_add_trial(sk_assay_table *table, const sk_assay_origin *origin,
                              const char *test_habitat, uint32_t repeat, const sk_outcome *outcome);
void sk_assay_table_add_knockout(sk_assay_table *table, const sk_assay_origin *origin,
                                 int64_t creature, const sk_knockout *knockout);

/* Collective. Moves the other ranks' rows to rank 0, after its own and in their order. */
void sk_assay_table_gather(sk_assay_table *table, const sk_team *team);

/* Refuses a path that cannot be written, or that holds anything but an earlier table. */
sk_status sk_assay_table_check_path(const char *path, sk_error *error);

/* To the options' `out` or, if that is NULL, to this one. */
sk_status sk_assay_table_write(const sk_assay_table *table, FILE *out, sk_error *error);

void sk_assay_table_free(sk_assay_table *table);

#endif
