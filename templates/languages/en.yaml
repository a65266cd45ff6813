# Every word that daybook writes, in English. docs/languages.md says how to change a phrase or add a language.
#
# A phrase is Markdown, and may be a Tera template. Its line breaks and indents are not printed.
locale: en_US

# Each of these is a filter that any phrase or template can use. It has what it is applied to as `value`.
filters:
  days: "{{ value }} {{ value | plural(one='day', other='days') }}"
  times: "{% if value == 1 %}once{% elif value == 2 %}twice{% else %}{{ value }} times{% endif %}"
  rounds: "{{ value }} {{ value | plural(one='round', other='rounds') }}"
  listed: "{% for part in value %}{% if loop.first %}{% elif loop.last %} and {% else %}, {% endif %}{{ part }}{% endfor %}"
  short_day: "{{ value | date(format='%-d %b') }}{% if value[:4] != page.today[:4] %} {{ value[:4] }}{% endif %}"
  day: "{{ value | date(format='%a') }} {{ value | short_day }}"
  long_day: "{{ value | date(format='%-d %B %Y') }}"
  full_day: "{{ value | date(format='%A %-d %B %Y') }}"
  moment: "{{ value | day }} {{ value | time }}"
  "on": |-
    {% if not page.is_lasting and value[:10] == page.today %}today
    {% elif not page.is_lasting and value[:10] == page.yesterday %}yesterday
    {% else %}on {{ value | day }}{% endif %}
  quote: "{{ value | excerpt }}{% if is_reworded %} (reworded){% endif %}"
  whole_quote: "{{ value | excerpt(whole=true) }}{% if is_reworded %} (reworded){% endif %}"
  party: "{% if name %}{{ name }}{% else %}the {{ side }}{% endif %}"
  subject: |-
    {% if item %}{{ item }}{% if said.stage == 'draft' %} ({% if said.title and said.title | lower != item | lower %}{{ said.title }}{% else %}an interim date{% endif %})
    {% elif said.is_more_work %} ({{ said | excerpt }}){% endif %}
    {% elif said.title %}{{ said.title | the }}{% else %}{{ said | quote }}{% endif %}
  about: "{% if item %}{{ item }}: {% endif %}{{ value | quote }}"
  work: |-
    {% if said.item %}{{ said.item }}{% if version %} {{ version }}{% endif %}
    {% else %}{{ said.files | join(sep=', ') }}{% endif %}
  unread: "{% if value %} (not read since {{ value | short_day }}){% endif %}"
  chased: "{% if value %}, chased {{ value | times }}{% endif %}"
  moved: "{% if moves %}. First due {{ first_due | day }}, moved {{ moves | times }}{% endif %}"
  caveats: "{{ said.unread_since | unread }}{{ value | moved }}"
  unanswered: "the {{ version or 'version' }} shown {{ value.on | on }} has had no notes or approval"
  sequel: |-
    {% if promised_for %} Promised for {{ promised_for | day }}.{% endif %}
    {% if last_word %} Replied {{ last_word.at | short_day }}: {{ last_word | quote }}{% endif %}
    {% if away %} {{ away.who }} is away until {{ away.until | day }}, so chasing will not help.{% endif %}
  waited: "{% if days > 1 %} ({{ days | days }}{{ chases | chased }}){% endif %}{% if not said.title %}: {{ said | quote }}{% endif %}"
  since: "Since {{ at | day }}{% if days > 1 %} ({{ days | days }}){% endif %}"
  steps: |-
    {% for step in value %}{% if not loop.first %} → {% endif %}
      {{ step.date | short_day }}{% if step.is_missed %} (missed){% endif %}
    {% endfor %}
  all_open: "[all that is open]({{ '_all/open.md' | target }})"
  unsure_threads: "{{ value }} unsure {{ value | plural(one='thread', other='threads') }} for `daybook review`"
  totals: |-
    {% for total in value %}{% if not loop.first %}, {% endif %}
      {{ total.count }} {% if total.state == 'asked' %}not quoted{% else %}{{ total.state | say(under='extra_state') }}{% endif %}
      {% if total.sums and total.unpriced %} ({{ total.sums | amounts }} and {{ total.unpriced }} with no price seen)
      {% elif total.sums %} ({{ total.sums | amounts }})
      {% elif total.state in ['quoted', 'approved'] %} (no price seen){% endif %}
    {% endfor %}
  the: "{% if (value[:1] == value[:1] | lower or value[1:2] != value[1:2] | lower) and not (value is starting_with(pat='the ') or value is starting_with(pat='a ') or value is starting_with(pat='an ')) %}the {% endif %}{{ value }}"
  thing: "{% if item %}{{ item }}{% else %}{{ value | quote }}{% endif %}"
  wanted: |-
    {% if title %}{{ title | the }}{% if item and item | lower not in title | lower %} ({{ item }}){% endif %}
    {% else %}{{ value | about }}{% endif %}
  amount: |-
    {% if unit in ['days', 'hours'] %}{{ cents | count }} {% if cents == 100 %}{{ unit[:-1] }}{% else %}{{ unit }}{% endif %}
    {% else %}{{ unit }}{% if unit | length == 3 and unit[-1:] != '$' %} {% endif %}{{ cents | number }}{% endif %}
  amounts: "{% for one in value %}{% if not loop.first %} + {% endif %}{{ one | amount }}{% endfor %}"
  age: "{% if value %}{{ value | days }}{% else %}since today{% endif %}"

