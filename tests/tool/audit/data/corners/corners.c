/* A sound card and a frame buffer that use what few drivers do: an LED control, and a capability. */
#include <linux/fb.h>
#include <linux/module.h>
#include <sound/control.h>
#include <sound/core.h>

static int get_switch(struct snd_kcontrol *control, struct snd_ctl_elem_value *value)
{
	return 0;
}

static const struct snd_kcontrol_new mute = {
	.iface = SNDRV_CTL_ELEM_IFACE_MIXER,
	.name = "Master Playback Switch",
	.access = SNDRV_CTL_ELEM_ACCESS_READ | SNDRV_CTL_ELEM_ACCESS_SPK_LED,
	.info = snd_ctl_boolean_mono_info,
	.get = get_switch,
};

static void fill_nothing(struct fb_info *screen, const struct fb_fillrect *area) {}
static void copy_nothing(struct fb_info *screen, const struct fb_copyarea *area) {}
static void draw_nothing(struct fb_info *screen, const struct fb_image *image) {}

static const struct fb_ops blank = {
	.fb_fillrect = fill_nothing,
	.fb_copyarea = copy_nothing,
	.fb_imageblit = draw_nothing,
};

static int __init start(void)
{
	struct device *parent = root_device_register("corners");
	struct fb_info *screen = framebuffer_alloc(0, parent);
	struct snd_card *card;

	screen->fbops = &blank;
	screen->var = (struct fb_var_screeninfo){.xres = 640, .yres = 480, .bits_per_pixel = 32};
	screen->fix.capabilities = FB_CAP_FOURCC;
	return register_framebuffer(screen) ?:
	       snd_card_new(parent, 0, "corners", THIS_MODULE, 0, &card) ?:
	       snd_ctl_add(card, snd_ctl_new1(&mute, NULL)) ?: snd_card_register(card);
}
module_init(start);
MODULE_LICENSE("GPL");
