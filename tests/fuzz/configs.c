/* The targets for configs, sweeps and --set, and for the tables and maps that a config names. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "study/design.h"
#include "world/visit.h"

#define DRIFTERS                                                                                   \
    "\"species\": {\"a\": {\"kind\": \"wright_fisher\", \"wright_fisher\": {\"size\": 3}}}"
#define SMALL_WORLD "\"world\": {\"width\": 3, \"height\": 2}"
#define BY_FILE "migration={\"file\": \"routes.csv\""

static const char MAP[] = "~..#\n....\n.~..\n";
static const char GRID[] = "ncols 2\nnrows 2\n5 -1\n3 8\n";
static const char TABLE[] = "name,x,y,map\nEigg,0,0,shore.map\nRum,3,4,\nMuck,1.5,9,\n";
static const char ROUTES[] = "from,to,weight\nEigg,Rum,3\nRum,Muck,0.5\n2,0,0\n";

/* The input is mounted first, so it hides any other file of its name. */
static void mount_input(const char *name, const sk_buffer *bytes, const char *config)
{
    fuzz_mount(name, bytes->data, bytes->size);
    fuzz_mount("config.json", config, strlen(config));
    fuzz_mount("shore.map", MAP, strlen(MAP));
    fuzz_mount("isle.asc", GRID, strlen(GRID));
    fuzz_mount("islands.csv", TABLE, strlen(TABLE));
    fuzz_mount("routes.csv", ROUTES, strlen(ROUTES));
}

enum { AS_CONFIG, AS_SWEEP, AS_SETTING, CONFIG_VARIANTS };

static bool use_sweep(void)
{
    enum { MOST_TASKS = 100 };
    sk_design design;
    sk_error error;
    bool accepted = sk_design_load(&design, "sweep.json", &error) == SK_OK;
    if (accepted) {
        sk_buffer text = {0};
        sk_design_print(&design, 1, &text);
        if (design.task_count <= MOST_TASKS) {
            sk_design_tabulate(&design, &text);
        }
        sk_task task;
        sk_task_init(&task, &design, design.task_count - 1);
        sk_task_free(&task);
        sk_buffer_free(&text);
    }
    sk_design_free(&design);
    return accepted;
}

static bool use_setting(const fuzz_example *example, const sk_buffer *bytes)
{
    sk_buffer setting = {0};
    sk_buffer_add(&setting, bytes->data, bytes->size);
    mount_input("config.json", &example->text, "");
    bool accepted = fuzz_use_config(setting.data, true);
    sk_buffer_free(&setting);
    return accepted;
}

static bool accepts_config(size_t variant, const sk_buffer *bytes)
{
    switch (variant % CONFIG_VARIANTS) {
    case AS_CONFIG:
        mount_input("config.json", bytes, "");
        return fuzz_use_config(NULL, true);
    case AS_SWEEP:
        mount_input("sweep.json", bytes, "");
        return use_sweep();
    default:
        return use_setting(fuzz_example_at(variant / CONFIG_VARIANTS), bytes);
    }
}

/* A whole creature, as one to introduce and as an alteration of all of its species. */
static void sow_edit(size_t variant, sk_population *population)
{
    static const char *const fixed[] = {"species",    "island",     "id",
                                        "mother",     "father",     "birth_island",
                                        "generation", "parent_age", "embryos"};
    sk_buffer text = {0};
    sk_creature_print(population, 0, &text);
    cJSON *creature = NULL;
    sk_error error;
    if (sk_json_parse(text.data, &creature, &error) != SK_OK) {
        fuzz_fail("a printed creature", error.message);
    }
    for (size_t i = 0; i < SK_COUNT(fixed); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(creature, fixed[i]);
    }
    cJSON_DeleteItemFromObjectCaseSensitive(creature, "ancestry"); /* old events made its labels */
    for (int alters = 0; alters < 2; alters++) {
        text.size = 0;
        sk_buffer_print(&text, "events=[{\"at\": 1, \"islands\": [0], \"species\": \"%s\", %s",
                        population->species->name,
                        alters ? "\"ids\": [0, 2, 4], \"alter\": "
                               : "\"introduce\": {\"creatures\": [");
        sk_json_write(&text, creature, false);
        sk_buffer_print(&text, "%s}]", alters ? "" : "]}");
        fuzz_seed_text(variant, text.data);
    }
    cJSON_Delete(creature);
    sk_buffer_free(&text);
}

