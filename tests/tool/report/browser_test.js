// Uses the HTML report of each command in a browser, at a desktop's width and at a phone's.
// usage: node browser_test.js ABIPARITY chromium|firefox [WORDS OF A CASE'S NAME]
"use strict";

const assert = require("assert").strict;
const { spawnSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { Chromium } = require("./chromium");
const { Firefox } = require("./firefox");

const program = path.resolve(process.argv[2]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "abiparity-browser-"));
const pump = fs.readFileSync(path.join(__dirname, "data/pump.h"), "utf8");
const oddName = "<img src=x onerror=\"a\">  &amp;'#=.h";
const finding = "main > details";
const about = (member) => `${finding}[data-members~=${member}]`;

function write(name, content) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), content);
}

function run(status, command, args, input = "") {
  const outcome = spawnSync(command, args, { cwd: folder, encoding: "utf8", input });
  assert.equal(outcome.status, status, `${command} ${args.join(" ")}: ${outcome.error || outcome.stderr}`);
  return outcome;
}

/** Gives the summary line. */
const report = (page, status, ...args) => run(status, program, [...args, "--format", "html", "-o", page]).stderr;

function writeReports() {
  write("api/pump.h", pump);
  write(`api/${oddName}`, "struct reply {\r\n\tlong code;\r\n};\r\n");
  write("api/broken.h", "#error no good\n");
  report("check.html", 2, "check", "api");

  write("calls/a.h", "#include <linux/ioctl.h>\nstruct job { long id; };\n#define RUN _IOW('j', 1, struct job)\n");
  write("calls/b.h", "#include <linux/ioctl.h>\n#define STOP _IOW(MAGIC, 1, int)\n");
  write("calls/c.h", "#ifdef __powerpc__\n#error not here\n#endif\n");
  for (let i = 0; i < 13; i++) write(`calls/x${i}.h`, "#error no good\n");
  report("calls.html", 2, "check", "calls");

  write("<v1>/a.h", "struct s { int a; long c; };\n");
  write("v2/a.h", "struct s { long a; long c; };\n#define ADDED 1\n");
  report("drift.html", 1, "drift", "<v1>", "v2", "--abi", "i386", "--abi", "x86_64", "--abi", "aarch64");

  write("bits.c", "unsigned long long both(int m, int n) {\n  unsigned long long a = 1UL << m;\n" +
                  "  unsigned long long b = 1UL << n;\n  return a + b;\n}\n");
  report("audit.html", 0, "audit", "bits.c", "--pair", "i386:x86_64", "--pair", "arm:aarch64");

  write("bell.c", `#include <linux/fs.h>
#define BELL_RING _IO('b', 1)
#define BELL_STOP _IOW('b', 2, long)
static long bell_ioctl(struct file *file, unsigned int number, unsigned long argument) {
  if (number == BELL_RING) return 0;
  return number == BELL_STOP ? 0 : -ENOTTY;
}
const struct file_operations bell = { .unlocked_ioctl = bell_ioctl, .compat_ioctl = compat_ptr_ioctl };
`);
  const headers = run(0, path.join(__dirname, "../audit/fetch-kernel"), ["headers", "default"]).stdout.trim();
  report("driver.html", 1, "audit", "--kernel", headers, "--no-fixes", "bell.c");

  write("gong.c", `#include <linux/fs.h>
#include <linux/uaccess.h>
struct beat { long length; };
#define GONG_SET _IOW('g', 1, struct beat)
#define GONG_SET_NEXT _IOW('g', 2, struct beat)
static struct beat beats[2];
static long gong_ioctl(struct file *file, unsigned int number, unsigned long argument) {
  if (number != GONG_SET_NEXT && number != GONG_SET) return -ENOTTY;
  return copy_from_user(&beats[number == GONG_SET], (void __user *)argument, sizeof *beats) ? -EFAULT : 0;
}
const struct file_operations gong = { .unlocked_ioctl = gong_ioctl, .compat_ioctl = compat_ptr_ioctl };
`);
  report("grouped.html", 1, "audit", "--kernel", headers, "--no-fixes", "--pair", "i386:x86_64", "gong.c");

  report("socket.html", 1, "audit", "--kernel", headers, "--no-fixes", "--pair", "i386:x86_64",
         path.join(__dirname, "../audit/data/doors/socket.c"));

  write("copy.c", "struct reading { unsigned id; unsigned long long litres; } in_use;\n");
  run(0, "i686-linux-gnu-gcc", ["-g", "-c", "copy.c"]);
  report("mirror.html", 1, "mirror", "copy.o", "api/pump.h");

  const pair = ["--pair", "i386:x86_64"];
  const summary = report("kernel.html", 2, "check", "--system", ...pair, "linux", "drm", "sound");
  const [errors, warnings] = summary.match(/(\d+) errors and (\d+) warnings/).slice(1).map(Number);
  assert.ok(errors > 100);
  return { errors, warnings };
}

