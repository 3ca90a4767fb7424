// The wire types against the kernel's own header, as this target's compiler lays it out.
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "pmu64/reflect.hpp"
#include "support/expect.hpp"

namespace pmu64::test {
namespace {

#define SAME_MEMBER(Ours, Theirs, member)                            \
  EXPECT_EQ(offsetof(wire::Ours, member), offsetof(Theirs, member)); \
  EXPECT_EQ(sizeof(wire::Ours::member), sizeof(Theirs::member))

TEST(Wire, AttrHasTheKernelsLayout) {
#define ATTR(member) SAME_MEMBER(EventAttr, perf_event_attr, member)
  ATTR(type);
  ATTR(size);
  ATTR(config);
  ATTR(sample_period);
  ATTR(sample_type);
  ATTR(read_format);
  ATTR(wakeup_events);
  ATTR(bp_type);
  ATTR(config1);
  ATTR(config2);
  ATTR(branch_sample_type);
  ATTR(sample_regs_user);
  ATTR(sample_stack_user);
  ATTR(clockid);
  ATTR(sample_regs_intr);
  ATTR(aux_watermark);
  ATTR(sample_max_stack);
  ATTR(aux_sample_size);
  ATTR(sig_data);
  EXPECT_EQ(offsetof(wire::EventAttr, config3), std::size_t{PERF_ATTR_SIZE_VER7});
  EXPECT_EQ(sizeof(wire::EventAttr), 136U);
}

TEST(Wire, PageHasTheKernelsLayout) {
#define PAGE(member) SAME_MEMBER(MmapPage, perf_event_mmap_page, member)
  PAGE(lock);
  PAGE(index);
  PAGE(offset);
  PAGE(time_enabled);
  PAGE(time_running);
  PAGE(capabilities);
  PAGE(pmc_width);
  PAGE(time_shift);
  PAGE(time_mult);
  PAGE(time_offset);
  PAGE(time_zero);
  PAGE(time_cycles);
  PAGE(time_mask);
  PAGE(data_head);
  PAGE(data_tail);
  PAGE(data_offset);
  PAGE(data_size);
  PAGE(aux_head);
  PAGE(aux_tail);
  PAGE(aux_offset);
  PAGE(aux_size);
  EXPECT_EQ(sizeof(wire::MmapPage), sizeof(perf_event_mmap_page));
}

std::uint64_t flags_of(const perf_event_attr& attr) {
  return load<std::uint64_t>(reinterpret_cast<const std::byte*>(&attr) +
                             offsetof(wire::EventAttr, flags));
}

TEST(Wire, Trap18FlagsAreWhereTheCompilerPutsBitFields) {
#define FLAG(name) EXPECT_EQ(wire::attr_flag::name, flags_of({.name = 1}))
  FLAG(disabled);
  FLAG(inherit);
  FLAG(pinned);
  FLAG(exclusive);
  FLAG(exclude_user);
  FLAG(exclude_kernel);
  FLAG(exclude_hv);
  FLAG(exclude_idle);
  FLAG(mmap);
  FLAG(comm);
  FLAG(freq);
  FLAG(inherit_stat);
  FLAG(enable_on_exec);
  FLAG(task);
  FLAG(watermark);
  FLAG(mmap_data);
  FLAG(sample_id_all);
  FLAG(exclude_host);
  FLAG(exclude_guest);
  FLAG(exclude_callchain_kernel);
  FLAG(exclude_callchain_user);
  FLAG(mmap2);
  FLAG(comm_exec);
  FLAG(use_clockid);
  FLAG(context_switch);
  FLAG(write_backward);
  FLAG(namespaces);
  FLAG(ksymbol);
  FLAG(bpf_event);
  FLAG(aux_output);
  FLAG(cgroup);
  FLAG(text_poke);
  FLAG(build_id);
  FLAG(inherit_thread);
  FLAG(remove_on_exec);
  FLAG(sigtrap);
  EXPECT_EQ(wire::precise_ip_flags(1), flags_of({.precise_ip = 1}));
  EXPECT_EQ(wire::precise_ip_flags(2), flags_of({.precise_ip = 2}));

  perf_event_mmap_page page{};
  page.cap_user_rdpmc = 1;
  EXPECT_EQ(page.capabilities, wire::capability::user_rdpmc);
  page.cap_user_time = 1;
  EXPECT_EQ(page.capabilities, wire::capability::user_rdpmc | wire::capability::user_time);
  page.capabilities = 0;
  page.cap_user_time_short = 1;
  EXPECT_EQ(page.capabilities, wire::capability::user_time_short);
}

TEST(Wire, NumbersAreTheKernels) {
  namespace field = wire::sample_field;
  EXPECT_EQ((Numbers{field::ip,
                     field::tid,
                     field::time,
                     field::addr,
                     field::read,
                     field::callchain,
                     field::id,
                     field::cpu,
                     field::period,
                     field::stream_id,
                     field::raw,
                     field::branch_stack,
                     field::regs_user,
                     field::stack_user,
                     field::weight,
                     field::data_src,
                     field::identifier,
                     field::transaction,
                     field::regs_intr,
                     field::phys_addr,
                     field::aux,
                     field::cgroup,
                     field::data_page_size,
                     field::code_page_size,
                     field::weight_struct}),
            (Numbers{PERF_SAMPLE_IP,
                     PERF_SAMPLE_TID,
                     PERF_SAMPLE_TIME,
                     PERF_SAMPLE_ADDR,
                     PERF_SAMPLE_READ,
                     PERF_SAMPLE_CALLCHAIN,
                     PERF_SAMPLE_ID,
                     PERF_SAMPLE_CPU,
                     PERF_SAMPLE_PERIOD,
                     PERF_SAMPLE_STREAM_ID,
                     PERF_SAMPLE_RAW,
                     PERF_SAMPLE_BRANCH_STACK,
                     PERF_SAMPLE_REGS_USER,
                     PERF_SAMPLE_STACK_USER,
                     PERF_SAMPLE_WEIGHT,
                     PERF_SAMPLE_DATA_SRC,
                     PERF_SAMPLE_IDENTIFIER,
                     PERF_SAMPLE_TRANSACTION,
                     PERF_SAMPLE_REGS_INTR,
                     PERF_SAMPLE_PHYS_ADDR,
                     PERF_SAMPLE_AUX,
                     PERF_SAMPLE_CGROUP,
                     PERF_SAMPLE_DATA_PAGE_SIZE,
                     PERF_SAMPLE_CODE_PAGE_SIZE,
                     PERF_SAMPLE_WEIGHT_STRUCT}));
  namespace context = wire::context;
  EXPECT_EQ((Numbers{context::hv, context::kernel, context::user, context::guest,
                     context::guest_kernel, context::guest_user, context::max}),
            (Numbers{PERF_CONTEXT_HV, PERF_CONTEXT_KERNEL, PERF_CONTEXT_USER, PERF_CONTEXT_GUEST,
                     PERF_CONTEXT_GUEST_KERNEL, PERF_CONTEXT_GUEST_USER, PERF_CONTEXT_MAX}));
  EXPECT_EQ((Numbers{wire::breakpoint_type::read, wire::breakpoint_type::write,
                     wire::breakpoint_type::execute, wire::branch_sample::hw_index,
                     wire::read_format::lost}),
            (Numbers{HW_BREAKPOINT_R, HW_BREAKPOINT_W, HW_BREAKPOINT_X, PERF_SAMPLE_BRANCH_HW_INDEX,
                     PERF_FORMAT_LOST}));
}

TEST(Wire, AnAttrOfEitherByteOrderDecodes) {
  // disabled, mmap, precise_ip = 1 and sigtrap, as GCC stores them for x86-64 and for s390x.
  const std::array<std::uint8_t, 8> little{0x01, 0x81, 0x00, 0, 0x20};
  const std::array<std::uint8_t, 8> big{0x80, 0x80, 0x80, 0, 0x04};
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    std::array<std::uint8_t, sizeof(wire::EventAttr)> bytes{};
    std::ranges::copy(order == std::endian::big ? big : little, bytes.begin() + 40);
    bytes[order == std::endian::big ? 3 : 0] = 5;
    const auto attr = decode<wire::EventAttr>(std::as_bytes(std::span(bytes)), order).value();
    EXPECT_EQ(attr.type, 5U);
    EXPECT_EQ(attr.flags, flags_of({.disabled = 1, .mmap = 1, .precise_ip = 1, .sigtrap = 1}));
  }
}

TEST(Wire, Trap08APointerIsNotSignExtended) {
  const auto* high = reinterpret_cast<const char*>(std::uintptr_t{0xf7f7'7000});
  EXPECT_EQ(address_of(high), 0xf7f7'7000U);
}

}  // namespace
}  // namespace pmu64::test
