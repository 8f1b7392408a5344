#include "host/kernel/scan/private.h"

#include <sys/param.h>

#define FUNCTION_ALIGNMENT 16
/* A jump over more than this leaves its function. */
#define LONGEST_LOCAL_JUMP (16 * KIB)
/* Decoding falls back into step within a few instructions of data. */
#define DOUBT_DISTANCE 48
/* Debian's kernels have a few invalid bytes in millions of instructions. */
#define GARBLED_RATIO 50
#define GARBLED_FLOOR 4096

struct walker {
	const struct object *object;
	struct memo *memo;
	struct walk *walk;
	address_list anchors; /* where an instruction is known to start */
	address_list starts;  /* of functions, known or guessed */
	uint64_t reach;	      /* the farthest target of a jump within the function so far */
	bool after_dead_end;
};

bool walk_is_garbled(const struct walk *walk)
{
	return walk->invalid_bytes > GARBLED_FLOOR &&
	       walk->invalid_bytes > walk->instructions / GARBLED_RATIO;
}

static void guess_start(struct walker *walker, uint64_t address)
{
	if (!object_symbol_at(walker->object, address))
		array_add(&walker->starts, address);
}

/* A function starts where a call leads, or where nothing before can fall through or jump to. */
static void follow_flow(struct walker *walker, uint64_t address, const struct decoded *decoded)
{
	uint64_t target = address + decoded->length + (uint64_t)decoded->distance;

	if (decoded->traits & TRAIT_PADDING)
		return;
	if (walker->after_dead_end && address > walker->reach &&
	    (address % FUNCTION_ALIGNMENT == 0 || decoded->traits & TRAIT_PROLOGUE))
		guess_start(walker, address);
	walker->after_dead_end = decoded->traits & TRAIT_DEAD_END;
	/* In a module, a distance of 0 waits for its relocation. */
	if (!decoded->distance)
		return;
	if (decoded->traits & TRAIT_CALL)
		guess_start(walker, target);
	else if (target - address < LONGEST_LOCAL_JUMP)
		walker->reach = MAX(walker->reach, target);
}

static void record(struct walk *walk, uint64_t address, const struct decoded *decoded)
{
	if (decoded->feature != FEATURE_NONE || decoded->traits & TRAITS_RECORDED)
		array_add(&walk->sites,
			  (struct site){
				  .address = address,
				  .mnemonic = decoded->mnemonic,
				  .feature = (uint16_t)decoded->feature,
				  .traits = (uint8_t)(decoded->traits & TRAITS_RECORDED),
				  .length = (uint8_t)decoded->length,
				  .reg = (uint8_t)decoded->reg,
			  });
}

/* Half of a kernel's instructions are int3 and nop between its functions. */
static bool is_filler(struct bytes code)
{
	return code.data[0] == 0xcc || code.data[0] == 0x90 || bytes_have(code, 0, "\0\0\0\0");
}

/* Walks from one anchor to the next. What would run over the end is not what the CPU sees. */
static void walk_stretch(struct walker *walker, uint64_t address, struct bytes code)
{
	static const struct decoded invalid = { .feature = FEATURE_NONE,
						.length = 1,
						.traits = TRAIT_INVALID };
	struct walk *walk = walker->walk;

	while (code.size) {
		struct decoded decoded;

		if (is_filler(code)) {
			decoded.length = code.data[0] ? 1 : 4;
		} else if (memo_decode(walker->memo, code, &decoded)) {
			walk->instructions++;
			record(walk, address, &decoded);
			follow_flow(walker, address, &decoded);
		} else {
			decoded = invalid;
			walk->invalid_bytes++;
			record(walk, address, &decoded);
			if (walk_is_garbled(walk))
				return;
		}
		address += decoded.length;
		code = (struct bytes){ code.data + decoded.length, code.size - decoded.length };
	}
}

static void walk_section(struct walker *walker, const struct section *section)
{
	size_t next = array_rank(&walker->anchors, section->address), size = section->bytes.size;

	array_add(&walker->starts, section->address);
	walker->reach = 0;
	for (size_t at = 0, end; at < size && !walk_is_garbled(walker->walk); at = end, next++) {
		end = size;
		if (next < walker->anchors.count)
			end = MIN(size, walker->anchors.items[next] - section->address);
		walk_stretch(walker, section->address + at,
			     bytes_part(section->bytes, at, end - at));
	}
}

static void spread_doubt(struct walk *walk)
{
	struct site *sites = walk->sites.items;
	const struct site *invalid = NULL;

	for (size_t i = 0; i < walk->sites.count; i++) {
		invalid = sites[i].traits & TRAIT_INVALID ? &sites[i] : invalid;
		sites[i].doubtful = invalid && sites[i].address - invalid->address < DOUBT_DISTANCE;
	}
	invalid = NULL;
	for (size_t i = walk->sites.count; i-- > 0;) {
		invalid = sites[i].traits & TRAIT_INVALID ? &sites[i] : invalid;
		sites[i].doubtful |=
			invalid && invalid->address - sites[i].address < DOUBT_DISTANCE;
	}
}

static void gather_functions(struct walker *walker)
{
	const address_list *starts = &walker->starts;
	struct walk *walk = walker->walk;
	size_t site = 0;

	for (size_t i = 0; i < starts->count; i++) {
		const struct section *section = object_code_at(walker->object, starts->items[i]);
		struct function function = { .range.start = starts->items[i] };
		uint64_t next = i + 1 < starts->count ? starts->items[i + 1] : UINT64_MAX;
		size_t first = site;

		if (!section || next == function.range.start)
			continue;
		function.range.end = MIN(next, section->address + section->bytes.size);
		function.replacement = streq(section->name, ".altinstr_replacement");
		walk->function_count += !starts_with(section->name, ".altinstr_");
		while (site < walk->sites.count &&
		       walk->sites.items[site].address < function.range.end)
			site++;
		if (site == first)
			continue;
		function.sites = &walk->sites.items[first];
		function.site_count = site - first;
		array_add(&walk->functions, function);
	}
}

void walk_code(const struct object *object, const struct hints *hints, struct memo *memo,
	       struct walk *walk)
{
	struct walker walker = { .object = object, .memo = memo, .walk = walk };

	*walk = (struct walk){ 0 };
	for (size_t i = 0; i < object->symbols.count; i++) {
		array_add(&walker.anchors, object->symbols.items[i].address);
		array_add(&walker.starts, object->symbols.items[i].address);
	}
	for (size_t i = 0; !object->symbols.count && i < hints->unwound.count; i++)
		array_add(&walker.anchors, hints->unwound.items[i].start);
	for (size_t i = 0; i < object->code.count; i++)
		walk_section(&walker, &object->code.items[i]);
	array_sort(&walk->sites);
	array_sort(&walker.starts);
	spread_doubt(walk);
	gather_functions(&walker);
	free(walker.anchors.items);
	free(walker.starts.items);
}

void walk_free(struct walk *walk)
{
	free(walk->sites.items);
	free(walk->functions.items);
}
