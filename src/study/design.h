/* A sweep file, and the tasks that it stands for. A condition is one treatment with one level of
 * each grid key; a task is one replicate of a condition. */
#ifndef SK_STUDY_DESIGN_H
#define SK_STUDY_DESIGN_H

#include "formats/field.h"

enum { SK_MOST_TASKS = 1000000 };

typedef struct {
    const char *file;
    const char *base, *from; /* from the working folder; `from` may be NULL */
    uint64_t seed;
    int32_t replicates;
    cJSON *grid, *treatments;
    const char *fingerprint; /* NULL unless Skerry wrote the file */
    uint32_t condition_count, task_count;
    bool assumed; /* the file was not UTF-8 (see sk_text_decode) */

    int32_t version;
    cJSON *seed_setting;
    cJSON *resolved;
    sk_arena arena;
} sk_design;

extern const sk_field sk_design_fields[];

/* Reads the sweep file alone, and none that it names. Free is safe after a failure. */
sk_status sk_design_load(sk_design *design, const char *file, sk_error *error);
void sk_design_free(sk_design *design);

/* The resolved sweep as indented JSON, with a final newline. */
void sk_design_print(const sk_design *design, uint64_t fingerprint, sk_buffer *out);

/* design_task.c */

/* The folder and seed follow from the condition and replicate, and not from the number. */
typedef struct {
    uint32_t number, replicate;
    const cJSON **levels;   /* for each key of the grid */
    const cJSON *treatment; /* NULL if the sweep has none */
    const char *folder;     /* within the sweep folder */
    uint64_t seed;
    const char **settings; /* each PATH=VALUE, the seed among them */
    size_t setting_count;
    sk_arena arena;
} sk_task;

void sk_task_init(sk_task *task, const sk_design *design, uint32_t number);
void sk_task_free(sk_task *task);

/* Adds runs.csv. */
void sk_design_tabulate(const sk_design *design, sk_buffer *out);

#endif
