/* The list of targets, and the passing of inputs and seeds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/file.h"
#include "fuzz.h"

const fuzz_target *const fuzz_targets[] = {
    &fuzz_config,   &fuzz_csv,        &fuzz_map,    &fuzz_elevation, &fuzz_genome, &fuzz_gen,
    &fuzz_creature, &fuzz_checkpoint, &fuzz_series, &fuzz_taxa,      &fuzz_rule,   NULL};

static const fuzz_target *sowing;
static void (*take_seed)(const fuzz_target *, const sk_buffer *);

const fuzz_target *fuzz_find(const char *name)
{
    for (size_t i = 0; fuzz_targets[i]; i++) {
        if (strcmp(fuzz_targets[i]->name, name) == 0) {
            return fuzz_targets[i];
        }
    }
    sk_fatal("there is no fuzz target \"%s\"", name);
}

bool fuzz_try(const fuzz_target *target, const void *input, size_t size)
{
    if (size == 0) {
        return false;
    }
    /* The copy is exact, so that a sanitizer sees any read past its end. */
    const unsigned char *first = input;
    sk_buffer bytes = {sk_copy(first + 1, size - 1), size - 1};
    bool accepted = target->accepts(*first, &bytes);
    fuzz_unmount();
    free(bytes.data);
    return accepted;
}

void fuzz_sow(const fuzz_target *target, void (*take)(const fuzz_target *, const sk_buffer *))
{
    sowing = target;
    take_seed = take;
    target->sow();
}

void fuzz_seed(size_t variant, const void *data, size_t size)
{
    if (variant > UINT8_MAX) {
        fuzz_fail("more variants than a byte can name", sowing->name);
    }
    sk_buffer seed = {0};
    sk_buffer_add(&seed, &(uint8_t){(uint8_t)variant}, 1);
    sk_buffer_add(&seed, data, size);
    take_seed(sowing, &seed);
    sk_buffer_free(&seed);
}

void fuzz_seed_text(size_t variant, const char *text)
{
    fuzz_seed(variant, text, strlen(text));
}

void fuzz_seed_files(size_t variant, const char *folder, const char *ending, size_t largest)
{
    sk_arena arena = {0};
    const char *path = sk_arena_keep(&arena, sk_file_join(PROJECT_ROOT, folder));
    size_t count = 0;
    size_t sown = 0;
    const char **names = sk_directory_list(path, &count, &arena);
    for (size_t i = 0; i < count; i++) {
        if (sk_file_ends_with(names[i], ending)) {
            sk_buffer bytes = fuzz_read(sk_arena_keep(&arena, sk_file_join(path, names[i])));
            if (bytes.size <= largest) {
                fuzz_seed(variant, bytes.data, bytes.size);
                sown++;
            }
            sk_buffer_free(&bytes);
        }
    }
    if (sown == 0) {
        fuzz_fail("no seeds in", path);
    }
    sk_arena_free(&arena);
}

void fuzz_fail(const char *what, const char *detail)
{
    fprintf(stderr, "finding: %s: %s\n", what, detail);
    abort();
}
