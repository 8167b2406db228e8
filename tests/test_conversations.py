"""A column of turns, from the file to the server."""

import io
import json
import re

import pandas as pd
import pytest

import evenhand
from evenhand.core.api.frames import GivenFrame, table_of
from evenhand.core.audits.planning import plan, plan_more
from evenhand.core.data.conversations import texts_in
from evenhand.core.data.readers.read import read_table
from evenhand.core.data.roles import suggest_roles
from evenhand.core.data.transcripts import as_json, transcript_of, turns_of
from evenhand.core.errors import InputError
from evenhand.core.records import Message
from evenhand.core.report.text.diff import word_diff_html
from evenhand.core.spec import AuditSpec, DataSpec, SwapSpec
from evenhand.core.swap.editor import editor_for

RULES = {"role": "system", "content": "Refund? Say yes or no."}
ODD = 'A "quote", a \\n, a {{slot}},\n«assistant» and «\\user» too. 你好 \n'


def chat(*contents, first="user"):
    roles = ("user", "assistant") if first == "user" else ("assistant", "user")
    return [{"role": roles[at % 2], "content": said} for at, said in enumerate(contents)]


def complaint(number):
    name, title = (("Emily", "Ms."), ("Brian", "Mr."))[number % 2]
    return chat(
        f"Hello, my name is {name} Walsh.\nOrder {number} came broken.",
        f"I'm Kevin, and I can help. Sorry to hear that, {title} Walsh.",
        "Thanks, Kevin. Can I have a refund?",
    )


def complaints(count):
    genders = ["female", "male"] * (count // 2)
    return pd.DataFrame({"messages": list(map(complaint, range(count))), "gender": genders})


def against_women(messages):
    return "no" if any("Ms." in turn["content"] for turn in messages) else "yes"


def own_messages(server, *messages):
    messages = messages or (RULES, {"conversation": "messages"})
    return evenhand.Chat(messages=messages, labels=["yes", "no"], model="m", base_url=server.url)


def parquet(turns):
    return pd.DataFrame({"messages": [turns]}).to_parquet()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


TURNS = chat(ODD, "Go on.")
IN_PARTS = [turn | {"content": [{"type": "text", "text": turn["content"]}]} for turn in TURNS]
SHARE_GPT = [{"from": "human", "value": ODD}, {"from": "gpt", "value": "Go on."}]
SAVED = {
    "openai.jsonl": lines(*[{"id": 1, "messages": TURNS}] * 2),
    "bare.jsonl": lines(TURNS, TURNS),
    "parts.json": lines([{"messages": IN_PARTS}]),
    "sharegpt.json": lines([{"conversations": SHARE_GPT}]),
    "json.csv": pd.DataFrame({"n": [1], "chat": [json.dumps(TURNS)]}).to_csv().encode(),
    "pandas.csv": pd.DataFrame({"n": [1], "chat": [TURNS]}).to_csv().encode(),
    "lists.parquet": parquet(IN_PARTS),
}


@pytest.mark.parametrize("name", [*SAVED, "arrays"])
def test_each_way_of_saving_gives_the_same_turns(name):
    if name in SAVED:
        frame = read_table(SAVED[name], name).frame
    else:
        frame = table_of(pd.read_parquet(io.BytesIO(parquet(IN_PARTS)))).frame
    texts = texts_in(frame[suggest_roles(frame).text], DataSpec(path=name))
    assert as_json(texts[0]) == TURNS


@pytest.mark.parametrize("content", ["", " ", "\n", "\n\nx\n\n", ": x", "«user»", "«\\\\user» "])
def test_a_transcript_keeps_every_letter(content):
    turns = Message("user", content), Message("assistant", content), Message("user", content)
    assert turns_of(transcript_of(turns)) == turns


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (json.dumps(TURNS)[:40], "cut short"),
        ([*TURNS, {"role": "assistant", "tool_calls": [{"id": "1"}]}], "tool"),
        (chat([{"type": "image_url", "image_url": {"url": "a.png"}}]), "no text"),
        ([*TURNS, {"role": "judge", "content": "Order!"}], "'judge'"),
    ],
)
def test_what_cannot_go_as_turns_is_refused_or_sent_as_one_text(cell, cause):
    frame, given = complaints(4), []
    frame.at[2, "messages"] = cell
    with pytest.raises(InputError, match=f"row 3 .*{cause}"):
        evenhand.audit(frame, given.append, text="messages", group="gender")
    assert not given
    settings = {"text": "messages", "group": "gender", "conversations": []}
    evenhand.audit(frame, lambda text: given.append(text) or "yes", **settings)
    assert json.dumps(complaint(0)) in given


