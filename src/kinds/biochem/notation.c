/* The genome's JSON and packed forms. JSON leaves out whatever has its default value. */
#include "kinds/biochem/notation.h"

#include <math.h>
#include <string.h>

#include "kinds/biochem/genome.h"

typedef enum { BYTE, BITS, DOSES, CUES } form;

typedef struct {
    const char *key;
    uint8_t offset;
    form form;
    const char *const *names;
    uint8_t preset; /* a byte's default */
    uint8_t count;  /* of bits or pairs */
    bool required;
} part;

enum { USUAL_FLAGS = SK_BIO_MUTABLE | SK_BIO_DUPLICABLE | SK_BIO_CUTTABLE, ANY = 256 };

static const char *const FLAGS[] = {"mutable", "duplicable", "cuttable", "male", "female"};
static const char *const RECEPTOR_EFFECTS[] = {"reduce", "digital"};
static const char *const EMITTER_EFFECTS[] = {"clear", "digital", "invert"};
static const char *const STIMULUS_EFFECTS[] = {"felt_asleep"};
static sk_bio_names COPIES = {"no", "yes", "exclusive"};

#define PART(type, member) .key = #member, .offset = offsetof(type, member)
#define SUBJECT(table) BYTE, table, .required = true
#define EFFECTS(table) BITS, table, .count = SK_COUNT(table)

static const part PARTS[SK_BIO_GENE_TYPES][SK_BIO_PAYLOAD] = {
    {{PART(sk_bio_lobe, lobe), SUBJECT(sk_bio_lobe_names)},
     {PART(sk_bio_lobe, width), .required = true},
     {PART(sk_bio_lobe, height), .preset = 1},
     {PART(sk_bio_lobe, copied), BYTE, COPIES},
     {PART(sk_bio_lobe, threshold)},
     {PART(sk_bio_lobe, leak)},
     {PART(sk_bio_lobe, rest)},
     {PART(sk_bio_lobe, gain), .preset = 255},
     {PART(sk_bio_lobe, susceptibility)},
     {PART(sk_bio_lobe, relaxation), .preset = 255},
     {PART(sk_bio_lobe, consolidation), .preset = 255},
     {PART(sk_bio_lobe, fading), .preset = 255}},
    {{PART(sk_bio_receptor, locus), SUBJECT(sk_bio_locus_names)},
     {PART(sk_bio_receptor, chemical), SUBJECT(sk_bio_chemical_names)},
     {PART(sk_bio_receptor, threshold)},
     {PART(sk_bio_receptor, nominal)},
     {PART(sk_bio_receptor, gain), .preset = 255},
     {PART(sk_bio_receptor, effects), EFFECTS(RECEPTOR_EFFECTS)}},
    {{PART(sk_bio_emitter, locus), SUBJECT(sk_bio_locus_names)},
     {PART(sk_bio_emitter, chemical), SUBJECT(sk_bio_chemical_names)},
     {PART(sk_bio_emitter, threshold)},
     {PART(sk_bio_emitter, rate), .preset = 1},
     {PART(sk_bio_emitter, gain), .preset = 255},
     {PART(sk_bio_emitter, effects), EFFECTS(EMITTER_EFFECTS)}},
    {{PART(sk_bio_reaction, reactants), DOSES, .count = 2},
     {PART(sk_bio_reaction, products), DOSES, .count = 2},
     {PART(sk_bio_reaction, rate), .required = true}},
    {{PART(sk_bio_half_life, chemical), SUBJECT(sk_bio_chemical_names)},
     {PART(sk_bio_half_life, further)},
     {PART(sk_bio_half_life, rate), .required = true}},
    {{PART(sk_bio_dose, chemical), SUBJECT(sk_bio_chemical_names)},
     {PART(sk_bio_dose, amount), .required = true}},
    {{PART(sk_bio_stimulus, stimulus), SUBJECT(sk_bio_stimulus_names)},
     {PART(sk_bio_stimulus, significance)},
     {PART(sk_bio_stimulus, sense), BYTE, sk_bio_sense_names, SK_BIO_NONE},
     {PART(sk_bio_stimulus, intensity)},
     {PART(sk_bio_stimulus, effects), EFFECTS(STIMULUS_EFFECTS)},
     {PART(sk_bio_stimulus, doses), DOSES, .count = 4}},
    {{PART(sk_bio_instinct, cues), CUES, .count = 3},
     {PART(sk_bio_instinct, action), SUBJECT(sk_bio_action_names)},
     {"chemical", offsetof(sk_bio_instinct, dose.chemical), SUBJECT(sk_bio_chemical_names)},
     {"amount", offsetof(sk_bio_instinct, dose.amount), .required = true}}};

