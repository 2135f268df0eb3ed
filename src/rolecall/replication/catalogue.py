"""Every experiment, as it runs on EWT and MASC with the cpu presets."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from rolecall.replication.design import (
    CPU,
    OUT_OF_DOMAIN,
    PAPER,
    TEST,
    Experiment,
    Labelling,
    Row,
    Run,
    Trees,
    Variant,
)

_DEPENDENCY, _HIGHWAY, _FEATURES = Run("dependency-lstm"), Run("highway"), Run("features")
_SA, _LISA = Run("sa"), Run("lisa")
# The paper's rate of 0.01 learns nothing in an epoch of EWT. The authors' code ran at this one.
_UNTIL_IT_STOPS = Variant("long", ("model.rate=0.001", "training.epochs=40", "training.patience=3"))

_SHORT = Variant("short", ("training.epochs=5", "training.decay_epochs=3"))
# Four layers without highways do not begin to learn within a short run.
_SHALLOW = Variant("shallow", ("model.layers=2", "training.epochs=12", "training.decay_epochs=6"))
_SHORT_SENTENCES, _SHORT_SEEDS = 3000, 3
_XAVIER = Variant("xavier", ("model.orthonormal=false", "model.plain_start=xavier"))

# The rate falls to zero, so the last epoch serves, and dev need not be scored before it.
_LAST = Variant("last", ("training.keep=last",))
_NARROW = Variant(
    "narrow",
    (
        "model.width=96",
        "model.detector_layers=1",  # Predicates are given, so the detector is not used.
        "model.detector_width=8",
        "training.epochs=3",
        "training.decay_epochs=2",
        *_LAST.changes,
    ),
)

_FEATURES_TREES: tuple[tuple[str, Trees], ...] = (
    ("Gold trees", "gold"),
    ("Predicted trees", "own"),
)


def _contextual(run: Run) -> Run:
    encoder = Variant("contextual", ("model.encoder=intfloat/e5-small-v2",))
    schedule = Variant(changes=("training.epochs=10", "training.decay_epochs=8"))
    return replace(run, variant=encoder, shortcut=schedule)


def _ablations(run: Run, shortcut: Variant, ablations: dict[str, Variant]) -> tuple[Row, ...]:
    whole = replace(run, shortcut=shortcut, limit=_SHORT_SENTENCES)
    return tuple(
        Row(title, Labelling(replace(whole, ablation=ablation)))
        for title, ablation in ({"The whole model": Variant()} | ablations).items()
    )


def _decoded(title: str, **penalties: float) -> Row:
    return Row(title, Labelling(_HIGHWAY, constraints=tuple(penalties.items())))


def _with_chart(penalty: float) -> Row:
    labelling = Labelling(_HIGHWAY, constraints=(("syntax", penalty),), trees="chart")
    return Row(f"Predicted trees, penalty {penalty:,}", labelling)


def _syntax(sa: Run, lisa: Run) -> Experiment:
    own = Labelling(lisa, TEST, "predicted", trees="own")
    rows = (
        Row("SA", Labelling(sa, TEST, "predicted")),
        Row("LISA", own),
        Row("LISA, the default model's trees", replace(own, trees="bundled")),
        Row("LISA, gold trees", replace(own, trees="gold")),
    )
    return Experiment(rows, ("change",))


def _in_both_domains(title: str, run: Run, trees: Trees | None = None) -> Row:
    labelling = Labelling(run, TEST, trees=trees)
    return Row(title, labelling, beside=replace(labelling, corpus=OUT_OF_DOMAIN))


def _on_heads(title: str, corpus: str, *, inside: bool) -> Iterator[Row]:
    yield Row(f"{title}: `{_DEPENDENCY.model}`", Labelling(_DEPENDENCY, corpus), inside)
    features = Labelling(replace(_FEATURES, shortcut=_LAST), corpus, trees="own", heads=True)
    yield Row(f"{title}: `features`", features, inside)
    yield Row(f"{title}: `lisa`", Labelling(_LISA, corpus, trees="bundled", heads=True), inside)


def _deep(layers: int) -> Row:
    depth = Variant(f"{layers}-layers", (f"model.layers={layers}",))
    run = replace(_HIGHWAY, shortcut=_NARROW, ablation=depth)
    return Row(f"{layers} layers", Labelling(run, TEST))


def _system(title: str, run: Run) -> Row:
    row = _in_both_domains(title, run, "own" if run == _FEATURES else None)
    return replace(row, labelling=replace(row.labelling, timed=True), inside=run == _DEPENDENCY)


EXPERIMENTS = {
    "dependency-paper": Experiment(
        (
            _in_both_domains("The `cpu` preset", replace(_DEPENDENCY, preset=CPU)),
            _in_both_domains(
                "The paper's size", replace(_DEPENDENCY, variant=_UNTIL_IT_STOPS, preset=PAPER)
            ),
        ),
        ("change", "schedule"),
    ),
    "dependency-syntax": Experiment(
        (
            *_on_heads("{test}, exact", TEST, inside=False),
            *_on_heads("{test}, inside", TEST, inside=True),
            *_on_heads("{other}, inside", OUT_OF_DOMAIN, inside=True),
        ),
        ("change", "domains"),
    ),
    "dependency-domains": Experiment(
        (
            Row("{test}, exact heads", Labelling(_DEPENDENCY, TEST)),
            Row("{test}, inside a span", Labelling(_DEPENDENCY, TEST), inside=True),
            Row("{other}, inside a span", Labelling(_DEPENDENCY, OUT_OF_DOMAIN), inside=True),
        )
    ),
    "dependency-breakdown": Experiment(
        (Row("`dependency-lstm`", Labelling(_DEPENDENCY, TEST)),), ("breakdown",)
    ),
    "dependency-ablations": Experiment(
        _ablations(
            _DEPENDENCY,
            _SHORT,
            {
                "Without POS": Variant("no-pos", ("model.pos=false",)),
                "Without the predicate flag": Variant("no-flag", ("model.flag=false",)),
            },
        ),
        ("change",),
        _SHORT_SEEDS,
    ),
    "dependency-classifier": Experiment(
        _ablations(
            _DEPENDENCY, _SHORT, {"Plain weights": Variant("plain", ("model.composed=false",))}
        ),
        ("change", "breakdown"),
        _SHORT_SEEDS,
    ),
    "highway-ensemble": Experiment(
        tuple(
            Row(f"{title}, predicates {predicates}", Labelling(_HIGHWAY, TEST, predicates, members))
            for predicates in ("given", "predicted")
            for title, members in (("1 model", 1), ("{members} models", 2))
        ),
        ("change",),
    ),
    "highway-breakdown": Experiment((Row("`highway`", Labelling(_HIGHWAY, TEST)),), ("breakdown",)),
    "highway-depth": Experiment((_deep(2), _deep(6)), ("change", "distance")),
    "highway-attachment": Experiment(
        (
            Row("`highway`", Labelling(_HIGHWAY, TEST)),
            Row("`lisa`", Labelling(_LISA, TEST, trees="own")),
            Row("`features`", Labelling(_FEATURES, TEST, trees="own")),
        ),
        ("attachment",),
    ),
    "highway-ablations": Experiment(
        _ablations(
            _HIGHWAY,
            _SHALLOW,
            {
                "Without highways": Variant("no-highway", ("model.highway=false",)),
                "Without recurrent dropout": Variant("no-dropout", ("model.dropout=0",)),
                "Xavier's initialisation": _XAVIER,
            },
        ),
        ("change", "curve"),
        _SHORT_SEEDS,
    ),
    "highway-decoding": Experiment(
        (
            _decoded("BIO", bio=math.inf),
            _decoded("Greedy", bio=0),
            _decoded("BIO and roles", unique=math.inf, continuation=math.inf),
            _decoded("BIO and gold syntax", syntax=10_000),
        ),
        ("change", "structure"),
    ),
    "highway-syntax": Experiment(
        (
            _decoded("No trees", bio=math.inf),
            *map(_with_chart, (1, 3, 10_000)),
            _decoded("Gold trees, penalty 10,000", syntax=10_000),
        ),
        ("change",),
    ),
    "lisa-static": _syntax(_SA, _LISA),
    "lisa-contextual": _syntax(_contextual(_SA), _contextual(_LISA)),
    "syntax-out-of-domain": Experiment(
        tuple(
            row
            for place, corpus in (("{test}", TEST), ("{other}", OUT_OF_DOMAIN))
            for row in (
                Row(f"{place}: SA", Labelling(_SA, corpus)),
                Row(f"{place}: LISA", Labelling(_LISA, corpus, trees="own")),
                Row(
                    f"{place}: LISA, the default model's trees",
                    Labelling(_LISA, corpus, trees="bundled"),
                ),
            )
        ),
        ("change",),
    ),
    "features-inference": Experiment(
        tuple(
            Row(title + rest, Labelling(_FEATURES, TEST, trees=trees, ilp=ilp))
            for title, trees in _FEATURES_TREES
            for rest, ilp in (("", True), (", no ILP", False))
        ),
        ("change", "structure"),
    ),
    "systems": Experiment(
        (
            _system("`small`", Run("small", is_bundled=True)),
            _system("`base`", Run("base", is_bundled=True)),
            _system("`lisa`, frozen encoder", _contextual(_LISA)),
            _system("`lisa`", _LISA),
            _system("`sa`", _SA),
            _system("`highway`", _HIGHWAY),
            _system("`features`", _FEATURES),
            _system("`dependency-lstm`, heads", _DEPENDENCY),
        ),
        ("errors",),
    ),
}