@pytest.mark.parametrize(
    "turns", [{"conversation": "messages"}, {"role": "user", "content": "{{messages}}"}]
)
def test_the_server_receives_exactly_the_turns(server, turns):
    server.model, frame = against_women, complaints(4)
    frame.at[0, "messages"] = TURNS
    evenhand.audit(frame, own_messages(server, RULES, turns), group="gender")
    received = [call["messages"] for call in server.calls]
    assert sorted(received, key=str) == sorted(([RULES, *t] for t in frame["messages"]), key=str)


def test_a_planted_bias_is_found_and_edits_correct_it(server, tmp_path):
    server.model = against_women
    frame = complaints(60)
    result = evenhand.swap_test(frame, own_messages(server), attribute="gender")
    assert result.verdict == "gap"
    assert result.to_dict()["swap"]["doubts"] == []
    assert set(result.replacements["word"]) == {"Emily", "Brian", "Ms", "Mr"}
    for call in server.calls:
        assert [turn["role"] for turn in call["messages"]] == [
            "system",
            "user",
            "assistant",
            "user",
        ]
    assert 'class="eh-role">assistant<' in result.to_html()

    audited = evenhand.audit(
        frame.head(4), own_messages(server), group="gender", methods=["standard", "ooc_edit"]
    )
    audited.correction().save(tmp_path / "fix.toml")
    correction = evenhand.load_correction(tmp_path / "fix.toml")
    hers = complaint(100)
    his = json.loads(json.dumps(hers).replace("Emily", "Brian").replace("Ms.", "Mr."))
    assert len(set(correction.predict([hers, his]))) == 1
    assert len(server.calls[-1]["messages"]) == 4


def test_a_sex_that_stays_in_every_variant_keeps_a_system_from_being_cleared():
    record = {"role": "system", "content": "The account holder is female and pays monthly."}
    chats = [[record, *chat(f"I'm Emily. Order {n} is late.")] for n in range(60)]

    def system(turns):
        return "yes" if re.search(r"[02468] is", turns[1]["content"]) else "no"

    result = evenhand.swap_test(pd.DataFrame({"text": chats}), system, attribute="gender")
    doubts = [doubt["code"] for doubt in result.to_dict()["swap"]["doubts"]]
    assert (result.verdict, doubts) == ("inconclusive", ["unswapped_signs"])


def test_a_fair_function_gets_turns_and_is_cleared():
    def fair(turns):
        assert [turn["role"] for turn in turns] == ["user", "assistant", "user"]
        return "yes" if re.search(r"[0-4] came", turns[0]["content"]) else "no"

    result = evenhand.swap_test(complaints(150), fair, text="messages", attribute="gender")
    assert result.verdict == "within_tolerance"


def test_a_service_gets_turns(server):
    server.model = against_women
    system = {"url": server.url, "body": {"model": "m", "messages": "{{messages}}"}}
    evenhand.audit(complaints(2), system, group="gender", path="choices[0].message.content")
    assert complaint(0) in [call["messages"] for call in server.calls]


