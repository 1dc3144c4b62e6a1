#include "study/assay_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/maths.h"
#include "formats/csv.h"
#include "formats/file.h"

static const char TRIALS[] = "run,tick,species,source_island,source_habitat,test_habitat,learned,"
                             "repeat,creatures,survivors,energy_gained,meals,poison_meals";
static const char KNOCKOUTS[] =
    "run,tick,species,source_island,source_habitat,learned,creature,silenced,sort,place,name,parts,"
    "parts_that_matter,matters,effect,error,trials,survivors,energy_gained,meals,poison_meals";
static const char COMPANY[] = ",with,others,killed";

static const char *const LEARNED[] = {"forget", "keep", "off"};

static void add_text(sk_buffer *rows, const char *text)
{
    sk_buffer_add(rows, ",", 1);
    if (*text) {
        sk_csv_write_text(rows, text);
    }
}

/* Among `count` names; or `count`, if it is not there. */
static size_t place_among(const char *const *names, size_t count, const char *name)
{
    size_t place = 0;
    while (place < count && strcmp(names[place], name) != 0) {
        place++;
    }
    return place;
}

static void add_plant(sk_assay_table *table, const char *name)
{
    table->plants = sk_resize(table->plants, table->plant_count + 1, sizeof *table->plants);
    table->plants[table->plant_count++] = sk_copy_text(name);
    sk_buffer wider = {0};
    for (size_t at = 0; at < table->rows.size; at += strlen(table->rows.data + at) + 1) {
        sk_buffer_print(&wider, "%s,,", table->rows.data + at);
        sk_buffer_add(&wider, "", 1);
    }
    sk_buffer_free(&table->rows);
    table->rows = wider;
}

void sk_assay_table_begin_run(sk_assay_table *table, const sk_model *model)
{
    table->model = model;
    for (uint32_t type = 0; model->cue_count > 0 && type < model->plant_count; type++) {
        const char *name = model->plant_names[type];
        if (place_among((const char *const *)table->plants, table->plant_count, name) ==
            table->plant_count) {
            add_plant(table, name);
        }
    }
}

static void add_origin(sk_buffer *rows, const sk_assay_origin *origin)
{
    sk_csv_write_text(rows, origin->run);
    sk_buffer_print(rows, ",%lld", (long long)origin->tick);
    add_text(rows, origin->species);
    add_text(rows, origin->source_island);
    add_text(rows, origin->source_habitat);
}

/* A trial's row has sums, and a knockout's has means over this many. */
static void add_measure(sk_assay_table *table, int64_t sum, int64_t count)
{
    if (table->options->knockouts) {
        sk_buffer_print(&table->rows, ",%.6g", (double)sum / (double)sk_max(1, count));
    } else {
        sk_buffer_print(&table->rows, ",%lld", (long long)sum);
    }
}

static void add_meals(sk_assay_table *table, const sk_outcome *outcome)
{
    const sk_model *model = table->model;
    size_t known = model->cue_count > 0 ? model->plant_count : 0;
    for (size_t i = 0; i < table->plant_count; i++) {
        size_t type = place_among(model->plant_names, known, table->plants[i]);
        if (type < known) {
            add_measure(table, outcome->fed[type], outcome->creatures);
            add_measure(table, outcome->harmed[type], outcome->creatures);
        } else {
            sk_buffer_add(&table->rows, ",,", 2);
        }
    }
}

static void add_outcome(sk_assay_table *table, const sk_assay_origin *origin,
                        const sk_outcome *outcome)
{
    add_measure(table, outcome->survivors, outcome->creatures);
    add_measure(table, outcome->energy_gained, outcome->creatures);
    add_measure(table, outcome->meals, outcome->creatures);
    add_measure(table, outcome->poison_meals, outcome->creatures);
    if (table->options->with_count > 0) {
        add_text(&table->rows, origin->with);
        add_measure(table, outcome->others, table->options->repeats);
        add_measure(table, outcome->killed, outcome->creatures);
    }
    add_meals(table, outcome);
    sk_buffer_add(&table->rows, "", 1);
}

void sk_assay_table_add_trial(sk_assay_table *table, const sk_assay_origin *origin,
                              const char *test_habitat, uint32_t repeat, const sk_outcome *outcome)
{
    add_origin(&table->rows, origin);
    add_text(&table->rows, test_habitat);
    add_text(&table->rows, LEARNED[table->options->learned]);
    sk_buffer_print(&table->rows, ",%u,%lld", repeat, (long long)outcome->creatures);
    add_outcome(table, origin, outcome);
}

