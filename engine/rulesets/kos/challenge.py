"""Who may challenge whom."""

from engine.rulesets.kos.model import Arms, KosFighter

ARMS: dict[Arms, str] = {
    "one-handed": "one weapon in one hand",
    "two-handed": "a two-handed weapon",
    "two-weapons": "two weapons",
    "weapon-and-shield": "a weapon and a shield",
    "unarmed": "bare hands",
    "missile": "a missile weapon",
    "spell": "spells",
}
ONLY_THEIR_LIKE: dict[Arms, str] = {"missile": "archer", "spell": "wizard"}
ONLY_ACCEPT: tuple[Arms, ...] = ("two-handed", "two-weapons", "weapon-and-shield")


def objection(challenger: KosFighter, foe: KosFighter) -> str:
    """The rule that forbids this challenge, or nothing."""
    for fighter in (challenger, foe):
        if not fighter.sheet.sentient:
            return f"{fighter.name} is not sentient, and a duel needs two thinking fighters."
        if not fighter.sheet.able:
            return f"{fighter.name} is helpless or running away, and a duel needs two able fighters."
    arms, foes_arms = challenger.sheet.arms, foe.sheet.arms
    if arms in ONLY_ACCEPT:
        return (
            f"{challenger.name} fights with {ARMS[arms]}, and so may accept a challenge but not issue one. "
            "That takes a single one-handed weapon and no shield, or bare hands."
        )
    if arms in ONLY_THEIR_LIKE and foes_arms != arms:
        like = ONLY_THEIR_LIKE[arms]
        return f"{challenger.name} fights with {ARMS[arms]}, and may only challenge another {like}."
    if foes_arms == "unarmed" and arms != "unarmed":
        return f"{foe.name} is unarmed, and an armed fighter may not challenge an unarmed one."
    return ""