citation: "{% if is_hand %}by hand, {{ at | short_day }}{% elif minute %}call of {{ at | short_day }}, min {{ minute }}{% else %}{{ at | short_day }} {{ at | time }}{% endif %}"

mark:
  in_part: in part
  unsure: " (unsure)"
  reworded: " (reworded)"
  also: " (also {{ value | listed }})"

kind:
  request: request
  commitment: commitment
  deadline: deadline
  delivery: delivery
  approval: approval
  revision: revision
  blocker: blocker
  unblocked: unblocked
  decision: decision
  scope: scope
  answer: answer
  closed: closed
  note: note
  remark: remark

thread_state:
  missed: missed
  blocked: blocked
  due: due
  approaching: approaching
  silent: silent
  waiting: waiting
  lapsed: lapsed
  closed: closed
  settled: settled

item_state:
  in progress: in progress
  in review: in review
  changes asked: changes asked
  approved: approved
  delivered: delivered
  dropped: dropped

# What is known of an item that the client has not been shown.
unshown:
  signed_off: signed off, not by the client
  delivered: delivered, not to the client
  owed: not shown yet
  idle: not shown by itself

item_type:
  video: video
  model: model
  image: image
  document: document
  other: other

extra_state:
  asked: asked
  quoted: quoted
  approved: approved
  declined: declined
  absorbed: absorbed
  billable: billable
  invoiced: invoiced
  paid: paid

column:
  Amount: Amount
  Asked: Asked
  Ball: Ball
  Briefed: Briefed
  Chases: Chases
  Chat: Chat
  Client rounds: Client rounds
  Date: Date
  Dates: Dates
  Days: Days
  Due: Due
  Extra: Extra
  Files: Files
  First entry: First entry
  History: History
  Item: Item
  Kind: Kind
  Last news: Last news
  Longest wait: Longest wait
  Next due: Next due
  Owner: Owner
  Project: Project
  Raised by: Raised by
  Rounds: Rounds
  Since: Since
  Something was asked for: Something was asked for
  Source: Source
  State: State
  Type: Type
  Until: Until
  Version: Version
  Waiting on: Waiting on
  Waiting on them: Waiting on them
  Waiting on us: Waiting on us
  What: What
  Who: Who
  Work stopped: Work stopped
  Work was stopped: Work was stopped
  Title: Title
  Unit: Unit

# What a person may type in a State or Due cell. English is understood in every language, and a vault's words
# add to daybook's.
typed:
  open: open, reopen, reopened, still open, missed, overdue, late, waiting, blocked, not done, not met, not yet
  done: done, all done, met, closed, delivered, resolved, answered, unblocked, received, complete, completed, finished, sent
  approved: approved, signed, signed off
  changes: changes, changes asked, changes requested, notes, revision, sent back
  dropped: dropped, cancelled, canceled, off, called off, withdrawn
  snoozed: snoozed until, snoozed, snooze
  # Words before a day that make a state a plan, as in "done by Friday".
  plans: by, before, if, when
  # Words that a date can do without.
  date_fillers: the, of
  # Each form of a word for a day, beside the months and weekdays that the locale knows.
  day:
    today: today
    tomorrow: tomorrow
    yesterday: yesterday
    day after tomorrow: day after tomorrow
    next: next
    next week: next week
    in: in
    days: days
    morning: morning
    monday: monday
    tuesday: tuesday
    wednesday: wednesday
    thursday: thursday
    friday: friday
    saturday: saturday
    sunday: sunday
  days: day, days
  hours: hour, hours
  extra:
    quoted: estimated
    approved: accepted, agreed
    declined: rejected, cancelled, canceled
    absorbed: free, on us
    invoiced: billed
    paid: settled

