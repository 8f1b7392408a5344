#include "qemu/qemu.h"

#include <cpuid.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <sys/ioctl.h>

#define CPUID_1_ECX_VMX (1U << 5)
#define CPUID_80000001_ECX_SVM (1U << 2)

static bool has_ecx_bit(unsigned int leaf, unsigned int bit)
{
	unsigned int eax = 0, ebx = 0, ecx = 0, edx = 0;

	return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) && (ecx & bit);
}

bool kvm_usable(void)
{
	auto_close int kvm = -1, machine = -1;

	/*
	 * Without VMX or SVM, a /dev/kvm is a software back end such as PVM. It creates machines,
	 * but only kernels built for it get past their first instructions.
	 */
	if (!has_ecx_bit(1, CPUID_1_ECX_VMX) && !has_ecx_bit(0x80000001, CPUID_80000001_ECX_SVM))
		return false;
	kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	if (kvm >= 0)
		machine = ioctl(kvm, KVM_CREATE_VM, 0);
	return machine >= 0;
}
