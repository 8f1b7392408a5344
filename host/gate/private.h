/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/gate/gate.h"
#include "host/results/results.h"

/* The variants of the gate's sweep. */
enum {
	GATE_OLD,
	GATE_NEW,
};

void gate_answer(struct gate *gate, enum gate_check check, enum gate_verdict verdict,
		 const char *format, ...) PRINTF(4, 5);
/*
 * Makes the checks of the boot, the loads and their cost. module is what each slot loads, or NULL.
 */
int gate_judge_sweep(struct gate *gate, const struct results_list *results, const char *module);
int gate_write_files(const struct gate *gate);
