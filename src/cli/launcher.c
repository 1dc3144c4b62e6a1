#include "cli/launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/file.h"
#include "skerry/skerry.h"

static bool variable_is(const char *name, const char *value)
{
    const char *text = getenv(name);
    return text && strcmp(text, value) == 0;
}

bool sk_launcher_repeats_rank_0(const char *program)
{
    return sk_rank() > 0 && variable_is("OMPI_COMMAND", sk_file_name(program)) &&
           variable_is("OMPI_NUM_APP_CTX", "1");
}

bool sk_launcher_is_later_task(void)
{
    char *path = sk_format("/proc/%ld/comm", (long)getppid());
    sk_buffer parent = {0};
    bool direct =
        sk_file_read(path, &parent, &(sk_error){0}) == SK_OK &&
        (strcmp(parent.data, "slurmstepd\n") == 0 || strcmp(parent.data, "hydra_pmi_proxy\n") == 0);
    sk_buffer_free(&parent);
    free(path);
    return direct && sk_rank() > 0;
}
