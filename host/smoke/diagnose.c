#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/smoke/smoke.h"

#define KERNEL_RIP "RIP: 0010:"

const char *smoke_verdict_name(enum smoke_verdict verdict)
{
	static const char *const names[] = { "booted", "illegal-instruction", "panic", "hang" };

	return names[verdict];
}

/* The trap that ended the boot, if one did. Its code comes from the image if the guest had none. */
static bool find_killer(struct subject *subject, const struct direct_boot *boot,
			struct trap *killer)
{
	const struct trap *trap = trace_fatal_trap(&boot->trace);
	const uint8_t *code;
	size_t size = 0;

	if (!trap)
		return false;
	/* The kernel was able to say why it died, and a trap that it had caught is not why. */
	if (boot->end == BOOT_PANICKED && trap->count == 1 && !trap->user &&
	    !strstr(boot->console, "invalid opcode"))
		return false;
	*killer = *trap;
	if (!trap->code_size && subject_symbols(subject) &&
	    (code = scan_symbols_code(subject->symbols, trap->address, &size))) {
		killer->code_size = size < sizeof(killer->code) ? size : sizeof(killer->code);
		memcpy(killer->code, code, killer->code_size);
	}
	return !trap_is_deliberate(killer);
}

/* The function in the last oops, where the kernel has kallsyms. */
static char *symbol_on_console(const struct direct_boot *boot)
{
	auto_free char *line = boot_console_line(boot, KERNEL_RIP);
	const char *name = line ? line + strlen(KERNEL_RIP) : "";

	return strchr(name, '+') ? xasprintf("%.*s", (int)strcspn(name, "+"), name) : NULL;
}

/* A low address may be the decompressor's as well as the kernel's, so the code has to match. */
static char *symbol_of(struct subject *subject, const struct direct_boot *boot,
		       const struct trap *trap, size_t length)
{
	const struct scan_symbols *symbols = trap->user ? NULL : subject_symbols(subject);
	const char *name = symbols ? scan_symbols_name(symbols, trap->address) : NULL;
	size_t size = 0;
	const uint8_t *code = name ? scan_symbols_code(symbols, trap->address, &size) : NULL;

	if (name && (trap->address >> 63 ||
		     (code && length && size >= length && memcmp(code, trap->code, length) == 0)))
		return xstrdup(name);
	return symbol_on_console(boot);
}

static void assign_blame(const struct qemu_model *model, const struct scan_instruction *instruction,
			 struct diagnosis *diagnosis)
{
	const char *feature = feature_name(instruction->feature);
	bool advertised = feature_set_has(model->has, instruction->feature);
	struct feature_text names;

	if (feature_set_has(model->dropped, instruction->feature)) {
		diagnosis->blame = BLAME_QEMU;
		diagnosis->reason = xasprintf("this model should have %s, but QEMU can't emulate "
					      "it; the kernel is not at fault",
					      feature);
	} else if (instruction->vector && (advertised || !feature)) {
		diagnosis->reason = xstrdup("the model has the instruction, but the kernel ran it "
					    "before it turned the vector registers on");
	} else if (advertised && !feature_set_is_empty(diagnosis->missing)) {
		/* QEMU 7.2 refuses SHRX, of BMI2, on a model without BMI1. */
		diagnosis->reason =
			xasprintf("this model has %s, but lacks %s, which the kernel needs too",
				  feature, feature_set_format(diagnosis->missing, &names));
	} else if (advertised) {
		diagnosis->blame = BLAME_QEMU;
		diagnosis->reason = xasprintf("this model has %s, and yet QEMU refused the "
					      "instruction; the kernel is not at fault",
					      feature);
	}
}

static void diagnose_trap(struct subject *subject, const struct qemu_model *model,
			  const struct direct_boot *boot, const struct trap *trap,
			  struct diagnosis *diagnosis)
{
	struct scan_instruction instruction = { 0 };

	diagnosis->verdict = SMOKE_ILLEGAL_INSTRUCTION;
	diagnosis->address = trap->address;
	if (scan_decode(trap->code, trap->code_size, &instruction)) {
		diagnosis->instruction = instruction.mnemonic;
		diagnosis->feature = instruction.feature;
		assign_blame(model, &instruction, diagnosis);
	} else {
		diagnosis->reason = xstrdup(trap->code_size ? "no known instruction starts with"
							    : "the code there can't be read");
		for (size_t i = 0; i < trap->code_size && i < 8; i++)
			xappend(&diagnosis->reason, " %02x", trap->code[i]);
	}
	diagnosis->symbol = symbol_of(subject, boot, trap, instruction.length);
}

/* The kernel says "This kernel requires ...", and lists the features on the next line. */
static void diagnose_refusal(const struct qemu_model *model, const struct direct_boot *boot,
			     struct diagnosis *diagnosis)
{
	const char *start = strstr(boot->console, BOOT_REQUIRES_TEXT);
	const char *end = start ? strstr(start, BOOT_REFUSAL_TEXT) : NULL;
	auto_free char *text = xasprintf("%.*s", end ? (int)(end - start) : 0, end ? start : "");
	auto_strlist struct strlist words = { 0 };
	struct feature_set named = { 0 };

