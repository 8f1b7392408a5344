/* cmocka 2 has deprecated assert_in_range(), and 1.1.5 has none of its successors. */
#pragma once

#include <stdint.h>

#define assert_between(value, least, most) \
	do { \
		const uintmax_t between_value = (uintmax_t)(value), between_least = (least); \
\
		if (between_value < between_least || between_value > (uintmax_t)(most)) \
			fail_msg("%s is %ju, and not from %ju to %ju", #value, between_value, \
				 between_least, (uintmax_t)(most)); \
	} while (0)
