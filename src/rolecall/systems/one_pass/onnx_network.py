"""The one-pass network under ONNX Runtime, loaded from a model folder."""

from rolecall.errors import missing_extra
from rolecall.lang.languages import language_named
from rolecall.runtime.annotator import Options
from rolecall.runtime.folder import ModelFolder
from rolecall.runtime.sessions import open_session
from rolecall.systems.one_pass.adapter import missing_constants
from rolecall.systems.one_pass.annotator import OnePassAnnotator
from rolecall.systems.one_pass.network import (
    CPU_BATCH_PIECES,
    EncoderInput,
    EncoderOutput,
    Floats,
    Network,
    ParserOutput,
    RoleInput,
    RoleOutput,
)
from rolecall.systems.one_pass.vocabulary import (
    ENCODER,
    FACTUALITY,
    PARSER,
    ROLES,
    VOCABULARY,
    Decoding,
    Vocabulary,
    load_tokenizer,
)


class OnnxNetwork:
    batch_pieces = CPU_BATCH_PIECES

    def __init__(self, folder: ModelFolder) -> None:
        if (weights := f"{ENCODER}.data") in folder.config.sha256:  # Those of a traced encoder.
            folder.file(weights)
        self._encoder = open_session(folder.file(ENCODER), missing_constants(folder))
        self.mixes_lengths = any(given.name == "groups" for given in self._encoder.get_inputs())
        self._roles = open_session(folder.file(ROLES))
        self._parser = open_session(folder.file(PARSER))
        self._factuality = None
        if FACTUALITY in folder.config.sha256:
            self._factuality = open_session(folder.file(FACTUALITY))

    def encode(self, batch: EncoderInput) -> EncoderOutput:
        inputs = batch.packed() if self.mixes_lengths else batch._asdict()
        return EncoderOutput(*self._encoder.run(None, inputs))

    def label(self, states: Floats, batch: RoleInput) -> RoleOutput:
        return RoleOutput(*self._roles.run(None, {"states": states, **batch._asdict()}))

    def score_factuality(self, states: Floats, batch: RoleInput) -> Floats | None:
        if self._factuality is None:
            return None
        inputs = {name: getattr(batch, name) for name in ("predicates", "tokens", "distances")}
        scores: Floats = self._factuality.run(None, {"states": states, **inputs})[0]
        return scores

    def parse(self, states: Floats) -> ParserOutput:
        return ParserOutput(*self._parser.run(None, {"states": states}))


def load_annotator(
    folder: ModelFolder, device: str, options: Options, threads: int | None
) -> OnePassAnnotator:
    vocabulary = folder.read_json(VOCABULARY, Vocabulary)
    return OnePassAnnotator(
        OnnxNetwork(folder) if device == "cpu" else _on_gpu(folder),
        vocabulary.word_encoder(load_tokenizer(folder)),
        vocabulary,
        folder.settings(Decoding),
        language_named(folder.config.language),
    )


def _on_gpu(folder: ModelFolder) -> Network:
    try:
        from rolecall.systems.one_pass.torch_network import open_network
    except ModuleNotFoundError as error:
        raise missing_extra("train", error) from None
    return open_network(folder, "cuda")
