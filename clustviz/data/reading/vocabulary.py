"""The words, mostly English and Korean, that say what a column or a row is for."""

import re

from clustviz.data.table import Role


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def tokens(name: str) -> list[str]:
    """The words of a column's name, without its unit: "CustomerID (new)" is customer, id."""
    name = re.sub(r"\(.*?\)|\[.*?\]", " ", name[:200])
    name = re.sub(r"(?i)\bn[°º]", "no ", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[가-힣])(?=[A-Za-z])", " ", name)
    return re.findall(r"[^\W\d_]+|#", name.lower())


def ends_with(name: str, words: frozenset[str]) -> bool:
    """Whether the name's last word is one of these. In Korean, which joins words, its end."""
    last = "".join(tokens(name)[-1:])
    return last in words or any(
        len(word) > 1 and not word.isascii() and last.endswith(word) for word in words
    )


IDENTIFIERS = _words(
    "id ids uid uuid guid code zip zipcode postcode fips isbn sku ssn rowid rownames"
    " userid customerid studentid unnamed # plz matrikelnummer matrikelnr kundennummer matricule"
    " 번호 코드 학번 사번 순번 연번 아이디"
)
LONG_CODES = _words("phone telephone tel mobile ticket 연락처 전화")  # if they have many digits
# In a phrase such as "shots on target", the last word does not say what the column is.
LINKS = _words("i my your our this the a an of on off in to per at for with by from")
# These name a measurement as often as a counter, so the values must agree.
COUNTERS = _words(
    "no nr num number index idx key row rank ranking serial seq obs case subject participant"
    " respondent patient student sample record nummer numéro número rang 순위 순서 등수 석차"
)
NAMES = _words(
    "name names surname vorname nachname nom prénom nombre title email address"
    " 이름 성명 이메일 주소"
)
SUBJECTS = _words("user person item product movie 학생 응답자 사용자 참가자 고객 시료 구분")
DATES = _words("date datetime timestamp datum fecha 날짜 일자 일시 년월 연월 년월일 시점")
YEARS = _words("year yr jahr année año 연도 년도 년")
YEAR_PARTS = re.compile(r"year|yr|yob|born|birth|jahr|année|año|[연년]도|년|출생", re.IGNORECASE)
CLOCK = _words("time zeit heure hora 시간 시각")
AGES = _words("age 나이 연령")  # a measurement, even where it runs 1, 2, 3
CALENDAR = _words("month day 월 일")
LABELS = _words(
    "class classes label labels species target variety cultivar diagnosis outcome cluster truth"
    " klasse classe clase 클래스 레이블 라벨 품종 종 군집 정답"
)
# Taken for the known label only where no column has a name from the list above.
GROUPS = _words(
    "type category group quality channel segment survived 분류 종류 유형 그룹 집단 등급"
)
CODED = _words(
    "region district state country department section station 지점 지역 학년 반 학과 부서"
)

# What a row under the header may say of each column: its type, and then Orange's role for it.
TYPES = _words(
    "c continuous d discrete s string t time int integer float double numeric number real"
    " categorical <dbl> <int>"
)
FLAGS = {
    **dict.fromkeys(("class", "c"), Role.LABEL),
    **dict.fromkeys(("meta", "m"), Role.IDENTIFIER),
    **dict.fromkeys(("ignore", "i", "weight", "w"), Role.IGNORED),
    "": Role.FEATURE,
}

TOTALS = _words(
    "total totals sum subtotal grandtotal gesamt summe insgesamt totaal totale"
    " 합계 계 총계 소계 총합 총합계 전체 전국 合計"
)
SUMMARIES = TOTALS | _words("average mean avg median stdev 평균 표준편차")

UNITS = _words(
    "mm cm m km in ft mi mg g kg t lb lbs oz ml l s ms sec min h hr hrs d days yr yrs years % ‰ °"
    " °c °f ℃ ℉ k pa hpa kpa bar mmhg ppm ppb bpm hz v w kw kwh kcal mph hp cc pts points count"
    " seconds minutes hours weeks months times"
    " $ € £ ¥ ₩ usd eur gbp krw 원 천원 만원 명 개 건 회 점 세 살 년 개월 일 시간 분 초 대 층 평"
)
MULTIPLIERS = _words("k K M B bn 천 만 억 조 천원 만원 억원")

PRESENT = _words("yes y true t present positive pos + o on ja oui sí 예 네 유 있음 참 양성 합격")
