#include "kernel_audit/verdict/sightings.hpp"

#include <set>

#include "kernel_audit/entries/owner.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Move;
using symbolic::Object;
using symbolic::ObjectId;
using symbolic::Term;
using symbolic::View;

/// Through how many copies within the kernel the program's bytes are traced.
constexpr int max_copies = 4;

bool is_what_is_copied(const View& view, Move::End buffer, Term size) {
  const code::TypeRef type = code::element_of(view.type);
  return type->is_public || (view.offset == buffer.offset && type->record_name &&
                             (!points_into_kernel(type) || is_multiple(size, type->size)));
}

/// Whether a size is the record's, a multiple or the lesser of it, or a length that is held to it.
bool is_measured_by(Term size, const symbolic::Measure& measure, int depth = 0) {
  using symbolic::Kind;
  if (size == measure.length || size->is(measure.view.type->size)) return true;
  const bool has_parts = size->kind == Kind::Choice || size->kind == Kind::Multiply ||
                         size->kind == Kind::SignExtend ||
                         (size->kind == Kind::Concat && size->a->is(0));
  return has_parts && depth < 4 &&
         llvm::any_of(
             std::array{size->a, size->b, size->c},
             [&](Term it) {
               return it && it->width > 1 && is_measured_by(it, measure, depth + 1);
             });
}

bool has_room(code::TypeRef type, std::uint64_t size) {
  if (type->size < size) return false;
  if (type->kind == code::Type::Kind::Array) return !code::element_of(type)->is_record();
  return type->is_record() && llvm::any_of(type.file->fields_of(*type), [&](const code::Field& it) {
           return has_room(type.type(it.type), size);
         });
}

class Tracer {
 public:
  Tracer(symbolic::World& world, const symbolic::Trace& trace) : world_(world) {
    for (const View& view : trace.views) views_[view.object].push_back(&view);
    for (const Move& move : trace.moves) {
      if (move.from && move.to && !is_program(move.from) && !is_program(move.to)) {
        onward_[move.from->object].push_back(&move);
        backward_[move.to->object].push_back(&move);
      }
    }
    for (const Move& move : trace.moves) {
      for (const bool is_write : {false, true}) {
        const std::optional<Move::End>& own = is_write ? move.to : move.from;
        const std::optional<Move::End>& other = is_write ? move.from : move.to;
        if (!is_program(own)) continue;
        RegionUse& use = uses_[own->object];
        use.touches.push_back({&move, own->offset, is_write});
        if (!other) continue;
        turns_[{other->object, move.where.place.line, is_write}].insert(
            position_of(use.touches.back(), other->object));
      }
    }
    for (auto& [region, use] : uses_) {
      for (const RegionUse::Touch& touch : use.touches) {
        if (const std::optional<Move::End>& other =
                touch.is_write ? touch.move->from : touch.move->to)
          follow(use, touch, *other, touch.offset, touch.move->size, 0);
      }
      for (const View* view : views_[region]) {
        const auto touch =
            llvm::find_if(use.touches, [&](const auto& it) { return it.offset == view->offset; });
        const bool starts_copy = touch != use.touches.end();
        use.sightings.push_back({view->offset, view, starts_copy ? touch->move->size : nullptr,
                                 starts_copy ? touch->move : nullptr});
      }
    }
  }

  /// Code may move a record as plain bytes, and name its type only for the size.
  void add_measured(const symbolic::Trace& trace) {
    for (const symbolic::Measure& measure : trace.measures) {
      const code::TypeRef type = measure.view.type;
      const auto is_of_type = [&](const Sighting& it) {
        return it.view->type.string(it.view->type->spelling) == type.string(type->spelling);
      };
      if (llvm::any_of(
              uses_, [&](const auto& it) { return llvm::any_of(it.second.sightings, is_of_type); }))
        continue;
      for (auto& [region, use] : uses_) {
        for (const RegionUse::Touch& touch : use.touches) {
          const bool is_typed = llvm::any_of(use.sightings, [&](const Sighting& it) {
            const code::TypeRef seen = it.view->type;
            return it.offset <= touch.offset && touch.offset < it.offset + seen->size &&
                   (seen->is_record() || seen->is_wide);
          });
          if (!is_typed && is_measured_by(touch.move->size, measure))
            use.sightings.push_back({touch.offset, &measure.view, touch.move->size, touch.move});
        }
      }
    }
  }

