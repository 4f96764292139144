"""Tiny random checkpoints of the real architectures, with tokenizers trained on builtin data."""

import io
import json
import string

import h5py
import numpy as np
import sentencepiece
import tokenizers
import torch
import transformers

from harness_tasks.wsd.builtin_data import load_builtin

TEXTS = [target.text for examples in load_builtin().corpus.values() for target in examples]
VOCABULARY = 600
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 5,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "max_position_embeddings": 130,
}
GPT_SIZES = {"n_embd": 32, "n_layer": 5, "n_head": 4, "n_positions": 128}
RELATIVE = {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]}
ROBERTA_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def name_tokenizer(folder, name, **settings):
    config = {"tokenizer_class": name, **settings}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))


def word_pieces(folder):
    tokenizer = tokenizers.BertWordPieceTokenizer()
    tokenizer.train_from_iterator(TEXTS, VOCABULARY, show_progress=False)
    tokenizer.save_model(str(folder))
    name_tokenizer(folder, "BertTokenizer")


def word_pieces_as_json(folder):
    word_pieces(folder)
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)


def byte_pairs(name, specials=ROBERTA_SPECIALS):
    def write(folder):
        tokenizer = tokenizers.ByteLevelBPETokenizer()
        tokenizer.train_from_iterator(TEXTS, VOCABULARY, 2, False, specials)
        tokenizer.save_model(str(folder))
        name_tokenizer(folder, name)

    return write


def lower_cased_byte_pairs(folder):
    """BabyBERTa's layout: a tokenizer.json alone, which also asks for truncation and padding."""
    tokenizer = tokenizers.ByteLevelBPETokenizer(lowercase=True, add_prefix_space=True)
    tokenizer.train_from_iterator(TEXTS, VOCABULARY, 2, False, ROBERTA_SPECIALS)
    tokenizer.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.enable_truncation(128)
    tokenizer.enable_padding(pad_id=1)
    tokenizer.save(str(folder / "tokenizer.json"))


def sentence_pieces(name, file, symbols=()):
    def write(folder):
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXTS),
            model_writer=model,
            vocab_size=300,
            character_coverage=1.0,
            control_symbols=list(symbols),
            minloglevel=2,
            **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": 3},
        )
        (folder / file).write_bytes(model.getvalue())
        name_tokenizer(folder, name)

    return write


def ctrl_pairs(folder):
    pieces = [*string.ascii_lowercase, *string.punctuation, "th", "the", "ba"]
    words = ["<unk>", *pieces, *(f"{piece}@@" for piece in pieces)]
    (folder / "vocab.json").write_text(json.dumps({word: i for i, word in enumerate(words)}))
    (folder / "merges.txt").write_text("#version: 0.2\nt h\nth e</w>\nb a\n")
    name_tokenizer(folder, "CTRLTokenizer")


