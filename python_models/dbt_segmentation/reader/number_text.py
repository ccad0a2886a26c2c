"""The ways in which a number is written, as patterns and SQL."""

from enum import IntFlag, auto

from dbt_segmentation.reader.sql import full_match, literal

# In a number or date column, these mean that there is no value.
EMPTY_WORDS = "(?i)na|n/a|null|nan"

# Any three capitals would also take in product codes such as SKU100.
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR "
    "ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RMB RON RSD "
    "RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND XAF XOF ZAR"
)
CURRENCY = (
    rf"(?:{_CODES.replace(' ', '|')}|[A-Z]{{0,3}}\$|(?:CN|JP)¥|\p{{Sc}}|"
    r"(?:[Kk]r|Rs|Rp|Fr|руб|грн|лв)\.?|zł|Kč|Ft|lei|RM|TL|円|元|원)"
)
_BLANKS = r" \x{a0}\x{2009}\x{202f}"
_APOSTROPHES = r"'\x{2019}"
_MINUSES = r"\-\x{2212}\x{2013}"
_DATE_START = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?:[ T].*)?"
_OTHER_MARK = {".": ",", ",": "."}


class Trait(IntFlag):
    """What a value tells about its column."""

    NUMBER = auto()  # reads the same under either decimal mark
    POINT = auto()  # reads only with a decimal point
    COMMA = auto()  # reads only with a decimal comma
    EITHER = auto()  # 1.234 or 1,234
    DECORATED = auto()  # needs more than a cast
    CURRENCY = auto()
    PERCENT = auto()
    BOOLEAN = auto()
    LARGE = auto()  # may overflow, alone or in a product
    CODE = auto()  # more likely a code than a quantity: 007, +4420, 12e45, sixteen digits
    DATE = auto()
    UNREADABLE = auto()


def number_pattern(mark: str) -> str:
    """A whole value with this decimal mark: its sign, currency and thousands marks."""
    other = _OTHER_MARK[mark]
    groups = f"[{other}{_BLANKS}{_APOSTROPHES}]"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{groups}\d{{3}})+{indian})"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    gap, minus = f"[{_BLANKS}]*", f"[{_MINUSES}]"
    before, after = f"(?:{CURRENCY}{gap})?", f"(?:{gap}{CURRENCY})?"
    sign = f"(?:[+{_MINUSES}]{gap})"
    forms = (
        f"(?:{sign}{before}|{before}{sign}?){digits}(?:{after}|{gap}%)",
        rf"{before}\({gap}{before}{digits}{after}{gap}\){after}",
        f"{before}{digits}{gap}{minus}{after}",
        # An accounting format's zero.
        f"{CURRENCY}{gap}-|-{gap}{CURRENCY}",
    )
    return f"'?(?:{'|'.join(forms)})"


def traits_sql(text: str) -> str:
    """A value's traits. The commonest forms come first, and cost one or two small patterns."""

    def when(pattern: str, traits: int) -> str:
        return f"when {full_match(text, pattern)} then {int(traits)}"

    def bit(pattern: str, trait: Trait) -> str:
        return f"if(regexp_matches({text}, {literal(pattern)}), {int(trait)}, 0)"

    whole, fraction = r"-?(?:0|[1-9]\d{0,6})", r"(?:\d\d?|\d{4,})"
    point, comma = (full_match(text, number_pattern(mark)) for mark in ".,")
    # No one who writes these signs first also writes three decimals after a comma.
    grouped_by_comma = full_match(text, r"[-(]?[$£¥₩₹] ?-?\d+,\d{3}\)?")
    mark = (
        f"case when not {comma} or {grouped_by_comma} then {Trait.POINT:d} "
        f"when not {point} then {Trait.COMMA:d} "
        f"when regexp_matches({text}, '[0-9][.,][0-9]') then {Trait.EITHER:d} "
        f"else {Trait.NUMBER:d} end"
    )
    details = (
        bit(r"[^-0-9.]|.-", Trait.DECORATED),
        bit(CURRENCY, Trait.CURRENCY),
        bit("%", Trait.PERCENT),
        bit(r"^\D*(?:\d\D?){8}|[\d.,][eE][-+]?\d", Trait.LARGE),
        bit(r"^[-']?0\d|^\+\d{7}|^-?\d{16}|^\d+[eE]\d|^\d+-$", Trait.CODE),
    )
    return (
        f"case when {text} is null then 0 "
        f"{when(f'{whole}[.]{fraction}', Trait.POINT)} {when(whole, Trait.NUMBER)} "
        f"{when(f'{whole},{fraction}', Trait.COMMA)} "
        f"when {point} or {comma} then {mark} | {' | '.join(details)} "
        f"{when(EMPTY_WORDS, 0)} {when('(?i)true|false', Trait.BOOLEAN)} "
        f"{when(_DATE_START, Trait.DATE)} else {Trait.UNREADABLE:d} end"
    )


def plain_sql(text: str, mark: str, traits: int) -> str:
    """Readable values as text that a cast understands; the empty words as null."""
    if traits & Trait.DECORATED or (mark == "," and traits & Trait.EITHER):
        noise = literal(f"{CURRENCY}|[{_OTHER_MARK[mark]}{_BLANKS}{_APOSTROPHES})]")
        bare = f"regexp_replace({text}, {noise}, '', 'g')"
        signed = f"regexp_replace({bare}, {literal(f'[({_MINUSES}]')}, '-', 'g')"
        zeroed = f"regexp_replace({signed}, '^-$', '0')"
        ordered = rf"regexp_replace({zeroed}, '^(.*)-$', '-\1')"
        plain = f"if({full_match(text, f'-?[0-9]+([{mark}][0-9]+)?')}, {text}, {ordered})"
    else:
        plain = text
    if mark == ",":
        plain = f"replace({plain}, ',', '.')"
    if traits & Trait.PERCENT:
        plain = f"replace({plain}, '%', 'e-2')"
    truths = f"when lower({text}) = 'true' then '1' when lower({text}) = 'false' then '0' "
    return (
        f"case when unicode({text}) in ({ord('n')}, {ord('N')}) "
        f"and {full_match(text, EMPTY_WORDS)} then null "
        f"{truths if traits & Trait.BOOLEAN else ''}else {plain} end"
    )
