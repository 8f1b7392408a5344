# A boot sector that divides in 64-bit mode. It powers off if the quotient is right, and else asks
# Bochs to shut down. A Bochs that GCC 15 or later has compiled may get it wrong.
	.code16
	cli
	xor	%ax, %ax
	mov	%ax, %ds
	# One large page maps the first 2 MiB.
	movl	$0x2003, 0x1000
	movl	$0x3003, 0x2000
	movl	$0x83, 0x3000
	mov	$0x1000, %eax
	mov	%eax, %cr3
	mov	$0x20, %eax		# PAE
	mov	%eax, %cr4
	mov	$0xc0000080, %ecx	# EFER
	rdmsr
	or	$0x100, %eax		# long mode
	wrmsr
	lgdt	table
	mov	$0x80000011, %eax	# paging and protection
	mov	%eax, %cr0
	ljmp	$8, $divide

	.code64
divide:	mov	$1193307, %eax
	mov	$250, %ecx
	cqto
	idiv	%rcx
	cmp	$4773, %rax
	jne	wrong
	mov	$0xb004, %dx		# ACPI's control register
	mov	$0x2000, %ax
	out	%ax, %dx
wrong:	mov	$0x8900, %dx
	mov	$word, %esi
	mov	$8, %ecx
	rep outsb

word:	.ascii	"Shutdown"
table:	.word	15			# It doubles as the null descriptor.
	.long	table
	.word	0
	.quad	0x00209a0000000000
	.org	510
	.word	0xaa55
