#include "study/assay_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/csv.h"
#include "formats/file.h"

static const char HEADER[] = "run,tick,species,source_island,source_habitat,test_habitat,learned,"
                             "repeat,creatures,survivors,energy_gained,meals,poison_meals\n";

void sk_assay_table_begin(sk_buffer *table)
{
    sk_buffer_print(table, "%s", HEADER);
}

void sk_assay_table_add(sk_buffer *table, const sk_assay_row *row)
{
    static const char *const learned[] = {"forget", "keep", "off"};
    const char *names[] = {row->species, row->source_island, row->source_habitat, row->test_habitat,
                           learned[row->learned]};
    const sk_outcome *outcome = &row->outcome;
    sk_csv_write_text(table, row->run);
    sk_buffer_print(table, ",%lld", (long long)row->tick);
    for (size_t i = 0; i < SK_COUNT(names); i++) {
        sk_buffer_add(table, ",", 1);
        sk_csv_write_text(table, names[i]);
    }
    sk_buffer_print(table, ",%u,%lld,%lld,%lld,%lld,%lld\n", row->repeat,
                    (long long)outcome->creatures, (long long)outcome->survivors,
                    (long long)outcome->energy_gained, (long long)outcome->meals,
                    (long long)outcome->poison_meals);
}

static bool is_table_or_empty(const char *path)
{
    char start[sizeof HEADER] = "";
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!file) {
        return false;
    }
    size_t size = fread(start, 1, sizeof HEADER - 1, file);
    fclose(file);
    return size == 0 || strcmp(start, HEADER) == 0;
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

sk_status sk_assay_table_write(const sk_buffer *table, const char *path, FILE *out, sk_error *error)
{
    if (path) {
        return sk_file_write(path, table->data, table->size, error);
    }
    if (fputs(table->data, out) < 0 || fflush(out) != 0) {
        return sk_file_fail(error, SK_FAILED, "write", "the assay's table");
    }
    return SK_OK;
}
