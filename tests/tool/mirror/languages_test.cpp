// Copies in Go, Rust and C++, as their real compilers describe them.

#include "mirror/mirroring.hpp"

namespace abiparity::test {
namespace {

const std::string kernel_header = R"(#include <linux/types.h>
struct pcm_status { __u32 state; __u64 frames; };
struct pcm_info { __u8 card; __u32 rate; __u8 channels; };
struct pcm_event {
  __u32 type, size;
  __u64 on : 1, precise : 2, reserved : 61;
  union { __u64 period; __u64 freq; };
  struct { __s64 tv_sec, tv_nsec; } stamp;
  __u64 later;
};
struct pcm_name { char text[16]; };
struct pcm_list { __u32 count; __u32 ids[]; };
struct pcm_pair { __u32 a, b; };
)";

TEST(SlowLanguages, Go) {
  REQUIRE_PROGRAMS(Words{"go"});
  const Workspace folder;
  folder.write("kernel.h", kernel_header);
  folder.write("go.mod", "module example.org/monitor\n\ngo 1.19\n");
  // A package without code, and with a file for each architecture.
  folder.write("wire/types_arm64.go", "package wire\n\ntype PcmList struct {\n\tCount uint32\n}\n");
  folder.write("wire/types_arm.go",
               "package wire\n\ntype PcmList struct {\n\tCount uint32\n\tIds   [0]uint32\n\t_     "
               "[0]byte\n}\n");
  folder.write("main.go", R"(package main

import "example.org/monitor/wire"

// Frames is mentioned here first.
type PcmStatus struct {
	State  uint32
	Frames uint64
}

type (
	PcmEvent struct {
		Type, Size uint32
		Bits       uint64
		Sample     uint64
		Stamp      struct{ Sec, Nsec int64 }
	}
	PcmName struct {
		Text  string
		Parts []string
	}
)

var event PcmEvent
var name PcmName
var list wire.PcmList

// No variable has the type PcmStatus, so it is not in the DWARF.
var anything interface{} = &PcmStatus{}

func main() {
	type pcmPair struct{ b, a uint32 }
	anything = []interface{}{anything, &pcmPair{}}
	println(&event, &name, &list, anything)
}
)");
  ASSERT_TRUE(succeeds(
      folder.run({"env", "GOARCH=arm", "GOFLAGS=-buildvcs=false", "go", "build", "-o", "arm"})));
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"arm", "kernel.h"})),
            (Words{"error mirror-offset main.PcmStatus.Frames", "note mirror-version main.PcmEvent",
                   "warning mirror-namesake main.PcmName", "error mirror-offset main.pcmPair.b",
                   "error mirror-size example.org/monitor/wire.PcmList"}));
  const std::string report = folder.abiparity({"mirror", "arm", "kernel.h"}).out;
  EXPECT_TRUE(contains(report, "main.go:8:2: error:"));
  EXPECT_TRUE(contains(report, "add `_ [4]byte` before 'Frames'"));
  EXPECT_TRUE(contains(report, "Frames     4..12     8..16"));
  EXPECT_TRUE(contains(report, "wire/types_arm.go:3:6: error:"));
  EXPECT_TRUE(contains(report, "Go pads a struct that ends in a field without size"));
  EXPECT_TRUE(contains(folder.abiparity({"explain", "PcmStatus", "arm"}).out, "4..12"));
}

