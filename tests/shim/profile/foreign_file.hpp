// Lays out perf.data as another machine would, sharing no code with the library's writer.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

namespace pmu64 {

class ForeignFile {
 public:
  static constexpr std::uint64_t ip_time_and_id = 0x10005;
  static constexpr std::uint64_t with_branches = ip_time_and_id | 0x800;

  explicit ForeignFile(std::endian order = std::endian::little, unsigned long_bits = 64)
      : order_(order), long_bits_(long_bits) {}

  std::string integer(std::uint64_t value, unsigned size) const {
    std::string bytes;
    for (unsigned index = 0; index < size; ++index) {
      const unsigned place = order_ == std::endian::little ? index : size - 1 - index;
      bytes += static_cast<char>(value >> (8 * place));
    }
    return bytes;
  }

  std::string words(std::initializer_list<std::uint64_t> values) const {
    std::string bytes;
    for (const std::uint64_t value : values) bytes += integer(value, 8);
    return bytes;
  }

  // A C bit-field that is declared `first` bits into a u64.
  std::uint64_t field(unsigned first, unsigned width = 1, std::uint64_t value = 1) const {
    return value << (order_ == std::endian::little ? first : 64 - first - width);
  }

  std::string text(std::string value) const {
    value.resize(64);
    return integer(value.size(), 4) + value;
  }

  // A software event, whose id is 100 plus its number.
  void add_event(std::uint64_t config, std::uint64_t sample_type = ip_time_and_id,
                 std::uint64_t flags = 0, std::uint32_t attr_size = 128) {
    std::string attr =
        integer(1, 4) + integer(attr_size, 4) + words({config, 1000, sample_type, 0, flags});
    attr.resize(attr_size);
    attrs_.push_back(attr);
  }

  void add_record(std::uint32_t type, const std::string& body, std::uint16_t misc = 1) {
    data += integer(type, 4) + integer(misc, 2) + integer(8 + body.size(), 2) + body;
  }
  void add_sample(std::uint64_t ip, std::uint64_t time, std::uint64_t id = 100) {
    add_record(9, words({id, ip, time}));
  }
  void end_round() { add_record(68, ""); }

  std::uint64_t data_offset() const { return 104 + attrs_.size() * (8 + attrs_[0].size() + 16); }

  // `hole` bytes of records are left for the caller to put after `data`.
  std::string head(std::uint64_t hole = 0) const {
    const std::uint64_t entry = attrs_[0].size() + 16;
    std::string bytes = words({0x32454c4946524550, 104, entry, 104 + 8 * attrs_.size(),
                               entry * attrs_.size(), data_offset(), data.size() + hole, 0, 0});
    std::vector<std::uint64_t> longs(256 / long_bits_);
    for (const auto& [bit, content] : features) longs[bit / long_bits_] |= 1ULL << bit % long_bits_;
    for (const std::uint64_t value : longs) bytes += integer(value, long_bits_ / 8);
    for (std::size_t index = 0; index < attrs_.size(); ++index) bytes += words({100 + index});
    for (std::size_t index = 0; index < attrs_.size(); ++index) {
      bytes += attrs_[index] + words({104 + 8 * index, 8});
    }
    return bytes + data;
  }

  std::string whole() const {
    std::string bytes = head();
    std::string sections;
    const std::uint64_t first = bytes.size() + 16 * features.size();
    for (const auto& [bit, content] : features) {
      bytes += words({first + sections.size(), content.size()});
      sections += content;
    }
    return bytes + sections;
  }

  std::string data;
  std::map<unsigned, std::string> features;

 private:
  std::endian order_;
  unsigned long_bits_;
  std::vector<std::string> attrs_;
};

}  // namespace pmu64
