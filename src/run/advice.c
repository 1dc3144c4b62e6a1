#include "run/advice.h"

#include <stdlib.h>

#include "base/maths.h"
#include "formats/file.h"
#include "formats/shell.h"

void sk_advise_branch(sk_error *error, const sk_folder *folder, int64_t tick, int64_t end)
{
    sk_error_append(error, "`skerry run %s --from %s --ticks %lld --out NEW`",
                    sk_shell_path(folder->config).text, sk_shell_path(folder->root).text,
                    (long long)(end > tick ? end : sk_min(sk_max(1, 2 * tick), SK_MOST_TICKS)));
}

/* A branch's streams come from its seed and first tick, so a branch of its own start repeats it. */
void sk_advise_repeat(sk_error *error, const sk_folder *folder, const sk_config *config)
{
    char *start = config->parent.digest ? sk_folder_checkpoint(folder, config->parent.tick) : NULL;
    if (!start || sk_file_exists(start)) {
        sk_error_append(error, "; or get the same results again with `skerry run %s%s%s --out NEW`",
                        sk_shell_path(folder->config).text, start ? " --from " : "",
                        start ? sk_shell_path(start).text : "");
    }
    free(start);
}
