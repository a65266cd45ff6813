site:
  skip: Skip to the page
  name: Site
  today: Today
  calendar: Calendar
  projects: Projects
  open: Open
  reviews: Reviews
  search: Search
  sign_in: Sign in
  sign_in_hint: Open the address that “daybook serve” printed, or give its token here.
  token: Token
  not_found: Not found
  failed: That did not work
  no_document: The vault has no such document.
  project: Project
  item: Item
  from: From
  to: To
  tools: Tools
  offline: daybook did not answer. Is “daybook serve” still running?
  # What the links in a journal's entries are called.
  link:
    message: message
    by_hand: by hand
    earlier: an earlier one
    dead: No such document
    edited: edited since
    deleted: deleted since
  document:
    days: Days
    tabs: This project
    owned: "Owned by {{ owner }}{% if as_of %}, as of {{ as_of | short_day }}{% endif %}."
    download: Download
    backlinks: Linked from
  month:
    steps: Months
    title: "{{ value | date(format='%OB %Y') | capital }}"
    name: "{{ value | date(format='%OB') }}"
    day: "{{ value | date(format='%a %-d') }}"
    entries: "{{ value }} {{ value | plural(one='entry', other='entries') }}"
    download: Download the deadlines for your own calendar
    subscribe: or subscribe to that link's address
    short: "{{ value | date(format='%b') }}"
    promise: "{{ who }} promised: {{ name }}{% if is_missed %}, missed{% endif %}"
  list:
    no_projects: There is no project yet. Add one in Settings.
    others: Other documents
    open: Open, by who must act
    unsure: Unsure entries
    unsure_link: What the reader is unsure of
    unsure_order: Other entries, the newest first
    nobody: Nobody named
    empty: Nothing is here.
    unsure_open: Open, if the reader is right
  message:
    record: In the record
    no_entry: This message is not an entry.
    in_chat: Open in the chat
    journal: That day's journal
    no_conversation: The archive on this machine has no conversation for it.
    struck: This was taken out of the record.
  # What was done to an entry.
  act:
    fixed: fixed
    moved: moved
    struck: struck
    snoozed: snoozed
    unplanned: unplanned
    released: released
    forgotten: forgotten
    undone: undone
    confirmed: confirmed
  review:
    all: All
    audience: Readers
    studio: For the studio
    client: For the client
    written: Saved
    about: What happened in a project, with a message behind every line.
    open: Review
    show: Show
    download: "Download the {% if is_clients %}client's{% else %}internal{% endif %} copy"
    save: Save the whole in the vault
    saved: The review is saved.
    backwards: From is after To. Swap the two dates.
    changed: The review has changed since you chose the lines to leave out. Go back, load it again and choose them anew.
    check: Before you send it
    guesses: "{% if count %}{{ count }} {{ count | plural(one='line rests', other='lines rest') }} on how daybook read a message, which no person has corrected. Tick any to leave it out of the download.{% else %}No line rests on a guess.{% endif %}"
    timeline: The timeline, which draws the same facts
    messages: Other messages that are cited
    message: "{{ at | short_day }} {{ at | time }}, {{ who }}{% if text or files %}: {{ value | whole_quote }}{% else %}: recorded by hand{% endif %}"
    by_hand: Recorded by hand at the studio.
    not_shown: A message that this copy does not quote.
    in_chat: in the chat
  find:
    words: Words
    any: Any
    kind: Kind
    person: Person
    anyone: Anyone
    match: Match
    best: Best first
    exact: exact
    keyword: keyword
    semantic: semantic
    nothing: Nothing found.
    go: Search
    filters: Filters
    order: Order
    newest: Newest first
    oldest: Oldest first
    count: "{% if last - first + 1 < all %}{{ first }}–{{ last }} of {% endif %}{{ all }}{% if is_cut %} or more{% endif %} {{ all | plural(one='result', other='results') }}"
    pages: Pages
    previous: Previous
    next: Next
  day:
    journal: The journal
    news: What is new
    unsure: "{{ count }} open {{ count | plural(one='thread', other='threads') }} that the reader is unsure of"
    tick: "Done: {{ value }}"
    done: "Nothing is left to do: {{ value }}"
    effect: "A yes {% if moves_to %}moves the date to {{ moves_to | day }}{% else %}closes it{% endif %}.{% for one in cleared %} It clears “{{ one.label }}: {{ one.title }}”.{% endfor %}{% for one in raised %} It raises “{{ one.label }}: {{ one.title }}”.{% endfor %}"
    closes: A yes closes it. A no makes it a problem.
    stopped: "Passes have stopped: the last journal is for {{ value | day }}."
  row:
    owner: "Waiting on {{ value | party }}"
    said: "{{ who }}: {{ value | whole_quote }}"
    age: "{% if due %}Due {{ due | day }}{% elif days %}Raised {{ days | days }} ago{% else %}Raised today{% endif %}{{ chases | chased }}"
  # Buttons.
  verb:
    close: Close
    snooze: Snooze
    move: Move date
    price: Price or settle
    chase: Chase
    confirm: Confirm
    reject: Reject
    "yes": "Yes"
    "no": "No"
    fix: Correct
    make: Make an entry
    release: Tell the client
    forget: Forget
    note: Add a note
    state: Set its state
    undo: Undo
    run: Update now
    agreed: This is not an extra
  # What the page says after each.
  did:
    close: "Closed: {{ name }}"
    snooze: "Snoozed{% if day %} until {{ day | day }}{% endif %}: {{ name }}"
    woken: "No longer snoozed: {{ name }}"
    move: "Moved{% if day %} to {{ day | day }}{% endif %}: {{ name }}"
    price: "Extra updated: {{ name }}"
    confirm: "Confirmed: {{ name }}"
    reject: "Taken out of the record: {{ name }}"
    "yes": "Answered yes: {{ name }}"
    "no": "Answered no: {{ name }}"
    fix: "Corrected: {{ name }}"
    made: The message is an entry now.
    release: The client's review now has your words for this.
    forget: The message is forgotten. No import will bring it back.
    forget_chat: "{{ name }} is forgotten, and is read no more."
    note: "Noted: {{ name }}"
    tick: "Done: {{ name }}"
    untick: "To do again: {{ name }}"
    undo: Undone.
    nothing: "Nothing changed: that is how it stands."
    stale: Nothing was done, because that had changed since the page was drawn. The page is up to date now.
    run: The journal is up to date with what has been read.
    agreed: "No longer an extra: {{ name }}"
  form:
    stale: "This has changed since the page was drawn, and nothing was done yet. It now stands like this:"
    history: See its history
    past: That day has passed, so it would be late at once. Send the form again if that is right.
    how: How it was settled (optional)
    outcome: Outcome
    met: Delivered or answered
    dropped: Called off
    "on": On which day
    until: Until
    new_date: New date
    wake: End the snooze
    name: Name
    amount_hint: "€1,200 or 3 days"
    release: What the client's review is to say about this. The message itself stays inside the studio.
    note: What was said or done outside the chats
    kinds: What it is
    more: Links, stage and words
    closes: It settles
    extras: It is about these extras
    repeats: It says again
    thread: "{{ at | short_day }}, {{ who }}: {{ value | quote }}"
    words: The words that the journal quotes
    why: Note (optional)
    needs_kind: Choose what it is, or what it settles.
    save: Save
    cancel: Cancel
    reject: This is no entry
    chase: "To paste into the chat{% if to %}, for {{ to }}{% endif %}. daybook sends nothing."
    no_chase: daybook drafts a reminder only when it is sure that they were asked, in a chat that they can read, and have not answered. If Today has a question about this, answer that first.
    copy: Copy
    copied: Copied. Paste it into the chat.
    draft: Have the language model word it
    on_hint: With no day, the record says that it is done and not when, so no review can call it late.
  forget:
    about: Its words are removed from the journals, the trackers, the archive and search, for good. To take only a wrong entry out of the record, use Reject.
    what: What to forget
    message: This message
    chat: "All of {{ chat }}, which is then read no more"
    sure: I know that this cannot be undone
    in_history: "Its quoted words remain in git's history ({{ value }} {{ value | plural(one='commit', other='commits') }}), and in every copy of the vault. “git filter-repo --replace-text” removes them."
    remains_in: "Look also in {{ value }}, which may still hold them."
  # Why an action was not carried out.
  mistake:
    not_an_amount: "“{{ typed }}” is not an amount such as €1,200, 3 days or 8 hours."
    not_a_number: "“{{ typed }}” is not a whole number."
    not_a_zone: "“{{ typed }}” is not a time zone. Use a name such as Europe/Amsterdam."
    not_an_export: "{{ path }} is not an export that daybook reads. It reads Slack, Teams, Google Chat, Telegram, WhatsApp and Discord, mail as mbox, .eml or .msg, and a call as .vtt."
    missing: "A field is empty ({{ field }}). Fill it in and try again."
    snooze_in_past: "{{ day | day }} has passed. Give a later day, or today to end the snooze."
    settled_in_future: "{{ day | day }} has not come yet. Give the day on which it was settled."
    settled_before_it_began: "It began on {{ day | day }}. Give that day or a later one."
    undated_deadline: A deadline needs a date.
    undecided_extra: An extra ends with a yes or a no. Use “Price or settle”.
    removed: This was taken out of the record. Undo that, or add what it said as a note.
    unknown_id: "No entry or message has the ID {{ ending }}."
    changed_since: A later correction has changed the same thing. Undo that one first.
    task_changed: That task has changed in the journal. Load the page again.
    settings_changed: The settings have changed since, so that cannot be undone. Change them back in the form.
    no_client_chat: This project has no client chat. In Settings, say which chat the client is in.
    backwards_absence: "{{ who }}'s absence ends before it starts."
  keys:
    title: Keys
    rows: Next and previous row
    open: Open its message
    details: Unfold the details
    places: Go to a page
    steps: Before and after
    search: Search
    leave: Leave a form
  # An entry's fields, which the journal's file has in English.
  field:
    "none": "none"
    kinds: kind
    project: project
    item: item
    author: author
    time: time
    due: due
    to: waits on
    closes: closes
    repeats: repeats
    answers: answers
    files: file
    text: words
    summary: in short
    amount: amount
    state: state
    title: about
    stage: stage
    extras: extra
    declines: declines
    also: also
    "on": "on"
  stage:
    draft: draft
    final: final
  side:
    studio: Studio
    client: Client
    vendor: Vendor
  person:
    people: People
    owes: Owes
    awaits: Is waiting for
    lately: Lately
    all: All messages
    away: "Away until {{ value | day }}"
    unknown: Nobody has that name.
  board:
    problems: "{{ count }} {{ count | plural(one='problem', other='problems') }}"
    due: "Due {{ day | day }}"
    rounds: "{% if included is none %}{{ had | rounds }}{% else %}{{ had }} of {{ included | rounds }}{% endif %}"
    unpriced: "{{ count }} with no price"
  import:
    name: Import
    title: Import an export
    welcome: Start with an export of your chats
    first: "daybook reads it and writes a journal for each day, in {{ folder }}. Nothing is sent anywhere else."
    again: Messages that were read before are passed over, so an export may overlap the last one.
    choose: Choose one or more files
    formats: From Slack, Teams, Google Chat, Telegram, WhatsApp, Discord, mail or a call, up to 1 GB in all. Zip a folder first.
    private: Also read private channels and direct messages
    options: Dates and time zone, for WhatsApp and old Telegram exports
    dates: 3/4/26 means
    either: what the other dates show
    day_first: 3 April
    month_first: 4 March
    zone: Time zone of the phone
    sending: Uploading
    running: Reading the export. You can leave this page and come back.
    done: "Read {{ messages }} {{ messages | plural(one='message', other='messages') }}: {{ new }} new, {{ entries }} new {{ entries | plural(one='entry', other='entries') }}"
    left_out: "Private, so not read: {{ chats | listed }}. To read them, tick the box below and import again."
    skipped: "{{ count }} damaged {{ count | plural(one='record was', other='records were') }} skipped."
    guessed: The projects, who is on which side and who can read each chat are guesses so far.
    confirm: Check the guesses
    to_today: Go to Today
    too_large: That is more than 1 GB. Export a shorter period, or without its media, or use “daybook import”, which has no limit.
    no_file: Choose a file first.
    busy: Another import is still running. Try again when it is done.
    demo: This is the demo, which takes no chats of yours. For your own, run “daybook serve --vault my-studio”.
  language:
    en: English
    es: Español
    ru: Русский
  audience:
    internal: Only the studio
    client: The client too
    vendor: A vendor too
    ignored: Leave this chat out
  settings:
    title: Settings
    about: These are kept in daybook.yaml, with its comments. Live chats, digests and language models are set in that file alone.
    owner: You are
    timezone: Time zone
    language: Language
    silence: Days until silence is a problem
    approaching: Days ahead that a date is near
    chats: Chats
    chats_hint: What is written for a client quotes only the chats that this client is in.
    readers: Who is in it
    mixed: None, or several
    side: Side
    role: Role
    away_from: Away from
    away_until: Away until
    rounds: Rounds of notes included
    pasted: "Add items: paste a list, one on each line"
    scope: What was agreed, one point on each line
    aliases: Also called
    remove: Remove
    remove_project: This is no project; remove it
    new_project: Add a project by its name
    finish: Save and go to Today
    again: A change to chats, people or items has the messages read again, unless a language model read them. Your corrections stay.
    saved: "{% if value %}The settings are saved, and the journals are up to date.{% else %}The settings stay as they were.{% endif %}"
    stale: The settings have changed since this page was drawn, so nothing was saved. Load it again.
    proposals: Found in the chats
    proposals_hint: Tick what is right, and it is added when you save.
    ask_model: Ask the language model for more
  ask:
    name: Ask
    title: Ask a question
    question: Your question
    example: What can we invoice?
    by_model: A language model wrote this from the messages that it cites.
