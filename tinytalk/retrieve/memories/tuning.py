"""Every weight, threshold and limit by which memories are chosen.

`scripts/fit_retrieval.py` rewrites the two fits. The rest are set by hand.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from tinytalk.language.intents.closeness import Asking


@dataclass(frozen=True)
class Fit:
    weights: Mapping[str, float]
    """Of each signal in a memory's score."""
    weights_for_facts: Mapping[str, float]
    """The same for a question of fact, which tends to use the memory's own words."""
    floor: Mapping[str, float]
    """Of each trait of a request in its floor."""
    lowest_floor: float
    least_share: float
    least_share_for_advice: float

    def weights_for(self, asking: Asking) -> Mapping[str, float]:
        return self.weights_for_facts if asking is Asking.FACT else self.weights


# Fitted: begin
WITH_ENCODER = Fit(
    weights={
        "words": 0.169,
        "meaning": 0.698,
        "subject": 0.246,
        "often needed": 0.561,
        "a limit": 0.15,
        "related words": 0.083,
    },
    weights_for_facts={
        "words": 0.396,
        "meaning": 0.932,
        "subject": 0.206,
        "often needed": 0.192,
        "a limit": 0.152,
        "related words": 0.412,
    },
    floor={
        "base": 0.475,
        "size": 0.098,
        "impersonal": 0.132,
        "question": 0.162,
        "general question": 0.226,
        "writing": 0.145,
        "names someone": -0.158,
    },
    lowest_floor=0.173,
    least_share=0.0034,
    least_share_for_advice=0.0485,
)
STATIC_ALONE = Fit(
    weights={
        "words": 0.455,
        "meaning": 0.154,
        "subject": 0.254,
        "often needed": 0.594,
        "a limit": 0.141,
        "related words": 0.272,
    },
    weights_for_facts={
        "words": 0.562,
        "meaning": 0.325,
        "subject": 0.267,
        "often needed": 0.289,
        "a limit": 0.13,
        "related words": 0.577,
    },
    floor={
        "base": 0.51,
        "size": 0.067,
        "impersonal": 0.102,
        "question": 0.115,
        "general question": 0.331,
        "writing": 0.15,
        "names someone": -0.076,
    },
    lowest_floor=0.05,
    least_share=0.0048,
    least_share_for_advice=0.042,
)
# Fitted: end

# Scores
SHARPNESS = 12.0
"""Turns scores into shares, by a softmax. It only sets the unit in which the fits are written."""
WEAKER_SOURCE = 0.05
"""Taken off a memory that the person did not state, and twice off a note."""
ANY_SHARED_WORD = 0.3
"""With no embedder, one shared word is worth this. It is then the floor too."""
PASSED_ON = 0.95
"""The share of a replaced memory's score that its successor gets."""
SMALL_VAULT, LARGE_VAULT = 50, 300
"""The floor rises with the number of passages, between these two."""
IN_A_NEW_VAULT = 0.13
"""Added to the lowest floor while too little is known of what all memories share to take that off their scores."""
STRONG_IN_A_SMALL_VAULT = 0.55
"""There, such a match goes with a task however far ahead another is."""
SHORTLIST = 48
LEADERS = 8
USUAL_WORDS = 24
FEWEST_TEXTS = 20
"""Added to a vault's size where a handful of memories would say too little: which words are rare, what all share."""
FEW_ON_A_SUBJECT = 5
BY_CHANCE = 0.01

# What is sent
MOST_RANKED = 10
WEAK, MOST_WEAK = 0.36, 5
"""A small vault has a low floor. A match that is this weak goes only if it is among the first so many."""
CHARACTERS_A_PLACE = 400
"""A longer text takes more than one of those places, because the model has to read it all."""
NAMES_IT = 0.3
"""The share of a request's words at which it names a memory."""
NEARLY_THE_BEST = 0.85
"""The share of the best score at which a memory or a passage is also what the request is about."""
MOST_PASSAGES = 2
MOST_OF_THE_HOUSEHOLD = 5
MOST_RIVALS = 2
MOST_PAST = 4
MOST_LIMITS = 6
KNOWN_LIMITS_READ = 64
LIMITS_READ = 12
LEAST_FOR_A_LIMIT, LEAST_FOR_A_HARMLESS_LIMIT = 0.08, 0.15
ON_A_SUBJECT = 0.25
A_BANS_FLOOR, A_BAN_BEHIND = 0.65, 0.08
"""The share of the floor that a ban needs, and how far behind the best match it may be."""
AN_OPEN_LIMITS_FLOOR = 0.55
"""The share of the floor that a limit needs if no table explains it."""
A_LIMIT_BEHIND, A_DELICATE_LIMIT_BEHIND = 0.2, 0.1
"""How far behind the best match such a limit may be."""
MOST_OPEN_LIMITS_READ, MOST_GUESSED = 4, 2
MOST_ON_A_TOPIC = 32
ON_THE_TOPIC = 0.4
MOST_SAID_TOGETHER = 6
"""More memories than this from one moment are a list or an import, and have nothing to do with each other."""
NEAR_MISSES = 6
CONSIDERED = 200

# Links
MOST_LINKED = 4
HOPS = 2
CROWD = 6
"""A tag or a name that more memories share says little about any of them, unless the request itself names it."""
WIDEST = 24
STUB = 120
"""A note with no more characters is a title and a property or two, there only to be linked to."""
SEEDS = 3
STRONG_SEED = 0.75
"""The share of the best score that a match needs, for its links to be followed."""

# Kinds of task
LIKE_AN_EXAMPLE = 0.32
LIKE_A_NAME = 0.28
RELATED_TO_A_NAME = 0.3

# Delicate matters
A_DELICATE_HOUSEHOLD = 0.55
"""Any mention of a partner sounds a little delicate, so it takes more to keep one out of the profile."""
IS_DELICATE = 0.2
MAY_BE_A_CONDITION = 0.3
MAY_BE_DELICATE, DELICATE_TO_BOTH = 0.03, 0.25
"""Above the first, the reader is asked too. The second is for the mean of its answer and the classifiers'."""
THE_VERY_MATTER = 0.5
CALLING = {"meaning": 0.2, "often needed": 1.0, "words": 0.5, "subject": 0.4}
FOR_BEING_BEHIND, FOR_OTHERS_TO_READ, CALLS_FOR_IT = 1.45, 0.25, 0.26
"""These four are rounded from a logistic fit of which delicate memories a request needed."""
AN_EVERYDAY_WORD = 0.4
"""What a shared word counts for when ordinary memories hold it too, as they do a partner's name."""
SAME_PERSON = 0.35
ONE_TOPIC = 0.3
IS_MEDICAL = 0.5

# Later news
MOST_LATER = 8
MOST_FOR_ONE = 2
MOST_JUDGED_IN_ALL = 6
"""For one request, since the reply waits. After that, news has to report a change and share a word."""
MOST_JUDGED = 4
MOST_IN_A_CHAIN = 5
IS_A_CHANGE = 0.5
MAY_BE_A_CHANGE = 0.3
SAME_TOPIC, REPORTS_A_CHANGE, A_RARE_WORD, MORE_DELICATE = 0.2, 0.25, 0.33, 0.3
"""Weights beside the cosine, in a later memory's score as news. The last is taken off."""
NO_LONGER_RARE = 20
ENOUGH_FOR_NEWS = 0.7
MORE_TO_BE_SURE, MORE_AS_IT_GROWS, MORE_WITHOUT_ENCODER = 0.15, 0.07, 0.12
NEAR_THE_BEST_NEWS = 0.15
ALIKE = 0.3
A_TOPIC_OF_ITS_OWN = 0.7
