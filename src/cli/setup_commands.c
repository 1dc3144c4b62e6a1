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

/* Frees the folder. */
static sk_status print_folder(char *folder, const char *what, const char *usual, sk_error *error)
{
    if (!folder) {
        return sk_fail(error, SK_FAILED,
                       "%s are not in %s from this program; it may have been copied without them",
                       what, usual);
    }
    printf("%s\n", folder);
    free(folder);
    return SK_OK;
}

static sk_status about(const sk_arguments *arguments, sk_error *error)
{
    if (sk_argument(arguments, "--cmake") && sk_argument(arguments, "--jobs")) {
        return sk_fail(error, SK_BAD_INPUT, "give --cmake or --jobs, not both");
    }
    if (sk_argument(arguments, "--cmake")) {
        return print_folder(sk_installation_cmake(), "the files for CMake", "../lib/cmake/skerry",
                            error);
    }
    if (sk_argument(arguments, "--jobs")) {
        return print_folder(sk_installation_find("jobs"), "the job scripts", "../share/skerry/jobs",
                            error);
    }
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
    .options =
        (const sk_option[]){
            {"--cmake", NULL, "Print only the folder that CMake needs as skerry_DIR."},
            {"--jobs", NULL, "Print only the folder of the job scripts, such as run.sbatch."},
            {0}},
    .run = about,
};
