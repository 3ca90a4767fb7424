// Drives one tab of a headless Chromium with real clicks and keys, over its DevTools pipe.
"use strict";

const { spawn } = require("child_process");
const { once } = require("events");
const path = require("path");
const { pathToFileURL } = require("url");
const { Page, probe } = require("./page");

const keyCodes = { Tab: 9, Enter: 13, ArrowDown: 40 };
const shiftModifier = 8;

class Chromium extends Page {
  /** Keeps its profile in `folder`, from which it also opens pages. */
  static async start(folder) {
    const browser = new Chromium(folder);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    await browser.send("Browser.grantPermissions", {
      permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"],
    });
    const attached = await browser.send("Target.attachToTarget", { targetId, flatten: true });
    browser.sessionId = attached.sessionId;
    for (const domain of ["Page", "Runtime", "Log"]) await browser.send(`${domain}.enable`);
    await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    return browser;
  }

  constructor(folder) {
    super();
    const flags = [
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
      "--disable-background-networking", "--disable-component-update", "--disable-smooth-scrolling",
      "--remote-debugging-pipe", `--user-data-dir=${path.join(folder, "profile")}`,
    ];
    if (process.getuid() === 0) flags.push("--no-sandbox");
    this.folder = folder;
    this.child = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.canDisableScript = true;
    this.lastId = 0;
    let unread = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive(message) {
    const { id, method, params } = message;
    if (method === "Runtime.exceptionThrown" || (method === "Log.entryAdded" && params.entry.level === "error")) {
      this.errors.push(JSON.stringify(params));
    }
    this.child.emit(method || `reply ${id}`, message);
  }

  async send(method, params = {}) {
    const id = ++this.lastId;
    this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    const [reply] = await once(this.child, `reply ${id}`);
    if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
    return reply.result;
  }

  async stop() {
    this.sessionId = undefined;
    await Promise.all([once(this.child, "exit"), this.send("Browser.close")]);
  }

  async resize(width, height) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /** Loads a page afresh, even if only its #fragment differs from the last. */
  async open(name, fragment = "", { script = true } = {}) {
    await this.send("Emulation.setScriptExecutionDisabled", { value: !script });
    const url = `${pathToFileURL(path.join(this.folder, name))}?${this.lastId}${fragment}`;
    await Promise.all([once(this.child, "Page.loadEventFired"), this.send("Page.navigate", { url })]);
    // The page's own script has been passed over for good. The probe needs callbacks to wait for a frame.
    await this.send("Emulation.setScriptExecutionDisabled", { value: false });
    await this.evaluate(probe);
    await this.settle();
  }

  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression, awaitPromise: true, returnByValue: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  async clickAt(point) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    }
  }

  async strike(key, shift) {
    const event = { key, windowsVirtualKeyCode: keyCodes[key], modifiers: shift ? shiftModifier : 0 };
    await this.send("Input.dispatchKeyEvent", { type: "keyDown", text: key === "Enter" ? "\r" : "", ...event });
    await this.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
  }

  type(text) {
    return this.send("Input.insertText", { text });
  }
}

module.exports = { Chromium };
