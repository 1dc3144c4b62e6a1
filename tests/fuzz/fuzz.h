/* Fuzz targets for the readers. Each hands its input to a reader, and uses whatever that accepts.
 * A finding ends the process. */
#ifndef SK_TESTS_FUZZ_H
#define SK_TESTS_FUZZ_H

#include "config/config.h"
#include "sim/sim.h"

/* An input's first byte is its `variant`, which picks where the rest is read. */
typedef struct {
    const char *name;
    bool (*accepts)(size_t variant, const sk_buffer *bytes);
    void (*sow)(void); /* calls fuzz_seed for each of its seeds */
} fuzz_target;

extern const fuzz_target fuzz_config, fuzz_csv, fuzz_map, fuzz_elevation, fuzz_genome, fuzz_gen,
    fuzz_creature, fuzz_checkpoint, fuzz_series, fuzz_taxa, fuzz_rule;

/* targets.c */

extern const fuzz_target *const fuzz_targets[]; /* ends with NULL */
const fuzz_target *fuzz_find(const char *name);
bool fuzz_try(const fuzz_target *target, const void *input, size_t size);

/* Gives each of a target's seeds to `take`. A seed is an input that the target accepts. */
void fuzz_sow(const fuzz_target *target, void (*take)(const fuzz_target *, const sk_buffer *));
void fuzz_seed(size_t variant, const void *data, size_t size);
void fuzz_seed_text(size_t variant, const char *text);

/* Seeds from the files with this ending in one of the project's folders, up to `largest` bytes. */
void fuzz_seed_files(size_t variant, const char *folder, const char *ending, size_t largest);

_Noreturn void fuzz_fail(const char *what, const char *detail);

/* files.c: the only files that the readers can open. */

/* Makes a file, which lasts until fuzz_unmount. The bytes are not copied. */
void fuzz_mount(const char *name, const void *data, size_t size);
void fuzz_unmount(void);

/* Makes a file that lasts for good. No other may be mounted yet. */
void fuzz_keep_mounted(const char *name, const void *data, size_t size);

/* Reads a real file. */
sk_buffer fuzz_read(const char *path);

/* examples.c: the configs of tests/scenarios, shrunk to a few cells and creatures. */

typedef struct {
    sk_buffer text;
    sk_config config;
} fuzz_example;

size_t fuzz_example_count(void);
const fuzz_example *fuzz_example_at(size_t variant);

/* One of all the examples' species. */
typedef struct {
    const fuzz_example *example;
    uint32_t species;
} fuzz_species;

size_t fuzz_species_count(void);
fuzz_species fuzz_species_at(size_t variant);

/* use.c */

/* It holds only the first `count` islands; migrants to the others vanish. */
sk_sim fuzz_world_found(const sk_plan *plan, uint32_t count);

/* Verifies each island after each tick, and at the end takes its census and prints a creature. */
void fuzz_world_run(sk_sim *world, int ticks);

/* An island as a checkpoint holds it. Unpacking needs a new deme, and says whether it is sound. */
sk_buffer fuzz_deme_pack(sk_deme *deme);
bool fuzz_deme_unpack(sk_deme *deme, const sk_buffer *bytes, sk_error *error);

/* What is packed must unpack, and pack to the same bytes again. */
void fuzz_deme_round_trip(sk_deme *deme);

/* Loads config.json, with a PATH=VALUE unless that is NULL. If it is accepted, it must run if it
 * is small. `stores` also takes it through its stored form, for inputs that become part of that. */
bool fuzz_use_config(const char *setting, bool stores);

#endif
