/* The `skerry` program: picks a command, and turns its outcome into a message and an exit status.
 */
#include <signal.h>
#include <string.h>

#include "base/file.h"
#include "cli/commands.h"

static const sk_command *const COMMANDS[] = {
    &sk_command_run,       &sk_command_resume, &sk_command_check, &sk_command_inspect,
    &sk_command_creatures, &sk_command_sweep,  &sk_command_assay, &sk_command_schema};

static void print_overview(FILE *out)
{
    fprintf(
        out,
        "Skerry %s: evolution on archipelagos, with the same results on any number of ranks.\n\n"
        "usage: skerry COMMAND [arguments]\n\ncommands:\n",
        sk_version());
    for (size_t i = 0; i < SK_COUNT(COMMANDS); i++) {
        fprintf(out, "  %-10s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    fprintf(
        out,
        "\n`skerry COMMAND --help` gives a command's options, and `skerry --version` the version.\n"
        "Exit status: 0 finished, 1 failed, 2 bad usage or input, 75 stopped and resumable.\n");
}

static sk_status find_command(const char *name, const sk_command **command, sk_error *error)
{
    const char *names[SK_COUNT(COMMANDS)];
    for (size_t i = 0; i < SK_COUNT(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
        if (strcmp(names[i], name) == 0) {
            *command = COMMANDS[i];
            return SK_OK;
        }
    }
    sk_error_set(error, SK_BAD_INPUT, "unknown command \"%s\"", name);
    if (sk_file_ends_with(name, ".json")) {
        sk_error_append(error, "; did you mean `skerry run %s`?", name);
    } else if (strcmp(name, "report") == 0) {
        sk_error_append(error, "; a report is drawn by `python -m skerry report DIR`");
    } else {
        sk_error_suggest(error, name, names, SK_COUNT(names));
    }
    return SK_BAD_INPUT;
}

static void on_signal(int number)
{
    (void)number;
    sk_request_stop(); // NOLINT(bugprone-signal-handler,cert-sig30-c): it only sets a flag
}

/* A launcher may deliver one request twice, so a repeat is no reason to give up the checkpoint.
 * Ignoring SIGXFSZ turns a limit on file size into an error that names the file. */
static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

static sk_status perform(const sk_command *command, int count, char **words, sk_error *error)
{
    sk_arguments arguments;
    sk_status status = sk_arguments_parse(&arguments, command, count, words, error);
    if (status == SK_OK && command->collective && !arguments.help) {
        catch_signals();
        status = sk_start(error);
        status = status == SK_OK ? command->run(&arguments, error) : status;
    } else if (status == SK_OK && sk_rank() == 0) {
        if (arguments.help) {
            sk_command_print_help(command, stdout);
        } else {
            status = command->run(&arguments, error);
        }
    }
    sk_arguments_free(&arguments);
    return status;
}

static sk_status dispatch(int count, char **words, sk_error *error)
{
    const char *first = count > 0 ? words[0] : "";
    bool helps =
        strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    const sk_command *command = NULL;
    if (helps && count > 1) {
        sk_status status = find_command(words[1], &command, error);
        return status == SK_OK ? perform(command, 1, (char *[]){"--help"}, error) : status;
    }
    if (count > 0 && !helps && strcmp(first, "--version") != 0) {
        sk_status status = find_command(first, &command, error);
        return status == SK_OK ? perform(command, count - 1, words + 1, error) : status;
    }
    if (sk_rank() == 0 && (helps || count == 0)) {
        print_overview(helps ? stdout : stderr);
    } else if (sk_rank() == 0) {
        printf("skerry %s\n", sk_version());
    }
    return count > 0 ? SK_OK : sk_fail(error, SK_BAD_INPUT, "no command was given");
}

/* Rank 0 alone reports and carries the status. A launcher kills the job at the first rank that
 * fails, which could otherwise be before the message is out. */
int main(int argc, char **argv)
{
    sk_error error;
    sk_status status = dispatch(argc - 1, argv + 1, &error);
    if (fflush(stdout) != 0 && status == SK_OK) {
        status = sk_file_fail(&error, SK_FAILED, "write", "to standard output");
    }
    bool reports = sk_rank() == 0;
    if (status != SK_OK && reports) {
        fprintf(stderr, "skerry: %s%s\n", status == SK_STOPPED ? "" : "error: ", error.message);
    }
    sk_finish();
    return reports ? (int)status : 0;
}
