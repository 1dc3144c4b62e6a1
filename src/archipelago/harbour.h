/* An island's side of migration: who leaves it, who is on the way to it, and who lands. */
#ifndef SK_ARCHIPELAGO_HARBOUR_H
#define SK_ARCHIPELAGO_HARBOUR_H

#include "archipelago/plan.h"

/* What goes before each packed migrant. */
typedef struct {
    uint32_t to, from;
    uint32_t landing; /* tick */
    uint32_t order;   /* among those who left `from` together */
    uint32_t species;
    uint32_t size; /* of the packed creature */
} sk_ticket;

enum { SK_TICKET_SIZE = 24 };
_Static_assert(sizeof(sk_ticket) == SK_TICKET_SIZE, "a ticket travels as it is");

typedef struct {
    sk_ticket ticket;
    size_t offset; /* of its bytes in the cargo */
} sk_traveller;

/* Some of one species who left here together, and when they will land. */
typedef struct {
    uint32_t landing, species, count;
} sk_voyage;

typedef struct {
    sk_migration *migration; /* for each species, as it is here and now */
    double *reach; /* running totals of the weights of the routes out; NULL if all equal */
    sk_traveller *inbound;
    size_t inbound_count, inbound_capacity;
    uint32_t next_landing;
    sk_buffer cargo;
    sk_voyage *outbound;
    size_t outbound_count, outbound_capacity;
    int64_t *flow; /* landings since the previous sample, by route into here */
} sk_harbour;

void sk_harbour_init(sk_harbour *harbour, const sk_plan *plan, uint32_t island);
void sk_harbour_free(sk_harbour *harbour);

/* Sets the weight of each route out; NULL for those of the topology. */
void sk_harbour_weigh(sk_harbour *harbour, const sk_plan *plan, uint32_t island,
                      const double *weights);

/* Takes this departure's migrants off the island, and adds each survivor's ticket and packed form
 * to `out`. */
void sk_harbour_depart(sk_harbour *harbour, const sk_plan *plan, sk_island *island, sk_buffer *out);

/* Takes in a traveller, at any time up to its landing, in any order. */
void sk_harbour_expect(sk_harbour *harbour, const sk_ticket *ticket, const void *packed);

/* Whether anyone lands here, or from here, at this tick. */
bool sk_harbour_is_due(const sk_harbour *harbour, int64_t tick);

/* Lands those who are due, and stops counting those from here who are due as at sea. */
void sk_harbour_land(sk_harbour *harbour, const sk_plan *plan, sk_island *island);

/* The travellers in and out. The island must have been visited first. */
void sk_harbour_visit(sk_harbour *harbour, sk_island *island, sk_codec *codec);

#endif
