"""Made-up values of the same form as personal ones. Each is chosen by a number, the `seed`."""

import re
from itertools import cycle

_NAMES = (
    *("Alex", "Avery", "Blake", "Casey", "Dana", "Drew", "Eden", "Ellis", "Emery", "Finley"),
    *("Harper", "Jamie", "Jordan", "Kendall", "Logan", "Morgan", "Parker", "Quinn", "Reese"),
    *("Riley", "Robin", "Rowan", "Sasha", "Shannon", "Skyler", "Taylor"),
)
_EXAMPLE_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")  # RFC 5737
_AREA_CODES = ("202", "212", "213", "303", "312", "404", "415", "503", "617", "702")


def digits_of(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def luhn_sum(digits: str) -> int:
    """0 for a valid card number."""
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(each // 10 + each % 10 for each in doubled) % 10


def iban_remainder(text: str) -> int:
    """1 for a valid IBAN."""
    plain = "".join(filter(str.isalnum, text))
    return int("".join(str(int(each, 36)) for each in plain[4:] + plain[:4])) % 97


def name(value: str, seed: int) -> str:
    chosen = _NAMES[seed % len(_NAMES)]
    return _NAMES[seed % len(_NAMES) - 1] if chosen.lower() == value.lower() else chosen


def email(value: str, seed: int) -> str:
    return f"user{seed % 10**6}@example.com"


def address(value: str, seed: int) -> str:
    if ":" in value:
        return f"2001:db8::{seed % 0xFFFF + 1:x}"
    return f"{_EXAMPLE_NETWORKS[seed % 3]}.{seed % 254 + 1}"


def key(value: str, seed: int) -> str:
    prefix = re.match(r"[a-z]{2,6}[-_]|", value)
    return f"{prefix and prefix[0]}EXAMPLE{seed:016x}"


def same_form(value: str, seed: int) -> str:
    digits = cycle(str(seed)[::-1])
    masked = re.sub(r"[^\W\d_]", lambda found: "X" if found[0].isupper() else "x", value)
    return re.sub(r"\d", lambda _: next(digits), masked)


def national_id(value: str, seed: int) -> str:
    """A US number never starts with 000."""
    return re.sub(r"\d", "0", same_form(value, seed), count=3)


def card(value: str, seed: int) -> str:
    """It starts as the usual test card does, and passes the Luhn check."""
    start = f"411111{str(seed)[::-1]:0<13}"[: len(digits_of(value)) - 1]
    return _laid_over(value, f"{start}{-luhn_sum(f'{start}0') % 10}")


def iban(value: str, seed: int) -> str:
    """Of the same country, with valid check digits, at a bank whose code is zeros or X's."""
    plain = "".join(filter(str.isalnum, value)).upper()
    account = re.sub(r"\d", "0", same_form(plain[4:], seed), count=len(digits_of(plain[4:])) - 5)
    check = 98 - iban_remainder(f"{plain[:2]}00{account}")
    made = iter(f"{plain[:2]}{check:02}{account}")
    return "".join(next(made) if each.isalnum() else each for each in value)


def phone(value: str, seed: int) -> str:
    """From the ranges kept for fiction: 07700 900xxx in Britain, and 555-01xx in North America."""
    digits, has_country = digits_of(value), "+" in value
    if digits.startswith("44" if has_country else "0"):
        made = f"{'+44 ' if has_country else '0'}7700 900{seed % 1000:03}"
    else:
        made = f"{'+1 ' * has_country}{_AREA_CODES[seed // 100 % 10]}-555-01{seed % 100:02}"
    return _laid_over(value, digits_of(made)) if len(digits) == len(digits_of(made)) else made


def _laid_over(value: str, digits: str) -> str:
    left = iter(digits)
    return re.sub(r"\d", lambda _: next(left), value)
