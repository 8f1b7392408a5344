/* The report's distributions, order statistics, numbers and text. */
#include "host/report/analysis/private.h"
#include "host/report/csv/private.h"
#include "host/report/formats/private.h"
#include "host/report/page/private.h"
#include "tests/report/noise.h"
#include "tests/report/testing.h"

#define assert_digits(value, wanted) assert_near((value) / (wanted), 1, 1e-9)

/* From pt(), qt(), pf() and pchisq() of R's math library. */
static void tails_match_r(void **state)
{
	(void)state;
	assert_digits(t_two_sided(0.3, 1.7), 0.7968029183974);
	assert_digits(t_two_sided(-2.5, 12), 0.02791539957133);
	assert_digits(t_two_sided(30, 200), 5.724161208828e-76);
	assert_digits(t_two_sided(2, 1e6), 0.04550053385132);
	assert_digits(t_critical(0.05, 1), 12.70620473617);
	assert_digits(t_critical(0.9, 7.5), 0.1299803322341);
	assert_digits(t_critical(1e-9, 33), 8.418595600362);
	assert_digits(t_critical(0.05, INFINITY), 1.95996398454);
	assert_digits(f_upper(0.8, 9, 33), 0.6189187227413);
	assert_digits(f_upper(1.3, 99, 1901), 0.02772787514221);
	assert_digits(f_upper(400, 2, 15), 9.705152799205e-14);
	assert_digits(chi_square_upper(3, 7), 0.8850022316432);
	assert_digits(chi_square_upper(120, 99), 0.07424385580597);
	assert_digits(chi_square_upper(200, 1), 2.088487583763e-45);
}

/* Data without noise, or without a difference, leads to these. */
static void tails_have_their_limits(void **state)
{
	(void)state;
	assert_true(t_two_sided(0, 5) == 1 && t_two_sided(INFINITY, 5) == 0);
	assert_true(f_upper(0, 2, 5) == 1 && f_upper(INFINITY, 2, 5) == 0);
	assert_true(chi_square_upper(0, 2) == 1 && chi_square_upper(INFINITY, 2) == 0);
	assert_true(t_critical(1, 5) == 0 && isinf(t_critical(0, 5)));
	assert_true(isnan(t_critical(0.05, 0)) && isnan(t_critical(NAN, 5)));
	assert_true(isnan(t_two_sided(1, 0)) && isnan(t_two_sided(NAN, 5)));
	assert_true(isnan(f_upper(NAN, 2, 5)) && isnan(chi_square_upper(NAN, 2)));
}

/* From scipy.stats.studentized_range in SciPy 1.10. */
static void range_matches_scipy(void **state)
{
	CLEANUP(range_cache_free) struct range_cache cache = { 0 };

	(void)state;
	assert_near(range_p(range_for(&cache, 3, 10), 3.5), 0.0771033, 1e-6);
	assert_near(range_p(range_for(&cache, 10, 33), 4.47), 0.0840358, 1e-6);
	assert_near(range_p(range_for(&cache, 100, 1901), 6.02), 0.0611316, 1e-5);
	assert_near(range_p_direct(range_for(&cache, 3, 1), 6), 0.21955919, 1e-8);
	assert_near(range_p_direct(range_for(&cache, 100, 2), 9), 0.26810179, 1e-8);
	assert_near(range_p_direct(range_for(&cache, 1000, 33), 9), 0.01999413, 1e-8);
	assert_near(range_critical(range_for(&cache, 3, 15), 0.05), 3.673378, 1e-5);
	assert_near(range_critical(range_for(&cache, 100, 1901), 0.001), 7.339354, 1e-4);
}

static void table_follows_the_integral(void **state)
{
	static const uint32_t means[] = { 3, 12, 100 };
	CLEANUP(range_cache_free) struct range_cache cache = { 0 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(means); i++) {
		struct range *range = range_for(&cache, means[i], 5.0 * means[i]);

		for (int step = 0; step < 70; step++) {
			double q = 0.27 * step, direct = range_p_direct(range, q);

			assert_near(range_p(range, q), direct, 1e-4 * direct + 1e-8);
		}
		assert_true(range_p(range, INFINITY) == 0);
	}
}

static void selection_agrees_with_sorting(void **state)
{
	struct noise noise = noise_from(1);

	(void)state;
	for (size_t count = 1; count <= 40; count++) {
		struct sample samples[40];
		auto_free double *sorted = NULL;
		double values[40];

		for (size_t i = 0; i < count; i++)
			samples[i].value = round(3 * noise_next(&noise));
		sorted = sorted_values(samples, count);
		for (size_t rank = 0; rank < count; rank++) {
			for (size_t i = 0; i < count; i++)
				values[i] = samples[i].value;
			assert_true(select_value(values, count, rank) == sorted[rank]);
		}
	}
}

static void figures_as_people_write_them(void **state)
{
	static const struct {
		const char *text;
		double value;
		enum figure_kind kind;
		char mark;
	} cases[] = {
		{ "12", 12, FIGURE_WHOLE, 0 },
		{ "1 234", 1234, FIGURE_WHOLE, 0 },
		{ "-1,5", -1.5, FIGURE_CLEAR, ',' },
		{ "−.5", -0.5, FIGURE_CLEAR, '.' },
		{ "0,123", 0.123, FIGURE_CLEAR, ',' },
		{ "1234,567", 1234.567, FIGURE_CLEAR, ',' },
		{ "1,234", 1.234, FIGURE_OPEN, ',' },
		{ "123.456", 123.456, FIGURE_OPEN, '.' },
		{ "1,234.5", 1234.5, FIGURE_CLEAR, '.' },
		{ "1.234,5", 1234.5, FIGURE_CLEAR, ',' },
		{ "1.234.567", 1234567, FIGURE_CLEAR, ',' },
		{ "1'234.567", 1234.567, FIGURE_CLEAR, '.' },
		{ "1,234E+03", 1234, FIGURE_CLEAR, ',' },
	};
	static const char *const invalid[] = { "1,2,3", "1.2.3", "1,23.4", "12 s", "0x10",
					       "inf",	"1e300", "1 2",	   "--1",  "." };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct figure figure = read_figure(cases[i].text);

		assert_near(figure.value, cases[i].value, 1e-9);
		assert_int_equal(figure.kind, cases[i].kind);
		assert_int_equal(figure.mark, cases[i].mark);
	}
	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++)
		assert_int_equal(read_figure(invalid[i]).kind, FIGURE_INVALID);
	assert_int_equal(read_figure("N/A").kind, FIGURE_MISSING);
}

static void text_is_made_printable(void **state)
{
	auto_free char *text = printable("a\033[31m\tb\xc2\x9b é\xe9 \xed\xa0\x80 \xc0\xaf 日");

	(void)state;
	assert_string_equal(text, "a?[31m b? é? ??? ?? 日");
	assert_int_equal(text_columns("é日本e\xcc\x81"), 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tails_match_r),
		cmocka_unit_test(tails_have_their_limits),
		cmocka_unit_test(range_matches_scipy),
		cmocka_unit_test(table_follows_the_integral),
		cmocka_unit_test(selection_agrees_with_sorting),
		cmocka_unit_test(figures_as_people_write_them),
		cmocka_unit_test(text_is_made_printable),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
