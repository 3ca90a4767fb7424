/* Prints what the two devices of corners.c say of themselves. */
#include <fcntl.h>
#include <linux/fb.h>
#include <sound/asound.h>
#include <stdio.h>
#include <sys/ioctl.h>

int main(void)
{
	struct snd_ctl_elem_info control = {.id.numid = 1};
	struct fb_fix_screeninfo screen = {0};

	if (ioctl(open("/dev/snd/controlC0", O_RDONLY), SNDRV_CTL_IOCTL_ELEM_INFO, &control) ||
	    ioctl(open("/dev/fb0", O_RDONLY), FBIOGET_FSCREENINFO, &screen)) {
		perror("ask");
		return 1;
	}
	printf("%zu-bit: access %#x, capabilities %u\n", 8 * sizeof(long), control.access, screen.capabilities);
	return 0;
}
