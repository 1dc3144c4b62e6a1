/* A genome's parts, for knockouts: its genes. */
#include <stdio.h>

#include "kinds/biochem/biochem.h"

typedef struct {
    char text[64];
} label;

static label named(sk_bio_names names, uint8_t number)
{
    label found;
    snprintf(found.text, sizeof found.text, "%u", number);
    if (names[number]) {
        snprintf(found.text, sizeof found.text, "%s", names[number]);
    }
    return found;
}

static label leading(label from, label to)
{
    label both;
    snprintf(both.text, sizeof both.text, "%.29s to %.29s", from.text, to.text);
    return both;
}

static label chemical(uint8_t number)
{
    return named(sk_bio_chemical_names, number);
}

/* By what it acts on. */
static label name_of(const sk_bio_gene *gene)
{
    switch (gene->type) {
    case SK_BIO_GENE_LOBE:
        return named(sk_bio_lobe_names, gene->lobe.lobe);
    case SK_BIO_GENE_RECEPTOR:
        return leading(chemical(gene->receptor.chemical),
                       named(sk_bio_locus_names, gene->receptor.locus));
    case SK_BIO_GENE_EMITTER:
        return leading(named(sk_bio_locus_names, gene->emitter.locus),
                       chemical(gene->emitter.chemical));
    case SK_BIO_GENE_REACTION:
        return leading(chemical(gene->reaction.reactants[0].chemical),
                       chemical(gene->reaction.products[0].chemical));
    case SK_BIO_GENE_HALF_LIFE:
        return chemical(gene->half_life.chemical);
    case SK_BIO_GENE_AMOUNT:
        return chemical(gene->amount.chemical);
    case SK_BIO_GENE_STIMULUS:
        return named(sk_bio_stimulus_names, gene->stimulus.stimulus);
    default:
        return named(sk_bio_action_names, gene->instinct.action);
    }
}

void sk_bio_silence(const sk_species *species, void *mind, sk_part_choice *chosen, void *context)
{
    (void)species;
    sk_bio_genome *genome = &((sk_bio_mind *)mind)->genome;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < genome->count; i++) {
        sk_bio_gene gene = genome->genes[i];
        if (!chosen(context, i, sk_bio_gene_shapes[gene.type].name, name_of(&gene).text)) {
            genome->genes[kept++] = gene;
        }
    }
    genome->count = kept;
}