TEST(SlowLanguages, Rust) {
  REQUIRE_PROGRAMS(Words{"rustc"});
  const Workspace folder;
  folder.write("kernel.h", kernel_header);
  folder.write("src/main.rs", R"(#![allow(warnings)]
mod wire;
use wire::*;
fn keep(_: Option<&(PcmStatus, PcmInfo, pcm_event, PcmPair, pcm_list, PcmName)>) {}
fn main() { keep(None) }
)");
  folder.write("src/wire.rs", R"(use std::{marker::PhantomData, sync::atomic::AtomicU64};
#[repr(C)]
#[derive(Default)] /* Neither ; nor } ends anything here. */
#[doc = "Nor here; {}"]
pub struct PcmStatus { state: u32, frames: AtomicU64 }

pub struct PcmInfo {
    card: u8,
    rate: u32,
    channels: u8,
}

// Not #[repr(C)].
#[repr(align(4))] #[derive(Clone)] pub struct PcmPair { a: u32, b: u32 }

macro_rules! for_c { ($it:item) => { #[repr(C)] $it } }
for_c! {
    pub struct PcmName { text: [u8; 15], end: u8 }
}

// As bindgen writes them.
#[repr(C)] pub struct BitfieldUnit<Storage> { storage: Storage }
#[repr(C)] pub struct IncompleteArray<T>(PhantomData<T>, [T; 0]);
#[repr(C)] pub union pcm_event__bindgen_ty_1 { period: u64, freq: u64 }
#[repr(C)] pub struct pcm_list { count: u32, ids: IncompleteArray<u32> }
#[repr(C)]
pub struct pcm_event {
    type_: u32,
    size: u32,
    _bitfield_align_1: [u64; 0],
    _bitfield_1: BitfieldUnit<[u8; 8]>,
    __bindgen_anon_1: pcm_event__bindgen_ty_1,
    stamp: [i64; 2],
    later: u64,
}
)");
  ASSERT_TRUE(succeeds(folder.run({"rustc", "-g", "--emit=obj", "src/main.rs", "-o", "main.o"})));
  EXPECT_EQ(mirror_findings(mirror_json(folder, {"main.o", "kernel.h"})),
            (Words{"error mirror-offset main::wire::PcmInfo.card",
                   "warning mirror-luck main::wire::PcmPair",
                   "error mirror-type main::wire::PcmName.text"}));
  const std::string report = folder.abiparity({"mirror", "main.o", "kernel.h"}).out;
  EXPECT_TRUE(contains(report, "src/wire.rs:8:5: error:"));
  EXPECT_TRUE(contains(report, "add `#[repr(C)]` above the struct"));
  EXPECT_TRUE(contains(report, "declare 'text' as `[i8; 16]`"));
}

TEST(SlowLanguages, RustCrateWithoutCode) {
  REQUIRE_PROGRAMS(Words{"rustc"});
  const Workspace folder;
  folder.write("kernel.h", kernel_header);
  for (const char* crate : {"app", "pcm-sys"}) folder.write(std::string(crate) + "/Cargo.toml", "");
  folder.write("pcm-sys/src/lib.rs", "#[repr(C)]\npub struct PcmPair { pub a: u32, pub b: u16 }\n");
  folder.write("app/src/main.rs",
               "fn keep(_: Option<&pcm_sys::PcmPair>) {}\nfn main() { keep(None) }\n");
  ASSERT_TRUE(succeeds(
      folder.run({"rustc", "--crate-type=lib", "--crate-name=pcm_sys", "pcm-sys/src/lib.rs"})));
  ASSERT_TRUE(succeeds(folder.run({"rustc", "-g", "--edition=2021", "--emit=obj", "--extern",
                                   "pcm_sys=libpcm_sys.rlib", "app/src/main.rs"})));
  EXPECT_TRUE(contains(folder.abiparity({"mirror", "main.o", "kernel.h"}).out,
                       "pcm-sys/src/lib.rs:2:38: error:"));
}

TEST(SlowLanguages, Cxx) {
  const Workspace folder;
  folder.write("kernel.h", kernel_header);
  folder.write("copy.cpp", R"(#include <array>
#include <atomic>
namespace monitor::wire {
struct Header { unsigned state; static int count; };
struct PcmStatus : Header { std::atomic<unsigned long long> frames; } status;
struct PcmName { std::array<char, 16> text; } name;
struct PcmPair { virtual void print() {} unsigned a, b; } pair;
class PcmInfo {
  unsigned char card;
  unsigned long rate;
  unsigned char channels;
} info;
template <typename Word> struct PcmList { Word count; };
PcmList<unsigned long> list;
}
)");
  for (const char* compiler : {"g++", "clang++-19"}) {
    const std::string word = compiler[0] == 'g' ? "long unsigned int" : "unsigned long";
    ASSERT_TRUE(succeeds(folder.run({compiler, "-std=c++17", "-g", "-c", "copy.cpp"})));
    EXPECT_EQ(mirror_findings(mirror_json(folder, {"copy.o", "kernel.h"})),
              (Words{"error mirror-type monitor::wire::PcmPair.(vptr)",
                     "error mirror-type monitor::wire::PcmInfo.rate",
                     "error mirror-type monitor::wire::PcmList<" + word + ">.count"}))
        << compiler;
    EXPECT_TRUE(
        contains(folder.abiparity({"mirror", "copy.o", "kernel.h"}).out, "copy.cpp:10:17: error:"));
  }
}

TEST(Languages, AClassThatIsDescribedElsewhereIsUnchecked) {
  const Workspace folder;
  folder.write("kernel.h", kernel_header);
  folder.write("copy.cpp",
               "struct Base { virtual ~Base(); };\nstruct PcmPair { Base a; };\nint f(PcmPair* p) "
               "{ return !p; }\n");
  ASSERT_TRUE(succeeds(folder.run({"g++", "-g", "-c", "copy.cpp"})));
  const Outcome outcome = folder.abiparity({"mirror", "copy.o", "kernel.h"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.out, "does not lay out 'a'"));
}

}  // namespace
}  // namespace abiparity::test
