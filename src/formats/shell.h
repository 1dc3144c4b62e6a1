/* Paths within the commands that messages suggest. */
#ifndef SK_FORMATS_SHELL_H
#define SK_FORMATS_SHELL_H

typedef struct {
    char text[2048]; /* as long as a message */
} sk_shell_word;

/* The path as one word that a shell passes on unchanged, and that is not taken for an option. */
sk_shell_word sk_shell_path(const char *path);

#endif
