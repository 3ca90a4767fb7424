// Puts a sample's user frames back into it, where the kernel wrote them to a later record because
// it could walk the stack only on its way back to user space. The reader passes all records
// through.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "pmu64/perf_data_reader.hpp"

namespace pmu64::perfdata {

class DeferredCallchains {
 public:
  explicit DeferredCallchains(const PerfDataReader::Visitor& visit) : visit_(visit) {}

  /// Passes the entry on, but holds a sample until its frames come.
  void add(const PerfDataEntry& entry);
  /// Passes on, as they are, the samples whose frames never came.
  void finish();

 private:
  using Key = std::pair<std::uint32_t, std::uint64_t>;  // The thread and the cookie.
  struct Waiting {
    Key key;
    std::vector<std::byte> bytes;
    std::uint32_t event;
    const Decoder* decoder;
  };
  using Index = std::multimap<Key, std::list<Waiting>::iterator>;

  void release(Index::iterator place, const Words* frames);

  const PerfDataReader::Visitor& visit_;
  std::list<Waiting> oldest_first_;
  Index index_;
  std::size_t held_bytes_ = 0;
};

}  // namespace pmu64::perfdata
