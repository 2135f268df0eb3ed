// A page that holds its own results, as `--to html` writes it.

import { Library, embedded } from "./library.js";
import { showEmbedded } from "./results.js";

const outlines = embedded("outline");
if (outlines.length) showEmbedded(new Library(outlines));
