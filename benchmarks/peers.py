"""The tools that we compare with. They need ``nltk==3.8.1`` with its data, pywsd, and torch with
transformers; pywsd pins an old ``wn``, so install the first two apart (see `speed`)."""

from collections.abc import Callable

Work = Callable[[list[str]], object]


def nltk_recipe() -> Work:
    import nltk
    from nltk.wsd import lesk

    letters = {"N": "n", "V": "v", "J": "a", "R": "r"}

    def work(texts: list[str]) -> None:
        for sentence in (sentence for text in texts for sentence in nltk.sent_tokenize(text)):
            words = nltk.word_tokenize(sentence, preserve_line=True)
            for word, tag in nltk.pos_tag(words):
                if tag[0] in letters:
                    lesk(words, word, letters[tag[0]])

    return work


def nltk_look_up() -> Work:
    from nltk.corpus import wordnet

    return lambda texts: [
        [synset.definition() for synset in wordnet.synsets(word)]
        for text in texts
        for word in text.split()
    ]


def pywsd() -> Work:
    from nltk import sent_tokenize
    from pywsd import disambiguate

    return lambda texts: [disambiguate(s) for text in texts for s in sent_tokenize(text)]


def bert() -> Work:
    """A bare forward pass, in chunks of up to 64 words and so with no padding."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def work(texts: list[str]) -> None:
        words = " ".join(texts).split()
        for at in range(0, len(words), 64):
            model(**tokenizer(" ".join(words[at : at + 64]), return_tensors="pt"))

    return work


PEERS = {
    "NLTK recipe": nltk_recipe,
    "pywsd": pywsd,
    "bert-base-uncased": bert,
    "NLTK look-up": nltk_look_up,
}
