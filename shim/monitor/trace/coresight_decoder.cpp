#include "coresight_decoder.hpp"

#include <opencsd/c_api/opencsd_c_api.h>

#include <algorithm>
#include <array>
#include <exception>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "crash_guard.hpp"
#include "messages.hpp"

static_assert(OCSD_VER_MAJOR == 1, "pmu64 trace needs OpenCSD 1.x: 1.0 added ETE");

namespace pmu64::monitor {
namespace {

constexpr std::size_t frame_bytes = OCSD_DFRMTR_FRAME_SIZE;
// A crash of the decoder costs the rest of a block, and the decoder's memory.
constexpr std::size_t block_bytes = 1024;
constexpr std::uint32_t max_crashes = 1000;

std::string error_text(ocsd_err_t error) {
  std::array<char, 256> text{};
  ocsd_err_str(error, text.data(), text.size());
  return text.data();
}

// `core` is a product, "cortex-r5", or an architecture, "armv8.1-m". Each Armv8 version only adds
// branch instructions, so the latest serves for all.
ocsd_arch_profile_t architecture_of(const std::string& core) {
  constexpr std::array<std::string_view, 16> armv7{
      "cortex-a5",  "cortex-a7", "cortex-a8", "cortex-a9", "cortex-a12", "cortex-a15",
      "cortex-a17", "cortex-r4", "cortex-r5", "cortex-r7", "cortex-r8",  "cortex-m0",
      "cortex-m0+", "cortex-m3", "cortex-m4", "cortex-m7"};
  const bool is_v7 = core.starts_with("armv7") || std::ranges::find(armv7, core) != armv7.end();
  const auto has = [&](const char* part) { return core.find(part) != std::string::npos; };
  if (has("-m")) return {is_v7 ? ARCH_V7 : ARCH_V8, profile_CortexM};
  return {is_v7 ? ARCH_V7 : ARCH_V8_max, has("-r") ? profile_CortexR : profile_CortexA};
}

template <class Config>
Config etm3_config(const Device& source) {
  Config config{};
  config.reg_idr = source.register_value("ETMIDR");
  config.reg_ctrl = source.register_value("ETMCR");
  config.reg_ccer = source.register_value("ETMCCER");
  config.reg_trc_id = source.register_value("ETMTRACEIDR");
  return config;
}

template <class Config>
Config etm4_config(const Device& source) {
  Config config{};
  config.reg_idr0 = source.register_value("TRCIDR0");
  config.reg_idr1 = source.register_value("TRCIDR1");
  config.reg_idr2 = source.register_value("TRCIDR2");
  config.reg_idr8 = source.register_value("TRCIDR8", 0);
  config.reg_configr = source.register_value("TRCCONFIGR");
  config.reg_traceidr = source.register_value("TRCTRACEIDR");
  if constexpr (std::is_same_v<Config, ocsd_ete_cfg>) {
    config.reg_devarch = source.register_value("TRCDEVARCH");
  } else {
    config.reg_idr9 = source.register_value("TRCIDR9", 0);
    config.reg_idr10 = source.register_value("TRCIDR10", 0);
    config.reg_idr11 = source.register_value("TRCIDR11", 0);
    config.reg_idr12 = source.register_value("TRCIDR12", 0);
    config.reg_idr13 = source.register_value("TRCIDR13", 0);
  }
  return config;
}

std::optional<Isa> isa_of(ocsd_isa isa) {
  if (isa == ocsd_isa_arm) return Isa::a32;
  if (isa == ocsd_isa_thumb2) return Isa::t32;
  if (isa == ocsd_isa_aarch64) return Isa::a64;
  return std::nullopt;
}

Transfer transfer_of(const ocsd_generic_trace_elem& element) {
  const bool is_branch =
      element.last_i_type == OCSD_INSTR_BR || element.last_i_type == OCSD_INSTR_BR_INDIRECT;
  if (!is_branch || !element.last_instr_exec) return Transfer::none;
  if (element.last_i_subtype == OCSD_S_INSTR_NONE) return Transfer::jump;
  return element.last_i_subtype == OCSD_S_INSTR_BR_LINK ? Transfer::call : Transfer::ret;
}

std::size_t copy_code(const Device& device, std::uint64_t address, std::span<std::byte> bytes) {
  for (const MemoryDump& dump : device.dumps) {
    if (address - dump.address >= dump.bytes.size()) continue;
    const Bytes rest = dump.bytes.subspan(static_cast<std::size_t>(address - dump.address));
    const std::size_t size = std::min(rest.size(), bytes.size());
    std::copy_n(rest.begin(), size, bytes.begin());
    return size;
  }
  return 0;
}

}  // namespace

struct CoreSightDecoder::State {
  struct Source {
    const Device* core = nullptr;
    Isa isa = Isa::a64;       // Exceptions do not state theirs.
    bool overflowed = false;  // Since the last range. One overflow may be announced twice.
  };

