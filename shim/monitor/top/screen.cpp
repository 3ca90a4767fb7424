#include "screen.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "text_output.hpp"

namespace pmu64::monitor {
namespace {

// A serial line does not know its size.
winsize terminal_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0 || size.ws_col == 0)
    return {.ws_row = 24, .ws_col = 80};
  return size;
}

// A job in the background would be stopped for touching the keyboard. A serial console often has no
// job control at all.
bool is_in_foreground() {
  const pid_t group = tcgetpgrp(STDIN_FILENO);
  return group < 0 || group == getpgrp();
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_character = (static_cast<unsigned char>(text[at]) & 0xc0) != 0x80;
    if (starts_character && count-- == 0) return text.substr(0, at);
  }
  return text;
}

bool is_dumb() {
  const char* kind = std::getenv("TERM");
  return kind != nullptr && std::string_view(kind) == "dumb";
}

}  // namespace

Screen::Screen(bool may_read_keys)
    : is_terminal_(isatty(STDOUT_FILENO) == 1), can_redraw_(is_terminal_ && !is_dumb()) {
  if (termios modes{};
      may_read_keys && is_terminal_ && is_in_foreground() && tcgetattr(STDIN_FILENO, &modes) == 0) {
    own_modes_ = modes;
  }
  take_keyboard();
}

Screen::~Screen() {
  if (keys() >= 0) tcsetattr(STDIN_FILENO, TCSANOW, &*own_modes_);
}

void Screen::take_keyboard() const {
  if (keys() < 0) return;
  termios modes = *own_modes_;
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

int Screen::keys() const { return own_modes_ && is_in_foreground() ? STDIN_FILENO : -1; }

bool Screen::reads_quit() const {
  pollfd keyboard{keys(), POLLIN};
  if (poll(&keyboard, 1, 0) <= 0) return false;
  char key = 0;
  return read(STDIN_FILENO, &key, 1) != 1 || key == 'q' || key == 'Q';
}

std::size_t Screen::rows() const { return terminal_size().ws_row - 1; }

void Screen::show(const std::vector<std::string>& lines) const {
  take_keyboard();  // A shell sets its own modes while the job is suspended.
  // Overwriting does not flicker on a slow line, as clearing first would.
  constexpr std::string_view home = "\033[H";
  constexpr std::string_view clear_line = "\033[K";
  constexpr std::string_view clear_below = "\033[J";
  const std::size_t width = is_terminal_ ? terminal_size().ws_col - 1 : SIZE_MAX;
  TextOutput out;
  if (can_redraw_) out.put(home);
  for (const std::string& line : lines) {
    out.put(first_characters(line, width));
    if (can_redraw_) out.put(clear_line);
    out.put('\n');
  }
  out.put(can_redraw_ ? clear_below : "\n");
  out.flush();
}

}  // namespace pmu64::monitor
