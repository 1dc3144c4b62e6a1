/* Comparing names as people read them. */
#include "formats/text.h"

#include "formats/text_utf8.h"

enum { FIRST_ACCENTED = 0xC0, FIRST_MARK = 0x300, NO_BREAK_SPACE = 0xA0 };

/* For U+00C0 to U+017F: the plain letter, and its combining mark, counted from A for U+0300. A dot
 * stands for a character that Unicode does not take apart. */
static const char LETTERS[] = "aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.y"
                              "aaaaaaccccccccdd..eeeeeeeeeegggggggghh..iiiiiiiii...jjkk.llllll."
                              "...nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz.";
static const char MARKS[] = "ABCDIK.hABCIABCI.DABCDI..ABCIB..ABCDIK.hABCIABCI.DABCDI..ABCIB.I"
                            "EEGGiiBBCCHHMMMM..EEGGHHiiMMCCGGHHhhCC..DDEEGGiiH...CChh.BBhhMM."
                            "...BBhhMM...EEGGLL..BBhhMMBBCChhMMhhMM..DDEEGGKKLLiiCCCCIBBHHMM.";

typedef struct {
    const char *at;
    uint32_t mark; /* of the letter last given, if it is still to come */
} spelling;

static uint32_t next_character(spelling *name)
{
    uint32_t code = name->mark;
    if (code != 0 || *name->at == '\0') {
        name->mark = 0;
        return code;
    }
    size_t length = sk_utf8_read(name->at, SIZE_MAX, &code);
    code = length > 0 ? code : (unsigned char)*name->at;
    name->at += length > 0 ? length : 1;
    uint32_t place = code - FIRST_ACCENTED;
    if (place < sizeof LETTERS - 1 && LETTERS[place] != '.') {
        name->mark = FIRST_MARK + (uint32_t)(MARKS[place] - 'A');
        return (uint32_t)LETTERS[place];
    }
    if (code >= 'A' && code <= 'Z') {
        return code - 'A' + 'a';
    }
    return code == NO_BREAK_SPACE ? ' ' : code;
}

int sk_text_compare_names(const char *a, const char *b)
{
    while (*a == *b && *a != '\0' && (unsigned char)*a < 0x80) { /* most of most names */
        a++;
        b++;
    }
    spelling first = {a};
    spelling second = {b};
    for (;;) {
        uint32_t ours = next_character(&first);
        uint32_t theirs = next_character(&second);
        if (ours != theirs || ours == 0) {
            return (ours > theirs) - (ours < theirs);
        }
    }
}
