import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { launch } from "./browser.js";

/** @import { Page } from "playwright-core" */

const site = await launch();
afterEach(site.closePages);
after(site.close);

/**
 * Waits until the verdicts are those of the editor's text, and gives their words.
 * @param {Page} page
 */
async function badges(page) {
  await page.locator('#verdicts[aria-busy="false"]').waitFor({ state: "attached" });
  return page.locator("#verdicts .badge").allTextContents();
}

/** @param {Page} page */
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("a wrong step gets a counterexample, and is proved once mended", async () => {
  const page = await site.open("");
  await page.fill("#editor", "");
  await page.locator("#editor").pressSequentially("sum_i (x_i + c) = sum_i x_i + c");
  assert.deepEqual(await badges(page), ["✗ refuted"]);
  assert.match(await page.innerText("#verdicts .remark"), /n = 2.* the left side is .* and the right side is/);
  await page.keyboard.type("*n");
  assert.deepEqual(await badges(page), ["✓ proved"]);
});

test("a repair is applied at its place, after characters of any width", async () => {
  const page = await site.open(`#check=${encodeURIComponent("# 𝑥 Σ\n(a − b)² = a² + 2a·b + b²")}`);
  await page.getByRole("button", { name: "Apply the repair" }).click();
  assert.deepEqual(await badges(page), ["✓ proved"]);
  assert.match(await page.inputValue("#editor"), /^# 𝑥 Σ\n\(a . b\)² = a² . 2a·b \+ b²$/u);
});

test("half-typed mathematics leaves the other steps in place", async () => {
  const page = await site.open("");
  await page.fill("#editor", "a + a = 2a\nb = (c +");
  assert.deepEqual(await badges(page), ["✓ proved", "… unreadable"]);
});

test("the symbol buttons type at the cursor, also from the keyboard", async () => {
  const page = await site.open("");
  await page.fill("#editor", "x");
  await page.getByRole("button", { name: "subscript i" }).click();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("#editor"), "xᵢ²");
});

test("a link carries the text, and text stays text", async () => {
  const text = '# <img src=x> 100% & a+b\n\\text{<img src=y>} = "</math><img src=z>\na + a = 2a';
  const page = await site.open("");
  await page.fill("#editor", text);
  await page.getByRole("button", { name: "Copy link" }).click();
  const other = await site.open(new URL(await clipboard(page)).hash);
  assert.equal(await other.inputValue("#editor"), text);
  assert.match(await other.innerText("#verdicts"), /<img src=x> 100% & a\+b/);
  assert.equal(await other.locator("main img").count(), 0);
});

test("a broken link still opens the page", async () => {
  const page = await site.open("#check=a%3Da%0A%E0%A4%A");
  assert.equal((await badges(page))[0], "✓ proved");
});

test("a heavy derivation gives way to the next keystroke", async () => {
  const page = await site.open("");
  await page.fill(
    "#editor",
    "(a + b + c + d)^500 = (a + b + c + d)^499·(a + b) + (a + b + c + d)^499·(c + d)\n".repeat(500),
  );
  await page.fill("#editor", "a + a = 2a");
  assert.deepEqual(await badges(page), ["✓ proved"]);
});

test("every example is typeset and checked", async () => {
  const page = await site.open("");
  const count = await page.locator("#examples option").count();
  assert.ok(count > 3);
  for (let index = 1; index < count; index++) {
    const text = await page.locator("#examples option").nth(index).getAttribute("value");
    await page.selectOption("#examples", { index });
    await page.waitForFunction((text) => document.querySelector("textarea")?.value === text, text);
    assert.ok((await badges(page)).includes("✓ proved"));
    assert.equal(await page.locator("#verdicts .mathematics code").count(), 0);
  }
});

test("derive gives steps, and their LaTeX", async () => {
  const page = await site.open("#derive");
  await page.getByRole("button", { name: "Copy LaTeX" }).click();
  assert.match(await clipboard(page), /\\begin\{align\*\}[^]*\\frac\{\\sum/);
  await page.fill("#expression", "Σ(yᵢ −");
  await page.locator("#derive-hint:not(:empty)").waitFor();
  assert.ok((await page.locator("#derived .badge.proved").count()) >= 3);
});

test("a law is taught with its usual mistake", async () => {
  const page = await site.open("#laws=sum-split");
  assert.match(await page.innerText("#lesson"), /sum-split[^]*✓ proved[^]*✗ refuted/);
});

test("practice refuses a false step, and hints lead to the end", async () => {
  const page = await site.open("#practice");
  await page.fill("#answer", "12345");
  await page.keyboard.press("Enter");
  await page.locator("#reply .refuted").waitFor();
  for (let hints = 0; hints < 20 && (await page.isEnabled("#answer")); hints++) {
    const before = await page.innerHTML("#practice-form");
    await page.click("#hint");
    await page.waitForFunction((before) => document.querySelector("#practice-form")?.innerHTML !== before, before);
    if (!(await page.innerText("#reply")).includes("next line")) continue;
    await page.fill("#answer", await page.innerText("#reply code"));
    await page.keyboard.press("Enter");
    await page.locator("#reply .proved").waitFor();
  }
  assert.equal(await page.innerText("#next-exercise"), "Next");
});

test("every view fits a phone, asks no other site for anything, and logs no error", async () => {
  /** @type {string[]} */
  const trouble = [];
  for (const view of ["#check", "#derive", "#laws", "#practice"]) {
    const page = await site.open(view, { viewport: { width: 360, height: 720 } }, (page) => {
      page.on("request", (request) => request.url().startsWith(site.address) || trouble.push(request.url()));
      page.on("console", (message) => trouble.push(message.text()));
      page.on("pageerror", (error) => trouble.push(error.message));
    });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
  assert.deepEqual(trouble, []);
});