const cases = {
  async "draws each side, and keeps names as text"(page) {
    await page.open("check.html");
    assert.deepEqual(await page.ask("rows", about("litres")), [
      "same id 0..4 | moved first named litres 4..8", "same id 0..4 | hole first  4..8",
      "moved named … litres 0..4", "moved named litres 0..8",
    ]);
    assert.deepEqual(await page.ask("texts", `${about("code")} summary code`), [`${oddName}:2`]);
    assert.equal(await page.evaluate("document.querySelectorAll('img, [src], [onerror]').length"), 0);
    assert.deepEqual(await page.ask("cutTexts", page.isPhone ? ".map span" : ".map span:not(.thin)"), []);
    assert.equal(await page.ask("overflows"), false);
  },

  async "a pair has its own sentences, maps and rules"(page) {
    await page.open("check.html");
    await page.choose("scope", "arm:aarch64");
    const words = (await page.ask("texts", `${about("timeout")} > :not(.diff)`)).join();
    assert.match(words, /'timeout' in 'struct request' is 4 bytes on arm but 8 on aarch64/);
    // There is one fix for all pairs.
    assert.doesNotMatch(words.replace(/Fix .*?Rule/s, ""), /i386|x86_64|ppc|'total'/);
    assert.deepEqual(await page.ask("texts", `${about("timeout")} .map strong`), ["arm", "aarch64"]);
    await page.choose("rule", "member-alignment");
    assert.equal(await page.ask("count", finding), 0);
    await page.choose("scope", "i386:x86_64");
    assert.equal(await page.ask("count", finding), 2);
  },

  async "the summary by header leads to a header, and back"(page) {
    await page.open("check.html");
    assert.deepEqual(await page.ask("texts", "#files td"), ["pump.h", "3", "1", oddName, "1", ""]);
    await page.click("#files tr:last-child a");
    assert.deepEqual(await page.ask("texts", `${finding} summary code`), [`${oddName}:2`]);
    await page.evaluate("new Promise((done) => { addEventListener('hashchange', () => done()); history.back(); })");
    await page.choose("scope", "arm:aarch64");
    assert.deepEqual(await page.ask("texts", "#files td"), ["pump.h", "1", "1", oddName, "1", ""]);
  },

  async "finds a member, and an unchecked header"(page) {
    await page.open("check.html");
    await page.search("IS_URGENT");
    assert.deepEqual(await page.ask("texts", "#count"), ["1 shown"]);
    await page.search("broken.h");
    assert.deepEqual(await page.ask("texts", "#count"), ["0 shown, 1 unchecked"]);
    assert.ok(await page.ask("isInSight", "#unchecked li"));
  },

  async "a rule has its own headline"(page) {
    await page.open("check.html", "#rule=member-alignment&words=request");
    assert.match((await page.ask("texts", `${finding} summary span`)).join("|"), /^'total' in[^|]*$/);
    assert.ok((await page.ask("count", `${finding} .map`)) > 0);
  },

  async "finds an ioctl by its number on any pair"(page) {
    await page.open("calls.html");
    await page.search("0x80046A01");
    assert.match((await page.ask("texts", `${finding} dl`))[0], /RUN is 0x80046a01 on ppc/);
  },

  async "what was not checked is counted, follows the filters and leads to its finding"(page) {
    await page.open("calls.html");
    assert.deepEqual(await page.ask("texts", "#unchecked summary"), ["14 headers not checked, 1 header checked in part"]);
    await page.search("here");
    assert.deepEqual(await page.ask("texts", "#unchecked li code"), ["c.h"]);
    await page.choose("scope", "arm:aarch64");
    assert.equal(await page.ask("count", "#unchecked"), 0);
    await page.click("#nothing button");
    assert.equal(await page.ask("count", "#unchecked:not([open])"), 1);
    await page.choose("file", "b.h");
    await page.click("#unchecked summary");
    await page.click("#unchecked li a");
    assert.deepEqual(await page.ask("texts", ":focus code"), ["b.h:2"]);
  },

  async "a link names the finding and the filters, and says what is gone"(page) {
    await page.open("check.html", "#scope=i386:x86_64");
    await page.click(`${about("code")} .link`);
    const link = new URL(await page.evaluate("navigator.clipboard.readText()"));
    await page.open("check.html", link.hash);
    assert.deepEqual(await page.ask("texts", ":focus code"), [`${oddName}:2`]);
    assert.match(link.hash, /scope=i386:x86_64/);
    await page.open("check.html", "#rule=tail-padding&open=0123");
    assert.match((await page.ask("texts", "#notice"))[0], /the rule 'tail-padding' and a finding/);
  },

  async "the address follows the reader down the page"(page) {
    await page.open("kernel.html", "#words=sound/&all=open");
    const id = await page.evaluate("document.querySelectorAll('main > :not([hidden])')[5].id");
    await page.evaluate(`document.getElementById("${id}").scrollIntoView()`);
    await page.settle();
    await page.evaluate("new Promise((done) => setTimeout(done, 300))");
    const named = new URLSearchParams((await page.evaluate("location.hash")).slice(1)).get("open");
    assert.equal(named, id);
  },

  async "the keyboard reaches the findings at once"(page) {
    await page.open("kernel.html");
    await page.evaluate("document.querySelector('#files a').focus()");
    await page.press("ArrowDown");
    assert.equal(await page.ask("count", "#files tr:nth-child(2) :focus"), 1);
    await page.press("Tab");
    assert.equal(await page.ask("count", `${finding} > :focus`), 1);
    await page.evaluate("document.getElementById('skip').focus()");
    await page.press("Enter");
    assert.ok(await page.ask("isInSight", `${finding} > :focus`));
  },

  async "the copied diffs mend every fault"(page) {
    await page.open("check.html");
    for (const [member, subject] of [["timeout", "struct request"], ["code", "struct reply"]]) {
      await page.click(`${about(member)} .diff button`);
      const diff = await page.evaluate("navigator.clipboard.readText()");
      run(0, "git", ["apply"], diff);
      run(0, program, ["check", "api", "--skip", "broken.h", "--no-fixes", "--record", subject]);
      run(0, "git", ["apply", "--reverse"], diff);
    }
  },

  async "shows where a bit lands"(page) {
    await page.open("check.html");
    const cells = await page.ask("texts", `${about("open")} .map > p`);
    assert.deepEqual(cells.slice(6, 8), ["bits 0–7 ◀ bit 3", "bits 32–39"]);
    assert.deepEqual(cells.slice(14), ["bits 32–39", "bits 0–7 ◀ bit 3"]);
    assert.deepEqual(await page.ask("rows", about("open")), []);
  },

  async "needs a script only for the filters"(page) {
    if (!page.canDisableScript) return;
    await page.open("drift.html", "", { script: false });
    assert.equal(await page.ask("count", "#filters"), 0);
    assert.equal(await page.evaluate("document.getElementById('count').textContent"), "");
    await page.click(`${finding}.compatible summary`);
    assert.equal(await page.ask("count", `${finding}.compatible[open]`), 1);
    assert.equal(await page.ask("count", `${finding}.breaking summary span`), 1);
  },

  async "drift names both versions, and words each ABI"(page) {
    await page.open("drift.html");
    assert.deepEqual(await page.ask("texts", "#versions dd"), ["<v1>", "v2"]);
    await page.choose("scope", "aarch64");
    assert.deepEqual(await page.ask("texts", "#count"), ["1 shown, 1 unticked"]);
    assert.deepEqual(await page.ask("texts", ".map strong"), ["old aarch64", "new aarch64"]);
  },

  async "audit links to each of two like findings, and mirror finds a member"(page) {
    await page.open("audit.html");
    const id = await page.evaluate("document.querySelector('main').lastElementChild.id");
    await page.open("audit.html", `#scope=arm:aarch64&open=${id}`);
    assert.deepEqual(await page.ask("texts", ":focus code"), ["bits.c:3"]);
    assert.equal(await page.ask("count", ".diff"), 2);
    assert.doesNotMatch((await page.ask("texts", "main"))[0], /i386/);
    await page.open("mirror.html", "#words=litres");
    assert.deepEqual(await page.ask("texts", ".map strong"), ["i386 copy", "x86_64 original"]);
    assert.match((await page.ask("texts", "main dl"))[0], /Original 'struct reading' in pump.h:4/);
    assert.equal(await page.ask("overflows"), false);
  },

  async "a driver's calls follow the pair, and a working one is found"(page) {
    await page.open("driver.html", "#scope=x32:x86_64");
    assert.deepEqual(await page.ask("texts", "#drivers td + td"), ["1", "0", "1", "0", "0"]);
    await page.search("BELL_RING same");
    assert.deepEqual(await page.ask("texts", "#count"), ["0 shown, 1 call"]);
    assert.ok(await page.ask("isInSight", "#drivers li"));
    assert.ok(await page.ask("isInSight", "#drivers td:last-child"));
    assert.equal(await page.ask("count", "#drivers .broken:not(.none)"), 0);
    await page.choose("file", "bell.c");
    assert.equal(await page.ask("count", "#drivers li"), 1);
    assert.match((await page.ask("texts", "#verdicts"))[0], /works if it is same/);
    assert.equal(await page.ask("overflows"), false);
  },

  async "a call that is listed under another has its own words, and its row leads to them"(page) {
    await page.open("grouped.html");
    assert.equal(await page.ask("count", finding), 1);
    for (const [search, name, number] of [["gong_set_next", "GONG_SET_NEXT", 2], ["GONG_SET", "GONG_SET", 1],
                                          ["0x40046702", "GONG_SET_NEXT", 2]]) {
      await page.search(search);
      assert.match((await page.ask("texts", `${finding} summary span`)).join(), new RegExp(`^${name} is[^|]*0x4004670${number}`));
      assert.doesNotMatch((await page.ask("texts", `${finding} dl`)).join(), new RegExp(`0x4004670${3 - number}`));
    }
    await page.click("#drivers li:not([hidden]) a");
    assert.match((await page.ask("texts", ":focus span"))[0], /^GONG_SET_NEXT/);
  },

  async "calls other than ioctls are found by their kind"(page) {
    await page.open("socket.html", "#words=syscall");
    assert.deepEqual([...new Set(await page.ask("texts", "#drivers li > i"))], ["syscall"]);
    await page.search("setsockopt DOOR_LEVEL");
    assert.deepEqual(await page.ask("texts", "#drivers li > b"), ["same"]);
  },

  async "the whole kernel: results in view, clear of the bar, and in the address"(page, kernel) {
    await page.open("kernel.html");
    assert.equal(await page.ask("count", finding), kernel.errors + kernel.warnings);
    assert.equal(await page.ask("overflows"), false);

    await page.evaluate("scrollTo(0, 9000)");
    assert.ok(await page.ask("isInSight", "[name=words]"));
    await page.click("[name=group][value=warning]");
    assert.equal(await page.ask("count", finding), kernel.errors);
    assert.ok(await page.ask("isInSight", `${finding} summary`));

    await page.choose("rule", "member-width");
    await page.evaluate("document.querySelectorAll('main > :not([hidden]) > summary')[40].focus()");
    await page.evaluate("document.activeElement.scrollIntoView()");
    for (let step = 0; step < 3; step++) {
      await page.press("Tab", { shift: true });
      assert.ok(await page.ask("isInSight", ":focus"));
    }
    await page.press("Enter");
    const seen = async () => [await page.ask("texts", "#count"), await page.ask("texts", `${finding}[open] summary`)];
    const before = await seen();
    assert.equal(before[1].length, 1);
    await page.open("kernel.html", await page.evaluate("location.hash"));
    assert.deepEqual(await seen(), before);
    assert.ok(await page.ask("isInSight", `${finding}[open] summary`));

    await page.click(`${finding}[open] dd a`);
    assert.ok(await page.ask("isInSight", "h3#member-width"));
    assert.match(await page.evaluate("location.hash"), /rule=member-width.*open=member-width/);

    await page.search("PERF_EVENT_IOC_ sound/nowhere");
    assert.equal(await page.ask("count", finding), 0);
    await page.search("sound/");
    await page.click("#open-all");
    assert.equal(await page.ask("count", `${finding}:not([open])`), 0);
    assert.ok(await page.ask("isInSight", `${finding} summary`));
    await page.click("#open-all");
    assert.equal(await page.ask("count", `${finding}[open]`), 0);
  },
};

const Browser = process.argv[3] === "firefox" ? Firefox : Chromium;
const chosen = Object.entries(cases).filter(([name]) => name.includes(process.argv[4] || ""));

async function main() {
  const kernel = writeReports();
  const page = await Browser.start(folder);
  for (const [width, height] of [[1200, 900], [375, 740]]) {
    await page.resize(width, height);
    page.isPhone = width < height;
    for (const [name, check] of chosen) {
      try {
        await check(page, kernel);
        assert.deepEqual(page.errors.splice(0), []);
        console.log(`ok at ${width}: ${name}`);
      } catch (error) {
        console.log(`FAILED at ${width}: ${name}\n${error.stack}`);
        process.exitCode = 1;
      }
    }
  }
  await page.stop();
}

// Also if the browser dies, and leaves nothing to wait for.
process.exitCode = 2;
process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
main().then(() => {
  if (process.exitCode === 2) process.exitCode = 0;
});
