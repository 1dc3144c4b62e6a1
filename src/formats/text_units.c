/* Sizes and durations, rounded for people to read. */
#include "formats/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* Past this, a figure is shown without rounding. */
static const double largest_rounded = 1e15;

static SK_PRINTF(1, 2) sk_short_text short_text(const char *format, ...)
{
    sk_short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

sk_short_text sk_text_of_bytes(double bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    if (!(bytes >= 999.5 && bytes < largest_rounded * 1e18)) {
        return short_text("%s B", sk_text_of_double(round(bytes)).text);
    }
    size_t unit = 0;
    double tenths = bytes / 100;
    for (; tenths >= 9999.5 && unit + 1 < SK_COUNT(units); unit++) {
        tenths /= 1000;
    }
    long long whole = llround(tenths);
    return short_text("%lld.%lld %s", whole / 10, whole % 10, units[unit]);
}

sk_short_text sk_text_of_seconds(double seconds)
{
    if (!(seconds < largest_rounded)) {
        return short_text("%ss", sk_text_of_double(seconds).text);
    }
    if (seconds < 9.95) {
        long long tenths = seconds > 0 ? llround(seconds * 10) : 0;
        return short_text("%lld.%llds", tenths / 10, tenths % 10);
    }
    long long whole = llround(seconds);
    long long minutes = llround(seconds / 60);
    long long hours = llround(seconds / 3600);
    if (whole < 60) {
        return short_text("%llds", whole);
    }
    if (whole < 3600) {
        return short_text("%lldm%02llds", whole / 60, whole % 60);
    }
    if (minutes / 60 < 24) {
        return short_text("%lldh%02lldm", minutes / 60, minutes % 60);
    }
    return short_text("%lldd%02lldh", hours / 24, hours % 24);
}
