/* An assay's CSV table. All for one rank to call. */
#ifndef SK_STUDY_ASSAY_TABLE_H
#define SK_STUDY_ASSAY_TABLE_H

#include "base/memory.h"
#include "study/trial.h"

typedef struct {
    const char *run;
    int64_t tick;
    const char *species, *source_island, *source_habitat, *test_habitat;
    sk_learned learned;
    uint32_t repeat;
    sk_outcome outcome;
} sk_assay_row;

void sk_assay_table_begin(sk_buffer *table);
void sk_assay_table_add(sk_buffer *table, const sk_assay_row *row);

/* Refuses a path that cannot be written, or that holds anything but an earlier table. */
sk_status sk_assay_table_check_path(const char *path, sk_error *error);

/* To `path` or, if that is NULL, to `out`. */
sk_status sk_assay_table_write(const sk_buffer *table, const char *path, FILE *out,
                               sk_error *error);

#endif
