"""Checked settings and the instance that they describe: what lessons and games are made from."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Self

from noisepac import BEHAVIOURS, parameters
from noisepac_grader.text import plain
from noisepac_tui.setups.instances import ON_BITS, ON_REALS, make_instance
from noisepac_tui.setups.settings import FIELDS, MAX_SEED, Settings

NOISY = "noisy"
STAT_CHOICES = (*BEHAVIOURS, NOISY)
_TYPED_SETTINGS = ("target", "query", "edges")
# Left out of a command line, these settings adapt to the one that they follow.
_FOLLOWING = {"eta": ("eta0",), "n": _TYPED_SETTINGS, "seed": ("edges",)}
# Smaller values give sample sizes that no float can hold.
_LEAST = 1e-9


class Setup:
    """Raises ParameterError, with the name, the value and the range, for a setting that is not allowed."""

    name: ClassVar[str]
    defaults: ClassVar[Settings]
    uses: ClassVar[tuple[str, ...]]  # the settings that apply
    secrets: ClassVar[tuple[str, ...]] = ("eta", "distribution", "stat")  # those that the learner is not told
    real = False
    most_variables = 200

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = self._checked(settings)
        self.instance = make_instance(self.settings, self.real)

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
        return {"distribution": tuple(ON_REALS if cls.real else ON_BITS), "stat": STAT_CHOICES}.get(
            setting, ()
        )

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
        if setting == "target":
            form = (
                "A box, like [0.3, 0.7] x [0.2, 0.6]" if cls.real else "Literals joined by &, like x0 & ~x3"
            )
            return f"{form}; or random, which takes one from the seed."
        if setting == "query":
            return "A formula like (~x0 & b) | x1 or x2 != b, made with ~ & | = != and brackets."
        return ""

    @classmethod
    def command_line(cls, texts: Mapping[str, str]) -> str:
        given = {name: text.strip() for name, text in texts.items()}
        changed = [name for name, text in given.items() if text != str(getattr(cls.defaults, name))]
        changed += [name for key in changed for name in _FOLLOWING.get(key, ())]
        changed = [name for name in given if name in changed]
        return shlex.join(
            ["noisepac-tui", cls.name, *(word for name in changed for word in (f"--{name}", given[name]))]
        )

    @classmethod
    def _checked(cls, settings: Settings) -> Settings:
        parameters.whole("n", settings.n, 1, cls.most_variables)
        parameters.whole("seed", settings.seed, 0, MAX_SEED)
        for name in "epsilon", "delta", "tau":
            parameters.number(name, getattr(settings, name), _LEAST, 1, "[)")
        parameters.noise_rate(settings.eta)
        parameters.noise_rate(settings.eta0, "eta0")
        if settings.stat.lower() not in STAT_CHOICES:
            raise parameters.out_of_range("stat", settings.stat, f"one of {', '.join(STAT_CHOICES)}")
        return replace(settings, stat=settings.stat.lower())

    def relevant_settings(self) -> tuple[str, ...]:
        return self.uses

    def setup(self, revealed: bool) -> str:
        shown = [name for name in self.relevant_settings() if name not in _TYPED_SETTINGS]
        values = vars(self.settings) | dict.fromkeys(() if revealed else self.secrets, "?")
        return plain(" ".join(f"{FIELDS[name].symbol}={values[name]}" for name in shown))
