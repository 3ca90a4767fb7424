// What a reader does to a report, in any browser. chromium.js and firefox.js supply the input.
"use strict";

const fs = require("fs");
const path = require("path");

const probe = fs.readFileSync(path.join(__dirname, "probe.js"), "utf8");

class Page {
  constructor() {
    /** Uncaught exceptions, and what the content policy refused, where the browser tells them. */
    this.errors = [];
  }

  /** Calls a function of probe.js. */
  ask(name, ...args) {
    return this.evaluate(`window.probe.${name}(...${JSON.stringify(args)})`);
  }

  settle() {
    return this.ask("settle");
  }

  async click(selector) {
    await this.ask("bringIntoView", selector);
    await this.settle();
    await this.clickAt(await this.ask("pointOn", selector));
    await this.settle();
  }

  async press(key, { shift = false } = {}) {
    await this.strike(key, shift);
    await this.settle();
  }

  async search(text) {
    await this.evaluate("document.querySelector('[name=words]').focus()");
    await this.evaluate("document.querySelector('[name=words]').select()");
    await this.type(text);
    await this.settle();
  }

  async choose(name, value) {
    await this.ask("choose", name, value);
    await this.settle();
  }
}

module.exports = { Page, probe };
