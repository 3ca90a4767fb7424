#include "kernel_audit/symbolic/circuit.hpp"

namespace abiparity::symbolic {
namespace {

/// With how many earlier multiplications or divisions a new one is tied.
constexpr std::size_t max_ties = 24;
/// Beyond so many pairs of what two terms choose among, only the very same are matched.
constexpr std::size_t max_leaf_pairs = 400;

bool is_comparison(Term term) {
  return term->kind >= Kind::Equal && term->kind <= Kind::SignedLess;
}

bool is_costly(Term term) {
  const bool is_two_shifts =
      term->kind == Kind::Multiply && term->b->is_constant() && std::popcount(term->b->value) <= 2;
  return term->kind >= Kind::Multiply && term->kind <= Kind::SignedRemainder && !is_two_shifts;
}

}  // namespace

Bits Circuit::exact(Term term) {
  Bits result;
  if (term->kind <= Kind::Undefined) {
    for (unsigned i = 0; i < term->width; ++i) result.push_back(term->value >> i & 1 ? yes : no);
    return result;
  }
  if (term->kind == Kind::Read) {
    const unsigned bytes = term->width / 8;
    for (unsigned i = 0; i < bytes; ++i) {
      Bits& byte = bytes_[{term->a, term->offset() + (is_big_endian_ ? bytes - 1 - i : i)}];
      while (byte.size() < 8) byte.push_back(fresh());
      result.append(byte);
    }
    return result;
  }
  Bits a = bits_of(term->a);
  Bits b = term->b ? bits_of(term->b) : Bits();
  const auto each = [&](auto gate) {
    for (const auto [one, other] : llvm::zip(a, b)) result.push_back(gate(one, other));
    return result;
  };
  switch (term->kind) {
    case Kind::Not:
      return {-a[0]};
    case Kind::And:
    case Kind::BitAnd:
      return each([&](int one, int other) { return both(one, other); });
    case Kind::BitOr:
      return each([&](int one, int other) { return either(one, other); });
    case Kind::BitXor:
      return each([&](int one, int other) { return differ(one, other); });
    case Kind::Subtract:
      for (int& bit : b) bit = -bit;
      [[fallthrough]];
    case Kind::Add:
      result = sum(a, b, term->kind == Kind::Add ? no : yes);
      result.pop_back();
      return result;
    case Kind::Multiply:
      return product(a, b);
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
    case Kind::SignedShiftRight:
      return shift(term->kind, a, b);
    case Kind::Equal:
      return {equal(a, b)};
    case Kind::SignedLess:
      std::swap(a.back(), b.back());
      [[fallthrough]];
    case Kind::Less:
      return {less(a, b)};
    case Kind::Choice:
      return choose(a[0], b, bits_of(term->c));
    case Kind::Extract:
      return Bits(llvm::ArrayRef(a).slice(term->value, term->width));
    case Kind::Concat:
      b.append(a);
      return b;
    case Kind::SignExtend:
      a.resize(term->width, a.back());
      return a;
    default:
      return division(term->kind, a, b);
  }
}

/// States that equal operands give equal results. A solver takes very long to find that out from
/// two multipliers.
void Circuit::tie_to_its_like(Term term) {
  std::size_t ties = 0;
  for (const Term other : llvm::reverse(costly_)) {
    if (other->kind != term->kind || other->width != term->width) continue;
    if (term->b->is_constant() && other->b != term->b) continue;
    const auto same = [&](Term one, Term another) { return equal(bits_of(one), bits_of(another)); };
    int alike = both(same(term->a, other->a), same(term->b, other->b));
    if (term->kind == Kind::Multiply)
      alike = either(alike, both(same(term->a, other->b), same(term->b, other->a)));
    clause({-alike, same(term, other)});
    if (++ties == max_ties) break;
  }
  costly_.push_back(term);
}

const Bits& Circuit::bits_of(Term term) {
  if (const auto known = bits_.find(term); known != bits_.end()) return known->second;
  if (is_full()) return bits_[term] = Bits(term->width, no);
  if (is_comparison(term) && !term->a->is_constant() && !term->b->is_constant()) {
    const int same = alike(term->a, term->b);
    const int outcome = fresh();
    clause({-same, term->kind == Kind::Equal ? outcome : -outcome});
    unwired_.insert(term);
    return bits_[term] = {outcome};
  }
  if (!is_costly(term)) {
    Bits made = exact(term);
    return bits_[term] = std::move(made);
  }
  bits_of(term->a);
  bits_of(term->b);
  Bits& bits = bits_[term];
  for (unsigned i = 0; i < term->width; ++i) bits.push_back(term->high >> i ? fresh() : no);
  tie_to_its_like(term);
  unwired_.insert(term);
  return bits;
}

int Circuit::outline_of(Term condition, std::size_t count) {
  llvm::SetVector<Term> found;
  found.insert(condition);
  std::size_t next = 0;
  for (; next < std::min(count, found.size()); ++next) {
    const Term term = found[next];
    for (const Term part : {term->a, term->b, term->c}) {
      if (part && part->kind > Kind::Read && !part->is_array()) found.insert(part);
    }
  }
  for (const Term term : found.getArrayRef().drop_front(next)) {
    for (unsigned i = 0; i < term->width; ++i)
      bits_[term].push_back(term->high >> i ? fresh() : no);
  }
  auto inner = llvm::to_vector(found.getArrayRef().take_front(next));
  std::ranges::sort(inner, {}, &Node::id);
  for (const Term term : inner) {
    Bits bits = is_costly(term) ? bits_of(term) : exact(term);
    bits_[term] = std::move(bits);
  }
  return bits_of(condition)[0];
}

/// What a term chooses among, each with the literal that says it is chosen.
Circuit::Leaves Circuit::leaves_of(Term term) {
  Leaves leaves;
  // A term is newer than its operands, so all ways to it are known when it is taken.
  std::map<std::uint32_t, std::pair<Term, int>, std::greater<>> open{{term->id, {term, yes}}};
  while (!open.empty()) {
    const auto [part, is_reached] = open.extract(open.begin()).mapped();
    if (part->kind != Kind::Choice) {
      leaves[part] = is_reached;
      continue;
    }
    const int condition = bits_of(part->a)[0];
    for (const auto& [branch, way] : {std::pair(part->b, condition), {part->c, -condition}}) {
      int& ways = open.try_emplace(branch->id, branch, no).first->second.second;
      ways = either(ways, both(is_reached, way));
    }
  }
  return leaves;
}

int Circuit::alike_choices(Term a, Term b) {
  if (a->kind == b->kind && a->a == b->a)
    return choose(bits_of(a->a)[0], alike(a->b, b->b), alike(a->c, b->c));
  const Leaves own = leaves_of(a);
  const Leaves others = leaves_of(b);
  int result = no;
  for (const auto& [leaf, is_chosen] : own) {
    if (const int twin = others.lookup(leaf)) {
      result = either(result, both(is_chosen, twin));
    } else if (own.size() * others.size() <= max_leaf_pairs) {
      for (const auto& [other, is_other] : others) {
        if (const int same = alike(leaf, other); same != no)
          result = either(result, both(same, both(is_chosen, is_other)));
      }
    }
  }
  return result;
}

int Circuit::alike(Term a, Term b) {
  if (a == b) return yes;
  if (!a || !b || a->width != b->width || is_full()) return no;
  if (a->width == 1) return -differ(bits_of(a)[0], bits_of(b)[0]);
  const bool chooses = a->kind == Kind::Choice || b->kind == Kind::Choice;
  if (!chooses && a->kind <= Kind::Undefined && b->kind <= Kind::Undefined)
    return a->value == b->value ? yes : no;
  if (!chooses && (a->kind != b->kind || a->value != b->value)) return no;
  if (const int known = alike_.lookup({a, b})) return known;
  const auto operands = [&](Term first, Term second) {
    const int same = alike(a->a, first);
    return same == no ? no : both(same, both(alike(a->b, second), alike(a->c, b->c)));
  };
  int result = chooses ? alike_choices(a, b) : operands(b->a, b->b);
  if (!chooses && commutes(a->kind)) result = either(result, operands(b->b, b->a));
  return alike_[{a, b}] = result;
}

Model Circuit::found() {
  Model model(is_big_endian_);
  for (const auto& [place, byte] : bytes_)
    model.set_byte(place.first, place.second, value_of(byte));
  return model;
}

void Circuit::find_unwired(Term term, Model& model, llvm::DenseSet<Term>& seen,
                           std::vector<Term>& wrong) {
  const auto claimed = [&](Term part) { return value_of(bits_.at(part)); };
  if (!term || !seen.insert(term).second || claimed(term) == model.value_of(term)) return;
  if (unwired_.contains(term)) {
    if (is_comparison(term)) return wrong.push_back(term);
    if (claimed(term) != apply(term->kind, term->width, claimed(term->a), claimed(term->b)))
      wrong.push_back(term);
  }
  if (term->kind == Kind::Read) return;
  find_unwired(term->a, model, seen, wrong);
  find_unwired(term->kind == Kind::Choice && !claimed(term->a) ? term->c : term->b, model, seen,
               wrong);
}

bool Circuit::wire_up(Term condition, Model& model, std::size_t count) {
  llvm::DenseSet<Term> seen;
  std::vector<Term> wrong;
  find_unwired(condition, model, seen, wrong);
  for (const Term term : llvm::ArrayRef(wrong).take_front(count)) {
    clause({equal(bits_of(term), exact(term))});
    unwired_.erase(term);
  }
  return !wrong.empty();
}

}  // namespace abiparity::symbolic
