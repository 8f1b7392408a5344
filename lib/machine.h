/*
 * The one reader of sysfs, procfs, CPUID and MSRs. It serves the live machine or a capture
 * (docs/inputs.md), so the same code runs on the target, on the host and in tests. It only reads.
 *
 * Functions return 0 or a negative errno, and -ENOENT for what a capture doesn't hold. On failure
 * they leave numbers alone and buffers empty.
 */
#pragma once

#include "lib/strlist.h"

#include <stdint.h>

#define SYSFS_CPU "/sys/devices/system/cpu"
/* PM QoS's limit in microseconds. The device is binary; the reader gives it as text. */
#define CPU_LATENCY_DEVICE "/dev/cpu_dma_latency"
/* The most that an x86-64 kernel can be built for (NR_CPUS under MAXSMP). */
#define MACHINE_MAX_CPUS 8192
/* Room for that many CPUs, with 32 KiB and 512 lines each. */
#define CAPTURE_MAX_BYTES (256 * MIB)
#define CAPTURE_MAX_LINES (4 * MIB)
#define CAPTURE_TOO_LARGE \
	"%s has more than the 256 MiB or 4194304 lines that may describe a machine; is it the " \
	"right file?"

struct machine;

/* Never NULL. It needs no machine_close(), though that does no harm. */
const struct machine *machine_live(void);
bool machine_is_live(const struct machine *machine);

/* The lines of a capture that are no PATH:VALUE, comment or blank. They are passed over. */
struct capture_strays {
	size_t count;
	size_t first; /* its line number */
};

/*
 * -ENODATA if no line is a PATH:VALUE, -EILSEQ if it is not text, -EFBIG past the limits. strays
 * may be NULL.
 */
int machine_parse(const char *text, size_t size, const struct machine **machine,
		  struct capture_strays *strays);
void machine_close(const struct machine **machine);
#define auto_machine CLEANUP(machine_close)

/* In each of these the format makes the path. */

/* A whole file, without its last newline, in new memory. */
int machine_text(const struct machine *machine, char **text, const char *format, ...) PRINTF(3, 4);
/* A file's first line. Cuts what doesn't fit. */
int machine_value(const struct machine *machine, char *buffer, size_t size, const char *format, ...)
	PRINTF(4, 5);
/* Decimal, or hexadecimal after 0x. */
int machine_u64(const struct machine *machine, uint64_t *value, const char *format, ...)
	PRINTF(3, 4);
/* Adds a folder's entries to an empty list, in natural order: cpu2 before cpu10. */
int machine_list(const struct machine *machine, struct strlist *names, const char *format, ...)
	PRINTF(3, 4);
/* The first processor's value for a key of /proc/cpuinfo, such as "model name". */
int machine_cpuinfo(const struct machine *machine, const char *key, char *buffer, size_t size);

/* CPU numbers, rising. All zero is the empty list. */
struct cpu_list {
	uint32_t *ids;
	size_t count;
};

/* Reads the kernel's notation, "0-3,8". */
int cpu_list_parse(const char *text, struct cpu_list *cpus);
/* Writes it. Ends in "..." where it doesn't fit; size is at least 4. */
const char *cpu_list_format(const struct cpu_list *cpus, char *buffer, size_t size);
/* Keeps the order, and adds no number twice. */
int cpu_list_add(struct cpu_list *cpus, uint32_t cpu);
bool cpu_list_has(const struct cpu_list *cpus, uint32_t cpu);
void cpu_list_free(struct cpu_list *cpus);
#define auto_cpu_list CLEANUP(cpu_list_free)

/* The online CPUs: at least one, or an error. A partial capture gives those that it mentions. */
int machine_cpus(const struct machine *machine, struct cpu_list *cpus);

struct cpuid_leaf {
	uint32_t eax, ebx, ecx, edx;
};

/*
 * Live, these run on that CPU and then put the caller's affinity back; -EINVAL if it is offline or
 * outside the caller's cpuset. A leaf above the CPU's highest is -ENOENT. Give subleaf 0 for a leaf
 * that has none. A capture leaves out subleaves above 0 that are all zero.
 */
int machine_cpuid(const struct machine *machine, uint32_t cpu, uint32_t leaf, uint32_t subleaf,
		  struct cpuid_leaf *result);
/* The register state that the kernel has enabled. -ENOENT where it doesn't use XSAVE. */
int machine_xcr0(const struct machine *machine, uint32_t cpu, uint64_t *value);
/* Live: -ENOENT without the msr driver, -EACCES or -EPERM without root, -EIO if there is none. */
int machine_msr(const struct machine *machine, uint32_t cpu, uint32_t address, uint64_t *value);

/*
 * Opens an event of a perf PMU, such as "c6-residency" of "cstate_pkg", and returns its descriptor
 * or a negative errno. It counts from 0 at that moment, so a capture has none.
 */
int machine_event_open(const struct machine *machine, uint32_t cpu, const char *pmu,
		       const char *event);
int machine_event_read(int fd, uint64_t *value);

/* Makes a live CPU leave its idle state, which is when the kernel adds up the time spent there. */
void machine_wake(const struct machine *machine, uint32_t cpu);

/* The paths under which a capture holds them. */
#define CAPTURE_CPUID "/dev/cpu/%u/cpuid@0x%x.0x%x"
#define CAPTURE_XCR0 "/dev/cpu/%u/xcr@0x0"
#define CAPTURE_MSR "/dev/cpu/%u/msr@0x%x"
