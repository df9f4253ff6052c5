// For each line on standard input, builds a grove of 16 of ez-tree's oaks, and prints its seconds and triangles.
import { createInterface } from "node:readline";

// ez-tree loads its pictures as it is imported, and needs only somewhere to put them.
globalThis.document = { createElementNS: () => ({ addEventListener() {}, removeEventListener() {} }) };
const { Tree } = await import("@dgreenheck/ez-tree");

const tree = new Tree();
tree.loadPreset("Oak Large");
for await (const line of createInterface({ input: process.stdin })) {
  let triangles = 0;
  const start = performance.now();
  for (let number = 0; number < 16; number++) {
    tree.options.seed = 16 * Number(line) + number;
    tree.generate();
    triangles += (tree.branchesMesh.geometry.index.count + tree.leavesMesh.geometry.index.count) / 3;
  }
  console.log((performance.now() - start) / 1000, triangles);
}
