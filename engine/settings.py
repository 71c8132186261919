"""What the engine can be told. `config.yaml` documents each key."""

from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def _none_if_off(value: object) -> object:
    return None if str(value).lower() in ("none", "off", "false") else value


ModelName = Annotated[str | None, BeforeValidator(_none_if_off)]

PredictMethod = Literal["backoff", "kneser-ney", "neural"]
SpinMethod = Literal["trigram", "neural", "rewrite"]
PoemMethod = Literal["markov", "neural"]
SegmentMethod = Literal["tagger", "search", "best"]


class Section(BaseModel):
    """A group of settings. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class CorpusSettings(Section):
    mirror: str | None = None


class Remote(Section):
    url: HttpUrl
    model: str
    timeout_seconds: PositiveFloat = 120


class ModelSettings(Section):
    language: ModelName = "HuggingFaceTB/SmolLM2-360M"
    writer: ModelName = "auto"
    poet: ModelName = "auto"
    remote: Annotated[Remote | None, BeforeValidator(_none_if_off)] = None
    masked: ModelName = "distilbert/distilroberta-base"
    judge: ModelName = "cross-encoder/nli-MiniLM2-L6-H768"
    threads: NonNegativeInt = 0


class StyleSettings(Section):
    default: str = "chat"
    per_user: NonNegativeInt = 3
    max_upload_mb: PositiveInt = 20
    max_unpacked_mb: PositiveInt = 4000


class StorageQuotas(Section):
    user_mb: PositiveInt = 50
    total_mb: PositiveInt = 10_000


class PredictSettings(Section):
    method: PredictMethod = "neural"
    allow_obscenity: bool = False


class SpinSettings(Section):
    method: SpinMethod = "rewrite"


class PoemSettings(Section):
    method: PoemMethod = "neural"


class SegmentSettings(Section):
    method: SegmentMethod = "best"
    encoder: ModelName = "FacebookAI/roberta-base"
    word_list: UserPath | None = None
    tagger_corpus: str | None = None


class Settings(Section):
    data_dir: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("frostline"))
    cache_dir: UserPath = Field(default_factory=lambda: platformdirs.user_cache_path("frostline"))
    corpora: CorpusSettings = Field(default_factory=CorpusSettings)
    models: ModelSettings = Field(default_factory=ModelSettings)
    styles: StyleSettings = Field(default_factory=StyleSettings)
    storage: StorageQuotas = Field(default_factory=StorageQuotas)
    predict: PredictSettings = Field(default_factory=PredictSettings)
    spin: SpinSettings = Field(default_factory=SpinSettings)
    poem: PoemSettings = Field(default_factory=PoemSettings)
    segment: SegmentSettings = Field(default_factory=SegmentSettings)
