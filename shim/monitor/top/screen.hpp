// Where `pmu64 top` draws. It asks no more of a terminal than a VT100 on a serial line can do; a
// file, a pipe or a dumb terminal gets one table after another.
#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <vector>

namespace pmu64::monitor {

class Screen {
 public:
  /// With `may_read_keys`, a terminal's keys arrive one by one, without echo, until this ends.
  explicit Screen(bool may_read_keys);
  Screen(const Screen&) = delete;
  ~Screen();

  /// Readable when a key was pressed, or -1.
  int keys() const;
  /// Takes a key if there is one, and tells whether it asks to quit.
  bool reads_quit() const;

  std::size_t rows() const;
  void show(const std::vector<std::string>& lines) const;

 private:
  void take_keyboard() const;

  bool is_terminal_;
  bool can_redraw_;
  std::optional<termios> own_modes_;
};

}  // namespace pmu64::monitor
