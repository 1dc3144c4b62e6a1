/* The shortest decimal that reads back as a given double or float. Values of everyday size take
 * exact integer arithmetic; the very large and very small take a search with the C library. */
#include "formats/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LEADING_ZEROS = 4 };

__extension__ typedef unsigned __int128 wide;

typedef struct {
    int bits;        /* of the significand */
    int most_digits; /* that any value needs */
    int most_places; /* for which 4 * significand * 5^places fits in `wide` */
} precision;

static const precision of_double = {DBL_MANT_DIG, DBL_DECIMAL_DIG, 31};
static const precision of_float = {FLT_MANT_DIG, FLT_DECIMAL_DIG, 43};

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

static wide power_of_five(int exponent)
{
    wide power = 1;
    for (wide square = 5; exponent > 0; exponent /= 2, square *= square) {
        power *= exponent % 2 ? square : 1;
    }
    return power;
}

/* Of the whole numbers strictly between `below` and `above`, the one with most trailing zeros,
 * and then the nearest to `middle`. The arguments have `shift` bits after the binary point. */
static decimal roundest_between(wide below, wide middle, wide above, int shift)
{
    uint64_t low = (uint64_t)(below >> shift) + 1;
    uint64_t high = (uint64_t)((above - 1) >> shift);
    uint64_t unit = 1;
    int zeros = 0;
    for (; (low + 9) / 10 <= high / 10; zeros++, unit *= 10) {
        low = (low + 9) / 10;
        high /= 10;
    }
    uint64_t digits = (uint64_t)(middle >> shift) / unit;
    wide halfway = (wide)((2 * digits + 1) * unit) << (shift - 1);
    digits += middle > halfway || (middle == halfway && digits % 2 == 1);
    return (decimal){digits < low ? low : digits > high ? high : digits, zeros};
}

/* Scales the range that rounds to `value` by a power of ten, until it holds whole numbers. */
static bool find_exactly(double value, const precision *kind, decimal *found)
{
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    int binary_places = kind->bits - exponent;
    int places = binary_places * 30103 / 100000 + 2; /* 0.30103 is log10(2) */
    if (binary_places < 1 || places > kind->most_places) {
        return false;
    }
    wide quarter_step = power_of_five(places);
    wide middle = quarter_step * (uint64_t)(fraction * (double)(UINT64_C(4) << kind->bits));
    wide below = middle - quarter_step * (fraction == 0.5 ? 1 : 2);
    wide above = middle + quarter_step * 2;
    /* A float is often read as a double first, which must not round it onto the range's edge. */
    wide margin = kind == &of_float ? above >> DBL_MANT_DIG : 0;
    *found = roundest_between(below + margin, middle, above - margin, binary_places + 2 - places);
    found->exponent -= places;
    return true;
}

static bool reads_back(decimal number, double value, const precision *kind)
{
    char text[48]; /* has no point, so the locale plays no part */
    snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    if (kind == &of_float) {
        return strtof(text, NULL) == (float)value && (float)strtod(text, NULL) == (float)value;
    }
    return strtod(text, NULL) == value;
}

static decimal rounded_to(double value, int digit_count)
{
    char text[48];
    snprintf(text, sizeof text, "%.*e", digit_count - 1, value);
    decimal number = {0, 0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (*at >= '0' && *at <= '9') {
            number.digits = number.digits * 10 + (uint64_t)(*at - '0');
        }
    }
    number.exponent = (int)strtol(at + 1, NULL, 10) - (digit_count - 1);
    return number;
}

static decimal find_by_search(double value, const precision *kind)
{
    int exponent = 0;
    bool wider_above = frexp(value, &exponent) == 0.5;
    decimal best = rounded_to(value, kind->most_digits);
    for (int too_few = 0, enough = kind->most_digits; enough - too_few > 1;) {
        int count = (too_few + enough + 1) / 2;
        decimal trial = rounded_to(value, count);
        bool fits = reads_back(trial, value, kind);
        if (!fits && wider_above) {
            trial.digits++;
            fits = reads_back(trial, value, kind);
        }
        if (fits) {
            best = trial;
            enough = count;
        } else {
            too_few = count;
        }
    }
    return best;
}

static int digit_count(uint64_t number)
{
    int count = 1;
    for (; number >= 10; number /= 10) {
        count++;
    }
    return count;
}

/* Writes `count` digits, padded with zeros, with a point before the last `places` of them. */
static char *put_digits(char *out, uint64_t digits, int count, int places)
{
    char *end = out + count + (places > 0);
    char *at = end;
    for (int i = 1; i <= count; i++, digits /= 10) {
        *--at = (char)('0' + digits % 10);
        if (i == places) {
            *--at = '.';
        }
    }
    return end;
}

static void put_decimal(char *out, decimal number, bool large)
{
    int count = digit_count(number.digits);
    int power = count - 1 + number.exponent;
    if (large || -power - 1 > MOST_LEADING_ZEROS) {
        out = put_digits(out, number.digits, count, count - 1);
        out = stpcpy(out, power < 0 ? "e-" : "e");
        put_digits(out, (uint64_t)abs(power), digit_count((uint64_t)abs(power)), 0);
    } else if (number.exponent >= 0) {
        memset(put_digits(out, number.digits, count, 0), '0', (size_t)number.exponent);
    } else {
        put_digits(out, number.digits, power < 0 ? count - power : count, -number.exponent);
    }
}

static sk_short_text shortest(double value, const precision *kind)
{
    if (!isfinite(value)) {
        return isnan(value) ? (sk_short_text){"nan"}
               : value > 0  ? (sk_short_text){"inf"}
                            : (sk_short_text){"-inf"};
    }
    double size = fabs(value);
    decimal number;
    if (size <= (double)(UINT64_C(1) << kind->bits) && size == (double)(uint64_t)size) {
        number = (decimal){(uint64_t)size, 0};
    } else if (!find_exactly(size, kind, &number)) {
        number = find_by_search(size, kind);
    }
    sk_short_text result = {"-"};
    put_decimal(result.text + (signbit(value) ? 1 : 0), number, size > 0x1p53);
    return result;
}

sk_short_text sk_text_of_double(double value)
{
    return shortest(value, &of_double);
}

sk_short_text sk_text_of_float(float value)
{
    return shortest((double)value, &of_float);
}
