/* What this folder gives to the rest of host/kernel. */
#pragma once

#include "host/kernel/kernel.h"
#include "lib/feature.h"

/*
 * declared.c
 *
 * The CPU that a config asks for, held against what the code needs.
 */

/* needs is NULL where the code couldn't be read. */
struct scan_declared declared_read(const char *config, const struct feature_set *needs);

/*
 * decode.c
 *
 * One instruction: its length, the feature that it needs, and what the scanner asks about it.
 */

enum trait {
	TRAIT_VECTOR = 1 << 0,	    /* it uses SSE, AVX or mask registers */
	TRAIT_COPY = 1 << 1,	    /* and only moves, spreads or clears their bits */
	TRAIT_FLOAT = 1 << 2,	    /* or does arithmetic on a floating-point number */
	TRAIT_SHORT_EVEX = 1 << 3,  /* it needs AVX512VL too */
	TRAIT_SHIFT_BY_CL = 1 << 4, /* what a compiler with BMI2 writes as shlx, shrx or sarx */
	TRAIT_CPUID = 1 << 5,
	TRAIT_SAVES_VECTORS = 1 << 6, /* fxsave, xsave and their kin */
	TRAIT_INVALID = 1 << 7,	      /* bytes that are no instruction */

	/* Those above make an instruction worth recording. These give the shape of the code. */
	TRAIT_CALL = 1 << 8,
	TRAIT_JUMP = 1 << 9,
	TRAIT_DEAD_END = 1 << 10, /* the next instruction is not reached from this one */
	TRAIT_PADDING = 1 << 11,
	TRAIT_PROLOGUE = 1 << 12, /* functions start with such a one */
};

#define TRAITS_RECORDED (TRAIT_CALL - 1U)

struct decoded {
	const char *mnemonic;
	enum feature feature; /* FEATURE_NONE for x86-64-v1, and for what older CPUs run as a nop */
	unsigned int length;
	unsigned int traits;
	unsigned int reg; /* ModRM's reg field, 0 to 7 */
	uint8_t head;	  /* how many of its bytes settle all but the distance; 0 if not known */
	bool relative;	  /* it has a distance */
	int64_t distance; /* of a direct call or jump, from its end */
};

/* False if the bytes are no instruction. Thread-safe. */
bool decode(struct bytes code, struct decoded *decoded);
/* The same through Zydis alone, which may be too old for what newer.c knows. */
bool decode_with_zydis(struct bytes code, struct decoded *decoded);

/*
 * memo.c
 *
 * Remembers what Zydis said. The bytes before an instruction's displacement and immediate settle
 * all but its jump distance, and a kernel's millions of instructions have few such heads.
 */

/* One thread's. free() ends it. */
struct memo;

struct memo *memo_new(void);
/* The same as decode(). */
bool memo_decode(struct memo *memo, struct bytes code, struct decoded *decoded);

/*
 * judge.c
 *
 * Which of an object's instructions run with no check before them. docs/check.md has the rules.
 */

struct tally {
	size_t instructions, functions;
	const char *mnemonic; /* of the first */
	uint64_t address;
	const void *last_function; /* that was counted */
};

struct scan_judgement {
	struct feature_set needs;
	struct feature_set used;     /* needed or guarded */
	struct feature_set unproven; /* neither needed, nor is there a check to be found */
	const char *objtool;	     /* see objtool_gave_up() */
	/* For a feature that is needed, only the instructions that make it so. */
	struct tally tallies[FEATURE_COUNT];
	struct tally vector_leak;
	size_t instructions, functions;
	bool garbled; /* too much is no instruction, and nothing else is filled in */
};

/* What compilers emit in code that has no vector registers, given only -march. */
bool compilers_emit(enum feature feature);
/* Thread-safe. */
void judge_object(const struct object *object, struct memo *memo, struct scan_judgement *judgement);

/*
 * evidence.c
 *
 * From one object's judgement to the evidence in a scan's result.
 */

/* Where a tally comes from: the object that names its functions, and the module's file or NULL. */
struct code_origin {
	const struct object *object;
	const char *module;
};

/*
 * Adds the tally. The example stays the kernel's, or else is that of the first module by path, so
 * it doesn't depend on which thread came first.
 */
void evidence_add(struct scan_evidence *evidence, const struct tally *tally,
		  struct code_origin origin);
void evidence_free(struct scan_evidence *evidence);

/* Adds an object's needs, guarded features, leak and their evidence to the result. */
void evidence_merge(struct scan_result *result, const struct scan_judgement *judgement,
		    struct code_origin origin);

/*
 * fpu.c
 *
 * Vector instructions that a module runs outside kernel_fpu_begin() and kernel_fpu_end().
 */

/* Adds their addresses, sorted. */
void fpu_find_bare(const struct object *object, address_list *bare);

/*
 * hints.c
 *
 * What an object's tables and imports add to its instructions. Any of it may be absent.
 */

struct range {
	uint64_t start, end;
};

/* A static_cpu_has(): a jump that the kernel patches out at boot if the CPU has the feature. */
struct feature_test {
	uint64_t address;
	enum feature feature;
};

struct hints {
	/* What the ORC tables can unwind, by address: all compiled code, and never data. */
	ARRAY_OF(struct range) unwound;
	ARRAY_OF(struct feature_test) tests; /* by address */

