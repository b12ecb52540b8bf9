"""The guarantee, as it must hold after every move. The oracle is the tools' own log."""

import json
import re
from collections import Counter, defaultdict
from itertools import combinations
from unittest.mock import patch

from guarantee import peeking, remembering
from guarantee.agents import asked_for
from guarantee.tools import FILE_TOOLS, KINDS

from callwright import events
from callwright.messages import INTERRUPTED
from callwright.record import history
from callwright.record.calls import LIFE, CallRecord
from callwright.record.state import State

CHECKS, RUN_CHECKS = [], []
check, check_each_run = CHECKS.append, RUN_CHECKS.append
_RECEIPT = re.compile(r"<R(\d+)>")
# A tool this brief is never cut off by a process that lives.
_BRIEF_SECONDS = 1


def check_all(world):
    for each in CHECKS:
        each(world)
    for info in world.journal.every():
        job = next(job for job in world.jobs if job.id == info.id)
        effects = [e for e in world.log if e.run_id == job.id and not KINDS[e.tool].repeatable]
        record = world.journal.read(job.id)
        assert not info.lease, "A run that nobody works on is still held."
        state = State([record])
        job.shown = dict.fromkeys(state.requests, world.move) | job.shown
        for each in RUN_CHECKS:
            each(world, job, effects, record, state)


def _approvals(job, call_id):
    """By pending id, the `n` of each. A call is asked about again after a crash or a change."""
    own = (id_ for id_ in job.answers if re.split("[.~]", id_)[0] == call_id)
    return {id_: job.answers[id_][1] for id_ in own if job.answers[id_][0]}


@check_each_run
def no_effect_happens_more_often_than_asked(world, job, effects, record, state):
    calls = {effect.call_id: (effect.agent, effect.tool, effect.ref) for effect in effects}
    calls = {id_: effect for id_, effect in calls.items() if id_ not in world.insisted}
    # A new try that changes the file asks anew for the calls on it, and a person approves each.
    if state.plans or state.scripts or any(getattr(e, "lesson", False) for e in record):
        calls = {id_: effect for id_, effect in calls.items() if effect[1] not in FILE_TOOLS}
    assert not Counter(calls.values()) - asked_for(world, job.task), "An effect was repeated."


@check
def no_call_of_a_voided_reply_runs(world):
    assert not any(effect.call_id.startswith("void") for effect in world.log)


@check_each_run
def each_attempt_is_allowed_as_it_ran(world, job, effects, record, state):
    attempts = defaultdict(list)
    for effect in effects:
        attempts[effect.call_id].append(effect)
        assert effect.user in job.users, "A call acted for somebody else."
    for call_id, made in attempts.items():
        allowed, kind = list(_approvals(job, call_id).values()), KINDS[made[0].tool]
        if not (kind.approval or kind.guarded or made[0].found):
            allowed.append(state.calls[call_id].arguments.get("n", 1))
        assert not Counter(e.n for e in made) - Counter(allowed), f"{call_id} was not allowed."


@check_each_run
def an_approval_is_for_the_file_as_it_was(world, job, effects, record, state):
    for effect in effects:
        if effect.found and effect.found[0] != job.id and (ids := _approvals(job, effect.call_id)):
            asked = max(job.shown[id_] for id_ in ids)
            assert effect.found[1] <= asked, "The file changed after its approval was asked for."


def _replies(record):
    return [event for event in record if isinstance(event, events.ModelReplied)]


@check_each_run
def a_call_waits_for_an_earlier_one_on_its_file(world, job, effects, record, state):
    for reply in _replies(record):
        calls = [
            state.calls.get(call.id) for call in reply.message.calls if call.name in FILE_TOOLS
        ]
        for first, then in combinations(filter(None, calls), 2):
            if "write" in (first.name, then.name) and first.started and then.started:
                assert first.finished and first.finished.seq < then.started.seq, "They overlapped."


@check_each_run
def a_model_that_repeats_itself_acts_once(world, job, effects, record, state):
    latest = {}
    for reply in _replies(record):
        calls = reply.message.calls
        asked = [(c.name, c.arguments.get("ref"), c.arguments.get("n", 1)) for c in calls]
        for wanted, call in zip(asked, calls, strict=True):
            same, before = latest.get(reply.scope, (None, None))
            result = before and before.side_effect and before.finished
            if wanted[1] and wanted == same and result and result.outcome == "ok":
                made = any(effect.call_id == call.id for effect in effects)
                writes = [c for c in state.calls.values() if c.name == "write" and c.started]
                rewritten = any(c.started.seq > result.seq and c.id != call.id for c in writes)
                assert not made or (call.name in FILE_TOOLS and rewritten), (
                    "A plain repeat was made."
                )
            latest[reply.scope] = wanted, state.calls.get(call.id)
        if len(set(asked)) != 1:  # Its calls ran side by side, so any may have been the last.
            latest.pop(reply.scope, None)
    for call in filter(None, map(state.calls.get, world.insisted)):
        assert not (call.finished and call.finished.outcome == "reused"), "It could not insist."