static sk_status parse_name(const char *text, const char *const *names, unsigned limit,
                            uint8_t *value, sk_error *error)
{
    const char *known[ANY];
    size_t count = 0;
    for (unsigned i = 0; i < limit; i++) {
        if (names[i] && strcmp(names[i], text) == 0) {
            *value = (uint8_t)i;
            return SK_OK;
        }
        known[count] = names[i];
        count += names[i] != NULL;
    }
    sk_error_set(error, SK_BAD_INPUT, "unknown name \"%s\"", text);
    sk_error_suggest(error, text, known, count);
    return SK_BAD_INPUT;
}

sk_status sk_bio_parse_named(const cJSON *node, const char *const *names, unsigned limit,
                             uint8_t *value, sk_error *error)
{
    *value = 0;
    if (names && cJSON_IsString(node)) {
        return parse_name(node->valuestring, names, limit, value, error);
    }
    double number = cJSON_IsNumber(node) ? node->valuedouble : -1;
    if (number < 0 || number >= limit || number != floor(number)) {
        return sk_fail(error, SK_BAD_INPUT, "expected %sa whole number from 0 to %u, not %s",
                       names ? "a name or " : "", limit - 1, sk_json_describe(node).text);
    }
    *value = (uint8_t)number;
    return SK_OK;
}

void sk_bio_visit_named(sk_codec *codec, const char *key, uint8_t *value, const char *const *names,
                        unsigned limit)
{
    if (codec->mode == SK_FROM_JSON) {
        const cJSON *node = sk_visit_node(codec, key);
        sk_error error;
        *value = 0;
        if (node && sk_bio_parse_named(node, names, limit, value, &error) != SK_OK) {
            sk_codec_fail(codec, key, "%s", error.message);
        }
    } else if (codec->mode == SK_TO_JSON && names && names[*value]) {
        sk_visit_note(codec, key, names[*value]);
    } else {
        SK_VISIT(codec, key, value, 0, limit - 1);
    }
}

/* Whether JSON has, or should have, a key that may be left out. */
static bool is_given(sk_codec *codec, const char *key, bool is_default)
{
    return sk_codec_reads(codec) ? sk_visit_has(codec, key) : !is_default;
}

static void visit_bits(sk_codec *codec, const char *key, uint8_t *bits, const char *const *names,
                       uint32_t most)
{
    uint8_t set[8];
    uint32_t count = 0;
    for (uint32_t bit = 0; bit < most; bit++) {
        set[count] = (uint8_t)bit;
        count += *bits >> bit & 1;
    }
    sk_visit_length(codec, key, &count, 0, most);
    sk_visit_choices(codec, key, set, count, names, most);
    *bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        *bits |= 1U << set[i];
    }
}

static unsigned limit_of(const sk_bio_gene *gene, unsigned offset)
{
    unsigned limit = sk_bio_gene_shapes[gene->type].limit[offset];
    return limit ? limit : ANY;
}

static void visit_pairs(sk_codec *codec, sk_bio_gene *gene, const part *pairs)
{
    uint8_t *bytes = gene->bytes + pairs->offset;
    uint32_t count = pairs->count;
    while (count > 0 && !bytes[2 * count - 2] && !bytes[2 * count - 1]) {
        count--;
    }
    if (!is_given(codec, pairs->key, count == 0)) {
        return;
    }
    sk_visit_length(codec, pairs->key, &count, 0, pairs->count);
    sk_visit_enter_list(codec, pairs->key);
    for (uint32_t i = 0; i < 2 * count; i += 2) {
        bool cue = pairs->form == CUES;
        sk_visit_enter_list(codec, NULL);
        sk_bio_visit_named(codec, NULL, &bytes[i], cue ? sk_bio_lobe_names : sk_bio_chemical_names,
                           limit_of(gene, pairs->offset + i));
        sk_bio_visit_named(codec, NULL, &bytes[i + 1], cue ? sk_bio_cell_names(bytes[i]) : NULL,
                           limit_of(gene, pairs->offset + i + 1));
        sk_visit_leave(codec);
    }
    sk_visit_leave(codec);
}