	/* Of a module: */
	bool reads_features;   /* it asks the kernel what the CPU has */
	bool patches_features; /* it has a static_cpu_has(), of any feature */
	bool borrows_fpu;      /* it calls kernel_fpu_begin() or the like */
	bool manages_fpu;      /* it does so in another way, as KVM does */
	bool exports;	       /* others call it, and may have done either */
};

void hints_read(const struct object *object, struct hints *hints);
void hints_free(struct hints *hints);

#define auto_hints CLEANUP(hints_free)

/* Where a 32-bit offset in a linked kernel's table points: it counts from its own place. */
uint64_t table_follow(const struct section *table, size_t offset);
/* NULL for a section that is NULL or of another kind. */
Elf_Data *section_relocations(const struct section *section);

/* True also where there are no ORC tables. */
bool hints_may_be_compiled(const struct hints *hints, uint64_t address);
/* The features that are tested in that range. */
struct feature_set hints_tested(const struct hints *hints, struct range range);

/*
 * isa.c
 *
 * From Zydis's instruction sets to features.
 */

struct isa {
	enum feature feature;
	unsigned int traits; /* that all its instructions have, with few exceptions */
};

/* By the set's name, since the numbers and the sets themselves differ between versions. */
struct isa isa_find(const char *name);

/*
 * kallsyms.c
 *
 * The symbol tables that CONFIG_KALLSYMS leaves in a stripped kernel.
 */

/* Adds their symbols to the object, if they can be found and make sense. */
void kallsyms_read(struct object *object);

/*
 * modules.c
 *
 * Scanning many modules, on all cores. Each adds to a result that has the kernel's needs already.
 * A module that can't be read is no error: it makes the result unknown.
 */

/* Every module under a folder, or one module's file. */
int modules_scan_path(const char *path, struct scan_result *result);
/* Those of a package, and of the other parts of its kernel. */
int modules_scan_package(const char *path, struct scan_result *result);
/* Those of a folder that is named as a kernel. The config may be NULL. */
int modules_scan_tree(const char *folder, const char *config, struct scan_result *result);

/*
 * newer.c
 *
 * Encodings that Zydis 4.0 predates. Both return false for any other bytes.
 */

/* Intel APX: the REX2 prefix, and EVEX as APX extends it. */
bool decode_apx(struct bytes code, struct decoded *decoded);
/* System instructions and VEX opcodes from Alder Lake's successors. */
bool decode_newer(struct bytes code, struct decoded *decoded);

/* The bytes that a ModRM byte at that offset takes with its SIB and displacement. */
size_t modrm_length(struct bytes code, size_t offset);

/*
 * objtool.c
 *
 * Signs that objtool gave up on a kernel or a module. Each gives a phrase, or NULL.
 */

const char *objtool_gave_up(const struct object *object, const struct hints *hints);
/* For a kernel that has none of the tables. The release may be NULL. */
const char *objtool_cannot_decode(const char *release, struct feature_set needs);

/*
 * walk.c
 *
 * One pass over an object's code: the instructions that matter, by the function that has them.
 */

/* An instruction that has a feature or a recorded trait. */
struct site {
	uint64_t address;
	const char *mnemonic;
	uint16_t feature;
	uint8_t traits, length, reg;
	bool doubtful; /* it is near bytes that are no instruction, so it may be data itself */
};

/* A function that has sites. Where no symbol gives its bounds, they are an estimate. */
struct function {
	struct range range;
	const struct site *sites;
	size_t site_count;
	bool replacement; /* it stands in .altinstr_replacement, and never runs from there */
};

struct walk {
	ARRAY_OF(struct site) sites;	     /* by address */
	ARRAY_OF(struct function) functions; /* by address */
	size_t function_count;		     /* with those that have no site */
	size_t instructions, invalid_bytes;
};

void walk_code(const struct object *object, const struct hints *hints, struct memo *memo,
	       struct walk *walk);
void walk_free(struct walk *walk);

#define auto_walk CLEANUP(walk_free)

/* Whether so much of it is no instruction that the rest proves nothing. */
bool walk_is_garbled(const struct walk *walk);

/*
 * profile.c
 *
 * What kind of code one function is, by the instructions that it has.
 */

enum vector_use {
	VECTOR_NONE,
	VECTOR_CASUAL,	   /* it clears and copies memory, as a compiler does of its own accord */
	VECTOR_FLOAT,	   /* it does floating-point arithmetic */
	VECTOR_DELIBERATE, /* anything else */
};

struct instruction_use {
	const struct function *function;
	struct feature_set features; /* of its sites that are not doubtful */
	unsigned int traits;	     /* likewise */
	enum vector_use vector;
	bool hand_written; /* it has what no compiler emits in a kernel unasked */
	bool bmi2_variant; /* for the judge to set: one of two builds of a function */
};

struct instruction_use profile_of(const struct function *function);
/* The features that one site needs. */
struct feature_set site_features(const struct site *site);

/*
 * symbols.c
 *
 * Opening a kernel's code, and finding names for it. The rest is in object.c.
 */

struct scan_symbols {
	const struct kernel_image *image;
	struct object object; /* all zero if the image can't be unpacked */
	/* A vmlinux with the same code, where the image has no names of its own. */
	struct blob twin_file;
	struct object twin;
};

/* The one of the two objects that has the names. */
const struct object *symbols_namer(const struct scan_symbols *symbols);
