import pytest

from labeltui.judges.cost import cost_of
from labeltui.study import judging


@pytest.mark.parametrize(
    ("variable", "provider", "host"),
    [
        ("OPENAI_API_KEY", "OpenAI", "api.openai.com"),
        ("ANTHROPIC_API_KEY", "Anthropic", "api.anthropic.com"),
        ("GEMINI_API_KEY", "Gemini", "generativelanguage.googleapis.com"),
        ("OPENROUTER_API_KEY", "OpenRouter", "openrouter.ai"),
    ],
)
def test_a_key_makes_a_judge_whose_price_is_known(monkeypatch, variable, provider, host):
    monkeypatch.setenv(variable, " ")
    assert (judging.ready_provider(), judging.ready_judge()) == (None, None)
    monkeypatch.setenv(variable, "made-up-key")
    llm = judging.ready_judge().llm
    assert (judging.ready_provider(), llm.host) == (provider, host)
    assert cost_of(llm, 1000, 1000) > 0


def test_azure_also_needs_its_address_and_deployment(monkeypatch):
    monkeypatch.delenv("AZURE_OPENAI_ENDPOINT", raising=False)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "made-up-key")
    monkeypatch.setenv("AZURE_OPENAI_DEPLOYMENT", "ours")
    assert judging.ready_judge() is None
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "http://127.0.0.1:1")
    assert (judging.ready_provider(), judging.ready_judge().llm.model) == ("Azure OpenAI", "ours")
