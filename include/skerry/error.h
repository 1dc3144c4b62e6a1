/* How every fallible Skerry call reports its outcome. */
#ifndef SKERRY_ERROR_H
#define SKERRY_ERROR_H

/* The values are also the exit statuses of the `skerry` command. */
typedef enum {
    SK_OK = 0,
    SK_FAILED = 1,    /* the machine let us down: disk, damaged file */
    SK_BAD_INPUT = 2, /* the caller can put it right; nothing was created or lost */
    SK_STOPPED = 75   /* a run stopped early, and can be resumed */
} sk_status;

typedef struct {
    sk_status status;
    int line; /* of the input at fault, or 0 */
    char message[2048];
} sk_error;

#endif
