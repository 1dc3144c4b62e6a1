/* Finding what is wrong with a plugin's tables, before anything relies on them. */
#ifndef SK_CONFIG_PLUGIN_CHECK_H
#define SK_CONFIG_PLUGIN_CHECK_H

#include "skerry/plugin.h"

sk_status sk_plugin_check(const sk_plugin *plugin, sk_error *error);

#endif
