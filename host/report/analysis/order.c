/* Order statistics. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

static int compare_values(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

void sort_values(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare_values);
}

double *sorted_values(const struct sample *samples, size_t count)
{
	double *values = xcalloc(count, sizeof(*values));

	for (size_t i = 0; i < count; i++)
		values[i] = samples[i].value;
	sort_values(values, count);
	return values;
}

double quantile(const double *sorted, size_t count, double share)
{
	double place = share * (double)(count - 1);
	size_t below = (size_t)place;

	if (below + 1 >= count)
		return sorted[count - 1];
	return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* Hoare's selection, which takes linear time where sorting would not. */
double select_value(double *values, size_t count, size_t rank)
{
	ssize_t low = 0, high = (ssize_t)count - 1, wanted = (ssize_t)rank;

	while (low < high) {
		double pivot = values[wanted];
		ssize_t left = low, right = high;

		while (left <= right) {
			while (values[left] < pivot)
				left++;
			while (values[right] > pivot)
				right--;
			if (left <= right) {
				double held = values[left];

				values[left++] = values[right];
				values[right--] = held;
			}
		}
		if (right < wanted)
			low = left;
		if (wanted < left)
			high = right;
	}
	return values[wanted];
}