  const Snapshot& snapshot;
  const TraceBuffer& buffer;
  std::unique_ptr<void, decltype(&ocsd_destroy_dcd_tree)> tree{nullptr, ocsd_destroy_dcd_tree};
  std::map<std::uint32_t, Source> sources;
  TraceListener* listener = nullptr;
  std::exception_ptr thrown;  // OpenCSD would swallow it.
  std::uint32_t crashes = 0;
  std::uint64_t invalid_places = 0;
  std::uint64_t first_invalid = 0;

  void note_invalid(std::uint64_t offset) {
    if (invalid_places++ == 0) first_invalid = offset;
  }

  template <class Config>
  void add_decoder(const char* protocol, Config config, const Device& core, const Device& source) {
    const ocsd_arch_profile_t architecture = architecture_of(core.type);
    config.arch_ver = architecture.arch;
    config.core_prof = architecture.profile;
    unsigned char id = 0;
    const ocsd_err_t error =
        ocsd_dt_create_decoder(tree.get(), protocol, OCSD_CREATE_FLG_FULL_DECODER, &config, &id);
    if (error == OCSD_ERR_ATTACH_TOO_MANY) source.file.fail("another source has the same trace id");
    if (error != OCSD_OK) source.file.fail("OpenCSD refuses this source: " + error_text(error));
    sources[id] = {&core};
  }

  void add_source(const Device& core, const Device& source) {
    const std::string protocol = source.type.substr(0, source.type.find('.'));
    if (protocol == "etm3") {
      add_decoder(OCSD_BUILTIN_DCD_ETMV3, etm3_config<ocsd_etmv3_cfg>(source), core, source);
    } else if (protocol == "ptm1" || protocol == "pft1") {
      add_decoder(OCSD_BUILTIN_DCD_PTM, etm3_config<ocsd_ptm_cfg>(source), core, source);
    } else if (protocol == "etm4") {
      add_decoder(OCSD_BUILTIN_DCD_ETMV4I, etm4_config<ocsd_etmv4_cfg>(source), core, source);
    } else if (protocol == "ete") {
      add_decoder(OCSD_BUILTIN_DCD_ETE, etm4_config<ocsd_ete_cfg>(source), core, source);
    } else if (!source.traces_software()) {
      source.file.fail("the source type '" + source.type + "' is not supported",
                       "pmu64 decodes ETM3, PTM1, ETM4 and ETE");
    }
  }

  // A core's own dumps come first. Many snapshots list shared memory under one device only.
  std::size_t read_code(std::uint32_t id, std::uint64_t address, std::span<std::byte> bytes) const {
    const auto source = sources.find(id);
    std::size_t total = 0;
    while (total < bytes.size()) {
      const auto from = [&](const Device& device) {
        return copy_code(device, address + total, bytes.subspan(total));
      };
      std::size_t size = source == sources.end() ? 0 : from(*source->second.core);
      for (auto next = snapshot.devices.begin(); size == 0 && next != snapshot.devices.end();) {
        size = from(next++->second);
      }
      if (size == 0) break;
      total += size;
    }
    return total;
  }