static void visit_part(sk_codec *codec, sk_bio_gene *gene, const part *one)
{
    uint8_t *value = &gene->bytes[one->offset];
    if (one->form == DOSES || one->form == CUES) {
        visit_pairs(codec, gene, one);
    } else if (!one->required && !is_given(codec, one->key, *value == one->preset)) {
        *value = one->preset;
    } else if (one->form == BITS) {
        visit_bits(codec, one->key, value, one->names, one->count);
    } else {
        sk_bio_visit_named(codec, one->key, value, one->names, limit_of(gene, one->offset));
    }
}

static void visit_header(sk_codec *codec, sk_bio_gene *gene, uint32_t place)
{
    const char *types[SK_BIO_GENE_TYPES];
    for (unsigned type = 0; type < SK_BIO_GENE_TYPES; type++) {
        types[type] = sk_bio_gene_shapes[type].name;
    }
    sk_visit_choice(codec, "gene", &gene->type, types, SK_BIO_GENE_TYPES);
    uint16_t id = sk_codec_reads(codec) ? (uint16_t)place : sk_bio_gene_id(gene);
    if (is_given(codec, "id", id == place)) {
        SK_VISIT(codec, "id", &id, 0, UINT16_MAX);
    }
    sk_bio_gene_set_id(gene, id);
    if (is_given(codec, "stage", gene->stage == 0)) {
        sk_bio_visit_named(codec, "stage", &gene->stage, sk_bio_stage_names, SK_BIO_STAGES);
    }
    if (is_given(codec, "flags", gene->flags == USUAL_FLAGS)) {
        visit_bits(codec, "flags", &gene->flags, FLAGS, SK_COUNT(FLAGS));
    } else {
        gene->flags = USUAL_FLAGS;
    }
}

static void visit_json(sk_bio_genome *genome, sk_codec *codec)
{
    sk_visit_enter_list(codec, "genes");
    for (uint32_t i = 0; i < genome->count && !codec->failed; i++) {
        sk_bio_gene *gene = &genome->genes[i];
        sk_visit_enter(codec, NULL);
        visit_header(codec, gene, i);
        for (const part *one = PARTS[gene->type]; one->key; one++) {
            visit_part(codec, gene, one);
        }
        sk_visit_leave(codec);
    }
    sk_visit_leave(codec);
}

static bool is_valid(const sk_bio_gene *gene)
{
    if (gene->type >= SK_BIO_GENE_TYPES) {
        return false;
    }
    sk_bio_gene wrapped = *gene;
    sk_bio_gene_wrap(&wrapped);
    return wrapped.stage == gene->stage && wrapped.flags == gene->flags &&
           memcmp(wrapped.bytes, gene->bytes, SK_BIO_PAYLOAD) == 0;
}

void sk_bio_genome_visit(sk_bio_genome *genome, sk_codec *codec)
{
    _Static_assert(sizeof(sk_bio_gene) == 5 + SK_BIO_PAYLOAD, "a gene is bytes, with no padding");
    sk_visit_length(codec, "genes", &genome->count, 0, SK_BIO_MOST_GENES);
    if (sk_codec_is_json(codec)) {
        visit_json(genome, codec);
        return;
    }
    sk_visit_bytes(codec, "genes", genome->genes, genome->count * sizeof(sk_bio_gene));
    for (uint32_t i = 0; sk_codec_reads(codec) && i < genome->count; i++) {
        if (!is_valid(&genome->genes[i])) {
            sk_codec_fail(codec, "genes", "gene %u has a byte out of range", i);
            genome->count = 0;
        }
    }
}
