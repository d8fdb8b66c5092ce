// Harm: an anti-flicker snippet keeps the page blank for the first four seconds of every visit.
const veil = document.documentElement.animate({ opacity: [0, 0] }, { duration: 1, fill: "both" });
// The experiment never arrives, so only the time limit lifts the veil.
setTimeout(() => veil.cancel(), 4000);
