"""Trains real Stanza models on two sentences, in seconds. They know those sentences, and nothing else."""

import importlib

from samples import sentence

TREES = sentence(
    "There/there/PRON/2/expl is/be/VERB/0/root fog/fog/NOUN/2/nsubj/Number=Sing/SpaceAfter=No ././PUNCT/2/punct", "a"
) + sentence("Owls/owl/NOUN/2/nsubj/Number=Plur hunt/hunt/VERB/0/root/_/SpaceAfter=No ././PUNCT/2/punct", "b")
TEXT = "There is fog. Owls hunt."
ENDS = "000010010001200001000012"  # 1 ends a token, and 2 a sentence


def train(folder):
    data = folder / "data"
    data.mkdir()
    files = {"trees.conllu": TREES * 10, "text": " ".join([TEXT] * 10), "ends": "0".join([ENDS] * 10), "mwt.json": "[]"}
    for name, content in files.items():
        (data / name).write_text(content, "utf-8")
    trees, text, ends, mwt = (data / name for name in files)
    network = (
        "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --deep_biaff_hidden_dim 32 --word_emb_dim 16 "
        "--tag_emb_dim 8 --dropout 0 --word_dropout 0 --augment_nopunct 0 --max_steps 100 --eval_interval 50 --lang en"
    )
    on_trees = ["--train_file", trees, "--eval_file", trees]
    on_text = ["--txt_file", text, "--label_file", ends, "--dev_txt_file", text, "--dev_label_file", ends]
    on_text += ["--dev_conll_gold", trees, "--mwt_json_file", mwt, "--conll_file", data / "out.conllu"]
    steps = {
        "tagger": (on_trees, f"{network} --lr 0.02"),
        "parser": (on_trees, f"{network} --optim adam --lr 0.01 --no_checkpoint"),
        "lemmatizer": (on_trees, "--dict_only"),
        "tokenizer": (
            on_text,
            "--lang en --steps 100 --eval_steps 50 --batch_size 4 --hidden_dim 16 --emb_dim 16 --lr0 0.02",
        ),
    }
    for name, (paths, options) in steps.items():
        saving = ["--shorthand", "en_tiny", "--save_dir", folder, "--save_name", f"en_tiny_{name}.pt", "--cpu"]
        importlib.import_module(f"stanza.models.{name}").main([*map(str, [*saving, *paths]), *options.split()])
    return folder
