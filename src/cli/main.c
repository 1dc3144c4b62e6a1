/* The `skerry` program: picks a command, and turns its outcome into a message and an exit status.
 */
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/key_help.h"
#include "cli/launcher.h"
#include "cli/plugins.h"
#include "cli/signals.h"
#include "formats/file.h"
#include "formats/shell.h"
#include "run/stop.h"

static sk_status help(const sk_arguments *arguments, sk_error *error);

static const sk_command HELP = {
    .name = "help",
    .operands = "[COMMAND|KEY]",
    .most = 1,
    .summary = "Explain a command, or a key: its meaning, default, range and unit.",
    .details = "KEY is a path as --set takes it, the end of one, or a group of keys.\n\n"
               "example: skerry help migration.probability",
    .options = (const sk_option[]){SK_PLUGIN_OPTION, {0}},
    .run = help,
};

static const sk_command *const COMMANDS[] = {
    &sk_command_init,    &sk_command_run,       &sk_command_resume, &sk_command_check,
    &sk_command_inspect, &sk_command_creatures, &sk_command_sweep,  &sk_command_assay,
    &sk_command_watch,   &sk_command_report,    &sk_command_export, &sk_command_geography,
    &sk_command_verify,  &sk_command_schema,    &sk_command_about,  &HELP};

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

/* Fills in `names`, as far as it has looked. */
static const sk_command *command_named(const char *name, const char **names)
{
    for (size_t i = 0; i < SK_COUNT(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
        if (strcmp(names[i], name) == 0) {
            return COMMANDS[i];
        }
    }
    return NULL;
}

static sk_status find_command(const char *name, const sk_command **command, sk_error *error)
{
    const char *names[SK_COUNT(COMMANDS)];
    *command = command_named(name, names);
    if (*command) {
        return SK_OK;
    }
    sk_error_set(error, SK_BAD_INPUT, "unknown command \"%s\"", name);
    if (sk_file_ends_with(name, ".json")) {
        sk_error_append(error, "; did you mean `skerry run %s`?", sk_shell_path(name).text);
    } else {
        sk_error_suggest(error, name, names, SK_COUNT(names));
    }
    return SK_BAD_INPUT;
}

static sk_status help(const sk_arguments *arguments, sk_error *error)
{
    if (arguments->operand_count == 0) {
        print_overview(stdout);
        return SK_OK;
    }
    const char *names[SK_COUNT(COMMANDS)];
    const sk_command *command = command_named(arguments->operands[0], names);
    if (!command) {
        return sk_key_help(arguments->operands[0], names, SK_COUNT(names), error);
    }
    sk_command_print_help(command, stdout);
    return SK_OK;
}

/* How this process stands to the others that a launcher may have started. */
typedef struct {
    bool is_repeat; /* rank 0 has the same command line, and so speaks for it */
    bool is_quiet;  /* rank 0 reports any error */
    const char *program;
    sk_script_loader *loader; /* NULL outside Python */
} role;

static bool is_collective(const sk_command *command, const sk_arguments *arguments)
{
    return command->collective && !arguments->help &&
           !(command->unless && sk_argument(arguments, command->unless));
}

/* For a failure before the ranks can talk. A launcher may kill the job at the first task that
 * fails, so the others give the first one time to speak. */
static void leave_to_first_task(role *self)
{
    if (sk_launcher_is_later_task()) {
        self->is_quiet = true;
        sleep(1);
    }
}

static sk_status run_together(const sk_command *command, const sk_arguments *arguments, role *self,
                              sk_error *error)
{
    sk_signals_catch(command == &sk_command_run);
    if (sk_start(error) != SK_OK) {
        leave_to_first_task(self);
        return error->status;
    }
    sk_signals_note_rank();
    self->is_quiet = sk_rank() > 0;
    sk_status status = sk_arguments_load_plugins_together(arguments, self->loader, error);
    status = status == SK_OK ? command->run(arguments, error) : status;
    sk_quit_forbid();
    return status;
}

static sk_status perform(const sk_command *command, int count, char **words, role *self,
                         sk_error *error)
{
    sk_arguments arguments;
    sk_status status = sk_arguments_parse(&arguments, command, count, words, error);
    if (status == SK_OK && !self->loader && !arguments.help &&
        sk_arguments_need_python(&arguments)) {
        status = sk_become_host(self->program, command, count, words, error);
    }
    if (is_collective(command, &arguments) && status == SK_OK) {
        status = run_together(command, &arguments, self, error);
    } else if (is_collective(command, &arguments)) {
        leave_to_first_task(self);
    } else if (status == SK_OK && !self->is_repeat) {
        if (arguments.help) {
            sk_command_print_help(command, stdout);
        } else {
            status = sk_arguments_load_plugins(&arguments, self->loader, error);
            status = status == SK_OK ? command->run(&arguments, error) : status;
        }
    }
    sk_arguments_free(&arguments);
    return status;
}

/* Drops all words but the topic and any plugins, so `help` can go before a whole command line.
 * Returns how many are left. */
static int keep_topic(int count, char **words)
{
    int kept = 0;
    bool has_topic = false;
    for (int at = 0; at < count; at++) {
        bool takes_next = strcmp(words[at], "--plugin") == 0 && at + 1 < count;
        bool is_plugin = strncmp(words[at], "--plugin", strlen("--plugin")) == 0;
        if (is_plugin || !has_topic) {
            words[kept++] = words[at];
        }
        if (takes_next) {
            words[kept++] = words[++at];
        }
        has_topic |= !is_plugin;
    }
    return kept;
}

static sk_status dispatch(int count, char **words, role *self, sk_error *error)
{
    const char *first = count > 0 ? words[0] : "";
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        return perform(&HELP, keep_topic(count - 1, words + 1), words + 1, self, error);
    }
    if (count > 0 && strcmp(first, "--version") != 0) {
        const sk_command *command = NULL;
        sk_status status = find_command(first, &command, error);
        return status == SK_OK ? perform(command, count - 1, words + 1, self, error) : status;
    }
    if (!self->is_repeat && count == 0) {
        print_overview(stderr);
    } else if (!self->is_repeat) {
        printf("skerry %s\n", sk_version());
    }
    return count > 0 ? SK_OK : sk_fail(error, SK_BAD_INPUT, "no command was given");
}

sk_status sk_program_perform(int count, char **words, const char *input, sk_script_loader *loader,
                             sk_error *error)
{
    if (sk_start(error) != SK_OK || sk_host_agree(count, words, input, error) != SK_OK) {
        return error->status;
    }
    sk_status status = dispatch(count, words, &(role){.loader = loader}, error);
    fflush(stdout);
    return status;
}

/* Every process has its own status, for whatever script started it, unless it only repeats rank 0.
 * mpirun kills the job at the first rank that fails, which could be before the message is out. */
int sk_program_main(int argc, char **argv, sk_script_loader *loader)
{
    sk_error error;
    role self = {
        .is_repeat = sk_launcher_repeats_rank_0(argv[0]), .program = argv[0], .loader = loader};
    sk_status status = dispatch(argc - 1, argv + 1, &self, &error);
    if (fflush(stdout) != 0 && status == SK_OK) {
        status = sk_file_fail(&error, SK_FAILED, "write", "to standard output");
    }
    if (status != SK_OK && !self.is_repeat && !self.is_quiet) {
        fprintf(stderr, "skerry: %s%s\n", status == SK_STOPPED ? "" : "error: ", error.message);
    }
    sk_finish();
    return self.is_repeat ? 0 : (int)status;
}

int main(int argc, char **argv)
{
    return sk_program_main(argc, argv, NULL);
}
