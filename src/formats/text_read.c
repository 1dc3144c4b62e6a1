/* Numbers and durations from text. */
#include "formats/text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/c_locale.h"

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* The length of the "12", "1.5", ".5" or "5." that `text` starts with, or 0. */
static size_t decimal_length(const char *text)
{
    size_t whole = count_digits(text);
    if (text[whole] != '.') {
        return whole;
    }
    size_t digits = whole + count_digits(text + whole + 1);
    return digits > 0 ? digits + 1 : 0;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

static bool is_exponent(const char *text)
{
    if (*text != 'e' && *text != 'E') {
        return false;
    }
    const char *digits = after_sign(text + 1);
    return *digits != '\0' && digits[count_digits(digits)] == '\0';
}

/* Up to 15 digits and their power of ten are both exact, so one division rounds as strtod does, and
 * far sooner. False for any other text. */
static bool read_short_decimal(const char *text, double *value)
{
    uint64_t whole = 0;
    uint64_t power = 1;
    int digits = 0;
    bool past_point = false;
    for (const char *at = after_sign(text); *at; at++) {
        if (*at >= '0' && *at <= '9' && ++digits <= 15) {
            whole = 10 * whole + (uint64_t)(*at - '0');
            power *= past_point ? 10 : 1;
        } else if (*at == '.' && !past_point) {
            past_point = true;
        } else {
            return false;
        }
    }
    if (digits > 0) {
        *value = (*text == '-' ? -1.0 : 1.0) * (double)whole / (double)power;
    }
    return digits > 0;
}

bool sk_text_to_number(const char *text, double *value)
{
    if (read_short_decimal(text, value)) {
        return true;
    }
    const char *digits = after_sign(text);
    size_t length = decimal_length(digits);
    if (length == 0 || (digits[length] != '\0' && !is_exponent(digits + length))) {
        return false;
    }
    double number = sk_strtod(text, NULL);
    bool vanished = number == 0 && strspn(digits, "0.") < length;
    if (!isfinite(number) || vanished) {
        return false;
    }
    *value = number;
    return true;
}

static bool read_units(const char *text, double *seconds)
{
    static const struct {
        char letter;
        double seconds;
    } units[] = {{'d', 86400}, {'h', 3600}, {'m', 60}, {'s', 1}};
    const char *at = text;
    *seconds = 0;
    for (size_t i = 0; i < SK_COUNT(units); i++) {
        size_t length = decimal_length(at);
        if (length > 0 && at[length] == units[i].letter) {
            *seconds += sk_strtod(at, NULL) * units[i].seconds;
            at += length + 1;
        }
    }
    return at != text && *at == '\0';
}

/* Takes a whole number and the `end` that follows it, or gives NaN and stays. */
static double take_field(const char **at, char end)
{
    size_t length = count_digits(*at);
    if (length == 0 || (*at)[length] != end) {
        return NAN;
    }
    double value = sk_strtod(*at, NULL);
    *at += length + (end != '\0');
    return value;
}

static bool read_clock(const char *text, double *total)
{
    double days = take_field(&text, '-');
    double hours = take_field(&text, ':');
    double minutes = take_field(&text, ':');
    double seconds = take_field(&text, '\0');
    *total = (((isnan(days) ? 0 : days) * 24 + hours) * 60 + minutes) * 60 + seconds;
    return minutes < 60 && seconds < 60;
}

bool sk_text_to_seconds(const char *text, double *seconds)
{
    double total = 0;
    if (!(read_units(text, &total) || read_clock(text, &total)) || !isfinite(total)) {
        return false;
    }
    *seconds = total;
    return true;
}
