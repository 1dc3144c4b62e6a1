/* Numbers and durations from text. */
#include "formats/text.h"

#include <math.h>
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

bool sk_text_to_number(const char *text, double *value)
{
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
