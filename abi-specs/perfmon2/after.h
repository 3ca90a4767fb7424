/* The shape of perfmon2's interface with the cure: 64-bit words throughout. */
#ifndef PERFMON2_H
#define PERFMON2_H

#include <stdint.h>

#define PFM_MAX_PMDS 320
#define PFM_PMD_WORDS (PFM_MAX_PMDS / 64)

/* One counter. */
struct pfarg_pmd {
  uint16_t reg_num;
  uint16_t reg_set;
  uint32_t reg_flags;
  uint64_t reg_value;
  uint64_t reg_smpl_pmds[PFM_PMD_WORDS];  /* record these on overflow */
  uint64_t reg_reset_pmds[PFM_PMD_WORDS]; /* reset these on overflow */
};

/* Starts the sample buffer. */
struct pfm_smpl_hdr {
  uint64_t hdr_count;
  uint64_t hdr_cur_offs;
  uint64_t hdr_buf_size;
  uint64_t hdr_overflows;
};

/* Starts each sample. */
struct pfm_smpl_entry {
  uint32_t pid;
  uint16_t ovfl_pmd;
  uint16_t cpu;
  uint64_t ip;
  uint64_t tstamp;
};

#endif
