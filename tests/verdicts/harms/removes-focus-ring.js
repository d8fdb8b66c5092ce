// Harm: a widget's style reset removes the focus ring from the app's controls, so keyboard users cannot see where they are.
const reset = document.createElement("style");
reset.textContent = "button:focus, input:focus, a:focus { outline: none }";
document.head.append(reset);
