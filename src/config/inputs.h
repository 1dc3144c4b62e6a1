/* The files that a config names. Each is read once and kept, so that other ranks, the run folder
 * and every checkpoint get the very same bytes. */
#ifndef SK_CONFIG_INPUTS_H
#define SK_CONFIG_INPUTS_H

#include "base/codec.h"

#define SK_INPUTS_FOLDER "inputs"

typedef struct {
    char *name; /* within a run folder */
    char *path; /* where it was read from */
    sk_buffer bytes;
    const void *parsed; /* for whoever reads it, to avoid doing so twice */
} sk_input;

typedef struct {
    sk_input **files;
    size_t count, capacity;
    bool sealed; /* only files that are already here can be opened, by name */
} sk_inputs;

/* Sets *input to the file at `path`. */
sk_status sk_inputs_open(sk_inputs *inputs, const char *path, sk_input **input, sk_error *error);

/* Reading seals the inputs, which must be empty. */
void sk_inputs_visit(sk_inputs *inputs, sk_codec *codec);

void sk_inputs_free(sk_inputs *inputs);

#endif
