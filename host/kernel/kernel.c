#include "host/kernel/kernel.h"
#include "host/base/base.h"

const struct kernel_image *kernel_open_bootable(const char *path)
{
	const struct kernel_image *image = image_open(path);
	struct file_identity identity;

	if (!image || image->has_bzimage)
		return image;
	identity = format_identify(blob_bytes(&image->elf));
	fail("%s is %s, which can't be booted; %s", path, identity.what, identity.advice);
	image_close(&image);
	return NULL;
}

int kernel_inspect(const char *path, struct kernel_info *info)
{
	auto_image const struct kernel_image *image = kernel_open_bootable(path);

	*info = (struct kernel_info){ 0 };
	if (!image)
		return failure();
	info->release = image->release ? xstrdup(image->release) : NULL;
	info->config = image->config ? xstrdup(image->config) : config_beside(path, image, NULL);
	info->cmdline_max = image->cmdline_max;
	info->efi_stub = image->efi_stub;
	return 0;
}

void kernel_info_free(struct kernel_info *info)
{
	free(info->release);
	free(info->config);
	*info = (struct kernel_info){ 0 };
}