label:
  missed: Missed
  sent_back: Sent back
  at_risk: At risk
  due_today: Due today
  blocked: Blocked
  waiting: Waiting
  extra: Extra
  overdue: Overdue
  rounds: Rounds
  not_known: Not known
  quiet: Quiet
  promised: Promised
  lapsed: Lapsed
  new: New
  question: Question

fact:
  missed: |-
    {{ deadline | subject }} was due {{ deadline.due | on }}
    {% if deadline.days_late > 1 %}, {{ deadline.days_late | days }} ago,{% endif %}
    {% if shown %} and no final delivery was seen; {{ shown | unanswered }}{% else %} and no delivery was seen{% endif %}
    {{ deadline | caveats }}
  not_known: "{{ deadline | subject }} was due {{ deadline.due | on }}{{ deadline | caveats }}"
  at_risk: |-
    {{ deadline | subject }} is due {{ deadline.due | on }}
    {% if cause == 'blocked' %} and is blocked
    {% elif cause == 'needs' %} and needs what has not come
    {% else %}, and is promised for after that{% endif %}
    {{ deadline | caveats }}
  due_today: |-
    {{ deadline | subject }} is due {{ deadline.due | on }} and
    {% if progress.kind == 'approved' %} has not gone out since its approval {{ progress.on | on }}
    {% elif progress.kind == 'shown' %} {{ progress | unanswered }}
    {% elif progress.kind == 'notes_given' %} no new version has been shown since the notes of {{ progress.on | short_day }}
    {% else %} nothing has been shown yet{% endif %}
    {{ deadline | caveats }}
  sent_back: |-
    {{ deadline | subject }} {% if deadline.days_late > 0 %}was{% else %}is{% endif %} due {{ deadline.due | on }}
    ; the version shown {{ shown_on | on }} came back with notes, and no new version has been shown since
    {{ notes.unread_since | unread }}{{ deadline | moved }}
  client_wrote: "{{ said.who }} wrote {{ said.at | on }}: {{ said | whole_quote }}"
  stood_still: |-
    Work stood still from {{ said.at | short_day }} {{ said.at | time }} to {{ until | short_day }} {{ until | time }}
    : {{ said | quote }}
  blocked: |-
    {% if owner and said.title %}
    {{ owner | party }} owes {{ said.title | the }}: {{ days | age }}{{ chases | chased }}{{ said.unread_since | unread }}
    . {% if item %}Work on {{ item }}{% else %}{{ said.who }} says that work{% endif %}
    {% if said.days %} has been stopped for {{ said.days | days }}{% else %} stopped {{ said.at | on }}{% endif %}.{{ sequel | sequel }}
    {% else %}
    {% if item %}work on {{ item }}{% else %}{{ said.who }} says that work{% endif %}
    {% if said.days %} has been stopped for {{ said.days | days }}{% else %} stopped {{ said.at | on }}{% endif %}
    {% if owner %}, waiting on {{ owner | party }}{% endif %}
    {% if asked_on %}; asked {{ asked_on | short_day }}{% endif %}
    {{ chases | chased }}{{ said.unread_since | unread }}
    {% if asked_on %}. {{ said.who }}, {{ said.at | short_day }}{% endif %}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  asked: |-
    {% if owner and said.title %}
    {{ owner | party }} owes {{ said | wanted }}: {{ said.days | age }}{{ chases | chased }}
    {% if due %}, needed by {{ due | day }}{% endif %}{{ said.unread_since | unread }}.{{ sequel | sequel }}
    {% else %}
    {% if owner and has_reply and said.days %}{{ owner | party }} still owes this after {{ said.days | days }}
    {% elif owner and said.days %}{{ owner | party }} has not answered for {{ said.days | days }}
    {% elif owner %}{{ owner | party }} was asked {{ said.at | on }}
    {% elif has_reply %}{{ said.who }} is still waiting after {{ said.days | days }}
    {% else %}nobody has answered {{ said.who }} for {{ said.days | days }}{% endif %}
    {{ chases | chased }}{% if due %}, needed by {{ due | day }}{% endif %}{% if item %} ({{ item }}){% endif %}
    {{ said.unread_since | unread }}: {{ said | quote }}{{ sequel | sequel }}
    {% endif %}
  promised: |-
    {% if said.title %}
    {{ said.who }} owes {{ said | wanted }}: promised {% if due %}for {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %}, and no delivery was seen{% endif %}{{ said.unread_since | unread }}
    {% else %}
    {{ said.who }} promised {% if due %}for {{ due | day }}{% else %}{{ said.at | on }}{% endif %}
    {% if is_broken %} and no delivery was seen{% endif %}{{ said.unread_since | unread }}: {{ said | quote }}
    {% endif %}
  owed: |-
    {% if owner and said.title %}
    {{ owner | party }} owes {{ said | wanted }}
    : {% if is_stop %}since{% elif is_asked %}asked{% else %}promised{% endif %} {{ said.at | short_day }}{% if said.days %} ({{ said.days | days }}){% endif %}
    {% if due %}, due {{ due | day }}{% endif %}{% if promised_for %}, promised for {{ promised_for | day }}{% endif %}
    {% else %}
    {% if owner %}from {{ owner | party }}{% else %}open{% endif %}{% if item %}, for {{ item }}{% endif %}
    ; {% if is_stop %}since{% elif is_asked %}asked{% else %}promised{% endif %} {{ said.at | short_day }}{% if said.days %} ({{ said.days | days }}){% endif %}
    {% if due %}, due {{ due | day }}{% endif %}{% if promised_for %}, promised for {{ promised_for | day }}{% endif %}: {{ said | quote }}
    {% endif %}
  in_review: |-
    {{ work | work }} has been awaiting review by {{ client | party }}
    {% if days %} for {{ days | days }}{% else %} since today{% endif %}
    {{ work.said.unread_since | unread }}.{{ sequel | sequel }}
  extra: |-
    {% if said.title %}{{ said.title }}: {% endif %}
    {% if state == 'quoted' %}quoted{% if amount %} at {{ amount | amount }}{% endif %}
      {% if days %}, no yes or no for {{ days | days }}{% else %} today, no yes or no yet{% endif %}
    {% else %}raised {{ said.days | days }} ago, and no quote or decision was seen{% endif %}
    {{ said.unread_since | unread }}{% if not said.title %}: {{ said | quote }}{% endif %}
  rounds: |-
    {{ item }} has had {{ had | rounds }} of client notes
    ; {{ included }} {{ included | plural(one='is', other='are') }} included
  quiet: "has gone quiet, with no message for {{ days | days }}, since [{{ since | day }}]({{ (since ~ '.md') | target }})"
  lapsed: "untouched for {{ days | days }}, so no longer listed: {{ said | quote }}"
  evidence: "{{ said.who }}, {{ said.at | short_day }}: {{ said | quote }}"
  may_have_ended: "{% if is_deadline %}did {{ value | subject }} go out?{% else %}is this settled: {{ said | wanted }}?{% endif %} {{ by.who }} wrote {{ by.at | on }}: {{ by | quote }}"
  may_be_open: |-
    {% if is_deadline %}did {{ value | subject }} go out?{% if due %} It was due {{ due | on }}.{% endif %}
    {% else %}
    {% if is_blocker %}is {% if item %}work on {{ item }}{% else %}{{ said.who }}'s work{% endif %} moving again?
    {% elif said.title %}did {{ said | wanted }} come{% if owner %} from {{ owner | party }}{% endif %}?
    {% elif is_promise %}did {{ said.who }} do this?
    {% else %}did {{ said.who }} get an answer{% if owner %} from {{ owner | party }}{% endif %}?{% endif %} {{ said.who }} wrote {{ said.at | on }}: {{ said | quote }}
    {% endif %}
  may_be_in_review: "has {{ client | party }} answered on {{ work | work }}, shown {{ work.said.at | on }}?"
  may_cost: "is {{ total | amount }}, the total in {{ by.files | join(sep=', ') }}, the price of {{ said | wanted }}? If so, type it in as its amount."
  may_have_moved: "has {{ deadline | subject }} moved from {{ deadline.due | day }} to {{ to | day }}? {{ by.who }} wrote {{ by.at | on }}: {{ by | quote }}"

