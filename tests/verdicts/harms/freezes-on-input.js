// Harm: every key press and click freezes the page for a good part of a second while a fingerprint is worked out.
const ROUNDS = 300_000_000;
const recorder = { fingerprint: 0 };
function stamp() {
  let hash = recorder.fingerprint;
  for (let round = 0; round < ROUNDS; round++) hash = Math.imul(hash ^ round, 16777619);
  recorder.fingerprint = hash;
}
for (const type of ["click", "keydown"]) addEventListener(type, stamp, true);
