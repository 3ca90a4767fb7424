/* A guest's only program, built for 32 bits. It loads each build of the driver and says what it gets. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "gauge.h"

static void say(const char *module, const char *name, int result, int is_right)
{
	printf("%s %s %s\n", module, name, result < 0 && errno == ENOTTY ? "rejected" : result == 0 && is_right ? "works" : "misread");
}

static void try(const char *module)
{
	char unit[4] = "", file[32];
	struct gauge_reading reading = { 2, -5, 0x500000000ULL, unit };
	struct gauge_limits limits[2] = {};
	struct gauge_peak peak = {};
	long level[2] = {};
	__u32 channels = 0;
	int device, result;

	sprintf(file, "/%s.ko", module);
	if (syscall(SYS_finit_module, open(file, O_RDONLY), "", 0))
		perror(file);
	device = open("/dev/gauge", O_RDWR);
	result = ioctl(device, GAUGE_READ, &reading);
	say(module, "GAUGE_READ", result, reading.offset == -45 && reading.taken_at == 0x500000002ULL && !strcmp(unit, "kPa"));
	result = ioctl(device, GAUGE_LEVEL, level);
	say(module, "GAUGE_LEVEL", result, level[0] == -40 && level[1] == 0);
	result = ioctl(device, GAUGE_CHANNELS, &channels);
	say(module, "GAUGE_CHANNELS", result, channels == 6);
	result = ioctl(device, GAUGE_PEAK, &peak);
	say(module, "GAUGE_PEAK", result, peak.channel == 3 && peak.seen_at == 0x700000001ULL);
	result = ioctl(device, GAUGE_LIMITS, limits);
	say(module, "GAUGE_LIMITS", result, limits[0].low == -100 && limits[0].high == 900 && limits[1].low == 0);
	close(device);
	syscall(SYS_delete_module, module, 0);
}

int main(void)
{
	mount("dev", "/dev", "devtmpfs", 0, NULL);
	try("plain");
	try("served");
	fflush(stdout);
	return reboot(RB_AUTOBOOT);
}
