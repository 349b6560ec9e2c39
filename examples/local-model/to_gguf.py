"""Download a SmolLM2 model and write it as a 16-bit GGUF file, which llama.cpp can serve.

    pip install gguf huggingface_hub ml_dtypes safetensors
    python to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct smollm2-135m-f16.gguf

It knows only SmolLM2's layout and tokenizer. For other models, use llama.cpp's own converter.
"""

import argparse
import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (it teaches NumPy bfloat16, the type of the published weights)
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def add_shape(writer, config):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, config, tokenizer, chat_template):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def add_weights(writer, config, weights):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in weights.items():
        if count := heads.get(name.split(".")[-2]):
            # Rotary embeddings pair a head's two halves here, and neighbouring rows in llama.cpp.
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        precision = np.float32 if tensor.ndim == 1 else np.float16
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.astype(precision))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", help="its name on Hugging Face")
    parser.add_argument("output", type=Path)
    asked = parser.parse_args()
    *settings, weights = (Path(hf_hub_download(asked.model, name)) for name in FILES)
    config, tokenizer, chat = (json.loads(path.read_bytes()) for path in settings)
    writer = gguf.GGUFWriter(asked.output, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, config, tokenizer, chat["chat_template"])
    add_weights(writer, config, load_file(weights))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
