/* Where this program is, and the files that came with it. Each path is new text, or NULL. */
#ifndef SK_CLI_INSTALLATION_H
#define SK_CLI_INSTALLATION_H

char *sk_installation_program(void);

/* A file or folder by its name in the checkout, such as "configs". */
char *sk_installation_find(const char *name);

/* The folder where CMake finds Skerry; likewise. */
char *sk_installation_cmake(void);

#endif
