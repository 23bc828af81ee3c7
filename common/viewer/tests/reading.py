"""Reads a picture page as a student would: by its words, and by what stands in its cells."""


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def numbers(page, selector):
    return [float(text) for text in texts(page, selector)]


def count(page, selector):
    return page.locator(selector).count()


def sentence(page):
    return page.text_content("#sentence")


def current_line(page):
    return page.text_content("#code li[aria-current] .text")


def elements(name):
    """The selector of an array's cells."""
    return f'.array[data-name="{name}"] .element'


def values_of(page, name):
    """What an array holds after the current step."""
    page.click("text=Show values")
    values = numbers(page, elements(name) + " text")
    page.click("text=Show threads")
    return values


def step_until(page, words):
    """Steps forward until the sentence holds these words."""
    while words not in sentence(page):
        assert page.get_attribute("#forward", "aria-disabled") == "false", f"no step says `{words}`"
        page.click("#forward")
