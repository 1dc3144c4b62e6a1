/* A branch starts with its parent's terrain, plants and creatures, whatever its config says of
 * them. These put the parent's values in the branch's resolved config, which is then read again. */
#ifndef SK_CONFIG_INHERITANCE_H
#define SK_CONFIG_INHERITANCE_H

#include "config/reader.h"

typedef struct {
    sk_reader *reader;
    sk_config *config;
    const sk_config *parent;
    const char *reason; /* why the settings in hand are not used */
    size_t replaced;
} sk_inheritance;

/* Whether a value of the branch's and one of the parent's agree, with files compared by their
 * contents. Either may be NULL. */
bool sk_same_as_parent(const sk_inheritance *self, const cJSON *ours, const cJSON *theirs);

/* Gives `object`, which is at `path`, the parent's value for a key, with a warning if that changes
 * it. NULL removes the key. What the old value was read into must not be used afterwards. */
void sk_inherit(sk_inheritance *self, cJSON *object, const char *path, const char *key,
                const cJSON *theirs);

/* inherited_terrain.c */
void sk_inherit_terrain(sk_inheritance *shared);

/* inherited_life.c */
void sk_inherit_plants(sk_inheritance *self);
void sk_inherit_founders(sk_inheritance *self);

#endif
