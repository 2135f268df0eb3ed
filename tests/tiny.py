"""The published systems, at sizes that learn the toy corpus in a second or two."""

from rolecall.formats import registry
from rolecall.training.data import DataPlan
from rolecall.training.publish import publish
from rolecall.training.recipe import load_recipe
from rolecall.training.trainer import Trainer

SCHEDULE = "training.epochs=8 training.decay_epochs=4 training.warmup_epochs=0.2"
LSTM = "model.layers=2 model.width=24 model.rate=0.02 training.batch_size=16"
ATTENTION = (
    "model.layers=2 model.tag_layer=1 model.parse_layer=1 model.heads=2 model.head_width=16 "
    "model.feed_forward_width=32 model.role_width=16 model.rate=0.005 training.batch_size=64"
)
SIZES = {
    "dependency-lstm": LSTM,
    "highway": LSTM,
    "lisa": ATTENTION,
    "sa": ATTENTION,
    "features": "model.parser_width=24 model.rate=0.02 training.batch_size=100",
}


def trainer_of(name, data, out, *changes):
    changes = [*SCHEDULE.split(), *SIZES[name].split(), *changes]
    return Trainer(load_recipe(name, changes=changes), DataPlan([data]), out)


def train(name, data, out, *changes):
    trainer = trainer_of(name, data, out, *changes)
    trainer.fit()
    publish(trainer, out)
    return out


def save(documents, path):
    with path.open("wb") as stream:
        registry.WRITERS[registry.implied(path)](documents, stream, [].append)
    return path
