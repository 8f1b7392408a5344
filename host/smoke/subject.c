#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/smoke/smoke.h"
#include "lib/image.h"

#include <linux/major.h>
#include <sys/sysmacros.h>

static int write_initrd(const char *path)
{
	auto_free char *init = find_part("init");
	struct cpio *cpio = init ? cpio_open(path) : NULL;

	if (!cpio)
		return -ENOENT;
	cpio_add_file(cpio, IMAGE_INIT, 0755, init);
	cpio_add_character_device(cpio, "/dev/console", makedev(TTYAUX_MAJOR, 1));
	return cpio_close(cpio);
}

static int read_needs(struct subject *subject)
{
	const struct scan_request request = { .kernel = subject->bzimage };
	auto_scan_result struct scan_result scan = { 0 };
	int err = scan_run(&request, &scan);

	subject->needs = needs_without_hints(scan.needs);
	return err;
}

int subject_open(const char *path, struct subject *subject)
{
	auto_image const struct kernel_image *image = kernel_open_bootable(path);
	int err;

	*subject = (struct subject){ .path = path };
	if (!image)
		return -EINVAL;
	subject->config = image->config ? xstrdup(image->config) : config_beside(path, image, NULL);
	subject->scratch = temporary_create();
	if (!subject->scratch)
		return -EIO;
	subject->bzimage = xasprintf("%s/bzImage", subject->scratch);
	subject->initrd = xasprintf("%s/initrd", subject->scratch);
	err = put_file(subject->bzimage, image->bzimage.data, image->bzimage.size);
	if (!err)
		err = write_initrd(subject->initrd);
	return err ? err : read_needs(subject);
}

void subject_close(struct subject *subject)
{
	if (subject->symbols)
		scan_symbols_close(subject->symbols);
	temporary_remove(&subject->scratch);
	free(subject->bzimage);
	free(subject->initrd);
	free(subject->config);
	*subject = (struct subject){ 0 };
}

const struct scan_symbols *subject_symbols(struct subject *subject)
{
	if (!subject->symbols_tried)
		subject->symbols = scan_symbols_open(subject->path);
	subject->symbols_tried = true;
	return subject->symbols;
}
