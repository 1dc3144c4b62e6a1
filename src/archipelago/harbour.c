/* Travellers under way, and their landing. departure.c sends them off. */
#include "archipelago/harbour.h"

#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/short_copy.h"
#include "world/diary.h"
#include "world/visit.h"

void sk_harbour_init(sk_harbour *harbour, const sk_plan *plan, uint32_t island)
{
    *harbour = (sk_harbour){.next_landing = SK_NEVER};
    harbour->flow = sk_alloc(sk_plan_flows(plan, island, island + 1), sizeof *harbour->flow);
    harbour->migration = sk_alloc(plan->model.species_count, sizeof *harbour->migration);
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        harbour->migration[s] = plan->migration;
    }
    if (!plan->routes.complete) {
        sk_harbour_weigh(harbour, plan, island, NULL);
    }
}

void sk_harbour_weigh(sk_harbour *harbour, const sk_plan *plan, uint32_t island,
                      const double *weights)
{
    uint32_t count = sk_routes_out_count(&plan->routes, island);
    if (!harbour->reach) {
        harbour->reach = sk_alloc(count, sizeof *harbour->reach);
    }
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += weights ? weights[i] : sk_routes_out(&plan->routes, island, i).weight;
        harbour->reach[i] = total;
    }
}

void sk_harbour_free(sk_harbour *harbour)
{
    free(harbour->migration);
    free(harbour->reach);
    free(harbour->inbound);
    free(harbour->outbound);
    free(harbour->flow);
    sk_buffer_free(&harbour->cargo);
    *harbour = (sk_harbour){0};
}

static void visit_ticket(sk_ticket *ticket, const sk_model *model, sk_codec *codec)
{
    enum { LARGEST_CREATURE = 1 << 28 };
    SK_VISIT(codec, "to", &ticket->to, 0, model->island_count - 1);
    SK_VISIT(codec, "from", &ticket->from, 0, model->island_count - 1);
    SK_VISIT(codec, "landing", &ticket->landing, 0, SK_NEVER - 1);
    SK_VISIT(codec, "order", &ticket->order, 0, UINT32_MAX);
    SK_VISIT(codec, "species", &ticket->species, 0, model->species_count - 1);
    SK_VISIT(codec, "size", &ticket->size, 0, LARGEST_CREATURE);
}

/* Returns room for the traveller's bytes. */
static inline char *add_traveller(sk_harbour *harbour, const sk_ticket *ticket)
{
    if (harbour->inbound_count == harbour->inbound_capacity) {
        harbour->inbound = sk_reserve(harbour->inbound, &harbour->inbound_capacity,
                                      harbour->inbound_count + 1, sizeof *harbour->inbound);
    }
    harbour->inbound[harbour->inbound_count++] = (sk_traveller){*ticket, harbour->cargo.size};
    harbour->next_landing = (uint32_t)sk_min(harbour->next_landing, ticket->landing);
    return sk_buffer_extend(&harbour->cargo, ticket->size);
}

void sk_harbour_expect(sk_harbour *harbour, const sk_ticket *ticket, const void *packed)
{
    sk_copy_short(add_traveller(harbour, ticket), packed, ticket->size);
}

static int by_ticket(const void *a, const void *b)
{
    const sk_ticket *x = &((const sk_traveller *)a)->ticket;
    const sk_ticket *y = &((const sk_traveller *)b)->ticket;
    if (x->landing != y->landing) {
        return x->landing < y->landing ? -1 : 1;
    }
    if (x->from != y->from) {
        return x->from < y->from ? -1 : 1;
    }
    return (x->order > y->order) - (x->order < y->order);
}

/* Gives an order that does not depend on when each message came. */
static void sort_inbound(sk_harbour *harbour)
{
    for (size_t i = 1; i < harbour->inbound_count; i++) {
        if (by_ticket(&harbour->inbound[i - 1], &harbour->inbound[i]) > 0) {
            qsort(harbour->inbound, harbour->inbound_count, sizeof *harbour->inbound, by_ticket);
            return;
        }
    }
}

/* It was packed by this run and came under a checksum, or was checked as its checkpoint was read.
 */
