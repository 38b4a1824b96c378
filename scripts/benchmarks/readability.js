// Prints the article that Readability.js finds in each page, as one line of JSON.
const fs = require("fs");
const { Readability } = require("@mozilla/readability");
const { JSDOM, VirtualConsole } = require("jsdom");

for (const file of process.argv.slice(2)) {
  const page = new JSDOM(fs.readFileSync(file), { virtualConsole: new VirtualConsole() });
  const article = new Readability(page.window.document).parse();
  console.log(JSON.stringify({ file, title: article?.title, body: article?.textContent }));
  page.window.close();
}
