import pytest
from tests.tui.helpers import in_event_loop, using

from noisepac_tui.experiments import repeat, sweep


@in_event_loop
async def test_the_picker_opens_a_lesson_and_the_keys_move_through_it():
    async with using() as user:
        await user.press("down", "down", "enter", "right", "right", "right", "left")
        assert "step 2 of 17" in user.sees and "Pr[¬x0 ∧ b = 1]" in user.sees and "h = x0 " in user.sees
        await user.press("end")
        assert "✓ error 0 ≤ ε" in user.sees
        await user.press("home", "plus", "plus", "plus", "plus", "plus", "space")
        assert user.screen.player.at_end
        await user.press("escape")
        assert "▶ conjunctions" in user.sees
        await user.press("q")
    assert user.app.return_code == 0


@in_event_loop
async def test_the_footer_offers_only_the_keys_that_apply():
    async with using("noise", size=(160, 48)) as user:
        assert "Next flip" in user.sees and "Skip" not in user.sees and "c = x0 ∧ ¬x3" in user.sees
        await user.press("t", "f")
        assert "Next flip" not in user.sees and "c = x0" not in user.sees and "↯" not in user.sees
        assert user.screen.player.position == 0
        await user.press("t", "f")
        assert "↯ flipped" in user.sees


@in_event_loop
async def test_the_mouse_steps_scrubs_and_toggles():
    async with using("vertex-cover") as user:
        await user.click("(2)")
        assert "h = x2 " in user.sees and "29 disagreements" in user.sees
        await user.click("▶  −")
        assert user.screen.player.position == 1
        await user.pilot.click("#track", offset=(user.screen.query_one("#track").size.width, 0))
        await user.settle()
        assert "A smallest cover has 3 vertices" in user.sees


@in_event_loop
async def test_settings_refuse_bad_text_and_then_rerun_in_place():
    async with using("conjunctions") as user:
        await user.press("s")
        await user.type("[b]2")
        await user.press("enter")
        assert "n = '[b]2' is not allowed" in user.sees
        await user.type("6")
        assert "noisepac-tui conjunctions --n 6" in user.sees
        await user.press("enter")
        assert "step 0 of 25" in user.sees


@in_event_loop
async def test_a_guess_is_stepped_over_and_a_draw_is_opened():
    async with using("simulate-sq", eta0="0.02", eta="0.01") as user:
        await user.press("]", "]", "]", "[")
        assert "guess 2 of" in user.sees
    async with using("erm") as user:
        await user.press("end", "left", "enter")
        assert "distinct rows" in user.sees and "↯ flipped" in user.sees


@in_event_loop
async def test_help_palette_theme_and_saving(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "noisepac-1.svg").write_text("mine")
    async with using("conjunctions") as user:
        await user.press("?")
        assert "never sees an example" in user.sees and "Step back" in user.sees
        await user.press("escape", "d", "ctrl+s")
        assert not user.app.current_theme.dark
        stepper = user.screen
        await user.press("ctrl+p")
        await user.type("Run to the end")
        await user.until(lambda: "key: end" in user.sees and "key: space" not in user.sees)
        await user.press("enter")
        await user.until(lambda: stepper.player.at_end)
    assert (tmp_path / "noisepac-1.svg").read_text() == "mine"
    assert "threshold" in (tmp_path / "noisepac-2.svg").read_text()


@in_event_loop
async def test_repeat_fills_in_sweeps_and_opens_a_failure(monkeypatch):
    monkeypatch.setattr(repeat, "RUNS", 10)
    monkeypatch.setattr(sweep, "RUNS", 3)
    async with using("tightest-fit") as user:
        await user.press("r")
        await user.until(lambda: "10 of 10 runs failed" in user.sees)
        await user.press("w")
        await user.until(lambda: user.sees.count("✗ fails") == len(sweep.ETAS) - 1)
        await user.press("enter", "end")
        assert "above ε" in user.sees


@in_event_loop
async def test_the_games_are_played_with_keys():
    async with using("conjunctions") as user:
        await user.press("o", "enter", "end")
        assert "✗ harmful" in user.sees
        await user.press("e")
        assert "You broke it" in user.sees
        await user.press("escape", "l")
        await user.click("enter Go")
        await user.press("down", "down")
        assert "spent 10 examples" in user.sees
        await user.type(repr(user.screen.game.instance.target))
        await user.press("enter")
        assert "You have learned it" in user.sees


@in_event_loop
async def test_any_size_of_terminal_is_drawn():
    async with using("simulate-sq", eta0="0.02", eta="0.01") as user:
        await user.press("]", "right")
        for size in (20, 6), (130, 20), (70, 60), (240, 70):
            await user.pilot.resize_terminal(*size)
            await user.press("right")
            assert "noisepac" in user.sees
        assert "noisy_statistics" in user.sees and "The idea" in user.sees


@pytest.mark.parametrize(
    ("what", "size", "keys"),
    [
        (None, (80, 24), []),
        ("conjunctions", (80, 24), ["n", "right"]),
        ("vertex-cover", (80, 24), ["0", "3"]),
        ("conjunctions", (160, 48), ["end"]),
    ],
    ids=["picker", "conjunctions", "vertex-cover", "large"],
)
@in_event_loop
async def test_layout(what, size, keys, snapshot):
    async with using(what, size, **({"stat": "plus"} if what == "conjunctions" else {})) as user:
        await user.press(*keys)
        # The library's source may be edited without making the layout wrong.
        user.screen.query("#source").set_styles("visibility: hidden;")
        await user.settle()
        assert user.sees == snapshot