BERT_SYMBOLS = ["[CLS]", "[SEP]", "[MASK]"]
GPT2_PAIRS = byte_pairs("GPT2Tokenizer", ["<|endoftext|>"])
ALBERT_PIECES = sentence_pieces("AlbertTokenizer", "spiece.model", BERT_SYMBOLS)
DEBERTA_PIECES = sentence_pieces("DebertaV2Tokenizer", "spm.model", BERT_SYMBOLS)
DECODER_SIZES = {**SIZES, "num_key_value_heads": 2, "head_dim": 8}
SPECIAL_IDS = dict.fromkeys(
    ["pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 0
)

TRANSFORMERS = {
    "bert": ("BertForMaskedLM", SIZES, word_pieces),
    "roberta": ("RobertaForMaskedLM", SIZES, byte_pairs("RobertaTokenizer")),
    "albert-v1": ("AlbertForMaskedLM", {**SIZES, "hidden_act": "gelu"}, ALBERT_PIECES),
    "albert-v2": ("AlbertForMaskedLM", SIZES, ALBERT_PIECES),
    "deberta": (
        "DebertaModel",
        {**SIZES, **RELATIVE},
        byte_pairs("DebertaTokenizer", ["[PAD]", "[UNK]", *BERT_SYMBOLS]),
    ),
    "deberta-v2": ("DebertaV2Model", {**SIZES, **RELATIVE, "conv_kernel_size": 3}, DEBERTA_PIECES),
    "deberta-v3": (
        "DebertaV2Model",
        {**SIZES, **RELATIVE, "position_buckets": 16, "share_att_key": True},
        DEBERTA_PIECES,
    ),
    "babyberta": ("RobertaForMaskedLM", SIZES, lower_cased_byte_pairs),
    "gpt": ("GPT2LMHeadModel", GPT_SIZES, GPT2_PAIRS),
    "ctrl": ("CTRLLMHeadModel", {**GPT_SIZES, "dff": 48}, ctrl_pairs),
    "t5": (
        "T5ForConditionalGeneration",
        {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 5, "num_heads": 4},
        sentence_pieces("T5Tokenizer", "spiece.model"),
    ),
    "xlnet": (
        "XLNetLMHeadModel",
        {"d_model": 32, "n_layer": 5, "n_head": 4, "d_inner": 48},
        sentence_pieces("XLNetTokenizer", "spiece.model", ["<cls>", "<sep>", "<mask>"]),
    ),
    "two-layers": ("BertModel", {**SIZES, "num_hidden_layers": 2}, word_pieces),
    "modernbert": ("ModernBertForMaskedLM", {**SIZES, **SPECIAL_IDS}, word_pieces_as_json),
    "llama": ("LlamaForCausalLM", DECODER_SIZES, GPT2_PAIRS),
    "qwen": ("Qwen3ForCausalLM", DECODER_SIZES, GPT2_PAIRS),
    "pythia": ("GPTNeoXForCausalLM", SIZES, GPT2_PAIRS),
    "opt": ("OPTForCausalLM", {**SIZES, "ffn_dim": 48}, GPT2_PAIRS),
}


def gpt2_pairs_as_json(folder):
    GPT2_PAIRS(folder)
    transformers.GPT2Tokenizer.from_pretrained(folder).save_pretrained(folder)


SHALLOW = {**DECODER_SIZES, **SPECIAL_IDS, "num_hidden_layers": 2}
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}

# Each of these would give other vectors under one of the engine's shortcuts, or tests its edge.
UNUSUAL = {
    kind: (name, sizes, gpt2_pairs_as_json)
    for kind, (name, sizes) in {
        "narrow-window": ("MistralModel", {**SHALLOW, "sliding_window": 31}),
        "wide-window": ("MistralModel", {**SHALLOW, "sliding_window": 32}),
        "window-by-slot": (
            "GPTNeoModel",
            {**SHALLOW, "attention_types": [[["global", "local"], 1]], "window_size": 127},
        ),
        "alibi": ("MptModel", {"d_model": 32, "n_heads": 4, "n_layers": 2}),
        "recurrent": ("MambaModel", {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4}),
        "convolving": ("Lfm2Model", {**SHALLOW, "layer_types": ["conv", "full_attention"]}),
        "bidirectional-llama": ("LlamaModel", {**SHALLOW, "is_causal": False}),
        "long-rope": (
            "Phi3Model",
            {**SHALLOW, "rope_parameters": LONG_ROPE, "original_max_position_embeddings": 60},
        ),
        "offset-positions": ("RobertaModel", {**SHALLOW, "is_decoder": True}),
        "experts": ("MixtralModel", {**SHALLOW, "num_local_experts": 4}),
    }.items()
}


