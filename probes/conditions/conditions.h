/* What a slot's speed depends on besides its kernel. */
#pragma once

#include "lib/machine.h"
#include "lib/record.h"

/* Whether the machine has a battery of its own, and no supply from outside. */
bool runs_on_battery(const struct machine *machine);
/* "battery" or "mains"; NULL if the kernel shows no supply, as on most desktops. */
const char *supply_name(const struct machine *machine);

/* Makes the "conditions" record (docs/store.md). */
void conditions_read(const struct machine *machine, struct record *record);
