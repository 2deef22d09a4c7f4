"""Open a page in headless Chromium and read its DOM, with where each element was laid out."""

import os
import re
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

# Copies the DOM out as XML. It goes ahead of the page's policy, which forbids every script after it.
PROBE = """<script>addEventListener('load', () => {
  const root = document.documentElement;
  document.querySelector('script').remove();
  const boxes = [...document.querySelectorAll('*')].map(element => [element, element.getBoundingClientRect()]);
  for (const [element, box] of boxes) element.dataset.box = [box.left, box.width, box.height].join(' ');
  root.dataset.overflow = root.scrollWidth - root.clientWidth;
  document.body.textContent = encodeURIComponent(new XMLSerializer().serializeToString(root));
})</script>"""
CHARSET = '<meta charset="utf-8">'


class Element:
    def __init__(self, node):
        self.node = node
        self.tag = node.tag.rpartition("}")[2]
        self.classes = node.get("class", "").split()
        self.left, self.width, self.height = map(float, node.get("data-box").split())

    @property
    def text(self):
        return " ".join("".join(self.node.itertext()).split())

    def all(self, selector):
        """Descendants, by a selector made of tags and classes: "section.lines tr .mark"."""
        first, _, rest = selector.partition(" ")
        tag, *classes = first.split(".")
        below = [Element(node) for node in self.node.iter() if node is not self.node]
        found = [each for each in below if tag in ("", each.tag) and set(classes) <= set(each.classes)]
        return [inner for each in found for inner in each.all(rest)] if rest else found

    def texts(self, selector):
        return [each.text for each in self.all(selector)]

    def rows(self, selector):
        return [row.texts("td") for row in self.all(f"{selector} tbody tr")]


def open_page(chromium, html, folder):
    (folder / "page.html").write_text(html.replace(CHARSET, CHARSET + PROBE, 1), encoding="utf-8")
    command = [chromium, "--headless", "--disable-gpu", "--disable-background-networking",
               *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={folder / 'profile'}",
               "--window-size=1200,800", "--dump-dom", (folder / "page.html").as_uri()]
    dump = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return Element(ElementTree.fromstring(unquote(re.search("<body[^>]*>(.*)</body>", dump, re.S)[1])))
