/* A plugin with one statistic, under whatever names the compiler is given. Being loaded is enough
 * to make it create the file that MARKER names, if that is set. */
#include <skerry/plugin.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef NAME
#define NAME "marker"
#endif
#ifndef VERSION
#define VERSION "1"
#endif
#ifndef STATISTIC
#define STATISTIC "head_count"
#endif
#ifdef INTERFACE
#undef SK_KIND_VERSION
#define SK_KIND_VERSION INTERFACE
#endif
#ifdef LAYOUT
#undef SK_KIND_LAYOUT
#define SK_KIND_LAYOUT LAYOUT
#endif

__attribute__((constructor)) static void leave_mark(void)
{
    const char *name = getenv("MARKER");
    FILE *file = name ? fopen(name, "w") : NULL;
    if (file) {
        fclose(file);
    }
}

static double count(const sk_population *population, const void *settings)
{
    (void)settings;
    return sk_living_count(population);
}

static const sk_plugin_statistic COUNT = {.name = STATISTIC, .help = "Heads.", .measure = count};

SK_PLUGIN(.name = NAME, .version = VERSION,
          .statistics = (const sk_plugin_statistic *const[]){&COUNT, NULL});
