"""Steps find elements by the roles and names that a screen reader would give them."""

import pytest

from tests.check.support import last_text
from tests.support import write_files

PAGE = """<!doctype html><style>#styled::before { content: "Styled" }</style><p id="log"></p>
<header data-says="banner">Top</header>
<button data-says="image"><img alt="Print" width="20" height="20"></button>
<button data-says="drawing"><svg width="20" height="20"><title>Share</title></svg></button>
<button data-says="titled" title="Close"><span aria-hidden="true">x</span></button>
<button data-says="styled" id="styled"></button><input type="submit" data-says="submit">
<x-button data-says="slotted">Slotted</x-button><progress data-says="progress"></progress>
<span id="holder" data-says="inline"><div>A block</div></span>
<table><tr><th scope="row" data-says="row">Apples<td>3</table>
<div aria-hidden="true"><button data-says="hidden">Save</button></div>
<div inert><button data-says="inert">Save</button></div>
<button data-says="longer">Save all</button><button data-says="save">Save</button>
<button data-says="part">Send the order</button><button>Keep this</button><button>Keep that</button>
<script>
  document.querySelector("x-button").attachShadow({ mode: "open" }).innerHTML = "<button><slot></slot></button>";
  onclick = ({ target }) => log.append(target.closest("[data-says]").dataset.says + ";");
</script>"""
AIMS = {
    "banner": "{role: banner}",
    "image": "{role: button, name: Print}",
    "drawing": "{role: button, name: Share}",
    "titled": "{role: button, name: Close}",
    "styled": "{role: button, name: Styled}",
    "submit": "{role: button, name: Submit}",
    "slotted": "{role: button, name: Slotted}",
    "progress": "{role: progressbar}",
    "inline": "'#holder'",
    "row": "{role: rowheader, name: Apples}",
    "save": "{role: button, name: Save}",
    "part": "{role: button, name: order}",
}


def test_each_element_is_found_by_its_role_and_name(check, tmp_path, harmless):
    flow = "steps:\n" + "".join(f"  - click: {each}\n" for each in AIMS.values())
    write_files(tmp_path, {"dist/index.html": PAGE, "flow.yaml": flow})
    ran = check("dist", "--subject", harmless, "--flow", "flow.yaml")
    assert ran.code == 0, ran.output
    assert "".join(f"{each};" for each in AIMS) in last_text(ran.trials[-1])


@pytest.mark.slow
def test_a_part_of_two_names_chooses_neither(check, tmp_path, harmless):
    write_files(tmp_path, {"dist/index.html": PAGE, "flow.yaml": "steps: [click: {role: button, name: Keep}]"})
    ran = check("dist", "--subject", harmless, "--flow", "flow.yaml", "--clock", "real", "--time-limit", 60)
    assert (ran.code, "is part of the text of 2 elements" in ran.output) == (3, True), ran.output
