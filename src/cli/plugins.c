#include "cli/plugins.h"

#include <stdlib.h>
#include <string.h>

#include "cli/process/launch.h"
#include "formats/file.h"
#include "run/plugins.h"
#include "skerry/plugin.h"

static bool is_plugin(const sk_option *option)
{
    return strcmp(option->name, "--plugin") == 0;
}

typedef sk_status visitor(const char *file, void *context, sk_error *error);

static sk_status each_in_environment(visitor *visit, void *context, sk_error *error)
{
    const char *list = getenv("SKERRY_PLUGINS");
    char *copy = sk_copy_text(list ? list : "");
    sk_status status = SK_OK;
    for (char *rest = copy; rest && status == SK_OK;) {
        const char *file = strsep(&rest, ":");
        status = *file ? visit(file, context, error) : SK_OK;
    }
    free(copy);
    return status == SK_OK ? SK_OK : sk_error_prefix(error, "SKERRY_PLUGINS: ");
}

static sk_status each_plugin(const sk_arguments *arguments, visitor *visit, void *context,
                             sk_error *error)
{
    const sk_option *option = arguments->command->options;
    while (option->name && !is_plugin(option)) {
        option++;
    }
    sk_status status = option->name ? each_in_environment(visit, context, error) : SK_OK;
    for (size_t i = 0; i < arguments->given_count && status == SK_OK; i++) {
        if (is_plugin(arguments->given[i].option)) {
            status = visit(arguments->given[i].value, context, error);
        }
    }
    return status;
}

static sk_status note_python(const char *file, void *found, sk_error *error)
{
    (void)error;
    *(bool *)found |= sk_file_ends_with(file, ".py");
    return SK_OK;
}

bool sk_arguments_need_python(const sk_arguments *arguments)
{
    bool found = false;
    (void)each_plugin(arguments, note_python, &found, &(sk_error){0});
    return found;
}

static sk_status load(const char *file, void *context, sk_error *error)
{
    sk_script_loader *loader = *(sk_script_loader **)context;
    if (!sk_file_ends_with(file, ".py")) {
        return sk_plugin_load(file, error);
    }
    if (loader(file, error) != SK_OK) {
        error->status = SK_BAD_INPUT;
        return sk_error_prefix(error, "the plugin %s: ", file);
    }
    return SK_OK;
}

sk_status sk_arguments_load_plugins(const sk_arguments *arguments, sk_script_loader *loader,
                                    sk_error *error)
{
    return each_plugin(arguments, load, (void *)&loader, error);
}

sk_status sk_arguments_load_plugins_together(const sk_arguments *arguments,
                                             sk_script_loader *loader, sk_error *error)
{
    sk_team team = sk_launch_world();
    sk_status status =
        sk_plugins_agree(&team, sk_arguments_load_plugins(arguments, loader, error), error);
    sk_team_free(&team);
    return status;
}
