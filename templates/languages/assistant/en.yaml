
# What goes around a language model's sentences, and the words by which they are checked.
prose:
  greeting: Hello,
  closing: "The details are below. Best wishes{% if value %}, {{ value }}{% else %}.{% endif %}"
  kept: "A language model wrote these sentences, and each was checked against its sources. To do without one, delete its line."
  dropped: "{{ count }} of the language model’s sentences {{ count | plural(one='was', other='were') }} dropped, for {{ faults | listed }}"
  fault:
    citation: a missing or unknown citation
    length: its length
    date: a date that its sources lack
    sum: a sum that its sources lack
    number: a number that its sources lack
    name: a name that its sources lack
    quotation: a quotation that its sources lack
    address: an address that its sources lack
  month: "{{ value | date(format='%b %B %OB') }}"
  weekday: "{{ value | date(format='%a %A') }}"
  # From one to twelve, in as many languages as the chats have.
  numbers: one two three four five six seven eight nine ten eleven twelve
  magnitudes: hundred thousand million
  # Words that may start a sentence and are no name.
  openers: >-
    although apart approval because besides between despite during earlier either everything finally further however instead
    later meanwhile neither nobody none nothing notes otherwise overall several since separately unfortunately unless whether

# Plain text, to be pasted into a chat.
chase:
  greeting: "Hi{% if name %} {{ name }}{% endif %},"
  asked: |-
    We are still waiting for {% if said.title %}{{ said | wanted }}, which we asked for {{ said.at | on }}.
    {% else %}this, from {{ said.at | day }}: {{ said | whole_quote }}{% endif %}
    {% if due %} It {% if due < page.today %}was{% else %}is{% endif %} needed by {{ due | day }}.{% endif %}
    {{ ' ' }}Could you tell us when to expect it?
  promised: |-
    We are following up on {% if said.title %}{{ said | wanted }}, which you mentioned {{ said.at | on }}.
    {% else %}this, from {{ said.at | day }}: {{ said | whole_quote }}{% endif %}
    {% if due %} We had it down for {{ due | day }}.{% endif %} Could you tell us where it stands?
  due: "We have {{ said | wanted }} down for {{ due | day }}. Could you tell us where it stands?"
  review: |-
    Have you had a chance to look at {% if said.item %}{{ said.item }}{% elif said.files %}{{ said.files | listed }}{% else %}the work{% endif %}
    , which we sent {{ said.at | on }}? Your notes or your approval would let us carry on.
  quote: |-
    Would you like us to go ahead with the extra work that we quoted {{ said.at | on }}
    {% if said.title %}: {{ said | wanted }}?{% else %}? It was for this: {{ said | whole_quote }}{% endif %}

