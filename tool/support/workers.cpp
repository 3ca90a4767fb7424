#include "support/workers.hpp"

#include <fcntl.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <csignal>
#include <cstring>
#include <list>

namespace abiparity {
namespace {

constexpr std::size_t none = ~std::size_t{0};
/// Clang recurses on long expressions. Linux leaves the main stack room for 128 MiB.
constexpr rlim_t stack_bytes = rlim_t{120} << 20;
constexpr std::size_t pipe_bytes = std::size_t{1} << 16;

/// Precedes each message from a worker.
struct Envelope {
  enum class Kind : std::size_t { Result, GaveUp, Failed } kind;
  std::size_t item;
  std::size_t length;
};

/// An object that a process shares with those that it forks. It outlives a crash.
template <typename T>
class Shared {
 public:
  Shared() {
    void* page =
        mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) llvm::report_bad_alloc_error("no memory for a worker");
    object_ = new (page) T;
  }
  ~Shared() { munmap(object_, sizeof(T)); }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  T* operator->() const { return object_; }

 private:
  T* object_;
};

/// What a worker is busy with.
struct Position {
  std::atomic<std::size_t> batch = none;
  std::atomic<std::size_t> item = none;
};

/// A worker, as it knows itself.
struct Self {
  const Shared<Position>& position;
  llvm::raw_fd_ostream out;
  itimerval allowance;
};
Self* self = nullptr;

void send(Envelope::Kind kind, std::size_t item, llvm::StringRef content) {
  assert(self && "only a worker sends");
  const Envelope envelope{kind, item, content.size()};
  self->out.write(reinterpret_cast<const char*>(&envelope), sizeof envelope) << content;
}

[[noreturn]] void end_with(Envelope::Kind kind, const std::string& reason) {
  send(kind, none, reason);
  self->out.flush();
  _exit(0);
}

void prepare_worker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A crash is an answer here. It needs no handler, and must leave no core file.
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGPROF}) {
    std::signal(number, SIG_DFL);
  }
  rlimit limit{};
  setrlimit(RLIMIT_CORE, &limit);
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(stack_bytes, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { give_up(text("its reader gave up: {0}", reason)); });
}

class Supervisor {
 public:
  explicit Supervisor(const IsolatedWork& work) : work_(work) {}

  Error run() {
    const auto end_the_rest = llvm::make_scope_exit([&] {
      for (Worker& worker : workers_) {
        kill(worker.id, SIGKILL);
        reap(worker);
      }
    });
    while (started_ < std::min<std::size_t>(work_.jobs, work_.batches.size())) {
      if (Error error = start(none)) return error;
    }
    while (!workers_.empty()) {
      std::vector<pollfd> pipes;
      for (const Worker& worker : workers_) pipes.push_back({worker.pipe, POLLIN, 0});
      if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
      auto next = workers_.begin();
      for (const pollfd& pipe : pipes) {
        const auto worker = next++;
        if (pipe.revents == 0 || receive(*worker)) continue;
        if (Error error = settle(worker)) return error;
      }
    }
    return Error::success();
  }

 private:
  struct Worker {
    std::size_t number = 0;
    pid_t id = 0;
    int pipe = -1;
    Shared<Position> position;
    /// Bytes that are not yet a whole message.
    std::string received;
    std::string gave_up;
    std::string failure;
  };

