/*
 * How the target tells QEMU's counting plugin what to count (docs/count.md). A signal is an
 * eight-byte NOP with a special displacement, so it is harmless where no plugin watches.
 */
#pragma once

#include <stdint.h>

/* The sweep's setting, and its value when instructions are counted. */
#define MEASURE_KEY "measure"
#define MEASURE_COUNT "count"
#define COUNT_UNIT "instructions"
/* In QEMU's environment: the version of the plugin interface that the plugin is to declare. */
#define COUNT_VERSION_VARIABLE "BOOTVET_PLUGIN_VERSION"
/* The window that runs from the kernel's start to the init has this tag. */
#define COUNT_BOOT_TAG 0

/* Sizes, as powers of two. The kernel and its modules lie in the top 2 GiB of the addresses. */
#define COUNT_LINE_BITS 6
#define COUNT_PAGE_BITS 12
#define COUNT_CODE_BITS 31

/* The roots of the plugin's call stacks. */
enum count_node {
	COUNT_NODE_USER,  /* the kernel was entered from user mode */
	COUNT_NODE_OTHER, /* a task that has not been seen there */
};

enum count_signal {
	COUNT_BOOTED, /* closes the boot's window */
	COUNT_OPEN,   /* an empty window; from the first of these on, call stacks are followed */
	COUNT_START,
	COUNT_STOP,
	COUNT_ZERO, /* the next bit of the window's tag */
	COUNT_ONE,
	COUNT_CLOSE,
	COUNT_SIGNALS
};

/* The instruction is these bytes, with the signal in place of the fifth. */
#define COUNT_SIGNAL_BYTES 0x0f, 0x1f, 0x84, 0x00, 0, 0x56, 0x42, 0x63
#define COUNT_SIGNAL_PLACE 4
#define count_signal(signal) \
	__asm__ volatile(".byte 0x0f, 0x1f, 0x84, 0x00, %c0, 0x56, 0x42, 0x63" \
			 : \
			 : "i"(signal) \
			 : "memory")

/* The tag says which record the window belongs to. */
static inline void count_close(uint32_t tag)
{
	for (int bit = 31; bit >= 0; bit--) {
		if (tag >> bit & 1)
			count_signal(COUNT_ONE);
		else
			count_signal(COUNT_ZERO);
	}
	count_signal(COUNT_CLOSE);
}
