import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

test("Markdown is rendered", () => {
  expect(html("**bold** and `code`")).toContain("<strong>bold</strong> and <code>code</code>");
  expect(html("| a |\n|---|\n| b |")).toContain("<td>b</td>");
});

test("HTML stays visible text", () => {
  const page = html('<script>alert(1)</script>\n\nSee <img src="x" onerror="alert(1)">');
  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).not.toMatch(/<script|<img/);
});

test("an image is a link, and is never loaded", () => {
  const page = html("![chart](https://example.com/chart.png)");
  expect(page).toContain("[image: chart]");
  expect(page).not.toMatch(/<img|<link/);
});

test.each(["javascript:alert(1)", "file:///etc/passwd", "src/main.rs", "//example.com"])(
  "%s is not a link",
  (target) => {
    expect(html(`[here](${target})`)).not.toContain("<a");
  },
);

test("a huge post shows its start, and offers the rest", () => {
  const page = html("word ".repeat(200_000));
  expect(page.length).toBeLessThan(6000);
  expect(page).toContain("Show all 1M characters");
});

test.each([
  "Edit __init__.py and src/*.js, test/*.js",
  "Match *.js and lib/*.ts, then call __repr__",
  "It is 2*3*4, in ~/a and ~/b~",
])("%s keeps its marks", (text) => {
  expect(html(text)).toContain(`<p>${text}</p>`);
});

test("the user's own marks are all shown, and their code is still code", () => {
  const page = renderToStaticMarkup(<Markdown typed text="_a_ ***b*** `c`" />);
  expect(page).toContain("_a_ ***b*** <code>c</code>");
});