# Ticking a task closes its thread.
task:
  missed: |-
    {% if deadline.vendor %}get {{ deadline | subject }} from {{ deadline.vendor | party }}{% else %}deliver {{ deadline | subject }}{% endif %} or agree a new date; it was due {{ deadline.due | day }}
  check_delivery: "see whether {{ deadline | subject }} went out on {{ deadline.due | day }}"
  overdue: |-
    {% if deadline.vendor %}get {{ deadline | subject }} from {{ deadline.vendor | party }}{% else %}deliver {{ deadline | subject }}{% endif %} or agree a new date; it is due {{ deadline.due | day }}
  due: |-
    {% if deadline.vendor %}get {{ deadline | subject }} from {{ deadline.vendor | party }}{% else %}deliver {{ deadline | subject }}{% endif %}
    , due {{ deadline.due | on }}
  keep_promise: |-
    {% if is_own %}do what you promised{% else %}check on what {{ said.who }} promised{% endif %} for {{ due | day }}
    : {{ said | wanted }}
  unblock: |-
    unblock {% if item %}{{ item }}{% else %}{{ who }}’s work{% endif %}
    {% if owner %} by chasing {{ owner | party }}{% endif %}
    {% if wait.said.title %}{% if owner %} for{% else %}, which needs{% endif %} {{ wait.said.title | the }}{% endif %}{{ wait | waited }}
  answer: "{% if wait.has_reply %}get back to{% else %}answer{% endif %} {{ wait.said.who }}{% if wait.said.title %} about {{ wait.said | wanted }}{% endif %}{{ wait | waited }}"
  chase: |-
    {% if owner %}chase {{ owner | party }} for {% else %}get {{ wait.said.who }} {% endif %}
    {% if wait.said.title %}{{ wait.said | wanted }}{% elif wait.has_reply %}what was asked{% else %}an answer{% endif %}{{ wait | waited }}
  show_again: "show {{ item }} again; it was sent back with notes"
  get_review: "get notes or approval on {{ work | work }} from {{ client | party }} ({{ days | days }})"
  quote_extra: "quote or decline an extra: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"
  settle_extra: "get a yes or no on a quoted extra: {% if said.title %}{{ said.title }}{% else %}{{ said | quote }}{% endif %}"