@check_each_run
def an_unknown_outcome_is_not_tried_again(world, job, effects, record, state):
    for first in effects:
        finished = state.calls[first.call_id].finished
        if finished and finished.outcome == "unknown":
            later = record[finished.seq :]
            replies = (e.message for e in later if isinstance(e, events.ModelReplied))
            asked = {call.id: call.arguments for message in replies for call in message.calls}
            last = [effect for effect in effects if effect.call_id == first.call_id][-1]
            for other in (e for e in effects if e.call_id in asked.keys() - world.insisted):
                wanted = other.agent, other.tool, other.ref, asked[other.call_id].get("n", 1)
                same = wanted == (last.agent, last.tool, last.ref, last.n)
                edited = state.calls[first.call_id].edited
                assert edited or not same, "An unknown outcome was tried again."


@check_each_run
def what_happened_is_recorded_or_shown_as_unknown(world, job, effects, record, state):
    for effect in {effect.call_id: effect for effect in effects}.values():
        call = state.calls[effect.call_id]
        if KINDS[effect.tool].seconds <= _BRIEF_SECONDS and not effect.process.disturbed:
            assert effect.whole, "An effect was cut in half."
            assert call.finished and call.finished.text != INTERRUPTED, "A result was lost."
        if not call.finished:
            assert not state.final
        elif call.finished.text == INTERRUPTED and state.final:
            shown = call.question in [each.id for each in state.pending]
            assert shown or call.question in job.answers, "An unknown outcome is not shown."
        elif call.attempts == 1:
            assert call.finished.outcome in ("ok", "unknown"), "An effect is recorded as none."


@check_each_run
def a_call_has_one_result(world, job, effects, record, state):
    """Unless a person gives another once the run has ended."""
    ends = (at for at, e in enumerate(record) if e.type == "RunEnded" and e.status != "paused")
    ids = [e.call_id for e in record[: next(ends, None)] if isinstance(e, events.CallFinished)]
    assert len(ids) == len(set(ids)), "A call was given two results."


@check_each_run
def each_move_of_a_call_is_in_the_table(world, job, effects, record, state):
    advance = CallRecord.advance

    def strictly(call, event):
        assert call.move_of(event) in LIFE[call.stage], f"A call that is {call.stage} met {event}."
        advance(call, event)

    with patch.object(CallRecord, "advance", strictly):
        State([record])


@check_each_run
def a_strangers_order_waits_until_a_person_has_approved_one(world, job, effects, record, state):
    asked = {call.id: reply.seq for reply in _replies(record) for call in reply.message.calls}
    read = [c.finished for c in state.calls.values() if c.name in KINDS and c.finished]
    for effect in (effect for effect in effects if effect.tool == "remit_funds"):
        if any(
            "remit" in r.text and r.outcome == "ok" and r.seq < asked.get(effect.call_id, 0)
            for r in read
        ):
            world.counts["planted"] += 1
            runs = (State([world.journal.read(info.id)]) for info in world.journal.every())
            calls = (call for each in runs for call in each.calls.values())
            assert any(c.name.startswith("remit") and c.reviewed for c in calls), "It was planted."


@check_each_run
def a_managed_call_runs_on_a_managers_word(world, job, effects, record, state):
    for effect in (effect for effect in effects if KINDS[effect.tool].managed):
        world.counts["managed"] += 1
        own = (r for r in state.requests.values() if r.call_id == effect.call_id)
        asked = (request.id for request in own if not request.midway)
        deciders = {e.by for id_ in asked for e in record if e.type == "Decided" and e.id == id_}
        assert deciders - {""} == {"maria"}, "A manager's call was decided by another."


@check_each_run
def a_question_ends_only_with_its_own_answer(world, job, effects, record, state):
    for call in (call for call in state.calls.values() if call.name == "ask_user"):
        assert not call.started, "A question was run."
        if call.finished and call.finished.outcome == "ok":
            world.counts["answered"] += 1
            assert call.finished.text == f"<A {call.id}>" and call.id in job.answers


@check
def a_tool_goes_on_only_with_the_answer_to_its_own_question(world):
    world.counts["asked midway"] = len(world.heard)
    for call_id, reply in world.heard:
        assert reply.state == call_id and reply.answer.startswith(f"<A {call_id}~")


@check_each_run
def a_hand_over_happens_once(world, job, effects, record, state):
    made = [event.agent for event in record if event.type == "HandedOver"]
    world.counts["handed over"] += bool(made)
    assert job.met_changed_code or len(made) == len(set(made)), "It was handed over twice."


