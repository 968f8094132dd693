"""Writes SmolLM2-135M-Instruct as an 8-bit GGUF file for llama-server, without torch.

Usage: python to_gguf.py OUT.gguf. Exits 69 if the model cannot be downloaded.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (it teaches numpy bfloat16)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def download(name):
    try:
        return Path(hf_hub_download(MODEL, name))
    except Exception as error:
        print(f"Cannot download {name} of {MODEL}: {error}", file=sys.stderr)
        sys.exit(69)


def read_json(name):
    return json.loads(download(name).read_bytes())


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer, config):
    tokenizer = read_json("tokenizer.json")
    numbers, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(numbers, key=numbers.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])


def add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, stored in load_file(download("model.safetensors")).items():
        tensor = stored.astype(np.float32)
        if heads := rotary_heads.get(name.split(".")[-2]):
            # llama.cpp interleaves the two rotary halves of each head.
            tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if tensor.ndim == 2:
            writer.add_tensor(gguf_name, gguf.quantize(tensor, eight_bits), raw_dtype=eight_bits)
        else:
            writer.add_tensor(gguf_name, tensor)


def main(out):
    config = read_json("config.json")
    writer = gguf.GGUFWriter(out, "llama")
    for add in (add_shape, add_tokenizer, add_weights):
        add(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