# The answers of `daybook ask`.
ask:
  not_known: The record does not tell.
  partly: The record does not tell the rest.
  unchecked: "The answer itself could not be checked against the record. This much could:"
  best: "The ledger cannot answer that by itself. These messages come nearest:"
  more: "And {{ value }} more."
  from_settings: "{{ value }} (from daybook.yaml)."
  said: "{{ who }}, {{ at | day }}: {{ value | whole_quote }}"
  briefed: "{{ item }} first came up {{ at | on }}, from {{ who }}: {{ value | quote }}"
  approval: |-
    {{ said.who }} {% if is_unsure %}may have {% endif %}{% if side == 'client' %}approved{% else %}signed off{% endif %}
    {% if said.item %} {{ said.item }}{% endif %}{% if said.stage == 'draft' %} as a draft{% endif %} {{ said.at | on }}
    {% if side != 'client' %}, which is not the client’s approval{% endif %}: {{ said | quote }}
    {% if notes_on %} Notes followed {{ notes_on | on }}.{% endif %}
  delivery: |-
    {{ said.who }} {% if is_unsure %}may have {% endif %}sent{% if said.item %} {{ said.item }}{% endif %}
    {% if said.stage == 'draft' %} as a draft{% endif %} {{ said.at | on }}: {{ said | quote }}
  item: |-
    {{ item }}: {{ state | say(under='state') }}{% if version %}, at {{ version }}{% endif %}{% if due %}, due {{ due | day }}{% endif %}
    {% if client_rounds %}, after {{ client_rounds | rounds }} of client notes{% endif %}{% if owner %}; the ball is with {{ owner | party }}{% endif %}.
  deadline: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} (an interim date){% endif %}{% else %}{{ said | wanted }}{% endif %}
    , due {{ due | day }}: {% if state.state.kind == 'missed' %}🔴 missed, with no delivery seen{{ said.unread_since | unread }}
    {% else %}{{ state | say(under='state') }}{% endif %}{% if history | length > 1 %} ({{ history | steps }}){% endif %}.
  extra: |-
    {% if project %}{{ project }}: {% endif %}an extra, {{ state | say(under='state') }}{% if amount %} at {{ amount | amount }}{% endif %}
    {% if is_unsure %} (unsure){% endif %}, raised by {{ said.who }} {{ said.at | on }}: {{ said | wanted }}
  thread: |-
    {{ home }}: {% if is_promise %}{{ said.who }} promised {{ said.at | on }}
    {% else %}{% if owner %}{{ owner | party }} owes this, {% else %}open, {% endif %}raised by {{ said.who }} {{ said.at | on }}{% endif %}
    {% if due %}, for {{ due | day }}{% endif %}{% if is_late %}, and no delivery was seen{% endif %}: {{ said | wanted }}
  load: "{{ who }} owes {{ open }} {{ open | plural(one='thing', other='things') }}{% if late %}, {{ late }} of them late{% endif %}."
  bill: |-
    {% if project %}{{ project }}: {% endif %}{{ title }} can be invoiced
    , {% if amount %}at {{ amount | amount }}{% else %}with no price seen{% endif %} ({{ state | say(under='extra_state') }}).
  total: "In all: {{ value | totals }}."
  none:
    invoice: Nothing was seen that can be invoiced.
    load: Nobody in the studio was seen to owe anything.
    extras: No such work beyond what was agreed was seen.
    approved: No such approval was seen.
    promised: No such promise is open.
    delivered: No such delivery was seen.
    problems: No such problem is open now.
    due: No such date was seen.
    open: Nothing of the kind is open.
  # By which a question is understood without a language model. English is understood in every language.
  # A star stands for any ending.
  words:
    invoice: invoic*, bill, billed, billable, charge
    load: overload*, busiest, busy, workload, load, swamped, plate
    extras: extra, extras, scope, beyond
    briefed: brief*, first asked, first mentioned, first come up, first came up
    approved: approv*, signed off, sign off, signoff
    promised: promis*, commit*
    delivered: deliver*, sent, send, shipped, shown
    problems: late, overdue, problem*, wrong, risk, blocked, blocking, stuck, missed, behind
    due: due, deadline*
    open: owe*, waiting, wait, open, outstanding, pending, working
    status: status, state, stand*, going, progress, round, rounds
    why: why, how come, reason
    client: client*
    us: we, us, our
    filler: currently, whom, anybody, everything, project*, date*, many, tell, latest

# What `daybook setup` proposes for the settings.
proposal:
  studio: "The studio is called {{ studio }}."
  project: "{% if is_new %}New project{% else %}Project{% endif %}: {{ name }}{% if client %}, for {{ client }}{% endif %}."
  scope: "{{ project }}, as agreed: {{ scope | join(sep='; ') }}."
  rounds: "{{ project }}: {{ rounds | rounds }} of notes {{ rounds | plural(one='is', other='are') }} included."
  item: |-
    {{ project }}: {% if is_new %}new {% endif %}item {{ name }}{% if type %} ({{ type | say(under='item_type') }}){% endif %}
    {% if aliases %}, also called {{ aliases | listed }}{% endif %}.
  chat: |-
    {% if is_new %}New chat{% else %}Chat{% endif %} {{ name }}: {% if project %}about {{ project }}{% else %}about no one project{% endif %}
    , {% if audience == 'client' %}with the CLIENT, whose updates will quote it{% elif audience == 'vendor' %}with a vendor{% else %}internal{% if outsiders %}, although {{ outsiders | listed }} from outside {{ outsiders | length | plural(one='speaks', other='speak') }} in it; change that if all of it may be quoted to them{% endif %}{% endif %}.
  person: |-
    {% if is_new %}New person: {% endif %}{{ name }}{% if aliases %} ({{ aliases | join(sep=', ') }}){% endif %}
    , {% if side == 'studio' %}of the studio{% else %}a {{ side }}{% endif %}{% if role %}: {{ role }}{% endif %}.
  away: |-
    {{ name }} is away {% for span in away %}{% if not loop.first %}, and {% endif %}
    {% if span.from == span.until %}on {% else %}from {{ span.from | day }} to {% endif %}{{ span.until | day }}{% endfor %}.
  unused: "{{ name }} is no project, and is taken off the list."