void sk_assay_table_add_knockout(sk_assay_table *table, const sk_assay_origin *origin,
                                 int64_t creature, const sk_knockout *knockout)
{
    static const char *const silenced[] = {"none", "sort", "part"};
    sk_buffer *rows = &table->rows;
    add_origin(rows, origin);
    add_text(rows, LEARNED[table->options->learned]);
    sk_buffer_print(rows, ",%lld,%s", (long long)creature, silenced[knockout->silenced]);
    add_text(rows, knockout->sort);
    sk_buffer_add(rows, ",", 1);
    if (knockout->silenced == SK_SILENCED_PART) {
        sk_buffer_print(rows, "%u", knockout->place);
    }
    add_text(rows, knockout->name);
    sk_buffer_print(rows, ",%u,%u,%d,%.6g,%.6g,%u", knockout->parts, knockout->parts_that_matter,
                    knockout->matters, knockout->effect, knockout->error, knockout->trials);
    add_outcome(table, origin, &knockout->total);
}

/* Each rank lays its rows on zeros, at their place among all. */
void sk_assay_table_gather(sk_assay_table *table, const sk_team *team)
{
    bool leads = sk_team_leads(team);
    uint64_t *sizes = sk_alloc((size_t)team->size, sizeof *sizes);
    sizes[team->rank] = leads ? 0 : table->rows.size;
    SK_TEAM_REDUCE(team, sizes, (size_t)team->size, SK_SUM);
    size_t start = 0, total = 0;
    for (int rank = 0; rank < team->size; rank++) {
        start = rank == team->rank ? total : start;
        total += sizes[rank];
    }
    uint8_t *all = sk_alloc(total + 1, 1);
    if (sizes[team->rank] > 0) {
        memcpy(all + start, table->rows.data, table->rows.size);
        sk_buffer_free(&table->rows);
    }
    SK_TEAM_REDUCE(team, all, total + 1, SK_BITWISE_OR);
    sk_buffer_add(&table->rows, all, leads ? total : 0);
    free(all);
    free(sizes);
}

static bool is_table_or_empty(const char *path)
{
    char start[sizeof KNOCKOUTS] = "";
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!file) {
        return false;
    }
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return size == 0 || strncmp(start, TRIALS, strlen(TRIALS)) == 0 ||
           strcmp(start, KNOCKOUTS) == 0;
}

sk_status sk_assay_table_check_path(const char *path, sk_error *error)
{
    if (sk_file_exists(path) && !is_table_or_empty(path)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is in the way, and is not an assay's table; choose another --out", path);
    }
    char *folder = sk_file_folder(path);
    sk_status status =
        access(folder, W_OK) == 0 ? SK_OK : sk_file_fail(error, SK_BAD_INPUT, "write", path);
    free(folder);
    return status;
}

static void add_header(const sk_assay_table *table, sk_buffer *text)
{
    sk_buffer_print(text, "%s%s", table->options->knockouts ? KNOCKOUTS : TRIALS,
                    table->options->with_count > 0 ? COMPANY : "");
    for (size_t i = 0; i < 2 * table->plant_count; i++) {
        char *name = sk_format("%s_%s", i % 2 ? "harmed" : "fed", table->plants[i / 2]);
        add_text(text, name);
        free(name);
    }
    sk_buffer_add(text, "\n", 1);
}

sk_status sk_assay_table_write(const sk_assay_table *table, FILE *out, sk_error *error)
{
    const sk_assay_options *options = table->options;
    sk_buffer text = {0};
    add_header(table, &text);
    for (size_t at = 0; at < table->rows.size; at += strlen(table->rows.data + at) + 1) {
        sk_buffer_print(&text, "%s\n", table->rows.data + at);
    }
    sk_status status = SK_OK;
    if (options->out) {
        status = sk_file_write(options->out, text.data, text.size, error);
    } else if (fputs(text.data, out) < 0 || fflush(out) != 0) {
        status = sk_file_fail(error, SK_FAILED, "write", "the assay's table");
    }
    sk_buffer_free(&text);
    return status;
}

void sk_assay_table_free(sk_assay_table *table)
{
    while (table->plant_count > 0) {
        free(table->plants[--table->plant_count]);
    }
    free(table->plants);
    sk_buffer_free(&table->rows);
}
