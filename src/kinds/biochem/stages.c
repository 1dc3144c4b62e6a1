/* Life stages, and the genes that each one switches on. */
#include <string.h>

#include "kinds/biochem/biochem.h"
#include "world/energy.h"

/* A creature with no sex expresses the genes of a female. */
static bool starts_at(const sk_bio_gene *gene, unsigned stage, unsigned sex)
{
    unsigned sexes = gene->flags & (SK_BIO_MALE | SK_BIO_FEMALE);
    return gene->stage == stage &&
           (!sexes || sexes & (sex == SK_MALE ? SK_BIO_MALE : SK_BIO_FEMALE));
}

static void express_chemistry(sk_bio_expressed *on, const sk_bio_gene *gene)
{
    if (gene->type == SK_BIO_GENE_RECEPTOR && on->receptor_count < SK_BIO_MOST_OF_A_TYPE &&
        sk_bio_takes_receptor(gene->receptor.locus)) {
        on->receptors[on->receptor_count++] = gene->receptor;
    } else if (gene->type == SK_BIO_GENE_EMITTER && on->emitter_count < SK_BIO_MOST_OF_A_TYPE &&
               sk_bio_takes_emitter(gene->emitter.locus)) {
        on->emitters[on->emitter_count++] = gene->emitter;
        on->watches_brain |= gene->emitter.locus >= SK_BIO_AT_BRAIN;
    } else if (gene->type == SK_BIO_GENE_REACTION && on->reaction_count < SK_BIO_MOST_OF_A_TYPE) {
        sk_bio_reaction *reaction = &on->reactions[on->reaction_count];
        *reaction = gene->reaction;
        on->reaction_count += sk_bio_prepare_reaction(reaction);
    } else if (gene->type == SK_BIO_GENE_HALF_LIFE) {
        sk_bio_half_life run = gene->half_life;
        memset(on->half_lives + run.chemical, run.rate,
               (size_t)sk_min(1 + run.further, SK_BIO_CHEMICALS - run.chemical));
    }
}

static void express_gene(sk_bio_expressed *on, const sk_bio_gene *gene, uint32_t place)
{
    if (gene->type == SK_BIO_GENE_LOBE && gene->stage == 0) {
        on->lobes[gene->lobe.lobe] = gene->lobe;
    } else if (gene->type == SK_BIO_GENE_STIMULUS) {
        on->stimuli[gene->stimulus.stimulus] = gene->stimulus;
    } else if (gene->type == SK_BIO_GENE_INSTINCT && on->instinct_count < SK_BIO_MOST_OF_A_TYPE) {
        on->instincts[on->instinct_count++] = (uint16_t)place;
    } else {
        express_chemistry(on, gene);
    }
}

static unsigned room_of(unsigned lobe)
{
    return lobe == SK_BIO_PERCEPTION ? SK_BIO_MOST_PERCEPTS
           : lobe == SK_BIO_CONCEPT  ? SK_BIO_MOST_CONCEPTS
           : lobe == SK_BIO_DECISION ? SK_BIO_ACTIONS
                                     : SK_BIO_LOBE_ROOM;
}

static void lay_out_lobes(sk_bio_expressed *on)
{
    on->lobes[SK_BIO_PERCEPTION].copied = SK_BIO_NOT_COPIED;
    on->lobes[SK_BIO_DECISION].copied = SK_BIO_NOT_COPIED;
    unsigned copied = 0;
    for (unsigned lobe = 0; lobe < SK_BIO_LOBES; lobe++) {
        const sk_bio_lobe *gene = &on->lobes[lobe];
        on->sizes[lobe] = (uint16_t)sk_min(gene->width * gene->height, room_of(lobe));
        on->copied_to[lobe] = (uint8_t)sk_min(copied, SK_BIO_MOST_PERCEPTS);
        copied += gene->copied ? on->sizes[lobe] : 0;
    }
}

/* Stage by stage, so that a later gene for the same locus, stimulus or half-life has the last word.
 */
void sk_bio_express(sk_bio_mind *mind, unsigned sex)
{
    sk_bio_expressed *on = memset(&mind->on, 0, sizeof mind->on);
    memset(on->half_lives, 255, sizeof on->half_lives);
    for (unsigned stage = 0; stage <= mind->stage; stage++) {
        for (uint32_t i = 0; i < mind->genome.count; i++) {
            if (starts_at(&mind->genome.genes[i], stage, sex)) {
                express_gene(on, &mind->genome.genes[i], i);
            }
        }
    }
    lay_out_lobes(on);
}

void sk_bio_endow(sk_bio_mind *mind, unsigned sex)
{
    for (uint32_t i = 0; i < mind->genome.count; i++) {
        const sk_bio_gene *gene = &mind->genome.genes[i];
        if (gene->type == SK_BIO_GENE_AMOUNT && gene->amount.chemical &&
            starts_at(gene, mind->stage, sex)) {
            mind->chemicals[gene->amount.chemical] = gene->amount.amount;
        }
    }
}

void sk_bio_update_age(const sk_bio_self *self)
{
    sk_bio_mind *mind = self->mind;
    bool leaves = mind->loci[SK_BIO_AT_STAGE + mind->stage] > 0;
    if (leaves && mind->stage == SK_BIO_STAGES - 1) {
        sk_kill(self->population, self->slot, SK_OLD_AGE);
    } else if (mind->loci[SK_BIO_AT_DIE] > 0) {
        sk_kill(self->population, self->slot, mind->bacterium.antigen ? SK_DISEASE : SK_STARVATION);
    } else if (leaves) {
        mind->stage++;
        sk_bio_express(mind, self->body->sex);
        sk_bio_endow(mind, self->body->sex);
    }
}
