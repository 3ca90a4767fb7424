// The header that symbols-1.json was made from.
typedef __be32 meter_word;

struct meter_port {
  virtual void open();
  virtual void close();
  meter_word id;
  int (*done)(void *, int);
};

extern int meter_count;
int meter_open(const char *path);
inline int meter_twice(int n) { return 2 * n; }

#define METER_PATH "/dev/meter"
#define METER_UNIT(id) ((id) >> 4)
#define METER_PORT(n) _IOR(0xb7, 0x20 + (n), int)
#define METER_MASK GENMASK(3, 0)
#define METER_SCALE VENDOR_SCALE(4)
