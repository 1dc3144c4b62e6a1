#include "config/taxon_table.h"

#include <stdlib.h>
#include <string.h>

#include "formats/csv.h"
#include "formats/text.h"

/* In order of preference. */
static const char *const ABUNDANCES[] = {"abundance", "individuals", "count", "frequency"};
static const char *const NAMES[] = {"name", "taxon", "species", ""};

typedef struct {
    sk_reader *reader;
    const char *file;
    const sk_species *species;
    sk_taxon_pool *pool;
    sk_csv csv;
    int abundances; /* the column */
} table;

void sk_taxon_pool_add_traits(sk_taxon_pool *pool, const sk_species *species, sk_arena *arena)
{
    if (pool->trait_means) {
        return;
    }
    size_t count = (size_t)pool->count * species->trait_count;
    pool->trait_means = sk_arena_alloc(arena, count, sizeof *pool->trait_means);
    for (size_t i = 0; i < count; i++) {
        pool->trait_means[i] = (float)species->traits[i % species->trait_count].initial;
    }
}

static sk_status find_header(table *self, const char *text)
{
    sk_error *error = self->reader->error;
    for (size_t i = 0; i < 2 * SK_COUNT(ABUNDANCES); i++) {
        const char *heading = ABUNDANCES[i / 2];
        sk_csv_free(&self->csv);
        sk_status status =
            (i % 2 ? sk_csv_parse_spaced : sk_csv_parse)(&self->csv, text, heading, error);
        if (status != SK_OK && i % 2 == 0) {
            return status;
        }
        if (self->csv.header.cells && (i % 2 == 0 || sk_csv_is_spaced(text))) {
            return sk_csv_column(&self->csv, heading, &self->abundances, error);
        }
    }
    sk_csv_free(&self->csv);
    sk_csv_parse(&self->csv, text, NULL, error);
    sk_error_set(error, SK_BAD_INPUT, "no row has a column called \"abundance\"");
    sk_csv_tell_columns(&self->csv, sk_csv_widest_top_row(&self->csv), error);
    return SK_BAD_INPUT;
}

static sk_status read_cell(const table *self, uint32_t taxon, int column, const double range[2],
                           double *value)
{
    const sk_csv_row *row = &self->csv.rows[taxon];
    sk_error *error = self->reader->error;
    if (sk_csv_number(&self->csv, row, column, value, error) != SK_OK) {
        return error->status;
    }
    if (*value < range[0] || *value > range[1]) {
        sk_error_set(error, SK_BAD_INPUT, "column \"%s\": expected a number from %g to %g, not %s",
                     self->csv.header.cells[column], range[0], range[1], row->cells[column]);
        error->line = row->line;
        return SK_BAD_INPUT;
    }
    return SK_OK;
}

static sk_status read_abundances(const table *self)
{
    sk_taxon_pool *pool = self->pool;
    pool->abundances = sk_arena_alloc(&self->reader->config->arena, pool->count, sizeof(double));
    double total = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (read_cell(self, i, self->abundances, (double[]){0, 1e18}, &pool->abundances[i]) !=
            SK_OK) {
            return SK_BAD_INPUT;
        }
        total += pool->abundances[i];
    }
    return total > 1e-200 ? SK_OK
                          : sk_fail(self->reader->error, SK_BAD_INPUT, "every abundance is 0");
}

static sk_status read_trait(const table *self, int column, uint32_t t)
{
    const sk_species *species = self->species;
    const double range[] = {species->traits[t].min, species->traits[t].max};
    sk_taxon_pool_add_traits(self->pool, species, &self->reader->config->arena);
    for (uint32_t i = 0; i < self->pool->count; i++) {
        double mean = 0;
        if (read_cell(self, i, column, range, &mean) != SK_OK) {
            return SK_BAD_INPUT;
        }
        self->pool->trait_means[(size_t)i * species->trait_count + t] = (float)mean;
    }
    return SK_OK;
}

/* Names are not kept, but they show a row that is no taxon of its own. Any column of text may label
 * a total, but only one of `names` must differ on each row. */
static sk_status check_labels(const table *self, int column, bool names)
{
    sk_error *error = self->reader->error;
    sk_text_index seen = {0};
    sk_status status = SK_OK;
    for (uint32_t i = 0; i < self->pool->count && status == SK_OK; i++) {
        sk_csv_row *row = &self->csv.rows[i];
        const char *name = row->cells[column];
        const sk_csv_row *earlier = *name ? sk_text_index_find(&seen, name) : NULL;
        if (earlier) {
            status = sk_fail(error, SK_BAD_INPUT,
                             "\"%.60s\" is also on line %d; give each taxon one row", name,
                             earlier->line);
        } else if (sk_csv_is_total(name)) {
            status =
                sk_fail(error, SK_BAD_INPUT, "the row \"%s\" looks like a total; remove it", name);
        } else if (names && *name) {
            sk_text_index_add(&seen, name, row);
        }
        error->line = status == SK_OK ? error->line : row->line;
    }
    sk_text_index_free(&seen);
    return status;
}

static sk_status read_column(const table *self, int column)
{
    const char *heading = self->csv.header.cells[column];
    for (uint32_t t = 0; t < self->species->trait_count; t++) {
        const sk_trait_type *type = self->species->traits[t].type;
        if (type && sk_text_compare_names(heading, type->name) == 0) {
            return sk_csv_column(&self->csv, heading, &column, self->reader->error) == SK_OK
                       ? read_trait(self, column, t)
                       : SK_BAD_INPUT;
        }
    }
    for (size_t i = 0; i < SK_COUNT(NAMES); i++) {
        if (sk_text_compare_names(heading, NAMES[i]) == 0) {
            return check_labels(self, column, *heading || column == 0);
        }
    }
    sk_read_warning(self->reader, "%s: the column \"%s\" is not used, since %s has no such trait",
                    self->file, heading, self->species->name);
    return check_labels(self, column, false);
}

static sk_status read_rows(table *self, const char *text)
{
    if (find_header(self, text) != SK_OK) {
        return SK_BAD_INPUT;
    }
    if (self->csv.row_count < 1 || self->csv.row_count > SK_MOST_TAXA) {
        return sk_fail(self->reader->error, SK_BAD_INPUT,
                       "expected 1 to %d taxa below the header, not %zu", SK_MOST_TAXA,
                       self->csv.row_count);
    }
    self->pool->count = (uint32_t)self->csv.row_count;
    sk_status status = SK_OK;
    for (int column = 0; column < (int)self->csv.column_count && status == SK_OK; column++) {
        status = column == self->abundances ? read_abundances(self) : read_column(self, column);
    }
    int line = sk_csv_failed_formula_line(text);
    if (line > 0) {
        sk_read_warning(self->reader, SK_FAILED_FORMULA_NOTE, self->file, line);
    }
    return status;
}

sk_status sk_read_taxon_table(sk_reader *reader, cJSON *node, const char *path,
                              const sk_species *species, sk_taxon_pool *pool)
{
    sk_input *input = NULL;
    if (sk_read_input(reader, node, path, &input) != SK_OK) {
        return reader->error->status;
    }
    table self = {reader, input->path, species, pool};
    const char *text = NULL;
    sk_status status = sk_read_text(reader, self.file, &input->bytes, &text);
    status = status == SK_OK ? read_rows(&self, text) : status;
    sk_csv_free(&self.csv);
    if (status != SK_OK) {
        sk_error_locate(reader->error, self.file);
        return sk_read_blame(reader, node, path);
    }
    return SK_OK;
}
