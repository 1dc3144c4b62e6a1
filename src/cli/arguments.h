/* Commands and their options as tables, which drive parsing and --help. */
#ifndef SK_CLI_ARGUMENTS_H
#define SK_CLI_ARGUMENTS_H

#include "base/memory.h"
#include "skerry/skerry.h"

typedef struct {
    const char *name;  /* with its dashes */
    const char *value; /* what to call its value; NULL if it takes none */
    const char *help;
    bool repeats;
} sk_option;

typedef struct sk_arguments sk_arguments;

typedef struct {
    const char *name;
    const char *operands; /* as shown in the usage line */
    size_t fewest, most;  /* operands */
    const char *summary;
    const char *details;
    const char *advice;       /* for whoever gives an option that it lacks; may be NULL */
    const sk_option *options; /* ends with a NULL name */
    bool collective;          /* it runs on every rank, with MPI started; others need no MPI */
    const char *unless;       /* an option with which it is not collective; may be NULL */
    bool passes_words;        /* another program reads them, so all are operands */
    sk_status (*run)(const sk_arguments *arguments, sk_error *error);
} sk_command;

typedef struct {
    const sk_option *option;
    const char *value;
} sk_given;

struct sk_arguments {
    const sk_command *command;
    const char **operands;
    size_t operand_count;
    sk_given *given; /* in order */
    size_t given_count;
    bool help;
};

/* `words` are those after the command's name. Free is safe after a failure. */
sk_status sk_arguments_parse(sk_arguments *arguments, const sk_command *command, int count,
                             char **words, sk_error *error);
void sk_arguments_free(sk_arguments *arguments);

/* The value of an option; "" for one that takes none; NULL if it was not given. */
const char *sk_argument(const sk_arguments *arguments, const char *name);

/* These leave *value as it is if the option was not given. */
sk_status sk_argument_integer(const sk_arguments *arguments, const char *name, int64_t low,
                              int64_t high, int64_t *value, sk_error *error);
sk_status sk_argument_seconds(const sk_arguments *arguments, const char *name, double *value,
                              sk_error *error);

void sk_command_print_help(const sk_command *command, FILE *out);

#endif
