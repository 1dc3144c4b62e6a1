/* The program inside Python, for plugins that are Python files. libskerry_program.so is the whole
 * program, and analysis/src/skerry/_host.py calls it. None of this is a public API. */
#ifndef SK_CLI_HOST_H
#define SK_CLI_HOST_H

#include "cli/arguments.h"

/* Runs a Python file, which registers what it defines. */
typedef sk_status sk_script_loader(const char *file, sk_error *error);

/* main.c: does all that `main` does. */
int sk_program_main(int argc, char **argv, sk_script_loader *loader);

/* Collective. Carries out one command of many, so it neither prints its error nor ends MPI. The
 * ranks must agree on the words and on `input`, the text of their standard input. */
sk_status sk_program_perform(int count, char **words, const char *input, sk_script_loader *loader,
                             sk_error *error);

/* python_commands.c: Python takes this process over, to call sk_program_main with the program's
 * name, the command's, and the words after those. It returns only if it cannot. */
sk_status sk_become_host(const char *program, const sk_command *command, int count, char **words,
                         sk_error *error);

/* host.c: collective. Fails unless all ranks give the same. */
sk_status sk_host_agree(int count, char **words, const char *input, sk_error *error);

#endif