	xsplit(&words, text, " \n");
	feature_set_parse(&named, text);
	diagnosis->verdict = SMOKE_PANIC;
	diagnosis->feature = feature_set_next(named, 0);
	diagnosis->reason = words.count ? xjoin(&words, " ") : boot_last_line(boot);
	if (feature_set_has(model->dropped, diagnosis->feature))
		diagnosis->blame = BLAME_QEMU;
}

static const char *silent_end(const struct direct_boot *boot)
{
	switch (boot->end) {
	case BOOT_RESET:
		return "the machine reset: a triple fault, or a panic with no console";
	case BOOT_POWERED_OFF:
		return "the machine turned itself off";
	case BOOT_HALTED:
		return "the CPU halted with interrupts off";
	default:
		return "the init had not started when the time was up (see --timeout)";
	}
}

static void diagnose_death(const struct subject *subject, const struct direct_boot *boot,
			   struct diagnosis *diagnosis)
{
	auto_free char *lacks =
		subject->config ? init_needs_missing(subject->config, INIT_TO_START) : NULL;
	auto_free char *last = boot_last_line(boot);

	diagnosis->reason = boot_console_line(boot, BOOT_PANIC_TEXT);
	if (!diagnosis->reason)
		diagnosis->reason = boot_console_line(boot, "PANIC: early exception");
	diagnosis->verdict =
		diagnosis->reason || boot->end == BOOT_RESET ? SMOKE_PANIC : SMOKE_HANG;
	diagnosis->symbol = symbol_on_console(boot);
	if (!diagnosis->reason)
		diagnosis->reason = xasprintf("%s; %s%s", silent_end(boot),
					      last ? "its last line: " : "it printed nothing",
					      last ? last : "");
	if (lacks)
		xappend(&diagnosis->reason, "; the init needs %s", lacks);
}

bool runs_astray(const struct subject *subject, const struct qemu_model *model)
{
	return feature_set_has(subject->needs, FEATURE_TBM) &&
	       !feature_set_has(model->has, FEATURE_TBM);
}

/* Where no instruction was caught in the act, the scan may still know the cause. */
static void add_what_the_scan_knows(const struct subject *subject, const struct qemu_model *model,
				    struct diagnosis *diagnosis)
{
	struct feature_set not_emulated = feature_set_and(subject->needs, model->dropped);
	struct feature_text names;

	if (runs_astray(subject, model)) {
		diagnosis->feature = FEATURE_TBM;
		free(diagnosis->reason);
		diagnosis->reason = xstrdup("QEMU runs TBM instructions as POP, with no fault");
	}
	if (!feature_set_is_empty(diagnosis->missing)) {
		xappend(&diagnosis->reason, "; it needs %s, which this model lacks",
			feature_set_format(diagnosis->missing, &names));
	} else if (!feature_set_is_empty(not_emulated)) {
		diagnosis->blame = BLAME_QEMU;
		xappend(&diagnosis->reason,
			"; it needs %s, which this model should have but QEMU can't emulate, so "
			"the kernel may be sound",
			feature_set_format(not_emulated, &names));
	}
}

static void diagnose_success(const struct direct_boot *boot, struct diagnosis *diagnosis)
{
	struct feature_text names;

	diagnosis->verdict = SMOKE_BOOTED;
	diagnosis->blame = BLAME_NOBODY;
	if (!feature_set_is_empty(diagnosis->missing))
		diagnosis->reason = xasprintf("and yet it needs %s, which this model lacks; see "
					      "\"bootvet check\"",
					      feature_set_format(diagnosis->missing, &names));
	else if (boot->end != BOOT_REACHED)
		diagnosis->reason = xstrdup("the init ran, but its line did not reach the serial "
					    "port (CONFIG_SERIAL_8250_CONSOLE)");
}

void diagnose(struct subject *subject, const struct qemu_model *model,
	      const struct direct_boot *boot, struct diagnosis *diagnosis)
{
	bool ended_by_init =
		boot->trace.user_mode && boot->end != BOOT_PANICKED && boot->end != BOOT_TIMED_OUT;
	struct trap killer;

	*diagnosis = (struct diagnosis){
		.blame = BLAME_KERNEL,
		.feature = FEATURE_NONE,
		.missing = feature_set_minus(subject->needs,
					     feature_set_or(model->has, model->dropped)),
	};
	if (boot->end != BOOT_REACHED && find_killer(subject, boot, &killer))
		diagnose_trap(subject, model, boot, &killer, diagnosis);
	else if (boot->end == BOOT_REACHED || ended_by_init)
		diagnose_success(boot, diagnosis);
	else if (boot->end == BOOT_REFUSED)
		diagnose_refusal(model, boot, diagnosis);
	else
		diagnose_death(subject, boot, diagnosis);
	if (diagnosis->blame == BLAME_KERNEL && diagnosis->feature == FEATURE_NONE &&
	    diagnosis->reason)
		add_what_the_scan_knows(subject, model, diagnosis);
}

void diagnosis_free(struct diagnosis *diagnosis)
{
	free(diagnosis->symbol);
	free(diagnosis->reason);
	*diagnosis = (struct diagnosis){ 0 };
}
