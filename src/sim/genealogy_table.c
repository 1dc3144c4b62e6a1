#include "sim/genealogy_table.h"

#include <string.h>

typedef struct {
    const char *name;
    sk_number type;
    size_t offset;
} member;

static const member INDIVIDUAL[] = {{"id", SK_I64, offsetof(sk_individual, descent.id)},
                                    {"mother", SK_I64, offsetof(sk_individual, descent.mother)},
                                    {"father", SK_I64, offsetof(sk_individual, descent.father)},
                                    {"tick", SK_I32, offsetof(sk_individual, descent.tick)},
                                    {"origin", SK_U8, offsetof(sk_individual, descent.origin)},
                                    {"birth_island", SK_I32, offsetof(sk_individual, birth_island)},
                                    {"island", SK_I32, offsetof(sk_individual, island)},
                                    {0}};

static const member EDGE[] = {{"left", SK_I64, offsetof(sk_edge, left)},
                              {"right", SK_I64, offsetof(sk_edge, right)},
                              {"parent", SK_I32, offsetof(sk_edge, parent)},
                              {"child", SK_I32, offsetof(sk_edge, child)},
                              {0}};

static const member CHROMOSOME[] = {{"length", SK_I32, offsetof(sk_chromosome, length)},
                                    {"morgans", SK_F64, offsetof(sk_chromosome, morgans)},
                                    {0}};

static void add_members(sk_table *table, const member *members, const void *rows, size_t row_size,
                        size_t count)
{
    for (; members->name; members++) {
        char *values = sk_table_add(table, members->name, members->type, 1, &count, NULL)->values;
        size_t size = sk_number_size(members->type);
        for (size_t i = 0; i < count; i++) {
            memcpy(values + i * size, (const char *)rows + i * row_size + members->offset, size);
        }
    }
}

sk_table *sk_genealogy_table(const sk_genealogy *genealogy, const sk_genome *genome, int64_t tick,
                             size_t samples)
{
    cJSON *attributes = sk_json_object();
    sk_json_put(attributes, "tick", sk_json_number((double)tick));
    sk_json_put(attributes, "samples", sk_json_number((double)samples));
    sk_table *table = sk_table_new(attributes);
    size_t count = genealogy->individual_count;
    add_members(table, INDIVIDUAL, genealogy->individuals, sizeof(sk_individual), count);
    double *times = sk_table_add(table, "time", SK_F64, 1, &count, NULL)->values;
    for (size_t i = 0; i < count; i++) {
        times[i] = (double)(tick - sk_descent_date(&genealogy->individuals[i].descent));
    }
    add_members(table, EDGE, genealogy->edges, sizeof(sk_edge), genealogy->edge_count);
    add_members(table, CHROMOSOME, genome->chromosomes, sizeof(sk_chromosome),
                genome->chromosome_count);
    return table;
}
