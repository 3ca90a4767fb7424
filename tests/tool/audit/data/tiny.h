/* Enough of a kernel's headers for a small driver. Outside a kernel, it is a plain program. */
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32, compat_ulong_t, compat_uptr_t;
typedef int s32, compat_long_t;
typedef unsigned long long u64;
typedef long long s64;
#ifdef __aarch64__
typedef u64 compat_u64;
typedef s64 compat_s64;
#else
typedef u64 __attribute__((aligned(4))) compat_u64;
typedef s64 __attribute__((aligned(4))) compat_s64;
#endif

#define EFAULT 14
#define EINVAL 22
#define ENOTTY 25
#define ENOIOCTLCMD 515
#ifndef _IOC
#define _IOC(direction, type, ordinal, size) ((direction) << 30 | (size) << 16 | (type) << 8 | (ordinal))
#define _IO(type, ordinal) _IOC(0U, type, ordinal, 0)
#define _IOW(type, ordinal, record) _IOC(1U, type, ordinal, sizeof(record))
#define _IOR(type, ordinal, record) _IOC(2U, type, ordinal, sizeof(record))
#define _IOWR(type, ordinal, record) _IOC(3U, type, ordinal, sizeof(record))
#endif

#ifdef __KERNEL__
#include <asm/uaccess.h>
#else
#define __user
#define get_user(x, p) ({ __typeof__(*(p)) got_; int lost_ = copy_from_user(&got_, p, sizeof(got_)); (x) = got_; lost_; })
#define put_user(x, p) ({ __typeof__(*(p)) put_ = (x); (int)copy_to_user(p, &put_, sizeof(put_)); })
#endif

unsigned long copy_from_user(void *to, const void __user *from, unsigned long size);
unsigned long copy_to_user(void __user *to, const void *from, unsigned long size);
void *memset(void *to, int byte, unsigned long size);
void *memcpy(void *to, const void *from, unsigned long size);
int in_compat_syscall(void);
static inline void __user *compat_ptr(compat_uptr_t address) { return (void __user *)(unsigned long)address; }

struct file;
struct file_operations {
	long (*unlocked_ioctl)(struct file *, unsigned int, unsigned long);
	long (*compat_ioctl)(struct file *, unsigned int, unsigned long);
};
