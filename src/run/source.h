/* Reading a stored run, without changing it. */
#ifndef SK_RUN_SOURCE_H
#define SK_RUN_SOURCE_H

#include "run/journal.h"
#include "store/checkpoint.h"

typedef struct {
    sk_checkpoint checkpoint;
    sk_config config;
    char *path; /* of the checkpoint; NULL for a run folder that has none yet */
} sk_source;

/* `run` is a checkpoint file; or a run folder, meaning its newest checkpoint whose checksums hold,
 * with a warning for each newer one. It must not move. Close is safe after a failure. */
sk_status sk_source_open(sk_source *source, const char *run, sk_journal *journal, sk_error *error);

/* As that, but it needs no plugins. If config.lacks_plugin, no islands can be read. */
sk_status sk_source_glance(sk_source *source, const char *run, sk_journal *journal,
                           sk_error *error);

/* As sk_source_open, but a folder with no checkpoint is an error. */
sk_status sk_source_require(sk_source *source, const char *run, sk_journal *journal,
                            sk_error *error);

/* As that, for islands that are read and never stepped, which need no fitness function. */
sk_status sk_source_look(sk_source *source, const char *run, sk_journal *journal, sk_error *error);

/* As sk_source_require, but collective. Rank 0 picks the checkpoint, so that all read the same one
 * even if its run is still going. */
sk_status sk_source_share(sk_source *source, const char *run, const sk_team *team,
                          sk_journal *journal, sk_error *error);

/* Opens one checkpoint, and checks no islands. */
sk_status sk_source_open_file(sk_source *source, const char *path, sk_error *error);

void sk_source_close(sk_source *source);

/* Makes a deme and reads an island into it. Free the deme whatever the outcome. */
sk_status sk_source_read(sk_source *source, uint32_t island, sk_deme *deme, sk_error *error);

/* The species that --species names. */
sk_status sk_source_find_species(const sk_source *source, const char *name, int32_t *index,
                                 sk_error *error);

#endif
