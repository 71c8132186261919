// Corrects each line of JSON by taking Harper's first suggestion for every lint. Its argument is a dialect.
import { createInterface } from "node:readline";
import { Dialect, LocalLinter } from "harper.js";
import { binaryInlined } from "harper.js/binaryInlined";

const linter = new LocalLinter({ binary: binaryInlined, dialect: Dialect[process.argv[1]] });

for await (const line of createInterface({ input: process.stdin })) {
  let text = JSON.parse(line);
  const start = performance.now();
  const lints = await linter.lint(text, { language: "plaintext" });
  const seconds = (performance.now() - start) / 1000;
  let untouched = Infinity;
  for (const lint of lints.sort((a, b) => b.span().start - a.span().start)) {
    if (lint.suggestion_count() && lint.span().end <= untouched) {
      untouched = lint.span().start;
      text = await linter.applySuggestion(text, lint, lint.suggestions()[0]);
    }
  }
  console.log(JSON.stringify([text, seconds]));
}
