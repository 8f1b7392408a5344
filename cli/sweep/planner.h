/* From a sweep to the records of its plan. */
#pragma once

#include "cli/sweep/sweep.h"

/* Says so if the sweep has more slots than a plan can hold. Looks at no kernel. */
int planner_check_size(const struct sweep *sweep);
/* The plan as the archive carries it. Rejected variants get no slot. */
int planner_write(const struct sweep *sweep, const char *loader, struct strlist *records);
/* The modules that the sweep's probes and loads declare. */
void planner_modules(const struct sweep *sweep, struct strlist *names);
