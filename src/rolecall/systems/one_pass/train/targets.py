"""What the role head should say: gold tags, a teacher's soft tags, or a mixture."""

from collections.abc import Sequence

import numpy as np

from rolecall.decoding import bio
from rolecall.document import Frame, Sentence
from rolecall.systems.common.labels import IGNORED, frame_tags, numbered
from rolecall.systems.common.soft_labels import SoftLabels, soft_tags_key
from rolecall.systems.one_pass.network import Floats

_TEACHERS_SHARE_BESIDE_GOLD = 0.5


class RoleTargets:
    def __init__(self, roles: Sequence[str], soft_labels: SoftLabels | None) -> None:
        self._roles, self._tags = numbered(roles), 2 * len(roles) + 1
        self._soft_tags = soft_labels.tags if soft_labels else {}
        # For each of the teacher's tags. Those that we lack go in a spare column.
        self._ours = np.array(bio.tag_mapping(soft_labels.roles if soft_labels else (), roles))

    def __call__(self, frames: Sequence[tuple[Sentence, Frame]], width: int) -> Floats:
        """Probabilities [frames, tokens, tags]. All are zero where nothing is to be learned."""
        targets = np.zeros((len(frames), width, self._tags + 1), np.float32)
        for own, (sentence, frame) in zip(targets, frames, strict=True):
            tokens, share = np.arange(len(sentence.tokens)), 0.0
            soft = self._soft_tags.get(soft_tags_key(sentence, frame.predicate.index))
            # A partial sentence's frames are in another style than the teacher's.
            if soft and not sentence.partial:
                tags, probabilities = soft.arrays()
                if len(tags) == len(tokens):
                    share = _TEACHERS_SHARE_BESIDE_GOLD if soft.beside_gold else 1.0
                    np.add.at(own, (tokens[:, None], self._ours[tags]), share * probabilities)
            gold = np.array(frame_tags(frame, self._roles, len(tokens)))
            own[tokens, np.where(gold == IGNORED, self._tags, gold)] += 1 - share
        return targets[:, :, :-1]
