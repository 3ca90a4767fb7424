#include "kernel_audit/entries/sub_commands.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "kernel_audit/entries/operations.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Appetite;
using symbolic::Comparison;
using symbolic::Gap;
using symbolic::Term;
using symbolic::Trace;
using symbolic::World;

/// How many selectors are looked for, one within another.
constexpr std::size_t max_found_selectors = 2;
/// A register with fewer cases holds data.
constexpr std::size_t min_cases = 4;
constexpr std::uint32_t unused_value = 0x7e7f7e7d;
constexpr symbolic::Effort listing_effort{Appetite::Dispatch, 2, 20'000, 1'200'000};
constexpr symbolic::Effort searching_effort{Appetite::Dispatch, 1, 2'000, 20'000};

struct Case {
  std::string name;
  symbolic::Where where;
};
using Cases = llvm::MapVector<std::uint32_t, Case, std::map<std::uint32_t, unsigned>>;

/// The one Read that a term is made of, with constants alone; else null.
Term only_read(Term term) {
  if (term->kind == symbolic::Kind::Read) return term;
  if (term->is_array() || !term->a || term->kind == symbolic::Kind::Choice) return nullptr;
  if (!term->b || term->b->is_constant()) return only_read(term->a);
  return term->a->is_constant() ? only_read(term->b) : nullptr;
}

class Splitter {
 public:
  Splitter(Linker& linker, const Entry& entry, bool is_big_endian)
      : linker_(linker), entry_(entry), is_big_endian_(is_big_endian) {
    for (const code::SymbolRef function : own_functions(*entry.handler.file))
      whole_file_.functions.insert(function.name());
    // The kernel's converters lie in files of their own, and must be followed there.
    for (const auto& [caller, route] : entry.compat) {
      const code::File& file = *route.request.native.file;
      for (const code::Symbol& symbol : file.symbols) {
        const llvm::StringRef name = file.strings[symbol.name];
        if (route.request.native != entry.handler && symbol.is_function && !symbol.body &&
            name.contains("compat_"))
          result_.dispatch.functions.insert(name);
      }
    }
  }

  SubCommands list() {
    split({.name = entry_.name,
           .when = entry_.when,
           .pins = entry_.native.pins,
           .where = {entry_.handler.file, entry_.handler->place}},
          0);
    return std::move(result_);
  }

 private:
  void split(const SubCommand& base, std::size_t depth) {
    const std::size_t stated = entry_.branchings.size();
    const std::size_t most = stated + (entry_.search == Entry::Search::Registers
                                           ? max_found_selectors
                                           : entry_.search == Entry::Search::Memory);
    const std::optional<Branching> branching = depth < stated ? entry_.branchings[depth]
                                               : depth < most ? find_branching(base)
                                                              : std::nullopt;
    if (!branching) return add(base);
    bool is_tested = false;
    const Cases cases = cases_of(*branching, base, is_tested);
    const Selector& selector = branching->selector;
    const std::string label = selector.offset ? "cmd" : selector.place.name;
    const auto descend = [&](std::uint32_t value, const Case& it, const std::string& condition) {
      SubCommand next = base;
      next.pins.push_back({selector, value});
      if (it.where.file) next.where = it.where;
      if (branching->use == Branching::Use::Name) {
        next.name = it.name;
        next.number = value;
      } else if (branching->use == Branching::Use::When) {
        next.when += (next.when.empty() ? "" : " && ") + condition;
      }
      split(next, depth + 1);
    };
    for (const auto& [value, it] : cases) descend(value, it, label + " == " + it.name);
    if (!branching->given.empty()) return;
    if (!is_tested && cases.empty() && !branching->last) {
      SubCommand whole = base;
      if (!entry_.only_name.empty()) whole.name = entry_.only_name;
      return split(whole, depth + 1);
    }
    // One unused value stands for all that the handler compares with none.
    std::uint32_t other = branching->last ? branching->last : unused_value;
    while (cases.contains(other)) --other;
    if (other >= branching->first)
      descend(other, {base.name}, label + " is none of its named values");
  }

  void add(const SubCommand& command) {
    // One option may be served at two levels.
    const bool is_known = llvm::any_of(result_.all, [&](const SubCommand& it) {
      return it.name == command.name && it.when == command.when && it.name != entry_.name &&
             it.where.is_at(command.where);
    });
    if (!is_known) result_.all.push_back(command);
  }

  /// The first value of the program's that the handler's own file compares with several names.
  std::optional<Branching> find_branching(const SubCommand& base) {
    World world(is_big_endian_);
    pin(world, base.pins);
    const Trace trace = plain_run(world, linker_, entry_.native, whole_file_, searching_effort);
    llvm::MapVector<Term, llvm::DenseSet<Term>> numbers;
    for (const Comparison& it : trace.comparisons) {
      const Term read = only_read(it.term);
      if (read && it.is_equality && it.constant && it.constant->name)
        numbers[read].insert(it.number);
    }
    const bool is_in_memory = entry_.search == Entry::Search::Memory;
    const std::vector<Register> places =
        is_in_memory ? std::vector{argument_register} : entry_.native.registers;
    for (const auto& [read, named] : numbers) {
      for (const Register& place : places) {
        const Term value = value_in(world.terms, place);
        if (place.bytes != 4 || named.size() < (is_in_memory ? 2 : min_cases)) continue;
        if (!is_in_memory && read->a == value->a) return Branching{{place}};
        if (is_in_memory && read->a->a == value && read->offset() == 0 && read->width >= 32)
          return Branching{{place, 0, read->width / 8U}};
      }
    }
    return std::nullopt;
  }

  Trace discover(World& world, const Route& route) {
    Trace trace = plain_run(world, linker_, route, result_.dispatch, listing_effort);
    for (const llvm::StringRef name : trace.dispatchers.keys())
      result_.dispatch.functions.insert(name);
    return trace;
  }

  /// Whether a place lies in, or is reached through, a handler that another file judges.
  bool is_judged_elsewhere(const Trace& trace, const symbolic::Where& where) const {
    for (std::uint32_t at = where.frame; at != 0; at = trace.frames[at].caller.frame) {
      const code::SymbolRef function = trace.frames[at].function;
      if (entry_.kind != CallKind::SystemCall && function.file != entry_.handler.file &&
          is_shared_operation(function))
        return true;
    }
    return false;
  }

  /// The named elements of the tables that the selector is an index into.
  static void add_elements(const Trace& trace, Cases& cases) {
    for (const code::SymbolRef table : trace.tables) {
      const code::File& file = *table.file;
      const bool is_indexed = llvm::any_of(trace.command_tests, [&](const code::Node* node) {
        if (node < file.nodes.data() || node > &file.nodes.back()) return false;
        return node->op == code::Op::Index && file.child(*node, 0).op == code::Op::Global &&
               &file.symbols[file.child(*node, 0).detail] == table.entry;
      });
      for (const code::Designator& it : file.designators) {
        const code::ConstantRef constant{&file, &file.constants[it.constant]};
        if (is_indexed && &file.symbols[it.owner] == table.entry)
          cases.insert({static_cast<std::uint32_t>(constant->value),
                        {constant.name(), {&file, table->place}}});
      }
    }
  }

  /// `is_tested` is set even if all the cases are left to other files.
  Cases cases_of(const Branching& branching, const SubCommand& base, bool& is_tested) {
    World world(is_big_endian_);
    const Term command = world.terms.read(world.terms.source(symbolic::Origin::Command, ""), 0, 4);
    pin(world, base.pins);
    pin(world, branching.selector, command);
    Cases cases;
    // What such numbers lead to is followed if it is given an address of the program's.
    for (const auto& [name, value] : branching.given) cases[value] = {name};
    if (!cases.empty()) return cases;

    const Trace trace = discover(world, entry_.native);
    for (const Comparison& it : trace.comparisons) {
      if (!it.is_equality || !(it.term->taints & symbolic::FromCommand) ||
          it.where.file->is_built_in)
        continue;
      is_tested = true;
      if (is_judged_elsewhere(trace, it.where)) continue;
      const auto number = static_cast<std::uint32_t>(it.number->value);
      const bool is_named = it.constant && it.constant->name;
      // The selector may be shifted before it is compared.
      for (unsigned shift = 0; shift < 32; shift += 4) {
        symbolic::Model model(is_big_endian_);
        model.set(command, number << shift);
        if (model.value_of(it.term) != it.number->value) continue;
        std::string name = is_named ? it.constant.name() : std::to_string(number);
        if (is_named && it.constant->value != number)
          name += text(" + {0}", number - it.constant->value);
        // A handler may first hand on a range of numbers, whose names come later.
        const auto [known, is_new] = cases.insert({number << shift, {name, it.where}});
        if (!is_new && is_named && llvm::isDigit(known->second.name[0]))
          known->second = {name, it.where};
        break;
      }
    }
    add_elements(trace, cases);
    cases.remove_if([&](const auto& it) {
      return branching.last && (it.first < branching.first || it.first > branching.last);
    });
    // A handler that hands every number on has their names in its file at most.
    const code::File& home = *entry_.handler.file;
    for (const code::NamedConstant& it :
         cases.empty() && branching.last ? llvm::ArrayRef(home.constants) : std::nullopt) {
      if (it.name && it.value >= branching.first && it.value <= branching.last)
        cases.insert({static_cast<std::uint32_t>(it.value), {home.strings[it.name]}});
    }
    for (const Gap& gap : trace.gaps) {
      if (gap.kind == Gap::Kind::Steps && !result_.gap) result_.gap = gap;
    }
    for (const auto& [caller, route] : entry_.compat) {
      const bool is_shared = route.request.handlers == entry_.native.request.handlers &&
                             route.request.native == entry_.native.request.native;
      if (!route.request.handlers.empty() && (!is_shared || trace.asks_width))
        discover(world, route);
    }
    return cases;
  }

  Linker& linker_;
  const Entry& entry_;
  bool is_big_endian_;
  Dispatch whole_file_;
  SubCommands result_;
};

}  // namespace

SubCommands list_sub_commands(Linker& linker, const Entry& entry, bool is_big_endian) {
  return Splitter(linker, entry, is_big_endian).list();
}

Trace plain_run(World& world, Linker& linker, const Route& route, const Dispatch& dispatch,
                symbolic::Effort effort) {
  symbolic::Terms& terms = world.terms;
  symbolic::Request request = route.request;
  for (const Role role : route.roles) {
    request.arguments.push_back(
        wide_value_in(terms, role == Role::Length ? Register{"count"} : argument_register));
  }
  for (const auto [index, part] : route.operands)
    request.arguments.push_back(part_of(terms, wide_value_in(terms, route.registers[index]), part));
  request.effort = effort;
  request.followed = &dispatch.functions;
  return symbolic::run(world, linker, request);
}

}  // namespace abiparity::audit
