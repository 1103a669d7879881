"""What follows from a model's settings: its key, address, name and price."""

import pytest

from signalforge_agent import pricing
from signalforge_agent.failures import UnavailableError
from signalforge_agent.model import Model
from signalforge_agent.providers import addresses
from signalforge_lab.stand_ins.loopback import Loopback
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.config.settings import Settings

ELSEWHERE = "http://127.0.0.1:8080"


@pytest.mark.parametrize(
    ("settings", "variable"),
    [
        ({"model": "claude-sonnet-5-6"}, "ANTHROPIC_API_KEY"),
        ({"model": "claude-sonnet-5-6", "base_url": ELSEWHERE}, "ANTHROPIC_API_KEY"),
        ({"model": "qwen", "base_url": ELSEWHERE}, None),
        ({"model": "qwen", "base_url": ELSEWHERE, "api_key_env": "MINE"}, "MINE"),
        ({"model": "gpt-6.2-sol", "provider": "openai"}, "OPENAI_API_KEY"),
        ({"model": "gpt-6.2-sol", "provider": "openai", "base_url": ELSEWHERE}, None),
        ({"model": "anthropic/claude-opus-5", "provider": "openai", "base_url": ELSEWHERE}, None),
    ],
)
def test_the_default_key(settings, variable):
    model = ModelSettings(**settings)
    assert model.api_key_env == ModelSettings(**model.model_dump()).api_key_env == variable


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/messages", "/v1/chat/completions"])
def test_a_base_url_may_be_pasted_from_any_manual(ending):
    assert addresses.for_messages(f"{ELSEWHERE}/api{ending}") == f"{ELSEWHERE}/api"
    assert addresses.for_openai(f"{ELSEWHERE}/api{ending}") == f"{ELSEWHERE}/api/v1"


def test_a_servers_own_version_is_kept():
    assert addresses.for_openai(f"{ELSEWHERE}/v1beta/openai/") == f"{ELSEWHERE}/v1beta/openai"


def test_responses_is_for_openai_itself_or_an_address_that_names_it():
    named = [None, "https://api.openai.com/v1", f"{ELSEWHERE}/v1/responses", f"{ELSEWHERE}/v1"]
    assert list(map(addresses.has_responses, named)) == [True, True, True, False]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"model": "claude-haiku-4-5-20251001"}, (1, 5, "listed")),
        ({"model": "openai/gpt-6.2-sol"}, (2, 10, "listed")),
        ({"model": "claude-opus-9"}, (5, 25, "assumed")),
        ({"model": "claude-opus-5", "input_usd": 1, "output_usd": 2}, (1, 2, "set")),
        ({"model": "qwen", "input_usd": 1}, (1, 0, "unknown")),
    ],
)
def test_a_price_and_its_basis(settings, expected):
    assert pricing.price(ModelSettings(**settings)) == pricing.Price(*expected)


def test_only_a_budget_that_was_set_is_said_to_miss_a_model():
    models = [{"model": "qwen"}, {"model": "free", "input_usd": 0, "output_usd": 0}]
    assert pricing.beyond_budget(Settings(models=models)) == []
    assert pricing.beyond_budget(Settings(models=models, judges={"daily_budget_usd": 5})) == [
        "qwen"
    ]


def test_a_model_of_another_maker_is_told_to_name_its_provider():
    with pytest.raises(UnavailableError, match='needs provider = "openai"'):
        Model(ModelSettings(model="gpt-9"))


# The SDK's half-made client complains as it is collected.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_missing_certificate_file_is_the_models_failure_and_no_outage(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with Loopback() as server, pytest.raises(UnavailableError, match="SSL_CERT_FILE"):
        Model(ModelSettings(model="small", base_url=server.url))
