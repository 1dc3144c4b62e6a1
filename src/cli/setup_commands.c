/* The commands that deal with what was installed. */
#include <stdlib.h>

#include "build_info.h"
#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/installation.h"
#include "run/threads.h"

static sk_status init(const sk_arguments *arguments, sk_error *error)
{
    const char *out = sk_argument(arguments, "--out");
    if (out && arguments->operand_count == 0) {
        return sk_fail(error, SK_BAD_INPUT, "--out needs an EXAMPLE; `skerry init` lists them");
    }
    char *folder = sk_installation_find("configs");
    if (!folder) {
        return sk_fail(error, SK_FAILED,
                       "the examples are not in ../share/skerry/configs from this program; it may "
                       "have been copied without them");
    }
    sk_status status = arguments->operand_count == 0
                           ? sk_examples_list(folder, error)
                           : sk_examples_copy(folder, arguments->operands[0], out, error);
    free(folder);
    return status;
}

static void print_place(const char *label, char *path)
{
    printf("%-9s %s\n", label, path ? path : "not found");
    free(path);
}

static sk_status about(const sk_arguments *arguments, sk_error *error)
{
    (void)arguments;
    (void)error;
    printf("version   %s\ncompiler  %s\nmpi       %s\n", sk_version(), SK_COMPILER,
           SK_HAS_MPI ? "yes" : "no");
    printf("cores     %d\n", sk_free_cores());
    print_place("program", sk_installation_program());
    print_place("examples", sk_installation_find("configs"));
    print_place("jobs", sk_installation_find("jobs"));
    print_place("manual", sk_installation_find("docs"));
    return SK_OK;
}

const sk_command sk_command_init = {
    .name = "init",
    .operands = "[EXAMPLE]",
    .most = 1,
    .summary = "Copy an example with the files that it names, or list the examples.",
    .details = "It overwrites nothing, and ends with the command that runs the copy.\n\n"
               "example: skerry init galapagos --out first",
    .options = (const sk_option[]){{"--out", "DIR", "Where to put it. Default: here."}, {0}},
    .run = init,
};

const sk_command sk_command_about = {
    .name = "about",
    .operands = "",
    .summary =
        "Show whether this build has MPI, the cores that it may use, and where its files are.",
    .options = (const sk_option[]){{0}},
    .run = about,
};
