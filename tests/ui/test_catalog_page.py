def form_for(gui, title):
    page = gui.page("catalog")
    gui.until(page.paths.count)
    page.choose(title)
    return page, page.forms.by_key[title].fields


def test_the_form_makes_a_real_call_that_asks_like_any_other(gui):
    (gui.projects / "a.txt").write_text("one\n")
    page, fields = form_for(gui, "POST /files/edit")
    fields["path"].setText("projects/a.txt")
    fields["edits"].setText("one, two")
    gui.click(page.try_it)
    assert 'as JSON, such as [{"old"' in page.result.shown_text()
    fields["edits"].setText('[{"old": "one", "new": "two"}]')
    fields["dry_run"].setCurrentText("false")
    gui.click(page.try_it)
    gui.until(gui.prompt.isVisible)
    gui.allow()
    gui.until(lambda: page.state.text() == "Done")
    assert (gui.projects / "a.txt").read_text() == "two\n"


def test_a_refusal_and_a_skill_are_shown(gui):
    page, _ = form_for(gui, "GET /files/read")
    gui.click(page.try_it)
    gui.until(lambda: page.state.text() == "Failed" and "path" in page.result.shown_text())
    page.choose("GET /skill.md")
    gui.click(page.try_it)
    gui.until(lambda: page.result.shown_text().startswith("# Deskgate"))


def test_the_list_follows_the_config_and_the_filter(gui):
    page, _ = form_for(gui, "GET /files/read")
    page.filter.setText("GET /files/read-many")
    assert page.title.shown_text() == "GET /files/read-many"
    gui.configure("version = 1")
    gui.until(lambda: page.paths.count() == 0)
    assert not page.try_it.isEnabled()
