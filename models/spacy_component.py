"""A spaCy pipeline component: `nlp.add_pipe("nestnp")` puts the nested NPs in `doc.spans["nps"]`."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

import nestnp
from nestnp.core.contractions import split_contractions
from nestnp.core.limits import check_length
from nestnp.core.sentence import Sentence


class NestedNounPhrases:
    """Keeps the document's tokens, and its sentences if it has them."""

    def __init__(self, nlp: Language, model: str, device: str, key: str) -> None:
        self.parser, self.key = nestnp.load(model, device), key
        self.sentencizer = nlp.create_pipe("sentencizer")

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            found = [list(self._sentences(doc)) for doc in batch]
            parsed = self.parser.stream(sentence for sentences in found for sentence, _ in sentences)
            for doc, sentences in zip(batch, found, strict=True):
                nps = [(np, tokens) for _, tokens in sentences for np in next(parsed).noun_phrases]
                doc.spans[self.key] = SpanGroup(
                    doc,
                    spans=[
                        Span(doc, tokens[np.start].i, tokens[np.end - 1].i + 1, "NP") for np, tokens in nps
                    ],
                    attrs={
                        "scores": [np.confidence for np, _ in nps],
                        "depths": [np.depth for np, _ in nps],
                        "heads": [tokens[np.head_index].i for np, tokens in nps],
                    },
                )
                yield doc

    def _sentences(self, doc: Doc) -> Iterator[tuple[Sentence, list[Token]]]:
        """Each sentence as the model reads it, and the token that each of its words comes from."""
        if not doc.has_annotation("SENT_START"):
            self.sentencizer(doc)
        for span in doc.sents:
            words = [
                (token.text, (token.idx, token.idx + len(token))) for token in span if not token.is_space
            ]
            words = split_contractions(words) if self.parser.config.language == "pt" else words
            check_length(len(words))
            if words:
                tokens = {at: token for token in span for at in range(token.idx, token.idx + len(token))}
                yield Sentence(tuple(word for word, _ in words)), [tokens[start] for _, (start, _) in words]


@Language.factory(
    "nestnp", default_config={"model": "en", "device": "auto", "key": "nps"}, assigns=["doc.spans"]
)
def make_component(nlp: Language, name: str, model: str, device: str, key: str) -> NestedNounPhrases:
    return NestedNounPhrases(nlp, model, device, key)