static void disembark(sk_population *population, const char *packed, size_t size, uint32_t cell)
{
    uint32_t slot = sk_population_extend(population);
    sk_creature_unpack(population, slot, packed, size);
    sk_population_place(population, slot, cell);
    SK_DIARY_NOTE(population, slot, SK_LANDED);
    if (population->species->kind->arrive) {
        population->species->kind->arrive(population, slot);
    }
}

static void turn_away(sk_population *population, const char *packed)
{
    const sk_island *island = population->island;
    population->tallies.turned_away++;
    if (sk_keeps_diary(island)) {
        sk_diary_add(island, sk_packed_life(island->model, packed).id,
                     (sk_diary_entry){SK_DIED, SK_TURNED_AWAY});
    }
}

static void count_flow(sk_harbour *harbour, const sk_plan *plan, const sk_ticket *ticket,
                       int64_t change)
{
    /* A branch may have inherited travellers on a route that it lacks. */
    int64_t route =
        plan->counts_flow ? sk_routes_find(&plan->routes, ticket->from, ticket->to) : -1;
    if (route >= 0) {
        harbour->flow[(uint64_t)route - sk_routes_first_in(&plan->routes, ticket->to)] += change;
    }
}

/* While they are still in order of source, so that each route is looked up once. */
static void count_arrivals(sk_harbour *harbour, const sk_plan *plan, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const sk_ticket *ticket = &harbour->inbound[first].ticket;
        while (end < count && harbour->inbound[end].ticket.from == ticket->from) {
            end++;
        }
        count_flow(harbour, plan, ticket, end - first);
    }
}

/* Lands the first `count`, in a drawn order, so that no source has first claim on the room. */
static void land_first(sk_harbour *harbour, const sk_plan *plan, sk_island *island, uint32_t count)
{
    sk_random *random = &island->streams[SK_STREAM_MIGRATION];
    uint32_t room = 0;
    uint32_t *cells = NULL;
    for (uint32_t waiting = count; waiting > 0; waiting--) {
        sk_traveller *drawn = &harbour->inbound[sk_random_below(random, waiting)];
        sk_traveller traveller = *drawn;
        *drawn = harbour->inbound[waiting - 1];
        sk_population *population = &island->populations[traveller.ticket.species];
        uint32_t cell = SK_NO_CELL;
        /* Even those who need no cell need some land. */
        if (sk_species_can(population->species, SK_CAN_STAND) || island->grid.land_count == 0) {
            cells = cells ? cells : sk_island_free_cells(island, &room);
            cell = sk_island_draw_cell(cells, &room, random);
            if (cell == SK_NO_CELL) {
                turn_away(population, harbour->cargo.data + traveller.offset);
                count_flow(harbour, plan, &traveller.ticket, -1);
                continue;
            }
        }
        disembark(population, harbour->cargo.data + traveller.offset, traveller.ticket.size, cell);
        population->tallies.immigrants++;
    }
}

/* Drops the first `count` travellers. Their bytes go once they are half of the cargo. */
static void forget_first(sk_harbour *harbour, size_t count)
{
    harbour->inbound_count -= count;
    memmove(harbour->inbound, harbour->inbound + count,
            harbour->inbound_count * sizeof *harbour->inbound);
    harbour->next_landing = harbour->inbound_count ? harbour->inbound[0].ticket.landing : SK_NEVER;
    size_t wanted = 0;
    for (size_t i = 0; i < harbour->inbound_count; i++) {
        wanted += harbour->inbound[i].ticket.size;
    }
    if (wanted == 0) {
        harbour->cargo.size = 0;
    } else if (wanted <= harbour->cargo.size / 2) {
        sk_buffer kept = {0};
        for (size_t i = 0; i < harbour->inbound_count; i++) {
            sk_traveller *traveller = &harbour->inbound[i];
            sk_buffer_add(&kept, harbour->cargo.data + traveller->offset, traveller->ticket.size);
            traveller->offset = kept.size - traveller->ticket.size;
        }
        sk_buffer_free(&harbour->cargo);
        harbour->cargo = kept;
    }
}

bool sk_harbour_is_due(const sk_harbour *harbour, int64_t tick)
{
    bool due = harbour->next_landing <= tick;
    for (size_t i = 0; i < harbour->outbound_count; i++) {
        due |= harbour->outbound[i].landing <= tick;
    }
    return due;
}

