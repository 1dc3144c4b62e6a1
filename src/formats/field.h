/* Field tables. One row describes a parameter, and drives parsing, --set, events, the resolved
 * config, the schema and the reference page. A table ends with a row whose name is NULL. */
#ifndef SK_FORMATS_FIELD_H
#define SK_FORMATS_FIELD_H

#include <stddef.h>
#include <stdint.h>

#include "formats/json.h"
#include "skerry/kind/types.h"

/* A further flag: a config, but no event, may give a name in place of the number. The member is
 * then left as it was, and the table's user reads the name. */
enum { SK_OR_NAME = 8 };

/* Where a value sits in a config, for messages: "species.grazer.mutation". */
typedef struct {
    char text[256];
} sk_path;

sk_path sk_path_join(const char *path, const char *key);
sk_path sk_path_index(const char *path, int index);

/* The line given to values that came from the command line. */
enum { SK_LINE_OF_SETTING = -1 };

typedef struct {
    sk_error *error;
    unsigned abilities;
    const char *holder; /* who lacks the other abilities, for the message */
    /* When set, missing keys get no defaults. It mirrors the target, and the bytes of each member
     * that is given are set to 1. */
    unsigned char *given;
    /* If not NULL, may add advice to the error for an unknown `key` of the object at `path`. */
    void (*advise)(const char *path, const char *key, sk_error *error);
} sk_field_reader;

/* Reads an object into the struct at `target`, and refuses unknown keys. It also resolves the
 * object: defaults are added, and keys put in the table's order. */
sk_status sk_fields_read(const sk_field *fields, cJSON *object, void *target, const char *path,
                         sk_field_reader reader);

/* Checks one value (of any type but SK_GROUP), and stores it at `member`. */
sk_status sk_field_parse(const sk_field *field, const cJSON *node, void *member, const char *path,
                         sk_error *error);

size_t sk_field_size(const sk_field *field);

/* The row for one key, or NULL. */
const sk_field *sk_fields_find(const sk_field *fields, const char *key);

/* Sets *index to the place of `node`'s text among `names`, or fails with a suggestion. */
sk_status sk_field_pick(const cJSON *node, const char *const *names, size_t count, int32_t *index,
                        const char *path, sk_error *error);

#endif
