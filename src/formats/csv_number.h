/* Learns from a whole table whether 1,250 and 1.250 in it are decimals or thousands. */
#ifndef SK_FORMATS_CSV_NUMBER_H
#define SK_FORMATS_CSV_NUMBER_H

#include "formats/csv.h"

sk_csv_marks sk_csv_find_marks(const sk_csv *csv);

#endif
