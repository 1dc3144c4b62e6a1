/* A live simulation: all the islands of one experiment, in this process's memory.
 *
 * It gives the same bits as `skerry run` on any number of ranks and threads. It needs no sk_start,
 * and never ends the process. Simulations share nothing, so each may have a thread of its own; one
 * simulation takes one call at a time.
 *
 * A call that fails fills in `error` and leaves the simulation as it was, with one exception: if
 * memory runs out in the middle of a step, every later call but sk_simulation_free fails. */
#ifndef SKERRY_SIM_H
#define SKERRY_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "skerry/error.h"
#include "skerry/listener.h"
#include "skerry/version.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sk_simulation sk_simulation;

/* Zero it, then set what you need by name. Give a file or text, not both. */
typedef struct {
    const char *config;          /* a file */
    const char *text;            /* a config's JSON; it names files from the working folder */
    const char *const *settings; /* each PATH=VALUE, applied in order */
    size_t setting_count;
} sk_simulation_options;

/* Makes one at tick 0. A config that does not fix its islands gets one. In each call that takes a
 * listener, it gets any notes and warnings before the call returns, and may be NULL. */
sk_status sk_simulation_create(const sk_simulation_options *options, const sk_listener *listener,
                               sk_simulation **simulation, sk_error *error);

/* Reads a run folder, which may be live, as it was at its newest checkpoint that is not after
 * `tick`, or else at its start; step on from there. A negative `tick` means the newest of all.
 * `run` may also be one checkpoint file, and the statistics before it are then marked missing. */
sk_status sk_simulation_load(const char *run, int64_t tick, const sk_listener *listener,
                             sk_simulation **simulation, sk_error *error);

/* Writes a run folder that `skerry resume` takes on. `force` replaces a run that is there. */
sk_status sk_simulation_save(sk_simulation *simulation, const char *folder, bool force,
                             sk_error *error);

/* The copy's future is the original's, until one of them is edited. */
sk_status sk_simulation_copy(sk_simulation *simulation, sk_simulation **copy, sk_error *error);

/* Safe on NULL. */
void sk_simulation_free(sk_simulation *simulation);

/* Goes on by `ticks`, past the config's own `ticks` if need be, which then rises. If `seconds` is
 * above 0 it returns SK_STOPPED at a tick, soon after that long, unless it has got there. */
sk_status sk_simulation_step(sk_simulation *simulation, int64_t ticks, double seconds,
                             sk_error *error);

/* How many threads its steps use, and those of later copies. Results do not depend on it. 0, the
 * default, means what it does for a run, but that number is shared among the simulations that are
 * stepping at once, and is 1 in a forked child unless SKERRY_THREADS says otherwise. A process may
 * fork between calls. */
sk_status sk_simulation_set_threads(sk_simulation *simulation, int32_t threads,
                                    const sk_listener *listener, sk_error *error);

/* How many threads a step would use now. */
int32_t sk_simulation_threads(const sk_simulation *simulation);

/* Changes the config's `ticks`, to the present tick or a later one. A save takes disk for all the
 * rows of statistics up to there. */
sk_status sk_simulation_set_end(sk_simulation *simulation, int64_t ticks, sk_error *error);

/* Adds an event, given as JSON without "at", to the config. It happens as the next tick starts. */
sk_status sk_simulation_apply(sk_simulation *simulation, const char *event,
                              const sk_listener *listener, sk_error *error);

int64_t sk_simulation_tick(const sk_simulation *simulation);

/* The creatures on land. */
int64_t sk_simulation_population(const sk_simulation *simulation);

/* The hash of the whole state that `skerry inspect` gives: 16 digits and a zero. */
sk_status sk_simulation_digest(sk_simulation *simulation, char digest[17], sk_error *error);

/* An array in row-major order. */
typedef struct {
    const char *name;
    const char *type; /* "int8", "uint8", "int32", "int64", "float32" or "float64" */
    int rank;
    size_t shape[4];
    const char *dimensions[4]; /* their names, in statistics; otherwise NULL */
    const char *attributes;    /* a JSON object; a last bin's edge may be the text "Infinity" */
    void *values;
} sk_array;

/* Named arrays, as in the HDF5 files of a run folder. A table is a copy, and its caller's own. */
typedef struct {
    const char *attributes; /* a JSON object */
    size_t count;
    sk_array *arrays;
} sk_table;

/* Safe on NULL. */
void sk_table_free(sk_table *table);

/* What stats.h5 would hold, cut to the rows that are done. */
sk_status sk_simulation_statistics(sk_simulation *simulation, sk_table **table, sk_error *error);

enum { SK_ALL_ISLANDS = -1 };

/* What a snapshot of this tick would hold about the creatures, and about the cells, of one island
 * or of SK_ALL_ISLANDS. */
sk_status sk_simulation_creatures(sk_simulation *simulation, int32_t island, sk_table **table,
                                  sk_error *error);
sk_status sk_simulation_cells(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error);

/* The creatures' table with their genes, in a snapshot's form, but for every species. */
sk_status sk_simulation_genes(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error);

/* The creature on land with this id, mind and all, as `skerry creatures` prints it. */
sk_status sk_simulation_creature(sk_simulation *simulation, int64_t id, char **json,
                                 sk_error *error);

/* The resolved config, with every edit. */
sk_status sk_simulation_config(sk_simulation *simulation, char **json, sk_error *error);

/* Releases the text that those two give. */
void sk_text_free(char *text);

/* Zero it, then set what you need by name. */
typedef struct {
    const char *run;     /* the folder of a run that had output.trees */
    const char *species; /* NULL if it has only one */
    int64_t tick;        /* of a checkpoint or a snapshot; negative for the newest checkpoint */
    const char *const *parents; /* to go on into: the run that it branched from, then that one's */
    size_t parent_count;
    bool (*should_stop)(void *context); /* may be NULL. True ends the call with SK_STOPPED */
    void *context;
} sk_tree_options;

/* The simplified tree sequence of the creatures on land at that tick, with the attributes `tick`
 * and `samples`, their number. It has these arrays:
 *
 * - for each individual, the samples first: `id`, `mother`, `father`, `tick`, `origin`,
 *   `birth_island`, `island`, and `time` in ticks ago. Individual i has the nodes 2i, from its
 *   mother, and 2i + 1;
 * - for each edge, in the order that tskit needs: `left`, `right`, `parent` and `child`;
 * - for each chromosome: `length` and `morgans`. */
sk_status sk_tree_sequence(const sk_tree_options *options, sk_table **table, sk_error *error);

#ifdef __cplusplus
}
#endif

#endif
