"""The bodies of requests and answers, from which the OpenAPI description is made."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, Field

from flekta.server.settings import MOST_TEXTS


class TextsRequest(BaseModel):
    # A misspelt option would otherwise be ignored in silence.
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(max_length=MOST_TEXTS, examples=[["Brankář chytil penaltu."]])
    model: str | None = Field(None, description="A model's name, where several are served.")
    lang: str | None = Field(None, description="A language's code, where several are served.")


class ClassifyRequest(TextsRequest):
    top: int = Field(0, ge=0, description="Also list so many of the likeliest labels.")
    min_confidence: float = Field(0, ge=0, le=1, description="Give no less confident label.")
    explain: bool = Field(False, description="Add the words that led to each label.")


class RankedLabel(BaseModel):
    label: str
    confidence: float


class ExplainingWords(BaseModel):
    label: str
    text: str
    start: int
    end: int
    weight: float


class ClassifiedText(BaseModel):
    """As in `classify --to jsonl`. A model of several labels per text gives the plural fields."""

    id: str
    label: str | None = None
    confidence: float | None = None
    labels: list[str] | None = None
    confidences: list[float] | None = None
    top: list[RankedLabel] | None = None
    explanation: list[ExplainingWords] | None = None
    columns: dict[str, str] = Field(description="The input: here only `text`.")


class AnalysedToken(BaseModel):
    model_config = ConfigDict(extra="allow")  # A back end may add layers of its own.

    form: str
    start: int
    end: int
    lemma: str
    upos: str
    feats: str
    stem: str
    source: str
    chunk: str | None


class AnalysedText(BaseModel):
    """As in `analyze --to jsonl`."""

    id: str
    text: str
    sentences: list[list[AnalysedToken]]


class ClassifyAnswer(BaseModel):
    results: list[ClassifiedText]


class AnalyzeAnswer(BaseModel):
    results: list[AnalysedText]


class LemmatiseAnswer(BaseModel):
    results: list[list[str]] = Field(description="Each text's lemmas, without punctuation.")


class ModelDescription(BaseModel):
    name: str
    lang: str
    labels: list[str]
    multilabel: bool


class ServiceContents(BaseModel):
    models: list[ModelDescription]
    languages: list[str]


class Health(BaseModel):
    status: str = Field(description="`ready`, or `warming up`.")


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong, and what to do.")
