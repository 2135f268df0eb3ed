"""The English words that the rules read, in lower case. A phrase has `_` between its tokens here.

What a governing word implies of its complement is in `governors.toml`.
"""


def _words(listed: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in listed.split())


# The verb group.
MODALS = _words("can cannot could may might must shall should will would ought ca wo sha 'll")
MODAL_SPELLINGS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}
BE = _words("be am is are was were been being 'm 're 's ai")
HAVE = _words("have has had having 've 'd")
DO = _words("do does did")
GET = _words("get gets got gotten getting")
OBLIGING = _words("have has had having got ought")
"""Before "to", these make one group with the verb after it, as do those of `FORESEEING`."""
FORESEEING = _words("going gon about used yet")
COORDINATORS = _words("and or nor but yet and/or / &")
GROUP_ADVERBS = _words("not n't never neither either both all also then please longer")

# Negation.
NEGATIVE_ADVERBS = _words("not n't never neither nor cannot nowhere")
NEGATIVE_OPENERS = _words("no nobody noone no-one none nothing neither nowhere never not zero")
FALSE_NEGATIVES = _words("""
    not_only not_just not_merely not_simply not_least n't_only n't_just n't_merely not_surprisingly
    not_long no_more_than no_less no_fewer no_later no_earlier no_sooner no_greater no_doubt
    no_matter no_wonder nothing_but nothing_more nothing_less nothing_short nothing_except
    none_other none_but no_one_but nobody_but no_. no_- no_, never_- never_mind zero_-
""")
EMPTY_PHRASES = _words("""
    in_no_time through_no for_nothing for_no at_no_cost at_no_charge at_no_extra at_no_additional
    to_no_avail from_nowhere from_nothing out_of to_zero at_zero from_zero
""")
"""Phrases whose negative word does not reach the verb."""
NEGATIVE_PHRASES = _words("""
    under_no in_no_event in_no_way in_no_case in_no_circumstances in_no_sense in_no_instance
    at_no_time at_no_point at_no_stage by_no_means on_no no_longer no_more in_neither
""")
AVERTING = _words("without instead_of rather_than short_of far_from close_to")
DECIDING = _words("decide vote opt rule")
"""What these go "against" does not happen."""
IN_VAIN = _words("unsuccessfully vainly fruitlessly")
NEARLY = _words("almost nearly")
DEGREES = _words("double triple treble quadruple halve")
"""Of these, "almost" says how far they went."""
HEDGES = _words("""
    allegedly reportedly supposedly purportedly apparently presumably perhaps maybe possibly
    probably likely potentially hopefully seemingly ostensibly conceivably arguably
""")

# Clauses.
CONDITIONS = _words("""
    if unless only_if provided_that providing_that provided_, as_long_as so_long_as in_the_event
    in_case on_condition on_the_condition assuming supposing except_if except_where except_when
    to_the_extent
""")
BARE_CONDITIONS = _words("provided")
"""A condition only where it opens a modifier of its own."""
SUPPOSITIONS = _words("whether lest as_if as_though even_if suppose whenever")
"""A clause that these open is neither asserted nor a condition."""
INVERTED_CONDITIONS = _words("should had were")
CONJUNCTIONS = _words("that if unless because although though while whereas whether when where")
TIME_LINKS = _words("when whenever once until till before after while where as")
SAME_SUBJECT = _words("by before after without when while")
"""A gerund after these has the subject of the clause around it."""
RELATIVE_PRONOUNS = _words("who whom whose which")
ENTITLEMENTS = _words(
    "right rights license licence permission authority ability option opportunity"
)
SELF_DIRECTED = _words("fail refuse decide plan attempt intend promise agree")
"""The owner of their noun is the doer of its infinitive: "Acme's refusal to pay"."""
OWNING = _words("have reserve retain waive lose miss take seize drop abandon announce unveil")
"""Their subject is the one with the right, chance or plan that follows."""
ADVISING = _words(
    "recommend suggest advise propose allow permit forbid prohibit ban include involve"
)
"""Their subject is not that of a gerund after them."""
ASIDES = _words("say tell add explain report note write claim insist argue admit recall warn")
ASKING = _words("ask wonder inquire enquire question query")
CHECKING = _words("see know check determine decide tell say find_out doubt sure clear unclear")
NO_EVENTS = _words("""
    according including excluding regarding concerning pertaining depending notwithstanding barring
""")
"""Prepositions that are spelled like verbs."""
LINKING_PARTICIPLES = _words("""
    relating_to related_to based_on associated_with connected_with arising_out arising_from
""")
"""The same, but only with no tense: "claims relating to the sale"."""
FORMULAS = _words("but_not_limited")
PREPOSITIONAL_VERBS = _words("following given provided providing considering assuming pending")
"""The same, but only where they have no subject."""
THINGS = _words("""
    ability access accordance account addition agency amount area aspect behalf being benefit blame
    bond business case chance charge concern condition connection content control copy credit
    custody data date degree detail difference direction documentation drink effect email end
    evidence experience fact favor feature form fun function goal image information interest issue
    item kind knowledge law level liability licence license limit limitation link list location
    means medication method model name nature need notice number obligation opportunity option order
    ownership part party photo picture place point policy population portion position price problem
    procedure process product program purpose question range rate reason record regard relation
    relationship requirement respect responsibility restriction result right role rule scale sense
    service setting share side site size solution sort sound source standard state status structure
    subject system term thought time timing title type value variation version view way work
""")
"""Nouns that have rolesets, but as a rule name a thing and not something that happens."""
EVENT_NOUNS = _words("""
    rise fall increase decrease drop cut gain loss growth decline hike surge sale purchase attack
    ban crash collapse theft transfer launch takeover merger change strike death birth visit arrest
    return escape victory defeat speech use offer bid discovery recovery
""")
EVENT_ENDINGS = ("ion", "ment", "ing", "al", "ure")
"""Before these and `EVENT_NOUNS`, a plain noun is a participant: "data collection"."""

