#include "world/selection.h"

#include <stdlib.h>
#include <string.h>

#include "skerry/kind.h"

enum { LONGEST_NAME = 32 };

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* clang-format off */
#define SELECTION_ROWS \
    {SK_FIELD(sk_locus, selection, SK_JSON), "0", \
     "s, from -1 to 100: two copies of allele 1 give a fitness of 1 + s, against 1 for none. A " \
     "number, or an object with one for each habitat in which it is not 0."}, \
    {SK_FIELD(sk_locus, dominance, SK_REAL), "0.5", "h: one copy gives a fitness of 1 + hs.", -100, \
     100}, \
    {SK_FIELD(sk_locus, frequency, SK_REAL), "0.5", \
     "Chance that a copy is allele 1, in founders that are given no genome.", 0, 1, NULL, \
     SK_FOUNDING}, \
    {SK_FIELD(sk_locus, mutation, SK_REAL), "0", "Chance that one copy changes allele.", 0, 1, \
     "per birth"}
/* clang-format on */

const sk_field sk_locus_fields[] = {
    {SK_FIELD(sk_locus, chromosome, SK_INT), NULL,
     "Its chromosome, if the species has any. They are numbered from 0, which is the default.", 0,
     1000000},
    {SK_FIELD(sk_locus, at, SK_REAL), NULL,
     "Its distance from the start of its chromosome. It is needed if the species has any.", 0, 1e6,
     "morgans"},
    SELECTION_ROWS,
    {0}};

const sk_field sk_unlinked_locus_fields[] = {SELECTION_ROWS, {0}};

static sk_status check_coefficient(const sk_locus *locus, const cJSON *node, const char *path,
                                   sk_error *error)
{
    static const sk_field coefficient = {.type = SK_REAL, .low = -1, .high = 100};
    double selection = 0;
    if (sk_field_parse(&coefficient, node, &selection, path, error) != SK_OK) {
        return error->status;
    }
    if (1 + locus->dominance * selection < 0) {
        return sk_json_fail(error, node, "%s: with a dominance of %g, 1 + hs is below 0", path,
                            locus->dominance);
    }
    return SK_OK;
}

static sk_status no_such_habitat(const cJSON *node, const sk_model *model, const char *path,
                                 sk_error *error)
{
    const char **names = sk_alloc(model->habitat_count, sizeof *names);
    for (uint32_t i = 0; i < model->habitat_count; i++) {
        names[i] = model->habitats[i].name;
    }
    cJSON *name = sk_json_text(node->string);
    sk_json_set_line(name, sk_json_line(node));
    sk_status status = sk_field_pick(name, names, model->habitat_count, &(int32_t){0}, path, error);
    cJSON_Delete(name);
    free(names);
    return status;
}

static sk_status read_selection(sk_locus *locus, const sk_model *model, const char *path,
                                sk_error *error)
{
    if (!cJSON_IsObject(locus->selection)) {
        return check_coefficient(locus, locus->selection, path, error);
    }
    double *values = sk_arena_alloc(model->arena, model->habitat_count + 1, sizeof *values);
    locus->by_habitat = values + 1; /* after SK_NO_HABITAT */
    for (const cJSON *node = locus->selection->child; node; node = node->next) {
        int32_t habitat = sk_find_habitat(model, node->string);
        if (habitat == SK_NO_HABITAT) {
            return no_such_habitat(node, model, path, error);
        }
        if (check_coefficient(locus, node, sk_path_join(path, node->string).text, error) != SK_OK) {
            return error->status;
        }
        values[habitat + 1] = node->valuedouble;
    }
    return SK_OK;
}

static sk_status read_locus(const sk_field *fields, cJSON *node, const sk_model *model,
                            const char *within, sk_locus *locus, sk_error *error)
{
    const char *name = locus->name = node->string;
    sk_path path = sk_path_join(within, name);
    if (!*name || strlen(name) > LONGEST_NAME || name[strspn(name, LETTERS)]) {
        return sk_json_fail(error, node, "%s: a locus is named with 1 to %d letters, digits and _",
                            path.text, LONGEST_NAME);
    }
    if (sk_fields_read(fields, node, locus, path.text, (sk_field_reader){error}) != SK_OK) {
        return error->status;
    }
    return read_selection(locus, model, sk_path_join(path.text, "selection").text, error);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const sk_locus *)a)->name, ((const sk_locus *)b)->name);
}

sk_status sk_loci_read(const sk_field *fields, cJSON *object, const sk_model *model,
                       const char *path, sk_locus *loci, uint32_t *count, sk_error *error)
{
    if (!cJSON_IsObject(object) || cJSON_GetArraySize(object) > SK_MOST_LOCI) {
        return sk_json_fail(error, object, "%s: expected an object of at most %d named loci", path,
                            SK_MOST_LOCI);
    }
    *count = 0;
    for (cJSON *node = object->child; node; node = node->next) {
        if (read_locus(fields, node, model, path, &loci[(*count)++], error) != SK_OK) {
            return error->status;
        }
    }
    qsort(loci, *count, sizeof *loci, by_name);
    return SK_OK;
}

void sk_locus_fitness(const sk_locus *locus, int32_t habitat, double fitness[3])
{
    double selection =
        locus->by_habitat ? locus->by_habitat[habitat] : locus->selection->valuedouble;
    fitness[0] = 1;
    fitness[1] = 1 + locus->dominance * selection;
    fitness[2] = 1 + selection;
}

sk_status sk_unlinked_loci_read(const sk_model *model, sk_json *object, const char *key,
                                const sk_unlinked_locus **loci, uint32_t *count, sk_error *error)
{
    sk_locus read[SK_MOST_LOCI] = {{0}};
    if (sk_loci_read(sk_unlinked_locus_fields, object, model, key, read, count, error) != SK_OK) {
        return error->status;
    }
    sk_unlinked_locus *made = *count > 0 ? sk_model_alloc(model, *count, sizeof *made) : NULL;
    for (uint32_t i = 0; i < *count; i++) {
        double(*fitness)[3] = sk_model_alloc(model, model->habitat_count + 1, sizeof *fitness);
        for (int32_t habitat = SK_NO_HABITAT; habitat < (int32_t)model->habitat_count; habitat++) {
            sk_locus_fitness(&read[i], habitat, fitness[habitat - SK_NO_HABITAT]);
        }
        made[i] = (sk_unlinked_locus){read[i].name, read[i].frequency, read[i].mutation,
                                      (const double(*)[3])fitness};
    }
    *loci = made;
    return SK_OK;
}

sk_status sk_habitat_numbers_read(const sk_model *model, const sk_json *object, const char *key,
                                  double low, double high, const double **table, sk_error *error)
{
    const sk_field number = {.type = SK_REAL, .low = low, .high = high};
    if (!cJSON_IsObject(object)) {
        return sk_json_fail(error, object, "%s: expected an object of habitats and numbers, not %s",
                            key, sk_json_describe(object).text);
    }
    double *values =
        object->child ? sk_model_alloc(model, model->habitat_count + 1, sizeof *values) : NULL;
    *table = values;
    for (const cJSON *node = object->child; node; node = node->next) {
        int32_t habitat = sk_find_habitat(model, node->string);
        if (habitat == SK_NO_HABITAT) {
            return no_such_habitat(node, model, key, error);
        }
        if (sk_field_parse(&number, node, &values[habitat - SK_NO_HABITAT],
                           sk_path_join(key, node->string).text, error) != SK_OK) {
            return error->status;
        }
    }
    return SK_OK;
}
