#include "world/rule.h"

#include <stdio.h>
#include <string.h>

#include "base/c_locale.h"

enum { DEEPEST = 64 };

/* From the loosest to the tightest, and then the other words. */
enum { OR, XOR, AND, NOT, LAST, WORDS };
static const char *const WORD_TEXTS[WORDS] = {"or", "xor", "and", "not", "last"};

static const sk_rule ALONE[SK_MOST_CUES] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                            0xffff0000};

typedef struct {
    const char *at;
    sk_rule_cues cues;
    int depth;
    bool failed;
    sk_error *error;
} parser;

/* The bytes of the space that starts `text`, or 0. Pasted text may have no-break spaces. */
static size_t space_length(const char *text)
{
    return strncmp(text, "\u00a0", 2) == 0 ? 2 : *text && strchr(" \t\r\n", *text);
}

/* Other bytes past ASCII count as letters, so that a name can be in any language. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    for (int byte; (byte = sk_tolower((unsigned char)text[length])); length++) {
        if (!(byte >= 'a' && byte <= 'z') && !(byte >= '0' && byte <= '9') && byte != '_' &&
            (byte < 0x80 || space_length(text + length) > 0)) {
            break;
        }
    }
    return length;
}

static bool is_word(const char *text, int word)
{
    size_t length = strlen(WORD_TEXTS[word]);
    return word_length(text) == length && sk_strncasecmp(text, WORD_TEXTS[word], length) == 0;
}

static bool is_any_word(const char *text)
{
    bool found = false;
    for (int word = 0; word < WORDS; word++) {
        found |= is_word(text, word);
    }
    return found;
}

bool sk_rule_can_name(const char *name)
{
    return *name && word_length(name) == strlen(name) && !is_any_word(name);
}

static void advance(parser *self, size_t length)
{
    self->at += length;
    while (space_length(self->at) > 0) {
        self->at += space_length(self->at);
    }
}

static bool take_word(parser *self, int word)
{
    bool found = !self->failed && is_word(self->at, word);
    advance(self, found ? strlen(WORD_TEXTS[word]) : 0);
    return found;
}

static bool take_mark(parser *self, char mark)
{
    bool found = !self->failed && *self->at == mark;
    advance(self, found);
    return found;
}

static void expected(parser *self, const char *what)
{
    if (self->failed) {
        return;
    }
    self->failed = true;
    if (*self->at) {
        sk_error_set(self->error, SK_BAD_INPUT, "expected %s at \"%s\"", what, self->at);
    } else {
        sk_error_set(self->error, SK_BAD_INPUT, "expected %s at the end", what);
    }
}

static void no_such_cue(parser *self, size_t length)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)length, self->at);
    self->failed = true;
    sk_error_set(self->error, SK_BAD_INPUT, "no plant has \"%s\" among its \"cues\"", name);
    sk_error_suggest(self->error, name, self->cues.names, self->cues.count);
}

static void check_source(parser *self, uint32_t cue, bool remembered)
{
    const char *name = self->cues.names[cue];
    bool shown = self->cues.shown >> cue & 1;
    self->failed = shown == remembered;
    if (shown && remembered) {
        sk_error_set(self->error, SK_BAD_INPUT,
                     "this plant shows %s, so last(%s) would be its own; write %s, or take it out "
                     "of the plant's \"cues\"",
                     name, name, name);
    } else if (!shown && !remembered) {
        sk_error_set(self->error, SK_BAD_INPUT,
                     "this plant does not show %s; add it to the plant's \"cues\", or write "
                     "last(%s) for the one that its eater last met",
                     name, name);
    }
}

static sk_rule read_cue(parser *self, bool remembered)
{
    size_t length = word_length(self->at);
    if (self->failed || length == 0 || is_any_word(self->at)) {
        expected(self, "a cue");
        return 0;
    }
    for (uint32_t cue = 0; cue < self->cues.count; cue++) {
        const char *name = self->cues.names[cue];
        if (strlen(name) == length && memcmp(name, self->at, length) == 0) {
            advance(self, length);
            check_source(self, cue, remembered);
            return ALONE[cue];
        }
    }
    no_such_cue(self, length);
    return 0;
}

static sk_rule read_chain(parser *self, int word);

static sk_rule read_term(parser *self)
{
    sk_rule sign = 0;
    while (take_word(self, NOT)) {
        sign = ~sign;
    }
    bool remembered = take_word(self, LAST);
    if (!take_mark(self, '(')) {
        if (remembered) {
            expected(self, "\"(\"");
        }
        return sign ^ read_cue(self, false);
    }
    if (++self->depth > DEEPEST) {
        expected(self, "fewer brackets within brackets");
        return 0;
    }
    sk_rule inner = remembered ? read_cue(self, true) : read_chain(self, OR);
    self->depth--;
    if (!take_mark(self, ')')) {
        expected(self, remembered ? "\")\"" : "\"and\", \"or\", \"xor\" or \")\"");
    }
    return sign ^ inner;
}

static sk_rule read_chain(parser *self, int word)
{
    if (word > AND) {
        return read_term(self);
    }
    sk_rule rule = read_chain(self, word + 1);
    while (take_word(self, word)) {
        sk_rule next = read_chain(self, word + 1);
        rule = word == OR ? rule | next : word == XOR ? rule ^ next : rule & next;
    }
    return rule;
}

sk_status sk_rule_parse(const char *text, sk_rule_cues cues, sk_rule *rule, sk_error *error)
{
    parser self = {text ? text : "", cues, .error = error};
    advance(&self, 0);
    *rule = *self.at ? read_chain(&self, OR) : SK_ALWAYS;
    if (*self.at) {
        expected(&self, "\"and\", \"or\" or \"xor\"");
    }
    return self.failed ? SK_BAD_INPUT : SK_OK;
}
