#include "host/report/formats/private.h"
#include "lib/macro.h"

#include <math.h>

#define SIGNIFICANT 12
#define LEAST_WHOLE 100000000000LL /* with that many digits */

/* Fills in the digits, with no zeros at the end, and returns the power of ten of the first. */
static int find_digits(double size, char digits[SIGNIFICANT + 1])
{
	int exponent = (int)floor(log10(size));
	long long whole = llround(size * pow(10, SIGNIFICANT - 1 - exponent));

	if (whole >= 10 * LEAST_WHOLE) {
		whole /= 10;
		exponent++;
	}
	memset(digits, 0, SIGNIFICANT + 1);
	for (int i = SIGNIFICANT - 1; i >= 0; i--, whole /= 10)
		if (whole % 10 || digits[i + 1])
			digits[i] = (char)('0' + whole % 10);
	return exponent;
}

void format_digits(double value, char text[DIGITS_MAX])
{
	char digits[SIGNIFICANT + 1], *out = text;
	const char *next = digits;
	int exponent, place;

	if (!(fabs(value) > 1e-290)) {
		strfromd(text, DIGITS_MAX, "%.12g", value == 0 ? 0 : value);
		return;
	}
	exponent = find_digits(fabs(value), digits);
	place = exponent < -4 || exponent >= SIGNIFICANT ? 0 : exponent;
	if (value < 0)
		*out++ = '-';
	for (int i = place < 0 ? 0 : place; i >= 0 || *next; i--) {
		if (i == -1)
			*out++ = '.';
		*out++ = (char)(i > place || !*next ? '0' : *next++);
	}
	*out = '\0';
	if (place != exponent)
		snprintf(out, (size_t)(text + DIGITS_MAX - out), "e%d", exponent);
}
