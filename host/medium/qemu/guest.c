#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "lib/count.h"
#include "lib/number.h"
#include "qemu/qemu.h"

#define DEFAULT_MEMORY_MIB 1024

/* Each has the drive "disk" behind it, and is the firmware's first choice where it can be. */
static const struct {
	const char *name, *devices;
} disks[] = {
	{ "virtio", "-device virtio-blk-pci,drive=disk,bootindex=0" },
	{ "ahci", "-device ide-hd,bus=ide.0,drive=disk,bootindex=0" },
	{ "nvme", "-device nvme,serial=bootvet,drive=disk,bootindex=0" },
	{ "usb", "-device qemu-xhci -device usb-storage,drive=disk,bootindex=0" },
	{ "mmc", "-device sdhci-pci -device sd-card,drive=disk" },
};

/* Where Debian, Fedora and Arch keep OVMF: the code, and a template of its variables. */
static const char *const uefi_files[][2] = {
	{ "/usr/share/OVMF/OVMF_CODE_4M.fd", "/usr/share/OVMF/OVMF_VARS_4M.fd" },
	{ "/usr/share/edk2/ovmf/OVMF_CODE.fd", "/usr/share/edk2/ovmf/OVMF_VARS.fd" },
	{ "/usr/share/edk2/x64/OVMF_CODE.4m.fd", "/usr/share/edk2/x64/OVMF_VARS.4m.fd" },
	{ "/usr/share/OVMF/OVMF_CODE.fd", "/usr/share/OVMF/OVMF_VARS.fd" },
};

static int take_count(const char *option, const char *text, uint32_t least, uint32_t most,
		      uint32_t *value)
{
	if (text && (parse_u32(text, value) || *value < least || *value > most))
		return fail("--%s is \"%s\"; give a whole number from %u to %u", option, text,
			    least, most);
	return 0;
}

bool guest_gets_kvm(const struct guest_options *options)
{
	return (!options->accelerator || streq(options->accelerator, "kvm")) && kvm_usable();
}

static int choose_accelerator(struct guest *guest, const struct guest_options *options)
{
	const char *wanted = options->accelerator;

	if (wanted && !streq(wanted, "kvm") && !streq(wanted, "tcg"))
		return fail("unknown accelerator \"%s\"; choose kvm or tcg", wanted);
	guest->vm.kvm = guest_gets_kvm(options);
	if (wanted && streq(wanted, "kvm") && !guest->vm.kvm)
		return fail("KVM is not usable here: it needs VMX or SVM, and access to /dev/kvm");
	return 0;
}

static int choose_firmware(struct guest *guest, const char *wanted,
			   const struct loader_traits *loader)
{
	guest->firmware = wanted ? wanted : !loader->needs_efi_stub ? "bios" : "uefi";
	if (streq(guest->firmware, "bios"))
		return !loader->needs_efi_stub ? 0 : fail("%s needs --firmware uefi", loader->name);
	if (!streq(guest->firmware, "uefi"))
		return fail("unknown firmware \"%s\"; choose bios or uefi", wanted);

	for (size_t i = 0; i < ARRAY_SIZE(uefi_files); i++) {
		if (!is_file(uefi_files[i][0]) || !is_file(uefi_files[i][1]))
			continue;
		xadd(&guest->arguments, "-drive");
		xaddf(&guest->arguments, "if=pflash,format=raw,readonly=on,file=%s",
		      uefi_files[i][0]);
		xadd(&guest->arguments, "-drive");
		xaddf(&guest->arguments, "if=pflash,format=raw,snapshot=on,file=%s",
		      uefi_files[i][1]);
		return 0;
	}
	return fail("no UEFI firmware for QEMU was found; install ovmf or edk2-ovmf");
}

static const char *disk_devices(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(disks); i++)
		if (streq(disks[i].name, name))
			return disks[i].devices;
	return NULL;
}

/* So that a wrong model is an error before anything is written. */
static int try_qemu(const struct guest *guest)
{
	struct vm vm;

	if (vm_start(&vm, &guest->vm))
		return fail("QEMU does not start: %s", vm.errors);
	vm_stop(&vm);
	return 0;
}

/* On some models QEMU fails every kernel, which would then be blamed. */
static void cure_model(struct guest *guest)
{
	struct qemu_model model;

	if (qemu_model_read(guest->vm.cpu, false, &model) || !*model.cure)
		return;
	warn("this QEMU emulates %s wrongly, so the sweep runs on %s%s", guest->model, guest->model,
	     model.cure);
	xappend(&guest->model, "%s", model.cure);
	guest->vm.cpu = guest->model;
}

