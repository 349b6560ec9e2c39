import assert from "node:assert/strict";
import test from "node:test";
import { total } from "../src/totals.js";

test("adds tax to the lines", () => {
  assert.equal(total([{ cents: 1000, quantity: 2 }], 0.2), 2400);
});

test("a credit note lowers the total", () => {
  const lines = [{ cents: 1000, quantity: 1 }, { cents: -250, quantity: 1 }];
  assert.equal(total(lines, 0), 750);
});
