"""Drives the Annotate page as a person would."""

from playwright.sync_api import expect


class Editor:
    def __init__(self, tab, name="Ada", **query):
        """Opens the page with this query. Without one, the tab is on the page already."""
        self.tab, self.page = tab, tab.open("annotate", **query) if query else tab.page
        self.prompt, self.place = self.page.locator(".desk .prompt"), self.page.locator(".desk .place")
        expect(self.place).not_to_be_empty()
        if name:
            self.page.locator(".desk .who button").click()
            self.answer(name)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, text):
        self.prompt.locator("input").fill(text)
        self.press("Enter")

    def word(self, index):
        return self.page.locator(f'.canvas .word[data-word="{index}"] .form')

    def node(self, start, end):
        return self.page.locator(f'.canvas .node[data-span="{start}-{end}"]')

    def drag(self, start, end):
        self.word(start).drag_to(self.word(end - 1))

    def nps(self):
        keys = self.page.locator(".canvas .node.np").evaluate_all("all => all.map(node => node.dataset.span)")
        return {tuple(map(int, key.split("-"))) for key in keys}

    def saved(self):
        expect(self.page.locator(".desk .saved")).to_have_text("Saved")

    def accept(self):
        self.press("Enter")
        self.saved()
