/* Kernel images, packages and configs; what their code needs, and whether a CPU has it. */
#pragma once

#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/feature.h"
#include "lib/macro.h"
#include "lib/strlist.h"

#include <gelf.h>
#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * bytes.c
 *
 * Bytes of a file that nobody has vouched for, and the file itself.
 */

/* A view: it owns nothing. */
struct bytes {
	const uint8_t *data;
	size_t size;
};

static inline bool bytes_hold(struct bytes bytes, uint64_t offset, uint64_t size)
{
	return offset <= bytes.size && size <= bytes.size - offset;
}

/* Empty, with NULL data, unless all of it lies inside. */
static inline struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size)
{
	if (!bytes.data || !bytes_hold(bytes, offset, size))
		return (struct bytes){ 0 };
	return (struct bytes){ bytes.data + offset, size };
}

static inline struct bytes bytes_from(struct bytes bytes, uint64_t offset)
{
	return bytes_part(bytes, offset, bytes.size - offset);
}

/* A little-endian number of that many bytes; 0 where it doesn't lie inside. */
static inline uint64_t bytes_number(struct bytes bytes, uint64_t offset, size_t width)
{
	uint64_t value = 0;

	if (bytes.data && bytes_hold(bytes, offset, width))
		memcpy(&value, bytes.data + offset, width);
	return value;
}

static inline bool bytes_equal(struct bytes bytes, uint64_t offset, const void *wanted, size_t size)
{
	return bytes.data && bytes_hold(bytes, offset, size) &&
	       memcmp(bytes.data + offset, wanted, size) == 0;
}

#define bytes_have(bytes, offset, literal) bytes_equal(bytes, offset, literal, sizeof(literal) - 1)

/* From the first occurrence of the text to the end; empty if there is none. */
struct bytes bytes_find(struct bytes bytes, const char *text);
/* The printable text at the start, up to any of the stops, in new memory. NULL if it is empty. */
char *bytes_text(struct bytes bytes, const char *stops);

/* Bytes that are owned: a mapped file, or heap memory. All zero is empty. */
struct blob {
	uint8_t *data;
	size_t size;
	bool mapped;
};

/* Maps a regular file that is not empty, or says what is wrong. Writes stay in memory. */
int blob_map(const char *path, struct blob *blob);
void blob_free(struct blob *blob);

#define auto_blob CLEANUP(blob_free)

static inline struct bytes blob_bytes(const struct blob *blob)
{
	return (struct bytes){ blob->data, blob->size };
}

/* Frees what the destination held, and leaves the source empty. */
void blob_move(struct blob *to, struct blob *from);

/*
 * scan/scan.c
 *
 * What a kernel and its modules need from the CPU, read from their instructions.
 */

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

/* A module that needs more than the kernel does, or that fails on any CPU. */
struct scan_module {
	char *path;
	struct feature_set needs; /* beyond the kernel's */
	struct feature_set unproven;
	bool vector_leak;
	const char *objtool;
	struct scan_evidence evidence; /* of the commonest of those */
};

/* What the config says about the CPU. */
struct scan_declared {
	char *symbol;	    /* such as "CONFIG_GENERIC_CPU3"; NULL if there is no config or none */
	unsigned int level; /* 0 where the symbol doesn't say, as with CONFIG_X86_NATIVE_CPU */
	struct feature_set allows; /* all that its -march enables */
	char *disagreement;	   /* a sentence, if the code says otherwise; else NULL */
};

struct scan_result {
	const char *format;	 /* see format_name() */
	const char *compression; /* of a bzImage's payload, or NULL */
	char *release;		 /* or NULL */
	char *unknown;		 /* why needs may be incomplete, and what to do; or NULL */

