"""Using the page as a person does, and reading its map by the pixel."""

import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from skerry.watch import protocol

PATIENCE = 180_000  # milliseconds
AMBER = (0xFF, 0xB0, 0x2E)


def picture(canvas):
    data = canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB"), int)


def corners(session):
    """Of each island, in the plane."""
    arrays = protocol.decode(session.reply({"type": "world"}))[1]
    return np.column_stack([arrays["island_x"], arrays["island_y"]])


class View:
    def __init__(self, page):
        self.page = page
        self.canvas = page.locator(".sk-app canvas")

    def __getitem__(self, part):
        return self.page.locator(f".sk-{part}")

    def settle(self):
        self.page.wait_for_selector(".sk-app[aria-busy=false] canvas[aria-busy=false]")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def go_to(self, tick):
        self.page.keyboard.type(f"g{tick}\n")
        self.expect_tick(tick)

    def expect_tick(self, tick):
        expect(self.canvas).to_have_attribute("data-tick", str(tick))
        self.settle()

    def find(self, id):
        self.page.get_by_role("tab", name="Creature").click()
        self.page.get_by_label("Or give its id").fill(str(id))
        self.click("Find")

    @property
    def tick(self):
        return int(self.canvas.get_attribute("data-tick"))

    @property
    def camera(self):
        """The middle of the view, in cells, and the pixels to a cell."""
        state = self.canvas.evaluate("canvas => ({...canvas.dataset})")
        return np.array([float(state["x"]), float(state["y"])]), float(state["scale"])

    def pixels_of(self, cells):
        """The middles of cells of the plane, on the canvas."""
        (middle, scale), box = self.camera, self.canvas.bounding_box()
        size = np.array([box["width"], box["height"]]).round()
        return ((np.asarray(cells) + 0.5 - middle) * scale + size / 2).astype(int)

    def colours_at(self, cells):
        """The lightest pixel near the middle of each, as the middle itself may be an open mouth."""
        image = picture(self.canvas)
        near = [
            image[y - 3 : y + 4, x - 3 : x + 4].reshape(-1, 3) for x, y in self.pixels_of(cells)
        ]
        return np.array([pixels[pixels.sum(axis=1).argmax()] for pixels in near])
