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

/* The sieve sees only the body's loci, and as they are before any is cleared. An emitter that it
 * might wrongly stop is given no locus there, which reads as 255 when inverted. */
static void express_emitter(sk_bio_expressed *on, sk_bio_emitter gene)
{
    unsigned place = on->emitter_count++;
    on->emitters[place] = gene;
    bool unseen = gene.locus >= SK_BIO_AT_BRAIN, inverts = gene.effects & SK_BIO_INVERT;
    on->watches_brain |= unseen;
    if (place >= SK_BIO_SIFTED) {
        return;
    }
    for (unsigned i = 0; inverts && i < place; i++) {
        unseen |= on->emitters[i].locus == gene.locus && (on->emitters[i].effects & SK_BIO_CLEAR);
    }
    on->sieve.locus[place] = unseen ? 0 : gene.locus;
    on->sieve.inversion[place] = unseen || inverts ? 255 : 0;
    on->sieve.threshold[place] = gene.threshold;
    on->sieve.beat[place] = gene.rate ? (uint8_t)((gene.rate & -gene.rate) - 1) : 0;
}

static void express_receptor(sk_bio_expressed *on, sk_bio_receptor gene)
{
    on->receptor_count++;
    if (gene.locus >= SK_BIO_AT_BRAIN) {
        on->lobe_receptors[on->lobe_receptor_count++] = gene;
        return;
    }
    sk_bio_body_receptors *table = &on->body_receptors;
    table->groups |= 1U << gene.chemical / 16;
    table->chemical[gene.locus] = gene.chemical;
    table->threshold[gene.locus] = gene.threshold;
    table->nominal[gene.locus] = gene.nominal;
    table->gain[gene.locus] = gene.gain;
    table->effects[gene.locus] = gene.effects | SK_BIO_PRESENT;
}

static void express_reaction(sk_bio_expressed *on, sk_bio_reaction gene)
{
    if (sk_bio_prepare_reaction(&gene)) {
        unsigned place = on->reaction_count++;
        on->reactions[place] = gene;
        on->first_reactants[place] = gene.reactants[0].chemical;
        on->reactant_groups[place / 16] |= 1U << gene.reactants[0].chemical / 16;
    }
}

static void express_chemistry(sk_bio_expressed *on, const sk_bio_gene *gene)
{
    if (gene->type == SK_BIO_GENE_RECEPTOR && on->receptor_count < SK_BIO_MOST_OF_A_TYPE &&
        sk_bio_takes_receptor(gene->receptor.locus)) {
        express_receptor(on, gene->receptor);
    } else if (gene->type == SK_BIO_GENE_EMITTER && on->emitter_count < SK_BIO_MOST_OF_A_TYPE &&
               sk_bio_takes_emitter(gene->emitter.locus)) {
        express_emitter(on, gene->emitter);
    } else if (gene->type == SK_BIO_GENE_REACTION && on->reaction_count < SK_BIO_MOST_OF_A_TYPE) {
        express_reaction(on, gene->reaction);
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

/* Copies from one exclusive lobe are a family, and any other perception cell is one alone. */
static void find_families(sk_bio_expressed *on)
{
    for (unsigned cell = 0; cell < SK_BIO_MOST_PERCEPTS; cell++) {
        on->families[cell] = (uint8_t)cell;
    }
    for (unsigned lobe = SK_BIO_DRIVE; lobe < SK_BIO_CONCEPT; lobe++) {
        uint8_t first = on->copied_to[lobe];
        if (on->lobes[lobe].copied == SK_BIO_EXCLUSIVE) {
            memset(on->families + first, first,
                   (size_t)sk_min(on->sizes[lobe], SK_BIO_MOST_PERCEPTS - first));
        }
    }
}

/* Stage by stage, so that a later gene for the same locus, stimulus or half-life has the last word.
 */
void sk_bio_express(sk_bio_mind *mind, unsigned sex)
{
    sk_bio_expressed *on = memset(&mind->on, 0, sizeof mind->on);
    memset(on->half_lives, 255, sizeof on->half_lives);
    for (unsigned stage = 0; stage <= mind->stage; stage++) {
        for (uint32_t i = 0, count = mind->genome.count; i < count; i++) {
            if (starts_at(&mind->genome.genes[i], stage, sex)) {
                express_gene(on, &mind->genome.genes[i], i);
            }
        }
    }
    lay_out_lobes(on);
    find_families(on);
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
