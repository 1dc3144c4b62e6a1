/* The files that a config names. Each is read once and kept, so that other ranks, the run folder
 * and every checkpoint get the very same bytes. */
#ifndef SK_CONFIG_INPUTS_H
#define SK_CONFIG_INPUTS_H

#include "base/text_index.h"
#include "formats/codec.h"

#define SK_INPUTS_FOLDER "inputs"

typedef struct {
    char *name; /* within a run folder */
    char *path; /* where it was read from */
    sk_buffer bytes;
    /* For whoever reads it, to avoid doing so twice: as a map, and as creatures. */
    const void *parsed;
    const struct sk_saved_creatures *creatures;
} sk_input;

typedef struct {
    sk_input **files;
    size_t count, capacity;
    sk_text_index by_name, by_path;
    bool sealed;   /* they were stored: only these can be opened, by name */
    bool may_grow; /* others can too, for an edit */
} sk_inputs;

/* Sets *input to the file at `path`. */
sk_status sk_inputs_open(sk_inputs *inputs, const char *path, sk_input **input, sk_error *error);

/* The file with this name within a run folder, or NULL. */
const sk_input *sk_inputs_find(const sk_inputs *inputs, const char *name);

/* Adds a copy of another config's file, under its name if that is free, unless it is here. */
const sk_input *sk_inputs_adopt(sk_inputs *inputs, const sk_input *other);

bool sk_input_same_bytes(const sk_input *a, const sk_input *b);

/* Reading seals the inputs, which must be empty. */
void sk_inputs_visit(sk_inputs *inputs, sk_codec *codec);

void sk_inputs_free(sk_inputs *inputs);

#endif
