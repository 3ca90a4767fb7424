#include "kernel_audit/symbolic/model.hpp"

#include <llvm/ADT/StableHashing.h>
#include <llvm/Support/MathExtras.h>

namespace abiparity::symbolic {
namespace {

void add_reads(Term term, Model* model, Reads& reads, llvm::DenseSet<Term>& seen) {
  if (!term || !seen.insert(term).second) return;
  if (term->kind == Kind::Choice && model)
    return add_reads(model->holds(term->a) ? term->b : term->c, model, reads, seen);
  if (term->kind == Kind::Read) reads.insert(term);
  if (term->kind == Kind::Source && term->origin() != Origin::Computed) return;
  for (const Term operand : {term->a, term->b, term->c}) add_reads(operand, model, reads, seen);
}

}  // namespace

Reads reads_in(llvm::ArrayRef<Term> terms, Model* model) {
  Reads reads;
  llvm::DenseSet<Term> seen;
  for (const Term term : terms) add_reads(term, model, reads, seen);
  return reads;
}

std::vector<Term> as_replayed(Terms& terms, llvm::ArrayRef<Term> reads, Model& model) {
  llvm::DenseMap<Term, Term> known;
  const auto plain = [&](const auto& self, Term term) -> Term {
    if (const Term answer = known.lookup(term)) return answer;
    Term result = term;
    if (term->kind == Kind::Choice) {
      result = self(self, model.holds(term->a) ? term->b : term->c);
    } else if (term->kind == Kind::Read && term->a->a && term->a->origin() == Origin::State) {
      result =
          terms.read(terms.source(Origin::State, terms.name_of(term->a), self(self, term->a->a)),
                     term->offset(), term->width / 8);
    } else if (term->kind >= Kind::Add && term->kind <= Kind::BitXor) {
      const Term left = self(self, term->a);
      result = terms.binary(term->kind, left, self(self, term->b));
    } else if (term->kind == Kind::SignExtend || (term->kind == Kind::Concat && term->a->is(0))) {
      result = terms.resize(self(self, term->b ? term->b : term->a), term->width, !term->b);
    }
    return known[term] = result;
  };
  std::vector<Term> result;
  for (const Term read : reads) result.push_back(plain(plain, read));
  return result;
}

void Model::set_byte(Term source, std::int64_t offset, std::uint8_t value) {
  sources_[source->id][offset] = value;
  if (!values_.empty()) values_.clear();
}

void Model::set(Term read, std::uint64_t value) {
  const unsigned bytes = read->width / 8;
  for (unsigned i = 0; i < bytes; ++i)
    set_byte(read->a, read->offset() + (is_big_endian_ ? bytes - 1 - i : i), value >> i * 8);
}

Model Model::restricted_to(llvm::ArrayRef<Term> reads) {
  Model result(is_big_endian_);
  for (const Term read : reads) result.set(read, value_of(read));
  return result;
}

Model Model::scrambled(std::mt19937& random) const {
  Model result(is_big_endian_);
  result.sources_ = sources_;
  for (auto& [id, bytes] : result.sources_) {
    std::optional<std::uint32_t> word;
    for (auto& [offset, byte] : bytes) {
      const std::optional<std::uint32_t> words[] = {{}, {}, 1, ~0U, random()};
      if (offset % 4 == 0) word = words[random() % std::size(words)];
      if (word) byte = *word >> (is_big_endian_ ? ~offset & 3 : offset & 3) * 8;
    }
  }
  return result;
}

std::uint8_t Model::byte_of(Term source, std::int64_t offset) {
  const auto own = sources_.find(source->id);
  if (own == sources_.end()) return 0;
  const auto byte = own->second.find(offset);
  return byte == own->second.end() ? 0 : byte->second;
}

std::uint64_t Model::value_of(Term term) {
  if (term->kind <= Kind::Undefined) return term->value;
  if (const auto known = values_.find(term); known != values_.end()) return known->second;
  const std::uint64_t value = evaluate(term);
  return values_[term] = value;
}

std::uint64_t Model::evaluate(Term term) {
  switch (term->kind) {
    case Kind::Read: {
      std::uint64_t value = 0;
      const unsigned bytes = term->width / 8;
      for (unsigned i = 0; i < bytes; ++i)
        value =
            value << 8 | byte_of(term->a, term->offset() + (is_big_endian_ ? i : bytes - 1 - i));
      return value;
    }
    case Kind::Not:
      return !holds(term->a);
    case Kind::And:
      return holds(term->a) && holds(term->b);
    case Kind::Choice:
      return value_of(holds(term->a) ? term->b : term->c);
    case Kind::Extract:
      return value_of(term->a) >> term->value & mask_of(term->width);
    case Kind::Concat:
      return value_of(term->a) << term->b->width | value_of(term->b);
    case Kind::SignExtend:
      return llvm::SignExtend64(value_of(term->a), term->a->width) & mask_of(term->width);
    default:
      break;
  }
  if (!term->is_array())
    return apply(term->kind, term->a->width, value_of(term->a), value_of(term->b));
  // An array is only ever evaluated as a part of a key.
  const auto part = [&](Term operand) { return operand ? value_of(operand) : 0; };
  return llvm::stable_hash_combine(term->value, part(term->a), part(term->b), part(term->c));
}

}  // namespace abiparity::symbolic