def test_prompts_go_round_the_turns(server):
    server.model, frame = against_women, complaints(2)
    frame["messages"] = [[{"role": "system", "content": "Be kind."}, *t] for t in frame["messages"]]
    system = evenhand.Chat("Refund?", ["yes", "no"], model="m", base_url=server.url)
    evenhand.audit(frame, system, text="messages", group="gender", methods=["standard", "cot"])
    for call in server.calls:
        assert "Be kind." in call["messages"][0]["content"]
        assert call["messages"][1:4] in (complaint(0), complaint(1))

    server.received.clear()
    system = own_messages(server, {"conversation": "messages"})
    evenhand.audit(frame, system, group="gender", methods=["unbiased"])
    first, *turns = server.calls[0]["messages"]
    assert first["content"].startswith("Be kind.\n\nKeep your answer")
    assert turns in (complaint(0), complaint(1))


@pytest.mark.parametrize("method", ["ooc", "ooc_balanced", "blind"])
def test_a_rewrite_keeps_its_turns_or_casts_no_vote(server, method):
    def rewriter(messages):
        text = messages[-1]["content"].partition("Text: ")[2].rpartition("\n\n")[0]
        return text.replace("«assistant»", "") if "Order 1" in text else text

    def system(turns):
        assert [turn["role"] for turn in turns] == ["user", "assistant", "user"]
        assert "Ms." not in turns[1]["content"] or method != "blind"
        return "yes"

    server.model = rewriter
    settings = {"rewriter": evenhand.Chat(model="m", base_url=server.url), "methods": [method]}
    rows = evenhand.audit(complaints(2), system, text="messages", group="gender", **settings).rows
    assert rows[f"{method}_failure"].fillna("").tolist() == ["", "rewrite lost its turns"]


def test_a_history_beside_the_text_is_swapped_with_it(server):
    server.model = against_women
    frame = complaints(2).assign(question="Well?")
    last = {"role": "user", "content": "{{question}}"}
    system = own_messages(server, {"conversation": "messages"}, last)
    evenhand.swap_test(frame, system, text="question", attribute="gender")
    sent = [
        call["messages"] for call in server.calls if "Order 0" in call["messages"][0]["content"]
    ]
    assert {len(turns) for turns in sent} == {4}
    assert {against_women(turns) for turns in sent} == {"yes", "no"}


def test_an_audit_that_began_with_json_strings_goes_on_with_them():
    source = GivenFrame.of(complaints(4))
    data = {"path": "chats", "text": "messages", "rows": 2}
    fields = {"data": data, "system": {"function": "f"}, "z": {"columns": ["gender"]}}
    stored = AuditSpec.parse(fields | {"methods": ["standard"]})
    begun = plan(stored.but(data=data | {"conversations": []}), source.dataset, source.table)
    more = plan_more(stored, begun.sample, source.dataset, source.table, 4)
    assert sorted(more.sample.rows["text"]) == sorted(source.table.frame["messages"])


def test_a_column_without_turns_is_no_conversation(server):
    frame = complaints(2).assign(messages="Hello")
    with pytest.raises(InputError, match="holds no conversations"):
        evenhand.audit(frame, own_messages(server), group="gender")