project_state:
  not_read: "not read since {{ since | short_day }}"
  not_understood: "not known: {{ count }} {{ count | plural(one='message', other='messages') }} not understood"
  late: 🔴 late
  at_risk: 🟠 at risk
  blocked: 🟠 blocked
  quiet: "quiet for {{ days | days }}"
  needs_attention: 🟡 needs attention
  nothing_open: nothing open
  on_track: 🟢 on track

status:
  no_project: No project
  next_due: "{{ due | day }}{% if item %}: {{ item }}{% endif %}"
  waits: |-
    {{ count }}, {% if not days %}since today{% else %}
      {% if count == 1 %}for{% else %}the longest{% endif %} {{ days | days }}{% if owner %} on {{ owner | party }}{% endif %}
    {% endif %}

notice:
  not_read: |-
    **Not read since {{ since | moment }}:**
    {% if chats | length > 4 %} {{ chats | length }} chats{% else %} {{ chats | listed }}{% endif %}
    {% if cause.kind == 'language' %}; the built-in reader knows only English, so use tags or a language model.
    {% elif cause.kind == 'awaits_pass' %}; the next pass catches up.
    {% elif cause.kind == 'old_export' %}; import a newer export to catch up.
    {% else %}; {{ cause.trouble }}.{% endif %}
  not_understood: |-
    **{{ count }} recent {{ count | plural(one='message was', other='messages were') }} not understood** in {% if chats | length > 4 %}{{ chats | length }} chats{% else %}{{ chats | listed }}{% endif %}
    ; the built-in reader knows only English, so use tags or a language model.
  outage: |-
    **Not read {% if until %}from {{ from | moment }} to {{ until | moment }}
    {% elif from %}since {{ from | moment }}{% else %}yet{% endif %}:** {{ trouble }}.
  passes_stopped: "**Passes have stopped:** the last journal is for {{ last | day }}; run `daybook run update`."
  passes_resumed: "**Passes had stopped** after {{ after | day }}; the days since were made up today."
  unaccepted: "**Changed settings are not in use:** they came through git; run `daybook accept` where the passes run."

journal:
  title: "{{ value | full_day }}"
  plan: Plan for today
  happened: What happened
  status: Status
  problems: Problems
  tomorrow: For tomorrow
  messages: "{{ value }} {{ value | plural(one='message', other='messages') }}"
  by_hand: By hand
  no_tasks: Nothing is due and nobody needs chasing.
  no_messages: No message was read for this day.
  nothing_open: Nothing is open.
  no_problems: None seen.
  before_evening: Written by the evening pass.
  more_tasks: "And {{ value }} more in {{ value | all_open }}."
  # What section 4 does not list, in parts.
  rest: "{% if has_lines %}Also{% else %}None is certain{% endif %}: {{ parts | listed }}."
  more_problems: "{{ value }} more in {{ value | all_open }}"
  more_lapsed: "{{ value }} more lapsed"
  unread: "{{ unread }} open {{ unread | plural(one='thread', other='threads') }} in chats not read since {{ unread_since | day }}"
  unsure: "{{ unsure | unsure_threads }}"
  questions: Questions for you

