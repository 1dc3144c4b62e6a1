/* The targets without libFuzzer, for any compiler.
 *
 *     fuzz_replay                 checks that each seed is accepted, and tries it damaged
 *     fuzz_replay --list          names the targets
 *     fuzz_replay TARGET FOLDER   writes the target's seeds there */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "formats/file.h"
#include "fuzz.h"

static const char *folder;
static size_t seed_count;

static void write_seed(const fuzz_target *target, const sk_buffer *seed)
{
    char *path =
        sk_format("%s/%s-%016" PRIx64, folder, target->name, sk_hash(seed->data, seed->size, 0));
    sk_error error;
    if (!sk_file_exists(path) && sk_file_write(path, seed->data, seed->size, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    free(path);
}

static void replay_seed(const fuzz_target *target, const sk_buffer *seed)
{
    if (!fuzz_try(target, seed->data, seed->size)) {
        sk_fatal("%s refuses its seed %zu, of variant %d", target->name, seed_count,
                 (uint8_t)*seed->data);
    }
    seed_count++;
    size_t place = 1 + sk_hash(seed->data, seed->size, 0) % (seed->size - 1);
    char *damaged = sk_copy(seed->data, seed->size);
    damaged[place] ^= 0x11;
    fuzz_try(target, damaged, seed->size);
    fuzz_try(target, damaged, place);
    free(damaged);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        folder = argv[2];
        fuzz_sow(fuzz_find(argv[1]), write_seed);
        return EXIT_SUCCESS;
    }
    bool lists = argc == 2 && strcmp(argv[1], "--list") == 0;
    if (argc > 1 && !lists) {
        sk_fatal("usage: fuzz_replay [--list | TARGET FOLDER]");
    }
    for (size_t i = 0; fuzz_targets[i]; i++) {
        puts(fuzz_targets[i]->name);
        if (!lists) {
            seed_count = 0;
            fuzz_sow(fuzz_targets[i], replay_seed);
        }
    }
    return EXIT_SUCCESS;
}
