#include "lab.h"

#include "world/creature.h"

fixture *lab_open(const char *genes, const char *species)
{
    fixture *world = fixture_open(
        "{'output':{'every':10000},"
        "'islands':{'count':1},'world':{'width':32,'height':32,'plants':{"
        "'berry':{'rate':0,'lifespan':0},'nightshade':{'energy':-60,'rate':0,'lifespan':0}}},"
        "'species':{'x':{'kind':'biochem','founders':{'count':0%s%s%s}%s}}}",
        genes ? ",'genome':{'genes':[" : "", genes ? genes : "", genes ? "]}" : "", species);
    lab_add(world, 10, 10, SK_FEMALE);
    return world;
}

uint32_t lab_add(fixture *world, int32_t x, int32_t y, unsigned sex)
{
    uint32_t slot = fixture_add(world, 0, x, y);
    sk_body_at(world->population, slot)->sex = (uint8_t)sex;
    sk_creature_settle(world->population->species, sk_creature_at(world->population, slot));
    sk_population_prepare(world->population);
    return slot;
}

sk_bio_self lab_self(fixture *world, uint32_t slot)
{
    return sk_bio_self_at(world->population, slot);
}

uint32_t lab_cell(const fixture *world, int32_t x, int32_t y)
{
    return sk_cell_at(&world->island->grid, x, y);
}

void lab_plant(fixture *world, int32_t x, int32_t y, unsigned object)
{
    sk_plant_add(world->island, lab_cell(world, x, y), (int)object - SK_BIO_FIRST_PLANT);
}

unsigned lab_think(const sk_bio_self *self, unsigned forced)
{
    sk_bio_mode mode = {.learns = true, .forced = forced};
    return sk_bio_update_brain(self->settings, self->mind, mode, self->random);
}

void lab_randomise(sk_bio_genome *genome, uint32_t kept, uint32_t count, sk_random *random)
{
    genome->count = count;
    for (uint32_t i = kept; i < count; i++) {
        sk_bio_gene *gene = &genome->genes[i];
        for (size_t byte = 0; byte < sizeof *gene; byte++) {
            uint64_t bits = sk_random_bits(random);
            /* Small numbers name the chemicals, loci and cells that exist, so they come oftener. */
            ((uint8_t *)gene)[byte] = (uint8_t)bits >> (bits >> 8) % 5;
        }
        gene->type %= SK_BIO_GENE_TYPES;
        gene->stage = gene->stage % 4 == 0 ? gene->stage : 0;
        sk_bio_gene_wrap(gene);
    }
}