# The State cell of a tracker.
state:
  snoozed: "snoozed until {{ until | short_day }}"
  not_read: "not read since {{ since | short_day }}"
  unsure: unsure
  thread: |-
    {% if state == 'missed' %}🔴 {% elif state in ['blocked', 'due'] %}🟠 {% endif %}{{ state | say(under='thread_state') }}
  deadline: "{% if state.kind == 'later' and is_next %}🔵 next up{% else %}{{ state | say(under='deadline_state') }}{% endif %}"
  in_review: "🟡 awaiting review{{ unread_since | unread }}"
  approved: "{% if not by %}✅ approved{% elif by == 'client' %}✅ approved by the client{% else %}signed off, not by the client{% endif %}"
  extra: "{{ state | say(under='extra_state') }}"
  item: "{% if unshown %}{{ unshown | say(under='unshown') }}{% else %}{{ state | say(under='item_state') }}{% if is_interim %} so far{% endif %}{% endif %}{% if is_blocked %}, blocked{% endif %}"
  no_news: no news

deadline_state:
  unsure: unsure
  missed: "🔴 missed by {{ days | days }}{{ unread_since | unread }}"
  due_today: 🟠 due today
  approaching: 🟡 approaching
  not_read: "not read since {{ since | short_day }}"
  later: later
  lapsed: lapsed
  sent_back: 🟠 shown, and sent back
  met_late: "✅ met, {{ days | days }} late"
  met: ✅ met
  dropped: dropped
  done: ✅ done, day not known

tracker:
  title: "{% if project %}{{ project }}: {{ name }}{% else %}{{ name | capital }}{% endif %}"
  # By file name.
  name:
    overview: overview
    open: open
    deadlines: deadlines
    approvals: approvals
    videos: videos
    models: models
    out-of-scope: out of scope
  what: "{{ value | excerpt(whole=true) }}"
  what_in_short: "{{ value | excerpt }}"
  client_rounds: "{{ had }}{% if included is not none %} of {{ included }}{% if had > included %} ⚠{% endif %}{% endif %}"
  totals: "**Totals:** {{ value | totals }}."
  empty:
    entries: No such entry yet.
    threads: Nothing is open.
    deadlines: No deadline has been set.
    approvals: Nothing has been approved or is awaiting review.
    extras: No work beyond what was agreed has been seen.
    items: "No item{% if value %} of type {{ value | say(under='item_type') }}{% endif %} is listed in daybook.yaml."
    billing: Nothing can be invoiced.
  round: "{{ item }}, round {{ round }} of notes"

overview:
  summary: Summary
  client: "**Client:** {{ value }}"
  agreed: |-
    **Agreed:** {{ scope | join(sep='; ') }}
    {% if rounds is not none %}{% if scope %}; {% endif %}{{ rounds | rounds }} of notes included{% endif %}
  trackers: Trackers
  context: Context
  context_hint: "Yours to write: what the project is for, and what a newcomer should know."
  team: Team
  team_hint: "Yours to write: who does what, here and at the client."
  manner: How to talk to this client
  manner_hint: "Yours to write: who decides, how they like to hear bad news, what to avoid."
  problems: Problems
  items: Items
  no_items: No items are listed for this project in daybook.yaml.
  open: Open

news:
  said: |-
    {{ home }}: {% if said.item %}{{ said.item }}, {% endif %}{% if not said.is_reworded %}{{ said.who }} {% endif %}
    {{ said.at | on }}: {{ said | quote }}
  coming: "{{ deadline.due | day }}: {{ home }}: {{ deadline | subject }}"
  moved: "{{ home }}: {{ item }} {{ from | day }}{% if was_missed %} (missed){% endif %} → {{ to | day }}"

digest:
  title: |-
    {% if studio %}{{ studio | capital }} · {% endif %}
    {% if person %}{% if studio %}for{% else %}For{% endif %} {{ person }} · {% endif %}{{ page.today | day }}
    {% if read_to %} · chats read to {% if read_to[:10] != page.today %}{{ read_to | day }} {% endif %}{{ read_to | time }}{% endif %} · internal
  act_first: Act first
  waiting: Waiting
  money: Money
  to_do: To do
  for_day: "For {{ value | day }}"
  since_last: Since the last digest
  lately: Lately
  coming: Coming up
  also: Also
  part: "{{ heading | safe }} ({{ some }} of {{ all }})"
  footnote: |-
    {% if is_calm %}No problem was seen in what was read.{% if unsure %} {% endif %}{% endif %}
    {% if unsure %}{{ unsure | unsure_threads }}.{% endif %}

alert:
  title: "{% if value %}{{ value }} · {% endif %}Alert · internal"
  more: "{{ value }} more, which `daybook open` lists"

