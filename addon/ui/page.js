// Builds the add-on's pages. Strings only ever become text nodes: nothing here parses markup.

import { revealed, say } from "./words.js";

/**
 * An attribute of `true` is set empty; one of `false` or `undefined` is left out.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | boolean | undefined>} attributes
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) element.setAttribute(name, "");
    else if (typeof value === "string") element.setAttribute(name, value);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** Mail or agent text, which can neither hide characters nor reorder its neighbours. @param {string} text */
export function untrusted(text) {
  return el("bdi", {}, revealed(text));
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** Fills each element that has `data-say="KEY"` with that message. */
export function localize() {
  document.documentElement.lang = say("language");
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.getAttribute("data-say") ?? "");
  }
}

/**
 * What the background page offers its own pages under `name`. They reach it as an object, not by
 * messages, so no other page or add-on has a way in.
 * @param {string} name
 */
export async function fromBackground(name) {
  const background = await messenger.runtime.getBackgroundPage();
  // A tab that Thunderbird restores at start-up can be quicker than the background page.
  while (!Reflect.has(background, name)) await new Promise((done) => setTimeout(done, 100));
  return Reflect.get(background, name);
}