  RegionUses take() { return std::move(uses_); }

 private:
  bool is_program(const std::optional<Move::End>& end) {
    return end && world_[end->object].kind == Object::Kind::Program;
  }

  /// The copies within the kernel that fill a buffer for the program, or pass on what it gave.
  llvm::ArrayRef<const Move*> copies_of(ObjectId buffer, bool is_write) {
    return (is_write ? backward_ : onward_)[buffer];
  }

  /// How many of those come before the touch.
  std::size_t position_of(RegionUse::Touch touch, ObjectId buffer) {
    const llvm::ArrayRef<const Move*> all = copies_of(buffer, touch.is_write);
    return llvm::lower_bound(all, touch.move) - all.begin();
  }

  /// A loop may use one buffer in every turn. Only the copies of its own turn concern a touch, and
  /// to follow them all would take quadratic time.
  llvm::ArrayRef<const Move*> copies_around(RegionUse::Touch touch, ObjectId buffer) {
    const std::set<std::size_t>& turns =
        turns_[{buffer, touch.move->where.place.line, touch.is_write}];
    const auto turn = turns.find(position_of(touch, buffer));
    const auto next = std::next(turn);
    llvm::ArrayRef<const Move*> own = copies_of(buffer, touch.is_write);
    // A buffer is filled before the program gets it, and emptied after the program has filled it.
    if (next != turns.end()) own = own.take_front(touch.is_write ? *turn : *next);
    return turn == turns.begin() ? own : own.drop_front(touch.is_write ? *std::prev(turn) : *turn);
  }

  /// `size` bytes at `buffer` are the program's from `offset` on.
  void follow(RegionUse& use, RegionUse::Touch touch, Move::End buffer, std::int64_t offset,
              Term size, int copies) {
    const llvm::ArrayRef<const Move*> further = copies == 0
                                                    ? copies_around(touch, buffer.object)
                                                    : copies_of(buffer.object, touch.is_write);
    if (!seen_.emplace(&use, buffer.object, buffer.offset, offset, size->id, further.end()).second)
      return;
    const auto most =
        static_cast<std::int64_t>(std::min<std::uint64_t>(size->high, symbolic::unbounded));
    const auto is_inside = [&](std::int64_t at) {
      return at >= buffer.offset && at < buffer.offset + most;
    };
    const std::vector<const View*>& views = views_[buffer.object];
    const bool has_exact = llvm::any_of(views, [&](const View* view) {
      return view->offset == buffer.offset && view->type && size->is(view->type->size);
    });
    const bool has_public = size->is_constant() && public_.contains({&use, offset, size->value});
    // A buffer can lie inside such a record, and a mapped page has its descriptor's address here.
    std::int64_t own_end = INT64_MIN;
    for (const View* view : views) {
      if (!size->is_constant() && world_[buffer.object].is_state() && view->type && !view->shift &&
          points_into_kernel(view->type))
        own_end = std::max(own_end, view->offset + view->type->size);
    }
    for (const View* view : views) {
      const std::int64_t at = offset + view->offset - buffer.offset;
      if (view->shift && is_inside(view->offset)) use.shifted.push_back({at, view});
      if (view->shift || !is_inside(view->offset)) continue;
      // A record of the kernel's own that merely begins with the buffer, or goes on after it.
      const bool juts_out = view->offset + view->type->size > buffer.offset + most;
      if (juts_out && (has_exact || copies > 0 || view->offset > buffer.offset) &&
          (!view->type->is_public || copies > 0))
        continue;
      const bool starts_copy = view->offset == buffer.offset;
      // Within the kernel, plain bytes may be copied to and from an array of any numbers.
      const bool is_one_number =
          starts_copy && size->is(view->type->size) && view->type->kind != code::Type::Kind::Array;
      if (copies > 0 && !code::element_of(view->type)->is_record() && !is_one_number) continue;
      // Nor is the kernel's own record the program's if it is only copied to or from that.
      if ((!size->is_constant() || (copies > 0 && has_public)) && view->type->is_record() &&
          owner_of(view->type) == Owner::Kernel)
        continue;
      if (view->offset < own_end && !is_what_is_copied(*view, buffer, size)) continue;
      use.sightings.push_back({at, view,
                               starts_copy && (copies == 0 || view->type->is_wide) ? size : nullptr,
                               touch.move, copies > 0});
      if (view->type->is_public) public_.emplace(&use, at, view->type->size);
    }
    if (copies == max_copies) return;
    for (const Move* move : further) {
      const Move::End& near = touch.is_write ? *move->to : *move->from;
      if (!is_inside(near.offset)) continue;
      const bool fits =
          near.offset + move->size->high <= static_cast<std::uint64_t>(buffer.offset + most);
      follow(use, touch, touch.is_write ? *move->from : *move->to,
             offset + near.offset - buffer.offset,
             fits ? move->size : world_.terms.add(size, buffer.offset - near.offset), copies + 1);
    }
  }