int guest_configure(struct guest *guest, const struct guest_options *options,
		    const struct loader_traits *loader)
{
	int err;

	*guest = (struct guest){
		.vm = { .memory_mib = DEFAULT_MEMORY_MIB,
			.cpus = 1,
			.arguments = &guest->arguments },
		.disk = options->disk || loader->diskless ? options->disk : disks[0].name,
	};
	if (guest->disk && loader->diskless)
		return fail("under %s the machine has no disk; leave --disk out", loader->name);
	if (guest->disk && !disk_devices(guest->disk))
		return fail("unknown disk \"%s\"; choose virtio, ahci, nvme, usb or mmc",
			    guest->disk);
	err = take_count("cpus", options->cpus, 1, 255, &guest->vm.cpus);
	if (!err)
		err = take_count("memory", options->memory, 64, 1048576, &guest->vm.memory_mib);
	if (!err)
		err = choose_firmware(guest, options->firmware, loader);
	if (!err)
		err = choose_accelerator(guest, options);
	/* We end a hang ourselves, and so know it from a triple fault. */
	xsplit(&guest->arguments, "-watchdog-action none", " ");
	guest->vm.cpu = guest->vm.kvm ? "host" : "max";
	if (!err && options->cpu) {
		guest->vm.cpu = guest->model = cpu_as_qemu_model(options->cpu);
		err = guest->model ? 0 : failure();
	}
	if (!err)
		err = try_qemu(guest);
	if (!err && options->cpu && !guest->vm.kvm)
		cure_model(guest);
	return err;
}

/* QEMU splits its options at commas, unless they are doubled. */
static void append_path(char **option, const char *path)
{
	for (; *path; path++)
		xappend(option, *path == ',' ? "%c," : "%c", *path);
}

void guest_attach_plugin(struct guest *guest, const char *counts, bool branches)
{
	auto_free char *option = xstrdup("file=");

	append_path(&option, guest->plugin);
	xappend(&option, ",out=");
	append_path(&option, counts);
	xappend(&option, "%s", branches ? ",branches=on" : "");
	xadd(&guest->arguments, "-plugin");
	xadd(&guest->arguments, option);
}

int guest_prepare_counting(struct guest *guest)
{
	static const char refusal[] = "supports only a minimum version of ";
	struct guest trial = { .vm = guest->vm };
	const char *oldest;
	struct vm vm;
	int err;

	trial.plugin = guest->plugin = find_part("count.so");
	if (!guest->plugin)
		return -ENOENT;
	/* Each instruction takes 1 ns, and a wait takes none of the host's time. */
	xsplit(&guest->arguments,
	       "-icount shift=0,sleep=off -seed 1 -rtc base=2026-01-01T00:00:00,clock=vm", " ");
	trial.vm.arguments = &trial.arguments;
	guest_attach_plugin(&trial, "/dev/null", false);
	err = vm_start(&vm, &trial.vm);
	oldest = err ? strstr(vm.errors, refusal) : NULL;
	if (oldest) {
		setenv(COUNT_VERSION_VARIABLE, oldest + strlen(refusal), 1);
		err = vm_start(&vm, &trial.vm);
	}
	strlist_free(&trial.arguments);
	if (err)
		return fail("this QEMU can't count instructions: %s; use --measure time",
			    vm.errors);
	vm_stop(&vm);
	return 0;
}

void guest_attach_disk(struct guest *guest, const char *image)
{
	/* "file.filename" takes any path, where "file" would read a colon as a protocol's. */
	auto_free char *drive =
		xstrdup("if=none,id=disk,driver=raw,file.driver=file,file.filename=");

	append_path(&drive, image);
	xadd(&guest->arguments, "-drive");
	xadd(&guest->arguments, drive);
	xsplit(&guest->arguments, disk_devices(guest->disk), " ");
}

char *guest_describe(const struct guest *guest)
{
	return xasprintf("--accel %s --cpu %s --cpus %u --memory %u --firmware %s --disk %s",
			 guest->vm.kvm ? "kvm" : "tcg", guest->vm.cpu, guest->vm.cpus,
			 guest->vm.memory_mib, guest->firmware, guest->disk ? guest->disk : "none");
}

void guest_free(struct guest *guest)
{
	strlist_free(&guest->arguments);
	free(guest->model);
	free(guest->plugin);
}