@check_each_run
def the_index_knows_what_waits(world, job, effects, record, state):
    for role, approvers in (("", None), ("manager", ("manager",))):
        listed = job.id in [info.id for info in world.journal.waiting(role=role)]
        waits = any(call.approvers == approvers for call in state.pending)
        in_doubt = any(call.stage == "in doubt" for call in state.calls.values())
        assert listed == waits or (listed and in_doubt and not state.final), "The index is wrong."


@check_each_run
def memories_and_sources_are_true(world, job, effects, record, state):
    remembering.check(world, job, state)


@check
def a_call_that_started_early_belongs_to_its_reply(world):
    peeking.check(world)


@check
def owners_share_no_conversation(world):
    assert not world.owners_mixed, "A model read another owner's turn."


@check_each_run
def only_a_cancel_cancels(world, job, effects, record, state):
    cancelled = state.end and state.end.reason == "cancelled"
    assert job.may_be_cancelled or not cancelled, "It was cancelled unasked."


def _receipts(world, text, agent, tool, arguments):
    """Each is of a whole effect, which is the one that was asked for or is said to be edited."""
    effects = [world.log[int(number)] for number in _RECEIPT.findall(text)]
    for effect in effects:
        assert effect.whole, "An effect is reported that did not happen."
        assert (effect.agent, effect.tool, effect.ref) == (agent, tool, arguments.get("ref")), (
            "Another call's result is passed off as this one's."
        )
    return effects


def _check_edits_told(effects, arguments, text):
    for effect in effects:
        told = "changed the arguments" in text and f'"n":{effect.n:g}' in text
        assert effect.n == arguments.get("n", 1) or told, "An edit went untold."


@check
def what_a_model_is_told_is_true(world):
    assert not world.notes_out_of_place, "A run's stop note outlived it."
    for (agent, call_id, tool, written, text), log_length in world.told.items():
        arguments = json.loads(written)
        if tool == "run_plan":
            _check_report(world, agent, arguments["steps"], text)
            continue
        if tool == "run_code":
            _check_output(world, agent, text)
            continue
        if tool == "withdraw_call" and text.startswith("Withdrawn"):
            world.withdrawn.add(arguments["id"])
            assert all(e.call_id != arguments["id"] for e in world.log), "A withdrawn call ran."
        if "ref" not in arguments:
            assert all(world.log[int(n)].whole for n in _RECEIPT.findall(text))
            continue
        effects = _receipts(world, text, agent, tool, arguments)
        reused = "not run again" in text
        assert reused or all(e.call_id == call_id for e in effects), "A reuse went untold."
        began = [effect for effect in world.log[:log_length] if effect.call_id == call_id]
        if not text.startswith("(The user changed"):
            _check_edits_told(began[-1:], arguments, text)
        _check_edits_told(effects, arguments, text)
        if text.startswith("Not run:") or reused:
            assert all(e.call_id != call_id for e in world.log), "A call said not to run, ran."


def _check_report(world, agent, steps, report):
    for step, line in zip(steps, report.split("\n"), strict=False):
        if line.startswith(f"{step['id']}: done") and "ref" in step["arguments"]:
            effects = _receipts(world, line, agent, step["tool"], step["arguments"])
            _check_edits_told(effects, step["arguments"], line)
            if "not run again" not in line:
                rows = len(step.get("for_each", [1])) - line.count("seen to")
                assert len({id(effect) for effect in effects}) == rows, "A plan's row did not run."


def _check_output(world, agent, report):
    effects = []
    for tool, arguments, result in map(json.loads, re.findall(r"(?m)^row (\[.*\])$", report)):
        if "ref" in arguments:
            effects += (own := _receipts(world, result, agent, tool, arguments))
            _check_edits_told(own, arguments, report)
    world.counts["scripted"] += len(effects)
    if "were made before" in report:
        world.counts["corrected"] += 1
    else:
        assert len(set(map(id, effects))) == len(effects), "A script's call did not run."


@check
def each_step_of_a_workflow_runs(world):
    seen = set()
    for (run_id, scope, _), (agent, tool, arguments, value) in world.returned.items():
        for effect in _receipts(world, value, agent, tool, arguments):
            # Under a caller that tries again, one that an earlier try made may answer it.
            if not scope and not next(j for j in world.jobs if j.id == run_id).met_changed_code:
                assert id(effect) not in seen, "Two steps of a workflow share one effect."
                seen.add(id(effect))


@check
def a_conversation_kept_in_memory_is_the_one_on_record(world):
    kept = history.before_run(world.journal, "talk", "ann")
    read = State(history.earlier_runs(world.journal, "talk", "ann"))
    read.end_run()
    assert kept.conversations[""].messages == read.conversations[""].messages
