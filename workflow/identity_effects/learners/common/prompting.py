"""Puts lines such as A^B^A to a causal language model, and reads off how it would end each."""

import numpy as np

from identity_effects.errors import InputError
from identity_effects.readers.models.whole import WholeModel

_LINE = 6  # tokens: three symbols, two separators and a line break
_TOKENS_AT_ONCE = 1024


class Reader:
    def __init__(self, source: WholeModel) -> None:
        self.name = source.model
        self.tokenizer = tokenizer = source.load("AutoTokenizer")
        self.model = source.load("AutoModelForCausalLM")
        # As the model is usually given text: some need a start token, and GPT-2 has none.
        self.start = [i for i in tokenizer("a").input_ids[:1] if i == tokenizer.bos_token_id]
        self.separator, self.line_break = (ids[-1] for ids in self._encode(["a^", "a\n"]))
        self.symbols = self._symbols()
        ends = self.model.generation_config.eos_token_id
        texts = tokenizer.batch_decode([[i] for i in range(len(tokenizer))])
        self.stops = [i for i, text in enumerate(texts) if text.startswith("\n")]
        self.stops += [tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
        self._refuse_looking_ahead()

    @staticmethod
    def use_threads(threads: int) -> None:
        import torch

        torch.set_num_threads(threads)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Distinct symbols. Fewer are the first of more."""
        if count > len(self.symbols):
            raise InputError(
                f"{self.name} has {len(self.symbols)} tokens of letters that stay whole beside ^ "
                f"and a line break, and a prompt needs {count}. Lower `shots`, or change the model."
            )
        return rng.permutation(self.symbols)[:count]

    def text(self, symbols: np.ndarray) -> np.ndarray:
        """(prompts, 3 · lines) to the tokens of each prompt, up to the last symbol."""
        tokens = np.full((len(symbols), 2 * symbols.shape[1] - 1), self.separator)
        tokens[:, ::2], tokens[:, _LINE - 1 :: _LINE] = symbols, self.line_break
        return np.hstack([np.tile(self.start, (len(tokens), 1)).astype(int), tokens])

    def answers(self, symbols: np.ndarray) -> np.ndarray:
        """(prompts, lines − 1, 3): the outputs of `Completion` for each line but the first."""
        tokens = self.text(symbols)
        most = self.model.config.get_text_config().to_dict()
        most = most.get("max_position_embeddings") or most.get("n_positions") or np.inf
        if tokens.shape[1] > most:
            raise InputError(
                f"{self.name} reads {most} tokens, and a prompt has {tokens.shape[1]}. "
                "Lower `shots`."
            )
        lines = symbols.reshape(len(symbols), -1, 3)[:, 1:]
        # At each line's second separator, the answer is due; and after the answer, the stop.
        places = len(self.start) + _LINE * np.arange(1, lines.shape[1] + 1)[:, None] + [3, 4]
        size, parts = max(1, _TOKENS_AT_ONCE // tokens.shape[1]), []
        for first in range(0, len(tokens), size):
            logits = self._logits(tokens[first : first + size], places.ravel())
            due, after, line = logits[:, ::2], logits[:, 1::2], lines[first : first + size]
            stops = np.isin(after.argmax(axis=2), [i for i in self.stops if i is not None])
            is_exact = (due.argmax(axis=2) == line[:, :, 2]) & stops
            parts.append(np.dstack([np.take_along_axis(due, line[:, :, :2], axis=2), is_exact]))
        return np.concatenate(parts)

    def _logits(self, tokens: np.ndarray, places: np.ndarray) -> np.ndarray:
        import torch

        with torch.inference_mode():
            given, kept = torch.from_numpy(tokens), torch.from_numpy(places)
            logits = self.model(given, logits_to_keep=kept, use_cache=False).logits.numpy()
        # Some models give them at every place all the same.
        return logits if logits.shape[1] == len(places) else logits[:, places]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, add_special_tokens=False).input_ids

    def _symbols(self) -> np.ndarray:
        """The tokens of ASCII letters which the tokenizer itself would put at each place."""
        vocabulary = self.tokenizer.get_vocab().items()
        words = sorted((i, word) for word, i in vocabulary if word.isascii() and word.isalpha())
        lines = self._encode([f"a\n{word}^{word}^{word}\n" for _, word in words]) if words else []
        mark, end = self.separator, self.line_break
        kept = [
            i
            for (i, _), line in zip(words, lines, strict=True)
            if line[-_LINE - 1 :] == [end, i, mark, i, mark, i, end]
        ]
        return np.array(kept, int)

    def _refuse_looking_ahead(self) -> None:
        """A model such as BERT loads too, and would see each answer that it is asked for."""
        logits = self._logits(np.array([[1, 1], [1, 2]]), np.array([0]))
        if not np.allclose(logits[0], logits[1], rtol=1e-4, atol=1e-4 * logits.std()):
            raise InputError(f"{self.name} is not causal. Take a model such as GPT-2.")
