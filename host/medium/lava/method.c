#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "host/medium/medium.h"

#define KERNEL "{KERNEL}"
#define RAMDISK "{RAMDISK}"
/* The prompt of iPXE before 2021 takes 255 characters. */
#define IPXE_PIECE 200
/* After an error iPXE prompts as usual, and LAVA would go on and blame the kernel. */
#define IPXE_OR_FAIL " || reboot"

#define GRUB_COMMANDS \
	"net_bootp\nlinux (tftp,{SERVER_IP})/" KERNEL "\ninitrd (tftp,{SERVER_IP})/" RAMDISK \
	"\nboot"
#define GRUB_PROMPT "for a command-line"
#define GRUB_SPECIALS "\"'\\$;&|<>{}#"

static const struct kind {
	const char *name, *commands, *specials, *prompt;
} kinds[] = {
	{ "qemu", "", "", NULL },
	{ "ipxe",
	  "dhcp\nkernel tftp://{SERVER_IP}/" KERNEL "\ninitrd tftp://{SERVER_IP}/" RAMDISK "\nboot",
	  "$;&|{}#", IPXE_PROMPT },
	{ "grub", GRUB_COMMANDS, GRUB_SPECIALS, GRUB_PROMPT },
	{ "grub-efi", GRUB_COMMANDS, GRUB_SPECIALS, GRUB_PROMPT },
};

static const struct kind *kind_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (streq(kinds[i].name, name))
			return &kinds[i];
	return NULL;
}

bool method_is_known(const char *name)
{
	return kind_of(name) != NULL;
}

bool method_is_qemu(const struct method *method)
{
	return streq(method->name, "qemu");
}

void method_guess(const char *name, struct method *method)
{
	const struct kind *kind = kind_of(name);

	method->name = kind->name;
	method->prompt = kind->prompt ? xstrdup(kind->prompt) : NULL;
	xsplit(&method->commands, kind->commands, "\n");
}

/* The last serial console that the lab's commands name. */
static void find_console(struct method *method, const char *command)
{
	for (const char *at = command; (at = strstr(at, "console=tty"));) {
		at += strlen("console=");
		if (at[3] >= 'A' && at[3] <= 'Z') {
			free(method->console);
			method->console = xasprintf("%.*s", (int)strcspn(at, " '\""), at);
		}
	}
}

static bool read_commands(const json_t *settings, struct method *method)
{
	const json_t *commands = tree_at(settings, "ramdisk", "commands");
	bool kernel = false, ramdisk = false;

	for (size_t i = 0; i < json_array_size(commands); i++) {
		const char *command = json_string_value(json_array_get(commands, i));

		if (!command)
			continue;
		find_console(method, command);
		/* LAVA's templates gather the kernel's words in these, and typing is slow. */
		if (starts_with(command, "set console ") || starts_with(command, "set extraargs "))
			continue;
		kernel |= strstr(command, KERNEL) != NULL;
		ramdisk |= strstr(command, RAMDISK) != NULL;
		xadd(&method->commands, command);
	}
	return kernel && ramdisk;
}

static char *read_prompt(const json_t *configuration, const json_t *settings, const char *name)
{
	const char *prompt = tree_text(json_object_get(settings, "parameters"), "interrupt_prompt");

	if (!*prompt)
		prompt = tree_text(tree_at(configuration, "constants", name), "interrupt-prompt");
	return *prompt ? xstrdup(prompt) : NULL;
}

int method_read(const json_t *configuration, const char *device, const char *wanted,
		struct method *method)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const json_t *settings =
			tree_at(configuration, "actions", "boot", "methods", kinds[i].name);

		if (!settings || (wanted && !streq(wanted, kinds[i].name)))
			continue;
		method->name = kinds[i].name;
		method->prompt = read_prompt(configuration, settings, method->name);
		if (method_is_qemu(method) || read_commands(settings, method))
			return 0;
		method_free(method);
	}
	return fail("the device %s can't boot a kernel and a ramdisk by %s; choose another%s",
		    device, wanted ? wanted : METHOD_NAMES, wanted ? ", or leave --boot out" : "");
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? streq(a, b) : a == b;
}

bool method_equal(const struct method *a, const struct method *b)
{
	auto_free char *left = xjoin(&a->commands, "\n"), *right = xjoin(&b->commands, "\n");

	return streq(a->name, b->name) && streq(left, right) && same_text(a->console, b->console) &&
	       same_text(a->prompt, b->prompt);
}

void method_free(struct method *method)
{
	strlist_free(&method->commands);
	free(method->console);
	free(method->prompt);
	*method = (struct method){ 0 };
}

const char *method_refuses(const struct method *method, const char *cmdline)
{
	return strpbrk(cmdline, kind_of(method->name)->specials);
}

/* Sets variables to pieces of the command line, and returns the words that stand for them. */
static char *set_in_pieces(const char *cmdline, struct strlist *commands)
{
	auto_strlist struct strlist words = { 0 };
	char *references = NULL;

	xsplit(&words, cmdline, " ");
	for (size_t i = 0, piece = 0; i < words.count; piece++) {
		auto_free char *command = xasprintf("set bv%zu", piece);

		do
			xappend(&command, " %s", words.items[i++]);
		while (i < words.count && strlen(command) + strlen(words.items[i]) < IPXE_PIECE);
		xadd(commands, command);
		xappend(&references, " ${bv%zu}", piece);
	}
	return references;
}

void method_commands(const struct method *method, const char *cmdline, const char *archive,
		     struct strlist *commands)
{
	bool ipxe = streq(method->name, "ipxe");

	for (size_t i = 0; i < method->commands.count; i++) {
		const char *command = method->commands.items[i], *kernel = strstr(command, KERNEL);
		int kept = kernel ? (int)(kernel - command) + (int)strcspn(kernel, " ") : 0;

		if (kernel && ipxe) {
			auto_free char *references = set_in_pieces(cmdline, commands);

			/* Under UEFI, an older iPXE passes on only the archive that is named. */
			xaddf(commands, "%.*s initrd=%s%s" IPXE_OR_FAIL, kept, command, archive,
			      references);
		} else if (kernel) {
			xaddf(commands, "%.*s %s", kept, command, cmdline);
		} else {
			xaddf(commands, "%s%s", command,
			      ipxe && strstr(command, RAMDISK) ? IPXE_OR_FAIL : "");
		}
	}
}
