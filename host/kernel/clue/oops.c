/*
 * An oops, as arch/x86/kernel/dumpstack.c prints it. Anything may stand before these lines:
 *
 *	Oops: invalid opcode: 0000 [#1] PREEMPT SMP
 *	RIP: 0010:table_init+0x1d/0x90 [extra]
 *	Code: 8b 47 10 <c4> e2 79 f7 c2 89 43 14
 */
#include "host/kernel/clue/readers.h"

#include <ctype.h>

#define LONGEST_INSTRUCTION 15
/* The kernel prints 64 bytes, which a mail may wrap and give a prefix again. */
#define LONGEST_CODE 512

struct oops {
	bool has_heading, invalid_opcode;
	const char *place; /* what follows "RIP: 0010:", or NULL */
	bool decoded;
	struct scan_instruction instruction;
};

static bool is_byte(const char *text)
{
	return isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1]) &&
	       !isalnum((unsigned char)text[2]) && text[2] != ':';
}

/* False if no byte is marked, as where the kernel could not read the code. */
static bool read_code(const char *text, struct oops *oops)
{
	const char *at = memchr(text, '<', strnlen(text, LONGEST_CODE));
	uint8_t code[LONGEST_INSTRUCTION];
	size_t size = 0;

	if (!at || !is_byte(++at) || at[2] != '>')
		return false;
	for (; size < sizeof(code) && is_byte(at); at += 2 + strspn(at + 2, "> \n"))
		code[size++] = (uint8_t)strtoul(at, NULL, 16);
	oops->decoded = scan_decode(code, size, &oops->instruction);
	return true;
}

static bool is_deliberate(const struct oops *oops)
{
	return oops->decoded &&
	       (starts_with(oops->instruction.mnemonic, "ud") ||
		oops->instruction.feature == FEATURE_NONE) &&
	       !oops->instruction.vector;
}

static const char *after(const char *line, size_t length, const char *word)
{
	const char *found = memmem(line, length, word, strlen(word));

	return found ? found + strlen(word) : NULL;
}

/* The first oops of an instruction that the CPU didn't know, or else the first of any kind. */
static bool find_oops(const char *text, struct oops *best)
{
	struct oops oops = { 0 };
	bool found = false, in_program = false;

	for (size_t length; *text; text += length + (text[length] != '\0')) {
		const char *code;

		length = strcspn(text, "\n");
		if (after(text, length, "invalid opcode: ") || after(text, length, " [#") ||
		    after(text, length, "WARNING: "))
			oops = (struct oops){ .has_heading = true,
					      .invalid_opcode = after(text, length,
								      "invalid opcode") != NULL };
		if (after(text, length, "RIP: 0010:")) {
			oops.place = after(text, length, "RIP: 0010:");
			in_program = false;
		}
		in_program |= after(text, length, "RIP: 0033:") || after(text, length, " ip:") ||
			      after(text, length, "segfault at");
		code = in_program ? NULL : after(text, length, "Code: ");
		if (!code || !read_code(code, &oops))
			continue;
		if (oops.invalid_opcode && !is_deliberate(&oops)) {
			*best = oops;
			return true;
		}
		if (!found)
			*best = oops;
		found = true;
		oops = (struct oops){ 0 };
	}
	return found;
}

static void read_place(const char *place, struct clue *clue)
{
	struct bytes line = { (const uint8_t *)place, strcspn(place, "\n") };

	clue->function = bytes_text(line, "+ ");
	line = bytes_find(line, " [");
	clue->module = line.data ? bytes_text(bytes_from(line, 2), "] ") : NULL;
}

static void explain_fault(const struct oops *oops, const struct cpu *cpu, struct clue *clue)
{
	struct check_result *judgement = &clue->judgement;
	enum feature feature = oops->instruction.feature;
	auto_free char *what =
		clue->module ? xasprintf("the module %s ", clue->module) : xstrdup("the kernel ");

	judgement->verdict = CHECK_FAULTS;
	judgement->modules_only = clue->module;
	feature_set_add(&clue->needs, feature);
	if (oops->instruction.vector) {
		judgement->reason =
			xstrdup("it is a vector instruction: either the CPU lacks it, or "
				"the kernel had not turned its registers on");
		judgement->fix =
			xasprintf("rebuild %swith no -m flag after the kernel's own -mno-sse "
				  "-mno-avx; hand-written code must test for the feature",
				  what);
		return;
	}
	judgement->missing = clue->needs;
	judgement->reason =
		xasprintf("it needs %s, which that machine's CPU lacks", feature_name(feature));
	/* An oops mostly comes from another machine than this one. */
	if (!feature_set_is_empty(processor_lacks(&cpu->processor, clue->needs)) &&
	    !streq(cpu->source, "host"))
		judgement->fix = check_rebuild_advice(what, cpu);
	else
		judgement->fix =
			xasprintf("rebuild %swith the flags that \"bootvet cpu\" advises on "
				  "that machine",
				  what);
}

/* Why the oops shows no missing feature; NULL if it shows one. */
static const char *find_doubt(const struct oops *oops)
{
	if (!oops->decoded)
		return "its code is cut short, or is no instruction that bootvet knows";
	if (starts_with(oops->instruction.mnemonic, "ud"))
		return "the kernel stops there on purpose, with BUG() or WARN(); the lines before "
		       "the oops say why";
	if (is_deliberate(oops))
		return "every x86-64 CPU has that instruction, so the fault has another cause";
	if (!oops->has_heading)
		return "the oops's first line is missing, so the fault may have another cause; "
		       "paste it from \"invalid opcode\" on";
	return oops->invalid_opcode ? NULL : "the fault is no invalid opcode, so the CPU knew it";
}

int clue_read_oops(const char *name, const char *text, const struct cpu *cpu, struct clue *clue)
{
	struct oops oops = { 0 };

	if (!find_oops(text, &oops))
		return strstr(text, "invalid opcode: ") || strstr(text, "RIP: 0010:")
			       ? fail("%s has an oops, but no \"Code:\" line with a byte in <>; "
				      "paste that line whole",
				      name)
			       : -ENOMSG;
	clue->format = "oops";
	clue->instruction = oops.decoded ? oops.instruction.mnemonic : NULL;
	if (oops.place)
		read_place(oops.place, clue);
	clue->answer = xasprintf("%s: %s faulted", name,
				 oops.decoded ? clue->instruction : "an instruction");
	if (clue->function)
		xappend(&clue->answer, " in %s", clue->function);
	if (clue->module)
		xappend(&clue->answer, " of the module %s", clue->module);
	if (!find_doubt(&oops)) {
		explain_fault(&oops, cpu, clue);
		return 0;
	}
	if (oops.decoded)
		feature_set_add(&clue->needs, oops.instruction.feature);
	clue->judgement.verdict = CHECK_UNKNOWN;
	clue->judgement.reason = xstrdup(find_doubt(&oops));
	return 0;
}