static void sow_edits(size_t variant, const sk_plan *plan)
{
    sk_sim world = fuzz_world_found(plan, 1);
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        if (world.demes->island.populations[s].living.count > 0) {
            sow_edit(variant, &world.demes->island.populations[s]);
        }
    }
    sk_sim_free(&world);
}

static void sow_configs(void)
{
    for (size_t i = 0; i < fuzz_example_count(); i++) {
        const fuzz_example *example = fuzz_example_at(i);
        sk_buffer resolved = {0};
        sk_json_write(&resolved, example->config.resolved, false);
        fuzz_seed_text(AS_CONFIG, resolved.data);
        fuzz_seed_text(AS_CONFIG, example->text.data);
        sk_buffer_free(&resolved);
        char *setting = sk_format("species.%s.markers={\"count\": 3}",
                                  example->config.plan.model.species_names[0]);
        fuzz_seed_text(AS_SETTING + i * CONFIG_VARIANTS, setting);
        free(setting);
        sow_edits(AS_SETTING + i * CONFIG_VARIANTS, &example->config.plan);
    }
    fuzz_seed_text(AS_CONFIG,
                   "/* files */ {" DRIFTERS ", \"world\": {\"map\": \"shore.map\"}, // and\n"
                   "\"islands\": {\"table\": \"islands.csv\"}, \"seed\": \"18446744073709551615\","
                   "\"migration\": {\"topology\": \"file\", \"file\": \"routes.csv\"}}");
    fuzz_seed_files(AS_SWEEP, "configs/sweeps", ".json", SIZE_MAX);
}

const fuzz_target fuzz_config = {"config", accepts_config, sow_configs};

enum { AS_TABLE, AS_ROUTES, AS_WEIGHTS, AS_RATES, AS_DISTANCES, CSV_VARIANTS };

static bool accepts_csv(size_t variant, const sk_buffer *bytes)
{
    bool is_table = variant % CSV_VARIANTS == AS_TABLE;
    mount_input(is_table ? "islands.csv" : "routes.csv", bytes,
                "{" DRIFTERS ", " SMALL_WORLD ", \"islands\": {\"table\": \"islands.csv\"},"
                "\"migration\": {\"probability\": 0.5, \"topology\": \"distance\"}}");
    if (!is_table) {
        static const char *const settings[] = {
            [AS_ROUTES] = BY_FILE "}",
            [AS_WEIGHTS] = BY_FILE ", \"values\": \"weights\"}",
            [AS_RATES] = BY_FILE ", \"values\": \"rates\"}",
            [AS_DISTANCES] =
                BY_FILE ", \"values\": \"distances\", \"hazard\": 0.1, \"bridge_rate\": 0.5}"};
        return fuzz_use_config(settings[variant % CSV_VARIANTS], true);
    }
    return fuzz_use_config(NULL, true) || fuzz_use_config("migration.topology=ring", true);
}

/* As a spreadsheet saves "Unicode text". */
static void seed_utf16(size_t variant, const char *ascii)
{
    sk_buffer wide = {0};
    sk_buffer_add(&wide, "\xFF\xFE", 2);
    for (; *ascii; ascii++) {
        sk_buffer_add(&wide, (char[]){*ascii, 0}, 2);
    }
    fuzz_seed(variant, wide.data, wide.size);
    sk_buffer_free(&wide);
}