	struct feature_set needs;	 /* used with no guard, above x86-64-v1; modules included */
	struct feature_set kernel_needs; /* the same, of the kernel alone */
	struct feature_set guarded;	 /* used only behind run-time checks */
	struct feature_set unproven; /* of those, what a module uses with no check to be found */
	unsigned int level;	     /* of needs: 1 to 4; 0 if unknown */
	struct scan_declared declared;
	/* For each feature in needs or guarded. The example is the kernel's own if it has one. */
	struct scan_evidence evidence[FEATURE_COUNT];

	/*
	 * Vector instructions in ordinary code. They fault or corrupt the registers of programs
	 * even on a CPU that has them. There is a leak if vector_leak.instructions is not 0, and it
	 * is in the kernel itself if vector_leak.module is NULL.
	 */
	struct scan_evidence vector_leak;

	/* What shows that objtool gave up on the kernel itself, and on any module; or NULL. */
	const char *objtool, *module_objtool;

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

/* Whether it has a vector leak or lacks objtool's work, and so fails on any CPU. */
bool scan_is_broken(const struct scan_result *result);

#define OBJTOOL_FIX \
	"mend what objtool's warnings in the build's log name; after -march=bdver2 to bdver4, " \
	"add " \
	"-mno-tbm"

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
/* The same in a module, by the offset in its section .text. */
const char *scan_symbols_name_in_text(const struct scan_symbols *symbols, uint64_t offset);
/* The name and the bytes of each function in turn; NULL after the last. */
const char *scan_symbols_function(const struct scan_symbols *symbols, size_t index, uint64_t *size);
/* The code from there to the end of its section, before any patching at boot; or NULL. */
const uint8_t *scan_symbols_code(const struct scan_symbols *symbols, uint64_t address,
				 size_t *size);

/*
 * check.c
 *
 * Will a kernel run on a CPU? A pure function of the scan and of the CPU's features.
 */

enum check_verdict {
	CHECK_RUNS,
	CHECK_FAULTS,
	CHECK_MISBEHAVES,
	CHECK_UNKNOWN,
};

/* The texts are whole phrases, or NULL where there is nothing to say. */
struct check_result {
	enum check_verdict verdict;
	struct feature_set missing;   /* of the scan's needs */
	struct feature_set baseline;  /* of x86-64-v1, what the CPU lacks */
	struct feature_set undecided; /* needed, and the CPU's source doesn't tell */
	bool modules_only;	      /* the kernel itself would run */
	char *reason;
	char *evidence;
	char *fix;
};

void judge(const struct scan_result *scan, const struct cpu *cpu, struct check_result *judgement);
void check_result_free(struct check_result *judgement);
#define auto_check_result CLEANUP(check_result_free)

const char *check_verdict_name(enum check_verdict verdict);
/* "rebuild WHAT with -march=...", in new memory. what is empty, or ends with a space. */
char *check_rebuild_advice(const char *what, const struct cpu *cpu);
/* The needs without the hints, which a CPU that lacks them runs as NOP. */
struct feature_set needs_without_hints(struct feature_set needs);

/*
 * clue/clue.c
 *
 * What a text about a kernel tells where the kernel itself is not at hand: its config, or an oops.
 */

struct clue {
	const char *format; /* "config" or "oops" */
	char *answer;	    /* one sentence */
	struct feature_set needs;
	struct check_result judgement; /* never CHECK_RUNS */
	struct scan_declared declared; /* of a config */
	/* Of an oops; each may be NULL. */
	const char *instruction;
	char *function, *module;
};

/*
 * "-" is standard input. Gives -ENOMSG, silently, if the file is no text; else says what is wrong.
 */
int clue_read(const char *path, const struct cpu *cpu, struct clue *clue);
void clue_free(struct clue *clue);

/*
 * codec.c
 *
 * One row for each compression that Kbuild can apply to a kernel or a module.
 */

/* Where a codec writes. It grows, up to a limit. */
struct codec_output {
	struct blob blob; /* its size is what has been written */
	size_t capacity, limit;
	size_t input_size; /* before any of it was taken */
};

struct codec {
	const char *name;
	const char *symbol; /* that selects it for the kernel */
	const char *magic;
	size_t magic_size;
	bool checksum; /* the stream that Kbuild writes has one */
	/*
	 * Unpacks one stream, and drops it from the front of the input. Prints nothing. Gives
	 * -ENODATA if it is cut short, -EBADMSG if damaged, -EFBIG past the limit, -E2BIG for
	 * a bomb, -ENOMEM if it asks for too large a window, and -ENOTSUP if this machine can't
	 * unpack it.
	 */
	int (*unpack)(struct bytes *input, struct codec_output *output);
};

/* Of memory for what a stream refers back to. Kbuild asks for up to half of this. */
#define CODEC_WINDOW_BITS 28

/* NULL if the data starts like none of them. */
const struct codec *codec_detect(struct bytes data);

/*
 * Kernels and modules pack to between a third and a twentieth, but a small one may be nearly all
 * padding. Asked while unpacking, this stops a bomb early however large it is.
 */
#define BOMB_RATIO 100
#define BOMB_FLOOR (64 * MIB)
#define BOMB_MESSAGE \
	"%s looks like a decompression bomb: it unpacks to over 100 times its size; check where " \
	"it came from"

static inline bool is_bomb(uint64_t packed, uint64_t unpacked)
{
	return unpacked > BOMB_FLOOR && unpacked / BOMB_RATIO > packed;
}

/*
 * format.c
 *
 * What kind of file somebody has given as a kernel.
 */

enum format {
	FORMAT_BZIMAGE,
	FORMAT_VMLINUX, /* any linked x86-64 ELF file */
	FORMAT_MODULE,	/* any relocatable one */
	FORMAT_UKI,
	FORMAT_DEB,
	FORMAT_RPM,
	FORMAT_PKG, /* pacman's. Only package_format() tells this and the next. */
	FORMAT_TAR,
	FORMAT_OTHER,
};

struct file_identity {
	enum format format;
	const char *what;   /* "a unified kernel image", "a kernel for arm64" */
	const char *advice; /* how to get from there to a bzImage */
};

struct file_identity format_identify(struct bytes file);
/* "bzImage", "vmlinux", "module", "uki", "deb", "rpm", "pkg" or "tar". */
const char *format_name(enum format format);
bool format_is_package(enum format format);

/* The offset of a PE file's signature; 0 if it is none. */
size_t pe_header(struct bytes file);
/* 0, -ENOENT, or -ENODATA where the file ends before the section does. */
int pe_section(struct bytes file, const char *name, struct bytes *section);

/*
 * image.c
 *
 * A kernel in any of its wrappings, unpacked down to its ELF file.
 */

/* The x86-64 kernel's own limit, KERNEL_IMAGE_SIZE. */
#define KERNEL_SIZE_MAX (1 * GIB)

struct kernel_image {
	enum format format; /* of the file itself */
	struct blob elf;    /* empty if the payload can't be unpacked here */
	char *release;	    /* NULL if the image doesn't say */
	char *banner;	    /* "Linux version ...", or NULL */
	char *config;	    /* from inside the image or its package; or NULL */

