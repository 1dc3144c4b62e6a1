/* Loading the plugins that the user names to a command. */
#ifndef SK_CLI_PLUGINS_H
#define SK_CLI_PLUGINS_H

#include "cli/host.h"

/* If the command has --plugin: loads those in SKERRY_PLUGINS, and then those of that option.
 * Python files go to `loader`. */
sk_status sk_arguments_load_plugins(const sk_arguments *arguments, sk_script_loader *loader,
                                    sk_error *error);

/* Whether any of them is a Python file. */
bool sk_arguments_need_python(const sk_arguments *arguments);

/* Likewise, but collective, after sk_start. */
sk_status sk_arguments_load_plugins_together(const sk_arguments *arguments,
                                             sk_script_loader *loader, sk_error *error);

#endif
