/* Genomes as text: mnemonics in any case, between spaces or punctuation, with comments. */
#include <string.h>

#include "base/maths.h"
#include "formats/text.h"
#include "kinds/program/program.h"

#define MNEMONIC(name) #name,
const char *const sk_mnemonics[SK_COMMANDS] = {SK_EACH_COMMAND(MNEMONIC)};

enum { LONGEST_QUOTED = 40 };

/* The bytes that the separator or comment at `text` takes; 0 if there is none. A semicolon only
 * separates: as a comment it would silently cut "TO0; ENE; REP" short. */
static size_t gap_at(const char *text)
{
    /* Pasted text brings no-break and zero-width spaces, and joined files a byte-order mark. */
    static const char *const separators[] = {" ", "\t", "\n",     "\r",     "\f",     ",",
                                             ";", "\"", "\u00a0", "\u200b", "\u202f", "\ufeff"};
    if (text[0] == '#' || strncmp(text, "//", 2) == 0) {
        return strcspn(text, "\n");
    }
    for (size_t i = 0; i < SK_COUNT(separators); i++) {
        if (strncmp(text, separators[i], strlen(separators[i])) == 0) {
            return strlen(separators[i]);
        }
    }
    return 0;
}

static size_t word_at(const char *text)
{
    size_t size = 0;
    while (text[size] && gap_at(text + size) == 0) {
        size++;
    }
    return size;
}

static sk_status read_command(const char *word, size_t size, size_t index, uint8_t *command,
                              sk_error *error)
{
    size_t shown = (size_t)sk_min((int64_t)size, LONGEST_QUOTED);
    while (shown > 0 && ((uint8_t)word[shown] & 0xc0) == 0x80) { /* not within a character */
        shown--;
    }
    char upper[LONGEST_QUOTED + 1] = {0};
    for (size_t i = 0; i < shown; i++) {
        upper[i] = (char)(word[i] >= 'a' && word[i] <= 'z' ? word[i] - 'a' + 'A' : word[i]);
    }
    for (*command = 0; *command < SK_COMMANDS; ++*command) {
        if (strcmp(upper, sk_mnemonics[*command]) == 0) {
            return SK_OK;
        }
    }
    sk_error_set(error, SK_BAD_INPUT, "unknown mnemonic \"%.*s%s\" (command %zu)", (int)shown, word,
                 shown < size ? "..." : "", index + 1);
    sk_error_suggest(error, upper, sk_mnemonics, SK_COMMANDS);
    return SK_BAD_INPUT;
}

static sk_status check_length(const sk_program *program, size_t length, sk_error *error)
{
    if (length == 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "the genome is empty; it needs at least one command, as in \"TO0 ENE REP\"");
    }
    if (length > (size_t)program->max_length) {
        return sk_fail(error, SK_BAD_INPUT,
                       "the genome is too long: it has %zu commands, and program.max_length is %d",
                       length, program->max_length);
    }
    return SK_OK;
}

sk_status sk_program_parse(const sk_program *program, const char *text, sk_program_mind *mind,
                           sk_error *error)
{
    size_t length = 0;
    for (int line = 1; *text;) {
        size_t size = word_at(text);
        if (size == 0) {
            line += *text == '\n';
            text += gap_at(text);
            continue;
        }
        uint8_t command = 0;
        if (read_command(text, size, length, &command, error) != SK_OK) {
            error->line = line;
            return SK_BAD_INPUT;
        }
        if (length++ < (size_t)program->max_length) {
            mind->code[length - 1] = command;
            mind->length = (uint32_t)length;
        }
        text += size;
    }
    return check_length(program, length, error);
}

sk_status sk_program_parse_genome(const sk_species *species, void *mind, const char *file,
                                  const sk_buffer *bytes, sk_buffer *note, sk_error *error)
{
    (void)file;
    (void)note; /* mnemonics are ASCII, so a guessed encoding can change only comments */
    sk_buffer text = {0};
    bool assumed = false;
    sk_status status = sk_text_decode(bytes->data, bytes->size, &text, &assumed, error);
    if (status == SK_OK) {
        status = sk_program_parse(species->settings, text.data, mind, error);
    }
    sk_buffer_free(&text);
    return status;
}

void sk_program_print(const sk_program_mind *mind, sk_buffer *out)
{
    for (uint32_t i = 0; i < mind->length; i++) {
        sk_buffer_add(out, " ", i > 0);
        sk_buffer_add(out, sk_mnemonics[mind->code[i]], SK_MNEMONIC_LENGTH);
    }
}
