"""What an organiser decides about a tournament, checked and with every default filled in. It is pure."""

from poque.plan.fields import MOST_ENTRANTS, MOST_LEVELS, SettingError
from poque.plan.levels import Level, LevelPlan
from poque.plan.plan import Plan, make_plan
from poque.plan.prizes import Prizes, divide
from poque.plan.schedule import Schedule
from poque.plan.sections import Member, Scoring

__all__ = [
    "MOST_ENTRANTS",
    "MOST_LEVELS",
    "Level",
    "LevelPlan",
    "Member",
    "Plan",
    "Prizes",
    "Schedule",
    "Scoring",
    "SettingError",
    "divide",
    "make_plan",
]
