/* When a run writes its snapshots and its lineage log. All of these are collective. */
#ifndef SK_RUN_RECORDS_H
#define SK_RUN_RECORDS_H

#include "run/run.h"

/* A segment of the log ends once any rank holds this many bytes of it. */
#define SK_LINEAGE_BYTES_HELD 8e6

typedef struct {
    sk_running *run;
    int64_t unlogged; /* the first tick whose births are not yet on disk */
} sk_records;

/* At the tick that a run starts or resumes from. Takes that tick's snapshot, if it is missing. */
void sk_records_init(sk_records *records, sk_running *run);

/* Takes a snapshot, if one is due at run->tick. */
void sk_records_snapshot(sk_records *records);

/* Ends a segment of the log: always before a checkpoint, and otherwise if it has grown large. */
void sk_records_commit(sk_records *records, bool checkpoint);

#endif
