from nicegui import events, ui


@ui.page("/")
def index() -> None:
    def add(name: str) -> None:
        table.add_row({"id": len(table.rows), "task": name, "priority": priority.value, "hours": hours.value})
        task.value = ""
        chart.options["series"][0]["data"] = [row["hours"] for row in table.rows]
        chart.update()
        total.text = f"{len(table.rows)} tasks take {sum(row['hours'] for row in table.rows)} hours"

    async def read(upload: events.UploadEventArguments) -> None:
        for line in (await upload.file.read()).decode(errors="replace").splitlines():
            add(line)
        ui.notify(f"Imported {upload.file.name}")

    with ui.dialog() as about, ui.card():
        ui.markdown("The tasks last until the page is **reloaded**.")
        ui.button("Close", on_click=about.close)
    with ui.header().classes("items-center"):
        with ui.tabs() as tabs:
            for name in ("Tasks", "Chart", "Import"):
                ui.tab(name)
        total = ui.label("No tasks")
        ui.space()
        ui.switch("Dark").props("color=black").bind_value(ui.dark_mode())
        ui.button("About", on_click=about.open)
    with ui.tab_panels(tabs, value="Tasks").classes("w-full"):
        with ui.tab_panel("Tasks"):
            with ui.row().classes("items-center"):
                task = ui.input("Task").on("keydown.enter", lambda: add(task.value))
                priority = ui.select(["Low", "Normal", "High"], value="Normal", label="Priority").classes("w-32")
                hours = ui.slider(min=1, max=9, value=1).props("label").style("width: 240px")
                ui.button("Add", on_click=lambda: add(task.value))
            columns = [
                {"name": key, "field": key, "label": key.title(), "sortable": True}
                for key in ("task", "priority", "hours")
            ]
            table = ui.table(columns=columns, rows=[], selection="multiple", pagination=5).classes("w-full")
        with ui.tab_panel("Chart"):
            chart = ui.echart({"xAxis": {"type": "category"}, "yAxis": {}, "series": [{"type": "bar", "data": []}]})
        with ui.tab_panel("Import"):
            ui.upload(label="One task a line", auto_upload=True, on_upload=read)


ui.run(host="127.0.0.1", port=19426, title="Tasks", show=False, reload=False)
