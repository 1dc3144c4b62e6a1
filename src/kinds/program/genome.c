/* The default founder, and copying a genome with mutation. */
#include <string.h>

#include "base/maths.h"
#include "kinds/program/program.h"

enum { SUBSTITUTE, INSERT, DELETE, MUTATIONS };

/* A plant that attacks programs of another length. Alone, the bare plant TO0 ENE REP breeds hunters
 * that often strip a whole island and then starve. */
void sk_program_found(const sk_species *species, sk_creature child, sk_random *random)
{
    (void)random;
    static const uint8_t founder[] = {SK_TO0, SK_ENE, SK_REP, SK_LFD, SK_ATK};
    const sk_program *program = species->settings;
    sk_program_mind *mind = child.mind;
    mind->length = (uint32_t)sk_min(sizeof founder, program->max_length);
    memcpy(mind->code, founder, mind->length);
}

/* Any command of the repertoire but this one. */
static uint8_t substitute(const sk_program *program, uint8_t command, sk_random *random)
{
    uint32_t size = program->repertoire_size;
    const uint8_t *old = memchr(program->repertoire, command, size);
    uint32_t first = old ? (uint32_t)(old - program->repertoire) + 1 : 0;
    return program->repertoire[(first + sk_random_below(random, size - (old != NULL))) % size];
}

/* A change that would pass a limit of length becomes a substitution, so a mutant always differs. */
static void mutate(const sk_program *program, sk_program_mind *mind, sk_random *random)
{
    uint32_t change = sk_random_below(random, MUTATIONS);
    uint8_t *code = mind->code;
    if (change == INSERT && mind->length < (uint32_t)program->max_length) {
        uint32_t at = sk_random_below(random, mind->length + 1);
        memmove(code + at + 1, code + at, mind->length++ - at);
        code[at] = program->repertoire[sk_random_below(random, program->repertoire_size)];
        return;
    }
    uint32_t at = sk_random_below(random, mind->length);
    if (change == DELETE && mind->length > 1) {
        memmove(code + at, code + at + 1, --mind->length - at);
    } else {
        code[at] = substitute(program, code[at], random);
    }
}

void sk_program_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random)
{
    (void)father;
    const sk_program *program = species->settings;
    const sk_program_mind *parent = mother->mind;
    sk_program_mind *mind = child.mind;
    mind->length = parent->length;
    memcpy(mind->code, parent->code, parent->length);
    if (sk_random_chance(random, program->mutation_chance * species->mutation)) {
        mutate(program, mind, random);
    }
}
