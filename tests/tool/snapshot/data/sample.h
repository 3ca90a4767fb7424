/* The header that schema-1.json was made from. */
typedef unsigned long long wide;

enum meter_unit { METER_LITRES, METER_GALLONS, METER_UNIT_MAX };

struct meter_range {
  short low, high;
};

struct meter_totals {
  wide litres;
  enum meter_unit unit;
  unsigned leaking : 1, : 3, valve : 4;
  union {
    float rate;
    void *cookie;
  };
  struct meter_range ranges[2];
  signed char notes[];
};

#define METER_OFFSET (-5)
#define METER_TOP (1UL << 40)
#define METER_READ _IOR(0xb7, 1, struct meter_totals)
#define METER_LOST _IOR(0xb7, 2, struct meter_lost)
