"""Loading a pretrained encoder and its tokenizer from the hub or a folder."""

from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from rolecall.errors import ModelError
from rolecall.text.pieces import SpecialPieces


def load_pretrained(name: str) -> tuple[PreTrainedModel, Tokenizer, SpecialPieces]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # It reports the pooler, which is left out on purpose.
    logging.disable_progress_bar()
    try:
        # The fused attention's backward pass is slow in bfloat16 on a CPU.
        model = AutoModel.from_pretrained(
            name, use_safetensors=True, attn_implementation="eager", dtype="float32"
        )
        wrapper = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None
    finally:
        logging.set_verbosity(verbosity)
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    if wrapper.cls_token_id is None or wrapper.sep_token_id is None:
        raise ModelError(
            f"{name} is not a text encoder of BERT's kind, with [CLS] and [SEP] pieces"
        )
    unknown = wrapper.mask_token_id if wrapper.unk_token_id is None else wrapper.unk_token_id
    special = SpecialPieces(wrapper.cls_token_id, wrapper.sep_token_id, unknown)
    return model, Tokenizer.from_str(wrapper.backend_tokenizer.to_str()), special


def is_bert(encoder: PreTrainedModel) -> bool:
    """Whether it has BERT's own layers, whatever its tokenizer and size."""
    config = encoder.config
    family = ("bert", "roberta", "xlm-roberta", "camembert")
    return config.model_type in family and config.hidden_act == "gelu" and not config.is_decoder


def first_position(encoder: PreTrainedModel) -> int:
    """RoBERTa and its kin count positions from after the padding piece's number."""
    padding = getattr(getattr(encoder, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else int(padding) + 1


def most_pieces(encoder: PreTrainedModel) -> int:
    positions: int = getattr(encoder.config, "max_position_embeddings", 512)
    return positions - first_position(encoder)