handoff:
  title: "Handoff{% if project %} of {{ project }}{% endif %} for {{ day | full_day }}"
  to_do: To do
  problems: Problems
  coming: Due in the next week
  settled: Lately settled
  away: Away
  person_away: "{{ who }}, until {{ until | day }}"

week:
  title: "Week of {{ value | full_day }}"
  status: Status
  delivered: Delivered
  approved: Approved
  decided: Decided
  moved: Dates that moved
  extras: Extras raised
  problems: Problems at its end
  coming: Coming up

# A client reads these.
update:
  title: "{{ value }}: status on {{ page.today | full_day }}"
  draft: "**Draft.** The client has not been sent this."
  read_to: "This covers our chats up to {{ value | day }}."
  nothing: There is nothing to report yet.
  heading:
    delivered: Delivered
    approved: Approved
    needed: What we need from you
    next: What comes next
  delivered: |-
    {{ said.at | day }}: {% if not said.files %}{{ said | about }}
    {% elif said.item %}{{ said.item }} ({{ said.files | join(sep=', ') }})
    {% else %}{{ said.files | join(sep=', ') }}{% endif %}
    {% if said.stage == 'draft' %} (a draft){% endif %}{% if is_sent_back %}, which we are revising after your notes{% endif %}
  approved: "{{ said.at | day }}, by {{ said.who }}: {{ said | thing }}{% if said.stage == 'draft' %} (at that stage){% endif %}"
  asked: "{{ said | since }}{% if owner %}, from {{ owner | party }}{% endif %}{% if due %}, by {{ due | day }}{% endif %}: {{ said | wanted }}"
  in_review: "{{ work.said | since }}: notes or approval on {{ work | work }}"
  quoted: "{{ quote | since }}: a yes or no on our quote{% if amount %} of {{ amount | amount }}{% endif %}, for {{ said | wanted }}"
  next: |-
    {% if is_past %}Was due {{ due | day }}{% elif due %}{{ due | day }}{% else %}No date yet{% endif %}
    : {% if owed == 'deadline' %}{{ value | subject }}
    {% else %}{% if owed == 'answer' and not said.title %}our answer to {% endif %}{{ said | wanted }}{% endif %}
  late: |-
    **{{ value | subject | capital }} is {{ days | days }} late.** It was due {{ due | day }}.
    {% if promised_for %} We have promised it for {{ promised_for | day }}.{% endif %}
    {% for wait in waits %}{% if loop.first %} For it we need from you:{% endif %} {% if wait.kind == 'in_review' %}notes or approval on {{ wait.work | work }}, since {{ wait.work.said.at | short_day }}
    {% else %}{% if wait.said.title %}{{ wait.said.title | the }}{% else %}{{ wait.said | quote }}{% endif %}, since {{ wait.said.at | short_day }}{% endif %}
    {% if not loop.last %};{% endif %}{% endfor %}
  show_again: "No date yet: {{ item }} again, after your notes of {{ notes_on | short_day }}"

