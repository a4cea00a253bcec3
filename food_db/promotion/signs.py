"""The signs of an advertisement."""

from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

import numpy as np


class Sign(IntFlag):
    # Channels, which lead a reader to the advertiser.
    LINK = auto()
    SHORT_LINK = auto()
    REFERRAL_LINK = auto()
    EMAIL = auto()
    PHONE = auto()
    ACCOUNT = auto()
    MESSENGER_ID = auto()
    COUPON_CODE = auto()
    POINTER = auto()  # "link in my bio"

    WATCHED = auto()
    DISGUISE = auto()
    PRICE = auto()
    OFF_TOPIC = auto()  # the words that lead up to a channel have nothing to do with cooking
    WORDING = auto()  # cues too light to prove what they are about

    # The rest are the cues of data/promotion.tsv, which explains them.
    MESSENGER = auto()
    COUPON = auto()
    BUY = auto()
    JOIN = auto()
    CONTACT = auto()
    FOLLOW = auto()
    CLICK = auto()
    DISCOUNT = auto()
    FREE = auto()
    HURRY = auto()
    PRIZE = auto()
    WARES = auto()
    MONEY = auto()
    LOANS = auto()
    GAMBLING = auto()
    CURES = auto()
    DATING = auto()
    FAKES = auto()
    CREDIT = auto()
    HARMLESS = auto()


CHANNELS = Sign(Sign.WATCHED - 1)
TRADES = Sign(Sign.CREDIT - Sign.MONEY)
# Enough by itself, whatever stands beside it.
WATCHED_WEIGHT = 9


class Found(NamedTuple):
    sign: Sign
    weight: int
    text: str = ""  # as it reads without its disguise


class Part(IntEnum):
    TITLE = 0
    DESCRIPTION = 1
    INGREDIENT = 2
    STEP = 3
    LINK = 4  # the target of a link in its HTML


# The passage of a post that solicits most. `line` counts ingredients or steps from 0.
PITCH = np.dtype([("signs", "u4"), ("line", "u2"), ("part", "u1"), ("weight", "u1")])
