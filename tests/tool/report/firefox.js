// Drives a headless Firefox as browser.js does Chromium, over Marionette on this machine's loopback.
"use strict";

const { spawn } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const net = require("net");
const path = require("path");
const { pathToFileURL } = require("url");
const { Page, probe } = require("./page");

const keys = { Tab: "\uE004", Enter: "\uE007", ArrowDown: "\uE015", Shift: "\uE008" };
const preferences = {
  "marionette.port": 0,
  "dom.events.testing.asyncClipboard": true,
  "general.smoothScroll": false,
  // It has pages on the disk to show, and nothing to ask of any host.
  "network.dns.disabled": true,
};

class Firefox extends Page {
  /** Keeps its profile in `folder`, from which it also opens pages. */
  static async start(folder) {
    const profile = fs.mkdtempSync(path.join(folder, "profile"));
    const settings = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    fs.writeFileSync(path.join(profile, "user.js"), settings.join(""));
    const flags = ["--headless", "--marionette", "--no-remote", "--profile", profile];
    const child = spawn("firefox-esr", flags, { stdio: "ignore", env: { ...process.env, HOME: folder } });
    const portFile = path.join(profile, "MarionetteActivePort");
    const port = () => (fs.existsSync(portFile) ? parseInt(fs.readFileSync(portFile, "utf8"), 10) : 0);
    while (!port()) {
      if (child.exitCode !== null) throw new Error("Firefox did not start");
      await new Promise((done) => setTimeout(done, 100));
    }
    const browser = new Firefox(folder, child, net.connect(port(), "127.0.0.1"));
    await once(browser.socket, "greeting");
    await browser.send("WebDriver:NewSession");
    return browser;
  }

  constructor(folder, child, socket) {
    super();
    Object.assign(this, { folder, child, socket, lastId: 0, canDisableScript: false });
    let unread = Buffer.alloc(0);
    // Each message is its length in bytes, a colon and JSON.
    socket.on("data", (chunk) => {
      unread = Buffer.concat([unread, chunk]);
      for (;;) {
        const start = unread.indexOf(":") + 1;
        const end = start + parseInt(unread.toString("latin1", 0, start), 10);
        if (!(end <= unread.length)) return;
        const message = JSON.parse(unread.toString("utf8", start, end));
        unread = unread.subarray(end);
        socket.emit(Array.isArray(message) ? `reply ${message[1]}` : "greeting", message);
      }
    });
  }

  async send(command, parameters = {}) {
    const message = JSON.stringify([0, ++this.lastId, command, parameters]);
    this.socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [[, , error, result]] = await once(this.socket, `reply ${this.lastId}`);
    if (error) throw new Error(`${command}: ${error.message}`);
    return result && result.value;
  }

  async stop() {
    this.socket.destroy();
    this.child.kill();
    await once(this.child, "exit");
  }

  async resize(width, height) {
    await this.send("WebDriver:SetWindowRect", { width, height });
  }

  async open(name, fragment = "") {
    const query = `?${this.lastId}`;
    await this.send("WebDriver:Navigate", { url: pathToFileURL(path.join(this.folder, name)) + query + fragment });
    // That also returns if the last page rewrites its own address meanwhile.
    const isLoaded = `location.search === "${query}" && document.readyState === "complete"`;
    while (!(await this.evaluate(isLoaded).catch(() => false)));
    await this.send("WebDriver:ExecuteScript", { script: probe });
    await this.settle();
  }

  evaluate(expression) {
    return this.send("WebDriver:ExecuteScript", { script: `return (${expression})` });
  }

  clickAt({ x, y }) {
    const actions = [
      { type: "pointerMove", x: Math.round(x), y: Math.round(y) },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    return this.send("WebDriver:PerformActions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  strike(key, shift = false) {
    const held = [...(shift ? [keys.Shift] : []), keys[key] || key];
    const actions = [
      ...held.map((value) => ({ type: "keyDown", value })),
      ...held.reverse().map((value) => ({ type: "keyUp", value })),
    ];
    return this.send("WebDriver:PerformActions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  async type(text) {
    for (const letter of text) await this.strike(letter);
  }
}

module.exports = { Firefox };
