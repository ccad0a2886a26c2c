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
    r"(?:[Kk]r|Rs|Rp|Fr|руб|грн|лв)\.?|zł|Kč|Ft|lei|RM|TL|円|元|원)"  # noqa: RUF001
)
_BLANKS = r" \x{a0}\x{2009}\x{202f}"
_APOSTROPHES = r"'\x{2019}"
_MINUSES = r"\-\x{2212}\x{2013}"
_DATE = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?:[ T].*)?"
_OTHER_MARK = {".": ",", ",": "."}


class Trait(IntFlag):
    """What a value tells about its column."""

    NUMBER = auto()  # reads the same under either decimal mark
    POINT = auto()  # reads only with a decimal point
    COMMA = auto()  # reads only with a decimal comma
    EITHER = auto()  # 1.234 or 1,234
    DECORATED = auto()  # needs more than a cast
    CURRENCY = auto()  # may hold a currency's sign or code
    PERCENT = auto()
    BOOLEAN = auto()
    LARGE = auto()  # may overflow
    CODE = auto()  # more likely a code than a quantity: 007, +4420, 12e45, sixteen digits
    DATE = auto()
    UNREADABLE = auto()


_DETAILS = {
    Trait.DECORATED: r"[^-0-9.]|.-|\..*\.",
    Trait.CURRENCY: r"[^-+0-9.,()% ']",
    Trait.PERCENT: "%",
    Trait.LARGE: r"(?:\d\D?){8}|[\d.,][eE][-+]?\d",
    Trait.CODE: r"^[-']?0\d|^\+\d{7}|^-?\d{16}|^\d+[eE]\d|^\d+-$",
}


def fits_sql(text: str, mark: str) -> str:
    """Whether a value is a number with this decimal mark, in any dress of sign and currency."""
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    groups = rf"(?:[{_OTHER_MARK[mark]}]\d{{3}})+|(?:[{_BLANKS}{_APOSTROPHES}]\d{{3}})+"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{groups}){indian})"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    gap = f"[{_BLANKS}]*"
    before, after, sign = f"(?:¤{gap})?", f"(?:{gap}¤)?", f"(?:[+{_MINUSES}]{gap})"
    forms = (
        f"(?:{sign}{before}|{before}{sign}?){digits}{after}",
        f"{sign}?{digits}{gap}%",
        rf"{before}\({gap}{before}{digits}{after}{gap}\){after}",
        f"{before}{digits}{gap}[{_MINUSES}]{after}",
        # An accounting format's zero.
        f"¤{gap}-|-{gap}¤",
    )
    # With one sign standing for every currency, the pattern is small enough to compile quickly.
    marked = f"regexp_replace({text}, {literal(CURRENCY)}, '¤', 'g')"
    # A leading apostrophe is how some exports keep -5 from being run as a formula.
    return full_match(marked, f"'?(?:{'|'.join(forms)})")


def traits_sql(text: str) -> str:
    """A value's traits. The commonest forms come first, and cost one or two small patterns."""

    def when(pattern: str, traits: int) -> str:
        return f"when {full_match(text, pattern)} then {traits:d}"

    whole, fraction = r"-?(?:0|[1-9]\d{0,6})", r"(?:\d\d?|\d{4,})"
    plain = (
        when(f"{whole}[.]{fraction}", Trait.POINT),
        when(whole, Trait.NUMBER),
        when(f"{whole},{fraction}", Trait.COMMA),
    )
    marks = (
        # No one who writes these signs first also writes three decimals after a comma.
        when(r"[-(]?[$£¥₩₹] ?-?\d+,\d{3}\)?", Trait.POINT),
        when(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", Trait.EITHER),
        # No mark at all, unless it is the point of "Rs." or "kr.".
        when(r"(?:\D*[rsp]\.)?[^.,]*(?:[^\d]\.)?", Trait.NUMBER),
    )
    details = " | ".join(
        f"if(regexp_matches({text}, {literal(pattern)}), {trait:d}, 0)"
        for trait, pattern in _DETAILS.items()
    )
    others = (
        when(EMPTY_WORDS, 0),
        when("(?i)true|false", Trait.BOOLEAN),
        when(_DATE, Trait.DATE),
    )
    return (
        f"case when {text} is null then 0 {' '.join(plain)} "
        f"when {fits_sql(text, '.')} then case {' '.join(marks)} else {Trait.POINT:d} end "
        f"| {details} when {fits_sql(text, ',')} then {Trait.COMMA:d} | {details} "
        f"{' '.join(others)} else {Trait.UNREADABLE:d} end"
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
