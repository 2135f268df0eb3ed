"""Weights for the numbered roles that depend on the roleset (FitzGerald et al. 2015).

`ARG2` is a recipient for one verb and an instrument for another, so one row of weights fits it ill.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from rolecall.decoding import bio
from rolecall.lexicon.rolesets import Roleset
from rolecall.systems.common.labels import numbered
from rolecall.systems.common.layers import RoundedLinear
from rolecall.systems.one_pass.vocabulary import Vocabulary

NUMBERED = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
_GAIN = 0.1  # Or their first steps would swamp the shared weights.
# Stored models refer to these by their places. The first is a role that the roleset lacks.
_FUNCTIONS = numbered(
    [
        "",
        "other",
        "PAG",
        "PPT",
        "GOL",
        "PRD",
        "MNR",
        "DIR",
        "VSP",
        "LOC",
        "EXT",
        "CAU",
        "COM",
        "PRP",
    ]
)


class ComposedRoles(nn.Module):
    """Makes each role's weights from the roleset's vector, the role's number and its function."""

    functions: Tensor
    tags: Tensor

    def __init__(
        self, vocabulary: Vocabulary, rolesets: Sequence[Roleset], sense_width: int, width: int
    ) -> None:
        super().__init__()
        known = {roleset.id: _functions(roleset) for roleset in rolesets}
        rows = [known.get(name, [0] * len(NUMBERED)) for name in vocabulary.inventory.rolesets]
        self.register_buffer("functions", torch.tensor(rows), persistent=False)  # [rolesets, roles]
        # For the beginning and the inside of each numbered role, the gain at its tag's place.
        tags = torch.zeros(2 * len(NUMBERED), 2 * len(vocabulary.roles) + 1)
        for tag, ours in enumerate(bio.tag_mapping(NUMBERED, vocabulary.roles)[1:]):
            tags[tag, ours : ours + 1] = _GAIN  # Past the end, for a role that the model lacks.
        self.register_buffer("tags", tags, persistent=False)
        self.function = nn.Embedding(len(_FUNCTIONS), sense_width)
        self.role = nn.Embedding(len(NUMBERED), sense_width)
        self.weights = RoundedLinear(sense_width, 2 * width)
        for parameter in self.weights.parameters():  # So it can join a model that is trained.
            nn.init.zeros_(parameter)

    def forward(self, hidden: Tensor, senses: Tensor, rolesets: Tensor) -> Tensor:
        """What to add to the tag scores, for `hidden` [predicates, tokens, width]."""
        parts = senses[:, None] + self.role.weight + self.function(self.functions[rolesets])
        weights: Tensor = self.weights(parts.relu())  # [predicates, roles, 2 * width]
        weights = weights.reshape(len(hidden), len(self.tags), -1)  # [.., 2 * roles, width]
        return hidden @ weights.mT @ self.tags


def _functions(roleset: Roleset) -> list[int]:
    found = {r.role: _FUNCTIONS.get(r.function, _FUNCTIONS["other"]) for r in roleset.roles}
    return [found.get(role, 0) for role in NUMBERED]
