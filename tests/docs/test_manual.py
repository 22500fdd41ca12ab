"""The manual says what the product does."""

import re

import pytest

from examples import PAGES, replay_page
from harness import ROOT

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pages
def test_examples_give_the_output_shown(page):
    assert replay_page(page) == page.read_text()


@pages
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