static void sow_csv(void)
{
    fuzz_seed_text(AS_TABLE, TABLE);
    fuzz_seed_text(
        AS_TABLE,
        "Isles;;\r\nName;Lon;Lat\r\n\"Espa\xF1ola\";-89,68;-1,38\r\n;;\r\nPinta;-90,75;0,58");
    fuzz_seed_text(
        AS_TABLE, "\xEF\xBB\xBF# a note\nname\tnote\nR\xC3\xB9m\t\"two\nlines, \"\"quoted\"\"\"\n");
    seed_utf16(AS_TABLE, TABLE);
    fuzz_seed_text(AS_TABLE, "Island Latitude Longitude\n\"Pinta Rock\"  0.58 -90.75\nRum 57 -6\n");
    fuzz_seed_text(AS_TABLE, ",Easting (m),Northing (m)\nEigg,1,2\nRum,3,4\n");
    fuzz_seed_text(AS_TABLE, "name,elevation,mainland_distance\nEigg,isle.asc,12\nRum,,30.5\n");
    fuzz_seed_text(AS_ROUTES, ROUTES);
    fuzz_seed_text(AS_ROUTES, "\"V1\" \"V2\" \"V3\"\n\"1\" NA 2 1\n\"2\" 1 NA 1\n\"3\" 4 1 NA\n");
    fuzz_seed_text(AS_WEIGHTS, "source,target,strength\nEigg,Rum,3\nRum,Rum,1\n");
    fuzz_seed_text(AS_RATES, ",1,2,3\n1,-0.3,0.2,0.1\n2,0,0,0\n3,0.5,0.5,-1\n");
    fuzz_seed_text(AS_RATES, "from,to,km,probability\nEigg,Rum,7,0.25\nRum,Muck,9,1\n");
    fuzz_seed_text(AS_DISTANCES, "0\n12,0\nInf,470,0\n");
    fuzz_seed_text(AS_DISTANCES, "from,to,distance\nEigg,Rum,7\nRum,Eigg,0\nRum,Muck,NA\n");
    fuzz_seed_text(AS_DISTANCES, "from,to,km,saddle\nEigg,Rum,7,-20\nRum,Muck,NA,3.5\n");
    fuzz_seed_text(AS_ROUTES, "0,1,2\n1,0,1e-3\n0,0,0\n");
    fuzz_seed_text(AS_ROUTES, ";Rum;Eigg;Muck\nEigg;0,5;0;1\nRum;0;1;2\nMuck;1;1;0\n");
    fuzz_seed_text(AS_ROUTES, "\"Eigg\"\t\"Rum\"\t\"Muck\"\n0\t1\t1\n1\t0\t1\n1\t1\t0\n");
}

const fuzz_target fuzz_csv = {"csv", accepts_csv, sow_csv};

/* Every example gets the map, so that each kind's senses and moves meet its shape. */
static bool accepts_map(size_t variant, const sk_buffer *bytes)
{
    mount_input("shore.map", bytes, fuzz_example_at(variant)->text.data);
    return fuzz_use_config("world.map=shore.map", false);
}

static void sow_maps(void)
{
    for (size_t i = 0; i < fuzz_example_count(); i++) {
        fuzz_seed_text(i, "~.......\r\n...#....\r\n.~......\r\n");
    }
    seed_utf16(0, "~.......\n...#....\n.~......");
    fuzz_seed_files(0, "configs/galapagos", ".map", 500);
}

const fuzz_target fuzz_map = {"map", accepts_map, sow_maps};

/* Every example gets the grid, under a sea that starts to rise at once. */
static bool accepts_elevation(size_t variant, const sk_buffer *bytes)
{
    static const char rise[] = "[{\"at\": 0, \"until\": 4, \"ramp\": {\"world.sea_level\": 8}}]";
    cJSON *config = NULL;
    cJSON *events = NULL;
    sk_error error;
    if (sk_json_parse(fuzz_example_at(variant)->text.data, &config, &error) != SK_OK ||
        sk_json_parse(rise, &events, &error) != SK_OK) {
        fuzz_fail("an example", error.message);
    }
    sk_json_put(config, "events", events);
    sk_buffer text = {0};
    sk_json_write(&text, config, false);
    cJSON_Delete(config);
    mount_input("isle.asc", bytes, text.data);
    bool accepted = fuzz_use_config("world.elevation=isle.asc", false);
    sk_buffer_free(&text);
    return accepted;
}

static void sow_elevations(void)
{
    static const char grid[] = "ncols 8\r\nnrows 2\r\nxllcorner 0\r\ncellsize 0.5\r\n"
                               "NODATA_value -1\r\n-1 1 2 3 4 5 6.5 9\r\n-7 1 nan 3 4e0 5 7 20\r\n";
    fuzz_seed_text(0, "// an islet\nNROWS\t2\nNCOLS\t5\n1,5 2 3 4\n5 6 7 8\n9 10");
    seed_utf16(0, grid);
    fuzz_seed_files(0, "tests/scenarios", ".asc", 2000);
    for (size_t i = 0; i < fuzz_example_count(); i++) {
        const fuzz_example *example = fuzz_example_at(i);
        /* Without their own events, some examples have habitats that nothing uses. */
        if (example->config.plan.model.habitat_count > 0) {
            continue;
        }
        fuzz_seed_text(i, grid);
        /* An island that starts under water has never had a creature. Listed ones need land. */
        if (!strstr(example->text.data, "\"creatures\"")) {
            fuzz_seed_text(i, "ncols 2\nnrows 1\n-3 -1\n");
        }
    }
}

const fuzz_target fuzz_elevation = {"elevation", accepts_elevation, sow_elevations};
