/* A finished genealogy as the table that sk_tree_sequence gives. */
#ifndef SK_SIM_GENEALOGY_TABLE_H
#define SK_SIM_GENEALOGY_TABLE_H

#include "sim/genealogy.h"
#include "sim/table.h"

sk_table *sk_genealogy_table(const sk_genealogy *genealogy, const sk_genome *genome, int64_t tick,
                             size_t samples);

#endif
