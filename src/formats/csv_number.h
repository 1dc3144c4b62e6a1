/* Learns from a whole table whether 1,250 and 1.250 in it are decimals or thousands. */
#ifndef SK_FORMATS_CSV_NUMBER_H
#define SK_FORMATS_CSV_NUMBER_H

#include "formats/csv.h"

/* The marks that some cell of the table can only be using as a decimal mark. A parsed table keeps
 * them in the first block of its arena. */
typedef struct {
    bool point;
    bool comma;
} sk_csv_marks;

sk_csv_marks sk_csv_find_marks(const sk_csv *csv);

#endif
