/* Learns from a whole table whether 1,250 and 1.250 in it are decimals or thousands. */
#ifndef SK_BASE_CSV_NUMBER_H
#define SK_BASE_CSV_NUMBER_H

#include "base/csv.h"

/* The last step of a parse: sk_csv_number finds what it learned in the arena's last block. */
void sk_csv_survey_numbers(sk_csv *csv);

#endif
