/* A checkpoint: one HDF5 file with the whole state of a run, and no trace of its ranks.
 *
 *   islands     every island's packed bytes, in island order
 *   index       a row for each island, of the SK_INDEX words
 *   config      the resolved config and the files that it names (see sk_config_pack)
 *   statistics  the checksums of the rows of stats.h5 so far (see sk_stats_gather_sums)
 *   checksum    of the attribute `tick`, the index, the config and those checksums
 *   costs       the seconds that a tick of each island took; only a hint, for placing them
 *
 * Islands stream through a small window, so none is ever held twice. */
#ifndef SK_STORE_CHECKPOINT_H
#define SK_STORE_CHECKPOINT_H

#include "config/config.h"
#include "parallel/share.h"
#include "store/h5.h"

#define SK_CHECKPOINT_FORMAT "Skerry checkpoint"

enum {
    SK_INDEX_OFFSET,
    SK_INDEX_SIZE,
    SK_INDEX_CHECKSUM,
    SK_INDEX_DIGEST, /* of the state without the tallies */
    SK_INDEX_POPULATION,
    SK_INDEX_WORDS
};

/* What a checkpoint says about itself. */
typedef struct {
    int64_t tick;
    int64_t population;
    char digest[17];
    double bytes;
} sk_checkpoint_summary;

/* Collective. Writes the file and syncs it. Every deme must be at the end of
 * `tick`, with all who have left for it in its harbour. `faults` is as in store/h5.h. */
sk_checkpoint_summary sk_checkpoint_write(const char *path, const sk_share *share,
                                          const sk_buffer *config, const sk_buffer *sums,
                                          int64_t tick, sk_error *faults);

/* A checkpoint open for reading, by one rank on its own. */
typedef struct {
    sk_h5 file;
    hid_t islands;
    uint32_t island_count;
    uint64_t *index;
    double *costs; /* NULL if it has none */
    sk_buffer config;
    sk_buffer sums; /* empty in format 1 */
    int64_t model_version;
    sk_checkpoint_summary summary;
    sk_error error; /* the file's */
} sk_checkpoint;

/* It must not move. Close is safe after a failure, and on {0}. */
sk_status sk_checkpoint_open(sk_checkpoint *checkpoint, const char *path, sk_error *error);
void sk_checkpoint_close(sk_checkpoint *checkpoint);

/* Checks one island's checksum, without unpacking it. */
sk_status sk_checkpoint_verify(sk_checkpoint *checkpoint, uint32_t island, sk_error *error);

/* Verifies and reads the island of a deme that is fresh from sk_deme_init. */
sk_status sk_checkpoint_read(sk_checkpoint *checkpoint, sk_deme *deme, sk_error *error);

/* Collective. Places the islands and reads them all. On failure the share is empty. */
sk_status sk_checkpoint_load(sk_checkpoint *checkpoint, sk_share *share, const sk_plan *plan,
                             const sk_team *team, sk_error *error);

/* For the writer and the reader alike. */
uint64_t sk_checkpoint_checksum(int64_t tick, const uint64_t *index, uint32_t island_count,
                                const sk_buffer *config, const sk_buffer *sums);
sk_checkpoint_summary sk_checkpoint_summarise(int64_t tick, const uint64_t *index,
                                              uint32_t island_count);

#endif