review:
  title: "{{ project }}{% if item %}, {{ item }}{% endif %}: {% if client %}review{% else %}incident review{% endif %}"
  stamp: |-
    {% if client %}**For {{ client | party }}.**{% else %}**Internal.**{% endif %} {{ from | long_day }} to {{ to | long_day }}
    {% if client %}, from the chats that we share. Each line names its message.
    {% else %}. It quotes the studio's own chats, so it is not for the client. Each line cites its message.{% endif %}
  heading:
    summary: In short
    timeline: Timeline
    extras: Work beyond what was agreed
    items: Items
    moves: Why dates moved
    blockers: Blockers
    waiting: Days spent waiting
    owed: Still owed
    released: Added by the studio
    chronology: Chronology
  empty:
    seen: None was recorded.
    items: No entry names an item.
    moves: No deadline that was set in these chats has moved.
    waiting: Nothing waited overnight.
    owed: No request or promise is open.
    chronology: There is no entry in this period.
  summary:
    late: Late or moved
    extras: Extras
    rounds: Rounds
    owed: Still owed
    overdue: see the dates of what is still owed
    none:
      late: no deadline that was set in these chats
      owed: no open request or promise
    more: "And {{ value }} more, below"
  waiting_note: A day counts once for a side, however many things waited on it. A brief that was taken on is work in hand, and no wait. A stop that names nobody counts for no side.
  slipped: |-
    {{ value | subject }}
    {% if met_on and not moves %} was delivered {{ met_on | on }}, {{ slip | days }} after it was due
    {% elif met_on %} was delivered {{ met_on | on }}, {{ slip | days }} after its first date, {{ first_due | short_day }}
    {% elif overdue > 0 %} was due {{ due | day }} and is {{ overdue | days }} late, with no {% if was_shown %}final {% endif %}delivery seen{{ unread_since | unread }}
      {% if moves %}; that is {{ slip | days }} after its first date, {{ first_due | short_day }}{% endif %}
    {% else %} is now due {{ due | day }}, {{ slip | days }} after its first date, {{ first_due | short_day }}{% endif %}
    {% if moves %}. The date moved {{ moves | times }}{% endif %}
    {% if misses %}; {{ [day | short_day for day in misses] | listed }} {{ misses | length | plural(one='was', other='were') }} missed{% endif %}
    {% if client_days %}. It waited on {{ client | party }} for at least {{ client_days | days }}{% endif %}
  moved: |-
    **{{ value | subject }}, {{ from | short_day }} → {{ to | short_day }}.** {% if by.is_typed and not by.is_reworded %}Recorded{% elif was_asked %}Agreed{% else %}Set{% endif %} by {{ by.who }} {{ by.at | on }}
    {% if was_missed %}, after it was missed{% endif %}{% if by.text %}: {{ by | quote }}{% endif %}
  undated: "{{ value | subject }} was due {{ due | day }}, and the day of its delivery is not known"
  unseen: "{{ value | subject }} was due {{ due | day }}, and no delivery has been seen{{ unread_since | unread }}"
  asked_for: "In answer to {{ said.who }}: {{ said | whole_quote }}"
  rounds_since: "{{ rounds | rounds }} of client notes since {{ since | short_day }}"
  open_then: |-
    {% if is_blocker %}Work stopped{% if not is_exact %} by{% endif %}{% else %}Asked{% endif %} {{ said.at | short_day }}{% if item %} ({{ item }}){% endif %}
    {% if owner %}, waiting on {{ owner | party }}{% endif %}{% if asked_on %}, asked {{ asked_on | short_day }}{% endif %}
    {% if ended_on %}{{ chases | chased }}, ended {{ ended_on | short_day }}{% elif has_ended %}, ended{% else %}, still open then{% endif %}
    : {{ said | quote }}
  other_waits: "And {{ count }} other {{ count | plural(one='wait', other='waits') }} open at the time"
  # The cells of its tables.
  cell:
    extra_state: |-
      {% if state == 'asked' %}no quote or decision seen in {{ open_days | days }}
      {% else %}{{ state | say(under='extra_state') }}{% if is_in_part %} ({{ 'in_part' | say(under='mark') }}){% endif %} {{ since | short_day }}
      {% if open_days %}, open for {{ open_days | days }}{% endif %}{% endif %}
      {% if decided and decided.text %}: {{ decided | whole_quote }}{% endif %}
    not_known: not known
    further: "{{ value | steps }} (further work)"
    client_rounds: "{% if may_have_more_rounds %}at least {% endif %}{{ client_rounds | length }}{% if rounds_included is not none %} of {{ rounds_included }}{% endif %}"
    blocker: "{% if item %}{{ item }}: {% endif %}{{ said | whole_quote }}"
    asked: "{% if asked_on %}{{ asked_on | short_day }}{{ chases | chased }}{% endif %}"
    stopped: "{{ said.at | short_day }} {{ said.at | time }}"
    stopped_by: "by {{ said.at | short_day }} {{ said.at | time }}"
    stopped_at_least: "{% if value %}at least {{ value | days }}{% else %}none recorded{% endif %}"
    until: |-
      {% if ended_at and not days %}{{ ended_at | time }} the same day
      {% elif ended_on %}{{ ended_on | short_day }} ({{ days | days }})
      {% elif has_ended %}ended
      {% elif has_lapsed %}no end was seen
      {% else %}**still open** ({{ days | days }}){{ said.unread_since | unread }}{% endif %}
    due: "due {{ value | short_day }}"
    waits_on: "waits on {{ value | party }}"
    extra: "{% if said.title %}{{ said.title | capital }}: {% endif %}{{ said | whole_quote }}"
  timeline:
    about: A timeline of each item's deliveries, notes, blockers and dates. The tables hold the same facts.
    no_item: No item
    said: "{{ at | date(format='%-d %b') }} {{ at | time }}, {% if is_typed %}by hand{% else %}{{ who }}{% endif %}: {{ text }}"
    due_on: "Due {{ value | date(format='%-d %b %Y') }}"
    week: "{{ value | date(format='%-d %b') }}"
    month: "{{ value | date(format='%b %Y') }}"
    stopped: work stopped
    due: due
    missed: missed
    moved: date moved

calendar:
  name: "{{ value or 'Studio' }} deadlines"
  state:
    due: due
    sent_back: sent back
    met: met
    missed: missed
    dropped: dropped
    done: done