# Duties.
MODAL_DUTIES = {"must": "must", "shall": "must", "may": "may"}
UNWILLED = _words("""
    seem appear become cause result lead include contain vary differ need want wish like affect
    occur happen arise exist mean depend rise fall grow die suffer lose fail rain snow find feel
    think know believe wonder notice experience encounter face prove sound look constitute involve
    explain help reflect indicate suggest lack tend violate infringe apply expire count require
    compel allege owe associate receive forfeit incur
""")
"""Of these, "may" says what is possible and not what is allowed."""
IMPERSONAL = _words("this that there which")
PARTIES = _words("""
    i we you he she it they one anyone everyone someone nobody none either neither each both all any
    party person people individual man men woman women child children adult parent guardian spouse
    family friend guest host patron public staff personnel crew team pupil student client resident
    agent recipient patient citizen national official delegate candidate affiliate representative
    landlord attorney counsel judge jury witness plaintiff heir chair chairman president secretary
    company firm business entity body agency authority government state council board committee
    court tribunal police club union organization organisation association corporation commission
    department ministry university institution subsidiary pilot nurse captain coach architect dog
    cat pet animal vehicle car
""")
PARTY_ENDINGS = ("er", "or", "ee", "ant", "ist", "ian")
NO_PARTIES = _words("""
    weather water winter summer matter number order paper power answer offer transfer disaster
    computer server browser error factor behavior behaviour fee tree
""")
"""Who can be given leave: `PARTIES`, names, and nouns with `PARTY_ENDINGS` other than these."""
STIPULATING = _words("agree acknowledge understand provide state specify rule mean note decide")
"""In a clause under any other verb, "may" is a guess."""
DEFINING = _words("mean constitute include deem construe affect survive prevail liable")
"""Of these, "shall" says how a contract is to be read."""
FORGOING = _words("waive lose forfeit relinquish surrender give_up revoke withdraw")
"""A right after these is no longer held."""
DOING = _words("use engage do perform participate")
"""A ban on one of these covers the list after it: "You may not use the site to:"."""
BEFORE_EXAMPLES = _words("to including as following activities")
EXCEPTIONS = _words("except than unless if only save")
POSSIBLE = _words("may might could")
REFUSING_MODALS = _words("can could will would")
"""With a negation, these say that the event does not come about."""

# Cells.
PLACE_WORDS = _words("""
    in on at into onto to toward towards under over above below beneath behind beside between near
    inside outside within across along around through throughout upon off aboard atop down up
    here there home abroad overseas upstairs downstairs indoors outdoors back next nearby
""")
AT_PLACE = _words("in at near inside outside")
MONEY = _words("$ £ € ¥ us$ dollars euros pounds yen francs rupees yuan pesos")
PREPOSITIONS = {
    "with": ("instrument",),
    "for": ("price",),
    "from": ("source", "origin"),
    "to": ("recipient", "destination"),
}
"""The meanings of the roles that each introduces."""
MEANS = _words("with by through via using in on")
FROM_WORDS = _words("from off out of")
COMPOUND_PREPOSITIONS = _words("""
    because_of due_to owing_to thanks_to out_of according_to as_a_result_of on_account_of
    by_means_of by_way_of on_behalf_of in_order so_that so_as for_the_purpose_of in_exchange_for
    in_return_for off_of away_from back_to over_to together_with along_with
""")
TELLING_PREPOSITIONS = _words("""
    without against than except unless if whether like despite
""")
"""A cell would mislead without these."""
APPROXIMATIONS = _words("about around over under between up at")
"""Before a number, these are part of the amount."""
PRONOUNS = _words("""
    i me my mine you your yours he him his she her hers it its we us our ours they them their theirs
    myself yourself himself herself itself ourselves themselves this that these those who which
""")
PLACE_NOUNS = _words("""
    airport area bank building camp centre center city coast country depot factory farm field home
    hospital hotel house island jail lab laboratory market office park place plant port prison
    region room school shop site station store street town village warehouse
""")
"""After "to", these tell a destination from a recipient."""
NO_PLACES = _words("in_place in_effect in_force in_writing in_breach in_charge in_use in_addition")
PLACELESS = _words("result believe consist specialize specialise engage participate involve")
"""Their "in" names no place."""
ADDRESSED = _words("""
    send mail post forward deliver transfer transmit hand pass return submit distribute
    share disclose dispatch fax email e-mail convey wire throw toss
""")
"""What follows "to" is more often a person than a place."""
FREIGHTED = _words("ship export transport deport airlift")
"""A name after "to" is more often a place than a person."""

# Triples.
TITLES = _words("""
    president minister chairman chairwoman chancellor secretary senator sen. rep. governor gov.
    judge congressman representative
    king queen prince princess emperor pope bishop general gen. colonel captain
    professor director executive officer manager editor author writer novelist poet actor actress
    singer artist composer producer coach leader founder spokesman spokeswoman analyst economist
    historian scientist lawyer attorney journalist architect ambassador commissioner mayor admiral
    son daughter brother sister father mother wife husband friend
""")
