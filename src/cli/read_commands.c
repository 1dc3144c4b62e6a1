/* The commands that read a stored run. */
#include "cli/commands.h"
#include "cli/console.h"

static sk_status inspect(const sk_arguments *arguments, sk_error *error)
{
    sk_console console;
    sk_listener listener = sk_console_open(&console, stderr);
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
    .summary = "Show a run's status, tick, population and digest.",
    .details = SK_ABOUT_RUN "\nTwo runs with one digest are in exactly the same state.",
    .options = (const sk_option[]){{"--json", NULL, "Print one JSON object."}, {0}},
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
                            {0}},
    .run = creatures,
};
