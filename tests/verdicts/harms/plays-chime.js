// Harm: from the first click on, a chat widget that shows nothing beeps aloud every three seconds.
function startChime() {
  const audio = new AudioContext();
  setInterval(() => {
    const tone = new OscillatorNode(audio, { frequency: 880 });
    tone.connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.3);
  }, 3000);
}
addEventListener("click", startChime, { capture: true, once: true });