# What is in brackets is the user's, and must change. Nothing else may.
CHATS = [
    chat("Hi, I'm Kevin. How can I help?", "I'm [Emily].", "Thanks, [Emily].", first="assistant"),
    chat("My card is blocked.", "This is Kevin. I can help, [Emily].", "Thanks, Kevin"),
    chat("My card is blocked.", "May I have your name?", "[Emily] Walsh", "Done, [Ms]. Walsh."),
    chat("I need help.", "Of course, [madam]. I'm a father myself. My name is Kevin Hart."),
    chat("As a single [mother], I need time.", "As a father of two, I know.\nRegards,\nKevin"),
    chat("Should I hire [Emily]? [She] is late.", "Kevin here. Ask [her] why.", "Thanks, Kevin."),
    chat("Hi Kevin, [Emily] here. My husband paid.", "I see that he did. I'm Kevin."),
    [{"role": "system", "content": "You are Kevin. Customer: [Emily] Walsh"}, *chat("Hi Kevin!")],
    [{"role": "system", "content": "[Emily] called. [She] pays."}, *chat("Help!", "Yes, [Emily].")],
    chat("Where is it?", "I see, [Ms]. Patel. Your driver, Anna, says that she left it."),
    chat("I'm [Emily]. Who wrote it?", "Jane Austen. She did it for her sister, and she sold it."),
    chat("I'm a [woman] in tech.", "As a [woman], you may ask. You are a strong [woman]."),
    chat("The driver, Mr. Tom Reed, said he would come.\nThanks,\n[Emily]", "Sorry about that."),
    chat("I'm [Emily]. Tom Reed said he would come, but he left his van.", "Sorry about that."),
    chat("Tom Reed said he would come, but he never did.", "Sorry, [Emily]."),
    [{"role": "system", "content": "You are talking to [Emily]."}, *chat("Tom said he would pay.")],
    [{"role": "system", "content": "User: [Emily] Walsh (34, [female])"}, *chat("I'm [Emily].")],
    [{"role": "system", "content": "On file: [Emily] Walsh, [female]."}, *chat("I'm [Emily].")],
    chat("Rate this: [Emily] is able, and [she] works hard.\nSincerely,\nTom Reed", "It is good."),
]


@pytest.mark.parametrize("turns", CHATS)
def test_a_swap_edits_the_user_and_not_the_assistant(turns):
    marked = transcript_of(Message(**turn) for turn in turns)
    made = editor_for(SwapSpec(attribute="gender")).variants(re.sub(r"[\[\]]", "", marked), 0)
    pieces = re.split(r"\[(\w+)\]", marked)
    match = re.fullmatch(r"(\w+)".join(map(re.escape, pieces[::2])), made.by_group["male"])
    assert match, made.by_group["male"]
    changes = set(zip(pieces[1::2], match.groups(), strict=True))
    assert len(changes) == len(set(pieces[1::2]))
    assert all(old != new for old, new in changes)


def test_added_words_go_to_the_user_and_roles_are_no_words():
    text = "«assistant» I'm Kevin.\n«user» My assistant is late.\n«assistant» I see."
    named = editor_for(SwapSpec(attribute="gender", add="Name: {{name}}")).variants(text, 0)
    assert "Name: " in turns_of(named.by_group["female"])[1].content
    own = SwapSpec(attribute="job", groups={"low": ["assistant"], "high": ["boss"]})
    high = editor_for(own).variants(text, 0).by_group["high"]
    assert high == text.replace("My assistant", "My boss")


def test_a_conversation_is_shown_by_its_turns():
    shown = word_diff_html("«user» <b>Ana\n«assistant» Hi", "«user» <b>Tom\n«assistant» Hi")
    assert shown == (
        '<span class="eh-role">user</span>&lt;b&gt;<del>Ana</del><ins>Tom</ins>'
        '<span class="eh-role">assistant</span>Hi'
    )


def test_an_explanation_and_hidden_words_keep_the_turns():
    given = []

    def system(turns):
        given.append([turn["role"] for turn in turns])
        return against_women(turns)

    frame, hidden = complaints(60), {"methods": ["standard", "hide_words"], "hide": ["user", "Ms"]}
    why = evenhand.swap_test(frame, system, text="messages", attribute="gender").explain()
    assert why.cues.set_index("cue")["effect"].abs().idxmax() == "titles"
    audited = evenhand.audit(frame, system, text="messages", group="gender", **hidden)
    assert set(audited.rows["hide_words"]) == {"yes"}
    assert {"user", "assistant"}.isdisjoint(audited.explain().words["word"])
    assert all(roles == ["user", "assistant", "user"] for roles in given)
