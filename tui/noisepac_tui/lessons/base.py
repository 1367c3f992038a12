"""What all lessons share: checked settings, an instance, and a real learner that is watched."""

import shlex
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import noisepac
from noisepac import ExampleOracle, Instance, parameters
from noisepac.oracles import events
from noisepac_tui.drawing.numbers import chance, is_within
from noisepac_tui.recording.scene import Scene, View
from noisepac_tui.recording.sources import Source, StackReader
from noisepac_tui.recording.steps import Ended, Event, Frame, Sample, Stack, Started
from noisepac_tui.setups.instances import ON_BITS, ON_REALS, make_instance
from noisepac_tui.setups.settings import FIELDS, Settings

NOISY = "noisy"
STAT_CHOICES = (*noisepac.BEHAVIOURS, NOISY)
_SECRET_SETTINGS = ("eta", "distribution", "stat")
_TYPED_SETTINGS = ("target", "query", "edges")
# Smaller values give sample sizes that no float can hold.
_LEAST = 1e-9


class Lesson(Scene):
    defaults: ClassVar[Settings]
    uses: ClassVar[tuple[str, ...]]  # the settings that apply
    functions: ClassVar[tuple[Callable[..., object], ...]]  # whose source is shown, the learner first
    real = False
    most_variables = 200
    repeatable = True
    measure, limit_name = "error", "ε"

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = self._checked(settings)
        self.instance = make_instance(self.settings, self.real)
        self.limit = self.settings.epsilon
        self.sources = {function.__name__: Source.of(function) for function in self.functions}
        self.opening = Frame(self.functions[0].__name__, 0)

    @classmethod
    def from_options(cls, texts: Mapping[str, str]) -> Self:
        """Defaults give way to the options: the target shrinks to fit n, and eta0 grows to bound eta."""
        settings = cls._checked(cls.defaults.changed({key: texts[key] for key in cls.uses if key in texts}))
        if "eta0" not in texts:
            settings = replace(settings, eta0=max(settings.eta0, settings.eta))
        fitting = {"edges": "random"} if settings.n != cls.defaults.n or "seed" in texts else {}
        if settings.n < cls.defaults.n:
            fitting |= {"target": "[0.3, 0.7]" if cls.real else "x0", "query": "~x0 & b"}
        settings = settings.changed({key: text for key, text in fitting.items() if key not in texts})
        return cls(settings)

    @classmethod
    def choices(cls, setting: str) -> tuple[str, ...]:
        return {"distribution": tuple(ON_REALS if cls.real else ON_BITS), "stat": STAT_CHOICES}.get(setting, ())

    @classmethod
    def advice(cls, setting: str) -> str:
        """More about a setting than fits beside it."""
        if setting == "stat":
            return (
                "How STAT answers: exact; plus τ; minus τ; either at random; shrink, which is minus τ but "
                "never below 0; or noisy, estimated from examples with noise η and confidence δ."
            )
        if setting == "distribution":
            listed = "" if cls.real else "; or Pr[x_j = 1], as one number for all variables or one for each"
            return f"One of {', '.join(cls.choices(setting))}{listed}."
        return ""

    @classmethod
    def command_line(cls, texts: Mapping[str, str]) -> str:
        given = {name: text.strip() for name, text in texts.items()}
        changed = [name for name, text in given.items() if text != str(getattr(cls.defaults, name))]
        if "eta" in changed and "eta0" in given and "eta0" not in changed:
            changed.append("eta0")  # left out, it would follow eta
        return shlex.join(["noisepac-tui", cls.name, *(word for name in changed for word in (f"--{name}", given[name]))])

    @classmethod
    def _checked(cls, settings: Settings) -> Settings:
        parameters.whole("n", settings.n, 1, cls.most_variables)
        parameters.whole("seed", settings.seed, 0, 10**18)
        for name in "epsilon", "delta", "tau":
            parameters.number(name, getattr(settings, name), _LEAST, 1, "[)")
        parameters.noise_rate(settings.eta)
        parameters.noise_rate(settings.eta0, "eta0")
        if settings.stat.lower() not in STAT_CHOICES:
            raise parameters.out_of_range("stat", settings.stat, f"one of {', '.join(STAT_CHOICES)}")
        return replace(settings, stat=settings.stat.lower())

    @abstractmethod
    def learn(self, ex: ExampleOracle, seed: int) -> Any:
        """Call the library's learner. It keeps no state, so Repeat can call it again and again."""

    @abstractmethod
    def introduction(self, revealed: bool) -> str: ...

    @abstractmethod
    def comment(self, view: View) -> str:
        """One sentence on a step between the start and the end, or nothing to get the general one."""

    def moral(self, view: View, succeeded: bool) -> str:
        """What to take from the finished run."""
        return ""

    def score(self, returned: Any) -> float:
        return self.instance.error(returned)

    def demonstrate(self) -> Any:
        """The run that the stepper shows."""
        return self.learn(ExampleOracle(self.instance, self.settings.eta, self.settings.seed), self.settings.seed)

    def record(self, event: Event, stack: Stack) -> None:
        self.trace.add(event, stack)

    def perform(self, pause: Callable[[], None]) -> None:
        reader = StackReader(self.functions)

        def watch(event: events.Event) -> None:
            if isinstance(event, events.Drawn | events.Tallied | events.DrawnUnlabeled):
                self.record(Sample.of(event), reader.read())
            else:
                self.record(event, reader.read())
            pause()

        with noisepac.watching(watch):
            returned = self.demonstrate()
        self.end(returned)

    def problem(self, number: int) -> tuple[Instance | None, float | None]:
        return self.instance, self.settings.epsilon

    def relevant_settings(self) -> tuple[str, ...]:
        return self.uses

    def setup(self, revealed: bool) -> str:
        shown = [
            f"{FIELDS[name].symbol}={getattr(self.settings, name) if revealed or name not in _SECRET_SETTINGS else '?'}"
            for name in self.relevant_settings()
            if name not in _TYPED_SETTINGS
        ]
        return " ".join(shown)

    def sentence(self, view: View) -> str:
        event = view.step.event
        if isinstance(event, Started):
            return f"{self.introduction(view.revealed)} Press → to step or space to play."
        if isinstance(event, Ended):
            return event.problem or self.conclusion(view, event.returned)
        return self.comment(view) or super().sentence(view)

    def conclusion(self, view: View, returned: Any) -> str:
        if not view.revealed:
            return "The learner is done, and cannot tell how well it did. Press t to see."
        score = self.score(returned)
        succeeded = is_within(score, self.limit)
        broken = "eta0" in self.uses and self.settings.eta > self.settings.eta0
        moral = "η is above η₀, so nothing was promised." if broken else self.moral(view, succeeded)
        side = "within" if succeeded else "above"
        return f"Done: the {self.measure} is {chance(score)}, {side} {self.limit_name}. {moral}"
