/* A genome's parts, for knockouts: each command but NOP. */
#include "kinds/program/program.h"

static const char *sort_of(sk_command command)
{
    switch (command) {
    case SK_ENE ... SK_INF:
    case SK_WSI:
    case SK_VIR:
    case SK_IMM:
        return "action";
    case SK_LFN ... SK_CFO:
    case SK_LFT ... SK_CC5:
    case SK_RSI:
        return "sensor";
    default:
        return "control";
    }
}

/* NOP keeps the genome's length, and where its jumps land. */
void sk_program_silence(const sk_species *species, void *mind, sk_part_choice *chosen,
                        void *context)
{
    (void)species;
    sk_program_mind *own = mind;
    for (uint32_t i = 0; i < own->length; i++) {
        sk_command command = own->code[i];
        if (command != SK_NOP && chosen(context, i, sort_of(command), sk_mnemonics[command])) {
            own->code[i] = SK_NOP;
        }
    }
}
