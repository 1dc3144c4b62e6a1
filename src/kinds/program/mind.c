/* A mind's stored form, and the genome ID that is derived from it. */
#include "base/hash.h"
#include "kinds/program/program.h"

void sk_program_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)species;
    (void)random;
    sk_program_mind *mind = creature.mind;
    mind->reg = mind->mem = 0;
    mind->position = 0;
}

double sk_program_settle(const sk_species *species, sk_creature creature)
{
    const sk_program *program = species->settings;
    sk_program_mind *mind = creature.mind;
    uint32_t id = creature.life->signature = (uint32_t)sk_hash(mind->code, mind->length, 0);
    if (program->id_length > 0 && (uint32_t)program->id_length < mind->length) {
        id = (uint32_t)sk_hash(mind->code, (size_t)program->id_length, 0);
    }
    mind->id = id + !id;
    return 0;
}

static void print_code(const sk_program_mind *mind, sk_codec *codec)
{
    sk_buffer text = {0};
    sk_program_print(mind, &text);
    sk_visit_note(codec, "code", text.data);
    sk_buffer_free(&text);
}

static void read_code(const sk_program *program, sk_program_mind *mind, sk_codec *codec)
{
    const cJSON *node = sk_visit_node(codec, "code");
    sk_error error;
    if (node && !cJSON_IsString(node)) {
        sk_codec_fail(codec, "code", "expected text such as \"TO0 ENE REP\", not %s",
                      sk_json_describe(node).text);
    } else if (node && sk_program_parse(program, node->valuestring, mind, &error) != SK_OK) {
        sk_codec_fail(codec, "code", "%s", error.message);
    }
    if (codec->failed) {
        mind->length = 1; /* the rest of the walk needs a genome */
    }
}

static void visit_code(const sk_program *program, sk_program_mind *mind, sk_codec *codec)
{
    if (codec->mode == SK_TO_JSON) {
        print_code(mind, codec);
    } else if (codec->mode == SK_FROM_JSON) {
        read_code(program, mind, codec);
    } else {
        SK_VISIT(codec, "length", &mind->length, 1, program->max_length);
        SK_VISIT_ARRAY(codec, "code", mind->code, mind->length, 0, SK_COMMANDS - 1);
    }
}

void sk_program_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    sk_program_mind *own = mind;
    if (section == SK_GENOME) {
        visit_code(species->settings, own, codec);
    } else if (section == SK_LEARNED) {
        SK_VISIT(codec, "reg", &own->reg, 0, SK_PLACES - 1);
        SK_VISIT(codec, "mem", &own->mem, 0, SK_PLACES - 1);
        SK_VISIT(codec, "position", &own->position, 0, own->length - 1.0);
    } else {
        sk_visit_flag(codec, "immune", &own->immune);
    }
}
