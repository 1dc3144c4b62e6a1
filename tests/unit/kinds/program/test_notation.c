/* Genomes as text. */

#include "scene.h"

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const char *refusal(const char *genome)
{
    return fixture_refusal("{'islands': {'count': 1}, 'species': {'a': {'kind': 'program', "
                           "'program': {'max_length': 4}, 'founders': {'genome': %s}}}}",
                           genome);
}

TEST(all_mnemonics_read_and_print)
{
    const char *all =
        "NOP ENE MOV ATK REP INF LFN LFF LFD LFS LFB LFE LEI LDI LFY LFO CFN CFF CFD CFS CFB CFE "
        "CEI CDI CFY CFO RND IF0 IFN IFE IFD TRN TRR TRL GOF GOB TO0 TO1 TO2 TO3 TO4 TO5 TO6 TO7 "
        "TO8 EOT SWP WME RME WSI RSI VIR IMM LFT CFT LFP CFP CC1 CC2 CC3 CC4 CC5";
    scene s = scene_open(all, "");
    CU_ASSERT(s.mind->length == SK_COMMANDS && scene_code_is(s.mind, all));
    for (int command = 0; command < SK_COMMANDS; command++) {
        CU_ASSERT_EQUAL(s.mind->code[command], command);
    }
    fixture_close(s.world);
}

TEST(a_file_may_have_comments_any_case_punctuation_and_any_common_encoding)
{
    const sk_buffer files[] = {
        BYTES("# a plant: no ATK\nto0 // aim\n\tEne#sun\n\nREP"),
        BYTES("TO0,ENE, REP,\n"),
        BYTES("\"TO0\";\"ENE\";\"REP\""),
        BYTES("\xef\xbb\xbf# caf\xc3\xa9\r\nTO0\xc2\xa0"
              "ENE\r\nREP\r\n"),
        BYTES("# caf\xe9\rTO0\rENE\rREP"),
        BYTES("\xff\xfeT\0O\0"
              "0\0 \0E\0N\0E\0\r\0\n\0R\0E\0P\0"),
    };
    for (size_t i = 0; i < SK_COUNT(files); i++) {
        scene s = scene_open("NOP", "");
        sk_buffer note = {0};
        sk_error error;
        CU_ASSERT_EQUAL(sk_kind_program.parse_genome(s.population->species, s.mind, "plant.txt",
                                                     &files[i], &note, &error),
                        SK_OK);
        CU_ASSERT(scene_code_is(s.mind, "TO0 ENE REP"));
        fixture_close(s.world);
    }
}

TEST(an_unknown_mnemonic_is_named_with_its_place_and_the_nearest_one)
{
    ASSERT_CONTAINS(refusal("'TO0 ENE repp'"), "species.a.founders.genome: unknown mnemonic "
                                               "\"repp\" (command 3); did you mean \"REP\"?");
    ASSERT_CONTAINS(refusal("{'code': 'EN'}"), "unknown mnemonic \"EN\" (command 1)");
    ASSERT_CONTAINS(refusal("'ENEENEENEENEENEENEENEENEENEENEENEENEENE\xc3\xa9REP'"), "ENE...\"");
}

TEST(an_empty_or_overlong_genome_is_refused)
{
    ASSERT_CONTAINS(refusal("''"), "the genome is empty");
    ASSERT_CONTAINS(refusal("' , # ENE'"), "the genome is empty");
    ASSERT_CONTAINS(refusal("{'code': ''}"), "the genome is empty");
    CU_ASSERT_STRING_EQUAL(refusal("'NOP NOP NOP NOP'"), "");
    ASSERT_CONTAINS(refusal("'NOP NOP NOP NOP NOP'"),
                    "too long: it has 5 commands, and program.max_length is 4");
}

TEST(a_genome_object_needs_its_code_as_text)
{
    CU_ASSERT_STRING_EQUAL(refusal("{'code': 'TO0 ENE REP'}"), "");
    ASSERT_CONTAINS(refusal("{}"), "code: missing");
    ASSERT_CONTAINS(refusal("{'code': [1]}"), "expected text such as \"TO0 ENE REP\"");
}
