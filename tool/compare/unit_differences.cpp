#include "compare/unit_differences.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "model/layout.hpp"

namespace abiparity {
namespace {

const Record* item(const RecordPtr& record) { return record.get(); }
template <typename T>
const T* item(const T& declaration) {
  return &declaration;
}

template <typename T>
llvm::DenseMap<llvm::StringRef, const T*> by_name(const std::vector<T>& items) {
  llvm::DenseMap<llvm::StringRef, const T*> index(items.size());
  for (const T& entry : items) index[item(entry)->name] = &entry;
  return index;
}

template <typename Visit>
void for_each_list(Visit visit) {
  visit(&Unit::records);
  visit(&Unit::enumerations);
  visit(&Unit::constants);
  visit(&Unit::symbols);
  visit(&Unit::reached);
}

/// Compares all but places in the source.
class Equality {
 public:
  bool operator()(const RecordPtr& a, const RecordPtr& b) {
    if (a == b || !a || !b) return a == b;
    if (const auto known = records_.find({a.get(), b.get()}); known != records_.end())
      return known->second;
    const bool equal = std::tie(a->name, a->size, a->align, a->unnamed_bits) ==
                           std::tie(b->name, b->size, b->align, b->unnamed_bits) &&
                       all(a->members, b->members);
    return records_[{a.get(), b.get()}] = equal;
  }

  bool operator()(const Member& a, const Member& b) {
    return std::tie(a.name, a.bit_offset, a.bit_size, a.align) ==
               std::tie(b.name, b.bit_offset, b.bit_size, b.align) &&
           (*this)(a.type, b.type) && all(a.members, b.members);
  }

  bool operator()(const Type& a, const Type& b) {
    const auto key = [](const Type& it) {
      return std::tie(it.canonical, it.kind, it.is_signed, it.element_bits, it.extents,
                      it.byte_order, it.signature);
    };
    return key(a) == key(b) && (*this)(a.record, b.record) && all(a.parts, b.parts);
  }

  bool operator()(const TypePtr& a, const TypePtr& b) { return (*this)(*a, *b); }

  bool operator()(const Constant& a, const Constant& b) {
    return std::tie(a.value, a.validity, a.bits, a.is_ioctl) ==
               std::tie(b.value, b.validity, b.bits, b.is_ioctl) &&
           (a.validity == Validity::Valid || same_definition(a, b)) && all(a.measures, b.measures);
  }

  bool operator()(const Enumeration& a, const Enumeration& b) const { return a.size == b.size; }

  bool operator()(const Symbol& a, const Symbol& b) {
    return a.kind == b.kind && a.definition == b.definition && a.link_name == b.link_name &&
           (*this)(a.type, b.type);
  }

 private:
  template <typename T>
  bool all(const std::vector<T>& a, const std::vector<T>& b) {
    return std::ranges::equal(a, b, std::ref(*this));
  }

  llvm::DenseMap<std::pair<const Record*, const Record*>, bool> records_;
};

bool have_one_layout(const Record& one, const Record& other) {
  return one.size == other.size &&
         std::ranges::equal(flatten(one), flatten(other), [](const Field& a, const Field& b) {
           return a.range() == b.range() &&
                  a.member->type.element_bits == b.member->type.element_bits &&
                  (a.path == b.path || a.is_padding || b.is_padding);
         });
}

}  // namespace

std::vector<std::string> new_or_changed_names(const Unit& unit, const Unit& other) {
  std::vector<std::string> names;
  Equality are_equal;
  for_each_list([&](auto list) {
    const auto known = by_name(unit.*list);
    for (const auto& entry : other.*list) {
      const auto* namesake = known.lookup(item(entry)->name);
      if (!namesake || !are_equal(*namesake, entry)) names.push_back(item(entry)->name);
    }
  });
  for (const Code& code : other.code) {
    const auto is_same = [&](const Code& it) {
      return it.digest == code.digest && it.name == code.name;
    };
    if (llvm::none_of(unit.code, is_same)) names.push_back(code.name);
  }
  return names;
}

std::vector<std::string> names_laid_out_otherwise(const Unit& unit, const Unit& other,
                                                  bool with_constants) {
  std::vector<std::string> names;
  const auto records = by_name(other.records);
  for (const RecordPtr& record : unit.records) {
    const RecordPtr* namesake = records.lookup(record->name);
    if (namesake && !have_one_layout(*record, **namesake)) names.push_back(record->name);
  }
  const auto constants = by_name(other.constants);
  for (const Constant& constant : unit.constants) {
    if (!with_constants && !constant.is_ioctl) continue;
    const Constant* namesake = constants.lookup(constant.name);
    if (namesake && namesake->value != constant.value) names.push_back(constant.name);
  }
  return names;
}

void add_what_is_lacking(const Unit& unit, Unit& other) {
  for_each_list([&](auto list) {
    auto lacking = unit.*list;
    const auto known = by_name(other.*list);
    std::erase_if(lacking, [&](const auto& it) { return known.contains(item(it)->name); });
    llvm::append_range(other.*list, lacking);
  });
}

void undo_changes(const Unit& unit, Unit& other,
                  llvm::function_ref<bool(const SourceFile&)> is_picked) {
  const auto is_in_picked = [&](const auto& entry) {
    const Location& location = item(entry)->location;
    return location.source && is_picked(*location.source);
  };
  for_each_list([&](auto list) {
    if (llvm::none_of(other.*list, is_in_picked)) return;
    const auto known = by_name(unit.*list);
    std::erase_if(other.*list, [&](const auto& it) {
      return is_in_picked(it) && !known.contains(item(it)->name);
    });
    for (auto& entry : other.*list) {
      if (is_in_picked(entry)) entry = *known.lookup(item(entry)->name);
    }
  });
}

void drop_what_is_new(const Unit& unit, Unit& other) {
  for_each_list([&](auto list) {
    const auto known = by_name(unit.*list);
    std::erase_if(other.*list, [&](const auto& it) { return !known.contains(item(it)->name); });
  });
}

}  // namespace abiparity
