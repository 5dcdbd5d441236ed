import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { sha256 } from "../src/lib/sha256.js";

test("the client's SHA-256 agrees with OpenSSL's at every length of padding", () => {
  for (let length = 0; length < 200; length++) {
    const text = "0123456789abcdef♣".repeat(12).slice(0, length);
    assert.equal(sha256(text), createHash("sha256").update(text).digest("hex"));
  }
});
