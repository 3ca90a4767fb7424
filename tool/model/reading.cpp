#include "model/reading.hpp"

#include <algorithm>

namespace abiparity {
namespace {

std::string words_for(const Choice& choice) {
  switch (choice.kind) {
    case Choice::Kind::Command:
      return "the compile command that has " + choice.name;
    case Choice::Kind::Time:
      return "a " + choice.value + "-bit time_t and off_t";
    case Choice::Kind::Compiler:
      return choice.value;
    default:
      return "-D" + choice.name + (choice.value == "1" ? "" : "=" + choice.value);
  }
}

}  // namespace

bool has_kind(const Choices& reading, Choice::Kind kind) {
  return std::ranges::count(reading, kind, &Choice::kind) > 0;
}

const Choice& choice_to_blame(const Choices& reading) {
  const auto parting = std::ranges::find_if(reading, &Choice::may_part_sides);
  return parting == reading.end() ? reading.back() : *parting;
}

Choices joined(Choices reading, const Choices& more) {
  std::erase_if(reading, [&](const Choice& choice) {
    return std::ranges::count(more, choice.name, &Choice::name) > 0;
  });
  reading.insert(reading.end(), more.begin(), more.end());
  std::ranges::sort(reading);
  return reading;
}

std::string describe(const Choices& reading) {
  std::string words;
  for (const Choice& choice : reading) words += (words.empty() ? "" : " and ") + words_for(choice);
  return words;
}

}  // namespace abiparity
