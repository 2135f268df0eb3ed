// A page that holds its own results, as `--to html` writes it.

import { embedded, passagesOf } from "./passages.js";
import { Results } from "./results.js";

const passages = passagesOf(embedded("outline"));
if (passages.length) new Results().show(passages);
