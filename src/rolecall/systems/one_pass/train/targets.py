"""What the role head should say: gold tags, a teacher's soft tags, or a mixture."""

from collections.abc import Sequence

import numpy as np

from rolecall.decoding import bio
from rolecall.document import Frame, Sentence
from rolecall.systems.common.labels import IGNORED, frame_tags, numbered
from rolecall.systems.common.soft_labels import LIKELIEST, SoftLabels, soft_tags_key
from rolecall.systems.one_pass.network import Floats, Integers

_TEACHERS_SHARE_BESIDE_GOLD = 0.5


class RoleTargets:
    def __init__(self, roles: Sequence[str], soft_labels: SoftLabels | None) -> None:
        self._roles, self._tags = numbered(roles), 2 * len(roles) + 1
        self._soft_tags = soft_labels.tags if soft_labels else {}
        # For each of the teacher's tags. Those that we lack are numbered past our last.
        self._ours = np.array(bio.tag_mapping(soft_labels.roles if soft_labels else (), roles))

    def __call__(
        self, frames: Sequence[tuple[Sentence, Frame]], width: int
    ) -> tuple[Integers, Floats]:
        """Tags and their probabilities, each [frames, tokens, 1 + likeliest], with gold's first.

        A tag may come twice. Probabilities are zero where nothing is to be learned.
        """
        tags = np.full((len(frames), width, 1 + LIKELIEST), IGNORED, np.int64)
        shares = np.zeros(tags.shape, np.float32)
        for row, (sentence, frame) in enumerate(frames):
            length, share = len(sentence.tokens), 0.0
            soft = self._soft_tags.get(soft_tags_key(sentence, frame.predicate.index))
            # A partial sentence's frames are in another style than the teacher's.
            if soft and not sentence.partial:
                likeliest = soft.arrays()
                if len(likeliest.tags) == length:
                    share = _TEACHERS_SHARE_BESIDE_GOLD if soft.beside_gold else 1.0
                    tags[row, :length, 1:] = self._ours[likeliest.tags]
                    shares[row, :length, 1:] = share * likeliest.probabilities
            tags[row, :length, 0] = frame_tags(frame, self._roles, length)
            shares[row, :length, 0] = 1 - share
        is_ours = (tags != IGNORED) & (tags < self._tags)
        return tags * is_ours, shares * is_ours
