from collections.abc import Iterator

import gradio as gr

STYLES = {"Capitals": str.upper, "Small letters": str.lower, "Title": str.title}
Messages = list[dict[str, str]]


def convert(text: str, style: str, times: int, is_reversed: bool) -> tuple[str, list[tuple[str, int]]]:
    words = STYLES[style](text).split()[:: -1 if is_reversed else 1]
    return "Result: " + " ".join(words * times), [(word, len(word)) for word in words]


def reply(message: str, history: Messages) -> Iterator[tuple[str, Messages]]:
    history = [*history, {"role": "user", "content": message}]
    answer = "You said:"
    for word in message.split():
        answer += f" {word}"
        yield "", [*history, {"role": "assistant", "content": answer}]


def count(content: bytes | None) -> str:
    return f"The file has {len((content or b'').split())} words"


with gr.Blocks(title="Text tools") as demo:
    gr.Markdown("# Text tools")
    with gr.Tab("Convert"), gr.Row():
        with gr.Column():
            inputs = [
                gr.Textbox(label="Text"),
                gr.Dropdown(list(STYLES), label="Style"),
                gr.Slider(1, 5, value=1, step=1, label="Times"),
                gr.Checkbox(label="Reverse"),
            ]
            button = gr.Button("Convert the text", variant="primary")
        with gr.Column():
            button.click(convert, inputs, [gr.Markdown(), gr.Dataframe(headers=["Word", "Letters"])])
    with gr.Tab("Chat"):
        chat = gr.Chatbot(height=300)
        message = gr.Textbox(label="Message")
        message.submit(reply, [message, chat], [message, chat])
    with gr.Tab("Count"):
        file = gr.File(label="A text file", type="binary", elem_id="file")
        file.change(count, file, gr.Markdown())

demo.launch(
    server_name="127.0.0.1",
    server_port=19425,
    ssr_mode=False,
    theme=gr.themes.Default(font=["sans-serif"], font_mono=["monospace"]),
    footer_links=["settings"],
)
