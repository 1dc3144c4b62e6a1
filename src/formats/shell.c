#include "formats/shell.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

sk_shell_word sk_shell_path(const char *path)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    const char *quote = *path && !path[strspn(path, PLAIN)] ? "" : "'";
    sk_buffer text = {0};
    sk_buffer_print(&text, "%s%s", quote, *path == '-' ? "./" : "");
    for (; *path; path++) {
        sk_buffer_add(&text, *path == '\'' ? "'\\''" : path, *path == '\'' ? 4 : 1);
    }
    sk_shell_word word;
    snprintf(word.text, sizeof word.text, "%s%s", text.data, quote);
    sk_buffer_free(&text);
    return word;
}
