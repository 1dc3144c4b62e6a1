"""Each kind's mind on the page, against what the engine says of the same creature."""

import numpy as np
import pytest
from playwright.sync_api import expect

import skerry
from skerry.watch import protocol
from skerry.watch.session import Session

pytestmark = pytest.mark.xdist_group("browser")

KINDS = ("biochem", "blocks", "planner", "process", "program")


@pytest.fixture(scope="module")
def world():
    species = {kind: {"kind": kind, "founders": {"count": 100}} for kind in KINDS}
    config = {
        "version": 2,
        "ticks": 200,
        "islands": {"count": 1},
        "world": {"width": 72, "height": 72},
        "species": species,
    }
    with skerry.Simulation(config) as simulation:
        simulation.step(30)
        yield simulation


@pytest.fixture
def meet(watch, world):
    """The page on the first creature of a kind that passes a test, and that creature."""

    def meet(kind, passes=lambda _: True, source=world):
        creatures = world.creatures()
        ids = creatures.index[creatures["species"] == kind]
        creature = next(filter(passes, map(world.creature, ids)))
        view = watch(source)
        view.find(creature["id"])
        return view, creature

    return meet


def bars(view, heading):
    section = view["mind"].locator("section", has=view.page.locator(f"h4:text-is('{heading}')"))
    rows = section.locator(".sk-bar").evaluate_all(
        "all => all.map(bar => [bar.firstChild.textContent, bar.lastChild.textContent])"
    )
    return {name: float(value) for name, value in rows}


def test_blocks_show_their_signals(meet):
    view, creature = meet("blocks")
    types = np.array(creature["genome"]["types"])
    signals = np.array(creature["state"]["signals"])
    tiles = view["grid"].locator("rect")
    glows = np.array(tiles.evaluate_all("all => all.map(one => +one.getAttribute('fill-opacity'))"))
    emits = ~np.isin(types[types != "nothing"], ["eat", "move", "turn"])
    expected = 0.6 * np.sqrt(abs(signals[types != "nothing"]))
    assert glows[emits] == pytest.approx(expected[emits], abs=0.006)
    (move,) = np.flatnonzero(types == "move")
    around = np.pad(signals.reshape(8, 8), 1)[move // 8 :, move % 8 :][:3, :3].ravel()
    drive = np.clip(around @ np.array(creature["learned"]["weights"])[:, move], -1, 1)
    assert bars(view, "Drive to each action")["move"] == pytest.approx(drive, rel=0.01)


def test_a_program_shows_where_it_stands(meet, world):
    view, creature = meet("program")
    with world.copy() as twin:
        for _ in range(3):
            place = twin.creature(creature["id"])["learned"]["position"]
            command = creature["genome"]["code"].split()[place]
            expect(view["code"].locator("[aria-current]")).to_have_text(f"{place}{command}")
            twin.step()
            view.press(".")


def test_a_process_shows_its_priorities_and_what_interrupts_it(meet, world):
    def course(creature):
        with world.copy() as twin:
            twin.step()
            return creature["state"]["process"], twin.creature(creature["id"])["state"]["process"]

    def is_interrupted(creature):
        now, then = course(creature)
        return now != then and now.startswith(("idle", "search")) and then != "idle"

    view, creature = meet("process", is_interrupted)
    now, then = (name.replace("_", " ") for name in course(creature))
    expect(view["on"].locator("span").first).to_have_text(now)
    pressure = 1 - bars(view, "Necessities")["hunger"]
    priority = creature["learned"]["priorities"]["eat"] * pressure
    assert bars(view, "Priorities")["eat"] == pytest.approx(priority, abs=0.02)
    view.press(".")
    told = view["mind"].locator(".sk-log").text_content()
    assert told in (f"31{then} interrupted {now}", f"31{now} led on to {then}")


def test_a_planner_shows_its_plan_and_the_need_behind_it(meet):
    view, creature = meet("planner", lambda one: len(one["state"]["plan"]) > 1)
    state = creature["state"]
    expect(view["plan"]).to_contain_text(f"To {state['goal']}")
    step = state["plan"][0].replace("_", " ")
    expect(view["steps"].locator("[aria-current]")).to_have_text(step)
    need, severity = state["concerns"][0].split(",")[0].split()
    column = view["top"].evaluate("cell => cell.cellIndex")
    assert view["top"].locator("xpath=../th").inner_text() == need
    assert view["needs"].locator("[scope=col]").all_text_contents()[column - 1] == severity


def test_a_planner_shows_what_it_knows_of_plants(meet):
    view, _ = meet("planner", lambda one: one["learned"]["tastes"][0] > 0)
    expect(view["mind"]).to_contain_text("berry is good to eat")


def test_a_biochem_shows_its_drives_and_chemicals(meet):
    view, creature = meet("biochem", lambda one: one["state"]["attended"] == "plant_0")
    chemicals = creature["state"]["chemicals"]
    assert bars(view, "Chemicals")["glycogen"] == chemicals[59] > 0
    drives = bars(view, "Drives")
    assert (len(drives), max(drives.values()) > 0) == (13, True)
    expect(view["conduct"]).to_contain_text("attending to berry")
    assert bars(view, "What draws its attention")["berry"] > 0


def test_a_kind_that_the_page_does_not_know_shows_its_fields(meet, world):
    class Foreign(Session):
        def reply(self, request):
            header, arrays = protocol.decode(super().reply(request))
            for species in header.get("species", []):
                species["kind"] = "<b>outside</b>"
            if followed := (header.get("followed") or {}).get("creature"):
                followed["state"] |= {"some": [7], "none": []}
            return protocol.encode(header, arrays)

    with Foreign(world) as session:
        view, creature = meet("process", source=session)
        names, values = (view["mind"].locator(part).all_inner_texts() for part in ("dt", "dd"))
    fields = dict(zip(names, values, strict=True))
    assert fields["process"] == creature["state"]["process"]
    assert fields["priorities.flee"] == "10"
    assert (fields.get("some"), fields.get("none")) == ("7", None)


def test_a_kind_with_no_place_is_counted_and_can_be_followed(watch, neutral):
    view = watch(neutral, 0)
    expect(view["moment"]).to_have_text("tick 0 · 120 creatures")
    view.find(7)
    expect(view["whereabouts"]).to_have_text("On island_1")
    expect(view["mind"]).to_have_text("A wright_fisher creature has no mind.")


def test_an_optimiser_shows_its_genes_and_fitness(watch):
    keys = {"genes": "integer", "length": 3, "low": [1, 2, 4], "high": [1, 2, 4], "size": 5}
    simulation = skerry.Simulation({"species": {"a": {"kind": "optimiser", "optimiser": keys}}})
    simulation.step(1)
    view = watch(simulation)
    view.find(int(simulation.creatures().index[0]))
    expect(view["mind"]).to_contain_text("1  2  4")
    names, values = (view["mind"].locator(part).all_inner_texts() for part in ("dt", "dd"))
    assert dict(zip(names, values, strict=True))["fitness"] == "7"
