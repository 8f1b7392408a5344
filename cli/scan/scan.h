/* What a kernel and its modules need from the CPU, read from their instructions. */
#pragma once

#include "lib/feature.h"

struct scan_request {
	const char *kernel;  /* an image, a package, a build folder or one module */
	const char *modules; /* a folder or one module. NULL: those of a package or a folder */
	const char *config;  /* a file. NULL: the config inside the image or beside it, if any */
};

/* Where some kind of instruction stands. All zero if it stands nowhere. */
struct scan_evidence {
	size_t instructions, functions;
	/* One example: */
	const char *mnemonic;
	char *function;	  /* NULL if it has no known name */
	char *section;	  /* such as ".text" */
	char *module;	  /* the module's file; NULL for the kernel itself */
	uint64_t address; /* as linked; in a module, the offset in its section */
};

/* A module that needs more than the kernel does, or that leaks vector instructions. */
struct scan_module {
	char *path;
	struct feature_set needs; /* beyond the kernel's */
	bool vector_leak;
	struct scan_evidence evidence; /* of the commonest of those */
};

/* What the config says about the CPU. */
struct scan_declared {
	char *symbol;	    /* such as "CONFIG_GENERIC_CPU3"; NULL if there is no config or none */
	unsigned int level; /* 0 where the symbol doesn't say, as with CONFIG_X86_NATIVE_CPU */
	char *disagreement; /* a sentence, if the code says otherwise; else NULL */
};

struct scan_result {
	const char *format;	 /* see format_name() */
	const char *compression; /* of a bzImage's payload, or NULL */
	char *release;		 /* or NULL */
	char *unknown;		 /* why needs may be incomplete, and what to do; or NULL */

	struct feature_set needs;	 /* used with no guard, above x86-64-v1; modules included */
	struct feature_set kernel_needs; /* the same, of the kernel alone */
	struct feature_set guarded;	 /* used only behind run-time checks */
	unsigned int level;		 /* of needs: 1 to 4; 0 if unknown */
	struct scan_declared declared;
	/* For each feature in needs or guarded. The example is the kernel's own if it has one. */
	struct scan_evidence evidence[FEATURE_COUNT];

	/*
	 * Vector instructions in ordinary code. They fault or corrupt the registers of programs
	 * even on a CPU that has them. There is a leak if vector_leak.instructions is not 0, and it
	 * is in the kernel itself if vector_leak.module is NULL.
	 */
	struct scan_evidence vector_leak;

	struct scan_module *modules; /* sorted by path */
	size_t module_count;
	size_t modules_scanned;

	size_t instructions, functions; /* of the kernel itself */
	uint64_t code_hash;    /* equal for kernels with identical code; 0 if it is unknown */
	uint64_t modules_hash; /* the same for all the modules scanned */
};

/*
 * Says what is wrong with a bad file. "Can't tell" is no error: see unknown. A stock kernel takes
 * under a second, and its 4,000 modules ten core-seconds or more.
 */
int scan_run(const struct scan_request *request, struct scan_result *result);
void scan_result_free(struct scan_result *result);

#define auto_scan_result __attribute__((cleanup(scan_result_free)))

/* "4376 bmi2 instructions in 1514 functions, such as shrx in __startup_64", in new memory. */
char *scan_evidence_text(const struct scan_evidence *evidence, const char *kind);

struct scan_instruction {
	const char *mnemonic; /* lower case */
	enum feature feature; /* FEATURE_NONE for what every x86-64 CPU has, ud2 included */
	unsigned int length;
	bool vector; /* it uses SSE, AVX or mask registers */
};

/* Decodes one 64-bit instruction. False if the bytes are none, or are cut short. */
bool scan_decode(const uint8_t *code, size_t size, struct scan_instruction *instruction);

/*
 * A kernel's code and its names: from ELF symbols, from its kallsyms tables, or from a vmlinux of
 * the same build beside it. An address is virtual or physical, as linked: boot with nokaslr.
 */
struct scan_symbols;

/* Says what is wrong with a bad file, and returns NULL. The two lookups are thread-safe. */
struct scan_symbols *scan_symbols_open(const char *kernel);
void scan_symbols_close(struct scan_symbols *symbols);
/* The function that holds the address, valid until the close; NULL if it can't be known. */
const char *scan_symbols_name(const struct scan_symbols *symbols, uint64_t address);
/* The code from there to the end of its section, before any patching at boot; or NULL. */
const uint8_t *scan_symbols_code(const struct scan_symbols *symbols, uint64_t address,
				 size_t *size);
