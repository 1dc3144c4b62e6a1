/* The commands that read a stored run. */
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "study/sweep_status.h"

static const struct {
    const char *label, *key;
} TASK_STATES[SK_TASK_STATES] = {[SK_TASK_FINISHED] = {"finished", "finished"},
                                 [SK_TASK_RUNNING] = {"running", "running"},
                                 [SK_TASK_STOPPED] = {"stopped", "stopped"},
                                 [SK_TASK_INTERRUPTED] = {"interrupted", "interrupted"},
                                 [SK_TASK_NOT_STARTED] = {"not started", "not_started"}};

/* The numbers are in ranges, as sbatch's --array takes them. */
static void print_tasks(const sk_task_state *states, uint32_t count, sk_task_state wanted)
{
    sk_buffer ranges = {0};
    uint32_t found = 0;
    for (uint32_t task = 0; task < count; task++) {
        if (states[task] != wanted) {
            continue;
        }
        if (task == 0 || states[task - 1] != wanted) {
            sk_buffer_print(&ranges, "%s%u", found > 0 ? "," : "", task);
        } else if (task + 1 == count || states[task + 1] != wanted) {
            sk_buffer_print(&ranges, "-%u", task);
        }
        found++;
    }
    printf("%-12s %u", TASK_STATES[wanted].label, found);
    if (found > 0) {
        printf("  (%s %s)", found == 1 ? "task" : "tasks", ranges.data);
    }
    printf("\n");
    sk_buffer_free(&ranges);
}

static void print_tasks_as_json(const sk_task_state *states, uint32_t count, sk_task_state wanted)
{
    const char *comma = "";
    printf(", \"%s\": [", TASK_STATES[wanted].key);
    for (uint32_t task = 0; task < count; task++) {
        if (states[task] == wanted) {
            printf("%s%u", comma, task);
            comma = ", ";
        }
    }
    printf("]");
}

static sk_status inspect_sweep(const char *folder, bool as_json, const sk_listener *listener,
                               sk_error *error)
{
    sk_task_state *states = NULL;
    uint32_t count = 0;
    sk_status status = sk_sweep_status(folder, listener, &states, &count, error);
    if (status == SK_OK) {
        printf(as_json ? "{\"tasks\": %u" : "tasks        %u\n", count);
        for (sk_task_state state = 0; state < SK_TASK_STATES; state++) {
            (as_json ? print_tasks_as_json : print_tasks)(states, count, state);
        }
        printf("%s", as_json ? "}\n" : "");
    }
    free(states);
    return status;
}

static sk_status inspect(const sk_arguments *arguments, sk_error *error)
{
    sk_console console;
    sk_listener listener = sk_console_open(&console, stderr);
    if (sk_is_sweep_folder(arguments->operands[0])) {
        bool as_json = sk_argument(arguments, "--json") != NULL;
        return inspect_sweep(arguments->operands[0], as_json, &listener, error);
    }
    sk_inspection run;
    if (sk_inspect(arguments->operands[0], &listener, &run, error) != SK_OK) {
        return error->status;
    }
    long long tick = run.tick, last_tick = run.last_tick, population = run.population;
    const char *quote = *run.digest ? "\"" : "";
    if (sk_argument(arguments, "--json")) {
        printf("{\"status\": \"%s\", \"tick\": %lld, \"last_tick\": %lld, \"population\": %lld, "
               "\"digest\": %s%s%s}\n",
               run.status, tick, last_tick, population, quote, *run.digest ? run.digest : "null",
               quote);
    } else {
        printf("status      %s\ntick        %lld of %lld\npopulation  %lld\ndigest      %s\n",
               run.status, tick, last_tick, population,
               *run.digest ? run.digest : "none (no checkpoint yet)");
    }
    return SK_OK;
}

static sk_status creatures(const sk_arguments *arguments, sk_error *error)
{
    sk_console console;
    int64_t id = -1;
    if (sk_argument_integer(arguments, "--id", 0, INT64_C(1) << 53, &id, error) != SK_OK) {
        return error->status;
    }
    sk_creatures_options options = {.run = arguments->operands[0],
                                    .island = sk_argument(arguments, "--island"),
                                    .species = sk_argument(arguments, "--species"),
                                    .id = id >= 0 ? &id : NULL,
                                    .listener = sk_console_open(&console, stderr)};
    return sk_creatures(&options, stdout, error);
}

const sk_command sk_command_inspect = {
    .name = "inspect",
    .operands = "RUN",
    .fewest = 1,
    .most = 1,
    .summary = "Show a run's status, tick, population and digest; or how far a sweep has got.",
    .details = SK_ABOUT_RUN
    "\nTwo runs with one digest are in exactly the same state.\n"
    "For a sweep's folder it lists the tasks that are finished, running, stopped, interrupted\n"
    "and not started. A task that has lost records counts as interrupted.",
    .options =
        (const sk_option[]){{"--json", NULL, "Print one JSON object."}, SK_PLUGIN_OPTION, {0}},
    .run = inspect,
};

const sk_command sk_command_creatures = {
    .name = "creatures",
    .operands = "RUN",
    .fewest = 1,
    .most = 1,
    .summary = "Print a run's creatures as JSON Lines, with their genomes and what they learned.",
    .details = SK_ABOUT_RUN "\nCreatures at sea are not listed.",
    .options =
        (const sk_option[]){{"--island", "I", "Only those on this island, by name or number."},
                            {"--species", "NAME", "Only those of this species."},
                            {"--id", "N", "Only the one with this id."},
                            SK_PLUGIN_OPTION,
                            {0}},
    .run = creatures,
};
