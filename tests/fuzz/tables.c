/* The targets for a series, a table of taxa, and a plant's rule. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

#define GRAZERS "\"kind\": \"blocks\", \"founders\": {\"count\": 2}"
#define ISLET "\"ticks\": 20, \"islands\": {\"count\": 1}, \"world\": {\"width\": 3, \"height\": 2"

static bool use_table(const sk_buffer *bytes, const char *config, const char *setting)
{
    fuzz_mount("table.csv", bytes->data, bytes->size);
    fuzz_mount("config.json", config, strlen(config));
    return fuzz_use_config(setting, true);
}

static bool accepts_series(size_t variant, const sk_buffer *bytes)
{
    static const char *const keys[] = {
        "\"world.sea_level\"",
        "\"world.plants.berry.energy\"",
        "\"world.sea_level\", \"time\": \"age\", \"column\": \"level\", \"gaps\": \"bridge\"",
        "\"world.uplift\", \"column\": 3, \"from\": 4, \"to\": 1, \"ticks_per_unit\": 0.7",
        "\"world.escape\", \"time\": 2, \"scale\": -0.5, \"offset\": 2, \"between\": \"steps\"",
        "\"migration.choose\"",
        "\"species.a.heredity\""};
    char *setting = sk_format("events.0.series={\"file\": \"table.csv\", \"set\": %s}",
                              keys[variant % SK_COUNT(keys)]);
    bool accepted = use_table(bytes,
                              "{" ISLET ", \"terrain\": {\"peak\": 9}}, \"species\": {\"a\": "
                              "{" GRAZERS "}}, \"events\": [{\"at\": 0}]}",
                              setting);
    free(setting);
    return accepted;
}

static void sow_series(void)
{
    fuzz_seed_text(0, "tick,level\n0,0\n3,-2.5\n9,12\n");
    fuzz_seed_text(0, "# a note\nage_calkaBP\tSeaLev\n0\t0\n2\t-120\n5\t-10\n");
    fuzz_seed_text(0, "Year;Level\r\n1990;0,5\r\n1994;1,5\r\n");
    fuzz_seed_text(1, "0 60\n4 -60\n");
    fuzz_seed_text(2, "# Missing value: -999\nStack\nlevel,age\nNA,0\n1,1\n-999,2\n3,3\n");
    fuzz_seed_text(3, "\"\",\"year\",\"rise\"\n\"1\",5,1\n\"2\",3,-2\n\"3\",0,4\n");
    fuzz_seed_text(4, "1 0\n-3 2\n");
    fuzz_seed_text(5, "tick,who\n0,young\n3,Random\n");
    fuzz_seed_text(6, "0;TRUE\n2;0\n");
}

const fuzz_target fuzz_series = {"series", accepts_series, sow_series};

static bool accepts_taxa(size_t variant, const sk_buffer *bytes)
{
    (void)variant;
    return use_table(bytes,
                     "{" ISLET "}, \"species\": {\"a\": {" GRAZERS
                     ", \"mainland\": {\"taxa\": \"table.csv\", \"immigrants\": 1}}}}",
                     NULL);
}

static void sow_taxa(void)
{
    fuzz_seed_text(0, "name,abundance,lifespan\nwren,5200,400\ncrow,310,900\n");
    fuzz_seed_text(0, "Frequency;speed\r\n0,75;1,5\r\n0,25;1\r\n");
}

const fuzz_target fuzz_taxa = {"taxa", accepts_taxa, sow_taxa};

static bool accepts_rule(size_t variant, const sk_buffer *bytes)
{
    (void)variant;
    static const char config[] =
        "{" ISLET ", \"plants\": {\"berry\": {\"cues\": [\"red\"]}, \"fig\": {\"rate\": 0.5, "
        "\"cues\": [\"hard\", \"large\"]}}}, \"species\": {\"a\": {" GRAZERS "}}}";
    fuzz_mount("config.json", config, strlen(config));
    sk_buffer setting = {0};
    sk_buffer_print(&setting, "world.plants.fig.rule=");
    sk_buffer_add(&setting, bytes->data, bytes->size);
    bool accepted = fuzz_use_config(setting.data, true);
    sk_buffer_free(&setting);
    return accepted;
}

static void sow_rules(void)
{
    fuzz_seed_text(0, "hard");
    fuzz_seed_text(0, "not (hard AND large) xor last(red) or not not large");
}

const fuzz_target fuzz_rule = {"rule", accepts_rule, sow_rules};
