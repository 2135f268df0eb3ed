"""Loading a pretrained encoder and its tokenizer from the hub or a folder."""

from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from rolecall.errors import ModelError
from rolecall.text.pieces import SpecialPieces


def load_pretrained(name: str) -> tuple[PreTrainedModel, Tokenizer, SpecialPieces]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # It reports the pooler, which is left out on purpose.
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name)
        if config.model_type != "bert" or config.hidden_act != "gelu":
            raise ModelError(
                f"{name} is a {config.model_type} encoder; only BERT's can be exported"
            )
        # The fused attention's backward pass is slow in bfloat16 on a CPU.
        model = AutoModel.from_pretrained(
            name,
            use_safetensors=True,
            add_pooling_layer=False,
            attn_implementation="eager",
            dtype="float32",
        )
        wrapper = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None
    finally:
        logging.set_verbosity(verbosity)
    special = SpecialPieces(wrapper.cls_token_id, wrapper.sep_token_id, wrapper.unk_token_id)
    return model, Tokenizer.from_str(wrapper.backend_tokenizer.to_str()), special