  /// The worker finishes `batch`, if there is one, and then takes the next that nobody has.
  Error start(std::size_t batch) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return fail("no pipe for a worker: {0}", llvm::sys::StrError());
    Worker& worker = workers_.emplace_back();
    worker.number = started_++;
    worker.pipe = ends[0];
    worker.id = fork();
    if (worker.id == 0) serve(worker, ends[1], batch);
    const std::string reason = llvm::sys::StrError();
    close(ends[1]);
    if (worker.id > 0) return Error::success();
    close(ends[0]);
    workers_.pop_back();
    return fail("cannot start a worker: {0}", reason);
  }

  [[noreturn]] void serve(const Worker& worker, int pipe, std::size_t batch) {
    const auto microseconds = static_cast<long>(work_.cpu_seconds * 1e6);
    Self me{worker.position,
            {pipe, /*shouldClose=*/false},
            {.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}}};
    me.out.SetBufferSize(pipe_bytes);
    self = &me;
    prepare_worker();
    if (batch == none) batch = next_batch_->fetch_add(1);
    for (; batch < work_.batches.size(); batch = next_batch_->fetch_add(1)) {
      me.position->batch = batch;
      if (Error error = work_.run(open_items(batch))) fail_work(std::move(error));
      // A later crash must cost no result of this batch.
      const itimerval stopped{};
      setitimer(ITIMER_PROF, &stopped, nullptr);
      me.out.flush();
      me.position->item = none;
    }
    _exit(0);
  }

  Batch open_items(std::size_t batch) const {
    Batch items = work_.batches[batch];
    std::erase_if(items, [&](std::size_t item) { return closed_.contains(item); });
    return items;
  }

  /// Whether the worker may send more.
  bool receive(Worker& worker) {
    char bytes[pipe_bytes];
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, read, worker.pipe, +bytes, pipe_bytes);
    if (count <= 0) return false;
    worker.received.append(bytes, count);
    llvm::StringRef rest = worker.received;
    for (Envelope envelope{}; rest.size() >= sizeof envelope;) {
      std::memcpy(&envelope, rest.data(), sizeof envelope);
      if (rest.size() - sizeof envelope < envelope.length) break;
      const llvm::StringRef content = rest.substr(sizeof envelope, envelope.length);
      rest = rest.drop_front(sizeof envelope + envelope.length);
      if (envelope.kind != Envelope::Kind::Result) {
        (envelope.kind == Envelope::Kind::GaveUp ? worker.gave_up : worker.failure) = content;
        continue;
      }
      closed_.insert(envelope.item);
      work_.on_result(worker.number, envelope.item, content);
    }
    worker.received.erase(0, worker.received.size() - rest.size());
    return true;
  }

  static int reap(const Worker& worker) {
    close(worker.pipe);
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, waitpid, worker.id, &status, 0);
    return status;
  }

  /// Empty if it ended well.
  std::string cause_of_death(const Worker& worker, int status) const {
    if (!WIFSIGNALED(status)) {
      return status == 0 ? worker.gave_up : text("its reader exited with {0}", WEXITSTATUS(status));
    }
    if (WTERMSIG(status) == SIGPROF) {
      std::string seconds;
      llvm::raw_string_ostream(seconds) << llvm::format("%g", work_.cpu_seconds);
      return text("it takes more than the limit of {0} CPU seconds; --cpu-limit sets that",
                  seconds);
    }
    if (WTERMSIG(status) == SIGKILL) return "its reader was killed, perhaps for lack of memory";
    return text("its reader crashed (SIG{0})", sigabbrev_np(WTERMSIG(status)));
  }

  /// For a worker that has ended. If it died, another takes its place.
  Error settle(std::list<Worker>::iterator worker) {
    const std::string cause = cause_of_death(*worker, reap(*worker));
    const std::string failure = worker->failure;
    const std::size_t batch = worker->position->batch;
    const std::size_t item = worker->position->item;
    workers_.erase(worker);
    if (!failure.empty()) return fail("{0}", failure);
    if (cause.empty()) return Error::success();
    if (item == none) return fail("a worker died between two inputs: {0}", cause);
    if (closed_.insert(item).second) work_.on_loss(item, cause);
    return start(batch);
  }

  const IsolatedWork& work_;
  Shared<std::atomic<std::size_t>> next_batch_;
  std::list<Worker> workers_;
  std::size_t started_ = 0;
  /// Delivered or lost.
  llvm::DenseSet<std::size_t> closed_;
};

}  // namespace

Error run_isolated(const IsolatedWork& work) {
  assert(work.jobs > 0 && work.cpu_seconds > 0);
  // Whoever started this program may ignore SIGCHLD, and a worker's status would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  return Supervisor(work).run();
}

void begin_item(std::size_t item) {
  assert(self && "only a worker has items");
  self->position->item = item;
  setitimer(ITIMER_PROF, &self->allowance, nullptr);
}

void deliver(std::size_t item, llvm::StringRef result) {
  send(Envelope::Kind::Result, item, result);
}

void fail_work(Error error) { end_with(Envelope::Kind::Failed, toString(std::move(error))); }

void give_up(const std::string& reason) { end_with(Envelope::Kind::GaveUp, reason); }

}  // namespace abiparity
