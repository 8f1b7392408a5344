/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/explain/explain.h"

/* In the shape of host/counts/counts.h, with a "unit". NULL if the variant has no samples. */
json_t *sampled_costs(const struct results *results, uint32_t variant);
/* Half the width of the 95% interval of that function's difference. */
double sampled_margin(const struct metric_costs *metric, const char *function);
