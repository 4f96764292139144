"""ELMo (Peters et al. 2018) from AllenNLP's released files. Each sentence starts from zero."""

import copy
from pathlib import Path
from typing import Any, Literal, Self

import h5py
import torch
from pydantic import BaseModel, PositiveFloat
from torch import Tensor
from torch.nn import functional

from harness import HarnessError, LoadContext
from harness_plugins.engine.checkpoint_json import read_json
from harness_plugins.engine.encoder import TokenEncoder
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.tokens import by_whole_words

_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)


class CnnOptions(BaseModel):
    activation: Literal["relu", "tanh"]
    filters: list[tuple[int, int]]
    n_highway: int
    max_characters_per_token: int


class LstmOptions(BaseModel):
    n_layers: int
    cell_clip: PositiveFloat
    proj_clip: PositiveFloat
    use_skip_connections: bool


class ElmoOptions(BaseModel):
    char_cnn: CnnOptions
    lstm: LstmOptions


class Elmo:
    def __init__(self, options: ElmoOptions, weights_file: Path, device: str) -> None:
        self._cnn, self._lstm = options.char_cnn, options.lstm
        self._activation = {"relu": torch.relu, "tanh": torch.tanh}[self._cnn.activation]
        self.weights: dict[str, Tensor] = {}

        def keep(name: str, node: Any) -> None:
            if isinstance(node, h5py.Dataset):
                self.weights[name] = torch.from_numpy(node[...]).to(device, torch.float32)

        with h5py.File(weights_file, "r") as file:
            file.visititems(keep)

    def characters(self, *codes: int) -> tuple[int, ...]:
        width = self._cnn.max_characters_per_token
        word = (_WORD_START, *codes[: width - 2], _WORD_END)
        return word + (_PADDING,) * (width - len(word))

    def hidden_states(self, ids: Tensor) -> list[Tensor]:
        """From (sentences, words, characters), with the boundary words, to a tensor per layer."""
        distinct, places = ids.flatten(0, 1).cpu().unique(dim=0, return_inverse=True)
        words = self._words(distinct.to(ids.device))[places.view(ids.shape[:2])]
        forward = self._direction(words, 0)
        backward = [state.flip(1) for state in self._direction(words.flip(1), 1)]
        return [torch.cat(pair, dim=2) for pair in zip(forward, backward, strict=True)]

    def randomised(self, seed: int) -> Self:
        generator, untrained = torch.Generator().manual_seed(seed), copy.copy(self)
        untrained.weights = {
            name: self._initial(name, weight.shape, generator).to(weight.device)
            for name, weight in sorted(self.weights.items())
        }
        return untrained

    def cast(self, dtype: torch.dtype) -> None:
        for name, weight in self.weights.items():
            self.weights[name] = weight.to(dtype)

    def _initial(self, name: str, shape: torch.Size, generator: torch.Generator) -> Tensor:
        """The initialisation of the authors' training code, bilm-tf."""
        weight = torch.empty(shape, dtype=torch.float32)
        if len(shape) == 1:
            return weight.fill_(-2 if name.endswith("b_carry") else 0)
        if name == "char_embed":
            return weight.uniform_(-1, 1, generator=generator)
        if name.startswith("RNN"):
            return torch.nn.init.xavier_uniform_(weight, generator=generator)
        if name.startswith("CNN/") and self._cnn.activation == "relu":
            return weight.uniform_(-0.05, 0.05, generator=generator)
        return weight.normal_(0, shape[:-1].numel() ** -0.5, generator=generator)

    def _weight(self, name: str) -> Tensor:
        if name not in self.weights:
            raise HarnessError(f"the checkpoint lacks the weights {name}")
        return self.weights[name]

    def _affine(self, state: Tensor, group: str, name: str) -> Tensor:
        weight, bias = (self._weight(f"{group}/{part}_{name}") for part in "Wb")
        return functional.linear(state, weight.T, bias)

    def _words(self, characters: Tensor) -> Tensor:
        embedded = self._weight("char_embed")[characters].transpose(1, 2)
        features = [
            functional.conv1d(
                embedded,
                self._weight(f"CNN/W_cnn_{index}")[0].permute(2, 1, 0),
                self._weight(f"CNN/b_cnn_{index}"),
            ).amax(dim=2)
            for index in range(len(self._cnn.filters))
        ]
        state = self._activation(torch.cat(features, dim=1))
        for index in range(self._cnn.n_highway):
            gate = self._affine(state, f"CNN_high_{index}", "carry").sigmoid()
            changed = self._affine(state, f"CNN_high_{index}", "transform").relu()
            state = gate * changed + (1 - gate) * state
        return self._affine(state, "CNN_proj", "proj")

    def _direction(self, words: Tensor, direction: int) -> list[Tensor]:
        states = [words]
        for layer in range(self._lstm.n_layers):
            name = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            output = self._recur(states[-1], name)
            skips = layer > 0 and self._lstm.use_skip_connections
            states.append(output + states[-1] if skips else output)
        return states

    def _recur(self, inputs: Tensor, name: str) -> Tensor:
        from_input, from_output = self._weight(f"{name}/W_0").tensor_split([inputs.shape[2]])
        projection = self._weight(f"{name}/W_P_0")
        cell_clip, output_clip = self._lstm.cell_clip, self._lstm.proj_clip
        cell = inputs.new_zeros(len(inputs), len(projection))
        outputs = [inputs.new_zeros(len(inputs), projection.shape[1])]
        for driven in functional.linear(inputs, from_input.T, self._weight(f"{name}/B")).unbind(1):
            gates = driven + functional.linear(outputs[-1], from_output.T)
            let_in, candidate, keep, let_out = gates.chunk(4, 1)
            cell = let_in.sigmoid() * candidate.tanh() + (keep + 1).sigmoid() * cell
            cell = cell.clamp(-cell_clip, cell_clip)
            output = functional.linear(let_out.sigmoid() * cell.tanh(), projection.T)
            outputs.append(output.clamp(-output_clip, output_clip))
        return torch.stack(outputs[1:], dim=1)


def load_elmo(context: LoadContext) -> TokenEncoder:
    options = read_json(_only(context.folder, "*options.json"), ElmoOptions)
    model = Elmo(options, _only(context.folder, "*weights*.hdf5"), context.device)
    return TokenEncoder(
        by_whole_words(
            lambda text: [model.characters(*word.encode()) for word in text.split()],
            before=[model.characters(_SENTENCE_START)],
            after=[model.characters(_SENTENCE_END)],
        ),
        Reader(model, context.device, [range(options.lstm.n_layers + 1)], averaged=True),
        million_parameters=sum(map(torch.numel, model.weights.values())) / 1e6,
    )


def _only(folder: Path, pattern: str) -> Path:
    paths = [path for path in folder.glob(pattern) if not path.name.startswith(".")]
    if len(paths) != 1:
        raise HarnessError(f"an ELMo folder needs one file like {pattern}, and has {len(paths)}")
    return paths[0]
