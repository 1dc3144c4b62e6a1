#include "cli/launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/file.h"
#include "skerry/skerry.h"

/* Open MPI 4 gives the command's name, and Open MPI 5 its path. */
bool sk_launcher_repeats_rank_0(const char *program)
{
    const char *command = getenv("OMPI_COMMAND");
    const char *commands = getenv("OMPI_NUM_APP_CTX");
    return sk_rank() > 0 && command && strcmp(sk_file_name(command), sk_file_name(program)) == 0 &&
           commands && strcmp(commands, "1") == 0;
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
