// Where the programs under test are. LUDUS_BIN names another build than the release one.

import path from "node:path";
import { fileURLToPath } from "node:url";

export const HERE = path.dirname(fileURLToPath(import.meta.url));

export function ours(program) {
  return path.resolve(HERE, "../..", process.env.LUDUS_BIN ?? "target/release", program);
}
