/* The commands that the Python package carries out. A new one needs only a line at the end of this
 * file, and its place in main.c. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/host.h"
#include "cli/installation.h"
#include "formats/file.h"
#include "formats/shell.h"

/* The working folder may be someone else's run, so no module is taken from it. Python 3.13 imports
 * one before it runs any of this code, which PYTHONSAFEPATH prevents; 3.10 knows neither that nor
 * -P. The variable's value shows that it is ours, and not for what Python starts in turn. */
#define OUR_SAFE_PATH "skerry"
#define PRELUDE                                                                                    \
    "import sys; sys.path[:] = filter(None, sys.path); import os\n"                                \
    "if os.getenv('PYTHONSAFEPATH') == '" OUR_SAFE_PATH "': del os.environ['PYTHONSAFEPATH']\n"

static const char PROBE[] = PRELUDE "from importlib.util import find_spec; "
                                    "sys.exit(not getattr(find_spec('skerry'), 'origin', None))";
static const char LAUNCH[] = PRELUDE "import runpy; sys.argv[0] = 'skerry'; "
                                     "runpy.run_module('skerry', run_name='__main__')";
static const char HOST[] = PRELUDE "from skerry._host import main; main()";

static bool has_package(const char *python)
{
    const char *words[] = {python, "-c", PROBE, NULL};
    pid_t child = 0;
    int status = 0;
    return python && posix_spawnp(&child, python, NULL, NULL, (char **)words, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

static sk_status explain_absence(const char *what, const char *named, sk_error *error)
{
    char *project = sk_installation_find("analysis/pyproject.toml");
    char *source = project ? sk_file_folder(project) : NULL;
    free(project);
    sk_error_set(error, SK_BAD_INPUT, "%s needs Skerry's Python package, which ", what);
    if (named) {
        sk_error_append(error, "was not found with SKERRY_PYTHON, %s", named);
    } else {
        sk_error_append(error, "the python3 on the PATH does not have");
    }
    if (source) {
        sk_error_append(error, "; in a virtual environment, run: pip install %s",
                        sk_shell_path(source).text);
    } else {
        sk_error_append(error,
                        "; install Skerry with pip, or activate the environment that has it");
    }
    free(source);
    return SK_BAD_INPUT;
}

/* What Python is to do. */
typedef struct {
    const char *what; /* for a message */
    const char *code;
    const char *const *first, *const *rest; /* its arguments; `first` ends with NULL */
    size_t rest_count;
} errand;

/* Python takes this process over, and so gets its signals and gives its exit status. */
static sk_status become(const char *python, const errand *task, sk_error *error)
{
    char *program = sk_installation_program();
    const char *named = getenv("SKERRY");
    if (program && (task->code == HOST || !(named && *named))) {
        setenv("SKERRY", program, 1);
    }
    free(program);
    sk_buffer words = {0};
    const char *const start[] = {python, "-c", task->code}, *const end = NULL;
    sk_buffer_add(&words, start, sizeof start);
    for (const char *const *word = task->first; *word; word++) {
        sk_buffer_add(&words, word, sizeof *word);
    }
    sk_buffer_add(&words, task->rest, task->rest_count * sizeof *task->rest);
    sk_buffer_add(&words, &end, sizeof end);
    execvp(python, (char **)words.data);
    sk_status status = sk_file_fail(error, SK_FAILED, "run", python);
    sk_buffer_free(&words);
    return status;
}

static sk_status send_python(const errand *task, sk_error *error)
{
    const char *safe_path = getenv("PYTHONSAFEPATH");
    setenv("PYTHONSAFEPATH", OUR_SAFE_PATH, !(safe_path && *safe_path));
    const char *named = getenv("SKERRY_PYTHON");
    named = named && *named ? named : NULL;
    char *of_checkout = named ? NULL : sk_installation_find(".venv/bin/python");
    const char *python = named ? named : "python3";
    if (!has_package(python)) {
        python = has_package(of_checkout) ? of_checkout : NULL;
    }
    sk_status status =
        python ? become(python, task, error) : explain_absence(task->what, named, error);
    free(of_checkout);
    return status;
}

static sk_status hand_over(const sk_arguments *arguments, sk_error *error)
{
    const char *const first[] = {arguments->command->name, NULL};
    char *what = sk_format("`skerry %s`", first[0]);
    sk_status status = send_python(
        &(errand){what, LAUNCH, first, arguments->operands, arguments->operand_count}, error);
    free(what);
    return status;
}

sk_status sk_become_host(const char *program, const sk_command *command, int count, char **words,
                         sk_error *error)
{
    const char *const first[] = {program, command->name, NULL};
    return send_python(
        &(errand){"a plugin in Python", HOST, first, (const char *const *)words, (size_t)count},
        error);
}

/* Python reads their options, and so has the only list of them. */
#define PYTHON_COMMAND(word, its_operands, its_summary)                                            \
    const sk_command sk_command_##word = {                                                         \
        .name = #word,                                                                             \
        .operands = (its_operands),                                                                \
        .summary = (its_summary),                                                                  \
        .details = "This is `python -m skerry " #word "`, and needs the Python package.\n"         \
                   "`skerry " #word " --help` lists its options.",                                 \
        .options = (const sk_option[]){{0}},                                                       \
        .passes_words = true,                                                                      \
        .run = hand_over}

PYTHON_COMMAND(report, "DIR", "Draw a run or a sweep as one HTML page.");
PYTHON_COMMAND(watch, "RUN|CONFIG", "Watch creatures live, in a browser.");
PYTHON_COMMAND(export, "FORMAT DIR", "Write results for other software.");
PYTHON_COMMAND(geography, "RASTER", "Cut a relief map into islands, routes and a config.");
