#include "cli/installation.h"

#include <glob.h>
#include <stdlib.h>

#include "formats/file.h"

char *sk_installation_program(void)
{
    return realpath("/proc/self/exe", NULL);
}

/* The folder that holds the examples is the one that holds the rest. */
static char *find_data(void)
{
    /* From the program's folder: in an install or a wheel, and in a build folder, which has a link
     * to the checkout's examples. */
    static const char *const PLACES[] = {"../share/skerry", "."};
    char *program = sk_installation_program();
    char *folder = program ? sk_file_folder(program) : NULL;
    char *data = NULL;
    for (size_t i = 0; folder && !data && i < SK_COUNT(PLACES); i++) {
        char *examples = sk_format("%s/%s/configs", folder, PLACES[i]);
        char *real = realpath(examples, NULL);
        data = real ? sk_file_folder(real) : NULL;
        free(real);
        free(examples);
    }
    free(folder);
    free(program);
    return data;
}

/* A folder's name is no pattern, so it is escaped. */
static char *first_match(const char *folder, const char *pattern)
{
    sk_buffer whole = {0};
    for (const char *letter = folder; *letter; letter++) {
        sk_buffer_print(&whole, "%s%c", *letter == '/' ? "" : "\\", *letter);
    }
    sk_buffer_print(&whole, "/%s", pattern);
    glob_t found = {0};
    char *path =
        glob(whole.data, GLOB_BRACE, NULL, &found) == 0 ? realpath(found.gl_pathv[0], NULL) : NULL;
    globfree(&found);
    sk_buffer_free(&whole);
    return path;
}

char *sk_installation_cmake(void)
{
    char *program = sk_installation_program();
    char *folder = program ? sk_file_folder(program) : NULL;
    char *path = folder ? first_match(folder, "{.,../lib*,../lib/*}/cmake/skerry") : NULL;
    free(folder);
    free(program);
    return path;
}

char *sk_installation_find(const char *name)
{
    char *data = find_data();
    char *path = data ? sk_file_join(data, name) : NULL;
    free(data);
    if (path && !sk_file_exists(path)) {
        free(path);
        return NULL;
    }
    return path;
}
