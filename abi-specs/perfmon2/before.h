/* The shape of perfmon2's interface before it was made safe for 32-bit tools. */
#ifndef PERFMON2_H
#define PERFMON2_H

#include <stddef.h>
#include <stdint.h>

#define PFM_MAX_PMDS 320
#define PFM_PMD_WORDS (PFM_MAX_PMDS / (8 * sizeof(unsigned long)))

/* One counter. Each mask is 40 bytes on every ABI, which made them look safe. */
struct pfarg_pmd {
  uint16_t reg_num;
  uint16_t reg_set;
  uint32_t reg_flags;
  uint64_t reg_value;
  unsigned long reg_smpl_pmds[PFM_PMD_WORDS];  /* record these on overflow */
  unsigned long reg_reset_pmds[PFM_PMD_WORDS]; /* reset these on overflow */
};

/* Starts the sample buffer. */
struct pfm_smpl_hdr {
  uint64_t hdr_count;
  size_t hdr_cur_offs;
  size_t hdr_buf_size;
  uint64_t hdr_overflows;
};

/* Starts each sample. */
struct pfm_smpl_entry {
  uint32_t pid;
  uint16_t ovfl_pmd;
  uint16_t cpu;
  unsigned long ip;
  uint64_t tstamp;
};

#endif