  void on_range(std::uint8_t id, const ocsd_generic_trace_elem& element) {
    const std::optional<Isa> isa = isa_of(element.isa);
    sources[id].isa = isa.value_or(sources[id].isa);
    sources[id].overflowed = false;
    // Instructions without a path still count, as an empty range that can yield no address.
    const bool has_path = isa && element.elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE;
    listener->executed({.start = element.st_addr,
                        .end = has_path ? element.en_addr : element.st_addr,
                        .count = element.num_instr_range,
                        .source = id,
                        .isa = sources[id].isa,
                        .last_size = static_cast<std::uint8_t>(element.last_instr_sz),
                        .transfer = transfer_of(element)});
  }

  void on_gap(std::uint8_t id, bool by_overflow) {
    if (by_overflow && !std::exchange(sources[id].overflowed, true)) listener->overflow(id);
    listener->gap(id);
  }

  void on_element(std::uint64_t offset, std::uint8_t id, const ocsd_generic_trace_elem& element) {
    if (!sources.contains(id)) return;
    switch (element.elem_type) {
      case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
      case OCSD_GEN_TRC_ELEM_I_RANGE_NOPATH:
        return on_range(id, element);
      case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
        sources[id].isa = isa_of(element.isa).value_or(sources[id].isa);
        return;
      case OCSD_GEN_TRC_ELEM_EXCEPTION:
        return listener->exception(
            id, sources[id].isa,
            element.excep_ret_addr ? std::optional(element.en_addr) : std::nullopt);
      case OCSD_GEN_TRC_ELEM_ADDR_NACC:
        return listener->unreadable(id, element.st_addr);
      case OCSD_GEN_TRC_ELEM_NO_SYNC:
        if (element.unsync_eot_info == UNSYNC_BAD_PACKET) note_invalid(offset);
        return on_gap(id, element.unsync_eot_info == UNSYNC_OVERFLOW);
      case OCSD_GEN_TRC_ELEM_TRACE_ON:
        return on_gap(id, element.trace_on_reason == TRACE_ON_OVERFLOW);
      case OCSD_GEN_TRC_ELEM_EO_TRACE:
      case OCSD_GEN_TRC_ELEM_ADDR_UNKNOWN:
        return listener->gap(id);
      default:
        return;
    }
  }

  void connect_callbacks() {
    const auto on_trace = [](const void* context, ocsd_trc_index_t offset, std::uint8_t id,
                             const ocsd_generic_trace_elem* element) {
      auto& state = *static_cast<State*>(const_cast<void*>(context));
      try {
        state.on_element(offset, id, *element);
      } catch (...) {
        state.thrown = std::current_exception();
        return OCSD_RESP_FATAL_SYS_ERR;
      }
      return OCSD_RESP_CONT;
    };
    const auto on_read = [](const void* context, ocsd_vaddr_t address, ocsd_mem_space_acc_t,
                            std::uint8_t id, std::uint32_t size, std::uint8_t* bytes) {
      const auto space = std::as_writable_bytes(std::span(bytes, size));
      return static_cast<std::uint32_t>(
          static_cast<const State*>(context)->read_code(id, address, space));
    };
    ocsd_err_t error = ocsd_dt_set_gen_elem_outfn(tree.get(), on_trace, this);
    if (error == OCSD_OK) {
      error = ocsd_dt_add_callback_trcid_mem_acc(tree.get(), 0, OCSD_VA_MASK, OCSD_MEM_SPACE_ANY,
                                                 on_read, this);
    }
    if (error != OCSD_OK) Error{Errc::system, "OpenCSD: " + error_text(error)}.raise();
  }