void sk_harbour_land(sk_harbour *harbour, const sk_plan *plan, sk_island *island)
{
    size_t kept = 0;
    for (size_t i = 0; i < harbour->outbound_count; i++) {
        sk_voyage voyage = harbour->outbound[i];
        if (voyage.landing <= island->tick) {
            island->populations[voyage.species].at_sea -= voyage.count;
        } else {
            harbour->outbound[kept++] = voyage;
        }
    }
    harbour->outbound_count = kept;
    if (harbour->next_landing > island->tick) {
        return;
    }
    sort_inbound(harbour);
    uint32_t due = 0;
    while (due < harbour->inbound_count && harbour->inbound[due].ticket.landing <= island->tick) {
        due++;
    }
    count_arrivals(harbour, plan, due);
    land_first(harbour, plan, island, due);
    forget_first(harbour, due);
}

/* Travellers stay packed until they land. So the one just read is unpacked now, to find any damage
 * before it can end the run, and packed again if it is in an older form. */
static void take_in_last(sk_harbour *harbour, sk_island *island, sk_codec *codec)
{
    sk_traveller *traveller = &harbour->inbound[harbour->inbound_count - 1];
    sk_ticket *ticket = &traveller->ticket;
    sk_population trial;
    sk_error error;
    sk_population_init(&trial, island, island->populations[ticket->species].species);
    sk_codec reader;
    sk_codec_unpack(&reader, harbour->cargo.data + traveller->offset, ticket->size, &error);
    reader.version = codec->version;
    sk_creature_visit(&trial, sk_population_extend(&trial), &reader);
    if (reader.at != reader.end) {
        sk_codec_fail(&reader, NULL, "it has bytes to spare");
    }
    if (reader.failed) {
        sk_codec_fail(codec, "traveller", "%s", error.message);
    } else if (codec->version != SK_PACKED_VERSION) {
        sk_codec packer;
        harbour->cargo.size = traveller->offset;
        sk_codec_pack(&packer, &harbour->cargo);
        sk_creature_visit(&trial, 0, &packer);
        ticket->size = (uint32_t)packer.size;
    }
    sk_population_free(&trial);
}

static void visit_inbound(sk_harbour *harbour, sk_island *island, sk_codec *codec)
{
    sort_inbound(harbour);
    uint32_t count = (uint32_t)harbour->inbound_count;
    SK_VISIT(codec, "inbound", &count, 0, UINT32_MAX);
    for (uint32_t i = 0; i < count && !codec->failed; i++) {
        sk_ticket ticket = sk_codec_reads(codec) ? (sk_ticket){0} : harbour->inbound[i].ticket;
        visit_ticket(&ticket, island->model, codec);
        if (ticket.to != island->index) {
            sk_codec_fail(codec, "inbound", "a traveller is bound for another island");
        }
        char *packed = sk_codec_reads(codec) ? add_traveller(harbour, &ticket)
                                             : harbour->cargo.data + harbour->inbound[i].offset;
        sk_visit_bytes(codec, "traveller", packed, ticket.size);
        if (sk_codec_reads(codec) && !codec->failed) {
            take_in_last(harbour, island, codec);
        }
    }
}

void sk_harbour_visit(sk_harbour *harbour, sk_island *island, sk_codec *codec)
{
    visit_inbound(harbour, island, codec);
    uint32_t count = (uint32_t)harbour->outbound_count;
    SK_VISIT(codec, "outbound", &count, 0, UINT32_MAX);
    for (uint32_t i = 0; i < count && !codec->failed; i++) {
        if (sk_codec_reads(codec)) {
            harbour->outbound = sk_reserve(harbour->outbound, &harbour->outbound_capacity,
                                           ++harbour->outbound_count, sizeof *harbour->outbound);
        }
        sk_voyage *voyage = &harbour->outbound[i];
        SK_VISIT(codec, "landing", &voyage->landing, 0, SK_NEVER - 1);
        SK_VISIT(codec, "species", &voyage->species, 0, island->model->species_count - 1);
        SK_VISIT(codec, "count", &voyage->count, 0, SK_LARGEST_POPULATION);
        if (sk_codec_reads(codec)) {
            island->populations[voyage->species].at_sea += voyage->count;
        }
    }
}
