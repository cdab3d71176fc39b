"""What requests may hold and what answers look like. No field names a file."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from whichsense import methods
from whichsense.words import encodable


def _encodable(value: Any) -> Any:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [encodable(item) if isinstance(item, str) else item for item in value]
    return encodable(value) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_encodable)]
Word = Annotated[str, Field(max_length=200), BeforeValidator(_encodable)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class OwnSense(_Request):
    """A sense as in a senses file. It needs at least one of the first four fields."""

    gloss: Text = ""
    examples: list[Text] = []
    cues: list[Text] = []
    wordnet: list[Word] = []
    pos: Word = ""


OwnSenses = Annotated[
    dict[Word, dict[Word, OwnSense]],
    Field(description="Your own senses, as {word: {label: sense}}. Never a path."),
]


class Options(_Request):
    """The settings of a `Tagger`. Those left out are the server's."""

    method: Word | None = Field(None, description=f"One of {', '.join(methods.NAMES)}.")
    senses: OwnSenses | None = None
    with_wordnet: bool | None = Field(None, description="Also tag the words that `senses` lacks.")
    window: int | None = Field(
        None, ge=0, le=1000, description="For the Lesk methods, sentences on either side."
    )
    prior: float | None = Field(None, description="How much frequency counts; 0 turns it off.")
    weighting: Word | None = Field(None, description="For corpus-lesk: idf or stopwords.")
    documents: list[Text] | None = Field(
        None, description="For corpus-lesk, the texts to take idf weights from."
    )
    coarse: bool | None = Field(None, description="Choose among homonym groups, and add `group`.")
    min_confidence: float | None = Field(None, description="Drop the records with less.")


class Question(Options):
    """All of a request to tag but its texts."""

    word: Word | None = Field(None, description="Tag only this word, in any inflection.")
    pos: Word | None = Field(None, description="A WordNet, Penn or Universal tag.")
    top: int = Field(0, ge=0, le=100, description="Rank this many senses; adds `alternatives`.")
    context: bool = Field(False, description="Add each record's sentence as `context`.")


class TagRequest(Question):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "I went to the bank to deposit my money"}]}
    )

    text: Text | None = Field(None, description="One document.")
    texts: list[Text] | None = Field(None, description="Several, which `doc` numbers from 0.")

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("Send either `text`, a string, or `texts`, a list of strings")
        return self


class ExplainRequest(Options):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "The bank took my deposit", "start": 4}]}
    )

    text: Text
    start: int = Field(ge=0, description="A code-point offset inside the word to explain.")
    word: Word | None = Field(None, description="As for tagging.")
    pos: Word | None = Field(None, description="As for tagging.")


class SensesFileRequest(_Request):
    senses: OwnSenses


class _Identified(BaseModel):
    lemma: str
    pos: str
    sense: str
    key: str | None
    name: str | None
    supersense: str | None
    gloss: str | None


class Alternative(_Identified):
    confidence: float


class Record(Alternative):
    """One occurrence. Offsets count code points."""

    doc: int
    start: int
    end: int
    word: str
    fallback: bool
    context: str | None = None
    alternatives: list[Alternative] | None = None
    group: int | None = None


class Sense(_Identified):
    number: int
    count: int
    ili: str | None
    examples: list[str]
    synonyms: list[str]


class GroupedSense(Sense):
    group: int = Field(description="Related senses of the word share it.")


class RelatedSense(Sense):
    hypernym_path: list[Sense] = Field(description="From this sense up to a root.")
    relations: dict[str, list[Sense]]


class Reason(Sense):
    confidence: float
    score: float
    words: dict[str, float] = Field(description="The words that count for this sense, weighted.")
    matches: list[str] = Field(description="How gloss, examples and note spell those words.")
    note: str


class Explanation(BaseModel):
    start: int
    end: int
    word: str
    method: str
    fallback: bool
    sentence: str
    context: list[str] = Field(description="The words that the method looked at.")
    reasons: list[Reason] = Field(description="Every candidate sense, the choice first.")


class Health(BaseModel):
    status: str = "ok"
    version: str
    method: str
    methods: list[str]
    inventory: str
    max_body: int = Field(description="In bytes.")


class Problem(BaseModel):
    detail: str
