// Makes a file for data/rings/: an attr, then the records that the kernel wrote while this program
// named itself, mapped three pages at a known address and wrote to each.
#include <sys/mman.h>
#include <sys/prctl.h>

#include <cstdio>

#include "pmu64/sampler.hpp"

int main() {
  namespace field = pmu64::wire::sample_field;
  namespace flag = pmu64::wire::attr_flag;
  const pmu64::SamplerOptions options{
      .period = 1,
      .fields = field::ip | field::tid | field::time | field::addr | field::cpu | field::read |
                field::callchain | field::regs_user | field::stack_user | field::regs_intr,
      .side_band = flag::comm | flag::mmap2 | flag::mmap_data,
      .stack_bytes = 16};
  auto sampler = pmu64::Sampler::start("page-faults", {}, options).value();

  prctl(PR_SET_NAME, "recorded");
  auto* pages = static_cast<volatile char*>(
      mmap(reinterpret_cast<void*>(0x5000'0000), 0x3000, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
  pages[0] = 1;
  pages[0x1000] = 1;
  prctl(PR_GET_NAME, pages + 0x2000);  // This fault is the kernel's.
  sampler.disable().value();

  const pmu64::Decoder& decoder = sampler.decoder();
  std::fwrite(&decoder.attr(), sizeof decoder.attr(), 1, stdout);
  sampler
      .drain([&](pmu64::Record record) {
        const auto sample = decoder.sample(record);
        if (sample && sample->addr() >> 16 != 0x5000) return;
        std::fwrite(record.bytes().data(), record.size(), 1, stdout);
      })
      .value();
}