	/* Where there is a bzImage: */
	bool has_bzimage;
	struct blob bzimage;
	const struct codec *codec; /* NULL for an unknown compression */
	uint32_t cmdline_max;
	bool efi_stub;
};

/*
 * Opens a folder, or a file of any format but FORMAT_OTHER, compressed or not. Or it says what is
 * wrong, and returns NULL. A closed image is kept while memory allows, so that the next open of the
 * same file unpacks nothing. For one thread only.
 */
const struct kernel_image *image_open(const char *path);
void image_close(const struct kernel_image *const *image);
/* Frees the closed images that are kept. */
void image_drop_closed(void);

#define auto_image CLEANUP(image_close)

/*
 * config.c
 *
 * A kernel's .config. Texts are returned in new memory.
 */

#define CONFIG_SIZE_MAX (8 * MIB)

/* A line that sets a symbol. Neither text ends with a NUL. */
struct config_line {
	const char *symbol; /* with "CONFIG_" */
	const char *value;  /* as it is written, and "n" for "is not set" */
	int symbol_length, value_length;
};

/* Finds the next such line, and moves *rest past it. Returns false at the end. */
bool config_next(const char **rest, struct config_line *line);
/* Whether the config says that the symbol is off, which is more than not naming it. */
bool config_turns_off(const char *config, const char *symbol);
/* What follows "CONFIG_X=", without quotes. NULL if the symbol, given with its prefix, is unset. */
char *config_value(const char *config, const char *symbol);
/* Whether the symbol is "y". */
bool config_is_built_in(const char *config, const char *symbol);
/* Whether any symbol is "m". */
bool config_has_modules(const char *config);

/* Reads a config that the user names, compressed or not, or says what is wrong. */
int config_read(const char *path, char **config);
/* The config that CONFIG_IKCONFIG puts in a kernel, or NULL. */
char *config_inside(struct bytes elf);
/* The config near the image at that path, if it belongs to it, or NULL. found_at may be NULL. */
char *config_beside(const char *path, const struct kernel_image *image, char **found_at);
/* Why the config is not this image's, in a few words; NULL if nothing speaks against it. */
const char *config_mismatch(const char *config, const struct kernel_image *image);

/*
 * decompress.c
 *
 * Unpacking what kernels and modules are compressed with.
 */

/*
 * Reads a file, unpacked if it is compressed, into new memory. Says what is wrong if it is
 * damaged or unpacks to more than limit bytes.
 */
int decompress_file(const char *path, size_t limit, void **data, size_t *size);

/* Replaces the blob by what it unpacks to, if it is compressed. Errors carry the name. */
int decompress_blob(const char *name, size_t limit, struct blob *blob);

/* Prints nothing. Its errors are a codec's, and -ENOTSUP for an unknown compression. */
int decompress_quietly(struct bytes packed, size_t limit, struct blob *unpacked);
/* Says what that error of decompress_quietly() means. */
int decompress_explain(const char *name, struct bytes packed, size_t limit, int error);
/* Says that the file holds more than that many bytes. */
int refuse_too_large(const char *name, size_t limit);

/*
 * init-needs.c
 *
 * What the init needs of a kernel's configuration.
 */

enum init_purpose {
	INIT_TO_START,
	INIT_WITHOUT_A_STORE,
	INIT_FOR_A_SLOT,
};

/*
 * "CONFIG_SYSFS=y (to find disks)" and so on for each that the config lacks; or NULL. New memory.
 */
char *init_needs_missing(const char *config, enum init_purpose purpose);
/* Adds "CONFIG_SYSFS=y" and so on, for all that a slot needs. */
void init_needs_list(struct strlist *options);

/*
 * kernel.c
 *
 * A kernel that can be booted: a bzImage, or anything that holds one.
 */

struct kernel_info {
	char *release;	      /* as "uname -r" will print it; NULL if the image doesn't say */
	char *config;	      /* the text of its .config, from inside it or beside it; or NULL */
	uint32_t cmdline_max; /* the longest command line that it takes */
	bool efi_stub;
};

/* As image_open(), but it refuses what holds no bzImage. */
const struct kernel_image *kernel_open_bootable(const char *path);
/* Checks that it is or holds a whole, undamaged x86-64 bzImage, and says what is wrong if not. */
int kernel_inspect(const char *path, struct kernel_info *info);
void kernel_info_free(struct kernel_info *info);

/*
 * modules-folder.c
 *
 * Which folder holds a kernel's modules, and whether they are really its own.
 */

#define LARGEST_MODULE GIB

bool is_module_name(const char *name);
/* Runs depmod on ROOT/lib/modules/RELEASE. */
int modules_folder_index(const char *root, const char *release);

/* Looks for the release's folder around the kernel, then in /lib/modules. NULL if there is none. */
char *modules_folder_near(const char *kernel, const char *release);
/* The folder that the user means by path: that one, or the release's below it. Says if wrong. */
char *modules_folder_at(const char *path, const char *release);
/* Adds up the modules' files, and says so if they were built for another release. */
int modules_folder_survey(const char *folder, const char *release, uint64_t *bytes);
/* The same check for one unpacked module. */
int module_check_release(const char *path, const void *data, size_t size, const char *release);

/*
 * scan/addresses.c
 *
 * Sorting and searching an ARRAY_OF() by address.
 */

/* These two are for items that are, or begin with, a uint64_t address. */
#define array_sort(array) sort_by_address((array)->items, (array)->count, sizeof(*(array)->items))
/* In a sorted array: how many items have that address or a lower one. */
#define array_rank(array, address) \
	rank_of_address((array)->items, (array)->count, sizeof(*(array)->items), address)

void sort_by_address(void *items, size_t count, size_t item_size);
size_t rank_of_address(const void *items, size_t count, size_t item_size, uint64_t address);

typedef ARRAY_OF(uint64_t) address_list;

/*
 * scan/object.c
 *
 * A vmlinux or a module as an ELF file: its code, its names, and what its tables say.
 */

/* A module is not linked yet, so each of its sections gets a range of addresses of its own. */
#define MODULE_ADDRESS(section, offset) (((uint64_t)(section) << 32) + (uint64_t)(offset))

struct section {
	uint64_t address;
	struct bytes bytes;
	const char *name;
	Elf_Scn *handle;
};

struct symbol {
	uint64_t address;
	uint64_t size; /* 0: up to the next one */
	const char *name;
};

struct object {
	Elf *elf;
	bool is_module;
	ARRAY_OF(struct section) code;	 /* by address */
	ARRAY_OF(struct section) data;	 /* every other section that has bytes */
	ARRAY_OF(struct symbol) symbols; /* of code, by address */
	Elf_Data *symbol_table;		 /* or NULL */
	size_t string_table;
	char *kallsyms_names;
};

/* Says what is wrong with it. The bytes must outlive the object. Close it after an error too. */
int object_open(const char *name, const struct blob *file, struct object *object);
/* The same, but it returns what is wrong, or NULL. */
const char *object_open_quietly(const struct blob *file, struct object *object);
void object_close(struct object *object);

#define auto_object CLEANUP(object_close)

/* These return NULL if there is none. */
const struct section *object_data(const struct object *object, const char *name);
const struct section *object_code_at(const struct object *object, uint64_t address);
const struct symbol *object_symbol_at(const struct object *object, uint64_t address);
/* Reads an entry of the symbol table, and returns its name. */
const char *object_symbol(const struct object *object, size_t index, GElf_Sym *symbol);

uint64_t object_code_hash(const struct object *object);

/*
 * scan/print.c
 *
 * A scan's result, for people and for programs.
 */

/* verbose adds the evidence for guarded features, and lists every demanding module. */
void scan_print(const char *kernel, const struct scan_result *result, bool verbose);
json_t *scan_declared_json(const struct scan_declared *declared);
json_t *scan_json(const char *kernel, const struct scan_result *result);

/*
 * unpack.c
 *
 * A kernel of any kind as the files that a boot needs. What is not such a file already is written
 * below the cache, once: it is used again until the files that it came from change.
 */

/*
 * Inspects the kernel, and gives the path of its plain bzImage in new memory. Says what is wrong.
 */
int unpack_image(const char *kernel, const char *cache, struct kernel_info *info, char **bzimage);
/* Gives its lib/modules/RELEASE in new memory, or NULL if it has none. Says what is wrong. */
int unpack_modules(const char *kernel, const char *cache, const struct kernel_info *info,
		   char **folder);
