from tests.support.club import labels, text

HOUR = 3_600


async def test_a_timer_takes_the_late_fighters_action(club):
    await club.duel("suikoden", options="timer=20")
    assert "Time runs out <t:" in club.card().content and "<t:" in club.dms(club.bo)[-1].content
    await club.env.advance_time(15)
    await club.pick(club.ada, "Attack")
    await club.env.advance_time(4)
    assert club.state()["round"] == 1
    await club.env.advance_time(2)
    assert club.state()["round"] == 2 and "Ada hits Bo" in text(club.card())


async def test_two_empty_rounds_pause_until_a_duelist_resumes(club):
    await club.duel("suikoden", options="timer=15")
    await club.env.advance_time(HOUR)
    assert club.state()["paused"] == "clock"
    assert (await club.press(club.cy, "Resume")).ephemeral
    await club.press(club.bo, "Resume")
    await club.pick(club.ada, "Defend")
    await club.pick(club.bo, "Defend")
    assert "Ada: Defend · Bo: Defend" in text(club.card())


async def test_a_timer_starts_when_the_last_prompt_is_delivered(club):
    club.env.inject_error("POST", f"/channels/{club.bo.user.dm_channel.id}/messages", status=503, times=7)
    await club.duel("suikoden", options="timer=15")
    await club.pick(club.ada, "Desperate Attack")
    await club.env.advance_time(65)
    assert len(club.dms(club.bo)) == 1 and club.state()["round"] == 1
    await club.env.advance_time(15)
    assert club.state()["round"] == 2


async def test_ten_minutes_without_the_gateway_cost_nobody_an_action(club):
    await club.duel("suikoden", options="timer=15")
    await club.pick(club.ada, "Desperate Attack")
    club.client.dispatch("shard_disconnect", 0)
    await club.env.settle()
    await club.env.advance_time(600)
    club.client.dispatch("shard_resumed", 0)
    await club.env.settle()
    await club.env.advance_time(14)
    assert club.state()["round"] == 1
    await club.env.advance_time(2)
    assert club.state()["round"] == 2


async def test_ten_minutes_of_server_errors_cost_nobody_an_action(club):
    await club.duel("suikoden", options="timer=15")
    await club.pick(club.ada, "Desperate Attack")
    club.env.inject_error("*", "*", status=503, times=None)
    await club.env.advance_time(600)
    club.env.backend.faults.clear()
    await club.env.advance_time(14)
    assert club.state()["round"] == 1
    await club.env.advance_time(30)
    assert club.state()["round"] > 1


async def test_downtime_extends_deadlines(club):
    await club.slash(club.ada, "duel challenge", ruleset="kos", opponent=club.bo)
    await club.env.advance_time(20 * HOUR)
    await club.restart(lambda: club.env.backend.advance_clock(48 * HOUR))
    await club.env.advance_time(3 * HOUR)
    assert "Accept" in labels(club.card())
    await club.env.advance_time(2 * HOUR)
    assert labels(club.card()) == []


async def test_a_play_by_post_duel_gets_one_reminder_and_no_clock(club):
    await club.duel("suikoden")
    await club.pick(club.ada, "Attack")
    posted = len(club.messages())
    await club.env.advance_time(72 * HOUR)
    assert len(club.messages()) == posted + 1
    assert "reminder" in club.card().content and club.pinged(club.card()) == {club.bo.id}
    assert club.state()["paused"] is None


async def test_a_servers_clock_reminds_and_then_pauses(club):
    await club.slash(club.gm, "gm settings", reminder_hours=1, clock_hours=3)
    await club.duel("ringward")
    await club.env.advance_time(2 * HOUR)
    assert "reminder" in club.card().content
    await club.env.advance_time(HOUR + 1)
    assert "Resume" in labels(club.card()) and club.state()["round"] == 1