  symbolic::World& world_;
  std::map<ObjectId, std::vector<const View*>> views_;
  std::map<ObjectId, std::vector<const Move*>> onward_;
  std::map<ObjectId, std::vector<const Move*>> backward_;
  std::set<std::tuple<const RegionUse*, ObjectId, std::int64_t, std::int64_t, std::uint32_t,
                      const void*>>
      seen_;
  /// For each buffer, line and direction of a touch, its positions among the buffer's copies.
  std::map<std::tuple<ObjectId, unsigned, bool>, std::set<std::size_t>> turns_;
  /// The offset and the size of each public type that was sighted.
  std::set<std::tuple<const RegionUse*, std::int64_t, std::uint64_t>> public_;
  RegionUses uses_;
};

}  // namespace

bool is_multiple(Term size, std::uint64_t of, int depth) {
  if (depth > 10 || of == 0) return false;
  switch (size->kind) {
    case symbolic::Kind::Constant:
      // A size that overflows becomes all ones.
      return size->value % of == 0 || size->value == symbolic::mask_of(size->width);
    case symbolic::Kind::Multiply:
      return is_multiple(size->b, of) || is_multiple(size->a, of);
    case symbolic::Kind::Choice:
      return is_multiple(size->b, of, depth + 1) && is_multiple(size->c, of, depth + 1);
    case symbolic::Kind::SignExtend:
      return is_multiple(size->a, of);
    case symbolic::Kind::Concat:
      return size->a->is(0) ? is_multiple(size->b, of)
                            : size->b->is(0) && (1ULL << size->b->width) % of == 0;
    default:
      return false;
  }
}

bool moves_plain_bytes(const RegionUses& uses, std::uint64_t size) {
  // A lone number, such as a length or a result, has no room for a record.
  constexpr std::uint64_t largest_number = 8;
  std::uint64_t plain = 0;
  for (const RegionUse& use : llvm::make_second_range(uses)) {
    if (llvm::any_of(use.sightings,
                     [&](const Sighting& it) { return has_room(it.view->type, size); }))
      return true;
    std::set<std::int64_t> offsets;
    for (const RegionUse::Touch& touch : use.touches) {
      const Term moved = touch.move->size;
      const std::uint64_t most = std::min<std::uint64_t>(moved->high, symbolic::unbounded);
      const auto covers = [&](const Sighting& it) {
        const code::TypeRef type = it.view->type;
        return it.offset <= touch.offset &&
               (std::cmp_less_equal(touch.offset + most, it.offset + type->size) ||
                (it.copied == moved && is_multiple(moved, type->size)));
      };
      if (llvm::none_of(use.sightings, covers) && offsets.insert(touch.offset).second)
        plain += most;
      if (plain > largest_number) return true;
    }
  }
  return false;
}

RegionUses region_uses(symbolic::World& world, const symbolic::Trace& trace) {
  Tracer tracer(world, trace);
  tracer.add_measured(trace);
  return tracer.take();
}

}  // namespace abiparity::audit