def build(kind, folder):
    folder.mkdir(parents=True)
    torch.manual_seed(0)
    if kind == "elmo":
        build_elmo(folder)
    elif kind == "transfo-xl":
        build_transformer_xl(folder)
    else:
        name, sizes, write_tokenizer = (TRANSFORMERS | UNUSUAL)[kind]
        architecture = getattr(transformers, name)
        model = architecture(architecture.config_class(vocab_size=VOCABULARY, **sizes))
        # Larger than the usual start, so that context has a clear effect on each vector.
        for parameter in model.parameters():
            parameter.data += 0.08 * torch.randn_like(parameter)
        model.save_pretrained(folder)
        write_tokenizer(folder)
        if kind == "babyberta":
            (folder / "model.safetensors").unlink()
            torch.save(model.state_dict(), folder / "pytorch_model.bin")


def build_elmo(folder, width=8, cell=12, filters=((1, 4), (3, 8)), characters=4):
    cnn = {"filters": filters, "n_highway": 2, "max_characters_per_token": 50, "activation": "relu"}
    lstm = {"n_layers": 2, "cell_clip": 3, "proj_clip": 3, "use_skip_connections": True}
    (folder / "options.json").write_text(json.dumps({"char_cnn": cnn, "lstm": lstm}))
    features = sum(count for _, count in filters)
    shapes = {
        "char_embed": (261, characters),
        "CNN_proj/W_proj": (features, width),
        "CNN_proj/b_proj": (width,),
    }
    for i, (span, count) in enumerate(filters):
        shapes |= {f"CNN/W_cnn_{i}": (1, span, characters, count), f"CNN/b_cnn_{i}": (count,)}
    for i in range(2):
        for part in ("carry", "transform"):
            shapes[f"CNN_high_{i}/W_{part}"] = (features, features)
            shapes[f"CNN_high_{i}/b_{part}"] = (features,)
        for direction in range(2):
            name = f"RNN_{direction}/RNN/MultiRNNCell/Cell{i}/LSTMCell"
            shapes[f"{name}/W_0"] = (2 * width, 4 * cell)
            shapes |= {f"{name}/B": (4 * cell,), f"{name}/W_P_0": (cell, width)}
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(0, 0.4, shape).astype(np.float32)


def build_transformer_xl(folder, width=16, layers=4, heads=2, inner=24, memory=40):
    words = ["<unk>", *sorted({word for text in TEXTS for word in text.split()})]
    (folder / "vocab.json").write_text(json.dumps({word: i for i, word in enumerate(words)}))
    config = {"model_type": "transfo-xl", "vocab_size": len(words), "cutoffs": [100], "div_val": 4}
    config |= {"d_model": width, "n_layer": layers, "n_head": heads}
    config |= {"mem_len": memory, "clamp_len": memory * 5 // 8}
    (folder / "config.json").write_text(json.dumps(config))
    shapes = {"pos_emb.inv_freq": (width // 2,)}
    for i, shape in enumerate([(100, width), (len(words) - 100, width // 4)]):
        shapes[f"word_emb.emb_layers.{i}.weight"] = shape
        shapes[f"word_emb.emb_projs.{i}"] = (width, shape[1])
    for layer in range(layers):
        attention, feed = f"layers.{layer}.dec_attn", f"layers.{layer}.pos_ff"
        shapes[f"{attention}.qkv_net.weight"] = (3 * width, width)
        for part in "ro":
            shapes[f"{attention}.{part}_net.weight"] = (width, width)
        for part in "rw":
            shapes[f"{attention}.r_{part}_bias"] = (heads, width // heads)
        for i, shape in ((0, (inner, width)), (3, (width, inner))):
            shapes |= {f"{feed}.CoreNet.{i}.weight": shape, f"{feed}.CoreNet.{i}.bias": shape[:1]}
        for block in (attention, feed):
            shapes |= {f"{block}.layer_norm.{part}": (width,) for part in ("weight", "bias")}
    weights = {
        f"transformer.{name}": torch.randn(shape) * width**-0.5 + name.endswith("norm.weight")
        for name, shape in shapes.items()
    }
    torch.save(weights, folder / "pytorch_model.bin")
