/**
 * Does what pasting a snippet into a page does.
 * @param {string} markup All of it but its scripts.
 * @param {{ attributes: Record<string, string>, text: string }[]} scripts
 */
export function paste(markup, scripts) {
  const addMarkup = () => markup && document.body.insertAdjacentHTML("beforeend", markup);
  if (document.body) addMarkup();
  else addEventListener("DOMContentLoaded", addMarkup);
  for (const { attributes, text } of scripts) {
    const script = Object.assign(document.createElement("script"), { text });
    for (const [name, value] of Object.entries(attributes)) script.setAttribute(name, value);
    script.nonce = document.currentScript?.nonce ?? "";
    document.head.append(script);
  }
}