  void create_tree() {
    using Format = TraceBuffer::Format;
    tree.reset(ocsd_create_dcd_tree(
        buffer.format == Format::single_source ? OCSD_TRC_SRC_SINGLE : OCSD_TRC_SRC_FRAME_FORMATTED,
        buffer.format == Format::frames ? OCSD_DFRMTR_FRAME_MEM_ALIGN : OCSD_DFRMTR_HAS_FSYNCS));
    if (!tree) Error{Errc::system, "OpenCSD cannot create a decoder"}.raise();
    for (const auto& [core, source] : buffer.sources) {
      add_source(snapshot.devices.at(core), snapshot.devices.at(source));
    }
    connect_callbacks();
  }

  // False if the decoder gave up; `used` then says how far it came.
  bool process(ocsd_datapath_op_t operation, std::uint64_t offset, Bytes bytes,
               std::uint32_t& used) {
    ocsd_datapath_resp_t response = OCSD_RESP_FATAL_SYS_ERR;
    const bool survived = survives([&] {
      response = ocsd_dt_process_data(tree.get(), operation, static_cast<ocsd_trc_index_t>(offset),
                                      static_cast<std::uint32_t>(bytes.size()),
                                      reinterpret_cast<const uint8_t*>(bytes.data()), &used);
    });
    if (thrown) std::rethrow_exception(thrown);
    if (!survived) {
      // OpenCSD 1.3 crashes on a Mispredict packet that comes straight after an address.
      if (++crashes > max_crashes) {
        Error{Errc::malformed_data, "buffer " + buffer.name + ": OpenCSD keeps crashing on its " +
                                        "trace, last near byte " + std::to_string(offset)}
            .raise();
      }
      std::ignore = tree.release();
      create_tree();
      used = static_cast<std::uint32_t>(bytes.size());
    }
    return !OCSD_DATA_RESP_IS_FATAL(response);
  }
};

CoreSightDecoder::CoreSightDecoder(const Snapshot& snapshot, const TraceBuffer& buffer)
    : state_(new State{snapshot, buffer}) {
  if (buffer.format == TraceBuffer::Format::single_source && buffer.sources.size() > 1) {
    Error{Errc::malformed_data,
          "buffer " + buffer.name + " is source_data, yet has several sources"}
        .raise();
  }
  state_->create_tree();
}

CoreSightDecoder::~CoreSightDecoder() = default;

bool CoreSightDecoder::has_sources() const { return !state_->sources.empty(); }

CodeReader CoreSightDecoder::code_reader() const {
  return std::bind_front(&State::read_code, state_.get());
}

std::vector<std::string> CoreSightDecoder::decode(TraceListener& listener) {
  if (!has_sources()) return {};
  state_->listener = &listener;
  const TraceBuffer::Format format = state_->buffer.format;
  const std::size_t unit = format == TraceBuffer::Format::frames                ? frame_bytes
                           : format == TraceBuffer::Format::synchronized_frames ? 4
                                                                                : 1;
  std::vector<std::string> faults;
  std::uint64_t offset = 0;
  std::uint32_t used = 0;
  for (Bytes rest : state_->buffer.parts) {
    while (rest.size() >= unit) {
      const Bytes block = rest.first(std::min(block_bytes, rest.size() / unit * unit));
      used = 0;
      const bool decoded = state_->process(OCSD_OP_DATA, offset, block, used) && used > 0;
      const std::size_t step = std::clamp<std::size_t>(used / unit * unit, unit, block.size());
      offset += step;
      rest = rest.subspan(step);
      if (decoded) continue;
      state_->note_invalid(offset);
      state_->process(OCSD_OP_RESET, offset, {}, used);
    }
    offset += rest.size();
    if (rest.empty()) continue;
    faults.push_back("cut off inside a frame, at byte " + std::to_string(offset));
  }
  if (!state_->process(OCSD_OP_EOT, offset, {}, used)) state_->note_invalid(offset);
  if (state_->invalid_places > 0) {
    faults.push_back("invalid trace in " + counted(state_->invalid_places, "place") +
                     ", the first near byte " + std::to_string(state_->first_invalid) +
                     "; decoding went on at the next sync packet");
  }
  return faults;
}

}  // namespace pmu64::monitor
