#include "cli/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"

enum { MOST_OPTIONS = 32 };

static sk_status find_option(const sk_command *command, const char *word, const sk_option **option,
                             sk_error *error)
{
    size_t length = strcspn(word, "=");
    const char *names[MOST_OPTIONS] = {0};
    size_t count = 0;
    for (*option = command->options; (*option)->name; ++*option) {
        if (strlen((*option)->name) == length && strncmp((*option)->name, word, length) == 0) {
            return SK_OK;
        }
        names[count++] = (*option)->name;
    }
    char *name = sk_format("%.*s", (int)length, word);
    sk_error_set(error, SK_BAD_INPUT, "`skerry %s` has no option %s", command->name, name);
    if (count > 0) {
        sk_error_suggest(error, name, names, count);
    }
    if (command->advice) {
        sk_error_append(error, " (%s)", command->advice);
    }
    free(name);
    return SK_BAD_INPUT;
}

/* Takes the option at words[*at], and moves *at to the last word that it used. */
static sk_status take_option(sk_arguments *arguments, const sk_command *command, int count,
                             char **words, int *at, sk_error *error)
{
    const sk_option *option = NULL;
    if (find_option(command, words[*at], &option, error) != SK_OK) {
        return error->status;
    }
    const char *equals = strchr(words[*at], '=');
    const char *value = equals ? equals + 1 : "";
    if (equals && !option->value) {
        return sk_fail(error, SK_BAD_INPUT, "%s takes no value", option->name);
    }
    if (!equals && option->value && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0) {
        value = words[++*at];
    }
    if (option->value && !*value) {
        return sk_fail(error, SK_BAD_INPUT, "%s needs a value: %s %s", option->name, option->name,
                       option->value);
    }
    if (option->value && !option->repeats && sk_argument(arguments, option->name)) {
        return sk_fail(error, SK_BAD_INPUT, "%s is given twice", option->name);
    }
    arguments->given[arguments->given_count++] = (sk_given){option, value};
    return SK_OK;
}

static sk_status refuse_extra(const sk_command *command, const char *word, sk_error *error)
{
    sk_error_set(error, SK_BAD_INPUT, "`skerry %s` did not expect \"%s\"; ", command->name, word);
    if (strncmp(word, "\u2013", 3) == 0 || strncmp(word, "\u2014", 3) == 0) {
        sk_error_append(error, "its dash is typographic, so type -- in its place");
    } else if (strchr(word, '=') &&
               find_option(command, "--set", &(const sk_option *){0}, &(sk_error){0}) == SK_OK) {
        sk_error_append(error, "each setting needs a --set of its own");
    } else {
        sk_error_append(error, "see `skerry %s --help`", command->name);
    }
    return SK_BAD_INPUT;
}

sk_status sk_arguments_parse(sk_arguments *arguments, const sk_command *command, int count,
                             char **words, sk_error *error)
{
    *arguments = (sk_arguments){.command = command,
                                .operands = sk_alloc((size_t)count, sizeof(char *)),
                                .given = sk_alloc((size_t)count, sizeof(sk_given))};
    bool options_ended = command->passes_words;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        if (options_ended || word[0] != '-' || !word[1]) {
            arguments->operands[arguments->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->help = true;
            return SK_OK;
        } else if (take_option(arguments, command, count, words, &at, error) != SK_OK) {
            return error->status;
        }
    }
    if (arguments->operand_count < command->fewest) {
        return sk_fail(error, SK_BAD_INPUT, "`skerry %s` needs %s; see `skerry %s --help`",
                       command->name, command->operands, command->name);
    }
    if (arguments->operand_count > command->most && !command->passes_words) {
        return refuse_extra(command, arguments->operands[command->most], error);
    }
    return SK_OK;
}

void sk_arguments_free(sk_arguments *arguments)
{
    free(arguments->operands);
    free(arguments->given);
    *arguments = (sk_arguments){0};
}

const char *sk_argument(const sk_arguments *arguments, const char *name)
{
    for (size_t i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i].option->name, name) == 0) {
            return arguments->given[i].value;
        }
    }
    return NULL;
}

sk_status sk_argument_integer(const sk_arguments *arguments, const char *name, int64_t low,
                              int64_t high, int64_t *value, sk_error *error)
{
    const char *text = sk_argument(arguments, name);
    double number = 0;
    if (!text) {
        return SK_OK;
    }
    if (!sk_text_to_number(text, &number) || number != floor(number) || number < (double)low ||
        number > (double)high) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: expected a whole number from %lld to %lld, not \"%s\"", name,
                       (long long)low, (long long)high, text);
    }
    *value = (int64_t)number;
    return SK_OK;
}

sk_status sk_argument_seconds(const sk_arguments *arguments, const char *name, double *value,
                              sk_error *error)
{
    const char *text = sk_argument(arguments, name);
    if (text && (!sk_text_to_seconds(text, value) || *value <= 0)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: expected a time such as 45s, 90m, 2h or 01:30:00, not \"%s\"", name,
                       text);
    }
    return SK_OK;
}

void sk_command_print_help(const sk_command *command, FILE *out)
{
    fprintf(out, "usage: skerry %s %s%s[options]\n\n%s\n", command->name, command->operands,
            *command->operands ? " " : "", command->summary);
    if (command->details) {
        fprintf(out, "\n%s\n", command->details);
    }
    fprintf(out, "\noptions:\n");
    for (const sk_option *option = command->options; option->name; option++) {
        char *form = sk_format("%s %s", option->name, option->value ? option->value : "");
        fprintf(out, "  %-19s %s\n", form, option->help);
        free(form);
    }
    fprintf(out, "  %-19s %s\n", "-h, --help", "Show this help.");
}
