/*
 * What the init prints for a lab's scheduler, which can match a pattern and read no frame
 * (docs/lab.md).
 *
 *	bootvet: case NAME pass|fail|skip[ VALUE UNIT];
 */
#pragma once

/* On the kernel's command line: print these lines, and leave the reset to the lab. */
#define MONITOR_WORD "bootvet.monitor"

/* Each follows "bootvet: ". */
#define MONITOR_CASE "case "
#define MONITOR_OVER "the slot is over"
